//! One printable page that needs nothing else: no script, no font and no address to fetch.
//! It names files and lines, and holds none of their content.

use offramp_model::plan::Decision;
use offramp_review::{Case, Change, Fact, Finding, Review, Tone, describe, replacements};

use super::{Entry, summary};
use crate::map::svg::palette::COLOURS;
use crate::map::svg::{Theme, figure};
use crate::map::{self, BoundaryMap};
use crate::markup::Escaped;

const STYLE: &str = include_str!("report.css");
const MOST_PATHS: usize = 3;
const MOST_GAPS_OF_A_RULE: usize = 12;

pub struct Report<'a> {
    /// A date, or the start of a meeting.
    pub when: String,
    /// `None` in a report on chosen decisions.
    pub whole: Option<Whole>,
    pub entries: Vec<Entry<'a>>,
    pub sources: Vec<SourceLine>,
}

/// The state of the whole workspace.
pub struct Whole {
    pub headline: String,
    /// What was read, and what has no entry.
    pub caveats: Vec<String>,
    pub figures: Vec<Fact>,
    pub fleet: BoundaryMap,
}

pub struct SourceLine {
    pub name: String,
    pub commit: Option<String>,
    pub summary: String,
    pub is_complete: bool,
}

/// Markup. Text becomes it only through [`text`].
struct Html(String);

fn text(text: &str) -> Html {
    Html(Escaped(text).to_string())
}

/// `tag` may go on with attributes.
fn element(tag: &str, children: impl IntoIterator<Item = Html>) -> Html {
    let name = tag.split(' ').next().unwrap_or_default();
    let content: String = children.into_iter().map(|child| child.0).collect();
    Html(format!("<{tag}>{content}</{name}>\n"))
}

fn leaf(tag: &str, words: &str) -> Html {
    element(tag, [text(words)])
}

