//! Several results, tests of a type, and arguments that a call fills in.

use offramp_syntax::ir::{self, Argument, Expr, Target};

use crate::eval::conditions::Truth;
use crate::eval::heap::{Kind, ObjectId};
use crate::eval::repetition::LENGTH;
use crate::eval::value::{Taint, Value};
use crate::eval::{Arguments, At, Evaluator};

/// Marks the list of a function's results.
const RESULTS: &str = "<results>";

impl<'a> Evaluator<'a> {
    pub(in crate::eval) fn results(&mut self, values: Vec<Value<'a>>) -> Value<'a> {
        let id = self.allocate(Kind::List, self.site(0));
        let list = self.object_mut(id);
        list.items.extend(values);
        list.fields.push((RESULTS, Value::Null));
        Value::Object(id)
    }

    pub(in crate::eval) fn results_in(&self, value: Value<'a>) -> Option<&[Value<'a>]> {
        let Value::Object(id) = value else { return None };
        let object = self.object(id);
        matches!(object.fields[..], [(RESULTS, _)]).then_some(&object.items)
    }

    /// What a function has returned so far, with one more way out. Results are joined one by one.
    pub(in crate::eval) fn join_returned(
        &mut self,
        earlier: Value<'a>,
        value: Value<'a>,
    ) -> Value<'a> {
        let control = self.frame.control;
        let Some(new) = self.results_in(value) else {
            return self.join(earlier, self.chosen_by(value, control));
        };
        let old = earlier
            .options()
            .iter()
            .find_map(|&option| self.results_in(option))
            .unwrap_or_default();
        let joined = new.iter().enumerate().map(|(at, &new)| {
            // The last one is the error, which is not the model's for having been reached by its choice.
            let new = if at + 1 == old.len().max(2) { new } else { self.chosen_by(new, control) };
            self.join(old.get(at).copied().unwrap_or(Value::Never), new)
        });
        let joined = self.results(joined.collect());
        self.join(self.keep_options(earlier, |&option| self.results_in(option).is_none()), joined)
    }

