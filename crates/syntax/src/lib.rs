//! One intermediate form, and a front end for each language.
//!
//! A front end lowers syntax and resolves imports. It knows no SDK and holds no rule.

mod builder;
mod compiled;
mod fingerprint;
pub mod ir;
mod javascript;
mod layout;
mod nesting;
mod python;
mod recent;

use bumpalo::Bump;

use builder::Builder;
pub use compiled::{Namespaces, Role, Unit, namespaces_of};
pub use fingerprint::fingerprint;
pub use layout::{
    Layout, NodePackage, PathAliases, Resolution, ancestors, join_path, parent_folder,
};
pub use recent::Recent;

/// How deep code may nest.
pub const MAX_NESTING: usize = 1000;

/// The stack that [`Parser::parse`] needs for whatever it does not refuse.
pub const STACK_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Language {
    /// TypeScript too.
    JavaScript,
    Python,
    Go,
    CSharp,
    Java,
    Kotlin,
    Rust,
}

impl Language {
    pub const COUNT: usize = Self::Rust as usize + 1;

    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" => Some(Self::JavaScript),
            "py" => Some(Self::Python),
            "go" => Some(Self::Go),
            "cs" => Some(Self::CSharp),
            "java" => Some(Self::Java),
            "kt" => Some(Self::Kotlin),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }

    /// Its names are declared, and found through [`Namespaces`], instead of being bound by code
    /// that runs.
    pub fn is_compiled(self) -> bool {
        !matches!(self, Self::JavaScript | Self::Python)
    }

    /// The language whose libraries and namespaces it uses.
    pub fn platform(self) -> Self {
        if self == Self::Kotlin { Self::Java } else { self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Syntax {
        message: String,
        offset: u32,
    },
    TooDeep {
        offset: u32,
    },
    /// The parser would take too long over code that can be read in many ways.
    Tangled {
        offset: u32,
    },
}

/// As much of a file as could be read, and why that is not all of it.
#[derive(Debug)]
pub struct Parsed<'a> {
    pub module: ir::Module<'a>,
    pub fault: Option<Fault>,
}

/// Lowers files into one arena, and reuses its scratch memory between them.
pub struct Parser<'a> {
    arena: &'a Bump,
    names: &'a Recent<'a, str>,
    scratch: oxc_allocator::Allocator,
    trees: tree_sitter::Parser,
}

impl<'a> Parser<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self {
            arena,
            names: arena.alloc(Recent::new(arena)),
            scratch: oxc_allocator::Allocator::default(),
            trees: tree_sitter::Parser::new(),
        }
    }

    /// Call this on a thread with [`STACK_BYTES`] of stack.
    pub fn parse(&mut self, language: Language, path: &str, source: &str) -> Parsed<'a> {
        let build = Builder::new(self.arena, self.names);
        if let Some(grammar) = compiled::grammar(language) {
            return compiled::lower(build, &mut self.trees, grammar, source);
        }
        if let fault @ Some(_) = nesting::fault(language, path, source) {
            return Parsed { module: ir::Module::default(), fault };
        }
        if language == Language::Python {
            return python::lower(build, source);
        }
        self.scratch.reset();
        javascript::lower(build, &self.scratch, path, source)
    }
}
