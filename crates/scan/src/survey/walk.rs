//! The files of a tree, without what is ignored, installed or built. Links are not followed.

use std::ffi::OsString;
use std::fs::FileType;
use std::io;
use std::path::Path;
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use offramp_model::code::{SkipReason, SkippedFile};

use super::source_language;

const IGNORE_FILE: &str = ".gitignore";

/// All paths are sorted, and relative to the root, with `/`.
#[derive(Default)]
pub struct Tree {
    pub paths: Vec<String>,
    /// Those that were listed, each with a closing `/`. The root is empty.
    pub folders: Vec<String>,
    pub skipped: Vec<SkippedFile>,
}

/// Tools' own folders, which are not worth a line in the coverage.
const CACHES: [&str; 8] = [
    ".git",
    ".hg",
    "__pycache__",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".turbo",
    ".yarn",
];

/// One folder's ignore file. Only the tree's own count, so that every checkout of a commit gives
/// one result.
struct Rules {
    own: Gitignore,
    above: Option<Rc<Rules>>,
}

impl Rules {
    fn read(folder: &Path, above: Option<Rc<Self>>) -> Self {
        let text = super::read_text(&folder.join(IGNORE_FILE)).ok().flatten().unwrap_or_default();
        let mut own = GitignoreBuilder::new(folder);
        // Git passes over a line that is no pattern, too.
        text.trim_start_matches('\u{feff}').lines().for_each(|line| _ = own.add_line(None, line));
        Self { own: own.build().unwrap_or_else(|_| Gitignore::empty()), above }
    }

    fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        let nearest_first = std::iter::successors(Some(self), |rules| rules.above.as_deref());
        let mut answers = nearest_first.map(|rules| rules.own.matched(path, is_folder));
        answers.find(|answer| !answer.is_none()).is_some_and(|answer| answer.is_ignore())
    }
}

pub fn tree(root: &Path) -> io::Result<Tree> {
    let (mut tree, mut ignored) = (Tree::default(), Vec::new());
    let mut waiting = vec![(root.to_owned(), String::new(), None)];
    while let Some((folder, prefix, mut rules)) = waiting.pop() {
        let entries = match entries(&folder) {
            Ok(entries) => entries,
            Err(error) if prefix.is_empty() => return Err(error),
            Err(error) => {
                let message =
                    format!("It cannot be read: {}. Check its permissions.", error.kind());
                tree.skip(prefix, SkipReason::Unreadable, message);
                continue;
            }
        };
        if entries.iter().any(|(name, kind)| name == IGNORE_FILE && kind.is_file()) {
            rules = Some(Rc::new(Rules::read(&folder, rules)));
        }
        for (name, kind) in entries {
            let (path, name) = (folder.join(&name), name.to_string_lossy());
            let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
            if is_folder && CACHES.contains(&&*name) {
                continue;
            }
            let relative = format!("{prefix}{name}{}", if is_folder { "/" } else { "" });
            let may_be_code = is_folder || source_language(&name).is_some();
            if rules.as_ref().is_some_and(|rules| rules.ignore(&path, kind.is_dir())) {
                ignored.extend(may_be_code.then_some(relative));
            } else if kind.is_file() {
                tree.paths.push(relative);
            } else if !kind.is_dir() {
                if may_be_code {
                    let message = "It is a link, a pipe or a device, and those are not followed.";
                    tree.skip(relative, SkipReason::NotSource, message.to_owned());
                }
            } else if let Some(what) = not_source(&path, &name) {
                let message = format!("It holds {what}, not this repository's source.");
                tree.skip(relative, SkipReason::NotSource, message);
            } else {
                waiting.push((path, relative, rules.clone()));
            }
        }
        tree.folders.push(prefix);
    }
    tree.settle_ignored(root, ignored);
    tree.paths.sort_unstable();
    tree.folders.sort_unstable();
    tree.skipped.sort_by(|one, other| one.file.cmp(&other.file));
    Ok(tree)
}

fn entries(folder: &Path) -> io::Result<Vec<(OsString, FileType)>> {
    let entries = std::fs::read_dir(folder)?;
    entries.map(|entry| entry.and_then(|it| Ok((it.file_name(), it.file_type()?)))).collect()
}

impl Tree {
    fn skip(&mut self, file: String, reason: SkipReason, message: String) {
        let leaves_scan_incomplete = reason == SkipReason::Unreadable;
        self.skipped.push(SkippedFile {
            file,
            line: None,
            reason,
            message,
            leaves_scan_incomplete,
        });
    }

    /// Git knows which ignored files are part of the repository all the same. Without it they are
    /// named, so that ignoring a file does not pass for removing its code.
    fn settle_ignored(&mut self, root: &Path, ignored: Vec<String>) {
        if ignored.is_empty() {
            return;
        }
        let Some(tracked) = super::git::tracked_but_ignored(root) else {
            for path in ignored {
                self.skip(path, SkipReason::NotSource, format!("A {IGNORE_FILE} names it."));
            }
            return;
        };
        self.paths.extend(tracked.into_iter().filter(|file| is_own(root, file)));
        self.paths.sort_unstable();
        self.paths.dedup();
    }
}

/// Whether the walk would have come to a file, but for an ignore file.
fn is_own(root: &Path, file: &str) -> bool {
    let path = root.join(file);
    let is_left_out = |folder: &Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        not_source(folder, &name).is_some() || CACHES.contains(&&*name)
    };
    let is_unlinked = path.canonicalize().ok() == root.canonicalize().ok().map(|it| it.join(file));
    let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != root);
    path.is_file() && is_unlinked && !folders.any(is_left_out)
}

/// What a folder holds, if that is not source. A name alone only settles it where no one would
/// give that name to their own code.
fn not_source(path: &Path, name: &str) -> Option<&'static str> {
    let beside = |file: &str| path.with_file_name(file).exists();
    match name {
        "node_modules" | "site-packages" | "bower_components" => Some("installed packages"),
        "vendor" | "_vendor" | "vendored" | "third_party" if holds_only_packages(path) => {
            Some("vendored packages")
        }
        ".next" | ".nuxt" | ".svelte-kit" | ".wrangler" | ".output" => Some("built output"),
        "dist" | "build" | "out" if beside("tsconfig.json") && !holds_typescript(path) => {
            Some("built output")
        }
        "target" if beside("Cargo.toml") || beside("pom.xml") => Some("built output"),
        "build" if beside("build.gradle") || beside("build.gradle.kts") => Some("built output"),
        "obj" if path.join("project.assets.json").exists() => Some("built output"),
        "dist" if beside("package.json") && beside("src") => Some("built output"),
        "build"
            if path.join("lib").is_dir() && (beside("pyproject.toml") || beside("setup.py")) =>
        {
            Some("built output")
        }
        _ if name.contains("env") || name.starts_with('.') => {
            path.join("pyvenv.cfg").exists().then_some("a virtual environment")
        }
        _ => None,
    }
}

fn file_names(folder: &Path) -> impl Iterator<Item = String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    files.map(|entry| entry.file_name().to_string_lossy().into_owned())
}

/// Code about vendors, as in purchasing, has modules of its own directly in the folder.
fn holds_only_packages(folder: &Path) -> bool {
    !file_names(folder).any(|name| name != "__init__.py" && source_language(&name).is_some())
}

fn holds_typescript(folder: &Path) -> bool {
    file_names(folder).any(|name| name.ends_with("ts") && source_language(&name).is_some())
}
