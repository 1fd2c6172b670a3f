//! Sources, with their facts.

use std::collections::HashMap;

use offramp_model::source::{Outline, Source};
use rusqlite::params;

use crate::columns::Json;
use crate::{Result, Transaction};

/// Differs whenever the stored sources do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourcesRevision {
    count: i64,
    latest: Option<i64>,
}

impl Transaction<'_> {
    pub fn sources_revision(&self) -> Result<SourcesRevision> {
        Ok(self.0.query_row("SELECT count(*), max(revision) FROM sources", [], |row| {
            Ok(SourcesRevision { count: row.get(0)?, latest: row.get(1)? })
        })?)
    }

    /// In order of name.
    pub fn sources(&self) -> Result<Vec<Source>> {
        self.documents("SELECT source FROM sources ORDER BY name, key", [])
    }

    /// The same, but those that have not been saved since `revision` are taken from `earlier`.
    pub fn sources_since(
        &self,
        revision: SourcesRevision,
        earlier: &[Source],
    ) -> Result<Vec<Source>> {
        let earlier: HashMap<_, _> = earlier.iter().map(|source| (&source.key, source)).collect();
        let query = "SELECT key, revision <= ?, source FROM sources ORDER BY name, key";
        self.rows(query, [revision.latest.unwrap_or(0)], |row| {
            match (earlier.get(&row.get::<_, String>(0)?), row.get(1)?) {
                (Some(&source), true) => Ok(source.clone()),
                _ => Ok(row.get::<_, Json<_>>(2)?.0),
            }
        })
    }

    /// In order of name.
    pub fn outlines(&self) -> Result<Vec<Outline>> {
        self.documents("SELECT outline FROM sources ORDER BY name, key", [])
    }

    /// In order of name.
    pub fn sources_among(&self, keys: &[String]) -> Result<Vec<Source>> {
        let query = "SELECT source FROM sources WHERE key IN (SELECT value FROM json_each(?))
            ORDER BY name, key";
        self.documents(query, [Json(keys)])
    }

    /// Replaces the source of the same key.
    pub fn save_source(&self, source: &Source) -> Result<()> {
        self.run(
            "INSERT OR REPLACE INTO sources (key, name, outline, source) VALUES (?, ?, ?, ?)",
            params![source.key, source.name, Json(source.outline()), Json(source)],
        )
    }

    pub fn delete_source(&self, key: &str) -> Result<()> {
        self.run("DELETE FROM sources WHERE key = ?", [key])
    }
}
