//! Whether a host's sampling handler has a person look before it calls a model, and after.

use offramp_model::conduct::HostReviews;
use offramp_model::{Answer, Effect, Feature, Scope};
use rustc_hash::FxHashSet;

use crate::eval::trace::{EventKind, NodeId, Remark};
use crate::eval::value::{Site, Taint, Value};
use crate::eval::{Arguments, At, Evaluator};
use crate::knowledge::schema::Note;

/// Code that speaks of these may wait for a person in a way that was not followed. They can only
/// turn a "no" into "unknown".
const REVIEW_WORDS: [&str; 7] =
    ["approv", "confirm", "consent", "review", "permission", "pending", "decision"];

#[derive(Default)]
struct Course {
    /// What was seen before the model call, and after it.
    reviews: [Option<Answer>; 2],
    model_call: Option<Site>,
    speaks_of_review: bool,
    visited: FxHashSet<NodeId>,
}

pub fn review(evaluator: &mut Evaluator<'_>) {
    for index in 0..evaluator.found.uses.len() {
        let (site, handler) =
            (evaluator.found.uses[index].site, evaluator.found.uses[index].handler);
        if !handler.is_function() || evaluator.survey.files[site.file as usize].scope == Scope::Test
        {
            continue;
        }
        let run = evaluator.sound(site.file, |evaluator| {
            evaluator.call(handler, &Arguments::open(Value::Data(Taint::ARGUMENTS)), At::of(site))
        });
        let mut course = Course::default();
        course.follow(evaluator, run.node);
        let is_whole = course.model_call.is_some() && !course.speaks_of_review && !run.is_cut_short;
        let [before_send, before_return] = course
            .reviews
            .map(|seen| seen.unwrap_or(if is_whole { Answer::No } else { Answer::Unknown }));
        let model_call = course.model_call.map(|site| evaluator.location(site));
        evaluator.found.uses[index].host_reviews =
            Some(HostReviews { before_send, before_return, model_call });
    }
}

impl Course {
    /// In the order in which things happen.
    fn follow(&mut self, evaluator: &Evaluator<'_>, node: NodeId) {
        for event in evaluator.trace.events(node) {
            let seen = match event.kind {
                EventKind::Call { purpose, .. } if purpose.is_logging() => None,
                EventKind::Call { callee, node, .. } => {
                    let text = &evaluator.survey.files[callee.file as usize].text;
                    let code = text[callee.function.start as usize..callee.function.end as usize]
                        .to_ascii_lowercase();
                    self.speaks_of_review |= REVIEW_WORDS.iter().any(|word| code.contains(word));
                    if self.visited.insert(node) {
                        self.follow(evaluator, node);
                    }
                    None
                }
                EventKind::Use(used)
                    if evaluator.found.uses[used.used].feature == Feature::ProviderCall =>
                {
                    if self.model_call.is_none() {
                        self.model_call = Some(event.site);
                        // A helper that asks before and after is one node.
                        self.visited.clear();
                    }
                    None
                }
                EventKind::Remark(Remark::Noted(Note::AsksPerson)) => Some(Answer::Yes),
                EventKind::Act(act) if act.effect == Effect::Unknown => Some(Answer::Unknown),
                _ => None,
            };
            let stage = &mut self.reviews[usize::from(self.model_call.is_some())];
            *stage = seen.max(*stage);
        }
    }
}
