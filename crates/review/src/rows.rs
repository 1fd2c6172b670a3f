//! Gathers findings under their uses, gives each a verdict, and ranks them.

use std::cmp::Reverse;

use offramp_model::{Feature, Role, Scope};
use rustc_hash::FxHashMap;

use crate::graph::{Graph, Use};
use crate::identity::{self, Subject, Unnamed};
use crate::{Evidence, Finding, Review, Severity, Verdict, describe};

/// One thing to decide.
#[derive(Debug)]
pub struct Row {
    pub id: String,
    pub kind: RowKind,
    /// Several for a server's Roots or Logging, and for a host's handler. `kind` holds the first.
    pub uses: Vec<usize>,
    pub name: String,
    pub sentence: String,
    pub server: usize,
    pub scope: Scope,
    pub evidence: Evidence,
    pub verdict: Verdict,
    pub severity: Option<Severity>,
    pub subjects: Vec<usize>,
    /// Worst first.
    pub findings: Vec<usize>,
    /// Indices into the review's overruled findings.
    pub overruled: Vec<usize>,
    /// Outside tests, sampling, gaps, new adoptions and findings of high severity do. The rest is
    /// only counted.
    pub needs_decision: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    Use(usize),
    /// An origin with a finding that no model has a part in.
    Origin(usize),
}

/// The uses that are decided together.
#[derive(Debug)]
pub(crate) struct Group {
    pub id: String,
    pub uses: Vec<usize>,
}

/// A server drops Roots or Logging as a whole, and a host's handler is one however often it is
/// registered.
pub(crate) fn group(graph: &Graph, use_ids: &[String]) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let (mut known, mut first_handlers) = (FxHashMap::default(), FxHashMap::default());
    let host = |used: &Use| (used.server, used.feature, used.role, used.scope);
    for used in &graph.uses {
        if let Some(handler) = used.model_call() {
            first_handlers.entry(host(used)).or_insert(handler);
        }
    }
    for (index, used) in graph.uses.iter().enumerate() {
        let is_gathered =
            used.role == Role::Client || matches!(used.feature, Feature::Roots | Feature::Logging);
        // A registration whose handler was not followed goes with the first that was.
        let key = (host(used), used.model_call().or(first_handlers.get(&host(used)).copied()));
        let group =
            if is_gathered { *known.entry(key).or_insert(groups.len()) } else { groups.len() };
        match groups.get_mut(group) {
            Some(group) => group.uses.push(index),
            None => groups.push(Group { id: use_ids[index].clone(), uses: vec![index] }),
        }
    }
    let mut gathered: Vec<_> = groups.iter_mut().filter(|group| group.uses.len() > 1).collect();
    let unnamed = gathered.iter().map(|group| {
        let used = &graph.uses[group.uses[0]];
        as_a_whole(graph, used, "all", &format!("{:?} {:?}", used.role, used.scope))
    });
    let named = identity::name_all(unnamed.collect());
    gathered.iter_mut().zip(named).for_each(|(group, named)| group.id = named.id);
    groups
}

pub(crate) fn rank(review: &Review) -> Vec<Row> {
    let Review { graph, findings, .. } = review;
    let mut overruled: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for (index, finding) in review.overruled.iter().enumerate() {
        overruled.entry(finding.subject).or_default().push(index);
    }
    let own = findings.iter().chain(&review.overruled);
    let own = own.filter(|finding| finding.subject >= graph.generations.len());
    let mut rows: Vec<Row> = own.filter_map(|finding| origin_row(review, finding)).collect();
    rows.extend(review.groups.iter().map(|group| use_row(review, group)));
    for row in &mut rows {
        row.overruled =
            row.subjects.iter().filter_map(|it| overruled.remove(it)).flatten().collect();
        let gap = row.overruled.iter().map(|&it| &review.overruled[it]).find(|it| it.rule.is_gap);
        if let Some(gap) = gap.filter(|_| row.verdict != Verdict::Hold) {
            row.sentence = format!("{} A person's statement overrules this.", gap.sentence);
        }
    }
    rows.sort_by_cached_key(|row| {
        let used = graph.use_of(row);
        let confidence = row.findings.first().map(|&worst| findings[worst].confidence);
        let is_reached =
            used.is_none_or(|it| graph.generations_of(it).any(|it| it.origin.is_some()));
        (
            row.scope,
            Reverse((row.verdict, row.severity, confidence)),
            used.map(|used| (used.feature, used.role == Role::Client, !is_reached)),
            Reverse(used.map(|used| graph.downstream_write(used))),
            graph.servers[row.server].name.clone(),
            (row.evidence.file.clone(), row.evidence.line),
        )
    });
    rows
}

