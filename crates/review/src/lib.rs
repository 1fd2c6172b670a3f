//! From facts to a graph, findings and verdicts. No I/O.

pub mod case;
mod checkpoint;
pub mod deadlines;
mod declared;
pub mod describe;
mod findings;
pub mod fleet;
pub mod follow;
pub mod gate;
pub mod graph;
mod identity;
pub mod repeats;
pub mod replacements;
mod rows;
pub mod rules;
pub mod statements;
pub mod what_if;
mod words;

use std::sync::OnceLock;

use offramp_model::source::{ServerLink, Source};
use offramp_model::statement::Statement;
use offramp_model::{Feature, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

pub use case::Case;
pub use findings::Finding;
use graph::Graph;
pub use identity::{Subject, stable_hash, without_suffix};
use rows::Group;
pub use rows::{Row, RowKind};
use statements::{Place, Stated};
pub use what_if::{Change, WhatIf};
pub use words::*;

/// Everything that follows from a set of sources. Its parts refer to each other by index.
#[derive(Debug, Default)]
pub struct Review {
    pub graph: Graph,
    /// Worst first. Several share an id when they are one matter, such as one origin reaching the
    /// same thing by several generations; [`Review::distinct_findings`] gives each id once.
    pub findings: Vec<Finding>,
    /// What the rules find until people's corrections are applied. These count for nothing, and
    /// are still shown.
    pub overruled: Vec<Finding>,
    /// What a plan can cover. Generation `n` is subject `n`, and findings with no use follow.
    pub subjects: Vec<Subject>,
    /// Most urgent first. Every use is in one, whether or not it needs a decision.
    pub rows: Vec<Row>,
    /// For each use of the graph.
    pub use_ids: Vec<String>,
    /// In the order in which they were given.
    pub statements: Vec<Stated>,
    /// For each origin of the graph.
    origin_subjects: Vec<Subject>,
    groups: Vec<Group>,
    new_subjects: FxHashSet<usize>,
    row_of_subject: Vec<usize>,
    findings_of_subject: Vec<Vec<usize>>,
    subjects_by_id: FxHashMap<String, Vec<usize>>,
    by_key: OnceLock<declared::ByKey>,
    statements_at: FxHashMap<Place, Vec<usize>>,
}

impl Review {
    pub fn new(sources: &[Source], links: &[ServerLink]) -> Self {
        Self::with_statements(sources, links, &[])
    }

    pub fn with_statements(
        sources: &[Source],
        links: &[ServerLink],
        statements: &[Statement],
    ) -> Self {
        let mut review = Self::named(Graph::new(sources, links));
        review.place_statements(sources, statements);
        let uncorrected = review.correct();
        review.judge(uncorrected);
        review.rank();
        review.weigh_statements();
        review
    }

    /// With findings and verdicts, and no rows.
    fn of_part(graph: Graph) -> Self {
        let mut review = Self::named(graph);
        review.judge(Vec::new());
        review
    }

    fn named(graph: Graph) -> Self {
        let subjects = identity::name_generations(&graph);
        let use_ids = rows::use_ids(&graph, &subjects);
        let groups = rows::group(&graph, &use_ids);
        let origin_subjects = identity::name_origins(&graph);
        Self { graph, subjects, use_ids, origin_subjects, groups, ..Self::default() }
    }

    fn judge(&mut self, mut uncorrected: Vec<Finding>) {
        self.findings = self.find();
        let standing: FxHashSet<_> = self.findings.iter().map(|it| (&it.id, it.subject)).collect();
        uncorrected.retain(|it| !standing.contains(&(&it.id, it.subject)));
        self.overruled = uncorrected;
        self.findings_of_subject = vec![Vec::new(); self.subjects.len()];
        for (index, finding) in self.findings.iter().enumerate() {
            self.findings_of_subject[finding.subject].push(index);
        }
    }

    /// Notes the subjects that their repository's `offramp.yaml` forbids and does not know.
    pub fn mark_new(&mut self, subjects: &[usize]) {
        if !subjects.is_empty() {
            self.new_subjects.extend(subjects);
            self.rank();
        }
    }

    fn rank(&mut self) {
        self.rows = rows::rank(self);
        self.row_of_subject = vec![0; self.subjects.len()];
        let mut by_id: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for finding in &self.findings {
            by_id.entry(finding.id.clone()).or_default().push(finding.subject);
        }
        for (id, used) in self.use_ids.iter().zip(&self.graph.uses) {
            by_id.insert(id.clone(), used.generations.clone());
        }
        for (index, row) in self.rows.iter().enumerate() {
            by_id.insert(row.id.clone(), row.subjects.clone());
            for &subject in &row.subjects {
                self.row_of_subject[subject] = index;
                by_id.insert(self.subjects[subject].id.clone(), vec![subject]);
            }
        }
        self.subjects_by_id = by_id;
    }

    /// What the id of a row, a use, a generation or a finding stands for.
    pub fn subjects_of(&self, id: &str) -> Option<&[usize]> {
        self.subjects_by_id.get(id).map(Vec::as_slice)
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.subjects_by_id.keys().map(String::as_str)
    }

    pub fn row_of(&self, subject: usize) -> &Row {
        &self.rows[self.row_of_subject[subject]]
    }

    pub fn findings_in<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a Finding> {
        row.findings.iter().map(|&finding| &self.findings[finding])
    }

    pub fn findings_about(&self, subject: usize) -> impl Iterator<Item = &Finding> {
        self.findings_of_subject[subject].iter().map(|&finding| &self.findings[finding])
    }

    pub fn distinct_findings(&self) -> impl Iterator<Item = &Finding> {
        findings::each_once(&self.findings)
    }

    /// The gaps outside tests that only a statement keeps from counting.
    pub fn overruled_gaps(&self) -> usize {
        let distinct = findings::each_once(&self.overruled);
        distinct.filter(|it| it.rule.is_gap && it.scope != Scope::Test).count()
    }

    pub fn verdict_of(&self, subject: usize) -> Verdict {
        let generation = self.graph.generations.get(subject);
        let feature = generation.map(|it| self.graph.uses[it.used].feature);
        if self.findings_about(subject).any(|finding| finding.rule.is_gap) {
            Verdict::Hold
        } else if !feature.is_some_and(Feature::is_deprecated) {
            Verdict::NoAction
        } else if self.new_subjects.contains(&subject) {
            Verdict::DoNotAdopt
        } else {
            Verdict::Migrate
        }
    }

    /// The worst verdict among those subjects.
    pub fn verdict_over(&self, subjects: &[usize]) -> Verdict {
        subjects.iter().map(|&it| self.verdict_of(it)).max().unwrap_or(Verdict::NoAction)
    }
}
