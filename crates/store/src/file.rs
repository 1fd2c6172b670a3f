//! Replacing a file so that a full disk or a crash leaves the old one whole.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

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
    let draft = path.with_file_name(format!(".offramp.{}", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let permissions = earlier.map_or(Ok(()), |it| file.set_permissions(it.permissions()));
    let written = permissions.and_then(|()| file.write_all(bytes)).and_then(|()| file.sync_all());
    written
        .and_then(|()| std::fs::rename(&draft, path))
        .inspect_err(|_| drop(std::fs::remove_file(&draft)))
}
