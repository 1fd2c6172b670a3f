//! One database, and the ways to look at it. Changes are in `sources` and `planning`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use jiff::Zoned;
use offramp_model::history::Edit;
use offramp_store::{SourcesRevision, Store, StoreError, Transaction};

use crate::snapshot::Reviewed;
use crate::view::{Overview, PlanChoices, PlanView, RowDetail, Timeline};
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
    store: Mutex<Store>,
    /// The review of the stored sources, kept until they change.
    reviewed: Mutex<Option<(SourcesRevision, Arc<Reviewed>)>>,
    latest: Mutex<Option<(Version, Arc<Snapshot>)>>,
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
        Ok(Self {
            path,
            is_example: false,
            clock,
            store: store.into(),
            reviewed: None.into(),
            latest: None.into(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The same one is given again until the workspace or the day changes.
    pub fn snapshot(&self) -> Result<Arc<Snapshot>> {
        self.look(|transaction| {
            let version = (transaction.version()?, self.clock.now().date());
            let mut kept = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
            let snapshot = match kept.take().filter(|(known, _)| *known == version) {
                Some((_, snapshot)) => snapshot,
                None => Arc::new(self.snapshot_in(transaction)?),
            };
            Ok(Arc::clone(&kept.insert((version, snapshot)).1))
        })
    }

    /// With every row. Those that are otherwise only counted do not need a decision.
    pub fn overview(&self) -> Result<Overview> {
        let (workspace, snapshot) = (self.path.display().to_string(), self.snapshot()?);
        let set_aside = snapshot.set_aside();
        Ok(Overview {
            workspace,
            is_example: self.is_example,
            set_aside,
            ..snapshot.overview(true)
        })
    }

    pub fn detail(&self, id: &str) -> Result<RowDetail> {
        self.snapshot()?.detail(id)
    }

    /// For a list, which has no use for a checklist until something on it is ticked.
    pub fn plans(&self) -> Result<Vec<PlanView>> {
        let snapshot = self.snapshot()?;
        let plans = snapshot.plans_by_date().into_iter().map(|plan| {
            match snapshot.plans[plan].decision.ticked.is_empty() {
                true => snapshot.plan_in_brief(plan),
                false => snapshot.plan_view(plan),
            }
        });
        Ok(plans.collect())
    }

    /// Takes a plan's key, or an id that it covers.
    pub fn plan(&self, key: &str) -> Result<PlanView> {
        let snapshot = self.snapshot()?;
        Ok(snapshot.plan_view(snapshot.plan_called(key)?))
    }

    pub fn plan_choices(&self, ids: &[String]) -> Result<PlanChoices> {
        self.snapshot()?.plan_choices(ids)
    }

    pub fn timeline(&self) -> Result<Timeline> {
        Ok(self.snapshot()?.timeline())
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
        let store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        store.copy_to(&path).map_err(|error| refuse(&format!("cannot be written: {error}")))?;
        Ok(format!("Saved a copy of the workspace as {}.", path.display()))
    }

    /// Reads the store as of one moment.
    pub(crate) fn look<T>(
        &self,
        work: impl FnOnce(&Transaction) -> std::result::Result<T, Failure>,
    ) -> Result<T> {
        let mut store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        let attempt = || work(&store.read()?);
        attempt().map_err(|failure| self.explain(failure))
    }

    /// Runs `work` as one transaction, and gives it the state that it starts from.
    pub(crate) fn change<T>(
        &self,
        work: impl FnOnce(&Transaction, Snapshot) -> std::result::Result<T, Failure>,
    ) -> Result<T> {
        let mut store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        let attempt = || {
            let transaction = store.write()?;
            let revision = transaction.sources_revision()?;
            let done = work(&transaction, self.snapshot_in(&transaction)?);
            let done = done.and_then(|done| Ok(transaction.commit().map(|()| done)?));
            // A revision that was rolled back is given out again, for other facts.
            let mut kept = self.reviewed.lock().unwrap_or_else(PoisonError::into_inner);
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
        let mut kept = self.reviewed.lock().unwrap_or_else(PoisonError::into_inner);
        let reviewed = match &*kept {
            Some((known, it))
                if *known == revision && it.links == links && it.statements == statements =>
            {
                Arc::clone(it)
            }
            Some((known, it)) => Arc::new(Reviewed::new(
                transaction.sources_since(*known, &it.sources)?,
                links,
                statements,
            )),
            None => Arc::new(Reviewed::new(transaction.sources()?, links, statements)),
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
