//! Uses of sampling, of providers and of the other features.

use offramp_model::code::{Method, Request, ToolsEnabled};
use offramp_model::conduct::HostReviews;
use offramp_model::{Answer, Effect, Feature, Role};
use offramp_syntax::fingerprint;
use offramp_syntax::ir::{Argument, Expr};

use super::Call;
use crate::effects::Judged;
use crate::eval::compiled::HANDLER;
use crate::eval::found::Use;
use crate::eval::heap::ObjectId;
use crate::eval::repetition::Times;
use crate::eval::trace::{EventKind, UseEvent};
use crate::eval::value::{Library, Site, Taint, Value};
use crate::eval::{Arguments, At, Evaluator};
use crate::knowledge::schema::{Checks, Generation, Note};

/// The field that links a value to the use that made it.
pub const USE: &str = "<use>";

/// The field that says which sampling client a value is.
const SAMPLES: &str = "samples";

/// What the Python SDK calls on a session for each request that it receives.
const RECEIVING_METHOD: &str = "_received_request";

/// A place where code relies on a feature.
#[derive(Clone, Copy)]
pub(in crate::eval) struct Place<'a> {
    pub at: At<'a>,
    pub feature: Feature,
    pub method: Method,
    pub api: &'a str,
    pub package: &'a str,
    pub server: Option<usize>,
    pub checks: Checks,
}

