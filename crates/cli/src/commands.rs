//! Each command, as a call of the app and a choice of what to print.

use std::path::PathBuf;

use offramp_app::view::Outcome;
use offramp_app::{
    AppError, Clock, ErrorCode, Input, PlanFilter, Result, ServerLink, Snapshot, Workspace,
};
use serde::Serialize;

use crate::arguments::{Arguments, Command, Display, Format, Listing, ReportFormat};
use crate::{exporting, help, planning, project, reviewing, spinner, text};

#[derive(Default)]
pub struct Reply {
    /// For standard output.
    pub output: String,
    /// For standard error.
    pub aside: String,
    pub status: Status,
}

/// The exit code.
#[derive(Clone, Copy, Default)]
pub enum Status {
    #[default]
    Done = 0,
    GateFailed = 1,
    Failed = 2,
    Incomplete = 3,
}

impl From<String> for Reply {
    fn from(output: String) -> Self {
        Self { output, ..Self::default() }
    }
}

/// Which workspace a command is about. It is opened only by commands that need one.
pub struct Place {
    db: Option<PathBuf>,
    example: bool,
}

impl Place {
    pub fn open(&self) -> Result<Workspace> {
        let path = self.db.clone().map_or_else(Workspace::default_path, Ok)?;
        if self.example {
            spinner::watch(|progress| Workspace::open_example(&path, Clock::System, progress))
        } else {
            Workspace::open(&path, Clock::System)
        }
    }
}

pub fn run(Arguments { command, db, example }: Arguments) -> Result<Reply> {
    let place = Place { db, example };
    Ok(match command {
        Command::Scan { inputs, links, format, all } => {
            let mut inputs = Vec::from(inputs);
            if example {
                refuse_in_example(&inputs)?;
                return scanned(&*place.open()?.snapshot()?, format, all);
            }
            if inputs.is_empty() {
                inputs.push(Input::Path(".".into()));
            }
            scanned(
                &spinner::watch(|it| offramp_app::scan(&inputs, &links, &Clock::System, it))?,
                format,
                all,
            )?
        }
        Command::Add(inputs) => {
            let inputs = Vec::from(inputs);
            if example || inputs.is_empty() {
                refuse_in_example(&inputs)?;
                let next_step = "Name a repository's folder or a log, as in `offramp add .`.";
                return Err(AppError::new(
                    ErrorCode::PathNotFound,
                    "No path was given.",
                    next_step,
                ));
            }
            let workspace = place.open()?;
            stored(&spinner::watch(|progress| workspace.add(&inputs, progress))?)
        }
        Command::Refresh { sources } => {
            let workspace = place.open()?;
            stored(&spinner::watch(|progress| workspace.refresh_some(&sources, progress))?)
        }
        Command::Remove { source } => text::sentence(&place.open()?.remove(&source)?).into(),
        Command::Link { name, server } => {
            text::sentence(&place.open()?.link(&ServerLink { name, server })?).into()
        }
        Command::Unlink { name } => text::sentence(&place.open()?.unlink(&name)?).into(),
        // The server's exit code is passed on whole, and standard output is the server's alone.
        Command::Record { output, command } => {
            std::process::exit(offramp_app::record(&output, &command[0], &command[1..])?)
        }
        Command::List { what, filter, display } => {
            list(&*place.open()?.snapshot()?, what, &filter.into(), &display)?.into()
        }
        Command::Reviewing(command) => reviewing::run(command, &place)?,
        Command::Planning(command) => planning::run(command, &place)?,
        Command::Project(command) => project::run(command, &place)?,
        Command::Backup { file } => text::sentence(&place.open()?.backup(&file)?).into(),
        Command::Completions { shell } => help::completions(shell).into(),
        Command::Exporting(command) => exporting::run(command, &place)?,
    })
}

fn refuse_in_example(inputs: &[Input]) -> Result<()> {
    if inputs.is_empty() {
        return Ok(());
    }
    let message = "The example never mixes with your own sources.";
    Err(AppError::new(ErrorCode::UnknownSource, message, "Leave out --example, or the paths."))
}

fn scanned(snapshot: &Snapshot, format: ReportFormat, all: bool) -> Result<Reply> {
    let status = if snapshot.is_complete() { Status::Done } else { Status::Incomplete };
    let (output, aside) = match format {
        ReportFormat::Text => (text::report(snapshot, all)?, String::new()),
        ReportFormat::Json => (snapshot.saved_scan()?, text::warnings(&snapshot.sources())),
        ReportFormat::Sarif => (snapshot.sarif(), text::warnings(&snapshot.sources())),
    };
    Ok(Reply { output, aside, status })
}

fn stored(outcome: &Outcome) -> Reply {
    let status = if !outcome.failures.is_empty() {
        Status::Failed
    } else if outcome.sources.iter().all(|source| source.is_complete) {
        Status::Done
    } else {
        Status::Incomplete
    };
    Reply { output: text::outcome(outcome), aside: text::errors(&outcome.failures), status }
}

fn list(
    snapshot: &Snapshot,
    what: Option<Listing>,
    filter: &PlanFilter,
    display: &Display,
) -> Result<String> {
    snapshot.check_filter(filter)?;
    let overview = || {
        let mut overview = snapshot.overview(display.all);
        overview.rows.retain(|row| filter.takes_row(row));
        overview.loose_plans.retain(|plan| filter.takes_plan(plan));
        if !filter.is_empty() {
            let (passing, whole) = (overview.rows.len(), overview.headline);
            overview.headline =
                format!("Rows that pass these filters: {passing}. In the whole workspace: {whole}");
        }
        overview
    };
    let plans = || Vec::from_iter(snapshot.plans().into_iter().filter(|it| filter.takes_plan(it)));
    match (display.output.format, what) {
        (Format::Json, None) => json(&overview().rows),
        (Format::Json, Some(Listing::Plans)) => json(&plans()),
        (Format::Text, None) => Ok(text::decisions(&overview())),
        (Format::Text, Some(Listing::Plans)) => {
            Ok(planning::text::plans(&plans(), filter.is_empty()))
        }
        _ if !filter.is_empty() => Err(AppError::new(
            ErrorCode::UnknownId,
            "Only rows and plans can be narrowed down.",
            "Use `offramp list` or `offramp list plans`.",
        )),
        (Format::Json, Some(Listing::Uses)) => json(&snapshot.report().uses),
        (Format::Json, Some(Listing::Findings)) => json(&snapshot.report().findings),
        (Format::Json, Some(Listing::Sources)) => json(&snapshot.sources()),
        (Format::Text, Some(Listing::Uses)) => Ok(text::uses(overview())),
        (Format::Text, Some(Listing::Findings)) => Ok(text::findings(snapshot)),
        (Format::Text, Some(Listing::Sources)) => Ok(text::sources(&snapshot.overview(false))),
    }
}

pub fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string_pretty(value).map(|json| json + "\n").map_err(|error| {
        let message = format!("The result cannot be written as JSON: {error}.");
        AppError::new(ErrorCode::Unwritable, message, "Use --format text.")
    })
}