/// A use with one generation goes by that one's id. One with several has its own, so that
/// the id that a plan was given never comes to stand for a new caller as well.
pub(crate) fn use_ids(graph: &Graph, subjects: &[Subject]) -> Vec<String> {
    let shared = graph.uses.iter().filter(|used| used.generations.len() > 1);
    let shared = shared.map(|used| as_a_whole(graph, used, graph.name_of_use(used), "shared"));
    let mut shared = identity::name_all(shared.collect()).into_iter();
    let ids = graph.uses.iter().filter_map(|used| match used.generations[..] {
        [only] => Some(subjects[only].id.clone()),
        _ => shared.next().map(|named| named.id),
    });
    ids.collect()
}

/// `kind` keeps its id apart from that of its first generation.
fn as_a_whole(graph: &Graph, used: &Use, name: &str, kind: &str) -> Unnamed {
    let mut first = identity::unnamed(graph, &graph.generations[used.generations[0]]);
    let server = &graph.servers[used.server];
    (first.mark.server, first.mark.server_file) = (server.name.clone(), server.file.clone());
    Unnamed { source: format!("{}\0{kind}", first.source), name: name.to_owned(), ..first }
}

fn use_row(review: &Review, group: &Group) -> Row {
    let (graph, used) = (&review.graph, &review.graph.uses[group.uses[0]]);
    let subjects = group.uses.iter().flat_map(|&it| &graph.uses[it].generations);
    let subjects: Vec<usize> = subjects.copied().collect();
    let mut own: Vec<usize> =
        subjects.iter().flat_map(|&it| &review.findings_of_subject[it]).copied().collect();
    own.sort_unstable();
    let found = || own.iter().map(|&finding| &review.findings[finding]);
    let worst_gap = found().find(|finding| finding.rule.is_gap);
    // People know a shared helper by its tools, and the one with the worst finding comes first.
    // Those that share a provider call and have no gap are no part of the decision.
    let is_spared = |generation: usize| {
        worst_gap.is_some() && review.verdict_of(generation) == Verdict::NoAction
    };
    let at_fault = found().map(|finding| &finding.subject);
    let named = at_fault.chain(&used.generations).filter(|&&it| !is_spared(it));
    let origins = graph.origin_names(named.filter_map(|&it| graph.generations.get(it)));
    let (name, sentence) = match (group.uses.len(), &origins[..]) {
        (1, []) => (graph.name_of_use(used).to_owned(), describe::a_use(graph, used)),
        (1, _) => (describe::short_list(origins, 1), describe::a_use(graph, used)),
        (places, _) => (describe::count(places, "place"), describe::uses(graph, used, places)),
    };
    let (verdict, severity) = (review.verdict_over(&subjects), found().map(|it| it.severity).max());
    let is_pressing = verdict > Verdict::Migrate || severity >= Some(Severity::High);
    Row {
        id: group.id.clone(),
        kind: RowKind::Use(group.uses[0]),
        uses: group.uses.clone(),
        name,
        sentence: worst_gap.map_or(sentence, |it| it.sentence.clone()),
        server: used.server,
        scope: used.scope,
        evidence: used.evidence.clone(),
        verdict,
        severity,
        subjects,
        needs_decision: used.scope != Scope::Test
            && (used.feature == Feature::Sampling || is_pressing),
        findings: own,
        overruled: Vec::new(),
    }
}

/// An overruled finding keeps its row, so that it stays in sight and no plan takes it for mended.
fn origin_row(review: &Review, finding: &Finding) -> Option<Row> {
    let origin = &review.graph.origins[finding.origin?];
    let (node, findings) =
        (&review.graph[origin.node], &review.findings_of_subject[finding.subject]);
    let stands = !findings.is_empty();
    Some(Row {
        id: finding.id.clone(),
        kind: RowKind::Origin(finding.origin?),
        uses: Vec::new(),
        name: node.label.clone(),
        sentence: finding.sentence.clone(),
        server: origin.server,
        scope: finding.scope,
        evidence: node.evidence.clone(),
        verdict: review.verdict_of(finding.subject),
        severity: stands.then_some(finding.severity),
        subjects: vec![finding.subject],
        findings: findings.clone(),
        overruled: Vec::new(),
        needs_decision: stands && finding.scope != Scope::Test,
    })
}
