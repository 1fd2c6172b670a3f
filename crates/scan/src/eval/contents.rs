//! What a loop or a spread sees in a value.

use offramp_syntax::Language;

use super::Evaluator;
use super::heap::{Kind, MAX_ITEMS, Object};
use super::value::{Taint, Value};

pub struct Items<'a> {
    pub values: Vec<Value<'a>>,
    pub is_exact: bool,
}

impl<'a> Evaluator<'a> {
    /// The named parts of a value, and what it holds under unknown names.
    pub(super) fn entries(&mut self, value: Value<'a>) -> (Vec<(&'a str, Value<'a>)>, Value<'a>) {
        match self.materialise(value) {
            Value::Object(id) => {
                let object = self.object(id);
                let rest = match object.kind {
                    _ if object.is_unfilled() => self.join(object.rest, Value::DATA),
                    Kind::List if object.fields.is_empty() => {
                        self.join_all(object.items.iter().copied())
                    }
                    _ => object.rest,
                };
                (
                    object
                        .fields
                        .iter()
                        .copied()
                        .filter(|(name, _)| !name.starts_with('<'))
                        .collect(),
                    rest,
                )
            }
            Value::Module(file) => (self.exports(file), Value::Never),
            Value::Union(&options) => {
                let (mut fields, mut rest) = (Vec::<(&str, Value<'a>)>::new(), Value::Never);
                for &option in options {
                    let (more, more_rest) = self.entries(option);
                    self.spend(more.len());
                    for entry in more {
                        if !fields
                            .iter()
                            .any(|known| known.0 == entry.0 && known.1.is_same(&entry.1))
                        {
                            fields.push(entry);
                        }
                    }
                    rest = self.join(rest, more_rest);
                }
                (fields, rest)
            }
            other if other.is_constant() => (Vec::new(), Value::Never),
            other => (Vec::new(), other),
        }
    }

    /// What a loop over the value sees.
    pub(super) fn items(&mut self, value: Value<'a>) -> Items<'a> {
        let perhaps = |values| Items { values, is_exact: false };
        let items = match self.materialise(value) {
            Value::Object(id) => match self.object(id) {
                object if object.is_unfilled() && object.rest.is_absent() => {
                    perhaps(vec![Value::DATA])
                }
                object @ Object { kind: Kind::List | Kind::Cell, .. } => {
                    Items { values: object.items.to_vec(), is_exact: object.is_exact }
                }
                Object { kind: Kind::Class(_), fields, .. } => {
                    perhaps(fields.iter().map(|(_, value)| *value).collect())
                }
                // An optional value is a collection of one.
                Object { kind: Kind::Record | Kind::Instance(_), .. }
                    if self.language().is_compiled() =>
                {
                    perhaps(vec![value])
                }
                Object { kind: Kind::Map, .. } if self.language() != Language::Python => {
                    self.pairs(value)
                }
                Object { kind: Kind::Instance(_), .. } => {
                    perhaps(vec![Value::Unknown(self.taint(value))])
                }
                _ => self.keys(value),
            },
            Value::Union(&options) => {
                let mut values = Vec::<Value<'a>>::new();
                for &option in options {
                    for item in self.items(option).values {
                        if values.len() <= MAX_ITEMS
                            && !values.iter().any(|known| known.is_same(&item))
                        {
                            values.push(item);
                        }
                    }
                }
                perhaps(values)
            }
            Value::Text(_) | Value::Bool(_) if self.language().is_compiled() => {
                perhaps(vec![value])
            }
            Value::Null | Value::Never | Value::Bool(_) => perhaps(Vec::new()),
            Value::Text(text) => perhaps(vec![Value::Data(text.taint)]),
            Value::Answers => perhaps(vec![Value::Reply(Taint::ANY_ANSWER | Taint::TOOL_NAME)]),
            other => perhaps(vec![other]),
        };
        self.note_items(&items.values);
        self.spend(items.values.len());
        items
    }

    pub(super) fn element(&mut self, value: Value<'a>) -> Value<'a> {
        let items = self.items(value);
        self.join_all(items.values)
    }

    fn entries_as(
        &mut self,
        value: Value<'a>,
        mut item: impl FnMut(&mut Self, Value<'a>, Value<'a>) -> Value<'a>,
    ) -> Items<'a> {
        let (fields, rest) = self.entries(value);
        let (site, is_exact) = match value {
            Value::Object(id) => {
                (self.object(id).site, self.object(id).is_exact && rest.is_absent())
            }
            _ => (self.site(0), false),
        };
        let mut values = Vec::with_capacity(fields.len());
        for (name, value) in fields {
            // A field that may be missing is null here, and a loop does not see it then.
            let value = if matches!(value, Value::Union(_)) { self.present(value) } else { value };
            values.push(item(self, self.text(name, site, Taint::NONE), value));
        }
        if !rest.is_absent() {
            values.push(item(self, Value::Data(self.taint(rest)), rest));
        }
        Items { values, is_exact }
    }

    pub(super) fn keys(&mut self, value: Value<'a>) -> Items<'a> {
        self.entries_as(value, |_, key, _| key)
    }

    pub(super) fn values(&mut self, value: Value<'a>) -> Items<'a> {
        self.entries_as(value, |_, _, value| value)
    }

    pub(super) fn pairs(&mut self, value: Value<'a>) -> Items<'a> {
        self.entries_as(value, |this, key, value| this.list(vec![key, value], true))
    }
}
