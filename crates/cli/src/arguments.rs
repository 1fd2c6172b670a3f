//! The command line. The doc comments here are the help text.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use offramp_app::{Input, Result, ServerLink};
use serde::Serialize;

use crate::reply::json;
use crate::{exporting, planning, project, reviewing};

/// Find MCP Sampling and the authority gaps behind it, and plan the way off.
#[derive(Parser)]
#[command(name = "offramp", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// The workspace's file [default: OFFRAMP_DB, else one in your data folder]
    #[arg(long, global = true, value_name = "FILE", display_order = 900)]
    pub db: Option<PathBuf>,

    /// Use the bundled example's workspace instead of yours
    #[arg(long, global = true, display_order = 900)]
    pub example: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print what repositories, logs and settings show; stores nothing
    Scan {
        #[command(flatten)]
        inputs: Inputs,
        /// Take a name in a log or settings for a server in the code; may be repeated
        #[arg(long = "link", value_name = "NAME=SERVER", value_parser = link)]
        links: Vec<ServerLink>,
        /// How to print it
        #[arg(long, value_enum, default_value_t, ignore_case = true)]
        format: ReportFormat,
        /// In text, also list tests, provider calls, roots, logging and elicitation
        #[arg(long)]
        all: bool,
    },
    /// Read repositories, logs and settings into the workspace
    #[command(arg_required_else_help = true)]
    Add(Inputs),
    /// Read again what has changed, and settle the plans
    Refresh {
        /// Only these, by name, key or path
        #[arg(value_name = "SOURCE")]
        sources: Vec<String>,
    },
    /// Take a source out of the workspace; its plans stay
    Remove {
        /// Its name, key or path
        source: String,
    },
    /// Say which server a name in a log or in settings stands for
    Link {
        /// As the log or the settings have it
        name: String,
        /// As the code, or another log, has it
        server: String,
    },
    /// Undo a link
    Unlink {
        /// As the log or the settings have it
        name: String,
    },
    /// Save a copy of the workspace
    Backup {
        /// A file that is not there yet
        file: PathBuf,
    },
    /// List what needs deciding, or one kind of thing
    List {
        /// Left out: the rows to decide
        #[arg(ignore_case = true)]
        what: Option<Listing>,
        #[command(flatten)]
        filter: planning::Filter,
        #[command(flatten)]
        display: Display,
    },
    #[command(flatten)]
    Reviewing(reviewing::Command),
    #[command(flatten)]
    Planning(planning::Command),
    #[command(flatten)]
    Project(project::Command),
    #[command(flatten)]
    Exporting(exporting::Command),
    /// Stand in for a stdio server, and log its messages' shapes
    Record {
        /// The log to append to
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
        /// The server's own command
        #[arg(last = true, required = true, value_hint = ValueHint::CommandWithArguments)]
        command: Vec<OsString>,
    },
    /// Print a shell's completion script
    Completions {
        /// The shell that will load it
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Inputs {
    /// A repository's folder, a saved scan, a log, or a host's settings
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A folder of repositories or saved scans, each a source of its own; may be repeated
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    each: Vec<PathBuf>,
    /// A log file, a folder of logs, or - for standard input; may be repeated
    #[arg(long = "log", value_name = "PATH")]
    logs: Vec<PathBuf>,
    /// A host's settings file; may be repeated
    #[arg(long = "config", value_name = "PATH")]
    settings: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Display {
    #[command(flatten)]
    pub output: Output,
    /// In text, also list tests, provider calls, roots, logging and elicitation
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
pub struct Output {
    /// How to print it
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,
}

impl Output {
    pub fn of<T: Serialize + ?Sized>(
        &self,
        view: &T,
        text: impl FnOnce(&T) -> String,
    ) -> Result<String> {
        match self.format {
            Format::Text => Ok(text(view)),
            Format::Json => json(&view),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum ReportFormat {
    #[default]
    Text,
    Json,
    Sarif,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Listing {
    Uses,
    Findings,
    Plans,
    Sources,
}

impl From<Inputs> for Vec<Input> {
    fn from(inputs: Inputs) -> Self {
        let is_piped = |path: &PathBuf| path.as_os_str() == "-";
        let piped = inputs.paths.iter().chain(&inputs.logs).any(is_piped).then_some(Input::Piped);
        let paths = inputs.paths.into_iter().filter(|it| !is_piped(it)).map(Input::Path);
        let logs = inputs.logs.into_iter().filter(|it| !is_piped(it)).map(Input::Log);
        paths
            .chain(inputs.each.into_iter().map(Input::Each))
            .chain(logs)
            .chain(inputs.settings.into_iter().map(Input::Settings))
            .chain(piped)
            .collect()
    }
}

fn link(text: &str) -> std::result::Result<ServerLink, &'static str> {
    let (name, server) = text.split_once('=').ok_or("write it as NAME=SERVER")?;
    Ok(ServerLink { name: name.to_owned(), server: server.to_owned() })
}
