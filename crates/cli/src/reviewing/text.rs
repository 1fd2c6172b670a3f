//! The review's views as text.

use std::collections::HashSet;

use offramp_app::view::{
    Assessment, Badge, FindingView, RowDetail, StatementView, WhatIfView, WorkOrder,
};
use offramp_app::{Rule, Tone, Word};

use crate::text::page::{Ink, Page, bold, dim, plain, toned};
use crate::text::{page, parts, sentence};

fn badge(badge: &Badge) -> Ink {
    toned(&badge.label, badge.tone)
}

fn section(page: &mut Page, heading: &str, sentences: &[String]) {
    if !sentences.is_empty() {
        parts::heading(page, heading);
        sentences.iter().for_each(|sentence| page.line(1, [plain(sentence)]));
    }
}

pub fn assessment(detail: &RowDetail, it: &Assessment) -> String {
    page(|page| {
        parts::row(page, &detail.row);
        parts::plan_of_row(page, &detail.row);
        if it.id != detail.row.id {
            page.line(1, [plain("Below, only"), plain(&it.id), badge(&it.verdict_badge)]);
        }
        section(page, "Why", &it.reasons);
        section(page, "Missing evidence", &it.missing_evidence);
        parts::heading(page, "Today");
        page.table(1, it.facts.iter().map(|it| [dim(&it.label), toned(&it.value, it.tone)]));
        if detail.generations.len() > 1 {
            parts::heading(page, "Generations");
            let lines = detail.generations.iter().map(|it| {
                let plan = it.plan.as_ref().map_or("no plan", |plan| &plan.key);
                [badge(&it.verdict_badge), plain(plan), plain(&it.id)]
            });
            page.table(1, lines);
        }
        findings(page, "Findings", &it.findings, detail);
        findings(page, "Overruled by a statement", &it.overruled, detail);
        safeguards(page, it);
        if !it.deadlines.is_empty() {
            parts::heading(page, "Deadlines");
            for deadline in &it.deadlines {
                page.line(1, [toned(&deadline.sentence, deadline.badge.tone)]);
                page.line(2, [dim(&deadline.source)]);
            }
            page.line(1, [dim(&it.deadlines_checked)]);
        }
        if !it.statements.is_empty() {
            parts::heading(page, "Statements");
            it.statements.iter().for_each(|it| statement(page, 1, it));
        }
        if let Some(best) = it.options.iter().find(|option| option.is_recommended) {
            section(page, &format!("Recommended: {}", best.replacement.word()), &best.reasons);
        }
        page.gap();
        page.line(
            0,
            [dim(
                "`offramp options ID` compares the replacements, `offramp what-if ID` tries one, \
                  and `offramp state` records what you know.",
            )],
        );
    })
}

fn findings(page: &mut Page, heading: &str, findings: &[FindingView], detail: &RowDetail) {
    if !findings.is_empty() {
        parts::heading(page, heading);
    }
    let (mut drawn, mut remedied) = (HashSet::new(), HashSet::new());
    for finding in findings {
        // Most findings of a use lie on a path that an earlier one has shown.
        let is_new = !drawn.contains(&finding.path[..]);
        drawn.extend((1..=finding.path.len()).map(|steps| &finding.path[..steps]));
        parts::finding_in_row(page, finding, &detail.row, is_new);
        if remedied.insert(&finding.rule) {
            page.line(1, [plain(&finding.remedy)]);
        }
        page.line(1, [dim(&finding.id)]);
    }
}

fn safeguards(page: &mut Page, it: &Assessment) {
    for group in &it.controls {
        parts::heading(page, &format!("{} controls", group.label));
        let lines = group.controls.iter().map(|it| {
            let at = it.evidence.as_ref().map(|at| format!(" ({at})")).unwrap_or_default();
            [dim(it.control.word()), badge(&it.badge), plain(format!("{}{at}", it.sentence))]
        });
        page.table(1, lines);
    }
    if !it.questions.is_empty() {
        parts::heading(page, "Five questions");
    }
    for question in &it.questions {
        page.line(1, [plain(&question.text), dim(format!("({})", question.question.word()))]);
        page.line(2, [badge(&question.badge), plain(&question.sentence)]);
    }
}

