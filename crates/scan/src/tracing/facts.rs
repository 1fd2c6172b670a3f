//! From what evaluation found to the model's facts.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use offramp_model::code::{
    Call, CodeFacts, Executor, Fallback, Generation, NestedTool, Origin, PromptSource, Server, Use,
};
use offramp_model::{Confidence, Effect, Feature, Role, Scope};
use offramp_syntax::ir::{CONSTRUCTOR, Expr, Function};
use offramp_syntax::{ancestors, fingerprint};
use rustc_hash::FxHashMap;

use super::discovery::Discovery;
use super::executors::{self, Doubt};
use super::ordering::in_order;
use super::origin;
use super::route::Routes;
use crate::eval::found::Mount;
use crate::eval::value::{Closure, Site, Taint};
use crate::eval::{Evaluator, found};
use crate::knowledge::KNOWLEDGE;
use crate::survey::{SourceFile, leftovers};

struct Assembly<'a, 'e> {
    evaluator: &'e Evaluator<'a>,
    servers: Vec<Server>,
    routes: Routes,
}

pub fn assemble<'a>(
    evaluator: &Evaluator<'a>,
    traces: Vec<origin::Traced<'a>>,
    discovery: &Discovery<'a>,
) -> CodeFacts {
    let mut assembly = Assembly { evaluator, servers: Vec::new(), routes: Routes::default() };
    let found = &evaluator.found;
    assembly.servers = found
        .servers
        .iter()
        .map(|server| assembly.server(server.name, server.site, server.sdk))
        .collect();
    let origins: Vec<_> = found
        .origins
        .iter()
        .zip(&traces)
        .map(|(origin, traced)| assembly.origin(origin, traced))
        .collect();

    let mut generations = vec![Vec::new(); found.uses.len()];
    for (index, traced) in traces.iter().enumerate() {
        for generation in &traced.generations {
            // A test's origin says nothing of how production code is reached.
            let is_test_only = origins[index].scope == Scope::Test
                && assembly.file(found.uses[generation.used].site).scope != Scope::Test;
            if !is_test_only {
                generations[generation.used].push(assembly.generation(index, generation, traced));
            }
        }
    }
    let uses = found
        .uses
        .iter()
        .zip(generations)
        .filter(|(used, reached)| used.feature != Feature::ProviderCall || !reached.is_empty());
    let uses: Vec<_> =
        uses.map(|(used, generations)| assembly.used(used, generations, &origins)).collect();
    let samples = uses.iter().filter(|used| used.feature == Feature::Sampling).any(|used| {
        let reached_from = used.generations.iter().map(|it| origins[it.origin].scope);
        reached_from.chain([used.scope]).any(|scope| scope != Scope::Test)
    });
    let leftovers = if samples { leftovers::find(evaluator.survey) } else { Vec::new() };
    let coverage = super::coverage::of(evaluator, discovery, &traces);
    let aliases =
        found.servers.iter().enumerate().filter_map(|(child, server)| {
            Some(Mount { parent: server.same_as?, child, prefix: None })
        });
    let mounts: Vec<_> = found.mounts.iter().copied().chain(aliases).collect();
    let repository = evaluator.survey.repository.clone();
    in_order(
        CodeFacts { repository, servers: assembly.servers, origins, uses, leftovers, coverage },
        &mounts,
    )
}

