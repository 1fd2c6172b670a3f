//! The replacements for a case, side by side.

use offramp_model::plan::Replacement;
use offramp_model::{Answer, Feature, Role};

use super::{Case, Task};
use crate::replacements::{self, Choice};
use crate::{Change, describe};

#[derive(Debug)]
pub struct Offer {
    pub choice: &'static Choice,
    pub is_recommended: bool,
    /// Why it is recommended, or why not.
    pub reasons: Vec<String>,
    pub meaning: &'static str,
    pub payer: &'static str,
    pub users_notice: &'static str,
    /// What the rules would still find, or newly find. Empty when they would find nothing.
    pub stays_open: Vec<String>,
    pub leaves_a_gap: bool,
    pub checklist: Vec<Task>,
}

impl Case<'_> {
    /// The recommended one first, and the temporary ones last.
    pub fn options(self) -> Vec<Offer> {
        let mut recommended = self.recommendation();
        let trial = self.trial();
        let offers = replacements::choices_for(self.used()).map(|choice| {
            let after = trial.what_if(&Change::Replace(choice.replacement));
            let leaves_a_gap = after.gaps_left() > 0;
            let recommended = recommended.take_if(|it| it.replacement == choice.replacement);
            let against = || {
                let gap = leaves_a_gap.then_some("It leaves a gap open.");
                gap.into_iter().chain([self.drawback(choice)]).map(str::to_owned).collect()
            };
            let open = after.stays.iter().chain(&after.opens).map(|it| it.rule.title.to_owned());
            let unknown =
                after.leaves_an_unknown.then_some("Whether it leads to a write is unknown");
            let open = open.chain(unknown.map(str::to_owned));
            let (meaning, payer, users_notice) = self.in_its_terms(choice);
            Offer {
                choice,
                is_recommended: recommended.is_some(),
                reasons: recommended.map_or_else(against, |it| it.reasons),
                meaning,
                payer,
                users_notice,
                stays_open: describe::distinct(open),
                leaves_a_gap,
                checklist: self.tasks(choice.replacement, &after),
            }
        });
        let mut offers: Vec<Offer> = offers.collect();
        offers.sort_by_key(|it| (!it.is_recommended, it.choice.replacement.is_temporary()));
        offers
    }

    fn drawback(self, choice: &Choice) -> &'static str {
        match choice.replacement {
            Replacement::AgentWorkflow if self.generations().any(|it| self.has_tools(it)) => {
                "The server no longer controls the loop or its instructions."
            }
            _ => choice.drawback,
        }
    }

    /// Whether all that writes under it is a nested tool that the server lists as well.
    fn are_writes_listed(self) -> bool {
        let graph = self.graph();
        let tools = self.restrictable();
        !tools.is_empty()
            && tools.iter().all(|tool| self.is_listed(tool))
            && self.generations().all(|it| graph.answer_writes(it) != Answer::Yes)
    }

    fn are_offered_tools_listed(self) -> bool {
        let subjects = self.to_replace();
        let case = Case { subjects: &subjects, ..self };
        let mut tools = case.generations().flat_map(|it| self.graph().offered_tools(it)).peekable();
        tools.peek().is_some() && tools.all(|tool| case.is_listed(tool))
    }

    /// A choice's meaning, payer and what users notice. The table's own are written for sampling.
    fn in_its_terms(self, choice: &Choice) -> (&'static str, &'static str, &'static str) {
        const NO_MODEL: &str = "No model is involved.";
        let Choice { meaning, payer, users_notice, .. } = *choice;
        match (self.used().map(|used| (used.feature, used.role)), choice.replacement) {
            (Some((Feature::Sampling, Role::Client)), Replacement::Delete) => (
                "The host stops declaring sampling, and its handler goes.",
                payer,
                "Tools that sample fail or fall back, until their servers have moved.",
            ),
            (Some(_), Replacement::MoveWrite) if self.are_writes_listed() => (
                "The model loses the tools that write, which the server already lists by themselves.",
                payer,
                "No tool is added. A write takes a call and an approval of its own.",
            ),
            (Some(_), Replacement::AgentWorkflow) if self.are_offered_tools_listed() => (
                "The tool loop moves to the host's agent, which already has the nested tools.",
                payer,
                "No tool is added, and the host asks for approval of each by its own policy.",
            ),
            (Some((Feature::ProviderCall, _)), Replacement::HostOwned) => (
                meaning,
                payer,
                "The tool's result becomes data instead of a model's text. The model's cost moves \
                 to the host.",
            ),
            (Some((Feature::Sampling | Feature::ProviderCall, _)), _) => {
                (meaning, payer, users_notice)
            }
            (Some((Feature::Logging, Role::Server)), Replacement::Delete) => (
                "The lines go to standard error or OpenTelemetry instead.",
                NO_MODEL,
                "Hosts no longer show the server's log messages.",
            ),
            (Some(_), Replacement::ToolArgument) => {
                ("The caller passes in what the server asked for.", NO_MODEL, users_notice)
            }
            _ => (meaning, NO_MODEL, users_notice),
        }
    }
}
