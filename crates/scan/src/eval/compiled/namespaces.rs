//! Packages, namespaces and modules as values, and where they end in a library.

use offramp_model::Scope;
use offramp_syntax::ir::{DefinitionKind, INITIALISER};
use offramp_syntax::{Language, Role};

use super::names::Place;
use crate::eval::Evaluator;
use crate::eval::value::Value;

impl<'a> Evaluator<'a> {
    /// The files that `from` may mean for a name, nearest first. Several projects of one
    /// repository may each have a class of the same full name.
    pub(in crate::eval) fn files_for(&self, from: u32, role: Role, name: &'a str) -> Vec<u32> {
        let found = self.linker.namespaces.with(self.language_of(from), role, name);
        self.owe(found.len() / 8);
        self.nearest_first(from, found.to_vec())
    }

    fn nearest_first(&self, from: u32, mut found: Vec<u32>) -> Vec<u32> {
        let (files, own) = (&self.survey.files, &self.survey.files[from as usize]);
        found.retain(|&file| files[file as usize].scope != Scope::Test || own.scope == Scope::Test);
        found.sort_by_cached_key(|&file| {
            let other = &files[file as usize];
            let shared =
                other.path.bytes().zip(own.path.bytes()).take_while(|(a, b)| a == b).count();
            (other.package != own.package, std::cmp::Reverse(shared))
        });
        found
    }

