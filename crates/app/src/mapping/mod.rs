//! The map, and the meeting that is held over it.

mod entries;
mod explain;
mod meeting;
mod scopes;
mod search;
mod take_away;
pub mod view;

use offramp_export::map::{self, BoundaryMap, Detail, Shape, svg};
use offramp_review::Row;

use crate::{Result, Snapshot};
use scopes::Subject;
use view::{MapQuery, MapView};

/// With more, today and after would not be on the screen together.
const PATHS_IN_A_HALF: usize = 2;
const SERVERS_AT_FIRST: usize = 20;

impl Snapshot {
    pub fn map(&self, query: &MapQuery) -> Result<MapView> {
        let subject = self.find(&query.scope)?;
        let map = self.draw(&subject, query);
        let has_helpers = map.edges.iter().any(|edge| edge.steps.len() > 1)
            || map.nodes.iter().any(|node| node.shape == Shape::Helper);
        let focus = map.focus().filter(|_| !matches!(subject, Subject::Fleet { .. }));
        Ok(MapView {
            trail: self.trail(&subject),
            picture: svg::picture(&map),
            has_helpers: has_helpers && !matches!(subject, Subject::Change(..)),
            parts: self.explain(&map, &subject),
            focus: focus.map(|node| node.id.clone()),
            title: map.title,
            summary: map.summary,
        })
    }

    fn draw(&self, subject: &Subject, query: &MapQuery) -> BoundaryMap {
        let review = self.review();
        let detail = Detail { helpers: query.helpers, unfolded: &query.unfolded };
        match *subject {
            Subject::Fleet { by_owner } => self.fleet(by_owner, detail),
            Subject::Server(server) => map::of_server(review, server, detail),
            Subject::Case(case) => map::of_cases(&[case], detail),
            Subject::Change(case, ref change) => map::compare(case, change, PATHS_IN_A_HALF),
            Subject::Origin(origin) => map::reach_of(review, origin, detail),
            Subject::Executor(node) => map::ways_to(review, node, detail),
        }
    }

    fn fleet(&self, by_owner: bool, detail: Detail) -> BoundaryMap {
        let owners = by_owner.then(|| self.server_owners());
        map::fleet(self.review(), owners.as_deref(), SERVERS_AT_FIRST, detail)
    }

    /// For each server, the owner of its most urgent decision that has one, else its code's.
    fn server_owners(&self) -> Vec<Option<String>> {
        let mut planned = vec![None; self.review().graph.servers.len()];
        for row in &self.review().rows {
            let owner = self.plans_of(row).into_iter().find_map(|it| it.decision.owner.as_ref());
            planned[row.server] = planned[row.server].or(owner);
        }
        let owners = planned.into_iter().enumerate();
        owners.map(|(server, owner)| owner.cloned().or_else(|| self.owner_of(server))).collect()
    }

    /// The rows that `ids` lie in, each once and in the order given.
    fn rows_named(&self, ids: &[String]) -> Result<Vec<&Row>> {
        let mut rows = ids.iter().map(|id| self.row_named(id)).collect::<Result<Vec<_>>>()?;
        let mut seen = std::collections::HashSet::new();
        rows.retain(|row| seen.insert(&row.id));
        Ok(rows)
    }

    fn row_named(&self, id: &str) -> Result<&Row> {
        Ok(self.review().row_of(self.subjects(id)?[0]))
    }
}