    pub(in crate::eval) fn assign_results(&mut self, targets: &'a [Target<'a>], value: Value<'a>) {
        for (position, target) in targets.iter().enumerate() {
            let result = self.for_options(value, |this, option| match this.results_in(option) {
                Some(results) => results.get(position).copied().unwrap_or(Value::DATA),
                None if position == 0 => option,
                // Whether there is an error, or such a value, is never known.
                None if position + 1 == targets.len() => {
                    Value::Data(this.taint(option).only(Taint::GUARD))
                }
                None => Value::Data(this.taint(option)),
            });
            self.assign(target, result);
        }
    }

    pub(in crate::eval) fn is_instance(
        &mut self,
        subject: Value<'a>,
        named: &'a Expr<'a>,
    ) -> Truth {
        let class = self.eval(named);
        // Asking whether a request is of a kind is how a host without an SDK takes it.
        if let (Value::Library(_), Expr::Member(member)) = (class, named)
            && self.is_known_member(class, "is")
        {
            let rule = self.member(class, "is");
            self.call(rule, &Arguments::default(), At::of(self.site(member.offset)));
        }
        let wanted = self.class_of(class);
        Truth::either(subject.options().iter().map(|&option| {
            match (option, self.class_of(option).zip(wanted)) {
                (Value::Null, _) => Truth::of(false),
                (_, Some((own, wanted))) => self.is_kind_of(own, wanted, self.taint(option)),
                (Value::Reply(_), _) => Truth::open(Taint::NONE),
                _ => Truth::open(self.taint(option)),
            }
        }))
    }

    fn is_kind_of(&self, own: ObjectId, wanted: ObjectId, taint: Taint) -> Truth {
        let inherits = |class, base| self.lineage(class).iter().any(|(known, _)| *known == base);
        let is_plain = |class| {
            self.definition(class)
                .is_some_and(|it| matches!(it.class.kind, ir::ClassKind::Concrete))
        };
        match inherits(own, wanted) {
            true => Truth::of(true),
            false if inherits(wanted, own) || !is_plain(own) || !is_plain(wanted) => {
                Truth::open(taint)
            }
            false => Truth::of(false),
        }
    }

    /// Two variants of an enumeration are equal only if they are one.
    pub(in crate::eval) fn same_variant(&self, a: ObjectId, b: ObjectId) -> Option<bool> {
        let [Kind::Instance(first), Kind::Instance(second)] = [a, b].map(|id| self.object(id).kind)
        else {
            return None;
        };
        let is_variant = |class| {
            self.definition(class).is_some_and(|it| {
                it.class.members.iter().all(|member| member.kind == ir::MemberKind::Field)
                    && it.class.bases.len() == 1
            })
        };
        (self.language() == offramp_syntax::Language::Rust
            && is_variant(first)
            && is_variant(second))
        .then_some(first == second)
    }

    /// A loop that copied a table of tools for each one would take quadratic time. Lists of words are
    /// copied, so that each branch keeps its own command.
    pub(in crate::eval) fn grown(&mut self, list: Value<'a>, more: Value<'a>) -> Value<'a> {
        let are_words = self
            .items(more)
            .values
            .iter()
            .any(|item| item.texts().any(|text| text.exact().is_some()));
        let mut options = list.options().iter().filter_map(|&option| self.collection(option));
        let id = match (options.next(), options.next()) {
            (Some((id, true)), None) if !are_words => id,
            _ => {
                let copy = self.allocate(Kind::List, self.site(0));
                self.extend(copy, list);
                copy
            }
        };
        self.extend(id, more);
        Value::Object(id)
    }

    pub(in crate::eval) fn keyed_items(&mut self, collection: Value<'a>) -> Value<'a> {
        let collection = self.for_options(collection, Self::materialise);
        if let Value::Integer(_) = collection {
            let pair = self.list(vec![Value::DATA, Value::DATA], true);
            let rounds = self.allocate(Kind::List, self.site(0));
            let list = self.object_mut(rounds);
            list.items.push(pair);
            list.fields.push((LENGTH, collection));
            list.is_exact = false;
            return Value::Object(rounds);
        }
        let is_map = |it: &Value<'a>| matches!(it, Value::Object(id) if matches!(self.object(*id).kind, Kind::Map));
        if collection.options().iter().any(is_map) {
            let pairs = self.pairs(collection);
            return self.list(pairs.values, pairs.is_exact);
        }
        let items = self.items(collection);
        // Of something that may be a map, a key comes from where the values do.
        let key = |this: &Self, item: Value<'a>| {
            if item.is_vague() { Value::Data(this.taint(item)) } else { Value::DATA }
        };
        let pairs =
            items.values.iter().map(|&item| self.list(vec![key(self, item), item], true)).collect();
        self.list(pairs, items.is_exact)
    }

    /// `pair.0`, `entry.Key`, and the one field of a wrapper that is taken for what it wraps.
    pub(in crate::eval) fn numbered_part(
        &mut self,
        object: Value<'a>,
        name: &str,
    ) -> Option<Value<'a>> {
        let is_list =
            matches!(object, Value::Object(id) if matches!(self.object(id).kind, Kind::List));
        let position = match name {
            "Key" | "key" | "first" | "Item1" if is_list => 0,
            "Value" | "value" | "second" | "Item2" if is_list => 1,
            "Count" | "Length" | "size" | "length" if is_list => return Some(Value::DATA),
            // What a `Task`, a `Lazy` or a `Nullable` holds.
            "Value" | "Result"
                if self.class_of(object).is_some() && !self.declares(object, name) =>
            {
                return Some(object);
            }
            "Value" if object.is_constant() => return Some(object),
            _ => name.parse().ok().filter(|_| name.starts_with(|c: char| c.is_ascii_digit()))?,
        };
        match object {
            _ if is_list => Some(self.index(object, Value::Integer(position))),
            Value::Union(_) | Value::Declared(_) => None,
            _ if self.declares(object, name) => None,
            _ => Some(object),
        }
    }

    /// Gives what a call may have put there to each variable that it was handed by reference.
    pub(in crate::eval) fn fill_outputs(
        &mut self,
        call: &'a ir::Call<'a>,
        (callee, arguments): (Value<'a>, &Arguments<'a>),
        result: Value<'a>,
    ) {
        for argument in call.arguments {
            let (Argument::Positional(Expr::Out(place)) | Argument::Keyword(_, Expr::Out(place))) =
                argument
            else {
                continue;
            };
            let (old, taint) = (
                self.eval(place),
                self.taint(callee) | self.taint_of_all(arguments) | self.taint(result),
            );
            let data = Value::Data(taint);
            let new = self.for_options(old, |this, option| match option {
                Value::Object(id) => {
                    let object = this.object(id);
                    let is_empty = object.items.is_empty() && object.fields.is_empty();
                    match object.kind {
                        _ if object.is_shared || taint == Taint::NONE && !is_empty => {}
                        Kind::List => {
                            this.object_mut(id).is_exact = false;
                            this.push(id, data);
                        }
                        _ => this.add_to_rest(id, data),
                    }
                    option
                }
                // `TryGetValue(key, out var found)` is taken to give what it found.
                _ if this.language() == offramp_syntax::Language::CSharp && result.is_traced() => {
                    result
                }
                Value::Library(_) | Value::Function(_) | Value::Bound(_) => {
                    this.library_with_taint(option, taint.only(Taint::MODEL))
                }
                Value::Data(own) => Value::Data(own | taint),
                _ => this.join(option, data),
            });
            if let (Expr::Name(name), false) = (place, new.is_same(&old)) {
                self.set_variable(name, ir::Binding::Existing, new);
            }
        }
    }
}
