//! What Offramp keeps: one SQLite file that the window and the command share.

mod columns;
mod file;
pub mod guide;
mod history;
mod items;
pub mod project;
mod records;
mod schema;
mod sources;
pub mod yaml;

use std::path::Path;

pub use offramp_model::date;
use rusqlite::{
    CachedStatement, Connection, ErrorCode, OpenFlags, Params, Row, TransactionBehavior,
};
use serde::de::DeserializeOwned;

use columns::Json;
pub use file::replace_file;
pub use sources::{SourceRow, SourcesRevision, in_order};

/// SQLite's default.
const MOST_LOGGED_PAGES: u32 = 1000;

pub type Result<T> = std::result::Result<T, StoreError>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("it is damaged, or is not a database ({0})")]
    Damaged(String),
    #[error("it is another program's database")]
    Foreign,
    #[error("a newer Offramp wrote it")]
    Newer,
    #[error("another program has kept it locked")]
    Busy,
    #[error("another change went first")]
    GaveWay,
    #[error("it or its folder is read-only")]
    ReadOnly,
    #[error("the disk is full, or cannot be written to ({0})")]
    Full(String),
    #[error("{0}")]
    Unavailable(String),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        let is_garbled = matches!(error, rusqlite::Error::FromSqlConversionFailure(..));
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Busy,
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
                Self::Damaged(error.to_string())
            }
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Self::Full(error.to_string()),
            _ if is_garbled => Self::Damaged(error.to_string()),
            _ => Self::Unavailable(error.to_string()),
        }
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}

/// Asks SQLite, because closing a file that was opened any other way drops this process's locks on it.
pub fn is_database(path: &Path) -> bool {
    let has_tables = |connection: Connection| {
        connection.query_row("SELECT count(*) > 0 FROM sqlite_schema", [], |row| row.get(0))
    };
    let read_only = || Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY);
    path.is_file() && read_only().and_then(has_tables).unwrap_or(false)
}

/// Moves the write-ahead log into the file, and holds up no reader or writer. If it fails, a later
/// change does the same.
pub fn checkpoint(path: &Path) {
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE);
    _ = connection.and_then(|it| it.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(())));
}

pub struct Store {
    connection: Connection,
}

/// The store as of one moment. What is done through it takes effect whole, or not at all.
pub struct Transaction<'a> {
    inner: rusqlite::Transaction<'a>,
    /// Whether to make room for someone else.
    is_wanted: &'a dyn Fn() -> bool,
}

impl Store {
    /// Creates the file and its folder if need be. A file that is not a usable workspace is left
    /// as it is.
    pub fn open(path: &Path) -> Result<Self> {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder)?;
        }
        Ok(Self { connection: schema::connect(path)? })
    }

    /// Neither waits for a writer nor holds one up.
    pub fn read(&mut self) -> Result<Transaction<'_>> {
        self.begin(TransactionBehavior::Deferred)
    }

    /// Waits for other writers first, so that what it reads stays true until it is committed.
    pub fn write(&mut self) -> Result<Transaction<'_>> {
        schema::check_writable(&self.connection)?;
        self.connection.pragma_update(None, "wal_autocheckpoint", MOST_LOGGED_PAGES)?;
        self.begin(TransactionBehavior::Immediate)
    }

    /// Like [`Store::write`], but its next statement fails with [`StoreError::GaveWay`] once
    /// `is_wanted` says so. What it logs is left for [`checkpoint`] to move into the file.
    pub fn write_giving_way<'a>(
        &'a mut self,
        is_wanted: &'a dyn Fn() -> bool,
    ) -> Result<Transaction<'a>> {
        let transaction = self.write()?;
        transaction.inner.pragma_update(None, "wal_autocheckpoint", 0)?;
        Ok(Transaction { is_wanted, ..transaction })
    }

    /// Writes a consistent copy to a new file, while others go on working.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        schema::copy(&self.connection, path)
    }

    fn begin(&mut self, behavior: TransactionBehavior) -> Result<Transaction<'_>> {
        let transaction = self.connection.transaction_with_behavior(behavior)?;
        // A newer Offramp may have migrated the file while this one had it open.
        schema::check_version(&transaction)?;
        Ok(Transaction { inner: transaction, is_wanted: &|| false })
    }
}

impl Transaction<'_> {
    /// Dropping the transaction instead undoes it.
    pub fn commit(self) -> Result<()> {
        Ok(self.inner.commit()?)
    }

    /// Differs whenever anything in the store may.
    pub fn version(&self) -> Result<(i64, u64)> {
        let of_others = self.inner.pragma_query_value(None, "data_version", |row| row.get(0))?;
        Ok((of_others, self.inner.total_changes()))
    }

    fn prepare(&self, statement: &str) -> Result<CachedStatement<'_>> {
        if (self.is_wanted)() {
            return Err(StoreError::GaveWay);
        }
        Ok(self.inner.prepare_cached(statement)?)
    }

    fn rows<T, All: FromIterator<T>>(
        &self,
        query: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<All> {
        let mut query = self.prepare(query)?;
        Ok(query.query_map(parameters, read)?.collect::<rusqlite::Result<_>>()?)
    }

    /// The JSON in the first column of each row.
    fn documents<T: DeserializeOwned>(
        &self,
        query: &str,
        parameters: impl Params,
    ) -> Result<Vec<T>> {
        self.rows(query, parameters, |row| Ok(row.get::<_, Json<T>>(0)?.0))
    }

    fn run(&self, statement: &str, parameters: impl Params) -> Result<()> {
        self.prepare(statement)?.execute(parameters)?;
        Ok(())
    }
}
