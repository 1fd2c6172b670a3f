//! Finds in today's scan what each plan was made for.
//!
//! A plan follows its call through a move, a rename or an edit only where one reading is possible.
//! Anything else is ambiguous and left to a person.

mod changes;
mod standing;
mod wording;

use std::cell::{OnceCell, RefCell};

use changes::{Changes, Fit};
use offramp_model::Answer;
use offramp_model::code::{CodeFacts, SkipReason, SkippedFile};
use offramp_model::plan::{Anchor, Census, Mark, Plan};
use offramp_model::repository::Moment;
use offramp_model::source::Source;
use rustc_hash::{FxHashMap, FxHashSet};
pub use standing::{CoveredState, Standing, finding_label};

use crate::graph::{Generation, TRAFFIC};
use crate::{Evidence, Finding, Review, Subject};

/// No one chooses from a longer list.
const MOST_CANDIDATES: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Whereabouts {
    Present(usize),
    /// It may be any of these subjects, or none.
    Ambiguous(Vec<usize>),
    /// A complete scan of its repository, on its own branch, does not find it.
    Gone,
    /// Its source was removed or is only a log, or the scan has a hole where it could be.
    NotScanned,
}

impl Whereabouts {
    pub fn subject(&self) -> Option<usize> {
        match self {
            Self::Present(subject) => Some(*subject),
            _ => None,
        }
    }

    pub fn candidates(&self) -> &[usize] {
        match self {
            Self::Ambiguous(subjects) => subjects,
            _ => &[],
        }
    }

    fn any_of(subjects: impl IntoIterator<Item = usize>) -> Self {
        Self::Ambiguous(subjects.into_iter().take(MOST_CANDIDATES).collect())
    }
}

/// Today's subjects of one source and topic.
#[derive(Default)]
struct Peers<'a> {
    by_mark: FxHashMap<&'a Mark, Vec<usize>>,
    census: OnceCell<Census>,
    /// By the digest of an earlier census.
    changes: RefCell<FxHashMap<i64, Changes>>,
}

/// A source's key, a server in it, and an origin of that server or none.
pub(crate) type Name<'a> = (&'a str, &'a str, Option<&'a str>);

pub(crate) fn name<'a>(source: &'a str, mark: &'a Mark) -> Name<'a> {
    (source, &mark.server, mark.origin.as_deref())
}

/// The positions of the subjects of each name.
pub(crate) fn by_name(subjects: &[Subject]) -> FxHashMap<Name<'_>, Vec<usize>> {
    let mut named = FxHashMap::<_, Vec<_>>::default();
    for (index, subject) in subjects.iter().enumerate() {
        named.entry(name(&subject.source, &subject.mark)).or_default().push(index);
    }
    named
}

pub struct Follower<'a> {
    review: &'a Review,
    sources: FxHashMap<&'a str, &'a Source>,
    peers: FxHashMap<(&'a str, &'a str), Peers<'a>>,
    /// Each source's servers, with no origin and with each of theirs.
    names: OnceCell<FxHashSet<Name<'a>>>,
    /// The subjects of each source, server and origin.
    by_origin: OnceCell<FxHashMap<Name<'a>, Vec<usize>>>,
    /// The subjects that a correction has taken a finding from.
    overruled: FxHashSet<usize>,
    /// The read-only origins of which it is unknown whether they write.
    unconfirmed: OnceCell<FxHashSet<Name<'a>>>,
    by_sighting: OnceCell<FxHashMap<String, Vec<usize>>>,
}

impl<'a> Follower<'a> {
    pub fn new(review: &'a Review, sources: &'a [Source]) -> Self {
        let mut peers = FxHashMap::<_, Peers>::default();
        for (index, subject) in review.subjects.iter().enumerate() {
            let peers = peers.entry((&*subject.source, &*subject.topic)).or_default();
            peers.by_mark.entry(&subject.mark).or_default().push(index);
        }
        Self {
            review,
            sources: sources.iter().map(|source| (source.key.as_str(), source)).collect(),
            peers,
            names: OnceCell::new(),
            by_origin: OnceCell::new(),
            overruled: review.overruled.iter().map(|finding| finding.subject).collect(),
            unconfirmed: OnceCell::new(),
            by_sighting: OnceCell::new(),
        }
    }

