//! Runs the intermediate form on abstract values, and records what the code would do.
//!
//! It is an interpreter that takes both ways where it cannot decide. Whatever is constant stays
//! constant, so a helper's effect follows from each caller's arguments and a branch on a known
//! name selects that name's code.

mod arguments;
mod assignments;
mod barren;
mod branches;
mod builtins;
mod callbacks;
mod calls;
mod classes;
mod compiled;
mod conditions;
mod construction;
mod contents;
mod costly;
mod detours;
mod expressions;
pub mod found;
mod functions;
mod heap;
mod imports;
mod instances;
mod library;
mod loops;
mod members;
mod modules;
mod plain;
pub mod purpose;
mod refusals;
pub mod repetition;
mod rivals;
mod scopes;
mod statements;
mod summaries;
mod taint;
pub mod trace;
mod types;
mod unions;
mod untraced;
pub mod value;

use std::cell::Cell;

use bumpalo::Bump;
use offramp_model::{Effect, Location, Progress};
use offramp_syntax::Language;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::effects::Judged;
use crate::knowledge::Paths;
use crate::survey::Survey;
pub use arguments::Arguments;
use branches::Branching;
pub use calls::At;
use compiled::Linker;
use found::Found;
use heap::{Object, ObjectId};
use modules::Modules;
use repetition::Times;
use scopes::{Scope, ScopeId};
use summaries::Summaries;
use trace::{NodeId, Trace};
use value::{RecentValues, Site, Taint, Value};

/// Steps that one origin, or one piece of start-up, may take.
const FUEL: u32 = 600_000;
/// Steps for finding the names that a dispatcher compares, or how a host reviews.
const SOUNDING_FUEL: u32 = 100_000;
/// Once all the origins together have taken this many, each further one gets only a few.
const AMPLE_STEPS: u64 = 25_000_000;
const SCARCE_FUEL: u32 = 20_000;
/// How deep the evaluator itself may recurse, which its thread's stack is sized for.
const MAX_DEPTH: u32 = 6_000;

pub struct Evaluator<'a> {
    arena: &'a Bump,
    recent: RecentValues<'a>,
    pub survey: &'a Survey,
    progress: &'a Progress,
    pub modules: Modules<'a>,
    linker: Linker<'a>,
    paths: Paths<'a>,
    heap: Vec<Object<'a>>,
    scopes: Vec<Scope<'a>>,
    /// The memory of scopes that have ended.
    spare_variables: Vec<Vec<(&'a str, Value<'a>)>>,
    frame: Frame<'a>,
    stack: Vec<functions::Running<'a>>,
    branching: Branching<'a>,
    summaries: Summaries<'a>,
    /// What stands in for an instance of each class that is only known by its type.
    instances: FxHashMap<ObjectId, classes::Instances>,
    definitions: untraced::Definitions<'a>,
    patterns: FxHashMap<&'a str, Option<regex_lite::Regex>>,
    indirections: builtins::Indirections<'a>,
    pub trace: Trace<'a>,
    pub found: Found<'a>,
    /// A request is being served, as opposed to the program starting up.
    serving: bool,
    served_origin: Option<usize>,
    /// The first object and scope that the request made.
    request_start: (ObjectId, ScopeId),
    /// The functions around this place take every branch, whatever their conditions.
    sought: Option<Site>,
    /// The tool that the model picks in this run, and the generations that it picks it in.
    pick: Option<(Taint, &'a str)>,
    /// The names that a [`Value::Probe`] was compared with.
    pub probed: Vec<(Taint, &'a str)>,
    pub detours: detours::Detours,
    /// A hash of each function with what it has been given.
    calls_at_start_up: FxHashSet<u64>,
    fuel: u32,
    pub start_up_steps: u64,
    served_steps: u64,
    /// The fuel that the running call may not touch.
    reserve: u32,
    /// Work done where fuel cannot be spent, in quarters of a step.
    owed: Cell<usize>,
    depth: u32,
}

/// One run of a function or of a module's top level.
#[derive(Clone, Copy)]
struct Frame<'a> {
    file: u32,
    scope: ScopeId,
    /// The first scope that belongs to it.
    own_scope: ScopeId,
    node: NodeId,
    /// What has decided that this code runs.
    control: Taint,
    /// How often the loops around this code run it.
    times: Times,
    /// The requests to a model that a run which comes here has not made.
    rivals: &'a [Site],
    /// The call being made rests on a guess.
    guessing: bool,
    returned: Value<'a>,
    yielded: Option<ObjectId>,
    /// It has put a service into shared state.
    has_installed: bool,
}

