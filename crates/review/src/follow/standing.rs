//! What a scan settles about each thing under a plan: still there, removed, back, or unknown.

use offramp_model::plan::{Anchor, Decision, Mark, Plan, Scanned, Trail};
use offramp_model::{Answer, Feature};
use serde::Serialize;
use ts_rs::TS;

use super::{Follower, Whereabouts, by_name, name};
use crate::describe::distinct;
use crate::rules::RULES;
use crate::{Finding, Tone, identity, without_suffix};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CoveredState {
    Present,
    Moved,
    CameBack,
    Ambiguous,
    /// The sampling is gone, and the same origin calls a provider.
    BecameProviderCall,
    /// The call stays, and the findings that the plan was for are gone.
    GapClosed,
    /// Those findings are gone only by a person's correction.
    Overruled,
    Removed,
    /// Gone from the files, but not yet from a commit.
    Uncommitted,
    NotScanned,
}

impl CoveredState {
    pub fn label(self) -> &'static str {
        match self {
            Self::Present => "Still there",
            Self::Moved => "Moved",
            Self::CameBack => "Came back",
            Self::Ambiguous => "Ambiguous",
            Self::BecameProviderCall => "Now a provider call",
            Self::GapClosed => "Gap closed",
            Self::Overruled => "Overruled",
            Self::Removed => "Removed",
            Self::Uncommitted => "Gone, not committed",
            Self::NotScanned => "Not scanned",
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::CameBack => Tone::Danger,
            Self::Ambiguous => Tone::Warning,
            Self::Overruled | Self::Uncommitted | Self::NotScanned => Tone::Unknown,
            _ => Tone::Neutral,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    pub state: CoveredState,
    /// Today's subject that the plan speaks for.
    pub subject: Option<usize>,
    /// Not scanned is not fixed: it is open until a scan shows that there is nothing left to do.
    pub is_open: bool,
    /// What happened and the next step, unless it is simply still there.
    pub sentence: Option<String>,
}

impl Standing {
    /// A scan shows that there is work left.
    pub fn remains(&self) -> bool {
        self.is_open && !matches!(self.state, CoveredState::Uncommitted | CoveredState::NotScanned)
    }
}

/// Tells a finding from the others of its subject, as `rule` or `rule/way`.
pub fn finding_label(finding: &Finding) -> &str {
    without_suffix(&finding.id).splitn(3, '/').last().unwrap_or_default()
}

impl Follower<'_> {
    /// An anchor with the findings that a person sees when they plan it.
    pub fn anchor_to_plan(&self, subject: usize) -> Anchor {
        let (mut anchor, graph) = (self.anchor(subject), &self.review.graph);
        let findings: Vec<_> = self.review.findings_about(subject).collect();
        anchor.findings = distinct(findings.iter().map(|it| finding_label(it).to_owned()));
        anchor.writes =
            distinct(findings.iter().flat_map(|it| self.review.writes_behind(it)).map(Into::into));
        let own = graph.generations.get(subject).map(|it| graph.path_through(it, &[]));
        let paths = own.iter().chain(findings.iter().map(|finding| &finding.path));
        let files = paths.flat_map(|path| graph.steps(path)).map(|step| step.evidence.file);
        anchor.trail.via = distinct(files.filter(|file| *file != anchor.mark.file));
        anchor
    }

    /// How each of a plan's anchors stands, given their whereabouts.
    pub fn standings(&self, plan: &Plan, places: &[Whereabouts]) -> Vec<Standing> {
        let standings = plan.anchors.iter().zip(places).map(|(anchor, place)| {
            let standing = self.standing(&plan.decision, anchor, place);
            Standing { sentence: self.sentence(anchor, place, &standing), ..standing }
        });
        standings.collect()
    }

