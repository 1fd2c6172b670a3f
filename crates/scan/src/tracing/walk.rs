//! Flattens a run's graph of calls into its events, each with the shortest and surest way to it.

use std::collections::VecDeque;

use offramp_model::Effect;
use rustc_hash::FxHashSet;

use crate::eval::Evaluator;
use crate::eval::purpose::Purpose;
use crate::eval::trace::{Event, EventKind, NodeId};
use crate::eval::value::{Site, Taint};

const MAX_READS: usize = 24;

/// An event as one run reaches it.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub event: Event<'a>,
    /// The call or nested tool that it happens in.
    pub parent: Option<usize>,
    /// All that decided that it happens.
    pub control: Taint,
    pub is_guess: bool,
    /// The first step on the way that the run to compare with did not take.
    pub departure: Option<usize>,
    /// The outermost nested tool on the way.
    pub nested_tool: Option<usize>,
    is_logging: bool,
    /// It is part of getting a credential.
    pub is_signing_in: bool,
}

/// Tells an event from the others of any run.
pub type Mark = (Site, usize);

pub fn mark(event: &Event<'_>) -> Mark {
    let what = match event.kind {
        EventKind::Call { callee, .. } => std::ptr::from_ref(callee.function).addr(),
        EventKind::Act(act) => act.effect as usize,
        _ => 0,
    };
    (event.site, what)
}

/// Breadth first, with guesses put off until nothing surer is left.
pub fn steps<'a>(
    evaluator: &Evaluator<'a>,
    root: NodeId,
    compared: Option<&FxHashSet<Mark>>,
) -> Vec<Step<'a>> {
    steps_avoiding(evaluator, root, compared, &[])
}

pub fn steps_avoiding<'a>(
    evaluator: &Evaluator<'a>,
    root: NodeId,
    compared: Option<&FxHashSet<Mark>>,
    avoided: &[Site],
) -> Vec<Step<'a>> {
    let mut steps: Vec<Step<'a>> = Vec::new();
    let mut reads = 0;
    let mut seen = FxHashSet::default();
    let mut queues = [VecDeque::from([(root, None)]), VecDeque::new()];
    while let Some((node, parent)) = queues.iter_mut().find_map(VecDeque::pop_front) {
        let outer = parent.map(|parent: usize| steps[parent]);
        let control = outer.map_or(Taint::NONE, |outer| outer.control);
        let (departure, nested_tool) =
            outer.map_or((None, None), |outer| (outer.departure, outer.nested_tool));
        let is_logging = outer.is_some_and(|outer| outer.is_logging);
        let is_signing_in = outer.is_some_and(|outer| outer.is_signing_in);
        // Guards and refusals only bear on requests to a model.
        let matters = Taint::MODEL | Taint::TOOL_NAME | Taint::CONSENT;
        if !seen.insert((
            node,
            if evaluator.trace.asks_a_model(node) { control } else { control.only(matters) },
            departure.is_some(),
            nested_tool,
            is_logging,
            is_signing_in,
        )) {
            continue;
        }
        for &event in evaluator.trace.events(node).iter().filter(|it| !avoided.contains(&it.site)) {
            let is_read = match event.kind {
                EventKind::Call { node, .. } => evaluator.trace.only_reads(node),
                EventKind::Act(act) => act.effect == Effect::Read,
                _ => false,
            };
            // A few reads show what an origin does. Those of nested tools are each tool's own.
            if is_read && reads > MAX_READS && compared.is_none() && nested_tool.is_none() {
                continue;
            }
            reads += usize::from(is_read && matches!(event.kind, EventKind::Act(_)));
            let index = steps.len();
            let is_new = compared.is_some_and(|compared| !compared.contains(&mark(&event)));
            let mut step = Step {
                event,
                parent,
                control: control | event.control,
                is_guess: event.is_guess || outer.is_some_and(|outer| outer.is_guess),
                departure: departure.or(is_new.then_some(index)),
                nested_tool,
                is_logging,
                is_signing_in,
            };
            match event.kind {
                EventKind::Call { node, purpose, .. } => {
                    step.is_signing_in |= parent.is_some() && purpose == Purpose::GetsCredential;
                    step.is_logging |= purpose.is_logging();
                    queues[usize::from(step.is_guess)].push_back((node, Some(index)));
                }
                EventKind::NestedTool { node, .. } => {
                    step.nested_tool.get_or_insert(index);
                    queues[usize::from(step.is_guess)].push_back((node, Some(index)));
                }
                // A logger's own files and sinks are bookkeeping. Rows that it stores are not.
                EventKind::Act(act)
                    if is_logging
                        && (act.effect < Effect::Write || !act.label.starts_with("SQL")) =>
                {
                    continue;
                }
                _ => {}
            }
            steps.push(step);
        }
    }
    steps
}

/// The steps from the origin down to `last`.
pub fn path(steps: &[Step<'_>], last: usize) -> Vec<usize> {
    let mut path: Vec<_> = std::iter::successors(Some(last), |&step| steps[step].parent).collect();
    path.reverse();
    path
}
