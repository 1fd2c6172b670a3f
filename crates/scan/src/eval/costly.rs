//! Where the work goes in a request. A costly function is tried on any data instead of its own
//! arguments, since that run is remembered for every caller.

use std::hash::BuildHasher;

use offramp_syntax::ir::FunctionKind;
use rustc_hash::FxBuildHasher;

use super::modules::FunctionState;
use super::trace::{NodeId, Remark};
use super::value::{Closure, Value};
use super::{Arguments, At, Evaluator};
use crate::knowledge::schema::Note;

/// Once a function has taken this many steps, a run on any data stands if it does nothing.
pub const COSTLY_STEPS: u32 = 2_000;
/// Past this many, it is not run again for other kinds of data.
const SETTLED_STEPS: u32 = 10_000;
/// Past this many, whatever a request has built counts as data.
const COARSE_STEPS: u32 = 30_000;
/// Past this many, that run stands even if it has effects.
const RUINOUS_STEPS: u32 = 150_000;
/// A function that takes fewer steps than this a run is not costly, however often it runs.
const CHEAP_RUN_STEPS: u32 = 100;

const SELECTOR_FIELDS: [&str; 6] = ["method", "action", "operation", "name", "tool", "toolName"];

/// What a function has cost requests, with its callees, and what it has shown.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    steps: u32,
    runs: u32,
    /// It writes, asks a model or gives more than data, so its arguments matter.
    needs_arguments: bool,
    /// The node of its run on any data.
    on_any_data: Option<Option<NodeId>>,
    /// That run's receiver, and the parameters that it gave. The others had their defaults.
    shape: u64,
}

impl Cost {
    pub(super) fn add_run(&mut self, steps: u32, has_acted: bool) {
        self.steps = self.steps.saturating_add(steps);
        self.runs += 1;
        self.needs_arguments |= has_acted;
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn call_for_request(
        &mut self,
        closure: &'a Closure<'a>,
        this: Option<Value<'a>>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        let FunctionState { purpose, cost, .. } = *self.modules.function_of(closure);
        let (result, node) = if purpose.is_logging() {
            self.remark(Remark::Noted(Note::Logs), at.site);
            self.summarise(closure, this, &self.as_log_line(arguments), at)
        } else if let Some(summary) = self.try_on_any_data(closure, this, arguments, at, cost) {
            summary
        } else if self.is_ruinous(cost, arguments) {
            let (result, node) = self.summarise(closure, this, &self.widen_all(arguments, 2), at);
            self.guessing(|evaluator| evaluator.emit_call(closure, node, at));
            return result;
        } else {
            self.summarise(closure, this, arguments, at)
        };
        self.emit_call(closure, node, at);
        result
    }

    /// What does nothing on any data does nothing on this. `None` where that cannot be relied on.
    fn try_on_any_data(
        &mut self,
        closure: &'a Closure<'a>,
        this: Option<Value<'a>>,
        arguments: &Arguments<'a>,
        at: At<'a>,
        cost: Cost,
    ) -> Option<(Value<'a>, Option<NodeId>)> {
        let stands = |this: &Self, node: Option<NodeId>| match node {
            Some(node) if cost.steps > RUINOUS_STEPS => !this.trace.has_acted(node),
            _ => node.is_none_or(|node| this.trace.is_harmless(node)),
        };
        let is_costly = cost.steps > COSTLY_STEPS && cost.steps / cost.runs >= CHEAP_RUN_STEPS;
        let is_hopeful = cost.on_any_data.map_or(!cost.needs_arguments, |node| stands(self, node));
        if !is_costly || !is_hopeful || self.is_given_own_name(arguments) {
            return None;
        }
        let shape = shape_of(closure, this, arguments);
        let levels = if cost.steps > COARSE_STEPS { 1 } else { 2 };
        if let Some(node) = cost.on_any_data.filter(|_| cost.steps > SETTLED_STEPS)
            && cost.shape == shape
            && given_to(closure, arguments).all(|value| self.is_content(value, levels))
        {
            return Some((Value::Data(self.taint_of_all(arguments)), node));
        }
        let widened = self.widen_all(arguments, levels);
        // Inside a run of its own, it stands on what that run does with other arguments.
        let is_general = !self.is_running(closure)
            && self.is_self_contained(closure)
            && given_to(closure, &widened).all(|value| !value.is_traced());
        let (result, node) = self.summarise(closure, this, &widened, at);
        let gives_data = self.is_plain(result);
        if is_general && self.has_fuel() && cost.on_any_data.is_none() {
            let cost = &mut self.modules.function_of(closure).cost;
            (cost.on_any_data, cost.shape) = (gives_data.then_some(node), shape);
            cost.needs_arguments |= !gives_data;
        }
        (gives_data && stands(self, node)).then_some((result, node))
    }

    fn is_ruinous(&self, cost: Cost, arguments: &Arguments<'a>) -> bool {
        cost.steps > RUINOUS_STEPS
            && self.pick.is_none()
            && !self.stack.is_empty()
            && !self.has_constant(arguments)
    }

    /// It captures nothing, and no subclass changes what its calls mean.
    fn is_self_contained(&self, closure: &Closure<'a>) -> bool {
        let instances = closure.home.and_then(|class| self.instances.get(&class));
        closure.function.parent.is_none() && !instances.is_some_and(|it| it.has_subclass)
    }

    /// What a function makes of the tool's own name may choose the code that runs next.
    fn is_given_own_name(&self, arguments: &Arguments<'a>) -> bool {
        let name = self.served_origin.map(|origin| self.found.origins[origin].name);
        name.is_some() && arguments.values().any(|value| value.exact_text() == name)
    }

    /// Whether the arguments hold a constant that may select what the callee does.
    pub(super) fn has_constant(&self, arguments: &Arguments<'a>) -> bool {
        arguments.values().any(|value| {
            value.texts().any(|text| text.exact().is_some()) || self.has_selector(value, 2)
        })
    }

    fn has_selector(&self, value: Value<'a>, depth: u32) -> bool {
        let selects = |&(name, field): &(&str, Value<'a>)| {
            SELECTOR_FIELDS.contains(&name) && field.exact_text().is_some()
                || depth > 0 && self.has_selector(field, depth - 1)
        };
        let Value::Object(id) = value else { return false };
        !self.object(id).is_shared && self.object(id).fields.iter().any(selects)
    }
}

fn shape_of<'a>(closure: &Closure<'_>, this: Option<Value<'a>>, arguments: &Arguments<'a>) -> u64 {
    let receiver =
        if takes_receiver(closure) { arguments.positional.first() } else { this.as_ref() };
    let receiver = if let Some(Value::Object(id)) = receiver { Some(id) } else { None };
    let keywords: Vec<_> = arguments.keywords.iter().map(|(name, _)| name).collect();
    let given = (arguments.positional.len(), keywords, arguments.rest.is_some());
    FxBuildHasher.hash_one((receiver, given))
}

fn takes_receiver(closure: &Closure<'_>) -> bool {
    matches!(closure.function.kind, FunctionKind::ExplicitSelf | FunctionKind::ExplicitClass)
}

/// The arguments other than the receiver.
fn given_to<'a>(
    closure: &Closure<'_>,
    arguments: &Arguments<'a>,
) -> impl Iterator<Item = Value<'a>> {
    arguments.values().skip(usize::from(takes_receiver(closure)))
}
