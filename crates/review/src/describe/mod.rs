//! The review in plain sentences, written once for the window, the command and the tickets.

mod inventory;
mod request;
mod traffic;

use std::collections::BTreeMap;
use std::hash::Hash;

pub(crate) use inventory::inventory_of;
pub use inventory::{capitalise, destinations};
use offramp_model::plan::{Anchor, Mark};
use offramp_model::{Answer, Confidence, Effect, Feature, OriginKind, Role};
pub(crate) use request::ceiling;
use rustc_hash::FxHashSet;
pub use traffic::{a_client, a_period};

use crate::deadlines::{CALENDAR, Specification};
use crate::graph::{Graph, Node, NodeIndex, NodeKind, Use};
use crate::{EvidenceKind, identity};

/// "1 tool", "2 tools".
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) if !stem.ends_with('a') => format!("{number} {stem}ies"),
        _ => format!("{number} {noun}s"),
    }
}

/// Each item once, in the order of first appearance.
pub fn distinct<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

/// "a", "a and b", "a, b and c".
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Like [`list`], but past `most` names it ends in "and 4 more".
pub fn short_list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if items.len() > most + 1 {
        let more = items.drain(most..).count();
        items.push(format!("{more} more"));
    }
    list(items)
}

pub fn feature(feature: Feature) -> &'static str {
    match feature {
        Feature::Sampling => "Sampling",
        Feature::ProviderCall => "Provider call",
        Feature::Roots => "Roots",
        Feature::Logging => "Logging",
        Feature::Elicitation => "Elicitation",
    }
}

/// Why a feature has to go, unless it does not.
pub fn deprecation(of: Feature) -> Option<String> {
    of.is_deprecated().then(|| {
        let Specification { revision, earliest_removal, .. } = &CALENDAR.specification;
        format!(
            "MCP {revision} deprecates {}, and a revision released on or after {earliest_removal} \
             may remove it. An SDK or a host can drop it sooner.",
            feature(of)
        )
    })
}

/// A tally by feature, as in "2 uses of Logging" and "1 provider call".
pub fn count_uses(features: impl IntoIterator<Item = Feature>) -> Vec<String> {
    let mut tally: BTreeMap<Feature, usize> = BTreeMap::new();
    for feature in features {
        *tally.entry(feature).or_default() += 1;
    }
    let phrases = tally.into_iter().map(|(of, number)| match of {
        Feature::ProviderCall => count(number, "provider call"),
        _ => format!("{} of {}", count(number, "use"), feature(of)),
    });
    phrases.collect()
}

pub fn origin_kind(kind: OriginKind) -> &'static str {
    match kind {
        OriginKind::Tool => "tool",
        OriginKind::Prompt => "prompt",
        OriginKind::Resource => "resource",
        OriginKind::Middleware => "middleware",
    }
}

pub fn confidence(confidence: Confidence) -> &'static str {
    match confidence {
        Confidence::Possible => "Possible, not confirmed",
        Confidence::Traced => "Traced in code",
        Confidence::Observed => "Seen in traffic",
    }
}

/// What an executor that writes does, as in "writes (SQL UPDATE)".
pub fn action(executor: &Node, is_sure: bool) -> String {
    let verb = match (executor.kind == NodeKind::Executor(Effect::Destructive), is_sure) {
        (true, true) => "can destroy data",
        (true, false) => "may destroy data",
        (false, true) => "writes",
        (false, false) => "may write",
    };
    format!("{verb} ({})", executor.label)
}

/// What one origin does with a feature, and what several do.
fn verbs(feature: Feature) -> (&'static str, &'static str) {
    match feature {
        Feature::Sampling => {
            ("runs a prompt on the host's model", "run a prompt on the host's model")
        }
        Feature::ProviderCall => ("calls a model provider", "call a model provider"),
        Feature::Roots => ("asks the host for its roots", "ask the host for its roots"),
        Feature::Logging => ("sends log messages to the host", "send log messages to the host"),
        Feature::Elicitation => ("asks the user for input", "ask the user for input"),
    }
}

pub fn a_use(graph: &Graph, used: &Use) -> String {
    let (name, what) = (used.name(), feature(used.feature));
    if used.role == Role::Client {
        let host = &graph.servers[used.server].name;
        return format!("{host} acts as a host and offers {what} to servers, in {name}.");
    }
    let (does, they_do) = verbs(used.feature);
    let origins = graph.origin_names(graph.generations_of(used));
    let opening = match (&origins[..], used.evidence.kind) {
        ([], EvidenceKind::Traffic) if used.feature != Feature::Sampling => {
            return format!("A log shows that {} {does}.", graph.servers[used.server].name);
        }
        ([], EvidenceKind::Traffic) => {
            let key = if used.function.is_empty() { String::new() } else { format!(" for {name}") };
            return format!("A log shows sampling{key}, but not which call set it off.");
        }
        ([], _) => {
            return format!(
                "{name} {does}, but no tool, prompt or resource was found to reach it."
            );
        }
        ([only], _) => format!("{only} {does}."),
        _ => format!("{} {they_do}, through {name}.", short_list(&origins, 2)),
    };
    let downstream = match graph.downstream_write(used) {
        _ if !used.asks_a_model() => return opening,
        Answer::Yes => "The model can set off a write.",
        Answer::Unknown => "What the model can set off is unknown.",
        Answer::No if graph.generations_of(used).any(|it| graph.rests_on_people(it)) => {
            "It is said to lead to no write."
        }
        Answer::No => "No write was found downstream.",
    };
    format!("{opening} {downstream}")
}

/// Several uses that are decided together, of which `first` is one.
pub(crate) fn uses(graph: &Graph, first: &Use, places: usize) -> String {
    let (server, what) = (&graph.servers[first.server].name, feature(first.feature));
    match first.role {
        Role::Client => {
            format!("{server} acts as a host and offers {what} to servers, in {places} places.")
        }
        Role::Server => format!("{server} {}, in {places} places.", verbs(first.feature).0),
    }
}

/// How the model sets off a write, by a way of `Graph::unasked_writes`.
pub(crate) fn a_steered_write(graph: &Graph, way: &[NodeIndex], is_sure: bool) -> String {
    let write = &graph[way[way.len() - 1]];
    match way {
        [tool, _] => {
            format!("the model can pick {}, which {}", graph[*tool].label, action(write, is_sure))
        }
        _ => {
            let steers = if is_sure { "steers" } else { "may steer" };
            format!("the model's answer {steers} a write ({})", write.label)
        }
    }
}

/// Names what an anchor covers, as in "Sampling in analyze_invoice".
pub fn an_anchor(anchor: &Anchor) -> String {
    use Feature::*;
    let features = [Sampling, ProviderCall, Roots, Logging, Elicitation];
    let what = match features.into_iter().find(|&it| identity::topic(it) == anchor.topic) {
        Some(ProviderCall) => "the provider call",
        Some(other) => feature(other),
        None => "the write",
    };
    format!("{what} in {}", name_in(&anchor.mark))
}

/// Its origin, else its function, else its server.
pub(crate) fn name_in(mark: &Mark) -> &str {
    mark.origin.iter().chain([&mark.function]).find(|it| !it.is_empty()).unwrap_or(&mark.server)
}