    fn is_in_the_scan(&self, name: Name) -> bool {
        let names = self.names.get_or_init(|| {
            let graph = &self.review.graph;
            let servers = graph.servers.iter().filter(|it| it.is_declared).map(|it| (it, None));
            let origins = graph.origins.iter();
            let origins =
                origins.map(|it| (&graph.servers[it.server], Some(&*graph[it.node].label)));
            servers.chain(origins).map(|(it, origin)| (&*it.source, &*it.name, origin)).collect()
        });
        names.contains(&name)
    }

    /// Describes `subject` as it is today.
    pub fn anchor(&self, subject: usize) -> Anchor {
        let own = &self.review.subjects[subject];
        let mut anchor = Anchor {
            id: own.id.clone(),
            source: own.source.clone(),
            topic: own.topic.clone(),
            mark: own.mark.clone(),
            ordinal: own.ordinal,
            route: self.route(subject).to_owned(),
            census: self.census(&own.source, &own.topic),
            ..Anchor::default()
        };
        anchor.trail.branch = self.code(&anchor).and_then(|it| it.repository.branch.clone());
        anchor.trail.seen = self.moment(&anchor);
        anchor
    }

    fn route(&self, subject: usize) -> &str {
        let generation = self.review.graph.generations.get(subject);
        generation.and_then(|it| it.trace.as_ref()).map_or("", |trace| &trace.route)
    }

    /// An anchor that a person has said is none of today's calls, however much one looks like it.
    pub fn apart_from_today(&self, anchor: &Anchor) -> Anchor {
        let mut apart =
            Anchor { census: self.census(&anchor.source, &anchor.topic), ..anchor.clone() };
        // Its twins bear its mark, so it becomes the one past the last of them.
        apart.ordinal = apart.census.count(&anchor.mark);
        apart
    }

    /// Today's marks of a topic in a source.
    fn census(&self, source: &str, topic: &str) -> Census {
        let Some(peers) = self.peers.get(&(source, topic)) else { return Census::default() };
        let marks = peers.by_mark.iter().map(|(&mark, subjects)| (mark.clone(), subjects.len()));
        peers.census.get_or_init(|| Census::new(marks)).clone()
    }

    pub fn find(&self, anchor: &Anchor) -> Whereabouts {
        self.search(anchor).0
    }

    /// The whereabouts of each anchor of each plan.
    pub fn locate(&self, plans: &[Plan]) -> Vec<Vec<Whereabouts>> {
        let mut places = self.locate_all(plans.iter().flat_map(|plan| &plan.anchors)).into_iter();
        plans.iter().map(|plan| places.by_ref().take(plan.anchors.len()).collect()).collect()
    }

