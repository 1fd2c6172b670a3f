//! From a source tree to facts.
//!
//! `survey` reads the tree, `eval` runs its code on abstract values with `knowledge` standing in
//! for libraries, and `tracing` decides what to run and turns the result into facts.

mod effects;
mod eval;
mod knowledge;
mod owners;
mod survey;
mod tracing;

use std::path::{Path, PathBuf};

use offramp_model::Progress;
use offramp_model::analysis::Settings;
use offramp_model::code::CodeFacts;

pub use owners::Owners;
pub use survey::git::{is_dirty, moment};
pub use survey::stamp::{is_unchanged, stamp};

#[derive(Debug, thiserror::Error)]
pub enum ScanError {
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: std::io::Error },
    #[error("the analysis settings cannot be used: {0}")]
    Settings(String),
    #[error("the scan was cancelled")]
    Cancelled,
    /// A fault of the analyser's own. The window and the other sources outlive it.
    #[error("the analyser failed")]
    Failed,
}

/// Reads the repository in the folder `root`. A file that cannot be analysed is a gap in the
/// result's coverage, not an error.
pub fn scan(root: &Path, settings: &Settings, progress: &Progress) -> Result<CodeFacts, ScanError> {
    let unreadable = |source| ScanError::Unreadable { path: root.into(), source };
    let survey = survey::Survey::of(root, settings, progress)?;
    let facts = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(offramp_syntax::STACK_BYTES);
        let analysis = thread.spawn_scoped(scope, || tracing::analyse(&survey, progress))?;
        Ok(analysis.join().map_err(|_| ScanError::Failed))
    });
    if progress.is_cancelled() { Err(ScanError::Cancelled) } else { facts.map_err(unreadable)? }
}
