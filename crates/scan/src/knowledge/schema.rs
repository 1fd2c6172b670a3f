//! The form of the files in `knowledge/`. `docs/teaching.md` explains it by example.

mod standard;

use std::collections::BTreeMap;

use offramp_model::code::Method;
use offramp_model::{Effect, Feature, OriginKind};
use serde::Deserialize;
pub use standard::{Builtin, Like};

pub use super::words::Words;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    pub library: Vec<Library>,
    pub program: Vec<Program>,
    /// Methods that only compute, whatever their receiver.
    pub data_methods: Words,
    /// Those of them that, given no arguments, give plain data even from a library's object.
    pub plain_results: Words,
    /// Methods that only compute on plain data, but that a client or a store may have too.
    pub container_methods: Words,
    /// Patterns for names that only compute, in a library that is not known.
    pub computing_names: Words,
    /// Patterns for methods that may act even though their receiver looks like plain data.
    pub acting_names: Words,

    /// The methods of the compiled languages' standard libraries, by what they do. Letter case, `_`
    /// and a closing `Async` do not count.
    pub methods: BTreeMap<Like, Words>,
    /// Builders' methods that set a field of another name.
    pub setters: BTreeMap<String, String>,
    /// Parts of a field's name that say whom or what a request's state is for.
    pub holder_words: Words,
    /// Errors that a failed request to a model is not.
    pub local_errors: Words,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Library {
    /// Python's import names.
    pub python: Words,
    /// JavaScript's import names.
    pub javascript: Words,
    /// Go's import paths.
    pub go: Words,
    /// C#'s namespaces. Each stands for those inside it too.
    pub csharp: Words,
    /// Java's and Kotlin's packages. Each stands for those inside it too.
    pub jvm: Words,
    /// Rust's crates, or their modules as `std.fs`.
    pub rust: Words,
    /// Its names in manifests, where they are not its import names.
    pub packages: Words,
    /// The names that importing a whole namespace brings in.
    pub types: Words,
    /// Methods that it adds to other libraries' objects.
    pub extensions: Words,
    /// Fields that do something by being set. The rule for one is at its name with `=` after it.
    pub settings: Words,
    /// The first import name of a library whose rules apply after this one's own.
    pub extends: Option<String>,
    /// Text that shows a file to use this MCP SDK. A library that has any is never entered.
    pub mentions: Vec<String>,
    /// Modules by which a copy of this SDK is known under another package's name.
    pub modules: Words,
    /// Text where a server may be built.
    pub serves: Words,
    /// Text where an origin may be registered.
    pub registers: Words,
    /// Text where a server written without the SDK may serve a request.
    pub dispatches: Words,
    /// Text where a server is put on a transport that clients can reach, and on one that they cannot.
    pub listens: Words,
    pub in_memory: Words,
    /// Text where a tool's hint may be given.
    pub hints: Words,
    /// Text where sampling may be requested or answered.
    pub samples: Words,
    /// Text where another feature may be used.
    pub uses: Words,
    /// The major version from which a hint may be spelled in snake case.
    pub snake_case_hints_since: Option<u32>,
    /// When the SDK checks the client's capability for a request in a hand-built `input_required`.
    pub input_required_checks: Checks,
    pub pure: Words,
    pub destructive: Words,
    pub write: Words,
    pub read: Words,
    pub unknown: Words,
    /// Writes that are bookkeeping when nothing of the request is in their arguments.
    pub prepares: Words,
    /// Calls that act only on the path that they are given first, or are called on.
    pub on_path: Words,
    /// The effect of every other call. Unknown by default.
    pub otherwise: Option<Effect>,
    pub gives: Gives,
    /// Setting a field of something that it fetched stores the change, as in an ORM's session.
    pub tracks_changes: bool,
    /// Calls that only build a statement, by the effect of performing it.
    pub builds: BTreeMap<Effect, Words>,
    pub notes: BTreeMap<Note, Words>,
    pub rule: Vec<Rule>,
}

/// What a call does, besides its effect, that bears on how safely a model is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    AsksPerson,
    /// A host's ready-made handler, which passes requests to a provider unseen.
    Forwards,
    Logs,
    /// Gives the work a timeout, or lets it be cancelled.
    Stops,
    Signs,
    SealsState,
    SealsBoundState,
    VerifiesState,
    /// These speak of the server that is called, else of the one built last.
    ServerSealsState,
    ServerVerifiesState,
    /// Where one of its arguments is `always`.
    ServerAnswersSampling,
}

/// When an SDK makes sure that the client declared what a request needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Checks {
    #[default]
    Unknown,
    Never,
    WithTools,
    Always,
}

