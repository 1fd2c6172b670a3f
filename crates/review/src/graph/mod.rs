//! Who can make what happen, across all sources.
//!
//! Edges run from an origin to its generations and executors, from a generation to its nested
//! tools and to the executors that its completion steers, and from a nested tool to its executors.

mod build;
mod digest;
mod from_code;
mod items;
mod join;
mod part;

use std::collections::BTreeSet;

pub use items::{Edge, Generation, Node, NodeKind, Origin, Server, Trace, Use};
pub use join::{Declared, HostRule, Matched, Mention, Sighting};
use offramp_model::code::ToolsEnabled;
use offramp_model::source::{ServerLink, Source};
use offramp_model::{Answer, Confidence, Location, OriginKind, Scope};
pub use petgraph::graph::NodeIndex;
use petgraph::graph::{DiGraph, EdgeIndex, EdgeReference};
use petgraph::visit::EdgeRef;

use crate::{Evidence, EvidenceKind, Row, RowKind, Step, StepKind, describe};

/// Stands in for a source's key in the ids of what only logs and inventories show, so that they do not depend on
/// which file showed it.
pub const TRAFFIC: &str = "traffic";

#[derive(Debug, Default)]
pub struct Graph {
    links: DiGraph<Node, Edge>,
    pub servers: Vec<Server>,
    pub origins: Vec<Origin>,
    pub uses: Vec<Use>,
    pub generations: Vec<Generation>,
    pub mentions: Vec<Mention>,
}

impl std::ops::Index<NodeIndex> for Graph {
    type Output = Node;

    fn index(&self, node: NodeIndex) -> &Node {
        &self.links[node]
    }
}

impl Graph {
    pub fn new(sources: &[Source], links: &[ServerLink]) -> Self {
        let mut graph = Self::default();
        for source in sources {
            if let Some(facts) = source.code() {
                from_code::add(&mut graph, &source.key, facts);
            }
        }
        join::add(&mut graph, sources, links);
        for index in 0..graph.generations.len() {
            let generation = &graph.generations[index];
            if !graph.is_in_code(generation.node) {
                graph.generations[index].digest = digest::without_code(&graph, generation);
            }
        }
        graph
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeIndex> {
        self.links.node_indices()
    }

    pub fn is_in_code(&self, node: NodeIndex) -> bool {
        self[node].evidence.kind == EvidenceKind::Code
    }

    /// What `node` leads to, in the order of the facts.
    pub fn next(&self, node: NodeIndex) -> Vec<NodeIndex> {
        let edges = self.edges_from(node, |_| true).into_iter();
        edges.filter(|edge| !edge.weight().is_cut).map(|edge| edge.target()).collect()
    }

    /// Those whose other end passes `test`, in the order of the facts.
    fn edges_from(
        &self,
        node: NodeIndex,
        test: impl Fn(&Node) -> bool,
    ) -> Vec<EdgeReference<'_, Edge>> {
        let mut edges: Vec<_> =
            self.links.edges(node).filter(|it| test(&self[it.target()])).collect();
        edges.sort_by_key(EdgeRef::id);
        edges
    }

    /// The generations that the rules look at: all but those said to be out of their origin's reach.
    pub fn live_generations(&self) -> impl Iterator<Item = &Generation> {
        self.generations.iter().filter(|generation| !self.is_cut_off(generation))
    }

    pub fn is_cut_off(&self, generation: &Generation) -> bool {
        let edge = self.origin_of(generation).and_then(|it| self.edge(it.node, generation.node));
        edge.is_some_and(|edge| edge.is_cut)
    }

    /// The ways from a generation to the writes that its model can set off with nobody asked: an
    /// executor, or a nested tool and its executor. The surest come first.
    pub fn unasked_writes(&self, generation: &Generation) -> Vec<Vec<NodeIndex>> {
        let mut ways = Vec::new();
        for tool in [None].into_iter().chain(self.nested_tools(generation).map(Some)) {
            let actor = tool.unwrap_or(generation.node);
            let unasked =
                self.executors(actor, Answer::Yes).filter(|&it| !self.is_confirmed(actor, it));
            ways.extend(unasked.map(|write| tool.into_iter().chain([write]).collect::<Vec<_>>()));
        }
        ways.sort_by_cached_key(|way| {
            std::cmp::Reverse(self.confidence(&self.path_through(generation, way)))
        });
        ways
    }

    /// Whether at least `least` read-only origins end their way to the executor as `origin` does.
    /// The last call says little, since one HTTP helper serves every request of a server.
    pub(crate) fn is_shared_way(
        &self,
        origin: NodeIndex,
        executor: NodeIndex,
        least: usize,
    ) -> bool {
        let Some(ending) = self.edge(origin, executor).and_then(|it| it.calls.last_chunk::<2>())
        else {
            return false;
        };
        let alike = self.links.edges_directed(executor, petgraph::Incoming).filter(|edge| {
            let from = self[edge.source()].kind;
            matches!(from, NodeKind::Origin(index) if self.origins[index].is_read_only())
                && edge.weight().calls.ends_with(ending)
        });
        alike.take(least).count() == least
    }

