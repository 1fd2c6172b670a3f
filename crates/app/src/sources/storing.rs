//! Storing what was read, and telling what it means for the plans.

use std::collections::HashSet;

use offramp_model::history::{Edit, Item};
use offramp_model::source::Source;
use offramp_review::Tone;
use offramp_review::describe::{self, count};
use offramp_review::statements::Stated;
use offramp_store::Transaction;

use super::identity::{self, Known};
use crate::view::{CoveredState, Notice, Outcome};
use crate::workspace::Failure;
use crate::{Snapshot, Workspace};

impl Workspace {
    /// Settles what the sources of `keys` mean for the plans, and tells of it.
    pub(super) fn take_stock(
        &self,
        transaction: &Transaction,
        before: &Snapshot,
        keys: Vec<String>,
        mut notices: Vec<Notice>,
        verb: &str,
    ) -> std::result::Result<Outcome, Failure> {
        // Anchors follow their code first, so that a file is held against what is true today.
        let mut after = self.settle_down(transaction)?;
        let changed = changed_parts(before, &after);
        let author = std::cell::LazyCell::new(|| self.author());
        for (index, at) in changed {
            let (plan, standing) = (&after.plans[index], &after.standings[index][at]);
            let Some(sentence) = &standing.sentence else { continue };
            let message = format!("{}: {sentence}", plan.key());
            if !matches!(standing.state, CoveredState::NotScanned | CoveredState::Uncommitted) {
                author.note(transaction, message.clone(), Some(plan.number))?;
            }
            notices.push(Notice { tone: standing.state.tone(), message });
        }
        notices.extend(lapsed_statements(before, &after));
        if keys.iter().any(|key| after.project(key).is_some()) {
            notices.extend(self.adopt_files(transaction, &keys)?);
            after = self.settle_down(transaction)?;
        }
        let keys: HashSet<&str> = keys.iter().map(String::as_str).collect();
        let stored = || after.stored().iter().filter(|source| keys.contains(&*source.key));
        let sources: Vec<_> = stored().map(|source| after.source_view(source)).collect();
        let what = match &sources[..] {
            [only] => only.name.clone(),
            _ => count(sources.len(), "source"),
        };
        let has_only_code = stored().all(|source| source.code().is_some());
        let is_complete = sources.iter().all(|it| it.is_complete);
        let caveat = if is_complete { "" } else { " The scan is incomplete." };
        let summary = match after.stored().len() {
            0 => after.headline(),
            all if all == sources.len() => format!("{verb} {what}. {}", after.headline()),
            _ if has_only_code && !sources.is_empty() => {
                format!("{verb} {what}. {}.{caveat}", after.found_in(&keys))
            }
            // What a log or an inventory shows is counted with the code that it belongs to.
            _ => format!("{verb} {what}. In the whole workspace: {}", after.headline()),
        };
        Ok(Outcome { summary, sources, is_complete, notices, failures: Vec::new() })
    }
}

/// Stores sources in the place of those that they continue, and returns their keys.
pub(super) fn replace(
    transaction: &Transaction,
    before: &Snapshot,
    mut read: Vec<Source>,
) -> offramp_store::Result<(Vec<String>, Vec<Notice>)> {
    let mut known = Known::default();
    before.stored().iter().for_each(|source| known.insert(source));
    let (mut keys, mut notices) = (Vec::new(), Vec::new());
    for source in &mut read {
        let earlier = known.at_place_of(source).inspect(|earlier| known.remove(&earlier.key));
        notices.extend(earlier.and_then(|earlier| super::rotation::keep_earlier(earlier, source)));
        notices.extend(known.choose_key(source, earlier));
        if let Some(earlier) = earlier.filter(|earlier| earlier.key != source.key) {
            transaction.delete_source(&earlier.key)?;
            // Its remote or its manifest's name has changed, unless it is another project.
            if identity::share_a_server(earlier, source) {
                hand_over(transaction, &earlier.key, &source.key)?;
            }
        }
        transaction.save_source(source)?;
        keys.push(source.key.clone());
        known.insert(source);
    }
    Ok((keys, notices))
}

fn hand_over(transaction: &Transaction, from: &str, to: &str) -> offramp_store::Result<()> {
    let plans = transaction.plans()?.into_iter().map(Item::from);
    let items = plans.chain(transaction.statements()?.into_iter().map(Item::from));
    for before in items.filter(|item| item.anchors().iter().any(|it| it.source == from)) {
        let mut after = before.clone();
        let anchors = after.anchors_mut().iter_mut().filter(|anchor| anchor.source == from);
        anchors.for_each(|anchor| to.clone_into(&mut anchor.source));
        transaction.apply(&[Edit::of(Some(before), Some(after))])?;
    }
    let agreement = transaction.agreements()?.remove(from);
    agreement.map_or(Ok(()), |agreement| transaction.save_agreement(to, &agreement))
}

/// The parts of plans that stand otherwise than `before`, as indices into `after`.
pub(super) fn changed_parts<'a>(
    before: &'a Snapshot,
    after: &'a Snapshot,
) -> impl Iterator<Item = (usize, usize)> {
    after.plans.iter().enumerate().flat_map(move |(index, plan)| {
        let earlier = before.plan_named(&plan.key()).map(|it| &before.standings[it]);
        let now = after.standings[index].iter().enumerate();
        now.filter_map(move |(at, now)| {
            let then = earlier.and_then(|it| it.get(at));
            let has_moved_on = now.state == CoveredState::Moved
                && then.is_some_and(|it| it.sentence != now.sentence);
            (has_moved_on || then.is_none_or(|then| then.state != now.state)).then_some((index, at))
        })
    })
}

/// The statements that this change has cast doubt on.
fn lapsed_statements(before: &Snapshot, after: &Snapshot) -> Vec<Notice> {
    let said =
        |it: &Stated| (it.statement.stated_at, it.statement.claim.matter(), it.standing as u8);
    let earlier: HashSet<_> = before.review().statements.iter().map(said).collect();
    let changed = after.review().statements.iter().filter(|it| !earlier.contains(&said(it)));
    let messages = changed
        .filter_map(|it| Some(format!("{}: {} {}", it.key, it.sentence, it.caution.as_ref()?)));
    describe::distinct(messages)
        .into_iter()
        .map(|message| Notice { tone: Tone::Warning, message })
        .collect()
}
