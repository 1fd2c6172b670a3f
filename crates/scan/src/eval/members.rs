//! Reading and writing the parts of a value.

use offramp_model::{Effect, OriginKind};
use offramp_syntax::Language;

use super::builtins::TRAP;
use super::classes::LIBRARY_BASE;
use super::compiled::same_word;
use super::heap::{Kind, ObjectId};
use super::trace::EventKind;
use super::value::{Site, Taint, Value};
use super::{Arguments, At, Evaluator};
use crate::effects::{HOLE, Judged};

/// The parts of a model's reply that hold other parts.
const REPLY_STRUCTURE: [&str; 18] = [
    "content",
    "content_as_list",
    "result",
    "root",
    "value",
    "choices",
    "message",
    "delta",
    "output",
    "response",
    "tool_calls",
    "toolCalls",
    "function",
    "function_call",
    "function_calls",
    "functionCalls",
    "candidates",
    "parts",
];
/// More of them, which SDKs for the compiled languages have.
const TYPED_REPLY_STRUCTURE: [&str; 7] = [
    "contents",
    "messages",
    "raw",
    "toolUse",
    "functionCall",
    "toolExecutionRequests",
    "aiMessage",
];
/// The parts of a reply that say what kind it is, and not what the model said.
const REPLY_METADATA: [&str; 11] = [
    "type",
    "kind",
    "role",
    "model",
    "id",
    "length",
    "usage",
    "stopReason",
    "stop_reason",
    "finish_reason",
    "finishReason",
];

