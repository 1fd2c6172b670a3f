//! Python's tokens do not depend on its grammar, so ruff's own lexer gives them.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::Mode;
use ruff_python_parser::lexer::lex;

use super::{MOST_BRACKETS, MOST_TOKENS};

#[derive(Default)]
struct Level {
    closer: Option<TokenKind>,
    /// The tokens that count outside this bracket.
    outside: usize,
    /// Tokens since the last separator.
    run: usize,
    /// Commas separate nothing among a lambda's parameters, or after `yield`.
    open_lambdas: usize,
    yields: bool,
}

pub(super) fn runaway_at(source: &str) -> Option<usize> {
    // The lexer does not tell where it is, so the line is found by halving.
    runs_away(source).then(|| {
        let ends: Vec<_> = memchr::memchr_iter(b'\n', source.as_bytes()).collect();
        let sound_lines = ends.partition_point(|&end| !runs_away(&source[..end]));
        sound_lines.checked_sub(1).map_or(0, |last| ends[last] + 1)
    })
}

fn runs_away(source: &str) -> bool {
    use TokenKind::{
        Colon, Comma, Comment, EndOfFile, Lambda, Lbrace, Lpar, Lsqb, Newline, NonLogicalNewline,
        Rbrace, Rpar, Rsqb, Semi, Yield,
    };
    let (mut lexer, mut level, mut outer) =
        (lex(source, Mode::Module), Level::default(), Vec::new());
    while level.outside + level.run <= MOST_TOKENS && outer.len() <= MOST_BRACKETS {
        let token = lexer.next_token();
        let closer = match token {
            EndOfFile => return false,
            Comment | NonLogicalNewline | TokenKind::String => continue,
            Lpar => Some(Rpar),
            Lsqb => Some(Rsqb),
            Lbrace => Some(Rbrace),
            _ => None,
        };
        level.run += 1;
        match token {
            _ if closer.is_some() => {
                let inner =
                    Level { closer, outside: level.outside + level.run, ..Level::default() };
                outer.push(std::mem::replace(&mut level, inner));
            }
            // The parser steps over a closer that does not match, and stays inside.
            _ if Some(token) == level.closer => level = outer.pop().unwrap_or_default(),
            // Looking for a lambda's colon, it steps over these too.
            Newline | Semi if outer.is_empty() && level.open_lambdas == 0 => {
                level = Level::default()
            }
            Comma if level.open_lambdas == 0 && !level.yields => level.run = 0,
            Lambda => level.open_lambdas += 1,
            Colon => level.open_lambdas = level.open_lambdas.saturating_sub(1),
            Yield => level.yields = true,
            _ => {}
        }
    }
    true
}
