//! Calls into libraries, which the knowledge files describe instead of their code.

mod commands;
mod definitions;
mod effects;
pub(super) mod generations;
mod handlers;
mod mixins;
mod nested_tools;
mod options;
mod requests;
mod retries;
mod selectors;
mod servers;

use offramp_model::Effect;
use offramp_syntax::Language;

use super::trace::Remark;
use super::value::{Library, Taint, Value};
use super::{Arguments, At, Evaluator};
use crate::effects::Judged;
use crate::knowledge::schema::{Action, Gives, Meaning, Note, Rule};
use crate::knowledge::{KNOWLEDGE, UNTRACED};

/// One call of a library.
#[derive(Clone, Copy)]
struct Call<'a, 'c> {
    callee: Library,
    /// The repository's own object that it is called on, if any.
    this: Option<Value<'a>>,
    arguments: &'c Arguments<'a>,
    at: At<'a>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn library_root(&mut self, language: Language, package: &'a str) -> Value<'a> {
        let path = self.paths.root(language, package);
        self.library(Library {
            path,
            is_result: false,
            kept: None,
            server: None,
            taint: Taint::NONE,
        })
    }

    pub(super) fn library_with_taint(&self, value: Value<'a>, taint: Taint) -> Value<'a> {
        match value {
            Value::Library(library) if taint != Taint::NONE => {
                self.library(Library { taint: library.taint | taint, ..*library })
            }
            _ => value,
        }
    }

    /// It belongs to a library that only ever computes data.
    pub(super) fn is_plain_library(&self, value: Value<'a>) -> bool {
        matches!(value, Value::Library(library) if self.paths[library.path].is_plain())
    }

    pub(super) fn library_member(&mut self, library: &Library, name: &'a str) -> Value<'a> {
        if let Some(value) = self.kept_field(library, name).or_else(|| self.patch(library, name)) {
            return value;
        }
        if matches!(self.paths[library.path].meaning, Some(Meaning::GlobalScope)) {
            return self.global(name);
        }
        let path = self.paths.child(library.path, name);
        match self.paths[path].meaning {
            None | Some(Meaning::GlobalScope) => {
                self.library(Library { path, is_result: false, ..*library })
            }
            Some(Meaning::Data) => Value::Data(library.taint),
            Some(Meaning::Anything) => Value::Unknown(library.taint),
            Some(Meaning::Text(text)) => self.text(text, self.site(0), Taint::NONE),
            Some(Meaning::Answers) => Value::Answers,
            Some(Meaning::Capabilities) => Value::Data(Taint::CAPABILITY),
            Some(Meaning::State) => Value::Data(Taint::STATE),
            Some(Meaning::Arguments) => Value::Data(Taint::ARGUMENTS),
            Some(Meaning::Name) => self.served_name(),
            Some(Meaning::Lifespan) => self.lifespan(library),
        }
    }

    pub(super) fn call_library(
        &mut self,
        callee: &'a Library,
        this: Option<Value<'a>>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        let path = if callee.is_result { self.paths.child(callee.path, "()") } else { callee.path };
        let mut call =
            Call { callee: Library { path, is_result: true, ..*callee }, this, arguments, at };
        if let Some(note) = self.paths[path].note {
            self.note(note, call);
        }
        let mut is_described = false;
        for position in 0..self.paths[path].rules.len() {
            let rule = self.paths[path].rules[position];
            let Some(action) = rule.does.as_ref().filter(|_| self.applies(rule, call)) else {
                continue;
            };
            if let Some(result) = self.perform(action, callee, &mut call) {
                return result;
            }
            is_described = true;
        }
        if is_described { self.library(call.callee) } else { self.call_by_name(call) }
    }

    /// State that says whom or what it is for may be bound to them by the server's own checks.
    fn names_its_holder(&self, state: Value<'a>) -> bool {
        let Value::Object(id) = state else { return false };
        let mut fields = self.object(id).fields.iter().map(|(name, _)| name.to_ascii_lowercase());
        fields.any(|field| KNOWLEDGE.holder_words.iter().any(|word| field.contains(word)))
    }

    fn note(&mut self, note: Note, call: Call<'a, '_>) {
        let is_bound_by_hand =
            note == Note::SealsState && self.names_its_holder(call.arguments.at(0));
        let note = if is_bound_by_hand { Note::Signs } else { note };
        let server = call.callee.server.or(self.found.servers.len().checked_sub(1));
        match (note, server.map(|server| &mut self.found.servers[server])) {
            (Note::ServerSealsState, Some(server)) => server.seals_state = true,
            (Note::ServerVerifiesState, Some(server)) => server.verifies_state = true,
            (Note::ServerAnswersSampling, Some(server)) => {
                server.sampling_handler =
                    call.arguments.keyword("sampling_handler").unwrap_or(Value::Never);
                server.answers_sampling =
                    call.arguments.values().any(|value| value.exact_text() == Some("always"));
            }
            _ => self.remark(Remark::Noted(note), call.at.site),
        }
    }

    fn applies(&mut self, rule: &'a Rule, call: Call<'a, '_>) -> bool {
        let is_guess = self.paths[call.callee.path].package == UNTRACED;
        (!is_guess || self.is_near_sdk())
            && rule.needs.as_ref().is_none_or(|needed| {
                self.survey.packages.needs(self.survey.package_of(self.frame.file), needed)
            })
            && rule.with.iter().all(|selector| self.is_given(selector, call))
            && !rule.without.as_ref().is_some_and(|selector| self.is_given(selector, call))
    }

    fn is_near_sdk(&self) -> bool {
        self.survey.is_near_sdk(self.frame.file as usize)
    }

    /// `None` where later rules may describe more of the same call.
    fn perform(
        &mut self,
        action: &'a Action,
        callee: &'a Library,
        call: &mut Call<'a, '_>,
    ) -> Option<Value<'a>> {
        match action {
            Action::Serve(_) if self.is_harness(*call) => {}
            Action::Serve(name) => call.callee.server = Some(self.build_server(name, *call)),
            Action::Keep(names) => {
                call.callee.kept = Some(self.options(names, *call));
                if self.language().is_compiled() {
                    call.callee.taint |= self.taint_of_all(call.arguments);
                }
            }
            Action::SamplingClient => call.callee.kept = Some(self.sampling_client(*call)),
            Action::Note(note) => self.note(*note, *call),
            Action::Host(feature) => self.host(*feature, *call),
            Action::Mount { server, prefix } => self.mount(server, prefix, *call),
            Action::Adopt { server, prefix } => self.adopt(server, prefix, *call),
            Action::Retry(rule) => return Some(self.retry(rule, callee, *call)),
            Action::Register(registration) => return self.register(registration, callee, *call),
            Action::Handle { method, handler, passes } => {
                return self.handle(method, handler, passes, callee, *call);
            }
            Action::SamplingModel => call.callee.kept = Some(self.sampling_model(*call)),
            Action::OfferTool => return Some(self.offer_tool(callee, *call)),
            Action::Use { feature, method } => {
                return Some(self.use_feature(*feature, *method, *call));
            }
            Action::Generate(generation) => return Some(self.generate(generation, *call)),
            Action::Request(method) => return Some(self.build_request(method, *call)),
            Action::Send => return Some(self.send(*call)),
            Action::OwnTools { when, comes_from } => {
                let value = when.as_ref().map_or(Value::Null, |when| self.select(when, *call));
                let is_own = comes_from.as_ref().is_none_or(|name| matches!(value, Value::Library(from) if self.paths[from.path].last_name() == name));
                return Some(if is_own {
                    self.own_tools(call.callee.server)
                } else {
                    Value::UNKNOWN
                });
            }
            Action::OwnTool(name) => return Some(self.own_tool(name, *call)),
            Action::CallOwnTool(name) => {
                let tool = self.own_tool(name, *call);
                return Some(self.call_method(tool, "fn", &Arguments::default(), call.at));
            }
            Action::Record(names) => return Some(Value::Object(self.options(names, *call))),
            Action::Pass(selector) => return Some(self.select(selector, *call)),
            Action::Answer(key) => {
                let key = self.select(key, *call);
                return Some(self.answer(key.exact_text()));
            }
            Action::Resolve(function) => {
                let function = self.select(function, *call);
                let resolved =
                    self.call(function, &Arguments::open(Value::Data(Taint::ARGUMENTS)), call.at);
                return Some(self.enter(resolved));
            }
            Action::Builtin(builtin) => {
                return Some(self.builtin(*builtin, callee, call.arguments, call.at));
            }
            Action::Http { method, url, body } => return Some(self.http(method, url, body, *call)),
            Action::Prepare(text) if !self.serving => {
                let statement = self.select(text, *call);
                let kept = self.options(
                    &requests::NO_NAMES,
                    Call { arguments: &Arguments::default(), ..*call },
                );
                self.set_field(kept, "statement", statement);
                call.callee.kept = Some(kept);
            }
            Action::Sql(text) | Action::Prepare(text) | Action::Perform(text) => {
                return Some(self.statement_effect(
                    text,
                    !matches!(action, Action::Perform(_)),
                    *call,
                ));
            }
            Action::Graphql(document) => return Some(self.graphql(document, *call)),
            Action::Add(field) => self.add_to_kept(field, call),
            Action::Run(parts) => return Some(self.run_command(parts, *call)),
            Action::Forward(name) => {
                let name = self.select(name, *call);
                let judged = match self.taint(name).has(Taint::MODEL) {
                    true => Judged {
                        is_guess: true,
                        ..Judged::new(Effect::Write, "another server's tool that the model picks")
                    },
                    false => Judged::new(Effect::Unknown, "another server's tool"),
                };
                return Some(self.finish_call(judged, *call));
            }
            Action::Scratch => return Some(Value::Data(Taint::SCRATCH)),
            Action::Command => return Some(self.command(*call)),
            Action::Open(mode) => return Some(self.open(mode, *call)),
        }
        None
    }

    /// A call that no rule describes has the effect that its library lists for its name.
    fn call_by_name(&mut self, call: Call<'a, '_>) -> Value<'a> {
        self.note_file_content(call);
        let path = &self.paths[call.callee.path];
        let effect = path.listed.unwrap_or(path.otherwise);
        // Making sure of the program's own folder changes nothing that a client asked about.
        let is_upkeep = path.prepares
            && !(call.callee.taint | self.taint_of_all(call.arguments))
                .has(Taint::ARGUMENTS | Taint::MODEL);
        let effect = if is_upkeep { Effect::Bookkeeping } else { effect };
        let label = if effect == Effect::Bookkeeping { String::new() } else { path.label() };
        self.finish_call(Judged::new(effect, label), call)
    }

    /// Records a call's effect, runs the functions that it was given, and gives its result.
    fn finish_call(&mut self, mut judged: Judged, call: Call<'a, '_>) -> Value<'a> {
        let target = call.arguments.at(0);
        let is_temporary = || {
            target.options().iter().all(
                |option| matches!(option, Value::Text(path) if path.value.starts_with("/tmp/") || path.value == "/dev/null"),
            )
        };
        if self.paths[call.callee.path].is_on_path
            && ((call.callee.taint | self.taint(target)).has(Taint::SCRATCH)
                || !target.is_absent() && is_temporary())
        {
            judged.effect = judged.effect.min(Effect::Read);
        }
        let has_acted = !matches!(judged.effect, Effect::Bookkeeping | Effect::Unknown);
        let fetched = if has_acted { Taint::FETCHED } else { Taint::NONE };
        let taint = call.callee.taint | self.taint_of_all(call.arguments) | fetched;
        let taint = if has_acted { taint.without(Taint::SCRATCH) } else { taint };
        self.act(judged, call.callee.taint, call.arguments, call.at);
        let path = &self.paths[call.callee.path];
        let result = match path.gives() {
            _ if path.gives_plain && call.arguments.values().next().is_none() => Value::Data(taint),
            Gives::Data => Value::Data(taint),
            Gives::HandlesUntilItActs if has_acted => Value::Data(taint),
            _ => self.library(Library { taint, ..call.callee }),
        };
        let given = match result {
            Value::Library(library) => self.library_member(library, "<given>"),
            _ => result,
        };
        let is_listener = call.callee.server.is_some()
            && matches!(self.paths[call.callee.path].last_name(), "on" | "once");
        let passed_on = self.call_back_all(call.arguments, given, is_listener, call.at);
        // Instrumentation takes a server and gives it back.
        let is_server = |value: &Value<'a>| matches!(value, Value::Library(library) if library.server.is_some());
        let server = call
            .arguments
            .positional
            .first()
            .copied()
            .filter(|first| is_server(first) && call.callee.server.is_none());
        server.unwrap_or_else(|| self.join(result, passed_on))
    }
}
