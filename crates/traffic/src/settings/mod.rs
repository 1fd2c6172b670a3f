//! Hosts' settings files.

mod keys;
mod tree;

use std::io::Read;
use std::path::Path;

use offramp_model::settings::{Host, HostSettings};
use walkdir::{DirEntry, WalkDir};

use self::keys::Found;
use crate::TrafficError;
use crate::limits::MAX_SETTINGS_BYTES;

/// How the path of each host's files ends. A `*` stands for the start of a file's name.
const PLACES: [(&str, Host); 18] = [
    (".vscode/mcp.json", Host::VsCode),
    (".vscode/settings.json", Host::VsCode),
    ("User/mcp.json", Host::VsCode),
    ("User/settings.json", Host::VsCode),
    ("*.code-workspace", Host::VsCode),
    ("claude_desktop_config.json", Host::ClaudeDesktop),
    (".mcp.json", Host::ClaudeCode),
    (".claude.json", Host::ClaudeCode),
    (".claude/settings.json", Host::ClaudeCode),
    (".claude/settings.local.json", Host::ClaudeCode),
    ("managed-mcp.json", Host::ClaudeCode),
    ("managed-settings.json", Host::ClaudeCode),
    (".cursor/mcp.json", Host::Cursor),
    (".cursor/permissions.json", Host::Cursor),
    (".cursor/cli.json", Host::Cursor),
    (".codex/config.toml", Host::Codex),
    (".gemini/settings.json", Host::GeminiCli),
    (".gemini/policies/*.toml", Host::GeminiCli),
];
/// Hosts read settings at the top of the folder that is opened, which in a monorepo is a package.
const MAX_PROJECT_DEPTH: usize = 2;
const NOT_PROJECTS: [&str; 9] = [
    "node_modules",
    "target",
    "vendor",
    "test",
    "tests",
    "fixtures",
    "testdata",
    "example",
    "examples",
];

/// A cause and the next step.
type Problem = (String, &'static str);

/// Reads a file that the user chose.
pub fn read_settings(path: &Path) -> Result<HostSettings, TrafficError> {
    let bad = |(cause, next_step): Problem| TrafficError::BadSettings {
        path: path.into(),
        cause,
        next_step,
    };
    path.metadata().map_err(|source| TrafficError::Unreadable { path: path.into(), source })?;
    let found = parse(path).map_err(bad)?;
    let host = host_at(&std::path::absolute(path).unwrap_or_default());
    if host.is_none() && is_empty(&found) {
        let next_step =
            "Choose a file such as .mcp.json, .vscode/settings.json or claude_desktop_config.json.";
        return Err(bad(("it names no MCP server and no permission".to_owned(), next_step)));
    }
    Ok(settings(path.file_name().unwrap_or_default().as_ref(), host, Ok(found)))
}

/// Whether a file is a host's settings and not a log, by its place or else by what it holds.
pub fn is_settings_file(path: &Path) -> bool {
    host_at(&std::path::absolute(path).unwrap_or_default()).is_some()
        || path.is_file() && (is_toml(path) || parse(path).is_ok_and(|found| !is_empty(&found)))
}

/// The settings that lie in a repository. Links are not followed, since they may lead out of it.
pub fn settings_in_repository(root: &Path) -> Vec<HostSettings> {
    let mut files: Vec<_> = (entries(root).filter(|entry| entry.file_type().is_file()))
        .filter_map(|entry| {
            let file = entry.path().strip_prefix(root).ok()?;
            let host = host_at(entry.path())?;
            let found = parse(entry.path());
            (!found.as_ref().is_ok_and(is_empty)).then(|| settings(file, Some(host), found))
        })
        .collect();
    files.sort_by(|a, b| a.file.cmp(&b.file));
    files
}

/// The hosts' files and folders in a repository, from its root. Git often ignores them.
pub fn settings_paths(root: &Path) -> Vec<String> {
    let is_hidden = |name: &std::ffi::OsStr| name.to_string_lossy().starts_with('.');
    let is_hosts = |entry: &DirEntry| match entry.file_type().is_dir() {
        true => entry.path().strip_prefix(root).is_ok_and(|it| it.iter().any(is_hidden)),
        false => entry.file_type().is_file() && host_at(entry.path()).is_some(),
    };
    let relative = |it: DirEntry| Some(it.path().strip_prefix(root).ok()?.to_str()?.to_owned());
    entries(root).filter(is_hosts).filter_map(relative).collect()
}

fn entries(root: &Path) -> impl Iterator<Item = DirEntry> {
    let may_hold_settings = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_hosts = |folder: &str| {
            PLACES.iter().any(|(place, _)| {
                place.starts_with('.') && place.split('/').any(|part| part == folder)
            })
        };
        let is_project = entry.depth() <= MAX_PROJECT_DEPTH
            && !name.starts_with('.')
            && !NOT_PROJECTS.contains(&&*name);
        entry.depth() == 0 || !entry.file_type().is_dir() || is_project || is_hosts(&name)
    };
    WalkDir::new(root).into_iter().filter_entry(may_hold_settings).flatten()
}

fn host_at(path: &Path) -> Option<Host> {
    let fits = |place: &str| {
        let mut parts = path.iter().rev().map(|part| part.to_string_lossy());
        place.rsplit('/').all(|wanted| {
            parts.next().is_some_and(|part| {
                wanted.strip_prefix('*').map_or(part == wanted, |end| part.ends_with(end))
            })
        })
    };
    PLACES.iter().find(|(place, _)| fits(place)).map(|(_, host)| *host)
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn is_empty(found: &Found) -> bool {
    found.servers.is_empty() && found.permissions.is_empty()
}

fn parse(path: &Path) -> Result<Found, Problem> {
    let mut bytes = Vec::new();
    crate::source::open(path)
        .and_then(|file| file.take(MAX_SETTINGS_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| (error.to_string(), "Check the path and its permissions."))?;
    if bytes.len() as u64 > MAX_SETTINGS_BYTES {
        return Err((
            "it is larger than 10 MB".to_owned(),
            "Copy its MCP keys into a smaller file, and add that.",
        ));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let root = if is_toml(path) { tree::from_toml(&text) } else { tree::from_jsonc(&text) };
    root.map(|root| Found::in_tree(&root)).map_err(|cause| (cause, "Correct it, and try again."))
}

fn settings(file: &Path, host: Option<Host>, found: Result<Found, Problem>) -> HostSettings {
    let problem = found.as_ref().err().map(|(cause, next_step)| format!("{cause}. {next_step}"));
    let found = found.unwrap_or_default();
    HostSettings {
        file: file.to_string_lossy().replace('\\', "/"),
        host: host.or(found.host).unwrap_or(Host::Unknown),
        servers: found.servers,
        permissions: found.permissions,
        problem,
    }
}
