//! From a path that the user gave to a source.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use offramp_model::project::Project;
use offramp_model::source::{Facts, Source, Stamp};
use offramp_review::graph::Graph;
use offramp_scan::{Owners, ScanError};
use offramp_store::guide::is_guide;
use offramp_traffic::TrafficError;

use crate::desk::excerpt;
use crate::exporting::read_documents;
use crate::sources::saved;
use crate::{AppError, ErrorCode, Progress, Result};

const CODE_EXTENSIONS: [&str; 14] =
    ["py", "ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "go", "rs", "cs", "java", "kt"];

const STANDARD_INPUT: &str = "standard input";

#[derive(Clone, Debug)]
pub enum Input {
    /// A folder is a repository, and a file is a saved scan, the migration guide's documents, a
    /// host's settings or else a log.
    Path(PathBuf),
    /// A folder of repositories or saved scans, each a source of its own.
    Each(PathBuf),
    /// A log, or a folder of logs.
    Log(PathBuf),
    /// A log on standard input.
    Piped,
    /// A host's settings, or a folder that holds some as a repository does.
    Settings(PathBuf),
}

impl Input {
    /// Of [`Input::Each`], the caller reads the repositories that it stands for instead.
    pub(crate) fn read(&self, now: Timestamp, progress: &Progress) -> Result<Vec<Source>> {
        let Some(path) = self.path()? else { return Ok(vec![read_piped(now, progress)?]) };
        let source = match self {
            Self::Path(_) if saved::is_saved_scan(&path) => return saved::read(&path, now),
            Self::Path(_) if path.is_dir() => read_repository(path, now, progress).map(|it| it.0),
            Self::Path(_) if is_guide(&path) => read_documents(path, now, None),
            Self::Path(_) if offramp_traffic::is_settings_file(&path) => read_settings(path, now),
            Self::Settings(_) => read_settings(path, now),
            _ => read_logs(path, now, progress),
        };
        Ok(vec![source?])
    }

    /// Also notes what tells later whether the files have changed.
    pub(crate) fn read_to_keep(&self, now: Timestamp, progress: &Progress) -> Result<Vec<Source>> {
        let path = self.path()?;
        if let Some(path) = path.as_ref().filter(|path| path.to_str().is_none()) {
            let message = format!("The path {} is not UTF-8, and cannot be kept.", path.display());
            return Err(AppError::new(ErrorCode::Unreadable, message, "Rename it, and try again."));
        }
        let stamp = path.and_then(|path| stamp(&path));
        Ok(self
            .read(now, progress)?
            .into_iter()
            .map(|source| to_keep(source, stamp.clone()))
            .collect())
    }

    /// Fails where there is nothing at it.
    pub(crate) fn path(&self) -> Result<Option<PathBuf>> {
        let (Self::Path(given) | Self::Each(given) | Self::Log(given) | Self::Settings(given)) =
            self
        else {
            return Ok(None);
        };
        resolved(given).map(Some)
    }
}

pub(crate) fn resolved(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|error| unreadable(path, &error))
}

/// Reads stored sources anew, each as the kind of source that it was. They are one, or those of one
/// saved scan, which is read once. A piped log has no path to read.
pub(crate) fn read_again(
    sources: &[&Source],
    now: Timestamp,
    progress: &Progress,
) -> Vec<Result<Option<Source>>> {
    let first = sources[0];
    if is_piped(first) {
        return vec![Ok(None)];
    }
    let (path, stamp) = (first.path.clone(), stamp(&first.path));
    let fresh = match first.facts {
        _ if first.is_saved_scan => saved::read_again(&path, sources, now),
        Facts::Code { .. } => vec![read_repository(path, now, progress).map(|it| it.0)],
        Facts::Settings(_) => vec![read_settings(path, now)],
        Facts::Logs(_) => vec![read_logs(path, now, progress)],
        Facts::Inventory(_) => vec![read_documents(path, now, Some(first))],
    };
    fresh.into_iter().map(|fresh| Ok(Some(to_keep(fresh?, stamp.clone())))).collect()
}

fn stamp(path: &Path) -> Option<Stamp> {
    offramp_scan::stamp(path, offramp_traffic::settings_paths)
}

fn to_keep(mut source: Source, stamp: Option<Stamp>) -> Source {
    // A folder's stamp leaves out what git ignores, as logs often are.
    let is_stamped = source.path.is_file() || source.code().is_some();
    source.stamp = stamp.filter(|_| is_stamped);
    if source.code().is_some() && !source.is_saved_scan {
        let hash = |file: String| Some((excerpt::hash_of(&source.path, &file)?, file));
        source.file_hashes =
            cited_files(&source).filter_map(hash).map(|(hash, file)| (file, hash)).collect();
    }
    source
}

fn cited_files(source: &Source) -> impl Iterator<Item = String> + use<> {
    let graph = Graph::new(std::slice::from_ref(source), &[]);
    let servers = graph.servers.iter().map(|server| server.file.as_str());
    let files: Vec<_> = graph.cited_files().into_iter().chain(servers).map(str::to_owned).collect();
    files.into_iter()
}

