//! How an origin behaves around one of its generations: rounds, checks, state and refusals.

use offramp_model::code::{Method, Request, ToolChoice, ToolsEnabled};
use offramp_model::conduct::{
    CapabilityCheck, Conduct, RequestState, Reroute, Rounds, StateProtection,
};
use offramp_model::{Feature, Location};
use rustc_hash::{FxHashMap, FxHashSet};

use super::walk::{self, Step};
use crate::eval::Evaluator;
use crate::eval::found::Server;
use crate::eval::repetition::Times;
use crate::eval::trace::{EventKind, NodeId, Remark, UseEvent};
use crate::eval::value::{Site, Taint};
use crate::knowledge::schema::{Checks, Note};

/// One run of an origin, with a model that picks no tool.
pub struct Run<'a, 'r> {
    evaluator: &'r Evaluator<'a>,
    root: NodeId,
    steps: &'r [Step<'a>],
    /// Index into the servers found.
    server: Option<usize>,
    /// The steps that ask a model, by use.
    requests: FxHashMap<usize, Vec<(usize, &'a UseEvent<'a>)>>,
    remarks: Vec<(&'r Step<'a>, Remark)>,
    /// All that any decision depends on.
    decided_by: Taint,
    acts_on_state: bool,
}

impl<'a, 'r> Run<'a, 'r> {
    pub fn new(
        evaluator: &'r Evaluator<'a>,
        origin: usize,
        root: NodeId,
        steps: &'r [Step<'a>],
    ) -> Self {
        let (mut requests, mut remarks) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        let (mut decided_by, mut acts_on_state) = (Taint::NONE, false);
        for (index, step) in steps.iter().enumerate() {
            match step.event.kind {
                EventKind::Use(event) => {
                    requests.entry(event.used).or_default().push((index, event))
                }
                EventKind::Remark(remark) => remarks.push((step, remark)),
                EventKind::Branch(taint) => decided_by |= taint,
                EventKind::Act(act) => acts_on_state |= act.data.has(Taint::STATE),
                _ => {}
            }
        }
        let server = evaluator.server_of_origin(origin);
        Self { evaluator, root, steps, server, requests, remarks, decided_by, acts_on_state }
    }

    pub fn conduct(&self, used: usize) -> Conduct {
        let Some((step, event)) = self.requests(used).next() else { return Conduct::default() };
        let found = &self.evaluator.found.uses[used];
        let is_sampling = found.feature == Feature::Sampling;
        let stops = self.is_noted_on_the_way(Remark::Noted(Note::Stops), step);

        Conduct {
            rounds: self.rounds(used),
            capability_check: if is_sampling {
                self.capability_check(used, event)
            } else {
                CapabilityCheck::Unknown
            },
            after_refusal: self.after_refusal(used).filter(|_| is_sampling),
            request_state: self.request_state(used),
            can_be_stopped: stops || self.requests(used).all(|(_, event)| event.can_be_stopped),
            logged_at: self.noted(Remark::Noted(Note::Logs)).next().map(|log| self.place(log)),
            is_answered_by_server: is_sampling
                && event.checks == Checks::Always
                && self.server().is_some_and(|server| server.answers_sampling),
        }
    }

    pub fn request_state(&self, used: usize) -> Option<RequestState> {
        let found = &self.evaluator.found.uses[used];
        self.noted(Remark::SendsState).next().filter(|_| found.method == Method::InputRequired)?;
        Some(RequestState {
            location: self.evaluator.location(found.site),
            steers_logic: self.state_steers(),
            protection: self.state_protection(),
        })
    }

    fn server(&self) -> Option<&Server<'a>> {
        self.server.map(|server| &self.evaluator.found.servers[server])
    }

    fn place(&self, step: &Step<'_>) -> Location {
        self.evaluator.location(step.event.site)
    }

    fn requests(&self, used: usize) -> impl Iterator<Item = (usize, &'a UseEvent<'a>)> {
        self.requests.get(&used).into_iter().flatten().copied()
    }

    fn noted(&self, wanted: Remark) -> impl Iterator<Item = &Step<'a>> {
        self.remarks.iter().filter(move |(_, remark)| *remark == wanted).map(|(step, _)| *step)
    }

    /// Whether a function that leads to the step makes the remark.
    fn is_noted_on_the_way(&self, wanted: Remark, step: usize) -> bool {
        let way = walk::path(self.steps, step);
        self.noted(wanted).any(|noted| noted.parent.is_none_or(|call| way.contains(&call)))
    }

    fn rounds(&self, used: usize) -> Rounds {
        let found = &self.evaluator.found.uses[used];
        let events = || self.requests(used).map(|(_, event)| event);
        let has_tools = events().any(|event| event.request.tools == ToolsEnabled::Yes);
        let ways = self.requests(used).flat_map(|(step, _)| walk::path(self.steps, step));
        let repeated = ways.map(|step| &self.steps[step]).max_by_key(|step| step.event.times);
        let at =
            repeated.map_or_else(|| self.evaluator.location(found.site), |step| self.place(step));

        let in_code = if found.method == Method::InputRequired {
            self.rounds_by_retry(used)
        } else {
            Counter { run: self, used, counted: FxHashMap::default() }
                .count(self.root)
                .unwrap_or(Times::Unknown)
        };
        let in_library = events().filter_map(|event| event.library_rounds).max();
        let is_default = events().all(|event| event.is_library_default);
        match in_code.each(in_library.unwrap_or(Times::ONCE)) {
            Times::AtMost(..=1) => Rounds::One,
            Times::AtMost(most) if is_default && in_code == Times::ONCE => {
                Rounds::CappedByLibrary { most: most.into() }
            }
            Times::AtMost(most) => Rounds::Capped { most: Some(most.into()), at },
            Times::Limited => Rounds::Capped { most: None, at },
            Times::PerItem => Rounds::PerItem { at },
            Times::Endless if has_tools || self.decided_by.has(found.taint) => {
                Rounds::Unbounded { at }
            }
            Times::Endless | Times::Unknown => Rounds::Unknown,
        }
    }

    /// A loop over `input_required` has no loop statement: the client calls the handler again.
    fn rounds_by_retry(&self, used: usize) -> Times {
        let requests = || self.requests(used).map(|(_, event)| &event.request);
        let limit = self.remarks.iter().find_map(|(_, remark)| match remark {
            Remark::LimitsState(times) => Some(*times),
            _ => None,
        });
        let is_last = |request: &Request| {
            request.tools == ToolsEnabled::No
                || request
                    .tool_choice
                    .is_some_and(|it| it == ToolChoice::None || it == ToolChoice::Dynamic)
        };
        let is_fed_back = self.requests(used).any(|(_, event)| event.prompt.has(Taint::MODEL));
        match limit {
            _ if !is_fed_back => Times::ONCE,
            Some(limit) => limit,
            None if requests().any(is_last)
                || self.noted(Remark::ComparesState).next().is_some() =>
            {
                Times::Unknown
            }
            None => Times::Endless,
        }
    }

    fn capability_check(&self, used: usize, event: &UseEvent<'_>) -> CapabilityCheck {
        let found = &self.evaluator.found;
        let has_tools =
            self.requests(used).all(|(_, event)| event.request.tools == ToolsEnabled::Yes);
        let package = self.evaluator.survey.package_of(found.uses[used].site.file);
        match event.checks {
            _ if self.noted(Remark::ChecksCapability).next().is_some() => CapabilityCheck::InCode,
            Checks::Always => CapabilityCheck::BySdk,
            Checks::WithTools if has_tools => CapabilityCheck::BySdk,
            // A check elsewhere may decide whether the tool is registered at all.
            _ if found.packages_that_check.contains(&package) => CapabilityCheck::Unknown,
            Checks::Unknown => CapabilityCheck::Unknown,
            Checks::Never | Checks::WithTools => CapabilityCheck::Missing,
        }
    }

    fn after_refusal(&self, used: usize) -> Option<Reroute> {
        let mut steps = self.requests(used).map(|(step, _)| &self.steps[step]);
        let retried = steps.find(|step| step.control.has(Taint::RETRIED));
        self.after_catching(used)
            .or_else(|| Some(Reroute { to_provider: false, location: self.place(retried?) }))
    }

    fn after_catching(&self, used: usize) -> Option<Reroute> {
        let (step, _) =
            self.requests(used).find(|&(step, _)| self.steps[step].control.has(Taint::CAUGHT))?;
        let uses = &self.evaluator.found.uses;
        let again = self.requests.values().flatten().filter(|(step, event)| {
            self.steps[*step].control.has(Taint::REFUSED) && uses[event.used].taint != Taint::NONE
        });
        let turns_again = again.min_by_key(|(step, _)| step).map(|(step, event)| Reroute {
            to_provider: uses[event.used].feature == Feature::ProviderCall,
            location: self.place(&self.steps[*step]),
        });
        turns_again.or_else(|| {
            let retries = self.is_noted_on_the_way(Remark::Retries, step);
            retries.then(|| Reroute { to_provider: false, location: self.place(&self.steps[step]) })
        })
    }

    fn state_steers(&self) -> bool {
        let compares = |(_, remark): &(_, Remark)| {
            matches!(remark, Remark::ComparesState | Remark::LimitsState(_))
        };
        self.acts_on_state || self.remarks.iter().any(compares)
    }

    fn state_protection(&self) -> StateProtection {
        let has = |note| self.noted(Remark::Noted(note)).next().is_some();
        let is_verified =
            self.server().is_none_or(|server| server.verifies_state) || has(Note::VerifiesState);
        match self.server() {
            Some(server) if server.seals_state => StateProtection::Sealed,
            _ if has(Note::SealsBoundState) && is_verified => StateProtection::Sealed,
            _ if has(Note::SealsState) && is_verified => StateProtection::SealedUnbound,
            _ if has(Note::Signs) => StateProtection::Signed,
            Some(_) if self.noted(Remark::SendsOpaqueState).next().is_none() => {
                StateProtection::Plain
            }
            _ => StateProtection::Unknown,
        }
    }
}

