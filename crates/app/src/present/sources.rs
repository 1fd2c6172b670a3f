//! What was read, and what could not be.

use std::collections::HashMap;

use offramp_model::code::{CodeFacts, SkipReason, SkippedFile, UnknownLanguage};
use offramp_model::source::{Facts, Source};
use offramp_model::{Answer, OriginKind, Scope};
use offramp_review::Tone;
use offramp_review::describe::{self, count};

use super::logs::{Traffic, log_summary, settings_notices, settings_summary};
use super::{badge, notice};
use crate::Snapshot;
use crate::view::{Badge, Notice, SourceKind, SourceView};

const MOST_NAMES: usize = 3;

impl Snapshot {
    pub fn sources(&self) -> Vec<SourceView> {
        self.source_views(self.stored())
    }

    pub(crate) fn source_views<'a>(
        &self,
        sources: impl IntoIterator<Item = &'a Source>,
    ) -> Vec<SourceView> {
        let traffic = Traffic::of(self);
        sources.into_iter().map(|source| self.source_view(&traffic, source)).collect()
    }

    /// False when a file that may hold MCP code could not be analysed.
    pub fn is_complete(&self) -> bool {
        self.stored().iter().all(Source::is_complete)
    }

    /// How many were read to the end, at the last attempt.
    pub(crate) fn whole_sources(&self) -> usize {
        let is_whole = |source: &&Source| {
            source.is_complete()
                && source.refresh_failure.is_none()
                && source.logs().iter().all(|log| log.coverage.skipped.is_empty())
        };
        self.stored().iter().filter(is_whole).count()
    }

    pub(crate) fn coverage(&self) -> Badge {
        let repositories: Vec<_> = self.stored().iter().filter_map(Source::code).collect();
        let logs: Vec<_> = self.stored().iter().flat_map(Source::logs).collect();
        let settings = self
            .stored()
            .iter()
            .flat_map(Source::settings)
            .filter(|it| it.problem.is_none())
            .count();
        let inventories = self.stored().iter().flat_map(Source::inventories).count();
        let files: u32 = repositories.iter().map(|facts| facts.coverage.files_read).sum();
        let files = count(files as usize, "source file");
        let read = [
            (repositories.len(), format!("{files} in {}", count(repositories.len(), "repository"))),
            (logs.len(), count(logs.len(), "log")),
            (settings, count(settings, "settings file")),
            (inventories, count(inventories, "inventory")),
        ];
        let read = describe::list(read.into_iter().filter(|it| it.0 > 0).map(|it| it.1));
        let sources =
            |test: fn(&Source) -> bool| self.stored().iter().filter(|it| test(it)).count();
        let unconfirmed = self.stored().iter().map(|it| self.unconfirmed_tools(it).len()).sum();
        let holes = [
            (unconfirmed, "read-only hint", "not confirmed"),
            (sources(|it| !it.is_complete()), "repository", "not fully analysed"),
            (sources(|it| it.refresh_failure.is_some()), "source", "not refreshed"),
            (
                logs.iter().filter(|it| !it.coverage.can_show_sampling).count(),
                "log",
                "unable to show sampling",
            ),
            (
                logs.iter().filter(|it| !it.coverage.skipped.is_empty()).count(),
                "log",
                "read only in part",
            ),
        ];
        let holes = holes.into_iter().filter(|hole| hole.0 > 0);
        let holes =
            describe::list(holes.map(|(it, noun, how)| format!("{} {how}", count(it, noun))));
        match (read.is_empty(), holes.is_empty()) {
            (true, _) => badge("Nothing has been read.", Tone::Unknown),
            (false, true) => badge(format!("Read {read}."), Tone::Neutral),
            (false, false) => badge(format!("Read {read}, with {holes}."), Tone::Unknown),
        }
    }

    pub(crate) fn source_notices(&self, source: &Source) -> Vec<Notice> {
        self.notices_with(&Traffic::of(self), source)
    }

    fn notices_with(&self, traffic: &Traffic, source: &Source) -> Vec<Notice> {
        let failure = source.refresh_failure.iter().map(|cause| {
            let message = format!("The last refresh failed, so these are earlier facts. {cause}");
            notice(Tone::Warning, message)
        });
        let own = match &source.facts {
            Facts::Code { code, .. } => {
                code_notices(code).chain(self.unconfirmed_notice(source)).collect()
            }
            Facts::Logs(_) => traffic.log_notices(source),
            Facts::Settings(_) | Facts::Inventory(_) => Vec::new(),
        };
        failure.chain(own).chain(settings_notices(source)).collect()
    }

    fn source_view(&self, traffic: &Traffic, source: &Source) -> SourceView {
        let (kind, summary) = match &source.facts {
            Facts::Code { code, .. } => (SourceKind::Repository, code_summary(code)),
            Facts::Logs(logs) => (SourceKind::Log, log_summary(logs)),
            Facts::Settings(files) => (SourceKind::Settings, settings_summary(files)),
            Facts::Inventory(servers) => (SourceKind::Inventory, inventory_summary(servers.len())),
        };
        SourceView {
            key: source.key.clone(),
            kind,
            name: source.name.clone(),
            path: source.path.display().to_string(),
            commit: source.code().and_then(|facts| facts.repository.commit.clone()),
            branch: source.code().and_then(|facts| facts.repository.branch.clone()),
            plan_file: self.plan_file_state(source),
            is_saved_scan: source.is_saved_scan,
            read_at: format!("{:.0}", source.read_at),
            summary,
            is_complete: source.is_complete(),
            notices: self.notices_with(traffic, source),
            servers: traffic.server_mentions(source),
        }
    }

    /// Read-only tools of unknown effect. No rule matches them, and they must not pass for checked.
    fn unconfirmed_tools(&self, source: &Source) -> Vec<&str> {
        let by_source = self.unconfirmed.get_or_init(|| {
            let (graph, mut tools) = (&self.review().graph, HashMap::<_, Vec<_>>::new());
            let read_only = graph.shipped_tools().filter(|tool| tool.read_only_hint == Some(true));
            for tool in read_only.filter(|tool| graph.writes(tool.node) == Answer::Unknown) {
                let source = graph.servers[tool.server].source.clone();
                tools.entry(source).or_default().push(graph[tool.node].label.clone());
            }
            tools
        });
        describe::distinct(by_source.get(&source.key).into_iter().flatten().map(String::as_str))
    }

    fn unconfirmed_notice(&self, source: &Source) -> Option<Notice> {
        let names = self.unconfirmed_tools(source);
        let message = format!(
            "Offramp could not confirm the read-only hint of {}, where a call has an unknown \
             effect: {}.",
            count(names.len(), "tool"),
            describe::short_list(&names, MOST_NAMES)
        );
        (!names.is_empty()).then(|| notice(Tone::Unknown, message))
    }
}

