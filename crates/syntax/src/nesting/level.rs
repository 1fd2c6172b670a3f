//! What is counted inside one bracket of JavaScript.

use super::guesses::Guesses;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Bracket {
    #[default]
    None,
    Round,
    /// Around the head of an `if` or a loop.
    Condition,
    Square,
    Curly,
    /// `${`
    Template,
    /// In JSX: a tag, what it is once it has a `/`, its type arguments, and its children.
    Tag,
    LoneTag,
    ClosingTag,
    TagTypes,
    Children,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    pub bracket: Bracket,
    /// The tokens that count outside this bracket.
    pub outside: usize,
    /// Tokens since the last separator.
    pub run: usize,
    /// The longest run that a comma has ended in this statement.
    pub longest: usize,
    /// That of the last statement, which `else` and `while` take up again.
    pub ended: usize,
    /// Open `<`. A comma between type arguments separates nothing.
    pub angles: usize,
    /// Nor does the line break after a decorator.
    pub is_decorated: bool,
    pub guesses: Guesses,
    /// It is no call's, and has held only words.
    pub may_be_parameters: bool,
    /// The run has `?`, after which each `=>` may follow a return type or the other branch.
    pub asks: bool,
    pub arrows: usize,
    /// The run has `infer`, whose constraint is a guess too.
    pub infers: bool,
}

impl Level {
    pub fn readings(&self) -> usize {
        self.guesses.and(self.angles, self.arrows).readings()
    }

    pub fn inner(&self, bracket: Bracket) -> Self {
        let is_pattern = self.may_be_parameters && bracket != Bracket::Round;
        let types = self.angles + usize::from(is_pattern) + usize::from(self.infers);
        let guesses = self.guesses.and(types, self.arrows);
        let is_key = (self.bracket, bracket) == (Bracket::Curly, Bracket::Square);
        Self {
            bracket,
            outside: self.outside + self.run.max(self.longest) + 1,
            guesses: if is_key || self.infers { guesses.in_expression() } else { guesses },
            ..Self::default()
        }
    }

    pub fn end_run(&mut self) {
        self.longest = self.longest.max(self.run);
        (self.run, self.asks, self.arrows, self.infers) = (0, false, 0, false);
    }

    pub fn end_statement(&mut self) {
        let Self { bracket, outside, run, longest, guesses, .. } = *self;
        if !matches!(bracket, Bracket::Tag | Bracket::TagTypes) {
            *self = Self { bracket, outside, guesses, ended: run.max(longest), ..Self::default() };
        }
    }

    /// Whether the same token closes both.
    pub fn is_like(&self, other: &Self) -> bool {
        self.bracket == other.bracket
            && (self.bracket != Bracket::TagTypes || self.angles == other.angles)
    }

    pub fn take_worst(&mut self, other: &Self) {
        self.outside = self.outside.max(other.outside);
        self.run = self.run.max(other.run);
        self.longest = self.longest.max(other.longest);
        self.ended = self.ended.max(other.ended);
        self.angles = self.angles.max(other.angles);
        self.arrows = self.arrows.max(other.arrows);
        self.guesses = self.guesses.worst(other.guesses);
        self.is_decorated |= other.is_decorated;
        self.may_be_parameters |= other.may_be_parameters;
        self.asks |= other.asks;
        self.infers |= other.infers;
    }
}
