//! One ticket a plan. A ticket holds plain text only; each renderer keeps it plain for its receiver.

mod compose;
pub mod issues;
pub mod markdown;
mod parent;
mod shorten;
pub mod tables;
mod wiki;

pub use compose::{Composer, Progress};
use jiff::civil::Date;
use offramp_review::Severity;
pub use parent::Parent;
use serde::Serialize;
use ts_rs::TS;

use crate::forge::Project;
use crate::json::{self, Each};

/// On every ticket, so that a tracker can list them all.
const LABEL: &str = "offramp";
/// The shortest of the trackers' limits.
const LONGEST_TITLE: usize = 255;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Ticket {
    pub key: String,
    pub title: String,
    pub owner: Option<String>,
    pub assignee: Option<String>,
    #[ts(type = "string | null")]
    pub remove_by: Option<Date>,
    pub replacement: Option<String>,
    pub link: Option<String>,
    /// Such as "Open" or "Done, verified".
    pub state: Option<String>,
    /// The worst of what is still there.
    pub verdict: Option<String>,
    pub severity: Option<Severity>,
    pub labels: Vec<String>,
    pub parent: Option<Parent>,
    /// It stands for no plan, and the other tickets go under it.
    pub is_parent: bool,
    pub servers: Vec<String>,
    pub origins: Vec<String>,
    pub locations: Vec<String>,
    pub ids: Vec<String>,
    /// They repeat the fields above, since some trackers drop those on import.
    pub sections: Vec<Section>,
    /// The repositories that it touches.
    #[serde(skip)]
    pub projects: Vec<Project>,
    /// Changes with the plan and with what is found under it, but not when lines move.
    #[serde(skip)]
    pub digest: String,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "TicketSection")]
pub struct Section {
    pub heading: String,
    pub blocks: Vec<Block>,
    /// The first to go where a receiver has no room for it all.
    #[serde(skip)]
    pub is_background: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "kind", content = "content", rename_all = "snake_case")]
#[ts(rename = "TicketBlock")]
pub enum Block {
    Paragraph(Line),
    Bullets(Vec<Line>),
    Steps(Vec<Line>),
    Checklist(Vec<Task>),
    /// A Mermaid flowchart.
    Diagram(String),
}

pub type Line = Vec<Span>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[ts(rename = "TicketTask")]
pub struct Task {
    pub is_done: bool,
    pub line: Line,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "TicketSpan")]
pub enum Span {
    /// Leads a line, and says what the rest is.
    Label {
        text: String,
    },
    Text {
        text: String,
    },
    Code {
        text: String,
    },
    /// A file and line, with their http or https address.
    Place {
        text: String,
        address: String,
    },
    /// An http or https address.
    Link {
        text: String,
    },
    /// An issue's number or key, which its tracker is meant to link.
    Reference {
        text: String,
    },
}

/// An export, and what its reader should know about it.
#[derive(Debug, Default)]
pub struct Rendered {
    pub text: String,
    pub notices: Vec<String>,
}

impl From<String> for Rendered {
    fn from(text: String) -> Self {
        Self { text, notices: Vec::new() }
    }
}

/// The tickets' fields, and their text both as typed blocks and as Markdown.
pub fn json(tickets: &[Ticket]) -> String {
    #[derive(Serialize)]
    struct WithMarkdown<'a> {
        #[serde(flatten)]
        ticket: &'a Ticket,
        markdown: String,
    }
    let tickets =
        tickets.iter().map(|ticket| WithMarkdown { ticket, markdown: markdown::body(ticket) });
    json::document(&json::with(
        serde_json::json!({ "format_version": 1 }),
        "tickets",
        Each(tickets),
    ))
}

impl Ticket {
    fn short_title(&self) -> String {
        crate::text::clipped(&crate::printable(&self.title), LONGEST_TITLE)
    }
}

impl Section {
    /// `None` when there is nothing to say.
    fn new(heading: &str, blocks: impl IntoIterator<Item = Block>) -> Option<Self> {
        let is_said = |block: &Block| match block {
            Block::Bullets(lines) | Block::Steps(lines) => !lines.is_empty(),
            Block::Checklist(tasks) => !tasks.is_empty(),
            Block::Paragraph(_) | Block::Diagram(_) => true,
        };
        let blocks: Vec<_> = blocks.into_iter().filter(is_said).collect();
        (!blocks.is_empty()).then(|| Self { heading: heading.into(), blocks, is_background: false })
    }

    fn background(heading: &str, blocks: impl IntoIterator<Item = Block>) -> Option<Self> {
        Self::new(heading, blocks).map(|section| Self { is_background: true, ..section })
    }
}

pub fn text(text: impl Into<String>) -> Span {
    Span::Text { text: text.into() }
}

pub fn code(text: impl Into<String>) -> Span {
    Span::Code { text: text.into() }
}

pub fn labelled(label: &str, rest: impl IntoIterator<Item = Span>) -> Line {
    [Span::Label { text: label.to_owned() }].into_iter().chain(rest).collect()
}

pub fn field(label: &str, value: impl Into<String>) -> Line {
    labelled(label, [text(value)])
}

/// An address with nothing left in it that could end a link in any receiver's markup.
fn sealed(address: &str) -> String {
    use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
    const MARKUP: &AsciiSet = &CONTROLS
        .add(b' ')
        .add(b'"')
        .add(b'(')
        .add(b')')
        .add(b'<')
        .add(b'>')
        .add(b'[')
        .add(b'\\')
        .add(b']')
        .add(b'^')
        .add(b'`')
        .add(b'{')
        .add(b'|')
        .add(b'}');
    utf8_percent_encode(address, MARKUP).to_string()
}
