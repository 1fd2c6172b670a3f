//! What there is to do, what is not known, and what is left to other tickets.

use std::collections::{BTreeMap, HashMap, HashSet};

use offramp_model::code::LeftoverKind;
use offramp_model::statement::ControlState;
use offramp_model::{Feature, Scope};
use offramp_review::describe::{self, distinct};
use offramp_review::graph::{Graph, Use};
use offramp_review::{Case, Evidence, Verdict};

use super::{Draft, paragraphs};
use crate::ticket::{Block, Line, Task, code, field, labelled, text};

const MOST_PLACES: usize = 10;

/// One source's uses of deprecated features.
#[derive(Default)]
pub(super) struct Uses<'a> {
    shipped: BTreeMap<Feature, usize>,
    /// The first in each file.
    in_tests: BTreeMap<Feature, BTreeMap<&'a str, &'a Evidence>>,
}

pub(super) fn uses_by_source(graph: &Graph) -> HashMap<&str, Uses<'_>> {
    let mut all: HashMap<&str, Uses> = HashMap::new();
    for Use { feature, scope, evidence, .. } in &graph.uses {
        let uses = all.entry(&evidence.source).or_default();
        match scope {
            _ if !feature.is_deprecated() => {}
            Scope::Test => {
                uses.in_tests
                    .entry(*feature)
                    .or_default()
                    .entry(&evidence.file)
                    .or_insert(evidence);
            }
            _ => *uses.shipped.entry(*feature).or_default() += 1,
        }
    }
    all
}