/// Adds up a use's requests over every way to it.
struct Counter<'a, 'r> {
    run: &'r Run<'a, 'r>,
    used: usize,
    counted: FxHashMap<NodeId, Option<Times>>,
}

impl Counter<'_, '_> {
    /// `None` if the node never leads to the use.
    fn count(&mut self, node: NodeId) -> Option<Times> {
        let trace = &self.run.evaluator.trace;
        if !trace.asks_a_model(node) {
            return None;
        }
        if let Some(&known) = self.counted.get(&node) {
            return known;
        }
        self.counted.insert(node, None);
        // A loop's body is run more than once, and its events are there as often.
        let mut seen = FxHashSet::<Site>::default();
        // For each call, the most requests of a run that ends with it.
        let mut ending_at = Vec::<(Site, Times)>::new();
        for event in trace.events(node) {
            let inner = match event.kind {
                EventKind::Use(request) if request.used == self.used => Some(Times::ONCE),
                EventKind::Call { node, .. } => self.count(node),
                _ => None,
            };
            if let Some(inner) = inner.filter(|_| seen.insert(event.site)) {
                let own = event.times.each(inner);
                let before = ending_at
                    .iter()
                    .filter(|(site, _)| !trace.rivals.contains(&(*site, event.site)));
                let before = before.map(|(_, times)| *times).max();
                ending_at.push((event.site, before.map_or(own, |before| before.then(own))));
            }
        }
        let total = ending_at.into_iter().map(|(_, times)| times).max();
        let is_recursive = trace.recursive.contains(&node);
        let total = total.map(|times| if is_recursive { Times::Unknown } else { times });
        self.counted.insert(node, total);
        total
    }
}
