//! How an anchor stands, in a sentence.

use offramp_model::plan::{Anchor, Mark, Scanned};

use super::{CoveredState, Follower, Standing, Whereabouts};
use crate::describe::{self, distinct};
use crate::graph::TRAFFIC;

const COMMIT_LENGTH: usize = 7;

impl Follower<'_> {
    pub(super) fn sentence(
        &self,
        anchor: &Anchor,
        place: &Whereabouts,
        standing: &Standing,
    ) -> Option<String> {
        let (what, mark) = (describe::an_anchor(anchor), &anchor.mark);
        let id = |&subject: &usize| &*self.review.subjects[subject].id;
        let when = |scanned: &Option<Scanned>| {
            scanned
                .clone()
                .or_else(|| self.scanned(anchor))
                .map(|it| a_scan(&it))
                .unwrap_or_default()
        };
        let verified = when(&anchor.trail.removed);
        Some(match standing.state {
            CoveredState::Present => return None,
            CoveredState::Moved if self.is_left_behind(anchor, standing.subject?) => format!(
                "No tool, prompt or resource reaches {what} any more, but the call is still in {}.",
                mark.file
            ),
            CoveredState::Moved => {
                let now = &self.review.subjects[standing.subject?].mark;
                let then = anchor.trail.moved_from.as_ref().unwrap_or(mark);
                format!(
                    "{} has moved from {} to {}.",
                    describe::capitalise(&what),
                    a_place(then, now),
                    a_place(now, then)
                )
            }
            CoveredState::CameBack => format!(
                "{} was removed, and came back {}. The plan is open again.",
                describe::capitalise(&what),
                when(&anchor.trail.came_back)
            ),
            CoveredState::Ambiguous => format!(
                "The code has changed, and {what} may now be {}.",
                place.candidates().iter().map(id).collect::<Vec<_>>().join(" or ")
            ),
            CoveredState::BecameProviderCall => format!(
                "A scan {verified} no longer finds {what}, which now calls a provider: {}.{}",
                id(&standing.subject?),
                if standing.is_open {
                    " No scan has shown that call to be free of gaps."
                } else {
                    ""
                }
            ),
            CoveredState::GapClosed => {
                format!(
                    "A scan {verified} no longer finds the gap behind {what}. The call itself stays."
                )
            }
            CoveredState::Overruled => {
                format!("A correction has overruled what was found for {what}.")
            }
            CoveredState::Removed => {
                format!("A scan {verified} no longer finds {what}, last seen in {}.", mark.file)
            }
            CoveredState::Uncommitted => format!(
                "The files no longer show what was planned for {what}, but they have changes that \
                 are not committed. Commit them and refresh, to verify it."
            ),
            CoveredState::NotScanned => self.why_not_scanned(anchor, &what),
        })
    }

    fn is_left_behind(&self, anchor: &Anchor, subject: usize) -> bool {
        let first = anchor.trail.moved_from.as_ref().unwrap_or(&anchor.mark);
        first.origin.is_some() && self.review.subjects[subject].mark.origin.is_none()
    }

    fn why_not_scanned(&self, anchor: &Anchor, what: &str) -> String {
        let source = self.sources.get(&*anchor.source);
        let cause = match source.map(|source| (source, source.code())) {
            _ if anchor.is_only_a_name() => {
                return format!(
                    "No one thing in the code has the id {}. It is gone, misspelt or shared.",
                    anchor.id
                );
            }
            _ if anchor.source == TRAFFIC => {
                return format!(
                    "No added log or inventory shows {what}, which does not mean that it is gone. Add \
                     the file again."
                );
            }
            None => "its source is not in the workspace. Add it again".to_owned(),
            Some((source, _)) if source.refresh_failure.is_some() => {
                "its source could not be read at the last refresh".to_owned()
            }
            Some((_, None)) => "no code of it was read. Add its repository".to_owned(),
            Some((_, Some(facts))) if !self.is_on_its_branch(anchor) => {
                let name = |branch: &Option<String>| {
                    branch.clone().unwrap_or_else(|| "a detached commit".to_owned())
                };
                format!(
                    "it was seen on {}, and the checkout is on {}",
                    name(&anchor.trail.branch),
                    name(&facts.repository.branch)
                )
            }
            Some(_) if self.is_behind(anchor) => {
                "the scan is of older code than it was last seen in. Bring its source up to date".to_owned()
            }
            Some(_) if self.would_have_been_seen(anchor) && self.may_still_write(anchor) => {
                "the tool now makes a call of unknown effect. Say what that call does, under `analysis` in offramp.yaml".to_owned()
            }
            Some(_) => match self.holes(anchor).next() {
                Some(hole) => format!("the scan skipped {}", hole.file),
                None => "the scan is incomplete. Mend what it skipped, and refresh".to_owned(),
            },
        };
        format!("It is unknown whether {what} is still as it was, because {cause}.")
    }
}

/// A mark's place, with the names in which it differs from another.
fn a_place(mark: &Mark, other: &Mark) -> String {
    let server = Some(&mark.server).filter(|it| **it != other.server);
    let origin = mark.origin.as_ref().filter(|_| mark.origin != other.origin);
    let names =
        server.into_iter().chain(origin).chain([&mark.function]).filter(|it| !it.is_empty());
    match distinct(names.map(String::as_str)).join("/") {
        names if names.is_empty() => mark.file.clone(),
        names => format!("{names} in {}", mark.file),
    }
}

fn a_scan(scanned: &Scanned) -> String {
    match &scanned.commit {
        Some(commit) => {
            format!("at commit {}", commit.chars().take(COMMIT_LENGTH).collect::<String>())
        }
        None => format!("on {}", scanned.at.strftime("%Y-%m-%d")),
    }
}
