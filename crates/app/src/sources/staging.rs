//! The part of storing sources that needs no lock: their keys, their rows and their review.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use offramp_model::history::{Edit, Item};
use offramp_model::source::Source;
use offramp_review::describe::distinct;
use offramp_store::{SourceRow, Transaction};
use rayon::prelude::*;

use super::identity::{self, Known};
use super::rotation;
use crate::Snapshot;
use crate::reviewed::Reviewed;
use crate::view::Notice;

/// Sources in the place of those that they continue, ready to be written, and already reviewed.
pub(super) struct Staged {
    rows: Vec<(Option<Displaced>, SourceRow)>,
    /// Of the sources that were read.
    pub keys: Vec<String>,
    pub notices: Vec<Notice>,
    pub reviewed: Arc<Reviewed>,
}

/// A stored source whose place is taken under another key.
struct Displaced {
    key: String,
    /// The key that its plans and statements go to.
    heir: Option<String>,
}

/// What to store, given what is stored.
pub(super) struct News {
    pub read: Vec<Source>,
    /// Stored sources that could not be read again, each marked so.
    pub failed: Vec<Source>,
}

impl Staged {
    pub fn new(before: &Snapshot, News { mut read, failed }: News) -> offramp_store::Result<Self> {
        let mut known = Known::default();
        before.stored().iter().for_each(|source| known.insert(source));
        let (mut displaced, mut notices) = (Vec::new(), Vec::new());
        for source in &mut read {
            let earlier = known.at_place_of(source).inspect(|earlier| known.remove(&earlier.key));
            notices.extend(earlier.and_then(|earlier| rotation::keep_earlier(earlier, source)));
            notices.extend(known.choose_key(source, earlier));
            displaced.push(earlier.filter(|earlier| earlier.key != source.key).map(|earlier| {
                // Its remote or its manifest's name has changed, unless it is another project.
                let heir = identity::share_a_server(earlier, source).then(|| source.key.clone());
                Displaced { key: earlier.key.clone(), heir }
            }));
            known.insert(source);
        }
        // A path may have been given twice, or two checkouts of one repository.
        let keys = distinct(read.iter().map(|source| source.key.clone()));
        let failed = failed.into_iter().map(|source| (None, source));
        let steps: Vec<_> = failed.chain(displaced.into_iter().zip(read)).collect();
        let rows = steps.par_iter().map(|(_, source)| SourceRow::of(source));
        let rows: Vec<_> = rows.collect::<offramp_store::Result<_>>()?;
        let (displaced, sources): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
        let reviewed = reviewed_with(before, &displaced, sources);
        Ok(Self { rows: displaced.into_iter().zip(rows).collect(), keys, notices, reviewed })
    }

    pub fn write(&self, transaction: &Transaction) -> offramp_store::Result<()> {
        for (displaced, row) in &self.rows {
            if let Some(Displaced { key, heir }) = displaced {
                transaction.delete_source(key)?;
                heir.iter().try_for_each(|heir| hand_over(transaction, key, heir))?;
            }
            transaction.save_row(row)?;
        }
        Ok(())
    }
}

/// The review of what the store will hold once each of `sources` is written, in turn.
fn reviewed_with(
    before: &Snapshot,
    displaced: &[Option<Displaced>],
    sources: Vec<Source>,
) -> Arc<Reviewed> {
    if sources.is_empty() {
        return Arc::clone(&before.reviewed);
    }
    let mut all: HashMap<_, _> =
        before.stored().iter().map(|it| (it.key.clone(), Cow::Borrowed(it))).collect();
    for (displaced, source) in displaced.iter().zip(sources) {
        if let Some(displaced) = displaced {
            all.remove(&displaced.key);
        }
        all.insert(source.key.clone(), Cow::Owned(Source { stamp: None, ..source }));
    }
    let all = offramp_store::in_order(all.into_values().map(Cow::into_owned).collect());
    Arc::new(before.reviewed.followed_by(
        all,
        before.links().to_vec(),
        before.statements().to_vec(),
    ))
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
