//! Runs the rules, and gives each match an id and a subject.

use std::cmp::Reverse;

use offramp_model::{Confidence, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{NodeIndex, NodeKind};
use crate::identity::{self, Subject};
use crate::rules::{Match, RULES, Rule};
use crate::{Evidence, Review, Severity, without_suffix};

#[derive(Debug)]
pub struct Finding {
    pub id: String,
    pub rule: &'static Rule,
    /// What tells it from the rule's other findings for its origin: a nested tool, or `completion`.
    pub way: Option<String>,
    pub severity: Severity,
    pub confidence: Confidence,
    pub sentence: String,
    pub scope: Scope,
    pub origin: Option<usize>,
    /// The generation that it is about or, with none on its path, a subject of its own.
    pub subject: usize,
    pub path: Vec<NodeIndex>,
    /// What shows it besides its path, such as a loop, a pin or a record of a log.
    pub evidence: Vec<Evidence>,
}

pub(crate) fn each_once<'a>(
    findings: impl IntoIterator<Item = &'a Finding>,
) -> impl Iterator<Item = &'a Finding> {
    let mut seen = FxHashSet::default();
    findings.into_iter().filter(move |finding| seen.insert(&finding.id))
}

impl Review {
    /// Adds a subject for each finding that has no generation, unless an earlier run did.
    pub(crate) fn find(&mut self) -> Vec<Finding> {
        let Self { graph, subjects, groups, origin_subjects, .. } = self;
        let row_ids: FxHashMap<usize, &str> = groups
            .iter()
            .flat_map(|group| group.uses.iter().map(|&used| (used, group.id.as_str())))
            .collect();
        let own = subjects.iter().enumerate().skip(graph.generations.len());
        let mut own: FxHashMap<String, usize> = own.map(|(at, it)| (it.id.clone(), at)).collect();
        let mut findings = Vec::new();
        for rule in RULES {
            for found in (rule.check)(graph) {
                let Match { path, way, severity, sentence, evidence, confidence } = found;
                let (mut origin, mut generation) = (None, None);
                for &node in &path {
                    match graph[node].kind {
                        NodeKind::Origin(index) => origin = Some(index),
                        NodeKind::Generation(index) => generation = Some(index),
                        _ => {}
                    }
                }
                let used = generation.map(|it| graph.generations[it].used);
                // Findings hang their ids on their origin's, which tells apart two tools of one name.
                let owner = match (used.filter(|_| rule.is_per_row), origin, generation) {
                    (Some(used), ..) => row_ids[&used],
                    (_, Some(origin), _) => &origin_subjects[origin].id,
                    (.., Some(generation)) => &subjects[generation].id,
                    (None, None, None) => continue,
                };
                let mut parts: Vec<&str> = without_suffix(owner).split('/').take(2).collect();
                parts.extend([rule.slug].into_iter().chain(way.label()));
                let id = identity::id(&parts, &format!("{owner}\0{}\0{way:?}", rule.slug));

                let of_its_own = |origin: usize| {
                    *own.entry(id.clone()).or_insert_with(|| {
                        let (id, topic) = (id.clone(), rule.slug.to_owned());
                        subjects.push(Subject { id, topic, ..origin_subjects[origin].clone() });
                        subjects.len() - 1
                    })
                };
                let Some(subject) = generation.or_else(|| origin.map(of_its_own)) else { continue };
                let of_origin = origin.map(|origin| graph.origins[origin].scope);
                let of_use = used.map(|used| graph.uses[used].scope);
                findings.push(Finding {
                    id,
                    rule,
                    way: way.label().map(str::to_owned),
                    severity,
                    confidence: confidence.unwrap_or_else(|| graph.confidence(&path)),
                    sentence,
                    scope: of_origin.max(of_use).unwrap_or(Scope::Production),
                    origin,
                    subject,
                    path,
                    evidence,
                });
            }
        }
        findings
            .sort_by_key(|it| (it.scope, Reverse((it.rule.is_gap, it.severity, it.confidence))));
        findings
    }
}
