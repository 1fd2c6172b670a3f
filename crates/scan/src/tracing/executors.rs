//! The acts of a run, each with the calls that lead to it.

use offramp_model::Effect;
use offramp_syntax::ir;
use rustc_hash::FxHashSet;

use super::walk::{self, Step};
use crate::eval::trace::{Act, EventKind};
use crate::eval::value::{Closure, Site, Taint};

#[derive(Clone)]
pub struct Executor<'a> {
    pub effect: Effect,
    pub label: &'a str,
    pub site: Site,
    pub calls: Vec<(&'a Closure<'a>, Site)>,
    pub is_guess: bool,
    pub target: u64,
    pub doubt: Option<Doubt>,
    pub call: Option<&'a ir::Call<'a>>,
    pub is_confirmed: bool,
    /// A model's text goes into it, as opposed to only deciding that it runs. Not said of a
    /// nested tool's, where that goes without saying.
    pub is_fed: bool,
}

impl<'a> Executor<'a> {
    pub fn unknown(label: &'a str, site: Site) -> Self {
        Self {
            effect: Effect::Unknown,
            label,
            site,
            calls: Vec::new(),
            is_guess: false,
            target: 0,
            doubt: None,
            call: None,
            is_confirmed: false,
            is_fed: false,
        }
    }
}

/// Why a write counts as unknown.
#[derive(Clone, Copy)]
pub enum Doubt {
    /// Whether saving a refreshed token breaks a read-only promise is for a person to say.
    SigningIn,
    SharedByMostTools,
}

pub fn calls<'a>(steps: &[Step<'a>], path: &[usize]) -> Vec<(&'a Closure<'a>, Site)> {
    // The first call is the SDK's, of the handler.
    let events = path
        .iter()
        .map(|&step| &steps[step])
        .filter(|step| step.parent.is_some())
        .map(|step| step.event);
    events
        .filter_map(|event| {
            if let EventKind::Call { callee, .. } = event.kind {
                Some((callee, event.site))
            } else {
                None
            }
        })
        .collect()
}

pub fn executor<'a>(steps: &[Step<'a>], path: &[usize], act: &Act<'a>) -> Executor<'a> {
    let last = &steps[path[path.len() - 1]];
    let is_signing_in = last.is_signing_in && act.effect >= Effect::Write;
    Executor {
        effect: if is_signing_in { Effect::Unknown } else { act.effect },
        target: act.target,
        doubt: is_signing_in.then_some(Doubt::SigningIn),
        label: act.label,
        call: act.call,
        is_fed: act.data.has(Taint::MODEL) && last.nested_tool.or(last.departure).is_none(),
        is_confirmed: last.control.has(Taint::CONSENT),
        site: last.event.site,
        calls: calls(steps, path),
        is_guess: last.is_guess,
    }
}

/// The acts of a run, each place once for each way that it is steered.
pub fn acts<'a, 's>(
    steps: &'s [Step<'a>],
) -> impl Iterator<Item = (Vec<usize>, &'a Act<'a>, Taint)> + 's {
    let mut seen = FxHashSet::default();
    steps.iter().enumerate().filter_map(move |(index, step)| {
        let EventKind::Act(act) = step.event.kind else { return None };
        let steering = (act.data | step.control).only(Taint::MODEL | Taint::TOOL_NAME);
        let is_new = seen.insert((
            walk::mark(&step.event),
            act.target,
            step.is_signing_in,
            step.control.has(Taint::CONSENT),
            steering,
            step.nested_tool,
            step.departure.is_some(),
        ));
        is_new.then(|| (walk::path(steps, index), act, steering))
    })
}
