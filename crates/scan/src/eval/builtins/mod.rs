//! The methods and functions that the languages come with. JavaScript's and Python's names rarely
//! clash, so one table serves both.

mod collections;
mod functions;
mod objects;
mod text;

use super::heap::Kind;
use super::repetition::Times;
use super::value::{Bound, Taint, Value};
use super::{Arguments, At, Evaluator};
use crate::knowledge::KNOWLEDGE;
pub use objects::{Indirections, TRAP};

/// These give the same data in another wrapping.
const CONVERSIONS: [&str; 8] =
    ["model_dump", "model_copy", "dict", "copy", "toJSON", "valueOf", "_asdict", "model_dump_json"];
const TOOL_RUNNERS: [&str; 4] = ["invoke", "ainvoke", "run", "arun"];

impl<'a> Evaluator<'a> {
    /// `None` if the language has no such method for the receiver.
    pub(super) fn builtin_method(
        &mut self,
        receiver: Value<'a>,
        name: &'a str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Option<Value<'a>> {
        match receiver {
            Value::Object(id) => match self.object(id).kind {
                Kind::List => self.list_method(id, name, arguments, at),
                Kind::Map => self.map_method(id, name, arguments, at),
                Kind::Cell => Some(self.cell_method(id, name, arguments, at)),
                Kind::Record if self.object(id).field(TRAP).is_some() => None,
                Kind::Record | Kind::Instance(_)
                    if self.object(id).field(name).is_some() || self.has_method(receiver, name) =>
                {
                    None
                }
                // A framework's tool object runs the function that it was made from.
                Kind::Record
                    if TOOL_RUNNERS.contains(&name)
                        && let Some(function) = self.object(id).field("fn") =>
                {
                    let given = Value::Data(self.taint_of_all(arguments));
                    Some(self.call_back(function, given, at))
                }
                Kind::Record | Kind::Instance(_) if CONVERSIONS.contains(&name) => Some(receiver),
                Kind::Record
                    if name == "test"
                        && let Some(source) = self.object(id).field(text::PATTERN) =>
                {
                    Some(self.test_pattern(source, arguments.at(0)))
                }
                Kind::Record if name == "toString" => Some(receiver),
                Kind::Record => self
                    .map_method(id, name, arguments, at)
                    .filter(|_| self.object(id).rest.is_absent()),
                Kind::Instance(_) | Kind::Class(_) => None,
            },
            Value::Text(text) => self.text_method(text, name, arguments),
            Value::Probe(_)
                if matches!(name, "strip" | "trim" | "lower" | "toLowerCase" | "toString") =>
            {
                Some(receiver)
            }
            Value::Function(_) | Value::Bound(_) => {
                self.function_method(receiver, name, arguments, at)
            }
            Value::Library(_)
                if matches!(name, "bind" | "call" | "apply")
                    && self.language() == offramp_syntax::Language::JavaScript =>
            {
                self.function_method(receiver, name, arguments, at)
            }
            Value::Library(library) if self.is_replacing_text(name, arguments) => {
                Some(Value::Data(library.taint | self.taint_of_all(arguments)))
            }
            // It is what `globals()` gave.
            Value::Module(file)
                if matches!(name, "get" | "items" | "values")
                    && self.export(file, name).is_none() =>
            {
                let names = self.allocate(Kind::Map, at.site);
                self.spread(names, receiver);
                self.map_method(names, name, arguments, at)
            }
            Value::Answers | Value::Reply(_) if name == "get" => {
                Some(self.index(receiver, arguments.at(0)))
            }
            Value::Answers => Some(self.answer(None)),
            _ => None,
        }
    }

    /// A library's own `replace` is not given a pattern or a text to look for.
    fn is_replacing_text(&self, method: &str, arguments: &Arguments<'a>) -> bool {
        matches!(method, "replace" | "replaceAll")
            && match arguments.positional[..] {
                [Value::Object(id), _] => self.object(id).field(text::PATTERN).is_some(),
                [Value::Text(sought), Value::Text(_)] => sought.value.len() <= 2,
                _ => false,
            }
    }

    fn function_method(
        &mut self,
        function: Value<'a>,
        name: &str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Option<Value<'a>> {
        let with_receiver = Bound { this: Some(arguments.at(0)), ..Bound::of(function) };
        let mut given = arguments.after(1);
        match name {
            "bind" => {
                return Some(self.bound(Bound {
                    positional: self.arena.alloc_slice_copy(&given.positional),
                    ..with_receiver
                }));
            }
            "call" => {}
            "apply" => {
                given.positional.clear();
                self.spread_positional(&mut given, arguments.at(1));
            }
            _ => return None,
        }
        Some(self.call(self.bound(with_receiver), &given, at))
    }

    /// A promise is taken for the value that it settles with.
    pub(super) fn promise_method(
        &mut self,
        settled: Value<'a>,
        name: &str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        if name == "then" {
            self.call_back(arguments.at(1), Value::DATA, at);
            return self.call(arguments.at(0), &Arguments::of(&[settled]), at);
        }
        let recovered = self.call_back(arguments.at(0), Value::DATA, at);
        if name == "catch" { self.join(settled, recovered) } else { settled }
    }

    /// A method that plain data has. Names that a client or a store might have too only count
    /// when the receiver is known to be data.
    pub(super) fn data_method(
        &mut self,
        receiver: Value<'a>,
        is_data: bool,
        name: &'a str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Option<Value<'a>> {
        if !(KNOWLEDGE.is_data_method(self.language(), name)
            || is_data && KNOWLEDGE.container_methods.contains(name))
        {
            return None;
        }
        let taint = self.taint(receiver) | self.taint_of_all(arguments);
        let item = match receiver {
            Value::Reply(_) => receiver,
            _ if is_data => Value::Data(taint),
            _ => Value::Unknown(taint),
        };
        let mut mapped = None;
        if let Some(function) = arguments.values().find(Value::is_function) {
            self.perhaps(self.taint(receiver).only(Taint::MODEL), |this| {
                let arguments = Arguments::of(&[item, item]);
                *mapped.insert(
                    this.repeating(Times::PerItem, |this| this.call(function, &arguments, at)),
                )
            });
        }
        Some(match (name, mapped) {
            ("filter", Some(Value::Bool(false))) => self.list(Vec::new(), true),
            ("find", Some(Value::Bool(false))) => Value::Null,
            ("map" | "flatMap", Some(mapped)) => self.list(vec![mapped], false),
            ("get" | "pop" | "setdefault", _) => {
                self.join(item, arguments.positional.get(1).copied().unwrap_or(Value::Never))
            }
            (
                "filter" | "find" | "findLast" | "flat" | "at" | "slice" | "values" | "items"
                | "entries" | "sort" | "concat",
                _,
            ) => item,
            _ if CONVERSIONS.contains(&name) => item,
            _ => Value::Data(taint),
        })
    }
}
