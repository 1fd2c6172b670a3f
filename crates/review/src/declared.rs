//! A generation as an inventory would put it, and an inventory's key as a generation.

use std::collections::BTreeSet;

use offramp_model::code::{PromptSource, ToolsEnabled};
use offramp_model::inventory::{DeclaredCall, Worded};
use offramp_model::statement::{Control, ControlState, Question, Reply};
use offramp_model::{Answer, OriginKind};
use rustc_hash::FxHashMap;

use crate::Review;
use crate::graph::Graph;

/// Keeps the author's word for a value that has not changed.
fn worded<T: PartialEq>(value: T, written: Option<Worded<T>>) -> Option<Worded<T>> {
    Some(written.filter(|it| it.value == value).unwrap_or_else(|| value.into()))
}

impl Review {
    /// All that code, logs, inventories and statements say of a sampling generation.
    pub fn declared_call(&self, subject: usize) -> DeclaredCall {
        let (graph, subjects) = (&self.graph, [subject]);
        let (generation, case) =
            (&graph.generations[subject], self.case_over(self.row_of(subject), &subjects));
        let name = graph.name_of(generation);
        let mut call = match generation.declared.first() {
            Some(declared) => declared.call.clone(),
            None => DeclaredCall { key: name.to_owned(), ..DeclaredCall::default() },
        };
        if let Some(origin) = graph.origin_of(generation) {
            let method = match origin.kind {
                OriginKind::Tool | OriginKind::Middleware => "tools/call",
                OriginKind::Prompt => "prompts/get",
                OriginKind::Resource => "resources/read",
            };
            call.origin_method.get_or_insert_with(|| method.to_owned());
            call.origin = (name != call.key).then(|| name.to_owned());
            call.read_only =
                origin.is_read_only().then_some(true).or(origin.read_only_hint).or(call.read_only);
        }
        if let Some(trace) = generation.trace.as_ref().filter(|_| call.prompt_sources.is_empty()) {
            let words = trace.prompt_sources.iter().map(|source| match source {
                PromptSource::Arguments => "tool_arguments",
                PromptSource::Fetched => "fetched_content",
                PromptSource::Completion => "earlier_completion",
            });
            call.prompt_sources = words.map(str::to_owned).collect();
        }
        let controls = case.controls();
        let held =
            |control| match controls.iter().find(|it| it.control == control).map(|it| it.state) {
                Some(ControlState::Evidenced) => Answer::Yes,
                Some(ControlState::Missing) => Answer::No,
                _ => Answer::Unknown,
            };
        let answered = |question| match case.answer(question).and_then(|it| it.reply) {
            Some(Reply::Yes) => Answer::Yes,
            Some(Reply::No) => Answer::No,
            _ => Answer::Unknown,
        };
        let request = &generation.request;
        let tools = match request.tools {
            ToolsEnabled::No => Answer::No,
            ToolsEnabled::Dynamic => Answer::Unknown,
            ToolsEnabled::Yes => Answer::Yes,
        };
        DeclaredCall {
            untrusted_input: worded(answered(Question::OutsideContent), call.untrusted_input),
            include_context: worded(request.include_context, call.include_context),
            tools_enabled: worded(tools, call.tools_enabled),
            nested_tools: graph.offered_tools(generation).map(str::to_owned).collect(),
            review_before_send: worded(held(Control::ReviewBeforeSend), call.review_before_send),
            review_before_return: worded(
                held(Control::ReviewBeforeReturn),
                call.review_before_return,
            ),
            downstream_write: worded(answered(Question::LeadsToWrite), call.downstream_write),
            model_hint: call.model_hint.or_else(|| request.models.first().cloned()),
            max_tokens: request.max_tokens.or(call.max_tokens),
            ..call
        }
    }

    /// The sampling generations of a server that go by `key`: in an inventory, else as their origin
    /// or their function.
    pub fn subjects_by_key(&self, server: &str, key: &str) -> Vec<usize> {
        let by_key = self.by_key.get_or_init(|| by_key(&self.graph));
        let named = |is_listed| by_key.get(&(server.to_lowercase(), key.to_owned(), is_listed));
        named(true).or_else(|| named(false)).cloned().unwrap_or_default()
    }
}

/// Generations by a name of their server, a key, and whether an inventory gives that key.
pub(crate) type ByKey = FxHashMap<(String, String, bool), Vec<usize>>;

fn by_key(graph: &Graph) -> ByKey {
    let mut names: Vec<BTreeSet<String>> =
        graph.servers.iter().map(|server| BTreeSet::from([server.name.to_lowercase()])).collect();
    for mention in &graph.mentions {
        names[mention.server].insert(mention.name.to_lowercase());
    }
    let mut by_key = ByKey::default();
    for (index, generation) in graph.shipped_sampling() {
        let listed = generation.declared.iter().map(|it| (it.call.key.as_str(), true));
        let keys: BTreeSet<_> =
            listed.chain(graph.names_of(generation).map(|it| (it, false))).collect();
        for (key, is_listed) in keys {
            for name in &names[graph.server_index(generation)] {
                by_key.entry((name.clone(), key.to_owned(), is_listed)).or_default().push(index);
            }
        }
    }
    by_key
}
