//! One database: its transactions, and the snapshots that are kept of it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Zoned;
use offramp_model::history::Edit;
use offramp_store::{SourcesRevision, Store, StoreError, Transaction};

use crate::snapshot::Reviewed;
use crate::{AppError, ErrorCode, Result, Snapshot};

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

/// Can be shared between threads. No lock is held while a source is read.
pub struct Workspace {
    pub(crate) path: PathBuf,
    pub(crate) is_example: bool,
    pub(crate) clock: Clock,
    /// Its scans leave the processor to whatever else wants it, such as a window.
    pub(crate) gives_way: bool,
    store: Arc<Mutex<Store>>,
    /// The keys of the only sources that it sees, where it does not see all.
    only: Option<Vec<String>>,
    /// The review of the stored sources, kept until they change.
    reviewed: Mutex<Option<(SourcesRevision, Arc<Reviewed>)>>,
    latest: Mutex<Option<(Version, Arc<Snapshot>)>>,
    /// What a change under way started from. Readers get that, and do not wait for the store.
    before_change: Mutex<Option<Arc<Snapshot>>>,
}

/// Each value here is replaced whole, so a panic cannot leave one half written.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct ChangeUnderWay<'a>(&'a Workspace);

impl Drop for ChangeUnderWay<'_> {
    fn drop(&mut self) {
        lock(&self.0.before_change).take();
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
            only: None,
            reviewed: None.into(),
            latest: None.into(),
            before_change: None.into(),
        }
    }

    /// For a program that has to answer while it scans.
    pub fn giving_way(self) -> Self {
        Self { gives_way: true, ..self }
    }

    /// The same workspace as if it had only these sources. There is none once all are loaded.
    pub(crate) fn narrowed_to(&self, keys: Vec<String>) -> Option<Self> {
        let whole = || Self::on(Arc::clone(&self.store), self.path.clone(), self.clock.clone());
        lock(&self.reviewed).is_none().then(|| Self { only: Some(keys), ..whole() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The same one is given again until the workspace or the day changes.
    pub fn snapshot(&self) -> Result<Arc<Snapshot>> {
        let before_change = lock(&self.before_change).clone();
        before_change.map_or_else(|| self.look(|transaction| Ok(self.latest_in(transaction)?)), Ok)
    }

    fn latest_in(&self, transaction: &Transaction) -> offramp_store::Result<Arc<Snapshot>> {
        let version = (transaction.version()?, self.clock.now().date());
        let mut kept = lock(&self.latest);
        let snapshot = match kept.take().filter(|(known, _)| *known == version) {
            Some((_, snapshot)) => snapshot,
            None => Arc::new(self.snapshot_in(transaction)?),
        };
        Ok(Arc::clone(&kept.insert((version, snapshot)).1))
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
        let store = lock(&self.store);
        store.copy_to(&path).map_err(|error| refuse(&format!("cannot be written: {error}")))?;
        Ok(format!("Saved a copy of the workspace as {}.", path.display()))
    }

    /// Reads the store as of one moment.
    pub(crate) fn look<T>(
        &self,
        work: impl FnOnce(&Transaction) -> std::result::Result<T, Failure>,
    ) -> Result<T> {
        let mut store = lock(&self.store);
        let attempt = || work(&store.read()?);
        attempt().map_err(|failure| self.explain(failure))
    }

    /// Runs `work` as one transaction, and gives it the state that it starts from.
    pub(crate) fn change<T>(
        &self,
        work: impl FnOnce(&Transaction, Arc<Snapshot>) -> std::result::Result<T, Failure>,
    ) -> Result<T> {
        let mut store = lock(&self.store);
        let attempt = || {
            let transaction = store.write()?;
            let revision = transaction.sources_revision()?;
            let before = self.latest_in(&transaction)?;
            *lock(&self.before_change) = Some(Arc::clone(&before));
            let _until_the_end = ChangeUnderWay(self);
            let done = work(&transaction, before);
            let done = done.and_then(|done| Ok(transaction.commit().map(|()| done)?));
            // A revision that was rolled back is given out again, for other facts.
            let mut kept = lock(&self.reviewed);
            kept.take_if(|(known, _)| done.is_err() && *known != revision);
            done
        };
        attempt().map_err(|failure| self.explain(failure))
    }

    fn explain(&self, failure: Failure) -> AppError {
        match failure {
            Failure::Refused(error) => error,
            Failure::Store(error) => database_error(&self.path, error),
        }
    }

    pub(crate) fn snapshot_in(&self, transaction: &Transaction) -> offramp_store::Result<Snapshot> {
        let revision = transaction.sources_revision()?;
        let (links, statements) = (transaction.links()?, transaction.statements()?);
        let mut kept = lock(&self.reviewed);
        let reviewed = match &*kept {
            Some((known, it))
                if *known == revision && it.links == links && it.statements == statements =>
            {
                Arc::clone(it)
            }
            earlier => {
                let sources = match (&self.only, earlier) {
                    (Some(keys), _) => transaction.sources_among(keys),
                    (None, Some((known, it))) => transaction.sources_since(*known, &it.sources),
                    (None, None) => transaction.sources(),
                };
                Arc::new(Reviewed::new(sources?, links, statements))
            }
        };
        *kept = Some((revision, Arc::clone(&reviewed)));
        let mut snapshot = Snapshot::new(reviewed, transaction.plans()?, self.clock.now().date());
        snapshot.agreements = transaction.agreements()?;
        Ok(snapshot)
    }

    /// Ends a change that may have altered the review: anchors follow their code, and today's
    /// counts are kept.
    pub(crate) fn settle_down(&self, transaction: &Transaction) -> offramp_store::Result<Snapshot> {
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
        StoreError::Busy => {
            "Nothing was changed. Try again when the other has finished.".to_owned()
        }
        StoreError::Unavailable(_) => {
            format!("Check its permissions and free space, or {elsewhere}")
        }
    };
    let message = format!("The workspace {} cannot be used: {error}.", path.display());
    AppError::new(ErrorCode::Database, message, next_step)
}
