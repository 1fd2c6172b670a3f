//! Sources, with their facts.

use std::collections::HashSet;

use offramp_model::source::{Outline, Source};
use rusqlite::params_from_iter;

use crate::columns::Json;
use crate::{Result, Transaction};

/// Differs whenever the stored sources do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourcesRevision {
    count: i64,
    latest: Option<i64>,
}

/// A source as it is written, which takes long enough to be made before a transaction begins.
pub struct SourceRow([String; 4]);

impl SourceRow {
    pub fn of(source: &Source) -> Result<Self> {
        let (outline, whole) = (Json(source.outline()).text()?, Json(source).text()?);
        Ok(Self([source.key.clone(), source.name.clone(), outline, whole]))
    }
}

/// Sorts as the store lists them. SQLite's own sorting would copy all of their facts.
pub fn in_order(mut sources: Vec<Source>) -> Vec<Source> {
    sources.sort_unstable_by(|one, other| (&one.name, &one.key).cmp(&(&other.name, &other.key)));
    sources
}

impl Transaction<'_> {
    pub fn sources_revision(&self) -> Result<SourcesRevision> {
        Ok(self.inner.query_row("SELECT count(*), max(revision) FROM sources", [], |row| {
            Ok(SourcesRevision { count: row.get(0)?, latest: row.get(1)? })
        })?)
    }

    /// In order of name, as are all lists of sources.
    pub fn sources(&self) -> Result<Vec<Source>> {
        self.documents("SELECT source FROM sources", []).map(in_order)
    }

    /// The same, but those that have not been saved since `revision` are taken from `earlier`.
    pub fn sources_since(
        &self,
        revision: SourcesRevision,
        earlier: &[Source],
    ) -> Result<Vec<Source>> {
        let latest = [revision.latest.unwrap_or(0)];
        let unchanged: HashSet<String> =
            self.rows("SELECT key FROM sources WHERE revision <= ?", latest, |row| row.get(0))?;
        let mut sources =
            self.documents("SELECT source FROM sources WHERE revision > ?", latest)?;
        sources.extend(earlier.iter().filter(|source| unchanged.contains(&source.key)).cloned());
        Ok(in_order(sources))
    }

    pub fn outlines(&self) -> Result<Vec<Outline>> {
        self.documents("SELECT outline FROM sources ORDER BY name, key", [])
    }

    pub fn sources_among(&self, keys: &[String]) -> Result<Vec<Source>> {
        let query = "SELECT source FROM sources WHERE key IN (SELECT value FROM json_each(?))";
        self.documents(query, [Json(keys)]).map(in_order)
    }

    /// Replaces the source of the same key.
    pub fn save_source(&self, source: &Source) -> Result<()> {
        self.save_row(&SourceRow::of(source)?)
    }

    pub fn save_row(&self, SourceRow(columns): &SourceRow) -> Result<()> {
        self.run(
            "INSERT OR REPLACE INTO sources (key, name, outline, source) VALUES (?, ?, ?, ?)",
            params_from_iter(columns),
        )
    }

    pub fn delete_source(&self, key: &str) -> Result<()> {
        self.run("DELETE FROM sources WHERE key = ?", [key])
    }
}
