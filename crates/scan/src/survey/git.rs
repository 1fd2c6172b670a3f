//! A checkout's remote, branch and commit, read from its files. Running git can run whatever the
//! repository's configuration tells it to, so it is asked only about its index and its history, and with care.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use jiff::Timestamp;
use offramp_model::repository::{Moment, Repository};

/// Taken for the default branch where the remote names none.
const USUAL_DEFAULTS: [&str; 2] = ["main", "master"];
/// Git waits for ever on a named pipe in the place of one of its files.
const PATIENCE: Duration = Duration::from_secs(10);

enum Silence {
    /// There is no git, or it has failed.
    Failed,
    TooSlow,
}

struct Checkout<'a> {
    top: &'a Path,
    git: PathBuf,
    /// A linked work tree has its own HEAD and shares the rest.
    common: PathBuf,
}

impl<'a> Checkout<'a> {
    fn around(root: &'a Path) -> Option<Self> {
        let (top, git) = root.ancestors().find_map(|folder| Some((folder, git_folder(folder)?)))?;
        let common = read(&git.join("commondir")).map_or(git.clone(), |path| git.join(path));
        Some(Self { top, git, common })
    }

    /// Runs git so that it starts no file monitor, fetches nothing and writes nothing.
    fn ask(&self, root: &Path, question: &[&str]) -> Result<String, Silence> {
        let mut git = Command::new("git");
        git.arg("--git-dir").arg(&self.git).arg("--work-tree").arg(self.top);
        git.args(["--no-optional-locks", "-c", "core.fsmonitor=false"]).args(question);
        git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
        git.env_remove("GIT_INDEX_FILE").current_dir(root).stdin(Stdio::null());
        git.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = git.spawn().map_err(|_| Silence::Failed)?;
        let (mut output, (sender, receiver)) = (child.stdout.take(), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            _ = output.as_mut().map(|output| output.read_to_end(&mut bytes));
            sender.send(bytes)
        });
        let answer = receiver.recv_timeout(PATIENCE).inspect_err(|_| drop(child.kill()));
        match (answer, child.wait()) {
            (Err(_), _) => Err(Silence::TooSlow),
            (Ok(bytes), Ok(status)) if status.success() => {
                Ok(String::from_utf8_lossy(&bytes).into_owned())
            }
            _ => Err(Silence::Failed),
        }
    }

    fn commit_of(&self, reference: &str) -> Option<String> {
        let commit = read(&self.common.join(reference)).or_else(|| {
            let packed = read(&self.common.join("packed-refs"))?;
            let mut lines = packed.lines();
            lines.find_map(|line| Some(line.strip_suffix(reference)?.strip_suffix(' ')?.to_owned()))
        });
        commit.filter(|commit| is_commit(commit))
    }

    /// The commit, the branch, and whether that is the default one.
    fn head(&self) -> Option<(Option<String>, Option<String>, bool)> {
        let named = read(&self.common.join("refs/remotes/origin/HEAD"));
        let named = named.as_deref().and_then(|it| it.strip_prefix("ref: refs/remotes/origin/"));
        let defaults = named.map_or(USUAL_DEFAULTS.to_vec(), |name| vec![name]);
        let head = read(&self.git.join("HEAD"))?;
        if let Some(reference) = head.strip_prefix("ref: ") {
            let branch = reference.trim_start_matches("refs/heads/");
            let is_default = defaults.contains(&branch);
            return Some((self.commit_of(reference), Some(branch.to_owned()), is_default));
        }
        // CI checks out a branch's latest commit without the branch.
        let is_at = |branch: &&str| {
            let references = ["heads", "remotes/origin"].map(|it| format!("refs/{it}/{branch}"));
            references.iter().any(|it| self.commit_of(it).as_ref() == Some(&head))
        };
        let branch = defaults.into_iter().find(is_at);
        is_commit(&head).then(|| (Some(head), branch.map(str::to_owned), branch.is_some()))
    }
}

pub fn identify(root: &Path, manifest_name: Option<&str>) -> Repository {
    let folder_name = root.file_name().unwrap_or_default().to_string_lossy();
    let name = manifest_name.unwrap_or(&folder_name).to_owned();
    let mut repository = Repository { key: name.clone(), name, ..Repository::default() };
    let Some(checkout) = Checkout::around(root) else { return repository };
    (repository.commit, repository.branch, repository.is_on_default_branch) =
        checkout.head().unwrap_or_default();
    let parts = root.strip_prefix(checkout.top).into_iter().flatten();
    repository.folder = parts.map(|part| format!("{}/", part.to_string_lossy())).collect();
    let config = read(&checkout.common.join("config")).unwrap_or_default();
    let Some(remote) = remote_url(&config).and_then(remote_key) else { return repository };
    repository.web_address = Some(format!("https://{remote}"));
    match repository.folder.strip_suffix('/') {
        Some(folder) => repository.key = format!("{remote}//{folder}"),
        None => {
            remote.rsplit('/').next().unwrap_or_default().clone_into(&mut repository.name);
            repository.key = remote;
        }
    }
    repository
}

