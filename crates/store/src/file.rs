//! Replacing a file so that a full disk or a crash leaves the old one whole.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// What is no plain file, such as a link or a terminal, is written to as it is.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let earlier = path.symlink_metadata().ok();
    match &earlier {
        Some(it) if !it.is_file() => return std::fs::write(path, bytes),
        Some(it) if it.permissions().readonly() => {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        _ => {}
    }
    let mut draft = draft_beside(path)?;
    earlier.map_or(Ok(()), |it| draft.as_file().set_permissions(it.permissions()))?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft.into_temp_path().persist(path)?)
}

/// An empty file with the usual permissions, which is removed unless it is given another name.
pub(crate) fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    tempfile::Builder::new().prefix(".offramp.").make_in(folder, |it| File::create_new(it))
}
