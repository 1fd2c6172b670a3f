//! What a statement says, as a sentence.

use offramp_model::Effect;
use offramp_model::statement::{Claim, Part, Statement};

use crate::case::{controls, questions};
use crate::describe;

pub fn sentence(statement: &Statement) -> String {
    let about = &statement.about;
    let name = if about.is_only_a_name() { &about.id } else { describe::name_in(&about.mark) };
    match &statement.claim {
        Claim::Answer { question, reply } => {
            format!("{} {}, for {name}.", questions::text(*question), questions::label(*reply))
        }
        Claim::Control { control, state } => {
            let state = controls::state_label(*state).to_lowercase();
            format!("{} is {state} for {name}.", controls::about(*control).label)
        }
        Claim::Effect { of, effect } => {
            let does = match effect {
                Effect::Bookkeeping | Effect::Read => "writes nothing",
                Effect::Unknown => "has an unknown effect",
                Effect::Write => "writes",
                Effect::Destructive => "can destroy data",
            };
            let what = a_part(of).unwrap_or_else(|| "the code that acts there".to_owned());
            format!("Under {name}, {what} {does}.")
        }
        Claim::Edge { to, exists } => {
            let what = a_part(to).unwrap_or_else(|| "this use".to_owned());
            format!("{name} {} {what}.", if *exists { "can reach" } else { "cannot reach" })
        }
        Claim::ReadOnly => format!("{name} is meant to only read."),
        Claim::Accept { rule, until, .. } if rule.is_empty() => {
            format!("{} is accepted until {until}.", about.id)
        }
        Claim::Accept { rule, way, until } => {
            let way = way.as_ref().map(|way| format!(" ({way})")).unwrap_or_default();
            format!("The finding {rule}{way} of {name} is accepted until {until}.")
        }
    }
}

fn a_part(part: &Part) -> Option<String> {
    match (&part.nested_tool, &part.executor) {
        (Some(tool), Some(executor)) => Some(format!("{tool}'s {executor}")),
        (Some(tool), None) => Some(format!("the nested tool {tool}")),
        (None, executor) => executor.clone(),
    }
}
