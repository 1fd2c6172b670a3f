//! The gate, which needs a repository and no workspace.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;
use offramp_export::sarif::{self, Alert, Level};
use offramp_model::code::SkipReason;
use offramp_model::project::{FILE_NAME, Project};
use offramp_model::source::{Facts, Source};
use offramp_review::describe::count;
use offramp_review::gate::{Cause, Gate, Problem, checks};
use offramp_review::{Evidence, EvidenceKind, Step, Tone};
use offramp_store::project;

use super::view::{GateProblem, GateReport, GateResult};
use crate::{AppError, Clock, ErrorCode, Progress, Result, Snapshot, input};

const GENERAL_REMEDY: &str =
    "Each result says how to mend it. `offramp check` gives the same on your own machine.";

/// One repository with what its own file says.
pub struct Checked {
    pub(super) snapshot: Snapshot,
    pub(super) project: Arc<Project>,
}

/// `today` is a date as it was typed, to see how the gate will stand then.
pub fn check(
    root: &Path,
    today: Option<&str>,
    clock: &Clock,
    progress: &Progress,
) -> Result<Checked> {
    let checked = read(root, today, clock, progress)?;
    let source = &checked.snapshot.stored()[0];
    let depth = source.code().map_or(0, |facts| facts.repository.folder.matches('/').count());
    let mut above = source.path.ancestors().skip(1).take(depth);
    // A job that runs in the wrong folder would otherwise pass for ever.
    match above.find(|folder| source.project.is_none() && project::path_in(folder).exists()) {
        None => Ok(checked),
        Some(folder) => Err(AppError::new(
            ErrorCode::PathNotFound,
            format!(
                "{} has no {FILE_NAME}, and {} above it has.",
                source.path.display(),
                folder.display()
            ),
            "Check that folder instead, or give this one a file of its own with `offramp init`.",
        )),
    }
}

pub(super) fn read(
    root: &Path,
    today: Option<&str>,
    clock: &Clock,
    progress: &Progress,
) -> Result<Checked> {
    let today = today.map_or(Ok(clock.now().date()), offramp_model::date::parse)?;
    if root.exists() && !root.is_dir() {
        let message = format!("{} is a file.", root.display());
        return Err(AppError::new(
            ErrorCode::PathNotFound,
            message,
            "Give the repository's folder.",
        ));
    }
    let (root, now) = (input::resolved(root)?, clock.now().timestamp());
    let (mut source, project) = input::read_repository(root, now, progress)?;
    // The gate judges the files as they are, so no commit is credited with what they lack.
    if let Facts::Code { code, .. } = &mut source.facts
        && code.repository.is_dirty.take() == Some(true)
    {
        code.repository.commit = None;
    }
    Ok(Checked::new(source, project, today))
}

impl Checked {
    /// `project` is the source's file, parsed.
    pub(super) fn new(source: Source, project: Option<Project>, today: Date) -> Self {
        let project = project.map(Arc::new);
        let parsed = project.iter().map(|it| (source.key.clone(), Arc::clone(it))).collect();
        let snapshot = Snapshot::of_files(vec![source], Vec::new(), parsed, today);
        Self { snapshot, project: project.unwrap_or_default() }
    }

