//! Only JavaScript's grammar tells whether `/` starts a regular expression, or `<` an element, and
//! one wrong guess would hide any nesting that follows. So where it is open, both readings are
//! followed. One that the parser would reject is dropped, and two that meet again become one.

use super::level::{Bracket, Level};
use super::tokens::{self, Word, is_in_word, is_line_end, is_space};
use super::{MOST_BRACKETS, MOST_TOKENS};
use crate::Fault;

/// For each byte of the file. In real code, a wrong reading ends within a few lines.
const MOST_WORK: usize = 64;
/// Tokens that the parser may read, beyond two for each byte.
const SPARE_TOKENS: usize = 64 * MOST_TOKENS;

/// What the last token tells of the next.
#[derive(Clone, Copy, Default, PartialEq)]
enum After {
    #[default]
    Operator,
    /// `=`, after which a tag may hold an element.
    Equals,
    Value,
    /// A block or an object.
    Brace,
    /// `if` and the like.
    Head,
    /// The next word may be a property's name, though it is a keyword.
    Dot,
    /// An operator or the end of a value, as with `++`, or a word that may be a keyword.
    Either,
}

#[derive(Clone, Default)]
struct Reading {
    has_jsx: bool,
    at: usize,
    after: After,
    is_on_new_line: bool,
    is_in_comment: bool,
    /// Tokens that the parser may have read so far, each as often as it may have.
    parsed: usize,
    level: Level,
    outer: Vec<Level>,
}

pub(super) fn fault(source: &str, has_jsx: bool) -> Option<Fault> {
    let text = source.trim_start_matches('\u{feff}');
    let first_line = if text.starts_with("#!") { tokens::line(text) } else { 0 };
    let at = source.len() - text.len() + first_line;
    let start = Reading { at, has_jsx, ..Reading::default() };
    // The one that is furthest behind comes last, and is read on until it has caught up.
    let (mut readings, mut work) = (vec![start], 0);
    while let Some(mut reading) = readings.pop() {
        let next = readings.last().map_or(usize::MAX, |next| next.at);
        let (mut forks, from) = (Vec::new(), reading.at);
        let is_alive = loop {
            let offset = reading.at as u32;
            let is_alive = reading.step(source, &mut forks).is_some();
            let Level { outside, run, .. } = reading.level;
            if outside + run > MOST_TOKENS || reading.outer.len() > MOST_BRACKETS {
                return Some(Fault::TooDeep { offset });
            } else if reading.parsed > SPARE_TOKENS + 2 * source.len() {
                return Some(Fault::Tangled { offset });
            }
            if !is_alive || reading.at >= next || !forks.is_empty() {
                break is_alive;
            }
        };
        work += reading.at - from;
        for reading in forks.into_iter().chain(is_alive.then_some(reading)) {
            work += readings.len() + reading.outer.len();
            if !readings.iter_mut().any(|other| other.absorb(&reading)) {
                readings.insert(readings.partition_point(|it| it.at > reading.at), reading);
            }
        }
        if work > MOST_WORK * source.len() {
            return Some(Fault::Tangled { offset: from as u32 });
        }
    }
    None
}

impl Reading {
    /// Becomes the worse of the two, if `other` will read the rest in the same way.
    fn absorb(&mut self, other: &Self) -> bool {
        let state =
            |it: &Self| (it.at, it.after, it.is_on_new_line, it.is_in_comment, it.outer.len());
        let theirs = || other.outer.iter().chain([&other.level]);
        let is_alike = state(self) == state(other)
            && self
                .outer
                .iter()
                .chain([&self.level])
                .zip(theirs())
                .all(|(own, theirs)| own.is_like(theirs));
        if is_alike {
            let own = self.outer.iter_mut().chain([&mut self.level]);
            own.zip(theirs()).for_each(|(own, theirs)| own.take_worst(theirs));
            self.parsed = self.parsed.max(other.parsed);
        }
        is_alike
    }

