use super::{Match, Rule, each};
use crate::deadlines::{self, CALENDAR};
use crate::graph::{Generation, Graph};
use crate::{Severity, describe};

const MOST_SUPPRESSIONS: usize = 2;

pub(super) static RULE: Rule = Rule {
    slug: "blocks-upgrade",
    title: "The use breaks on an upgrade",
    is_gap: false,
    severity: "Medium.",
    explanation: "The call is gone from a later version of its SDK, or it pushes a request for \
        sampling or roots, which a client on 2026-07-28 cannot take. Either comes sooner than \
        removal from the specification. The finding names the version, what the manifest asks for, \
        and any line that silences the SDK's warning.",
    remedy: "Replace the use before the upgrade. Until then, pin the SDK below that version, with \
        an owner and a date. Sending the request as input_required buys time with new clients.",
    basis: "Facts about SDKs, each with its source and the day it was checked. MCP 2026-07-28, \
        Multi Round-Trip Requests: a server MUST send its requests as input_required.",
    found_in: "Code with its manifests, and a log that shows a pushed request.",
    control: None,
    is_per_row: true,
    check: |graph| each(graph, check),
};

fn check(graph: &Graph, generation: &Generation) -> Option<Match> {
    let used = Some(&graph.uses[generation.used]).filter(|used| deadlines::is_pushed(used))?;
    let blocker = deadlines::blocker(used);
    let stays_inside = generation.is_answered_by_server();
    let mut sentence = match blocker {
        Some(blocker) if blocker.removes_the_call() || !stays_inside => blocker.sentence(),
        _ if stays_inside => return None,
        _ => format!(
            "The request is pushed, and a client that speaks only {} cannot take it.",
            CALENDAR.specification.revision
        ),
    };
    let suppressions = deadlines::suppressions(graph, used);
    if !suppressions.is_empty() {
        let places = suppressions.iter().map(ToString::to_string);
        let places = describe::short_list(places, MOST_SUPPRESSIONS);
        sentence.push_str(&format!(" The SDK's warning is silenced at {places}."));
    }
    let pin = used.sdk.iter().filter_map(|sdk| sdk.declared_at.as_ref());
    let pin = pin.map(|at| graph.beside(generation, at));
    Some(Match {
        evidence: pin.chain(suppressions.into_iter().cloned()).collect(),
        // The call breaks however surely an origin reaches it.
        confidence: Some(used.evidence.kind.confidence()),
        ..Match::at(graph, generation, Severity::Medium, sentence)
    })
}
