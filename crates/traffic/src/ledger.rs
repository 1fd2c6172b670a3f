//! The running totals of one log.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use offramp_model::code::Method;
use offramp_model::traffic::{
    Operation, OperationShape, Period, Position, RecordFault, SeenClient, SeenFeature, SeenServer,
    SeenTool, SkippedRecords,
};
use offramp_model::{Feature, OriginKind};

use crate::advice;
use crate::limits::{MAX_DETAILED_SHAPES, MAX_DISTINCT_FACTS};
use crate::message::{At, Tool};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ServerIndex(usize);

#[derive(Default)]
struct Totals {
    name: Option<String>,
    label: Option<String>,
    clients: BTreeSet<SeenClient>,
    tools: BTreeMap<String, SeenTool>,
    /// The key holds the shape, and whether its tool had been listed by then.
    operations: BTreeMap<(OperationShape, bool), Operation>,
    features: BTreeMap<(Feature, Method), SeenFeature>,
    seen: Option<Period>,
}

#[derive(Default)]
pub struct Ledger {
    servers: Vec<Totals>,
    latest_server: usize,
    /// By name and label.
    server_index: BTreeMap<(Option<String>, Option<String>), usize>,
    skipped: BTreeMap<RecordFault, SkippedRecords>,
    distinct_facts: usize,
    shapes: usize,
    /// The record being read.
    pub position: Position,
    /// The log holds what a server sent, in enough detail to show a request for sampling.
    pub hears_server: bool,
    pub has_one_sided_connection: bool,
}

impl Ledger {
    pub fn skip(&mut self, reason: RecordFault) {
        self.skip_because(reason, || advice::for_fault(reason).to_owned());
    }

    pub fn skip_because(&mut self, reason: RecordFault, message: impl FnOnce() -> String) {
        let first = self.position;
        let new = || SkippedRecords { reason, count: 0, first, message: message() };
        self.skipped.entry(reason).or_insert_with(new).count += 1;
    }

    /// A new name costs less than a new shape, so names stop first and leave room for operations.
    fn has_room(&mut self, limit: usize) -> bool {
        let has_room = self.distinct_facts < limit;
        if has_room {
            self.distinct_facts += 1;
        } else {
            self.skip(RecordFault::TooVaried);
        }
        has_room
    }

    fn has_room_for_name(&mut self) -> bool {
        self.has_room(MAX_DISTINCT_FACTS - MAX_DETAILED_SHAPES / 2)
    }

    pub fn server(&mut self, label: Option<&str>, name: Option<&str>) -> ServerIndex {
        let fits =
            |totals: &Totals| (totals.name.as_deref(), totals.label.as_deref()) == (name, label);
        if !self.servers.get(self.latest_server).is_some_and(fits) {
            let key = (name.map(str::to_owned), label.map(str::to_owned));
            if let Some(&index) = self.server_index.get(&key) {
                self.latest_server = index;
            } else if (label, name) == (None, None) || self.has_room_for_name() {
                self.latest_server = self.servers.len();
                self.server_index.insert(key.clone(), self.latest_server);
                let (name, label) = key;
                self.servers.push(Totals { name, label, ..Totals::default() });
            } else {
                return self.server(None, None);
            }
        }
        ServerIndex(self.latest_server)
    }

    pub fn add_period(&mut self, server: ServerIndex, period: Option<Period>) {
        Period::widen(&mut self.servers[server.0].seen, period);
    }

    pub fn add_client(&mut self, server: ServerIndex, client: &SeenClient) {
        let is_new = !self.servers[server.0].clients.contains(client);
        if is_new && *client != SeenClient::default() && self.has_room_for_name() {
            self.servers[server.0].clients.insert(client.clone());
        }
    }

    fn with_tool(
        &mut self,
        server: ServerIndex,
        name: &str,
        at: At,
        update: impl FnOnce(&mut SeenTool),
    ) {
        if let Some(tool) = self.servers[server.0].tools.get_mut(name) {
            update(tool);
        } else if self.has_room_for_name() {
            let (name, position) = (name.to_owned(), at.position);
            let mut tool =
                SeenTool { name, listed: false, read_only_hint: None, calls: 0, position };
            update(&mut tool);
            self.servers[server.0].tools.insert(tool.name.clone(), tool);
        }
    }

    pub fn add_call(&mut self, server: ServerIndex, name: &str, at: At) {
        self.with_tool(server, name, at, |tool| tool.calls += 1);
    }

