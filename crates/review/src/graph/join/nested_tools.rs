//! The nested tools that logs show: offered, picked and run are three different facts.

use std::collections::BTreeSet;

use offramp_model::code::ToolsEnabled;
use offramp_model::{Confidence, Effect, OriginKind};

use super::{Joiner, Sighting};
use crate::graph::{NodeIndex, NodeKind};
use crate::{Evidence, Seen};

/// What the logs say of one nested tool of one generation.
struct Record {
    name: String,
    first: Evidence,
    was_offered: bool,
    says_it_writes: bool,
    picked: Option<Seen>,
    ran: Option<Seen>,
}

impl Record {
    fn of(name: &str, sightings: &[&Sighting]) -> Option<Self> {
        let names_it = |it: &&&Sighting| it.nested_tools().iter().any(|tool| *tool == name);
        let sightings: Vec<_> = sightings.iter().filter(names_it).collect();
        let holds =
            |tools: &Option<BTreeSet<String>>| tools.as_ref().map(|tools| tools.contains(name));
        let counted = |it: &&&Sighting| (it.operation.count, it.evidence.clone());
        let picked =
            sightings.iter().filter(|it| holds(&it.shape().nested_tools_selected) == Some(true));
        let runs = sightings.iter().filter_map(|it| {
            let position = it.operation.executions.iter().find(|run| run.tool == name)?.position;
            Some((
                it.operation.count,
                Evidence { line: position.line, entry: position.entry, ..it.evidence.clone() },
            ))
        });
        Some(Self {
            name: name.to_owned(),
            first: sightings.first()?.evidence.clone(),
            was_offered: sightings
                .iter()
                .any(|it| holds(&it.shape().nested_tools_offered) != Some(false)),
            says_it_writes: sightings
                .iter()
                .any(|it| it.shape().nested_tools_declared_writing.contains(name)),
            picked: Seen::total("picked", picked.map(counted))
                .or_else(|| Seen::total("offered", sightings.iter().map(counted))),
            ran: Seen::total("ran", runs),
        })
    }
}

impl Joiner<'_> {
    pub(super) fn mark_nested_tools(&mut self, index: usize) {
        let graph = &*self.graph;
        let generation = &graph.generations[index];
        let sightings: Vec<_> = graph.sure_sightings(generation).collect();
        let names: BTreeSet<_> =
            sightings.iter().flat_map(|sighting| sighting.nested_tools()).collect();
        let records: Vec<_> =
            names.into_iter().filter_map(|name| Record::of(name, &sightings)).collect();
        let (node, is_in_code) = (generation.node, graph.is_in_code(generation.node));
        let offers_tools = generation.request.tools != ToolsEnabled::No;
        for record in records {
            let is_a_siblings = || self.nested_tool(self.siblings(index), &record.name).is_some();
            let tool = match self.nested_tool([index], &record.name) {
                Some(tool) => tool,
                // It belongs to another generation of the same call.
                None if is_in_code && (!offers_tools || is_a_siblings()) => continue,
                None => self.add_nested_tool(node, &record),
            };
            record.picked.into_iter().for_each(|seen| self.graph.observe(node, tool, seen));
            for executor in self.graph.next(tool) {
                record.ran.iter().for_each(|seen| self.graph.observe(tool, executor, seen.clone()));
            }
        }
    }

    fn siblings(&self, index: usize) -> impl Iterator<Item = usize> {
        let generation = &self.graph.generations[index];
        let namesakes = self.code.sampling_under(self.graph.origin_name(generation)).iter();
        namesakes.copied().filter(|&it| self.graph.generations[it].origin == generation.origin)
    }

    fn nested_tool(
        &self,
        generations: impl IntoIterator<Item = usize>,
        name: &str,
    ) -> Option<NodeIndex> {
        let mut tools = generations
            .into_iter()
            .flat_map(|it| self.graph.nested_tools(&self.graph.generations[it]));
        tools.find(|&tool| self.graph[tool].label == name && self.graph.is_in_code(tool))
    }

    fn add_nested_tool(&mut self, generation: NodeIndex, record: &Record) -> NodeIndex {
        let as_tool = self.code.origin_named(&record.name, OriginKind::Tool);
        let as_tool = as_tool.map(|it| self.graph.origins[it].node);
        let elsewhere = self.code.nested_tools.get(&record.name).copied();
        let code = elsewhere.or(as_tool.filter(|&it| self.graph.is_in_code(it)));
        let is_listed_as_writing = self.listed_as_writing.contains(record.name.as_str());

        let graph = &mut *self.graph;
        let tool = graph.add_node(
            NodeKind::NestedTool { offered: record.was_offered },
            &record.name,
            record.first.clone(),
        );
        graph.link(generation, tool, Vec::new(), Confidence::Observed);
        if let Some(code) = code {
            graph.share_executors(code, tool);
        } else {
            let (effect, label) = match record.says_it_writes || is_listed_as_writing {
                true => (Effect::Write, "by its own annotations"),
                false => (Effect::Unknown, "not in the log"),
            };
            // Offered is not executed.
            let (evidence, confidence) = match &record.ran {
                Some(ran) => (ran.evidence.clone(), Confidence::Observed),
                None => (record.first.clone(), Confidence::Possible),
            };
            let executor = graph.add_node(NodeKind::Executor(effect), label, evidence);
            graph.link(tool, executor, Vec::new(), confidence);
        }
        tool
    }
}
