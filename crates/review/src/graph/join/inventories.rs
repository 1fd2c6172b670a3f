//! What people wrote down of a server's sampling. It adds to what code and logs show, and takes
//! nothing away.

use offramp_model::code::ToolsEnabled;
use offramp_model::inventory::{DeclaredCall, Inventory, Worded};
use offramp_model::source::Source;
use offramp_model::{Answer, Confidence, Effect, Feature, IncludeContext, OriginKind, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Mention;
use super::names::Names;
use crate::graph::{Generation, Graph, NodeIndex, NodeKind};
use crate::{Evidence, EvidenceKind, describe};

/// One call of an inventory, or one review of it.
#[derive(Clone, Debug)]
pub struct Declared {
    pub call: DeclaredCall,
    pub is_review: bool,
    pub evidence: Evidence,
    /// Made as a sighting's is, so that a plan follows the call when a log or code is added.
    fingerprint: String,
}

impl Generation {
    /// All that logs and inventories know it by.
    pub(crate) fn fingerprints(&self) -> Vec<String> {
        let seen = self.sightings.iter().map(|sighting| sighting.fingerprint());
        describe::distinct(seen.chain(self.declared.iter().map(|it| it.fingerprint.clone())))
    }

    /// Whether that fingerprint is of a key which an inventory or an audit event gives it.
    pub(crate) fn has_key(&self, fingerprint: &str) -> bool {
        let mut keyed = self.sightings.iter().filter(|it| it.shape().request_key.is_some());
        keyed.any(|it| it.fingerprint() == fingerprint)
            || self.declared.iter().any(|it| it.fingerprint == fingerprint)
    }

    /// The first of its inventories to give `answer` for that field.
    pub fn declared_as(
        &self,
        answer: Answer,
        field: impl Fn(&DeclaredCall) -> &Option<Worded<Answer>>,
    ) -> Option<&Declared> {
        self.declared
            .iter()
            .find(|it| field(&it.call).as_ref().is_some_and(|it| it.value == answer))
    }
}

/// Sampling generations by their server, and by the name of their origin, function or key.
type Known = FxHashMap<(usize, String), Vec<usize>>;

pub(super) fn add(graph: &mut Graph, sources: &[Source], names: &mut Names) {
    let inventories: Vec<(&Source, &Inventory)> = sources
        .iter()
        .flat_map(|source| source.inventories().iter().map(move |it| (source, it)))
        .collect();
    if inventories.is_empty() {
        return;
    }
    let mut entries = Vec::new();
    for (source, inventory) in inventories {
        let name = &inventory.server;
        let (server, matched) = names.resolve(graph, name, Some(name), &FxHashSet::default());
        graph.mentions.push(Mention::new(&source.key, name, server, matched));
        graph.servers[server].revisions.extend(inventory.protocol_versions.iter().cloned());
        for (calls, is_review) in [(&inventory.calls, false), (&inventory.reviews, true)] {
            entries.extend(calls.iter().map(|call| {
                let evidence = Evidence {
                    kind: EvidenceKind::Inventory,
                    source: source.key.clone(),
                    file: inventory.file.clone(),
                    line: call.line,
                    entry: None,
                };
                let fingerprint = format!("{name}/{}", call.key);
                (server, Declared { call: call.clone(), is_review, evidence, fingerprint })
            }));
        }
    }
    // A review names only the key, which the inventory ties to an origin.
    entries.sort_by_key(|(_, declared)| declared.is_review);
    let (found, mut by_key) = (found_elsewhere(graph), Known::default());
    let mut origins: FxHashMap<_, _> = (graph.origins.iter().enumerate())
        .filter(|(_, it)| it.scope != Scope::Test)
        .map(|(index, it)| ((it.server, graph[it.node].label.clone()), index))
        .collect();
    for (server, declared) in entries {
        let call = &declared.call;
        let generations = by_key.entry((server, call.key.clone())).or_insert_with(|| {
            let named = |name: &str| found.get(&(server, name.to_owned())).cloned();
            named(&call.key)
                .or_else(|| named(call.origin_name()))
                .unwrap_or_else(|| vec![add_call(graph, server, &declared)])
        });
        for &generation in generations.iter() {
            let node = graph.generations[generation].node;
            // An audit event gives the key, and only the inventory the origin.
            if graph.generations[generation].origin.is_none() && !graph.is_in_code(node) {
                let origin = origin_of(graph, server, &declared, &mut origins);
                graph.link(graph.origins[origin].node, node, Vec::new(), Confidence::Possible);
                graph.generations[generation].origin = Some(origin);
            }
            apply(graph, generation, declared.clone());
        }
    }
}

fn found_elsewhere(graph: &Graph) -> Known {
    let mut known = Known::default();
    for (index, generation) in graph.shipped_sampling() {
        for name in graph.names_of(generation) {
            known.entry((graph.server_index(generation), name.to_owned())).or_default().push(index);
        }
    }
    known
}

fn origin_of(
    graph: &mut Graph,
    server: usize,
    Declared { call, evidence, .. }: &Declared,
    origins: &mut FxHashMap<(usize, String), usize>,
) -> usize {
    let kind = match call.origin_method.as_deref() {
        Some("prompts/get") => OriginKind::Prompt,
        Some("resources/read") => OriginKind::Resource,
        _ => OriginKind::Tool,
    };
    let name = call.origin_name();
    *origins.entry((server, name.to_owned())).or_insert_with(|| {
        graph.add_origin(server, kind, Scope::Production, name, evidence.clone())
    })
}

fn add_call(graph: &mut Graph, server: usize, declared: &Declared) -> usize {
    let index = graph.add_use(server, Feature::Sampling, None, None, declared.evidence.clone());
    let generation = &mut graph.generations[index];
    graph.uses[generation.used].fingerprint = declared.fingerprint.clone();
    generation.request.include_context = IncludeContext::Dynamic;
    generation.request.tools = ToolsEnabled::Dynamic;
    index
}

fn apply(graph: &mut Graph, index: usize, declared: Declared) {
    let (call, evidence) = (declared.call.clone(), declared.evidence.clone());
    let node = graph.generations[index].node;
    let is_all_there_is = graph[node].evidence.kind == EvidenceKind::Inventory;
    let generation = &mut graph.generations[index];
    generation.declared.push(declared);
    let calls = || generation.declared.iter().map(|it| &it.call);
    let context = calls().filter_map(|it| Some(it.include_context.as_ref()?.value)).max();
    let tools = calls().filter_map(tools_enabled).max();
    let writes = calls().filter_map(|it| Some(it.downstream_write.as_ref()?.value)).max();

    let request = &mut generation.request;
    if is_all_there_is {
        request.include_context = context.unwrap_or(IncludeContext::Dynamic);
        request.tools = tools.unwrap_or(ToolsEnabled::Dynamic);
        request.max_tokens = request.max_tokens.max(call.max_tokens);
    } else {
        // An inventory that does not know leaves standing what code or a log shows.
        let context = context.filter(|it| *it != IncludeContext::Dynamic);
        request.include_context = request.include_context.max(context.unwrap_or_default());
        request.tools = match (request.tools, tools) {
            (_, Some(ToolsEnabled::Yes)) => ToolsEnabled::Yes,
            (ToolsEnabled::Dynamic, Some(said)) if generation.trace.is_none() => said,
            (shown, _) => shown,
        };
    }
    generation.is_accounted_for = writes == Some(Answer::No);
    if let (Some(origin), Some(true)) = (generation.origin, call.read_only) {
        graph.origins[origin].is_said_read_only = true;
    }
    let tools = graph.nested_tools(&graph.generations[index]);
    let mut known: FxHashSet<String> = tools.map(|tool| graph[tool].label.clone()).collect();
    for name in call.nested_tools.iter().filter(|name| known.insert((*name).clone())) {
        let tool = hang(graph, node, NodeKind::NestedTool { offered: true }, name, &evidence);
        hang(graph, tool, NodeKind::Executor(Effect::Unknown), "not in the inventory", &evidence);
    }
    if writes == Some(Answer::Yes) && graph.writes(node) != Answer::Yes {
        hang(graph, node, NodeKind::Executor(Effect::Write), "by the inventory", &evidence);
    }
}

fn tools_enabled(call: &DeclaredCall) -> Option<ToolsEnabled> {
    if !call.nested_tools.is_empty() {
        return Some(ToolsEnabled::Yes);
    }
    call.tools_enabled.as_ref().map(|it| match it.value {
        Answer::No => ToolsEnabled::No,
        Answer::Unknown => ToolsEnabled::Dynamic,
        Answer::Yes => ToolsEnabled::Yes,
    })
}

fn hang(
    graph: &mut Graph,
    under: NodeIndex,
    kind: NodeKind,
    label: &str,
    evidence: &Evidence,
) -> NodeIndex {
    let node = graph.add_node(kind, label, evidence.clone());
    graph.link(under, node, Vec::new(), Confidence::Possible);
    node
}
