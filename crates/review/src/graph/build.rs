//! Adding to the graph and changing it.

use offramp_model::code::Method;
use offramp_model::{Confidence, Feature, OriginKind, Role, Scope};
use petgraph::visit::EdgeRef;

use super::{Edge, Generation, Graph, Node, NodeIndex, NodeKind, Origin, Use};
use crate::{Evidence, Seen, Step};

impl Graph {
    pub(crate) fn add_node(
        &mut self,
        kind: NodeKind,
        label: &str,
        evidence: Evidence,
    ) -> NodeIndex {
        self.links.add_node(Node { kind, label: label.to_owned(), evidence })
    }

    pub(super) fn add_origin(
        &mut self,
        server: usize,
        kind: OriginKind,
        scope: Scope,
        name: &str,
        evidence: Evidence,
    ) -> usize {
        let node = self.add_node(NodeKind::Origin(self.origins.len()), name, evidence);
        self.origins.push(Origin {
            node,
            server,
            kind,
            scope,
            read_only_hint: None,
            is_said_read_only: false,
            calls: None,
            digest: 0,
        });
        self.origins.len() - 1
    }

    /// Adds a use that no code shows. Returns its generation.
    pub(super) fn add_use(
        &mut self,
        server: usize,
        feature: Feature,
        method: Option<Method>,
        origin: Option<usize>,
        evidence: Evidence,
    ) -> usize {
        let api = match feature {
            Feature::Roots => "roots/list",
            Feature::Logging => "notifications/message",
            Feature::Elicitation => "elicitation/create",
            Feature::Sampling | Feature::ProviderCall => "sampling/createMessage",
        };
        let index = self.generations.len();
        let node = self.add_node(NodeKind::Generation(index), api, evidence.clone());
        if let Some(origin) = origin {
            self.link(self.origins[origin].node, node, Vec::new(), evidence.kind.confidence());
        }
        self.generations.push(Generation::new(node, self.uses.len(), origin));
        self.uses.push(Use {
            server,
            feature,
            role: Role::Server,
            scope: Scope::Production,
            evidence,
            function: String::new(),
            fingerprint: String::new(),
            method,
            api: api.to_owned(),
            sdk: self.servers[server].sdk.clone(),
            host_reviews: None,
            misplaced_in: None,
            generations: vec![index],
        });
        index
    }

    pub(super) fn link(
        &mut self,
        from: NodeIndex,
        to: NodeIndex,
        calls: Vec<Step>,
        confidence: Confidence,
    ) {
        self.add_edge(from, to, Edge::new(calls, confidence));
    }

    pub(crate) fn add_edge(&mut self, from: NodeIndex, to: NodeIndex, edge: Edge) {
        match self.edge_mut(from, to) {
            // The facts list the surest way first. One way around a confirmation is enough.
            Some(known) => known.is_confirmed &= edge.is_confirmed,
            None => _ = self.links.add_edge(from, to, edge),
        }
    }

    pub(crate) fn edge_mut(&mut self, from: NodeIndex, to: NodeIndex) -> Option<&mut Edge> {
        self.find_edge(from, to).map(|edge| &mut self.links[edge])
    }

    pub(crate) fn relabel(&mut self, node: NodeIndex, label: &str) {
        label.clone_into(&mut self.links[node].label);
    }

    pub(crate) fn cut(&mut self, from: NodeIndex, to: NodeIndex, stated: Option<usize>) {
        if let Some(edge) = self.edge_mut(from, to) {
            (edge.is_cut, edge.stated) = (true, stated);
        }
    }

    /// Gives `to` the executors right under `from`, by the same calls.
    pub(crate) fn share_executors(&mut self, from: NodeIndex, to: NodeIndex) {
        let edges =
            self.edges_from(from, Node::is_executor).into_iter().filter(|it| !it.weight().is_cut);
        let edges: Vec<_> = edges.map(|edge| (edge.target(), edge.weight().clone())).collect();
        for (executor, edge) in edges {
            // What a log shows of one way to it says nothing of another.
            let confidence = edge.confidence.min(Confidence::Traced);
            self.add_edge(to, executor, Edge { seen: None, confidence, ..edge });
        }
    }

    /// Notes that a log shows an edge. That does not settle a step that the code left in doubt.
    pub(super) fn observe(&mut self, from: NodeIndex, to: NodeIndex, seen: Seen) {
        let is_inside_tool = self[to].is_executor();
        let Some(edge) = self.edge_mut(from, to) else { return };
        if edge.confidence == Confidence::Traced || !is_inside_tool {
            edge.confidence = Confidence::Observed;
        }
        edge.seen = Some(seen);
    }
}
