//! What the window holds while it is open: which workspace it shows, its scan and its export.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use offramp_app::desk::Preferences;
use offramp_app::view::{ExportRequest, Exported, Outcome};
use offramp_app::{Clock, Input, Progress, Result, Workspace};

#[derive(Default)]
pub struct Session {
    pub preferences: PathBuf,
    /// The workspace to open at first, unless it is the default one.
    first: Option<PathBuf>,
    /// Given on the command line or dropped on the window, and not yet read.
    waiting: Mutex<Vec<PathBuf>>,
    own: Mutex<Option<Arc<Workspace>>>,
    example: Mutex<Option<Arc<Workspace>>>,
    progress: Mutex<Arc<Progress>>,
    export: Mutex<Option<(ExportRequest, Arc<Exported>)>>,
}

/// Each value here is replaced whole, so a panic cannot leave one half written.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn open(path: &Path) -> Result<Workspace> {
    Ok(Workspace::open(path, Clock::System)?.giving_way())
}

impl Session {
    pub fn new(preferences: PathBuf, named: Option<PathBuf>, paths: Vec<PathBuf>) -> Self {
        let first = named.or_else(|| Preferences::read(&preferences).recent_workspaces().next());
        Self { preferences, first, waiting: Mutex::new(paths), ..Self::default() }
    }

    /// The user's own workspace, also while the example is shown or the file cannot be opened.
    pub fn database(&self) -> Result<PathBuf> {
        let open = lock(&self.own).as_ref().map(|workspace| workspace.path().to_owned());
        open.or_else(|| self.first.clone()).map_or_else(Workspace::default_path, Ok)
    }

    /// Opened on first use, so that a failure appears in the window and can be tried again.
    pub fn own(&self) -> Result<Arc<Workspace>> {
        let database = self.database()?;
        let mut own = lock(&self.own);
        if let Some(workspace) = &*own {
            return Ok(Arc::clone(workspace));
        }
        Ok(Arc::clone(own.insert(Arc::new(open(&database)?))))
    }

    pub fn shown(&self) -> Result<Arc<Workspace>> {
        let example = lock(&self.example).clone();
        example.map_or_else(|| self.own(), Ok)
    }

    /// Creates the workspace if there is none. A failure leaves the present one open.
    pub fn switch_to(&self, path: &Path) -> Result<()> {
        let workspace = open(path)?;
        let earlier = lock(&self.own).clone();
        Preferences::change(&self.preferences, |preferences| {
            for opened in earlier.as_deref().into_iter().chain([&workspace]) {
                preferences.note_workspace(opened.path());
            }
        })?;
        *lock(&self.own) = Some(Arc::new(workspace));
        self.leave_example();
        Ok(())
    }

    /// Always adds to the user's own workspace, and then shows it.
    pub fn add(&self, inputs: &[Input]) -> Result<Outcome> {
        let progress = self.start_scan();
        let outcome = self.own()?.add(inputs, &progress)?;
        self.leave_example();
        Ok(outcome)
    }

    pub fn waiting(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        lock(&self.waiting)
    }

    pub fn open_example(&self) -> Result<()> {
        let progress = self.start_scan();
        let example = Workspace::open_example(&self.database()?, Clock::System, &progress)?;
        *lock(&self.example) = Some(Arc::new(example));
        Ok(())
    }

    pub fn leave_example(&self) {
        *lock(&self.example) = None;
    }

    pub fn prepare_export(&self, request: ExportRequest) -> Result<Arc<Exported>> {
        let exported = Arc::new(self.shown()?.prepare_export(&request)?);
        *lock(&self.export) = Some((request, Arc::clone(&exported)));
        Ok(exported)
    }

    /// As it was shown: once it has been copied, a new one would leave out what is no longer new.
    pub fn previewed_export(&self, request: ExportRequest) -> Result<Arc<Exported>> {
        let kept = lock(&self.export).clone().filter(|(known, _)| *known == request);
        kept.map_or_else(|| self.prepare_export(request), |(_, exported)| Ok(exported))
    }

    pub fn start_scan(&self) -> Arc<Progress> {
        let progress = Arc::<Progress>::default();
        *lock(&self.progress) = Arc::clone(&progress);
        progress
    }

    pub fn progress(&self) -> Arc<Progress> {
        Arc::clone(&lock(&self.progress))
    }
}