impl<'a> Evaluator<'a> {
    pub(super) fn member(&mut self, object: Value<'a>, name: &'a str) -> Value<'a> {
        self.member_at(object, name, self.site(0))
    }

    pub(super) fn member_at(&mut self, object: Value<'a>, name: &'a str, site: Site) -> Value<'a> {
        if self.language().is_compiled()
            && let Some(part) = self.numbered_part(object, name)
        {
            return part;
        }
        match object {
            Value::Namespace(&namespace) => self.namespace_member(namespace, name),
            Value::Union(_) => {
                let object = self.best_options(object);
                self.for_options(object, |this, option| this.member_at(option, name, site))
            }
            Value::Object(id) => self.object_member(id, name, site),
            Value::Module(file) => self.export(file, name).unwrap_or(Value::UNKNOWN),
            Value::Folder(&folder) => self.submodule(folder, name).unwrap_or(Value::UNKNOWN),
            Value::Library(library) => self.library_member(library, name),
            Value::Declared(declared) => self.declared_member(declared, name, site),
            Value::Function(closure) if matches!(name, "name" | "__name__") => {
                self.name_of(closure)
            }
            Value::Bound(bound) if matches!(name, "name" | "__name__") => {
                self.member(bound.callee, name)
            }
            // How a registered function is reached from the object that its decorator returns.
            Value::Function(_) | Value::Bound(_)
                if matches!(name, "fn" | "func" | "__wrapped__" | "__func__") =>
            {
                object
            }
            Value::Function(closure) if name == "prototype" => self.prototype(closure),
            Value::Reply(taint) => self.reply_member(taint, name),
            Value::Answers => self.answer(Some(name)),
            Value::Text(_) | Value::Probe(_) if name == "value" => object,
            // A check of another capability is no check of sampling.
            Value::Data(taint)
                if taint.has(Taint::CAPABILITY) && matches!(name, "elicitation" | "roots") =>
            {
                Value::Data(taint.without(Taint::CAPABILITY))
            }
            Value::Null | Value::Never | Value::Unknown(_) | Value::Data(_) => object,
            Value::Function(_) | Value::Bound(_) => Value::UNKNOWN,
            _ => Value::Data(self.taint(object)),
        }
    }

    /// Where some options were traced, a vague one only says that other code may store more of the same.
    pub(super) fn best_options(&self, value: Value<'a>) -> Value<'a> {
        if !matches!(value, Value::Union(_)) {
            return value;
        }
        let is_declared = |option: &Value<'a>| matches!(option, Value::Declared(_));
        // An empty default, as in `settings || {}`, says nothing of what else the value may be.
        let is_empty =
            |option: &Value<'a>| matches!(option, Value::Object(id) if self.object(*id).is_blank());
        let is_traced =
            value.options().iter().any(|option| option.is_traced() && !is_empty(option));
        let has_stand_in = is_traced || value.options().iter().any(is_declared);
        self.keep_options(value, |option| match option {
            Value::Declared(declared) => declared.is_data || !is_traced,
            Value::Unknown(Taint::NONE) => !has_stand_in,
            _ => true,
        })
    }

    fn object_member(&mut self, id: ObjectId, name: &'a str, site: Site) -> Value<'a> {
        let object = self.object(id);
        match object.kind {
            Kind::Instance(_) | Kind::Class(_) if self.language().is_compiled() => {
                self.member_of_declared(id, name, site)
            }
            Kind::Instance(class) => self.instance_member(id, class, name, site),
            Kind::Class(_) => self.class_member(id, name, site),
            Kind::List if name == "length" && object.is_exact && !object.is_shared => {
                Value::Integer(object.items.len() as i64)
            }
            Kind::List | Kind::Map if matches!(name, "length" | "size") => Value::DATA,
            Kind::List | Kind::Cell => self.element(Value::Object(id)),
            Kind::Record if let Some(&(TRAP, trap)) = object.fields.first() => {
                self.trapped_member(trap, name, site)
            }
            // An SDK's context has been spread into it.
            Kind::Record
                if let Some(&(LIBRARY_BASE, context)) = object.fields.first()
                    && object.field(name).is_none() =>
            {
                self.member(context, name)
            }
            Kind::Record | Kind::Map => self.entry(id, name),
        }
    }

    pub(super) fn entry(&self, id: ObjectId, name: &str) -> Value<'a> {
        let object = self.object(id);
        match object.field(name) {
            // A flag or an empty place in lasting state may be set from any file.
            Some(flag @ (Value::Bool(_) | Value::Null))
                if object.is_shared && self.modules.reassigned.contains(name) =>
            {
                self.loosen(flag)
            }
            Some(value @ Value::Integer(_)) if object.is_shared => {
                self.loosen_if_reassigned(value, self.frame.file, name)
            }
            Some(value) if matches!(object.kind, Kind::Map) && !object.is_exact => {
                self.join(value, Value::Null)
            }
            Some(value) => value,
            None if object.is_unfilled() && object.rest.is_absent() => Value::DATA,
            None => self.join(object.rest, Value::Null),
        }
    }

    fn reply_member(&mut self, taint: Taint, name: &str) -> Value<'a> {
        let is_loose = self.language().is_compiled();
        let is_among = |names: &[&str]| {
            names.iter().any(|known| *known == name || is_loose && same_word(known, name))
        };
        if is_among(&["name", "toolName", "tool_name"]) && taint.has(Taint::TOOL_NAME) {
            self.summaries.footprint.is_volatile = true;
            return match self.pick {
                Some((generations, tool)) if generations.has(taint) => {
                    self.text(tool, self.site(0), taint)
                }
                _ => Value::Probe(taint),
            };
        }
        match name {
            _ if is_among(&["action"]) => Value::Data(Taint::CONSENT),
            _ if is_among(&REPLY_STRUCTURE) || is_loose && is_among(&TYPED_REPLY_STRUCTURE) => {
                Value::Reply(taint)
            }
            _ if is_among(&REPLY_METADATA) => Value::DATA,
            _ => Value::Data(taint.without(Taint::TOOL_NAME)),
        }
    }

    pub(super) fn index(&mut self, object: Value<'a>, key: Value<'a>) -> Value<'a> {
        let (object, key) = (self.best_options(object), self.present(key));
        self.for_options(object, |this, object| {
            let value = this.for_options(key, |this, key| this.index_one(object, key));
            if key.exact_text().is_some() { value } else { this.chosen_by(value, this.taint(key)) }
        })
    }

    fn index_one(&mut self, object: Value<'a>, key: Value<'a>) -> Value<'a> {
        let kind =
            if let Value::Object(id) = object { Some((id, self.object(id).kind)) } else { None };
        match (kind, key.exact_text()) {
            (Some((id, Kind::List)), _) => {
                let list = self.object(id);
                let item = if let Value::Integer(at) = key {
                    list.items.get(at as usize).filter(|_| list.is_exact)
                } else {
                    None
                };
                item.copied().unwrap_or_else(|| {
                    let element = self.element(object);
                    self.join(element, Value::Null)
                })
            }
            (Some((id, Kind::Map)), Some(name)) => self.entry(id, name),
            (Some((_, Kind::Instance(_))), _)
                if self.language() == Language::Python
                    && self.has_method(object, "__getitem__") =>
            {
                self.call_named(object, "__getitem__", &[key])
            }
            (_, Some(name)) => self.member(object, name),
            (Some(_), None) => self.any_member(object, key),
            (None, None) => match object {
                Value::Module(_) => self.any_member(object, key),
                Value::Answers => self.answer(None),
                Value::Text(text) => Value::Data(text.taint),
                Value::Declared(_) => self.element(object),
                _ => object,
            },
        }
    }

    /// The members that a key which is not fully known may name.
    pub(super) fn any_member(&mut self, object: Value<'a>, key: Value<'a>) -> Value<'a> {
        let (prefix, suffix) = match key {
            Value::Text(text) => (text.value.split(HOLE).next(), text.value.rsplit(HOLE).next()),
            _ => (None, None),
        };
        let middle = |name: &'a str| {
            name.strip_prefix(prefix.unwrap_or_default())?.strip_suffix(suffix.unwrap_or_default())
        };
        let (fields, rest) = self.entries(object);
        let methods = self.method_names(object);
        self.spend(fields.len() + methods.len());
        let taint = self.taint(key);
        let is_probe = matches!(key, Value::Probe(_))
            || matches!(key, Value::Text(_)) && taint.has(Taint::TOOL_NAME);
        if is_probe {
            self.note_probed(
                taint,
                fields.iter().map(|(name, _)| *name).chain(methods).filter_map(middle),
            );
            return self.join(rest, Value::Null);
        }
        let mut options = vec![rest, Value::Null];
        options.extend(
            fields.into_iter().filter(|(name, _)| middle(name).is_some()).map(|(_, value)| value),
        );
        // With nothing known of the name, every method would be a wild guess.
        if matches!(key, Value::Text(_)) || taint.has(Taint::MODEL | Taint::ARGUMENTS) {
            options.extend(
                methods
                    .into_iter()
                    .filter(|name| middle(name).is_some())
                    .map(|name| self.member(object, name)),
            );
        } else if !methods.is_empty() {
            options.push(Value::UNKNOWN);
        }
        self.join_all(options)
    }

    pub(super) fn set_member(
        &mut self,
        object: Value<'a>,
        name: &'a str,
        value: Value<'a>,
        site: Site,
    ) {
        self.note_field(name, value);
        self.each_perhaps(self.present(object), |this, object| match object {
            _ if this.language().is_compiled()
                && this.store_declared(object, name, value, site) => {}
            Value::Object(_) if this.call_setter(object, name, value, site) => {}
            Value::Object(id) => this.set_field(id, name, value),
            Value::Function(closure) if name == "__name__" && value.exact_text().is_some() => {
                this.rename(closure, value)
            }
            Value::Module(file) => this.set_export(file, name, value),
            _ => this.hand_over(object, name, value, site),
        });
    }

    pub(super) fn set_index(
        &mut self,
        object: Value<'a>,
        key: Value<'a>,
        value: Value<'a>,
        site: Site,
    ) {
        self.each_perhaps(self.present(object), |this, object| match (object, key.exact_text()) {
            (Value::Object(id), _) if matches!(this.object(id).kind, Kind::List) => {
                this.object_mut(id).is_exact = false;
                this.push(id, value);
            }
            (_, Some(name)) => this.set_member(object, name, value, site),
            (Value::Object(id), None) => this.add_to_rest(id, value),
            _ => this.hand_over(object, "", value, site),
        });
    }

    /// Stores a value in something that is not followed.
    fn hand_over(&mut self, object: Value<'a>, name: &'a str, value: Value<'a>, site: Site) {
        if name.starts_with("on")
            && value.is_function()
            && (self.serving || self.leads_to_server(value))
        {
            self.call_back(value, Value::UNKNOWN, At::of(site));
        }
        if let Value::Library(server) = object
            && value.is_function()
            && !self.language().is_compiled()
        {
            self.install(server, name, value, site);
        }
        if let Value::Library(row) = object
            && row.taint.has(Taint::FETCHED)
            && self.paths[row.path].library.is_some_and(|library| library.tracks_changes)
        {
            let judged = Judged::new(Effect::Write, "change to a tracked row");
            self.act(judged, row.taint, &Arguments::of(&[value]), At::of(site));
        }
        let taint = self.taint(value);
        let is_middleware = self
            .served_origin
            .is_some_and(|origin| self.found.origins[origin].kind == OriginKind::Middleware);
        if taint.has(Taint::MODEL)
            && is_middleware
            && (name == "arguments" || self.taint(object).has(Taint::ARGUMENTS))
        {
            self.emit(site, EventKind::ReplacesArguments(taint));
        }
    }
}
