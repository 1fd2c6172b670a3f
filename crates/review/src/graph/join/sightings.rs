//! Operations in a log, and the code that can have made them.

use std::collections::BTreeSet;

use offramp_model::code::ToolsEnabled;
use offramp_model::traffic::{Irregularity, Operation, OperationShape};
use offramp_model::{Confidence, IncludeContext, OriginKind};
use rustc_hash::FxHashMap;

use super::OwnCode;
use crate::graph::{Generation, Graph};
use crate::repeats::Traffic;
use crate::{Evidence, EvidenceKind};

/// FastMCP offers this tool to get a typed answer. No code runs for it.
const ANSWER_TOOL: &str = "final_response";

/// Operations of one shape in one log.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub operation: Operation,
    /// Its first generation.
    pub evidence: Evidence,
    /// The server's name in that log.
    server: String,
}

impl Sighting {
    pub(super) fn all_in(part: &Traffic) -> Vec<Self> {
        let sighting = |operation: &Operation| Self {
            operation: operation.clone(),
            evidence: part.evidence(operation.position),
            server: part.name().to_owned(),
        };
        part.server.operations.iter().map(sighting).collect()
    }

    pub fn shape(&self) -> &OperationShape {
        &self.operation.shape
    }

    /// As it would be had the server checked the capability and signed its state.
    pub(crate) fn made_compatible(&self) -> Self {
        let mut sighting = self.clone();
        let shape = &mut sighting.operation.shape;
        shape.client.declares = None;
        shape.irregularities.remove(&Irregularity::PlainRequestState);
        sighting
    }

    /// The same before and after its server is linked or its code is added, so a plan can follow it.
    pub fn fingerprint(&self) -> String {
        format!("{}/{}", self.server, self.name().unwrap_or_default())
    }

    /// Its origin or, in an audit event, its key.
    pub(super) fn name(&self) -> Option<&str> {
        self.shape().origin.as_deref().or(self.shape().request_key.as_deref())
    }

    fn is_keyed_to(&self, graph: &Graph, generation: &Generation) -> bool {
        let key = self.shape().request_key.as_deref();
        key.is_some_and(|key| graph.names_of(generation).any(|name| name == key))
    }

    /// Those that were offered or ran and, where the log lacks the offer, those that were picked.
    pub(super) fn nested_tools(&self) -> BTreeSet<&String> {
        let shape = self.shape();
        let offered = shape.nested_tools_offered.as_ref().or(shape.nested_tools_selected.as_ref());
        let offered = offered.into_iter().flatten().filter(|tool| *tool != ANSWER_TOOL);
        offered.chain(shape.nested_tools_executed.iter().flatten()).collect()
    }

    pub(super) fn tools_enabled(&self) -> ToolsEnabled {
        match &self.shape().nested_tools_offered {
            _ if !self.nested_tools().is_empty() => ToolsEnabled::Yes,
            Some(_) => ToolsEnabled::No,
            None => ToolsEnabled::Dynamic,
        }
    }

    /// The generations in `code` that it may have come from. None, when together they could not
    /// have asked for what the log shows.
    pub(super) fn explanations(&self, graph: &Graph, code: &OwnCode) -> Vec<usize> {
        let generation = |index: &usize| &graph.generations[*index];
        let mut fitting = code.sampling_for(self.shape().origin.as_deref());
        fitting.retain(|it| {
            self.may_start_at(graph, generation(it)) && self.fits(graph, generation(it))
        });
        let mut by_origin: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for generation in fitting.iter().map(generation) {
            by_origin.entry(generation.origin).or_default().push(generation);
        }
        by_origin.retain(|_, together| self.is_covered_by(graph, together));
        fitting.retain(|it| by_origin.contains_key(&generation(it).origin));
        if fitting.iter().any(|it| self.is_keyed_to(graph, generation(it))) {
            fitting.retain(|it| self.is_keyed_to(graph, generation(it)));
        }
        // A limit may have been changed since, so it only chooses among several.
        let has_its_limit =
            |it: &usize| generation(it).request.max_tokens == self.shape().max_tokens_total;
        if self.shape().generations == 1
            && self.shape().max_tokens_total.is_some()
            && fitting.iter().any(has_its_limit)
        {
            fitting.retain(|it| has_its_limit(it) || generation(it).request.max_tokens.is_none());
        }
        fitting
    }

