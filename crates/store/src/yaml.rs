//! The one way in for YAML that people write.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
pub use serde_saphyr::Spanned;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error, MessageFormatter, UserMessageFormatter};

pub(crate) const MOST_MEGABYTES: u64 = 10;
const MOST_DEPTH: usize = 256;
/// As many as fit in the largest file.
const MOST_NODES: usize = (MOST_MEGABYTES << 20) as usize;
/// For the deepest file, in a debug build. It is reserved, not used.
const STACK_BYTES: usize = 32 << 20;
const ODD_SPACES: [&str; 2] = [":\u{a0}", ":\u{3000}"];

/// What is wrong with a file, and where.
#[derive(Debug, thiserror::Error)]
pub struct FileError {
    pub path: PathBuf,
    pub line: Option<u64>,
    /// Starts in lower case, to follow the place.
    pub cause: String,
    pub next_step: &'static str,
}

impl FileError {
    /// For a value that is well-formed but wrong. [`Spanned`] gives a value's line.
    pub fn at(path: &Path, line: Option<u64>, cause: impl Into<String>) -> Self {
        let next_step = "Correct the file, and try again. Nothing was changed.";
        Self { path: path.to_owned(), line, cause: cause.into(), next_step }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(formatter, "{}{line}: {}.", self.path.display(), self.cause.trim_end_matches('.'))
    }
}

/// A file's text as it is, with any byte order mark.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let refuse = |cause, next_step| FileError { next_step, ..FileError::at(path, None, cause) };
    let (most, mut bytes) = (MOST_MEGABYTES << 20, Vec::new());
    let length = File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
    match length {
        Err(error) => Err(refuse(format!("it cannot be read: {error}"), "Check its permissions.")),
        Ok(length) if length as u64 > most => Err(refuse(
            format!("it is larger than {MOST_MEGABYTES} MB"),
            "Split it, or check that it is the right file.",
        )),
        Ok(_) => String::from_utf8(bytes)
            .map_err(|_| refuse("it is not UTF-8 text".to_owned(), "Save it as UTF-8.")),
    }
}

/// Every document in `text` that is not empty. `path` is only for messages.
pub fn parse<T: DeserializeOwned + Send>(path: &Path, text: &str) -> Result<Vec<T>, FileError> {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let parsed = std::thread::scope(|scope| {
        thread.spawn_scoped(scope, || parse_here(path, text)).ok()?.join().ok()
    });
    parsed.unwrap_or_else(|| Err(FileError::at(path, None, "the YAML reader failed on it")))
}

fn parse_here<T: DeserializeOwned>(path: &Path, text: &str) -> Result<Vec<T>, FileError> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        // The ratio refuses harmless files, and the other limits stop an alias bomb.
        budget: serde_saphyr::budget! {
            enforce_alias_anchor_ratio: false,
            // A fleet's reviews are a document each.
            max_documents: MOST_NODES,
            max_nodes: MOST_NODES,
            max_events: 2 * MOST_NODES,
            max_depth: MOST_DEPTH,
            flow_nesting_limit: MOST_DEPTH + 1,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: 100_000 },
    };
    serde_saphyr::from_str_multiple_with_options(text, options)
        .map_err(|error| explained(path, text, &error))
}

/// The parser names what it tripped over, which is often not the slip that a person made.
fn explained(path: &Path, text: &str, error: &Error) -> FileError {
    let line = error.location().map(|location| location.line());
    let find = |test: fn(&str) -> bool| text.lines().zip(1..).find(|it| test(it.0)).map(|it| it.1);
    if let Some(at) = find(|it| it.starts_with("<<<<<<< ")) {
        return FileError::at(path, Some(at), "git has left the marks of a merge conflict here");
    }
    // Text from a web page or a Japanese keyboard looks right, and YAML complains a line later.
    let odd = find(|it| ODD_SPACES.iter().any(|odd| it.contains(odd)));
    if let Some(at) = odd.filter(|at| line.is_some_and(|line| line.abs_diff(*at) <= 1)) {
        return FileError::at(
            path,
            Some(at),
            "the space after the colon is not a plain one; type it again",
        );
    }
    let told = UserMessageFormatter.format_message(error.original_error());
    let too_deep = format!("it nests deeper than the limit of {MOST_DEPTH} levels");
    let cause = match error.original_error() {
        Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => too_deep,
        _ if told.starts_with("recursion limit") => too_deep,
        Error::Budget { .. } | Error::AliasReplayLimitExceeded { .. } => {
            "its aliases expand to more than any real file holds; write the values out".to_owned()
        }
        Error::SerdeUnknownField { field, expected, .. } => {
            let nearest = crate::guide::node::nearest(field, expected);
            nearest.map_or(told.into_owned(), |(key, _)| {
                format!("`{field}` is no key here; the nearest is `{key}`")
            })
        }
        Error::SerdeMissingField { field, .. } => {
            format!("`{field}` is missing, or a line before it is not indented as the others are")
        }
        Error::Unexpected { expected: "mapping start", .. } => {
            "keys with values belong here, as in `key: value`".to_owned()
        }
        Error::Unexpected { expected: "sequence start", .. } => {
            "a list belongs here, as in `[one, other]`".to_owned()
        }
        Error::Unexpected { expected: "string scalar", .. } => {
            "one piece of text belongs here".to_owned()
        }
        _ => told.into_owned(),
    };
    let error = FileError::at(path, line, cause);
    // Owners that are copied from CODEOWNERS start with a character that YAML reserves.
    match error.cause.contains("`@") {
        true => FileError { next_step: "Put a value that starts with @ in quotes.", ..error },
        false => error,
    }
}