    fn standing(&self, decision: &Decision, anchor: &Anchor, place: &Whereabouts) -> Standing {
        use CoveredState::*;
        let open = |state, subject| Standing { state, subject, is_open: true, sentence: None };
        let closed = |state, subject| Standing { state, subject, is_open: false, sentence: None };
        // What only a log or an inventory shows is read from another source than its anchor names.
        let shown_by =
            place.subject().map_or(&anchor.source, |it| &self.review.place_of(it).source);
        let is_stale = self.sources.get(&**shown_by).is_some_and(|it| it.refresh_failure.is_some());
        let is_dirty = self.code(anchor).is_some_and(|it| it.repository.is_dirty == Some(true));
        let was_removed = anchor.trail.removed.is_some();
        let is_uncommitted = is_dirty && !was_removed;
        let is_on_default = self.is_on_default_branch(anchor) && place.subject().is_some();
        match *place {
            // What was verified stays so until its own branch, or the default one, says otherwise.
            _ if was_removed && !self.is_on_its_branch(anchor) && !is_on_default => {
                closed(Removed, None)
            }
            _ if was_removed && self.is_behind(anchor) => closed(Removed, None),
            Whereabouts::NotScanned if was_removed => closed(Removed, None),
            Whereabouts::NotScanned => open(NotScanned, None),
            _ if is_stale && !was_removed => open(NotScanned, place.subject()),
            Whereabouts::Ambiguous(_) => open(Ambiguous, None),
            Whereabouts::Gone
                if !was_removed
                    && anchor.mark.fingerprint.is_empty()
                    && self.may_still_write(anchor) =>
            {
                open(NotScanned, None)
            }
            Whereabouts::Gone if is_uncommitted => open(Uncommitted, None),
            Whereabouts::Gone => match self.successor(anchor) {
                Some(call) if self.has_gap(call) || self.may_still_write(anchor) => {
                    open(BecameProviderCall, Some(call))
                }
                Some(call) => closed(BecameProviderCall, Some(call)),
                None => closed(Removed, None),
            },
            Whereabouts::Present(subject) if self.has_met_its_aim(decision, anchor, subject) => {
                if self.overruled.contains(&subject) {
                    return closed(Overruled, None);
                }
                let is_sure = self.would_have_been_seen(anchor) && !self.may_still_write(anchor);
                match (was_removed || is_sure, is_uncommitted) {
                    (false, _) => open(NotScanned, Some(subject)),
                    (true, true) => open(Uncommitted, Some(subject)),
                    (true, false) => closed(GapClosed, None),
                }
            }
            Whereabouts::Present(subject) => {
                let has_moved = anchor.trail.moved_from.is_some()
                    || has_moved(&anchor.mark, &self.review.subjects[subject].mark);
                match (was_removed || anchor.trail.came_back.is_some(), has_moved) {
                    (true, _) => open(CameBack, Some(subject)),
                    (false, true) => open(Moved, Some(subject)),
                    (false, false) => open(Present, Some(subject)),
                }
            }
        }
    }

    /// Brings the anchors up to date, so that many small changes do not add up to a lost plan.
    pub fn move_anchors(&self, plans: &mut [Plan]) {
        let places = self.locate(plans);
        for (plan, places) in plans.iter_mut().zip(places) {
            for (anchor, place) in plan.anchors.iter_mut().zip(places) {
                let standing = self.standing(&plan.decision, anchor, &place);
                self.move_anchor(anchor, &place, &standing);
            }
        }
    }

    fn move_anchor(&self, anchor: &mut Anchor, place: &Whereabouts, standing: &Standing) {
        use CoveredState::*;
        // Once it is seen on the default branch, that is the one that counts.
        let has_arrived =
            self.is_on_default_branch(anchor) && standing.remains() && place.subject().is_some();
        if standing.state == NotScanned
            || self.is_behind(anchor)
            || !(self.is_on_its_branch(anchor) || has_arrived)
        {
            return;
        }
        anchor.trail.seen = self.moment(anchor);
        let is_verified = matches!(standing.state, Removed | GapClosed | BecameProviderCall);
        if is_verified && anchor.trail.removed.is_none() {
            anchor.trail.removed = self.scanned(anchor);
        }
        match *place {
            Whereabouts::Present(subject) => {
                let (today, mut trail) = (self.anchor_to_plan(subject), anchor.trail.clone());
                if standing.remains() {
                    trail.via = today.trail.via;
                    if trail.removed.take().is_some() {
                        trail.came_back = self.scanned(anchor);
                    }
                }
                let first = trail.moved_from.take().unwrap_or_else(|| anchor.mark.clone());
                let moved_from = has_moved(&first, &today.mark).then_some(first);
                let trail =
                    Trail { branch: today.trail.branch, went_missing: false, moved_from, ..trail };
                *anchor = Anchor { trail, ..today }.knowing(anchor);
            }
            Whereabouts::Gone => anchor.trail.went_missing = true,
            Whereabouts::Ambiguous(_) | Whereabouts::NotScanned => {}
        }
    }