    /// Whether what it can set off is partly a person's word, and not all read from code.
    pub fn rests_on_people(&self, generation: &Generation) -> bool {
        generation.trace.is_none() && generation.is_accounted_for
            || self.is_corrected(generation.node)
    }

    /// Whether a statement has changed anything that `node` leads to.
    pub fn is_corrected(&self, node: NodeIndex) -> bool {
        let mut edges = self.links.edges(node);
        edges.any(|edge| edge.weight().stated.is_some() || self.is_corrected(edge.target()))
    }

    pub fn is_confirmed(&self, from: NodeIndex, executor: NodeIndex) -> bool {
        self.edge(from, executor).is_some_and(|edge| edge.is_confirmed)
    }

    /// A line of the repository that holds the generation's code.
    pub fn beside(&self, generation: &Generation, location: &Location) -> Evidence {
        Evidence::in_code(&self.server_of(generation).source, location)
    }

    pub fn edge(&self, from: NodeIndex, to: NodeIndex) -> Option<&Edge> {
        self.find_edge(from, to).map(|edge| &self.links[edge])
    }

    /// Walks both ends' edges in step, since either end may have thousands.
    fn find_edge(&self, from: NodeIndex, to: NodeIndex) -> Option<EdgeIndex> {
        let both = self.links.edges(from).zip(self.links.edges_directed(to, petgraph::Incoming));
        let mut edges = both.flat_map(|(out, into)| [out, into]);
        edges.find(|edge| (edge.source(), edge.target()) == (from, to)).map(|edge| edge.id())
    }

    pub fn nested_tools(&self, generation: &Generation) -> impl Iterator<Item = NodeIndex> {
        let is_tool = |node: &NodeIndex| matches!(self[*node].kind, NodeKind::NestedTool { .. });
        self.next(generation.node).into_iter().filter(is_tool)
    }

    pub fn offered_tools(&self, generation: &Generation) -> impl Iterator<Item = &str> {
        let tools = self.nested_tools(generation).map(|tool| &self[tool]);
        let offered = tools.filter(|tool| tool.kind == NodeKind::NestedTool { offered: true });
        offered.map(|tool| tool.label.as_str())
    }

    /// The executors right under `node` whose answer to "does it write" is `answer`.
    pub fn executors(&self, node: NodeIndex, answer: Answer) -> impl Iterator<Item = NodeIndex> {
        self.next(node).into_iter().filter(move |&next| {
            matches!(self[next].kind, NodeKind::Executor(effect) if effect.writes() == answer)
        })
    }

    /// Of the writes right under `node`, the first of the surest.
    pub fn surest_write(&self, node: NodeIndex) -> Option<NodeIndex> {
        let doubt = |&write: &NodeIndex| std::cmp::Reverse(self.confidence(&[node, write]));
        self.executors(node, Answer::Yes).min_by_key(doubt)
    }

    /// Whether `node`, or anything that it leads to, writes.
    pub fn writes(&self, node: NodeIndex) -> Answer {
        let own = match self[node].kind {
            NodeKind::Executor(effect) => effect.writes(),
            NodeKind::Generation(index) if self.has_blind_spot(&self.generations[index]) => {
                Answer::Unknown
            }
            _ => Answer::No,
        };
        let edges = self.links.edges(node).filter(|edge| !edge.weight().is_cut);
        edges.map(|edge| self.writes(edge.target())).fold(own, Answer::max)
    }

    /// Whether the text of a generation's answer, as against its nested tools, leads to a write.
    pub fn answer_writes(&self, generation: &Generation) -> Answer {
        let is_followed = generation.trace.is_some() || generation.is_accounted_for;
        let executors = self.next(generation.node).into_iter().filter(|&it| self[it].is_executor());
        let at_least = if is_followed { Answer::No } else { Answer::Unknown };
        executors.map(|it| self.writes(it)).fold(at_least, Answer::max)
    }

    fn has_blind_spot(&self, generation: &Generation) -> bool {
        generation.trace.is_none() && !generation.is_accounted_for
            || self.has_unresolved_tools(generation)
    }

    /// The request offers tools, and not one of them could be named.
    pub fn has_unresolved_tools(&self, generation: &Generation) -> bool {
        let mut next = self.links.neighbors(generation.node);
        generation.request.tools == ToolsEnabled::Yes
            && !next.any(|node| matches!(self[node].kind, NodeKind::NestedTool { .. }))
    }

    /// The confidence of a path's weakest step.
    pub fn confidence(&self, path: &[NodeIndex]) -> Confidence {
        let edges = path.windows(2).filter_map(|pair| self.edge(pair[0], pair[1]));
        let of_one_node = path.first().map(|&node| self[node].evidence.kind.confidence());
        edges.map(|edge| edge.confidence).min().or(of_one_node).unwrap_or(Confidence::Possible)
    }

