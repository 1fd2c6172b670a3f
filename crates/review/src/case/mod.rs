//! One decision, with all that bears on it.

mod checklist;
pub mod controls;
mod offers;
pub mod questions;
mod readings;
mod recommend;
mod verdict;

use offramp_model::statement::{Claim, Part};
use offramp_model::{Answer, Effect};
use rustc_hash::FxHashMap;

pub use self::checklist::Task;
pub use self::controls::{Checked, ControlSide};
pub use self::offers::Offer;
pub use self::questions::Answered;
pub use self::recommend::Recommendation;
use crate::deadlines::{self, Deadline};
use crate::graph::{Generation, Graph, NodeIndex, NodeKind, Use};
use crate::statements::{Place, executor_name};
use crate::{Evidence, Fact, Finding, Review, Row, RowKind, Verdict, describe, findings};

/// A row, or those of its generations that a plan or an id covers.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub review: &'a Review,
    pub row: &'a Row,
    pub subjects: &'a [usize],
}

/// Code under a case that a person can correct.
#[derive(Debug)]
pub struct Correctable {
    pub part: Part,
    /// The generations, or the tool, that it is under.
    pub places: Vec<Place>,
    pub writes: Answer,
    /// That answer is partly a person's word.
    pub is_corrected: bool,
    pub evidence: Evidence,
}

impl Review {
    pub fn case<'a>(&'a self, row: &'a Row) -> Case<'a> {
        self.case_over(row, &row.subjects)
    }

    pub fn case_over<'a>(&'a self, row: &'a Row, subjects: &'a [usize]) -> Case<'a> {
        Case { review: self, row, subjects }
    }
}

impl<'a> Case<'a> {
    pub(crate) fn graph(self) -> &'a Graph {
        &self.review.graph
    }

    /// `None` for a tool that writes by itself. Of a row that gathers several, the first.
    pub fn used(self) -> Option<&'a Use> {
        self.generations().next().map(|generation| &self.graph().uses[generation.used])
    }

    pub fn generations(self) -> impl Iterator<Item = &'a Generation> + Clone {
        self.subjects.iter().filter_map(move |&subject| self.graph().generations.get(subject))
    }

    /// Worst first, and each id once.
    pub fn findings(self) -> Vec<&'a Finding> {
        let own = self.subjects.iter().flat_map(|&it| &self.review.findings_of_subject[it]);
        let mut own: Vec<usize> = own.copied().collect();
        own.sort_unstable();
        findings::each_once(own.into_iter().map(|it| &self.review.findings[it])).collect()
    }

    pub fn overruled(self) -> Vec<&'a Finding> {
        let in_row = self.row.overruled.iter().map(|&it| &self.review.overruled[it]);
        findings::each_once(in_row.filter(|it| self.subjects.contains(&it.subject))).collect()
    }

    pub fn verdict(self) -> Verdict {
        self.review.verdict_over(self.subjects)
    }

    /// The subjects that a replacement is for. What is deprecated has to go everywhere, but a
    /// provider call can stay under the tools that have no gap.
    pub(crate) fn to_replace(self) -> Vec<usize> {
        let verdict = |&subject: &usize| self.review.verdict_of(subject);
        let is_due = self.verdict() > Verdict::NoAction;
        let subjects = self.subjects.iter().copied();
        subjects.filter(|it| !is_due || verdict(it) > Verdict::NoAction).collect()
    }

    /// What a replacement changes: the origins that it is for, else the function.
    pub fn name(self) -> String {
        let subjects = self.to_replace();
        let generations = Case { subjects: &subjects, ..self }.generations();
        match describe::distinct(generations.map(|it| self.graph().name_of(it))) {
            names if names.is_empty() => self.row.name.clone(),
            names => describe::short_list(names, 2),
        }
    }

    /// Whether its server already lists a tool of that name.
    pub(crate) fn is_listed(self, tool: &str) -> bool {
        let mut servers = self.generations().map(|it| self.graph().server_of(it)).peekable();
        servers.peek().is_some() && servers.all(|server| server.listed_tools.contains(tool))
    }

    pub fn inventory(self) -> Vec<Fact> {
        describe::inventory_of(self)
    }

    /// The nearest first.
    pub fn deadlines(self) -> Vec<Deadline> {
        let uses = describe::distinct(self.generations().map(|generation| generation.used));
        let graph = self.graph();
        describe::distinct(uses.into_iter().flat_map(|it| deadlines::of(graph, &graph.uses[it])))
    }

    /// Its origins, as indices into the graph's.
    pub fn origins(self) -> Vec<usize> {
        match self.row.kind {
            RowKind::Origin(origin) => vec![origin],
            RowKind::Use(_) => describe::distinct(self.generations().filter_map(|it| it.origin)),
        }
    }

    pub fn places(self) -> Vec<Place> {
        self.subjects.iter().map(|&subject| self.review.site_of(subject)).collect()
    }

    /// The statements about it or its origins, as indices into the review's.
    pub fn statements(self) -> Vec<usize> {
        let places = self.places().into_iter().chain(self.origins().into_iter().map(Place::Origin));
        describe::distinct(places.flat_map(|place| self.review.statements_at(place)).copied())
    }

    /// Each nested tool, and each executor that is in code and is no read.
    pub fn correctables(self) -> Vec<Correctable> {
        let graph = self.graph();
        let mut found: Vec<Correctable> = Vec::new();
        let mut known = FxHashMap::default();
        for place in self.places() {
            for (part, node) in parts_under(graph, place.node(graph)) {
                let (writes, evidence) = (graph.writes(node), graph[node].evidence.clone());
                let index = *known.entry(part.clone()).or_insert_with(|| {
                    let (places, is_corrected) = (Vec::new(), false);
                    found.push(Correctable { part, places, writes, is_corrected, evidence });
                    found.len() - 1
                });
                found[index].writes = found[index].writes.max(writes);
                found[index].is_corrected |= graph.is_corrected(node);
                if found[index].places.last() != Some(&place) {
                    found[index].places.push(place);
                }
            }
        }
        found.sort_by_key(|it| std::cmp::Reverse(it.writes));
        found
    }
}

fn parts_under(graph: &Graph, start: NodeIndex) -> Vec<(Part, NodeIndex)> {
    let mut parts = Vec::new();
    for node in graph.next(start) {
        match graph[node].kind {
            NodeKind::NestedTool { .. } => {
                let nested_tool = Some(graph[node].label.clone());
                parts.push((Part { nested_tool: nested_tool.clone(), executor: None }, node));
                let inside = parts_under(graph, node).into_iter();
                parts.extend(
                    inside
                        .map(|(part, it)| (Part { nested_tool: nested_tool.clone(), ..part }, it)),
                );
            }
            NodeKind::Executor(effect) if effect > Effect::Read && graph.is_in_code(node) => {
                let executor = Some(executor_name(graph, start, node));
                parts.push((Part { nested_tool: None, executor }, node));
            }
            _ => {}
        }
    }
    parts
}

/// What the sources show against an answer or a control, and whether a log shows it.
pub(crate) fn contrary(
    review: &Review,
    generation: usize,
    claim: &Claim,
) -> Option<(String, bool)> {
    match *claim {
        Claim::Control { control, state } => controls::contrary(review, generation, control, state),
        Claim::Answer { question, reply } => {
            questions::contrary(&review.graph, generation, question, reply)
        }
        _ => None,
    }
}
