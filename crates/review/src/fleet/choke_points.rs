//! The places whose change closes several gaps at once.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use offramp_model::{Answer, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::describe::{self, count};
use crate::graph::{Graph, NodeIndex};
use crate::{Evidence, Finding, Review, Step, StepKind};

const MOST_CHOKE_POINTS: usize = 5;
const MOST_NAMES: usize = 3;

/// One piece of code that several gaps cannot do without.
#[derive(Debug)]
pub struct ChokePoint {
    pub kind: StepKind,
    pub label: String,
    pub evidence: Evidence,
    pub sentence: String,
    /// The gaps that it closes and no earlier point does, as indices into the review's findings.
    pub gaps: Vec<usize>,
    pub rows: Vec<usize>,
}

/// A helper is the same from whichever line it is called, so it goes by the file that it is in.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Point {
    label: String,
    source: String,
    file: String,
    line: Option<u32>,
}

impl Point {
    /// One line of an HTTP client is a read for one caller and a write for another.
    fn whatever_it_does(&self) -> Self {
        let label = if self.line.is_some() { String::new() } else { self.label.clone() };
        Self { label, ..self.clone() }
    }
}

struct Candidate {
    step: Step,
    gaps: BTreeSet<usize>,
    /// A read-only tool with no gap passes it too.
    is_shared: bool,
}

/// The points on a path after its origin, each with the step that shows where it is.
fn points(graph: &Graph, path: &[NodeIndex]) -> Vec<(Point, Step)> {
    let steps = graph.steps(path);
    let points = steps.iter().enumerate().filter(|(_, step)| step.kind != StepKind::Origin);
    let points = points.map(|(index, step)| {
        let inside = steps.get(index + 1).filter(|_| step.kind == StepKind::Call);
        let evidence = inside.unwrap_or(step).evidence.clone();
        let (source, file) = (evidence.source.clone(), evidence.file.clone());
        let line = inside.is_none().then_some(evidence.line);
        (Point { label: step.label.clone(), source, file, line }, Step { evidence, ..step.clone() })
    });
    points.collect()
}

/// A finding shows one way to one executor. Only what every such way passes can close it.
fn unavoidable(graph: &Graph, gap: &Finding) -> Vec<(Point, Step)> {
    let mut common = points(graph, &gap.path);
    let [start @ .., actor, end] = &gap.path[..] else { return common };
    let answer = graph.writes(*end).max(Answer::Unknown);
    let others = graph.executors(*actor, answer).filter(|_| graph[*end].is_executor());
    for other in others {
        let passed = points(graph, &[start, &[*actor, other]].concat());
        common.retain(|(point, _)| passed.iter().any(|(it, _)| it == point));
    }
    common
}

/// The end of a path from a helper such as `Client.post` on. It sends whatever its caller asks for,
/// though no read passes it.
fn inside_http_client(points: &[(Point, Step)]) -> &[(Point, Step)] {
    let method = points.last().and_then(|(end, _)| end.label.strip_prefix("HTTP "));
    let is_wrapper = |(point, step): &(Point, Step)| {
        let name = point.label.rsplit(['.', ':']).next().unwrap_or_default().trim_matches('_');
        step.kind == StepKind::Call && method.is_some_and(|it| it.eq_ignore_ascii_case(name))
    };
    &points[points.iter().position(is_wrapper).unwrap_or(points.len())..]
}

/// Best first, for a choice among points that close as many gaps. The one nearer the write changes
/// less, but what lies inside a nested tool is that tool's job, and the fault is to offer it.
fn by_preference(mut points: Vec<(Point, Step)>) -> Vec<(Point, Step)> {
    let pick = points.iter().rposition(|(_, step)| step.kind == StepKind::NestedTool);
    let generation = points.iter().rposition(|(_, step)| step.kind == StepKind::Generation);
    let before = pick.or(generation).map_or(points.len(), |at| at + 1);
    points[..before].reverse();
    points
}

