//! Sources, their review and their plans at one moment. Every view is made from one.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use jiff::civil::Date;
use offramp_model::history::Item;
use offramp_model::plan::Plan;
use offramp_model::project::{Agreement, Project};
use offramp_model::source::{ServerLink, Source};
use offramp_model::statement::Statement;
use offramp_review::follow::{Follower, Standing, Whereabouts};
use offramp_review::{Review, describe, without_suffix};

use crate::present::Status;
use crate::reviewed::{Projects, Reviewed};
use crate::sources::Readers;
use crate::view::PlanFileState;
use crate::{AppError, Clock, ErrorCode, Input, Progress, Result, sources};

const MOST_SUGGESTIONS: usize = 5;

pub struct Snapshot {
    pub(crate) reviewed: Arc<Reviewed>,
    /// As they are stored, in the order of the review's.
    statements: Vec<Statement>,
    /// In the order of their numbers.
    pub(crate) plans: Vec<Plan>,
    /// For each plan, the whereabouts of each of its anchors.
    pub(crate) places: Vec<Vec<Whereabouts>>,
    /// For each plan, how each of its anchors stands.
    pub(crate) standings: Vec<Vec<Standing>>,
    pub(crate) statuses: Vec<Status>,
    /// For each subject, the index of the plan that covers it.
    pub(crate) plan_of: Vec<Option<usize>>,
    /// For each subject that has a plan, the index of its anchor in it.
    pub(crate) anchor_of: Vec<usize>,
    /// For each subject that is in doubt, the plans that may have been meant for it.
    pub(crate) claimed_by: BTreeMap<usize, Vec<usize>>,
    pub(crate) agreements: BTreeMap<String, Agreement>,
    pub(crate) today: Date,
    /// For each source, its read-only tools of unknown effect.
    pub(crate) unconfirmed: OnceLock<HashMap<String, Vec<String>>>,
    pub(crate) file_states: OnceLock<HashMap<String, PlanFileState>>,
}

pub(crate) fn plan_number(key: &str) -> Option<i64> {
    key.trim().to_lowercase().strip_prefix("plan-")?.parse().ok()
}

/// Reads and reviews `inputs`, and stores nothing.
pub fn scan(
    inputs: &[Input],
    links: &[ServerLink],
    clock: &Clock,
    progress: &Progress,
) -> Result<Snapshot> {
    let (now, mut singles) = (clock.now(), Vec::new());
    for input in inputs {
        match (input, input.path()?) {
            (Input::Each(_), Some(folder)) => singles.extend(sources::repositories_in(&folder)?),
            _ => singles.push(input.clone()),
        }
    }
    let read =
        Readers::new(false)?.each(&singles, progress, |it| it.read(now.timestamp(), progress));
    let mut sources: Vec<_> = read?.into_iter().flatten().collect();
    let (mut known, mut are_new) = (sources::Known::default(), Vec::new());
    for source in &mut sources {
        let is_new = known.at_place_of(source).is_none();
        are_new.push(is_new);
        if is_new {
            source.key = known.free_key(source);
            known.insert(source);
        }
    }
    let sources = sources.into_iter().zip(are_new).filter(|it| it.1).map(|it| it.0).collect();
    let unlinked = Snapshot::of_files(sources, Vec::new(), Projects::new(), now.date());
    if links.is_empty() {
        return Ok(unlinked);
    }
    let links = links.iter().map(|link| unlinked.checked_link(link)).collect::<Result<_>>()?;
    let parsed = unlinked.reviewed.projects.clone();
    Ok(Snapshot::of_files(unlinked.stored().to_vec(), links, parsed, now.date()))
}

impl Snapshot {
    /// With the plans and statements that the repositories' own files hold, and no others.
    pub(crate) fn of_files(
        sources: Vec<Source>,
        links: Vec<ServerLink>,
        parsed: Projects,
        today: Date,
    ) -> Self {
        let mut reviewed = Reviewed::new(sources, links, Vec::new(), parsed);
        let items = reviewed.items_in_files();
        let statements: Vec<_> = items.iter().filter_map(Item::statement).cloned().collect();
        if !statements.is_empty() {
            let Reviewed { sources, links, projects, .. } = reviewed;
            reviewed = Reviewed::new(sources, links, statements.clone(), projects);
        }
        let plans = items.iter().filter_map(Item::plan).zip(1..);
        let plans = plans.map(|(plan, number)| Plan { number, ..plan.clone() });
        Self::new(Arc::new(reviewed), statements, plans.collect(), today)
    }