    pub fn add_listed_tools(&mut self, server: ServerIndex, tools: Vec<Tool>, at: At) {
        for listed in tools {
            self.with_tool(server, &listed.name, at, |tool| {
                tool.listed = true;
                tool.read_only_hint = listed.read_only_hint;
                tool.position = at.position;
            });
        }
    }

    pub fn add_feature(
        &mut self,
        server: ServerIndex,
        feature: Feature,
        method: Method,
        at: At,
    ) -> &mut SeenFeature {
        let new = SeenFeature { feature, method, count: 0, first: at.position, misplaced: None };
        let seen = self.servers[server.0].features.entry((feature, method)).or_insert(new);
        seen.count += 1;
        seen
    }

    pub fn add_operation(&mut self, server: ServerIndex, mut operation: Operation) {
        let totals = &mut self.servers[server.0];
        let mut shape = std::mem::take(&mut operation.shape);
        let is_listed = take_hint(&mut shape, &totals.tools);
        let mut key = (shape, is_listed);
        if self.shapes >= MAX_DETAILED_SHAPES && !totals.operations.contains_key(&key) {
            blur(&mut key.0);
        }
        if let Some(known) = totals.operations.get_mut(&key) {
            merge(known, operation);
        } else if self.has_room(MAX_DISTINCT_FACTS) {
            self.shapes += 1;
            self.servers[server.0].operations.insert(key, operation);
        }
    }

    pub fn finish(self) -> (Vec<SeenServer>, Vec<SkippedRecords>) {
        let named = self.servers.iter().filter(|totals| totals.name.is_some());
        let named_labels: BTreeSet<_> = named.map(|totals| totals.label.clone()).collect();
        // A status line or a failed handshake makes an entry before the server has named itself.
        let is_placeholder = |totals: &Totals| {
            let is_empty = totals.tools.is_empty()
                && totals.operations.is_empty()
                && totals.features.is_empty();
            totals.name.is_none() && is_empty && named_labels.contains(&totals.label)
        };
        let servers = self.servers.into_iter().filter(|totals| !is_placeholder(totals));
        let mut servers: Vec<_> = servers.map(Totals::finish).collect();
        servers.sort_by(|a, b| (&a.name, &a.label).cmp(&(&b.name, &b.label)));
        (servers, self.skipped.into_values().collect())
    }
}

impl Totals {
    fn finish(self) -> SeenServer {
        let mut by_shape = BTreeMap::new();
        for ((mut shape, was_listed), operation) in self.operations {
            if !was_listed {
                take_hint(&mut shape, &self.tools);
            }
            match by_shape.entry(shape) {
                Entry::Occupied(mut known) => merge(known.get_mut(), operation),
                Entry::Vacant(place) => drop(place.insert(operation)),
            }
        }
        let mut operations: Vec<_> = by_shape
            .into_iter()
            .map(|(shape, operation)| Operation { shape, ..operation })
            .collect();
        operations.sort_by_key(|operation| operation.position);
        SeenServer {
            name: self.name.or_else(|| self.label.clone()),
            label: self.label,
            revisions: self.clients.iter().filter_map(|client| client.revision.clone()).collect(),
            // In a log of the server's side alone, the revision is all that is known of a client.
            clients: (self.clients.into_iter())
                .filter(|client| client.name.is_some() || client.declares.is_some())
                .collect(),
            tools: self.tools.into_values().collect(),
            operations,
            features: self.features.into_values().collect(),
            seen: self.seen,
        }
    }
}

/// Returns whether the server has listed the operation's tool.
fn take_hint(shape: &mut OperationShape, tools: &BTreeMap<String, SeenTool>) -> bool {
    let name = shape.origin.as_ref().filter(|_| shape.origin_kind == Some(OriginKind::Tool));
    let tool = name.and_then(|name| tools.get(name)).filter(|tool| tool.listed);
    shape.read_only_hint = tool.and_then(|tool| tool.read_only_hint);
    tool.is_some()
}

fn blur(shape: &mut OperationShape) {
    shape.max_tokens_total = None;
    shape.client.version = None;
    shape.model_preferences = Default::default();
    shape.possible_origins.clear();
    shape.models.clear();
}

fn merge(known: &mut Operation, other: Operation) {
    known.count += other.count;
    Period::widen(&mut known.seen, other.seen);
    if other.position < known.position {
        (known.position, known.executions) = (other.position, other.executions);
    }
}