/// Whether tracked code under `root` differs from the commit. It is not asked of a repository whose
/// own configuration could name a filter, which git would run.
pub fn is_dirty(root: &Path) -> Option<bool> {
    let checkout = Checkout::around(root)?;
    for file in [checkout.common.join("config"), checkout.git.join("config.worktree")] {
        let config = if file.exists() { read(&file)?.to_lowercase() } else { String::new() };
        if config.contains("[filter") || config.contains("[include") {
            return None;
        }
    }
    let options = ["--no-renames", "--untracked-files=no", "--ignore-submodules=all", "--", "."];
    let changed = checkout.ask(root, &[&["status", "--porcelain", "-z"], &options[..]].concat());
    let bears_on_a_scan = |file: &str| {
        super::source_language(file).is_some()
            || [".json", ".toml", ".gitignore"].iter().any(|ending| file.ends_with(ending))
    };
    match changed {
        Ok(changed) => Some(changed.split('\0').any(bears_on_a_scan)),
        Err(Silence::TooSlow) => Some(true),
        Err(Silence::Failed) => None,
    }
}

/// The place in history of the commit that is checked out.
pub fn moment(root: &Path) -> Option<Moment> {
    let question = ["rev-list", "--timestamp", "--max-count=32", "HEAD", "--"];
    let commits = Checkout::around(root)?.ask(root, &question).ok()?;
    let dates = commits.lines().filter_map(|line| line.split(' ').next()?.parse::<i64>().ok());
    let (latest, nth) = dates.zip(1..).max()?;
    Some(Moment::Commit(Timestamp::from_second(latest).ok()?, nth))
}

/// Source files under `root` that git tracks although a `.gitignore` names them. `None` where git
/// cannot be asked, or has no commit to go by.
pub fn tracked_but_ignored(root: &Path) -> Option<Vec<String>> {
    let question =
        ["ls-files", "-z", "--cached", "--ignored", "--exclude-per-directory=.gitignore"];
    let checkout = Checkout::around(root)?;
    let files = checkout.ask(root, &question).ok().filter(|files| {
        !files.is_empty() || checkout.head().is_some_and(|(commit, ..)| commit.is_some())
    })?;
    let sources = files.split('\0').filter(|file| super::source_language(file).is_some());
    Some(sources.map(Into::into).collect())
}

fn read(path: &Path) -> Option<String> {
    // Opening a named pipe would wait for ever.
    let text = path.is_file().then(|| super::read_text(path))?.ok()??;
    Some(text.trim().to_owned())
}

fn git_folder(folder: &Path) -> Option<PathBuf> {
    let git = folder.join(".git");
    if git.is_dir() {
        Some(git)
    } else {
        Some(folder.join(read(&git)?.strip_prefix("gitdir:")?.trim()))
    }
}

fn is_commit(text: &str) -> bool {
    text.len() >= 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The URL of `origin`, else of the first remote.
fn remote_url(config: &str) -> Option<&str> {
    let mut section = "";
    let mut urls = Vec::new();
    for line in config.lines().map(str::trim) {
        if line.starts_with('[') {
            section = line;
        } else if let Some((key, url)) = line.split_once('=')
            && key.trim() == "url"
            && section.starts_with("[remote ")
        {
            urls.push((section != "[remote \"origin\"]", url.trim().trim_matches('"')));
        }
    }
    urls.into_iter().min_by_key(|(is_other, _)| *is_other).map(|(_, url)| url)
}

/// `host/owner/name`, whatever the transport and credentials. A remote on disk names nothing that
/// another machine would know.
fn remote_key(url: &str) -> Option<String> {
    let (authority, path) = match url.split_once("://") {
        Some((_, rest)) => {
            let rest = rest.rsplit('@').next()?;
            rest.split_once('/')?
        }
        None => url.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/'))?,
    };
    let host = authority.rsplit('@').next()?.split(':').next().filter(|host| !host.is_empty())?;
    let path = path.split(['?', '#']).next()?.trim_matches('/').trim_end_matches(".git");
    Some(format!("{}/{path}", host.to_lowercase()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_spelling_of_a_remote_gives_one_key() {
        for url in [
            "https://git.example/shop/billing.git",
            "https://ci:s3cr/et@Git.example/shop/billing/",
            "git@git.example:shop/billing.git",
            "ssh://git@git.example:2222/shop/billing",
        ] {
            assert_eq!(
                super::remote_key(url).as_deref(),
                Some("git.example/shop/billing"),
                "{url}"
            );
        }
        for url in ["/srv/git/billing", "file:///srv/git/billing", "C:\\git\\billing"] {
            assert_eq!(super::remote_key(url), None, "{url}");
        }
    }
}
