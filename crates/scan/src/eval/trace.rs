//! What a run did: a graph with a node for each call that did anything.

use std::hash::{BuildHasher, Hash, Hasher};

use offramp_model::Effect;
use offramp_model::code::Request;
use offramp_syntax::ir;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::purpose::Purpose;
use super::repetition::Times;
use super::value::{Closure, Site, Taint};
use super::{Arguments, At, Evaluator, Frame};
use crate::effects::Judged;
use crate::knowledge::schema::{Checks, Note};

pub type NodeId = u32;

#[derive(Default)]
pub struct Trace<'a> {
    nodes: Vec<Vec<Event<'a>>>,
    /// The most that each node does, with all that it calls.
    reach: Vec<Reach>,
    /// The closed nodes, by a hash of their events.
    closed: FxHashMap<u64, NodeId>,
    /// The nodes that call themselves, at some remove.
    pub recursive: FxHashSet<NodeId>,
    /// Pairs of calls that ask a model, of which the first rules out the second.
    pub rivals: FxHashSet<(Site, Site)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Reads,
    /// It logs, asks the user or branches on a model's text.
    Tells,
    /// It has an effect that is not known.
    Unsure,
    Acts,
    AsksModel,
}

pub const CUT_SHORT: &str = "more code than the analysis follows";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Event<'a> {
    pub site: Site,
    /// What decided, within its own function, that it happens.
    pub control: Taint,
    pub is_guess: bool,
    /// How often the loops of its own function repeat it.
    pub times: Times,
    pub kind: EventKind<'a>,
}

#[derive(Clone, Copy)]
pub enum EventKind<'a> {
    Call {
        callee: &'a Closure<'a>,
        purpose: Purpose,
        node: NodeId,
    },
    /// A library runs this tool when the model picks it in one of these generations.
    NestedTool {
        generation: Taint,
        name: &'a str,
        node: NodeId,
        is_origin: bool,
    },
    Act(&'a Act<'a>),
    Use(&'a UseEvent<'a>),
    /// The request of this use waits for an answer that carries this taint.
    Awaits {
        used: usize,
        answer: Taint,
    },
    /// A decision depends on this.
    Branch(Taint),
    ReplacesArguments(Taint),
    Remark(Remark),
}

/// What code does that is no effect, but bears on how safely it uses a model.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Remark {
    Noted(Note),
    ChecksCapability,
    /// A loop goes round again when a request to a model has failed.
    Retries,
    SendsState,
    /// The state comes out of code that was not followed.
    SendsOpaqueState,
    ComparesState,
    LimitsState(Times),
}

pub struct Act<'a> {
    pub effect: Effect,
    pub label: &'a str,
    pub call: Option<&'a ir::Call<'a>>,
    /// A hash of the text that it was given, such as a URL, so that one helper's writes can be told apart.
    pub target: u64,
    /// Where its arguments came from.
    pub data: Taint,
}

#[derive(Default)]
pub struct UseEvent<'a> {
    /// Index into the uses found.
    pub used: usize,
    pub request: Request,
    pub offered: &'a [(&'a str, Site)],
    /// It offers more tools, which could not be told.
    pub has_untold_tools: bool,
    pub prompt: Taint,
    pub checks: Checks,
    pub can_be_stopped: bool,
    /// The rounds of the tool loop, where the library runs it.
    pub library_rounds: Option<Times>,
    /// The code sets no limit of its own on those.
    pub is_library_default: bool,
}

