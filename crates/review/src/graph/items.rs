//! What the graph is made of.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use offramp_model::code::{
    Destination, Fallback, LeftoverKind, Method, PromptSource, Request, Sdk,
};
use offramp_model::conduct::{Conduct, HostReviews};
use offramp_model::{Confidence, Effect, Feature, Location, OriginKind, Role, Scope};
use rustc_hash::FxHashSet;

use super::{Declared, HostRule, NodeIndex, Sighting};
use crate::{Evidence, Seen, Step};

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub label: String,
    pub evidence: Evidence,
}

impl Node {
    pub fn is_executor(&self) -> bool {
        matches!(self.kind, NodeKind::Executor(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Origin(usize),
    Generation(usize),
    NestedTool { offered: bool },
    Executor(Effect),
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub calls: Vec<Step>,
    pub confidence: Confidence,
    pub seen: Option<Seen>,
    /// The user is asked before its executor runs.
    pub is_confirmed: bool,
    /// The statement that made or changed it, as an index into the review's.
    pub stated: Option<usize>,
    /// A statement or a what-if took it away. It is kept so that earlier paths can still be shown.
    pub is_cut: bool,
}

impl Edge {
    pub(crate) fn new(calls: Vec<Step>, confidence: Confidence) -> Self {
        Self { calls, confidence, seen: None, is_confirmed: false, stated: None, is_cut: false }
    }
}

#[derive(Clone, Debug)]
pub struct Server {
    pub name: String,
    /// False for the stand-in that holds a repository's uses outside any server, as in a host.
    pub is_declared: bool,
    /// The key of its repository, or [`super::TRAFFIC`].
    pub source: String,
    pub file: String,
    pub sdk: Option<Sdk>,
    /// The tools that a host sees.
    pub listed_tools: Arc<FxHashSet<String>>,
    pub scope: Scope,
    /// A log of it that can show sampling has been added.
    pub has_log: bool,
    /// The revisions of MCP that logs and inventories show it speaking.
    pub revisions: BTreeSet<String>,
    /// Roots, logging and elicitation, which a log does not tie to a place in the code.
    pub features_seen: BTreeMap<Feature, Seen>,
    pub host_rules: Vec<HostRule>,
    /// Lines of its repository, outside the calls, that have to go when sampling does.
    pub leftovers: Arc<[(LeftoverKind, Evidence)]>,
}

impl Server {
    pub(super) fn new(name: &str, source: &str) -> Self {
        Self {
            name: name.to_owned(),
            is_declared: true,
            source: source.to_owned(),
            file: String::new(),
            sdk: None,
            listed_tools: Arc::default(),
            scope: Scope::Production,
            has_log: false,
            revisions: BTreeSet::new(),
            features_seen: BTreeMap::new(),
            host_rules: Vec::new(),
            leftovers: Arc::default(),
        }
    }

    pub fn leftovers_of(&self, kind: LeftoverKind) -> impl Iterator<Item = &Evidence> {
        self.leftovers.iter().filter(move |it| it.0 == kind).map(|it| &it.1)
    }
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub node: NodeIndex,
    pub server: usize,
    pub kind: OriginKind,
    pub scope: Scope,
    pub read_only_hint: Option<bool>,
    /// A person says that it only reads, in a statement or an inventory.
    pub is_said_read_only: bool,
    pub calls: Option<Seen>,
    /// Of what it does by itself, to tell when a statement about it needs another look.
    pub(crate) digest: u64,
}

impl Origin {
    pub fn is_read_only(&self) -> bool {
        self.read_only_hint == Some(true) || self.is_said_read_only
    }
}

#[derive(Clone, Debug)]
pub struct Use {
    pub server: usize,
    pub feature: Feature,
    pub role: Role,
    pub scope: Scope,
    pub evidence: Evidence,
    pub function: String,
    pub fingerprint: String,
    pub method: Option<Method>,
    pub api: String,
    /// The SDK that the call goes to, else its server's.
    pub sdk: Option<Sdk>,
    pub host_reviews: Option<HostReviews>,
    /// A JSON-RPC method that may not answer with `input_required`, but whose handler does here.
    pub misplaced_in: Option<String>,
    /// Never empty: a use that nothing reaches has one with no origin.
    pub generations: Vec<usize>,
}

impl Use {
    pub fn name(&self) -> &str {
        if self.function.is_empty() { &self.api } else { &self.function }
    }

    /// Whether it asks a model for something, which roots, logging and elicitation do not.
    pub fn asks_a_model(&self) -> bool {
        self.role == Role::Server
            && matches!(self.feature, Feature::Sampling | Feature::ProviderCall)
    }

    /// Where a host's handler calls a model.
    pub fn model_call(&self) -> Option<&Location> {
        self.host_reviews.as_ref()?.model_call.as_ref()
    }

    /// Whether it is a server's request for the host's model.
    pub fn samples(&self) -> bool {
        (self.feature, self.role) == (Feature::Sampling, Role::Server)
    }
}

#[derive(Clone, Debug)]
pub struct Generation {
    pub node: NodeIndex,
    pub used: usize,
    pub origin: Option<usize>,
    pub request: Request,
    /// `None` when no code was followed to it: nothing reaches it, or there is no code.
    pub trace: Option<Trace>,
    /// The operations in logs that came from it, or may have.
    pub sightings: Vec<Arc<Sighting>>,
    /// What inventories say of it.
    pub declared: Vec<Declared>,
    /// A person has said what its answer sets off, so that the lack of a trace leaves no doubt.
    pub(crate) is_accounted_for: bool,
    /// Of its call and all that it can set off, to tell when a statement needs another look.
    pub(crate) digest: u64,
}

impl Generation {
    pub(super) fn new(node: NodeIndex, used: usize, origin: Option<usize>) -> Self {
        Self {
            node,
            used,
            origin,
            request: Request::default(),
            trace: None,
            sightings: Vec::new(),
            declared: Vec::new(),
            is_accounted_for: false,
            digest: 0,
        }
    }

    pub fn conduct(&self) -> Option<&Conduct> {
        self.trace.as_ref().map(|trace| &trace.conduct)
    }

    pub(crate) fn is_answered_by_server(&self) -> bool {
        self.conduct().is_some_and(|it| it.is_answered_by_server)
    }

    pub fn answer_goes(&self, to: Destination) -> bool {
        self.trace.as_ref().is_some_and(|trace| trace.completion_goes.contains(&to))
    }

    pub fn prompt_holds(&self, source: PromptSource) -> bool {
        self.trace.as_ref().is_some_and(|trace| trace.prompt_sources.contains(&source))
    }
}

#[derive(Clone, Debug)]
pub struct Trace {
    pub route: String,
    pub prompt_sources: Vec<PromptSource>,
    pub completion_goes: Vec<Destination>,
    pub without_sampling: Fallback,
    pub conduct: Conduct,
}
