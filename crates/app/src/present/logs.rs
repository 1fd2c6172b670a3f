//! What logs and hosts' settings show, and which servers they were taken to mean.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use offramp_model::settings::HostSettings;
use offramp_model::source::Source;
use offramp_model::traffic::{Log, LogFormat, Period, SeenServer};
use offramp_review::describe::{self, count, distinct, short_list};
use offramp_review::graph::{Matched, Mention, TRAFFIC};
use offramp_review::{Tone, repeats};
use rustc_hash::FxHashMap;

use super::{badge, notice};
use crate::Snapshot;
use crate::view::{Notice, ServerMention};

const MOST_NAMES: usize = 3;

pub(crate) fn log_summary(logs: &[Log]) -> String {
    let records: u64 = logs.iter().map(|log| log.coverage.records_read).sum();
    let records = count(records as usize, "MCP record");
    if !logs.iter().any(|log| log.coverage.can_show_sampling) {
        return format!("{records}, which cannot show sampling.");
    }
    let servers = logs.iter().flat_map(|log| &log.servers);
    let calls: u64 = servers.flat_map(|server| &server.operations).map(|it| it.count).sum();
    format!("{} with sampling in {records}.", count(calls as usize, "call"))
}

pub(crate) fn settings_summary(files: &[HostSettings]) -> String {
    let hosts = describe::list(distinct(files.iter().map(|file| file.host.name())));
    let servers = files.iter().map(|file| file.servers.len()).sum();
    let rules = files.iter().map(|file| file.permissions.len()).sum();
    format!("Settings of {hosts}: {} and {}.", count(servers, "server"), count(rules, "permission"))
}

pub(crate) fn settings_notices(source: &Source) -> impl Iterator<Item = Notice> {
    source.settings().iter().filter_map(|file| {
        Some(notice(
            Tone::Warning,
            format!("{} was not read: {}", file.file, file.problem.as_ref()?),
        ))
    })
}

/// What the review knows of all logs and settings, arranged to be asked source by source.
pub(super) struct Traffic<'a> {
    snapshot: &'a Snapshot,
    mentions: HashMap<&'a str, Vec<&'a Mention>>,
    repeated: FxHashMap<(&'a str, &'a str), &'a str>,
    linked_names: HashSet<&'a str>,
}

impl<'a> Traffic<'a> {
    pub fn of(snapshot: &'a Snapshot) -> Self {
        let mut mentions = HashMap::<_, Vec<_>>::new();
        for mention in &snapshot.review().graph.mentions {
            mentions.entry(&*mention.source).or_default().push(mention);
        }
        let linked_names = snapshot.links().iter().map(|link| &*link.name).collect();
        Self { snapshot, mentions, repeated: repeats::repeated_by(snapshot.stored()), linked_names }
    }

    pub fn log_notices(&self, source: &Source) -> Vec<Notice> {
        let mut notices = Vec::new();
        let about = |files: String, message: &str| {
            if files == source.name { message.to_owned() } else { format!("{files}: {message}") }
        };
        // A host's log folder holds hundreds of files with the same story.
        let mut files_by_advice: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for Log { coverage, .. } in source.logs() {
            let file = &coverage.file;
            for skipped in &coverage.skipped {
                let (records, line) = (count(skipped.count as usize, "record"), skipped.first.line);
                let message =
                    format!("Skipped {records}, the first on line {line}. {}", skipped.message);
                notices.push(notice(Tone::Warning, about(file.clone(), &message)));
            }
            if let Some(longer) = self.repeated.get(&(&*source.key, &**file)) {
                let message = format!("It repeats what {longer} holds, and is not counted again.");
                notices.push(notice(Tone::Neutral, about(file.clone(), &message)));
            } else if let Some(advice) = &coverage.advice {
                let is_no_log = coverage.format == LogFormat::Unknown;
                files_by_advice.entry((is_no_log, advice)).or_default().push(file);
            }
        }
        for ((_, advice), files) in files_by_advice {
            notices.push(notice(Tone::Unknown, about(short_list(files, MOST_NAMES), advice)));
        }
        let disputed = distinct(self.mentions_in(source).flat_map(|it| &it.disputed_hints));
        if !disputed.is_empty() {
            let message = format!(
                "The log lists {} as read-only, and no such hint was found in the code. The review \
                 goes by the code: check that the log is of this version.",
                short_list(disputed, MOST_NAMES)
            );
            notices.push(notice(Tone::Warning, message));
        }
        notices
    }

    fn mentions_in(&self, source: &Source) -> impl Iterator<Item = &'a Mention> {
        self.mentions.get(&*source.key).into_iter().flatten().copied()
    }

    pub fn server_mentions(&self, source: &Source) -> Vec<ServerMention> {
        let mut seen = HashMap::<_, Vec<_>>::new();
        for log in source.logs() {
            for server in &log.servers {
                let name = server.name.as_ref().unwrap_or(&log.coverage.file);
                seen.entry(name).or_default().push(server);
            }
        }
        let by_name: BTreeMap<_, _> = self.mentions_in(source).map(|it| (&it.name, it)).collect();
        let view =
            |(name, mention)| self.server_mention(mention, &seen.remove(name).unwrap_or_default());
        by_name.into_iter().map(view).collect()
    }

    fn server_mention(&self, mention: &Mention, seen: &[&SeenServer]) -> ServerMention {
        let server = &self.snapshot.review().graph.servers[mention.server];
        let repository =
            self.snapshot.source(&server.source).filter(|source| source.name != server.name);
        let repository = repository.map(|source| format!(" in {}", source.name));
        let target = format!("{}{}", server.name, repository.unwrap_or_default());
        let (label, tone) = match mention.matched {
            Matched::ByLink => (format!("Linked to {target}"), Tone::Neutral),
            _ if server.source != TRAFFIC => (format!("Matched to {target}"), Tone::Neutral),
            Matched::Ambiguous => {
                ("Several servers in the code have this name".to_owned(), Tone::Warning)
            }
            Matched::OtherTools => {
                ("The server of this name in the code has other tools".to_owned(), Tone::Warning)
            }
            Matched::ByName | Matched::NoCode => ("No code of this name".to_owned(), Tone::Unknown),
        };
        ServerMention {
            name: mention.name.clone(),
            badge: badge(label, tone),
            is_linked: mention.matched == Matched::ByLink
                && self.linked_names.contains(&*mention.name),
            has_code: server.source != TRAFFIC,
            detail: clients_of(seen),
        }
    }
}

fn clients_of(parts: &[&SeenServer]) -> Option<String> {
    let (mut seen, mut clients) = (None, BTreeSet::new());
    for server in parts {
        Period::widen(&mut seen, server.seen);
        clients.extend(server.clients.iter().filter_map(describe::a_client));
    }
    let when = seen.map(|seen| format!("Seen {}.", describe::a_period(seen)));
    let who =
        (!clients.is_empty()).then(|| format!("Clients: {}.", short_list(clients, MOST_NAMES)));
    [when, who].into_iter().flatten().reduce(|when, who| format!("{when} {who}"))
}
