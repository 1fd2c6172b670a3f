//! What a command answers, and how that leaves the process.

use std::io::{self, ErrorKind, Write};

use offramp_app::{AppError, ErrorCode, Result};
use serde::Serialize;

#[derive(Default)]
pub struct Reply {
    /// For standard output.
    pub output: String,
    /// For standard error.
    pub aside: String,
    pub status: Status,
}

/// The exit code.
#[derive(Clone, Copy, Default)]
pub enum Status {
    #[default]
    Done = 0,
    GateFailed = 1,
    Failed = 2,
    Incomplete = 3,
}

impl From<String> for Reply {
    fn from(output: String) -> Self {
        Self { output, ..Self::default() }
    }
}

pub fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string_pretty(value).map(|json| json + "\n").map_err(|error| {
        let message = format!("The result cannot be written as JSON: {error}.");
        AppError::new(ErrorCode::Unwritable, message, "Use --format text.")
    })
}

/// Whether all of it was taken. A reader such as `head` may stop early, and that is no fault.
pub fn print(output: &str) -> Result<bool> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(output.as_bytes()).and(stdout.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(error) => {
            let message = format!("The output could not be written: {error}.");
            Err(AppError::new(ErrorCode::Unwritable, message, "Check where it is sent."))
        }
    }
}
