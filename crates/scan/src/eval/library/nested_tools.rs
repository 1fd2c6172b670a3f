//! The tools that a request offers a model, in each of the forms that SDKs take them in.

use offramp_model::{OriginKind, Scope};

use super::Call;
use crate::eval::heap::Kind;
use crate::eval::trace::EventKind;
use crate::eval::value::{Library, Site, Taint, Value};
use crate::eval::{Arguments, At, Evaluator};
use crate::knowledge::schema::Selector;

const RUNNER_FIELDS: [&str; 8] =
    ["execute", "fn", "func", "coroutine", "run", "handler", "function.function", "on_invoke_tool"];
const MAX_HANDOFFS: usize = 3;

#[derive(Default)]
pub(super) struct Offer<'a> {
    pub tools: Vec<Offered<'a>>,
    /// There may be more tools, which could not be told.
    pub is_open: bool,
}

pub(super) struct Offered<'a> {
    pub name: &'a str,
    pub site: Site,
    runner: Value<'a>,
}

impl<'a> Evaluator<'a> {
    /// `options` may hand over to other agents, or allow only some of the tools.
    pub(super) fn offer(&mut self, tools: Value<'a>, options: Value<'a>) -> Offer<'a> {
        let mut offer = Offer::default();
        self.add_offered(tools, None, 0, &mut offer);
        let mut agents = options;
        for _ in 0..MAX_HANDOFFS {
            let handoffs = self.fields_of(agents, "handoffs");
            agents = self.element(self.keep_options(handoffs, Value::is_traced));
            let tools = self.fields_of(agents, "tools");
            self.add_offered(tools, None, 0, &mut offer);
        }
        let active = self.fields_of(options, "activeTools");
        if matches!(active, Value::Object(_)) {
            offer.tools.retain(|tool| {
                self.contains(active, self.text(tool.name, tool.site, Taint::NONE)).known
                    != Some(false)
            });
        }
        offer
    }

    /// `key` is the name that the value stands under in a table of tools.
    fn add_offered(
        &mut self,
        tools: Value<'a>,
        key: Option<Value<'a>>,
        depth: u32,
        offer: &mut Offer<'a>,
    ) {
        for &tool in self.present(self.best_options(tools)).options() {
            let group = self.any_field(tool, &["functionDeclarations", "function_declarations"]);
            if group.is_traced() && depth < 3 {
                self.add_offered(group, None, depth + 1, offer);
                continue;
            }
            if let Some(methods) = self.offered_methods(tool) {
                self.add_offered(methods, None, depth + 1, offer);
                continue;
            }
            let own_name = match tool {
                Value::Function(_) | Value::Bound(_) => self.member(tool, "__name__"),
                _ => self.any_field(tool, &["name", "function.name", "toolSpec.name"]),
            };
            let runner =
                if tool.is_function() { tool } else { self.any_field(tool, &RUNNER_FIELDS) };
            let names = match key {
                _ if own_name.texts().next().is_some()
                    && (key.is_none() || !tool.is_function()) =>
                {
                    own_name
                }
                Some(key) => key,
                None => self.member(runner, "__name__"),
            };
            if names.texts().next().is_some() {
                for name in names.texts().filter(|name| name.exact().is_some()) {
                    if offer.tools.iter().all(|known| known.name != name.value) {
                        offer.tools.push(Offered { name: name.value, site: name.site, runner });
                    }
                }
                continue;
            }
            match tool {
                Value::Object(id) if depth < 3 && matches!(self.object(id).kind, Kind::List) => {
                    self.items(tool)
                        .values
                        .into_iter()
                        .for_each(|item| self.add_offered(item, None, depth + 1, offer));
                }
                Value::Object(id)
                    if depth == 0 && matches!(self.object(id).kind, Kind::Record | Kind::Map) =>
                {
                    for (key, item) in
                        self.keys(tool).values.into_iter().zip(self.values(tool).values)
                    {
                        self.add_offered(item, Some(key), depth + 1, offer);
                    }
                }
                _ => offer.is_open = true,
            }
        }
    }

    /// Follows a loop that the library runs.
    pub(super) fn run_offered(
        &mut self,
        offer: &Offer<'a>,
        is_written: bool,
        generation: Taint,
        at: At<'a>,
    ) {
        let unnamed = Offered { name: "*", site: at.site, runner: Value::UNKNOWN };
        for tool in offer.tools.iter().chain((offer.is_open && is_written).then_some(&unnamed)) {
            let node = self.recorded(|this| match tool.runner {
                // With no code of its own, the model's choice comes back for the caller to act on.
                Value::Null => {}
                runner if runner.is_traced() => {
                    this.call_back(runner, Value::Data(generation), at);
                }
                _ => this.unknown_effect(
                    "tools that are only known at run time".into(),
                    &Arguments::default(),
                    at,
                ),
            });
            let is_origin =
                tool.runner.options().iter().any(|runner| matches!(runner, Value::Origin(_)));
            self.emit(
                at.site,
                EventKind::NestedTool { generation, name: tool.name, node, is_origin },
            );
        }
    }

    /// `@agent.tool`.
    pub(super) fn offer_tool(&mut self, callee: &'a Library, call: Call<'a, '_>) -> Value<'a> {
        let (function, Some(kept)) = (call.arguments.at(0), callee.kept) else {
            return call.arguments.at(0);
        };
        if !function.is_function() {
            return self.partial(Value::Library(callee), &Arguments::default());
        }
        let earlier = self.entry(kept, "tools");
        let tools = self.list(vec![earlier, function], true);
        self.set_field(kept, "tools", tools);
        function
    }

    pub(super) fn own_tool(&mut self, name: &'a Selector, call: Call<'a, '_>) -> Value<'a> {
        let (tools, name) = (self.own_tools(call.callee.server), self.select(name, call));
        let (named, rest) = self.entries(tools);
        let table = Value::Object(self.record(&named, call.at.site));
        if named.is_empty() { self.join(rest, Value::UNKNOWN) } else { self.index(table, name) }
    }

    /// A server's registry, as a table and a list at once: which one an SDK gives varies by version.
    pub(super) fn own_tools(&mut self, server: Option<usize>) -> Value<'a> {
        self.summaries.footprint.is_volatile = true;
        let file = |site: Site| &self.survey.files[site.file as usize];
        let package = file(self.site(0)).package;
        let origins = self.found.origins.iter().enumerate().filter(|(index, origin)| {
            let is_near =
                file(origin.site).package == package && file(origin.site).scope != Scope::Test;
            let is_its_own = server.map_or(is_near, |server| {
                origin.handler.receiver.server.map_or(is_near, |own| own == server)
            });
            origin.kind == OriginKind::Tool && is_its_own && Some(*index) != self.served_origin
        });
        let origins: Vec<_> =
            origins.map(|(index, origin)| (index, origin.name, origin.site)).collect();
        let mut tools = Vec::new();
        for (index, name, site) in origins {
            let fields = [
                ("name", self.text(name, site, Taint::NONE)),
                ("fn", Value::Origin(index)),
                ("execute", Value::Origin(index)),
            ];
            let tool = self.record(&fields, site);
            self.object_mut(tool).rest = Value::DATA;
            tools.push((name, Value::Object(tool)));
        }
        if tools.is_empty() {
            return Value::UNKNOWN;
        }
        if self.language() == offramp_syntax::Language::JavaScript {
            return Value::Object(self.record(&tools, self.site(0)));
        }
        let list = self.list(tools.iter().map(|(_, tool)| *tool).collect(), false);
        if let Value::Object(id) = list {
            self.object_mut(id).fields.extend(tools);
        }
        list
    }
}
