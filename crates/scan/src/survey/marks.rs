//! Text that says where evaluation should start. A mark decides nothing: one in a comment only
//! costs a parse.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, MatchKind};
use offramp_syntax::Language;

use crate::knowledge::KNOWLEDGE;
use crate::knowledge::schema::Library;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Mention,
    Serves,
    Registers,
    Dispatches,
    /// A tool's hint.
    Hints,
    Samples,
    Uses,
}

#[derive(Debug, Default)]
pub struct Marks {
    pub mentions_sdk: bool,
    /// It spells out one of the protocol's methods.
    pub names_method: bool,
    offsets: Vec<(Mark, u32)>,
}

pub struct Finder {
    searcher: AhoCorasick,
    marks: Vec<Mark>,
}

/// One for each language, by its place in the enumeration.
static FINDERS: [OnceLock<Finder>; Language::COUNT] = [const { OnceLock::new() }; Language::COUNT];

impl Finder {
    pub fn new<'l>(libraries: impl Iterator<Item = &'l Library>) -> Self {
        let (marks, texts): (Vec<_>, Vec<_>) = libraries
            .flat_map(|library| {
                (library.mentions.iter().map(|text| (Mark::Mention, text.as_str())))
                    .chain(library.serves.iter().map(|text| (Mark::Serves, text)))
                    .chain(library.registers.iter().map(|text| (Mark::Registers, text)))
                    .chain(library.dispatches.iter().map(|text| (Mark::Dispatches, text)))
                    .chain(library.hints.iter().map(|text| (Mark::Hints, text)))
                    .chain(library.samples.iter().map(|text| (Mark::Samples, text)))
                    .chain(library.uses.iter().map(|text| (Mark::Uses, text)))
            })
            .unzip();
        let searcher = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(texts);
        Self { searcher: searcher.expect("a few short patterns fit any automaton"), marks }
    }
}

impl Marks {
    pub fn find(language: Language, text: &str, own: &Finder) -> Self {
        let finder = FINDERS[language as usize]
            .get_or_init(|| Finder::new(KNOWLEDGE.libraries_of(language)));
        let mut marks = Self::default();
        let finders = [finder, own].into_iter().filter(|finder| !finder.marks.is_empty());
        for (finder, found) in finders
            .flat_map(|finder| finder.searcher.find_iter(text).map(move |found| (finder, found)))
        {
            match finder.marks[found.pattern().as_usize()] {
                Mark::Mention => marks.mentions_sdk = true,
                Mark::Registers
                    if is_part_of_a_path(&text[found.range()], &text[found.end()..]) => {}
                mark => {
                    marks.names_method |= text[found.range()].contains('/');
                    marks.offsets.push((mark, found.start() as u32));
                }
            }
        }
        marks
    }

    pub fn of(&self, wanted: Mark) -> impl Iterator<Item = u32> {
        self.offsets.iter().filter(move |(mark, _)| *mark == wanted).map(|(_, offset)| *offset)
    }

    pub fn is_empty(&self) -> bool {
        self.offsets.iter().all(|(mark, _)| *mark == Mark::Hints)
    }
}

/// As `mcp.tool` is of the module `app.mcp.tool_names`.
fn is_part_of_a_path(mark: &str, after: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let goes_on =
        after.starts_with(is_in_name) || after.starts_with('.') || after.starts_with(" import ");
    mark.contains('.') && mark.ends_with(is_in_name) && goes_on
}
