//! What logs and hosts' settings add to an inventory.

use std::collections::{BTreeMap, BTreeSet};

use offramp_model::Feature;
use offramp_model::settings::PermissionKind;
use offramp_model::traffic::{AuditClaims, Outcome, Period, SeenClient};
use rustc_hash::FxHashSet;

use super::inventory::{MOST_NAMES, Value, capitalise, known, unknown};
use super::{count, distinct, list, short_list};
use crate::Tone;
use crate::graph::{Generation, Graph, HostRule, Origin, Sighting, Use};

type Lines = Vec<(&'static str, Value)>;

pub(super) fn of_use(graph: &Graph, used: &Use, generations: &[&Generation]) -> Lines {
    let server = &graph.servers[used.server];
    if used.feature != Feature::Sampling {
        let seen = server.features_seen.get(&used.feature);
        return Vec::from_iter(
            seen.map(|seen| ("In traffic", known(format!("By the whole server, {seen}")))),
        );
    }
    let sure: Vec<_> = generations.iter().flat_map(|it| graph.sure_sightings(it)).collect();
    let all = generations.iter().flat_map(|generation| &generation.sightings);
    // Several generations can share one sighting.
    let mut met: FxHashSet<_> = sure.iter().map(|&it| std::ptr::from_ref(it)).collect();
    let mut unsure: Vec<_> = all.map(|it| &**it).filter(|&it| met.insert(it)).collect();
    unsure.sort_by_key(|it| (&it.evidence.file, it.operation.position));

    let mut lines = Vec::new();
    if !sure.is_empty() {
        lines.push(("In traffic", known(calls(&sure))));
        lines.extend(details(&sure));
    }
    if !unsure.is_empty() {
        let value = format!("{}. The log names no origin, and this code fits", calls(&unsure));
        lines.push(("Perhaps in traffic", unknown(&value)));
    } else if sure.is_empty() && server.has_log {
        lines.push(("In traffic", unknown("Not in the added logs, which does not mean unused")));
    } else if sure.is_empty() && used.samples() {
        lines.push(("In traffic", unknown("No log of this server has been added")));
    }
    let shapes = || sure.iter().chain(&unsure).map(|sighting| sighting.shape());
    let claims: BTreeSet<_> =
        shapes().filter_map(|shape| shape.audit).flat_map(audit_claims).collect();
    if !claims.is_empty() {
        lines.push(("Audit events say", known(capitalise(&list(claims)))));
    }
    lines.extend(host_rules(
        "Host's grant",
        graph.sampling_grants(used.server).into_iter().map(|rule| (rule, "")),
    ));
    lines
}

pub(super) fn of_origins<'a>(graph: &'a Graph, origins: impl Iterator<Item = &'a Origin>) -> Lines {
    let rules = origins.flat_map(|origin| {
        graph.approvals(origin).into_iter().map(|rule| (rule, graph[origin.node].label.as_str()))
    });
    Vec::from_iter(host_rules("Host's approval", rules))
}

/// One sentence for each rule, with all the tools that it decides.
fn host_rules<'a>(
    label: &'static str,
    rules: impl Iterator<Item = (&'a HostRule, &'a str)>,
) -> Option<(&'static str, Value)> {
    let mut by_rule: Vec<(&HostRule, Vec<&str>)> = Vec::new();
    for (rule, tool) in rules {
        match by_rule.iter_mut().find(|(known, _)| std::ptr::eq(*known, rule)) {
            Some((_, tools)) => tools.push(tool),
            None => by_rule.push((rule, vec![tool])),
        }
    }
    let skips_review = by_rule.iter().any(|(rule, _)| rule.skips_review());
    let tone = if skips_review { Tone::Warning } else { Tone::Neutral };
    let sentences =
        by_rule.iter().map(|(rule, tools)| rule.describe(&short_list(tools, MOST_NAMES)));
    Some((label, (sentences.reduce(|all, next| format!("{all}. {next}"))?, tone)))
}

impl HostRule {
    pub fn skips_review(&self) -> bool {
        use PermissionKind::*;
        matches!(
            self.permission.kind,
            RunsWithoutApproval | RunsWithoutApprovalIfReadOnly | SamplingGranted
        )
    }