/// Whether a call's result is more of the library, or plain data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gives {
    #[default]
    HandlesUntilItActs,
    Handles,
    Data,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// Patterns for the end of the path of names from the import to here.
    pub at: Words,
    /// It applies only to a call that has each of these.
    #[serde(default)]
    pub with: Vec<Selector>,
    pub without: Option<Selector>,
    /// It applies only in a package that depends on one of these.
    pub needs: Option<Words>,
    /// What reading it gives.
    pub is: Option<Meaning>,
    /// What calling it does.
    pub does: Option<Action>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    Data,
    /// Whatever the program or its platform has put there, which may act.
    Anything,
    Text(String),
    /// The client's answers to an `input_required` result, by key.
    Answers,
    /// What the client declared that it can do.
    Capabilities,
    /// The `requestState` that the client sent back.
    State,
    /// The arguments that the client sent.
    Arguments,
    /// The name of the tool or prompt that the client asked for.
    Name,
    /// The object whose members are the language's globals, and whatever code has put there.
    GlobalScope,
    /// What the server's lifespan function yields.
    Lifespan,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    /// Builds a server with this name.
    Serve(Selector),
    Register(Registration),
    /// Sets the handler for a whole JSON-RPC method.
    Handle {
        method: Selector,
        handler: Selector,
        #[serde(default)]
        passes: Vec<Passed>,
    },
    /// Puts the tools that the receiver's class declares on a server.
    Adopt {
        server: Selector,
        prefix: Selector,
    },
    Retry(Retrying),
    Mount {
        server: Selector,
        prefix: Selector,
    },
    Note(Note),
    /// A host takes requests of this feature.
    Host(Feature),
    Use {
        feature: Feature,
        method: Method,
    },
    Generate(Generation),
    /// Builds a model object that samples through the client.
    SamplingModel,
    /// Builds a client that samples, for later rules to know by `self.samples`. It is itself the use
    /// only if no call of it is found.
    SamplingClient,
    /// Builds a request with this JSON-RPC method, without sending it.
    Request(String),
    /// Sends the request among its arguments.
    Send,
    /// Gives the client's answer under this key.
    Answer(Selector),
    /// Gives the tools of the repository's own servers, perhaps only when a value comes from a call of this name.
    OwnTools {
        when: Option<Selector>,
        comes_from: Option<String>,
    },
    /// Gives the server's own tool of this name.
    OwnTool(Selector),
    /// Calls the tool with this name on the server itself.
    CallOwnTool(Selector),
    /// Adds the function that it decorates to an agent's tools.
    OfferTool,
    /// Runs this function with its parameters supplied as a handler's are.
    Resolve(Selector),
    /// Gives a record of its keywords, and of its positional arguments under these names.
    Record(Words),
    /// Remembers its arguments, as `Record` names them, for later rules to find under `self`.
    Keep(Words),
    /// Gives this argument back.
    Pass(Selector),
    Http {
        method: Selector,
        url: Selector,
        body: Selector,
    },
    Sql(Selector),
    /// As `Sql`, but a statement made at start-up is kept for later rules, as `self.statement`.
    Prepare(Selector),
    Graphql(Selector),
    /// Runs a program, given as a list, as separate arguments or as one line.
    Command,
    /// Adds its arguments to the list that `self` has under this name.
    Add(String),
    /// Runs the program whose words these give, in order.
    Run(Vec<Selector>),
    /// Calls another server's tool, whose name is here.
    Forward(Selector),
    /// Makes a temporary file or folder.
    Scratch,
    /// Opens a file in this mode.
    Open(Selector),
    /// Has the effect of the library object that it is given, as a command or a statement.
    Perform(Selector),
    Builtin(Builtin),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Registration {
    pub kind: OriginKind,
    /// Where it is absent, the receiver.
    pub server: Option<Selector>,
    /// A list, each item of which is registered as if it were the only argument.
    pub each: Option<Selector>,
    /// Where it is absent, the handler's own name.
    pub name: Option<Selector>,
    pub handler: Selector,
    pub hints: Option<Selector>,
    /// How the handler's own name becomes the origin's. Python's SDKs need not say.
    pub naming: Option<Naming>,
    /// Where it is empty, the handler's annotations say what each parameter is.
    #[serde(default)]
    pub passes: Vec<Passed>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Passed {
    Arguments,
    /// The arguments, or whatever the parameter is declared to be.
    Anything,
    Context,
    Name,
    /// The context, as the receiver and not as an argument.
    Receiver,
    /// A record of the name and the arguments.
    Params,
    /// A record that holds the params.
    Request,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generation {
    pub method: Method,
    /// Names for the positional arguments. Without them, those are records of options.
    #[serde(default)]
    pub names: Words,
    /// The library runs the tools that the model picks.
    #[serde(default)]
    pub runs_tools: bool,
    /// Where it runs tools, the requests after which it stops by default.
    pub default_rounds: Option<u32>,
    /// The method by which it calls a model object of the repository's own.
    pub model_method: Option<String>,
    /// By default it stops only when the model does.
    #[serde(default)]
    pub is_endless: bool,
    pub default_max_tokens: Option<u64>,
    #[serde(default)]
    pub checks: Checks,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Naming {
    Unchanged,
    /// Without a closing `Async`.
    SnakeCase,
}

/// Where in a call a value is: alternatives with `|` between them, each a path with `.` in it.
///
/// A path starts with a position, a keyword, `*` (any positional argument), `*:` and a field
/// (the positional argument that has it), `all` (the positional arguments as a list), `after` (those after the first), `keywords`, `last`, `fn` (the last
/// positional function), `self` (what `Keep` remembered), `name()` (the name called) or `=` and a
/// constant. A step of `()` calls a function. After a `?`, it counts only where the code spells the value out.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct Selector(String);

impl From<String> for Selector {
    fn from(paths: String) -> Self {
        Self(paths)
    }
}

impl Selector {
    pub fn alternatives(&self) -> impl Iterator<Item = &str> {
        self.0.split('|')
    }
}

/// Runs a function again when it fails.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Retrying {
    pub function: Selector,
    /// It calls the function, as opposed to wrapping it.
    #[serde(default)]
    pub calls: bool,
    pub limit: Selector,
    /// The limit leaves out the first attempt.
    #[serde(default)]
    pub counts_retries: bool,
    pub default_attempts: Option<u32>,
    /// What narrows the errors that it goes on after.
    pub errors: Selector,
}

/// A command-line program. Patterns are matched against its arguments.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Program {
    /// Programs, each perhaps with a subcommand after a `/`.
    pub names: Words,
    pub destructive: Words,
    pub write: Words,
    pub read: Words,
    /// Where no pattern matches and there is no operand, as in `git branch`.
    pub bare: Option<Effect>,
    pub otherwise: Option<Effect>,
}
