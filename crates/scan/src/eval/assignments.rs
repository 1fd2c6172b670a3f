//! Storing a value in a variable, a member or a pattern.

use offramp_syntax::ir::{Binding, Expr, Member, Target};

use super::Evaluator;
use super::contents::Items;
use super::heap::Kind;
use super::value::{Taint, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn assign(&mut self, target: &'a Target<'a>, value: Value<'a>) {
        match target {
            // A call that never returns must not leave the name unbound, or it would be taken for a global.
            Target::Name(name, binding) => {
                self.set_variable(
                    name,
                    *binding,
                    if matches!(value, Value::Never) { Value::Null } else { value },
                );
            }
            Target::Member(member) => {
                let object = self.eval(&member.object);
                self.set_member(object, member.name, value, self.site(member.offset));
                self.absorb(&member.object, value);
            }
            Target::Index([holder, key]) => {
                let (object, key) = (self.eval(holder), self.eval(key));
                self.absorb(holder, value);
                self.set_index(object, key, value, self.site(0));
            }
            Target::Default((target, default)) => {
                let value = self.or_default(value, default);
                self.assign(target, value);
            }
            Target::Record(fields, rest) => {
                let mut taken = Vec::new();
                for (key, target) in *fields {
                    let key = self.eval(key);
                    taken.extend(key.exact_text().filter(|_| rest.is_some()));
                    let field = self.index(value, key);
                    self.assign(target, field);
                }
                if let Some(rest) = rest {
                    let copy = self.allocate(Kind::Record, self.site(0));
                    self.spread(copy, value);
                    self.object_mut(copy).fields.retain(|(name, _)| !taken.contains(name));
                    self.assign(rest, Value::Object(copy));
                }
            }
            Target::List(items, rest) => {
                for (position, target) in (0..).zip(*items) {
                    let item = self.index(value, Value::Integer(position));
                    self.assign(target, item);
                }
                if let Some(rest) = rest {
                    let Items { values, is_exact } = self.items(value);
                    let others = self.list(
                        values[if is_exact { items.len().min(values.len()) } else { 0 }..].to_vec(),
                        is_exact,
                    );
                    self.assign(rest, others);
                }
            }
            Target::Results(targets) => self.assign_results(targets, value),
            Target::Ignore => {}
        }
    }

    /// Data whose parts are not followed takes on the taint of a model's text that is put into it.
    pub(super) fn absorb(&mut self, mut holder: &'a Expr<'a>, value: Value<'a>) {
        if self.found.generations_run == 0 {
            return;
        }
        while let Expr::Member(Member { object, .. }) | Expr::Index([object, _]) = holder {
            holder = object;
        }
        let (Expr::Name(name), taint) = (holder, self.taint(value).only(Taint::MODEL)) else {
            return;
        };
        let Some((scope, old)) =
            self.variable_in(name, self.frame.scope).filter(|_| taint != Taint::NONE)
        else {
            return;
        };
        // A client or a cache that every request shares does not become the model's.
        if self.scopes[scope as usize].is_shared {
            return;
        }
        let new = self.for_options(old, |this, option| match option {
            Value::Data(own) => Value::Data(own | taint),
            Value::Unknown(own) => Value::Unknown(own | taint),
            Value::Declared(declared) => this.join(option, Value::Data(declared.taint | taint)),
            Value::Library(library)
                if this.paths[library.path].library.is_some_and(|it| it.is_sdk()) =>
            {
                option
            }
            _ => this.library_with_taint(option, taint),
        });
        if !new.is_same(&old) {
            self.set_variable(name, Binding::Existing, new);
        }
    }

    /// The value, or the default wherever the value may be missing.
    pub(super) fn or_default(&mut self, value: Value<'a>, default: &'a Expr<'a>) -> Value<'a> {
        if value.is_absent() {
            return self.eval(default);
        }
        let may_be_null = |option: &Value<'a>| {
            matches!(option, Value::Library(_) | Value::Reply(_)) && self.language().is_compiled()
        };
        if !value
            .options()
            .iter()
            .any(|option| option.is_absent() || option.is_vague() || may_be_null(option))
        {
            return value;
        }
        let default = self.perhaps(Taint::NONE, |this| this.eval(default));
        self.join(self.present(value), default)
    }
}
