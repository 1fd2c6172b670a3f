//! Calls of methods. The knowledge files say which of the standard libraries' names do what.

use offramp_syntax::Language;

use super::after_verb;
use crate::eval::heap::Kind;
use crate::eval::value::{Bound, Taint, Value};
use crate::eval::{Arguments, At, Evaluator};
use crate::knowledge::COMPILED;
use crate::knowledge::schema::Like;

/// First words of methods that put their arguments into their receiver.
const STORES: [&str; 11] =
    ["set", "add", "append", "put", "push", "write", "bind", "insert", "extend", "arg", "args"];

pub fn stores_arguments(method: &str) -> bool {
    after_verb(method, &STORES).is_some()
        || STORES.iter().any(|verb| verb.eq_ignore_ascii_case(method))
}

impl<'a> Evaluator<'a> {
    fn like(&mut self, name: &'a str) -> Option<Like> {
        *self.linker.likes.entry(name).or_insert_with(|| COMPILED.like(name))
    }

    /// `None` leaves the call to what all languages share.
    pub(in crate::eval) fn compiled_method(
        &mut self,
        receiver: Value<'a>,
        name: &'a str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Option<Value<'a>> {
        // A Kotlin variable may hold a function that takes a receiver.
        if self.language() == Language::Kotlin
            && let Some((_, function @ Value::Function(_))) =
                self.variable_in(name, self.frame.scope)
            && !self.has_method(receiver, name)
            && !self.is_known_member(receiver, name)
        {
            return Some(self.call(
                self.bound(Bound { this: Some(receiver), ..Bound::of(function) }),
                arguments,
                at,
            ));
        }
        let like = self.like(name);
        match receiver {
            Value::Union(_) | Value::Null if like == Some(Like::Or) => {
                return Some(self.or_else(receiver, arguments, at));
            }
            // These keep a missing value missing.
            Value::Union(&options)
                if options.iter().any(Value::is_absent)
                    && matches!(like, Some(Like::Same | Like::Map | Like::Filter)) =>
            {
                let result = self.perhaps(Taint::NONE, |this| {
                    this.call_method(this.present(receiver), name, arguments, at)
                });
                return Some(self.join(result, Value::Null));
            }
            Value::Null if matches!(like, Some(Like::Computes | Like::Test)) => {
                return Some(Value::DATA);
            }
            Value::Namespace(_) => {
                let callee = self.member_at(receiver, name, at.site);
                return Some(self.call(callee, arguments, at));
            }
            Value::Union(_) | Value::Declared(_) | Value::Null | Value::Never => return None,
            Value::Library(_)
                if self.is_plain_library(receiver)
                    && COMPILED.with_extension(self.language(), name).is_none() =>
            {
                return None;
            }
            Value::Library(_) if self.is_known_member(receiver, name) => return None,
            Value::Object(_)
                if matches!(name, "Value" | "getValue" | "getKey")
                    && arguments.keywords.is_empty()
                    && self.collection(receiver).is_some_and(|(_, is_list)| is_list) =>
            {
                let part = self.index(receiver, Value::Integer(i64::from(name != "getKey")));
                return Some(if name == "Value" { self.call(part, arguments, at) } else { part });
            }
            _ => {}
        }
        if let Some(method) = self.method(receiver, name) {
            return Some(self.call(method, arguments, at));
        }
        let object =
            if let Value::Object(id) = receiver { Some((id, self.object(id))) } else { None };
        let object = object.map(|(id, object)| (id, object.kind, object.field(name).is_some()));
        if let Some((id, Kind::Instance(_) | Kind::Class(_), _)) = object {
            let generated = self.generated_method(id, name, arguments, at);
            if generated.is_some() || self.declares(receiver, name) {
                return generated;
            }
        }
        let standard = match (object, like) {
            (Some((_, Kind::Record, true)), _) | (_, None) => None,
            (_, Some(like)) => self.standard_method(like, receiver, arguments, at),
        };
        if standard.is_some() {
            return standard;
        }
        let may_be_extended = self.language() != Language::Go
            || !matches!(receiver, Value::Library(_) | Value::Unknown(_))
                && self.class_of(receiver).is_none();
        if let Some(function) = may_be_extended.then(|| self.extension(name)).flatten() {
            return Some(self.call(
                self.partial(function, &Arguments::of(&[receiver])),
                arguments,
                at,
            ));
        }
        if let Some(package) = COMPILED.with_extension(self.language(), name) {
            let library = self.library_root(self.language(), package);
            let library = match (library, receiver) {
                (Value::Library(root), Value::Library(own)) => {
                    self.library(crate::eval::value::Library { path: root.path, ..*own })
                }
                _ => library,
            };
            let method = self.member(library, name);
            return Some(self.call(method, arguments, at));
        }
        let data = Value::Data(self.taint(receiver) | self.taint_of_all(arguments));
        Some(match (receiver, object) {
            (_, Some((id, Kind::Record, _))) => self.record_method(id, name, arguments, at),
            (Value::Reply(taint), _) => self.reply_method(taint, name),
            // A Java interface with one method may call it anything.
            (Value::Function(_) | Value::Bound(_), _)
                if self.language().platform() == Language::Java =>
            {
                self.call(receiver, arguments, at)
            }
            (Value::Function(_) | Value::Bound(_) | Value::Probe(_) | Value::Answers, _) => data,
            (_, Some((id, Kind::List | Kind::Map, _))) => {
                // It may reorder or remove, or be a method of a type that is made of this one.
                self.object_mut(id).is_exact = false;
                let result = self.call_untraced_method(data, name, arguments, at);
                self.join(result, receiver)
            }
            _ => return None,
        })
    }
}
