//! Tells cheaply that a scan would find what the last one found.

use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::{Duration, SystemTime};

use offramp_model::source::Stamp;

/// A file that is written twice within a file system's tick keeps its time.
const COARSEST_TICK: Duration = Duration::from_secs(2);

/// Stamps a file, or what a scan of a folder sees and the paths that `also` finds in it. A folder's
/// own time moves when an entry comes or goes, so nothing has to be listed again. There is no stamp
/// while something is too fresh to be told from its next change.
pub fn stamp(path: &Path, also: impl FnOnce(&Path) -> Vec<String>) -> Option<Stamp> {
    let mut paths = Vec::new();
    if path.is_dir() {
        let tree = super::walk::tree(path).ok()?;
        let skipped = tree.skipped.into_iter().map(|it| it.file);
        // The index says which ignored files are tracked all the same.
        let others = skipped.chain([".git/index".to_owned()]).filter(|it| path.join(it).exists());
        paths = [tree.folders, tree.paths, others.collect(), also(path)].concat();
    }
    let paths = paths.join("\n");
    Some(Stamp { digest: digest(path, &paths)?, paths })
}

pub fn is_unchanged(path: &Path, stamp: &Stamp) -> bool {
    digest(path, &stamp.paths) == Some(stamp.digest)
}

fn digest(root: &Path, paths: &str) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    if root.is_dir() {
        let repository = super::git::identify(root, None);
        (repository.key, repository.commit, repository.branch).hash(&mut hasher);
    }
    let settled = SystemTime::now() - COARSEST_TICK;
    for path in paths.split('\n') {
        let metadata = if path.is_empty() { root.metadata() } else { root.join(path).metadata() };
        let metadata = metadata.ok()?;
        let modified = metadata.modified().ok().filter(|time| *time < settled)?;
        (metadata.len(), modified, changed(&metadata)).hash(&mut hasher);
    }
    Some(hasher.finish())
}

/// Also moves when a copy keeps the time of its original, or when permissions change.
#[cfg(unix)]
fn changed(metadata: &Metadata) -> impl Hash {
    use std::os::unix::fs::MetadataExt;
    (metadata.ctime(), metadata.ctime_nsec())
}

#[cfg(not(unix))]
fn changed(metadata: &Metadata) -> impl Hash {
    metadata.created().ok()
}
