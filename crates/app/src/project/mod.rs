//! A repository's `offramp.yaml`: read on every add and refresh, and written only when asked.

mod adopt;
mod compare;
pub(crate) mod gate;
pub(crate) mod init;
pub(crate) mod view;

use std::collections::HashMap;
use std::path::Path;

use adopt::Choice;
use compare::{Comparer, Comparison, News, Pair, file_digest};
use offramp_model::history::Item;
use offramp_model::project::{FILE_NAME, Project};
use offramp_model::source::Source;
use offramp_review::Tone;
use offramp_review::describe::{capitalise, count, short_list};
use offramp_review::gate::is_topic;
use offramp_store::yaml::FileError;
use offramp_store::{Transaction, project};
use view::{FileConflict, FileState, PlanFilePreview, PlanFileState, Side};

use crate::error::unwritable;
use crate::history::wording;
use crate::present::badge;
use crate::sources::find_source;
use crate::workspace::Failure;
use crate::{AppError, ErrorCode, Result, Snapshot, Workspace};

const MOST_NAMES: usize = 8;

pub(crate) fn parse(root: &Path, text: &str) -> Result<Project> {
    let path = project::path_in(root);
    let project = project::parse(&path, text)?;
    // No scan would find a misspelt one, and its plan would pass for done.
    for entry in &project.entries {
        let mut traits = entry.item.anchors().iter().filter(|anchor| !anchor.is_only_a_name());
        if let Some(anchor) = traits.find(|anchor| !is_topic(&anchor.topic)) {
            let cause = format!(
                "`what` is {}, which is neither a feature, such as sampling, nor a rule",
                anchor.topic
            );
            return Err(FileError::at(&path, Some(entry.line.into()), cause).into());
        }
    }
    Ok(project)
}

/// The file as it is now or, for a saved scan, as it was saved.
fn current_text(source: &Source) -> Result<Option<String>> {
    if source.is_saved_scan {
        return Ok(source.project.clone());
    }
    // A shell empties the file before the command whose output is sent there can read it.
    let was_emptied = project::path_in(&source.path).exists();
    Ok(project::read_text(&source.path)?.or_else(|| source.project.clone().filter(|_| was_emptied)))
}

fn save(root: &Path, text: &str) -> Result<()> {
    let path = project::path_in(root);
    offramp_store::replace_file(&path, text.as_bytes())
        .map_err(|error| unwritable(path.display(), &error))
}

impl Workspace {
    /// The file of a repository, or of the only one, as writing it would leave it.
    pub fn preview_plan_file(&self, source: Option<&str>) -> Result<PlanFilePreview> {
        self.look(|transaction| {
            let snapshot = self.snapshot_in(transaction)?;
            Ok(draft(transaction, &snapshot, snapshot.repository(source)?)?.0)
        })
    }

    /// Writes what the workspace has changed into the file, and leaves the rest of it as it is.
    pub fn write_plan_file(&self, source: Option<&str>) -> Result<String> {
        // On its own, so that a conflict which stops the writing stays to be seen.
        self.change(|transaction, before| self.reread(transaction, before.repository(source)?))?;
        self.change(|transaction, before| {
            let source = before.repository(source)?;
            if source.is_saved_scan {
                let message =
                    format!("{} is a saved scan, with no folder to write to.", source.name);
                let next_step =
                    "Add its checkout, or use `offramp export plan-file` and commit that.";
                Err(AppError::new(ErrorCode::Unwritable, message, next_step))?;
            }
            let (PlanFilePreview { path, text, has_changes, .. }, comparison) =
                draft(transaction, &before, source)?;
            if !has_changes {
                return Ok(format!("{path} is up to date."));
            }
            let (mut agreement, changes) = (comparison.agreement.clone(), comparison.changes());
            let commit = source.code().and_then(|facts| facts.repository.commit.clone());
            for (key, change) in &changes {
                let known = &mut agreement.entries.entry((*key).clone()).or_default().known;
                known.push(change.item.as_ref().map(file_digest));
                // Until it is committed, switching branches can bring back what was there.
                known.extend(
                    commit
                        .is_some()
                        .then(|| comparison.pairs[*key].theirs.as_ref().map(|it| it.digest)),
                );
            }
            agreement.written_at = commit;
            transaction.save_agreement(&source.key, &agreement)?;
            save(&source.path, &text)?;
            self.reread(transaction, source)?;
            let sentence = format!("Wrote {} to {path}.", count(changes.len(), "change"));
            self.author().note(transaction, sentence.clone(), None)?;
            Ok(format!("{sentence} Commit it, so that the gate and your colleagues have it."))
        })
    }