    /// No subject is present under two of `anchors`, but for one whose work was verified as done.
    pub fn locate_all<'b>(&self, anchors: impl Iterator<Item = &'b Anchor>) -> Vec<Whereabouts> {
        let found: Vec<_> =
            anchors.map(|it| (self.search(it), it.trail.removed.is_none())).collect();
        let mut claims: FxHashMap<usize, Vec<Fit>> = FxHashMap::default();
        for ((place, fit), is_open) in &found {
            if let (Whereabouts::Present(subject), true) = (place, is_open) {
                claims.entry(*subject).or_default().push(*fit);
            }
        }
        let settle = |((place, fit), is_open): ((Whereabouts, Fit), bool)| match place {
            Whereabouts::Present(subject)
                if is_open && claims[&subject].iter().filter(|&&it| it >= fit).count() > 1 =>
            {
                Whereabouts::Ambiguous(vec![subject])
            }
            place => place,
        };
        found.into_iter().map(settle).collect()
    }

    fn code(&self, anchor: &Anchor) -> Option<&'a CodeFacts> {
        self.sources.get(&*anchor.source)?.code()
    }

    fn moment(&self, anchor: &Anchor) -> Option<Moment> {
        self.sources.get(&*anchor.source)?.moment()
    }

    fn is_on_its_branch(&self, anchor: &Anchor) -> bool {
        self.code(anchor).is_none_or(|it| it.repository.continues(anchor.trail.branch.as_deref()))
    }

    /// The scan is of the anchor's own branch, at an older state than it was last seen in.
    fn is_behind(&self, anchor: &Anchor) -> bool {
        let source = self.sources.get(&*anchor.source);
        self.is_on_its_branch(anchor)
            && source.is_some_and(|it| it.is_older_than(anchor.trail.seen))
    }

    /// What the scan skipped of the files that an anchor's paths run through.
    fn holes(&self, anchor: &Anchor) -> impl Iterator<Item = &'a SkippedFile> {
        let skipped = self.code(anchor).into_iter().flat_map(|facts| &facts.coverage.skipped);
        skipped.filter(move |hole| {
            let own = [&anchor.mark.file, &anchor.mark.server_file].into_iter();
            own.chain(&anchor.trail.via).any(|file| {
                *file == hole.file || (hole.file.ends_with('/') && file.starts_with(&hole.file))
            })
        })
    }

    /// Whether the scan's silence on an anchor means something.
    fn would_have_been_seen(&self, anchor: &Anchor) -> bool {
        self.code(anchor).is_some_and(|facts| facts.coverage.is_complete())
            && self.is_on_its_branch(anchor)
            && !self.is_behind(anchor)
            && self.holes(anchor).next().is_none()
    }

    fn search(&self, anchor: &Anchor) -> (Whereabouts, Fit) {
        let peers = self.peers.get(&(&*anchor.source, &*anchor.topic));
        let is_apart = |same: &&Vec<usize>| {
            anchor.ordinal == same.len() && anchor.census.count(&anchor.mark) == same.len()
        };
        let same = peers.and_then(|peers| peers.by_mark.get(&anchor.mark));
        if let Some(same) = same.filter(|same| !is_apart(same)) {
            return match twin(anchor, same) {
                Some(subject) => (Whereabouts::Present(subject), Fit::Exact),
                None => (Whereabouts::any_of(same.iter().copied()), Fit::Related),
            };
        }
        if anchor.source == TRAFFIC {
            return (self.search_sightings(&anchor.mark), Fit::Moved);
        }
        if self.code(anchor).is_none() || anchor.is_only_a_name() {
            return (Whereabouts::NotScanned, Fit::Related);
        }
        let is_read = |hole: &SkippedFile| {
            matches!(hole.reason, SkipReason::TooComplex | SkipReason::Unresolved)
        };
        match peers.and_then(|peers| self.search_changed(anchor, peers)) {
            Some(found) if self.holes(anchor).all(is_read) => found,
            None if self.would_have_been_seen(anchor) => (Whereabouts::Gone, Fit::Related),
            _ => (Whereabouts::NotScanned, Fit::Related),
        }
    }

    /// Where sampling that only a log or an inventory showed is today, now that its code or a link may be there.
    fn search_sightings(&self, mark: &Mark) -> Whereabouts {
        let graph = &self.review.graph;
        let by_sighting = self.by_sighting.get_or_init(|| {
            let mut index: FxHashMap<String, Vec<usize>> = FxHashMap::default();
            for (at, generation) in graph.generations.iter().enumerate() {
                for fingerprint in generation.fingerprints() {
                    index.entry(fingerprint).or_default().push(at);
                }
            }
            index
        });
        let is_it = |it: &Generation| {
            graph.origin_name(it) == mark.origin.as_deref() || it.has_key(&mark.fingerprint)
        };
        match by_sighting.get(&mark.fingerprint).map_or(&[][..], Vec::as_slice) {
            [] => Whereabouts::NotScanned,
            &[only] if is_it(&graph.generations[only]) => Whereabouts::Present(only),
            several => Whereabouts::any_of(several.iter().copied()),
        }
    }
}

/// Of calls that are written alike in one place, the anchor's own, as long as none came or went.
fn twin(anchor: &Anchor, alike: &[usize]) -> Option<usize> {
    let then = anchor.census.count(&anchor.mark).max(1);
    alike.get(anchor.ordinal).copied().filter(|_| alike.len() == then)
}

impl Review {
    /// The kinds of write at the end of a gap. Its path shows only one of them.
    pub fn writes_behind(&self, finding: &Finding) -> impl Iterator<Item = &str> {
        let above = finding.path.iter().rev().nth(1).filter(|_| finding.rule.is_gap);
        let writes = above.into_iter().flat_map(|&node| self.graph.executors(node, Answer::Yes));
        writes.map(|node| self.graph[node].label.as_str())
    }

    /// Where a subject's call is or, with none, its origin.
    pub fn place_of(&self, subject: usize) -> &Evidence {
        match self.graph.generations.get(subject) {
            Some(generation) => &self.graph.uses[generation.used].evidence,
            None => &self.row_of(subject).evidence,
        }
    }
}
