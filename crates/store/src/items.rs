//! What people have decided and said: plans, statements and links.

use std::collections::hash_map::{Entry, HashMap};

use offramp_model::history::{Edit, Item};
use offramp_model::plan::{Anchor, Plan};
use offramp_model::source::ServerLink;
use offramp_model::statement::Statement;
use rusqlite::params;

use crate::columns::Json;
use crate::{Result, Transaction};

impl Transaction<'_> {
    /// Oldest first.
    pub fn plans(&self) -> Result<Vec<Plan>> {
        let mut plans: Vec<Plan> = self.documents("SELECT plan FROM plans ORDER BY number", [])?;
        self.fill_censuses(plans.iter_mut().flat_map(|plan| &mut plan.anchors))?;
        Ok(plans)
    }

    pub fn statements(&self) -> Result<Vec<Statement>> {
        let mut statements: Vec<Statement> =
            self.documents("SELECT statement FROM statements ORDER BY slot", [])?;
        self.fill_censuses(statements.iter_mut().map(|statement| &mut statement.about))?;
        Ok(statements)
    }

    pub fn links(&self) -> Result<Vec<ServerLink>> {
        self.rows("SELECT name, server FROM links ORDER BY name", [], |row| {
            Ok(ServerLink { name: row.get(0)?, server: row.get(1)? })
        })
    }

    /// This number and all above it have never been a plan's.
    pub fn next_plan_number(&self) -> Result<i64> {
        let query = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'plans'";
        Ok(self.inner.query_row(query, [], |row| row.get(0))?)
    }

    /// Leaves no trace in the history, as befits an anchor that only follows its code.
    pub fn apply(&self, edits: &[Edit]) -> Result<()> {
        edits.iter().flat_map(|edit| &edit.before).try_for_each(|item| self.delete(item))?;
        edits.iter().flat_map(|edit| &edit.after).try_for_each(|item| self.save(item))
    }

    fn save(&self, item: &Item) -> Result<()> {
        self.keep_censuses(item.anchors())?;
        match item {
            Item::Plan(plan) => self.run(
                "INSERT OR REPLACE INTO plans VALUES (?, ?)",
                params![plan.number, Json(plan)],
            ),
            Item::Statement(it) => self.run(
                "INSERT OR REPLACE INTO statements VALUES (?, ?)",
                params![it.slot(), Json(it)],
            ),
            Item::Link(link) => {
                self.run("INSERT OR REPLACE INTO links VALUES (?, ?)", [&link.name, &link.server])
            }
        }
    }

    fn delete(&self, item: &Item) -> Result<()> {
        match item {
            Item::Plan(plan) => self.run("DELETE FROM plans WHERE number = ?", [plan.number]),
            Item::Statement(it) => self.run("DELETE FROM statements WHERE slot = ?", [it.slot()]),
            Item::Link(link) => self.run("DELETE FROM links WHERE name = ?", [&link.name]),
        }
    }

    pub(crate) fn keep_censuses(&self, anchors: &[Anchor]) -> Result<()> {
        let mut known = self.inner.prepare_cached("SELECT 1 FROM censuses WHERE digest = ?")?;
        for census in anchors.iter().map(|anchor| &anchor.census) {
            if !known.exists([census.digest])? {
                self.run(
                    "INSERT INTO censuses VALUES (?, ?)",
                    params![census.digest, Json(&*census.marks)],
                )?;
            }
        }
        Ok(())
    }

    pub(crate) fn fill_censuses<'a>(
        &self,
        anchors: impl Iterator<Item = &'a mut Anchor>,
    ) -> Result<()> {
        let mut read = HashMap::new();
        for census in anchors.map(|anchor| &mut anchor.census) {
            if let Entry::Vacant(place) = read.entry(census.digest) {
                let query = "SELECT marks FROM censuses WHERE digest = ?";
                let marks: Vec<Vec<_>> = self.documents(query, [census.digest])?;
                place.insert(marks.into_iter().flatten().collect());
            }
            census.marks.clone_from(&read[&census.digest]);
        }
        Ok(())
    }
}
