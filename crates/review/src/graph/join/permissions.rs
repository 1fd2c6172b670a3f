//! What hosts' settings let a server do without asking.

use std::collections::{BTreeMap, BTreeSet};

use offramp_model::OriginKind;
use offramp_model::settings::{Host, HostSettings, Permission, PermissionKind};
use offramp_model::source::Source;
use rustc_hash::FxHashSet;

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
    let in_sources = sources.iter().filter(|source| !source.settings().is_empty());
    let all: Vec<&Source> = in_sources.collect();
    let users_own: Vec<&Source> = all.iter().copied().filter(|it| it.code().is_none()).collect();
    let mut applied = FxHashSet::default();
    for (source, file) in all.iter().copied().flat_map(files) {
        let in_rules =
            file.permissions.iter().map(|it| &it.server).filter(|name| !name.ends_with('*'));
        let mentioned: BTreeSet<_> =
            file.servers.iter().map(|it| &it.name).chain(in_rules).collect();
        // A user's own settings apply in every repository, and a repository's only in itself.
        let in_force = match source.code() {
            Some(_) => &[&[source], &users_own[..]].concat(),
            None => &all,
        };
        let in_force = in_force.iter().copied().flat_map(files).filter(|it| it.1.host == file.host);
        for name in mentioned {
            let (server, matched) = names.resolve(graph, name, Some(name), &FxHashSet::default());
            graph.mentions.push(Mention::new(&source.key, name, server, matched));
            for (source, settings) in in_force.clone() {
                for (index, permission) in settings.permissions.iter().enumerate() {
                    if permission.covers_server(name)
                        && applied.insert((server, &source.key, &settings.file, index))
                    {
                        graph.servers[server].host_rules.push(rule(source, settings, permission));
                    }
                }
            }
        }
    }
}

fn files(source: &Source) -> impl Iterator<Item = (&Source, &HostSettings)> + Clone {
    source.settings().iter().map(move |file| (source, file))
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
        let is_on_list = |host| {
            rules.iter().any(|it| {
                it.host == host
                    && it.permission.kind == OnlyOffered
                    && it.permission.covers_tool(name)
            })
        };
        decisive(rules, |rule| {
            let (permission, is_named) = (&rule.permission, rule.permission.tool == *name);
            match permission.kind {
                _ if origin.kind != OriginKind::Tool => None,
                OnlyOffered => (!is_on_list(rule.host)).then_some(6),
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
