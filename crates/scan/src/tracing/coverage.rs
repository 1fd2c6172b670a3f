//! What the analysis adds to the survey's account of what was and was not read.

use std::collections::{BTreeMap, BTreeSet};

use offramp_model::code::{CodeCoverage, SkipReason, SkippedFile};
use offramp_model::{Effect, Feature, Scope};
use offramp_syntax::{Fault, MAX_NESTING};
use rustc_hash::FxHashSet;

use super::discovery::Discovery;
use super::origin::Traced;
use crate::eval::Evaluator;
use crate::eval::value::Site;
use crate::survey::{Mark, has_long_lines};

/// Below this much source, parsing all of it takes no time to speak of.
const SMALL_REPOSITORY_BYTES: usize = 100_000;

/// Parses the files that no path led into, but whose faults a reader would want to hear of.
pub fn check_syntax(evaluator: &mut Evaluator<'_>) {
    let files = &evaluator.survey.files;
    let is_small = files.iter().map(|file| file.text.len()).sum::<usize>() < SMALL_REPOSITORY_BYTES;
    for (index, file) in (0..).zip(files).filter(|(_, file)| file.scope != Scope::Test) {
        if is_small || file.must_be_parsed() || has_long_lines(&file.text) {
            evaluator.modules.parse(index);
        }
    }
}

/// The servers of compiled languages that nothing in the repository can be meant for.
fn empty_servers(evaluator: &Evaluator<'_>) -> Vec<Site> {
    let (survey, found) = (evaluator.survey, &evaluator.found);
    let sites = found
        .origins
        .iter()
        .map(|origin| origin.handler.site)
        .chain(found.registrations.keys().copied());
    let offering: FxHashSet<_> = sites.map(|site| survey.package_of(site.file)).collect();
    let servers = found.servers.iter().map(|server| server.site).filter(|site| {
        let file = &survey.files[site.file as usize];
        let is_offered = offering.iter().any(|&other| survey.packages.depends(file.package, other));
        file.language.is_compiled() && file.scope != Scope::Test && !is_offered
    });
    servers.collect()
}

/// The first place in each package of a compiled language that looks like sampling and came to nothing.
fn untraced_leads(evaluator: &Evaluator<'_>) -> Vec<Site> {
    let survey = evaluator.survey;
    let uses = evaluator.found.uses.iter().filter(|used| used.feature == Feature::Sampling);
    let mut settled: FxHashSet<_> = uses.map(|used| survey.package_of(used.site.file)).collect();
    let files = (0..).zip(&survey.files).filter(|(_, file)| {
        file.language.is_compiled()
            && file.scope != Scope::Test
            && (file.marks.mentions_sdk || file.marks.names_method)
    });
    let leads = files.filter_map(|(index, file)| {
        Some(Site { file: index, offset: file.marks.of(Mark::Samples).next()? })
    });
    leads.filter(|site| settled.insert(survey.package_of(site.file))).collect()
}

/// In each package, the first hint in a file that no start-up led to.
fn unread_hints(evaluator: &Evaluator<'_>) -> impl Iterator<Item = Site> {
    let mut by_package = BTreeMap::new();
    for (index, file) in (0..).zip(&evaluator.survey.files) {
        let is_given = |offset: &u32| {
            let value = file.text[*offset as usize..]
                .trim_start_matches(|c: char| c.is_alphabetic() || c == '_');
            let value = value.trim_start_matches(['"', '\'', ':', '=', ' ']);
            let line = file.text[..*offset as usize].rsplit('\n').next().unwrap_or_default();
            (value.starts_with("true") || value.starts_with("True"))
                && !line.trim_start().starts_with(['/', '*', '#'])
                && !line.contains('`')
        };
        if file.scope == Scope::Production
            && !evaluator.modules.is_loaded(index)
            && let Some(offset) = file.marks.of(Mark::Hints).find(is_given)
        {
            by_package.entry(file.package).or_insert(Site { file: index, offset });
        }
    }
    by_package.into_values()
}

