//! Plans as tickets, all of them or those that are new.

use std::collections::BTreeMap;

use offramp_export::forge::{Project, Tracker};
use offramp_export::ticket::{self, Composer, Parent, Rendered, Ticket, issues, markdown, tables};
use offramp_review::describe::{count, short_list};
use rayon::prelude::*;

use super::MOST_NAMES;
use super::view::{ExportFormat, ExportRequest, Exported, NewIssuePage, Receipt};
use crate::error::unwritable;
use crate::planning::no_plan;
use crate::{AppError, ErrorCode, Result, Snapshot};

/// Each ticket's digest, by its key, as it was when it was last exported.
pub(super) type Record = BTreeMap<String, String>;

impl Snapshot {
    pub(super) fn tickets(&self, request: &ExportRequest, record: &Record) -> Result<Exported> {
        let format = request.format;
        let parent = request.parent.as_deref().and_then(Parent::typed);
        let composer = Composer::new(self.review(), self.stored(), parent.as_ref());
        let mut plans = self.chosen_plans(request)?;
        if plans.is_empty() {
            return Err(no_plan("There is no plan to export yet.".to_owned()));
        }
        // Work that is over needs no new issue.
        let skips_done = format.only_creates() && request.only.is_empty();
        let done = plans.extract_if(.., |plan| skips_done && !self.is_open(*plan));
        let done = short_list(done.map(|plan| self.plans[plan].key()), MOST_NAMES);
        let mut notices =
            Vec::from_iter((!done.is_empty()).then(|| format!("Done, and left out: {done}.")));
        let compose = |&plan: &usize| composer.ticket(&self.plans[plan], &self.progress(plan));
        let mut tickets: Vec<_> = plans.par_iter().map(compose).collect();
        let stem = if let [only] = &tickets[..] { only.key.clone() } else { "plans".to_owned() };
        if let Some(parent) =
            parent.filter(|_| !plans.is_empty()).and_then(|it| it.ticket(&tickets))
        {
            tickets.insert(0, parent);
        }
        notices.extend(leave_out_exported(&mut tickets, request, record));

        let mut pages = Vec::new();
        let mut addresses = |tracker| {
            let mut rendered = Rendered::default();
            for ticket in &tickets {
                let project = project_for(ticket, tracker, request.repository.as_deref())?;
                let page = issues::new_issue(ticket, tracker, &project);
                rendered.text.extend([&page.text, "\n"]);
                rendered.notices.extend(page.notices);
                pages.push(NewIssuePage {
                    key: ticket.key.clone(),
                    title: ticket.title.clone(),
                    project: project.address(),
                    url: page.text,
                    receipt: receipt(format, std::slice::from_ref(ticket)),
                });
            }
            Ok::<_, AppError>(rendered)
        };
        let failed = |error| unwritable("The export", &error);
        let rendered = match format {
            ExportFormat::Csv => tables::plain(&tickets).map_err(failed)?,
            ExportFormat::Jira => tables::jira(&tickets).map_err(failed)?,
            ExportFormat::Gitlab => tables::gitlab(&tickets).map_err(failed)?,
            ExportFormat::Linear => tables::linear(&tickets).map_err(failed)?,
            ExportFormat::Github => issues::github(&tickets),
            ExportFormat::GithubUrl => addresses(Tracker::Github)?,
            ExportFormat::GitlabUrl => addresses(Tracker::Gitlab)?,
            ExportFormat::Json => ticket::json(&tickets).into(),
            _ => markdown::document(&tickets).into(),
        };
        notices.extend(rendered.notices);
        Ok(Exported {
            text: rendered.text,
            file_name: super::file_name(format, &stem),
            tickets: tickets.len(),
            summary: count(tickets.len(), "ticket"),
            pages,
            notices,
            receipt: receipt(format, &tickets),
            preview: tickets,
        })
    }

    fn progress(&self, plan: usize) -> ticket::Progress<'_> {
        let standings = &self.standings[plan];
        let subjects: Vec<_> = standings.iter().filter_map(|standing| standing.subject).collect();
        let tasks = self.checklist(&self.plans[plan].decision, &subjects).into_iter();
        let tasks =
            tasks.map(|it| ticket::Task { is_done: it.is_done, line: vec![ticket::text(it.text)] });
        let state = self.statuses[plan].state.badge().label;
        ticket::Progress { state, standings, checklist: tasks.collect() }
    }
}

/// Takes out what `--changed` leaves out, and says what a second import would file twice.
fn leave_out_exported(
    tickets: &mut Vec<Ticket>,
    request: &ExportRequest,
    record: &Record,
) -> Vec<String> {
    let only_creates = request.format.only_creates();
    let earlier = tickets.iter().filter(|it| only_creates && record.contains_key(&it.key));
    let is_edited =
        |ticket: &Ticket| record.get(&ticket.key).is_some_and(|it| *it != ticket.digest);
    let names = |tickets: Vec<&Ticket>| {
        (!tickets.is_empty()).then(|| short_list(tickets.iter().map(|it| &it.key), MOST_NAMES))
    };
    if !request.changed {
        let notice = |names| {
            format!(
                "Exported in this format before: {names}. A second import makes duplicates; to \
                 avoid them, export only what is new (--changed)."
            )
        };
        return names(earlier.collect()).map(notice).into_iter().collect();
    }
    let notice = |names| {
        format!(
            "Changed since the last export, and left out because an import would make duplicates: \
             {names}. Update each issue by hand, from the Markdown export."
        )
    };
    let edited = earlier.filter(|ticket| !ticket.is_parent && is_edited(ticket));
    let mut notices = Vec::from_iter(names(edited.collect()).map(notice));
    tickets.retain(|it| !record.contains_key(&it.key) || (!only_creates && is_edited(it)));
    if tickets.is_empty() {
        notices.push("Nothing is new since the last export in this format.".to_owned());
    }
    notices
}

fn receipt(format: ExportFormat, tickets: &[Ticket]) -> Receipt {
    Receipt {
        format,
        digests: tickets.iter().map(|it| (it.key.clone(), it.digest.clone())).collect(),
    }
}

/// A ticket is sent only to a host that is known to run the tracker, or that the user names.
fn project_for(ticket: &Ticket, tracker: Tracker, named: Option<&str>) -> Result<Project> {
    let refuse = |message| {
        let next_step = "Name the project to file in (--repository), by its https address or as \
            owner/name.";
        AppError::new(ErrorCode::InvalidTicket, message, next_step)
    };
    if let Some(named) = named.filter(|named| !named.trim().is_empty()) {
        let project = Project::typed(named, tracker);
        return project.ok_or_else(|| refuse("That is not a project's address.".to_owned()));
    }
    let (key, label) = (&ticket.key, tracker.label());
    let mut own = ticket.projects.iter().filter(|project| project.tracker() == Some(tracker));
    match (own.next(), own.next()) {
        (Some(only), None) => Ok(only.clone()),
        (Some(_), Some(_)) => Err(refuse(format!("{key} covers several repositories on {label}."))),
        (None, _) => Err(refuse(format!("{key} covers no repository with a remote on {label}."))),
    }
}
