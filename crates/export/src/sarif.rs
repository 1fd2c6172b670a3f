//! SARIF 2.1.0, as code scanning in GitHub and editors' viewers read it.

use std::collections::{BTreeMap, HashMap};

use jiff::civil::Date;
use offramp_model::code::CodeFacts;
use offramp_model::repository::Repository;
use offramp_model::source::Source;
use offramp_model::{Feature, Scope};
use offramp_review::describe::{self, capitalise};
use offramp_review::graph::{Graph, Use};
use offramp_review::{Evidence, Finding, Review, Severity, Step, StepKind, stable_hash};
use serde_json::{Value, json};

use crate::forge::encoded_path;
use crate::json::{Each, document, with};
use crate::printable;
use crate::text::clipped;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub refuses a rule whose description is longer.
const LONGEST_DESCRIPTION: usize = 1024;

#[derive(Clone, Debug)]
pub struct Rule {
    pub id: String,
    pub title: String,
    pub explanation: String,
    pub remedy: String,
    /// A gap is a security alert. A deprecation is not.
    pub is_gap: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug)]
pub struct Alert {
    pub rule: Rule,
    /// With the rule's id, it tells this alert from the others from one scan to the next.
    pub id: String,
    pub level: Level,
    pub severity: Option<Severity>,
    pub message: String,
    pub place: Evidence,
    /// Each is one path from a tool to the alert's cause.
    pub flows: Vec<Vec<Step>>,
    /// Why people have agreed to bear it for now.
    pub accepted: Option<String>,
}

/// Every finding and every use of a deprecated feature, outside tests.
pub fn alerts(review: &Review, today: Date) -> Vec<Alert> {
    let findings = review.distinct_findings().filter(|finding| finding.scope != Scope::Test);
    let uses = review.graph.uses.iter().zip(&review.use_ids).filter(|it| it.0.scope != Scope::Test);
    let uses = uses.filter_map(|(used, id)| Alert::of_use(&review.graph, used, id));
    findings.map(|finding| Alert::of_finding(review, finding, today)).chain(uses).collect()
}

impl Alert {
    pub fn of_finding(review: &Review, finding: &Finding, today: Date) -> Self {
        let rule = finding.rule;
        let accepted = review.accepted_until(finding).filter(|&until| until >= today);
        Self {
            rule: Rule {
                id: rule.slug.to_owned(),
                title: rule.title.to_owned(),
                explanation: rule.explanation.to_owned(),
                remedy: rule.remedy.to_owned(),
                is_gap: rule.is_gap,
            },
            id: finding.id.clone(),
            level: match finding.severity {
                Severity::Critical | Severity::High => Level::Error,
                Severity::Low | Severity::Medium => Level::Warning,
            },
            severity: Some(finding.severity),
            message: format!("{} {}.", finding.sentence, describe::confidence(finding.confidence)),
            place: review.place_of(finding.subject).clone(),
            flows: vec![review.graph.steps(&finding.path)],
            accepted: accepted.map(|until| format!("Accepted until {until}.")),
        }
    }

    fn of_use(graph: &Graph, used: &Use, id: &str) -> Option<Self> {
        let feature = describe::feature(used.feature);
        let paths = graph.generations_of(used).map(|it| graph.steps(&graph.path_through(it, &[])));
        Some(Self {
            rule: Rule {
                id: format!("deprecated-{}", feature.to_lowercase()),
                title: format!("{feature} is deprecated"),
                explanation: describe::deprecation(used.feature)?,
                remedy: "Choose a replacement, an owner and a removal date. `offramp options ID` \
                    compares the replacements."
                    .to_owned(),
                is_gap: false,
            },
            id: id.to_owned(),
            level: if used.feature == Feature::Sampling { Level::Warning } else { Level::Note },
            severity: None,
            message: describe::a_use(graph, used),
            place: used.evidence.clone(),
            flows: paths.collect(),
            accepted: None,
        })
    }
}

/// One run for each repository, even a clean one, so that its old alerts are closed; and one for
/// each other source that has an alert.
pub fn log(sources: &[Source], alerts: &[Alert]) -> String {
    let mut by_source: HashMap<&str, Vec<&Alert>> = HashMap::new();
    for alert in alerts {
        by_source.entry(&alert.place.source).or_default().push(alert);
    }
    let is_shown = |it: &&Source| {
        it.code().is_some() || by_source.contains_key(&*it.key) || sources.len() == 1
    };
    let shown: Vec<_> = sources.iter().filter(is_shown).collect();
    let runs = shown.iter().map(|source| {
        let (run, alerts) =
            (Run::new(source), by_source.get(&*source.key).map_or(&[][..], Vec::as_slice));
        let mut about = run.about(alerts);
        // GitHub takes two runs of one tool only under two categories. One run keeps the uploader's.
        if shown.len() > 1 {
            let key = source.code().map_or(&source.name, |_| &source.key);
            about["automationDetails"] = json!({ "id": format!("offramp/{key}/") });
        }
        with(about, "results", Each(alerts.iter().map(move |alert| run.result(alert))))
    });
    document(&with(json!({ "$schema": SCHEMA, "version": "2.1.0" }), "runs", Each(runs)))
}

#[derive(Clone, Copy)]
struct Run<'a> {
    source: &'a Source,
    facts: Option<&'a CodeFacts>,
}

impl<'a> Run<'a> {
    fn new(source: &'a Source) -> Self {
        Self { source, facts: source.code() }
    }

