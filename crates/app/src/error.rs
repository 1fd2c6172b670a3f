//! Failures as the user meets them.

use offramp_store::date::BadDate;
use offramp_store::yaml::FileError;
use serde::Serialize;
use ts_rs::TS;

pub type Result<T> = std::result::Result<T, AppError>;

#[derive(Clone, Debug, Serialize, TS, thiserror::Error)]
#[error("{message} {next_step}")]
pub struct AppError {
    pub code: ErrorCode,
    /// The cause.
    pub message: String,
    pub next_step: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    PathNotFound,
    Unreadable,
    EmptyFolder,
    NotALog,
    BadSettings,
    BadDocument,
    CannotRun,
    Cancelled,
    UnknownSource,
    UnknownServer,
    UnknownId,
    UnknownRule,
    InvalidOwner,
    InvalidDate,
    InvalidReplacement,
    InvalidTicket,
    InvalidNote,
    InvalidAssignee,
    InvalidTemporaryMode,
    InvalidTrigger,
    InvalidReason,
    InvalidQuestions,
    InvalidTask,
    InvalidStatement,
    InvalidInventory,
    EmptyPlan,
    CannotUndo,
    Conflict,
    BadSavedScan,
    InvalidExport,
    NoPlan,
    OutsideRepository,
    Unwritable,
    Database,
}

impl AppError {
    pub fn new(code: ErrorCode, message: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self { code, message: message.into(), next_step: next_step.into() }
    }
}

impl From<BadDate> for AppError {
    fn from(error: BadDate) -> Self {
        Self::new(ErrorCode::InvalidDate, error.message, error.next_step)
    }
}

impl From<FileError> for AppError {
    fn from(error: FileError) -> Self {
        Self::new(ErrorCode::BadDocument, error.to_string(), error.next_step)
    }
}

pub(crate) fn unwritable(what: impl std::fmt::Display, error: &std::io::Error) -> AppError {
    use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let next_step = match error.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => "Free some space, and try again.",
        _ => "Choose a file in a folder that exists and that you may write to.",
    };
    AppError::new(ErrorCode::Unwritable, format!("{what} cannot be written: {error}."), next_step)
}
