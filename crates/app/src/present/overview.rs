//! The ranked rows, and the figures above them.

use std::collections::HashSet;

use offramp_model::source::Source;
use offramp_model::{Answer, Confidence, Feature, Role, Scope};
use offramp_review::describe::{self, count};
use offramp_review::{EvidenceKind, Row as ReviewRow, Tone, Verdict};

use super::{badge, verdict_badge};
use crate::Snapshot;
use crate::view::{Badge, Counts, Figure, Overview, PlanFlag, Row, RowFilter};

impl Snapshot {
    /// With `everything`, there is also a row for what is otherwise only counted.
    pub fn overview(&self, everything: bool) -> Overview {
        let rows = self.review().rows.iter().filter(|row| everything || self.is_shown(row));
        let is_loose = |&plan: &usize| {
            self.is_open(plan)
                && self.standings[plan].iter().any(|it| it.is_open && it.subject.is_none())
        };
        let loose = self.plans_by_date().into_iter().filter(is_loose);
        Overview {
            workspace: String::new(),
            is_example: false,
            today: self.today.to_string(),
            headline: self.headline(),
            figures: self.figures(),
            rows: rows.map(|row| self.row_view(row)).collect(),
            set_aside: self.set_aside().filter(|_| !everything),
            loose_plans: loose.map(|plan| self.plan_in_brief(plan)).collect(),
            coverage: self.coverage(),
            sources: self.sources(),
            linkable_servers: self
                .review()
                .graph
                .linkable_servers()
                .into_iter()
                .map(|it| it.1)
                .collect(),
        }
    }

    fn is_shown(&self, row: &ReviewRow) -> bool {
        row.needs_decision || row.subjects.iter().any(|&subject| self.plan_of[subject].is_some())
    }

    fn due_rows(&self) -> impl Iterator<Item = &ReviewRow> {
        self.review().rows.iter().filter(|row| row.needs_decision)
    }

    fn gaps(&self) -> usize {
        let findings = self.review().distinct_findings();
        findings.filter(|finding| finding.rule.is_gap && finding.scope != Scope::Test).count()
    }

    fn sampling_uses(&self) -> usize {
        let uses = self.due_rows().filter_map(|row| self.review().graph.use_of(row));
        uses.filter(|used| used.feature == Feature::Sampling).count()
    }

    /// What was found in some of the sources.
    pub(crate) fn found_in(&self, keys: &HashSet<&str>) -> String {
        let review = self.review();
        let rows = || self.due_rows().filter(|row| keys.contains(&*row.evidence.source));
        let uses = rows().filter_map(|row| review.graph.use_of(row));
        let uses = uses.filter(|used| used.feature == Feature::Sampling).count();
        let gaps = rows().flat_map(|row| review.findings_in(row)).filter(|it| it.rule.is_gap);
        found(uses, describe::distinct(gaps.map(|gap| &gap.id)).len())
    }

    pub(crate) fn headline(&self) -> String {
        if self.stored().is_empty() {
            return "Nothing has been added yet. Add a repository or a log to begin.".to_owned();
        }
        let can_show = |source: &Source| {
            source.code().is_some()
                || !source.inventories().is_empty()
                || source.logs().iter().any(|it| it.coverage.can_show_sampling)
        };
        if !self.stored().iter().any(can_show) {
            return "Nothing that was read can show sampling, so its use is unknown.".to_owned();
        }
        let graph = &self.review().graph;
        let has_mcp = |source: &Source| source.code().is_none_or(|facts| !facts.servers.is_empty());
        let has_mcp = !graph.uses.is_empty() || self.stored().iter().any(has_mcp);
        let found = match has_mcp {
            true => found(self.sampling_uses(), self.gaps()),
            false => "No MCP code was found in what could be read".to_owned(),
        };
        let caveat = if self.is_complete() { "" } else { " The scan is incomplete." };
        let overruled = match self.review().overruled_gaps() {
            0 => String::new(),
            gaps => format!(" Statements overrule {}.", count(gaps, "gap")),
        };
        format!("{found}.{overruled}{caveat}")
    }

    pub(crate) fn counts(&self) -> Counts {
        let [uses, gaps, sources] =
            [self.sampling_uses(), self.gaps(), self.stored().len()].map(|it| it as u32);
        Counts { date: self.today, uses, gaps, sources }
    }

