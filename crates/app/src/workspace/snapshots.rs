//! The store's state with its review, worked out anew only as far as it has changed.

use std::sync::Arc;

use offramp_model::history::Edit;
use offramp_store::{SourcesRevision, Transaction};

use super::lock;
use crate::reviewed::{Projects, Reviewed};
use crate::{Result, Snapshot, Workspace};

/// The store's version, and the day.
type Version = ((i64, u64), jiff::civil::Date);

/// What has been worked out from the store, each with the state that it holds for.
#[derive(Clone, Default)]
pub(super) struct Kept {
    pub reviewed: Option<(SourcesRevision, Arc<Reviewed>)>,
    latest: Option<(Version, Arc<Snapshot>)>,
}

impl Workspace {
    /// The same one is given again until the workspace or the day changes.
    pub fn snapshot(&self) -> Result<Arc<Snapshot>> {
        let before_change = lock(&self.before_change).clone();
        before_change
            .map_or_else(|| self.look(|transaction| Ok(self.snapshot_in(transaction)?)), Ok)
    }

    /// For a program that is about to end. Freeing a large review would add a fifth to its time.
    pub fn leave_in_memory(&self) {
        std::mem::forget(lock(&self.kept).clone());
    }

    fn version(&self, transaction: &Transaction) -> offramp_store::Result<Version> {
        Ok((transaction.version()?, self.clock.now().date()))
    }

    pub(crate) fn snapshot_in(
        &self,
        transaction: &Transaction,
    ) -> offramp_store::Result<Arc<Snapshot>> {
        let (version, mut kept) = (self.version(transaction)?, lock(&self.kept));
        if let Some((_, latest)) = kept.latest.as_ref().filter(|(known, _)| *known == version) {
            return Ok(Arc::clone(latest));
        }
        let revision = transaction.sources_revision()?;
        let (links, statements) = (transaction.links()?, transaction.statements()?);
        let reviewed = match &kept.reviewed {
            Some((known, it)) if *known == revision && it.holds_for(&links, &statements) => {
                Arc::clone(it)
            }
            Some((known, it)) => {
                let sources = transaction.sources_since(*known, &it.sources)?;
                Arc::new(it.followed_by(sources, links, statements.clone()))
            }
            None => {
                let sources = match &self.only {
                    Some(keys) => transaction.sources_among(keys)?,
                    None => transaction.sources()?,
                };
                Arc::new(Reviewed::new(sources, links, statements.clone(), Projects::new()))
            }
        };
        kept.reviewed = Some((revision, Arc::clone(&reviewed)));
        let mut snapshot = Snapshot::new(reviewed, statements, transaction.plans()?, version.1);
        snapshot.agreements = transaction.agreements()?;
        Ok(Arc::clone(&kept.latest.insert((version, Arc::new(snapshot))).1))
    }

    /// Takes `reviewed` for the review of the sources as they are stored now.
    pub(crate) fn keep(
        &self,
        transaction: &Transaction,
        reviewed: Arc<Reviewed>,
    ) -> offramp_store::Result<()> {
        lock(&self.kept).reviewed = Some((transaction.sources_revision()?, reviewed));
        Ok(())
    }

    /// Ends a change that may have altered the review: anchors follow their code, and today's
    /// counts are kept.
    pub(crate) fn settle_down(
        &self,
        transaction: &Transaction,
    ) -> offramp_store::Result<Arc<Snapshot>> {
        let snapshot = self.snapshot_in(transaction)?;
        transaction.save_counts(&snapshot.counts())?;
        let mut plans = snapshot.plans.clone();
        snapshot.follower().move_anchors(&mut plans);
        let moved = snapshot.plans.iter().zip(plans).filter(|(before, now)| *before != now);
        let mut edits: Vec<_> =
            moved.map(|(before, now)| Edit::of(Some(before.clone()), Some(now))).collect();
        let stated = snapshot.statements().iter().zip(&snapshot.review().statements);
        let moved = stated.filter(|(before, now)| **before != now.statement);
        edits.extend(
            moved.map(|(before, now)| Edit::of(Some(before.clone()), Some(now.statement.clone()))),
        );
        if edits.is_empty() {
            return Ok(snapshot);
        }
        transaction.apply(&edits)?;
        self.snapshot_in(transaction)
    }
}
