//! Ties the entries of a repository's `offramp.yaml` to a scan of that repository.

use std::collections::BTreeMap;

use offramp_model::history::Item;
use offramp_model::plan::{Anchor, Census, Mark};
use offramp_model::project::{FILE_NAME, Project};
use offramp_model::source::Source;
use offramp_model::statement::{Claim, Statement};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::follow::{Follower, finding_label};
use crate::{Finding, Review, identity, without_suffix};

/// An id, with its subject and, if it is a finding's, that finding.
type Meaning<'a> = (&'a str, usize, Option<&'a Finding>);

/// What the ids in one source stand for. A shared use's own id is left out, so that a plan which
/// names it never comes to cover a new caller.
#[derive(Default)]
struct Names<'a> {
    by_readable_part: FxHashMap<&'a str, Vec<Meaning<'a>>>,
}

impl<'a> Names<'a> {
    /// The suffix differs between forks, so it only has to match where the rest leaves doubt.
    fn meaning(&self, id: &str) -> Vec<(usize, Option<&'a Finding>)> {
        let alike = self.by_readable_part.get(without_suffix(id)).map_or(&[][..], Vec::as_slice);
        let is_one = alike.iter().all(|it| it.0 == alike[0].0);
        alike.iter().filter(|it| is_one || it.0 == id).map(|it| (it.1, it.2)).collect()
    }
}

pub struct Adopter<'a> {
    review: &'a Review,
    pub follower: Follower<'a>,
    names: FxHashMap<&'a str, Names<'a>>,
}

impl<'a> Adopter<'a> {
    pub fn new(review: &'a Review, sources: &'a [Source]) -> Self {
        let mut names: FxHashMap<_, Names> = FxHashMap::default();
        let generations =
            (0..review.graph.generations.len()).map(|it| (&*review.subjects[it].id, it, None));
        let findings = review
            .findings
            .iter()
            .chain(&review.overruled)
            .map(|it| (&*it.id, it.subject, Some(it)));
        for meaning in generations.chain(findings) {
            let names = names.entry(&*review.subjects[meaning.1].source).or_default();
            names.by_readable_part.entry(without_suffix(meaning.0)).or_default().push(meaning);
        }
        Self { review, follower: Follower::new(review, sources), names }
    }

    /// One item for each entry. Plans have no number yet.
    pub fn items(&self, source: &Source, project: &Project) -> Vec<Item> {
        let censuses = self.censuses(source, project);
        let adopt = |anchor: &mut Anchor| {
            anchor.source.clone_from(&source.key);
            anchor.trail.branch = source.code().and_then(|facts| facts.repository.branch.clone());
            anchor.trail.seen = source.moment();
            if let Some(census) = censuses.get(&*anchor.topic).filter(|_| !anchor.is_only_a_name())
            {
                let Mark { server, origin, function, .. } = &anchor.mark;
                let name = origin.as_ref().unwrap_or(function);
                let hidden = format!("{}\0{:?}\0{}", source.key, anchor.mark, anchor.ordinal);
                (anchor.id, anchor.census) =
                    (identity::id(&[server, name, &anchor.topic], &hidden), census.clone());
            }
        };
        let items = project.entries.iter().map(|entry| {
            let mut item = entry.item.clone();
            item.anchors_mut().iter_mut().for_each(adopt);
            match &mut item {
                Item::Plan(plan) => {
                    plan.anchors = self.without_names(std::mem::take(&mut plan.anchors));
                    sign(&mut plan.decision.decided_by, &mut plan.decision.decided_at, source);
                }
                Item::Statement(statement) => {
                    self.complete(statement);
                    sign(&mut statement.stated_by, &mut statement.stated_at, source);
                }
                Item::Link(_) => {}
            }
            item
        });
        items.collect()
    }

    fn meaning(&self, source: &str, id: &str) -> Vec<(usize, Option<&'a Finding>)> {
        self.names.get(source).map(|names| names.meaning(id)).unwrap_or_default()
    }