impl Draft<'_> {
    /// Whether the plan ends with the calls gone, and not only a gap closed.
    fn removes_calls(&self) -> bool {
        !self.plan.decision.replacement.is_some_and(|it| it.only_closes_a_gap())
    }

    pub(super) fn to_remove(&self) -> Vec<Line> {
        let going = self.uses().filter(|used| used.feature.is_deprecated() && self.removes_calls());
        let going: Vec<&Use> = going.collect();
        let samplers = || going.iter().filter(|used| used.feature == Feature::Sampling);
        let leftovers = |kind| {
            let servers = distinct(samplers().map(|used| used.server)).into_iter();
            distinct(servers.flat_map(|it| self.review.graph.servers[it].leftovers_of(kind)))
        };
        let kinds = distinct(going.iter().map(|used| (&*used.evidence.source, used.feature)));
        let tests =
            kinds.iter().filter_map(|(it, feature)| self.composer.uses[it].in_tests.get(feature));
        // A mock is no use, so the scan lists those apart. Each file is named once.
        let tests = tests.flat_map(|files| files.values().copied());
        let mut named = HashSet::new();
        let tests = tests.chain(leftovers(LeftoverKind::Test));
        let tests: Vec<_> = tests.filter(|it| named.insert((&it.source, &it.file))).collect();
        let lists = [
            ("Tests that use or mock it", tests),
            ("Pages that mention it", leftovers(LeftoverKind::Documentation)),
            ("Silenced warnings", leftovers(LeftoverKind::Suppression)),
        ];
        let lists = lists.iter().filter_map(|(label, it)| self.places(label, it, MOST_PLACES));
        let mut lines: Vec<Line> =
            lists.chain(distinct(samplers().filter_map(|it| self.pin(it)))).collect();
        let others = self.others();
        let stays = |(source, feature): &(&str, Feature)| {
            others.get(source).is_some_and(|it| it.contains_key(feature))
        };
        if !lines.is_empty() && kinds.iter().any(stays) {
            let shared = "These are the whole repository's. Keep what its other uses still need.";
            lines.push(vec![text(shared)]);
        }
        lines
    }

    /// Only a requirement with an upper bound holds an upgrade back.
    fn pin(&self, used: &Use) -> Option<Line> {
        let sdk = used.sdk.as_ref()?;
        let (requirement, at) = (sdk.requirement.as_ref()?, sdk.declared_at.as_ref()?);
        let is_open_ended = requirement.starts_with(['>', '*']) && !requirement.contains('<');
        let at = Evidence { file: at.file.clone(), line: at.line, ..used.evidence.clone() };
        let spans = [code(format!("{} {requirement}", sdk.package)), text(" at "), self.place(&at)];
        (!is_open_ended).then(|| labelled("SDK bound to raise afterwards", spans))
    }

    pub(super) fn done_when(&self) -> Vec<Task> {
        let going = self.uses().map(|used| used.feature).filter(|it| it.is_deprecated());
        let going =
            distinct(going.filter(|_| self.removes_calls())).into_iter().map(describe::feature);
        let gaps = self.findings.iter().filter(|it| it.rule.is_gap || !self.removes_calls());
        let gone = match describe::list(going.chain(distinct(gaps.map(|it| it.rule.slug)))) {
            gone if gone.is_empty() => "what this plan covers".to_owned(),
            gone => format!("{gone} here"),
        };
        let date = self.plan.decision.remove_by;
        let opening = date.map_or("A".to_owned(), |date| format!("By {date}, a"));
        let proof = format!("{opening} scan of the committed code no longer finds {gone}.");
        let mut tasks = self.progress.checklist.clone();
        if self.is_open() && self.plan.decision.replacement.is_none_or(|it| it.is_temporary()) {
            let line = vec![text("Choose what replaces it for good, and carry that out.")];
            tasks.push(Task { is_done: false, line });
        }
        if self.sources.iter().any(|source| source.code().is_some()) {
            tasks.push(Task { is_done: !self.is_open(), line: vec![text(proof)] });
        }
        if self.sources.iter().any(|source| source.project.is_some()) {
            let line = vec![
                text("The plan "),
                code(&self.plan.name),
                text(" in "),
                code("offramp.yaml"),
                text(" is deleted."),
            ];
            tasks.push(Task { is_done: false, line });
        }
        tasks
    }

    pub(super) fn unknowns(&self) -> Vec<Block> {
        let graph = &self.review.graph;
        let mut lines = Vec::new();
        for source in &self.sources {
            let about = |before, after| vec![text(before), text(&source.name), text(after)];
            if source.code().is_some_and(|facts| !facts.coverage.is_complete()) {
                lines.push(about("Whether there is more in ", ": its scan is incomplete."));
            }
            if source.refresh_failure.is_some() {
                lines.push(about("Whether ", " has changed: its last refresh failed."));
            }
        }
        let mut generations = self.cases.iter().flat_map(|case| case.generations());
        if generations.any(|generation| graph.sure_sightings(generation).next().is_none()) {
            lines.push(vec![text("How often this runs, and which clients depend on it.")]);
        }
        let (held, others): (Vec<Case>, Vec<Case>) =
            self.cases.iter().partition(|it| it.verdict() == Verdict::Hold);
        let wanted = distinct(held.into_iter().flat_map(Case::missing_evidence));
        lines.extend(wanted.into_iter().map(|it| field("Evidence wanted", it)));
        let controls = others
            .into_iter()
            .flat_map(Case::controls)
            .filter(|it| it.state == ControlState::Unknown);
        let controls = distinct(controls.map(|it| it.label.to_lowercase())).join(", ");
        lines.extend((!controls.is_empty()).then(|| field("Controls with no evidence", controls)));
        paragraphs(&self.plan.decision.open_questions).chain([Block::Bullets(lines)]).collect()
    }

    pub(super) fn left_out(&self) -> Vec<Line> {
        let others = self.others();
        let lines = self.sources.iter().filter_map(|source| {
            let others = others.get(&*source.key)?.iter().map(|(&feature, &uses)| {
                format!("{} of {}", describe::count(uses, "use"), describe::feature(feature))
            });
            let others = Some(describe::list(others)).filter(|others| !others.is_empty())?;
            Some(vec![text("Elsewhere in "), text(&source.name), text(format!(": {others}."))])
        });
        lines.collect()
    }

    /// How many deprecated uses each of its sources has outside tests, besides the plan's own.
    fn others(&self) -> HashMap<&str, BTreeMap<Feature, usize>> {
        let shipped = |key| Some((key, self.composer.uses.get(key)?.shipped.clone()));
        let mut others: HashMap<_, _> =
            self.sources.iter().filter_map(|it| shipped(&*it.key)).collect();
        for used in self.uses().filter(|it| it.scope != Scope::Test) {
            let of_source = others.entry(&used.evidence.source).or_default();
            of_source.entry(used.feature).and_modify(|uses| *uses -= 1);
        }
        others.values_mut().for_each(|it| it.retain(|_, uses| *uses > 0));
        others
    }
}
