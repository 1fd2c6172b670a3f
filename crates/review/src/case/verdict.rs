//! Why a case has its verdict, and the evidence that would change it.

use offramp_model::Answer;
use offramp_model::statement::ControlState;
use rustc_hash::FxHashMap;

use super::{Case, ControlSide};
use crate::graph::{Graph, NodeKind, Use};
use crate::{EvidenceKind, Finding, Verdict, describe};

const MOST_LINES: usize = 5;
const MOST_NAMES: usize = 5;

/// What it takes to close a gap under one origin.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Need {
    EffectOfTools,
    NamesOfTools,
    OnlyOffered,
    Refusal,
    NoWriteAt(String),
}

impl Case<'_> {
    pub fn reasons(self) -> Vec<String> {
        let gaps = self.findings().into_iter().filter(|finding| finding.rule.is_gap);
        let gaps = describe::distinct(gaps.map(|finding| finding.rule.title.to_lowercase()));
        let mut reasons = Vec::new();
        if !gaps.is_empty() {
            reasons.push(format!("It is on hold because {}.", describe::list(&gaps)));
        }
        let spared = self.subjects.len() - self.to_replace().len();
        if spared > 0 {
            let (name, others) = (self.name(), describe::count(spared, "other origin"));
            reasons.push(format!("That is so for {name}, and not for {others} of the same call."));
        }
        let overruled = self.overruled().into_iter().filter(|finding| finding.rule.is_gap).count();
        if overruled > 0 {
            let gaps = describe::count(overruled, "gap");
            reasons.push(format!("A person's statement overrules {gaps} that the sources show."));
        }
        let Some(used) = self.used() else { return reasons };
        if self.verdict() == Verdict::DoNotAdopt {
            reasons.push(
                "It is new: the repository's offramp.yaml does not know it, and new code SHOULD \
                 NOT adopt a deprecated feature."
                    .to_owned(),
            );
        }
        let stays = || "It relies on no deprecated feature.".to_owned();
        reasons.push(describe::deprecation(used.feature).unwrap_or_else(stays));
        if gaps.is_empty() && overruled == 0 && used.asks_a_model() {
            let writes = self.generations().map(|it| self.graph().writes(it.node)).max();
            let reason = match writes {
                Some(Answer::No)
                    if self.generations().any(|it| self.graph().rests_on_people(it)) =>
                {
                    "No gap rule matches, but that rests on a person's word."
                }
                Some(Answer::No) => "No gap was found in what was read.",
                Some(Answer::Yes) => {
                    "No gap rule matches: the model can set off a write, but not under a tool \
                     that claims to be read-only."
                }
                _ => "No gap rule matches, but not all that the model can set off is known.",
            };
            reasons.push(reason.to_owned());
        }
        reasons
    }

    /// What would change the verdict, and then the controls that nothing evidences.
    pub fn missing_evidence(self) -> Vec<String> {
        let mut wanted = self.what_closes_the_gaps();
        wanted.extend(match self.verdict() {
            Verdict::DoNotAdopt => {
                Some("A plan in offramp.yaml, with an owner, a date and a ticket.".to_owned())
            }
            Verdict::Migrate => self.used().map(what_shows_it_gone),
            Verdict::Hold | Verdict::NoAction => None,
        });
        let controls = self.controls();
        for (side, whose) in [
            (ControlSide::Host, "From the host"),
            (ControlSide::Provider, "For the provider call"),
            (ControlSide::Server, "From the server"),
        ] {
            let open =
                controls.iter().filter(|it| it.side == side && it.state > ControlState::Evidenced);
            let open = Vec::from_iter(open.map(|it| it.label.to_lowercase())).join(", ");
            wanted.extend((!open.is_empty()).then(|| format!("{whose}: {open}.")));
        }
        wanted
    }

    /// One line for all the nested tools of an origin that need the same.
    fn what_closes_the_gaps(self) -> Vec<String> {
        let graph = self.graph();
        let (mut order, mut tools) = (Vec::new(), FxHashMap::<_, Vec<&str>>::default());
        for gap in self.findings().into_iter().filter(|finding| finding.rule.is_gap) {
            let (need, tool) = need_of(graph, gap);
            let key = (graph[gap.path[0]].label.as_str(), need);
            order.push(key.clone());
            tools.entry(key).or_default().extend(tool);
        }
        let caveat = match self.used().is_some_and(Use::samples) {
            true => " A host's approval of the generation does not show that.",
            false => "",
        };
        let mut caveat = Some(caveat);
        let lines = describe::distinct(order).into_iter().map(|key| {
            let tools = describe::distinct(&tools[&key]);
            let (names, start) = (describe::short_list(&tools, MOST_NAMES), key.0);
            match key.1 {
                Need::EffectOfTools if tools.len() == 1 => {
                    format!("What {names} does: its code, or a statement of its effect.")
                }
                Need::EffectOfTools => {
                    format!("What {names} do: their code, or statements of their effects.")
                }
                Need::NamesOfTools => format!("The tools that {start} offers, and what each does."),
                Need::OnlyOffered => format!("That {start} runs only the tools that it offered."),
                Need::Refusal => {
                    let caveat = caveat.take().unwrap_or_default();
                    format!("That the server refuses {names} under {start}.{caveat}")
                }
                Need::NoWriteAt(at) => format!(
                    "That {start} no longer reaches the write at {at}, or no longer claims to only \
                     read."
                ),
            }
        });
        let mut lines = describe::distinct(lines);
        if lines.len() > MOST_LINES + 1 {
            lines.truncate(MOST_LINES);
            lines.push("The same for the other gaps among its findings.".to_owned());
        }
        lines
    }
}

/// With the nested tool on the gap's path, if there is one.
fn need_of<'a>(graph: &'a Graph, gap: &Finding) -> (Need, Option<&'a str>) {
    let end = gap.path[gap.path.len() - 1];
    let tool = gap.path.iter().map(|&node| &graph[node]).find_map(|node| match node.kind {
        NodeKind::NestedTool { offered } => Some((node.label.as_str(), offered)),
        _ => None,
    });
    let need = match (tool, graph.writes(end)) {
        (Some(_), Answer::Unknown) => Need::EffectOfTools,
        (None, Answer::Unknown) => Need::NamesOfTools,
        (Some((_, false)), _) => Need::OnlyOffered,
        (Some((_, true)), _) => Need::Refusal,
        (None, _) => Need::NoWriteAt(graph[end].evidence.to_string()),
    };
    (need, tool.map(|it| it.0))
}

fn what_shows_it_gone(used: &Use) -> String {
    let feature = describe::feature(used.feature);
    match used.evidence.kind {
        EvidenceKind::Code => format!("A scan that no longer finds {feature} here."),
        EvidenceKind::Inventory => {
            "The server's code or, from its owner, a new inventory without this call.".to_owned()
        }
        _ => format!("The server's code, or a new log of the same calls without {feature}."),
    }
}
