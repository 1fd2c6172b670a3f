//! What a scan of one repository found. Facts only: ids, findings and verdicts are the review's.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::conduct::{Conduct, HostReviews};
use crate::repository::Repository;
use crate::{
    Answer, Confidence, Effect, Feature, IncludeContext, Location, OriginKind, Role, Scope,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CodeFacts {
    pub repository: Repository,
    pub servers: Vec<Server>,
    pub origins: Vec<Origin>,
    pub uses: Vec<Use>,
    /// Looked for only where there is sampling outside tests.
    pub leftovers: Vec<Leftover>,
    pub coverage: CodeCoverage,
}

/// A line outside the calls that has to go when sampling does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leftover {
    pub kind: LeftoverKind,
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LeftoverKind {
    /// The first mention of sampling in a page of documentation.
    Documentation,
    /// The first line of a test file that mocks or makes a sampling request.
    Test,
    /// It silences the SDK's deprecation warning.
    Suppression,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Server {
    /// As the code declares it, else the package's. Two servers may share one.
    pub name: String,
    pub location: Location,
    pub scope: Scope,
    pub sdk: Option<Sdk>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Sdk {
    pub package: String,
    /// The locked version, else the manifest's requirement.
    pub version: Option<String>,
    /// What the manifest asks for, such as `>=2.3,<4`.
    pub requirement: Option<String>,
    pub declared_at: Option<Location>,
}

/// What a client can set off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// Index into [`CodeFacts::servers`].
    pub server: usize,
    pub kind: OriginKind,
    pub name: String,
    pub location: Location,
    pub scope: Scope,
    pub read_only_hint: Option<bool>,
    /// What it does with no model in between. The rest is in its generations.
    pub executors: Vec<Executor>,
}

/// One call on the way from an origin, at the line that makes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub label: String,
    pub location: Location,
}

/// Code that acts. Lists of these come worst and surest first, and leave out bookkeeping.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Executor {
    pub effect: Effect,
    /// What it does, such as `SQL UPDATE` or `HTTP PUT`. For an unknown effect, what was not understood.
    pub label: String,
    pub location: Location,
    /// The calls that lead here from the origin, nested tool or generation that lists it.
    pub calls: Vec<Call>,
    pub confidence: Confidence,
    /// A hash of the acting call's own syntax, as [`Use::fingerprint`] is.
    pub fingerprint: String,
    /// It runs only after the user has been asked through elicitation.
    pub is_confirmed: bool,
}

/// One place in code that relies on a feature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub feature: Feature,
    pub role: Role,
    pub scope: Scope,
    /// Index into [`CodeFacts::servers`]. `None` in a host, or where no server can be told.
    pub server: Option<usize>,
    pub location: Location,
    /// The nearest named function around it, as `Class.method`; empty at the top of a file.
    pub function: String,
    /// A hash of the call's own syntax. It survives moves, reformatting and renamed variables, and
    /// is the same for two calls that are written alike.
    pub fingerprint: String,
    pub method: Method,
    /// The SDK's name for it, such as `create_message`.
    pub api: String,
    /// The SDK that the call goes to, where that is known. It may differ from the server's.
    pub sdk: Option<Sdk>,
    /// For a host's sampling handler.
    pub host_reviews: Option<HostReviews>,
    /// A JSON-RPC method that may not answer with `input_required`, but whose handler does here.
    pub misplaced_in: Option<String>,
    /// The union over its generations or, where nothing reaches it, what the call itself says.
    pub request: Request,
    /// One for each origin that reaches it; empty when none does.
    pub generations: Vec<Generation>,
}

/// How the code makes or takes the request. An SDK may send it in another shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Push,
    InputRequired,
    /// A host's answer to the request.
    Handler,
    Provider,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub include_context: IncludeContext,
    pub tools: ToolsEnabled,
    pub max_tokens: Option<u64>,
    pub has_system_prompt: bool,
    /// `None` where the request leaves it out.
    pub tool_choice: Option<ToolChoice>,
    /// The names that the code spells out: model hints for sampling, the model for a provider.
    pub models: Vec<String>,
    pub priorities: Priorities,
}

/// Ordered so that `max` gives the union over several requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolChoice {
    None,
    Auto,
    Required,
    Dynamic,
}

/// A request's `modelPreferences`, each from 0 to 1, where the code gives one number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Priorities {
    pub cost: Option<f64>,
    pub speed: Option<f64>,
    pub intelligence: Option<f64>,
}

/// Ordered so that `max` gives the union over several requests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolsEnabled {
    #[default]
    No,
    /// The code does not decide it, as in a relay.
    Dynamic,
    Yes,
}

