//! Reading and changing the store, one thread at a time.

use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use offramp_store::{Store, StoreError, Transaction};

use super::{Kept, lock};
use crate::{AppError, ErrorCode, Result, Snapshot, Workspace};

/// After so many, a long change keeps the store until it is done.
const MOST_RESTARTS: usize = 20;

/// Ends a change, also one that fails or panics.
struct ChangeUnderWay<'a> {
    workspace: &'a Workspace,
    /// What to go back to, until it is committed.
    earlier: Option<Kept>,
}

impl Drop for ChangeUnderWay<'_> {
    fn drop(&mut self) {
        // A version or a revision that was rolled back is given out again, for other facts.
        if let Some(earlier) = self.earlier.take() {
            *lock(&self.workspace.kept) = earlier;
        }
        lock(&self.workspace.before_change).take();
    }
}

/// Why a change was undone.
pub(crate) enum Failure {
    Store(StoreError),
    Refused(AppError),
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

impl From<AppError> for Failure {
    fn from(error: AppError) -> Self {
        Self::Refused(error)
    }
}

impl Workspace {
    pub(super) fn store(&self) -> MutexGuard<'_, Store> {
        self.waiting.fetch_add(1, SeqCst);
        let store = lock(&self.store);
        self.waiting.fetch_sub(1, SeqCst);
        store
    }

    /// Reads the store as of one moment.
    pub(crate) fn look<T>(
        &self,
        work: impl FnOnce(&Transaction) -> std::result::Result<T, Failure>,
    ) -> Result<T> {
        let mut store = self.store();
        let attempt = || work(&store.read()?);
        attempt().map_err(|failure| self.explain(failure))
    }

    /// Runs `work` as one transaction, and gives it the state that it starts from.
    pub(crate) fn change<T>(
        &self,
        work: impl FnOnce(&Transaction, Arc<Snapshot>) -> std::result::Result<T, Failure>,
    ) -> Result<T> {
        let mut store = self.store();
        let attempt = || self.commit(store.write()?, work);
        attempt().map_err(|failure| self.explain(failure))
    }

    /// A change that may take long. In a workspace that gives way, it is undone and begun anew
    /// whenever something else wants the store, so that nothing waits for the whole of it.
    pub(crate) fn long_change<T>(
        &self,
        work: impl Fn(&Transaction, Arc<Snapshot>) -> std::result::Result<T, Failure>,
    ) -> Result<T> {
        let is_wanted = || self.waiting.load(SeqCst) > 0;
        for _ in (0..MOST_RESTARTS).filter(|_| self.gives_way) {
            let attempt = || self.commit(self.store().write_giving_way(&is_wanted)?, &work);
            match attempt() {
                Err(Failure::Store(StoreError::GaveWay)) => {}
                done => {
                    offramp_store::checkpoint(&self.path);
                    return done.map_err(|failure| self.explain(failure));
                }
            }
            // A mutex is not fair: asking for it at once would win it back.
            while is_wanted() {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
        self.change(work)
    }

    fn commit<T>(
        &self,
        transaction: Transaction,
        work: impl FnOnce(&Transaction, Arc<Snapshot>) -> std::result::Result<T, Failure>,
    ) -> std::result::Result<T, Failure> {
        let before = self.snapshot_in(&transaction)?;
        *lock(&self.before_change) = Some(Arc::clone(&before));
        let earlier = Some(lock(&self.kept).clone());
        let mut under_way = ChangeUnderWay { workspace: self, earlier };
        let done = work(&transaction, before)?;
        transaction.commit()?;
        under_way.earlier = None;
        Ok(done)
    }

    pub(crate) fn explain(&self, failure: Failure) -> AppError {
        match failure {
            Failure::Refused(error) => error,
            Failure::Store(error) => database_error(&self.path, error),
        }
    }
}

pub(super) fn database_error(path: &Path, error: StoreError) -> AppError {
    let elsewhere = "name another file with --db or OFFRAMP_DB.";
    let next_step = match error {
        StoreError::Damaged(_) => format!("Nothing was changed. Restore a backup, or {elsewhere}"),
        StoreError::Foreign => format!("Nothing was changed. Check the path, and {elsewhere}"),
        StoreError::Newer => format!("Nothing was changed. Update Offramp, or {elsewhere}"),
        StoreError::ReadOnly => format!("Nothing was changed. Make it writable, or {elsewhere}"),
        StoreError::Full(_) => "Nothing was changed. Free some space, and try again.".to_owned(),
        StoreError::Busy | StoreError::GaveWay => {
            "Nothing was changed. Try again when the other has finished.".to_owned()
        }
        StoreError::Unavailable(_) => {
            format!("Check its permissions and free space, or {elsewhere}")
        }
    };
    let message = format!("The workspace {} cannot be used: {error}.", path.display());
    AppError::new(ErrorCode::Database, message, next_step)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::Clock;

    #[test]
    fn a_long_change_lets_another_go_first_and_is_then_made_once() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::open(&folder.path().join("own.db"), Clock::System);
        let (workspace, attempts) = (&workspace.unwrap().giving_way(), Cell::new(0));
        let note = |transaction: &Transaction, sentence: &str| {
            Ok(workspace.author().note(transaction, sentence.to_owned(), None)?)
        };
        std::thread::scope(|scope| {
            let long = workspace.long_change(|transaction, _| {
                note(transaction, "Begun.")?;
                if attempts.replace(attempts.get() + 1) == 0 {
                    scope.spawn(move || workspace.change(|it, _| note(it, "Quick.")));
                    while workspace.waiting.load(SeqCst) == 0 {
                        std::thread::yield_now();
                    }
                }
                note(transaction, "Ended.")
            });
            long.unwrap();
        });
        let history = workspace.history(None).unwrap().into_iter().rev();
        assert_eq!(Vec::from_iter(history.map(|it| it.sentence)), ["Quick.", "Begun.", "Ended."]);
    }
}
