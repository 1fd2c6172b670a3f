//! Input that is too large, too deep, endless or not what it seems, under a cap on memory and time.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;

use serde_json::Value;

use crate::harness::{Desk, Ran, assert_says, column, items, server};

pub const MB: usize = 1 << 20;
const NOBODY: u32 = 65534;

/// For each language, a file whose one tool deletes, and how a comment starts.
const SERVERS: [(&str, &str, &str); 8] = [
    (
        "a.py",
        "#",
        "import os\nfrom fastmcp import FastMCP\nmcp = FastMCP('a')\n@mcp.tool\ndef wipe(a):\n    BODY; os.remove(a)\n",
    ),
    ("a.ts", "//", SCRIPT),
    ("a.js", "//", SCRIPT),
    (
        "a.go",
        "//",
        "package main\nimport \"os\"\nimport \"github.com/modelcontextprotocol/go-sdk/mcp\"\n\
        func main() {\nmcp.NewServer(nil, nil).AddTool(&mcp.Tool{Name: \"wipe\"}, func(a string) { BODY; os.Remove(a) })\n}\n",
    ),
    (
        "A.cs",
        "//",
        "using ModelContextProtocol.Server;\nclass A {\n[McpServerTool] void Wipe(string a) { BODY; File.Delete(a); }\n}\n",
    ),
    (
        "A.java",
        "//",
        "import io.quarkiverse.mcp.server.Tool;\nclass A {\n@Tool void wipe(String a) { BODY; new java.io.File(a).delete(); }\n}\n",
    ),
    (
        "A.kt",
        "//",
        "import io.modelcontextprotocol.kotlin.sdk.server.Server\nfun Server.all() {\n\
        addTool(\"erase\") { a -> BODY; java.io.File(\"a\").delete() }\n}\n",
    ),
    (
        "a.rs",
        "//",
        "use rmcp::tool;\nstruct A;\nimpl A {\n#[tool] fn wipe(&self, a: String) { BODY; std::fs::remove_file(a); }\n}\n",
    ),
];
const SCRIPT: &str = "import fs from 'fs';\nimport { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';\n\
    new McpServer({ name: 'a' }).tool('wipe', (a) => { BODY; fs.rmSync(a); });\n";

