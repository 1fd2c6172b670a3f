//! One database, which the window and the command share.

mod snapshots;
mod transactions;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Zoned;
use offramp_store::{Store, StoreError};
use snapshots::Kept;
pub(crate) use transactions::Failure;
use transactions::database_error;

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

    /// The same workspace as if it had only these sources. There is none once all are loaded.
    pub(crate) fn narrowed_to(&self, keys: Vec<String>) -> Option<Self> {
        let whole = || Self::on(Arc::clone(&self.store), self.path.clone(), self.clock.clone());
        lock(&self.kept).reviewed.is_none().then(|| Self { only: Some(keys), ..whole() })
    }

    pub fn path(&self) -> &Path {
        &self.path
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
}
