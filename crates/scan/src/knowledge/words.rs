//! Lists of names, and the patterns that they may hold.

use std::ops::Range;
use std::sync::OnceLock;

use serde::Deserialize;

/// Names or patterns, written as one string with spaces between them.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct Words {
    text: String,
    /// Where each word is, with its last letter. Most lists are never asked, so this is put off.
    words: OnceLock<Vec<(Range<usize>, u8)>>,
}

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self { text, words: OnceLock::new() }
    }
}

impl Words {
    pub const fn none() -> Self {
        Self { text: String::new(), words: OnceLock::new() }
    }

    pub fn matches(&self, name: &str) -> bool {
        let starts_alike = |pattern: &&str| {
            pattern.starts_with('*') || pattern.bytes().next() == name.bytes().next()
        };
        self.ending_like(name).filter(starts_alike).any(|pattern| glob(pattern, name))
    }

    /// The patterns that may match a name, going by their last letters.
    pub fn ending_like(&self, name: &str) -> impl Iterator<Item = &str> {
        let words = self.words.get_or_init(|| {
            let place = |word: &str| {
                let start = word.as_ptr().addr() - self.text.as_ptr().addr();
                (start..start + word.len(), word.as_bytes()[word.len() - 1])
            };
            self.iter().map(place).collect()
        });
        let wanted = name.bytes().last();
        let fitting =
            words.iter().filter(move |(_, last)| Some(*last) == wanted || b"*~".contains(last));
        fitting.map(|(place, _)| &self.text[place.clone()])
    }

    pub fn append(&mut self, other: &Self) {
        *self = format!("{} {}", self.text, other.text).into();
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.text.split_ascii_whitespace()
    }
}

/// Matches a pattern that has at most one `*`, or one at each end. A closing `~` stands for any
/// further words, so `start~` matches `startJob` and `start_job` but not `startswith`.
pub fn glob(pattern: &str, text: &str) -> bool {
    if let Some(word) = pattern.strip_suffix('~') {
        return text.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    }
    match pattern.split_once('*') {
        None => pattern == text,
        Some(("", rest)) if rest.ends_with('*') => text.contains(rest.trim_end_matches('*')),
        Some((prefix, suffix)) => {
            text.strip_prefix(prefix).is_some_and(|rest| rest.ends_with(suffix))
        }
    }
}