/// Also gives its `offramp.yaml`, parsed.
pub(crate) fn read_repository(
    path: PathBuf,
    now: Timestamp,
    progress: &Progress,
) -> Result<(Source, Option<Project>)> {
    let project = offramp_store::project::read_text(&path)?;
    let parsed = project.as_deref().map(|text| crate::project::parse(&path, text)).transpose()?;
    let analysis = parsed.as_ref().map(|it| it.analysis.clone()).unwrap_or_default();
    let mut facts =
        offramp_scan::scan(&path, &analysis, progress).map_err(|error| match error {
            ScanError::Unreadable { path, source } => unreadable(&path, &source),
            ScanError::Cancelled => cancelled(),
            ScanError::Settings(_) => AppError::new(
                ErrorCode::Unreadable,
                format!("In {}, {error}.", path.display()),
                "Correct `analysis` in its offramp.yaml.",
            ),
            ScanError::Failed => AppError::new(
                ErrorCode::Unreadable,
                format!("The analyser failed on {}, which is a fault in Offramp.", path.display()),
                "Scan its packages one at a time, and report the one that fails.",
            ),
        })?;
    if facts.coverage.files_seen == 0 && facts.coverage.skipped.is_empty() {
        return Err(empty(&path, "a server's or host's source code"));
    }
    facts.repository.is_dirty = offramp_scan::is_dirty(&path);
    facts.repository.moment =
        facts.repository.commit.as_ref().and_then(|_| offramp_scan::moment(&path));
    let owners = Owners::read(&path, &facts.repository);
    let (key, name) = (facts.repository.key.clone(), facts.repository.name.clone());
    let settings = offramp_traffic::settings_in_repository(&path);
    let mut source =
        Source::new(key, name, path, now, Facts::Code { code: Box::new(facts), settings });
    source.project = project;
    if let Some(owners) = owners {
        let lines = cited_files(&source).map(|file| (owners.of(&file), file));
        source.owners =
            lines.filter(|it| !it.0.is_empty()).map(|(lines, file)| (file, lines)).collect();
    }
    Ok((source, parsed))
}

pub(crate) fn is_code(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_file() && CODE_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it))
}

fn read_logs(path: PathBuf, now: Timestamp, progress: &Progress) -> Result<Source> {
    if is_code(&path) {
        return Err(AppError::new(
            ErrorCode::NotALog,
            format!("{} is source code, and a single file is read as a log.", path.display()),
            "Give the repository's folder instead, so that calls can be followed across files.",
        ));
    }
    let logs = offramp_traffic::read_logs(&path, progress).map_err(traffic_error)?;
    Ok(Source::new(
        format!("log:{}", path.display()),
        last_part(&path),
        path,
        now,
        Facts::Logs(logs),
    ))
}

/// It has no path to be known by, so its key comes from its content.
fn read_piped(now: Timestamp, progress: &Progress) -> Result<Source> {
    let log = offramp_traffic::read_stream(STANDARD_INPUT, io::stdin().lock(), progress)
        .map_err(traffic_error)?;
    let key = format!("log:piped-{:08x}", log.trail.end);
    Ok(Source::new(key, STANDARD_INPUT.to_owned(), PathBuf::new(), now, Facts::Logs(vec![log])))
}

pub(crate) fn is_piped(source: &Source) -> bool {
    source.path.as_os_str().is_empty()
}

fn read_settings(path: PathBuf, now: Timestamp) -> Result<Source> {
    let files = if path.is_dir() {
        offramp_traffic::settings_in_repository(&path)
    } else {
        vec![offramp_traffic::read_settings(&path).map_err(traffic_error)?]
    };
    if files.is_empty() {
        let message = format!("No host's settings were found in {}.", path.display());
        return Err(AppError::new(
            ErrorCode::BadSettings,
            message,
            "Choose the file itself, such as .mcp.json.",
        ));
    }
    Ok(Source::new(
        format!("settings:{}", path.display()),
        last_part(&path),
        path,
        now,
        Facts::Settings(files),
    ))
}

/// Stands in for the stdio server that `program` starts, and returns its exit code.
pub fn record(output: &Path, program: &OsStr, arguments: &[OsString]) -> Result<i32> {
    offramp_traffic::record(output, program, arguments).map_err(traffic_error)
}

fn traffic_error(error: TrafficError) -> AppError {
    let (code, next_step) = match &error {
        TrafficError::Unreadable { path, source } => return unreadable(path, source),
        TrafficError::EmptyFolder { path } => return empty(path, "the logs"),
        TrafficError::Cancelled => return cancelled(),
        TrafficError::BadSettings { next_step, .. } => (ErrorCode::BadSettings, *next_step),
        TrafficError::CannotRun { .. } => {
            (ErrorCode::CannotRun, "Check the command after `--`. A host may need its full path.")
        }
    };
    AppError::new(code, format!("{error}."), next_step)
}

pub(crate) fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> AppError {
    let path = path.display();
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => AppError::new(
            ErrorCode::PathNotFound,
            format!("{path} does not exist."),
            "Check the path: it should be a repository's folder, a log or a host's settings.",
        ),
        kind => AppError::new(
            ErrorCode::Unreadable,
            format!("{path} cannot be read: {error}."),
            match kind {
                ErrorKind::InvalidInput => "Save what it gives to a file, and give that.",
                _ => "Check its permissions.",
            },
        ),
    }
}

fn empty(path: &Path, wanted: &str) -> AppError {
    AppError::new(
        ErrorCode::EmptyFolder,
        format!("{} is empty, or all of its files are hidden or ignored.", path.display()),
        format!("Choose the folder that holds {wanted}."),
    )
}

pub(crate) fn cancelled() -> AppError {
    AppError::new(ErrorCode::Cancelled, "The scan was cancelled.", "Nothing was changed.")
}
