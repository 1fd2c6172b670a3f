//! Something that the user added, with what was read from it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::code::CodeFacts;
use crate::inventory::Inventory;
use crate::repository::{CodeOwners, Moment};
use crate::settings::HostSettings;
use crate::traffic::Log;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// Unique in a workspace. Ids and plans hang on it.
    pub key: String,
    pub name: String,
    pub path: PathBuf,
    pub read_at: Timestamp,
    pub facts: Facts,
    /// A hash of each file that the facts cite, to tell later whether it has changed.
    pub file_hashes: BTreeMap<String, u64>,
    /// Why the latest refresh left the facts as they were.
    pub refresh_failure: Option<String>,
    /// The text of its `offramp.yaml`.
    pub project: Option<String>,
    /// For each cited file, the lines of CODEOWNERS that decide its owners.
    pub owners: BTreeMap<String, Vec<CodeOwners>>,
    /// Only on its way to the store, which keeps it with the [`Outline`].
    #[serde(skip)]
    pub stamp: Option<Stamp>,
    /// Its path is that of a saved scan, and the code is elsewhere.
    pub is_saved_scan: bool,
}

/// Tells that a source's files are as they were, without reading or listing them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// Files and folders, from the source's path, one to a line.
    pub paths: String,
    /// Of their sizes and times.
    pub digest: u64,
}

/// What a refresh needs to know of a source whose facts it does not load.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    pub key: String,
    pub name: String,
    pub path: PathBuf,
    pub stamp: Option<Stamp>,
    pub is_code: bool,
    pub is_complete: bool,
    /// The names of the servers in its code, in lower case.
    pub declares: BTreeSet<String>,
    /// The names of the servers in its hosts' settings, in lower case.
    pub mentions: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Facts {
    /// A repository, with the hosts' settings that lie in it.
    Code {
        code: Box<CodeFacts>,
        settings: Vec<HostSettings>,
    },
    Logs(Vec<Log>),
    Settings(Vec<HostSettings>),
    Inventory(Vec<Inventory>),
}

/// The user's word that a name in logs or settings means a certain server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServerLink {
    pub name: String,
    pub server: String,
}

impl Source {
    pub fn new(key: String, name: String, path: PathBuf, read_at: Timestamp, facts: Facts) -> Self {
        Self {
            key,
            name,
            path,
            read_at,
            facts,
            file_hashes: BTreeMap::new(),
            refresh_failure: None,
            project: None,
            owners: BTreeMap::new(),
            stamp: None,
            is_saved_scan: false,
        }
    }

    pub fn outline(&self) -> Outline {
        let servers = self.code().into_iter().flat_map(|code| &code.servers);
        let mentions = self.settings().iter().flat_map(|file| {
            let in_rules = file.permissions.iter().map(|it| &it.server);
            file.servers.iter().map(|it| &it.name).chain(in_rules)
        });
        Outline {
            key: self.key.clone(),
            name: self.name.clone(),
            path: self.path.clone(),
            stamp: self.stamp.clone(),
            is_code: self.code().is_some(),
            is_complete: self.is_complete(),
            declares: servers.map(|server| server.name.to_lowercase()).collect(),
            mentions: mentions.map(|name| name.to_lowercase()).collect(),
        }
    }

    /// False when a file that may hold MCP code could not be analysed.
    pub fn is_complete(&self) -> bool {
        self.code().is_none_or(|code| code.coverage.is_complete())
    }

    pub fn code(&self) -> Option<&CodeFacts> {
        match &self.facts {
            Facts::Code { code, .. } => Some(code),
            _ => None,
        }
    }

    pub fn moment(&self) -> Option<Moment> {
        let repository = &self.code()?.repository;
        repository.moment.or(repository.commit.is_none().then_some(Moment::Files(self.read_at)))
    }

    /// Whether its code is from before what was seen at another time.
    pub fn is_older_than(&self, seen: Option<Moment>) -> bool {
        match self.moment().zip(seen) {
            Some((Moment::Commit(at, nth), Moment::Commit(then, mth))) => (at, nth) < (then, mth),
            Some((Moment::Files(at), Moment::Files(then))) => self.is_saved_scan && at < then,
            _ => false,
        }
    }

    pub fn logs(&self) -> &[Log] {
        match &self.facts {
            Facts::Logs(logs) => logs,
            _ => &[],
        }
    }

    pub fn settings(&self) -> &[HostSettings] {
        match &self.facts {
            Facts::Code { settings, .. } | Facts::Settings(settings) => settings,
            _ => &[],
        }
    }

    pub fn inventories(&self) -> &[Inventory] {
        match &self.facts {
            Facts::Inventory(inventories) => inventories,
            _ => &[],
        }
    }
}
