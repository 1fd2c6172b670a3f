//! Which of the calls that are new since an anchor was last seen is that anchor's.

use offramp_model::plan::{Anchor, Census, Mark};
use rustc_hash::FxHashMap;

use super::{Follower, MOST_CANDIDATES, Peers, Whereabouts, twin};
use crate::describe::distinct;

/// How well a subject fits a mark. Ordered so that `max` gives the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// They have something in common, but too little to act on.
    Related,
    /// Another call, in the same function of the same origin.
    Edited,
    /// The same call, under an origin or server whose old name is gone, or now under no origin.
    Renamed,
    /// The same call of the same origin, in another function or file.
    Moved,
    Exact,
}

/// Something that two marks can have in common.
#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    OriginAndCall(Option<String>, String),
    OriginAndPlace(Option<String>, String, String),
    Origin(String),
    Call(String),
    Place(String, String),
}

fn likenesses(mark: &Mark) -> impl Iterator<Item = Likeness> {
    let Mark { origin, file, function, fingerprint, .. } = mark.clone();
    let call = Some(fingerprint).filter(|it| !it.is_empty());
    let all = [
        call.clone().map(|call| Likeness::OriginAndCall(origin.clone(), call)),
        Some(Likeness::OriginAndPlace(origin.clone(), file.clone(), function.clone())),
        origin.map(Likeness::Origin),
        call.map(Likeness::Call),
        Some(Likeness::Place(file, function)),
    ];
    all.into_iter().flatten()
}

/// Marks by what they have in common, so that a search does not grow with their number.
struct Index {
    marks: Vec<Mark>,
    alike: FxHashMap<Likeness, Vec<usize>>,
}

impl Index {
    fn new<'a>(marks: impl Iterator<Item = &'a Mark>) -> Self {
        let marks: Vec<Mark> = marks.cloned().collect();
        let mut alike: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, mark) in marks.iter().enumerate() {
            likenesses(mark).for_each(|likeness| alike.entry(likeness).or_default().push(index));
        }
        Self { marks, alike }
    }

    /// A crowd of one likeness is cut short: it is ambiguous whatever the rest of it holds.
    fn near(&self, mark: &Mark) -> impl Iterator<Item = &Mark> {
        let groups = likenesses(mark).filter_map(|likeness| self.alike.get(&likeness));
        let near = distinct(groups.flat_map(|group| group.iter().take(MOST_CANDIDATES)));
        near.into_iter().map(|&index| &self.marks[index])
    }
}

/// How today differs from a census.
pub(super) struct Changes {
    newcomers: Index,
    vanished: Index,
    /// How many marks bore each fingerprint.
    callers: FxHashMap<String, usize>,
}

impl Changes {
    fn new(then: &Census, peers: &Peers) -> Self {
        let mut newcomers: Vec<_> =
            peers.by_mark.iter().filter(|it| then.count(it.0) == 0).collect();
        newcomers.sort_unstable_by_key(|&(_, subjects)| subjects[0]);
        let known = || then.marks.iter().map(|(mark, _)| mark);
        let mut callers = FxHashMap::default();
        known().for_each(|mark| *callers.entry(mark.fingerprint.clone()).or_default() += 1);
        Self {
            newcomers: Index::new(newcomers.into_iter().map(|(&mark, _)| mark)),
            vanished: Index::new(known().filter(|mark| !peers.by_mark.contains_key(mark))),
            callers,
        }
    }
}

impl Follower<'_> {
    pub(super) fn search_changed(
        &self,
        anchor: &Anchor,
        peers: &Peers,
    ) -> Option<(Whereabouts, Fit)> {
        let mut known = peers.changes.borrow_mut();
        let changes = known.entry(anchor.census.digest);
        let changes = changes.or_insert_with(|| Changes::new(&anchor.census, peers));
        let fit = |then: &Mark, now: &Mark| self.fit(&anchor.source, then, now);
        let near: Vec<_> =
            changes.newcomers.near(&anchor.mark).map(|now| (now, fit(&anchor.mark, now))).collect();
        let unrivalled = |best: Fit| {
            let fitting = near.iter().filter(|(_, fit)| *fit == best).filter_map(|&(now, _)| {
                // A neighbour that has changed too may have as good a claim to a newcomer.
                let rivals = changes.vanished.near(now).filter(|then| **then != anchor.mark);
                let rival = rivals.map(|then| fit(then, now)).max();
                (rival <= Some(best)).then(|| (&peers.by_mark[now], rival == Some(best)))
            });
            let fitting: Vec<_> = fitting.take(MOST_CANDIDATES).collect();
            (!fitting.is_empty()).then_some((best, fitting))
        };
        let (best, fitting) = [Fit::Moved, Fit::Renamed, Fit::Edited, Fit::Related]
            .into_iter()
            .find_map(unrivalled)?;
        let is_shared = changes.callers.get(&anchor.mark.fingerprint).is_some_and(|&it| it > 1);
        let is_same_tool = |subject: usize| {
            let origin = &self.review.subjects[subject].mark.origin;
            origin.is_none() || *origin == anchor.mark.origin || self.route(subject) == anchor.route
        };
        let is_enough = match best {
            Fit::Related => false,
            Fit::Edited => !anchor.trail.went_missing,
            // A new tool that calls an old helper is a new adoption. Only its own code tells.
            Fit::Renamed => {
                !is_shared && !anchor.trail.went_missing && is_same_tool(fitting[0].0[0])
            }
            Fit::Moved | Fit::Exact => true,
        };
        let only = match fitting[..] {
            [(alike, false)] if is_enough => twin(anchor, alike),
            _ => None,
        };
        let all = fitting.iter().flat_map(|&(alike, _)| alike).copied();
        Some((only.map_or_else(|| Whereabouts::any_of(all), Whereabouts::Present), best))
    }

    /// For two marks that have a likeness.
    fn fit(&self, source: &str, then: &Mark, now: &Mark) -> Fit {
        let (same_server, same_origin) = (then.server == now.server, then.origin == now.origin);
        let is_gone = |origin| !self.is_in_the_scan((source, &then.server, origin));
        let origin_renamed =
            || same_server && then.origin.as_deref().is_some_and(|it| is_gone(Some(it)));
        let same_call = then.fingerprint == now.fingerprint;
        let same_place = then.file == now.file && then.function == now.function;
        let is_left_behind = same_place && then.origin.is_some() && now.origin.is_none();
        if same_server && same_origin && same_call {
            Fit::Moved
        } else if same_call
            && !then.fingerprint.is_empty()
            && (origin_renamed() || (same_origin && is_gone(None)) || is_left_behind)
        {
            Fit::Renamed
        } else if same_server && same_origin && same_place {
            Fit::Edited
        } else {
            Fit::Related
        }
    }
}
