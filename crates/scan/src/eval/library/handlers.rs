//! Handlers of whole JSON-RPC methods, and calling any handler as its SDK would.

use offramp_model::{Feature, OriginKind};
use offramp_syntax::ir::Parameter;

use super::Call;
use crate::eval::found::{Handler, MethodHandler, Origin};
use crate::eval::value::{Bound, Library, Site, Taint, Text, Value};
use crate::eval::{Arguments, At, Evaluator};
use crate::knowledge::UNTRACED;
use crate::knowledge::schema::{Passed, Selector};

const MAX_BUILDS: usize = 8;

impl<'a> Evaluator<'a> {
    /// Takes a function that compares a method with `tools/call` for the dispatcher of a server
    /// written without an SDK.
    pub fn add_raw_handler(&mut self, function: Value<'a>, site: Site) {
        let Value::Library(&receiver) = self.library_root(self.language(), UNTRACED) else {
            return;
        };
        for method in ["tools/list", "tools/call", "prompts/list", "prompts/get"] {
            let handler =
                Handler { function, passes: &[], receiver, raw_method: Some(method), site };
            self.found.method_handlers.push(MethodHandler { method, handler });
        }
    }

    pub(super) fn handle(
        &mut self,
        method: &'a Selector,
        handler: &'a Selector,
        passes: &'a [Passed],
        callee: &'a Library,
        call: Call<'a, '_>,
    ) -> Option<Value<'a>> {
        let function = self.select(handler, call);
        if function.is_absent() {
            return Some(self.partial(Value::Library(callee), call.arguments));
        }
        let handler = Handler {
            function,
            passes,
            receiver: call.callee,
            raw_method: None,
            site: call.at.site,
        };
        for method in self.select(method, call).texts().filter_map(Text::exact) {
            match method {
                // Only a client is ever sent one.
                "sampling/createMessage" if call.callee.server.is_some() => {}
                "sampling/createMessage" => self.host(Feature::Sampling, call),
                "roots/list" => self.host(Feature::Roots, call),
                "elicitation/create" => self.host(Feature::Elicitation, call),
                "logging/setLevel" => drop(self.use_feature(
                    Feature::Logging,
                    offramp_model::code::Method::Handler,
                    call,
                )),
                _ => {
                    let is_known = |known: &MethodHandler<'a>| {
                        let server = handler.receiver.server;
                        (known.method, known.handler.site) == (method, handler.site)
                            && (server.is_none() || server == known.handler.receiver.server)
                    };
                    // Each script or entry point that builds the server gives it other tools.
                    self.summaries.footprint.touch_object(0);
                    match self.found.method_handlers.iter().position(is_known) {
                        None => self.found.method_handlers.push(MethodHandler { method, handler }),
                        Some(known) => {
                            let earlier = self.found.method_handlers[known].handler.function;
                            if earlier.options().len() < MAX_BUILDS {
                                self.found.method_handlers[known].handler.function =
                                    self.join(earlier, function);
                            }
                        }
                    }
                }
            }
        }
        None
    }

    /// Calls a handler as its SDK would for a request with this name.
    pub fn call_handler(&mut self, handler: Handler<'a>, name: Value<'a>) -> Value<'a> {
        let given = Value::Data(Taint::ARGUMENTS);
        let mut arguments = Arguments::open(given);
        let params = self.record(&[("name", name), ("uri", name)], handler.site);
        self.object_mut(params).rest = given;
        if let Some(method) = handler.raw_method {
            let method = self.text(method, handler.site, Taint::NONE);
            let request =
                self.record(&[("method", method), ("params", Value::Object(params))], handler.site);
            self.object_mut(request).rest = Value::DATA;
            arguments.positional.extend(parameters_of(handler.function).iter().map(|parameter| {
                match parameter {
                    _ if parameter.is_named(&["method"]) => method,
                    _ if parameter.is_named(&["params"]) => Value::Object(params),
                    _ => Value::Object(request),
                }
            }));
        }
        let mut receiver = None;
        for passed in handler.passes {
            arguments.positional.push(match passed {
                Passed::Arguments => given,
                Passed::Anything => Value::Unknown(Taint::ARGUMENTS),
                Passed::Name => name,
                Passed::Context => self.library_member(&handler.receiver, "Context"),
                Passed::Receiver => {
                    receiver = Some(self.library_member(&handler.receiver, "Context"));
                    continue;
                }
                Passed::Params => Value::Object(params),
                Passed::Request => {
                    let request = self.record(&[("params", Value::Object(params))], handler.site);
                    if self.language().is_compiled() {
                        self.object_mut(request).rest =
                            self.library_member(&handler.receiver, "Context");
                    }
                    Value::Object(request)
                }
            });
        }
        // A handler that takes no input gets only its context.
        let takes_only_context = matches!(parameters_of(handler.function), [only] if only.is_named(&["ctx", "extra", "context"]));
        if takes_only_context && matches!(handler.passes, [Passed::Arguments, Passed::Context]) {
            arguments.positional.remove(0);
        }
        // An SDK does not handle its own requests, so a member of one was taken for it by mistake.
        let is_misread =
            self.language().is_compiled() && matches!(handler.function, Value::Library(_));
        let is_callable = |it: &Value<'a>| {
            it.is_traced() && !(matches!(it, Value::Object(_)) && self.is_plain(*it))
        };
        let function = if handler.function.options().iter().any(is_callable) && !is_misread {
            handler.function
        } else {
            Value::UNKNOWN
        };
        let function = receiver
            .map_or(function, |_| self.bound(Bound { this: receiver, ..Bound::of(function) }));
        self.call(function, &arguments, At::of(handler.site))
    }

    /// The name that the client asked for, which a summary must not carry over to another origin.
    pub(super) fn served_name(&mut self) -> Value<'a> {
        self.summaries.footprint.is_volatile = true;
        let origin = self.served_origin.map(|index| self.found.origins[index]);
        match origin
            .filter(|origin| self.serving && !origin.is_catch_all && !origin.name.contains('*'))
        {
            Some(origin) => self.text(origin.name, origin.site, Taint::NONE),
            None => Value::Data(Taint::ARGUMENTS),
        }
    }

    pub fn call_origin(&mut self, index: usize) -> Value<'a> {
        let origin = self.found.origins[index];
        let is_named = !origin.is_catch_all && origin.kind != OriginKind::Resource;
        let name = if is_named {
            self.text(origin.name, origin.site, Taint::NONE)
        } else {
            Value::Data(Taint::ARGUMENTS)
        };
        self.call_handler(origin.handler, name)
    }

    /// The origins that a handler for `tools/list` or its kin gives, and whether that is all of them.
    pub fn listed_origins(
        &mut self,
        listing: Value<'a>,
        kind: OriginKind,
        handler: Handler<'a>,
    ) -> (Vec<Origin<'a>>, bool) {
        let inner =
            self.any_field(listing, &["tools", "prompts", "result.tools", "result.prompts"]);
        let list = if inner.is_traced() { inner } else { listing };
        let (mut origins, mut is_whole) = (Vec::new(), true);
        for item in self.items(list).values.iter().flat_map(Value::options) {
            let annotations = self.fields_of(*item, "annotations");
            let hint = self.hint_in(annotations);
            let names = self.fields_of(*item, "name");
            is_whole &= names.exact_text().is_some();
            let names = names.texts().filter(|name| name.exact().is_some());
            origins.extend(names.map(|name| Origin {
                kind,
                name: name.value,
                site: name.site,
                hint,
                handler,
                is_catch_all: false,
            }));
        }
        (origins, is_whole)
    }
}

/// The parameters that a caller still has to give.
fn parameters_of(function: Value<'_>) -> &[Parameter<'_>] {
    match function {
        Value::Function(closure) => closure.function.parameters,
        Value::Bound(bound) => {
            parameters_of(bound.callee).get(bound.positional.len()..).unwrap_or_default()
        }
        Value::Union(&&[first, ..]) => parameters_of(first),
        _ => &[],
    }
}
