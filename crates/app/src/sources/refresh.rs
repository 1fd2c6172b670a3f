//! Reading again what has changed, and loading no more of the rest than its review needs.

use std::collections::HashMap;

use indexmap::IndexMap;
use offramp_model::history::{Counts, Item};
use offramp_model::source::{Outline, Source};
use offramp_review::describe::{self, count};
use rayon::prelude::*;

use super::{MOST_NAMES, News, Readers, identity, neighbours};
use crate::view::Outcome;
use crate::{AppError, ErrorCode, Progress, Result, Snapshot, Workspace, input};

/// What came of looking at the chosen sources.
#[derive(Default)]
struct Reading<'a> {
    /// Each with the key that it is stored under.
    fresh: Vec<(&'a str, Source)>,
    unchanged: Vec<&'a Outline>,
    failed: Vec<(&'a str, AppError)>,
    has_new_keys: bool,
}

impl Workspace {
    pub fn refresh(&self, progress: &Progress) -> Result<Outcome> {
        self.refresh_some(&[], progress)
    }

    /// Reads anew the sources that `names` stand for, or all, unless their files are as they were.
    /// One that cannot be read keeps its facts, and is marked.
    pub fn refresh_some(&self, names: &[String], progress: &Progress) -> Result<Outcome> {
        let all = self.look(|transaction| Ok(transaction.outlines()?))?;
        let find = |name: &String| identity::find(&all, name, |it| (&it.key, &it.name, &it.path));
        let chosen: Vec<_> = match names {
            [] => all.iter().collect(),
            _ => names.iter().map(find).collect::<Result<Vec<_>>>()?,
        };
        // One source may have been named twice.
        let chosen: IndexMap<_, _> = chosen.into_iter().map(|it| (&it.key, it)).collect();
        let chosen: Vec<_> = chosen.into_values().collect();
        let readers = Readers::new(self.gives_way)?;
        let is_stale = |it: &&&Outline| {
            !it.stamp.as_ref().is_some_and(|stamp| offramp_scan::is_unchanged(&it.path, stamp))
        };
        let stale: Vec<_> =
            readers.run(|| chosen.par_iter().filter(is_stale).map(|it| it.key.clone()).collect());
        let stale = self.look(|transaction| Ok(transaction.sources_among(&stale)?))?;
        let reading = self.read_again(&readers, &chosen, &stale, progress)?;

        let part = self.part_for(&reading, &all)?;
        let workspace = part.as_ref().unwrap_or(self);
        let news = |before: &Snapshot| reading.news(before);
        let stored =
            workspace.store_news(&readers, news, |transaction, before, keys, notices| {
                let counted = part.as_ref().map(|_| transaction.counts()).transpose()?;
                let stored = workspace.take_stock(transaction, before, keys, notices)?;
                if let Some(whole) = counted.and_then(|mut days| days.pop()) {
                    let counts = recounted(&whole, &before.counts(), &stored.after.counts());
                    transaction.save_counts(&counts)?;
                }
                Ok(stored)
            })?;
        let failures = reading.failures(&stored.after);
        Ok(with_unchanged(stored.outcome("Refreshed", failures), &reading.unchanged))
    }

    fn read_again<'a>(
        &self,
        readers: &Readers,
        chosen: &[&'a Outline],
        stale: &[Source],
        progress: &Progress,
    ) -> Result<Reading<'a>> {
        let (now, mut reading) = (self.clock.now().timestamp(), Reading::default());
        let mut together = IndexMap::<_, Vec<_>>::new();
        for source in stale {
            let own = (!source.is_saved_scan).then_some(&source.key);
            together.entry((&source.path, own)).or_default().push(source);
        }
        let together: Vec<_> = together.into_values().collect();
        let read =
            readers.each(&together, progress, |it| Ok(input::read_again(it, now, progress)))?;
        let read = together.into_iter().flatten().zip(read.into_iter().flatten());
        let mut read: HashMap<_, _> =
            read.map(|(earlier, it)| (&earlier.key, (earlier, it))).collect();
        for &outline in chosen {
            match read.remove(&outline.key) {
                Some((earlier, Ok(Some(fresh)))) => {
                    reading.has_new_keys |= !identity::keeps_its_key(earlier, &fresh);
                    reading.fresh.push((&outline.key, fresh));
                }
                Some((_, Err(error))) => reading.failed.push((&outline.key, error)),
                Some((_, Ok(None))) | None => reading.unchanged.push(outline),
            }
        }
        Ok(reading)
    }

    /// The part of the workspace that the reading can affect, where that is known. A log, an
    /// inventory, a host's own settings or a link can speak of any server.
    fn part_for(&self, reading: &Reading, all: &[Outline]) -> Result<Option<Self>> {
        let is_plain = reading.failed.is_empty() && !reading.has_new_keys;
        if !is_plain || all.is_empty() || !all.iter().all(|it| it.is_code) {
            return Ok(None);
        }
        let (links, plans, statements) =
            self.look(|it| Ok((it.links()?, it.plans()?, it.statements()?)))?;
        let statements = statements.into_iter().map(Item::from);
        let items: Vec<_> = plans.into_iter().map(Item::from).chain(statements).collect();
        let outline =
            |(key, it): &(&str, Source)| Outline { key: (*key).to_owned(), ..it.outline() };
        let fresh: Vec<_> = reading.fresh.iter().map(outline).collect();
        let keys = neighbours::around(
            &Vec::from_iter(fresh.iter().map(|it| &*it.key)),
            &Vec::from_iter(all.iter().chain(&fresh)),
            &Vec::from_iter(items.iter().map(Item::anchors)),
        );
        Ok(self.narrowed_to(keys).filter(|_| links.is_empty()))
    }
}

