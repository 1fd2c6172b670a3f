//! A folder that holds many repositories or saved scans.

use std::path::{Path, PathBuf};

use super::saved;
use crate::{AppError, ErrorCode, Input, Result, input};

/// As in `src/github.com/acme/invoices`.
const DEEPEST: usize = 3;
const CHOOSE_ABOVE: &str = "Choose the folder above the repositories.";

/// The inputs that one stands for, if it stands for many. A plain folder does when it lies in no
/// checkout and holds nothing but checkouts, or nothing but saved scans.
pub(super) fn spread(input: &Input) -> Result<Option<Vec<Input>>> {
    match input {
        Input::Each(folder) => repositories_in(folder).map(Some),
        Input::Path(path) if is_collection(path) => repositories_in(path).map(Some),
        _ => Ok(None),
    }
}

fn is_checkout(folder: &Path) -> bool {
    folder.join(".git").exists()
}

fn entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder)?.filter_map(|entry| {
        let entry = entry.ok().filter(|it| !it.file_name().to_string_lossy().starts_with('.'))?;
        Some(entry.path())
    });
    let mut paths: Vec<_> = entries.collect();
    paths.sort();
    Ok(paths)
}

fn is_collection(path: &Path) -> bool {
    let Ok(entries) = entries(path) else { return false };
    let is_inside = dunce::canonicalize(path).is_ok_and(|it| it.ancestors().any(is_checkout));
    let mut folders = entries.iter().filter(|entry| entry.is_dir()).peekable();
    let holds_checkouts =
        folders.peek().is_some() && folders.all(|it| !checkouts_in(it, DEEPEST).is_empty());
    let holds_scans =
        !entries.is_empty() && entries.iter().all(|entry| saved::is_saved_scan(entry));
    holds_scans || (holds_checkouts && !is_inside && !entries.iter().any(|it| input::is_code(it)))
}

fn checkouts_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    match (is_checkout(folder), depth) {
        (true, _) => vec![folder.to_owned()],
        (false, 0..=1) => Vec::new(),
        (false, _) => {
            let inner = entries(folder).into_iter().flatten().filter(|entry| entry.is_dir());
            inner.flat_map(|folder| checkouts_in(&folder, depth - 1)).collect()
        }
    }
}

/// Each saved scan in `folder`, and each folder in it or else the checkouts that that one holds.
pub(crate) fn repositories_in(folder: &Path) -> Result<Vec<Input>> {
    if folder.is_file() {
        let message = format!("{} is a file.", folder.display());
        return Err(AppError::new(ErrorCode::PathNotFound, message, CHOOSE_ABOVE));
    }
    let mut found = Vec::new();
    for entry in entries(folder).map_err(|error| input::unreadable(folder, &error))? {
        let inner = checkouts_in(&entry, DEEPEST);
        if !inner.is_empty() {
            found.extend(inner);
        } else if entry.is_dir() || saved::is_saved_scan(&entry) {
            found.push(entry);
        }
    }
    if found.is_empty() {
        let message = format!("{} holds no repository and no saved scan.", folder.display());
        return Err(AppError::new(ErrorCode::EmptyFolder, message, CHOOSE_ABOVE));
    }
    Ok(found.into_iter().map(Input::Path).collect())
}
