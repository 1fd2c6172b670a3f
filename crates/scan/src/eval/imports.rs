//! Running a file's top level, and the names that pass between files.

use super::heap::Kind;
use super::scopes::ScopeId;
use super::value::Value;
use super::{Evaluator, Frame};
use crate::effects::HOLE;
use crate::knowledge::{GLOBALS, KNOWLEDGE, package_of};
use offramp_syntax::ir::{self, Binding};
use offramp_syntax::{Language, Resolution, parent_folder};

impl<'a> Evaluator<'a> {
    /// Runs a file's top level, once.
    pub fn load(&mut self, file: u32) -> ScopeId {
        if let Some(scope) = self.modules.scope(file) {
            return scope;
        }
        let syntax = self.modules.parse(file);
        let mut scope = 0;
        let run = self.start_up(file, |this| {
            scope = this.open_scope(0);
            this.scopes[scope as usize].is_captured = true;
            this.modules.states[file as usize].scope = Some(scope);
            this.frame = Frame::new(file, scope, this.frame.node);
            if syntax.exports.is_some_and(<[_]>::is_empty) && syntax.star_imports.is_empty() {
                let exports = Value::Object(this.allocate(Kind::Record, this.site(0)));
                let module = this.record(&[("exports", exports)], this.site(0));
                this.declare("exports", exports);
                this.declare("module", Value::Object(module));
            }
            this.run(syntax.body);
            Value::Never
        });
        self.modules.states[file as usize].is_cut_short = run.is_cut_short;
        scope
    }

    /// Runs code as if it stood at the top level of a file.
    pub(super) fn in_module<T>(&mut self, file: u32, code: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.load(file);
        let inner = Frame { own_scope: ScopeId::MAX, ..Frame::new(file, scope, self.frame.node) };
        let outer = std::mem::replace(&mut self.frame, inner);
        let result = code(self);
        self.frame = outer;
        result
    }

    fn module_named(&mut self, importer: u32, specifier: &'a str) -> Value<'a> {
        match self.modules.resolve(importer, specifier) {
            Resolution::Library => {
                let language = self.survey.files[importer as usize].language;
                let name = KNOWLEDGE
                    .republished(language, specifier)
                    .unwrap_or(package_of(language, specifier));
                let package = self.library_root(language, name);
                let inner = specifier.split('.').skip(1).filter(|_| language == Language::Python);
                inner.fold(package, |outer, name| self.member(outer, name))
            }
            // An SDK's own tests and examples import it by its path.
            Resolution::File(file) if let Some(sdk) = self.survey.sdk_of(file) => {
                self.library_root(self.survey.files[file].language, sdk)
            }
            Resolution::Missing if specifier.ends_with(".json") => Value::DATA,
            found => self.module_value(found),
        }
    }

    fn module_value(&mut self, found: Resolution<'a>) -> Value<'a> {
        match found {
            Resolution::File(file) => Value::Module(file as u32),
            Resolution::Folder(folder) => Value::Folder(self.arena.alloc(folder)),
            Resolution::Library | Resolution::Missing => Value::UNKNOWN,
        }
    }

    pub(super) fn import(&mut self, importer: u32, import: &'a ir::Import<'a>) -> Value<'a> {
        if self.survey.files[importer as usize].language.is_compiled() {
            return self.root_namespace(importer, import.module);
        }
        let module = self.module_named(importer, import.module);
        let value = match (import.name, module) {
            (None, _) | (Some("default"), Value::Library(_)) => module,
            (Some(name), _) => self.member(module, name),
        };
        if let Value::Module(file) = value {
            self.load(file);
        }
        value
    }

    /// `require`, `import()` and `import_module`.
    pub(super) fn load_named(&mut self, name: Value<'a>) -> Value<'a> {
        self.for_options(name, |this, name| match name {
            Value::Text(text) if !text.value.contains(HOLE) => {
                match this.module_named(this.frame.file, text.value) {
                    module @ Value::Module(file) => this.common_js_exports(file).unwrap_or(module),
                    other => other,
                }
            }
            _ => Value::UNKNOWN,
        })
    }

    fn common_js_exports(&mut self, file: u32) -> Option<Value<'a>> {
        let scope = self.load(file);
        self.modules.syntax(file).exports.filter(|exports| exports.is_empty())?;
        let (_, Value::Object(module)) = self.variable_in("module", scope)? else { return None };
        self.object(module).field("exports")
    }

    pub(super) fn submodule(&mut self, folder: &str, name: &str) -> Option<Value<'a>> {
        let found = self.modules.layout.submodule(folder, name)?;
        Some(self.module_value(found))
    }

