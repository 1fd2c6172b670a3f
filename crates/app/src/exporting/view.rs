//! What an export is asked for, and what it gives.

use std::collections::BTreeMap;

pub use offramp_export::forge::Tracker;
pub use offramp_export::ticket::Ticket;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use super::formats::{ExportFormat, FORMATS, FormatGroup, FormatView};

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
pub struct ExportRequest {
    pub format: ExportFormat,
    /// Ids or plans' keys. Empty for everything.
    pub only: Vec<String>,
    /// Only what belongs to these servers. Empty for all of them.
    pub servers: Vec<String>,
    /// Leave out the tickets that were exported in this format before.
    pub changed: bool,
    /// An issue's key, number or address, or the title of a new parent.
    pub parent: Option<String>,
    /// For a "new issue" page: the project to file in, where it is not the plan's repository.
    pub repository: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Exported {
    pub text: String,
    /// A name to offer in a save dialog.
    pub file_name: String,
    pub tickets: usize,
    /// What it holds, such as "3 tickets".
    pub summary: String,
    /// The tickets as typed blocks, to draw.
    pub preview: Vec<Ticket>,
    pub pages: Vec<NewIssuePage>,
    pub notices: Vec<String>,
    pub receipt: Receipt,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct NewIssuePage {
    pub key: String,
    pub title: String,
    /// The address of the project that it files in.
    pub project: String,
    pub url: String,
    /// For this page alone.
    pub receipt: Receipt,
}

/// What an export held, to be handed back once it has been copied, saved or opened.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Receipt {
    pub(super) format: ExportFormat,
    pub(super) digests: BTreeMap<String, String>,
}

impl From<ExportFormat> for ExportRequest {
    fn from(format: ExportFormat) -> Self {
        let (only, servers) = Default::default();
        Self { format, only, servers, changed: false, parent: None, repository: None }
    }
}