impl<'a> Assembly<'a, '_> {
    fn file(&self, site: Site) -> &'a SourceFile {
        &self.evaluator.survey.files[site.file as usize]
    }

    fn server(&self, name: Option<&str>, site: Site, sdk: &str) -> Server {
        let (survey, file) = (self.evaluator.survey, self.file(site));
        let name = name
            .or(survey.packages[file.package].name.as_deref())
            .unwrap_or(&survey.repository.name);
        let sdk = survey.sdk(site.file, sdk);
        Server {
            name: name.to_owned(),
            location: self.evaluator.location(site),
            scope: file.scope,
            sdk,
        }
    }

    /// For code whose server was only known by its type: the one built nearest to it in its package.
    fn nearest_server(&self, site: Site) -> Option<usize> {
        let (survey, file) = (self.evaluator.survey, self.file(site));
        let nearness = |server: &Server| {
            let shared = ancestors(&file.path)
                .find(|folder| server.location.file.starts_with(folder))
                .map_or(0, str::len);
            (server.scope == file.scope, server.location.file == file.path, shared)
        };
        let in_package = self.servers.iter().enumerate().filter(|(_, server)| {
            survey.packages.holding(&server.location.file) == file.package
                && server.scope <= file.scope
        });
        in_package.min_by_key(|(_, server)| Reverse(nearness(server))).map(|(index, _)| index)
    }

    fn origin(&mut self, origin: &found::Origin<'a>, traced: &origin::Traced<'a>) -> Origin {
        let receiver = origin.handler.receiver;
        let server =
            receiver.server.or_else(|| self.nearest_server(origin.site)).unwrap_or_else(|| {
                let server = self.server(None, origin.site, self.evaluator.package_of(receiver));
                self.servers.push(server);
                self.servers.len() - 1
            });
        let language = self.file(origin.site).language;
        let drops_snake_case = self.servers[server].sdk.as_ref().is_some_and(|sdk| {
            let since = KNOWLEDGE
                .library(language, &sdk.package)
                .and_then(|library| library.snake_case_hints_since);
            since
                .zip(sdk.version.as_deref())
                .is_some_and(|(since, version)| is_before(version, since))
        });
        Origin {
            server,
            kind: origin.kind,
            name: origin.name.to_owned(),
            location: self.evaluator.location(origin.site),
            // Wherever it is written, a tool ships with the code that registers it.
            scope: self
                .file(origin.site)
                .scope
                .min(self.file(origin.handler.site).scope)
                .max(self.servers[server].scope),
            read_only_hint: origin
                .hint
                .filter(|hint| !(hint.is_undecided || hint.is_snake_case && drops_snake_case))
                .map(|hint| hint.is_read_only),
            executors: self.executors(&traced.executors),
        }
    }

    fn calls(&self, calls: &[(&Closure<'a>, Site)]) -> Vec<Call> {
        let named = calls
            .iter()
            .filter(|(callee, site)| !callee.function.name.is_empty() && site.offset != 0);
        named
            .map(|(callee, site)| Call {
                label: qualified_name(callee.function),
                location: self.evaluator.location(*site),
            })
            .collect()
    }

    /// Among calls of unknown effect, those named for acting are the ones to look at.
    fn may_act(&self, executor: &executors::Executor<'a>) -> bool {
        let name = executor.call.and_then(|call| call.callee.last_name());
        executor.effect != Effect::Unknown
            || name.is_some_and(|name| KNOWLEDGE.may_act(self.file(executor.site).language, name))
    }

    /// Every kind of effect is kept, but only the first few places of each.
    fn executors(&self, executors: &[executors::Executor<'a>]) -> Vec<Executor> {
        let mut ranked: Vec<_> = executors.iter().collect();
        ranked.sort_by_key(|executor| {
            (
                Reverse(executor.effect.writes()),
                executor.is_confirmed,
                !self.may_act(executor),
                executor.is_guess,
                !executor.is_fed,
                Reverse(executor.effect),
                executor.calls.len(),
                executor.site,
            )
        });
        let (mut seen, mut kept) = (BTreeSet::new(), FxHashMap::<_, usize>::default());
        ranked.retain(|executor| {
            let count = kept.entry(executor.effect).or_default();
            let is_kept = *count < if executor.effect >= Effect::Write { 12 } else { 4 }
                && seen.insert(executor.site);
            *count += usize::from(is_kept);
            is_kept
        });
        let executors = ranked.into_iter().map(|executor| Executor {
            effect: executor.effect,
            label: match executor.doubt {
                None => executor.label.to_owned(),
                Some(Doubt::SigningIn) => format!("{} during sign-in", executor.label),
                Some(Doubt::SharedByMostTools) => {
                    format!("{}, which most of the server's read-only tools share", executor.label)
                }
            },
            location: self.evaluator.location(executor.site),
            calls: self.calls(&executor.calls),
            confidence: confidence(executor.is_guess),
            fingerprint: format!(
                "{:016x}",
                executor.call.map_or(0, |call| fingerprint(&Expr::Call(call)))
            ),
            is_confirmed: executor.is_confirmed,
        });
        executors.collect()
    }

    fn generation(
        &mut self,
        origin: usize,
        generation: &origin::Generation<'a>,
        traced: &origin::Traced<'a>,
    ) -> Generation {
        let sources = [
            (Taint::ARGUMENTS, PromptSource::Arguments),
            (Taint::FETCHED, PromptSource::Fetched),
            (Taint::MODEL, PromptSource::Completion),
        ];
        let is_provider = |other: &origin::Generation<'a>| {
            self.evaluator.found.uses[other.used].feature == Feature::ProviderCall
        };
        let without_sampling = match generation.is_guarded {
            false => Fallback::Fails,
            true if !is_provider(generation) && traced.generations.iter().any(is_provider) => {
                Fallback::Provider
            }
            true => Fallback::Handled,
        };
        let nested_tools = generation.nested_tools.iter().map(|tool| NestedTool {
            name: tool.name.to_owned(),
            offered: tool.is_offered || generation.has_untold_tools,
            location: self.evaluator.location(tool.site),
            executors: self.executors(&tool.executors),
        });
        Generation {
            nested_tools: nested_tools.collect(),
            origin,
            calls: self.calls(&generation.calls),
            route: self.routes.digest(
                self.evaluator,
                self.evaluator.found.origins[origin].name,
                generation.calls.iter().map(|call| call.1),
            ),
            confidence: confidence(generation.is_guess),
            request: generation.request.clone(),
            executors: self.executors(&generation.executors),
            prompt_sources: sources
                .into_iter()
                .filter(|(taint, _)| generation.prompt.has(*taint))
                .map(|(_, source)| source)
                .collect(),
            completion_goes: generation.destinations.iter().copied().collect(),
            without_sampling,
            conduct: generation.conduct.clone(),
        }
    }

    fn used(&self, used: &found::Use<'a>, generations: Vec<Generation>, origins: &[Origin]) -> Use {
        let mut around = self.evaluator.modules.functions_around(used.site).into_iter();
        let mut request = generations.first().map_or(&used.request, |first| &first.request).clone();
        generations.iter().for_each(|generation| request.widen(&generation.request));
        let reached_from = generations.first().map(|generation| origins[generation.origin].server);
        Use {
            feature: used.feature,
            role: used.role,
            scope: self.file(used.site).scope,
            server: reached_from
                .or(used.server)
                .or_else(|| self.nearest_server(used.site))
                .filter(|_| used.role == Role::Server),
            location: self.evaluator.location(used.site),
            function: around
                .find(|function| !function.name.is_empty())
                .map(qualified_name)
                .unwrap_or_default(),
            fingerprint: format!("{:016x}", used.fingerprint),
            method: used.method,
            api: used.api.to_owned(),
            sdk: self
                .evaluator
                .survey
                .sdk(used.site.file, used.package)
                .filter(|_| used.feature != Feature::ProviderCall),
            host_reviews: used.host_reviews.clone(),
            misplaced_in: used.misplaced_in.map(str::to_owned),
            request,
            generations,
        }
    }
}

fn confidence(is_guess: bool) -> Confidence {
    if is_guess { Confidence::Possible } else { Confidence::Traced }
}

fn qualified_name(function: &Function<'_>) -> String {
    match (function.class, function.name) {
        ("", name) => name.to_owned(),
        (class, CONSTRUCTOR) => class.to_owned(),
        (class, name) => format!("{class}.{name}"),
    }
}

/// Whether a locked version, or every version of a range, is below a major version.
fn is_before(version: &str, major: u32) -> bool {
    let major_of = |text: &str| text.split(['.', ',']).next()?.trim().parse::<u32>().ok();
    match version.split_once('<') {
        Some((_, ceiling)) => major_of(ceiling).is_some_and(|ceiling| ceiling <= major),
        None => {
            major_of(version.trim_start_matches(['^', '~', '='])).is_some_and(|own| own < major)
        }
    }
}
