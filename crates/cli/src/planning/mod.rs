//! The commands for plans and their history. The doc comments here are the help text.

mod terms;
pub mod text;

use clap::{Args, Subcommand};
use offramp_app::view::PlanView;
use offramp_app::{Result, Workspace};
pub use terms::Filter;
use terms::Terms;

use crate::arguments::Output;
use crate::commands::Place;
use crate::reply::Reply;
use crate::text::sentence;

#[derive(Subcommand)]
pub enum Command {
    /// Set, edit, show or clear plans
    #[command(subcommand)]
    Plan(PlanCommand),
    /// List every change, with who made it and when
    History {
        /// Only this plan's
        plan: Option<String>,
        #[command(flatten)]
        output: Output,
    },
    /// Take back a change
    Undo {
        /// Its number in `offramp history` [default: the latest]
        number: Option<i64>,
    },
    /// List what has changed since the last review
    Changes {
        /// Say that you have reviewed it all, so that the next list starts here
        #[arg(long, conflicts_with = "format")]
        mark: bool,
        #[command(flatten)]
        output: Output,
    },
    /// List the uses and gaps that were left, day by day
    Trend {
        #[command(flatten)]
        output: Output,
    },
}

#[derive(Subcommand)]
pub enum PlanCommand {
    /// Put uses, generations or findings under one plan, or edit the plan that they have
    Set(Box<Edit>),
    /// Change many plans at once and keep them apart; each row that has none gets its own
    Edit(Box<Edit>),
    /// Show a plan with its checklist
    Show {
        /// Its key, or an id that it covers
        id: String,
    },
    /// Suggest owners from CODEOWNERS
    Owners {
        /// Ids of uses, generations or findings, or keys of plans
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
    /// Say which call an ambiguous plan is for
    Settle {
        /// The plan's key
        plan: String,
        /// The id that the call has today
        #[arg(required_unless_present = "gone")]
        id: Option<String>,
        /// It is none of them: the call that was planned is gone
        #[arg(long, conflicts_with = "id")]
        gone: bool,
        /// The id that the call had, where the plan has several that are ambiguous
        #[arg(long, value_name = "ID")]
        was: Option<String>,
    },
    /// Delete a plan, or take ids out of theirs
    Clear {
        /// Keys of plans, or ids that have one
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
}

#[derive(Args)]
pub struct Edit {
    /// Ids of uses, generations or findings, or keys of plans
    #[arg(value_name = "ID", required_unless_present = "filter", conflicts_with = "filter")]
    ids: Vec<String>,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    terms: Terms,
}

impl Edit {
    fn form(self, workspace: &Workspace) -> Result<offramp_app::view::PlanForm> {
        match self.ids[..] {
            [] => self.terms.form(workspace.snapshot()?.ids_matching(&self.filter.into())?),
            _ => self.terms.form(self.ids),
        }
    }
}

pub fn run(command: Command, place: &Place) -> Result<Reply> {
    let workspace = place.open()?;
    Ok(Reply::from(match command {
        Command::Plan(command) => plan(command, workspace)?,
        Command::History { plan, output } => {
            output.of(&*workspace.history(plan.as_deref())?, text::history)?
        }
        Command::Undo { number } => sentence(&workspace.undo(number)?),
        Command::Changes { mark: true, .. } => sentence(&workspace.mark_reviewed()?),
        Command::Changes { output, .. } => output.of(&workspace.changes()?, text::changes)?,
        Command::Trend { output } => output.of(&*workspace.trend()?, text::trend)?,
    }))
}

fn plan(command: PlanCommand, workspace: &Workspace) -> Result<String> {
    let in_full = |plan: PlanView| {
        Ok(text::plan(&plan, &workspace.plan_choices(std::slice::from_ref(&plan.key))?))
    };
    match command {
        PlanCommand::Set(edit) => in_full(workspace.set_plan(&edit.form(workspace)?)?),
        PlanCommand::Edit(edit) => {
            Ok(text::plans(&workspace.edit_plans(&edit.form(workspace)?)?, false))
        }
        PlanCommand::Show { id } => in_full(workspace.plan(&id)?),
        PlanCommand::Owners { ids } => Ok(text::owners(&workspace.plan_choices(&ids)?)),
        PlanCommand::Settle { plan, id, was, .. } => {
            in_full(workspace.settle(&plan, was.as_deref(), id.as_deref())?)
        }
        PlanCommand::Clear { ids } => Ok(sentence(&workspace.clear_plan(&ids)?)),
    }
}