pub fn options(it: &Assessment) -> String {
    page(|page| {
        for option in &it.options {
            let marks =
                [(option.is_recommended, "recommended"), (option.is_temporary, "temporary")];
            let marks = marks.into_iter().filter(|it| it.0).map(|(_, it)| plain(format!("({it})")));
            page.line(0, [bold(option.replacement.word())].into_iter().chain(marks));
            page.line(1, [plain(&option.meaning)]);
            let open = match &option.stays_open[..] {
                [] => plain("No finding."),
                open => {
                    let tone = if option.leaves_a_gap { Tone::Danger } else { Tone::Warning };
                    toned(format!("{}.", open.join(". ")), tone)
                }
            };
            let why = if option.is_recommended { "Why" } else { "Why not" };
            page.table(
                1,
                [
                    [dim(why), plain(option.reasons.join(" "))],
                    [dim("Who pays"), plain(&option.payer)],
                    [dim("Users notice"), plain(&option.users_notice)],
                    [dim("Stays open"), open],
                ],
            );
            page.gap();
        }
        page.line(0, [dim("`offramp what-if ID REPLACEMENT` gives the checklist for one.")]);
    })
}

pub fn what_if(it: &WhatIfView) -> String {
    page(|page| {
        page.line(0, [bold(&it.title)]);
        page.line(1, [plain(&it.summary)]);
        page.table(1, [[dim("Today"), badge(&it.before)], [dim("After"), badge(&it.after)]]);
        for (heading, shifts) in [("Closes", &it.closes), ("Stays", &it.stays), ("New", &it.opens)]
        {
            if !shifts.is_empty() {
                parts::heading(page, heading);
            }
            for shift in shifts {
                let severity = &shift.severity_badge;
                page.line(
                    1,
                    [toned(severity.label.to_lowercase(), severity.tone), plain(&shift.rule)],
                );
                page.line(2, [plain(&shift.sentence)]);
            }
        }
        if !it.checklist.is_empty() {
            parts::heading(page, "Checklist");
            page.table(1, it.checklist.iter().map(|task| [dim("[ ]"), plain(task)]));
        }
    })
}

pub fn work_order(work_order: &WorkOrder) -> String {
    page(|page| {
        if !work_order.choke_points.is_empty() {
            parts::heading(page, "Choke points");
        }
        for point in &work_order.choke_points {
            page.line(1, [bold(&point.label), dim(&point.kind), plain(point.evidence.to_string())]);
            page.line(2, [plain(&point.sentence)]);
        }
        let mut number = 0;
        for stage in &work_order.stages {
            parts::heading(page, &stage.title);
            page.line(1, [dim(&stage.sentence)]);
            for item in &stage.items {
                number += 1;
                let name = bold(format!("{number}. {}: {}", item.server, item.name));
                let recommended = item.recommended.iter().map(|it| plain(format!("({it})")));
                page.line(1, [name, badge(&item.verdict_badge)].into_iter().chain(recommended));
                page.line(2, [plain(&item.reason)]);
                page.line(2, [dim(&item.row)]);
            }
        }
        page.gap();
        work_order.note.iter().for_each(|note| page.line(0, [dim(note)]));
    })
}

fn statement(page: &mut Page, depth: usize, it: &StatementView) {
    page.line(depth, [bold(&it.key), badge(&it.badge)]);
    page.line(depth + 1, [plain(&it.sentence)]);
    let by = format!("{} at {}", it.stated_by, it.stated_at);
    let lines = [
        ("why", Some(plain(&it.why))),
        ("link", it.link.as_ref().map(plain)),
        ("by", Some(plain(by))),
        ("against it", it.contrary.as_ref().map(|it| toned(it, Tone::Warning))),
    ];
    page.table(depth + 1, lines.into_iter().filter_map(|(label, it)| Some([dim(label), it?])));
    it.caution.iter().for_each(|caution| page.line(depth + 1, [toned(caution, it.badge.tone)]));
    page.gap();
}

pub fn statements(all: &[StatementView]) -> String {
    if all.is_empty() {
        return sentence("There are no statements yet. Make one with `offramp state`.");
    }
    page(|page| all.iter().for_each(|it| statement(page, 0, it)))
}

pub fn rule(rule: &Rule) -> String {
    page(|page| {
        page.line(0, [bold(rule.slug), plain(rule.title)]);
        page.gap();
        page.line(1, [plain(rule.explanation)]);
        let effect = if rule.is_gap { " It is a gap, so it puts its use on hold." } else { "" };
        let severity = format!("{}{effect}", rule.severity);
        for (heading, text) in [
            ("Remedy", rule.remedy),
            ("Severity", &severity),
            ("Found in", rule.found_in),
            ("Basis", rule.basis),
        ] {
            parts::heading(page, heading);
            page.line(1, [plain(text)]);
        }
    })
}

pub fn rules(rules: &[&Rule]) -> String {
    page(|page| page.table(0, rules.iter().map(|rule| [bold(rule.slug), plain(rule.title)])))
}
