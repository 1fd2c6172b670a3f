//! Runs the real binary on real folders and a real database.

mod bad_input;
mod documents;
mod exporting;
mod gate;
mod harness;
mod help;
mod history;
#[cfg(target_os = "linux")]
mod hostile;
#[cfg(target_os = "linux")]
mod hostile_documents;
mod identity;
mod joining;
mod mapping;
mod plan_file;
mod planning;
mod refreshing;
mod reviewing;
mod scanning;
mod sharing;
mod sources;
#[cfg(target_os = "linux")]
mod stored_data;
#[cfg(target_os = "linux")]
mod terminal;