impl Reading<'_> {
    /// The other program may have removed a source in the meantime, or read it later.
    fn news(&self, before: &Snapshot) -> News {
        let is_news = |(key, fresh): &&(&str, Source)| {
            let stored = before.source(key).filter(|it| identity::is_same_place(it, fresh));
            stored.is_some_and(|it| it.read_at <= fresh.read_at)
        };
        let marked = |(key, error): &(&str, AppError)| {
            let refresh_failure = Some(error.message.clone());
            Some(Source { refresh_failure, ..before.source(key)?.clone() })
        };
        News {
            read: self.fresh.iter().filter(is_news).map(|(_, source)| source.clone()).collect(),
            failed: self.failed.iter().filter_map(marked).collect(),
        }
    }

    fn failures(&self, after: &Snapshot) -> Vec<AppError> {
        let told = self.failed.iter().filter_map(|(key, error)| {
            let advice = match error.code {
                ErrorCode::PathNotFound | ErrorCode::EmptyFolder => {
                    "If it has moved, add it from its new place."
                }
                _ => &error.next_step,
            };
            let name = &after.source(key)?.name;
            let next_step = format!("{name} keeps its earlier facts and its plans. {advice}");
            Some(AppError { next_step, ..error.clone() })
        });
        told.collect()
    }
}

/// The whole workspace's counts, after a part of it has gone from `before` to `after`.
fn recounted(whole: &Counts, before: &Counts, after: &Counts) -> Counts {
    Counts {
        date: after.date,
        uses: (whole.uses + after.uses).saturating_sub(before.uses),
        gaps: (whole.gaps + after.gaps).saturating_sub(before.gaps),
        sources: whole.sources,
    }
}

fn with_unchanged(mut outcome: Outcome, unchanged: &[&Outline]) -> Outcome {
    let summary = outcome.summary;
    outcome.summary = match (&outcome.sources[..], unchanged) {
        (_, []) => summary,
        ([], [only]) => format!("Nothing has changed in {}.", only.name),
        ([], _) => format!("Nothing has changed in {}.", count(unchanged.len(), "source")),
        (_, [_]) => format!("{summary} 1 other source is unchanged."),
        _ => format!("{summary} {} other sources are unchanged.", unchanged.len()),
    };
    let incomplete: Vec<_> = unchanged.iter().filter(|it| !it.is_complete).collect();
    if !incomplete.is_empty() {
        let names = describe::short_list(incomplete.iter().map(|it| &it.name), MOST_NAMES);
        outcome.summary.push_str(&format!(" The scan of {names} is still incomplete."));
        outcome.is_complete = false;
    }
    outcome
}
