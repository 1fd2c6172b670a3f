//! Which replacement fits a case best, and why.

use offramp_model::code::{Destination, Fallback, PromptSource, ToolsEnabled};
use offramp_model::conduct::Rounds;
use offramp_model::plan::Replacement::{self, *};
use offramp_model::statement::{Question, Reply};
use offramp_model::{Answer, Confidence, Feature, OriginKind, Role};

use super::Case;
use crate::graph::Generation;
use crate::{Change, Verdict};

/// An answer this short is a label or a number, and not a piece of writing.
const FEW_TOKENS: u64 = 64;
/// A write that this many read-only tools reach is likely none of their jobs.
const MANY_TOOLS: usize = 3;

#[derive(Debug)]
pub struct Recommendation {
    pub replacement: Replacement,
    pub reasons: Vec<String>,
}

impl Case<'_> {
    /// Of the replacements that fit, the first that leaves the fewest gaps. `None` where there is
    /// nothing to replace.
    pub fn recommendation(self) -> Option<Recommendation> {
        let mut fitting = self.fitting().into_iter();
        if self.verdict() != Verdict::Hold {
            let (replacement, why) =
                fitting.next().filter(|_| self.verdict() > Verdict::NoAction)?;
            return Some(self.recommend(replacement, why, None));
        }
        let trial = self.trial();
        let tried = fitting.map(|(it, why)| (it, why, trial.what_if(&Change::Replace(it))));
        let (replacement, why, after) = tried.min_by_key(|(.., after)| after.gaps_left())?;
        Some(self.recommend(replacement, why, Some(after.summary)))
    }

    fn recommend(
        self,
        replacement: Replacement,
        why: &str,
        gaps: Option<String>,
    ) -> Recommendation {
        let spares_a_key = self.used().is_some_and(|used| used.samples())
            && ![ServerOwned, DualMode].contains(&replacement);
        let key = spares_a_key.then(|| "The server needs no model key.".to_owned());
        let is_unsure = self
            .findings()
            .first()
            .is_some_and(|it| it.rule.is_gap && it.confidence == Confidence::Possible);
        let doubt = is_unsure.then(|| "The gap is not confirmed, so check it first.".to_owned());
        Recommendation {
            replacement,
            reasons: [Some(why.to_owned()), gaps, doubt, key].into_iter().flatten().collect(),
        }
    }

    /// Best first, each with its reason.
    fn fitting(self) -> Vec<(Replacement, &'static str)> {
        let Some(used) = self.used() else { return self.fitting_a_tool() };
        match (used.feature, used.role) {
            (Feature::Sampling, Role::Server) => self.fitting_sampling(),
            (Feature::ProviderCall, _) => {
                vec![(MoveWrite, OWN_APPROVAL), (AgentWorkflow, TOOL_LOOP)]
            }
            (_, Role::Client) => {
                vec![(
                    Delete,
                    "A host need not offer it, and servers have to cope with its absence.",
                )]
            }
            (Feature::Roots, _) => {
                vec![(ToolArgument, "The caller knows the folders, and can pass them in.")]
            }
            _ => vec![(
                Delete,
                "Standard error or OpenTelemetry carries the same lines to an operator.",
            )],
        }
    }

    fn fitting_a_tool(self) -> Vec<(Replacement, &'static str)> {
        let graph = self.graph();
        let Some(origin) = self.origins().pop().map(|it| &graph.origins[it]) else {
            return Vec::new();
        };
        let mut writes = graph.executors(origin.node, Answer::Yes);
        let chosen = if origin.is_said_read_only {
            (MoveWrite, OWN_APPROVAL)
        } else if writes.all(|write| graph.is_shared_way(origin.node, write, MANY_TOOLS)) {
            (
                MoveWrite,
                "Several read-only tools share this write, so it is mended best where it is.",
            )
        } else {
            (CorrectHint, "If the write is part of the tool's job, one line makes its claim true.")
        };
        vec![chosen]
    }

    pub(super) fn has_tools(self, generation: &Generation) -> bool {
        generation.request.tools == ToolsEnabled::Yes
            || self.graph().nested_tools(generation).next().is_some()
    }

    fn fitting_sampling(self) -> Vec<(Replacement, &'static str)> {
        let graph = self.graph();
        let any = |test: &dyn Fn(&Generation) -> bool| self.generations().any(test);
        let all = |test: &dyn Fn(&Generation) -> bool| self.generations().all(test);
        let said = self.answer(Question::Responsibility).and_then(|it| it.reply);
        let is_unreached = all(&|it| {
            let has_no_origin = it.origin.is_none() || graph.is_cut_off(it);
            has_no_origin
                && graph.is_in_code(it.node)
                && it.sightings.is_empty()
                && it.declared.is_empty()
        });
        let has_tools = any(&|it| self.has_tools(it));
        let has_own_model = all(&|it| {
            it.trace.as_ref().is_some_and(|it| {
                it.without_sampling == Fallback::Provider || it.conduct.is_answered_by_server
            })
        });
        let is_middleware =
            all(&|it| graph.origin_of(it).is_some_and(|it| it.kind == OriginKind::Middleware));
        let is_from_the_caller = |it: &Generation| {
            graph.origin_of(it).is_some_and(|it| it.kind != OriginKind::Resource)
                && it.trace.is_some()
                && !it.prompt_holds(PromptSource::Fetched)
        };
        let decides = all(&|it| {
            let is_short = it.request.max_tokens.is_some_and(|most| most <= FEW_TOKENS);
            is_from_the_caller(it) && it.answer_goes(Destination::Branch) && is_short
        });
        let fills_in = all(&|it| is_from_the_caller(it) && graph.writes(it.node) == Answer::Yes);
        let is_bulk =
            any(&|it| it.conduct().is_some_and(|it| matches!(it.rounds, Rounds::PerItem { .. })));
        let candidates = [
            (
                said == Some(Reply::Server),
                ServerOwned,
                "The call is said to be the server's responsibility.",
            ),
            (
                is_unreached,
                Delete,
                "No tool, prompt or resource was found to reach it. Make sure that none does.",
            ),
            (has_tools, AgentWorkflow, TOOL_LOOP),
            (
                has_own_model && said.is_none(),
                ServerOwned,
                "The code can already call a provider, so only the sampling has to go.",
            ),
            (
                is_middleware,
                Delete,
                "It runs around other calls, where the host's agent already chooses the arguments.",
            ),
            (
                decides,
                ToolArgument,
                "The model makes one small choice from what the caller sent, and the caller knows more.",
            ),
            (
                fills_in,
                ToolArgument,
                "The caller can supply the text itself, so the host sees what is written.",
            ),
            (
                is_bulk && said.is_none(),
                DualMode,
                "It asks once for each item, which can be more than the host's agent can hold.",
            ),
            (
                true,
                HostOwned,
                "The host's agent already has a model and the user's question, and only lacks the data.",
            ),
        ];
        candidates.into_iter().filter(|it| it.0).map(|(_, it, why)| (it, why)).collect()
    }
}

const OWN_APPROVAL: &str =
    "The tool can go on only reading, and the write gets an approval of its own.";
const TOOL_LOOP: &str =
    "The model picks tools, which is an agent's work. In the host, each pick is seen and approved.";