    /// Settles one conflict by its key, or all of a repository's. The file is not written.
    pub fn choose(&self, source: Option<&str>, side: Side, key: Option<&str>) -> Result<String> {
        self.change(|transaction, before| {
            let source = before.repository(source)?;
            let comparer = Comparer::new(&before);
            let comparison = comparer.compare(source, before.project(&source.key));
            let chosen =
                comparison.conflicts().filter(|it| key.is_none_or(|key| key == it.0)).count();
            if chosen == 0 {
                let message = format!("{} has no such conflict.", source.name);
                Err(AppError::new(
                    ErrorCode::Conflict,
                    message,
                    "`offramp file status` lists them.",
                ))?;
            }
            self.adopt(transaction, &comparer, source, &comparison, Some(Choice { side, key }))?;
            self.settle_down(transaction)?;
            let conflicts = count(chosen, "conflict");
            Ok(match side {
                Side::File => format!("Took the file's version in {conflicts}."),
                Side::Workspace => {
                    let sentence = format!(
                        "Kept the workspace's version in {conflicts} with {}.",
                        source.name
                    );
                    self.author().note(transaction, sentence.clone(), None)?;
                    format!("{sentence} Write {FILE_NAME} to share it.")
                }
            })
        })
    }

    /// Reads only the file again, and takes over what is new in it.
    fn reread(
        &self,
        transaction: &Transaction,
        source: &Source,
    ) -> std::result::Result<(), Failure> {
        let project = current_text(source)?;
        if project != source.project {
            project.as_deref().map(|text| parse(&source.path, text)).transpose()?;
            transaction.save_source(&Source { project, ..source.clone() })?;
            self.adopt_files(transaction, std::slice::from_ref(&source.key))?;
            self.settle_down(transaction)?;
        }
        Ok(())
    }
}

fn draft(
    transaction: &Transaction,
    snapshot: &Snapshot,
    source: &Source,
) -> std::result::Result<(PlanFilePreview, Comparison), Failure> {
    let (path, old) = (project::path_in(&source.path), current_text(source)?);
    let parsed = old.as_deref().map(|text| parse(&source.path, text)).transpose()?;
    let comparison = Comparer::new(snapshot).compare(source, parsed.as_ref());
    if let conflicts @ 1.. = comparison.conflicts().count() {
        let message = format!(
            "{} and the workspace have both changed {}.",
            path.display(),
            count(conflicts, "entry")
        );
        let next_step =
            "Choose which to keep first. After a refresh, `offramp file status` shows both sides.";
        Err(AppError::new(ErrorCode::Conflict, message, next_step))?;
    }
    let changes: Vec<_> = comparison.changes().into_iter().map(|(_, change)| change).collect();
    let (is_new, has_changes) = (old.is_none(), old.is_none() || !changes.is_empty());
    let mut text = old.unwrap_or(project::blank(&transaction.policy()?.unwrap_or_default()));
    if !changes.is_empty() {
        text = project::changed(&path, &text, &changes).map_err(AppError::from)?.0;
    }
    let path = if source.is_saved_scan { FILE_NAME.to_owned() } else { path.display().to_string() };
    Ok((PlanFilePreview { path, text, is_new, has_changes }, comparison))
}

impl Snapshot {
    /// With no name: the only one, else the one that the current folder is in.
    fn repository(&self, name: Option<&str>) -> Result<&Source> {
        let all: Vec<_> = self.stored().iter().filter(|source| source.code().is_some()).collect();
        let here = std::env::current_dir().and_then(dunce::canonicalize).unwrap_or_default();
        let around = all.iter().filter(|it| here.starts_with(&it.path)).max_by_key(|it| &it.path);
        let (found, message) = match (name, &all[..]) {
            (Some(name), _) => {
                let source = Some(find_source(self.stored(), name)?);
                (source.filter(|it| it.code().is_some()), format!("{name} is not a repository."))
            }
            (None, &[only]) => return Ok(only),
            (None, _) => (around.copied(), format!("Each repository has its own {FILE_NAME}.")),
        };
        found.ok_or_else(|| {
            let next_step = match all[..] {
                [] => "Add a repository first.".to_owned(),
                _ => format!(
                    "Name one of {}.",
                    short_list(all.iter().map(|it| &it.name), MOST_NAMES)
                ),
            };
            AppError::new(ErrorCode::UnknownSource, message, next_step)
        })
    }

