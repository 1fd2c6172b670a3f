//! Which repository was read, and at what state.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Location;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Repository {
    /// The same for a checkout, a fresh clone and a saved scan: the git remote as
    /// `host/owner/name` (with `//folder` for a part of a repository), else the manifest's name,
    /// else the folder's.
    pub key: String,
    pub name: String,
    pub commit: Option<String>,
    /// The commit's place in history or, for a saved scan with no commit, when it was saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub moment: Option<Moment>,
    /// `None` outside git, and on a detached commit that is not the default branch's latest.
    pub branch: Option<String>,
    pub is_on_default_branch: bool,
    /// Whether tracked code differs from the commit. `None` where git could not be asked.
    pub is_dirty: Option<bool>,
    /// The remote as a web page, such as `https://github.com/acme/invoices`.
    pub web_address: Option<String>,
    /// The scanned folder within the checkout, with a closing `/`. Empty at its top.
    pub folder: String,
}

impl Repository {
    /// Whether this scan can speak for what was last seen on `branch`.
    pub fn continues(&self, branch: Option<&str>) -> bool {
        self.branch.as_deref() == branch || (branch.is_none() && self.is_on_default_branch)
    }
}

/// Puts the states of one repository in order, also where its history is not at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    /// The latest date among a commit and its ancestors, and how many commits it took from the
    /// first of that date. So a commit is after its parent, whatever their own dates are.
    Commit(Timestamp, u32),
    /// When files outside git were read.
    Files(Timestamp),
}

/// A line of CODEOWNERS that matches a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct CodeOwners {
    pub owners: Vec<String>,
    pub location: Location,
    /// The line as it is written.
    pub text: String,
}
