//! Traces one origin: once with a model that picks no tool, then once for each tool it can pick.

use std::collections::BTreeSet;

use offramp_model::code::{Destination, Method, Request};
use offramp_model::conduct::Conduct;
use offramp_model::{Effect, Feature};
use rustc_hash::FxHashSet;

use super::conduct;
use super::executors::{Executor, acts, calls, executor};
use super::walk::{self, Step};
use crate::eval::Evaluator;
use crate::eval::trace::{CUT_SHORT, EventKind, NodeId};
use crate::eval::value::{Closure, Site, Taint, Value};

const MAX_PICKS: usize = 300;

#[derive(Default)]
pub struct Traced<'a> {
    /// Of the run with no pick.
    root: Option<NodeId>,
    pub executors: Vec<Executor<'a>>,
    pub generations: Vec<Generation<'a>>,
}

pub struct Generation<'a> {
    pub used: usize,
    /// Marks what its model said.
    taint: Taint,
    pub calls: Vec<(&'a Closure<'a>, Site)>,
    pub is_guess: bool,
    pub request: Request,
    pub prompt: Taint,
    pub is_guarded: bool,
    pub has_untold_tools: bool,
    pub nested_tools: Vec<NestedTool<'a>>,
    pub executors: Vec<Executor<'a>>,
    pub destinations: BTreeSet<Destination>,
    pub conduct: Conduct,
}

pub struct NestedTool<'a> {
    pub name: &'a str,
    pub is_offered: bool,
    pub site: Site,
    pub executors: Vec<Executor<'a>>,
}

pub fn trace<'a>(evaluator: &mut Evaluator<'a>, origin: usize) -> Traced<'a> {
    let site = evaluator.found.origins[origin].site;
    let mut traced = Traced::default();
    let serve = |evaluator: &mut Evaluator<'a>, traced: &mut Traced<'a>, pick: Option<_>| {
        let run = evaluator
            .serve(site.file, Some(origin), pick, |evaluator| evaluator.call_origin(origin));
        // A handler that seems always to throw was more likely misread than written so.
        if run.is_cut_short || pick.is_none() && matches!(run.result, Value::Never) {
            let label = if run.is_cut_short { CUT_SHORT } else { "no way through it was found" };
            traced.executors.push(Executor::unknown(label, site));
        }
        run
    };
    let run = serve(evaluator, &mut traced, None);
    let steps = walk::steps(evaluator, run.node, None);
    traced.add_generations(evaluator, &steps);
    traced.root = Some(run.node);
    traced.add_conduct(evaluator, origin, run.node, &steps);
    let generic = traced.add_executors(&steps);
    traced.add_destination(evaluator.taint(run.result), Destination::Returned);

    let picks = traced.picks(&evaluator.probed);
    let compared = if picks.is_empty() { &[] } else { &steps[..] };
    let taken: FxHashSet<_> = compared.iter().map(|step| walk::mark(&step.event)).collect();
    for (tried, (generations, name)) in picks.into_iter().enumerate() {
        if tried >= MAX_PICKS || evaluator.is_exhausted() {
            let untried = Executor::unknown(CUT_SHORT, site);
            traced.steered_by(generations).for_each(|(_, it)| it.executors.push(untried.clone()));
            continue;
        }
        let run = serve(evaluator, &mut traced, Some((generations, name)));
        let steps = walk::steps(evaluator, run.node, Some(&taken));
        traced.add_generations(evaluator, &steps);
        evaluator.charge(steps.len());
        traced.add_pick(generations, name, &steps);
    }
    // Code that acts on whatever name the model gives is the executor of each tool with none of its own.
    for (index, executor) in generic {
        let generation = &mut traced.generations[index];
        let mut bare = generation
            .nested_tools
            .iter_mut()
            .filter(|tool| tool.executors.iter().all(|own| own.site == executor.site))
            .peekable();
        match bare.peek() {
            Some(_) => bare.for_each(|tool| tool.executors.push(executor.clone())),
            None => generation.executors.push(executor),
        }
    }
    traced
}

