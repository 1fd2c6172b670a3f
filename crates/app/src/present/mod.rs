//! Makes the views from a snapshot.

mod logs;
mod overview;
mod plans;
mod sources;
mod status;
mod timeline;
mod workspace;

use offramp_review::{Tone, Verdict};

pub(crate) use status::Status;

use crate::view::{Badge, Notice};

pub(crate) fn badge(label: impl Into<String>, tone: Tone) -> Badge {
    Badge { label: label.into(), tone }
}

pub(crate) fn notice(tone: Tone, message: String) -> Notice {
    Notice { tone, message }
}

pub(crate) fn verdict_badge(verdict: Verdict) -> Badge {
    badge(verdict.label(), verdict.tone())
}
