//! The five questions to settle for each call of a model.

use jiff::civil::Date;
use offramp_model::code::PromptSource;
use offramp_model::statement::{Claim, Question, Reply};
use offramp_model::{Answer, Confidence, Feature, IncludeContext};

use super::Case;
use crate::graph::{Generation, Graph};
use crate::statements::Place;
use crate::{Review, Tone};

pub struct About {
    pub question: Question,
    pub text: &'static str,
    /// What a person can answer.
    pub replies: &'static [Reply],
}

pub static QUESTIONS: [About; 5] = [
    About {
        question: Question::Responsibility,
        text: "Whose responsibility is this model call?",
        replies: &[Reply::Server, Reply::Host],
    },
    About {
        question: Question::OutsideContent,
        text: "Does outside or customer content enter the prompt?",
        replies: &[Reply::Yes, Reply::No],
    },
    About {
        question: Question::LeadsToWrite,
        text: "Does the result lead to a write?",
        replies: &[Reply::Yes, Reply::No],
    },
    About {
        question: Question::Auditable,
        text: "Can model, cost, prompt and completion be audited?",
        replies: &[Reply::Yes, Reply::No],
    },
    About { question: Question::RemovalDate, text: "Is there a removal date?", replies: &[] },
];

pub fn about(question: Question) -> &'static About {
    &QUESTIONS[question as usize]
}

pub fn text(question: Question) -> &'static str {
    about(question).text
}

pub fn label(reply: Reply) -> &'static str {
    match reply {
        Reply::Yes => "Yes",
        Reply::No => "No",
        Reply::Server => "The server's",
        Reply::Host => "The host's",
    }
}

/// A question over a case, answered for the generation where the answer is worst.
#[derive(Debug)]
pub struct Answered {
    pub question: Question,
    pub text: &'static str,
    /// `None` while it is open.
    pub reply: Option<Reply>,
    pub sentence: String,
    pub tone: Tone,
    /// The statement about it, whether or not it counts, as an index into the review's.
    pub stated: Option<usize>,
    /// Its reply is a person's word.
    pub is_stated: bool,
}

impl Answered {
    pub fn label(&self) -> &'static str {
        self.reply.map_or("Open", label)
    }
}

impl Case<'_> {
    /// Empty unless a model is asked. `remove_by` is the date of its plan.
    pub fn questions(self, remove_by: Option<Date>) -> Vec<Answered> {
        let Some(used) = self.used().filter(|used| used.asks_a_model()) else { return Vec::new() };
        let mut answers: Vec<_> =
            QUESTIONS.iter().filter_map(|it| self.answer(it.question)).collect();
        if let Some(dated) = answers.last_mut() {
            (dated.reply, dated.tone, dated.sentence) = match remove_by {
                Some(date) => (Some(Reply::Yes), Tone::Neutral, format!("Its plan says {date}.")),
                None if used.feature.is_deprecated() => {
                    (Some(Reply::No), Tone::Warning, "No plan gives it a date.".to_owned())
                }
                None => (Some(Reply::No), Tone::Neutral, "It is not deprecated.".to_owned()),
            };
        }
        answers
    }

    pub(crate) fn answer(self, question: Question) -> Option<Answered> {
        let all = self.subjects.iter().filter(|&&it| it < self.graph().generations.len());
        let all = all.map(|&subject| answer(self.review, subject, question));
        all.min_by_key(|it| std::cmp::Reverse(it.tone))
    }
}

fn answer(review: &Review, subject: usize, question: Question) -> Answered {
    let graph = &review.graph;
    let Reading { mut reply, mut sentence, .. } =
        read(graph, &graph.generations[subject], question);
    let claim = Claim::Answer { question, reply: Reply::Yes };
    let stated = review.statement_on(Place::Generation(subject), &claim);
    let counting = stated.map(|it| &review.statements[it]).filter(|it| it.counts);
    if let Some(stated) = counting
        && let Claim::Answer { reply: said, .. } = stated.statement.claim
    {
        (reply, sentence) = (Some(said), stated.attributed());
    }
    let worrying = if question == Question::Auditable { Reply::No } else { Reply::Yes };
    let tone = match reply {
        None => Tone::Unknown,
        Some(reply) if reply == worrying => Tone::Warning,
        Some(_) if counting.is_some_and(|it| it.contrary.is_some()) => Tone::Warning,
        Some(_) => Tone::Neutral,
    };
    let is_stated = counting.is_some();
    Answered { question, text: text(question), reply, sentence, tone, stated, is_stated }
}

