//! What a call is given.

use super::Evaluator;
use super::heap::Kind;
use super::value::{Taint, Value, Values};
use offramp_syntax::ir::Argument;

#[derive(Clone, Debug, Default)]
pub struct Arguments<'a> {
    pub positional: Values<'a>,
    pub keywords: Vec<(&'a str, Value<'a>)>,
    /// What any further parameter gets, when the caller is not followed.
    pub rest: Option<Value<'a>>,
}

impl<'a> Arguments<'a> {
    pub fn of(positional: &[Value<'a>]) -> Self {
        Self { positional: positional.into(), ..Self::default() }
    }

    pub fn open(rest: Value<'a>) -> Self {
        Self { rest: Some(rest), ..Self::default() }
    }

    pub fn at(&self, position: usize) -> Value<'a> {
        self.positional.get(position).copied().unwrap_or(Value::Null)
    }

    pub fn keyword(&self, name: &str) -> Option<Value<'a>> {
        self.keywords.iter().rev().find(|(key, _)| *key == name).map(|(_, value)| *value)
    }

    pub fn values(&self) -> impl Iterator<Item = Value<'a>> {
        self.positional.iter().copied().chain(self.keywords.iter().map(|(_, value)| *value))
    }

    /// Some argument is a function for certain.
    pub fn has_function(&self) -> bool {
        self.values().any(|value| matches!(value, Value::Function(_) | Value::Bound(_)))
    }

    pub fn map(&self, each: impl Fn(Value<'a>) -> Value<'a>) -> Self {
        Self {
            positional: self.positional.iter().map(|&value| each(value)).collect(),
            keywords: self.keywords.iter().map(|&(name, value)| (name, each(value))).collect(),
            rest: self.rest,
        }
    }

    pub fn after(&self, count: usize) -> Self {
        Self { positional: self.positional.iter().skip(count).copied().collect(), ..self.clone() }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn eval_arguments(&mut self, syntax: &'a [Argument<'a>]) -> Arguments<'a> {
        let mut arguments = Arguments::default();
        for argument in syntax {
            match argument {
                Argument::Positional(value) => arguments.positional.push(self.eval(value)),
                Argument::Keyword(name, value) => {
                    let value = self.eval(value);
                    self.note_field(name.text, value);
                    arguments.keywords.push((name.text, value));
                }
                Argument::Spread(values) => {
                    let values = self.eval(values);
                    self.spread_positional(&mut arguments, values);
                }
                Argument::SpreadKeywords(values) => {
                    let values = self.eval(values);
                    let merged = self.allocate(Kind::Map, self.site(0));
                    self.spread(merged, values);
                    let merged = self.object(merged);
                    arguments.keywords.extend(&merged.fields);
                    arguments.rest =
                        Some(merged.rest).filter(|rest| !rest.is_absent()).or(arguments.rest);
                }
            }
        }
        arguments
    }

    pub(super) fn spread_positional(&mut self, arguments: &mut Arguments<'a>, values: Value<'a>) {
        let items = self.items(values);
        if let Value::Object(id) = values {
            arguments.rest = Some(self.object(id).rest).filter(|rest| !rest.is_absent());
        } else if items.values.iter().all(Value::is_vague) {
            arguments.rest = items.values.first().copied();
        }
        arguments.positional.extend(items.values);
    }

    pub(super) fn taint_of_all(&self, arguments: &Arguments<'a>) -> Taint {
        arguments
            .values()
            .chain(arguments.rest)
            .fold(Taint::NONE, |taint, value| taint | self.taint(value))
    }
}