impl<'a> Generation<'a> {
    fn nested_tool(&mut self, name: &'a str, site: Site) -> &mut NestedTool<'a> {
        let position =
            self.nested_tools.iter().position(|tool| tool.name == name).unwrap_or_else(|| {
                self.nested_tools.push(NestedTool {
                    name,
                    is_offered: false,
                    site,
                    executors: Vec::new(),
                });
                self.nested_tools.len() - 1
            });
        &mut self.nested_tools[position]
    }
}

impl<'a> Traced<'a> {
    /// What the origin does by ways that make none of these calls.
    pub fn executors_avoiding(
        &self,
        evaluator: &Evaluator<'a>,
        calls: &[Site],
    ) -> Vec<Executor<'a>> {
        let Some(root) = self.root else { return Vec::new() };
        let steps = walk::steps_avoiding(evaluator, root, None, calls);
        let unsteered = acts(&steps).filter(|(_, _, steering)| *steering == Taint::NONE);
        unsteered.map(|(path, act, _)| executor(&steps, &path, act)).collect()
    }

    fn add_conduct(
        &mut self,
        evaluator: &Evaluator<'a>,
        origin: usize,
        root: NodeId,
        steps: &[Step<'a>],
    ) {
        if self.generations.is_empty() {
            return;
        }
        let run = conduct::Run::new(evaluator, origin, root, steps);
        for generation in self.generations.iter_mut().filter(|it| it.taint != Taint::NONE) {
            generation.conduct = run.conduct(generation.used);
        }
        // The state is the whole result's, so one of its requests answers for it.
        if self.generations.iter().all(|it| it.conduct.request_state.is_none())
            && let Some((state, first)) =
                self.generations.iter_mut().find_map(|it| Some((run.request_state(it.used)?, it)))
        {
            first.conduct.request_state = Some(state);
        }
    }

    fn add_generations(&mut self, evaluator: &Evaluator<'a>, steps: &[Step<'a>]) {
        for (index, step) in steps.iter().enumerate() {
            let EventKind::Use(event) = step.event.kind else { continue };
            // Another origin's generations are its own, even when a model can call it.
            let is_other_origin = |tool: usize| {
                matches!(steps[tool].event.kind, EventKind::NestedTool { is_origin: true, .. })
            };
            if step.nested_tool.is_some_and(is_other_origin) {
                continue;
            }
            let known = self.generations.iter().position(|known| known.used == event.used);
            let position = known.unwrap_or_else(|| {
                let used = &evaluator.found.uses[event.used];
                let awaits =
                    used.method == Method::InputRequired && used.feature == Feature::Sampling;
                self.generations.push(Generation {
                    used: event.used,
                    taint: if awaits { used.taint | Taint::ANY_ANSWER } else { used.taint },
                    calls: calls(steps, &walk::path(steps, index)),
                    is_guess: step.is_guess,
                    request: event.request.clone(),
                    prompt: Taint::NONE,
                    is_guarded: true,
                    has_untold_tools: false,
                    nested_tools: Vec::new(),
                    executors: Vec::new(),
                    destinations: BTreeSet::new(),
                    conduct: Conduct::default(),
                });
                self.generations.len() - 1
            });
            let generation = &mut self.generations[position];
            // The way that is shown is the one that asks for most.
            let asks = |request: &Request| (request.include_context, request.tools);
            if asks(&event.request) > asks(&generation.request) {
                generation.calls = calls(steps, &walk::path(steps, index));
            }
            generation.request.widen(&event.request);
            generation.has_untold_tools |= event.has_untold_tools;
            generation.prompt |= event.prompt;
            generation.is_guarded &= step.control.has(Taint::GUARD);
            event
                .offered
                .iter()
                .for_each(|&(name, site)| generation.nested_tool(name, site).is_offered = true);
        }
        for step in steps {
            if let EventKind::Awaits { used, answer } = step.event.kind {
                self.generations
                    .iter_mut()
                    .filter(|known| known.used == used)
                    .for_each(|known| known.taint |= answer);
            }
        }
        for step in steps {
            match step.event.kind {
                EventKind::Branch(taint) if !taint.has(Taint::TOOL_NAME) => {
                    self.add_destination(taint, Destination::Branch)
                }
                EventKind::ReplacesArguments(taint) => {
                    self.add_destination(taint, Destination::ToolArguments)
                }
                _ => {}
            }
        }
    }

