//! What the sources show of a host's two human reviews.

use offramp_model::inventory::{DeclaredCall, Worded};
use offramp_model::{Answer, Confidence};

use crate::Evidence;
use crate::graph::{Generation, Graph};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Checkpoint {
    BeforeSend,
    BeforeReturn,
}

pub(crate) struct Shown {
    pub answer: Answer,
    pub sentence: String,
    pub evidence: Evidence,
    pub confidence: Confidence,
}

impl Checkpoint {
    fn pick<T>(self, before_send: T, before_return: T) -> T {
        if self == Self::BeforeSend { before_send } else { before_return }
    }

    fn declared(self, call: &DeclaredCall) -> &Option<Worded<Answer>> {
        self.pick(&call.review_before_send, &call.review_before_return)
    }

    /// One source that shows the review skipped outweighs any that show it done.
    pub fn shown(self, graph: &Graph, generation: &Generation) -> Option<Shown> {
        [Answer::No, Answer::Yes].into_iter().find_map(|it| self.showing(it, graph, generation))
    }

    fn showing(self, answer: Answer, graph: &Graph, generation: &Generation) -> Option<Shown> {
        let used = &graph.uses[generation.used];
        let who = if answer == Answer::Yes { "a person" } else { "nobody" };
        let what = self.pick("the prompt before it is sent", "the answer before it is returned");
        let shown = |opening: &str, evidence: &Evidence, confidence| Shown {
            answer,
            sentence: format!("{opening} {who} reviews {what}."),
            evidence: evidence.clone(),
            confidence,
        };
        if let Some(reviews) = &used.host_reviews {
            let call = used.model_call().map(|at| graph.beside(generation, at));
            let evidence = call.as_ref().unwrap_or(&used.evidence);
            return (self.pick(reviews.before_send, reviews.before_return) == answer)
                .then(|| shown("In this host's handler,", evidence, Confidence::Traced));
        }
        if !used.samples() || generation.is_answered_by_server() {
            return None;
        }
        let audited = graph.sighting_where(generation, |shape| {
            let audit = shape.audit.unwrap_or_default();
            self.pick(audit.reviewed_before_send, audit.reviewed_before_return)
                == Some(answer == Answer::Yes)
        });
        if let Some((sighting, confidence)) = audited {
            return Some(shown("An audit event says that", &sighting.evidence, confidence));
        }
        let server = graph.server_index(generation);
        if (self, answer) == (Self::BeforeSend, Answer::No)
            && let Some(grant) = graph.sampling_grants(server).iter().find(|it| it.skips_review())
        {
            let opening = format!("Under a standing grant in {},", grant.host.name());
            return Some(shown(&opening, &grant.evidence, Confidence::Traced));
        }
        let declared = generation.declared_as(answer, |call| self.declared(call))?;
        Some(shown("The inventory says that", &declared.evidence, Confidence::Possible))
    }
}
