//! Which stored source a new one continues.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use offramp_model::source::Source;
use offramp_review::Tone;
use offramp_review::describe::{self, count};

use crate::input::{is_piped, last_part};
use crate::present::notice;
use crate::view::Notice;
use crate::{AppError, ErrorCode, Result};

pub(super) fn is_same_place(one: &Source, other: &Source) -> bool {
    let is_same_kind = std::mem::discriminant(&one.facts) == std::mem::discriminant(&other.facts);
    // A saved scan may hold several sources, and every piped log has the same empty path.
    let shares_its_path = one.is_saved_scan || is_piped(one);
    one.path == other.path && is_same_kind && (!shares_its_path || own_key(one) == own_key(other))
}

/// Its key before it was told from a namesake's.
fn own_key(source: &Source) -> &str {
    source.code().map_or(&source.key, |facts| &facts.repository.key)
}

/// The sources so far, by each thing that a new one may share with them.
#[derive(Default)]
pub(crate) struct Known<'a> {
    by_key: HashMap<&'a str, &'a Source>,
    by_path: HashMap<&'a Path, Vec<&'a Source>>,
    by_own_key: HashMap<&'a str, Vec<&'a Source>>,
}

impl<'a> Known<'a> {
    /// In the place of the one with its key.
    pub fn insert(&mut self, source: &'a Source) {
        self.remove(&source.key);
        self.by_key.insert(&source.key, source);
        self.by_path.entry(&source.path).or_default().push(source);
        self.by_own_key.entry(own_key(source)).or_default().push(source);
    }

    pub fn remove(&mut self, key: &str) {
        let Some(source) = self.by_key.remove(key) else { return };
        self.by_path.entry(&source.path).or_default().retain(|it| it.key != key);
        self.by_own_key.entry(own_key(source)).or_default().retain(|it| it.key != key);
    }

    pub fn at_place_of(&self, source: &Source) -> Option<&'a Source> {
        self.by_path.get(&*source.path)?.iter().copied().find(|it| is_same_place(it, source))
    }

    /// The source's own key or, where another has it, that key with the folder's name after it.
    pub fn free_key(&self, source: &Source) -> String {
        let qualified = format!("{}#{}", source.key, last_part(&source.path));
        let numbered = (2..).map(|number| format!("{qualified}-{number}"));
        let mut keys = [source.key.clone(), qualified.clone()].into_iter().chain(numbered);
        keys.find(|key| !self.by_key.contains_key(&**key)).unwrap_or_default()
    }

    /// Gives `source` the key of the stored source that it continues, else one that is free.
    pub(super) fn choose_key(
        &self,
        source: &mut Source,
        earlier: Option<&Source>,
    ) -> Option<Notice> {
        if let Some(earlier) = earlier.filter(|earlier| keeps_its_key(earlier, source)) {
            source.key = earlier.key.clone();
            return None;
        }
        let namesakes = self.by_own_key.get(&*source.key)?;
        let (key, message) = match namesakes.iter().find(|it| is_same_repository(source, it)) {
            Some(same) => (
                same.key.clone(),
                format!(
                    "is the repository that was added as {}, and takes its place",
                    same.path.display()
                ),
            ),
            None => (
                self.free_key(source),
                format!(
                    "has the same name as {}, but no git remote or commit in common, so it is a \
                     source of its own",
                    namesakes.first()?.path.display()
                ),
            ),
        };
        source.key = key;
        Some(notice(Tone::Neutral, format!("{} {message}.", source.path.display())))
    }
}

/// Whether what was read anew at a source's place has the remote or the name that it had.
pub(super) fn keeps_its_key(earlier: &Source, fresh: &Source) -> bool {
    own_key(earlier) == fresh.key
}

/// A remote names one repository. A manifest's or a folder's name does not: many are "mcp-server".
fn is_same_repository(source: &Source, namesake: &Source) -> bool {
    let (Some(facts), Some(other)) = (source.code(), namesake.code()) else { return true };
    let host = facts.repository.key.split_once('/').map(|(host, _)| host);
    let has_remote = host.is_some_and(|host| !host.starts_with('@'));
    let is_same_commit =
        facts.repository.commit.is_some() && facts.repository.commit == other.repository.commit;
    let is_copy = (&facts.origins, &facts.uses) == (&other.origins, &other.uses);
    let has_moved = (source.is_saved_scan || namesake.is_saved_scan || !namesake.path.exists())
        && share_a_server(source, namesake);
    has_remote || is_same_commit || is_copy || has_moved
}

pub(super) fn share_a_server(one: &Source, other: &Source) -> bool {
    let names = |source: &Source| -> HashSet<String> {
        let servers = source.code().into_iter().flat_map(|facts| &facts.servers);
        servers.map(|server| server.name.clone()).collect()
    };
    !names(one).is_disjoint(&names(other))
}

pub(crate) fn find_source<'a>(sources: &'a [Source], wanted: &str) -> Result<&'a Source> {
    find(sources, wanted, |it| (&it.key, &it.name, &it.path))
}

/// `names` gives a source's key, name and path.
pub(super) fn find<'a, T>(
    sources: &'a [T],
    wanted: &str,
    names: fn(&T) -> (&str, &str, &Path),
) -> Result<&'a T> {
    let path = dunce::canonicalize(wanted).or_else(|_| std::path::absolute(wanted)).ok();
    let is_meant = |it: &&T| names(it).1 == wanted || Some(names(it).2) == path.as_deref();
    let meant: Vec<&T> = sources.iter().filter(is_meant).collect();
    let by_key = sources.iter().find(|it| names(it).0 == wanted);
    let (message, next_step) = match (by_key, &meant[..]) {
        (Some(source), _) | (None, &[source]) => return Ok(source),
        (None, []) => (
            format!("No source has the name, key or path {wanted}."),
            "See `offramp list sources`.".to_owned(),
        ),
        (None, _) => (
            format!("{} are called {wanted}.", count(meant.len(), "source")),
            format!("Give one by its key: {}.", describe::list(meant.iter().map(|it| names(it).0))),
        ),
    };
    Err(AppError::new(ErrorCode::UnknownSource, message, next_step))
}
