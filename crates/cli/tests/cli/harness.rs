//! A scratch folder with a workspace, to run the command in.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
pub const GAP: &str = "invoices/analyze_invoice/sampling";
pub const SUMMARISER: &str = "support-digest/summarise_thread/sampling";

pub const TICKET: &str = "https://tracker.example.com/PAY-7";
pub const ASK: &str = "shop/ask/sampling";

pub struct Desk(TempDir);

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the binary");
        let text = |bytes| String::from_utf8(bytes).expect("UTF-8");
        let code = output.status.code().expect("an exit code");
        Self { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Desk {
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().expect("a scratch folder"));
        desk.write("gitconfig", "[user]\nname = platform-lead\nemail = lead@example.com\n");
        desk
    }

    /// With the three example servers added.
    pub fn with_fleet() -> Self {
        let desk = Self::new();
        let folders =
            ["invoices", "meeting-rooms", "support-digest"].map(|it| format!("{EXAMPLES}/{it}"));
        desk.ok(&["add", &folders[0], &folders[1], &folders[2]]);
        desk
    }

    /// With a server in `repo` whose tool `ask` samples once, committed and added.
    pub fn with_shop() -> Self {
        let desk = Self::new();
        desk.write("repo/server.py", &server("shop", "ask", &["Draft"]));
        desk.commit();
        desk.ok(&["add", "repo"]);
        desk
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, text: &str) {
        let path = self.path(relative);
        std::fs::create_dir_all(path.parent().expect("a folder")).expect("a new folder");
        std::fs::write(path, text).expect("a written file");
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.0.path())
            .env("OFFRAMP_DB", self.path("workspace.db"))
            .env("GIT_CONFIG_GLOBAL", self.path("gitconfig"))
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn offramp(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_offramp"));
        command.args(arguments);
        command
    }

    pub fn git(&self, arguments: &[&str]) {
        let output = self.command("git").args(arguments).output().expect("git");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn read(&self, relative: &str) -> String {
        std::fs::read_to_string(self.path(relative)).expect("a file")
    }

    pub fn replace(&self, relative: &str, old: &str, new: &str) {
        let text = self.read(relative);
        assert!(text.contains(old), "no {old:?} in:\n{text}");
        self.write(relative, &text.replace(old, new));
    }

    /// Commits all of `repo`, which becomes a checkout on main if it is none, and returns the commit.
    pub fn commit(&self) -> String {
        self.git(&["-C", "repo", "init", "--quiet", "--initial-branch", "main"]);
        self.git(&["-C", "repo", "add", "--all"]);
        self.git(&["-C", "repo", "commit", "--allow-empty", "--message", "Change"]);
        let head = self.command("git").args(["-C", "repo", "rev-parse", "HEAD"]).output();
        String::from_utf8_lossy(&head.expect("git").stdout).trim().to_owned()
    }

    pub fn switch(&self, arguments: &[&str]) {
        self.git(&[&["-C", "repo", "switch"], arguments].concat());
    }

    pub fn init(&self) -> String {
        self.ok(&[
            "init",
            "repo",
            "--owner",
            "shop-team",
            "--remove-by",
            "2099-03-31",
            "--ticket",
            TICKET,
        ])
    }

    /// The exit code of the gate on `repo`, and the check behind each problem.
    pub fn gate(&self, more: &[&str]) -> (i32, Vec<String>) {
        let ran = self.run(&[&["check", "repo", "--format", "json"], more].concat());
        let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
        (ran.code, column(&report["problems"], "check"))
    }

    /// One field of each plan.
    pub fn plans(&self, field: &str) -> Vec<String> {
        let plans = self.json(&["list", "plans"]);
        items(&plans).iter().map(|it| it[field].as_str().unwrap_or("-").to_owned()).collect()
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.offramp(arguments))
    }

    pub fn ok(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, 0, "{arguments:?}: {}{}", ran.stdout, ran.stderr);
        ran.stdout
    }

    /// Asserts exit code 2, and a message with each of `phrases`.
    pub fn refused(&self, arguments: &[&str], phrases: &[&str]) {
        let ran = self.run(arguments);
        assert_eq!(ran.code, 2, "{arguments:?}: {}{}", ran.stdout, ran.stderr);
        assert_says(&ran.stderr, phrases);
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[arguments, &["--format", "json"]].concat())).expect("JSON")
    }

    pub fn plan(&self, id: &str, owner: &str, more: &[&str]) -> String {
        let terms = ["--owner", owner, "--remove-by", "2099-03-31", "--replacement", "host_owned"];
        self.ok(&[&["plan", "set", id], &terms[..], more].concat())
    }

    /// The state of each thing that a plan covers.
    pub fn states(&self) -> Vec<String> {
        let plans = self.json(&["list", "plans"]);
        items(&plans).iter().flat_map(|plan| column(&plan["covers"], "state")).collect()
    }
}

pub fn items(array: &Value) -> &[Value] {
    array.as_array().expect("an array")
}

pub fn column(array: &Value, field: &str) -> Vec<String> {
    items(array).iter().map(|item| item[field].as_str().expect("a string").to_owned()).collect()
}

pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}

/// A Python server whose one tool samples once for each of `prompts`.
pub fn server(name: &str, tool: &str, prompts: &[&str]) -> String {
    let call =
        |prompt| format!("    await ctx.session.create_message([\"{prompt}\"], max_tokens=9)\n");
    format!(
        "from mcp.server.fastmcp import Context, FastMCP\n\nmcp = FastMCP(\"{name}\")\n\n\n\
         @mcp.tool(name=\"{tool}\")\nasync def ask(ctx: Context) -> str:\n{}    return \"done\"\n",
        prompts.iter().map(call).collect::<String>()
    )
}

/// A tool to put after [`server`], which samples with a prompt of its own.
pub fn tool(name: &str) -> String {
    format!(
        "\n\n@mcp.tool()\nasync def {name}(ctx: Context):\n    \
         await ctx.session.create_message([\"{name}\"], max_tokens=9)\n"
    )
}

/// A read-only tool, `peek`, in which `answer` comes from a model and goes into a write.
pub fn gap(answer: &str) -> String {
    format!(
        "import os\nimport anthropic\nfrom mcp.server.fastmcp import Context, FastMCP\n\
         mcp = FastMCP('shop')\n@mcp.tool(annotations={{'readOnlyHint': True}})\n\
         async def peek(ctx: Context):\n    answer = {answer}\n    os.remove(answer.content.text)\n"
    )
}

pub const SAMPLED: &str = "await ctx.session.create_message([], max_tokens=9)";
pub const PROVIDED: &str = "anthropic.Anthropic().messages.create(messages=[], max_tokens=9)";
