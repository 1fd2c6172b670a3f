//! The data types of libraries. Each is a record whose fields answer to any spelling of their
//! names, with a getter and a builder's setter for every field.

use offramp_syntax::Language;
use offramp_syntax::ir::{self, Argument, SETTER_SUFFIX};

use super::after_verb;
use crate::eval::heap::{Kind, ObjectId};
use crate::eval::value::{Library, Site, Taint, Value};
use crate::eval::{Arguments, At, Evaluator};
use crate::knowledge::COMPILED;

const HANDLES: [&str; 10] = [
    "Client",
    "Service",
    "Conn",
    "Connection",
    "DB",
    "Tx",
    "Transaction",
    "Pool",
    "Statement",
    "Stmt",
];

impl<'a> Evaluator<'a> {
    pub(in crate::eval) fn eval_build(&mut self, call: &'a ir::Call<'a>) -> Value<'a> {
        let at = At { site: self.site(call.offset), call: Some(call) };
        let (class, arguments) = (self.eval(&call.callee), self.eval_arguments(call.arguments));
        let built = self.for_options(class, |this, class| this.build_of(class, &arguments, at));
        let names = call.arguments.iter().filter_map(|argument| match argument {
            Argument::Keyword(name, _) => Some(name),
            _ => None,
        });
        for name in names.filter(|_| self.class_of(built).is_none()).collect::<Vec<_>>() {
            let value = arguments.keyword(name.text).unwrap_or(Value::Null);
            self.note_setting(name.text, value, self.site(name.offset));
        }
        built
    }

    pub(super) fn build_of(
        &mut self,
        class: Value<'a>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        if !self.descend() {
            return Value::UNKNOWN;
        }
        let built = match class {
            Value::Object(id) if matches!(self.object(id).kind, Kind::Class(_)) => {
                self.instantiate(id, arguments, true, at)
            }
            Value::Library(library) => {
                let constructor = self.library_member(library, "new");
                let built = self.call(constructor, arguments, at);
                self.for_options(built, |this, built| match built {
                    Value::Library(&library @ Library { kept: None, .. }) => {
                        let kept = Some(this.record_of(arguments, at.site));
                        this.library(Library { kept, ..library })
                    }
                    _ => built,
                })
            }
            _ if class.is_function() => self.call(class, arguments, at),
            Value::Null if arguments.positional.is_empty() && !arguments.keywords.is_empty() => {
                Value::Object(self.record_of(arguments, at.site))
            }
            Value::Data(taint) | Value::Text(&crate::eval::value::Text { taint, .. }) => {
                Value::Data(taint | self.taint_of_all(arguments))
            }
            _ if self.language() == Language::Go
                && arguments.values().next().is_none()
                && !class.is_absent() =>
            {
                class
            }
            _ => Value::Unknown(self.taint_of_all(arguments)),
        };
        self.ascend();
        built
    }

    fn record_of(&mut self, arguments: &Arguments<'a>, site: Site) -> ObjectId {
        self.record(&arguments.keywords, site)
    }

    /// Some of an SDK's handlers are registered by setting a field of its options.
    fn note_setting(&mut self, name: &'a str, value: Value<'a>, site: Site) {
        let package = COMPILED.with_setting(self.language(), name);
        if let Some(package) =
            package.filter(|_| !value.is_absent() && self.survey.is_near_sdk(site.file as usize))
        {
            let library = self.library_root(self.language(), package);
            let setter =
                self.member(library, self.arena.alloc_str(&format!("{name}{SETTER_SUFFIX}")));
            self.call(setter, &Arguments::of(&[value]), At::of(site));
        }
    }

    /// Whether the value found a place.
    pub(in crate::eval) fn store_declared(
        &mut self,
        object: Value<'a>,
        name: &'a str,
        value: Value<'a>,
        site: Site,
    ) -> bool {
        if self.class_of(object).is_none() {
            self.note_setting(name, value, site);
        }
        let holder = match object {
            Value::Namespace(&namespace) => {
                self.set_namespace_member(namespace, name, value);
                return true;
            }
            Value::Object(id) => {
                if self.language() == Language::CSharp
                    && let Some(setter) =
                        self.method(object, self.arena.alloc_str(&format!("{name}{SETTER_SUFFIX}")))
                {
                    self.call(setter, &Arguments::of(&[value]), At::of(site));
                }
                self.holder_of(id, name)
            }
            Value::Library(&Library { kept: Some(kept), .. }) => kept,
            _ => return false,
        };
        self.set_field(holder, name, value);
        true
    }

    /// It is a type of a compiled language's library, with nothing that acts known by its name.
    pub(in crate::eval) fn is_compiled_data(&self, named: Value<'a>) -> bool {
        let Value::Library(library) = named else { return false };
        let path = &self.paths[library.path];
        let is_handle = HANDLES.iter().any(|end| path.last_name().ends_with(end));
        self.language().is_compiled() && !is_handle && !path.library.is_some_and(|it| it.is_sdk())
    }

    /// A field that a library's object was built with.
    pub(in crate::eval) fn kept_field(&self, library: &Library, name: &str) -> Option<Value<'a>> {
        let kept = self.object(library.kept.filter(|_| library.is_result)?);
        kept.field(name).filter(|_| kept.is_loose)
    }

    /// A builder's method, or a getter.
    pub(super) fn record_method(
        &mut self,
        id: ObjectId,
        name: &'a str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        let record = Value::Object(id);
        let field = after_verb(name, &["get", "is", "with", "set", "add"]).unwrap_or(name);
        let field = COMPILED.setters.get(field).map_or(field, String::as_str);
        let value = match arguments.positional[..] {
            _ if let Some(function) = self
                .object(id)
                .field(name)
                .filter(|it| it.is_function() && !arguments.has_function()) =>
            {
                return self.call(function, arguments, at);
            }
            [] if self.object(id).field(field).is_some() || !self.object(id).rest.is_absent() => {
                return self.entry(id, field);
            }
            // It may be a step of the builder, or a field that was left out.
            [] => return record,
            _ if name.starts_with("get") || name.starts_with("Get") => {
                return Value::Data(self.taint(record));
            }
            [only] => only,
            _ => self.list(arguments.positional.to_vec(), true),
        };
        // A builder that every request shares is not changed by one of them.
        let id = if self.object(id).is_shared { self.copy_of(id) } else { id };
        if after_verb(name, &["add"]).is_some() {
            let plural = self.arena.alloc_str(&format!("{field}s"));
            let earlier = self.entry(id, plural);
            let items = self.items(earlier).values.into_iter().chain([value]).collect();
            let items = self.list(items, true);
            self.set_field(id, plural, items);
        } else {
            self.note_field(field, value);
            self.set_field(id, field, value);
        }
        Value::Object(id)
    }

    pub(in crate::eval) fn copy_of(&mut self, id: ObjectId) -> ObjectId {
        let (fields, site) = (self.object(id).fields.clone(), self.object(id).site);
        self.record(&fields, site)
    }

    /// One of Go's functional options, called on what it sets.
    pub(in crate::eval) fn apply_option(
        &mut self,
        option: ObjectId,
        arguments: &Arguments<'a>,
    ) -> Value<'a> {
        self.each_perhaps(arguments.at(0), |this, target| {
            if let Value::Object(id) = target {
                this.spread(id, Value::Object(option));
            }
        });
        Value::Null
    }

    /// Lets a lambda or an option fill in the record of a call's options.
    pub(in crate::eval) fn configure(
        &mut self,
        options: ObjectId,
        function: Value<'a>,
        at: At<'a>,
    ) {
        let record = Value::Object(options);
        let function = self.bound(crate::eval::value::Bound {
            this: Some(record),
            ..crate::eval::value::Bound::of(function)
        });
        self.call(function, &Arguments::of(&[record]), At::of(at.site));
    }

    /// What a getter of a model's reply gives.
    pub(super) fn reply_method(&mut self, taint: Taint, name: &'a str) -> Value<'a> {
        match after_verb(name, &["as"]) {
            Some(_) => Value::Reply(taint),
            None if after_verb(name, &["is", "has"]).is_some() => Value::DATA,
            None => self.member(Value::Reply(taint), after_verb(name, &["get"]).unwrap_or(name)),
        }
    }
}
