//! Which logs repeat others, so that nothing is counted twice.

use std::cmp::Reverse;

use jiff::{SignedDuration, Timestamp};
use offramp_model::source::Source;
use offramp_model::traffic::{Log, LogFormat, Operation, Period, SeenServer};
use rustc_hash::FxHashMap;

/// Claude Desktop writes each message both here and to its server's own file.
const COMBINED_LOG: &str = "mcp.log";
/// How far apart two programs on one machine may stamp the same message.
const SAME_MOMENT: SignedDuration = SignedDuration::from_millis(250);

/// One server's traffic in one log.
#[derive(Clone, Copy)]
pub struct Traffic<'a> {
    pub source: &'a Source,
    pub log: &'a Log,
    pub server: &'a SeenServer,
}

/// For each log of each source, the file that holds all of it and is counted in its place.
pub fn repeated_by(sources: &[Source]) -> FxHashMap<(&str, &str), &str> {
    let mut logs: Vec<_> = all_logs(sources).collect();
    logs.sort_by_key(|(_, log)| Reverse(log.trail.records));
    let mut kept: FxHashMap<Option<&u32>, Vec<&Log>> = FxHashMap::default();
    let (mut repeated, mut views) = (FxHashMap::default(), FxHashMap::<_, Vec<&Log>>::default());
    for (source, log) in logs.into_iter().filter(|(_, log)| log.trail.records > 0) {
        let alike = kept.entry(log.trail.marks.first()).or_default();
        let mut fuller = alike.iter().find(|longer| log.trail.is_start_of(&longer.trail)).copied();
        let as_many = views.entry(operations(log).map(|it| it.count).sum::<u64>()).or_default();
        fuller = fuller.or(as_many.iter().find(|other| is_view_of(log, other)).copied());
        match fuller {
            Some(fuller) => {
                repeated.insert((&*source.key, &*log.coverage.file), &*fuller.coverage.file);
            }
            None => {
                alike.push(log);
                as_many.extend(operations(log).next().map(|_| log));
            }
        }
    }
    repeated
}

fn operations(log: &Log) -> impl Iterator<Item = &Operation> {
    log.servers.iter().flat_map(|server| &server.operations)
}

/// Whether a log in another format shows nothing but the same operations at the same moments.
/// Anything less could be a second process, whose traffic must count.
fn is_view_of(log: &Log, fuller: &Log) -> bool {
    let is_near = |one: Timestamp, other: Timestamp| one.duration_since(other).abs() <= SAME_MOMENT;
    let is_same_time = |(one, other): (Period, Period)| {
        is_near(one.first, other.first) && is_near(one.last, other.last)
    };
    let is_same_operation = |(one, other): (&Operation, &Operation)| {
        one.seen.zip(other.seen).is_some_and(is_same_time)
            && (one.count, &one.shape) == (other.count, &other.shape)
    };
    let is_same_server = |(one, other): (&SeenServer, &SeenServer)| {
        let features = |it: &SeenServer| Vec::from_iter(it.features.iter().map(|it| it.feature));
        let tools = |it: &SeenServer| {
            Vec::from_iter(
                it.tools.iter().map(|it| (it.name.clone(), it.listed, it.read_only_hint)),
            )
        };
        (&one.name, one.operations.len()) == (&other.name, other.operations.len())
            && one.operations.iter().zip(&other.operations).all(is_same_operation)
            && (features(one), tools(one)) == (features(other), tools(other))
    };
    log.coverage.format != fuller.coverage.format
        && log.servers.len() == fuller.servers.len()
        && log.servers.iter().zip(&fuller.servers).all(is_same_server)
}

/// The traffic of all sources, each part once.
pub fn distinct_traffic(sources: &[Source]) -> Vec<Traffic<'_>> {
    let repeated = repeated_by(sources);
    let logs = all_logs(sources)
        .filter(|(source, log)| !repeated.contains_key(&(&*source.key, &*log.coverage.file)));
    let traffic: Vec<_> = logs
        .flat_map(|(source, log)| {
            log.servers.iter().map(move |server| Traffic { source, log, server })
        })
        .collect();
    let from_desktop: Vec<_> =
        traffic.iter().filter(|it| it.log.coverage.format == LogFormat::ClaudeDesktop).collect();
    let is_outdone = |one: &Traffic| {
        from_desktop
            .iter()
            .any(|other| are_written_together(one, other) && fullness(other) > fullness(one))
    };
    traffic.iter().filter(|it| !is_outdone(it)).copied().collect()
}

fn all_logs(sources: &[Source]) -> impl Iterator<Item = (&Source, &Log)> {
    sources.iter().flat_map(|source| source.logs().iter().map(move |log| (source, log)))
}

fn is_combined(traffic: &Traffic) -> bool {
    traffic.log.coverage.file.rsplit('/').next() == Some(COMBINED_LOG)
}

/// The two files rotate at different times, so they share an end and perhaps not a start.
fn are_written_together(one: &Traffic, other: &Traffic) -> bool {
    let (Some(a), Some(b)) = (one.server.seen, other.server.seen) else { return false };
    one.log.coverage.format == other.log.coverage.format
        && is_combined(one) != is_combined(other)
        && one.server.label == other.server.label
        && (a.first == b.first || a.last == b.last)
}

fn fullness(traffic: &Traffic) -> (u64, bool) {
    (traffic.server.operations.iter().map(|operation| operation.count).sum(), !is_combined(traffic))
}
