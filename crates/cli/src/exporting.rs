//! The commands that write tickets and documents. The doc comments here are the help text.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use offramp_app::view::{ExportRequest, Exported, FORMATS};
use offramp_app::{AppError, ErrorCode, ExportFormat, Result, Workspace};

use crate::commands::Place;
use crate::reply::{Reply, print};
use crate::text;

const MOST_TABS: usize = 10;

#[derive(Subcommand)]
pub enum Command {
    /// Write plans as tickets, or the review as a diagram or a document
    Export(Export),
}

#[derive(Args)]
pub struct Export {
    /// What to write
    #[arg(value_parser = format(), ignore_case = true)]
    format: ExportFormat,
    /// Only these: plans' keys, or the ids of uses, generations or findings. For plan-file, a repository
    #[arg(value_name = "ID")]
    only: Vec<String>,
    /// Only what belongs to this server; may be repeated
    #[arg(long = "server", value_name = "NAME")]
    servers: Vec<String>,
    /// Only the tickets that are new since the last export in this format
    #[arg(long)]
    changed: bool,
    /// Do not count this as an export, for a later --changed
    #[arg(long)]
    dry_run: bool,
    /// Put the tickets under this issue (PAY-7, #12 or its address), or under a new one with this title
    #[arg(long, value_name = "ISSUE|TITLE")]
    parent: Option<String>,
    /// Where a "new issue" page files, as an address or owner/name [default: the plan's repository]
    #[arg(long, value_name = "PROJECT")]
    repository: Option<String>,
    /// Open each "new issue" page in the browser
    #[arg(long, conflicts_with_all = ["output", "dry_run"])]
    open: bool,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

pub fn run(Command::Export(export): Command, place: &Place) -> Result<Reply> {
    let Export { format, only, servers, changed, dry_run, parent, repository, open, output } =
        export;
    if open && !matches!(format, ExportFormat::GithubUrl | ExportFormat::GitlabUrl) {
        let message = "--open applies only to github-url and gitlab-url.";
        return Err(AppError::new(ErrorCode::InvalidExport, message, "Leave it out."));
    }
    let workspace = place.open()?;
    let request = ExportRequest { format, only, servers, changed, parent, repository };
    let exported = workspace.prepare_export(&request)?;
    let aside = exported.notices.iter().map(|notice| text::sentence(notice)).collect();
    let mut reply = Reply { aside, ..Reply::default() };
    if open {
        open_pages(workspace, &exported)?;
        reply.output = text::sentence(&format!("Opened {} in your browser.", exported.summary));
        return Ok(reply);
    }
    // An export is recorded only once all of it has gone out.
    if let Some(path) = output {
        workspace.save_export(&exported, &path)?;
        reply.output =
            text::sentence(&format!("Wrote {} to {}.", exported.summary, path.display()));
    } else if !print(&exported.text)? {
        return Ok(reply);
    }
    if !dry_run {
        workspace.mark_exported(&exported.receipt)?;
    }
    Ok(reply)
}

fn open_pages(workspace: &Workspace, exported: &Exported) -> Result<()> {
    if exported.pages.len() > MOST_TABS {
        let message = format!("That would open {} tabs.", exported.pages.len());
        let next_step = format!("Name up to {MOST_TABS} plans, or export a file to import.");
        return Err(AppError::new(ErrorCode::InvalidExport, message, next_step));
    }
    for page in &exported.pages {
        open::that(&page.url).map_err(|_| {
            let next_step = "Leave out --open, and copy the address.";
            AppError::new(ErrorCode::CannotRun, "No browser could be started.", next_step)
        })?;
        workspace.mark_exported(&page.receipt)?;
    }
    Ok(())
}

fn format() -> impl TypedValueParser<Value = ExportFormat> {
    let values = FORMATS.iter().map(|view| {
        let alias = (view.format == ExportFormat::Markdown).then_some("md");
        PossibleValue::new(view.name).help(view.hint).aliases(alias)
    });
    PossibleValuesParser::new(values).map(|typed| {
        let named = FORMATS.iter().find(|view| view.name.eq_ignore_ascii_case(&typed));
        named.map_or(ExportFormat::Markdown, |view| view.format)
    })
}