    /// Of the tools that share a provider call, only those with a finding have anything to plan.
    fn unplanned<'a>(&'a self, row: &'a ReviewRow) -> impl Iterator<Item = usize> {
        let review = self.review();
        row.subjects.iter().copied().filter(move |&it| {
            let has_work = review.verdict_of(it) != Verdict::NoAction
                || review.findings_about(it).next().is_some();
            has_work && self.plan_of[it].is_none()
        })
    }

    fn filters(&self, row: &ReviewRow) -> Vec<RowFilter> {
        let plans = || row.subjects.iter().map(|&subject| self.plan_of[subject]);
        let has = |flag| plans().flatten().any(|plan| self.statuses[plan].flags.contains(&flag));
        let feature = self.review().graph.use_of(row).map(|used| used.feature);
        let is_unplanned = row.needs_decision && self.unplanned(row).next().is_some();
        let filters = [
            (row.needs_decision && row.verdict == Verdict::Hold, RowFilter::Gap),
            (row.needs_decision && feature == Some(Feature::Sampling), RowFilter::Sampling),
            (is_unplanned, RowFilter::Unplanned),
            (is_unplanned || has(PlanFlag::Unowned), RowFilter::Unowned),
            (has(PlanFlag::Overdue), RowFilter::Overdue),
        ];
        filters.into_iter().filter(|it| it.0).map(|it| it.1).collect()
    }

    pub(crate) fn figures(&self) -> Vec<Figure> {
        let text = |label: &str, value, tone| Figure {
            label: label.to_owned(),
            value,
            tone,
            filter: None,
        };
        let figure = |label, number: usize, tone, filter| Figure {
            filter: Some(filter),
            ..text(label, number.to_string(), if number == 0 { Tone::Neutral } else { tone })
        };
        let filters: Vec<_> = self.review().rows.iter().flat_map(|row| self.filters(row)).collect();
        let unowned = filters.iter().filter(|&&it| it == RowFilter::Unowned).count();
        let open = (0..self.plans.len()).filter(|&plan| self.is_open(plan));
        let dates = open.filter_map(|plan| self.plans[plan].decision.remove_by);
        let (overdue, ahead): (Vec<_>, Vec<_>) = dates.partition(|&date| date < self.today);
        let next = ahead.iter().min().map_or_else(|| "None".to_owned(), ToString::to_string);
        let (whole, all) = (self.whole_sources(), self.stored().len());
        vec![
            figure("Open gaps", self.gaps(), Tone::Danger, RowFilter::Gap),
            figure("Uses of sampling", self.sampling_uses(), Tone::Neutral, RowFilter::Sampling),
            figure("Without an owner", unowned, Tone::Warning, RowFilter::Unowned),
            figure("Overdue", overdue.len(), Tone::Danger, RowFilter::Overdue),
            text("Next deadline", next, Tone::Neutral),
            text(
                "Sources fully read",
                format!("{whole} of {all}"),
                if whole < all { Tone::Unknown } else { Tone::Neutral },
            ),
        ]
    }

    pub(crate) fn set_aside(&self) -> Option<String> {
        let graph = &self.review().graph;
        let hidden = self.review().rows.iter().filter(|row| !self.is_shown(row));
        let (in_tests, shipped): (Vec<_>, Vec<_>) =
            hidden.partition(|row| row.scope == Scope::Test);
        let features =
            shipped.iter().flat_map(|row| &row.uses).map(|&used| graph.uses[used].feature);
        let mut counts = describe::count_uses(features);
        let overruled = shipped.iter().filter(|row| !row.overruled.is_empty()).count();
        if overruled > 0 {
            counts.push(format!("{} that a statement overrules", count(overruled, "result")));
        }
        if !in_tests.is_empty() {
            counts.push(format!("{} in tests", count(in_tests.len(), "result")));
        }
        (!counts.is_empty()).then(|| format!("Not listed: {}.", describe::list(counts)))
    }

    pub(crate) fn row_view(&self, row: &ReviewRow) -> Row {
        let plans = describe::distinct(row.subjects.iter().filter_map(|&it| self.plan_of[it]));
        let first_due = plans.iter().min_by_key(|&&plan| self.urgency(plan));
        let source = self.source(&row.evidence.source);
        Row {
            id: row.id.clone(),
            name: row.name.clone(),
            sentence: row.sentence.clone(),
            feature: self.review().graph.use_of(row).map(|used| used.feature),
            server: self.review().graph.servers[row.server].name.clone(),
            source_name: source.map(|source| source.name.clone()).unwrap_or_default(),
            evidence: row.evidence.clone(),
            verdict: row.verdict,
            verdict_badge: verdict_badge(row.verdict),
            severity: row.severity,
            has_gap: row.verdict == Verdict::Hold,
            scope: row.scope,
            needs_decision: self.is_shown(row),
            filters: self.filters(row),
            tags: self.tags(row),
            plan: first_due.map(|&plan| self.plan_over(plan, &row.subjects)),
            plan_warning: self.plan_warning(row, plans.len()),
        }
    }

    fn tags(&self, row: &ReviewRow) -> Vec<Badge> {
        let (review, used) = (self.review(), self.review().graph.use_of(row));
        let kind = used.map_or("No model involved", |used| describe::feature(used.feature));
        let is_unknown = |used| review.graph.downstream_write(used) == Answer::Unknown;
        let worst = review.findings_in(row).next();
        let is_in_code = row.evidence.kind == EvidenceKind::Code;
        let mut generations = used.into_iter().flat_map(|used| review.graph.generations_of(used));
        let is_seen = generations.any(|it| review.graph.sure_sightings(it).next().is_some());
        let marks = [
            (true, kind, Tone::Neutral),
            (used.is_some_and(|used| used.role == Role::Client), "Host", Tone::Neutral),
            (is_in_code && is_seen, "Seen in traffic", Tone::Neutral),
            (row.evidence.kind == EvidenceKind::Traffic, "Only in traffic", Tone::Neutral),
            (row.evidence.kind == EvidenceKind::Inventory, "Only in an inventory", Tone::Neutral),
            (!row.overruled.is_empty(), "Overruled by a statement", Tone::Warning),
            (row.scope == Scope::Example, "Example code", Tone::Neutral),
            (row.scope == Scope::Test, "Test code", Tone::Neutral),
            (
                worst.is_some_and(|it| it.confidence == Confidence::Possible),
                "Possible",
                Tone::Unknown,
            ),
            (
                used.is_some_and(|it| it.asks_a_model() && is_unknown(it)),
                "Effect unknown",
                Tone::Unknown,
            ),
        ];
        let marks =
            marks.into_iter().filter(|mark| mark.0).map(|(_, label, tone)| badge(label, tone));
        let findings = review.case(row).findings();
        let gaps = findings.iter().filter(|it| it.rule.is_gap).count();
        let others = findings.len() - gaps;
        let gaps = (gaps > 1).then(|| badge(count(gaps, "gap"), Tone::Danger));
        let noun = if row.verdict == Verdict::Hold { "other finding" } else { "finding" };
        let others = (others > 0).then(|| badge(count(others, noun), Tone::Warning));
        marks.chain(gaps).chain(others).collect()
    }

    pub(crate) fn plan_warning(&self, row: &ReviewRow, plans: usize) -> Option<String> {
        let unplanned: Vec<usize> = self.unplanned(row).collect();
        if let Some(plan) =
            unplanned.iter().find_map(|it| self.claimed_by.get(it)?.first().copied())
        {
            let key = self.plans[plan].key();
            return Some(format!("{key} may have been meant for this, but the code has changed."));
        }
        let graph = &self.review().graph;
        let names =
            unplanned.iter().filter_map(|&it| Some(graph.name_of(graph.generations.get(it)?)));
        match (plans, unplanned.len()) {
            (0, _) | (1, 0) => None,
            (_, 0) => Some(format!("Its origins have {plans} plans. This one is due first.")),
            _ => Some(format!("No plan covers {}.", describe::short_list(names, 3))),
        }
    }
}

fn found(uses: usize, gaps: usize) -> String {
    match (uses, gaps) {
        (0, 0) => "No sampling and no gap found in what was read".to_owned(),
        (0, _) => format!("No sampling found, but {}", count(gaps, "authority gap")),
        (_, 0) => format!("{} of sampling, and no gap found", count(uses, "use")),
        _ => format!("{} of sampling and {}", count(uses, "use"), count(gaps, "authority gap")),
    }
}
