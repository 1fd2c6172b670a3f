//! Decides what to evaluate, and turns the result into facts.

mod ahead;
mod conduct;
mod coverage;
mod discovery;
mod executors;
mod facts;
mod hosts;
mod method_handlers;
mod ordering;
mod origin;
mod plumbing;
mod route;
mod walk;

use bumpalo::Bump;
use offramp_model::code::CodeFacts;
use offramp_model::{Progress, Scope};

use crate::eval::Evaluator;
use crate::eval::value::Site;
use crate::survey::{Mark, Survey};
use discovery::Discovery;

/// A start-up that took more steps than this is not run again.
const MAX_REPEATED_STEPS: u64 = 1_000_000;

pub fn analyse(survey: &Survey, progress: &Progress) -> CodeFacts {
    let arena = Bump::new();
    let mut more_arenas = Vec::new();
    let mut traces = Vec::new();
    let shipped = discovery::starting_files(survey, &[Scope::Production, Scope::Example]);
    let mut evaluator = Evaluator::new(&arena, survey, progress);
    evaluator.modules.keep(ahead::parse(survey, &mut more_arenas));
    let mut discovery = Discovery::start(&mut evaluator, &shipped);
    if deserves_patience(&evaluator) {
        evaluator = evaluator.afresh();
        evaluator.detours.may_be_patient = true;
        discovery = Discovery::start(&mut evaluator, &shipped);
    }
    trace_new_origins(&mut evaluator, &mut discovery, &mut traces);
    discovery.guess_unresolved_tools(&mut evaluator);
    trace_new_origins(&mut evaluator, &mut discovery, &mut traces);
    // Tests go last, so that their mocks cannot leak into what shipped code is seen to do. Only the
    // sampling in them matters.
    let tests = discovery::starting_files(survey, &[Scope::Test]);
    for (files, marks) in [(shipped, &[Mark::Samples, Mark::Uses][..]), (tests, &[Mark::Samples])] {
        discovery.run_unreached_uses(&mut evaluator, &files, marks);
        trace_new_origins(&mut evaluator, &mut discovery, &mut traces);
    }
    hosts::review(&mut evaluator);
    method_handlers::find_misplaced_requests(&mut evaluator);
    coverage::check_syntax(&mut evaluator);
    progress.advance(survey.files.len() as u64);
    plumbing::set_aside(&evaluator, &mut traces);
    facts::assemble(&evaluator, traces, &discovery)
}

/// The code that was cut short may be what names the tools.
fn deserves_patience(evaluator: &Evaluator<'_>) -> bool {
    let mut unresolved = evaluator.found.registrations.values().flatten();
    evaluator.start_up_steps < MAX_REPEATED_STEPS
        && unresolved.any(|handler| evaluator.detours.cut_in.contains(&handler.site.file))
}

/// Serving one request can register more origins, which are then traced too.
fn trace_new_origins<'a>(
    evaluator: &mut Evaluator<'a>,
    discovery: &mut Discovery<'a>,
    traces: &mut Vec<origin::Traced<'a>>,
) {
    loop {
        discovery.list_origins(evaluator);
        if traces.len() == evaluator.found.origins.len() {
            return;
        }
        let origin = evaluator.found.origins[traces.len()];
        let is_test = |site: Site| evaluator.survey.files[site.file as usize].scope == Scope::Test;
        let server =
            origin.handler.receiver.server.map(|server| evaluator.found.servers[server].site);
        // A shipped tool that a test puts on a server of its own has been traced already.
        let is_repeat = server.is_some_and(is_test) && !is_test(origin.site);
        traces.push(if is_repeat {
            origin::Traced::default()
        } else {
            origin::trace(evaluator, traces.len())
        });
    }
}
