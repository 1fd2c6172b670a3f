//! Every change, with who made it and when.

use offramp_model::history::{Edit, Event, Item};
use rusqlite::params;

use crate::columns::{Json, Text};
use crate::{Result, Transaction};

impl Transaction<'_> {
    /// Applies `edits` and notes them. The event's own number and flags are not read.
    pub fn record(&self, event: &Event, edits: &[Edit]) -> Result<i64> {
        self.apply(edits)?;
        let kept = (!edits.is_empty()).then_some(Json(edits));
        self.run(
            "INSERT INTO history (at, who, sentence, undoes, edits) VALUES (?, ?, ?, ?, ?)",
            params![Text(event.at), event.who, event.sentence, event.undoes, kept],
        )?;
        let number = self.inner.last_insert_rowid();
        let mut plans = edits.iter().flat_map(Edit::items).filter_map(Item::plan);
        plans.try_for_each(|plan| self.tie_to_plan(number, plan.number))?;
        Ok(number)
    }

    /// Lists an event in a plan's own history.
    pub fn tie_to_plan(&self, event: i64, plan: i64) -> Result<()> {
        self.run("INSERT OR IGNORE INTO history_of_plans VALUES (?, ?)", [plan, event])
    }

    /// Newest first.
    pub fn history(&self, plan: Option<i64>) -> Result<Vec<Event>> {
        let query = "SELECT number, at, who, sentence, edits IS NOT NULL, undoes,
                EXISTS (SELECT 1 FROM history AS later WHERE later.undoes = history.number)
            FROM history
            WHERE ?1 IS NULL OR number IN (SELECT event FROM history_of_plans WHERE plan = ?1)
            ORDER BY number DESC";
        self.rows(query, [plan], |row| {
            Ok(Event {
                number: row.get(0)?,
                at: row.get::<_, Text<_>>(1)?.0,
                who: row.get(2)?,
                sentence: row.get(3)?,
                has_edits: row.get(4)?,
                undoes: row.get(5)?,
                is_undone: row.get(6)?,
            })
        })
    }

    pub fn edits_of(&self, event: i64) -> Result<Vec<Edit>> {
        let query = "SELECT edits FROM history WHERE number = ? AND edits IS NOT NULL";
        let mut edits: Vec<Edit> = self.documents(query, [event])?.pop().unwrap_or_default();
        let items = edits.iter_mut().flat_map(|edit| edit.before.iter_mut().chain(&mut edit.after));
        self.fill_censuses(items.flat_map(Item::anchors_mut))?;
        Ok(edits)
    }
}
