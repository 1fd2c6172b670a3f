//! A repository's `offramp.yaml`: reading it as people write it, and changing it without losing
//! what they wrote.

mod cover;
mod format;
mod outline;
mod values;
mod write;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use format::{Correction, File};
use offramp_model::history::Item;
use offramp_model::plan::Plan;
use offramp_model::project::{Entry, FILE_NAME, Project};
use offramp_model::statement::Statement;
use serde_saphyr::Spanned;
pub use write::{Change, blank, canonical, changed};

use crate::yaml::{self, FileError};

/// The file's place in a repository, whether or not it is there.
pub fn path_in(root: &Path) -> PathBuf {
    let (usual, short) = (root.join(FILE_NAME), root.join("offramp.yml"));
    if short.exists() && !usual.exists() { short } else { usual }
}

/// `None` when there is no file, or nothing in it.
pub fn read_text(root: &Path) -> Result<Option<String>, FileError> {
    let path = path_in(root);
    let Ok(metadata) = path.symlink_metadata() else { return Ok(None) };
    // A link could make Offramp show, or write over, a file outside the repository.
    if !metadata.is_file() {
        return Err(FileError::at(&path, None, "it is a link or a folder, and not a plain file"));
    }
    Ok(Some(yaml::read_text(&path)?).filter(|text| !text.trim().is_empty()))
}

/// `path` is only for messages.
pub fn parse(path: &Path, text: &str) -> Result<Project, FileError> {
    let mut files: Vec<File> = yaml::parse(path, text)?;
    if files.len() > 1 {
        return Err(FileError::at(
            path,
            None,
            "it holds several YAML documents, and should hold one",
        ));
    }
    let file = files.pop().unwrap_or_default();
    let mut entries: Vec<Entry> = entries(file.plans, |it| Plan::from(it).into())
        .chain(entries(file.acceptances, |it| Statement::from(Correction::from(it)).into()))
        .chain(entries(file.corrections, |it| Statement::from(it).into()))
        .collect();
    let mut names = HashSet::new();
    for Entry { line, item } in &mut entries {
        check(item, &mut names)
            .map_err(|cause| FileError::at(path, Some((*line).into()), cause))?;
    }
    let (policy, analysis) =
        (file.gate.unwrap_or_default().into(), file.analysis.unwrap_or_default());
    Ok(Project { policy, analysis, entries })
}

fn entries<T>(all: Option<Vec<Spanned<T>>>, item: fn(T) -> Item) -> impl Iterator<Item = Entry> {
    let all = all.into_iter().flatten();
    all.map(move |it| Entry { line: it.referenced.line() as u32, item: item(it.value) })
}

/// Also names a plan that has no id, after the first thing that it covers.
fn check(item: &mut Item, names: &mut HashSet<String>) -> Result<(), String> {
    let plan = match item {
        Item::Plan(plan) => plan,
        Item::Statement(it) if it.why.is_empty() => return Err("`why` is empty".to_owned()),
        _ => return Ok(()),
    };
    let first = plan.anchors.first().ok_or("this plan covers nothing")?;
    if plan.name.is_empty() {
        let (mark, topic) = (&first.mark, &first.topic);
        let name = mark.origin.as_ref().unwrap_or(&mark.function);
        let of_traits =
            || format!("{}/{name}/{topic}.{}-{}", mark.server, mark.fingerprint, first.ordinal);
        plan.name = if first.is_only_a_name() { first.id.clone() } else { of_traits() };
    }
    if plan.decision.temporary_mode.is_some_and(|mode| !mode.is_temporary()) {
        return Err("this plan's `temporary_mode` is neither mrtr_compat nor pinned".to_owned());
    }
    let is_new = names.insert(plan.name.clone());
    is_new.then_some(()).ok_or_else(|| format!("an earlier plan has the id {} too", plan.name))
}

/// The file's JSON Schema.
pub fn schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<File>().as_value())
}
