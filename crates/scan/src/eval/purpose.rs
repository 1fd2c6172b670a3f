//! The two kinds of function that are told by their names: loggers, and what signs in.

use offramp_syntax::ir::Function;

const LOG_SINKS: [&str; 6] = ["logTo", "log_to_", "logWith", "log_with_", "debugLog", "debug_log"];
const LOG_LEVELS: [&str; 11] = [
    "trace",
    "debug",
    "info",
    "notice",
    "log",
    "warn",
    "warning",
    "error",
    "exception",
    "critical",
    "fatal",
];
const FETCHING_VERBS: [&str; 5] = ["get", "load", "refresh", "ensure", "acquire"];
const CREDENTIALS: [&str; 6] =
    ["token", "credential", "secret", "authenticat", "authoriz", "service_account"];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Other,
    WritesLog,
    /// Any other part of a logger, such as what makes one.
    KeepsLog,
    GetsCredential,
}

impl Purpose {
    pub fn of(function: &Function<'_>, path: &str) -> Self {
        let name = function.name;
        let level = name
            .strip_prefix("log")
            .or(name.strip_prefix("Log"))
            .map_or(name, |level| level.trim_start_matches('_'));
        let is_level =
            name == "log" || LOG_LEVELS.iter().any(|known| known.eq_ignore_ascii_case(level));
        let is_in_logger = function.class.ends_with("Logger");
        if LOG_SINKS.iter().any(|start| name.starts_with(start))
            || is_level && (is_in_logger || is_about_logging(path))
        {
            Self::WritesLog
        } else if is_in_logger || name == "logger" && is_about_logging(path) {
            Self::KeepsLog
        } else if gets_credential(name) {
            Self::GetsCredential
        } else {
            Self::Other
        }
    }

    pub fn is_logging(self) -> bool {
        matches!(self, Self::WritesLog | Self::KeepsLog)
    }
}

fn is_about_logging(path: &str) -> bool {
    let mut names = path.rsplit('/');
    names.next().is_some_and(|file| file.to_ascii_lowercase().contains("log"))
        || names.any(|folder| matches!(folder, "log" | "logger" | "logging"))
}

fn gets_credential(function: &str) -> bool {
    let name = function.trim_start_matches('_');
    let starts_with =
        |verb: &&str| name.get(..verb.len()).is_some_and(|start| start.eq_ignore_ascii_case(verb));
    FETCHING_VERBS.iter().any(starts_with) && {
        let name = name.to_ascii_lowercase();
        CREDENTIALS.iter().any(|word| name.contains(word))
    }
}
