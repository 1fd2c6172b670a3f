//! Holds a repository's file against the workspace, entry by entry, and against how the two stood
//! when they last agreed.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use offramp_model::history::Item;
use offramp_model::plan::{Anchor, Plan};
use offramp_model::project::{Agreed, Agreement, Project};
use offramp_model::source::Source;
use offramp_model::statement::{ORIGIN_TOPIC, Statement};
use offramp_review::gate::Adopter;
use offramp_review::stable_hash;
use offramp_store::project::{Change, canonical};

use crate::Snapshot;

/// What the workspace has about one source.
#[derive(Default)]
pub(super) struct Holdings {
    plans: BTreeSet<usize>,
    statements: Vec<usize>,
}

pub(super) struct Theirs {
    pub entry: usize,
    pub item: Item,
    pub digest: u64,
}

pub(super) struct Ours {
    /// As it is stored, which for a plan may be with other sources' anchors.
    pub item: Item,
    pub plan: Option<usize>,
    /// As this file would hold it. A plan with nothing left to do here has no entry.
    pub entry: Option<Item>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum News {
    /// They say the same.
    None,
    InFile,
    InWorkspace,
    InBoth,
}

pub(super) struct Pair {
    pub theirs: Option<Theirs>,
    pub ours: Option<Ours>,
    pub news: News,
    /// Other plans of the workspace that cover some of the same calls, with those calls.
    pub rivals: BTreeMap<usize, BTreeSet<usize>>,
}

pub(super) struct Comparison {
    pub pairs: BTreeMap<String, Pair>,
    pub agreement: Agreement,
    /// The checkout is on the branch whose file the workspace follows, and at no older commit.
    pub is_home: bool,
}

/// Changes with what a person does to an item, and not when its anchors follow the code.
pub(super) fn own_digest(item: &Item, source: &str) -> Option<u64> {
    let here = item.anchors().iter().filter(|anchor| anchor.source == source).count();
    let said = match item {
        Item::Plan(plan) => serde_json::json!([here, plan.decision]),
        Item::Statement(it) => serde_json::json!([it.claim, it.why, it.link, it.stated_at]),
        Item::Link(_) => return None,
    };
    (here > 0).then(|| stable_hash(said.to_string().as_bytes()))
}

pub(super) fn file_digest(item: &Item) -> u64 {
    stable_hash(canonical(item).as_bytes())
}

impl Pair {
    pub fn agreed(&self, source: &str) -> Agreed {
        Agreed {
            in_file: self.theirs.as_ref().map(|it| it.digest),
            in_workspace: self.ours.as_ref().and_then(|it| own_digest(&it.item, source)),
            known: Vec::new(),
        }
    }

    fn entry(&self) -> Option<&Item> {
        self.ours.as_ref()?.entry.as_ref()
    }
}

impl Comparison {
    pub fn conflicts(&self) -> impl Iterator<Item = (&String, &Pair)> {
        self.pairs.iter().filter(|(_, pair)| pair.news == News::InBoth)
    }

    /// What writing the file would do, by key.
    pub fn changes(&self) -> Vec<(&String, Change)> {
        let changes = self.pairs.iter().filter_map(|(key, pair)| {
            let theirs = pair.theirs.as_ref();
            let is_due = match pair.news {
                News::InWorkspace => theirs.is_some() || pair.entry().is_some(),
                // The same plan, but its code has moved or some of it is gone.
                News::None => {
                    self.is_home
                        && theirs.is_some_and(|it| covers(Some(&it.item)) != covers(pair.entry()))
                }
                News::InFile | News::InBoth => false,
            };
            is_due.then(|| {
                (key, Change { entry: theirs.map(|it| it.entry), item: pair.entry().cloned() })
            })
        });
        changes.collect()
    }
}

fn covers(item: Option<&Item>) -> BTreeSet<impl Ord> {
    let anchors = item.into_iter().flat_map(Item::anchors);
    anchors
        .map(|it| (&it.topic, &it.mark, it.ordinal, it.is_only_a_name().then_some(&it.id)))
        .collect()
}

/// Compares any number of sources, with what they share worked out once.
pub(super) struct Comparer<'a> {
    pub snapshot: &'a Snapshot,
    pub adopter: Adopter<'a>,
    holdings: HashMap<&'a str, Holdings>,
}