/// What tells one kind of event from another.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Call(*const ir::Function<'a>, NodeId),
    NestedTool(Taint, &'a str, NodeId),
    Act(Effect, &'a str, u64, Taint),
    Use(*const UseEvent<'a>),
    Awaits(usize, Taint),
    Branch(Taint),
    ReplacesArguments(Taint),
    Remark(Remark),
}

impl<'a> EventKind<'a> {
    fn identity(&self) -> Identity<'a> {
        match *self {
            Self::Call { callee, node, .. } => Identity::Call(callee.function, node),
            Self::NestedTool { generation, name, node, .. } => {
                Identity::NestedTool(generation, name, node)
            }
            Self::Act(act) => Identity::Act(act.effect, act.label, act.target, act.data),
            Self::Use(event) => Identity::Use(event),
            Self::Awaits { used, answer } => Identity::Awaits(used, answer),
            Self::Branch(taint) => Identity::Branch(taint),
            Self::ReplacesArguments(taint) => Identity::ReplacesArguments(taint),
            Self::Remark(remark) => Identity::Remark(remark),
        }
    }
}

impl PartialEq for EventKind<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for EventKind<'_> {}

impl Hash for EventKind<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl<'a> Trace<'a> {
    pub fn events(&self, node: NodeId) -> &[Event<'a>] {
        &self.nodes[node as usize]
    }

    pub(super) fn is_harmless(&self, node: NodeId) -> bool {
        self.reach[node as usize] <= Reach::Tells
    }

    pub fn only_reads(&self, node: NodeId) -> bool {
        self.reach[node as usize] == Reach::Reads
    }

    pub(super) fn has_acted(&self, node: NodeId) -> bool {
        self.reach[node as usize] >= Reach::Acts
    }

    pub fn asks_a_model(&self, node: NodeId) -> bool {
        self.reach[node as usize] == Reach::AsksModel
    }

    pub(super) fn leads_to_model(&self, event: &Event<'a>) -> bool {
        matches!(event.kind, EventKind::Use(_)) || self.reach_of(event.kind) == Reach::AsksModel
    }

    fn reach_of(&self, kind: EventKind<'a>) -> Reach {
        match kind {
            EventKind::Call { purpose, node, .. } if purpose.is_logging() => {
                self.reach[node as usize].min(Reach::Tells)
            }
            EventKind::Call { node, .. } => self.reach[node as usize],
            EventKind::NestedTool { node, .. } => self.reach[node as usize].max(Reach::Acts),
            EventKind::Act(act) if act.effect <= Effect::Read => Reach::Reads,
            EventKind::Act(act) if act.effect == Effect::Unknown => Reach::Unsure,
            EventKind::Use(_) | EventKind::Branch(_) | EventKind::Remark(_) => Reach::Tells,
            EventKind::Act(_) | EventKind::Awaits { .. } | EventKind::ReplacesArguments(_) => {
                Reach::Acts
            }
        }
    }

    /// The calls that led back into a recursive node did so before all that it does was known.
    fn settle_calls_into(&mut self, recursive: NodeId) {
        // Callees mostly come after their callers, but a shared node may come before.
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for node in (recursive as usize + 1..self.nodes.len()).rev() {
                let reaches = self.nodes[node].iter().map(|event| self.reach_of(event.kind));
                let reach = reaches.fold(self.reach[node], Reach::max);
                has_changed |= std::mem::replace(&mut self.reach[node], reach) != reach;
            }
        }
    }

    pub(super) fn open(&mut self) -> NodeId {
        self.nodes.push(Vec::new());
        self.reach.push(Reach::Reads);
        self.nodes.len() as NodeId - 1
    }

    /// `None` if nothing happened in it. Calls that did the same share one node, which keeps the
    /// graph as small as the code, however many arguments it was run with.
    pub(super) fn close(&mut self, node: NodeId) -> Option<NodeId> {
        let is_recursive = self.recursive.contains(&node);
        if is_recursive && !self.only_reads(node) {
            self.settle_calls_into(node);
        }
        let events = &mut self.nodes[node as usize];
        if events.len() > 1 {
            let mut seen = FxHashSet::with_capacity_and_hasher(events.len(), FxBuildHasher);
            events.retain(|event| seen.insert(*event));
        }
        let same = (!events.is_empty())
            .then(|| *self.closed.entry(FxBuildHasher.hash_one(&events)).or_insert(node));
        if is_recursive
            || same.is_some_and(|same| same == node || self.events(same) != self.events(node))
        {
            return same.and(Some(node));
        }
        self.nodes[node as usize] = Vec::new();
        if node as usize + 1 == self.nodes.len() {
            self.nodes.pop();
            self.reach.pop();
        }
        same
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn emit(&mut self, site: Site, kind: EventKind<'a>) {
        let Frame { control, guessing, times, .. } = self.frame;
        let event = Event { site, control, is_guess: guessing, times, kind };
        let reach = match kind {
            EventKind::Use(event) if self.found.uses[event.used].taint != Taint::NONE => {
                Reach::AsksModel
            }
            _ => self.trace.reach_of(kind),
        };
        if reach == Reach::AsksModel {
            self.trace.rivals.extend(self.frame.rivals.iter().map(|&rival| (rival, site)));
        }
        let known = &mut self.trace.reach[self.frame.node as usize];
        *known = reach.max(*known);
        self.trace.nodes[self.frame.node as usize].push(event);
    }

    pub(super) fn remark(&mut self, remark: Remark, site: Site) {
        // A log line only matters as the record of a generation.
        let is_early = remark == Remark::Noted(Note::Logs) && self.found.generations_run == 0;
        if self.serving && !is_early {
            self.emit(site, EventKind::Remark(remark));
        }
    }

    /// Records an effect. `receiver` is where the object that it is done to came from.
    pub(super) fn act(
        &mut self,
        judged: Judged,
        receiver: Taint,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) {
        if judged.is_guess && !self.frame.guessing {
            return self.guessing(|this| this.act(judged, receiver, arguments, at));
        }
        if judged.effect != Effect::Bookkeeping && self.serving {
            let (label, data) = (self.keep(&judged.label), receiver | self.taint_of_all(arguments));
            self.emit(
                at.site,
                EventKind::Act(self.arena.alloc(Act {
                    effect: judged.effect,
                    label,
                    call: at.call,
                    target: judged.target,
                    data,
                })),
            );
        }
    }

    /// Runs code whose events go into a node of their own.
    pub(super) fn recorded(&mut self, code: impl FnOnce(&mut Self)) -> NodeId {
        let node = self.trace.open();
        let outer = std::mem::replace(&mut self.frame.node, node);
        code(self);
        self.frame.node = outer;
        node
    }

    pub(super) fn guessing<T>(&mut self, code: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.guessing, true);
        let result = code(self);
        self.frame.guessing = outer;
        result
    }
}