struct Reading {
    reply: Option<Reply>,
    sentence: String,
    is_in_a_log: bool,
}

fn reads(reply: Option<Reply>, sentence: impl Into<String>) -> Reading {
    Reading { reply, sentence: sentence.into(), is_in_a_log: false }
}

fn read(graph: &Graph, generation: &Generation, question: Question) -> Reading {
    let is_provider = graph.uses[generation.used].feature == Feature::ProviderCall;
    match question {
        Question::Responsibility if is_provider => {
            reads(Some(Reply::Server), "The server chooses the model and holds the key.")
        }
        Question::Responsibility => {
            reads(None, "Today it is split: the server writes the prompt, and the host pays.")
        }
        Question::OutsideContent => outside_content(graph, generation),
        Question::LeadsToWrite => leads_to_write(graph, generation),
        Question::Auditable if is_provider => {
            reads(None, "The server can record all four. Nothing shows whether it does.")
        }
        Question::Auditable => {
            reads(None, "Only the host knows the cost, so it takes a record on both sides.")
        }
        Question::RemovalDate => reads(None, ""),
    }
}

fn outside_content(graph: &Graph, generation: &Generation) -> Reading {
    let audited = |said| {
        graph.sighting_where(generation, |it| {
            it.audit.unwrap_or_default().untrusted_input == Some(said)
        })
    };
    let declared = |said| generation.declared_as(said, |call| &call.untrusted_input);
    let yes = |sentence: &str| reads(Some(Reply::Yes), sentence);
    if let Some((sighting, confidence)) = audited(true) {
        let sentence = format!("An audit event says so ({}).", sighting.evidence);
        Reading { is_in_a_log: confidence == Confidence::Observed, ..yes(&sentence) }
    } else if generation.prompt_holds(PromptSource::Fetched) {
        yes("The prompt holds content that the server fetched.")
    } else if generation.prompt_holds(PromptSource::Arguments) {
        yes("The prompt holds the caller's arguments.")
    } else if let Some(declared) = declared(Answer::Yes) {
        yes(&format!("The inventory says so ({}).", declared.evidence))
    } else if generation.request.include_context > IncludeContext::Dynamic {
        reads(None, "It asks the host for context, and only the host knows what that adds.")
    } else if generation.trace.is_some() {
        reads(Some(Reply::No), "None was found in the code that was read.")
    } else if let Some(says) =
        audited(false).map(|it| &it.0.evidence).or(declared(Answer::No).map(|it| &it.evidence))
    {
        reads(Some(Reply::No), format!("{says} says that the input is trusted."))
    } else {
        reads(None, "Nothing shows where the prompt comes from.")
    }
}

fn leads_to_write(graph: &Graph, generation: &Generation) -> Reading {
    match graph.writes(generation.node) {
        Answer::Yes => {
            let ran = graph.nested_tools(generation).find(|&tool| {
                let mut writes = graph.executors(tool, Answer::Yes);
                writes.any(|write| graph.confidence(&[tool, write]) == Confidence::Observed)
            });
            let sentence = ran.map_or_else(
                || "The model can set off a write.".to_owned(),
                |tool| format!("A log shows that {} ran, and it writes.", graph[tool].label),
            );
            Reading { is_in_a_log: ran.is_some(), ..reads(Some(Reply::Yes), sentence) }
        }
        Answer::Unknown => reads(None, "Not all that the model can set off is known."),
        Answer::No if !graph.rests_on_people(generation) => {
            reads(Some(Reply::No), "No write was found in the code that was read.")
        }
        Answer::No => reads(Some(Reply::No), "That rests on a person's word."),
    }
}

pub(super) fn contrary(
    graph: &Graph,
    subject: usize,
    question: Question,
    said: Reply,
) -> Option<(String, bool)> {
    let Reading { reply, sentence, is_in_a_log } =
        read(graph, &graph.generations[subject], question);
    // That nothing was found is no evidence against a person who knows of something.
    reply.filter(|&shown| shown != said && shown != Reply::No).map(|_| (sentence, is_in_a_log))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_is_in_the_order_of_the_enum() {
        for about in &super::QUESTIONS {
            assert_eq!(super::about(about.question).text, about.text);
        }
    }
}
