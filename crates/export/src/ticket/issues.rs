//! Tickets as GitHub's and GitLab's issues.

use serde_json::json;

use super::shorten::fit;
use super::{LONGEST_TITLE, Rendered, Ticket, markdown};
use crate::forge::{Project, Tracker};
use crate::text::{self, WORD_JOINER};

const LONGEST_IN_GITHUB: usize = 65_536;
/// Web servers commonly refuse a request line of more than 8 KB.
const LONGEST_ADDRESS: usize = 8_000;

/// An array of request bodies for `POST /repos/{owner}/{repo}/issues`.
pub fn github(tickets: &[Ticket]) -> Rendered {
    let mut notices = Vec::new();
    let issues = tickets.iter().map(|ticket| {
        json!({
            "title": github_title(ticket),
            "body": fit(ticket, LONGEST_IN_GITHUB, markdown::body, &mut notices),
            "labels": ticket.labels,
            "assignees": Vec::from_iter(login(ticket)),
        })
    });
    Rendered { text: crate::json::document(&Vec::from_iter(issues)), notices }
}

/// The address of a "new issue" page that is filled in with the ticket.
pub fn new_issue(ticket: &Ticket, tracker: Tracker, project: &Project) -> Rendered {
    let address = |ticket: &Ticket| match tracker {
        Tracker::Github => {
            project.new_issue(tracker, &github_title(ticket), &markdown::body(ticket))
        }
        Tracker::Gitlab => {
            let due = ticket.remove_by.map(|date| format!("/due {date}\n")).unwrap_or_default();
            project.new_issue(tracker, &gitlab_title(ticket), &(gitlab_body(ticket) + &due))
        }
    };
    let mut notices = Vec::new();
    Rendered { text: fit(ticket, LONGEST_ADDRESS, address, &mut notices), notices }
}

fn github_title(ticket: &Ticket) -> String {
    let title = markdown::inert(&ticket.short_title());
    // A title that is cut inside a code span would leave the rest of the span open.
    if title.chars().count() <= LONGEST_TITLE { title } else { gitlab_title(ticket) }
}

/// GitLab looks for people and issues in a title, and has no code spans there.
pub(super) fn gitlab_title(ticket: &Ticket) -> String {
    let mut title = String::new();
    for character in ticket.short_title().chars() {
        title.push(character);
        title.extend("@#!&~%$".contains(character).then_some(WORD_JOINER));
    }
    text::clipped(&title, LONGEST_TITLE)
}

/// GitLab takes labels and people only as quick actions. These are the only lines that start with
/// a slash.
pub(super) fn gitlab_body(ticket: &Ticket) -> String {
    let labels: Vec<_> = ticket.labels.iter().map(|label| format!("~{label}")).collect();
    let assign = login(ticket).map(|login| format!("/assign @{login}\n")).unwrap_or_default();
    format!("{}\n/label {}\n{assign}", markdown::body(ticket), labels.join(" "))
}

/// Only an assignee who is written as `@login`: a bare name may be someone else's login.
fn login(ticket: &Ticket) -> Option<&str> {
    let login = ticket.assignee.as_deref()?.strip_prefix('@')?;
    let is_login = login.chars().all(|it| it.is_ascii_alphanumeric() || "-._".contains(it));
    (is_login && !["", "all"].contains(&login)).then_some(login)
}
