//! An export stays on this side. The page gets its start, and then asks for what it has shown.

use std::path::PathBuf;

use offramp_app::desk::ExportPreview;
use offramp_app::view::{ExportRequest, FORMATS, FormatView, Receipt};
use tauri::Window;

use crate::commands::{Reply, Shared, in_background};
use crate::desktop::save_as;

#[tauri::command]
pub fn formats() -> &'static [FormatView] {
    FORMATS
}

#[tauri::command]
pub async fn preview_export(session: Shared<'_>, request: ExportRequest) -> Reply<ExportPreview> {
    in_background(session, |session| Ok(session.prepare_export(request)?.as_ref().into())).await
}

/// For the clipboard, which only the page can write to.
#[tauri::command]
pub async fn whole_export(session: Shared<'_>, request: ExportRequest) -> Reply<(String, Receipt)> {
    in_background(session, |session| {
        let exported = session.previewed_export(request)?;
        Ok((exported.text.clone(), exported.receipt.clone()))
    })
    .await
}

/// Nothing when the user closed the dialog.
#[tauri::command]
pub async fn save_export(
    window: Window,
    session: Shared<'_>,
    request: ExportRequest,
) -> Reply<Option<PathBuf>> {
    in_background(session, move |session| {
        let export = session.previewed_export(request)?;
        let path = save_as(&window, "Save the export", &export.file_name, export.text.as_bytes())?;
        if path.is_some() {
            session.shown()?.mark_exported(&export.receipt)?;
        }
        Ok(path)
    })
    .await
}
