//! Where to start, across all servers.

mod choke_points;

use offramp_model::Answer;
use offramp_model::plan::Replacement;

pub use self::choke_points::ChokePoint;
use crate::replacements::choice;
use crate::{Review, Row, Verdict, deadlines};

#[derive(Debug)]
pub struct Stage {
    pub title: &'static str,
    pub sentence: &'static str,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub struct Item {
    pub row: usize,
    pub reason: String,
    pub replacement: Option<Replacement>,
}

impl Review {
    /// Every row that needs a decision, once. Stages with no row are left out.
    pub fn order_of_work(&self) -> Vec<Stage> {
        let mut stages = [
            ("Gaps", "Something can happen that nobody approved. No deadline makes these wait."),
            ("Upgrade blockers", "These hold back an SDK, or already fail with some clients."),
            ("Easy wins", "Each is one small change that needs no key and no new tool."),
            ("The rest", "These take some design, and have until their own dates."),
        ]
        .map(|(title, sentence)| Stage { title, sentence, items: Vec::new() });
        for (index, row) in self.rows.iter().enumerate().filter(|(_, row)| row.needs_decision) {
            let recommended = self.case(row).recommendation();
            let replacement = recommended.as_ref().map(|it| it.replacement);
            let why = recommended.and_then(|it| it.reasons.into_iter().next());
            let (stage, reason) = match self.what_blocks(row) {
                _ if row.verdict == Verdict::Hold => (0, None),
                Some(blocks) => (1, Some(blocks)),
                None if self.is_easy(row, replacement) => (2, why),
                None => (3, why),
            };
            let reason = reason.unwrap_or_else(|| row.sentence.clone());
            stages[stage].items.push(Item { row: index, reason, replacement });
        }
        stages.into_iter().filter(|stage| !stage.items.is_empty()).collect()
    }

    /// Nearly every use is a push that some future client cannot take. These are felt today.
    fn what_blocks(&self, row: &Row) -> Option<String> {
        let (graph, used) = (&self.graph, self.graph.use_of(row)?);
        let is_felt = deadlines::blocker(used).is_some_and(|it| it.removes_the_call())
            || deadlines::has_modern_peers(graph, used)
            || !deadlines::suppressions(graph, used).is_empty();
        let finding = self.findings_in(row).find(|it| it.rule.slug == "blocks-upgrade");
        finding.filter(|_| is_felt).map(|it| it.sentence.clone())
    }

    fn is_easy(&self, row: &Row, replacement: Option<Replacement>) -> bool {
        let is_own = |used| {
            self.graph.downstream_write(used) == Answer::No
                && row.overruled.is_empty()
                && self.graph.is_in_code(self.graph.generations[used.generations[0]].node)
        };
        replacement.is_some_and(|it| choice(it).is_small)
            && row.subjects.len() == 1
            && self.graph.use_of(row).is_some_and(|used| used.samples() && is_own(used))
    }
}