    pub(crate) fn new(
        reviewed: Arc<Reviewed>,
        statements: Vec<Statement>,
        plans: Vec<Plan>,
        today: Date,
    ) -> Self {
        let follower = Follower::new(&reviewed.review, &reviewed.sources);
        let places = follower.locate(&plans);
        let standings: Vec<_> =
            plans.iter().zip(&places).map(|(plan, at)| follower.standings(plan, at)).collect();
        drop(follower);
        let statuses =
            plans.iter().zip(&standings).map(|(plan, it)| Status::new(plan, it, today)).collect();
        let mut plan_of = vec![None; reviewed.review.subjects.len()];
        let (mut anchor_of, mut claimed_by) =
            (vec![0; plan_of.len()], BTreeMap::<_, Vec<_>>::new());
        for (plan, (places, standings)) in places.iter().zip(&standings).enumerate() {
            for (anchor, (place, standing)) in places.iter().zip(standings).enumerate() {
                // A plan that was followed to a call gives way to one that was made for it.
                let is_own = place.subject().is_some();
                if let Some(subject) =
                    standing.subject.filter(|&it| is_own || plan_of[it].is_none())
                {
                    (plan_of[subject], anchor_of[subject]) = (Some(plan), anchor);
                }
                place
                    .candidates()
                    .iter()
                    .for_each(|&it| claimed_by.entry(it).or_default().push(plan));
            }
        }
        let agreements = BTreeMap::new();
        Self {
            reviewed,
            statements,
            plans,
            places,
            standings,
            statuses,
            plan_of,
            anchor_of,
            claimed_by,
            agreements,
            today,
            unconfirmed: OnceLock::new(),
            file_states: OnceLock::new(),
        }
    }

    pub(crate) fn project(&self, source: &str) -> Option<&Project> {
        self.reviewed.projects.get(source).map(Arc::as_ref)
    }

    pub(crate) fn statements(&self) -> &[Statement] {
        &self.statements
    }

    pub(crate) fn review(&self) -> &Review {
        &self.reviewed.review
    }

    pub(crate) fn stored(&self) -> &[Source] {
        &self.reviewed.sources
    }

    pub(crate) fn links(&self) -> &[ServerLink] {
        &self.reviewed.links
    }

    pub(crate) fn source(&self, key: &str) -> Option<&Source> {
        self.reviewed.source(key)
    }

    pub(crate) fn follower(&self) -> Follower<'_> {
        Follower::new(self.review(), self.stored())
    }

    pub(crate) fn plan_named(&self, key: &str) -> Option<usize> {
        self.plans.binary_search_by_key(&plan_number(key)?, |plan| plan.number).ok()
    }

    /// What an id stands for. Its suffix may be left off where that leaves no doubt.
    pub(crate) fn subjects(&self, id: &str) -> Result<&[usize]> {
        let (review, id) = (self.review(), id.trim());
        if let Some(subjects) = review.subjects_of(id) {
            return Ok(subjects);
        }
        let matching: Vec<&str> = review.ids().filter(|it| without_suffix(it) == id).collect();
        // A use may read like its own generations, and then stands for them all.
        let meanings: Vec<&[usize]> =
            matching.iter().filter_map(|it| review.subjects_of(it)).collect();
        let includes_all = |wide: &&&[usize]| meanings.concat().iter().all(|it| wide.contains(it));
        if let Some(subjects) = meanings.iter().find(includes_all) {
            return Ok(subjects);
        }
        let part = without_suffix(id);
        let mut near: Vec<&str> = review.ids().filter(|it| it.contains(part)).collect();
        near.sort_unstable();
        let next_step = match near[..] {
            _ if self.stored().is_empty() => {
                "The workspace is empty: add a repository first.".to_owned()
            }
            [] => "Copy an id from `offramp list`.".to_owned(),
            _ => format!("Ids like it: {}.", describe::short_list(near, MOST_SUGGESTIONS)),
        };
        let message = match matching.len() {
            0 => format!("No use, generation or finding has the id {id}."),
            several => format!("{id} is the start of {several} ids."),
        };
        Err(AppError::new(ErrorCode::UnknownId, message, next_step))
    }
}