    pub(super) fn problems(&self) -> Vec<Problem<'_>> {
        let Snapshot { plans, places, standings, today, .. } = &self.snapshot;
        let (review, policy) = (self.snapshot.review(), &self.project.policy);
        Gate { review, policy, plans, places, standings, today: *today }.problems()
    }

    fn place_and_path(&self, cause: Cause) -> (Evidence, Vec<Step>) {
        let (review, source) = (self.snapshot.review(), &self.snapshot.stored()[0]);
        let path_to = |subject: usize| {
            let path =
                review.graph.generations.get(subject).map(|it| review.graph.path_through(it, &[]));
            review.graph.steps(&path.unwrap_or_default())
        };
        let in_file = |line: u32| Evidence {
            kind: EvidenceKind::Code,
            source: source.key.clone(),
            file: project::path_in(&source.path)
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            entry: None,
            line,
        };
        match cause {
            Cause::Subject(subject) => (review.place_of(subject).clone(), path_to(subject)),
            Cause::Finding(it) => {
                (review.place_of(it.subject).clone(), review.graph.steps(&it.path))
            }
            Cause::Plan(plan) => {
                let first = self.snapshot.standings[plan].iter().find_map(|it| it.subject);
                (in_file(self.project.entries[plan].line), first.map(path_to).unwrap_or_default())
            }
            Cause::Statement(index) => {
                (in_file(self.project.entries[self.snapshot.plans.len() + index].line), Vec::new())
            }
            Cause::Policy(word) => {
                let mut lines = source.project.iter().flat_map(|text| text.lines()).zip(1..);
                (in_file(lines.find(|(it, _)| it.contains(word)).map_or(1, |it| it.1)), Vec::new())
            }
        }
    }

    pub fn report(&self) -> GateReport {
        let problems =
            self.problems().into_iter().map(|Problem { check, id, cause, message, remedy }| {
                let (Evidence { file, line, .. }, path) = self.place_and_path(cause);
                GateProblem {
                    check: check.slug,
                    is_failure: check.is_failure,
                    id,
                    file,
                    line,
                    message,
                    remedy,
                    path,
                }
            });
        let problems: Vec<_> = problems.collect();
        let (source, is_complete) = (&self.snapshot.stored()[0], self.snapshot.is_complete());
        let (result, mut summary) = match problems.iter().filter(|it| it.is_failure).count() {
            0 if is_complete => {
                (GateResult::Passed, format!("The gate passes{}.", self.exceptions()))
            }
            0 => (
                GateResult::Incomplete,
                "Nothing fails in what was read, but that is no pass.".to_owned(),
            ),
            failures => {
                (GateResult::Failed, format!("The gate fails with {}.", count(failures, "problem")))
            }
        };
        if !is_complete {
            summary.push_str(&format!(
                " The scan is incomplete: mend what it could not read, or exclude that with a reason \
                 under `analysis` in {FILE_NAME}."
            ));
        }
        if result == GateResult::Failed && source.project.is_none() {
            summary.push_str(&format!(
                " There is no {FILE_NAME} yet: `offramp init` plans all of it in one step."
            ));
        }
        let skipped = source.code().into_iter().flat_map(|facts| &facts.coverage.skipped);
        let named: HashSet<_> =
            skipped.filter(|it| it.reason == SkipReason::Excluded).map(|it| &it.message).collect();
        let mut coverage = self.snapshot.source_notices(source);
        coverage.retain(|it| {
            it.tone != Tone::Neutral || named.iter().any(|message| it.message.ends_with(*message))
        });
        GateReport { result, summary, problems, coverage }
    }

    fn exceptions(&self) -> String {
        let open = (0..self.snapshot.plans.len()).filter(|&plan| self.snapshot.is_open(plan));
        let dates: Vec<_> = open.map(|plan| self.snapshot.plans[plan].decision.remove_by).collect();
        let first = dates.iter().flatten().min().map(|date| format!(", the first due on {date}"));
        match dates.len() {
            0 => String::new(),
            plans => format!(" with {}{}", count(plans, "open plan"), first.unwrap_or_default()),
        }
    }

    pub fn sarif(&self) -> String {
        let alerts =
            self.problems().into_iter().map(|Problem { check, id, cause, message, remedy }| {
                let level = if check.is_failure { Level::Error } else { Level::Note };
                let message = format!("{message} {remedy}");
                if let (Cause::Finding(finding), true) = (cause, *check == checks::NEW_FINDING) {
                    return Alert {
                        level,
                        message,
                        ..Alert::of_finding(self.snapshot.review(), finding, self.snapshot.today)
                    };
                }
                let (place, path) = self.place_and_path(cause);
                let rule = sarif::Rule {
                    id: check.slug.to_owned(),
                    title: check.title.to_owned(),
                    explanation: check.explanation.to_owned(),
                    remedy: GENERAL_REMEDY.to_owned(),
                    is_gap: false,
                };
                let flows = Vec::from_iter(Some(path).filter(|path| !path.is_empty()));
                Alert { rule, id, level, severity: None, message, place, flows, accepted: None }
            });
        sarif::log(self.snapshot.stored(), &Vec::from_iter(alerts))
    }
}
