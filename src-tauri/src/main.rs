//! The window: a thin shell that passes the page's calls to `offramp-app`.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod desktop;
mod exporting;
mod mapping;
mod session;
mod sources;
mod workspaces;

use std::path::PathBuf;
use std::sync::Arc;

use clap::Parser;
use tauri::Manager;
use tauri_plugin_window_state::StateFlags;

use session::Session;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Opens Offramp's window.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Repositories, logs, hosts' settings, saved scans and inventories to add to the workspace
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The workspace's file [default: the one that was opened last, at first in your data folder]
    #[arg(long, env = "OFFRAMP_DB", value_name = "FILE")]
    db: Option<PathBuf>,
}

fn main() -> tauri::Result<()> {
    let Arguments { paths, db } = Arguments::parse();
    // Full screen is left out: it belongs to a meeting, and ends with it.
    let remembered = StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED;
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_window_state::Builder::new().with_state_flags(remembered).build())
        .setup(|app| {
            let preferences = app.path().app_config_dir()?.join("preferences.json");
            app.manage(Arc::new(Session::new(preferences, db, paths)));
            Ok(())
        })
        .on_window_event(sources::on_window_event)
        .invoke_handler(tauri::generate_handler![
            commands::overview,
            commands::detail,
            commands::excerpt,
            commands::assess,
            commands::what_if,
            commands::order_of_work,
            commands::statements,
            commands::state,
            commands::confirm,
            commands::withdraw,
            commands::plans,
            commands::plan,
            commands::plan_choices,
            commands::set_plan,
            commands::edit_plans,
            commands::clear_plan,
            commands::settle,
            commands::timeline,
            commands::trend,
            commands::history,
            commands::undo,
            commands::changes,
            commands::mark_reviewed,
            commands::preview_plan_file,
            commands::write_plan_file,
            commands::choose,
            commands::mark_exported,
            commands::remove,
            commands::link,
            commands::unlink,
            exporting::formats,
            exporting::preview_export,
            exporting::whole_export,
            exporting::save_export,
            sources::has_waiting_paths,
            sources::add_waiting_paths,
            sources::add,
            sources::add_inventory,
            sources::refresh,
            sources::scan_progress,
            sources::cancel_scan,
            workspaces::other_workspaces,
            workspaces::open_workspace,
            workspaces::create_workspace,
            workspaces::back_up_workspace,
            workspaces::open_example,
            workspaces::leave_example,
            desktop::choose_folders,
            desktop::choose_files,
            desktop::open_link,
            desktop::editors,
            desktop::prefer_editor,
            desktop::open_in_editor,
            desktop::set_full_screen,
            desktop::quit,
            mapping::map,
            mapping::search_map,
            mapping::meeting_agenda,
            mapping::slide,
            mapping::record_decision,
            mapping::minutes,
            mapping::take_away,
            mapping::save_take_away,
        ])
        .run(tauri::generate_context!())
}