    pub(super) fn in_namespace(
        &mut self,
        from: u32,
        namespace: &'a str,
        name: &'a str,
    ) -> Option<Place<'a>> {
        let language = self.language_of(from);
        if language == Language::Rust {
            let files = self.linker.namespaces.files_in(language, namespace).to_vec();
            return files.into_iter().find_map(|file| self.in_file(file, name));
        }
        let inside = self.linker.namespaces.files_in(language, namespace);
        let defining = self.linker.namespaces.with(language, Role::Defines, name);
        self.owe(defining.len() / 8);
        let files = defining.iter().copied().filter(|file| inside.binary_search(file).is_ok());
        let files = self.nearest_first(from, files.collect());
        let defines = |kind| match kind {
            DefinitionKind::Part => language == Language::CSharp,
            other => other != DefinitionKind::Import,
        };
        let found = files
            .into_iter()
            .find(|&file| self.definitions_named(file, name).iter().any(|it| defines(it.kind)))?;
        Some(Place::Defined(found, name))
    }

    /// Runs a Go package's `init` functions, once.
    pub(super) fn initialise_package(&mut self, from: u32, namespace: &'a str) {
        if self.language_of(from) != Language::Go
            || !self.has_fuel()
            || !self.linker.initialised.insert(namespace)
        {
            return;
        }
        for file in self.files_for(from, Role::Defines, INITIALISER) {
            if self.linker.namespaces.own(file).iter().any(|own| own == namespace) {
                self.defined(file, INITIALISER);
            }
        }
    }

    fn opened(&mut self, file: u32) -> &'a [Value<'a>] {
        if let Some(&known) = self.linker.opened.get(&file) {
            return known;
        }
        if !self.has_fuel() {
            return &[];
        }
        // While they are evaluated, the file has none.
        self.linker.opened.insert(file, &[]);
        self.linker.sought.push((file, "*"));
        let all = self.modules.parse(file).opened.iter();
        let values: Vec<_> =
            all.map(|expr| self.once_in(file, 0, |this| this.eval(expr))).collect();
        self.linker.sought.pop();
        let values = self.arena.alloc_slice_copy(&values);
        self.linker.opened.insert(file, values);
        values
    }

    /// What the repository defines under a name in the namespaces and classes that a file opens.
    pub(super) fn in_opened(&mut self, file: u32, name: &'a str) -> Option<Place<'a>> {
        let opened = self.opened(file);
        if self.linker.sought.iter().filter(|&&sought| sought == (file, name)).count() > 1 {
            return None;
        }
        self.linker.sought.extend([(file, name); 2]);
        let found = opened.iter().find_map(|&opened| match opened {
            Value::Namespace(&namespace) => self.exported(file, namespace, name),
            Value::Object(_) if self.declares(opened, name) => {
                Some(Place::Fixed(self.member(opened, name)))
            }
            _ => None,
        });
        self.linker.sought.truncate(self.linker.sought.len() - 2);
        found
    }

    /// A Rust module passes on what it opens.
    fn exported(&mut self, from: u32, namespace: &'a str, name: &'a str) -> Option<Place<'a>> {
        self.in_namespace(from, namespace, name).or_else(|| {
            let files = self.linker.namespaces.files_in(Language::Rust, namespace).to_vec();
            files.into_iter().find_map(|file| {
                self.in_opened(file, name)
                    .or_else(|| self.typed_by_import(file, name).map(Place::Fixed))
            })
        })
    }

    fn opened_libraries(&mut self, file: u32) -> Vec<Value<'a>> {
        let language = self.language_of(file);
        let libraries = self.opened(file).iter().filter_map(|&opened| match opened {
            Value::Namespace(name) if self.linker.namespaces.find(language, name).is_none() => {
                Some(self.library_at(language, name))
            }
            Value::Library(_) => Some(opened),
            _ => None,
        });
        libraries.collect()
    }

    /// A name that the knowledge files list for a library which the file opens.
    pub(super) fn typed_by_import(&mut self, file: u32, name: &'a str) -> Option<Value<'a>> {
        let owner = self.opened_libraries(file).into_iter().find(|&opened| {
            let Value::Library(library) = opened else { return false };
            self.paths[library.path].library.is_some_and(|it| it.types.matches(name))
                || !name.starts_with(char::is_uppercase) && self.is_known_member(opened, name)
        })?;
        Some(self.member(owner, name))
    }

    /// With just one library open, a type that is nowhere else is that library's. C# has others
    /// open that its files do not name, so there only a team's own counts.
    pub(super) fn only_opened_library(&mut self, file: u32) -> Option<Value<'a>> {
        let mut opened = self.opened_libraries(file);
        if self.language_of(file) == Language::CSharp {
            opened.retain(|it| matches!(it, Value::Library(it) if self.survey.libraries.own_named(self.paths[it.path].package).is_some()));
        }
        opened.pop().filter(|_| opened.is_empty())
    }

    /// The first name of a path that is written out in full.
    pub(super) fn root_named(&mut self, file: u32, name: &'a str) -> Option<Value<'a>> {
        let language = self.language_of(file);
        match language {
            Language::Go => None,
            Language::Rust => {
                name.starts_with(char::is_lowercase).then(|| self.root_namespace(file, name))
            }
            _ => {
                let seen = self.linker.namespaces.seen_from(file).into_iter();
                let outer =
                    seen.filter(|_| language == Language::CSharp).map(|it| format!("{it}.{name}"));
                let found =
                    outer.chain([name.to_owned()]).find(|it| self.is_namespace(language, it))?;
                Some(self.namespace(self.arena.alloc_str(&found)))
            }
        }
    }

    fn is_namespace(&self, language: Language, name: &str) -> bool {
        self.linker.namespaces.has(language, name)
            || self.survey.libraries.has_namespace(language, name)
    }

    /// What an import's first name means.
    pub(in crate::eval) fn root_namespace(&mut self, file: u32, specifier: &'a str) -> Value<'a> {
        let language = self.language_of(file);
        match self.linker.namespaces.resolve(file, specifier) {
            Some(own) => self.namespace(own),
            None if matches!(language, Language::Go | Language::Rust) => {
                self.library_root(language, specifier)
            }
            None => self.namespace(specifier),
        }
    }

    /// The longest start of a dotted name that is a library's namespace.
    fn known_start(&self, language: Language, name: &'a str) -> Option<&'a str> {
        let starts = name.rmatch_indices('.').map(|(end, _)| &name[..end]);
        std::iter::once(name)
            .chain(starts)
            .find(|it| self.survey.libraries.get(language, it).is_some())
    }

    fn library_at(&mut self, language: Language, name: &'a str) -> Value<'a> {
        self.library_root(language, self.known_start(language, name).unwrap_or(name))
    }

    pub(in crate::eval) fn namespace_member(
        &mut self,
        namespace: &'a str,
        name: &'a str,
    ) -> Value<'a> {
        let place = self.namespace_place(namespace, name);
        place.map_or(Value::UNKNOWN, |place| self.read(place))
    }

    pub(in crate::eval) fn set_namespace_member(
        &mut self,
        namespace: &'a str,
        name: &'a str,
        value: Value<'a>,
    ) {
        let place = self.namespace_place(namespace, name);
        self.write(place, value);
    }

    fn namespace_place(&mut self, namespace: &'a str, name: &'a str) -> Option<Place<'a>> {
        let (file, language) = (self.frame.file, self.language());
        self.initialise_package(file, namespace);
        self.remembered((file, Some(namespace), name), |this| {
            if let Some(place) =
                this.exported(file, namespace, name).filter(|_| name != INITIALISER)
            {
                return Some(place);
            }
            if matches!(language, Language::Go | Language::Rust) {
                let inner = this.linker.namespaces.inside(language, namespace, name)?;
                return Some(Place::Fixed(this.namespace(inner)));
            }
            let inner = format!("{namespace}.{name}");
            // A JVM package is written in lower case, which tells where an unknown library's name ends.
            let is_package = language != Language::CSharp
                && name.starts_with(char::is_lowercase)
                && this.known_start(language, namespace).is_none();
            if is_package || this.is_namespace(language, &inner) {
                return Some(Place::Fixed(this.namespace(this.arena.alloc_str(&inner))));
            }
            let library = this.library_at(language, namespace);
            Some(Place::Fixed(this.member(library, name)))
        })
    }

    /// The repository's functions that can be called as a method with this name.
    pub(super) fn extension(&mut self, name: &'a str) -> Option<Value<'a>> {
        let from = self.frame.file;
        let place = self.remembered((from, Some("<extension>"), name), |this| {
            let package = this.survey.package_of(from);
            let is_by_method = matches!(this.language_of(from), Language::Go | Language::Rust);
            let mut found =
                if is_by_method { this.foreign_methods(from, name) } else { Vec::new() };
            for file in this.files_for(from, Role::Extension, name) {
                let is_seen = this.survey.packages.depends(package, this.survey.package_of(file));
                if is_seen
                    && found.len() < super::heirs::MAX_HEIRS
                    && this
                        .definitions_named(file, name)
                        .iter()
                        .any(|it| it.kind == DefinitionKind::Extension)
                {
                    found.push(this.defined(file, name));
                }
            }
            (!found.is_empty()).then(|| Place::Fixed(this.join_all(found)))
        });
        place.map(|place| self.read(place))
    }
}
