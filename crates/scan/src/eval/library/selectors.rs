//! Finding the values that a rule speaks of among a call's arguments.

use super::Call;
use crate::eval::compiled::same_word;
use crate::eval::heap::{Kind, ObjectId};
use crate::eval::value::{Taint, Value};
use crate::eval::{At, Evaluator};
use crate::knowledge::schema::{Selector, Words};

impl<'a> Evaluator<'a> {
    /// The first alternative that is there, or null.
    pub(super) fn select(&mut self, selector: &'a Selector, call: Call<'a, '_>) -> Value<'a> {
        self.select_where(selector, call, |value| !value.is_absent()).unwrap_or(Value::Null)
    }

    /// Whether the code itself supplies the value, as opposed to perhaps holding it in something unknown.
    pub(super) fn is_given(&mut self, selector: &'a Selector, call: Call<'a, '_>) -> bool {
        selector.alternatives().any(|path| match path.rsplit_once('.') {
            Some(("*", _)) => self.follow(path, call).is_traced(),
            Some((owner, name)) => self.follow(owner, call).options().iter().any(|&owner| {
                let holder = match owner {
                    Value::Object(id) => Some(id),
                    Value::Library(library) => library.kept,
                    _ => None,
                };
                holder
                    .and_then(|id| self.object(id).field(name))
                    .is_some_and(|value| !value.is_absent())
            }),
            None => !self.follow(path, call).is_absent(),
        })
    }

    pub(super) fn select_where(
        &mut self,
        selector: &'a Selector,
        call: Call<'a, '_>,
        fits: impl Fn(&Value<'a>) -> bool,
    ) -> Option<Value<'a>> {
        let mut alternatives = selector.alternatives().peekable();
        while let Some(path) = alternatives.next() {
            let value = self.follow(path, call);
            if !fits(&value) {
                continue;
            }
            // Where the value may be missing, a constant that follows it is the default.
            let may_be_missing = value.options().iter().any(Value::is_absent);
            let default =
                alternatives.last().filter(|last| may_be_missing && last.starts_with('='));
            let default = default.map_or(Value::Never, |default| self.follow(default, call));
            return Some(if default.is_absent() {
                value
            } else {
                self.join(self.present(value), default)
            });
        }
        None
    }

    fn follow(&mut self, path: &'a str, call: Call<'a, '_>) -> Value<'a> {
        if let Some(constant) = path.strip_prefix('=') {
            return self.text(constant, call.at.site, Taint::NONE);
        }
        if let Some(path) = path.strip_prefix('?') {
            let value = self.follow(path, call);
            return self.keep_options(value, |option| !option.is_vague());
        }
        if let Some(field) = path.strip_prefix("*:") {
            let mut arguments = call.arguments.positional.iter().copied();
            let has_it = |value: Value<'a>| {
                !value.options().iter().all(|option| option.is_vague() || option.is_absent())
            };
            return arguments
                .rfind(|&argument| has_it(self.fields_of(argument, field)))
                .unwrap_or(Value::Null);
        }
        let (head, names) = path.split_once('.').unwrap_or((path, ""));
        let arguments = call.arguments;
        let start = match head {
            "*" => {
                let found =
                    arguments.positional.iter().map(|&argument| self.fields_of(argument, names));
                return found
                    .filter(|value| !value.is_absent())
                    .min_by_key(Value::is_vague)
                    .unwrap_or(Value::Null);
            }
            "fn" => arguments.positional.iter().copied().rfind(Value::is_function),
            "all" | "after" => {
                Some(self.list(
                    arguments.after(usize::from(head == "after")).positional.into_vec(),
                    true,
                ))
            }
            "keywords" => Some(Value::Object(self.record(&arguments.keywords, call.at.site))),
            "last" => arguments.positional.last().copied(),
            "self" => call.callee.kept.map(Value::Object),
            "name()" => {
                Some(self.text(self.paths[call.callee.path].last_name(), call.at.site, Taint::NONE))
            }
            _ => match head.parse::<usize>() {
                Ok(position) => arguments.positional.get(position).copied(),
                Err(_) => arguments.keyword(head),
            },
        };
        self.fields_of(start.unwrap_or(Value::Null), names)
    }

    /// Follows dotted names into records. Anything that cannot hold fields gives null.
    pub(in crate::eval) fn fields_of(&mut self, value: Value<'a>, names: &'a str) -> Value<'a> {
        names.split_terminator('.').fold(value, |value, name| {
            self.for_options(self.best_options(value), |this, option| match option {
                _ if name == "()" => this.call_back(option, Value::UNKNOWN, At::of(this.site(0))),
                Value::Object(id) => match this.object(id).kind {
                    Kind::Instance(_) if this.language().is_compiled() => {
                        let mut fields = this.object(id).fields.iter();
                        fields
                            .rfind(|(field, _)| same_word(field, name))
                            .map_or(Value::Null, |field| field.1)
                    }
                    Kind::Record | Kind::Map => this.entry(id, name),
                    Kind::Instance(_)
                        if this.object(id).field(name).is_some()
                            || this.has_method(option, name) =>
                    {
                        this.member(option, name)
                    }
                    _ => Value::Null,
                },
                Value::Library(library) => {
                    library.kept.map_or(Value::Null, |kept| this.entry(kept, name))
                }
                Value::Unknown(_) | Value::Data(_) | Value::Declared(_) => {
                    Value::Data(this.taint(option))
                }
                _ => Value::Null,
            })
        })
    }