/// What a run gave and did.
pub struct Run<'a> {
    pub result: Value<'a>,
    pub node: NodeId,
    pub is_cut_short: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(arena: &'a Bump, survey: &'a Survey, progress: &'a Progress) -> Self {
        let mut trace = Trace::default();
        Self {
            arena,
            recent: RecentValues::new(arena),
            survey,
            progress,
            modules: Modules::new(arena, survey),
            linker: Linker::new(survey),
            paths: Paths::new(&survey.libraries),
            heap: Vec::new(),
            scopes: vec![Scope::default()],
            spare_variables: Vec::new(),
            frame: Frame::new(0, 0, trace.open()),
            stack: Vec::new(),
            branching: Branching::default(),
            summaries: Summaries::default(),
            instances: FxHashMap::default(),
            definitions: untraced::Definitions::default(),
            patterns: FxHashMap::default(),
            indirections: builtins::Indirections::default(),
            trace,
            found: Found::default(),
            serving: false,
            served_origin: None,
            request_start: (0, 0),
            sought: None,
            pick: None,
            probed: Vec::new(),
            detours: detours::Detours::default(),
            calls_at_start_up: FxHashSet::default(),
            fuel: 0,
            start_up_steps: 0,
            served_steps: 0,
            reserve: 0,
            owed: Cell::new(0),
            depth: 0,
        }
    }

    /// Forgets all that has run, but parses nothing again.
    pub fn afresh(self) -> Self {
        Self {
            modules: self.modules.unloaded(),
            ..Self::new(self.arena, self.survey, self.progress)
        }
    }

    /// Runs start-up code. What it builds lasts, and every origin shares it.
    pub fn start_up(&mut self, file: u32, code: impl FnOnce(&mut Self) -> Value<'a>) -> Run<'a> {
        let (first_object, first_scope) = (self.heap.len(), self.scopes.len());
        let run = self.detached(file, false, code);
        self.heap[first_object..].iter_mut().for_each(|object| object.is_shared = true);
        self.scopes[first_scope..].iter_mut().for_each(|scope| scope.is_shared = true);
        run
    }

    /// Runs code as a request would, with the model picking the tool `pick`.
    pub fn serve(
        &mut self,
        file: u32,
        origin: Option<usize>,
        pick: Option<(Taint, &'a str)>,
        code: impl FnOnce(&mut Self) -> Value<'a>,
    ) -> Run<'a> {
        (self.served_origin, self.pick) = (origin, pick);
        self.request_start = (self.heap.len() as ObjectId, self.scopes.len() as ScopeId);
        self.probed.clear();
        self.found.generations_run = 0;
        self.detached(file, true, code)
    }

    /// Serves a request of which only the first part matters.
    pub fn sound(&mut self, file: u32, code: impl FnOnce(&mut Self) -> Value<'a>) -> Run<'a> {
        self.serve(file, None, None, |this| {
            this.reserve = this.fuel.saturating_sub(SOUNDING_FUEL);
            code(this)
        })
    }

    /// Counts work that was done on a request's trace.
    pub fn charge(&mut self, steps: usize) {
        self.served_steps += steps as u64;
    }

    pub fn is_exhausted(&self) -> bool {
        self.served_steps > AMPLE_STEPS
    }

    pub fn taking_every_branch(&mut self, around: Site, code: impl FnOnce(&mut Self)) {
        self.sought = Some(around);
        self.summaries.forget();
        code(self);
        self.sought = None;
    }

    /// Runs code on its own, so that whatever set it off neither pays nor answers for it.
    fn detached(
        &mut self,
        file: u32,
        serving: bool,
        code: impl FnOnce(&mut Self) -> Value<'a>,
    ) -> Run<'a> {
        let node = self.trace.open();
        let allowed = match self.progress.is_cancelled() {
            true => 0,
            false if serving && self.is_exhausted() => SCARCE_FUEL,
            false => FUEL,
        };
        let fuel = std::mem::replace(&mut self.fuel, allowed);
        let frame = std::mem::replace(&mut self.frame, Frame::new(file, 0, node));
        let stack = std::mem::take(&mut self.stack);
        let serving = std::mem::replace(&mut self.serving, serving);
        let (footprint, reserve) = (self.summaries.footprint, std::mem::take(&mut self.reserve));
        let result = code(self);
        let is_cut_short = self.fuel == 0 || self.serving && !self.has_fuel();
        let steps = if self.serving { &mut self.served_steps } else { &mut self.start_up_steps };
        *steps += u64::from(allowed - self.fuel);
        (self.summaries.footprint, self.reserve) = (footprint, reserve);
        (self.fuel, self.frame, self.stack, self.serving) = (fuel, frame, stack, serving);
        Run { result, node, is_cut_short }
    }

    /// False when a bound is hit. Otherwise call [`Self::ascend`] afterwards.
    fn descend(&mut self) -> bool {
        let owed = self.owed.take() / 4;
        self.spend(if self.depth < MAX_DEPTH { 1 + owed } else { FUEL as usize });
        self.depth += u32::from(self.has_fuel());
        self.has_fuel()
    }

    fn has_fuel(&self) -> bool {
        self.fuel > self.reserve
    }

    fn ascend(&mut self) {
        self.depth -= 1;
    }

    fn owe(&self, work: usize) {
        self.owed.set(self.owed.get() + work);
    }

    fn spend(&mut self, steps: usize) {
        self.fuel = self.fuel.saturating_sub(steps as u32).max(self.reserve);
    }

    pub fn package_of(&self, library: value::Library) -> &'a str {
        self.paths[library.path].package
    }

    pub fn location(&self, site: Site) -> Location {
        self.survey.files[site.file as usize].location(site.offset)
    }

    fn language(&self) -> Language {
        self.survey.files[self.frame.file as usize].language
    }

    fn site(&self, offset: u32) -> Site {
        Site { file: self.frame.file, offset }
    }

    fn unknown_effect(&mut self, label: String, arguments: &Arguments<'a>, at: At<'a>) {
        self.act(Judged::new(Effect::Unknown, label), Taint::NONE, arguments, at);
    }
}

impl Frame<'_> {
    fn new(file: u32, scope: ScopeId, node: NodeId) -> Self {
        Self {
            file,
            scope,
            own_scope: scope,
            node,
            control: Taint::NONE,
            times: Times::ONCE,
            rivals: &[],
            guessing: false,
            returned: Value::Never,
            yielded: None,
            has_installed: false,
        }
    }
}
