//! Start-up: running the code that builds servers, whoever it is that calls it.

use offramp_model::{OriginKind, Scope};
use offramp_syntax::ir::CONSTRUCTOR;
use rustc_hash::FxHashSet;

use crate::eval::found::Use;
use crate::eval::value::{Site, Value};
use crate::eval::{Arguments, At, Evaluator};
use crate::survey::{Callers, Mark, SourceFile, Survey};

/// How many callers up from a server or a registration the search for its real arguments goes.
const MAX_CLIMB: u32 = 3;
/// A use this close to a mark is the one that it marks.
const NEAR_BYTES: u32 = 80;

pub struct Discovery<'a> {
    callers: Callers<'a>,
    climbed: FxHashSet<(u32, &'a str)>,
    forced: FxHashSet<(u32, u32)>,
    /// Functions whose run hit the bound on work.
    pub cut_short: Vec<Site>,
    method_handlers_done: usize,
}

pub fn starting_files(survey: &Survey, scopes: &[Scope]) -> Vec<u32> {
    let is_start = |index: usize, file: &SourceFile| {
        !file.marks.is_empty() && scopes.contains(&file.scope) && survey.is_near_sdk(index)
    };
    let files = survey.files.iter().enumerate().filter(|(index, file)| is_start(*index, file));
    files.map(|(index, _)| index as u32).collect()
}

impl<'a> Discovery<'a> {
    pub fn start(evaluator: &mut Evaluator<'a>, files: &[u32]) -> Self {
        let mut discovery = Self {
            callers: Callers::new(evaluator.survey),
            climbed: FxHashSet::default(),
            forced: FxHashSet::default(),
            cut_short: Vec::new(),
            method_handlers_done: 0,
        };
        discovery.start_servers(evaluator, files);
        discovery.start_raw_servers(evaluator, files);
        discovery.list_origins(evaluator);
        discovery
    }

    fn start_servers(&mut self, evaluator: &mut Evaluator<'a>, files: &[u32]) {
        // Where a server is built comes first: from there, registrations get their real arguments.
        for mark in [Mark::Serves, Mark::Registers] {
            let mut sites = Vec::new();
            for site in marked(evaluator.survey, files, mark) {
                // Without an SDK's name in the file, the mark is as likely another library's.
                let levels =
                    match (evaluator.survey.files[site.file as usize].marks.mentions_sdk, mark) {
                        (true, _) => MAX_CLIMB,
                        (false, Mark::Serves) => 1,
                        (false, _) => 2,
                    };
                self.climb(evaluator, site, levels, &mut sites);
            }
            sites.into_iter().for_each(|site| self.run(evaluator, site));
        }
    }

    /// In a package where no SDK builds a server, looks for a server written without one.
    fn start_raw_servers(&mut self, evaluator: &mut Evaluator<'a>, files: &[u32]) {
        let survey = evaluator.survey;
        let package_of = |site: Site| survey.package_of(site.file);
        let found = &evaluator.found;
        let sites = found
            .servers
            .iter()
            .map(|server| server.site)
            .chain(found.method_handlers.iter().map(|it| it.handler.site));
        let served: FxHashSet<_> = sites.map(package_of).collect();
        for site in marked(survey, files, Mark::Dispatches)
            .filter(|&site| !served.contains(&package_of(site)))
        {
            let mut sites = Vec::new();
            self.climb(evaluator, site, 1, &mut sites);
            sites.into_iter().for_each(|site| self.run(evaluator, site));
            let function =
                evaluator.modules.functions_around(site).first().map(|function| function.index);
            if let Some(closure) = function
                .and_then(|function| evaluator.modules.function(site.file, function).closure)
            {
                evaluator.start_up(site.file, |evaluator| {
                    let entry = evaluator.as_entry(closure);
                    evaluator.add_raw_handler(entry, site);
                    entry
                });
            }
        }
    }

    /// Adds the origins of the handlers of whole methods that have been set since the last call.
    pub fn list_origins(&mut self, evaluator: &mut Evaluator<'a>) {
        evaluator.begin_lifespans();
        while self.method_handlers_done < evaluator.found.method_handlers.len() {
            super::method_handlers::add_origins(evaluator, self.method_handlers_done);
            self.method_handlers_done += 1;
        }
    }