impl Desk {
    /// With 3 GB of address space, a minute of processor time, and any more `limits` of the shell.
    pub fn capped(&self, limits: &str, arguments: &[&str]) -> Ran {
        let script = format!("ulimit -v 3000000; ulimit -t 60; {limits} exec \"$@\"");
        let mut shell = self.command("sh");
        // Each thread reserves address space.
        shell.env("RAYON_NUM_THREADS", "2");
        Ran::of(shell.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_offramp")]).args(arguments))
    }

    /// As a user whom permissions bind, which they do not if that is root.
    pub fn unprivileged(&self, arguments: &[&str]) -> Ran {
        if self.path("").metadata().expect("the desk").uid() != 0 {
            return self.run(arguments);
        }
        // The build may lie where only root can reach it.
        self.tool("cp", &["-u", env!("CARGO_BIN_EXE_offramp"), "offramp"]);
        self.tool("chmod", &["a+rx", ".", "offramp"]);
        Ran::of(self.command(self.path("offramp")).args(arguments).uid(NOBODY).gid(NOBODY))
    }

    pub fn set_mode(&self, relative: &str, mode: u32) {
        std::fs::set_permissions(self.path(relative), PermissionsExt::from_mode(mode))
            .expect("a mode");
    }

    fn tool(&self, program: &str, arguments: &[&str]) {
        assert!(self.command(program).args(arguments).status().is_ok_and(|it| it.success()));
    }
}

pub fn with_shop() -> Desk {
    let desk = Desk::new();
    desk.write("repo/shop/server.py", &server("shop", "ask", &["Draft"]));
    desk
}

/// The report on `repo`, in which the shop's sampling is found whatever lies beside it.
fn report(ran: Ran) -> Value {
    assert!([0, 3].contains(&ran.code), "{}", ran.stderr);
    let report: Value = serde_json::from_str(&ran.stdout).expect("a report");
    assert_eq!(column(&report["uses"], "server"), ["shop"]);
    report
}

fn scan(desk: &Desk) -> Value {
    report(desk.capped("", &["scan", "repo", "--format", "json"]))
}

/// Each as `file reason`.
fn skipped(report: &Value) -> Vec<String> {
    let skipped = &report["coverage"]["repositories"][0]["skipped"];
    let pairs = column(skipped, "file").into_iter().zip(column(skipped, "reason"));
    pairs.map(|(file, reason)| format!("{file} {reason}")).collect()
}

/// What is skipped and which tools write, with each language's server in a folder of its own.
fn in_each_language(saved: impl Fn(&str, &str) -> Vec<u8>) -> (Vec<String>, usize) {
    let desk = with_shop();
    for (index, (file, comment, code)) in SERVERS.iter().enumerate() {
        let path = format!("repo/{index}/{file}");
        desk.write(&path, "");
        std::fs::write(desk.path(&path), saved(code, comment)).expect("a file");
    }
    let report = scan(&desk);
    (skipped(&report), items(&report["tools"]).iter().filter(|it| it["writes"] == "yes").count())
}

fn each_skipped(reason: &str) -> Vec<String> {
    SERVERS.iter().enumerate().map(|(index, it)| format!("{index}/{} {reason}", it.0)).collect()
}

#[test]
fn code_is_read_to_5_mb_and_refused_past_that() {
    let padded = |size: usize| {
        move |code: &str, comment: &str| {
            let code = code.replace("BODY", "g(a)");
            let line = format!("{comment} {}\n", "x".repeat(200));
            let mut bytes = (code + &line.repeat(size / line.len() - 2)).into_bytes();
            bytes.resize(size, b'\n');
            bytes
        }
    };
    assert_eq!(in_each_language(padded(5 * MB)), (vec![], 8));
    assert_eq!(in_each_language(padded(5 * MB + 1)), (each_skipped("too_large"), 0));
}

#[test]
fn code_is_read_to_1000_levels_and_refused_past_them() {
    // The rest of the thousand go to the tool around it.
    for (open, close) in [("g(", ")"), ("- ", "")] {
        let nested = |depth: usize| {
            let body = format!("g({}a{})", open.repeat(depth), close.repeat(depth));
            in_each_language(|code, _| code.replace("BODY", &body).replace("; ", ";\n    ").into())
        };
        assert_eq!(nested(985), (vec![], 8), "{open}");
        assert_eq!(nested(1005).0, each_skipped("too_deep"), "{open}");
    }
}

#[test]
fn code_as_other_editors_save_it_gives_the_same_result() {
    let saved = in_each_language(|code, comment| {
        let code = code.replace("BODY", "g(a)").replace('\n', "\r\n");
        [b"\xef\xbb\xbf", comment.as_bytes(), b" caf\xe9 \xff\xfe\r\n", code.as_bytes()].concat()
    });
    assert_eq!(saved, (vec![], 8));
}

fn in_utf_16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn code_in_utf_16_is_read_too() {
    let saved = in_each_language(|code, _| in_utf_16(&code.replace("BODY", "g(a)")));
    assert_eq!(saved, (vec![], 8));
}

#[test]
fn a_scan_that_powershell_saved_in_utf_16_is_no_log() {
    let desk = with_shop();
    let scan = desk.ok(&["scan", "repo", "--format", "json"]);
    std::fs::write(desk.path("scan.json"), in_utf_16(&scan)).unwrap();
    desk.ok(&["add", "scan.json"]);
    assert_eq!(column(&desk.json(&["list", "uses"]), "server"), ["shop"]);
}

#[test]
fn code_on_one_long_line_is_read_unless_it_is_minified_output() {
    let body = format!("g(\"function\"{})", ", a".repeat(20_000));
    let long = in_each_language(|code, _| code.replace("BODY", &body).into());
    assert_eq!(long, (vec!["2/a.js not_source".to_owned()], 7));
}

#[test]
fn typescript_that_the_parser_would_guess_at_for_ever_is_refused() {
    let desk = with_shop();
    let body = format!("{}a{}", "f<(a=".repeat(60), ")".repeat(60));
    desk.write("repo/a.ts", &SCRIPT.replace("BODY", &body));
    assert_eq!(skipped(&scan(&desk)), ["a.ts too_deep"]);
}

#[test]
fn imports_that_go_in_a_circle_or_on_and_on_end() {
    let desk = with_shop();
    for (index, next) in (0..2000).map(|index| (index, (index + 1) % 2000)) {
        desk.write(
            &format!("repo/m{index}.py"),
            &format!("from m{next} import *\nfrom m{next} import g\n"),
        );
        desk.write(&format!("repo/m{index}.ts"), &format!("export * from './m{next}';\n"));
    }
    desk.write("repo/a.py", &format!("from m0 import g\n{}", SERVERS[0].2.replace("BODY", "g(a)")));
    desk.write(
        "repo/a.ts",
        &format!("import {{ g }} from './m0';\n{}", SCRIPT.replace("BODY", "g(a)")),
    );
    assert_eq!(column(&scan(&desk)["tools"], "writes"), ["yes", "yes", "no"]);
}

#[test]
fn links_and_pipes_in_a_repository_are_named_and_not_opened() {
    let desk = with_shop();
    desk.write("outside/server.py", &server("outside", "ask", &["Draft"]));
    for (target, link) in [
        ("../outside", "linked"),
        ("../outside/server.py", "linked.py"),
        (".", "loop"),
        ("itself.py", "itself.py"),
        ("/dev/zero", "package.json"),
        ("/dev/zero", "shop/.gitignore"),
    ] {
        symlink(target, desk.path("repo").join(link)).unwrap();
    }
    let pipes = ["pipe.py", ".gitignore", "pyproject.toml", "CODEOWNERS", ".mcp.json"];
    pipes.iter().for_each(|name| desk.tool("mkfifo", &[&format!("repo/{name}")]));
    let named = ["itself.py", "linked.py", "linked/", "loop/", "pipe.py"];
    assert_eq!(skipped(&scan(&desk)), named.map(|it| format!("{it} not_source")));
}

#[test]
fn a_pipe_that_git_would_wait_on_is_given_up() {
    let desk = with_shop();
    desk.commit();
    desk.tool("mkfifo", &["repo/.gitattributes"]);
    desk.write("repo/shop/server.py", &server("shop", "ask", &["Draff"]));
    assert_eq!(scan(&desk)["coverage"]["repositories"][0]["is_dirty"], true);
}

#[test]
fn a_log_that_would_never_start_or_never_end_is_refused() {
    let desk = with_shop();
    desk.write("logs/empty.log", "");
    desk.tool("mkfifo", &["logs/pipe.log"]);
    for (target, link) in [("/dev/zero", "zero.log"), (".", "loop"), ("../repo", "elsewhere")] {
        symlink(target, desk.path("logs").join(link)).unwrap();
    }
    assert_eq!(
        column(&desk.json(&["scan", "--log", "logs"])["coverage"]["logs"], "file"),
        ["empty.log"]
    );
    desk.refused(&["scan", "logs/pipe.log"], &["pipe.log", "nothing writes to"]);
    desk.refused(&["scan", "--log", "/dev/zero"], &["neither a file nor a pipe"]);
    desk.refused(&["check", "logs/pipe.log"], &["repository's folder"]);
}

#[test]
fn an_unreadable_folder_or_file_is_named_and_leaves_the_scan_incomplete() {
    let desk = with_shop();
    desk.write("repo/requirements.txt", "mcp\n");
    desk.write("repo/closed/server.py", "");
    desk.write("repo/closed.py", "");
    desk.tool("chmod", &["-R", "a+rX", "repo"]);
    ["repo/closed", "repo/closed.py"].iter().for_each(|it| desk.set_mode(it, 0));
    let (ran, refused) = (
        desk.unprivileged(&["scan", "repo", "--format", "json"]),
        desk.unprivileged(&["scan", "repo/closed"]),
    );
    desk.set_mode("repo/closed", 0o700);
    assert_eq!([ran.code, refused.code], [3, 2]);
    assert_eq!(skipped(&report(ran)), ["closed.py unreadable", "closed/ unreadable"]);
    assert_says(&refused.stderr, &["closed cannot be read", "permissions"]);
}

#[test]
fn no_name_from_any_source_reaches_a_terminal_with_its_escapes() {
    let desk = Desk::new();
    desk.write("re\x1b[2Jpo/ser\x1b[2Jver.py", &server("shop\\x1b[2J", "ask\\x9b2J", &["Draft"]));
    desk.write("re\x1b[2Jpo/bro\x1b[2Jken.py", "import mcp\ndef (\x1b:\n");
    desk.write("re\x1b[2Jpo/CODEOWNERS", "* @te\x1b[2Jam\n");
    desk.write("\x1b[2J.yaml", "sampling_review: {server: \"\\e[2J\", request_key: \"\\e[2J\"}");
    desk.write("bad.yaml", "sampling_review: {\"serve\\e\": a}");
    desk.write(
        "\x1b[2J.log",
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"sampling/createMessage\"}",
    );
    let id = "shop-2J/ask-2J/sampling";
    for arguments in [
        &["add", "re\x1b[2Jpo", "\x1b[2J.yaml", "\x1b[2J.log"][..],
        &["plan", "set", id, "--note", "\x1b[2J"],
        &["add", "bad.yaml"],
        &["check", "re\x1b[2Jpo"],
        &["init", "re\x1b[2Jpo"],
        &["file", "write"],
        &["file", "status"],
        &["refresh"],
        &["list"],
        &["list", "sources"],
        &["list", "plans"],
        &["show", id],
        &["plan", "owners", id],
        &["history"],
        &["export", "markdown"],
        &["export", "csv"],
        &["export", "mermaid"],
        &["export", "minutes"],
        &["export", "guide"],
        &["remove", "re\x1b[2Jpo"],
    ] {
        let Ran { stdout, stderr, .. } = desk.run(arguments);
        let printed = stdout + &stderr;
        assert!(
            !printed.contains("has the id") && !printed.contains(['\x1b', '\u{9b}']),
            "{arguments:?}: {printed:?}"
        );
    }
}

#[test]
fn a_folder_whose_name_is_not_utf_8_is_named_and_stops_no_other() {
    let desk = with_shop();
    desk.write("cafe/server.py", &server("cafe", "ask", &["Draft"]));
    let odd = desk.path("repo").join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    std::fs::rename(desk.path("cafe"), odd).unwrap();
    desk.refused(&["add", "--each", "repo"], &["caf\u{fffd} is not UTF-8", "Rename it"]);
    assert_eq!(column(&desk.json(&["list", "uses"]), "server"), ["shop"]);
}

#[test]
fn the_number_of_threads_changes_no_word_about_many_repositories() {
    let desk = Desk::new();
    for index in 0..9 {
        let prompts = vec!["Draft"; 90 - index * 10];
        desk.write(&format!("all/{index}/server.py"), &server("shop", "ask", &prompts));
        desk.write(&format!("all/{index}/pyproject.toml"), "[project]\nname = 'shop'\n");
    }
    desk.tool("mkdir", &["all/2a", "all/7a"]);
    let said = ["1", "8"].map(|threads| {
        [&["add", "--each", "all"][..], &["list"], &["scan", "all/0", "all/8", "all/4"]].map(
            |arguments| {
                let mut command = desk.offramp(&[arguments, &["--db", threads]].concat());
                let Ran { code, stdout, stderr } =
                    Ran::of(command.env("RAYON_NUM_THREADS", threads));
                (code, stdout, stderr)
            },
        )
    });
    assert_eq!(said[0], said[1]);
    assert_says(&said[0][0].2, &["2a is empty", "7a is empty"]);
}
