//! The methods of lists, sets, maps and task-local variables.

use crate::eval::conditions::Truth;
use crate::eval::contents::Items;
use crate::eval::heap::{Kind, ObjectId};
use crate::eval::repetition::Times;
use crate::eval::value::{Taint, Value};
use crate::eval::{Arguments, At, Evaluator};

impl<'a> Evaluator<'a> {
    pub(super) fn list_from(&mut self, items: Items<'a>) -> Value<'a> {
        self.list(items.values, items.is_exact)
    }

    /// Calls a function with each item. Gives the items beside the results.
    pub(super) fn apply(
        &mut self,
        function: Value<'a>,
        collection: Value<'a>,
        at: At<'a>,
    ) -> (Items<'a>, Vec<Value<'a>>) {
        self.apply_until(function, collection, at, false)
    }

    /// With `seeks_one`, it ends at an item for which the function is certain to hold.
    fn apply_until(
        &mut self,
        function: Value<'a>,
        collection: Value<'a>,
        at: At<'a>,
        seeks_one: bool,
    ) -> (Items<'a>, Vec<Value<'a>>) {
        let mut items = self.rounds(collection);
        let run = |this: &mut Self, item| {
            let arguments = Arguments::of(&[item, Value::DATA]);
            match items.is_exact {
                true => this.call(function, &arguments, at),
                false => this.perhaps(this.taint(item).only(Taint::MODEL), |this| {
                    this.call(function, &arguments, at)
                }),
            }
        };
        let mut results = Vec::with_capacity(items.values.len());
        self.repeating(Times::PerItem, |this| {
            for &item in &items.values {
                results.push(run(this, item));
                if seeks_one && items.is_exact && matches!(results.last(), Some(Value::Bool(true)))
                {
                    break;
                }
            }
        });
        items.values.truncate(results.len());
        (items, results)
    }

    fn filtered(
        &mut self,
        list: Value<'a>,
        predicate: Value<'a>,
        at: At<'a>,
        seeks_one: bool,
    ) -> (Items<'a>, Truth) {
        let (items, results) = match predicate {
            // `filter(Boolean)`
            Value::Library(_) => {
                let items = self.items(list);
                let results = items.values.clone();
                (
                    Items {
                        values: results.iter().map(|&item| self.present(item)).collect(),
                        ..items
                    },
                    results,
                )
            }
            _ => self.apply_until(predicate, list, at, seeks_one),
        };
        let truths: Vec<_> = results.into_iter().map(|result| self.truth(result)).collect();
        let is_exact = items.is_exact && truths.iter().all(|truth| truth.known.is_some());
        let kept =
            items.values.into_iter().zip(&truths).filter(|(_, truth)| truth.known != Some(false));
        let kept = Items { values: kept.map(|(item, _)| item).collect(), is_exact };
        let any = Truth::any(truths);
        (kept, if items.is_exact { any } else { any.weaken() })
    }

    fn flattened(&mut self, items: Items<'a>) -> Value<'a> {
        let flat = self.allocate(Kind::List, self.site(0));
        self.object_mut(flat).is_exact = items.is_exact;
        for item in items.values {
            self.each_perhaps(item, |this, item| match item {
                Value::Object(id) if !matches!(this.object(id).kind, Kind::List) => {
                    this.push(flat, item)
                }
                _ if item.is_constant() => this.push(flat, item),
                _ => this.extend(flat, item),
            });
        }
        Value::Object(flat)
    }

    pub(in crate::eval) fn list_method(
        &mut self,
        id: ObjectId,
        name: &'a str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Option<Value<'a>> {
        let (list, first) = (Value::Object(id), arguments.at(0));
        Some(match name {
            "push" | "append" | "add" | "put" | "put_nowait" => {
                arguments.positional.iter().for_each(|&item| self.push(id, item));
                list
            }
            "unshift" | "insert" | "appendleft" | "set" | "splice" => {
                self.object_mut(id).is_exact = false;
                let added = arguments.positional.iter().skip(if name == "splice" {
                    2
                } else {
                    usize::from(matches!(name, "insert" | "set"))
                });
                added.for_each(|&item| self.push(id, item));
                list
            }
            "extend" | "update" => {
                self.extend(id, first);
                Value::Null
            }
            "pop" | "shift" | "popleft" | "remove" | "discard" | "delete" | "clear" => {
                self.object_mut(id).is_exact = false;
                self.index(list, Value::DATA)
            }
            "at" | "get" => self.index(list, first),
            "includes" | "has" => self.contains(list, first).value(),
            "forEach" | "map" | "flatMap" => {
                let (items, values) = self.apply(first, list, at);
                let results = Items { values, ..items };
                if name == "flatMap" { self.flattened(results) } else { self.list_from(results) }
            }
            "filter" => {
                let (kept, _) = self.filtered(list, first, at, false);
                self.list_from(kept)
            }
            "find" | "findLast" => {
                let (kept, any) = self.filtered(list, first, at, name == "find");
                let missing = if any.known == Some(true) { Value::Never } else { Value::Null };
                self.chosen_by(self.join_all(kept.values.into_iter().chain([missing])), any.taint)
            }
            "some" => self.filtered(list, first, at, true).1.value(),
            "every" => {
                let (items, results) = self.apply(first, list, at);
                let fails = Truth::any(results.into_iter().map(|result| self.truth(result).not()));
                if items.is_exact { fails.not().value() } else { fails.weaken().not().value() }
            }
            "reduce" => {
                let items = self.rounds(list).values;
                items.into_iter().fold(
                    arguments.positional.get(1).copied().unwrap_or(Value::DATA),
                    |total, item| self.call(first, &Arguments::of(&[total, item, Value::DATA]), at),
                )
            }
            "flat" => {
                let items = self.items(list);
                self.flattened(items)
            }
            "concat" | "union" => {
                let values = [&[list], &arguments.positional[..]].concat();
                self.flattened(Items { values, is_exact: true })
            }
            "slice" | "sort" | "toSorted" | "reverse" | "toReversed" | "difference"
            | "intersection" => {
                let items = self.items(list);
                self.list(items.values, false)
            }
            "copy" | "values" | "keys" => {
                let items = self.items(list);
                self.list_from(items)
            }
            "entries" | "items" => self.enumerated(list),
            "join" => {
                self.join_texts(list, arguments.positional.first().copied().unwrap_or(Value::DATA))
            }
            _ => return self.data_method(Value::Data(self.taint(list)), true, name, arguments, at),
        })
    }

    pub(in crate::eval) fn enumerated(&mut self, collection: Value<'a>) -> Value<'a> {
        let items = self.items(collection);
        let pairs =
            items.values.iter().map(|&item| self.list(vec![Value::DATA, item], true)).collect();
        self.list(pairs, items.is_exact)
    }

    pub(super) fn map_method(
        &mut self,
        id: ObjectId,
        name: &'a str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Option<Value<'a>> {
        let (map, first) = (Value::Object(id), arguments.at(0));
        Some(match name {
            "get" | "pop" | "setdefault" => {
                let value = self.index(map, first);
                let may_be_missing =
                    value.options().iter().any(|option| option.is_absent() || option.is_vague());
                let result = if may_be_missing {
                    self.join(self.present(value), arguments.at(1))
                } else {
                    value
                };
                if name == "setdefault" {
                    self.set_index(map, first, result, at.site);
                } else if name == "pop"
                    && !self.object(id).is_shared
                    && self.object(id).branch == self.branching.current
                {
                    self.object_mut(id).fields.retain(|(key, _)| Some(*key) != first.exact_text());
                }
                result
            }
            "set" => {
                self.set_index(map, first, arguments.at(1), at.site);
                map
            }
            "update" => {
                self.fill_map(id, arguments);
                Value::Null
            }
            "has" | "hasOwnProperty" => self.contains(map, first).value(),
            "delete" | "clear" => {
                self.object_mut(id).is_exact = false;
                Value::DATA
            }
            "keys" | "values" | "entries" | "items" => {
                let items = match name {
                    "keys" => self.keys(map),
                    "values" => self.values(map),
                    _ => self.pairs(map),
                };
                self.list_from(items)
            }
            "forEach" => {
                for (key, value) in self.keys(map).values.into_iter().zip(self.values(map).values) {
                    self.perhaps(Taint::NONE, |this| {
                        this.call(first, &Arguments::of(&[value, key]), at)
                    });
                }
                Value::Null
            }
            "copy" => {
                let copy = self.allocate(Kind::Map, at.site);
                self.spread(copy, map);
                Value::Object(copy)
            }
            _ => return self.data_method(Value::Data(self.taint(map)), true, name, arguments, at),
        })
    }

    /// Fills a map as `dict(...)` does: from another map or from pairs, then from keywords.
    pub(super) fn fill_map(&mut self, id: ObjectId, arguments: &Arguments<'a>) {
        self.each_perhaps(arguments.at(0), |this, source| match source {
            Value::Object(list) if matches!(this.object(list).kind, Kind::List) => {
                let pairs = this.items(source);
                for pair in pairs.values {
                    let [key, value] =
                        [0, 1].map(|position| this.index(pair, Value::Integer(position)));
                    this.set_index(Value::Object(id), key, value, this.site(0));
                }
                this.object_mut(id).is_exact &= pairs.is_exact;
            }
            _ => this.spread(id, source),
        });
        arguments.keywords.iter().for_each(|&(name, value)| self.set_field(id, name, value));
        self.add_to_rest(id, arguments.rest.unwrap_or(Value::Never));
    }

    pub(super) fn cell_method(
        &mut self,
        id: ObjectId,
        name: &str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        if matches!(name, "get" | "getStore") {
            return self.join_all(self.object(id).items.iter().copied().chain([Value::UNKNOWN]));
        }
        if matches!(name, "set" | "run" | "enterWith") {
            self.push(id, arguments.at(0));
        }
        if name == "run" {
            self.call(arguments.at(1), &arguments.after(2), at)
        } else {
            Value::DATA
        }
    }
}