    /// Reads one token. `None` at the end, or where the parser would stop.
    fn step(&mut self, source: &str, forks: &mut Vec<Self>) -> Option<()> {
        let text = &source[self.at..];
        if std::mem::take(&mut self.is_in_comment) {
            return self.pass(Ok(tokens::line(text)));
        }
        if self.level.bracket == Bracket::Children {
            self.pass(tokens::up_to(text, &['<', '{', '}', '>']))?;
            match source.as_bytes()[self.at - 1] {
                b'<' => self.open(Bracket::Tag),
                b'{' => self.open(Bracket::Curly),
                _ => return None,
            }
            return Some(());
        }
        self.at += text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let text = &source[self.at..];
        let first = text.chars().next()?;
        let rest = &text[first.len_utf8()..];
        self.at += first.len_utf8();
        match (first, rest.as_bytes().first()) {
            _ if is_space(first) => self.is_on_new_line |= is_line_end(first),
            ('/', Some(b'/')) => self.is_in_comment = true,
            ('/', Some(b'*')) => {
                let start = self.at;
                self.pass(tokens::comment(rest))?;
                self.is_on_new_line |= source[start..self.at].contains(is_line_end);
            }
            _ => {
                self.parsed = self.parsed.saturating_add(self.level.readings());
                // Scripts still know HTML's comments.
                if text.starts_with("<!--") || (self.is_on_new_line && text.starts_with("-->")) {
                    forks.push(Self { is_in_comment: true, ..self.clone() });
                }
                let is_on_new_line = std::mem::take(&mut self.is_on_new_line);
                if is_in_word(first) {
                    let length = tokens::word(text);
                    self.at += length - first.len_utf8();
                    self.word(&text[..length], is_on_new_line);
                } else if let Bracket::Tag | Bracket::LoneTag | Bracket::ClosingTag =
                    self.level.bracket
                {
                    self.in_tag(first, rest)?;
                } else {
                    self.in_code(first, rest, is_on_new_line, forks)?;
                }
            }
        }
        Some(())
    }

    fn in_code(
        &mut self,
        first: char,
        rest: &str,
        is_on_new_line: bool,
        forks: &mut Vec<Self>,
    ) -> Option<()> {
        // A declaration ends with its line, whatever follows.
        let may_start_value = self.after != After::Value || is_on_new_line;
        let next = rest.as_bytes().first();
        if !matches!(first, '{' | '[') && std::mem::take(&mut self.level.may_be_parameters) {
            self.level.guesses = self.level.guesses.and(0, usize::from(matches!(first, '=' | ',')));
        }
        match first {
            '"' | '\'' => self.literal(tokens::string(rest, first as u8))?,
            '`' => return self.template(rest),
            '/' if matches!(self.after, After::Operator | After::Equals) => {
                self.literal(tokens::regular_expression(rest))?;
            }
            '/' => {
                if may_start_value {
                    forks.push(Self { at: self.at - 1, after: After::Operator, ..self.clone() });
                }
                self.count(After::Operator);
            }
            '<' => {
                let starts_value = matches!(self.after, After::Operator | After::Equals);
                if self.has_jsx && may_start_value {
                    if !tokens::may_follow_angle(rest, starts_value) {
                        self.open(Bracket::Tag);
                        return Some(());
                    }
                    forks.push_mut(self.clone()).open(Bracket::Tag);
                }
                self.level.angles += usize::from(next != Some(&b'='));
                self.count(After::Either);
            }
            '>' if self.level.bracket == Bracket::TagTypes && self.level.angles == 0 => {
                self.close(After::Value)?;
            }
            '>' => {
                self.level.angles = self.level.angles.saturating_sub(1);
                self.count(After::Either);
            }
            '=' if next == Some(&b'>') => {
                self.at += 1;
                self.level.arrows += usize::from(self.level.asks);
                self.count(After::Operator);
            }
            '(' => {
                let is_head = self.after == After::Head;
                self.open(if is_head { Bracket::Condition } else { Bracket::Round });
                self.level.may_be_parameters = may_start_value;
            }
            '[' => self.open(Bracket::Square),
            '{' => self.open(Bracket::Curly),
            ')' | ']' | '}' => match (first, self.level.bracket) {
                (')', Bracket::Round) | (']', Bracket::Square) => self.close(After::Value)?,
                (')', Bracket::Condition) => self.close(After::Either)?,
                ('}', Bracket::Curly) => {
                    self.close(After::Brace)?;
                    self.level.is_decorated = false;
                }
                ('}', Bracket::Template) => {
                    self.close(After::Value)?;
                    return self.template(rest);
                }
                _ => return None,
            },
            ',' if self.level.angles == 0 => {
                self.level.end_run();
                self.after = After::Operator;
            }
            ';' => {
                self.level.end_statement();
                self.after = After::Operator;
            }
            '+' | '-' | '!' => self.count(After::Either),
            '.' | '#' => self.count(After::Dot),
            _ => {
                if matches!(first, '=' | '@') {
                    self.level.guesses = self.level.guesses.in_expression();
                }
                self.level.is_decorated |= first == '@';
                self.level.asks |= first == '?';
                self.count(After::Operator);
            }
        }
        Some(())
    }

