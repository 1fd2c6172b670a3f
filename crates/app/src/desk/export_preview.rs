//! The start of an export. A fleet's tickets run to megabytes, which would hold the page up.

use serde::Serialize;
use ts_rs::TS;

use crate::view::{Exported, NewIssuePage, Ticket};

const MOST_BYTES: usize = 8_000;
const MOST_TICKETS: usize = 2;

#[derive(Clone, Debug, Serialize, TS)]
pub struct ExportPreview {
    /// What the whole holds, such as "3 tickets".
    pub summary: String,
    pub notices: Vec<String>,
    pub text: String,
    pub has_more_text: bool,
    pub tickets: Vec<Ticket>,
    pub has_more_tickets: bool,
    pub pages: Vec<NewIssuePage>,
}

impl From<&Exported> for ExportPreview {
    fn from(Exported { summary, notices, text, preview, pages, .. }: &Exported) -> Self {
        Self {
            summary: summary.clone(),
            notices: notices.clone(),
            text: text[..text.floor_char_boundary(MOST_BYTES)].to_owned(),
            has_more_text: text.len() > MOST_BYTES,
            tickets: preview.iter().take(MOST_TICKETS).cloned().collect(),
            has_more_tickets: preview.len() > MOST_TICKETS,
            pages: pages.clone(),
        }
    }
}
