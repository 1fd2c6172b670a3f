//! Low-level servers, where one handler serves every tool and another lists them.

use offramp_model::OriginKind;
use offramp_model::code::Method;

use super::walk;
use crate::eval::Evaluator;
use crate::eval::found::{MethodHandler, Origin, Use};
use crate::eval::trace::EventKind;
use crate::eval::value::{Taint, Value};

pub fn add_origins(evaluator: &mut Evaluator<'_>, index: usize) {
    let MethodHandler { method, handler } = evaluator.found.method_handlers[index];
    let Some((kind, listing)) = origins_of(method) else { return };
    let (file, server) = (handler.site.file, handler.receiver.server);
    let is_its_listing = |other: &&MethodHandler<'_>| {
        other.method == listing
            && other.handler.receiver.server == server
            && (server.is_some() || other.handler.site.file == file)
    };
    let listings: Vec<_> = evaluator
        .found
        .method_handlers
        .iter()
        .filter(is_its_listing)
        .map(|other| other.handler)
        .collect();
    let has_listing = !listings.is_empty();
    let (mut origins, mut is_whole) = (Vec::new(), has_listing);
    for listing in listings {
        evaluator.start_up(file, |evaluator| {
            let result = evaluator.call_handler(listing, Value::DATA);
            let (listed, is_all) = evaluator.listed_origins(result, kind, handler);
            origins.extend(listed);
            is_whole &= is_all;
            Value::Never
        });
    }
    // Only a list of tools shows that a function without an SDK is a server's.
    if handler.raw_method.is_some() && origins.is_empty() {
        return;
    }
    // Names that the handler compares with may be only its special cases.
    let mut is_listed = !has_listing || is_whole && !origins.is_empty();
    let unlisted =
        Origin { kind, name: method, site: handler.site, hint: None, handler, is_catch_all: false };
    if kind != OriginKind::Resource
        && (origins.is_empty() || !is_whole || handler.raw_method.is_some())
    {
        let run = evaluator.sound(file, |evaluator| {
            evaluator.call_handler(handler, Value::Probe(Taint::TOOL_NAME))
        });
        is_listed &= !run.is_cut_short || has_listing;
        let probed = evaluator.probed.iter().filter(|(taint, _)| !taint.has(Taint::MODEL));
        origins.extend(probed.map(|&(_, name)| Origin { name, ..unlisted }));
    }
    let has_own = |origin: &Origin<'_>| {
        origin.kind == kind && server.is_some() && origin.handler.receiver.server == server
    };
    if origins.is_empty() && !evaluator.found.origins.iter().any(has_own) {
        origins.push(Origin { is_catch_all: true, ..unlisted });
        is_listed = false;
    }
    if kind == OriginKind::Tool && !is_listed {
        evaluator.found.registrations.insert(handler.site, Some(handler));
    }
    origins.into_iter().for_each(|origin| evaluator.add_origin(origin));
}

/// Only the requests that have origins may be answered with `input_required`.
pub fn find_misplaced_requests(evaluator: &mut Evaluator<'_>) {
    let asks_for_input = |used: &Use<'_>| used.method == Method::InputRequired;
    if !evaluator.found.uses.iter().any(asks_for_input) {
        return;
    }
    for MethodHandler { method, handler } in evaluator.found.method_handlers.clone() {
        if handler.raw_method.is_some() || origins_of(method).is_some() {
            continue;
        }
        let run = evaluator.serve(handler.site.file, None, None, |evaluator| {
            evaluator.call_handler(handler, Value::DATA)
        });
        for step in walk::steps(evaluator, run.node, None) {
            if let EventKind::Use(event) = step.event.kind
                && asks_for_input(&evaluator.found.uses[event.used])
            {
                evaluator.found.uses[event.used].misplaced_in = Some(method);
            }
        }
    }
}

/// The kind of origin that a method sets off, and the method that lists them.
fn origins_of(method: &str) -> Option<(OriginKind, &'static str)> {
    match method {
        "tools/call" => Some((OriginKind::Tool, "tools/list")),
        "prompts/get" => Some((OriginKind::Prompt, "prompts/list")),
        "resources/read" => Some((OriginKind::Resource, "")),
        _ => None,
    }
}
