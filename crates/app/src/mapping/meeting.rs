//! The agenda, each decision in front of the room, and the minutes.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use offramp_export::report::{self, Entry, State};
use offramp_model::plan::Plan;
use offramp_review::{Row, describe, replacements};

use super::explain::notice;
use super::view::{
    Agenda, AgendaItem, AlikeRow, MeetingRecord, Minutes, Sitting, Slide, SlideChoice,
};
use crate::present::{badge, verdict_badge};
use crate::view::PlanForm;
use crate::{AppError, ErrorCode, Result, Snapshot, Workspace};

const MOST_FINDINGS: usize = 3;
/// About an hour's worth.
const MOST_PROPOSED: usize = 8;
/// One server's turn, before the others have had theirs.
const MOST_IN_A_TURN: usize = 3;

/// The indices of the first entries that still need the room or, when none does, that had it.
fn proposed(entries: &[Entry]) -> Vec<usize> {
    let is_open = |entry: &Entry| matches!(entry.state, State::Open | State::Undecided);
    let has_work = entries.iter().any(is_open);
    let candidates = (0..entries.len()).filter(|&it| !has_work || is_open(&entries[it]));
    let mut seen: HashMap<usize, usize> = HashMap::new();
    let turns = candidates.map(|index| {
        let so_far = seen.entry(entries[index].row.server).and_modify(|it| *it += 1).or_default();
        (*so_far / MOST_IN_A_TURN, index)
    });
    BTreeSet::from_iter(turns).into_iter().take(MOST_PROPOSED).map(|(_, index)| index).collect()
}

impl Workspace {
    /// With no owner nothing is decided, so the replacement on show is not recorded as chosen.
    pub fn record(&self, record: &MeetingRecord) -> Result<()> {
        let MeetingRecord { id, also, replacement, owner, remove_by, open_questions } =
            record.clone();
        let is_decided = !owner.trim().is_empty();
        if !is_decided && open_questions.trim().is_empty() {
            let next_step = "Name one, or write an open question to leave it undecided.";
            return Err(AppError::new(
                ErrorCode::InvalidOwner,
                "A decision needs an owner.",
                next_step,
            ));
        }
        self.set_plan(&PlanForm {
            ids: [vec![id], also].concat(),
            replacement: is_decided.then(|| replacements::choice(replacement).slug.to_owned()),
            owner: Some(owner),
            remove_by: Some(remove_by),
            open_questions: Some(open_questions),
            ..PlanForm::default()
        })?;
        Ok(())
    }
}

impl Snapshot {
    /// In the order of work.
    pub fn meeting_agenda(&self, sitting: &Sitting) -> Result<Agenda> {
        let entries = self.in_order_of_work(self.entries_named(sitting)?);
        let proposed = proposed(&entries);
        let items = entries.iter().enumerate().map(|(index, entry)| AgendaItem {
            is_proposed: proposed.contains(&index),
            ..self.item(entry)
        });
        Ok(Agenda { when: self.when(sitting), headline: self.headline(), items: items.collect() })
    }

    pub fn slide(&self, id: &str, since: Timestamp) -> Result<Slide> {
        let entry = self.entry(self.row_named(id)?, Some(since));
        let case = self.review().case(entry.row);
        let mut rules = BTreeSet::new();
        let others = case.findings().into_iter().filter(|it| rules.insert(it.rule.slug));
        let others = others.filter(|it| it.sentence != entry.row.sentence);
        let offers = case.options();
        let choices = offers.iter().map(|offer| SlideChoice {
            replacement: offer.choice.replacement,
            label: offer.choice.label.to_owned(),
            is_recommended: offer.is_recommended,
            reasons: offer.reasons.join(" "),
            payer: offer.payer.to_owned(),
            users_notice: offer.users_notice.to_owned(),
        });
        let decision = entry.decision.cloned().unwrap_or_default();
        let known = self.plan_choices(&[id.to_owned()])?;
        let owners =
            known.suggested_owners.into_iter().map(|it| it.owner).chain(known.known_owners);
        let plans = self.plans_of(entry.row).len();
        let alike: Vec<_> = self.alike(entry.row).collect();
        let planned = alike.iter().filter(|row| !self.plans_of(row).is_empty());
        let brief = |row: &&Row| AlikeRow { id: row.id.clone(), sentence: row.sentence.clone() };
        Ok(Slide {
            item: self.item(&entry),
            findings: others.take(MOST_FINDINGS).map(notice).collect(),
            choices: choices.collect(),
            alike: alike.iter().map(brief).collect(),
            record: MeetingRecord {
                id: entry.row.id.clone(),
                also: planned.map(|row| row.id.clone()).collect(),
                replacement: entry.replacement().unwrap_or(offers[0].choice.replacement),
                owner: decision.owner.unwrap_or_default(),
                remove_by: decision.remove_by.map(|date| date.to_string()).unwrap_or_default(),
                open_questions: decision.open_questions.unwrap_or_default(),
            },
            known_owners: describe::distinct(owners),
            warning: match plans {
                0 | 1 => entry.warning,
                _ => Some(format!("Its origins have {plans} plans. This records for them all.")),
            },
        })
    }

    pub fn minutes(&self, sitting: &Sitting) -> Result<Minutes> {
        let entries = self.entries(sitting)?;
        let decided = entries.iter().filter(|entry| entry.state != State::Open);
        let plans = decided.flat_map(|entry| self.plans_of(entry.row)).map(Plan::key);
        Ok(Minutes {
            when: self.when(sitting),
            summary: report::summary(&entries),
            items: entries
                .iter()
                .map(|it| AgendaItem {
                    also_for: it.also_for(),
                    caution: it.caution(self.review()),
                    ..self.item(it)
                })
                .collect(),
            plans: describe::distinct(plans),
            markdown: report::minutes(self.review(), &self.when(sitting), &entries),
        })
    }

    fn item(&self, entry: &Entry) -> AgendaItem {
        let (row, state) = (entry.row, entry.state);
        AgendaItem {
            id: row.id.clone(),
            name: row.name.clone(),
            server: self.review().graph.servers[row.server].name.clone(),
            sentence: row.sentence.clone(),
            verdict: verdict_badge(row.verdict),
            state: badge(state.label(), state.tone()),
            decision: entry.terms(),
            open_questions: entry.open_questions().map(str::to_owned),
            also_for: None,
            caution: None,
            is_proposed: false,
        }
    }
}