    fn steered_by(&mut self, taint: Taint) -> impl Iterator<Item = (usize, &mut Generation<'a>)> {
        self.generations
            .iter_mut()
            .enumerate()
            .filter(move |(_, generation)| generation.taint.has(taint))
    }

    fn add_destination(&mut self, taint: Taint, destination: Destination) {
        self.steered_by(taint)
            .for_each(|(_, generation)| generation.destinations.extend([destination]));
    }

    /// Files each act under whatever steers it. Gives those that run for any tool name, by generation.
    fn add_executors(&mut self, steps: &[Step<'a>]) -> Vec<(usize, Executor<'a>)> {
        let mut generic = Vec::new();
        for (path, act, steering) in acts(steps) {
            let mut is_steered = false;
            for (position, &step) in path.iter().enumerate() {
                let EventKind::NestedTool { generation, name, .. } = steps[step].event.kind else {
                    continue;
                };
                for (_, generation) in self.steered_by(generation) {
                    is_steered = true;
                    let tool = generation.nested_tool(name, steps[step].event.site);
                    tool.is_offered = true;
                    tool.executors.push(executor(steps, &path[position..], act));
                }
            }
            if is_steered {
                continue;
            }
            for (index, generation) in self.steered_by(steering) {
                is_steered = true;
                let mut executor = executor(steps, &path, act);
                let shared = executor
                    .calls
                    .iter()
                    .zip(&generation.calls)
                    .take_while(|(a, b)| a.1 == b.1)
                    .count();
                executor.calls.drain(..shared);
                if steering.has(Taint::TOOL_NAME) {
                    generic.push((index, executor));
                    continue;
                }
                let is_fed = act.data.has(generation.taint);
                let is_command = act.label.starts_with("command");
                generation
                    .destinations
                    .extend((is_command && is_fed).then_some(Destination::Command));
                generation.destinations.extend(
                    (!is_command && is_fed && act.effect >= Effect::Write)
                        .then_some(Destination::Write),
                );
                generation.executors.push(executor);
            }
            if !is_steered {
                self.executors.push(executor(steps, &path, act));
            }
        }
        generic
    }

    /// Every name worth trying: those that the code compares the model's choice with, and those offered.
    fn picks(&self, probed: &[(Taint, &'a str)]) -> BTreeSet<(Taint, &'a str)> {
        let probed: BTreeSet<_> =
            probed.iter().map(|&(taint, name)| (taint.only(Taint::MODEL), name)).collect();
        let mut picks = probed.clone();
        for (taint, _) in probed {
            let generations =
                self.generations.iter().filter(|generation| generation.taint.has(taint));
            picks.extend(
                generations
                    .flat_map(|generation| &generation.nested_tools)
                    .map(|tool| (taint, tool.name)),
            );
        }
        picks.retain(|(_, name)| !name.is_empty());
        picks
    }

    /// What a run did beyond the run with no pick is the picked tool's doing.
    fn add_pick(&mut self, generations: Taint, name: &'a str, steps: &[Step<'a>]) {
        for (path, act, _) in acts(steps) {
            let Some(departure) = path.iter().position(|&step| steps[step].departure.is_some())
            else {
                continue;
            };
            let site = steps[path[departure]].event.site;
            let mut is_steered = false;
            for (_, generation) in self.steered_by(generations) {
                is_steered = true;
                // Where a run gives out shows nothing of a name that no one offered.
                if act.label == CUT_SHORT
                    && generation.nested_tools.iter().all(|tool| tool.name != name)
                {
                    generation.executors.push(executor(steps, &path[departure..], act));
                    continue;
                }
                let tool = generation.nested_tool(name, site);
                if tool.executors.is_empty() {
                    tool.site = site;
                }
                tool.executors.push(executor(steps, &path[departure..], act));
            }
            // The answer was a person's, to an elicitation.
            if !is_steered {
                self.executors.push(executor(steps, &path, act));
            }
        }
    }
}