    /// The calls that the file knows, by topic. They are all that it can tell a newcomer from.
    fn censuses(&self, source: &Source, project: &Project) -> FxHashMap<String, Census> {
        let mut known: FxHashMap<&str, BTreeMap<&Mark, usize>> = FxHashMap::default();
        for anchor in project.entries.iter().flat_map(|entry| entry.item.anchors()) {
            let named = anchor.is_only_a_name().then(|| self.meaning(&source.key, &anchor.id));
            let named = named.iter().flatten().map(|&(it, _)| &self.review.subjects[it]);
            let own = anchor.census.marks.iter().map(|(mark, count)| (&anchor.topic, mark, *count));
            for (topic, mark, count) in
                own.chain(named.map(|it| (&it.topic, &it.mark, it.ordinal + 1)))
            {
                let most = known.entry(topic).or_default().entry(mark).or_default();
                *most = count.max(*most);
            }
        }
        let census = |marks: BTreeMap<&Mark, usize>| {
            Census::new(marks.into_iter().map(|(mark, count)| (mark.clone(), count)))
        };
        known.into_iter().map(|(topic, marks)| (topic.to_owned(), census(marks))).collect()
    }

    /// Puts what each id stands for in its place. A finding's id also makes that finding known.
    fn without_names(&self, anchors: Vec<Anchor>) -> Vec<Anchor> {
        let (names, mut anchors): (Vec<_>, Vec<_>) =
            anchors.into_iter().partition(Anchor::is_only_a_name);
        let mut position: FxHashMap<usize, usize> = FxHashMap::default();
        if !names.is_empty() {
            let places = anchors.iter().map(|anchor| self.follower.find(anchor).subject());
            position.extend(places.zip(0..).filter_map(|(subject, at)| Some((subject?, at))));
        }
        for name in names {
            let meaning = self.meaning(&name.source, &name.id);
            anchors.extend(meaning.is_empty().then_some(name));
            for (subject, finding) in meaning {
                let at = *position.entry(subject).or_insert_with(|| {
                    anchors.push(Anchor {
                        findings: Vec::new(),
                        writes: Vec::new(),
                        ..self.follower.anchor_to_plan(subject)
                    });
                    anchors.len() - 1
                });
                // Naming a finding bears it whatever it writes.
                if finding.is_some() {
                    anchors[at].writes.clear();
                }
                anchors[at].findings.extend(finding.map(|it| finding_label(it).to_owned()));
            }
        }
        let mut seen = FxHashSet::default();
        anchors.retain(|it| seen.insert((it.id.clone(), it.topic.clone())));
        anchors
    }

    /// What a person wrote by hand is about the code as it is.
    fn complete(&self, statement: &mut Statement) {
        let about = &statement.about;
        let (subject, finding) = match self.meaning(&about.source, &about.id)[..] {
            [only] if about.is_only_a_name() => only,
            _ if statement.made_on.is_empty() => match self.follower.find(about).subject() {
                Some(subject) => (subject, None),
                None => return,
            },
            _ => return,
        };
        if let (Claim::Accept { rule, until, .. }, Some(finding)) = (&statement.claim, finding)
            && (rule.is_empty() || rule == finding.rule.slug)
        {
            statement.claim = finding.acceptance(*until);
        }
        let place = self.review.site_of(subject);
        let draft = self.review.draft_with(&self.follower, place, &statement.claim);
        let today = draft.sign("", None, "", statement.stated_at);
        statement.about = today.about;
        if statement.made_on.is_empty() {
            statement.made_on = today.made_on;
        }
    }
}

/// An entry that names no author is the file's own word.
fn sign(who: &mut String, when: &mut jiff::Timestamp, source: &Source) {
    if who.is_empty() {
        FILE_NAME.clone_into(who);
    }
    if *when == jiff::Timestamp::UNIX_EPOCH {
        *when = source.read_at;
    }
}
