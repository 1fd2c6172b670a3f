//! Makes a change on a copy of a case's part of the graph, and runs the same rules on it.

mod apply;

use offramp_model::Answer;
use offramp_model::plan::Replacement;
use rustc_hash::FxHashSet;

use crate::describe::count;
use crate::graph::{Generation, Graph};
use crate::rules::Rule;
use crate::{Case, Finding, Review, Severity, Verdict};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Replace(Replacement),
    /// The executor refuses that nested tool or, with none named, runs only what was offered and
    /// is known not to write.
    Restrict(Option<String>),
}

#[derive(Debug)]
pub struct WhatIf {
    /// The case's origins and generations after the change, with any tools that it adds.
    pub graph: Graph,
    /// What the rules find in it.
    pub findings: Vec<Finding>,
    pub closes: Vec<Shift>,
    pub stays: Vec<Shift>,
    pub opens: Vec<Shift>,
    pub verdict: Verdict,
    /// The rules find no write where an effect is unknown, so its verdict may be too kind.
    pub leaves_an_unknown: bool,
    pub summary: String,
}

/// A finding on one side of the change, or on both.
#[derive(Clone, Debug)]
pub struct Shift {
    pub rule: &'static Rule,
    pub sentence: String,
    pub severity: Severity,
}

impl WhatIf {
    pub fn gaps_left(&self) -> usize {
        gaps(&self.stays) + gaps(&self.opens)
    }
}

fn gaps(shifts: &[Shift]) -> usize {
    shifts.iter().filter(|shift| shift.rule.is_gap).count()
}

/// A case's part of the graph as it is today, on which any number of changes can be tried.
pub(crate) struct Trial<'a> {
    case: Case<'a>,
    matters: Vec<(Matter, Shift)>,
    has_unknown_answer: bool,
}

impl<'a> Case<'a> {
    /// It takes each replacement as carried out by its checklist, and changes nothing else.
    pub fn what_if(self, change: &Change) -> WhatIf {
        self.trial().what_if(change)
    }

    pub(crate) fn trial(self) -> Trial<'a> {
        let today = Review::of_part(self.part());
        let has_unknown_answer = has_unknown(&today.graph, Graph::answer_writes);
        Trial { case: self, matters: matters(&today), has_unknown_answer }
    }

    fn generation_indices(self) -> &'a [usize] {
        if self.used().is_some() { self.subjects } else { &[] }
    }

    fn part(self) -> Graph {
        self.graph().part(&self.origins(), self.generation_indices())
    }

    /// The nested tools that are not known to only read.
    pub fn restrictable(self) -> Vec<String> {
        let tools = self.correctables().into_iter();
        let tools = tools.filter(|it| it.writes != Answer::No && it.part.executor.is_none());
        tools.filter_map(|it| it.part.nested_tool).collect()
    }
}

impl Trial<'_> {
    pub fn what_if(&self, change: &Change) -> WhatIf {
        let case = self.case;
        let replaced: FxHashSet<usize> = case.to_replace().into_iter().collect();
        let is_spared =
            |subject| matches!(change, Change::Replace(_)) && !replaced.contains(subject);
        let spared: Vec<bool> = case.generation_indices().iter().map(is_spared).collect();
        let after = Review::of_part(apply::changed(case.part(), change, &spared));
        let (was, is) = (&self.matters, matters(&after));
        let were: FxHashSet<_> = was.iter().map(|it| &it.0).collect();
        let are: FxHashSet<_> = is.iter().map(|it| &it.0).collect();
        let closes: Vec<_> =
            was.iter().filter(|it| !are.contains(&it.0)).map(|it| it.1.clone()).collect();
        let (stays, opens): (Vec<_>, Vec<_>) = is.into_iter().partition(|it| were.contains(&it.0));
        let [stays, opens] =
            [stays, opens].map(|all| Vec::from_iter(all.into_iter().map(|it| it.1)));
        let verdict = match (0..after.subjects.len()).map(|it| after.verdict_of(it)).max() {
            Some(Verdict::Migrate) if case.verdict() == Verdict::DoNotAdopt => Verdict::DoNotAdopt,
            verdict => verdict.unwrap_or(Verdict::NoAction),
        };
        let mut summary = summary(gaps(&closes), gaps(&stays), gaps(&opens));
        // Moving the model to the host does not say what the code did with its answer.
        let leaves_an_unknown = has_unknown(&after.graph, |graph, it| graph.writes(it.node))
            || self.has_unknown_answer && *change != Change::Replace(Replacement::Delete);
        if leaves_an_unknown && verdict != Verdict::Hold {
            summary.push_str(" Whether the model can set off a write is still unknown.");
        }
        let overruled = case.overruled().into_iter().filter(|it| it.rule.is_gap).count();
        if overruled > 0 {
            let gaps = count(overruled, "gap");
            summary.push_str(&format!(" That leaves out {gaps} that a statement overrules."));
        }
        WhatIf {
            graph: after.graph,
            findings: after.findings,
            closes,
            stays,
            opens,
            verdict,
            leaves_an_unknown,
            summary,
        }
    }
}

/// A finding's rule, origin and way, which a change of feature leaves as they are.
type Matter = (&'static str, Option<String>, Option<String>);

fn matters(review: &Review) -> Vec<(Matter, Shift)> {
    let mut seen = FxHashSet::default();
    let all = review.findings.iter().map(|finding| {
        let Finding { rule, severity, .. } = *finding;
        let origin = finding.origin.filter(|_| !rule.is_per_row);
        let origin = origin.map(|it| review.graph[review.graph.origins[it].node].label.clone());
        let shift = Shift { rule, severity, sentence: finding.sentence.clone() };
        ((rule.slug, origin, finding.way.clone()), shift)
    });
    all.filter(|(matter, _)| seen.insert(matter.clone())).collect()
}

fn has_unknown(graph: &Graph, writes: fn(&Graph, &Generation) -> Answer) -> bool {
    let mut asking = graph.live_generations().filter(|it| graph.uses[it.used].asks_a_model());
    asking.any(|it| writes(graph, it) == Answer::Unknown)
}

fn summary(closed: usize, staying: usize, opened: usize) -> String {
    let the = |gaps| match gaps {
        1 => "the gap".to_owned(),
        2 => "both gaps".to_owned(),
        _ => format!("all {gaps} gaps"),
    };
    match (closed, staying, opened) {
        (0, 0, 0) => "No gap is found before or after.".to_owned(),
        (_, 0, 0) => format!("It closes {}.", the(closed)),
        (0, _, 0) => format!("It leaves {} open.", the(staying)),
        (_, _, 0) => format!("It closes {} and leaves {staying} open.", count(closed, "gap")),
        _ => {
            format!("It leaves {} open, by another way than today.", count(staying + opened, "gap"))
        }
    }
}