fn toned(class: &str, tone: Tone, words: &str) -> Html {
    leaf(&format!(r#"span class="{class} {}""#, format!("{tone:?}").to_lowercase()), words)
}

fn table(heads: &[&str], rows: impl Iterator<Item = Vec<Html>>) -> Html {
    let heads = element("tr", heads.iter().map(|head| leaf("th", head)));
    let cells = |row: Vec<Html>| element("tr", row.into_iter().map(|cell| element("td", [cell])));
    element("table", [element("thead", [heads]), element("tbody", rows.map(cells))])
}

fn facts(class: &str, facts: impl IntoIterator<Item = Fact>) -> Html {
    let pair = |fact: Fact| {
        let value = element("dd", [toned("value", fact.tone, &fact.value)]);
        element("div", [leaf("dt", &fact.label), value])
    };
    element(&format!(r#"dl class="{class}""#), facts.into_iter().map(pair))
}

fn picture(map: &BoundaryMap) -> Html {
    element("figure", [Html(figure(map))])
}

pub fn html(review: &Review, report: &Report) -> String {
    let title = format!("Sampling review, {}", report.when);
    let colours = |theme| -> String {
        COLOURS.iter().map(|colour| format!("--{}:{};", colour.name, colour.of(theme))).collect()
    };
    let (light, dark) = (colours(Theme::Light), colours(Theme::Dark));
    let head = Html(format!(
        r#"<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{{light}}}
@media screen and (prefers-color-scheme: dark) {{ :root {{{dark}color-scheme:dark}} }}
{STYLE}</style>"#
    ));
    let mut header = vec![leaf(r#"p class="muted""#, &format!("Offramp · {title}"))];
    match &report.whole {
        Some(whole) => header.extend([
            leaf("h1", &whole.headline),
            leaf(r#"p class="muted""#, &whole.caveats.join(" ")),
            facts("figures", whole.figures.iter().cloned()),
        ]),
        None => header.extend([
            leaf("h1", &describe::count(report.entries.len(), "chosen decision")),
            leaf(r#"p class="muted""#, &summary(&report.entries)),
        ]),
    }
    let mut parts = vec![element("header", header)];
    if !report.entries.is_empty() {
        parts.push(element("section", [leaf("h2", "Decisions"), overview(review, report)]));
    }
    if let Some(Whole { fleet, .. }) = report.whole.as_ref().filter(|it| !it.fleet.nodes.is_empty())
    {
        parts.push(element("section", [leaf("h2", &fleet.title), picture(fleet)]));
    }
    parts.extend(report.entries.iter().zip(1..).map(|(entry, at)| decision(review, entry, at)));
    parts.push(element("section", [leaf("h2", "What was read"), sources(report)]));
    let body = element("body", [element("main", parts)]);
    format!("<!doctype html>\n{}", element(r#"html lang="en""#, [element("head", [head]), body]).0)
}

fn overview(review: &Review, report: &Report) -> Html {
    let rows = report.entries.iter().zip(1..).map(|(entry, number)| {
        let row = entry.row;
        vec![
            toned("badge", row.verdict.tone(), row.verdict.label()),
            leaf(&format!(r##"a href="#decision-{number}""##), &row.sentence),
            text(&review.graph.servers[row.server].name),
            match entry.terms() {
                Some(terms) => text(&terms),
                None => toned("value", entry.state.tone(), entry.state.label()),
            },
        ]
    });
    table(&["Verdict", "What was found", "Server", "Plan"], rows)
}

fn sources(report: &Report) -> Html {
    let rows = report.sources.iter().map(|source| {
        let commit: String = source.commit.iter().flat_map(|it| it.chars().take(10)).collect();
        let coverage = match source.is_complete {
            true => text("Complete"),
            false => toned("value", Tone::Unknown, "Incomplete"),
        };
        vec![text(&source.name), text(&source.summary), leaf("code", &commit), coverage]
    });
    table(&["Source", "Read", "Commit", "Coverage"], rows)
}

fn decision(review: &Review, entry: &Entry, number: usize) -> Html {
    let (row, case) = (entry.row, review.case(entry.row));
    let recommendation = case.recommendation();
    let map = match entry.replacement().or(recommendation.as_ref().map(|it| it.replacement)) {
        Some(replacement) => map::compare(case, &Change::Replace(replacement), MOST_PATHS),
        None => map::draw(case),
    };
    let place = format!("{} · {}", review.graph.servers[row.server].name, row.evidence);
    let marks = [toned("badge", row.verdict.tone(), row.verdict.label()), text(&place)];

    let recommended = recommendation.map(|it| {
        format!("{}. {}", replacements::choice(it.replacement).label, it.reasons.join(" "))
    });
    let of_plan = |part: fn(&Decision) -> &Option<String>| {
        entry.decision.and_then(|decision| part(decision).clone())
    };
    let terms = entry.terms().unwrap_or_else(|| "No plan yet".to_owned());
    let plan = [
        (entry.state.label(), Some(terms), Tone::Neutral),
        ("Also for", entry.also_for(), Tone::Neutral),
        ("Caution", entry.caution(review), Tone::Danger),
        ("Why", of_plan(|it| &it.reason), Tone::Neutral),
        ("Open questions", of_plan(|it| &it.open_questions), Tone::Unknown),
        ("Ticket", of_plan(|it| &it.ticket), Tone::Neutral),
        ("Note", entry.warning.clone(), Tone::Warning),
        ("Recommended", recommended, Tone::Neutral),
        ("Verdict", Some(case.reasons().join(" ")), Tone::Neutral),
    ];
    let plan = plan.into_iter().filter_map(|(label, value, tone)| {
        Some(Fact { label: label.to_owned(), value: value?, tone })
    });
    let opening = [
        element(r#"p class="marks muted""#, marks),
        leaf("h2", &format!("{number}. {}", row.sentence)),
        picture(&map),
    ];
    let mut parts = vec![element(r#"div class="whole""#, opening), facts("plan", plan)];

    let findings = findings(case);
    if !findings.is_empty() {
        parts.extend([leaf("h3", "Findings"), element("ul", findings)]);
    }
    parts.extend([leaf("h3", "What is known"), facts("inventory", case.inventory())]);
    element(&format!(r#"article id="decision-{number}""#), parts)
}

/// A shared helper has the same finding for each of its callers, so only gaps are listed singly.
fn findings(case: Case) -> Vec<Html> {
    let all = case.findings();
    let mut items = Vec::new();
    for slug in describe::distinct(all.iter().map(|it| it.rule.slug)) {
        let own: Vec<_> = all.iter().filter(|it| it.rule.slug == slug).collect();
        let most = if own[0].rule.is_gap { MOST_GAPS_OF_A_RULE } else { 1 };
        items.extend(own.iter().take(most).map(|it| finding(case.review, it)));
        if own.len() > most {
            items.push(leaf(
                r#"li class="path""#,
                &format!("And {} more like it.", own.len() - most),
            ));
        }
    }
    items
}

/// A gap comes with its path. That of any other finding would only repeat the picture.
fn finding(review: &Review, finding: &Finding) -> Html {
    let severity = toned("badge", finding.severity.tone(), finding.severity.label());
    let path = finding.rule.is_gap.then(|| {
        let steps = review.graph.steps(&finding.path).into_iter();
        let steps: Vec<_> = steps.map(|it| format!("{} ({})", it.label, it.evidence)).collect();
        let how = describe::confidence(finding.confidence);
        leaf(r#"p class="path""#, &format!("{how}: {}", steps.join(" → ")))
    });
    element("li", [element("p", [severity, text(&finding.sentence)])].into_iter().chain(path))
}
