//! What hosts' settings let a server do without asking.

use std::collections::{BTreeMap, BTreeSet};

use offramp_model::OriginKind;
use offramp_model::settings::{Host, HostSettings, Permission, PermissionKind};
use offramp_model::source::Source;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Mention;
use super::names::Names;
use crate::graph::{Graph, Origin};
use crate::{Evidence, EvidenceKind};

#[derive(Clone, Debug)]
pub struct HostRule {
    pub host: Host,
    pub permission: Permission,
    pub evidence: Evidence,
}

pub(super) fn add(graph: &mut Graph, sources: &[Source], names: &mut Names) {
    let all =
        sources.iter().flat_map(|it| it.settings().iter().map(move |file| File::new(it, file)));
    let all: Vec<File> = all.collect();
    let users_own: Vec<&File> = all.iter().filter(|it| it.source.code().is_none()).collect();
    let mut applied = FxHashSet::default();
    for own in all.chunk_by(|one, other| one.source.key == other.source.key) {
        let source = own[0].source;
        // A user's own settings apply in every repository, and a repository's only in itself.
        let in_force = match source.code() {
            Some(_) => own.iter().chain(users_own.iter().copied()).collect(),
            None => Vec::from_iter(&all),
        };
        for file in own {
            let in_force = in_force.iter().filter(|it| it.settings.host == file.settings.host);
            for name in file.mentioned() {
                let (server, matched) =
                    names.resolve(graph, name, Some(name), &FxHashSet::default());
                graph.mentions.push(Mention::new(&source.key, name, server, matched));
                for other @ File { source, settings, .. } in in_force.clone() {
                    let new = other.rules_on(name).into_iter();
                    let new =
                        new.filter(|&it| applied.insert((server, &source.key, &settings.file, it)));
                    let rules = new.map(|it| rule(source, settings, &settings.permissions[it]));
                    graph.servers[server].host_rules.extend(rules);
                }
            }
        }
    }
}

/// One settings file, with the positions of its rules.
struct File<'a> {
    source: &'a Source,
    settings: &'a HostSettings,
    by_server: FxHashMap<&'a str, Vec<usize>>,
    /// Those that name servers by a pattern.
    patterns: Vec<usize>,
}

impl<'a> File<'a> {
    fn new(source: &'a Source, settings: &'a HostSettings) -> Self {
        let mut file =
            Self { source, settings, by_server: FxHashMap::default(), patterns: Vec::new() };
        for (index, Permission { server, .. }) in settings.permissions.iter().enumerate() {
            match server.ends_with('*') {
                true => file.patterns.push(index),
                false => file.by_server.entry(server).or_default().push(index),
            }
        }
        file
    }

    fn mentioned(&self) -> BTreeSet<&'a str> {
        let configured = self.settings.servers.iter().map(|server| &*server.name);
        configured.chain(self.by_server.keys().copied()).collect()
    }

    fn rules_on(&self, server: &str) -> BTreeSet<usize> {
        let fitting =
            self.patterns.iter().filter(|&&it| self.settings.permissions[it].covers_server(server));
        self.by_server.get(server).into_iter().flatten().chain(fitting).copied().collect()
    }
}

fn rule(source: &Source, settings: &HostSettings, permission: &Permission) -> HostRule {
    let evidence = Evidence {
        kind: EvidenceKind::Configuration,
        source: source.key.clone(),
        file: settings.file.clone(),
        line: permission.line,
        entry: None,
    };
    HostRule { host: settings.host, permission: permission.clone(), evidence }
}

impl Graph {
    /// For each host whose settings speak of the tool, the rule that decides. One of kind
    /// `OnlyOffered` means that its list leaves the tool out.
    pub fn approvals(&self, origin: &Origin) -> Vec<&HostRule> {
        use PermissionKind::*;
        let name = &self[origin.node].label;
        let rules = &self.servers[origin.server].host_rules;
        let lists = rules.iter().filter(|it| it.permission.kind == OnlyOffered);
        let listed_by: BTreeSet<Host> =
            lists.filter(|it| it.permission.covers_tool(name)).map(|it| it.host).collect();
        decisive(rules, |rule| {
            let (permission, is_named) = (&rule.permission, rule.permission.tool == *name);
            match permission.kind {
                _ if origin.kind != OriginKind::Tool => None,
                OnlyOffered => (!listed_by.contains(&rule.host)).then_some(6),
                _ if !permission.covers_tool(name) => None,
                Blocked => Some(6),
                // Claude Code asks even when a narrower rule allows.
                AsksFirst if is_named || rule.host == Host::ClaudeCode => Some(5),
                RunsWithoutApproval if is_named => Some(4),
                RunsWithoutApprovalIfReadOnly
                    if is_named && origin.read_only_hint == Some(true) =>
                {
                    Some(4)
                }
                AsksFirst => Some(3),
                RunsWithoutApproval => Some(2),
                RunsWithoutApprovalIfReadOnly => (origin.read_only_hint == Some(true)).then_some(1),
                SamplingGranted | SamplingDenied => None,
            }
        })
    }

    /// For each host whose settings speak of it, the rule on the server's sampling.
    pub fn sampling_grants(&self, server: usize) -> Vec<&HostRule> {
        decisive(&self.servers[server].host_rules, |rule| match rule.permission.kind {
            // One person's grant is enough for a request to go unreviewed.
            PermissionKind::SamplingGranted => Some(2),
            PermissionKind::SamplingDenied => Some(1),
            _ => None,
        })
    }
}

/// Each host's rule of the highest rank.
fn decisive(rules: &[HostRule], rank: impl Fn(&HostRule) -> Option<u8>) -> Vec<&HostRule> {
    let mut ranked: Vec<_> = rules.iter().filter_map(|rule| Some((rank(rule)?, rule))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let by_host: BTreeMap<_, _> = ranked.into_iter().map(|(_, rule)| (rule.host, rule)).collect();
    by_host.into_values().collect()
}