    pub(super) fn scanned(&self, anchor: &Anchor) -> Option<Scanned> {
        let source = self.sources.get(&*anchor.source)?;
        Some(Scanned { commit: source.code()?.repository.commit.clone(), at: source.read_at })
    }

    fn is_on_default_branch(&self, anchor: &Anchor) -> bool {
        self.code(anchor).is_some_and(|facts| facts.repository.is_on_default_branch)
    }

    /// A write that was planned has given way to a call of unknown effect, which is no fix.
    pub(super) fn may_still_write(&self, anchor: &Anchor) -> bool {
        let graph = &self.review.graph;
        let unconfirmed = || {
            let origins = graph.origins.iter();
            let origins =
                origins.filter(|it| it.is_read_only() && graph.writes(it.node) == Answer::Unknown);
            let named = origins.map(|it| (&graph.servers[it.server], &*graph[it.node].label));
            named.map(|(server, name)| (&*server.source, &*server.name, Some(name))).collect()
        };
        had_gap(anchor)
            && self
                .unconfirmed
                .get_or_init(unconfirmed)
                .contains(&name(&anchor.source, &anchor.mark))
    }

    fn has_gap(&self, subject: usize) -> bool {
        self.review.findings_about(subject).any(|finding| finding.rule.is_gap)
    }

    /// A plan for a call that may stay is about its findings, and ends with them.
    fn has_met_its_aim(&self, decision: &Decision, anchor: &Anchor, subject: usize) -> bool {
        let used =
            self.review.graph.generations.get(subject).map(|it| &self.review.graph.uses[it.used]);
        let may_stay = used.is_none_or(|used| !used.feature.is_deprecated())
            || decision.replacement.is_some_and(|it| it.only_closes_a_gap());
        let was_for_a_gap = had_gap(anchor);
        let is_its_aim = |finding: &Finding| {
            let was_planned = || anchor.findings.iter().any(|it| it == finding_label(finding));
            finding.rule.is_gap || (!was_for_a_gap && was_planned())
        };
        may_stay
            && !anchor.findings.is_empty()
            && !self.review.findings_about(subject).any(is_its_aim)
    }

    /// The provider call of the origin whose sampling is gone: the worst, then the nearest.
    fn successor(&self, anchor: &Anchor) -> Option<usize> {
        let Mark { origin, function, .. } = &anchor.mark;
        let is_sampling = anchor.topic == identity::topic(Feature::Sampling);
        let by_origin = self.by_origin.get_or_init(|| by_name(&self.review.subjects));
        let own = by_origin.get(&name(&anchor.source, &anchor.mark));
        let calls = own.filter(|_| is_sampling && origin.is_some())?.iter().copied();
        let subjects = &self.review.subjects;
        let calls =
            calls.filter(|&it| subjects[it].topic == identity::topic(Feature::ProviderCall));
        calls.rev().max_by_key(|&it| (self.has_gap(it), subjects[it].mark.function == *function))
    }
}

fn had_gap(anchor: &Anchor) -> bool {
    let mut gaps = RULES.iter().filter(|rule| rule.is_gap);
    gaps.any(|rule| anchor.findings.iter().any(|label| label.starts_with(rule.slug)))
}

/// An edit in place is no move.
fn has_moved(then: &Mark, now: &Mark) -> bool {
    let place =
        |it: &Mark| (it.server.clone(), it.origin.clone(), it.file.clone(), it.function.clone());
    !then.file.is_empty() && place(then) != place(now)
}
