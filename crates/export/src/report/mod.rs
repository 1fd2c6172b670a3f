//! What a meeting leaves behind: its minutes, and a report for people who do not have the app.

mod html;
mod minutes;

pub use html::{Report, SourceLine, Whole, html};
pub use minutes::{minutes, summary};
use offramp_model::plan::{Decision, Replacement};
use offramp_review::{Change, Review, Row, Tone, Verdict, describe, replacements};

/// A row, and what people have made of it.
pub struct Entry<'a> {
    pub row: &'a Row,
    pub state: State,
    /// Of the plan that is due first, where its origins have several.
    pub decision: Option<&'a Decision>,
    /// Says so when that plan covers only a part of the row.
    pub warning: Option<String>,
    /// The rows that were decided with it, and have no entry of their own.
    pub along: Vec<&'a Row>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// In this meeting or, outside one, today.
    Decided,
    DecidedEarlier,
    /// Its plan lacks a replacement or an owner, or is for only some of its origins.
    Open,
    Undecided,
}

impl State {
    pub fn label(self) -> &'static str {
        match self {
            Self::Decided => "Decided",
            Self::DecidedEarlier => "Decided earlier",
            Self::Open => "Left open",
            Self::Undecided => "Not decided",
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::Decided | Self::DecidedEarlier => Tone::Neutral,
            Self::Open => Tone::Unknown,
            Self::Undecided => Tone::Warning,
        }
    }
}

fn names<'a>(rows: impl Iterator<Item = &'a Row>) -> Option<String> {
    Some(describe::list(rows.map(|row| &row.name))).filter(|names| !names.is_empty())
}

impl Entry<'_> {
    /// As in "Host-owned · payments-team · by 2027-03-31".
    pub fn terms(&self) -> Option<String> {
        let decision = self.decision?;
        let choice = self.replacement().map(replacements::choice);
        let terms = [
            choice.map(|choice| choice.label.to_owned()).or(decision.replacement_text.clone()),
            decision.owner.clone(),
            decision
                .remove_by
                .map(|date| format!("by {date}"))
                .or_else(|| decision.owner.as_ref().map(|_| "no date yet".to_owned())),
        ];
        terms.into_iter().flatten().reduce(|all, next| format!("{all} · {next}"))
    }

    /// Says so when the chosen replacement would leave a gap.
    pub fn caution(&self, review: &Review) -> Option<String> {
        let change = Change::Replace(self.replacement()?);
        let left_open = |row: &Row| {
            let after =
                (row.verdict == Verdict::Hold).then(|| review.case(row).what_if(&change))?;
            (after.gaps_left() > 0).then_some(after.summary)
        };
        left_open(self.row).or_else(|| {
            let open = self.along.iter().filter(|row| left_open(row).is_some());
            Some(format!("It leaves a gap open in {}.", names(open.copied())?))
        })
    }

    /// The names of the rows that were decided with it.
    pub fn also_for(&self) -> Option<String> {
        names(self.along.iter().copied())
    }

    /// The lasting one, else the temporary mode.
    pub fn replacement(&self) -> Option<Replacement> {
        self.decision.and_then(|decision| decision.replacement.or(decision.temporary_mode))
    }

    pub fn open_questions(&self) -> Option<&str> {
        self.decision?.open_questions.as_deref()
    }
}