impl Review {
    /// What read-only tools with no gap run. Passing through it is not what makes a gap.
    fn innocent_points(&self) -> FxHashSet<Point> {
        let graph = &self.graph;
        let gaps = self.findings.iter().chain(&self.overruled).filter(|it| it.rule.is_gap);
        let at_fault: FxHashSet<usize> = gaps.filter_map(|gap| gap.origin).collect();
        let origins = graph.origins.iter().enumerate();
        let innocent = origins.filter(|(at, it)| it.is_read_only() && !at_fault.contains(at));
        let mut open: Vec<NodeIndex> = innocent.map(|(_, origin)| origin.node).collect();
        let mut passed = FxHashSet::default();
        while let Some(node) = open.pop() {
            for next in graph.next(node) {
                passed
                    .extend(points(graph, &[node, next]).iter().map(|it| it.0.whatever_it_does()));
                open.push(next);
            }
        }
        passed
    }

    /// The few places whose change closes the most gaps. Each is chosen for the gaps that those
    /// before it leave.
    pub fn choke_points(&self) -> Vec<ChokePoint> {
        let graph = &self.graph;
        let mut ways: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (index, finding) in self.findings.iter().enumerate() {
            if finding.rule.is_gap && finding.scope != Scope::Test {
                ways.entry(&finding.id).or_default().push(index);
            }
        }
        let mut ways: Vec<Vec<usize>> = ways.into_values().collect();
        ways.sort_unstable();
        let mut known: FxHashMap<Point, usize> = FxHashMap::default();
        let mut candidates: Vec<Candidate> = Vec::new();
        let innocent = if ways.len() > 1 { self.innocent_points() } else { FxHashSet::default() };
        for same in ways {
            let mut common = unavoidable(graph, &self.findings[same[0]]);
            for &other in &same[1..] {
                let passed = unavoidable(graph, &self.findings[other]);
                common.retain(|(point, _)| passed.iter().any(|(it, _)| it == point));
            }
            let is_innocent = |point: &Point| innocent.contains(&point.whatever_it_does());
            let whole = points(graph, &self.findings[same[0]].path);
            // Where others run the same helper and write nothing, it is the caller who decides.
            let ends_in_a_shared_helper = matches!(
                &whole[..],
                [.., (helper, step), _] if step.kind == StepKind::Call && is_innocent(helper)
            );
            let client = inside_http_client(&whole);
            for (point, step) in by_preference(common) {
                let is_shared = is_innocent(&point)
                    || client.iter().any(|(it, _)| *it == point)
                    || step.kind == StepKind::Executor && ends_in_a_shared_helper;
                if is_shared && matches!(step.kind, StepKind::Call | StepKind::Executor) {
                    continue;
                }
                let index = *known.entry(point).or_insert(candidates.len());
                if index == candidates.len() {
                    candidates.push(Candidate { step, gaps: BTreeSet::new(), is_shared });
                }
                candidates[index].gaps.insert(same[0]);
            }
        }
        let mut chosen = Vec::new();
        while chosen.len() < MOST_CHOKE_POINTS {
            let best = candidates.iter().min_by_key(|it| (Reverse(it.gaps.len()), it.is_shared));
            let Some(best) = best.filter(|it| it.gaps.len() > 1) else { break };
            let (step, gaps) = (best.step.clone(), best.gaps.clone());
            candidates.iter_mut().for_each(|it| it.gaps.retain(|gap| !gaps.contains(gap)));
            chosen.push(self.choke_point(step, gaps.into_iter().collect()));
        }
        chosen
    }

    fn choke_point(
        &self,
        Step { kind, label, evidence, .. }: Step,
        gaps: Vec<usize>,
    ) -> ChokePoint {
        let findings = || gaps.iter().map(|&gap| &self.findings[gap]);
        let names = describe::distinct(findings().map(|it| &self.graph[it.path[0]].label));
        let sentence = format!(
            "Every way to {} leads through it, under {}.",
            count(gaps.len(), "gap"),
            describe::short_list(names, MOST_NAMES)
        );
        let rows = describe::distinct(findings().map(|it| self.row_of_subject[it.subject]));
        ChokePoint { kind, label, evidence, sentence, gaps, rows }
    }
}
