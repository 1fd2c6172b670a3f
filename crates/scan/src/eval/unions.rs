//! Values that may be one of several, and how they are kept small.

use smallvec::SmallVec;

use super::Evaluator;
use super::value::{Library, Value, Values};

/// Past this many, the constants that a value may be are forgotten.
const MAX_CONSTANTS: usize = 24;
/// Past this many options, objects of plain data are not told apart.
const MAX_PLAIN_OPTIONS: usize = 6;
const MAX_OPTIONS: usize = 400;

type Options<'a> = SmallVec<[Value<'a>; 12]>;

impl Value<'_> {
    /// The same but for where it came from.
    fn is_alike(&self, other: &Self) -> bool {
        match (self, other) {
            _ if std::mem::discriminant(self) != std::mem::discriminant(other) => false,
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Data(_), Self::Data(_)) | (Self::Unknown(_), Self::Unknown(_)) => true,
            (Self::Library(a), Self::Library(b)) => Library { taint: b.taint, ..**a } == **b,
            _ => self.is_same(other),
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn join(&self, a: Value<'a>, b: Value<'a>) -> Value<'a> {
        match (a, b) {
            (Value::Never, only) | (only, Value::Never) => only,
            (Value::Data(a), Value::Data(b)) => Value::Data(a | b),
            _ if a.is_same(&b) => a,
            _ => self.join_all([a, b]),
        }
    }

    pub(super) fn join_all(&self, values: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        let mut values = values.into_iter();
        let first = values.next().unwrap_or(Value::Never);
        let Some(second) = values.next() else { return first };
        self.owe(first.options().len());
        let mut changed = Options::new();
        self.add_options(&first, &mut changed, &second);
        values.for_each(|value| self.add_options(&first, &mut changed, &value));
        if changed.is_empty() { first } else { self.one_of(&changed) }
    }

    /// `changed` stays empty for as long as the options are those of `first`.
    fn add_options(&self, first: &Value<'a>, changed: &mut Options<'a>, more: &Value<'a>) {
        for &(mut option) in more.options() {
            let options = if changed.is_empty() { first.options() } else { &changed[..] };
            self.owe(2 + options.len() / 8);
            let position = |option: Value<'a>| options.iter().position(|it| it.is_alike(&option));
            let mut known = position(option);
            if known.is_none()
                && options.len() >= MAX_PLAIN_OPTIONS
                && let Some(stand_in) = self.in_crowd(option, options)
            {
                (option, known) = (stand_in, position(stand_in));
            }
            let merged = known.map_or(Some(option), |at| self.with_taint_of(options[at], option));
            let Some(merged) = merged else { continue };
            if changed.is_empty() {
                changed.extend_from_slice(first.options());
            }
            match known {
                Some(at) => changed[at] = merged,
                None => changed.push(merged),
            }
        }
    }

    /// For options that are known to differ.
    pub(super) fn one_of(&self, options: &[Value<'a>]) -> Value<'a> {
        match *options {
            [] => Value::Never,
            [only] => only,
            _ => Value::Union(self.arena.alloc(&*self.arena.alloc_slice_copy(options))),
        }
    }

    /// What a further option becomes among many, unless it stays as it is.
    fn in_crowd(&self, option: Value<'a>, options: &[Value<'a>]) -> Option<Value<'a>> {
        let count =
            |alike: fn(&Value<'a>) -> bool| options.iter().filter(|known| alike(known)).count();
        Some(match option {
            _ if option.is_constant() && count(Value::is_constant) >= MAX_CONSTANTS => {
                Value::Data(self.taint(option))
            }
            Value::Library(library)
                if count(|known| matches!(known, Value::Library(_))) >= MAX_PLAIN_OPTIONS =>
            {
                Value::Unknown(library.taint)
            }
            Value::Declared(declared) if options.len() >= 2 * MAX_PLAIN_OPTIONS => {
                Value::Unknown(declared.taint)
            }
            _ if options.len() >= MAX_OPTIONS && !option.is_vague() => Value::UNKNOWN,
            Value::Object(id) if !self.object(id).is_shared => {
                // While serving, a few objects from one place stand for all that it makes.
                let site = self.object(id).site;
                let mut alike = options.iter().filter(|known| matches!(known, Value::Object(other) if self.object(*other).site == site));
                let stand_in = alike.nth(MAX_PLAIN_OPTIONS / 2).filter(|_| self.serving);
                match self.widen(option) {
                    Value::Object(_) => *stand_in?,
                    plain => plain,
                }
            }
            _ => return None,
        })
    }

    /// `known` with the taint of an option that is alike, or `None` if it has it already.
    fn with_taint_of(&self, known: Value<'a>, option: Value<'a>) -> Option<Value<'a>> {
        let (own, more) = match (known, option) {
            (Value::Data(own), Value::Data(more)) | (Value::Unknown(own), Value::Unknown(more)) => {
                (own, more)
            }
            (Value::Library(own), Value::Library(more)) => (own.taint, more.taint),
            _ => return None,
        };
        (own | more != own).then(|| match known {
            Value::Data(_) => Value::Data(own | more),
            Value::Unknown(_) => Value::Unknown(own | more),
            _ => self.library_with_taint(known, more),
        })
    }

    /// Applies `each` to the options of a value and joins the results.
    pub(super) fn for_options(
        &mut self,
        value: Value<'a>,
        mut each: impl FnMut(&mut Self, Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        let Value::Union(&options) = value else { return each(self, value) };
        self.spend(options.len());
        let results: Values<'a> = options.iter().map(|&option| each(self, option)).collect();
        self.join_all(results)
    }

    pub(super) fn keep_options(
        &self,
        value: Value<'a>,
        keep: impl Fn(&Value<'a>) -> bool,
    ) -> Value<'a> {
        let Value::Union(&options) = value else {
            return if keep(&value) { value } else { Value::Never };
        };
        let Some(first_dropped) = options.iter().position(|option| !keep(option)) else {
            return value;
        };
        let mut kept = Options::from_slice(&options[..first_dropped]);
        kept.extend(options[first_dropped + 1..].iter().copied().filter(keep));
        self.owe(3 * kept.len());
        self.one_of(&kept)
    }

    pub(super) fn present(&self, value: Value<'a>) -> Value<'a> {
        self.keep_options(value, |option| !option.is_absent())
    }
}
