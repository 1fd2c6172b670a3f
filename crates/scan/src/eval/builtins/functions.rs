//! The standard functions that move values about. The knowledge files say which name is which.

use super::text::PATTERN;
use crate::eval::conditions::Truth;
use crate::eval::heap::Kind;
use crate::eval::repetition::LENGTH;
use crate::eval::value::{Bound, Closure, Library, Taint, Value};
use crate::eval::{Arguments, At, Evaluator};
use crate::knowledge::schema::Builtin;

impl<'a> Evaluator<'a> {
    pub(in crate::eval) fn builtin(
        &mut self,
        builtin: Builtin,
        callee: &'a Library,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        let (first, second) = (arguments.at(0), arguments.at(1));
        match builtin {
            Builtin::Inspect => Value::Data(self.taint_of_all(arguments).only(Taint::GUARD)),
            Builtin::Stored => Value::UNKNOWN,
            Builtin::IsFunction => self.is_of_kind(first, "function").value(),
            Builtin::IsInstance => match second {
                Value::Library(class) if self.paths[class.path].last_name() == "str" => {
                    self.is_of_kind(first, "string").value()
                }
                _ => {
                    self.note_request_check(second, at);
                    Value::DATA
                }
            },
            Builtin::List | Builtin::Keys | Builtin::Values | Builtin::Entries => {
                let items = match builtin {
                    Builtin::Keys => self.keys(first),
                    Builtin::Values => self.values(first),
                    Builtin::Entries => self.pairs(first),
                    _ if first.is_absent() => return self.list(Vec::new(), true),
                    _ if second.is_function() => {
                        return self.builtin(
                            Builtin::Apply,
                            callee,
                            &Arguments::of(&[second, first]),
                            at,
                        );
                    }
                    _ => self.items(first),
                };
                self.list_from(items)
            }
            Builtin::ListOfArguments => {
                self.list(arguments.positional.to_vec(), arguments.rest.is_none())
            }
            Builtin::Map | Builtin::FromEntries => {
                let map = self.allocate(
                    if builtin == Builtin::Map { Kind::Map } else { Kind::Record },
                    at.site,
                );
                self.fill_map(map, arguments);
                Value::Object(map)
            }
            Builtin::Range | Builtin::Count => {
                let length = match (first, second) {
                    _ if builtin == Builtin::Count => Value::Null,
                    (Value::Integer(from), Value::Integer(to)) => {
                        Value::Integer(to.saturating_sub(from))
                    }
                    (_, Value::Null) => first,
                    _ => Value::DATA,
                };
                let range = self.list(vec![Value::Data(self.taint_of_all(arguments))], false);
                if let Value::Object(id) = range {
                    self.object_mut(id).fields.push((LENGTH, length));
                }
                range
            }
            Builtin::Members => {
                let mut members = self.entries(first).0;
                for name in self.method_names(first) {
                    members.push((name, self.member(first, name)));
                }
                members.retain(|(_, member)| second.is_absent() || member.is_traced());
                if members.is_empty() {
                    return Value::DATA;
                }
                let pair = |(name, member)| {
                    self.list(vec![self.text(name, at.site, Taint::NONE), member], true)
                };
                let pairs = members.into_iter().map(pair).collect();
                self.list(pairs, false)
            }
            Builtin::Enumerate => self.enumerated(first),
            Builtin::Zip => {
                let row = arguments.positional.iter().map(|&column| self.element(column)).collect();
                let row = self.list(row, true);
                self.list(vec![row], false)
            }
            Builtin::Any => {
                let items = self.items(first);
                let any = Truth::any(items.values.iter().map(|&item| self.truth(item)));
                if items.is_exact { any.value() } else { any.weaken().value() }
            }
            Builtin::Url => match first.texts().next() {
                Some(_) => first,
                None => Value::Data(self.taint_of_all(arguments)),
            },
            Builtin::Next => {
                let item = self.element(first);
                self.join(item, arguments.positional.get(1).copied().unwrap_or(Value::Never))
            }
            Builtin::Assign => {
                if let Value::Object(id) = first {
                    arguments.positional[1..].iter().for_each(|&source| self.spread(id, source));
                }
                first
            }
            Builtin::GetAttribute => {
                let value = self.for_options(self.best_options(first), |this, object| match second
                    .exact_text()
                {
                    Some(name) => this.member_at(object, name, at.site),
                    None => this.index(object, second),
                });
                let may_be_missing =
                    value.options().iter().any(|option| option.is_absent() || option.is_vague());
                self.join(
                    value,
                    arguments
                        .positional
                        .get(2)
                        .copied()
                        .filter(|_| may_be_missing)
                        .unwrap_or(Value::Never),
                )
            }
            Builtin::SetAttribute => {
                self.set_index(first, second, arguments.at(2), at.site);
                Value::Null
            }
            Builtin::HasAttribute => match (first, second.exact_text()) {
                (_, Some(name)) if self.has_method(first, name) => Value::Bool(true),
                (Value::Object(id), _) if matches!(self.object(id).kind, Kind::Record) => {
                    self.contains(first, second).value()
                }
                _ => Truth::open(self.taint(first).only(Taint::GUARD)).value(),
            },
            Builtin::Stringify => self.for_options(first, |this, value| match value {
                Value::Text(_) | Value::Probe(_) => value,
                _ => Value::Data(this.taint(value)),
            }),
            Builtin::Parse => Value::Data(self.taint(first)),
            Builtin::Pattern => Value::Object(self.record(&[(PATTERN, first)], at.site)),
            Builtin::SubstitutePattern => {
                let pattern = Value::Object(self.record(&[(PATTERN, first)], at.site));
                let replaced = if let Value::Text(text) = arguments.at(2) {
                    self.replace(text, pattern, second)
                } else {
                    None
                };
                replaced.unwrap_or(Value::Data(self.taint_of_all(arguments)))
            }
            Builtin::Partial => self.partial(first, &arguments.after(1)),
            Builtin::Wraps => match (second, self.member(first, "__name__").texts().next()) {
                (Value::Null, _) => self.partial(Value::Library(callee), arguments),
                (Value::Function(wrapper), Some(name)) => {
                    Value::Function(self.arena.alloc(Closure {
                        name: name.value,
                        name_site: name.site,
                        ..*wrapper
                    }))
                }
                _ => second,
            },
            Builtin::Call => {
                let is_callable = |value: &Value<'a>| {
                    value.is_function() || matches!(value, Value::Library(_) | Value::Unknown(_))
                };
                let position = arguments
                    .positional
                    .iter()
                    .position(Value::is_function)
                    .or(arguments.positional.iter().position(is_callable));
                match (position, arguments.keyword("target")) {
                    (Some(position), _) => {
                        self.call(arguments.at(position), &arguments.after(position + 1), at)
                    }
                    (None, Some(target)) => {
                        let mut given = Arguments::default();
                        self.spread_positional(
                            &mut given,
                            arguments.keyword("args").unwrap_or(Value::Null),
                        );
                        self.call(target, &given, at);
                        Value::DATA
                    }
                    (None, None) => Value::Data(self.taint_of_all(arguments)),
                }
            }
            Builtin::Apply => {
                let (items, results) = self.apply(first, second, at);
                self.list(results, items.is_exact)
            }
            Builtin::Promise => {
                let cell = Value::Object(self.allocate(Kind::Cell, at.site));
                let settle = self.member(Value::Library(callee), "<settle>");
                let settle = self.partial(settle, &Arguments::of(&[cell]));
                let replies = self.call(first, &Arguments::of(&[settle, Value::DATA]), at);
                let replies =
                    self.keep_options(replies, |option| matches!(option, Value::Reply(_)));
                let settled = self.element(cell);
                let settled = self.join(settled, replies);
                if settled.is_absent() { Value::DATA } else { settled }
            }
            Builtin::Proxy => self.proxy(first, second, at.site),
            Builtin::Settle => self.call_named(first, "set", &[second]),
            Builtin::Cell => Value::Object(self.allocate(Kind::Cell, at.site)),
            Builtin::Format => {
                self.format(first, arguments.positional.get(1..).unwrap_or_default())
            }
            Builtin::Holder if first.is_constant() => self.loosen(first),
            Builtin::Holder => first,
            Builtin::Equals => self.equal(first, second).value(),
            Builtin::Contains => self.contains(first, second).value(),
            Builtin::Join => match first.texts().next() {
                Some(_) => self.join_texts(second, first),
                None => self.join_texts(first, second),
            },

            Builtin::EmptyList => self.list(Vec::new(), true),
            Builtin::Chain => self.chain(&arguments.positional, at.site),
            Builtin::OwnModule if first.is_absent() => Value::Module(self.frame.file),
            Builtin::OwnModule => Value::Data(self.taint(first)),
            Builtin::Path => {
                let parts = self.list(arguments.positional.to_vec(), true);
                self.join_texts(parts, self.text("/", at.site, Taint::NONE))
            }
            Builtin::Method => self.for_options(first, |this, first| match first {
                Value::Text(_) | Value::Probe(_) => this.call_method(
                    first,
                    this.paths[callee.path].last_name(),
                    &arguments.after(1),
                    At::of(at.site),
                ),
                _ => Value::Data(this.taint_of_all(arguments)),
            }),
            Builtin::Concatenate => self.concatenate(&arguments.positional),
            Builtin::MapOfArguments => {
                let map = Value::Object(self.allocate(Kind::Map, at.site));
                for pair in arguments.positional.chunks_exact(2) {
                    self.set_index(map, pair[0], pair[1], at.site);
                }
                map
            }
            Builtin::MapOfPairs => {
                let pairs = self.list(arguments.positional.to_vec(), true);
                self.builtin(Builtin::Map, callee, &Arguments::of(&[pairs]), at)
            }
            Builtin::Within => {
                let receiver = if first.is_function() {
                    Value::Object(self.allocate(Kind::Record, at.site))
                } else {
                    first
                };
                let function = arguments.positional.last().copied().unwrap_or(Value::Null);
                let result = self.call(
                    self.bound(Bound { this: Some(receiver), ..Bound::of(function) }),
                    &Arguments::default(),
                    at,
                );
                if first.is_function() { receiver } else { result }
            }
            Builtin::Field => match arguments.keyword("default_factory") {
                Some(factory) => self.call(factory, &Arguments::default(), at),
                None => arguments
                    .keyword("default")
                    .or(arguments.positional.first().copied())
                    .unwrap_or(Value::DATA),
            },
        }
    }

    pub(in crate::eval) fn partial(
        &self,
        callee: Value<'a>,
        arguments: &Arguments<'a>,
    ) -> Value<'a> {
        let (positional, keywords) = (
            self.arena.alloc_slice_copy(&arguments.positional),
            self.arena.alloc_slice_copy(&arguments.keywords),
        );
        self.bound(Bound { positional, keywords, ..Bound::of(callee) })
    }
}
