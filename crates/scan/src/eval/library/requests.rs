//! Requests that code spells out as records, and where they turn into uses: on being sent, or on
//! being put into an `input_required` result.

use offramp_model::Feature;
use offramp_model::code::Method;

use super::Call;
use super::generations::Place;
use crate::eval::compiled::same_word;
use crate::eval::heap::ObjectId;
use crate::eval::trace::{EventKind, Remark};
use crate::eval::value::{Taint, Value};
use crate::eval::{Arguments, At, Evaluator};
use crate::knowledge::KNOWLEDGE;
use crate::knowledge::schema::{Checks, Words};

pub(super) static NO_NAMES: Words = Words::none();

impl<'a> Evaluator<'a> {
    pub(super) fn build_request(&mut self, method: &'a str, call: Call<'a, '_>) -> Value<'a> {
        let request = self.options(&NO_NAMES, call);
        self.set_field(request, "method", self.text(method, call.at.site, Taint::NONE));
        Value::Object(request)
    }

    /// A struct spells the wire's names in its own language's way.
    fn wire_field(&self, id: ObjectId, name: &str) -> Option<Value<'a>> {
        let object = self.object(id);
        let spelled =
            || object.fields.iter().rfind(|(field, _)| same_word(field, name)).map(|field| field.1);
        object.field(name).or_else(|| self.language().is_compiled().then(spelled)?)
    }

    /// The requests for a feature that a value may be.
    fn requests(&self, value: Value<'a>) -> Vec<(ObjectId, Feature)> {
        let feature_of = |id| match self.wire_field(id, "method")?.exact_text()? {
            "sampling/createMessage" => Some(Feature::Sampling),
            "roots/list" => Some(Feature::Roots),
            "elicitation/create" => Some(Feature::Elicitation),
            "notifications/message" => Some(Feature::Logging),
            _ => None,
        };
        let objects = value
            .options()
            .iter()
            .filter_map(|option| if let Value::Object(id) = option { Some(*id) } else { None });
        objects.filter_map(|id| Some((id, feature_of(id)?))).collect()
    }

    fn make_request(&mut self, request: ObjectId, place: Place<'a>) -> Option<(usize, Value<'a>)> {
        if place.feature != Feature::Sampling {
            self.note_use(place);
            return None;
        }
        let params = self.wire_field(request, "params").unwrap_or(Value::Object(request));
        Some(self.generation(place, params, None))
    }

    pub(super) fn send(&mut self, call: Call<'a, '_>) -> Value<'a> {
        let mut result = Value::Never;
        let first = call
            .arguments
            .positional
            .first()
            .copied()
            .or(call.arguments.keyword("request"))
            .unwrap_or(Value::Null);
        if self.fields_of(first, "method").texts().any(|method| method.value == "tools/call") {
            self.unknown_effect("another server's tool".into(), call.arguments, call.at);
        }
        for (request, feature) in self.requests(first) {
            let place = Place { checks: Checks::Never, ..self.place(feature, Method::Push, call) };
            let reply = self.make_request(request, place);
            let consent =
                if feature == Feature::Elicitation { Taint::CONSENT } else { Taint::NONE };
            result = self.join(result, reply.map_or(Value::Data(consent), |(_, reply)| reply));
        }
        if result.is_absent() { Value::DATA } else { result }
    }

    /// A whole JSON-RPC message goes on the wire at the first call that takes it, other than a
    /// logger's or a list's.
    pub(in crate::eval) fn note_handed_over(
        &mut self,
        name: &'a str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) {
        let Some(&first @ Value::Object(id)) = arguments.positional.first() else { return };
        if self.wire_field(id, "jsonrpc").is_none()
            || name != "stringify" && KNOWLEDGE.data_methods.contains(name)
        {
            return;
        }
        for (request, feature) in self.requests(first) {
            self.object_mut(request)
                .fields
                .retain(|(field, _)| !same_word(field, "jsonrpc") && !same_word(field, "method"));
            let place = Place {
                at,
                feature,
                method: Method::Push,
                api: "JSON-RPC",
                package: "",
                server: None,
                checks: Checks::Never,
            };
            // The reply comes back by its id, to be given to whoever called this function.
            if let Some((_, reply)) = self.make_request(request, place) {
                self.frame.returned = self.join(self.frame.returned, reply);
            }
        }
    }

    /// Watches for the field of an `input_required` result that holds its requests.
    pub(in crate::eval) fn note_field(&mut self, name: &str, value: Value<'a>) {
        self.note_definition(if name == "Description" && self.language().is_compiled() {
            "description"
        } else {
            name
        });
        if matches!(name, "requestState" | "request_state" | "RequestState") && !value.is_absent() {
            self.remark(Remark::SendsState, self.site(0));
            let is_opaque =
                |option: &Value<'a>| matches!(option, Value::Unknown(_) | Value::Library(_));
            if value.options().iter().any(is_opaque) {
                self.remark(Remark::SendsOpaqueState, self.site(0));
            }
        }
        if !matches!(name, "inputRequests" | "input_requests" | "InputRequests") {
            return;
        }
        let (entries, rest) = self.entries(value);
        let entries = entries.into_iter().map(|(key, request)| (Some(key), request));
        for (key, request) in entries.chain([(None, rest)]).collect::<Vec<_>>() {
            let mut waiting = Vec::new();
            for (request, feature) in self.requests(request) {
                let at = At::of(self.object(request).site);
                let place = Place {
                    at,
                    feature,
                    method: Method::InputRequired,
                    api: "input_required",
                    package: "",
                    checks: self
                        .survey
                        .sdk_library(self.frame.file)
                        .map_or(Checks::Unknown, |sdk| sdk.input_required_checks),
                    server: None,
                };
                waiting.extend(self.make_request(request, place).map(|(used, _)| used));
            }
            // A builder has made its request already, and gave the reply in its place.
            let built = request
                .options()
                .iter()
                .filter(|option| matches!(option, Value::Reply(_)))
                .map(|&reply| self.taint(reply));
            for taint in built {
                waiting.extend(self.found.uses.iter().rposition(|known| {
                    known.taint == taint && known.method == Method::InputRequired
                }));
            }
            let answer = key.map_or(Taint::MODEL, |key| self.answer_taint(key));
            waiting
                .into_iter()
                .for_each(|used| self.emit(self.site(0), EventKind::Awaits { used, answer }));
        }
    }

    fn answer_taint(&mut self, key: &'a str) -> Taint {
        self.found.answers.get(key).copied().unwrap_or_else(|| {
            let taint = self.found.new_taint();
            self.found.answers.insert(key, taint);
            taint
        })
    }

    /// The client's answer under a key. A handler reads it before it builds the request that it answers.
    pub(in crate::eval) fn answer(&mut self, key: Option<&'a str>) -> Value<'a> {
        self.found.generations_run += 1;
        Value::Reply(key.map_or(Taint::ANY_ANSWER, |key| self.answer_taint(key)) | Taint::TOOL_NAME)
    }
}