    pub(crate) fn plan_file_state(&self, source: &Source) -> Option<PlanFileState> {
        let states = self.file_states.get_or_init(|| {
            let comparer = std::cell::LazyCell::new(|| Comparer::new(self));
            let repositories = self.stored().iter().filter(|source| source.code().is_some());
            let states = repositories.map(|source| {
                let comparison =
                    self.project(&source.key).map(|it| comparer.compare(source, Some(it)));
                (source.key.clone(), self.file_state(source, comparison))
            });
            states.collect::<HashMap<_, _>>()
        });
        states.get(&source.key).cloned()
    }

    fn file_state(&self, source: &Source, comparison: Option<Comparison>) -> PlanFileState {
        let conflicts = comparison.iter().flat_map(Comparison::conflicts);
        let conflicts: Vec<_> = conflicts.map(|(key, pair)| self.conflict(key, pair)).collect();
        let changes = comparison.as_ref().map(|it| it.changes().len());
        let is_passed_over =
            |it: &Comparison| it.pairs.values().any(|pair| pair.news == News::InFile);
        let (state, label, tone, sentence) = match (conflicts.len(), changes) {
            (_, None) => (
                FileState::None,
                "No file",
                Tone::Neutral,
                format!("It has no {FILE_NAME}, so its plans are only in this workspace."),
            ),
            (both @ 1.., _) => (
                FileState::Conflict,
                "Conflict",
                Tone::Danger,
                format!(
                    "{FILE_NAME} and the workspace have both changed {}. Choose which to keep.",
                    count(both, "entry")
                ),
            ),
            (_, Some(due @ 1..)) => (
                FileState::Ahead,
                "Not written yet",
                Tone::Warning,
                format!("The workspace has {} that {FILE_NAME} lacks.", count(due, "change")),
            ),
            _ if comparison.as_ref().is_some_and(is_passed_over) => (
                FileState::OtherBranch,
                "Other branch",
                Tone::Unknown,
                format!(
                    "{FILE_NAME} differs on this branch or older commit. The workspace takes over only what is merged and newer."
                ),
            ),
            _ => (
                FileState::InStep,
                "In step",
                Tone::Neutral,
                format!("{FILE_NAME} and the workspace agree."),
            ),
        };
        let can_write =
            !source.is_saved_scan && matches!(state, FileState::None | FileState::Ahead);
        PlanFileState { state, badge: badge(label, tone), sentence, can_write, conflicts }
    }

    fn conflict(&self, key: &str, pair: &Pair) -> FileConflict {
        let theirs = pair.theirs.as_ref().map(|it| it.item.clone());
        let rivals = pair.rivals.keys().map(|&plan| Item::from(self.plans[plan].clone()));
        let ours: Vec<_> = pair.ours.iter().map(|it| it.item.clone()).chain(rivals).collect();
        let told = |items: &[Item], others: &[Item]| {
            let sentences = items.iter().map(|item| match (item, others) {
                (Item::Plan(plan), [Item::Plan(other)]) => wording::own_terms(plan, other),
                _ => wording::an_item(item),
            });
            let sentences =
                sentences.map(|it| format!("{}.", capitalise(it.trim_end_matches('.'))));
            sentences
                .reduce(|all, next| format!("{all} {next}"))
                .unwrap_or_else(|| "Deleted.".to_owned())
        };
        let anchors = theirs.iter().chain(&ours).next().map(Item::anchors).unwrap_or_default();
        let title = capitalise(&wording::covered(anchors));
        FileConflict {
            key: key.to_owned(),
            title,
            in_file: told(theirs.as_slice(), &ours),
            in_workspace: told(&ours, theirs.as_slice()),
        }
    }
}