    fn in_tag(&mut self, first: char, rest: &str) -> Option<()> {
        match (first, self.level.bracket) {
            ('"' | '\'', _) => self.literal(tokens::up_to(rest, &[first]))?,
            ('{', _) => self.open(Bracket::Curly),
            ('<', _) if self.after == After::Equals => self.open(Bracket::Tag),
            ('<', _) => self.open(Bracket::TagTypes),
            ('=', _) => self.count(After::Equals),
            ('.' | ':' | '-', _) => self.count(After::Operator),
            ('/', Bracket::Tag) if self.level.run == 0 => self.level.bracket = Bracket::ClosingTag,
            ('/', Bracket::Tag) => self.level.bracket = Bracket::LoneTag,
            ('>', Bracket::Tag) => (self.level.bracket, self.level.run) = (Bracket::Children, 0),
            ('>', Bracket::LoneTag) => self.close(After::Value)?,
            ('>', _) => {
                self.close(After::Value)?;
                (self.level.bracket == Bracket::Children).then(|| self.close(After::Value))??;
            }
            _ => return None,
        }
        Some(())
    }

    fn word(&mut self, word: &str, is_on_new_line: bool) {
        let (kind, level) = (Word::of(word), &mut self.level);
        let follows_statement =
            self.after == After::Brace || (self.after == After::Value && is_on_new_line);
        if follows_statement && !matches!(kind, Word::Infix | Word::Escaped) && !level.is_decorated
        {
            level.end_statement();
        }
        let ended = std::mem::take(&mut level.ended);
        if kind == Word::Name {
            return self.count(After::Value);
        }
        let may_be = |keyword| word == keyword || kind == Word::Escaped;
        if may_be("else") || may_be("while") {
            level.run = level.run.max(level.longest).max(ended);
        }
        if may_be("import") {
            level.guesses = level.guesses.in_expression();
        }
        level.infers |= may_be("infer") && self.after != After::Dot;
        self.count(match (word, self.after) {
            _ if kind == Word::Head || may_be("while") => After::Head,
            ("await", After::Head) => After::Head,
            ("return", after) if after != After::Dot => After::Operator,
            _ => After::Either,
        });
    }

    fn template(&mut self, rest: &str) -> Option<()> {
        let start = self.at;
        self.literal(tokens::template(rest))?;
        if rest[..self.at - start].ends_with('{') {
            self.open(Bracket::Template);
        }
        Some(())
    }

    fn count(&mut self, after: After) {
        self.level.run += 1;
        self.after = after;
    }

    fn literal(&mut self, end: tokens::End) -> Option<()> {
        self.count(After::Value);
        self.pass(end)
    }

    /// Also moves past a token with no end, so that the search for one counts as work.
    fn pass(&mut self, end: tokens::End) -> Option<()> {
        let (Ok(length) | Err(length)) = end;
        self.at += length;
        end.ok().map(drop)
    }

    fn open(&mut self, bracket: Bracket) {
        // An element's children stand side by side.
        self.level.run += usize::from(self.level.bracket != Bracket::Children);
        let inner = self.level.inner(bracket);
        self.level.may_be_parameters = false;
        self.outer.push(std::mem::replace(&mut self.level, inner));
        self.after = After::Operator;
    }

    fn close(&mut self, after: After) -> Option<()> {
        (self.level, self.after) = (self.outer.pop()?, after);
        Some(())
    }
}
