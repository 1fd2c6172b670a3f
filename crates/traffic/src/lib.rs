//! From logs and hosts' settings to facts, and the recorder that makes a log.
//!
//! Bytes become records (`split`), a record is unwrapped to what it holds (`formats`), a JSON-RPC
//! message loses its content (`decode`), messages become operations (`correlate`), and operations
//! are counted by shape (`ledger`).

mod advice;
mod correlate;
mod decode;
mod formats;
mod json;
mod ledger;
mod limits;
mod message;
mod recorder;
mod settings;
mod skim;
mod source;
mod split;

use std::path::PathBuf;

pub use recorder::record;
pub use settings::{is_settings_file, read_settings, settings_in_repository, settings_paths};
pub use source::{read_logs, read_stream};

#[derive(Debug, thiserror::Error)]
pub enum TrafficError {
    #[error("{} cannot be read: {source}", path.display())]
    Unreadable { path: PathBuf, source: std::io::Error },
    #[error("{} holds no files", path.display())]
    EmptyFolder { path: PathBuf },
    #[error("{} cannot be used as a host's settings: {cause}", path.display())]
    BadSettings { path: PathBuf, cause: String, next_step: &'static str },
    #[error("Offramp cannot run {program}: {source}")]
    CannotRun { program: String, source: std::io::Error },
    #[error("reading the log was cancelled")]
    Cancelled,
}