    /// The first of several spellings of a field that is there.
    pub(super) fn any_field(&mut self, value: Value<'a>, spellings: &[&'a str]) -> Value<'a> {
        let found = spellings
            .iter()
            .map(|name| self.fields_of(value, name))
            .filter(|value| !value.is_absent());
        found
            .min_by_key(|value| {
                value.options().iter().all(|option| option.is_vague() || option.is_absent())
            })
            .unwrap_or(Value::Null)
    }

    /// One record of all that a call says: what its receiver kept, its records, and its keywords.
    pub(super) fn options(&mut self, names: &'a Words, call: Call<'a, '_>) -> ObjectId {
        let options = self.allocate(Kind::Record, call.at.site);
        if let Some(kept) = call.callee.kept {
            self.object_mut(options).fields = self.object(kept).fields.clone();
        }
        for (name, value) in names.iter().filter_map(|name| name.split_once('=')) {
            let value =
                if value == "name()" { self.paths[call.callee.path].last_name() } else { value };
            self.set_field(options, name, self.text(value, call.at.site, Taint::NONE));
        }
        let is_compiled = self.language().is_compiled();
        let mut names = names.iter().filter(|name| !name.contains('='));
        for &argument in &call.arguments.positional {
            match names.next() {
                Some(name) if name != "..." => {
                    if is_compiled {
                        self.note_field(name, argument);
                    }
                    self.set_field(options, name, argument);
                }
                _ if is_compiled && argument.is_function() => {
                    self.configure(options, argument, call.at)
                }
                _ => {
                    let source = self.for_options(argument, |this, option| match option {
                        // A list in the place of options is the message itself.
                        Value::Object(id)
                            if !is_compiled && matches!(this.object(id).kind, Kind::List) =>
                        {
                            this.set_field(options, "messages", option);
                            Value::Null
                        }
                        Value::Library(library) if is_compiled && library.kept.is_none() => {
                            Value::Data(library.taint)
                        }
                        Value::Library(library) => library.kept.map_or(Value::Null, Value::Object),
                        _ => option,
                    });
                    self.spread(options, source);
                }
            }
        }
        call.arguments
            .keywords
            .iter()
            .for_each(|&(name, value)| self.set_field(options, name, value));
        self.add_to_rest(options, call.arguments.rest.unwrap_or(Value::Never));
        options
    }
}
