//! Where the text of other code may call a function. Running that code shows whether it does.

use offramp_model::Scope;
use offramp_syntax::ir::Function;
use offramp_syntax::{Language, parent_folder};
use rustc_hash::FxHashMap;

use super::{SourceFile, Survey};

/// A name that more files than this mention is too common to say who calls it.
const MAX_CALLER_FILES: usize = 300;
/// Making the index costs about twice as much as this many searches of all the text.
const SEARCHES_PER_INDEX: usize = 32;
const DEFINING_WORDS: [&str; 5] = ["def ", "function ", "func ", "fn ", "fun "];

pub struct Callers<'a> {
    survey: &'a Survey,
    names_sought: usize,
    /// The files that may use each name. Built when it will pay.
    index: Option<FxHashMap<&'a [u8], Vec<u32>>>,
}

impl<'a> Callers<'a> {
    pub fn new(survey: &'a Survey) -> Self {
        Self { survey, names_sought: 0, index: None }
    }

    /// Files and offsets. `name` is the function's own, or that of its class.
    pub fn of(&mut self, file: u32, function: &Function<'_>, name: &str) -> Vec<(u32, u32)> {
        let survey = self.survey;
        let own = &survey.files[file as usize];
        let finder = memchr::memmem::Finder::new(name);
        let is_distinctive =
            name.len() > 8 && name.chars().skip(1).any(|c| c == '_' || c.is_uppercase());
        let owner = match (function.class, own.language) {
            ("", Language::Go) => parent_folder(&own.path).rsplit('/').next().unwrap_or_default(),
            ("", _) => module_name(&own.path),
            (class, _) => class,
        };
        let is_beside = |other: &SourceFile| {
            own.language.is_compiled() && parent_folder(&other.path) == parent_folder(&own.path)
        };
        let mut by_file = Vec::new();
        for index in self.files_with(name) {
            let other = &survey.files[index as usize];
            if other.language.platform() != own.language.platform()
                || !survey.packages.depends(other.package, own.package)
            {
                continue;
            }
            let is_own = |at: u32| index == file && (function.start..function.end).contains(&at);
            let sites: Vec<_> = (finder.find_iter(other.text.as_bytes()))
                .filter(|&at| is_use(&other.text, at, name) && !is_own(at as u32))
                .map(|at| (index, at as u32))
                .collect();
            let may_mean_it = || {
                index == file || is_beside(other) || is_distinctive || other.text.contains(owner)
            };
            if !sites.is_empty() && may_mean_it() {
                by_file.push(sites);
            }
        }
        if by_file.len() > MAX_CALLER_FILES { Vec::new() } else { by_file.concat() }
    }

    fn files_with(&mut self, name: &str) -> Vec<u32> {
        self.names_sought += 1;
        if self.names_sought <= SEARCHES_PER_INDEX || !name.bytes().all(is_in_name) {
            return shipped(self.survey).map(|(index, _)| index).collect();
        }
        let index = self.index.get_or_insert_with(|| index_names(self.survey));
        index.get(name.as_bytes()).cloned().unwrap_or_default()
    }
}

fn shipped(survey: &Survey) -> impl Iterator<Item = (u32, &SourceFile)> {
    (0..).zip(&survey.files).filter(|(_, file)| file.scope != Scope::Test)
}

fn index_names(survey: &Survey) -> FxHashMap<&[u8], Vec<u32>> {
    let mut index = FxHashMap::<_, Vec<u32>>::default();
    for (number, file) in shipped(survey) {
        let text = file.text.as_bytes();
        let called = memchr::memchr3_iter(b'(', b'<', b')', text)
            .filter_map(|end| text[..end].rsplit(|&byte| !is_in_name(byte)).next());
        let decorating = memchr::memchr_iter(b'@', text)
            .filter_map(|at| text[at + 1..].split(|&byte| !is_in_name(byte)).next());
        for name in called.chain(decorating).filter(|name| !name.is_empty()) {
            let files = index.entry(name).or_default();
            if files.last() != Some(&number) {
                files.push(number);
            }
        }
    }
    index
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The name that other files import a file by.
fn module_name(path: &str) -> &str {
    let mut names = path.rsplit('/').map(|part| part.split('.').next().unwrap_or(part));
    names.find(|name| !matches!(*name, "index" | "__init__" | "mod")).unwrap_or_default()
}

/// Whether the name stands as a word of its own, called, passed or used as a decorator.
fn is_use(text: &str, at: usize, name: &str) -> bool {
    let (before, after) = (&text[..at], &text[at + name.len()..]);
    let is_whole = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
    is_whole
        && !DEFINING_WORDS.iter().any(|word| before.ends_with(word))
        && (after.starts_with(['(', '<', ')'])
            || before.ends_with('@') && after.starts_with(char::is_whitespace))
}
