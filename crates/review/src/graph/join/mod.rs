//! Joins what logs, inventories and hosts' settings say to the code in the graph.

mod inventories;
mod names;
mod nested_tools;
mod own_code;
mod permissions;
mod sightings;

use std::collections::BTreeMap;
use std::sync::Arc;

use offramp_model::code::Request;
use offramp_model::source::{ServerLink, Source};
use offramp_model::traffic::{Position, SeenFeature, SeenTool};
use offramp_model::{Feature, IncludeContext, OriginKind, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::inventories::Declared;
pub use self::names::Matched;
use self::names::Names;
use self::own_code::OwnCode;
pub use self::permissions::HostRule;
pub use self::sightings::Sighting;
use super::Graph;
use crate::repeats::{Traffic, distinct_traffic};
use crate::{Evidence, EvidenceKind, Seen};

const UNNAMED_REQUEST: &str = "a request that is no tool call, prompt or resource";

/// A server's name in a log, an inventory or settings, and what it was taken for.
#[derive(Debug)]
pub struct Mention {
    pub source: String,
    pub name: String,
    pub server: usize,
    pub matched: Matched,
    /// Tools that the log lists as read-only, and the code does not.
    pub disputed_hints: Vec<String>,
}

impl Mention {
    fn new(source: &str, name: &str, server: usize, matched: Matched) -> Self {
        let (source, name) = (source.to_owned(), name.to_owned());
        Self { source, name, server, matched, disputed_hints: Vec::new() }
    }
}

pub(super) fn add(graph: &mut Graph, sources: &[Source], links: &[ServerLink]) {
    let mut names = Names::new(graph, links);
    let mut traffic = distinct_traffic(sources);
    // A log that has both of a server's names explains those that have only the host's.
    traffic.sort_by_key(|it| it.server.name == it.server.label);
    let mut by_server: BTreeMap<usize, Vec<Traffic>> = BTreeMap::new();
    let mut mentions = Vec::new();
    for part in traffic {
        let tools = part.server.tools.iter().map(|tool| tool.name.as_str()).collect();
        let (server, matched) =
            names.resolve(graph, part.name(), part.server.label.as_deref(), &tools);
        by_server.entry(server).or_default().push(part);
        mentions.push((part, server, matched));
    }
    let mut own_code = own_code::by_server(graph);
    for (part, server, matched) in mentions {
        let hinted = part.server.tools.iter().filter(|tool| tool.read_only_hint == Some(true));
        let disputed_hints = hinted
            .filter(|tool| own_code[server].unhinted.contains(&tool.name))
            .map(|tool| tool.name.clone())
            .collect();
        let mention = Mention::new(&part.source.key, part.name(), server, matched);
        graph.mentions.push(Mention { disputed_hints, ..mention });
    }
    for (server, traffic) in by_server {
        let tools = traffic.iter().flat_map(|part| &part.server.tools);
        let writing = tools.filter(|tool| tool.read_only_hint == Some(false));
        let listed_as_writing = writing.map(|tool| tool.name.as_str()).collect();
        Joiner { graph, server, code: &mut own_code[server], traffic, listed_as_writing }.join();
    }
    inventories::add(graph, sources, &mut names);
    permissions::add(graph, sources, &mut names);
}

impl<'a> Traffic<'a> {
    /// A server that never names itself goes by its log's name.
    pub fn name(&self) -> &'a str {
        self.server.name.as_ref().unwrap_or(&self.log.coverage.file)
    }

    fn evidence(&self, position: Position) -> Evidence {
        Evidence {
            kind: EvidenceKind::Traffic,
            source: self.source.key.clone(),
            file: self.log.coverage.file.clone(),
            line: position.line,
            entry: position.entry,
        }
    }
}

/// One server's traffic, and its part of the graph.
struct Joiner<'a> {
    graph: &'a mut Graph,
    server: usize,
    code: &'a mut OwnCode,
    traffic: Vec<Traffic<'a>>,
    listed_as_writing: FxHashSet<&'a str>,
}

