//! Sources with their review, which is dear to make, and stays as it is while plans change.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use offramp_model::history::Item;
use offramp_model::project::Project;
use offramp_model::source::{ServerLink, Source};
use offramp_model::statement::Statement;
use offramp_review::Review;
use offramp_review::follow::{Follower, Whereabouts};
use offramp_review::gate::{Adopter, is_forbidden};

use crate::project;

/// Each repository's `offramp.yaml`, by its key.
pub(crate) type Projects = HashMap<String, Arc<Project>>;

pub(crate) struct Reviewed {
    pub sources: Vec<Source>,
    pub links: Vec<ServerLink>,
    statements: Vec<Statement>,
    pub review: Review,
    source_by_key: HashMap<String, usize>,
    pub projects: Projects,
}

impl Reviewed {
    /// `parsed` holds those of the sources' files that need not be parsed again.
    pub fn new(
        sources: Vec<Source>,
        links: Vec<ServerLink>,
        statements: Vec<Statement>,
        mut parsed: Projects,
    ) -> Self {
        let source_by_key = sources.iter().map(|source| source.key.clone()).zip(0..).collect();
        // A file that does not parse was refused before its source was kept.
        let parse = |it: &Source| project::parse(&it.path, it.project.as_ref()?).ok().map(Arc::new);
        let project_of =
            |it: &Source| Some((it.key.clone(), parsed.remove(&it.key).or_else(|| parse(it))?));
        let projects = sources.iter().filter_map(project_of).collect();
        let review = Review::with_statements(&sources, &links, &statements);
        let mut reviewed = Self { sources, links, statements, review, source_by_key, projects };
        let new = reviewed.unknown_to_files();
        reviewed.review.mark_new(&new);
        reviewed
    }

    /// The review of what the same workspace holds later.
    pub fn followed_by(
        &self,
        sources: Vec<Source>,
        links: Vec<ServerLink>,
        statements: Vec<Statement>,
    ) -> Self {
        let unchanged = sources.iter().filter_map(|now| {
            let project = self.projects.get(&now.key)?;
            (self.source(&now.key)?.project == now.project)
                .then(|| (now.key.clone(), Arc::clone(project)))
        });
        let parsed = unchanged.collect();
        Self::new(sources, links, statements, parsed)
    }

    /// Whether it is the review of its sources with these. It stays so once the statements'
    /// anchors have been brought up to date by it.
    pub fn holds_for(&self, links: &[ServerLink], statements: &[Statement]) -> bool {
        let up_to_date = self.review.statements.iter().map(|it| &it.statement);
        self.links == links && (self.statements == statements || up_to_date.eq(statements))
    }

    pub fn source(&self, key: &str) -> Option<&Source> {
        self.source_by_key.get(key).map(|&index| &self.sources[index])
    }

    /// What the repositories' own files say, tied to this review.
    pub fn items_in_files(&self) -> Vec<Item> {
        let adopter = LazyCell::new(|| Adopter::new(&self.review, &self.sources));
        let files = self.sources.iter().filter_map(|it| Some((it, self.projects.get(&it.key)?)));
        files.flat_map(|(source, project)| adopter.items(source, project)).collect()
    }

    /// The subjects that their repository's file forbids and does not know.
    fn unknown_to_files(&self) -> Vec<usize> {
        if self.projects.is_empty() {
            return Vec::new();
        }
        let (items, follower) = (self.items_in_files(), Follower::new(&self.review, &self.sources));
        let places =
            follower.locate_all(items.iter().filter_map(Item::plan).flat_map(|it| &it.anchors));
        let known: HashSet<_> = places.iter().filter_map(Whereabouts::subject).collect();
        let subjects = self.review.subjects.iter().enumerate().filter(|(index, subject)| {
            let policy = self.projects.get(&subject.source).map(|project| &project.policy);
            !known.contains(index)
                && policy.is_some_and(|it| is_forbidden(&self.review, it, *index))
        });
        subjects.map(|(index, _)| index).collect()
    }
}