pub fn of(
    evaluator: &Evaluator<'_>,
    discovery: &Discovery<'_>,
    traces: &[Traced<'_>],
) -> CodeCoverage {
    let survey = evaluator.survey;
    let mut coverage = survey.coverage.clone();
    let mut skip = |site: Site, reason, message: String| {
        let file = &survey.files[site.file as usize];
        let may_hide_uses =
            file.scope != Scope::Test && (file.marks.mentions_sdk || !file.marks.is_empty());
        coverage.skipped.push(SkippedFile {
            file: file.path.clone(),
            line: Some(file.location(site.offset).line),
            reason,
            message,
            leaves_scan_incomplete: may_hide_uses && reason != SkipReason::Unresolved,
        });
    };
    let too_complex = "Its start-up takes more steps than the analysis follows, so tools may be missing. Scan a smaller folder, or check it by hand.";
    let states = evaluator.modules.states();
    for (file, state) in (0..).zip(states) {
        match &state.fault {
            // These grammars lag behind their languages, so the code may well be right.
            Some(Fault::Syntax { offset, .. })
                if survey.files[file as usize].language.is_compiled() =>
            {
                let message = "The parser does not know the syntax on this line, so the code around it may be missed. Check it by hand.";
                skip(Site { file, offset: *offset }, SkipReason::SyntaxError, message.into());
            }
            Some(Fault::Syntax { message, offset }) => {
                let message = format!(
                    "It has a syntax error: {}. Fix it and scan again.",
                    message.trim_end_matches('.')
                );
                skip(Site { file, offset: *offset }, SkipReason::SyntaxError, message);
            }
            Some(Fault::TooDeep { offset }) => {
                let message = format!(
                    "It nests deeper than the limit of {MAX_NESTING} levels. If it is generated, exclude it in offramp.yaml."
                );
                skip(Site { file, offset: *offset }, SkipReason::TooDeep, message);
            }
            Some(Fault::Tangled { offset }) => {
                let message = "It nests code that could be a type or an expression too deeply to be parsed. If it is generated, exclude it in offramp.yaml.";
                skip(Site { file, offset: *offset }, SkipReason::TooDeep, message.into());
            }
            None if state.is_cut_short => {
                skip(Site { file, offset: 0 }, SkipReason::TooComplex, too_complex.into())
            }
            None => {}
        }
    }
    for &site in &discovery.cut_short {
        skip(site, SkipReason::TooComplex, too_complex.into());
    }
    let unresolved = evaluator.found.registrations.iter().filter(|(site, unresolved)| {
        unresolved.is_some() && survey.files[site.file as usize].scope != Scope::Test
    });
    for (&site, _) in unresolved {
        let message = "It registers tools whose names are only known at run time, so some may not be listed. Check them by hand.";
        skip(site, SkipReason::Unresolved, message.into());
    }
    for site in empty_servers(evaluator) {
        let message = "It builds a server, but nothing was found that the server offers. Check its tools by hand.";
        skip(site, SkipReason::Unresolved, message.into());
    }
    for site in untraced_leads(evaluator) {
        let message = "It looks like sampling, but no request could be traced in its package. Check it by hand.";
        skip(site, SkipReason::Unresolved, message.into());
    }
    for site in unread_hints(evaluator) {
        let message = "It declares a tool read-only, but no registration was traced to it, so tools of this package may be missing. Check them by hand.";
        skip(site, SkipReason::Unresolved, message.into());
    }
    let undecided = evaluator.found.origins.iter().zip(traces).filter(|(origin, traced)| {
        origin.hint.is_some_and(|hint| hint.is_undecided)
            && traced.executors.iter().any(|executor| executor.effect >= Effect::Write)
    });
    for site in BTreeSet::from_iter(undecided.map(|(origin, _)| origin.handler.site)) {
        let message = "It registers tools that write, and whether they are declared read-only is only known at run time. Check their hints by hand.";
        skip(site, SkipReason::Unresolved, message.into());
    }
    coverage.files_parsed = states.iter().filter(|state| state.syntax.is_some()).count() as u32;
    coverage.skipped.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    coverage.skipped.dedup();
    coverage
}
