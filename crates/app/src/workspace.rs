//! One database: its transactions, and the snapshots that are kept of it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::Zoned;
use offramp_model::history::Edit;
use offramp_store::{SourcesRevision, Store, StoreError, Transaction};

use crate::reviewed::{Projects, Reviewed};
use crate::{AppError, ErrorCode, Result, Snapshot};

/// After so many, a long change keeps the store until it is done.
const MOST_RESTARTS: usize = 20;

#[derive(Clone, Debug)]
pub enum Clock {
    System,
    Fixed(Zoned),
}

impl Clock {
    pub(crate) fn now(&self) -> Zoned {
        match self {
            Self::System => Zoned::now(),
            Self::Fixed(now) => now.clone(),
        }
    }
}

/// The store's version, and the day.
type Version = ((i64, u64), jiff::civil::Date);

/// What has been worked out from the store, each with the state that it holds for.
#[derive(Clone, Default)]
struct Kept {
    reviewed: Option<(SourcesRevision, Arc<Reviewed>)>,
    latest: Option<(Version, Arc<Snapshot>)>,
}

/// Can be shared between threads. No lock is held while a source is read.
pub struct Workspace {
    pub(crate) path: PathBuf,
    pub(crate) is_example: bool,
    pub(crate) clock: Clock,
    /// Its scans leave the processor to whatever else wants it, such as a window.
    pub(crate) gives_way: bool,
    store: Arc<Mutex<Store>>,
    /// How many threads wait for the store.
    waiting: AtomicUsize,
    /// The keys of the only sources that it sees, where it does not see all.
    only: Option<Vec<String>>,
    kept: Mutex<Kept>,
    /// What a change under way started from. Readers get that, and do not wait for the store.
    before_change: Mutex<Option<Arc<Snapshot>>>,
}

/// Each value here is replaced whole, so a panic cannot leave one half written.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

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
    /// The file that `OFFRAMP_DB` names, else the one in the user's data folder.
    pub fn default_path() -> Result<PathBuf> {
        let named = std::env::var_os("OFFRAMP_DB").filter(|path| !path.is_empty());
        let usual = || Some(dirs::data_dir()?.join("offramp").join("workspace.db"));
        named.map(PathBuf::from).or_else(usual).ok_or_else(|| {
            let next_step = "Set OFFRAMP_DB to the file in which to keep the workspace.";
            AppError::new(ErrorCode::Database, "This user has no data folder.", next_step)
        })
    }

    pub fn open(path: &Path, clock: Clock) -> Result<Self> {
        // SQLite gives some relative names, such as `:memory:`, a meaning that keeps nothing.
        let path = std::path::absolute(path)
            .map_err(|error| database_error(path, StoreError::Unavailable(error.to_string())))?;
        let store = Store::open(&path).map_err(|error| database_error(&path, error))?;
        Ok(Self::on(Arc::new(store.into()), path, clock))
    }

    fn on(store: Arc<Mutex<Store>>, path: PathBuf, clock: Clock) -> Self {
        Self {
            path,
            is_example: false,
            clock,
            gives_way: false,
            store,
            waiting: AtomicUsize::new(0),
            only: None,
            kept: Mutex::default(),
            before_change: None.into(),
        }
    }

    /// For a program that has to answer while it scans.
    pub fn giving_way(self) -> Self {
        Self { gives_way: true, ..self }
    }

    /// For a program that is about to end. Freeing a large review would add a fifth to its time.
    pub fn leave_in_memory(&self) {
        std::mem::forget(lock(&self.kept).clone());
    }

    /// The same workspace as if it had only these sources. There is none once all are loaded.
    pub(crate) fn narrowed_to(&self, keys: Vec<String>) -> Option<Self> {
        let whole = || Self::on(Arc::clone(&self.store), self.path.clone(), self.clock.clone());
        lock(&self.kept).reviewed.is_none().then(|| Self { only: Some(keys), ..whole() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The same one is given again until the workspace or the day changes.
    pub fn snapshot(&self) -> Result<Arc<Snapshot>> {
        let before_change = lock(&self.before_change).clone();
        before_change
            .map_or_else(|| self.look(|transaction| Ok(self.snapshot_in(transaction)?)), Ok)
    }

    /// Writes a copy that can be opened as a workspace. Other programs may go on working.
    pub fn backup(&self, to: &Path) -> Result<String> {
        let refuse = |cause: &str| {
            let message = format!("{} {cause}.", to.display());
            AppError::new(
                ErrorCode::Unwritable,
                message,
                "Choose a new file in a folder that you may write to.",
            )
        };
        let path = std::path::absolute(to).map_err(|_| refuse("is no file's name"))?;
        if path.exists() {
            return Err(refuse("is there already, and a backup replaces nothing"));
        }
        let store = self.store();
        store.copy_to(&path).map_err(|error| refuse(&format!("cannot be written: {error}")))?;
        Ok(format!("Saved a copy of the workspace as {}.", path.display()))
    }

    fn store(&self) -> MutexGuard<'_, Store> {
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

fn database_error(path: &Path, error: StoreError) -> AppError {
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