    /// A path's nodes, with the calls between them.
    pub fn steps(&self, path: &[NodeIndex]) -> Vec<Step> {
        let mut steps: Vec<Step> =
            path.first().map(|&node| self.step(None, node)).into_iter().collect();
        for pair in path.windows(2) {
            let calls = self.edge(pair[0], pair[1]).into_iter().flat_map(|edge| &edge.calls);
            steps.extend(calls.cloned());
            steps.push(self.step(Some(pair[0]), pair[1]));
        }
        steps
    }

    fn step(&self, from: Option<NodeIndex>, node: NodeIndex) -> Step {
        let seen = match self[node].kind {
            NodeKind::Origin(origin) => self.origins[origin].calls.clone(),
            _ => from.and_then(|from| self.edge(from, node)?.seen.clone()),
        };
        let node = &self[node];
        let kind = match node.kind {
            NodeKind::Origin(_) => StepKind::Origin,
            NodeKind::Generation(_) => StepKind::Generation,
            NodeKind::NestedTool { .. } => StepKind::NestedTool,
            NodeKind::Executor(_) => StepKind::Executor,
        };
        Step { kind, label: node.label.clone(), evidence: node.evidence.clone(), seen }
    }

    /// The path from a generation's origin, if it has one, through it and on to `rest`.
    pub fn path_through(&self, generation: &Generation, rest: &[NodeIndex]) -> Vec<NodeIndex> {
        let origin = self.origin_of(generation).map(|origin| origin.node);
        origin.into_iter().chain([generation.node]).chain(rest.iter().copied()).collect()
    }

    pub fn origin_of(&self, generation: &Generation) -> Option<&Origin> {
        generation.origin.map(|origin| &self.origins[origin])
    }

    pub fn origin_name(&self, generation: &Generation) -> Option<&str> {
        self.origin_of(generation).map(|origin| self[origin.node].label.as_str())
    }

    /// Each name once: one tool may be registered on several servers.
    pub fn origin_names<'a>(
        &'a self,
        generations: impl Iterator<Item = &'a Generation>,
    ) -> Vec<&'a str> {
        describe::distinct(generations.filter_map(|generation| self.origin_name(generation)))
    }

    /// A use's only origin or, with none or several, the function that it is in.
    pub fn name_of_use<'a>(&'a self, used: &'a Use) -> &'a str {
        match self.origin_names(self.generations_of(used))[..] {
            [only] => only,
            _ => used.name(),
        }
    }

    /// A generation's origin or, lacking one, the function that it is in.
    pub fn name_of(&self, generation: &Generation) -> &str {
        self.origin_name(generation).unwrap_or_else(|| self.uses[generation.used].name())
    }

    /// The names that an inventory or an audit event may give it: its origin's and its function's.
    pub(crate) fn names_of(&self, generation: &Generation) -> impl Iterator<Item = &str> {
        let origin = self.origin_name(generation);
        let function = Some(self.uses[generation.used].function.as_str());
        origin.into_iter().chain(function.filter(|it| !it.is_empty() && Some(*it) != origin))
    }

    pub(crate) fn server_index(&self, generation: &Generation) -> usize {
        self.origin_of(generation).map_or(self.uses[generation.used].server, |origin| origin.server)
    }

    pub fn server_of(&self, generation: &Generation) -> &Server {
        &self.servers[self.server_index(generation)]
    }

    /// The generations of servers' sampling outside tests, each with its index.
    pub(crate) fn shipped_sampling(&self) -> impl Iterator<Item = (usize, &Generation)> {
        self.generations.iter().enumerate().filter(|(_, generation)| {
            let used = &self.uses[generation.used];
            used.samples() && used.scope != Scope::Test
        })
    }

    pub fn use_of(&self, row: &Row) -> Option<&Use> {
        match row.kind {
            RowKind::Use(index) => Some(&self.uses[index]),
            RowKind::Origin(_) => None,
        }
    }

    pub fn generations_of<'a>(&'a self, used: &'a Use) -> impl Iterator<Item = &'a Generation> {
        used.generations.iter().map(|&generation| &self.generations[generation])
    }

    pub fn downstream_write(&self, used: &Use) -> Answer {
        let answers = self.generations_of(used).map(|generation| self.writes(generation.node));
        answers.max().unwrap_or(Answer::Unknown)
    }

    /// The tools that were found in code outside tests.
    pub fn shipped_tools(&self) -> impl Iterator<Item = &Origin> {
        self.origins.iter().filter(|origin| {
            self.is_in_code(origin.node)
                && origin.kind == OriginKind::Tool
                && origin.scope != Scope::Test
        })
    }

    /// Every file that a node or a call points at.
    pub fn cited_files(&self) -> BTreeSet<&str> {
        let of_nodes = self.links.node_weights().map(|node| &node.evidence);
        let calls = self.links.edge_weights().flat_map(|edge| &edge.calls);
        of_nodes.chain(calls.map(|call| &call.evidence)).map(|cited| cited.file.as_str()).collect()
    }
}
