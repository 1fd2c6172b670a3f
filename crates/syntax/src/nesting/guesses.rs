//! Where TypeScript is ambiguous, oxc parses by a guess and starts again if that fails, and frees
//! nothing meanwhile. Guesses inside guesses take gigabytes for a file of 300 bytes, such as
//! `f<(a=f<(a=...`. This counts how often a token may be parsed.

/// Of one bracket, with all that enclose it.
#[derive(Clone, Copy, Default)]
pub(super) struct Guesses {
    /// How often the enclosing expression is parsed, beyond once.
    repeats: usize,
    /// That this is a type. Each reads it once more, and starts afresh on an expression inside it.
    of_type: usize,
    /// That these are an arrow's parameters. A wrong one is remembered, so they only add up.
    of_arrow: usize,
}

impl Guesses {
    pub fn readings(self) -> usize {
        self.repeats.saturating_add(1).saturating_mul(1 + self.of_type + self.of_arrow)
    }

    pub fn and(self, types: usize, arrows: usize) -> Self {
        Self { of_type: self.of_type + types, of_arrow: self.of_arrow + arrows, ..self }
    }

    /// For an expression inside what may be a type: a default value, a computed key or a decorator.
    pub fn in_expression(self) -> Self {
        let repeats = self.repeats.saturating_add(1).saturating_mul(1 + self.of_type) - 1;
        Self { repeats, of_type: 0, ..self }
    }

    pub fn worst(self, other: Self) -> Self {
        Self {
            repeats: self.repeats.max(other.repeats),
            of_type: self.of_type.max(other.of_type),
            of_arrow: self.of_arrow.max(other.of_arrow),
        }
    }
}
