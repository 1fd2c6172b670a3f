//! Where values come from: the client, the outside world or a model.

use std::ops::{BitOr, BitOrAssign};

use super::Evaluator;
use super::heap::{Kind, Object};
use super::value::Value;

/// How many values are looked at to learn where an object's content came from.
const TAINT_BUDGET: u32 = 120;

/// Where a value came from, or what decided that code runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Taint(u64);

impl Taint {
    pub const NONE: Self = Self(0);
    pub const ARGUMENTS: Self = Self(1);
    pub const FETCHED: Self = Self(1 << 1);
    /// The name of the tool that a model picked.
    pub const TOOL_NAME: Self = Self(1 << 2);
    /// A `try` that survives an error.
    pub const CAUGHT: Self = Self(1 << 3);
    /// A temporary file or folder of the program's own.
    pub const SCRATCH: Self = Self(1 << 4);
    /// What the client declared that it can do.
    pub const CAPABILITY: Self = Self(1 << 5);
    pub const GUARD: Self = Self(Self::CAUGHT.0 | Self::CAPABILITY.0);
    /// The failure of a request to a model.
    pub const REFUSED: Self = Self(1 << 6);
    /// The user's answer to an elicitation.
    pub const CONSENT: Self = Self(1 << 7);
    /// The `requestState` that the client sent back.
    pub const STATE: Self = Self(1 << 8);
    /// A library that runs the code again after any error.
    pub const RETRIED: Self = Self(1 << 9);
    /// It stands for any data, where the code gives something more particular.
    pub const WIDENED: Self = Self(1 << 10);
    /// An answer to `input_required` whose key is not known.
    pub const ANY_ANSWER: Self = Self(1 << 11);
    pub const MODEL: Self = Self(!0 << 11);

    /// The bit of one generation or answer. Bits come round again, which only matters if one
    /// origin reaches two that share one.
    pub fn of_model(number: usize) -> Self {
        Self(1 << (12 + number % 52))
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn only(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOr for Taint {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Taint {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl<'a> Evaluator<'a> {
    /// Where the value and whatever it holds came from.
    pub fn taint(&self, value: Value<'a>) -> Taint {
        // What a model said has to be found wherever it is. Other sources matter less.
        let mut budget =
            if self.found.generations_run > 0 { TAINT_BUDGET } else { TAINT_BUDGET / 5 };
        self.taint_within(value, &mut budget, 0)
    }

    fn taint_within(&self, value: Value<'a>, budget: &mut u32, depth: u32) -> Taint {
        match value {
            Value::Unknown(taint) | Value::Data(taint) | Value::Probe(taint) => taint,
            Value::Reply(taint) => taint.without(Taint::TOOL_NAME),
            Value::Text(text) => text.taint,
            Value::Library(library) => library.taint,
            Value::Declared(declared) => declared.taint,
            Value::Union(&options) => self.taint_of_parts(options.iter(), budget, depth),
            Value::Object(id) => match self.object(id) {
                // Services and constants hold what any request left there, not what this one passes.
                Object { is_shared: true, .. } | Object { kind: Kind::Class(_), .. } => Taint::NONE,
                object => {
                    let fields = object.fields.iter().map(|(_, value)| value);
                    self.taint_of_parts(
                        [&object.rest].into_iter().chain(object.items.iter().rev()).chain(fields),
                        budget,
                        depth,
                    )
                }
            },
            _ => Taint::NONE,
        }
    }

    fn taint_of_parts<'p>(
        &self,
        parts: impl Iterator<Item = &'p Value<'a>>,
        budget: &mut u32,
        depth: u32,
    ) -> Taint
    where
        'a: 'p,
    {
        let mut taint = Taint::NONE;
        for &part in parts {
            let Some(left) = budget.checked_sub(1).filter(|_| depth < 8) else { break };
            *budget = left;
            taint |= self.taint_within(part, budget, depth + 1);
        }
        taint
    }
}
