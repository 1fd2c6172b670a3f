//! Copies of a part of the graph, for trying a change on.

use offramp_model::{OriginKind, Scope};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::{Generation, Graph, NodeIndex, NodeKind, Origin, Use};

struct Copier<'a> {
    from: &'a Graph,
    to: Graph,
    servers: FxHashMap<usize, usize>,
    origins: FxHashMap<usize, usize>,
    uses: FxHashMap<usize, usize>,
    nodes: FxHashMap<NodeIndex, NodeIndex>,
}

impl Graph {
    /// Those origins and generations, with their servers and all that they lead to, but for other
    /// generations.
    pub(crate) fn part(&self, origins: &[usize], generations: &[usize]) -> Self {
        let mut copier = Copier {
            from: self,
            to: Self::default(),
            servers: FxHashMap::default(),
            origins: FxHashMap::default(),
            uses: FxHashMap::default(),
            nodes: FxHashMap::default(),
        };
        for &origin in origins {
            copier.origin(origin);
        }
        for &generation in generations {
            copier.generation(&self.generations[generation]);
        }
        copier.to
    }

    /// Adds a tool that the host lists, and that has no executor yet.
    pub(crate) fn list_tool(&mut self, server: usize, name: &str, like: NodeIndex) -> usize {
        let evidence = self[like].evidence.clone();
        self.add_origin(server, OriginKind::Tool, Scope::Production, name, evidence)
    }
}

impl Copier<'_> {
    fn server(&mut self, index: usize) -> usize {
        *self.servers.entry(index).or_insert_with(|| {
            self.to.servers.push(self.from.servers[index].clone());
            self.to.servers.len() - 1
        })
    }

    fn origin(&mut self, index: usize) -> usize {
        if let Some(&copied) = self.origins.get(&index) {
            return copied;
        }
        let (origin, copied) = (&self.from.origins[index], self.to.origins.len());
        let node = self.node(origin.node, NodeKind::Origin(copied));
        let server = self.server(origin.server);
        self.to.origins.push(Origin { node, server, ..origin.clone() });
        self.origins.insert(index, copied);
        copied
    }

    fn generation(&mut self, generation: &Generation) {
        let (from, copied) = (self.from, self.to.generations.len());
        let origin = generation.origin.map(|origin| self.origin(origin));
        let server = self.server(from.uses[generation.used].server);
        let used = *self.uses.entry(generation.used).or_insert_with(|| {
            let used = from.uses[generation.used].clone();
            self.to.uses.push(Use { server, generations: Vec::new(), ..used });
            self.to.uses.len() - 1
        });
        self.to.uses[used].generations.push(copied);
        let node = self.node(generation.node, NodeKind::Generation(copied));
        if let Some(start) = from.origin_of(generation).map(|origin| origin.node)
            && let Some(edge) = from.edge(start, generation.node)
        {
            self.to.links.add_edge(self.nodes[&start], node, edge.clone());
        }
        self.to.generations.push(Generation { node, used, origin, ..generation.clone() });
    }

    fn node(&mut self, node: NodeIndex, kind: NodeKind) -> NodeIndex {
        if let Some(&copied) = self.nodes.get(&node) {
            return copied;
        }
        let from = self.from;
        let copied = self.to.add_node(kind, &from[node].label, from[node].evidence.clone());
        self.nodes.insert(node, copied);
        for edge in from.edges_from(node, |next| !matches!(next.kind, NodeKind::Generation(_))) {
            let next = self.node(edge.target(), from[edge.target()].kind);
            self.to.links.add_edge(copied, next, edge.weight().clone());
        }
        copied
    }
}