    /// All of it but its results.
    fn about(&self, alerts: &[&Alert]) -> Value {
        let mut worst: BTreeMap<&str, &Alert> = BTreeMap::new();
        for &alert in alerts {
            let kept = worst.entry(&alert.rule.id).or_insert(alert);
            *kept = std::cmp::max_by_key(*kept, alert, |it| (it.level, it.severity));
        }
        let mut run = json!({
            "tool": { "driver": {
                "name": "Offramp",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(worst.into_values().map(rule)),
            }},
            "invocations": [self.invocation()],
        });
        let repository = self.facts.map(|facts| &facts.repository);
        if let Some(Repository { web_address: Some(address), commit: Some(commit), .. }) =
            repository
        {
            run["versionControlProvenance"] =
                json!([{ "repositoryUri": address, "revisionId": commit }]);
        }
        run
    }

    /// An incomplete scan must not read as a clean one.
    fn invocation(&self) -> Value {
        let coverage = self.facts.map(|facts| &facts.coverage);
        let skipped = coverage.iter().flat_map(|it| &it.skipped);
        let skipped = skipped.filter(|it| it.leaves_scan_incomplete).map(|it| {
            let place =
                json!({ "physicalLocation": self.physical(&it.file, it.line.unwrap_or(0)) });
            json!({ "level": "error", "message": message(&it.message), "locations": [place] })
        });
        let languages = coverage.iter().flat_map(|it| &it.not_understood);
        let languages = languages.filter(|it| it.leaves_scan_incomplete).map(|it| {
            let cause =
                format!("Code in {} mentions an MCP SDK, and was not analysed.", it.language);
            json!({ "level": "error", "message": message(&cause) })
        });
        let stale = self.source.refresh_failure.iter().map(|cause| {
            json!({ "level": "error", "message": message(&format!("These results are old. {cause}")) })
        });
        let problems: Vec<_> = skipped.chain(languages).chain(stale).collect();
        json!({
            "executionSuccessful": problems.is_empty() && coverage.is_none_or(|it| it.is_complete()),
            "toolExecutionNotifications": problems,
        })
    }

    fn result(&self, alert: &Alert) -> Value {
        let identity = stable_hash(format!("{} {}", alert.rule.id, alert.id).as_bytes());
        let mut result = json!({
            "ruleId": alert.rule.id,
            "level": level(alert.level),
            "message": message(&alert.message),
            "locations": [{ "physicalLocation": self.physical(&alert.place.file, alert.place.line) }],
            // The only fingerprint that GitHub reads.
            "partialFingerprints": { "primaryLocationLineHash": format!("{identity:016x}:1") },
            "properties": { "id": alert.id, "severity": alert.severity },
        });
        let flows = alert.flows.iter().filter(|steps| steps.len() > 1).map(|steps| {
            let steps: Vec<_> = steps.iter().map(|step| self.step(step)).collect();
            json!({ "threadFlows": [{ "locations": steps }] })
        });
        let flows: Vec<_> = flows.collect();
        if !flows.is_empty() {
            result["codeFlows"] = flows.into();
        }
        if let Some(why) = &alert.accepted {
            result["suppressions"] =
                json!([{ "kind": "external", "status": "accepted", "justification": why }]);
        }
        result
    }

    fn step(&self, step: &Step) -> Value {
        let (what, place) =
            (format!("{} {}", capitalise(step.kind.label()), step.label), &step.evidence);
        let location = if place.source == self.source.key {
            let physical = self.physical(&place.file, place.line);
            json!({ "physicalLocation": physical, "message": message(&what) })
        } else {
            // A line of a log is no line of this repository.
            json!({ "message": message(&format!("{what}, at {place}")) })
        };
        let importance = if step.kind == StepKind::Call { "important" } else { "essential" };
        json!({ "location": location, "importance": importance })
    }

    fn physical(&self, file: &str, line: u32) -> Value {
        let uri =
            encoded_path(&format!("{}{file}", self.facts.map_or("", |it| &it.repository.folder)));
        let mut physical = json!({ "artifactLocation": { "uri": uri } });
        if line > 0 {
            physical["region"] = json!({ "startLine": line, "endLine": line });
        }
        physical
    }
}

fn rule(worst: &Alert) -> Value {
    let rule = &worst.rule;
    let properties = match (rule.is_gap, worst.severity) {
        (false, _) => json!({ "tags": ["mcp"] }),
        // GitHub turns these numbers back into the same words.
        (true, severity) => json!({
            "tags": ["mcp", "security"],
            "security-severity": match severity {
                Some(Severity::Critical) => "9.0",
                Some(Severity::High) => "7.0",
                _ => "4.0",
            },
        }),
    };
    json!({
        "id": rule.id,
        "shortDescription": { "text": rule.title },
        "fullDescription": { "text": clipped(&rule.explanation, LONGEST_DESCRIPTION) },
        "help": { "text": format!("{}\n\n{}", rule.explanation, rule.remedy) },
        "defaultConfiguration": { "level": level(worst.level) },
        "properties": properties,
    })
}

fn level(level: Level) -> &'static str {
    match level {
        Level::Note => "note",
        Level::Warning => "warning",
        Level::Error => "error",
    }
}

/// Even in plain text, SARIF reads brackets as a link and braces as a placeholder.
fn message(text: &str) -> Value {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        match character {
            '\\' | '[' | ']' => escaped.push('\\'),
            '{' | '}' => escaped.push(character),
            _ => {}
        }
        escaped.push(character);
    }
    json!({ "text": escaped })
}
