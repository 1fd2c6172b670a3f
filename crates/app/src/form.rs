//! From a plan as it was typed to a decision.

use std::process::{Command, Stdio};

use offramp_model::date;
use offramp_model::plan::{Decision, Replacement, is_web_address};
use offramp_model::project::Word;
use offramp_review::replacements::{CHOICES, choice};

use crate::view::PlanForm;
use crate::{AppError, ErrorCode, Result};

const LONGEST_NAME: usize = 200;
const LONGEST_LINE: usize = 2_000;
const LONGEST_NOTE: usize = 10_000;

/// `earlier` with the fields that the form has. The checklist is left as it is.
pub(crate) fn fill(earlier: &Decision, form: &PlanForm) -> Result<Decision> {
    use ErrorCode::*;
    let mut it = earlier.clone();
    set(&mut it.remove_by, &form.remove_by, |typed| Ok(date::parse(typed)?))?;
    set(&mut it.ticket, &form.ticket, ticket)?;
    set(&mut it.replacement, &form.replacement, replacement)?;
    set(&mut it.temporary_mode, &form.temporary_mode, temporary_mode)?;
    it.replacement_text.take_if(|_| it.replacement != earlier.replacement);
    it.temporary_text.take_if(|_| it.temporary_mode != earlier.temporary_mode);
    let texts = [
        (&mut it.owner, &form.owner, "owner", LONGEST_NAME, InvalidOwner),
        (&mut it.assignee, &form.assignee, "assignee", LONGEST_NAME, InvalidAssignee),
        (&mut it.trigger, &form.trigger, "trigger", LONGEST_NAME, InvalidTrigger),
        (
            &mut it.replacement_text,
            &form.replacement_text,
            "name",
            LONGEST_LINE,
            InvalidReplacement,
        ),
        (&mut it.temporary_text, &form.temporary_text, "name", LONGEST_LINE, InvalidTemporaryMode),
        (&mut it.reason, &form.reason, "reason", LONGEST_NOTE, InvalidReason),
        (&mut it.note, &form.note, "note", LONGEST_NOTE, InvalidNote),
        (&mut it.open_questions, &form.open_questions, "question", LONGEST_NOTE, InvalidQuestions),
    ];
    for (field, typed, what, longest, code) in texts {
        set(field, typed, |typed| bounded(typed, what, longest, code))?;
    }
    it.is_done = form.is_done.unwrap_or(it.is_done);
    if it.is_temporary_for_ever() {
        let next_step = "Give the day on which it ends, or it becomes permanent.";
        return Err(AppError::new(
            InvalidDate,
            "A temporary mode needs a removal date.",
            next_step,
        ));
    }
    Ok(it)
}

fn set<T>(
    field: &mut Option<T>,
    typed: &Option<String>,
    read: impl Fn(&str) -> Result<T>,
) -> Result<()> {
    if let Some(typed) = typed.as_deref().map(str::trim) {
        *field = (!typed.is_empty()).then(|| read(typed)).transpose()?;
    }
    Ok(())
}

pub(crate) fn bounded(typed: &str, what: &str, longest: usize, code: ErrorCode) -> Result<String> {
    if typed.chars().count() > longest {
        let message = format!("The {what} is longer than {longest} characters.");
        return Err(AppError::new(code, message, "Shorten it, and put the rest in the ticket."));
    }
    Ok(typed.to_owned())
}

pub(crate) fn task(typed: &str) -> Result<String> {
    match typed.trim() {
        "" => Err(AppError::new(
            ErrorCode::InvalidTask,
            "The task is empty.",
            "Say what is to be done.",
        )),
        typed => bounded(typed, "task", LONGEST_LINE, ErrorCode::InvalidTask),
    }
}

pub(crate) fn replacement(typed: &str) -> Result<Replacement> {
    let by_label =
        || Some(CHOICES.iter().find(|it| it.label.eq_ignore_ascii_case(typed))?.replacement);
    Replacement::from_word(typed).or_else(by_label).ok_or_else(|| {
        let next_step = format!("Choose one of {}.", Replacement::choices());
        AppError::new(
            ErrorCode::InvalidReplacement,
            format!("{typed} is not a replacement."),
            next_step,
        )
    })
}

fn temporary_mode(typed: &str) -> Result<Replacement> {
    replacement(typed).ok().filter(|it| it.is_temporary()).ok_or_else(|| {
        let message = format!("{typed} is not a temporary mode.");
        AppError::new(ErrorCode::InvalidTemporaryMode, message, "Choose mrtr_compat or pinned.")
    })
}

pub(crate) fn ticket(typed: &str) -> Result<String> {
    let ticket = bounded(typed, "link", LONGEST_LINE, ErrorCode::InvalidTicket)?;
    is_web_address(typed).then_some(ticket).ok_or_else(|| {
        let next_step = "Paste the link, starting with https://, or leave it out.";
        AppError::new(ErrorCode::InvalidTicket, format!("{typed} is not a web address."), next_step)
    })
}

/// Each term by its name, as text, to tell two decisions apart.
pub(crate) fn terms(it: &Decision) -> [(&'static str, Option<String>); 13] {
    let named = |replacement: Option<Replacement>, text: &Option<String>| match (
        replacement.map(|it| choice(it).label),
        text,
    ) {
        (Some(label), Some(text)) => Some(format!("{label} ({text})")),
        (label, text) => label.map(str::to_owned).or_else(|| text.clone()),
    };
    let listed = |items: Vec<&str>| (!items.is_empty()).then(|| items.join(", "));
    [
        ("owner", it.owner.clone()),
        ("assignee", it.assignee.clone()),
        ("removal date", it.remove_by.map(|date| date.to_string())),
        ("trigger", it.trigger.clone()),
        ("replacement", named(it.replacement, &it.replacement_text)),
        ("temporary mode", named(it.temporary_mode, &it.temporary_text)),
        ("ticket", it.ticket.clone()),
        ("reason", it.reason.clone()),
        ("note", it.note.clone()),
        ("open questions", it.open_questions.clone()),
        ("tasks", listed(it.tasks.iter().map(String::as_str).collect())),
        ("ticked", listed(it.ticked.iter().map(String::as_str).collect())),
        ("state", it.is_done.then(|| "done".to_owned())),
    ]
}

/// Git's user name, else the system's.
pub(crate) fn who() -> String {
    let git = Command::new("git").args(["config", "user.name"]).stdin(Stdio::null()).output();
    let name = git.map(|output| String::from_utf8_lossy(&output.stdout).trim().to_owned());
    name.ok().filter(|name| !name.is_empty()).unwrap_or_else(whoami::username)
}
