//! What the window and the command show. Every sentence, label and order is settled here.
//! All text is plain: it may hold any character, and no markup.

use offramp_model::{Feature, Scope};
use offramp_review::{Evidence, Severity, Tone, Verdict};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::AppError;
pub use crate::exporting::view::*;
pub use crate::history::view::*;
pub use crate::planning::view::*;
pub use crate::project::view::*;
pub use crate::reviewing::view::*;

/// The first screen.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Overview {
    /// The database's path.
    pub workspace: String,
    pub is_example: bool,
    /// As `YYYY-MM-DD`, like every date in a view.
    pub today: String,
    /// The state of things in one sentence, also when there are no rows.
    pub headline: String,
    pub figures: Vec<Figure>,
    /// Most urgent first.
    pub rows: Vec<Row>,
    /// Counts what has no row, such as uses in tests.
    pub set_aside: Option<String>,
    /// Open plans with a part that has no row: it is ambiguous, not scanned, or gone but not committed.
    pub loose_plans: Vec<PlanView>,
    /// What was read, in one sentence.
    pub coverage: Badge,
    /// Empty on a first launch.
    pub sources: Vec<SourceView>,
    /// The servers in the code, by the names that a link takes.
    pub linkable_servers: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Badge {
    pub label: String,
    pub tone: Tone,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Figure {
    pub label: String,
    pub value: String,
    pub tone: Tone,
    /// Selects the rows behind it.
    pub filter: Option<RowFilter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RowFilter {
    Gap,
    Sampling,
    Unplanned,
    Unowned,
    Overdue,
}

/// One thing to decide: a use, or a finding that has no use.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Row {
    pub id: String,
    /// The tools that reach it, else its function.
    pub name: String,
    pub sentence: String,
    /// `None` for a finding that has no use.
    pub feature: Option<Feature>,
    pub server: String,
    pub source_name: String,
    pub evidence: Evidence,
    pub verdict: Verdict,
    pub verdict_badge: Badge,
    /// Of its worst finding.
    pub severity: Option<Severity>,
    pub has_gap: bool,
    pub scope: Scope,
    /// It needs one or has a plan. The other rows are only counted, unless all are asked for.
    pub needs_decision: bool,
    pub filters: Vec<RowFilter>,
    /// Short marks, such as "Sampling", "Seen in traffic" and "Example code".
    pub tags: Vec<Badge>,
    /// The one due first, where its generations have several. Its `covers` holds only this row's,
    /// and its checklist is left out.
    pub plan: Option<PlanView>,
    /// Says so when the plan covers only a part, or when a plan may belong here but is ambiguous.
    pub plan_warning: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SourceKind {
    Repository,
    Log,
    Settings,
    Inventory,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SourceView {
    pub key: String,
    pub kind: SourceKind,
    pub name: String,
    pub path: String,
    pub commit: Option<String>,
    pub branch: Option<String>,
    /// Its path is that of a saved scan, and the code is elsewhere.
    pub is_saved_scan: bool,
    /// How its `offramp.yaml` stands. Only a repository has one.
    pub plan_file: Option<PlanFileState>,
    /// RFC 3339.
    pub read_at: String,
    /// What was read and found, in one sentence.
    pub summary: String,
    pub is_complete: bool,
    pub notices: Vec<Notice>,
    /// The servers that its logs or settings name.
    pub servers: Vec<ServerMention>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ServerMention {
    pub name: String,
    /// The server that it was taken for, or why there is none.
    pub badge: Badge,
    pub has_code: bool,
    pub is_linked: bool,
    /// When it was seen, and with which clients.
    pub detail: Option<String>,
}

/// Something the user should know about a source, such as a file that could not be analysed.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Notice {
    pub tone: Tone,
    /// The cause and the next step.
    pub message: String,
}

/// What an add or a refresh did.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Outcome {
    pub summary: String,
    /// Those that were read.
    pub sources: Vec<SourceView>,
    /// Also of those that a refresh found unchanged.
    pub is_complete: bool,
    /// What happened on the way, such as a plan whose code is gone.
    pub notices: Vec<Notice>,
    /// Sources that a refresh could not read. Their earlier facts are kept.
    pub failures: Vec<AppError>,
}
