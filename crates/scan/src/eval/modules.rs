//! What is known of each file and its functions. A file is parsed when it is first needed.

use bumpalo::Bump;
use offramp_syntax::ir::{self};
use offramp_syntax::{Fault, Layout, Parsed, Parser, Resolution, parent_folder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::barren::Barren;
use super::costly::Cost;
use super::purpose::Purpose;
use super::scopes::ScopeId;
use super::value::{Closure, Site};
use crate::knowledge::package_of;
use crate::survey::Survey;

const EMPTY: &ir::Module<'static> = &ir::Module {
    body: &[],
    functions: &[],
    exports: None,
    star_imports: &[],
    reassigned: &[],
    definitions: &[],
    opened: &[],
};

pub struct Modules<'a> {
    arena: &'a Bump,
    survey: &'a Survey,
    pub(super) layout: Layout<'a>,
    parser: Parser<'a>,
    pub(super) states: Vec<ModuleState<'a>>,
    resolved: FxHashMap<(&'a str, &'a str), Resolution<'a>>,
    /// The exports being looked up, since re-exports can form a cycle.
    pub(super) sought: Vec<(u32, &'a str)>,
    /// What any file parsed so far reassigns.
    pub reassigned: FxHashSet<&'a str>,
}

#[derive(Default)]
pub struct ModuleState<'a> {
    pub syntax: Option<&'a ir::Module<'a>>,
    /// Not `syntax` until it is needed, so that results do not depend on what was parsed ahead.
    ahead: Option<Parsed<'a>>,
    pub fault: Option<Fault>,
    /// Its top level hit the bound on work.
    pub is_cut_short: bool,
    pub(super) scope: Option<ScopeId>,
    functions: Vec<FunctionState<'a>>,
    by_start: Vec<&'a ir::Function<'a>>,
}

#[derive(Clone, Copy, Default)]
pub struct FunctionState<'a> {
    /// The latest closure made of it.
    pub closure: Option<&'a Closure<'a>>,
    pub purpose: Purpose,
    pub has_run: bool,
    /// How many of its runs have not ended.
    pub open_runs: u32,
    /// Its last run was too short to be worth remembering.
    pub is_slight: bool,
    pub is_long_detour: bool,
    pub barren: Barren<'a>,
    pub cost: Cost,
}

impl<'a> Modules<'a> {
    pub(super) fn new(arena: &'a Bump, survey: &'a Survey) -> Self {
        Self {
            arena,
            survey,
            layout: survey.layout(),
            parser: Parser::new(arena),
            states: survey.files.iter().map(|_| ModuleState::default()).collect(),
            resolved: FxHashMap::default(),
            sought: Vec::new(),
            reassigned: FxHashSet::default(),
        }
    }

    pub(super) fn unloaded(mut self) -> Self {
        for state in &mut self.states {
            (state.scope, state.is_cut_short) = (None, false);
            for function in &mut state.functions {
                *function = FunctionState { purpose: function.purpose, ..FunctionState::default() };
            }
        }
        self
    }

    pub fn keep(&mut self, parsed_ahead: Vec<(u32, Parsed<'a>)>) {
        for (file, parsed) in parsed_ahead {
            self.states[file as usize].ahead = Some(parsed);
        }
    }

    pub fn states(&self) -> &[ModuleState<'a>] {
        &self.states
    }

    pub fn syntax(&self, file: u32) -> &'a ir::Module<'a> {
        self.states[file as usize].syntax.unwrap_or(EMPTY)
    }

    pub fn parse(&mut self, file: u32) -> &'a ir::Module<'a> {
        let state = &mut self.states[file as usize];
        state.syntax.get_or_insert_with(|| {
            let source = &self.survey.files[file as usize];
            let parsed = state
                .ahead
                .take()
                .unwrap_or_else(|| self.parser.parse(source.language, &source.path, &source.text));
            self.reassigned.extend(parsed.module.reassigned);
            state.fault = parsed.fault;
            let state_of = |function: &&ir::Function<'a>| FunctionState {
                purpose: Purpose::of(function, &source.path),
                ..FunctionState::default()
            };
            state.functions = parsed.module.functions.iter().map(state_of).collect();
            state.by_start = parsed.module.functions.to_vec();
            state.by_start.sort_by_key(|function| function.start);
            self.arena.alloc(parsed.module)
        })
    }

    /// The functions around a place in a file that has been parsed, innermost first.
    pub fn functions_around(&self, site: Site) -> Vec<&'a ir::Function<'a>> {
        let functions = self.syntax(site.file).functions;
        let by_start = &self.states[site.file as usize].by_start;
        let started = by_start.partition_point(|function| function.start <= site.offset);
        let latest = started.checked_sub(1).map(|at| by_start[at]);
        std::iter::successors(latest, |function| Some(functions[function.parent? as usize]))
            .skip_while(|function| !(function.start..function.end).contains(&site.offset))
            .collect()
    }

    pub fn function(&self, file: u32, index: u32) -> &FunctionState<'a> {
        &self.states[file as usize].functions[index as usize]
    }

    pub fn purpose_of(&self, closure: &Closure<'_>) -> Purpose {
        self.states[closure.file as usize].functions[closure.function.index as usize].purpose
    }

    pub fn is_loaded(&self, file: u32) -> bool {
        self.scope(file).is_some()
    }

    pub(super) fn scope(&self, file: u32) -> Option<ScopeId> {
        self.states[file as usize].scope
    }

    pub fn function_of(&mut self, closure: &Closure<'a>) -> &mut FunctionState<'a> {
        &mut self.states[closure.file as usize].functions[closure.function.index as usize]
    }

    pub(super) fn resolve(&mut self, file: u32, specifier: &'a str) -> Resolution<'a> {
        let importer = &self.survey.files[file as usize];
        let key = (parent_folder(&importer.path), specifier);
        let found = *self.resolved.entry(key).or_insert_with(|| {
            let (language, libraries) = (importer.language, &self.survey.libraries);
            let package = package_of(language, specifier);
            if libraries.is_opaque(language, package) {
                return Resolution::Library;
            }
            let is_known = libraries.get(language, package).is_some();
            self.layout.resolve(language, &importer.path, specifier, is_known)
        });
        // `import redis` in a file called redis.py means the library.
        let is_package = importer.path.ends_with("__init__.py");
        if found == Resolution::File(file as usize) && !specifier.starts_with('.') && !is_package {
            Resolution::Library
        } else {
            found
        }
    }
}
