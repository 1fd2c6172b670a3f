//! Facts made by hand, so that a test states only what matters to it.

use offramp_model::code::*;
use offramp_model::inventory::{DeclaredCall, Inventory};
use offramp_model::repository::Repository;
use offramp_model::source::{Facts, Source};
use offramp_model::traffic::*;
use offramp_model::{Confidence, Effect, Feature, Location, OriginKind, Role, Scope};
use offramp_review::Review;

#[derive(Clone)]
pub struct Repo(pub CodeFacts);

pub fn at(file: &str, line: u32) -> Location {
    Location { file: file.to_owned(), line }
}

pub fn executor(effect: Effect, line: u32) -> Executor {
    Executor {
        effect,
        label: format!("{effect:?}"),
        location: at("db.py", line),
        calls: vec![Call { label: "helper".to_owned(), location: at("tools.py", line) }],
        confidence: Confidence::Traced,
        fingerprint: String::new(),
        is_confirmed: false,
    }
}

pub fn nested(name: &str, offered: bool, executors: Vec<Executor>) -> NestedTool {
    NestedTool { name: name.to_owned(), offered, location: at("tools.py", 1), executors }
}

pub fn repo(key: &str) -> Repo {
    let repository = Repository { key: key.to_owned(), name: key.to_owned(), ..Default::default() };
    Repo(CodeFacts { repository, ..CodeFacts::default() })
}

impl Repo {
    pub fn server(mut self, name: &str, file: &str) -> Self {
        let (name, location) = (name.to_owned(), at(file, 1));
        self.0.servers.push(Server { name, location, scope: Scope::Production, sdk: None });
        self
    }

    /// A read-only tool of the latest server.
    pub fn tool(mut self, name: &str) -> Self {
        let server = self.0.servers.len() - 1;
        self.0.origins.push(Origin {
            server,
            kind: OriginKind::Tool,
            name: name.to_owned(),
            location: self.0.servers[server].location.clone(),
            scope: Scope::Production,
            read_only_hint: Some(true),
            executors: Vec::new(),
        });
        self
    }

    /// A sampling call that the latest tool reaches.
    pub fn call(mut self, function: &str, fingerprint: &str) -> Self {
        let server = self.0.servers.len() - 1;
        self.0.uses.push(Use {
            feature: Feature::Sampling,
            role: Role::Server,
            scope: Scope::Production,
            server: Some(server),
            location: at(
                &self.0.servers[server].location.file,
                10 * (self.0.uses.len() as u32 + 1),
            ),
            function: function.to_owned(),
            fingerprint: fingerprint.to_owned(),
            method: Method::Push,
            api: "create_message".to_owned(),
            sdk: None,
            host_reviews: None,
            misplaced_in: None,
            request: Request::default(),
            generations: Vec::new(),
        });
        self.reach()
    }

    /// The latest tool reaches the latest call.
    pub fn reach(mut self) -> Self {
        let generation = Generation {
            origin: self.0.origins.len() - 1,
            calls: Vec::new(),
            route: String::new(),
            confidence: Confidence::Traced,
            request: Request::default(),
            nested_tools: Vec::new(),
            executors: Vec::new(),
            prompt_sources: Vec::new(),
            completion_goes: vec![Destination::Returned],
            without_sampling: Fallback::Fails,
            conduct: Default::default(),
        };
        self.0.uses.last_mut().expect("a call").generations.push(generation);
        self
    }

    pub fn with(mut self, change: impl FnOnce(&mut CodeFacts)) -> Self {
        change(&mut self.0);
        self
    }

    pub fn with_generation(self, change: impl FnOnce(&mut Generation)) -> Self {
        self.with(|facts| change(&mut facts.uses.last_mut().expect("a call").generations[0]))
    }

    pub fn source(&self) -> Source {
        let Repository { key, name, .. } = self.0.repository.clone();
        let facts = Facts::Code { code: Box::new(self.0.clone()), settings: Vec::new() };
        Source::new(key, name, "/anywhere".into(), Default::default(), facts)
    }

    pub fn review(&self) -> Review {
        Review::new(&[self.source()], &[])
    }
}

/// One server with one read-only tool, `check`, and no call yet.
pub fn shop() -> Repo {
    repo("shop").server("shop", "server.py").tool("check")
}

pub fn source(key: &str, facts: Facts) -> Source {
    Source::new(key.to_owned(), key.to_owned(), "/anywhere".into(), Default::default(), facts)
}

/// A log of one call of `check` on `shop` that samples.
pub fn log(change: impl FnOnce(&mut OperationShape)) -> Source {
    let mut shape =
        OperationShape { origin: Some("check".to_owned()), generations: 1, ..Default::default() };
    change(&mut shape);
    let position = Position { line: 7, entry: None };
    let ran = shape.nested_tools_executed.iter().flatten();
    let executions = ran.map(|tool| Execution { tool: tool.clone(), position }).collect();
    let operations = vec![Operation { count: 1, shape, position, executions, seen: None }];
    let coverage = LogCoverage {
        file: "shop.jsonl".to_owned(),
        format: LogFormat::JsonRpc,
        can_show_sampling: true,
        advice: None,
        records_read: 1,
        skipped: Vec::new(),
    };
    let servers =
        vec![SeenServer { name: Some("shop".to_owned()), operations, ..Default::default() }];
    source(
        "log",
        Facts::Logs(vec![Log { coverage, servers, trail: Default::default(), is_earlier: false }]),
    )
}

/// An inventory of `shop` with the one call `check`.
pub fn inventory(change: impl FnOnce(&mut DeclaredCall)) -> Source {
    let mut call = DeclaredCall { key: "check".to_owned(), line: 4, ..Default::default() };
    change(&mut call);
    let (server, file) = ("shop".to_owned(), "shop.yaml".to_owned());
    let inventory = Inventory { server, file, calls: vec![call], ..Default::default() };
    source("inventory", Facts::Inventory(vec![inventory]))
}

/// `check` samples, and its answer is returned.
pub fn sampler() -> Repo {
    shop().call("check", "a")
}

pub fn offering(name: &str, offered: bool, effect: Effect) -> Repo {
    sampler().with_generation(|it| {
        it.request.tools = ToolsEnabled::Yes;
        it.nested_tools = vec![nested(name, offered, vec![executor(effect, 5)])];
    })
}

pub fn unhinted(repo: Repo) -> Repo {
    repo.with(|facts| facts.origins[0].read_only_hint = None)
}

pub fn on_sdk(repo: Repo, package: &str, version: &str, api: &str) -> Repo {
    let sdk = Sdk {
        package: package.to_owned(),
        version: Some(version.to_owned()),
        requirement: Some("<4".to_owned()),
        declared_at: Some(at("pyproject.toml", 6)),
    };
    repo.with(|facts| (facts.uses[0].sdk, facts.uses[0].api) = (Some(sdk), api.to_owned()))
}
