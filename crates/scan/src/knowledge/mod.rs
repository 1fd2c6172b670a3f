//! What libraries do, read from the data files in `knowledge/`.

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../knowledge/", $name, ".toml")))),*]
    };
}

mod compiled;
mod paths;
pub mod schema;
mod team;
mod words;

use std::sync::LazyLock;

use offramp_syntax::Language;
use rustc_hash::{FxHashMap, FxHashSet};

pub use compiled::COMPILED;
use compiled::matches_uncapitalised;
pub use paths::{Path, PathId, Paths};
use schema::{File, Library, Program, Words};
pub use team::Libraries;
pub use words::glob;

/// The library that holds a language's global names.
pub const GLOBALS: &str = "<globals>";
/// The library whose rules are tried on a receiver that could not be traced.
pub const UNTRACED: &str = "<untraced>";
/// The library of a file that is open.
pub const OPEN_FILE: &str = "<file>";

const FILES: &[(&str, &str)] = &embedded![
    "mcp-python",
    "mcp-typescript",
    "providers",
    "language",
    "files",
    "http",
    "databases",
    "services",
    "commands",
    "utilities",
    "untraced",
];

pub static KNOWLEDGE: LazyLock<Knowledge> =
    LazyLock::new(|| Knowledge::new(parse(FILES), &[Language::JavaScript, Language::Python]));

#[derive(Default)]
pub struct Knowledge {
    libraries: Vec<Library>,
    pub programs: Vec<Program>,
    pub data_methods: FxHashSet<String>,
    pub container_methods: FxHashSet<String>,
    computing_names: Words,
    acting_names: Words,
    plain_results: Words,
    pub holder_words: Words,
    pub local_errors: FxHashSet<String>,
    by_import: [FxHashMap<String, usize>; Language::COUNT],
    /// Import names that end in `*`, without it.
    by_prefix: Vec<(Language, String, usize)>,
}

impl Library {
    pub fn imports(&self, language: Language) -> &Words {
        match language {
            Language::JavaScript => &self.javascript,
            Language::Python => &self.python,
            Language::Go => &self.go,
            Language::CSharp => &self.csharp,
            Language::Java | Language::Kotlin => &self.jvm,
            Language::Rust => &self.rust,
        }
    }

    pub fn is_sdk(&self) -> bool {
        !self.mentions.is_empty()
    }
}

fn parse(files: &[(&str, &str)]) -> Vec<File> {
    let parse = |(name, text): &(&str, &str)| {
        toml::from_str(text).unwrap_or_else(|error| panic!("{name}.toml: {error}"))
    };
    files.iter().map(parse).collect()
}

impl Knowledge {
    fn new(files: Vec<File>, languages: &[Language]) -> Self {
        let mut known = Self::default();
        for file in files {
            known.libraries.extend(file.library);
            known.programs.extend(file.program);
            known.computing_names.append(&file.computing_names);
            known.acting_names.append(&file.acting_names);
            known.plain_results.append(&file.plain_results);
            known.holder_words.append(&file.holder_words);
            known.local_errors.extend(file.local_errors.iter().map(str::to_owned));
            known.data_methods.extend(file.data_methods.iter().map(str::to_owned));
            known.container_methods.extend(file.container_methods.iter().map(str::to_owned));
        }
        for (index, library) in known.libraries.iter().enumerate() {
            for &language in languages {
                for name in library.imports(language).iter() {
                    match name.strip_suffix('*') {
                        Some(prefix) => known.by_prefix.push((language, prefix.to_owned(), index)),
                        None => {
                            _ = known.by_import[language as usize].insert(name.to_owned(), index)
                        }
                    }
                }
            }
        }
        known
    }

    /// The SDK that an unknown package is a copy of, going by the module imported from it.
    pub fn republished(&self, language: Language, specifier: &str) -> Option<&str> {
        let package = package_of(language, specifier);
        let (_, module) = specifier
            .split_once(package)
            .filter(|_| package.contains("mcp") || package.contains("modelcontextprotocol"))?;
        let sdk = self.libraries.iter().find(|library| library.modules.matches(module))?;
        sdk.imports(language).iter().next().filter(|_| self.library(language, package).is_none())
    }

    fn knows(&self, import: &str) -> bool {
        let has_it = |it: &Self| it.by_import.iter().any(|names| names.contains_key(import));
        has_it(self) || has_it(&COMPILED.knowledge)
    }

    fn of(&self, language: Language) -> &Self {
        if language.is_compiled() { &COMPILED.knowledge } else { self }
    }

    pub fn libraries_of(&self, language: Language) -> impl Iterator<Item = &Library> {
        let libraries = self.of(language).libraries.iter();
        libraries.filter(move |library| library.imports(language).iter().next().is_some())
    }

    /// The MCP SDK that a manifest means by a name.
    pub fn sdk_in(&self, language: Language, package: &str) -> Option<&Library> {
        let library = match language.is_compiled() {
            true => self.libraries_of(language).find(|library| library.packages.matches(package)),
            false => self.library(language, package),
        };
        library.filter(|library| library.is_sdk())
    }

    /// The compiled languages' own are told by their `methods`.
    pub fn is_data_method(&self, language: Language, name: &str) -> bool {
        !language.is_compiled() && self.data_methods.contains(name)
    }

    pub fn only_computes(&self, language: Language, name: &str) -> bool {
        names(language, &self.of(language).computing_names, name)
    }

    pub fn may_act(&self, language: Language, name: &str) -> bool {
        names(language, &self.of(language).acting_names, name)
    }

    pub fn library(&self, language: Language, import: &str) -> Option<&Library> {
        let (known, language) = (self.of(language), language.platform());
        let by_prefix = || {
            let mut prefixes = known.by_prefix.iter();
            prefixes
                .find(|(of, prefix, _)| *of == language && import.starts_with(prefix))
                .map(|entry| &entry.2)
        };
        let index = known.by_import[language as usize].get(import).or_else(by_prefix)?;
        Some(&known.libraries[*index])
    }
}

fn names(language: Language, patterns: &Words, name: &str) -> bool {
    if language.is_compiled() {
        matches_uncapitalised(patterns, name)
    } else {
        patterns.matches(name)
    }
}

/// The package that an import specifier names.
pub fn package_of(language: Language, specifier: &str) -> &str {
    match language {
        Language::Python => specifier.split('.').next().unwrap_or(specifier),
        _ => {
            let name = specifier
                .strip_prefix("node:")
                .or(specifier.strip_prefix("npm:"))
                .unwrap_or(specifier);
            let end = name.match_indices('/').nth(usize::from(name.starts_with('@')));
            end.map_or(name, |(end, _)| &name[..end])
        }
    }
}