impl Joiner<'_> {
    fn join(&mut self) {
        let tools: Vec<_> = self.seen_tools().map(|(_, tool)| tool.name.clone()).collect();
        Arc::make_mut(&mut self.graph.servers[self.server].listed_tools).extend(tools);
        self.graph.servers[self.server].has_log =
            self.traffic.iter().any(|part| part.log.coverage.can_show_sampling);
        let revisions = self.traffic.iter().flat_map(|part| &part.server.revisions);
        self.graph.servers[self.server].revisions.extend(revisions.cloned());
        let mut unexplained: BTreeMap<Option<String>, Vec<Arc<Sighting>>> = BTreeMap::new();
        for sighting in self.traffic.iter().flat_map(Sighting::all_in).map(Arc::new) {
            let explanations = sighting.explanations(self.graph, self.code);
            for &generation in &explanations {
                self.graph.generations[generation].sightings.push(sighting.clone());
            }
            if explanations.is_empty() {
                unexplained.entry(sighting.name().map(str::to_owned)).or_default().push(sighting);
            }
        }
        let own: Vec<_> =
            unexplained.into_values().map(|sightings| self.add_sampling(sightings)).collect();
        for generation in [&self.code.sampling[..], &own].concat() {
            self.mark_generation(generation);
            self.mark_nested_tools(generation);
        }
        self.count_calls();
        self.add_other_features();
    }

    fn seen_tools(&self) -> impl Iterator<Item = (&Traffic<'_>, &SeenTool)> {
        self.traffic.iter().flat_map(|part| part.server.tools.iter().map(move |tool| (part, tool)))
    }

    /// Sampling that no code explains is a use of its own. Returns its generation.
    fn add_sampling(&mut self, sightings: Vec<Arc<Sighting>>) -> usize {
        let first = &sightings[0];
        let shapes = || sightings.iter().map(|sighting| sighting.shape());
        let origin = first.shape().origin.as_ref().map(|name| {
            let kind = first.shape().origin_kind.unwrap_or(OriginKind::Tool);
            self.code.origin_named(name, kind).unwrap_or_else(|| {
                let (scope, evidence) = (Scope::Production, first.evidence.clone());
                let index = self.graph.add_origin(self.server, kind, scope, name, evidence);
                self.graph.origins[index].read_only_hint =
                    shapes().filter_map(|shape| shape.read_only_hint).max();
                self.code.add_origin(self.graph, index);
                index
            })
        });
        let contexts =
            shapes().map(|shape| shape.include_context.unwrap_or(IncludeContext::Dynamic));
        let request = Request {
            has_system_prompt: shapes().any(|shape| shape.has_system_prompt == Some(true)),
            include_context: contexts.max().unwrap_or_default(),
            tools: sightings
                .iter()
                .map(|sighting| sighting.tools_enabled())
                .max()
                .unwrap_or_default(),
            ..Request::default()
        };
        let method = shapes().find_map(|shape| shape.method);
        let index = self.graph.add_use(
            self.server,
            Feature::Sampling,
            method,
            origin,
            first.evidence.clone(),
        );
        let generation = &mut self.graph.generations[index];
        let used = &mut self.graph.uses[generation.used];
        used.fingerprint = first.fingerprint();
        used.function = first.shape().request_key.clone().unwrap_or_default();
        (generation.request, generation.sightings) = (request, sightings);
        index
    }

    fn mark_generation(&mut self, index: usize) {
        let generation = &self.graph.generations[index];
        let sightings = self.graph.sure_sightings(generation);
        let seen = Seen::total(
            "sampled",
            sightings.clone().map(|it| (it.operation.count, it.evidence.clone())),
        );
        let context = sightings.filter_map(|sighting| sighting.shape().include_context).max();
        if let (Some(origin), Some(seen)) = (self.graph.origin_of(generation), seen) {
            self.graph.observe(origin.node, generation.node, seen);
        }
        // Where the code leaves it to run time, traffic says what was chosen.
        let asked = &mut self.graph.generations[index].request.include_context;
        *asked = context.map_or(*asked, |seen| seen.max(*asked));
    }

    fn count_calls(&mut self) {
        let mut calls: FxHashMap<String, Vec<_>> = FxHashMap::default();
        for (part, tool) in self.seen_tools() {
            calls
                .entry(tool.name.clone())
                .or_default()
                .push((tool.calls, part.evidence(tool.position)));
        }
        for &index in &self.code.origins {
            let origin = &self.graph.origins[index];
            let of_tool = calls
                .get(&self.graph[origin.node].label)
                .filter(|_| origin.kind == OriginKind::Tool);
            self.graph.origins[index].calls =
                Seen::total("called", of_tool.into_iter().flatten().cloned());
        }
    }

    fn add_other_features(&mut self) {
        let mut by_feature: BTreeMap<Feature, Vec<(&SeenFeature, Evidence)>> = BTreeMap::new();
        for part in &self.traffic {
            for seen in &part.server.features {
                by_feature
                    .entry(seen.feature)
                    .or_default()
                    .push((seen, part.evidence(seen.misplaced.unwrap_or(seen.first))));
            }
        }
        for (feature, records) in by_feature {
            let is_in_code = self.code.features.contains(&feature);
            // No log ties it to a place in the code, so what is misplaced is a use of its own.
            let misplaced = records.iter().find(|(seen, _)| seen.misplaced.is_some());
            if let Some((seen, evidence)) = misplaced.or(records.first().filter(|_| !is_in_code)) {
                let index = self.graph.add_use(
                    self.server,
                    feature,
                    Some(seen.method),
                    None,
                    evidence.clone(),
                );
                let used = self.graph.generations[index].used;
                self.graph.uses[used].misplaced_in = misplaced.map(|_| UNNAMED_REQUEST.to_owned());
            }
            let seen = Seen::total(
                "used",
                records.into_iter().map(|(seen, evidence)| (seen.count, evidence)),
            );
            self.graph.servers[self.server].features_seen.extend(seen.map(|seen| (feature, seen)));
        }
    }
}
