//! Tickets, diagrams and documents on their way out, and the migration guide's on their way in.

mod choice;
mod documents;
mod formats;
mod importing;
mod keys;
mod tickets;
pub(crate) mod view;

use std::path::Path;

pub(crate) use importing::read_documents;
use offramp_export::mermaid::{self, Diagram};
use offramp_export::ticket::Rendered;
use offramp_export::{map, sarif};
use offramp_model::source::Source;
use offramp_review::describe::count;
use view::{ExportFormat, ExportRequest, Exported, FormatGroup, Receipt};

use crate::error::unwritable;
use crate::{AppError, ErrorCode, Result, Snapshot, Workspace};

const MOST_NAMES: usize = 8;

impl Workspace {
    /// Changes nothing, so it serves as a preview. See [`Self::mark_exported`].
    pub fn prepare_export(&self, request: &ExportRequest) -> Result<Exported> {
        use ExportFormat::*;
        refuse_idle_options(request)?;
        let (snapshot, format) = (self.snapshot()?, request.format);
        let (rendered, summary) = match format {
            Mermaid => snapshot.mermaid(request)?,
            Svg => (snapshot.map_svg(&snapshot.row_ids(request)?)?.into(), "the map".to_owned()),
            Html => (
                snapshot.meeting_report(&snapshot.row_ids(request)?)?.into(),
                "the report".to_owned(),
            ),
            Minutes => (
                snapshot.minutes_text(&snapshot.row_ids(request)?)?.into(),
                "the minutes".to_owned(),
            ),
            Sarif => (snapshot.sarif().into(), "the findings".to_owned()),
            PlanFile => {
                let source = request.only.first().map(String::as_str);
                (self.preview_plan_file(source)?.text.into(), "the plan file".to_owned())
            }
            Inventory | Review | DeprecationPlan | Gate | Guide => {
                snapshot.documents(request, self.look(|it| Ok(it.policy()?))?)?
            }
            Markdown | Csv | Jira | Gitlab | Linear | Github | GithubUrl | GitlabUrl | Json => {
                let record = self.look(|it| Ok(it.exported(format.view().name)?))?;
                return snapshot.tickets(request, &record);
            }
        };
        Ok(Exported {
            text: rendered.text,
            file_name: file_name(format, format.view().name),
            tickets: 0,
            summary,
            preview: Vec::new(),
            pages: Vec::new(),
            notices: rendered.notices,
            receipt: Receipt { format, digests: Default::default() },
        })
    }

    /// Records that an export has left the program, so that `changed` leaves its tickets out.
    pub fn mark_exported(&self, receipt: &Receipt) -> Result<()> {
        if receipt.digests.is_empty() {
            return Ok(());
        }
        self.change(|transaction, _| {
            for (key, digest) in &receipt.digests {
                transaction.record_exported(receipt.format.view().name, key, digest)?;
            }
            Ok(())
        })
    }

    /// Like [`save`], for a path that no dialog has asked about: it also spares the sources.
    pub fn save_export(&self, exported: &Exported, path: &Path) -> Result<()> {
        let (snapshot, real) = (self.snapshot()?, dunce::canonicalize(path).ok());
        let is_read = |source: &Source| {
            let file = real.as_ref().and_then(|real| real.strip_prefix(&source.path).ok());
            let logs = source.logs().iter().map(|log| &log.coverage.file);
            let settings = source.settings().iter().map(|settings| &settings.file);
            let mut read = source.file_hashes.keys().chain(logs).chain(settings);
            file.is_some_and(|file| source.path.is_file() || read.any(|it| Path::new(it) == file))
        };
        if snapshot.stored().iter().any(is_read) {
            let message =
                format!("{} is read by this workspace, and would be lost.", path.display());
            return Err(AppError::new(ErrorCode::Unwritable, message, "Choose another file."));
        }
        exported.save(path)
    }
}

impl Snapshot {
    /// Every finding and deprecated use outside tests, with the paths to them as code flows.
    pub fn sarif(&self) -> String {
        sarif::log(self.stored(), &sarif::alerts(self.review(), self.today))
    }

    fn mermaid(&self, request: &ExportRequest) -> Result<(Rendered, String)> {
        let review = self.review();
        let diagrams = self.chosen_rows(request)?.into_iter().map(|row| Diagram {
            title: format!("{} ({})", row.name, review.graph.servers[row.server].name),
            map: map::draw(review.case(row)),
        });
        let diagrams: Vec<_> = diagrams.collect();
        if diagrams.is_empty() {
            return Err(nothing_to("draw"));
        }
        let mut rendered = Rendered::from(mermaid::flowchart(&diagrams));
        if mermaid::is_too_large(&diagrams, &rendered.text) {
            let notice = "This is more than Mermaid draws by default. Choose some ids or a server.";
            rendered.notices.push(notice.to_owned());
        }
        Ok((rendered, count(diagrams.len(), "diagram")))
    }
}

impl Exported {
    pub fn save(&self, path: &Path) -> Result<()> {
        save(path, self.text.as_bytes())
    }
}

/// Replaces the file at `path`, unless it is a database.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    if offramp_store::is_database(path) {
        let message = format!("{} is a database, and may hold plans.", path.display());
        return Err(AppError::new(ErrorCode::Unwritable, message, "Choose another file."));
    }
    offramp_store::replace_file(path, bytes).map_err(|error| unwritable(path.display(), &error))
}

/// An option that would have no effect is a mistake, and is never passed over.
fn refuse_idle_options(request: &ExportRequest) -> Result<()> {
    use ExportFormat::*;
    let (format, view) = (request.format, request.format.view());
    let is_given = |text: &Option<String>| text.as_ref().is_some_and(|it| !it.trim().is_empty());
    let (is_tickets, is_whole) = (view.group == FormatGroup::Tickets, !view.takes_ids);
    let options = [
        ("--changed", request.changed && !is_tickets),
        ("--parent", is_given(&request.parent) && !is_tickets),
        ("--repository", is_given(&request.repository) && !matches!(format, GithubUrl | GitlabUrl)),
        ("--server", !request.servers.is_empty() && is_whole),
        // A plan file takes its repository's name there.
        ("An id", request.only.len() > usize::from(format == PlanFile) && is_whole),
    ];
    options.iter().find(|(_, is_idle)| *is_idle).map_or(Ok(()), |(option, _)| {
        let message = format!("{option} does not apply to {}.", view.name);
        Err(AppError::new(ErrorCode::InvalidExport, message, "Leave it out."))
    })
}

fn file_name(format: ExportFormat, stem: &str) -> String {
    if format == ExportFormat::PlanFile {
        return offramp_model::project::FILE_NAME.to_owned();
    }
    let receiver =
        if format.only_creates() { format!("-{}", format.view().name) } else { String::new() };
    format!("offramp-{stem}{receiver}.{}", format.extension())
}

fn nothing_to(verb: &str) -> AppError {
    let next_step = "Add a source, or choose other decisions.";
    AppError::new(ErrorCode::InvalidExport, format!("There is nothing to {verb}."), next_step)
}
