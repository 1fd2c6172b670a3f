//! The review's own vocabulary.

use offramp_model::{Confidence, Location};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Ordered so that `max` gives the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Low,
    Medium,
    High,
    Critical,
}

/// Ordered so that `max` gives the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    NoAction,
    Migrate,
    DoNotAdopt,
    Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EvidenceKind {
    Code,
    Traffic,
    Configuration,
    /// A document that people wrote.
    Inventory,
}

impl EvidenceKind {
    /// Of a step that rests on this alone.
    pub(crate) fn confidence(self) -> Confidence {
        match self {
            Self::Code | Self::Configuration => Confidence::Traced,
            Self::Traffic => Confidence::Observed,
            Self::Inventory => Confidence::Possible,
        }
    }
}

/// Where a fact comes from: a line of code, of a host's settings or of an inventory, or a record
/// of a log.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Evidence {
    pub kind: EvidenceKind,
    /// The key of the source that holds the file.
    pub source: String,
    pub file: String,
    pub line: u32,
    /// Its place in a log that is one JSON document, which may be written on one line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub entry: Option<u32>,
}

impl Evidence {
    pub(crate) fn in_code(source: &str, Location { file, line }: &Location) -> Self {
        let (source, file) = (source.to_owned(), file.clone());
        Self { kind: EvidenceKind::Code, source, file, line: *line, entry: None }
    }
}

/// What logs show of one step.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, TS)]
pub struct Seen {
    #[serde(skip)]
    pub verb: &'static str,
    /// Such as "ran in 3 calls".
    pub label: String,
    pub count: u64,
    /// One record that shows it.
    pub evidence: Evidence,
}

impl Seen {
    /// `None` when the counts add up to nothing.
    pub(crate) fn total(
        verb: &'static str,
        counts: impl Iterator<Item = (u64, Evidence)>,
    ) -> Option<Self> {
        let counts = counts.filter(|(count, _)| *count > 0);
        let (count, evidence) = counts.reduce(|(sum, first), (count, _)| (sum + count, first))?;
        let label = match (verb, count) {
            ("called" | "used", 1) => format!("{verb} once"),
            ("called" | "used", _) => format!("{verb} {count} times"),
            _ => format!("{verb} in {}", crate::describe::count(count as usize, "call")),
        };
        Some(Self { verb, label, count, evidence })
    }
}

impl std::fmt::Display for Seen {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} ({})", self.label, self.evidence)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    Origin,
    Call,
    Generation,
    NestedTool,
    Executor,
}

/// One stop on a path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, TS)]
pub struct Step {
    pub kind: StepKind,
    pub label: String,
    pub evidence: Evidence,
    pub seen: Option<Seen>,
}

/// How alarming something is. Nothing unknown is ever `Neutral`, and no tone means "safe".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Neutral,
    Unknown,
    Warning,
    Danger,
}

/// One line of a use's inventory.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Fact {
    pub label: String,
    pub value: String,
    pub tone: Tone,
}

impl Severity {
    pub fn label(self) -> &'static str {
        match self {
            Self::Low => "Low",
            Self::Medium => "Medium",
            Self::High => "High",
            Self::Critical => "Critical",
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::Low | Self::Medium => Tone::Warning,
            Self::High | Self::Critical => Tone::Danger,
        }
    }
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::NoAction => "No action",
            Self::Migrate => "Migrate",
            Self::DoNotAdopt => "Do not adopt",
            Self::Hold => "Hold",
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::NoAction => Tone::Neutral,
            Self::Migrate => Tone::Warning,
            Self::DoNotAdopt | Self::Hold => Tone::Danger,
        }
    }
}

impl StepKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Origin => "origin",
            Self::Call => "call",
            Self::Generation => "generation",
            Self::NestedTool => "nested tool",
            Self::Executor => "executor",
        }
    }
}

impl std::fmt::Display for Evidence {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)?;
        self.entry.map_or(Ok(()), |entry| write!(formatter, ", entry {entry}"))
    }
}
