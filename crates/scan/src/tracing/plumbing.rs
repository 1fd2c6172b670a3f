//! A write that most of a server's read-only tools share is its plumbing, such as a usage log, or
//! an API that takes everything by POST. It says nothing about any one tool, and reporting it for
//! each would bury the real gaps. It is not safe either, so it becomes unknown.

use std::collections::{BTreeMap, BTreeSet};

use offramp_model::Effect;

use super::executors::{Doubt, Executor};
use super::origin::Traced;
use crate::eval::Evaluator;
use crate::eval::value::Site;

const MIN_TOOLS: usize = 4;

type Write = (Site, Effect, u64);
/// A write, and the last calls on the way to it.
type Way = (Write, Vec<Site>);

fn write_of(executor: &Executor<'_>) -> Write {
    (executor.site, executor.effect, executor.target)
}

/// From the write alone to the whole way from the tool.
fn ways(executor: &Executor<'_>) -> impl Iterator<Item = Way> {
    let calls = move |count| executor.calls.iter().rev().take(count).map(|(_, site)| *site);
    (0..=executor.calls.len()).map(move |count| (write_of(executor), calls(count).collect()))
}

pub fn set_aside<'a>(evaluator: &Evaluator<'a>, traces: &mut [Traced<'a>]) {
    let mut by_server = BTreeMap::<_, Vec<_>>::new();
    for (origin, traced) in evaluator.found.origins.iter().zip(traces) {
        if origin.hint.is_some_and(|hint| hint.is_read_only) {
            let package = evaluator.survey.package_of(origin.handler.site.file);
            by_server.entry((package, origin.handler.receiver.server)).or_default().push(traced);
        }
    }
    for mut tools in by_server.into_values() {
        let shared = shared_ways(&tools);
        let closed: Vec<_> = shared.values().filter_map(|calls| calls.last().copied()).collect();
        // Only the shortest way to a write was kept, and a tool may have another.
        let other_ways = |tool: &mut &mut Traced<'a>| {
            let mut hidden = doubt(tool, &shared);
            hidden.retain(|write| !shared[write].is_empty());
            let mut others = if hidden.is_empty() {
                Vec::new()
            } else {
                tool.executors_avoiding(evaluator, &closed)
            };
            others.retain(|executor| hidden.contains(&write_of(executor)));
            others
        };
        let others: Vec<_> = tools.iter_mut().map(other_ways).collect();
        let mut reached_by = BTreeMap::<Write, usize>::new();
        for (tool, others) in tools.iter().zip(&others) {
            let writes = tool.executors.iter().chain(others).map(write_of);
            for write in BTreeSet::from_iter(writes.filter(|write| shared.contains_key(write))) {
                *reached_by.entry(write).or_default() += 1;
            }
        }
        // What several tools do by yet another way is more of the same plumbing.
        let is_its_own = |executor: &Executor<'_>| {
            reached_by.get(&write_of(executor)).is_none_or(|&tools| tools == 1)
        };
        for (tool, others) in tools.into_iter().zip(others) {
            tool.executors.iter_mut().filter(|it| !is_its_own(it)).for_each(put_in_doubt);
            tool.executors.extend(others.into_iter().filter(is_its_own));
        }
    }
}

/// Only the longest way that most share is plumbing: a tool that calls the same helper from
/// elsewhere writes on its own account.
fn shared_ways(tools: &[&mut Traced<'_>]) -> BTreeMap<Write, Vec<Site>> {
    let mut reached_by = BTreeMap::<Way, usize>::new();
    for tool in tools {
        let writes = tool.executors.iter().filter(|executor| executor.effect >= Effect::Write);
        for way in writes.flat_map(ways).collect::<BTreeSet<_>>() {
            *reached_by.entry(way).or_default() += 1;
        }
    }
    let most = MIN_TOOLS.max((2 * tools.len()).div_ceil(3));
    let mut longest = BTreeMap::<_, Vec<Site>>::new();
    for ((write, calls), _) in reached_by.into_iter().filter(|(_, count)| *count >= most) {
        let known = longest.entry(write).or_default();
        if calls.len() > known.len() {
            *known = calls;
        }
    }
    longest
}

/// Makes the writes that a tool reaches by a shared way unknown, and gives them.
fn doubt(tool: &mut Traced<'_>, shared: &BTreeMap<Write, Vec<Site>>) -> BTreeSet<Write> {
    let mut doubted = BTreeSet::new();
    for executor in &mut tool.executors {
        if ways(executor).any(|(write, calls)| shared.get(&write) == Some(&calls)) {
            doubted.insert(write_of(executor));
            put_in_doubt(executor);
        }
    }
    doubted
}

fn put_in_doubt(executor: &mut Executor<'_>) {
    (executor.effect, executor.doubt) = (Effect::Unknown, Some(Doubt::SharedByMostTools));
}
