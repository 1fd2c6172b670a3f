//! Edits in words.

use offramp_model::history::{Edit, Item};
use offramp_model::plan::{Anchor, Decision, Plan};
use offramp_model::statement::{Claim, Statement};
use offramp_review::describe::{self, count, distinct, short_list};

use crate::form;

const MOST_EDITS: usize = 3;
const MOST_NAMES: usize = 2;
const LONGEST_VALUE: usize = 80;

pub(crate) fn edits(edits: &[Edit]) -> String {
    let told: Vec<_> = edits.iter().take(MOST_EDITS).map(edit).collect();
    match edits.len() - told.len() {
        0 => told.join(" "),
        more => format!("{} And {}.", told.join(" "), count(more, "more change")),
    }
}

fn edit(edit: &Edit) -> String {
    match (&edit.before, &edit.after) {
        (Some(Item::Plan(before)), Some(Item::Plan(after))) => {
            format!("Changed {}: {}.", after.key(), differences(before, after))
        }
        (_, Some(Item::Plan(plan))) => {
            format!("Made {} for {}.", plan.key(), an_item(&(**plan).clone().into()))
        }
        (Some(Item::Plan(plan)), None) => {
            format!("Cleared {} for {}.", plan.key(), covered(&plan.anchors))
        }
        (_, Some(item)) => format!("Recorded {}.", an_item(item)),
        (item, None) => format!("Withdrew {}.", item.iter().map(an_item).collect::<String>()),
    }
}

/// What an item says.
pub(crate) fn an_item(item: &Item) -> String {
    match item {
        Item::Plan(plan) => match changed_terms(&Decision::default(), &plan.decision).join(", ") {
            terms if terms.is_empty() => covered(&plan.anchors),
            terms => format!("{}: {terms}", covered(&plan.anchors)),
        },
        Item::Statement(statement) => a_statement(statement),
        Item::Link(link) => format!("that {} stands for {}", link.name, link.server),
    }
}

fn a_statement(Statement { about, claim, why, .. }: &Statement) -> String {
    let name = about.mark.origin.as_ref().unwrap_or(&about.id);
    match claim {
        Claim::Accept { rule, until, .. } => {
            let what = if rule.is_empty() { about.id.clone() } else { format!("{rule} in {name}") };
            format!("the acceptance of {what} until {until} ({})", shortened(why))
        }
        _ => format!("a correction about {name} ({})", shortened(why)),
    }
}

/// As in "Sampling in draft and polish, and Roots in browse".
pub(crate) fn covered(anchors: &[Anchor]) -> String {
    let (names, mut traits): (Vec<_>, Vec<_>) = anchors.iter().partition(|it| it.is_only_a_name());
    traits.sort_by_key(|it| (it.writes.is_empty(), it.findings.is_empty()));
    let told = distinct(traits.into_iter().map(describe::an_anchor));
    let parts = || told.iter().filter_map(|it| it.split_once(" in "));
    let topics = distinct(parts().map(|(what, _)| what)).into_iter().map(|what| {
        let names = parts().filter(|it| it.0 == what).map(|it| it.1);
        format!("{what} in {}", short_list(names, MOST_NAMES))
    });
    let ids = (!names.is_empty()).then(|| short_list(names.iter().map(|it| &it.id), MOST_NAMES));
    Vec::from_iter(topics.chain(ids)).join(", and ")
}

/// What one version of a plan says where the other says otherwise, in full.
pub(crate) fn own_terms(plan: &Plan, other: &Plan) -> String {
    let terms = form::terms(&plan.decision).into_iter().zip(form::terms(&other.decision));
    let own = terms.filter(|(own, other)| own != other).map(|((name, value), _)| {
        value.map_or_else(|| format!("no {name}"), |value| format!("{name} {value}"))
    });
    let findings = distinct(plan.anchors.iter().flat_map(|anchor| &anchor.findings));
    match Vec::from_iter(own).join(", ") {
        terms if !terms.is_empty() && covered(&plan.anchors) == covered(&other.anchors) => terms,
        terms if !terms.is_empty() => format!("{terms}; it covers {}", covered(&plan.anchors)),
        _ => format!(
            "it covers {}, and knows {}",
            covered(&plan.anchors),
            count(findings.len(), "finding")
        ),
    }
}

fn differences(before: &Plan, after: &Plan) -> String {
    let mut parts = changed_terms(&before.decision, &after.decision);
    let marks =
        |plan: &Plan| Vec::from_iter(plan.anchors.iter().map(|it| (it.mark.clone(), it.ordinal)));
    if marks(before) != marks(after) {
        parts.push(format!("it covers {}", covered(&after.anchors)));
    } else if parts.is_empty() {
        parts.push("it knows today's code and findings".to_owned());
    }
    parts.join(", ")
}

fn changed_terms(before: &Decision, after: &Decision) -> Vec<String> {
    let terms = form::terms(before).into_iter().zip(form::terms(after));
    let changed = terms.filter_map(|((name, then), (_, now))| match (then, now) {
        (None, Some(now)) => Some(format!("{name} {}", shortened(&now))),
        (Some(then), None) => Some(format!("{name} no longer {}", shortened(&then))),
        (Some(then), Some(now)) if then != now => {
            Some(format!("{name} from {} to {}", shortened(&then), shortened(&now)))
        }
        _ => None,
    });
    changed.collect()
}

fn shortened(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = line.trim_end_matches('.');
    line.char_indices()
        .nth(LONGEST_VALUE)
        .map_or_else(|| line.to_owned(), |(end, _)| format!("{}…", &line[..end]))
}
