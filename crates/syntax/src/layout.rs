//! Where a repository's files and packages lie, which is all that resolving an import needs.

use rustc_hash::FxHashMap;

use crate::{Language, javascript, python};

/// Paths are relative to the root and use `/`. The root folder is the empty string.
#[derive(Debug, Default)]
pub struct Layout<'a> {
    pub(crate) files: FxHashMap<&'a str, usize>,
    /// Every Python module and package by its last name, as a path with no extension.
    pub(crate) python_modules: FxHashMap<&'a str, Vec<&'a str>>,
    pub(crate) node_packages: &'a [NodePackage],
    pub(crate) path_aliases: &'a [PathAliases],
}

#[derive(Debug, Default)]
pub struct NodePackage {
    pub name: String,
    pub folder: String,
    /// Keys of `exports` and `imports` (`.`, `./tools/*`, `#db`), each with a file it may mean.
    pub entries: Vec<(String, String)>,
}

/// The `baseUrl` and `paths` that hold for the files under a folder. Targets start at the root.
#[derive(Debug, Default)]
pub struct PathAliases {
    pub folder: String,
    pub paths: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution<'a> {
    File(usize),
    /// A Python package with no `__init__.py`.
    Folder(&'a str),
    Library,
    /// It names a file of the repository that is not there or is not source.
    Missing,
}

impl<'a> Layout<'a> {
    pub fn new(node_packages: &'a [NodePackage], path_aliases: &'a [PathAliases]) -> Self {
        Self { node_packages, path_aliases, ..Self::default() }
    }

    pub fn add_file(&mut self, path: &'a str, index: usize) {
        self.files.insert(path, index);
        let mut module = path.strip_suffix(".py").unwrap_or_default();
        while !module.is_empty() {
            let name = module.rsplit('/').next().unwrap_or(module);
            let known = self.python_modules.entry(name).or_default();
            // Files arrive in order, so a folder that is known was the last of its name.
            if known.last() == Some(&module) {
                break;
            }
            known.push(module);
            module = parent_folder(module);
        }
    }

    /// `is_library` says whether a name belongs to a well-known package, which then wins over a
    /// module of the repository that is only perhaps on the search path.
    pub fn resolve(
        &self,
        language: Language,
        importer: &str,
        specifier: &str,
        is_library: bool,
    ) -> Resolution<'a> {
        match language {
            Language::JavaScript => javascript::resolve(self, importer, specifier, is_library),
            Language::Python => python::resolve(self, importer, specifier, is_library),
            _ => Resolution::Library,
        }
    }

    /// The module `name` inside the Python package at `folder`.
    pub fn submodule(&self, folder: &str, name: &str) -> Option<Resolution<'a>> {
        python::module_at(self, &join_path(folder, name))
    }
}

pub fn parent_folder(path: &str) -> &str {
    &path[..path.bytes().rposition(|byte| byte == b'/').unwrap_or(0)]
}

pub fn join_path(folder: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The folders that hold `path`, nearest first and ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent_folder(path)), |folder| {
        (!folder.is_empty()).then(|| parent_folder(folder))
    })
}