    fn may_start_at(&self, graph: &Graph, generation: &Generation) -> bool {
        let shape = self.shape();
        let Some(origin) = graph.origin_of(generation) else { return shape.origin.is_none() };
        let name = &graph[origin.node].label;
        match &shape.origin {
            // It runs around every call.
            _ if origin.kind == OriginKind::Middleware => true,
            _ if shape.origin_kind.is_some_and(|kind| kind != origin.kind) => false,
            // A log keeps only the scheme of a resource's address, and code may give it any name.
            Some(_) if origin.kind == OriginKind::Resource => true,
            Some(seen) => seen == name,
            None => shape.possible_origins.is_empty() || shape.possible_origins.contains(name),
        }
    }

    /// Whether the log leaves room for all that this code is sure to ask for.
    fn fits(&self, graph: &Graph, generation: &Generation) -> bool {
        let (shape, request) = (self.shape(), &generation.request);
        let context_fits = request.include_context <= IncludeContext::Dynamic
            || shape.include_context.is_none_or(|seen| seen >= request.include_context);
        let tools_fit = shape.nested_tools_offered.as_ref().is_none_or(|seen| {
            let mut in_code = graph.offered_tools(generation).peekable();
            match request.tools {
                ToolsEnabled::Yes if in_code.peek().is_some() => {
                    in_code.any(|tool| seen.contains(tool))
                }
                ToolsEnabled::Yes => !seen.is_empty(),
                ToolsEnabled::No => self.nested_tools().is_empty() || shape.generations > 1,
                ToolsEnabled::Dynamic => true,
            }
        });
        context_fits && tools_fit
    }

    /// Whether one origin's generations account for all that the log shows.
    fn is_covered_by(&self, graph: &Graph, generations: &[&Generation]) -> bool {
        let requests = || generations.iter().map(|generation| &generation.request);
        let has_context = |seen| {
            requests().any(|it| {
                it.include_context == IncludeContext::Dynamic || it.include_context >= seen
            })
        };
        let is_in_code = |tool: &&String| {
            let mut nested = generations.iter().flat_map(|it| graph.nested_tools(it));
            nested.any(|node| graph[node].label == **tool)
        };
        let has_tools = match self.shape().origin {
            Some(_) => {
                self.nested_tools().is_empty() || requests().any(|it| it.tools != ToolsEnabled::No)
            }
            // With no origin to go by, a tool that the code lacks points elsewhere.
            None => self.nested_tools().iter().all(is_in_code),
        };
        has_tools && self.shape().include_context.is_none_or(has_context)
    }
}

impl Graph {
    /// The sightings that name the generation's origin, or that are all there is of it. The rest
    /// only fit it, and may be another's.
    pub fn sure_sightings<'a>(
        &'a self,
        generation: &'a Generation,
    ) -> impl Iterator<Item = &'a Sighting> + Clone {
        let is_own = self[generation.node].evidence.kind == EvidenceKind::Traffic;
        let is_named = self
            .origin_of(generation)
            .is_some_and(|it| matches!(it.kind, OriginKind::Tool | OriginKind::Prompt));
        generation.sightings.iter().map(|it| &**it).filter(move |it| {
            is_own || is_named && it.shape().origin.is_some() || it.is_keyed_to(self, generation)
        })
    }

    /// The first sighting of the generation that passes `test`, and how surely it is this one's.
    pub fn sighting_where<'a>(
        &'a self,
        generation: &'a Generation,
        test: impl Fn(&OperationShape) -> bool,
    ) -> Option<(&'a Sighting, Confidence)> {
        let sure = self.sure_sightings(generation).map(|it| (it, Confidence::Observed));
        let any = generation.sightings.iter().map(|it| (&**it, Confidence::Possible));
        sure.chain(any).find(|(sighting, _)| test(sighting.shape()))
    }

    /// Whether every client that was asked for context had declared `sampling.context`.
    pub fn client_declares_context(&self, generation: &Generation) -> Option<bool> {
        let shapes = self.sure_sightings(generation).map(Sighting::shape);
        let asked = shapes.filter(|shape| shape.include_context > Some(IncludeContext::Dynamic));
        asked.filter_map(|shape| Some(shape.client.declares?.context)).min()
    }
}
