//! A log that is rotated loses its records, and the workspace must not lose what they showed.

use std::collections::{BTreeMap, HashMap, HashSet};

use offramp_model::source::{Facts, Source};
use offramp_model::traffic::Log;
use offramp_review::Tone;
use offramp_review::describe::short_list;

use crate::view::Notice;

const MOST_NAMES: usize = 3;

/// Gives `fresh` the logs of `earlier` that none of its own continues.
pub(super) fn keep_earlier(earlier: &Source, fresh: &mut Source) -> Option<Notice> {
    let (Facts::Logs(logs), false) = (&mut fresh.facts, fresh.is_saved_scan) else { return None };
    let mut by_start: HashMap<_, Vec<&Log>> = HashMap::new();
    logs.iter().for_each(|log| by_start.entry(log.trail.marks.first()).or_default().push(log));
    let by_name: HashMap<_, _> = logs.iter().map(|log| (&log.coverage.file, log)).collect();
    let mut names: HashSet<_> = earlier.logs().iter().map(|it| it.coverage.file.clone()).collect();
    let (mut kept, mut rotated) = (Vec::new(), Vec::new());
    for old in earlier.logs().iter().filter(|log| !log.servers.is_empty()) {
        let mut alike = by_start.get(&old.trail.marks.first()).into_iter().flatten();
        if alike.any(|new| old.trail.is_start_of(&new.trail)) {
            continue;
        }
        let log = kept.push_mut(old.clone());
        if !std::mem::replace(&mut log.is_earlier, true) {
            by_name.get(&old.coverage.file).inspect(|new| drop_overlap(log, new));
            let name = format!("{} as of {}", old.coverage.file, earlier.read_at.strftime("%F"));
            let mut free =
                [name.clone()].into_iter().chain((2..).map(|it| format!("{name} ({it})")));
            log.coverage.file = free.find(|name| names.insert(name.clone())).unwrap_or_default();
            rotated.push(&old.coverage.file);
        }
    }
    logs.extend(kept);
    let message = format!(
        "What {} held before is gone from {}, and still counts. To forget it, remove the source and \
         add it again.",
        short_list(&rotated, MOST_NAMES),
        fresh.path.display()
    );
    (!rotated.is_empty()).then_some(Notice { tone: Tone::Neutral, message })
}

/// An export of "the last day" repeats the end of the one before. The newer one counts.
fn drop_overlap(old: &mut Log, new: &Log) {
    let periods: BTreeMap<_, _> = (new.servers.iter())
        .flat_map(|server| server.operations.iter().map(|it| ((&server.name, &it.shape), it.seen)))
        .collect();
    for server in &mut old.servers {
        server.operations.retain(|it| {
            let now = periods.get(&(&server.name, &it.shape)).copied().flatten();
            !it.seen
                .zip(now)
                .is_some_and(|(then, now)| now.first <= then.last && then.first <= now.last)
        });
    }
}
