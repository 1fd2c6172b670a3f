//! Deciding a condition where the values allow it.

use offramp_syntax::ir::Expr;

use super::Evaluator;
use super::heap::Kind;
use super::repetition::Times;
use super::trace::Remark;
use super::value::{Taint, Value};
use crate::effects::HOLE;

const MAX_DISPATCH_DEPTH: usize = 4;

#[derive(Clone, Copy)]
pub struct Truth {
    pub known: Option<bool>,
    /// What it depends on, when it is not known.
    pub taint: Taint,
}

impl Truth {
    pub fn of(known: bool) -> Self {
        Self { known: Some(known), taint: Taint::NONE }
    }

    pub fn open(taint: Taint) -> Self {
        Self {
            known: None,
            taint: taint.only(Taint::MODEL | Taint::TOOL_NAME | Taint::GUARD | Taint::CONSENT),
        }
    }

    pub fn not(self) -> Self {
        Self { known: self.known.map(|known| !known), ..self }
    }

    /// For a value that may be any of several.
    pub fn either(truths: impl IntoIterator<Item = Self>) -> Self {
        let join = |a: Self, b: Self| {
            if a.known.is_some() && a.known == b.known { a } else { Self::open(a.taint | b.taint) }
        };
        truths.into_iter().reduce(join).unwrap_or(Self::open(Taint::NONE))
    }

    /// Whether any holds.
    pub fn any(truths: impl IntoIterator<Item = Self>) -> Self {
        truths.into_iter().fold(Self::of(false), |a, b| match (a.known, b.known) {
            (Some(true), _) | (_, Some(false)) => a,
            (Some(false), _) | (_, Some(true)) => b,
            (None, None) => Self::open(a.taint | b.taint),
        })
    }

    /// For a condition about something that may not be there at all.
    pub fn weaken(self) -> Self {
        if self.known == Some(true) { Self::open(Taint::NONE) } else { self }
    }

    pub fn value<'a>(self) -> Value<'a> {
        self.known.map_or(Value::Data(self.taint), Value::Bool)
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn test(&mut self, condition: &'a Expr<'a>) -> Truth {
        let value = self.eval(condition);
        let is_forced = self.sought.zip(self.stack.last()).is_some_and(|(site, running)| {
            site.file == self.frame.file
                && (running.function.start..running.function.end).contains(&site.offset)
        });
        if is_forced { Truth::open(Taint::NONE) } else { self.truth(value) }
    }

    pub(super) fn truth(&self, value: Value<'a>) -> Truth {
        match value {
            Value::Null => Truth::of(false),
            Value::Bool(value) => Truth::of(value),
            Value::Integer(value) => Truth::of(value != 0),
            Value::Text(text) if text.value.is_empty() => Truth::of(false),
            Value::Text(text) if text.value.contains(|c| c != HOLE) => Truth::of(true),
            Value::Object(id) => {
                let object = self.object(id);
                let is_container = matches!(object.kind, Kind::List | Kind::Map | Kind::Cell);
                let is_filled = object.is_exact && object.items.len() + object.fields.len() > 0;
                if !is_container || is_filled { Truth::of(true) } else { Truth::open(Taint::NONE) }
            }
            Value::Function(_)
            | Value::Bound(_)
            | Value::Module(_)
            | Value::Origin(_)
            | Value::Probe(_) => Truth::of(true),
            // That there is a reply says nothing of what it says.
            Value::Reply(_) => Truth::open(Taint::NONE),
            Value::Union(&options) => {
                Truth::either(options.iter().map(|&option| self.truth(option)))
            }
            _ => Truth::open(self.taint(value)),
        }
    }

    pub(super) fn equal(&mut self, a: Value<'a>, b: Value<'a>) -> Truth {
        match (a, b) {
            (Value::Union(&options), other) | (other, Value::Union(&options)) => {
                self.spend(options.len());
                let truth = Truth::either(
                    options.iter().map(|&option| self.equal(option, other)).collect::<Vec<_>>(),
                );
                let is_open = truth.known.is_none() && !other.is_absent();
                if is_open { Truth::open(self.taint(a) | self.taint(b)) } else { truth }
            }
            (Value::Probe(taint), other) | (other, Value::Probe(taint)) if other.is_constant() => {
                match other {
                    Value::Text(text) if text.exact().is_none() => Truth::open(taint),
                    _ => {
                        self.note_probed(taint, other.exact_text());
                        Truth::of(false)
                    }
                }
            }
            (Value::Text(a), Value::Text(b)) => match (a.exact(), b.exact()) {
                (Some(a), Some(b)) => Truth::of(a == b),
                (Some(whole), None) if !fits(whole, b.value) => Truth::of(false),
                (None, Some(whole)) if !fits(whole, a.value) => Truth::of(false),
                _ => Truth::open(a.taint | b.taint),
            },
            (Value::Null, other) | (other, Value::Null) => match other {
                Value::Null => Truth::of(true),
                Value::Object(_) | Value::Function(_) | Value::Bound(_) | Value::Module(_) => {
                    Truth::of(false)
                }
                _ if other.is_constant() => Truth::of(false),
                _ => Truth::open(self.taint(other).only(Taint::GUARD)),
            },
            (Value::Object(a), Value::Object(b)) if let Some(is_same) = self.same_variant(a, b) => {
                Truth::of(is_same)
            }
            (Value::Bool(a), Value::Bool(b)) => Truth::of(a == b),
            (Value::Integer(a), Value::Integer(b)) => Truth::of(a == b),
            _ => Truth::open(self.taint(a) | self.taint(b)),
        }
    }

    /// Order is never decided, since a counter's value is only that of its first round.
    pub(super) fn less(&mut self, a: Value<'a>, b: Value<'a>) -> Value<'a> {
        let taints = [a, b].map(|operand| self.taint(operand));
        if let Some(side) = taints.iter().position(|taint| taint.has(Taint::STATE)) {
            self.remark(Remark::LimitsState(Times::up_to([b, a][side], 0)), self.site(0));
        }
        Value::Data(taints[0] | taints[1])
    }

