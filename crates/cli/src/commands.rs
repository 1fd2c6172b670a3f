//! Each command, as a call of the app and a choice of what to print.

use std::cell::OnceCell;
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use offramp_app::view::Outcome;
use offramp_app::{AppError, Clock, ErrorCode, Input, Result, ServerLink, Snapshot, Workspace};

use crate::arguments::{Arguments, Command, ReportFormat};
use crate::listing::list;
use crate::reply::{Reply, Status};
use crate::{exporting, help, planning, project, reviewing, spinner, text};

const NEVER_MIXED: &str = "The example never mixes with your own sources.";

/// Which workspace a command is about. It is opened only by commands that need one.
pub struct Place {
    db: Option<PathBuf>,
    example: bool,
    opened: OnceCell<Workspace>,
}

impl Drop for Place {
    fn drop(&mut self) {
        self.opened.get().inspect(|workspace| workspace.leave_in_memory());
    }
}

impl Place {
    pub fn open(&self) -> Result<&Workspace> {
        let path = self.db.clone().map_or_else(Workspace::default_path, Ok)?;
        let workspace = if self.example {
            spinner::watch(|progress| Workspace::open_example(&path, Clock::System, progress))?
        } else {
            Workspace::open(&path, Clock::System)?
        };
        Ok(self.opened.get_or_init(|| workspace))
    }

    /// For a command that would otherwise pass over `--example`, and work on the user's own files.
    pub fn refuse_example(&self, cause: &str) -> Result<()> {
        match self.example {
            true => Err(AppError::new(ErrorCode::UnknownSource, cause, "Leave out --example.")),
            false => Ok(()),
        }
    }
}

pub fn run(Arguments { command, db, example }: Arguments) -> Result<Reply> {
    let place = Place { db, example, opened: OnceCell::new() };
    Ok(match command {
        Command::Scan { inputs, links, format, all } => {
            let mut inputs = Vec::from(inputs);
            if example && inputs.is_empty() {
                return scanned(&*place.open()?.snapshot()?, format, all);
            }
            place.refuse_example(NEVER_MIXED)?;
            if inputs.is_empty() {
                inputs.push(Input::Path(".".into()));
            }
            let snapshot =
                spinner::watch(|it| offramp_app::scan(&inputs, &links, &Clock::System, it))?;
            // The process ends next, and need not free it.
            scanned(&ManuallyDrop::new(snapshot), format, all)?
        }
        Command::Add(inputs) => {
            let inputs = Vec::from(inputs);
            if inputs.is_empty() {
                let next_step = "Name a repository's folder or a log, as in `offramp add .`.";
                return Err(AppError::new(
                    ErrorCode::PathNotFound,
                    "No path was given.",
                    next_step,
                ));
            }
            place.refuse_example(NEVER_MIXED)?;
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
    } else if outcome.is_complete {
        Status::Done
    } else {
        Status::Incomplete
    };
    Reply { output: text::outcome(outcome), aside: text::errors(&outcome.failures), status }
}
