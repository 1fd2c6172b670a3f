//! What each change does to a graph.

use offramp_model::code::{Destination, Method};
use offramp_model::conduct::CapabilityCheck;
use offramp_model::plan::Replacement;
use offramp_model::{Answer, Feature, IncludeContext};

use super::Change;
use crate::describe::distinct;
use crate::graph::{Graph, NodeIndex, NodeKind};

/// What a what-if calls the tool that takes over a write.
const NEW_TOOL: &str = "A new tool";

/// `spared` says of each generation whether the change passes it by.
pub(super) fn changed(mut graph: Graph, change: &Change, spared: &[bool]) -> Graph {
    use Replacement::*;
    let (kept, generations): (Vec<_>, Vec<_>) = (0..spared.len()).partition(|&it| spared[it]);
    let origins = match generations.is_empty() {
        true => Vec::from_iter(0..graph.origins.len()),
        false => distinct(generations.iter().filter_map(|&it| graph.generations[it].origin)),
    };
    for &index in &generations {
        match change {
            Change::Restrict(tool) => restrict(&mut graph, index, tool.as_deref()),
            Change::Replace(ServerOwned | DualMode) => call_a_provider(&mut graph, index),
            Change::Replace(MrtrCompat) => send_as_input_required(&mut graph, index),
            Change::Replace(AgentWorkflow) => hand_over(&mut graph, index, Answer::No),
            Change::Replace(HostOwned | MoveWrite) => hand_over(&mut graph, index, Answer::Unknown),
            Change::Replace(ToolArgument) => {
                let generation = &graph.generations[index];
                if let Some(origin) = graph.origin_of(generation) {
                    graph.share_executors(generation.node, origin.node);
                }
            }
            Change::Replace(Delete | Pinned | CorrectHint) => {}
        }
    }
    for index in origins {
        let origin = &mut graph.origins[index];
        let (node, server) = (origin.node, origin.server);
        match change {
            Change::Replace(CorrectHint) => {
                (origin.read_only_hint, origin.is_said_read_only) = (Some(false), false);
            }
            Change::Replace(MoveWrite) if origin.is_read_only() => {
                move_writes(&mut graph, node, server)
            }
            Change::Replace(Delete) if generations.is_empty() => {
                let writes: Vec<_> = graph.executors(node, Answer::Yes).collect();
                writes.into_iter().for_each(|write| graph.cut(node, write, None));
            }
            _ => {}
        }
    }
    match change {
        Change::Replace(HostOwned | ToolArgument | AgentWorkflow | Delete) => {
            graph.part(&Vec::from_iter(0..graph.origins.len()), &kept)
        }
        _ => graph,
    }
}

fn restrict(graph: &mut Graph, index: usize, name: Option<&str>) {
    let generation = &graph.generations[index];
    let is_refused = |&tool: &NodeIndex| match name {
        Some(name) => graph[tool].label == name,
        None => {
            graph[tool].kind == NodeKind::NestedTool { offered: false }
                || graph.writes(tool) != Answer::No
        }
    };
    let (node, refused) =
        (generation.node, Vec::from_iter(graph.nested_tools(generation).filter(is_refused)));
    refused.into_iter().for_each(|tool| graph.cut(node, tool, None));
}

fn call_a_provider(graph: &mut Graph, index: usize) {
    const API: &str = "provider call";
    let generation = &mut graph.generations[index];
    let used = &mut graph.uses[generation.used];
    (used.feature, used.method) = (Feature::ProviderCall, Some(Method::Provider));
    (used.api, used.misplaced_in) = (API.to_owned(), None);
    generation.request.include_context = IncludeContext::None;
    // What logs show of its sampling is past.
    generation.sightings.clear();
    if let Some(trace) = &mut generation.trace {
        trace.conduct.request_state = None;
    }
    let node = generation.node;
    graph.relabel(node, API);
}

fn send_as_input_required(graph: &mut Graph, index: usize) {
    let generation = &mut graph.generations[index];
    let used = &mut graph.uses[generation.used];
    if used.method == Some(Method::Push) {
        used.method = Some(Method::InputRequired);
    }
    generation.request.include_context = IncludeContext::None;
    generation.sightings =
        generation.sightings.iter().map(|it| it.made_compatible().into()).collect();
    if let Some(trace) = &mut generation.trace {
        (trace.conduct.capability_check, trace.conduct.request_state) =
            (CapabilityCheck::InCode, None);
    }
}

/// Has the server list the nested tools whose answer to "does it write" is at least `least`, and
/// gives the writes that the answer steers a tool of their own.
fn hand_over(graph: &mut Graph, index: usize, least: Answer) {
    let generation = &graph.generations[index];
    let (node, server) = (generation.node, graph.server_index(generation));
    for tool in graph.nested_tools(generation).collect::<Vec<_>>() {
        let is_offered = graph[tool].kind == NodeKind::NestedTool { offered: true };
        if graph.writes(tool) >= least {
            graph.cut(node, tool, None);
            if is_offered {
                let listed =
                    listed(graph, server, &graph[tool].label.clone(), tool, graph.writes(tool));
                graph.share_executors(tool, listed);
            }
        }
    }
    move_writes(graph, node, server);
    if let Some(trace) = &mut graph.generations[index].trace {
        trace.completion_goes.retain(|it| *it != Destination::Write);
    }
}

fn move_writes(graph: &mut Graph, from: NodeIndex, server: usize) {
    for write in graph.executors(from, Answer::Yes).collect::<Vec<_>>() {
        let Some(edge) = graph.edge(from, write).cloned() else { continue };
        let tool = listed(graph, server, NEW_TOOL, write, Answer::Yes);
        graph.add_edge(tool, write, edge);
        graph.cut(from, write, None);
    }
}

/// The listed tool of that name, which is added with an honest hint unless it is there.
fn listed(
    graph: &mut Graph,
    server: usize,
    name: &str,
    at: NodeIndex,
    writes: Answer,
) -> NodeIndex {
    let known =
        graph.origins.iter().position(|it| it.server == server && graph[it.node].label == name);
    let index = known.unwrap_or_else(|| {
        let index = graph.list_tool(server, name, at);
        graph.origins[index].read_only_hint =
            (writes != Answer::Unknown).then_some(writes == Answer::No);
        index
    });
    graph.origins[index].node
}
