//! A plan's fields and the filters, as options. The doc comments here are the help text.

use clap::{Args, ValueEnum};
use offramp_app::view::{PlanFlag, PlanForm};
use offramp_app::{AppError, ErrorCode, PlanFilter, Result};

use crate::help;
use crate::text::page::{Page, plain};

#[derive(Args)]
#[command(next_help_heading = "Terms (those left out stay as they are)", after_help = replacements_help())]
pub struct Terms {
    /// The team or person who answers for it
    #[arg(long)]
    owner: Option<String>,
    /// Who does the work
    #[arg(long)]
    assignee: Option<String>,
    /// Such as 2027-03-31
    #[arg(long, value_name = "DATE")]
    remove_by: Option<String>,
    /// An event that may come before the date, such as "before FastMCP 4"
    #[arg(long, value_name = "TEXT")]
    trigger: Option<String>,
    /// One of those below
    #[arg(long)]
    replacement: Option<String>,
    /// mrtr_compat or pinned, until the replacement is there
    #[arg(long, value_name = "MODE")]
    temporary_mode: Option<String>,
    /// Why it was decided so
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// A link to the ticket
    #[arg(long, value_name = "URL")]
    ticket: Option<String>,
    /// Anything else for the ticket
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// What could not be decided yet
    #[arg(long, value_name = "TEXT")]
    open_questions: Option<String>,
    /// Add a task to the checklist; may be repeated
    #[arg(long, value_name = "TEXT")]
    task: Vec<String>,
    /// Take one of your own tasks off the checklist
    #[arg(long, value_name = "NUMBER", value_delimiter = ',')]
    drop_task: Vec<String>,
    /// Tick tasks, by their numbers in `offramp plan show`
    #[arg(long, value_name = "NUMBER", value_delimiter = ',')]
    tick: Vec<String>,
    /// Take ticks back
    #[arg(long, value_name = "NUMBER", value_delimiter = ',')]
    untick: Vec<String>,
    /// Say that the work is done; a scan that still finds the code contradicts it
    #[arg(long)]
    done: bool,
    /// Take back --done
    #[arg(long, conflicts_with = "done")]
    reopen: bool,
    /// Leave a term open again; text is also cleared by giving ""
    #[arg(long, value_name = "TERM", value_delimiter = ',', ignore_case = true)]
    unset: Vec<Term>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Term {
    Owner,
    RemoveBy,
    Replacement,
}

impl Terms {
    pub fn form(self, ids: Vec<String>) -> Result<PlanForm> {
        // An empty variable in a script must not take a plan's owner or date away.
        let main = |typed: Option<String>, term, name: &str, code| match typed {
            Some(text) if text.trim().is_empty() => {
                let next_step = format!("Give one, or leave it open with --unset {name}.");
                Err(AppError::new(code, format!("The value of --{name} is empty."), next_step))
            }
            typed => Ok(typed.or(self.unset.contains(&term).then(String::new))),
        };
        Ok(PlanForm {
            ids,
            owner: main(self.owner, Term::Owner, "owner", ErrorCode::InvalidOwner)?,
            remove_by: main(self.remove_by, Term::RemoveBy, "remove-by", ErrorCode::InvalidDate)?,
            replacement: main(
                self.replacement,
                Term::Replacement,
                "replacement",
                ErrorCode::InvalidReplacement,
            )?,
            assignee: self.assignee,
            trigger: self.trigger,
            temporary_mode: self.temporary_mode,
            reason: self.reason,
            ticket: self.ticket,
            note: self.note,
            open_questions: self.open_questions,
            is_done: (self.done || self.reopen).then_some(self.done),
            add_tasks: Some(self.task),
            remove_tasks: Some(self.drop_task),
            tick: Some(self.tick),
            untick: Some(self.untick),
            ..PlanForm::default()
        })
    }
}

#[derive(Args)]
#[group(id = "filter")]
pub struct Filter {
    /// Only what belongs to this server
    #[arg(long, value_name = "NAME")]
    server: Option<String>,
    /// Only what this owner answers for
    #[arg(long, value_name = "OWNER")]
    owned_by: Option<String>,
    /// Only what needs attention in this way
    #[arg(long, value_name = "STATE", ignore_case = true)]
    only: Option<Flag>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Flag {
    Unowned,
    Undated,
    DueSoon,
    Overdue,
    AfterEarliestRemoval,
}

impl From<Filter> for PlanFilter {
    fn from(filter: Filter) -> Self {
        let flag = filter.only.map(|flag| match flag {
            Flag::Unowned => PlanFlag::Unowned,
            Flag::Undated => PlanFlag::Undated,
            Flag::DueSoon => PlanFlag::DueSoon,
            Flag::Overdue => PlanFlag::Overdue,
            Flag::AfterEarliestRemoval => PlanFlag::AfterEarliestRemoval,
        });
        Self { server: filter.server, owner: filter.owned_by, flag }
    }
}

fn replacements_help() -> String {
    let mut page = Page::for_help();
    page.table(1, offramp_app::replacements().map(|it| [plain(it.slug), plain(it.meaning)]));
    format!("{}\n{}", help::heading("Replacements"), page.finish().trim_end())
}
