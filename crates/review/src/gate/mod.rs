//! The CI gate: one repository's scan against its `offramp.yaml`, and nothing else.

mod adopt;
pub mod checks;
mod policy;

pub use adopt::Adopter;
use checks::Check;
use jiff::civil::Date;
use offramp_model::Scope;
use offramp_model::plan::{Anchor, Plan};
use offramp_model::project::{FILE_NAME, Policy};
use offramp_model::statement::Claim;
pub use policy::{is_forbidden, is_topic, missing_terms};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::describe::{self, capitalise};
use crate::follow::{CoveredState, Standing, Whereabouts, finding_label};
use crate::rules::RULES;
use crate::{Finding, Review};

const INIT: &str = "offramp init --owner OWNER --remove-by DATE --ticket URL";

#[derive(Debug)]
pub struct Problem<'a> {
    pub check: &'static Check,
    /// Tells it from the check's other problems, from one run to the next.
    pub id: String,
    pub cause: Cause<'a>,
    pub message: String,
    pub remedy: String,
}

#[derive(Clone, Copy, Debug)]
pub enum Cause<'a> {
    Subject(usize),
    Finding(&'a Finding),
    /// An index into the plans.
    Plan(usize),
    /// An index into the review's statements.
    Statement(usize),
    /// A word of the policy.
    Policy(&'a str),
}

/// A review of one repository with its file's statements, and its file's plans as they stand.
pub struct Gate<'a> {
    pub review: &'a Review,
    pub policy: &'a Policy,
    pub plans: &'a [Plan],
    pub places: &'a [Vec<Whereabouts>],
    pub standings: &'a [Vec<Standing>],
    pub today: Date,
}

