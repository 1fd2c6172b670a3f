//! Rows with what a meeting has made of them, for its agenda, its minutes and the report.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use offramp_export::report::{Entry, State};
use offramp_model::plan::{Decision, Plan};
use offramp_review::{Row, describe};

use super::view::Sitting;
use crate::{Result, Snapshot};

impl Sitting {
    pub(super) fn whole_day(ids: &[String]) -> Self {
        Self { ids: ids.to_vec(), since: None }
    }
}

impl Snapshot {
    /// As in "2027-01-02 14:30", or only the date outside a meeting.
    pub(super) fn when(&self, sitting: &Sitting) -> String {
        let start = sitting.since.map(|since| TimeZone::system().to_datetime(since));
        start.map_or_else(|| self.today.to_string(), |it| it.strftime("%F %R").to_string())
    }

    /// In the order of the ids, each with the rows that were decided along with it. With no ids,
    /// all in the order of work.
    pub(super) fn entries(&self, sitting: &Sitting) -> Result<Vec<Entry<'_>>> {
        let mut entries = self.entries_named(sitting)?;
        if sitting.ids.is_empty() {
            return Ok(self.in_order_of_work(entries));
        }
        let mut told: HashSet<_> = entries.iter().map(|entry| &entry.row.id).collect();
        for entry in &mut entries {
            if entry.decision.is_some_and(|it| self.is_fresh(it, sitting.since)) {
                let planned = self.alike(entry.row).filter(|row| !self.plans_of(row).is_empty());
                entry.along = planned.filter(|row| told.insert(&row.id)).collect();
            }
        }
        Ok(entries)
    }

    pub(super) fn entries_named(&self, Sitting { ids, since }: &Sitting) -> Result<Vec<Entry<'_>>> {
        let rows = match ids[..] {
            [] => self.review().rows.iter().filter(|row| row.needs_decision).collect(),
            _ => self.rows_named(ids)?,
        };
        Ok(rows.into_iter().map(|row| self.entry(row, *since)).collect())
    }

    pub(super) fn in_order_of_work<'a>(&self, mut entries: Vec<Entry<'a>>) -> Vec<Entry<'a>> {
        let review = self.review();
        let work = review.order_of_work().into_iter().flat_map(|stage| stage.items);
        let rank: HashMap<_, _> = work.map(|item| &review.rows[item.row].id).zip(0..).collect();
        entries.sort_by_key(|entry| rank.get(&entry.row.id).copied().unwrap_or(usize::MAX));
        entries
    }

    /// The rows that one decision could settle together with `row`: those of its server that match
    /// the same rules, unless another plan has them.
    pub(super) fn alike<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a Row> {
        let review = self.review();
        let kind = |row: &'a Row| {
            let rules: HashSet<_> = review.findings_in(row).map(|it| it.rule.slug).collect();
            (row.verdict, review.graph.use_of(row).map(|it| (it.feature, it.role)), rules)
        };
        let numbers = |row| Vec::from_iter(self.plans_of(row).into_iter().map(|plan| plan.number));
        let (own_kind, own_plans) = (kind(row), numbers(row));
        let neighbours = review.rows.iter().filter(|it| it.server == row.server && it.id != row.id);
        neighbours.filter(move |&other| {
            let plans = numbers(other);
            other.needs_decision
                && (plans.is_empty() || plans == own_plans)
                && kind(other) == own_kind
        })
    }

    /// The one that is due first comes first.
    pub(super) fn plans_of(&self, row: &Row) -> Vec<&Plan> {
        let plans = describe::distinct(row.subjects.iter().filter_map(|&it| self.plan_of[it]));
        let mut plans: Vec<_> = plans.into_iter().map(|plan| &self.plans[plan]).collect();
        plans.sort_by_key(|plan| (plan.decision.remove_by.is_none(), plan.decision.remove_by));
        plans
    }

    fn is_fresh(&self, Decision { decided_at, .. }: &Decision, since: Option<Timestamp>) -> bool {
        match since {
            Some(since) => *decided_at >= since,
            None => TimeZone::system().to_datetime(*decided_at).date() == self.today,
        }
    }

    pub(super) fn entry<'a>(&'a self, row: &'a Row, since: Option<Timestamp>) -> Entry<'a> {
        let plans = self.plans_of(row);
        let decisions = || plans.iter().map(|plan| &plan.decision);
        let is_settled = |it: &Decision| {
            let has_choice =
                it.replacement.or(it.temporary_mode).is_some() || it.replacement_text.is_some();
            has_choice && it.owner.is_some()
        };
        let is_covered = row.subjects.iter().all(|&subject| self.plan_of[subject].is_some());
        let state = if plans.is_empty() {
            State::Undecided
        } else if !is_covered || !decisions().all(is_settled) {
            State::Open
        } else if decisions().any(|it| self.is_fresh(it, since)) {
            State::Decided
        } else {
            State::DecidedEarlier
        };
        let warning = plans.first().and_then(|_| self.plan_warning(row, plans.len()));
        Entry { row, state, decision: decisions().next(), warning, along: Vec::new() }
    }
}
