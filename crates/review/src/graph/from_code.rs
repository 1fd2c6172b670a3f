//! Adds one repository's facts to the graph.

use std::sync::Arc;

use offramp_model::code::{self, CodeFacts};
use offramp_model::{Confidence, Effect, Location, OriginKind, Scope};
use rustc_hash::FxHashMap;

use super::{Edge, Generation, Graph, NodeIndex, NodeKind, Server, Trace, Use, digest};
use crate::{Evidence, Step, StepKind};

pub(super) fn add(graph: &mut Graph, source: &str, facts: &CodeFacts) {
    let mut builder = Builder {
        first_server: graph.servers.len(),
        first_origin: graph.origins.len(),
        executors: FxHashMap::default(),
        graph,
        source,
        facts,
    };
    builder.add_servers();
    for origin in &facts.origins {
        builder.add_origin(origin);
    }
    for used in &facts.uses {
        builder.add_use(used);
    }
}

struct Builder<'a> {
    graph: &'a mut Graph,
    source: &'a str,
    facts: &'a CodeFacts,
    first_server: usize,
    first_origin: usize,
    /// Code that many paths end in is one node.
    executors: FxHashMap<(&'a Location, &'a str, Effect), NodeIndex>,
}

impl<'a> Builder<'a> {
    fn add_servers(&mut self) {
        let leftovers = self.facts.leftovers.iter();
        let leftovers: Arc<[_]> =
            leftovers.map(|it| (it.kind, self.evidence(&it.location))).collect();
        let server = |name: &str, declared: Option<&code::Server>| Server {
            is_declared: declared.is_some(),
            file: declared.map(|server| server.location.file.clone()).unwrap_or_default(),
            sdk: declared.and_then(|server| server.sdk.clone()),
            scope: declared.map_or(Scope::Production, |server| server.scope),
            leftovers: Arc::clone(&leftovers),
            ..Server::new(name, self.source)
        };
        let declared = self.facts.servers.iter().map(|it| server(&it.name, Some(it)));
        self.graph.servers.extend(declared.chain([server(&self.facts.repository.name, None)]));
    }

    fn add_origin(&mut self, origin: &'a code::Origin) {
        let (server, evidence) =
            (self.first_server + origin.server, self.evidence(&origin.location));
        if origin.kind == OriginKind::Tool {
            Arc::make_mut(&mut self.graph.servers[server].listed_tools).insert(origin.name.clone());
        }
        let index =
            self.graph.add_origin(server, origin.kind, origin.scope, &origin.name, evidence);
        let added = &mut self.graph.origins[index];
        (added.read_only_hint, added.digest) = (origin.read_only_hint, digest::of_origin(origin));
        let node = added.node;
        self.add_executors(node, &origin.executors);
    }

    fn add_use(&mut self, used: &'a code::Use) {
        let scope_of = |reached: &code::Generation| self.facts.origins[reached.origin].scope;
        // What a shipped tool calls is shipped, whatever its file or folder is named.
        let scope = used.generations.iter().map(scope_of).fold(used.scope, Scope::min);
        // A test's own tool that calls shipped code says nothing about what ships.
        let ships =
            |reached: &&code::Generation| scope == Scope::Test || scope_of(reached) != Scope::Test;
        let reached: Vec<_> = used.generations.iter().filter(ships).collect();
        let generations = match reached.as_slice() {
            [] => vec![self.add_generation(used, None)],
            _ => reached.iter().map(|&reached| self.add_generation(used, Some(reached))).collect(),
        };
        let of_origin = reached.first().map(|reached| self.facts.origins[reached.origin].server);
        let stand_in = self.facts.servers.len();
        let server = self.first_server + used.server.or(of_origin).unwrap_or(stand_in);
        self.graph.uses.push(Use {
            server,
            feature: used.feature,
            role: used.role,
            scope,
            evidence: self.evidence(&used.location),
            function: used.function.clone(),
            fingerprint: used.fingerprint.clone(),
            method: Some(used.method),
            api: used.api.clone(),
            sdk: used.sdk.clone().or_else(|| self.graph.servers[server].sdk.clone()),
            host_reviews: used.host_reviews.clone(),
            misplaced_in: used.misplaced_in.clone(),
            generations,
        });
    }

    fn add_generation(&mut self, used: &code::Use, reached: Option<&'a code::Generation>) -> usize {
        let index = self.graph.generations.len();
        let evidence = self.evidence(&used.location);
        let node = self.graph.add_node(NodeKind::Generation(index), &used.api, evidence);
        let origin = reached.map(|reached| self.first_origin + reached.origin);
        self.graph.generations.push(Generation {
            request: reached.map_or(&used.request, |reached| &reached.request).clone(),
            trace: reached.map(|reached| Trace {
                route: reached.route.clone(),
                prompt_sources: reached.prompt_sources.clone(),
                completion_goes: reached.completion_goes.clone(),
                without_sampling: reached.without_sampling,
                conduct: reached.conduct.clone(),
            }),
            digest: digest::of_code(used, reached),
            ..Generation::new(node, self.graph.uses.len(), origin)
        });
        let Some(reached) = reached else { return index };

        let origin = self.graph.origins[self.first_origin + reached.origin].node;
        self.graph.link(origin, node, self.calls(&reached.calls), reached.confidence);
        for tool in &reached.nested_tools {
            let kind = NodeKind::NestedTool { offered: tool.offered };
            let nested = self.graph.add_node(kind, &tool.name, self.evidence(&tool.location));
            self.graph.link(node, nested, Vec::new(), Confidence::Traced);
            self.add_executors(nested, &tool.executors);
        }
        self.add_executors(node, &reached.executors);
        index
    }

    fn add_executors(&mut self, from: NodeIndex, executors: &'a [code::Executor]) {
        for executor in executors {
            let code::Executor { effect, label, location, calls, confidence, is_confirmed, .. } =
                executor;
            let evidence = self.evidence(location);
            let node = *self.executors.entry((location, label, *effect)).or_insert_with(|| {
                self.graph.add_node(NodeKind::Executor(*effect), label, evidence)
            });
            let edge = Edge::new(self.calls(calls), *confidence);
            self.graph.add_edge(from, node, Edge { is_confirmed: *is_confirmed, ..edge });
        }
    }

    fn calls(&self, calls: &[code::Call]) -> Vec<Step> {
        let step = |call: &code::Call| Step {
            kind: StepKind::Call,
            label: call.label.clone(),
            evidence: self.evidence(&call.location),
            seen: None,
        };
        calls.iter().map(step).collect()
    }

    fn evidence(&self, location: &Location) -> Evidence {
        Evidence::in_code(self.source, location)
    }
}