impl<'a> Gate<'a> {
    /// Failures first.
    pub fn problems(&self) -> Vec<Problem<'a>> {
        let mut covered: FxHashMap<usize, Vec<&Anchor>> = FxHashMap::default();
        let mut doubted = vec![false; self.review.subjects.len()];
        for (anchor, place, standing) in (0..self.plans.len()).flat_map(|plan| self.parts(plan)) {
            place
                .subject()
                .or(standing.subject)
                .into_iter()
                .for_each(|it| covered.entry(it).or_default().push(anchor));
            place.candidates().iter().for_each(|&it| doubted[it] = true);
        }
        let is_unplanned =
            |subject: usize| self.is_forbidden(subject) && !covered.contains_key(&subject);
        let is_new = |finding: &&Finding| {
            let knows = |anchor: &&Anchor| {
                let is_noted =
                    |write| anchor.writes.is_empty() || anchor.writes.iter().any(|it| it == write);
                anchor.findings.iter().any(|label| label == finding_label(finding))
                    && self.review.writes_behind(finding).all(is_noted)
            };
            finding.scope == Scope::Production
                && self.policy.rules.contains(finding.rule.slug)
                && !covered.get(&finding.subject).into_iter().flatten().any(knows)
                && self.review.accepted_until(finding).is_none()
        };
        let subjects = (0..doubted.len()).filter(|&it| is_unplanned(it) && !doubted[it]);
        let mut problems: Vec<_> = self
            .review
            .findings
            .iter()
            .filter(is_new)
            .map(|it| self.new_finding(it, covered.get(&it.subject).map(|anchors| anchors[0])))
            .collect();
        problems.extend(subjects.map(|subject| self.unplanned(subject)));
        problems.extend((0..self.plans.len()).flat_map(|plan| self.of_plan(plan, &is_unplanned)));
        problems.extend(
            self.expired_acceptances().chain(self.stale_statements()).chain(self.unknown_rules()),
        );
        problems.sort_by_key(|problem| !problem.check.is_failure);
        problems
    }

    fn is_forbidden(&self, subject: usize) -> bool {
        is_forbidden(self.review, self.policy, subject)
    }

    fn parts(
        &self,
        plan: usize,
    ) -> impl Iterator<Item = (&'a Anchor, &'a Whereabouts, &'a Standing)> + use<'a> {
        let parts =
            self.plans[plan].anchors.iter().zip(&self.places[plan]).zip(&self.standings[plan]);
        parts.map(|((anchor, place), standing)| (anchor, place, standing))
    }

    fn unplanned(&self, subject: usize) -> Problem<'a> {
        let (graph, own) = (&self.review.graph, &self.review.subjects[subject]);
        let generation = &graph.generations[subject];
        let (used, name) = (&graph.uses[generation.used], graph.name_of(generation));
        let through = match used.generations.len() {
            1 => String::new(),
            _ => format!(" through the shared {}", used.name()),
        };
        let feature = describe::feature(used.feature);
        Problem {
            check: &checks::UNPLANNED_USE,
            id: own.id.clone(),
            cause: Cause::Subject(subject),
            message: format!(
                "{name} relies on {feature}{through}, which is forbidden, and no plan covers it."
            ),
            remedy: format!(
                "Take it out, or plan it: add {} to a plan's `covers` in {FILE_NAME}, or run `{INIT}`.",
                own.id
            ),
        }
    }

    fn new_finding(&self, finding: &'a Finding, planned: Option<&Anchor>) -> Problem<'a> {
        let known = planned.filter(|it| it.findings.iter().any(|it| it == finding_label(finding)));
        let grown = known.map(|anchor| {
            let new = self
                .review
                .writes_behind(finding)
                .filter(|write| anchor.writes.iter().all(|it| it != write));
            format!(
                " Its plan knows the gap, but not {} in it.",
                describe::list(describe::distinct(new))
            )
        });
        let lapsed = self.review.acceptance(finding).and_then(|it| it.caution.as_ref());
        let lapsed =
            lapsed.map(|why| format!(" It was accepted. {why}")).or(grown).unwrap_or_default();
        Problem {
            check: &checks::NEW_FINDING,
            id: finding.id.clone(),
            cause: Cause::Finding(finding),
            message: format!(
                "{} {}.{lapsed}",
                finding.sentence,
                describe::confidence(finding.confidence)
            ),
            remedy: format!(
                "{} To bear it for a time, add {} to a plan's `covers` in {FILE_NAME}, or run `{INIT}`.",
                finding.rule.remedy, finding.id
            ),
        }
    }

    fn of_plan(&self, index: usize, is_unplanned: &impl Fn(usize) -> bool) -> Vec<Problem<'a>> {
        let Plan { name, decision, .. } = &self.plans[index];
        let problem = |check, id: &str, message, remedy: &str| Problem {
            check,
            id: id.to_owned(),
            cause: Cause::Plan(index),
            message,
            remedy: remedy.to_owned(),
        };
        let (mut problems, mut remaining) = (Vec::new(), Vec::new());
        for (anchor, place, standing) in self.parts(index) {
            let is_forbidden = place.subject().is_some_and(|it| self.is_forbidden(it));
            // Not scanned is not fixed, so an exclusion does not stop the clock.
            let is_unseen = standing.state == CoveredState::NotScanned && !anchor.is_only_a_name();
            if is_forbidden || is_unseen || (standing.remains() && place.candidates().is_empty()) {
                remaining.push(describe::an_anchor(anchor));
            }
            let (check, remedy) = match standing.state {
                CoveredState::Ambiguous
                    if place.candidates().iter().any(|&it| is_unplanned(it)) =>
                {
                    (
                        &checks::AMBIGUOUS_PLAN,
                        format!(
                            "Put the right id in the place of that item of `covers`, or run `{INIT}` to plan them all anew."
                        ),
                    )
                }
                CoveredState::Moved => (
                    &checks::STALE_ENTRY,
                    "The plan still holds. `offramp init` brings the file up to date.".to_owned(),
                ),
                CoveredState::GapClosed if is_forbidden => (
                    &checks::STALE_ENTRY,
                    "Give the plan a replacement for the call itself.".to_owned(),
                ),
                CoveredState::NotScanned if is_unseen => {
                    (&checks::STALE_ENTRY, "The plan stays as it is.".to_owned())
                }
                _ if standing.remains() && place.candidates().is_empty() => continue,
                _ => (
                    &checks::STALE_ENTRY,
                    "Take it out of the file, as `offramp init` does.".to_owned(),
                ),
            };
            let sentence = standing.sentence.clone().unwrap_or_default();
            problems.push(problem(check, &anchor.id, format!("Plan {name}: {sentence}"), &remedy));
        }
        if remaining.is_empty() {
            return problems;
        }
        if decision.is_done && self.standings[index].iter().any(Standing::remains) {
            let message = format!("Plan {name} is marked as done, and its code is still there.");
            problems.push(problem(
                &checks::STALE_ENTRY,
                name,
                message,
                "Finish the work, or take `done` out.",
            ));
        }
        let missing = missing_terms(self.policy, decision);
        if !missing.is_empty() {
            let keys = describe::list(missing.iter().map(|key| format!("`{key}`")));
            let message = format!("Plan {name} lacks {keys}.");
            problems.push(problem(
                &checks::INCOMPLETE_PLAN,
                name,
                message,
                &format!("Add {keys} to it."),
            ));
        }
        if let Some(date) = decision.remove_by.filter(|&date| date < self.today) {
            let what = capitalise(&describe::short_list(describe::distinct(remaining), 2));
            let message = format!("Plan {name} ran out on {date}. {what} should be gone by now.");
            let owner = decision.owner.as_deref().unwrap_or("its owner");
            let remedy = format!("Finish the work, or agree on a new `remove_by` with {owner}.");
            problems.push(problem(&checks::EXPIRED_PLAN, name, message, &remedy));
        }
        problems
    }

    fn expired_acceptances(&self) -> impl Iterator<Item = Problem<'a>> {
        self.review.findings.iter().filter_map(|finding| {
            let until = self.review.accepted_until(finding).filter(|&until| until < self.today)?;
            Some(Problem {
                check: &checks::EXPIRED_ACCEPTANCE,
                id: finding.id.clone(),
                cause: Cause::Finding(finding),
                message: format!("{} It was accepted until {until}.", finding.sentence),
                remedy: format!(
                    "{} Or agree on a new `until` in {FILE_NAME}.",
                    finding.rule.remedy
                ),
            })
        })
    }

    fn stale_statements(&self) -> impl Iterator<Item = Problem<'a>> {
        let accepted: FxHashSet<&str> = self
            .review
            .findings
            .iter()
            .filter_map(|it| Some(&*self.review.acceptance(it)?.key))
            .collect();
        self.review.statements.iter().enumerate().filter_map(move |(index, stated)| {
            let is_idle = matches!(stated.statement.claim, Claim::Accept { .. })
                && !accepted.contains(&*stated.key);
            let why =
                stated.caution.as_deref().or(is_idle.then_some("No such finding is reported."))?;
            Some(Problem {
                check: &checks::STALE_ENTRY,
                id: stated.statement.slot(),
                cause: Cause::Statement(index),
                message: format!("{} {why}", stated.sentence),
                remedy: "State it anew, or take it out of the file.".to_owned(),
            })
        })
    }

    fn unknown_rules(&self) -> impl Iterator<Item = Problem<'a>> {
        let unknown =
            self.policy.rules.iter().filter(|slug| RULES.iter().all(|rule| rule.slug != **slug));
        unknown.map(|slug| Problem {
            check: &checks::UNKNOWN_RULE,
            id: slug.clone(),
            cause: Cause::Policy(slug),
            message: format!("`forbidden_new_findings` names {slug}, and there is no such rule."),
            remedy: "`offramp explain` lists the rules.".to_owned(),
        })
    }
}
