//! What the methods of the standard libraries do with optional values, collections and text.

use offramp_syntax::Language;

use crate::eval::heap::{Kind, ObjectId};
use crate::eval::value::{Bound, Taint, Value};
use crate::eval::{Arguments, At, Evaluator};
use crate::knowledge::KNOWLEDGE;
use crate::knowledge::schema::Like;

impl<'a> Evaluator<'a> {
    pub(super) fn or_else(
        &mut self,
        value: Value<'a>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        let is_certain = value
            .options()
            .iter()
            .all(|it| !it.is_absent() && !it.is_vague() && !matches!(it, Value::Library(_)));
        let default = match arguments.positional.first() {
            _ if is_certain => return value,
            Some(&function) if function.is_function() => self.call_back(function, Value::DATA, at),
            Some(&default) => default,
            None => Value::DATA,
        };
        self.join(self.present(value), default)
    }

    /// Runs the functions among the arguments on each item, or on the value if it is no collection.
    fn on_each(
        &mut self,
        value: Value<'a>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Vec<Value<'a>> {
        let Some(function) = arguments
            .values()
            .filter(|it| it.is_function() || matches!(it, Value::Library(_)))
            .last()
        else {
            return self.items(value).values;
        };
        let items = self.rounds(value);
        let takes_two =
            matches!(function, Value::Function(it) if it.function.parameters.len() == 2);
        let is_map = self.collection(value).is_some_and(|(_, is_list)| !is_list);
        let results = items.values.iter().map(|&item| {
            // A path such as `Value::as_str` stands for the method.
            if let Value::Library(method) = function {
                return self.call_method(
                    item,
                    self.paths[method.path].last_name(),
                    &Arguments::default(),
                    at,
                );
            }
            let given = if takes_two && is_map { self.items(item).values } else { vec![item] };
            let given = Arguments { rest: takes_two.then_some(item), ..Arguments::of(&given) };
            match items.is_exact {
                true => self.call(function, &given, at),
                false => self.perhaps(self.taint(item).only(Taint::MODEL), |this| {
                    this.call(function, &given, at)
                }),
            }
        });
        results.collect()
    }

    /// The object, and whether it is a list and not a map.
    pub(in crate::eval) fn collection(&self, value: Value<'a>) -> Option<(ObjectId, bool)> {
        let Value::Object(id) = value else { return None };
        let kind = self.object(id).kind;
        matches!(kind, Kind::List | Kind::Map).then_some((id, matches!(kind, Kind::List)))
    }

    pub(super) fn standard_method(
        &mut self,
        like: Like,
        receiver: Value<'a>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Option<Value<'a>> {
        let (first, collection) = (arguments.at(0), self.collection(receiver));
        let has_function = arguments.values().any(|it| it.is_function());
        let is_bare = arguments.positional.is_empty();
        // A client may have a method of the same name that acts.
        let may_act = match receiver {
            Value::Library(_) => !self.is_plain_library(receiver),
            Value::Object(_) => collection.is_none(),
            _ => matches!(receiver, Value::Unknown(_)),
        };
        let data = Value::Data(self.taint(receiver) | self.taint_of_all(arguments));
        Some(match like {
            Like::Same if !has_function => receiver,
            Like::Or => self.or_else(receiver, arguments, at),
            Like::OnError => {
                let recovered = self.call_back_all(arguments, Value::DATA, false, at);
                let is_value = |it: &Value<'a>| {
                    it.is_traced() && !it.is_function() && !matches!(it, Value::Library(_))
                };
                self.join(
                    receiver,
                    self.keep_options(recovered, |it| collection.is_some() && is_value(it)),
                )
            }
            Like::Within | Like::WithinGiving if has_function => {
                let function = self.bound(Bound { this: Some(receiver), ..Bound::of(first) });
                let result = self.call(function, &Arguments::of(&[receiver]), at);
                if like == Like::Within { receiver } else { result }
            }
            Like::With if has_function => self.call(first, &Arguments::of(&[receiver]), at),
            Like::Call | Like::Within | Like::WithinGiving | Like::Get
                if receiver.is_function() =>
            {
                let mut given = arguments.clone();
                // Go's reflection takes the arguments as one list, and gives the results as one.
                if self.language() == Language::Go {
                    given.positional = self.items(first).values.into();
                }
                self.call(receiver, &given, at)
            }
            Like::Filter if matches!(collection, Some((_, true))) && has_function => {
                self.list_method(collection?.0, "filter", arguments, at)?
            }
            Like::First if matches!(collection, Some((_, true))) && has_function => {
                self.list_method(collection?.0, "find", arguments, at)?
            }
            Like::Same | Like::Filter | Like::First if has_function || is_bare || !may_act => {
                self.on_each(receiver, arguments, at);
                let kept = if like == Like::First && collection.is_some() {
                    self.element(receiver)
                } else {
                    receiver
                };
                if like == Like::Same { receiver } else { self.join(kept, Value::Null) }
            }
            Like::Map if has_function || !may_act || matches!(first, Value::Library(_)) => {
                let results = self.on_each(receiver, arguments, at);
                let mapped = self.join_all(results.iter().copied());
                match (collection, receiver) {
                    (Some((id, _)), _) => self.list(results, self.object(id).is_exact),
                    // A query goes on as a query.
                    (_, Value::Library(_)) if may_act => {
                        self.join(receiver, self.keep_options(mapped, |it| !it.is_constant()))
                    }
                    _ if mapped.is_constant() => self.join(mapped, data),
                    _ => mapped,
                }
            }
            Like::Test if has_function || is_bare => {
                let results = self.on_each(receiver, arguments, at);
                Value::Data(
                    results.iter().fold(self.taint(receiver), |taint, &it| taint | self.taint(it)),
                )
            }
            Like::Equals => self.equal(receiver, first).value(),
            Like::Computes => {
                self.call_back_all(arguments, data, false, at);
                if let Value::Reply(_) = receiver { Value::DATA } else { data }
            }
            Like::ToText => match (collection, receiver) {
                (Some((_, true)), _) => {
                    self.join_texts(receiver, self.text("", at.site, Taint::NONE))
                }
                (_, Value::Text(_) | Value::Probe(_)) => receiver,
                _ => data,
            },
            Like::Get if is_bare && self.class_of(receiver).is_some() => receiver,
            Like::Values if may_act && matches!(arguments.positional[..], [Value::Data(_)]) => {
                receiver
            }
            _ if may_act => return None,
            _ => return self.container_method(like, receiver, arguments, at),
        })
    }

    /// The methods of text and collections.
    fn container_method(
        &mut self,
        like: Like,
        receiver: Value<'a>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Option<Value<'a>> {
        let (first, collection) = (arguments.at(0), self.collection(receiver));
        let data = Value::Data(self.taint(receiver) | self.taint_of_all(arguments));
        Some(match (like, collection) {
            (Like::Get, _) if arguments.positional.is_empty() => receiver,
            (Like::Get, _) => {
                let found = self.index(receiver, first);
                let has_default = arguments.positional.len() > 1 && !arguments.at(1).is_vague();
                if has_default { self.or_else(found, &arguments.after(1), at) } else { found }
            }
            (Like::Put, Some((id, is_list))) => {
                let last = arguments.positional.last().copied().unwrap_or(Value::DATA);
                if !is_list && arguments.positional.len() > 1 {
                    let value = if self.language().platform() == Language::Java
                        && at
                            .call
                            .and_then(|it| it.callee.last_name())
                            .is_some_and(|it| it.starts_with("compute"))
                    {
                        self.call_back(last, first, at)
                    } else {
                        last
                    };
                    self.set_index(receiver, first, value, at.site);
                    return Some(self.join(value, Value::DATA));
                }
                self.as_list(id);
                self.push(id, last);
                receiver
            }
            (Like::Remove, Some((id, _))) => {
                self.object_mut(id).is_exact = false;
                self.index(receiver, first)
            }
            (Like::Remove, None)
                if KNOWLEDGE.may_act(
                    self.language(),
                    at.call.and_then(|it| it.callee.last_name()).unwrap_or_default(),
                ) =>
            {
                return None;
            }
            (Like::Extend, Some((id, is_list))) => {
                if !is_list && self.collection(first).is_some_and(|(_, is_list)| !is_list) {
                    self.spread(id, first);
                } else {
                    self.as_list(id);
                    self.extend(id, first);
                }
                receiver
            }
            (Like::Chain, _) => {
                let both = self.allocate(Kind::List, at.site);
                [receiver, first].into_iter().for_each(|part| self.extend(both, part));
                Value::Object(both)
            }
            (Like::Contains, _) => self.contains(receiver, first).value(),
            (Like::Keys | Like::Values, Some((_, false))) => {
                let items =
                    if like == Like::Keys { self.keys(receiver) } else { self.values(receiver) };
                self.list(items.values, items.is_exact)
            }
            (Like::Values, _) => receiver,
            (Like::Enumerate, _) => self.enumerated(receiver),
            (Like::Join, Some((_, true))) if !arguments.has_function() => {
                self.join_texts(receiver, first)
            }
            (Like::Join, _) => {
                let results = self.on_each(receiver, arguments, at);
                let joined =
                    results.iter().fold(self.taint(data), |taint, &it| taint | self.taint(it));
                Value::Data(joined)
            }
            (Like::Trim | Like::Lower, _) if matches!(receiver, Value::Probe(_)) => receiver,
            (Like::Call | Like::Within | Like::WithinGiving | Like::With, _) => return None,
            _ => {
                let name = match like {
                    Like::Trim => "trim",
                    Like::TrimCharacters => "strip",
                    Like::RemovePrefix => "removeprefix",
                    Like::RemoveSuffix => "removesuffix",
                    Like::Lower => "lower",
                    Like::Upper => "upper",
                    Like::StartsWith => "startsWith",
                    Like::EndsWith => "endsWith",
                    Like::Replace => "replace",
                    Like::Format => return Some(self.format(receiver, &arguments.positional)),
                    _ => return Some(data),
                };
                let Value::Text(text) = receiver else { return Some(data) };
                self.text_method(text, name, arguments).unwrap_or(data)
            }
        })
    }

    /// An empty collection whose type was not told starts as a map.
    fn as_list(&mut self, id: ObjectId) {
        if self.object(id).fields.is_empty() {
            self.object_mut(id).kind = Kind::List;
        }
    }

    /// Fills in `%s` and `{0}`.
    pub(in crate::eval) fn format(&mut self, pattern: Value<'a>, given: &[Value<'a>]) -> Value<'a> {
        let unused = given.iter().fold(Taint::NONE, |taint, &it| taint | self.taint(it));
        self.for_options(pattern, |this, pattern| {
            let Value::Text(text) = pattern else {
                return Value::Data(this.taint(pattern) | unused);
            };
            let (mut parts, mut rest, mut next) = (Vec::new(), text.value, 0..);
            let piece = |this: &Self, value| this.text(value, text.site, text.taint | unused);
            while let Some(start) = rest.find(['%', '{']).filter(|_| parts.len() < 64) {
                let (before, field) = rest.split_at(start);
                let numbered = field
                    .strip_prefix('{')
                    .and_then(|it| it.split_once('}'))
                    .and_then(|(inside, after)| Some((inside.parse().ok()?, after)));
                let verb = field
                    .strip_prefix('%')
                    .and_then(|it| it.split_once(|c: char| c.is_alphabetic() || c == '%'));
                let filled = numbered.or_else(|| {
                    verb.filter(|_| !field.starts_with("%%"))
                        .and_then(|(_, after)| Some((next.next()?, after)))
                });
                match filled {
                    Some((position, after)) => {
                        parts.extend([
                            piece(this, before),
                            given.get(position).copied().unwrap_or(Value::DATA),
                        ]);
                        rest = after;
                    }
                    None => {
                        parts.push(piece(this, &rest[..=start]));
                        rest = field[1..].strip_prefix('%').unwrap_or(&field[1..]);
                    }
                }
            }
            parts.push(piece(this, rest));
            this.concatenate(&parts)
        })
    }
}