impl<'a> Evaluator<'a> {
    pub(super) fn place(&self, feature: Feature, method: Method, call: Call<'a, '_>) -> Place<'a> {
        Place {
            at: call.at,
            feature,
            method,
            api: self.paths[call.callee.path].last_name(),
            package: self.package_of(call.callee),
            server: call.callee.server,
            checks: Checks::Unknown,
        }
    }

    fn find_use(&mut self, place: Place<'a>, role: Role, request: &Request) -> usize {
        let Place { at, feature, method, api, package, server, .. } = place;
        if let Some(&known) = self.found.uses_at.get(&(at.site, feature)) {
            return known;
        }
        let generates =
            role == Role::Server && matches!(feature, Feature::Sampling | Feature::ProviderCall);
        let taint = if generates { self.found.new_taint() } else { Taint::NONE };
        let fingerprint = at.call.map_or(0, |call| fingerprint(&Expr::Call(call)));
        self.found.uses_at.insert((at.site, feature), self.found.uses.len());
        self.found.uses.push(Use {
            site: at.site,
            feature,
            role,
            method,
            api,
            fingerprint,
            server,
            request: request.clone(),
            package,
            handler: Value::Never,
            host_reviews: None,
            misplaced_in: None,
            taint,
        });
        self.found.uses.len() - 1
    }

    pub(super) fn host(&mut self, feature: Feature, call: Call<'a, '_>) {
        let mut place = self.place(feature, Method::Handler, call);
        let word = match feature {
            Feature::Roots => "roots",
            Feature::Logging => "log",
            Feature::Elicitation => "elicit",
            _ => "sampling",
        };
        // A client's constructor can be long, so the use is at the keyword that registers the handler.
        let keywords = call.at.call.into_iter().flat_map(|call| call.arguments);
        let mut keywords = keywords.filter_map(|argument| {
            if let Argument::Keyword(name, _) = argument { Some(*name) } else { None }
        });
        if let Some(keyword) = keywords.find(|name| name.text.contains(word)) {
            (place.at.site, place.api) =
                (Site { offset: keyword.offset, ..call.at.site }, keyword.text);
        }
        let used = self.find_use(place, Role::Client, &Request::default());
        if feature == Feature::Sampling {
            let handler = call
                .arguments
                .keyword(place.api)
                .or(call.arguments.keyword(HANDLER))
                .or_else(|| call.arguments.positional.last().copied());
            self.note_handler(used, handler.unwrap_or(Value::Null), call.callee);
        }
    }

    /// A session of the host's own answers sampling where it tests what it has received for that.
    pub(in crate::eval) fn note_request_check(&mut self, class: Value<'a>, at: At<'a>) {
        let (Value::Library(&class), Some(running)) = (class, self.stack.last()) else { return };
        let function = running.function;
        if function.name != RECEIVING_METHOD
            || self.paths[class.path].last_name() != "CreateMessageRequest"
        {
            return;
        }
        let call = Call { callee: class, this: None, arguments: &Arguments::default(), at };
        let used = self.find_use(
            self.place(Feature::Sampling, Method::Handler, call),
            Role::Client,
            &Request::default(),
        );
        let method = self.modules.function(at.site.file, function.index).closure;
        let handler = method.map_or(Value::Null, |method| self.as_entry(method));
        self.note_handler(used, handler, class);
    }

    fn note_handler(&mut self, used: usize, handler: Value<'a>, callee: Library) {
        let forwards = |library: &Library| self.paths[library.path].note == Some(Note::Forwards);
        let is_ready_made =
            forwards(&callee) || matches!(handler, Value::Library(handler) if forwards(handler));
        let answer = if is_ready_made { Answer::No } else { Answer::Unknown };
        let used = &mut self.found.uses[used];
        used.handler = handler;
        used.host_reviews =
            Some(HostReviews { before_send: answer, before_return: answer, model_call: None });
    }

    pub(super) fn use_feature(
        &mut self,
        feature: Feature,
        method: Method,
        call: Call<'a, '_>,
    ) -> Value<'a> {
        self.note_use(self.place(feature, method, call));
        Value::Data(if feature == Feature::Elicitation { Taint::CONSENT } else { Taint::NONE })
    }

    pub(super) fn note_use(&mut self, place: Place<'a>) {
        let used = self.find_use(place, Role::Server, &Request::default());
        let event = UseEvent { used, ..UseEvent::default() };
        self.emit(place.at.site, EventKind::Use(self.arena.alloc(event)));
    }

    pub(super) fn sampling_model(&mut self, call: Call<'a, '_>) -> ObjectId {
        let used = self.find_use(
            self.place(Feature::Sampling, Method::Push, call),
            Role::Server,
            &Request::default(),
        );
        self.record(&[(USE, Value::Integer(used as i64))], call.at.site)
    }

    pub(super) fn sampling_client(&mut self, call: Call<'a, '_>) -> ObjectId {
        let place = self.place(Feature::Sampling, Method::Push, call);
        let clients = &mut self.found.sampling_clients;
        let known = clients.iter().position(|(known, _)| known.at.site == place.at.site);
        let index = known.unwrap_or(clients.len());
        clients.extend(known.is_none().then_some((place, false)));
        self.record(&[(SAMPLES, Value::Integer(index as i64))], call.at.site)
    }

    /// A client that goes where it cannot be followed, as into a service container, still samples.
    pub fn note_uncalled_clients(&mut self) {
        for (place, is_called) in self.found.sampling_clients.clone() {
            if !is_called {
                self.find_use(place, Role::Server, &Request::default());
            }
        }
    }

    pub(super) fn generate(&mut self, rule: &'a Generation, call: Call<'a, '_>) -> Value<'a> {
        let options = Value::Object(self.options(&rule.names, call));
        let feature =
            if rule.method == Method::Provider { Feature::ProviderCall } else { Feature::Sampling };
        let (mut places, mut own_replies) = (Vec::new(), Value::Never);
        let models = self.any_field(options, &["model", "modelId"]);
        if self.is_embedding(models, options) {
            return self.finish_call(Judged::new(Effect::Read, "embedding"), call);
        }
        if let Value::Integer(client) = self.fields_of(options, SAMPLES)
            && let Some(known) = self.found.sampling_clients.get_mut(client as usize)
        {
            known.1 = true;
        }
        for &model in self.present(self.best_options(models)).options() {
            if let Some(reply) = self.call_own_model(model, options, rule, call.at) {
                own_replies = self.join(own_replies, reply);
                continue;
            }
            // A model object that samples makes this the use that built it.
            places.push(match self.fields_of(model, USE) {
                Value::Integer(used) => Place {
                    at: At::of(self.found.uses[used as usize].site),
                    ..self.place(Feature::Sampling, Method::Push, call)
                },
                _ => self.place(feature, rule.method, call),
            });
        }
        places.dedup_by_key(|place| place.at.site);
        if places.is_empty() && own_replies.is_absent() {
            places.push(self.place(feature, rule.method, call));
        }
        let replies: Vec<_> =
            places.into_iter().map(|place| self.generation(place, options, Some(rule))).collect();
        self.join_all(replies.into_iter().map(|(_, reply)| reply).chain([own_replies]))
    }

    /// Some providers have one call for every kind of model.
    fn is_embedding(&mut self, models: Value<'a>, options: Value<'a>) -> bool {
        if models.texts().any(|model| model.exact().is_some_and(|name| !name.is_empty())) {
            return models.texts().all(|model| model.value.contains("embed"));
        }
        let body = self.fields_of(options, "body");
        let has = |name| self.has_own_field(body, name);
        (has("inputText") || has("texts")) && !has("textGenerationConfig")
    }

    /// `None` unless the model is the repository's own code, and that code asks a model.
    fn call_own_model(
        &mut self,
        model: Value<'a>,
        options: Value<'a>,
        rule: &'a Generation,
        at: At<'a>,
    ) -> Option<Value<'a>> {
        let method = rule.model_method.as_deref()?;
        if !self.has_method(model, method) && !self.has_own_field(model, method) {
            return None;
        }
        let reply = self.call_method(model, method, &Arguments::of(&[options]), at);
        let generation =
            Some(self.taint(reply).only(Taint::MODEL)).filter(|it| *it != Taint::NONE)?;
        if self.serving {
            let tools = self.fields_of(options, "tools");
            let offer = self.offer(tools, options);
            self.run_offered(&offer, self.has_own_field(options, "tools"), generation, at);
        }
        Some(Value::Reply(generation))
    }

    pub(super) fn call_provider(&mut self, body: Value<'a>, call: Call<'a, '_>) -> Value<'a> {
        self.generation(self.place(Feature::ProviderCall, Method::Provider, call), body, None).1
    }

    /// The handler that a server's SDK turns to in the client's place, and where it is set.
    fn sampling_stand_in(&self, place: Place<'a>, checks: Checks) -> Option<(Value<'a>, Site)> {
        let origin = self.served_origin.filter(|_| {
            self.serving && place.feature == Feature::Sampling && checks == Checks::Always
        })?;
        let server = &self.found.servers[self.server_of_origin(origin)?];
        server.sampling_handler.is_traced().then_some((server.sampling_handler, server.site))
    }

    fn ask_stand_in(&mut self, handler: Value<'a>, site: Site, options: Value<'a>) {
        let given = Arguments::open(Value::Data(self.taint(options)));
        self.each_perhaps(self.present(handler), |this, handler| match handler {
            Value::Library(ready_made) => {
                let place = Place {
                    at: At::of(site),
                    feature: Feature::ProviderCall,
                    method: Method::Provider,
                    api: "sampling_handler",
                    package: this.package_of(*ready_made),
                    server: None,
                    checks: Checks::Unknown,
                };
                this.generation(place, Value::Null, None);
            }
            _ => drop(this.call(handler, &given, At::of(site))),
        });
    }

    /// Records one request to a model. Gives the use, and the reply.
    pub(super) fn generation(
        &mut self,
        place: Place<'a>,
        options: Value<'a>,
        rule: Option<&'a Generation>,
    ) -> (usize, Value<'a>) {
        let tools =
            self.any_field(options, &["tools", "functions", "config.tools", "toolConfig.tools"]);
        let is_written = self.has_own_field(options, "tools");
        let offer = self.offer(tools, options);
        let request = Request {
            tools: match offer.is_open {
                _ if !offer.tools.is_empty() => ToolsEnabled::Yes,
                true if is_written && !tools.options().iter().any(Value::is_absent) => {
                    ToolsEnabled::Yes
                }
                true => ToolsEnabled::Dynamic,
                false => ToolsEnabled::No,
            },
            max_tokens: self.max_tokens(options, rule.and_then(|rule| rule.default_max_tokens)),
            ..self.request(options, place.feature == Feature::Sampling)
        };
        let used = self.find_use(place, Role::Server, &request);
        let generation = self.found.uses[used].taint;
        let has_tools = request.tools != ToolsEnabled::No;
        let offered =
            self.arena.alloc_slice_fill_iter(offer.tools.iter().map(|tool| (tool.name, tool.site)));
        let runs_tools = rule.filter(|rule| rule.runs_tools && request.tools == ToolsEnabled::Yes);
        let own_limit = runs_tools.and_then(|_| self.max_rounds(options));
        let default_limit = runs_tools.map(|rule| {
            rule.default_rounds.map_or(
                if rule.is_endless { Times::Endless } else { Times::Unknown },
                Times::AtMost,
            )
        });
        let event = UseEvent {
            checks: rule.map_or(place.checks, |rule| rule.checks),
            can_be_stopped: self.can_be_stopped(options),
            library_rounds: own_limit.or(default_limit),
            is_library_default: own_limit.is_none(),
            used,
            request,
            offered,
            has_untold_tools: offer.is_open,
            prompt: self.taint(options),
        };
        let stand_in = self.sampling_stand_in(place, event.checks);
        let control = self.frame.control;
        self.frame.control |= if stand_in.is_some() { Taint::CAPABILITY } else { Taint::NONE };
        self.emit(place.at.site, EventKind::Use(self.arena.alloc(event)));
        self.frame.control = control;
        self.found.generations_run += 1;
        stand_in.inspect(|&(handler, site)| self.ask_stand_in(handler, site, options));
        if self.serving && rule.is_some_and(|rule| rule.runs_tools) {
            self.run_offered(&offer, is_written, generation, place.at);
        }
        (used, Value::Reply(if has_tools { generation | Taint::TOOL_NAME } else { generation }))
    }
}
