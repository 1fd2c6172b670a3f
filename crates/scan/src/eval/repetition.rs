//! How often the code in a loop can run, as far as the loop itself says.

use offramp_syntax::ir::{Expr, Loop, Stmt, last_statement};

use super::Evaluator;
use super::heap::Kind;
use super::value::Value;

/// The field of a range that holds its length. Null where it has no end.
pub const LENGTH: &str = "<length>";

/// Ordered so that `max` gives the one that says least about a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Times {
    AtMost(u32),
    /// A counter ends it, at a limit that is only known at run time.
    Limited,
    PerItem,
    Unknown,
    Endless,
}

impl Times {
    pub const ONCE: Self = Self::AtMost(1);

    pub fn up_to(limit: Value<'_>, from: i64) -> Self {
        let each = limit.options().iter().map(|option| match option {
            Value::Integer(limit) => {
                u32::try_from(limit.saturating_sub(from)).map_or(Self::Limited, Self::AtMost)
            }
            _ => Self::Limited,
        });
        each.max().unwrap_or(Self::Limited)
    }

    /// One loop inside another.
    pub fn each(self, inner: Self) -> Self {
        self.combine(inner, u32::saturating_mul)
    }

    pub fn then(self, later: Self) -> Self {
        self.combine(later, u32::saturating_add)
    }

    fn combine(self, other: Self, counts: fn(u32, u32) -> u32) -> Self {
        match (self, other) {
            (Self::AtMost(a), Self::AtMost(b)) => Self::AtMost(counts(a, b)),
            _ => self.max(other),
        }
    }
}

/// How a library runs a function again when it fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Retry {
    pub times: Times,
    pub is_for_any_error: bool,
}

/// A comparison on which a loop may end.
#[derive(Clone, Copy)]
struct Exit<'a> {
    operands: &'a [Expr<'a>; 2],
    is_equality: bool,
    /// The loop ends when it holds, as opposed to when it fails.
    when_true: bool,
}

impl<'a> Evaluator<'a> {
    pub(super) fn repeating<T>(&mut self, times: Times, code: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.times;
        self.frame.times = outer.each(times);
        let result = code(self);
        self.frame.times = outer;
        result
    }

    pub(super) fn times_over(&self, collection: Value<'a>) -> Times {
        let length = match collection {
            Value::Object(id) if matches!(self.object(id).kind, Kind::List) => {
                self.object(id).field(LENGTH)
            }
            _ => None,
        };
        match length {
            None => Times::PerItem,
            Some(Value::Null) => Times::Endless,
            Some(length) => Times::up_to(length, 0),
        }
    }

    /// For a loop with no collection, before its first round.
    pub(super) fn times_while(&mut self, repeat: &'a Loop<'a>) -> Times {
        let mut exits = Vec::new();
        if let [Stmt::If([(condition, _)], [])] = repeat.body {
            comparisons(condition, false, &mut exits);
        }
        exits_in(repeat.body, &mut exits);
        let limits = exits.into_iter().filter_map(|exit| self.limit_of(exit, repeat.assigned));
        limits.min().unwrap_or(Times::Endless)
    }

    fn limit_of(&mut self, exit: Exit<'a>, assigned: &[&str]) -> Option<Times> {
        let values = exit.operands.each_ref().map(|operand| self.peek(operand));
        let is_counter = |side: &usize| matches!(exit.operands[*side], Expr::Name(name) if assigned.contains(&name));
        let counter = (0..2).filter(is_counter).find_map(|side| match values[side] {
            Value::Integer(start) => Some((side, start)),
            _ => None,
        });
        let Some((side, start)) = counter else {
            // `calls.length > 0` asks whether there is more to do, and sets no limit.
            let asks_for_more = values.iter().any(|value| matches!(value, Value::Integer(0 | 1)));
            return (!exit.is_equality && !asks_for_more).then_some(Times::Unknown);
        };
        let counts_up = match values[1 - side] {
            Value::Integer(limit) => limit >= start,
            _ => true,
        };
        // It goes on while the two are equal, which is one round more.
        let extra = i64::from(!exit.is_equality && exit.when_true);
        Some(match values[1 - side] {
            Value::Integer(limit) if !counts_up => Times::up_to(values[side], limit - extra),
            limit => Times::up_to(limit, start.saturating_sub(extra)),
        })
    }

    /// The value of an operand that takes no call to compute.
    pub(super) fn peek(&mut self, operand: &'a Expr<'a>) -> Value<'a> {
        fn is_path(expr: &Expr<'_>) -> bool {
            match expr {
                Expr::Member(member) => is_path(&member.object),
                _ => matches!(expr, Expr::Name(_) | Expr::This | Expr::Integer(_)),
            }
        }
        if is_path(operand) { self.eval(operand) } else { Value::DATA }
    }
}

fn exits_in<'a>(block: &'a [Stmt<'a>], exits: &mut Vec<Exit<'a>>) {
    for statement in block {
        match statement {
            Stmt::If(arms, otherwise) => {
                for (condition, body) in *arms {
                    if leaves(body) || leaves(otherwise) {
                        comparisons(condition, leaves(body), exits);
                    }
                    exits_in(body, exits);
                }
                exits_in(otherwise, exits);
            }
            Stmt::Try(attempt) => {
                attempt.handlers.iter().chain([&attempt.body]).for_each(|it| exits_in(it, exits));
            }
            Stmt::Block(inner) | Stmt::Breakable(inner) => exits_in(inner, exits),
            // The test at the end of a `do ... while`.
            Stmt::Expr(condition) => comparisons(condition, false, exits),
            _ => {}
        }
    }
}

fn leaves(block: &[Stmt<'_>]) -> bool {
    matches!(last_statement(block), Some(Stmt::Break | Stmt::Return(_) | Stmt::Throw(_)))
}

fn comparisons<'a>(condition: &'a Expr<'a>, when_true: bool, exits: &mut Vec<Exit<'a>>) {
    match condition {
        Expr::Less(operands) => exits.push(Exit { operands, is_equality: false, when_true }),
        Expr::Equal(operands) => exits.push(Exit { operands, is_equality: true, when_true }),
        Expr::Not(inner) => comparisons(inner, !when_true, exits),
        Expr::And(parts) | Expr::Or(parts) => {
            parts.iter().for_each(|part| comparisons(part, when_true, exits));
        }
        _ => {}
    }
}
