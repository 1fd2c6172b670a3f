//! Which server a log or a host's settings mean by a name.

use offramp_model::Scope;
use offramp_model::source::ServerLink;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Graph, Server, TRAFFIC};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matched {
    ByName,
    ByLink,
    /// Several servers in the code have the name, and their tools do not tell them apart.
    Ambiguous,
    /// A server in the code has the name, and none of the tools.
    OtherTools,
    NoCode,
}

pub(super) struct Names {
    links: FxHashMap<String, String>,
    in_code: FxHashMap<String, Vec<usize>>,
    /// Servers that only logs and settings show.
    without_code: FxHashMap<String, usize>,
    /// What hosts call a server, as logs with both names show. `None` when they disagree.
    labels: FxHashMap<String, Option<(usize, Matched)>>,
}

fn key(name: &str) -> String {
    name.to_lowercase()
}

impl Server {
    /// Ways to name it, from the plainest to the one that no other server shares.
    fn addresses(&self) -> [String; 3] {
        let Self { name, source, file, .. } = self;
        [name.clone(), format!("{name}@{source}"), format!("{name}@{source}/{file}")]
    }
}

impl Graph {
    /// The servers in the code, each with the shortest name that stands for it alone.
    pub fn linkable_servers(&self) -> Vec<(usize, String)> {
        let in_code = servers_in_code(self);
        let servers = self.servers.iter().enumerate().filter_map(|(index, server)| {
            let is_own =
                |address: &String| in_code.get(&key(address)).is_some_and(|all| *all == [index]);
            Some((index, server.addresses().into_iter().find(is_own)?))
        });
        servers.collect()
    }
}

fn servers_in_code(graph: &Graph) -> FxHashMap<String, Vec<usize>> {
    let mut servers: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (index, server) in graph.servers.iter().enumerate() {
        if server.is_declared && server.source != TRAFFIC && server.scope != Scope::Test {
            server
                .addresses()
                .iter()
                .for_each(|address| servers.entry(key(address)).or_default().push(index));
        }
    }
    servers
}

impl Names {
    pub fn new(graph: &Graph, links: &[ServerLink]) -> Self {
        Self {
            links: links.iter().map(|link| (key(&link.name), link.server.clone())).collect(),
            in_code: servers_in_code(graph),
            without_code: FxHashMap::default(),
            labels: FxHashMap::default(),
        }
    }

    /// The server that calls itself `name`, goes by `label` in a host, and was seen with `tools`.
    pub fn resolve(
        &mut self,
        graph: &mut Graph,
        name: &str,
        label: Option<&str>,
        tools: &FxHashSet<&str>,
    ) -> (usize, Matched) {
        let names = || [Some(name), label].into_iter().flatten();
        let link = names().find_map(|name| self.links.get(&key(name))).cloned();
        let by_label = || *self.labels.get(&key(name)).filter(|_| label == Some(name))?;
        let found = match (link, by_label()) {
            (Some(target), _) => match self.in_code.get(&key(&target)).map(Vec::as_slice) {
                Some(&[only]) => (only, Matched::ByLink),
                Some(_) => (self.stand_in(graph, name), Matched::Ambiguous),
                None => (self.stand_in(graph, &target), Matched::ByLink),
            },
            (None, Some(known)) => known,
            (None, None) => {
                let tries: Vec<_> =
                    names().map(|name| self.in_code_by(graph, name, tools)).collect();
                match tries.iter().find_map(|attempt| attempt.ok()) {
                    Some(server) => (server, Matched::ByName),
                    None => (self.stand_in(graph, name), tries[0].err().unwrap_or(Matched::NoCode)),
                }
            }
        };
        if let Some(label) = label.filter(|label| *label != name) {
            let known = self.labels.entry(key(label)).or_insert(Some(found));
            known.take_if(|known| known.0 != found.0);
        }
        found
    }

    /// Default names such as "mcp-server" collide, so the tools must not speak against a match.
    fn in_code_by(
        &self,
        graph: &Graph,
        name: &str,
        tools: &FxHashSet<&str>,
    ) -> Result<usize, Matched> {
        let namesakes = self.in_code.get(&key(name)).ok_or(Matched::NoCode)?;
        let fit = |&server: &usize| {
            let Server { listed_tools, scope, .. } = &graph.servers[server];
            let shared = tools.iter().filter(|tool| listed_tools.contains(**tool)).count();
            (shared > 0 || tools.is_empty() || listed_tools.is_empty())
                .then_some((shared, *scope == Scope::Production))
        };
        let best = namesakes.iter().filter_map(fit).max().ok_or(Matched::OtherTools)?;
        match namesakes.iter().filter(|server| fit(server) == Some(best)).collect::<Vec<_>>()[..] {
            [&only] => Ok(only),
            _ => Err(Matched::Ambiguous),
        }
    }

    fn stand_in(&mut self, graph: &mut Graph, name: &str) -> usize {
        *self.without_code.entry(key(name)).or_insert_with(|| {
            graph.servers.push(Server::new(name, TRAFFIC));
            graph.servers.len() - 1
        })
    }
}
