//! Native dialogs, the browser, the editor and the window itself. The page never names a file to
//! write or a program to run.

use std::path::PathBuf;

use offramp_app::desk::{Editors, Preferences, WebLink};
use offramp_app::{AppError, ErrorCode, Evidence, Result, save};
use tauri::{AppHandle, Window};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};

use crate::commands::{Reply, Shared, in_background};
use crate::session::Session;

pub fn dialog(window: &Window, title: &str) -> FileDialogBuilder<tauri::Wry> {
    let dialog = window.dialog().file().set_parent(window).set_title(title);
    // GTK would start in "Recent", which is empty for folders and takes no typed path.
    match std::env::home_dir() {
        Some(home) if cfg!(target_os = "linux") => dialog.set_directory(home),
        _ => dialog,
    }
}

pub fn local(chosen: Option<FilePath>) -> Option<PathBuf> {
    chosen?.into_path().ok()
}

fn all_local(chosen: Option<Vec<FilePath>>) -> Vec<PathBuf> {
    chosen.into_iter().flatten().filter_map(|path| path.into_path().ok()).collect()
}

/// Nothing when the user closed the dialog.
pub fn ask_where(window: &Window, title: &str, file_name: &str) -> Option<PathBuf> {
    local(dialog(window, title).set_file_name(file_name).blocking_save_file())
}

/// Returns where the bytes went, or nothing when the user closed the dialog.
pub fn save_as(window: &Window, title: &str, name: &str, bytes: &[u8]) -> Result<Option<PathBuf>> {
    ask_where(window, title, name).map(|path| save(&path, bytes).map(|()| path)).transpose()
}

#[tauri::command(async)]
pub fn choose_folders(window: Window) -> Vec<PathBuf> {
    all_local(dialog(&window, "Choose folders").blocking_pick_folders())
}

#[tauri::command(async)]
pub fn choose_files(window: Window) -> Vec<PathBuf> {
    all_local(dialog(&window, "Choose files").blocking_pick_files())
}

#[tauri::command(async)]
pub fn open_link(address: String) -> Reply<()> {
    let link = WebLink::parse(&address)?;
    Ok(open::that_detached(&link).map_err(|error| {
        let message = format!("No browser could open {address}: {error}.");
        AppError::new(ErrorCode::CannotRun, message, "Set a default browser.")
    })?)
}

fn installed_editors(session: &Session) -> Editors {
    Editors::installed(Preferences::read(&session.preferences).editor.as_deref())
}

#[tauri::command(async)]
pub fn editors(session: Shared<'_>) -> Editors {
    installed_editors(&session)
}

#[tauri::command]
pub async fn prefer_editor(session: Shared<'_>, name: String) -> Reply<()> {
    in_background(session, |it| Preferences::change(&it.preferences, |it| it.editor = Some(name)))
        .await
}

#[tauri::command]
pub async fn open_in_editor(session: Shared<'_>, evidence: Evidence) -> Reply<()> {
    in_background(session, move |session| {
        installed_editors(session).open(&session.shown()?.source_file(&evidence)?, evidence.line)
    })
    .await
}

#[tauri::command]
pub fn set_full_screen(window: Window, on: bool) -> Reply<()> {
    Ok(window.set_fullscreen(on)?)
}

#[tauri::command]
pub fn quit(app: AppHandle) {
    app.exit(0);
}
