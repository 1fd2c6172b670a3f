//! What the map and the meeting show.

use jiff::Timestamp;
use offramp_export::map::rounds::Sequence;
use offramp_export::map::svg::Picture;
pub use offramp_export::map::svg::Theme;
use offramp_model::plan::Replacement;
use offramp_review::{Evidence, Step};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::view::{Badge, Notice};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct MapQuery {
    pub scope: MapScope,
    pub helpers: bool,
    /// The ids of folds, once for each time that one was opened.
    pub unfolded: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "of", rename_all = "snake_case")]
pub enum MapScope {
    /// The server with the most urgent decision.
    Opening,
    Fleet {
        by_owner: bool,
    },
    Server {
        server: Handle,
    },
    Decision {
        id: String,
    },
    /// Today, and after a replacement.
    Change {
        id: String,
        replacement: Replacement,
    },
    /// Today, and once the executor refuses that nested tool or, with none, all but reads.
    Restriction {
        id: String,
        tool: Option<String>,
    },
    Origin {
        origin: Handle,
    },
    Executor {
        label: String,
        evidence: Evidence,
    },
}

/// Finds a server or an origin again, also after a refresh has moved it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Handle {
    pub index: usize,
    pub name: String,
    pub source: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct MapView {
    pub title: String,
    pub summary: String,
    /// The wider maps, widest first.
    pub trail: Vec<MapLink>,
    pub picture: Picture,
    pub has_helpers: bool,
    pub parts: Vec<MapPart>,
    /// The part to explain first.
    pub focus: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct MapLink {
    pub label: String,
    pub scope: MapScope,
}

/// A node or an edge of the picture, and what it says of itself.
#[derive(Clone, Debug, Serialize, TS)]
pub struct MapPart {
    pub id: String,
    pub role: PartRole,
    /// What a screen reader calls it.
    pub name: String,
    /// Where it can be pressed, in the picture's pixels: x, y, width and height.
    pub area: [u32; 4],
    /// The arrow keys pass over an edge that is the only way into its node, which explains it too.
    pub is_stop: bool,
    /// Its lane or, for an edge, how it is known.
    pub kind: String,
    pub title: String,
    pub sentence: String,
    /// For a node, how the only edge into it is known and what it says.
    pub arrival: Option<String>,
    /// The worst finding that ends here, and what a person has stated of it.
    pub notices: Vec<Notice>,
    /// The calls on the way, then the node itself.
    pub steps: Vec<Step>,
    pub evidence: Option<Evidence>,
    /// The operations in logs that took this step, most frequent first.
    pub operations: Vec<Sequence>,
    pub links: Vec<MapLink>,
    /// The row that it belongs to.
    pub decision: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PartRole {
    Node,
    Edge,
    Fold,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct MapHit {
    pub name: String,
    /// What it is, and where.
    pub detail: String,
    pub scope: MapScope,
}

/// One meeting, or with no start the whole day.
#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct Sitting {
    /// None means every decision.
    pub ids: Vec<String>,
    #[ts(type = "string | null")]
    pub since: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Agenda {
    pub when: String,
    pub headline: String,
    /// In the order of work.
    pub items: Vec<AgendaItem>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct AgendaItem {
    pub id: String,
    pub name: String,
    pub server: String,
    pub sentence: String,
    pub verdict: Badge,
    /// Such as "Decided earlier" or "Not decided".
    pub state: Badge,
    /// The replacement, owner and date in a few words.
    pub decision: Option<String>,
    pub open_questions: Option<String>,
    /// In the minutes, names the rows that were decided with it.
    pub also_for: Option<String>,
    /// In the minutes, says so when the decision leaves a gap open.
    pub caution: Option<String>,
    /// It is among the first that still need the room.
    pub is_proposed: bool,
}

/// One decision in front of the room.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Slide {
    pub item: AgendaItem,
    /// One finding of each rule that its sentence does not tell of, worst first.
    pub findings: Vec<Notice>,
    pub choices: Vec<SlideChoice>,
    /// Its server's other rows with the same verdict and rules, and no other plan.
    pub alike: Vec<AlikeRow>,
    /// What is on record. With nothing, it is blank and has the recommended replacement.
    pub record: MeetingRecord,
    pub known_owners: Vec<String>,
    /// Says so when its origins do not all share one plan.
    pub warning: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct AlikeRow {
    pub id: String,
    pub sentence: String,
}

/// What the room settled, as it was typed.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct MeetingRecord {
    pub id: String,
    /// The other rows that come under the same plan.
    pub also: Vec<String>,
    pub replacement: Replacement,
    pub owner: String,
    pub remove_by: String,
    pub open_questions: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SlideChoice {
    pub replacement: Replacement,
    pub label: String,
    pub is_recommended: bool,
    /// Why it is recommended, or why not.
    pub reasons: String,
    pub payer: String,
    pub users_notice: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Minutes {
    pub when: String,
    pub summary: String,
    pub items: Vec<AgendaItem>,
    /// The keys of the plans that are ready to become tickets.
    pub plans: Vec<String>,
    pub markdown: String,
}

/// A file for people who do not have the app.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "of", rename_all = "snake_case")]
pub enum TakeAway {
    Map { query: MapQuery, theme: Theme },
    Minutes { sitting: Sitting },
    Report { sitting: Sitting },
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TakeAwayFile {
    pub text: String,
    pub file_name: String,
}