    /// Where a registration's names could not be told, looks for what it would register.
    pub fn guess_unresolved_tools(&mut self, evaluator: &mut Evaluator<'a>) {
        let survey = evaluator.survey;
        let mut unresolved: Vec<_> =
            evaluator.found.registrations.values().flatten().copied().collect();
        // Names that took so long to find may well depend on settings, and not be all.
        if evaluator.detours.may_be_patient && unresolved.is_empty() {
            let tools =
                evaluator.found.origins.iter().filter(|origin| origin.kind == OriginKind::Tool);
            unresolved.extend(tools.map(|origin| origin.handler).next());
        }
        for handler in unresolved {
            let package = survey.package_of(handler.site.file);
            let near = (0..)
                .zip(&survey.files)
                .filter(|(_, file)| file.package == package && file.scope != Scope::Test);
            let near: Vec<_> = near.map(|(index, _)| index).collect();
            marked(survey, &near, Mark::Hints).for_each(|site| self.run(evaluator, site));
            evaluator.start_up(handler.site.file, |evaluator| {
                evaluator.add_tool_shaped_objects(handler.site, handler);
                Value::Never
            });
        }
    }

    pub fn run_unreached_uses(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        files: &[u32],
        marks: &[Mark],
    ) {
        for &mark in marks {
            for site in marked(evaluator.survey, files, mark) {
                self.run(evaluator, site);
                let is_found = |used: &Use<'a>| {
                    used.site.file == site.file
                        && used.site.offset.abs_diff(site.offset) < NEAR_BYTES
                };
                if mark == Mark::Samples && !evaluator.found.uses.iter().any(is_found) {
                    self.run_every_branch(evaluator, site);
                }
            }
        }
        evaluator.note_uncalled_clients();
    }

    /// The values that start-up gave may have led round a use that other values would reach.
    fn run_every_branch(&mut self, evaluator: &mut Evaluator<'a>, site: Site) {
        let around = evaluator.modules.functions_around(site);
        if around.first().is_some_and(|function| self.forced.insert((site.file, function.index))) {
            around
                .iter()
                .filter_map(|function| {
                    evaluator.modules.function(site.file, function.index).closure
                })
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|closure| evaluator.modules.function_of(closure).has_run = false);
            evaluator.taking_every_branch(site, |evaluator| self.run(evaluator, site));
        }
    }

    /// Runs each function around a site that has not run yet, outermost first.
    fn run(&mut self, evaluator: &mut Evaluator<'a>, site: Site) {
        evaluator.load(site.file);
        evaluator.declare_file(site.file);
        for function in evaluator.modules.functions_around(site).into_iter().rev() {
            let state = evaluator.modules.function(site.file, function.index);
            if let Some(closure) = state.closure.filter(|_| !state.has_run) {
                let run = evaluator.start_up(site.file, |evaluator| {
                    let entry = evaluator.as_entry(closure);
                    evaluator.call(entry, &Arguments::open(Value::UNKNOWN), At::of(site))
                });
                evaluator.modules.function_of(closure).has_run = true;
                self.cut_short.extend(run.is_cut_short.then_some(site));
            }
        }
    }

    /// Adds the places that call the code at a site, furthest first, and then the site itself.
    fn climb(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        site: Site,
        levels: u32,
        sites: &mut Vec<Site>,
    ) {
        evaluator.modules.parse(site.file);
        let around = evaluator.modules.functions_around(site);
        around.iter().for_each(|function| evaluator.mark_as_leading(site.file, function));
        if let Some(&function) = around.last().filter(|_| levels > 0) {
            let name = if function.name == CONSTRUCTOR { function.class } else { function.name };
            if !name.is_empty() && self.climbed.insert((site.file, name)) {
                // One that has run may still have other callers, as a wrapper for registering has.
                let levels = if evaluator.modules.function(site.file, function.index).has_run {
                    0
                } else {
                    levels - 1
                };
                for (file, offset) in self.callers.of(site.file, function, name) {
                    self.climb(evaluator, Site { file, offset }, levels, sites);
                }
            }
        }
        // A server in a class gets its tools from whoever builds the class.
        let mut methods = evaluator.modules.syntax(site.file).functions.iter().copied();
        let is_own = evaluator.survey.files[site.file as usize]
            .marks
            .of(Mark::Serves)
            .any(|offset| offset == site.offset);
        let method = around
            .last()
            .copied()
            .or_else(|| is_own.then(|| methods.find(|it| it.start > site.offset))?)
            .filter(|it| !it.class.is_empty());
        if let Some(method) = method.filter(|_| is_own && levels == MAX_CLIMB)
            && self.climbed.insert((site.file, method.class))
        {
            for (file, offset) in self.callers.of(site.file, method, method.class) {
                self.climb(evaluator, Site { file, offset }, 1, sites);
            }
        }
        sites.push(site);
    }
}

fn marked<'s>(survey: &'s Survey, files: &'s [u32], mark: Mark) -> impl Iterator<Item = Site> {
    files.iter().flat_map(move |&file| {
        survey.files[file as usize].marks.of(mark).map(move |offset| Site { file, offset })
    })
}
