//! What a request asks of the model and of whoever pays, from code, logs and inventories alike.

use std::collections::BTreeSet;

use offramp_model::code::{Priorities, ToolChoice, ToolsEnabled};
use offramp_model::conduct::Rounds;
use offramp_model::traffic::OperationShape;

use super::inventory::{MOST_NAMES, Value, known, unknown};
use super::{capitalise, count, distinct, list, short_list};
use crate::Tone;
use crate::graph::{Generation, Graph, Sighting, Use};

pub(super) fn lines(
    graph: &Graph,
    used: &Use,
    generations: &[&Generation],
) -> Vec<(&'static str, Value)> {
    let shapes = generations.iter().flat_map(|it| graph.sure_sightings(it)).map(Sighting::shape);
    let shapes: Vec<&OperationShape> = shapes.collect();
    let is_in_code = generations.iter().all(|it| graph.is_in_code(it.node));
    let mut lines = Vec::from_iter(tool_choice(generations, &shapes).map(|it| ("Tool choice", it)));

    let seen = shapes.iter().filter_map(|shape| shape.has_system_prompt);
    let in_code = is_in_code.then(|| generations.iter().any(|it| it.request.has_system_prompt));
    let system_prompt = match seen.chain(in_code).max() {
        Some(true) => known("The server writes one"),
        Some(false) => known("None found"),
        None => unknown("Unknown"),
    };
    lines.push(("System prompt", system_prompt));

    let declared = generations.iter().flat_map(|generation| &generation.declared);
    let models = (generations.iter().flat_map(|it| &it.request.models))
        .chain(shapes.iter().flat_map(|shape| &shape.model_preferences.hints))
        .chain(declared.filter_map(|it| it.call.model_hint.as_ref()));
    let models = short_list(distinct(models), MOST_NAMES);
    let label = if used.samples() { "Model hints" } else { "Model" };
    lines.extend((!models.is_empty()).then(|| (label, known(models))));
    lines.extend(priorities(generations, &shapes).map(|it| ("Priorities", known(it))));
    lines.push(("Output ceiling", worst_ceiling(generations)));

    let payer = match used.samples() && !generations.iter().all(|it| it.is_answered_by_server()) {
        true => "Whoever holds the host's model credentials",
        false => "The server's operator",
    };
    lines.push(("Who pays", known(payer)));
    lines
}

fn tool_choice(generations: &[&Generation], shapes: &[&OperationShape]) -> Option<Value> {
    let seen = shapes.iter().flat_map(|shape| shape.tool_choices.iter().copied());
    let choices: BTreeSet<_> =
        generations.iter().filter_map(|it| it.request.tool_choice).chain(seen).collect();
    let words = choices.iter().map(|choice| match choice {
        ToolChoice::None => "none",
        ToolChoice::Auto => "auto",
        ToolChoice::Required => "required",
        ToolChoice::Dynamic => "decided at run time",
    });
    let is_left_out =
        |it: &&Generation| it.request.tools == ToolsEnabled::Yes && it.trace.is_some();
    match choices.is_empty() {
        true => {
            generations.iter().any(is_left_out).then(|| known("Left out, so the model decides"))
        }
        false => Some(known(capitalise(&list(words)))),
    }
}

fn priorities(generations: &[&Generation], shapes: &[&OperationShape]) -> Option<String> {
    let seen = shapes.iter().map(|shape| {
        let (asked, share) = (&shape.model_preferences, |percent: u8| f64::from(percent) / 100.0);
        Priorities {
            cost: asked.cost_percent.map(share),
            speed: asked.speed_percent.map(share),
            intelligence: asked.intelligence_percent.map(share),
        }
    });
    let mut all = generations.iter().map(|it| it.request.priorities).chain(seen);
    let Priorities { cost, speed, intelligence } = all.find(|it| *it != Priorities::default())?;
    let named = [("capability", intelligence), ("cost", cost), ("speed", speed)];
    let named = list(named.into_iter().filter_map(|(name, it)| Some(format!("{name} {}", it?))));
    let weighing = match intelligence.zip(cost) {
        Some((capability, cost)) if cost > 0.0 && capability > cost => {
            format!(": it weighs capability {:.1} times as much as cost", capability / cost)
        }
        Some((capability, cost)) if capability > cost => ": it gives cost no weight".to_owned(),
        _ => String::new(),
    };
    Some(format!("{}{weighing}", capitalise(&named)))
}

/// The most rounds that one call of the origin can make, where that is a number.
fn most_rounds(generation: &Generation) -> Option<u64> {
    match generation.conduct()?.rounds {
        Rounds::One => Some(1),
        Rounds::Capped { most, .. } => most,
        Rounds::CappedByLibrary { most } => Some(most),
        Rounds::Unknown | Rounds::PerItem { .. } | Rounds::Unbounded { .. } => None,
    }
}

/// How much output one call can ask for, where its rounds have a cap.
pub(crate) fn ceiling(generation: &Generation) -> Option<String> {
    let rounds = &generation.conduct()?.rounds;
    let whose = if matches!(rounds, Rounds::CappedByLibrary { .. }) {
        ", by the library's cap"
    } else {
        ""
    };
    Some(match (most_rounds(generation), generation.request.max_tokens) {
        (Some(1), Some(tokens)) => format!("{tokens} tokens, in one generation"),
        (Some(most), Some(tokens)) => {
            format!("{} tokens: {most} rounds of {tokens}{whose}", most.saturating_mul(tokens))
        }
        (Some(most), None) => {
            format!("{}{whose}, of unknown length", count(most as usize, "round"))
        }
        (None, _) if matches!(rounds, Rounds::Capped { .. }) => {
            "A setting caps the rounds".to_owned()
        }
        (None, _) => return None,
    })
}

fn worst_ceiling(generations: &[&Generation]) -> Value {
    let rounds = |it: &Generation| it.conduct().map(|it| it.rounds.clone()).unwrap_or_default();
    let is_endless = |it: &Generation| matches!(rounds(it), Rounds::Unbounded { .. });
    let output = |it: &Generation| Some(most_rounds(it)?.saturating_mul(it.request.max_tokens?));
    let worst = generations
        .iter()
        .max_by_key(|it| (is_endless(it), ceiling(it).is_none(), output(it).unwrap_or(u64::MAX)));
    let Some(worst) = worst else { return unknown("Unknown") };
    let each = worst.request.max_tokens.map(|it| format!(", with {it} tokens a generation"));
    let each = each.unwrap_or_default();
    match (ceiling(worst), rounds(worst)) {
        (Some(ceiling), _) => known(ceiling),
        (_, Rounds::Unbounded { .. }) => {
            (format!("None: nothing caps the rounds{each}"), Tone::Warning)
        }
        (_, Rounds::PerItem { .. }) => unknown(&format!("One round for each item{each}")),
        _ => unknown(&format!("Unknown{each}")),
    }
}
