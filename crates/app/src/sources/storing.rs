//! Storing what was read, and telling what it means for the plans.

use std::collections::HashSet;
use std::sync::Arc;

use offramp_review::Tone;
use offramp_review::describe::{self, count};
use offramp_review::statements::Stated;
use offramp_store::Transaction;

use super::Readers;
use super::staging::{News, Staged};
use crate::view::{CoveredState, Notice, Outcome};
use crate::workspace::Failure;
use crate::{AppError, Snapshot, Workspace};

/// What came of storing.
pub(super) struct Stored {
    pub after: Arc<Snapshot>,
    keys: Vec<String>,
    notices: Vec<Notice>,
}

impl Workspace {
    /// Stores `news` in one transaction, which `finish` ends, given the state before it, the
    /// sources' keys and the notices so far. All that is dear is done before it begins.
    pub(super) fn store_news(
        &self,
        readers: &Readers,
        news: impl Fn(&Snapshot) -> News + Sync,
        finish: impl Fn(&Transaction, &Snapshot, &[String], Vec<Notice>) -> Result<Stored, Failure>,
    ) -> crate::Result<Stored> {
        loop {
            let start = self.snapshot()?;
            let staged = readers.run(|| Staged::new(&start, news(&start)));
            let staged = staged.map_err(|error| self.explain(error.into()))?;
            let stored = self.long_change(|transaction, before| {
                // Someone else has changed what the review rests on.
                if !Arc::ptr_eq(&before.reviewed, &start.reviewed) {
                    return Ok(None);
                }
                staged.write(transaction)?;
                self.keep(transaction, Arc::clone(&staged.reviewed))?;
                finish(transaction, &before, &staged.keys, staged.notices.clone()).map(Some)
            })?;
            if let Some(stored) = stored {
                return Ok(stored);
            }
        }
    }

    /// Settles what the sources of `keys` mean for the plans.
    pub(super) fn take_stock(
        &self,
        transaction: &Transaction,
        before: &Snapshot,
        keys: &[String],
        mut notices: Vec<Notice>,
    ) -> Result<Stored, Failure> {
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
            notices.extend(self.adopt_files(transaction, keys)?);
            after = self.settle_down(transaction)?;
        }
        Ok(Stored { after, keys: keys.to_vec(), notices })
    }
}

impl Stored {
    pub fn outcome(self, verb: &str, failures: Vec<AppError>) -> Outcome {
        let Self { after, keys, notices } = self;
        let keys: HashSet<&str> = keys.iter().map(String::as_str).collect();
        let stored = || after.stored().iter().filter(|source| keys.contains(&*source.key));
        let sources = after.source_views(stored());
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
        Outcome { summary, sources, is_complete, notices, failures }
    }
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