fn code_summary(facts: &CodeFacts) -> String {
    let servers = facts.servers.iter().filter(|server| server.scope != Scope::Test);
    let tools =
        facts.origins.iter().filter(|it| it.kind == OriginKind::Tool && it.scope != Scope::Test);
    format!(
        "{} and {} in {}.",
        count(servers.count(), "server"),
        count(tools.count(), "tool"),
        count(facts.coverage.files_read as usize, "source file")
    )
}

fn inventory_summary(servers: usize) -> String {
    match servers {
        0 => "Plans or a gate, and no inventory.".to_owned(),
        _ => format!("{} as people describe them.", count(servers, "server")),
    }
}

fn code_notices(facts: &CodeFacts) -> impl Iterator<Item = Notice> {
    let coverage = &facts.coverage;
    let has_no_mcp = facts.servers.is_empty() && facts.uses.is_empty() && coverage.is_complete();
    let no_mcp = has_no_mcp.then(|| {
        let message = "No MCP server, host or use of sampling was found here. Check that this is \
            the folder with the server's source code. If it holds logs, add it with --log.";
        notice(Tone::Unknown, message.to_owned())
    });
    // Passing over built output and vendored packages is what anyone would expect.
    let skipped = coverage.skipped.iter();
    let skipped =
        skipped.filter(|it| it.leaves_scan_incomplete || it.reason != SkipReason::NotSource);
    let languages = coverage.not_understood.iter();
    let languages =
        languages.filter(move |it| has_no_mcp || it.leaves_scan_incomplete || !it.leads.is_empty());
    let mut notices: Vec<_> =
        skipped.map(skipped_file).chain(languages.map(unknown_language)).collect();
    notices.sort_by_key(|notice| std::cmp::Reverse(notice.tone));
    no_mcp.into_iter().chain(notices)
}

fn hole_tone(leaves_scan_incomplete: bool) -> Tone {
    if leaves_scan_incomplete { Tone::Warning } else { Tone::Neutral }
}

fn skipped_file(skipped: &SkippedFile) -> Notice {
    let line = skipped.line.map(|line| format!(":{line}")).unwrap_or_default();
    let message = format!("{}{line}: {}", skipped.file, skipped.message);
    notice(hole_tone(skipped.leaves_scan_incomplete), message)
}

fn unknown_language(language: &UnknownLanguage) -> Notice {
    let (name, files) = (&language.language, count(language.files as usize, "file"));
    let leads = describe::short_list(language.leads.iter().map(ToString::to_string), MOST_NAMES);
    let next_step = match leads.as_str() {
        "" => "Check them by hand, or add a log of the server's traffic.".to_owned(),
        leads => format!("Check {leads} by hand: the text there looks like sampling."),
    };
    let message = format!("Offramp does not read {name}, so it passed over {files}. {next_step}");
    notice(hole_tone(language.leaves_scan_incomplete), message)
}
