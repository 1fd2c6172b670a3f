//! The map's and the meeting's calls.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use offramp_app::mapping::view::{
    Agenda, MapHit, MapQuery, MapView, MeetingRecord, Minutes, Sitting, Slide, TakeAway,
    TakeAwayFile,
};
use offramp_app::{Result, Snapshot};
use tauri::Window;

use crate::commands::{Reply, Shared, in_background};
use crate::desktop::save_as;

async fn look<T: Send + 'static>(
    session: Shared<'_>,
    at: impl FnOnce(Arc<Snapshot>) -> Result<T> + Send + 'static,
) -> Reply<T> {
    in_background(session, |session| at(session.shown()?.snapshot()?)).await
}

#[tauri::command]
pub async fn map(session: Shared<'_>, query: MapQuery) -> Reply<MapView> {
    look(session, move |snapshot| snapshot.map(&query)).await
}

#[tauri::command]
pub async fn search_map(session: Shared<'_>, text: String) -> Reply<Vec<MapHit>> {
    look(session, move |snapshot| Ok(snapshot.search_map(&text))).await
}

#[tauri::command]
pub async fn meeting_agenda(session: Shared<'_>, sitting: Sitting) -> Reply<Agenda> {
    look(session, move |snapshot| snapshot.meeting_agenda(&sitting)).await
}

#[tauri::command]
pub async fn slide(session: Shared<'_>, id: String, since: Timestamp) -> Reply<Slide> {
    look(session, move |snapshot| snapshot.slide(&id, since)).await
}

#[tauri::command]
pub async fn record_decision(session: Shared<'_>, record: MeetingRecord) -> Reply<()> {
    in_background(session, move |session| session.shown()?.record(&record)).await
}

#[tauri::command]
pub async fn minutes(session: Shared<'_>, sitting: Sitting) -> Reply<Minutes> {
    look(session, move |snapshot| snapshot.minutes(&sitting)).await
}

#[tauri::command]
pub async fn take_away(session: Shared<'_>, what: TakeAway) -> Reply<TakeAwayFile> {
    look(session, move |snapshot| snapshot.take_away(&what)).await
}

/// `png` is a map that the page has turned into pixels, and takes the place of its SVG.
#[tauri::command]
pub async fn save_take_away(
    window: Window,
    session: Shared<'_>,
    what: TakeAway,
    png: Option<Vec<u8>>,
) -> Reply<Option<PathBuf>> {
    look(session, move |snapshot| {
        let TakeAwayFile { text, file_name } = snapshot.take_away(&what)?;
        match png {
            Some(png) => save_as(&window, "Save", &file_name.replace(".svg", ".png"), &png),
            None => save_as(&window, "Save", &file_name, text.as_bytes()),
        }
    })
    .await
}
