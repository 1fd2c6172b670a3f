//! Refuses runaway nesting before a parser sees it, since oxc and ruff recurse without a limit
//! and a stack overflow ends the process.
//!
//! Every level of recursion uses up a token, and a separator returns the parser to the level of
//! the nearest open bracket. So the tokens since the last separator, summed over the open
//! brackets, bound the depth. That overestimates, hence the generous ceiling: the exact limit is
//! applied while lowering.

mod guesses;
mod level;
mod python;
mod script;
#[cfg(test)]
mod tests;
mod tokens;

use crate::{Fault, Language, MAX_NESTING};

/// With 4 KiB of stack for each, this fits [`crate::STACK_BYTES`]. Fuzzing is quicker with few.
const MOST_TOKENS: usize = if cfg!(test) { 2_500 } else { 30_000 };
/// An element and the braces inside it are two brackets, and one level.
const MOST_BRACKETS: usize = 2 * MAX_NESTING + 16;

/// Why the parser must not be given `source`, if it must not.
pub(crate) fn fault(language: Language, path: &str, source: &str) -> Option<Fault> {
    match language {
        Language::Python if source.len() <= MOST_TOKENS => None,
        Language::Python => {
            python::runaway_at(source).map(|at| Fault::TooDeep { offset: at as u32 })
        }
        _ => script::fault(source, crate::javascript::source_type(path).is_jsx()),
    }
}
