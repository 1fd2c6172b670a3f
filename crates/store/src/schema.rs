//! Opening a file, and bringing its schema up to date.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, MAIN_DB, OpenFlags, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use crate::{Result, StoreError};

const MIGRATIONS: &[M] = &[M::up(include_str!("../migrations/001_workspace.sql"))];
const APPLICATION_ID: i64 = 0x4F46_5250;
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) fn connect(path: &Path) -> Result<Connection> {
    connect_with(path, MIGRATIONS)
}

fn connect_with(path: &Path, migrations: &[M]) -> Result<Connection> {
    let has_log = beside(path, "-wal").exists();
    let mut connection = open(path, has_log)?;
    let version = inspect(&mut connection, migrations).inspect_err(|_| {
        // Closing would write what the log holds into a file that is to be left as it is.
        _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log);
    })?;
    if version < migrations.len() {
        check_writable(&connection)?;
        if version > 0 {
            back_up(&connection, path, version)?;
        }
        migrate(&mut connection, migrations)?;
    }
    // SQLite does not wait to change the mode. The old one is as safe, and the next open tries again.
    match connection.pragma_update(None, "journal_mode", "WAL").map_err(StoreError::from) {
        Ok(()) | Err(StoreError::Busy | StoreError::ReadOnly) => Ok(connection),
        Err(error) => Err(error),
    }
}

fn open(path: &Path, has_log: bool) -> Result<Connection> {
    let metadata = path.metadata().ok();
    if metadata.as_ref().is_some_and(|it| !it.is_file()) {
        return Err(StoreError::Unavailable("it is not a plain file".to_owned()));
    }
    let mut connection = Connection::open(path)?;
    if metadata.is_some_and(|it| it.permissions().readonly()) || connection.is_readonly(MAIN_DB)? {
        // A reader would start a log that it cannot remove, and that blocks writers for good.
        let escaped = path.as_os_str().as_encoded_bytes().iter().map(|it| format!("%{it:02x}"));
        let address = format!("file:{}?immutable={}", String::from_iter(escaped), !has_log);
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        connection = Connection::open_with_flags(address, flags)?;
    }
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.pragma_update(None, "foreign_keys", true)?;
    Ok(connection)
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// Only reads. Gives the schema's version, and fails unless the file is a sound workspace.
fn inspect(connection: &mut Connection, migrations: &[M]) -> Result<usize> {
    let reader = connection.transaction_with_behavior(TransactionBehavior::Deferred)?;
    let tables: i64 = reader.query_row("SELECT count(*) FROM sqlite_schema", [], |it| it.get(0))?;
    let application: i64 = reader.pragma_query_value(None, "application_id", |it| it.get(0))?;
    if tables > 0 && application != APPLICATION_ID {
        return Err(StoreError::Foreign);
    }
    let version = version(&reader, migrations)?;
    let health: String = reader.query_row("PRAGMA quick_check(1)", [], |it| it.get(0))?;
    if health != "ok" {
        return Err(StoreError::Damaged("it fails SQLite's integrity check".to_owned()));
    }
    Ok(version)
}

fn back_up(connection: &Connection, path: &Path, old: usize) -> Result<()> {
    // This lock keeps another process from migrating the file while it is copied.
    let mut other = open(path, true)?;
    let lock = other.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if lock.pragma_query_value(None, "user_version", |it| it.get::<_, i64>(0))? == old as i64 {
        copy(connection, &beside(path, &format!(".schema-{old}.backup")))?;
    }
    Ok(())
}

/// All that are due take effect together, or none does.
fn migrate(connection: &mut Connection, migrations: &[M]) -> Result<()> {
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    let Err(error) = Migrations::from_slice(migrations).to_latest(connection) else {
        return Ok(());
    };
    match error {
        // It also fails when another process has just done the same.
        _ if inspect(connection, migrations)? == migrations.len() => Ok(()),
        rusqlite_migration::Error::RusqliteError { err, .. } => Err(err.into()),
        other => Err(StoreError::Unavailable(other.to_string())),
    }
}

/// A copy that cannot be finished leaves no file that could be taken for one.
pub(crate) fn copy(connection: &Connection, to: &Path) -> Result<()> {
    let draft = crate::file::draft_beside(to)?.into_temp_path();
    connection.execute("VACUUM INTO ?", [draft.to_string_lossy()])?;
    Ok(draft.persist(to).map_err(std::io::Error::from)?)
}

pub(crate) fn check_writable(connection: &Connection) -> Result<()> {
    if connection.is_readonly(MAIN_DB)? { Err(StoreError::ReadOnly) } else { Ok(()) }
}

pub(crate) fn check_version(connection: &Connection) -> Result<()> {
    version(connection, MIGRATIONS).map(drop)
}

fn version(connection: &Connection, migrations: &[M]) -> Result<usize> {
    let version: i64 = connection.pragma_query_value(None, "user_version", |it| it.get(0))?;
    usize::try_from(version).ok().filter(|&it| it <= migrations.len()).ok_or(StoreError::Newer)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RENAME: &str = "ALTER TABLE links RENAME COLUMN server TO target;";

    /// A workspace of today's schema with one link, and the path that its backup would have.
    fn workspace(folder: &Path) -> (PathBuf, PathBuf) {
        let path = folder.join("workspace.db");
        let connection = connect(&path).expect("a workspace");
        connection.execute("INSERT INTO links VALUES ('bills', 'billing')", []).expect("a link");
        (path, folder.join(format!("workspace.db.schema-{}.backup", MIGRATIONS.len())))
    }

    fn upgrade(path: &Path, sql: &str) -> Result<Connection> {
        connect_with(path, &[MIGRATIONS, &[M::up(sql)]].concat())
    }

    fn link(connection: Result<Connection>, column: &str) -> String {
        let query = format!("SELECT {column} FROM links");
        connection.expect("a workspace").query_row(&query, [], |it| it.get(0)).expect("a link")
    }

    #[test]
    fn a_migration_leaves_a_backup_that_the_older_release_opens() {
        let folder = tempfile::tempdir().unwrap();
        let (path, backup) = workspace(folder.path());
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| assert_eq!(link(upgrade(&path, RENAME), "target"), "billing"));
            }
        });
        assert!(matches!(connect(&path), Err(StoreError::Newer)));
        assert_eq!(link(connect(&backup), "server"), "billing");
    }

    #[test]
    fn a_migration_that_fails_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let (path, _) = workspace(folder.path());
        assert!(upgrade(&path, &format!("{RENAME} DROP TABLE no_such_table;")).is_err());
        assert_eq!(link(connect(&path), "server"), "billing");
    }

    #[test]
    fn with_no_backup_there_is_no_migration() {
        let folder = tempfile::tempdir().unwrap();
        let (path, backup) = workspace(folder.path());
        std::fs::create_dir(backup).unwrap();
        assert!(upgrade(&path, RENAME).is_err());
        assert_eq!(link(connect(&path), "server"), "billing");
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}