impl<'a> Comparer<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let mut holdings: HashMap<&str, Holdings> = HashMap::new();
        for (index, plan) in snapshot.plans.iter().enumerate() {
            for anchor in &plan.anchors {
                holdings.entry(&anchor.source).or_default().plans.insert(index);
            }
        }
        for (index, statement) in snapshot.statements().iter().enumerate() {
            holdings.entry(&statement.about.source).or_default().statements.push(index);
        }
        Self { snapshot, adopter: Adopter::new(snapshot.review(), snapshot.stored()), holdings }
    }

    pub fn subject(&self, anchor: &Anchor) -> Option<usize> {
        self.adopter.follower.find(anchor).subject()
    }

    /// A statement is known by what it is about today, wherever that was when it was written down.
    pub fn key(&self, item: &Item) -> String {
        let Some(Statement { about, claim, .. }) = item.statement() else {
            return item.plan().map(|plan| plan.name.clone()).unwrap_or_default();
        };
        let place = match self.subject(about) {
            Some(subject) => self.snapshot.review().subjects[subject].id.clone(),
            None if about.is_only_a_name() => about.id.clone(),
            None => {
                let call = if about.topic == ORIGIN_TOPIC {
                    &about.mark.server_file
                } else {
                    &about.mark.fingerprint
                };
                format!(
                    "{:?}",
                    (&about.mark.server, &about.mark.origin, &about.topic, call, about.ordinal)
                )
            }
        };
        format!("statement-{:016x}", stable_hash(format!("{place} {}", claim.matter()).as_bytes()))
    }

    /// A plan that has closed a gap still lets the deprecated call pass, until another plan does.
    fn belongs_in_file(&self, plan: usize, anchor: usize) -> bool {
        let (snapshot, review) = (self.snapshot, self.snapshot.review());
        let needs_it = |subject: usize| {
            let used = review.graph.use_of(review.row_of(subject));
            snapshot.plan_of[subject].is_none() && used.is_some_and(|it| it.feature.is_deprecated())
        };
        snapshot.standings[plan][anchor].is_open
            || snapshot.places[plan][anchor].subject().is_some_and(needs_it)
    }

    fn ours(&self, source: &Source) -> Vec<Ours> {
        let Some(holdings) = self.holdings.get(&*source.key) else { return Vec::new() };
        let plans = holdings.plans.iter().map(|&index| {
            let plan = &self.snapshot.plans[index];
            let parts = plan.anchors.iter().enumerate();
            let kept = parts
                .filter(|&(at, it)| it.source == source.key && self.belongs_in_file(index, at));
            let anchors: Vec<_> = kept.map(|(_, anchor)| anchor.clone()).collect();
            let (name, decision) = (plan.name.clone(), plan.decision.clone());
            let entry = (!anchors.is_empty())
                .then(|| Plan { number: plan.number, name, decision, anchors }.into());
            Ours { item: plan.clone().into(), plan: Some(index), entry }
        });
        let statements = holdings.statements.iter().map(|&index| {
            let item = Item::from(self.snapshot.statements()[index].clone());
            Ours { entry: Some(item.clone()), item, plan: None }
        });
        plans.chain(statements).collect()
    }

    /// With no file, everything that the workspace has is news to it.
    pub fn compare(&self, source: &Source, project: Option<&Project>) -> Comparison {
        let mut pairs: BTreeMap<String, Pair> = BTreeMap::new();
        let blank = || Pair { theirs: None, ours: None, news: News::None, rivals: BTreeMap::new() };
        for ours in self.ours(source) {
            let pair = pairs.entry(self.key(&ours.item)).or_insert_with(blank);
            pair.ours = Some(ours);
        }
        if let Some(project) = project {
            for (entry, item) in self.adopter.items(source, project).into_iter().enumerate() {
                let (key, digest) = (self.key(&item), file_digest(&project.entries[entry].item));
                pairs.entry(key).or_insert_with(blank).theirs =
                    Some(Theirs { entry, item, digest });
            }
        }
        let (agreement, is_home) = self.agreement(source);
        for (key, pair) in &mut pairs {
            let (then, now) =
                (agreement.entries.get(key).cloned().unwrap_or_default(), pair.agreed(&source.key));
            let is_known = project.is_none()
                || now.in_file == then.in_file
                || then.known.contains(&now.in_file);
            let is_edited = now.in_workspace != then.in_workspace;
            pair.news = match (is_known, is_edited) {
                _ if self.say_the_same(pair) => News::None,
                (true, false) if !is_home && project.is_some() => News::None,
                (true, _) => News::InWorkspace,
                (false, false) => News::InFile,
                (false, true) => News::InBoth,
            };
        }
        self.find_rivals(&mut pairs);
        Comparison { pairs, agreement, is_home }
    }

    /// The workspace follows the file of the branch that it first met, until it meets the default one.
    fn agreement(&self, source: &Source) -> (Agreement, bool) {
        let repository = source.code().map(|facts| facts.repository.clone()).unwrap_or_default();
        let agreement = match self.snapshot.agreements.get(&source.key) {
            Some(known) if repository.continues(known.branch.as_deref()) => {
                if source.is_older_than(known.seen) {
                    return (known.clone(), false);
                }
                known.clone()
            }
            Some(known) if !repository.is_on_default_branch => return (known.clone(), false),
            _ => Agreement::default(),
        };
        (Agreement { branch: repository.branch, seen: source.moment(), ..agreement }, true)
    }

    fn say_the_same(&self, pair: &Pair) -> bool {
        let (Some(theirs), Some(ours)) = (&pair.theirs, &pair.ours) else {
            let remains = |plan: usize| self.snapshot.standings[plan].iter().any(|it| it.remains());
            let is_over = |ours: &Ours| {
                ours.entry.is_none()
                    || ours.plan.is_some_and(|it| !remains(it) && self.is_gone(ours))
            };
            return pair.theirs.is_none() && pair.ours.as_ref().is_none_or(is_over);
        };
        let present = |item: &Item| -> BTreeSet<(usize, BTreeSet<String>)> {
            let anchors =
                item.anchors().iter().filter(|it| it.source == theirs.item.anchors()[0].source);
            anchors
                .filter_map(|it| {
                    Some((
                        self.subject(it)?,
                        it.findings.iter().chain(&it.writes).cloned().collect(),
                    ))
                })
                .collect()
        };
        match (&theirs.item, &ours.item) {
            (Item::Plan(file), Item::Plan(own)) => {
                file.decision.terms() == own.decision.terms()
                    && present(&theirs.item) == present(&ours.item)
            }
            (Item::Statement(file), Item::Statement(own)) => {
                (&file.claim, &*file.why, &file.link, &file.made_on)
                    == (&own.claim, own.why.trim(), &own.link, &own.made_on)
            }
            _ => false,
        }
    }

    /// Taking a plan out of the file along with its code needs no commit to be right.
    fn is_gone(&self, ours: &Ours) -> bool {
        ours.entry.iter().flat_map(Item::anchors).all(|anchor| anchor.trail.went_missing)
    }

    /// Two people who plan the same call under different names have changed the same thing.
    fn find_rivals(&self, pairs: &mut BTreeMap<String, Pair>) {
        let staying =
            pairs.values().filter(|pair| matches!(pair.news, News::InWorkspace | News::InBoth));
        let staying: BTreeSet<usize> =
            staying.filter_map(|pair| pair.ours.as_ref()?.plan).collect();
        for pair in pairs.values_mut().filter(|it| matches!(it.news, News::InFile | News::InBoth)) {
            let own = pair.ours.as_ref().and_then(|ours| ours.plan);
            let anchors =
                pair.theirs.iter().filter_map(|it| it.item.plan()).flat_map(|it| &it.anchors);
            for subject in anchors.filter_map(|anchor| self.subject(anchor)) {
                let other = self.snapshot.plan_of[subject]
                    .filter(|it| Some(*it) != own && staying.contains(it));
                if let Some(other) = other {
                    pair.rivals.entry(other).or_default().insert(subject);
                    pair.news = News::InBoth;
                }
            }
        }
    }
}