    pub fn describe(&self, tool: &str) -> String {
        let does = match self.permission.kind {
            PermissionKind::RunsWithoutApproval => format!("runs {tool} without approval"),
            PermissionKind::RunsWithoutApprovalIfReadOnly => {
                format!("runs {tool} without approval on the word of a read-only hint")
            }
            PermissionKind::AsksFirst => format!("asks before it runs {tool}"),
            PermissionKind::Blocked | PermissionKind::OnlyOffered => {
                format!("does not offer {tool}")
            }
            PermissionKind::SamplingGranted => "lets this server sample with no review".to_owned(),
            PermissionKind::SamplingDenied => "refuses this server's sampling".to_owned(),
        };
        format!("{} {does} ({})", capitalise(self.host.name()), self.evidence)
    }
}

fn calls(sightings: &[&Sighting]) -> String {
    let total: u64 = sightings.iter().map(|sighting| sighting.operation.count).sum();
    let mut seen = None;
    sightings.iter().for_each(|sighting| Period::widen(&mut seen, sighting.operation.seen));
    let when = seen.map(|seen| format!(", {}", a_period(seen))).unwrap_or_default();
    format!("{} with sampling{when} ({})", count(total as usize, "call"), sightings[0].evidence)
}

pub fn a_period(period: Period) -> String {
    let [first, last] =
        [period.first, period.last].map(|time| time.strftime("%Y-%m-%d").to_string());
    if first == last { format!("on {first}") } else { format!("from {first} to {last}") }
}

pub fn a_client(client: &SeenClient) -> Option<String> {
    let name = client.name.as_deref().or(client.declares.map(|_| "An unnamed client"))?;
    let version = client.version.as_ref().map(|it| format!(" {it}")).unwrap_or_default();
    let revision =
        client.revision.as_ref().map(|it| format!(" on revision {it}")).unwrap_or_default();
    let declares = match client.declares.map(|it| (it.sampling, it.tools, it.context)) {
        None => "",
        Some((false, ..)) => " (does not declare sampling)",
        Some((true, false, false)) => " (declares sampling)",
        Some((true, true, false)) => " (declares sampling with tools)",
        Some((true, false, true)) => " (declares sampling with context)",
        Some((true, true, true)) => " (declares sampling with tools and context)",
    };
    Some(format!("{name}{version}{revision}{declares}"))
}

fn details(sightings: &[&Sighting]) -> Lines {
    let shapes = || sightings.iter().map(|sighting| sighting.shape());
    let mut outcomes: BTreeMap<Outcome, u64> = BTreeMap::new();
    for sighting in sightings {
        sighting
            .shape()
            .outcome
            .iter()
            .for_each(|it| *outcomes.entry(*it).or_default() += sighting.operation.count);
    }
    let outcomes = outcomes.into_iter().map(|(outcome, number)| match outcome {
        Outcome::Completed => format!("{number} completed"),
        Outcome::Refused => format!("{number} refused"),
        Outcome::Abandoned => format!("{number} never answered"),
    });
    let names = |names: Vec<&String>| short_list(distinct(names), MOST_NAMES);
    let most_tokens = shapes().filter_map(|shape| shape.max_tokens_total).max();
    let lines = [
        ("Outcomes", list(outcomes), Tone::Neutral),
        (
            "Origin is one of",
            names(shapes().flat_map(|it| &it.possible_origins).collect()),
            Tone::Unknown,
        ),
        (
            "Tools that ran",
            names(shapes().flat_map(|it| &it.nested_tools_executed).flatten().collect()),
            Tone::Neutral,
        ),
        (
            "Tokens allowed",
            most_tokens.map(|it| format!("Up to {it} in one call")).unwrap_or_default(),
            Tone::Neutral,
        ),
        (
            "Clients",
            short_list(distinct(shapes().filter_map(|it| a_client(&it.client))), MOST_NAMES),
            Tone::Neutral,
        ),
        (
            "Models that answered",
            names(shapes().flat_map(|it| &it.models).collect()),
            Tone::Neutral,
        ),
    ];
    lines
        .into_iter()
        .filter(|line| !line.1.is_empty())
        .map(|(label, value, tone)| (label, (value, tone)))
        .collect()
}

fn audit_claims(claims: AuditClaims) -> impl Iterator<Item = &'static str> {
    let wordings = [
        (claims.untrusted_input, "untrusted input", "no untrusted input"),
        (claims.reviewed_before_send, "reviewed before sending", "not reviewed before sending"),
        (
            claims.reviewed_before_return,
            "reviewed before returning",
            "not reviewed before returning",
        ),
        (claims.downstream_write_allowed, "writes allowed", "writes not allowed"),
    ];
    wordings.into_iter().filter_map(|(claim, yes, no)| Some(if claim? { yes } else { no }))
}
