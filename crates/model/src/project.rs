//! A repository's `offramp.yaml`: the gate's policy, and the decisions that travel with the code.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::analysis::Settings;
use crate::history::Item;

pub const FILE_NAME: &str = "offramp.yaml";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    pub policy: Policy,
    pub analysis: Settings,
    /// Plans, then acceptances, then corrections.
    pub entries: Vec<Entry>,
}

/// Until a scan adopts it, each of its anchors has no source, and only itself in its census.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub line: u32,
    pub item: Item,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policy {
    pub forbidden: BTreeSet<Forbidden>,
    pub requires: BTreeSet<Requirement>,
    /// The rules whose findings fail the gate, unless a plan or an acceptance knows them.
    pub rules: BTreeSet<String>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            forbidden: [Forbidden::Sampling, Forbidden::Roots, Forbidden::SetLevel].into(),
            requires: [Requirement::Ticket, Requirement::Owner, Requirement::Date].into(),
            rules: ["read-only-reaches-write".to_owned()].into(),
        }
    }
}

/// What may only be used under a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Forbidden {
    Sampling,
    Roots,
    /// Only the request that sets a log level, and not the log messages themselves.
    SetLevel,
    Logging,
    Elicitation,
    ProviderCall,
}

/// What a plan must have to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Requirement {
    Ticket,
    Owner,
    Date,
    Replacement,
    Reason,
}

/// A value that people write as one of a few words.
pub trait Word: Copy + PartialEq + 'static {
    /// A value's first word is the one that is written.
    const WORDS: &[(&str, Self)];

    /// Letter case does not matter, nor whether words are joined by `_`, `-` or a space.
    fn from_word(typed: &str) -> Option<Self> {
        let plain = |text: &str| text.trim().to_lowercase().replace(['-', ' '], "_");
        let typed = plain(typed);
        Self::WORDS.iter().find(|(word, _)| plain(word) == typed).map(|&(_, value)| value)
    }

    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(_, value)| *value == self).map_or("", |(word, _)| word)
    }

    /// One word for each value, to name in a message.
    fn choices() -> String {
        let mut words: Vec<_> = Self::WORDS.iter().map(|(_, value)| value.word()).collect();
        words.dedup();
        words.join(", ")
    }
}

impl Word for Forbidden {
    const WORDS: &[(&str, Self)] = &[
        ("sampling/createMessage", Self::Sampling),
        ("sampling", Self::Sampling),
        ("roots/list", Self::Roots),
        ("roots", Self::Roots),
        ("logging/setLevel", Self::SetLevel),
        ("logging", Self::Logging),
        ("notifications/message", Self::Logging),
        ("elicitation/create", Self::Elicitation),
        ("elicitation", Self::Elicitation),
        ("provider_call", Self::ProviderCall),
    ];
}

impl Word for Requirement {
    const WORDS: &[(&str, Self)] = &[
        ("migration_issue", Self::Ticket),
        ("ticket", Self::Ticket),
        ("owner", Self::Owner),
        ("removal_date", Self::Date),
        ("remove_by", Self::Date),
        ("replacement", Self::Replacement),
        ("reason", Self::Reason),
    ];
}

impl Word for crate::plan::Replacement {
    const WORDS: &[(&str, Self)] = &[
        ("host_owned", Self::HostOwned),
        ("server_owned", Self::ServerOwned),
        ("tool_argument", Self::ToolArgument),
        ("dual_mode", Self::DualMode),
        ("agent_workflow", Self::AgentWorkflow),
        ("delete", Self::Delete),
        ("mrtr_compat", Self::MrtrCompat),
        ("pinned", Self::Pinned),
        ("move_write", Self::MoveWrite),
        ("correct_hint", Self::CorrectHint),
    ];
}

/// How one entry stood when the file and the workspace last agreed on it, as digests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agreed {
    pub in_file: Option<u64>,
    pub in_workspace: Option<u64>,
    /// Other versions in the file that are no news: what this workspace has written on another
    /// branch, and what it has written over or overruled, until its own version is committed.
    pub known: Vec<Option<u64>>,
}

/// What a workspace remembers of one repository's file, to tell which side has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    /// The only branch whose file is taken over.
    pub branch: Option<String>,
    /// The latest state of that branch that was seen. An earlier one's file is not taken over.
    pub seen: Option<crate::repository::Moment>,
    /// The commit that the file was last written on top of.
    pub written_at: Option<String>,
    pub entries: BTreeMap<String, Agreed>,
}
