//! The commands around a repository's `offramp.yaml`. The doc comments here are the help text.

mod text;

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use clap::{Subcommand, ValueEnum, ValueHint};
use offramp_app::view::{GateReport, GateResult, PlanForm, Side};
use offramp_app::{Clock, Result};

use crate::arguments::ReportFormat;
use crate::commands::Place;
use crate::reply::{Reply, Status, json};
use crate::spinner;
use crate::text::sentence;

#[derive(Subcommand)]
pub enum Command {
    /// Plan today's uses in offramp.yaml, or bring it up to date
    Init {
        /// The repository's folder
        #[arg(default_value = ".", value_hint = ValueHint::DirPath)]
        path: PathBuf,
        /// The team or person who answers for the new plans
        #[arg(long)]
        owner: Option<String>,
        /// Such as 2027-03-31
        #[arg(long, value_name = "DATE")]
        remove_by: Option<String>,
        /// A link to the ticket
        #[arg(long, value_name = "URL")]
        ticket: Option<String>,
        /// As in `offramp plan set`; it can be decided later
        #[arg(long)]
        replacement: Option<String>,
        /// Why the exceptions are made
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// The CI gate: fail on what offramp.yaml forbids and does not plan
    Check {
        /// The repository's folder
        #[arg(default_value = ".", value_hint = ValueHint::DirPath)]
        path: PathBuf,
        /// How to print it; with json or sarif, the text goes to standard error
        #[arg(long, value_enum, default_value_t, ignore_case = true)]
        format: ReportFormat,
        /// Judge dates as on this day, to see what will run out
        #[arg(long, value_name = "DATE")]
        today: Option<String>,
    },
    /// Keep the workspace and each repository's offramp.yaml in step
    #[command(subcommand)]
    File(FileCommand),
    /// Print the JSON Schema of offramp.yaml
    Schema,
}

#[derive(Subcommand)]
pub enum FileCommand {
    /// Say how each repository's file stands, with both sides of each conflict
    Status,
    /// Write the workspace's plans, acceptances and corrections into the file
    Write {
        /// The repository's name, key or path [default: the only one, or the one you are in]
        source: Option<String>,
    },
    /// Settle conflicts in favour of one side
    Keep {
        /// The side that wins
        #[arg(ignore_case = true)]
        side: Keep,
        /// The repository's name, key or path [default: the only one, or the one you are in]
        source: Option<String>,
        /// Only the conflict with this key
        #[arg(long, value_name = "KEY")]
        entry: Option<String>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Keep {
    File,
    Workspace,
}

pub fn run(command: Command, place: &Place) -> Result<Reply> {
    if matches!(command, Command::Init { .. } | Command::Check { .. }) {
        place.refuse_example("The gate works on a repository's folder, and has no example.")?;
    }
    Ok(match command {
        Command::Init { path, owner, remove_by, ticket, replacement, reason } => {
            let form =
                PlanForm { owner, remove_by, ticket, replacement, reason, ..PlanForm::default() };
            let (done, checked) =
                spinner::watch(|it| offramp_app::init(&path, &form, &Clock::System, it))?;
            // The process ends next, and need not free it.
            let report = ManuallyDrop::new(checked).report();
            judged(&report, sentence(&done) + &text::gate(&report, false), String::new())
        }
        Command::Check { path, format, today } => {
            let checked = spinner::watch(|it| {
                offramp_app::check(&path, today.as_deref(), &Clock::System, it)
            });
            let checked = ManuallyDrop::new(checked?);
            let report = checked.report();
            // A job's log should say why it failed, also when the output goes to a file.
            match format {
                ReportFormat::Text => judged(&report, text::gate(&report, false), String::new()),
                ReportFormat::Json => judged(&report, json(&report)?, text::gate(&report, true)),
                ReportFormat::Sarif => judged(&report, checked.sarif(), text::gate(&report, true)),
            }
        }
        Command::File(FileCommand::Status) => {
            text::files(&place.open()?.snapshot()?.sources()).into()
        }
        Command::File(FileCommand::Write { source }) => {
            sentence(&place.open()?.write_plan_file(source.as_deref())?).into()
        }
        Command::File(FileCommand::Keep { side, source, entry }) => {
            let side = match side {
                Keep::File => Side::File,
                Keep::Workspace => Side::Workspace,
            };
            sentence(&place.open()?.choose(source.as_deref(), side, entry.as_deref())?).into()
        }
        Command::Schema => offramp_app::schema().into(),
    })
}

fn judged(report: &GateReport, output: String, aside: String) -> Reply {
    let status = match report.result {
        GateResult::Passed => Status::Done,
        GateResult::Failed => Status::GateFailed,
        GateResult::Incomplete => Status::Incomplete,
    };
    Reply { output, aside, status }
}
