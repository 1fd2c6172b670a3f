//! Gets a repository through the gate in one step.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use offramp_model::history::Item;
use offramp_model::plan::{Decision, Plan};
use offramp_review::describe::{self, count};
use offramp_review::follow::CoveredState;
use offramp_review::gate::{Cause, checks, missing_terms};
use offramp_store::project::{self, Change, canonical};

use super::gate::{Checked, read};
use crate::planning::name_for;
use crate::view::PlanForm;
use crate::{AppError, Clock, ErrorCode, Progress, Result, form};

/// Brings the file up to date with the code, and plans whatever the gate would fail for lack of a
/// plan. Returns a sentence that says what was done, and how the gate stands afterwards.
pub fn init(
    root: &Path,
    form: &PlanForm,
    clock: &Clock,
    progress: &Progress,
) -> Result<(String, Checked)> {
    let now = clock.now();
    let terms = form::fill(&Decision::default(), form)?;
    if let Some(date) = terms.remove_by.filter(|&date| date < now.date()) {
        let next_step = "Give a later one, or the gate fails at once.";
        return Err(AppError::new(
            ErrorCode::InvalidDate,
            format!("{date} has passed."),
            next_step,
        ));
    }
    let checked = read(root, None, clock, progress)?;
    let changes = checked.changes_for(&Decision {
        decided_by: form::who(),
        decided_at: now.timestamp(),
        ..terms
    })?;
    let mut source = checked.snapshot.stored()[0].clone();
    let path = project::path_in(&source.path);
    let added = count(changes.iter().filter(|change| change.entry.is_none()).count(), "plan");
    let done = match (&source.project, changes.iter().filter(|it| it.entry.is_some()).count()) {
        (Some(_), _) if changes.is_empty() => {
            return Ok((format!("{} is up to date.", path.display()), checked));
        }
        (Some(_), updated) => {
            format!("Added {added} to {}, and updated or removed {updated}.", path.display())
        }
        (None, _) => format!(
            "Wrote {} with {added}. Commit it, and run `offramp check` in CI.",
            path.display()
        ),
    };
    let old = source.project.take().unwrap_or_else(|| project::blank(&checked.project.policy));
    let (text, parsed) = project::changed(&path, &old, &changes)?;
    super::save(&source.path, &text)?;
    source.project = Some(text);
    Ok((done, Checked::new(source, Some(parsed), now.date())))
}

impl Checked {
    /// What `init` writes. A date that has passed is left for people to decide on.
    fn changes_for(&self, terms: &Decision) -> Result<Vec<Change>> {
        let (snapshot, follower) = (&self.snapshot, self.snapshot.follower());
        let mut plans = snapshot.plans.clone();
        follower.move_anchors(&mut plans);
        let mut unplanned: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut plan_anew = |subject: usize| {
            unplanned
                .entry(snapshot.review().row_of(subject).subjects[0])
                .or_default()
                .push(subject);
        };
        let mut problems = self.problems();
        problems.retain(|it| it.check.is_failure && !it.check.slug.starts_with("expired"));
        problems.retain(|it| !matches!(it.cause, Cause::Policy(_)));
        let missing = missing_terms(&self.project.policy, terms);
        if !problems.is_empty() && (!missing.is_empty() || terms.terms() == Decision::default()) {
            let options =
                describe::list(missing.iter().map(|key| format!("--{}", key.replace('_', "-"))));
            let options = if missing.is_empty() { "--owner".to_owned() } else { options };
            let message = format!(
                "The gate has {} that a plan would mend.",
                count(problems.len(), "problem")
            );
            return Err(AppError::new(ErrorCode::EmptyPlan, message, format!("Give {options}.")));
        }
        for problem in &problems {
            match problem.cause {
                Cause::Subject(subject) => plan_anew(subject),
                Cause::Finding(finding) => match snapshot.plan_of[finding.subject] {
                    Some(plan) => {
                        let anchor = &mut plans[plan].anchors[snapshot.anchor_of[finding.subject]];
                        *anchor = anchor.clone().knowing(&follower.anchor_to_plan(finding.subject));
                    }
                    None => plan_anew(finding.subject),
                },
                Cause::Plan(plan) if *problem.check == checks::INCOMPLETE_PLAN => {
                    complete(&mut plans[plan].decision, terms)
                }
                _ => {}
            }
        }
        let is_forbidden = |subject| {
            offramp_review::gate::is_forbidden(snapshot.review(), &self.project.policy, subject)
        };
        let doubted = snapshot.claimed_by.keys().copied();
        doubted
            .filter(|&it| is_forbidden(it) && snapshot.plan_of[it].is_none())
            .for_each(plan_anew);

        let mut names: HashSet<_> = plans.iter().map(|plan| plan.name.clone()).collect();
        let updated = plans.into_iter().enumerate().filter_map(|(index, mut plan)| {
            let mut fates = snapshot.standings[index].iter().zip(&snapshot.places[index]);
            plan.anchors.retain(|anchor| {
                fates.next().is_some_and(|(it, place)| {
                    let is_live = it.is_open
                        && it.state != CoveredState::Ambiguous
                        && !anchor.is_only_a_name();
                    is_live || place.subject().is_some_and(is_forbidden)
                })
            });
            let item = (!plan.anchors.is_empty()).then(|| Item::from(plan));
            let is_same = item.as_ref().map(canonical)
                == Some(canonical(&snapshot.plans[index].clone().into()));
            (!is_same).then_some(Change { entry: Some(index), item })
        });
        let added = unplanned.into_values().map(|subjects| {
            let anchors: Vec<_> = describe::distinct(subjects)
                .into_iter()
                .map(|it| follower.anchor_to_plan(it))
                .collect();
            let plan = Plan {
                number: 0,
                name: name_for(&anchors[0], &mut names),
                decision: terms.clone(),
                anchors,
            };
            Change { entry: None, item: Some(plan.into()) }
        });
        Ok(updated.chain(added).collect())
    }
}

fn complete(decision: &mut Decision, terms: &Decision) {
    let terms = terms.clone();
    decision.owner = decision.owner.take().or(terms.owner);
    decision.ticket = decision.ticket.take().or(terms.ticket);
    decision.reason = decision.reason.take().or(terms.reason);
    decision.remove_by = decision.remove_by.or(terms.remove_by);
    decision.replacement = decision.replacement.or(terms.replacement);
}