    /// Whether there is any state only tells the first round from the others.
    pub(super) fn note_comparison(&mut self, a: Value<'a>, b: Value<'a>) {
        let is_state = |value: Value<'a>| {
            value
                .options()
                .iter()
                .any(|option| option.is_vague() && self.taint(*option).has(Taint::STATE))
        };
        if (is_state(a) || is_state(b)) && !a.is_absent() && !b.is_absent() {
            self.remark(Remark::ComparesState, self.site(0));
        }
    }

    /// What `typeof` gives, where that is certain.
    pub(super) fn kind_of(&self, value: Value<'a>) -> Option<&'static str> {
        match value {
            Value::Text(_) | Value::Probe(_) => Some("string"),
            Value::Function(_) | Value::Bound(_) => Some("function"),
            Value::Object(id) if !matches!(self.object(id).kind, Kind::Class(_)) => Some("object"),
            _ => None,
        }
    }

    /// Whether a value is a function, or a string.
    pub(super) fn is_of_kind(&self, value: Value<'a>, wanted: &str) -> Truth {
        Truth::either(value.options().iter().map(|&option| match self.kind_of(option) {
            _ if self.has_method(option, "__call__") => Truth::open(Taint::NONE),
            Some(kind) => Truth::of(kind == wanted),
            None if option.is_constant() => Truth::of(false),
            None => Truth::open(Taint::NONE),
        }))
    }

    pub(super) fn note_probed(&mut self, taint: Taint, names: impl IntoIterator<Item = &'a str>) {
        self.summaries.footprint.is_volatile = true;
        // Deep inside a dispatcher, the name is compared with other things than tools' names.
        if !taint.has(Taint::MODEL) && self.stack.len() > MAX_DISPATCH_DEPTH {
            return;
        }
        self.probed.extend(names.into_iter().map(|name| (taint, name)));
    }

    pub(super) fn contains(&mut self, container: Value<'a>, item: Value<'a>) -> Truth {
        match container {
            Value::Union(&options) => {
                let present = options.iter().filter(|option| !option.is_absent());
                Truth::either(
                    present.map(|&option| self.contains(option, item)).collect::<Vec<_>>(),
                )
            }
            Value::Object(id) if !matches!(self.object(id).kind, Kind::Instance(_)) => {
                let is_keyed = matches!(self.object(id).kind, Kind::Map | Kind::Record);
                let items = if is_keyed { self.keys(container) } else { self.items(container) };
                let truth = Truth::any(
                    items.values.iter().map(|&known| self.equal(known, item)).collect::<Vec<_>>(),
                );
                if items.is_exact { truth } else { truth.weaken() }
            }
            Value::Text(text) => match (text.exact(), item.exact_text()) {
                (Some(text), Some(part)) => Truth::of(text.contains(part)),
                _ => Truth::open(text.taint | self.taint(item)),
            },
            _ => Truth::open(self.taint(container) | self.taint(item)),
        }
    }

    /// `&&` when `goes_on_if` is true, `||` when it is false.
    pub(super) fn short_circuit(
        &mut self,
        [left, right]: &'a [Expr<'a>; 2],
        goes_on_if: bool,
    ) -> Value<'a> {
        let left = self.eval(left);
        let truth = self.truth(left);
        match truth.known {
            Some(known) if known == goes_on_if => self.eval(right),
            Some(_) => left,
            None => {
                let right = self.perhaps(truth.taint, |this| this.eval(right));
                let stopped =
                    self.keep_options(left, |&option| self.truth(option).known != Some(goes_on_if));
                // Where `&&` stops, its value is only ever used for being false.
                match (goes_on_if, right) {
                    (true, Value::Bool(false)) => right,
                    (true, _) if right.is_traced() => self.join(Value::Null, right),
                    (true, _) => self.join(Value::Data(truth.taint), right),
                    (false, Value::Bool(true)) if matches!(stopped, Value::Data(_)) => right,
                    (false, _) => self.join(stopped, right),
                }
            }
        }
    }

    pub(super) fn conditional(&mut self, [condition, yes, no]: &'a [Expr<'a>; 3]) -> Value<'a> {
        let truth = self.test(condition);
        if let Some(known) = truth.known {
            return self.eval(if known { yes } else { no });
        }
        let mut rivalry = self.open_rivalry();
        let [yes, no] = [yes, no].map(|arm| {
            self.as_rival(&mut rivalry, false, |this| {
                this.perhaps(truth.taint, |this| this.eval(arm))
            })
        });
        self.close_rivalry(rivalry);
        self.join(yes, no)
    }
}

/// Whether a text starts and ends as one with holes does.
fn fits(whole: &str, partial: &str) -> bool {
    let (start, end) = (partial.split(HOLE).next(), partial.rsplit(HOLE).next());
    whole.starts_with(start.unwrap_or_default()) && whole.ends_with(end.unwrap_or_default())
}
