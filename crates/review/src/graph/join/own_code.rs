//! What the graph holds of one server, by the names that a log gives.

use offramp_model::{Feature, OriginKind, Role, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Generation, Graph, NodeIndex};

#[derive(Default)]
pub(super) struct OwnCode {
    pub origins: Vec<usize>,
    /// The names of the origins that are not hinted to be read-only.
    pub unhinted: FxHashSet<String>,
    /// The rest is of what is outside tests.
    pub features: FxHashSet<Feature>,
    pub sampling: Vec<usize>,
    /// The first of each name.
    pub nested_tools: FxHashMap<String, NodeIndex>,
    origins_by_name: FxHashMap<(OriginKind, String), usize>,
    sampling_by_origin: FxHashMap<Option<String>, Vec<usize>>,
    /// Under middleware or a resource, which a log knows by no name of the code's.
    sampling_of_any_name: Vec<usize>,
}

/// For each server of the graph.
pub(super) fn by_server(graph: &Graph) -> Vec<OwnCode> {
    let mut all = Vec::from_iter(graph.servers.iter().map(|_| OwnCode::default()));
    for (index, origin) in graph.origins.iter().enumerate() {
        all[origin.server].add_origin(graph, index);
    }
    for used in graph.uses.iter().filter(|it| it.role == Role::Server && it.scope != Scope::Test) {
        all[used.server].features.insert(used.feature);
    }
    for (index, generation) in graph.shipped_sampling() {
        all[graph.server_index(generation)].add_sampling(graph, index, generation);
    }
    all
}

impl OwnCode {
    pub fn add_origin(&mut self, graph: &Graph, index: usize) {
        let origin = &graph.origins[index];
        let name = &graph[origin.node].label;
        self.origins.push(index);
        if origin.read_only_hint != Some(true) {
            self.unhinted.insert(name.clone());
        }
        if origin.scope != Scope::Test {
            self.origins_by_name.entry((origin.kind, name.clone())).or_insert(index);
        }
    }

    fn add_sampling(&mut self, graph: &Graph, index: usize, generation: &Generation) {
        self.sampling.push(index);
        let origin = graph.origin_name(generation).map(str::to_owned);
        self.sampling_by_origin.entry(origin).or_default().push(index);
        let kind = graph.origin_of(generation).map(|origin| origin.kind);
        if matches!(kind, Some(OriginKind::Middleware | OriginKind::Resource)) {
            self.sampling_of_any_name.push(index);
        }
        for tool in graph.nested_tools(generation) {
            self.nested_tools.entry(graph[tool].label.clone()).or_insert(tool);
        }
    }

    pub fn origin_named(&self, name: &str, kind: OriginKind) -> Option<usize> {
        self.origins_by_name.get(&(kind, name.to_owned())).copied()
    }

    /// The sampling under the origins of that name or, for `None`, under no origin.
    pub fn sampling_under(&self, origin: Option<&str>) -> &[usize] {
        self.sampling_by_origin.get(&origin.map(str::to_owned)).map_or(&[], Vec::as_slice)
    }

    /// The sampling that a call of that name, or of an unknown one, can have set off.
    pub fn sampling_for(&self, call: Option<&str>) -> Vec<usize> {
        if call.is_none() {
            return self.sampling.clone();
        }
        let mut found = [self.sampling_under(call), &self.sampling_of_any_name].concat();
        found.sort_unstable();
        found.dedup();
        found
    }
}