/// A use as one origin reaches it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Generation {
    /// Index into [`CodeFacts::origins`].
    pub origin: usize,
    /// The calls that lead from the origin to the use.
    pub calls: Vec<Call>,
    /// A digest of the functions that make those calls, blind to layout and to the origin's name.
    pub route: String,
    pub confidence: Confidence,
    pub request: Request,
    pub nested_tools: Vec<NestedTool>,
    /// Executors that the completion's text chooses or feeds.
    pub executors: Vec<Executor>,
    pub prompt_sources: Vec<PromptSource>,
    pub completion_goes: Vec<Destination>,
    pub without_sampling: Fallback,
    pub conduct: Conduct,
}

/// A tool that the model may pick inside a generation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NestedTool {
    pub name: String,
    /// False when the code would run it although the request never lists it.
    pub offered: bool,
    /// Where the model's choice turns into this tool's code, else where the tool is offered.
    pub location: Location,
    /// Holds one of unknown effect when the code behind the name was not found.
    pub executors: Vec<Executor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PromptSource {
    /// The arguments that the client sent.
    Arguments,
    /// HTTP replies, files, rows and messages.
    Fetched,
    /// An earlier completion.
    Completion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Destination {
    Returned,
    Branch,
    /// It replaces the arguments of the tool that the client called.
    ToolArguments,
    Command,
    Write,
}

/// What happens when the client lacks sampling or refuses the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Fallback {
    /// Nothing on the way catches the error or checks the capability.
    Fails,
    /// The code catches the error or checks first, and carries on without a model.
    Handled,
    /// The code turns to a provider.
    Provider,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct CodeCoverage {
    /// Every file in the tree that is not ignored.
    pub files_seen: u32,
    /// Source files that were searched for an SDK.
    pub files_read: u32,
    /// Of those, the ones that were parsed because a path leads into them.
    pub files_parsed: u32,
    pub skipped: Vec<SkippedFile>,
    pub not_understood: Vec<UnknownLanguage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SkippedFile {
    /// A file, or a folder with a closing `/`.
    pub file: String,
    pub line: Option<u32>,
    pub reason: SkipReason,
    /// The cause and the next step, in a sentence or two.
    pub message: String,
    /// It lies outside tests and MCP code may be in it, so the scan is incomplete.
    pub leaves_scan_incomplete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SkipReason {
    SyntaxError,
    TooLarge,
    TooDeep,
    Unreadable,
    /// Built output, a vendored package or a virtual environment.
    NotSource,
    /// `offramp.yaml` leaves it out.
    Excluded,
    /// Read, but the analysis hit its bound on work.
    TooComplex,
    /// Read, but it registers tools whose names or handlers are only known at run time.
    Unresolved,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct UnknownLanguage {
    pub language: String,
    pub files: u32,
    /// Lines that look like sampling. They were matched as text, so they are leads and not uses.
    pub leads: Vec<Location>,
    /// A file outside tests mentions an MCP SDK.
    pub leaves_scan_incomplete: bool,
}

impl CodeCoverage {
    pub fn is_complete(&self) -> bool {
        !self.skipped.iter().any(|file| file.leaves_scan_incomplete)
            && !self.not_understood.iter().any(|language| language.leaves_scan_incomplete)
    }
}

impl Request {
    /// Makes it the union of itself and another.
    pub fn widen(&mut self, other: &Self) {
        self.include_context = self.include_context.max(other.include_context);
        self.tools = self.tools.max(other.tools);
        self.max_tokens = self.max_tokens.zip(other.max_tokens).map(|(a, b)| a.max(b));
        self.has_system_prompt |= other.has_system_prompt;
        self.tool_choice = self.tool_choice.max(other.tool_choice);
        self.models.extend_from_slice(&other.models);
        self.models.sort();
        self.models.dedup();
        if self.priorities == Priorities::default() {
            self.priorities = other.priorities;
        }
    }
}

impl Generation {
    /// Everything that the model can set off: through a nested tool or through its text.
    pub fn steered_executors(&self) -> impl Iterator<Item = &Executor> {
        let nested = self.nested_tools.iter().flat_map(|tool| &tool.executors);
        nested.chain(&self.executors)
    }

    pub fn downstream_write(&self) -> Answer {
        any_write(self.steered_executors())
    }
}

pub fn any_write<'a>(executors: impl IntoIterator<Item = &'a Executor>) -> Answer {
    let answers = executors.into_iter().map(|executor| executor.effect.writes());
    answers.max().unwrap_or(Answer::No)
}
