//! What a log shows: shapes, counts and positions, never content. `None` means that the log does
//! not say.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::code::{Method, ToolChoice};
use crate::{Feature, IncludeContext, OriginKind};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Log {
    pub coverage: LogCoverage,
    pub servers: Vec<SeenServer>,
    pub trail: Trail,
    /// The file has been rotated or deleted, and this is what it held before.
    pub is_earlier: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LogCoverage {
    /// The file's name or, in an added folder, its path from there.
    pub file: String,
    pub format: LogFormat,
    /// When false, the absence of operations says nothing.
    pub can_show_sampling: bool,
    /// What this log cannot show, and how to get one that can.
    pub advice: Option<String>,
    /// MCP messages, spans and events that were understood.
    pub records_read: u64,
    pub skipped: Vec<SkippedRecords>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LogFormat {
    Unknown,
    JsonRpc,
    Recording,
    VsCode,
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    Docker,
    Cri,
    CloudWatch,
    Har,
    Inspector,
    Otlp,
    AuditEvents,
    /// A gateway's or middleware's list of inbound requests.
    Gateway,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SkippedRecords {
    pub reason: RecordFault,
    pub count: u64,
    pub first: Position,
    /// The cause and the next step, in a sentence or two.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RecordFault {
    /// Cut short, or not valid JSON.
    Garbled,
    TooLarge,
    TooDeep,
    /// More distinct names or shapes than are kept for one log.
    TooVaried,
    /// The file could not be read from here on.
    Unreadable,
}

/// Where a record is in its log. Both numbers count from 1.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS,
)]
pub struct Position {
    pub line: u32,
    /// Its place in the list of a JSON document, such as a HAR file's entries.
    pub entry: Option<u32>,
}

/// When something was first and last seen. Times without a zone are taken as UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Period {
    #[ts(type = "string")]
    pub first: Timestamp,
    #[ts(type = "string")]
    pub last: Timestamp,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SeenServer {
    /// As the server names itself, else its label.
    pub name: Option<String>,
    /// What the host or the log calls it.
    pub label: Option<String>,
    pub revisions: BTreeSet<String>,
    pub clients: Vec<SeenClient>,
    pub tools: Vec<SeenTool>,
    pub operations: Vec<Operation>,
    /// Roots, logging and elicitation. Sampling is in `operations`.
    pub features: Vec<SeenFeature>,
    pub seen: Option<Period>,
}

#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS,
)]
pub struct SeenClient {
    pub name: Option<String>,
    pub version: Option<String>,
    pub revision: Option<String>,
    pub declares: Option<SamplingCapability>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS,
)]
pub struct SamplingCapability {
    pub sampling: bool,
    pub tools: bool,
    pub context: bool,
}

/// A tool that the server listed or a client called.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeenTool {
    pub name: String,
    pub listed: bool,
    pub read_only_hint: Option<bool>,
    /// All `input_required` rounds of one call count once.
    pub calls: u64,
    /// Where it was last listed, else first called.
    pub position: Position,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeenFeature {
    pub feature: Feature,
    pub method: Method,
    pub count: u64,
    pub first: Position,
    /// Where `input_required` first asked for it in answer to a request that cannot take one.
    pub misplaced: Option<Position>,
}

/// Outer calls with at least one generation, all of one shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Operation {
    pub count: u64,
    #[serde(flatten)]
    pub shape: OperationShape,
    /// The first generation of the first of them.
    pub position: Position,
    /// For each executed nested tool, a record that shows it ran.
    pub executions: Vec<Execution>,
    pub seen: Option<Period>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Execution {
    pub tool: String,
    pub position: Position,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct OperationShape {
    /// A tool's or prompt's name. Of a resource's address only the scheme is kept.
    pub origin: Option<String>,
    pub origin_kind: Option<OriginKind>,
    /// When the origin is ambiguous, the calls that were open at the time.
    pub possible_origins: BTreeSet<String>,
    pub read_only_hint: Option<bool>,
    pub method: Option<Method>,
    pub client: SeenClient,
    /// Sampling requests, refused and unanswered ones too.
    pub generations: u32,
    pub include_context: Option<IncludeContext>,
    pub nested_tools_offered: Option<BTreeSet<String>>,
    pub nested_tools_selected: Option<BTreeSet<String>>,
    pub nested_tools_executed: Option<BTreeSet<String>>,
    /// Offered tools whose own annotations say outright that they write.
    pub nested_tools_declared_writing: BTreeSet<String>,
    pub max_tokens_total: Option<u64>,
    pub has_system_prompt: Option<bool>,
    /// The `toolChoice` modes that its requests spell out.
    #[ts(as = "Vec<String>")]
    pub tool_choices: BTreeSet<ToolChoice>,
    pub model_preferences: ModelPreferences,
    /// The models that answered.
    pub models: BTreeSet<String>,
    pub outcome: Option<Outcome>,
    /// The JSON-RPC error codes that answered a generation.
    pub refusal_codes: BTreeSet<i64>,
    pub irregularities: BTreeSet<Irregularity>,
    pub audit: Option<AuditClaims>,
    /// What its audit events call the request, as an inventory does, where they agree.
    pub request_key: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct ModelPreferences {
    pub hints: BTreeSet<String>,
    pub cost_percent: Option<u8>,
    pub speed_percent: Option<u8>,
    pub intelligence_percent: Option<u8>,
}

/// What became of the last generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Completed,
    Refused,
    /// Never answered. On revision 2026-07-28 a refusal looks the same.
    Abandoned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Irregularity {
    AskedAgainAfterRefusal,
    /// A tool use in the history has no result, or a result has no use.
    UnpairedToolUse,
    ToolResultBesideOtherContent,
    ToolUsedUnderChoiceNone,
    /// `input_required` answered something other than a tool call, a prompt or a resource.
    InputRequiredMisplaced,
    /// `requestState` is bare JSON, so it carries no signature.
    PlainRequestState,
}

/// What a server's own `mcp_sampling_requested` events say. With several, the least safe value.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS,
)]
pub struct AuditClaims {
    pub untrusted_input: Option<bool>,
    pub reviewed_before_send: Option<bool>,
    pub reviewed_before_return: Option<bool>,
    pub downstream_write_allowed: Option<bool>,
}

/// Running digests of a sequence of records, to tell when one log repeats the start of another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trail {
    pub records: u64,
    /// One after each of the first records, then at growing intervals.
    pub marks: Vec<u32>,
    pub end: u32,
}

impl Trail {
    /// Whether `other` is a copy of this log, or this log after it has grown.
    pub fn is_start_of(&self, other: &Self) -> bool {
        let same = (self.records, self.end) == (other.records, other.end);
        let fits = same || self.records < other.records;
        self.records > 0 && fits && other.marks.starts_with(&self.marks)
    }
}

impl Period {
    pub fn at(time: Timestamp) -> Self {
        Self { first: time, last: time }
    }

    pub fn widen(period: &mut Option<Self>, other: Option<Self>) {
        *period = match (*period, other) {
            (Some(a), Some(b)) => {
                Some(Self { first: a.first.min(b.first), last: a.last.max(b.last) })
            }
            (a, b) => a.or(b),
        };
    }
}
