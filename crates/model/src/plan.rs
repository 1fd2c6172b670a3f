//! Decisions, and what ties each to the code that it is about.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::repository::Moment;

/// What takes the place of a use, or closes a gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Replacement {
    HostOwned,
    ServerOwned,
    ToolArgument,
    DualMode,
    AgentWorkflow,
    Delete,
    MrtrCompat,
    Pinned,
    MoveWrite,
    CorrectHint,
}

impl Replacement {
    pub fn is_temporary(self) -> bool {
        matches!(self, Self::MrtrCompat | Self::Pinned)
    }

    /// It closes a gap, and leaves the call as it is.
    pub fn only_closes_a_gap(self) -> bool {
        matches!(self, Self::MoveWrite | Self::CorrectHint)
    }
}

/// What people have settled so far. Any part may still be open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub replacement: Option<Replacement>,
    /// The team's own name for the replacement.
    pub replacement_text: Option<String>,
    /// `MrtrCompat` or `Pinned`, until the replacement is there.
    pub temporary_mode: Option<Replacement>,
    pub temporary_text: Option<String>,
    pub reason: Option<String>,
    /// Who answers for it.
    pub owner: Option<String>,
    /// Who does the work.
    pub assignee: Option<String>,
    pub remove_by: Option<Date>,
    /// An event that may come before the date, such as "before FastMCP 4".
    pub trigger: Option<String>,
    pub ticket: Option<String>,
    pub note: Option<String>,
    pub open_questions: Option<String>,
    /// The team's own additions to the checklist. Each is its own key.
    pub tasks: Vec<String>,
    /// The keys of the tasks that are done.
    pub ticked: BTreeSet<String>,
    /// A person's word, which a scan may contradict.
    pub is_done: bool,
    pub decided_by: String,
    pub decided_at: Timestamp,
}

impl Decision {
    /// A compatibility layer with no date becomes permanent.
    pub fn is_temporary_for_ever(&self) -> bool {
        let mut modes = self.replacement.iter().chain(&self.temporary_mode);
        self.remove_by.is_none() && modes.any(|mode| mode.is_temporary())
    }

    /// What was decided, without who did and when.
    pub fn terms(&self) -> Self {
        Self { decided_by: String::new(), decided_at: Timestamp::UNIX_EPOCH, ..self.clone() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// Never given out twice in one workspace.
    pub number: i64,
    /// What it is called in `offramp.yaml`, and so in everyone's workspace.
    pub name: String,
    pub decision: Decision,
    pub anchors: Vec<Anchor>,
}

impl Plan {
    pub fn key(&self) -> String {
        format!("plan-{}", self.number)
    }
}

/// What a plan covers, as last seen: enough to find it again in a later scan, or to name it when
/// it is gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub id: String,
    pub source: String,
    /// A feature, or a rule that matched with no use under it.
    pub topic: String,
    pub mark: Mark,
    /// Its place among the calls that bear the very same mark.
    pub ordinal: usize,
    /// A digest of the code from its origin to a helper's call, which a rename leaves as it is.
    pub route: String,
    /// The calls that were there with it, so that none of them inherits its plan.
    pub census: Census,
    /// The findings that it had when a person planned it, as `rule` or `rule/way`.
    pub findings: Vec<String>,
    /// What its gaps could write then, such as `SQL UPDATE`. Empty where that was not noted.
    pub writes: Vec<String>,
    pub trail: Trail,
}

impl Anchor {
    /// With what a person had before them when they planned `other`.
    pub fn knowing(self, other: &Self) -> Self {
        Self { findings: other.findings.clone(), writes: other.writes.clone(), ..self }
    }

    /// An id that a person wrote down, and that no scan has matched yet.
    pub fn is_only_a_name(&self) -> bool {
        self.mark == Mark::default()
    }
}

/// What scans have seen of an anchor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    /// The only branch on which its absence counts.
    pub branch: Option<String>,
    /// The latest state of that branch that was seen. An earlier one settles nothing.
    pub seen: Option<Moment>,
    /// The other files on its paths. If one cannot be read, its absence means nothing.
    pub via: Vec<String>,
    /// A scan has found it gone since, committed or not.
    pub went_missing: bool,
    pub removed: Option<Scanned>,
    pub came_back: Option<Scanned>,
    /// Where it was when it was planned, if that is elsewhere.
    pub moved_from: Option<Mark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scanned {
    pub commit: Option<String>,
    pub at: Timestamp,
}

/// The traits by which a call is recognised. Any of them may change between two scans.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Mark {
    pub server: String,
    /// The file that declares the server, which tells two of one name apart.
    pub server_file: String,
    pub origin: Option<String>,
    pub file: String,
    pub function: String,
    pub fingerprint: String,
}

/// Every mark of one topic in one source, with how many calls bore it. Thousands of anchors may
/// share one, so it is serialised as its digest alone, and the store keeps the marks once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Census {
    pub digest: i64,
    /// In order.
    #[serde(skip)]
    pub marks: Arc<[(Mark, usize)]>,
}

impl Census {
    pub fn new(marks: impl IntoIterator<Item = (Mark, usize)>) -> Self {
        let mut marks: Vec<_> = marks.into_iter().collect();
        marks.sort_unstable();
        let mut hasher = DefaultHasher::new();
        marks.hash(&mut hasher);
        Self { digest: hasher.finish().cast_signed(), marks: marks.into() }
    }

    pub fn count(&self, mark: &Mark) -> usize {
        let found = self.marks.binary_search_by(|(other, _)| other.cmp(mark));
        found.map_or(0, |index| self.marks[index].1)
    }
}

impl PartialEq for Census {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

/// An http or https address that is safe to put in a ticket and to open.
pub fn is_web_address(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let rest = lower.strip_prefix("https://").or_else(|| lower.strip_prefix("http://"));
    let is_stray = |it: char| it.is_whitespace() || it.is_control() || "<>\"`".contains(it);
    rest.is_some_and(|rest| !rest.is_empty() && !rest.contains(is_stray))
}
