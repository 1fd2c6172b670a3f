//! Finds in today's graph what each statement is about.

use std::cell::OnceCell;

use offramp_model::plan::Anchor;
use offramp_model::source::Source;
use offramp_model::statement::{ORIGIN_TOPIC, Statement};
use rustc_hash::FxHashMap;

use super::{Place, Stated, StatementStanding, wording};
use crate::follow::{Follower, Name, Whereabouts, by_name, name};
use crate::{Review, Subject};

/// Only few statements are about an origin, and there are many origins.
type Origins<'a> = OnceCell<FxHashMap<Name<'a>, Vec<usize>>>;

impl Review {
    pub(crate) fn place_statements(&mut self, sources: &[Source], statements: &[Statement]) {
        if statements.is_empty() {
            return;
        }
        let follower = Follower::new(self, sources);
        let origins = Origins::new();
        let placed = statements.iter().map(|it| self.placed(it.clone(), &follower, &origins));
        self.statements = placed.collect();
        for (index, stated) in self.statements.iter().enumerate() {
            if let Some(place) = stated.place {
                self.statements_at.entry(place).or_default().push(index);
            }
        }
    }

    fn placed<'a>(
        &'a self,
        mut statement: Statement,
        follower: &Follower,
        origins: &Origins<'a>,
    ) -> Stated {
        let about = &mut statement.about;
        let found = if about.topic == ORIGIN_TOPIC {
            self.find_origin(about, origins).map(Place::Origin).ok_or("is not in the latest scan")
        } else {
            match follower.find(about) {
                Whereabouts::Present(subject) => Ok(Place::Generation(subject)),
                Whereabouts::Ambiguous(_) => Err("can no longer be told from other code"),
                Whereabouts::Gone => {
                    about.trail.went_missing = true;
                    Err("is gone")
                }
                Whereabouts::NotScanned if about.is_only_a_name() => {
                    Err("is no one thing in the code")
                }
                Whereabouts::NotScanned => Err("was not scanned"),
            }
        };
        let place = found.ok();
        if let Some(place) = place {
            statement.about = self.anchor_at(follower, place);
        }
        let has_changed = place.is_some_and(|it| self.digest_at(it) != statement.made_on);
        let mut stated = Stated {
            key: String::new(),
            place,
            standing: if place.is_some() {
                StatementStanding::InForce
            } else {
                StatementStanding::Loose
            },
            sentence: wording::sentence(&statement),
            caution: found
                .err()
                .map(|how| format!("What it is about {how}, so it does not count.")),
            contrary: None,
            counts: place.is_some(),
            statement,
        };
        if has_changed {
            stated.changed("The code under it has changed.");
        }
        stated
    }

    fn find_origin<'a>(&'a self, about: &Anchor, origins: &Origins<'a>) -> Option<usize> {
        let origins = origins.get_or_init(|| by_name(&self.origin_subjects));
        let mut namesakes = origins.get(&name(&about.source, &about.mark))?.clone();
        if namesakes.len() > 1 {
            namesakes.retain(|&it| self.origin_subjects[it].mark == about.mark);
            return namesakes.get(about.ordinal).copied();
        }
        namesakes.pop()
    }

    pub(super) fn anchor_at(&self, follower: &Follower, place: Place) -> Anchor {
        match place {
            Place::Generation(subject) => follower.anchor(subject),
            Place::Origin(origin) => {
                let Subject { id, source, topic, mark, ordinal } =
                    self.origin_subjects[origin].clone();
                Anchor { id, source, topic, mark, ordinal, ..Anchor::default() }
            }
        }
    }

    pub(super) fn digest_at(&self, place: Place) -> String {
        let digest = match place {
            Place::Generation(index) => self.graph.generations[index].digest,
            Place::Origin(index) => self.graph.origins[index].digest,
        };
        crate::identity::letters(digest)
    }
}