    pub(super) fn export(&mut self, file: u32, name: &'a str) -> Option<Value<'a>> {
        let is_cycle = self.modules.sought.contains(&(file, name));
        self.modules.sought.push((file, name));
        let own = if is_cycle || !self.descend() {
            None
        } else {
            let value = self.own_export(file, name).or_else(|| self.starred(file, name));
            self.ascend();
            value
        };
        self.modules.sought.pop();
        let path = &self.survey.files[file as usize].path;
        own.or_else(|| {
            path.ends_with("__init__.py").then(|| self.submodule(parent_folder(path), name))?
        })
    }

    fn own_export(&mut self, file: u32, name: &'a str) -> Option<Value<'a>> {
        let scope = self.load(file);
        if let Some(exports) = self.common_js_exports(file) {
            return Some(if name == "default" { exports } else { self.member(exports, name) })
                .filter(|value| !value.is_absent());
        }
        match self.modules.syntax(file).exports {
            Some(exports) => {
                let (_, expr) = exports.iter().find(|(exported, _)| *exported == name)?;
                match expr {
                    ir::Expr::Name(local) => self.top_level(file, scope, local),
                    _ => Some(self.in_module(file, |this| this.eval(expr))),
                }
            }
            None => self.top_level(file, scope, name),
        }
    }

    fn top_level(&mut self, file: u32, scope: ScopeId, name: &str) -> Option<Value<'a>> {
        let (_, value) = self.variable_in(name, scope)?;
        Some(self.loosen_if_reassigned(value, file, name))
    }

    /// A name that comes through `export *` or `import *`. Files that do not spell it are not parsed for it.
    fn starred(&mut self, file: u32, name: &'a str) -> Option<Value<'a>> {
        let mut library = None;
        for &specifier in self.modules.syntax(file).star_imports {
            match self.module_named(file, specifier) {
                Value::Module(other) => {
                    let text = self.survey.files[other as usize].text.as_bytes();
                    let may_have_it = [name, "export *", "import *"]
                        .iter()
                        .any(|word| memchr::memmem::find(text, word.as_bytes()).is_some());
                    if let Some(value) = may_have_it.then(|| self.export(other, name)).flatten() {
                        return Some(value);
                    }
                }
                found @ Value::Library(_) => library = Some(found),
                _ => {}
            }
        }
        library.map(|library| self.member(library, name))
    }

    pub(super) fn exports(&mut self, file: u32) -> Vec<(&'a str, Value<'a>)> {
        if let Some(exports) = self.common_js_exports(file) {
            return self.entries(exports).0;
        }
        let mut names = Vec::new();
        self.export_names(file, &mut names, &mut Vec::new());
        names.into_iter().filter_map(|name| Some((name, self.export(file, name)?))).collect()
    }

    fn export_names(&mut self, file: u32, names: &mut Vec<&'a str>, seen: &mut Vec<u32>) {
        if seen.contains(&file) {
            return;
        }
        seen.push(file);
        let scope = self.load(file);
        let syntax = self.modules.syntax(file);
        match syntax.exports {
            Some(exports) => names.extend(exports.iter().map(|(name, _)| *name)),
            None => {
                names.extend(self.scopes[scope as usize].variables.iter().map(|(name, _)| *name))
            }
        }
        for &specifier in syntax.star_imports {
            if let Value::Module(other) = self.module_named(file, specifier) {
                self.export_names(other, names, seen);
            }
        }
    }

    pub(super) fn set_export(&mut self, file: u32, name: &'a str, value: Value<'a>) {
        self.in_module(file, |this| this.set_variable(name, Binding::Existing, value));
    }

    /// A name that no scope binds.
    pub(super) fn global(&mut self, name: &'a str) -> Value<'a> {
        let (file, language) = (self.frame.file, self.language());
        let globals = self.library_root(language, GLOBALS);
        let global = self.member(globals, name);
        let is_builtin = match global {
            Value::Library(library) => self.paths[library.path].is_known(),
            _ => true,
        };
        match language {
            _ if is_builtin => global,
            Language::Python => self.starred(file, name).unwrap_or(Value::UNKNOWN),
            _ => Value::UNKNOWN,
        }
    }
}
