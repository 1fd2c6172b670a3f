use std::collections::HashMap;

use crate::harness::{Desk, GAP, SUMMARISER, assert_says, column, server};

fn table(csv: &str) -> Vec<HashMap<String, String>> {
    let rows: Result<_, _> = csv::Reader::from_reader(csv.as_bytes()).into_deserialize().collect();
    rows.expect("a CSV table")
}

#[test]
fn there_is_one_ticket_a_plan_on_standard_output_or_in_a_file() {
    let desk = Desk::with_fleet();
    desk.refused(&["export", "csv"], &["no plan to export", "offramp plan set"]);
    desk.plan(GAP, "payments-team", &[]);
    desk.plan(SUMMARISER, "support-team", &[]);

    let rows = table(&desk.ok(&["export", "csv"]));
    let owners: Vec<_> = rows.iter().map(|row| (&*row["owner"], &*row["verdict"])).collect();
    assert_eq!(owners, [("payments-team", "Hold"), ("support-team", "Migrate")]);
    assert_says(&rows[0]["description"], &["books.py:25", "2099-03-31"]);

    assert_says(&desk.ok(&["export", "markdown", "plan-2", "--output", "t.md"]), &["1 ticket to"]);
    let written = std::fs::read_to_string(desk.path("t.md")).unwrap();
    assert_eq!(written, desk.ok(&["export", "markdown", SUMMARISER]));
    assert!(written.contains("support-team") && !written.contains("payments-team"));
}

#[test]
fn names_and_notes_stay_text() {
    let desk = Desk::new();
    desk.write("repo/server.py", &server("=1+1", "<img src=x onerror=alert(1)>", &["Draft"]));
    desk.ok(&["add", "repo"]);
    let id = &column(&desk.json(&["list", "uses"]), "id")[0];
    desk.plan(id, "@acme/経理", &["--note", "Agreed, \"soon\".\n/close\n# 決定 #12"]);

    let markdown = desk.ok(&["export", "markdown"]);
    assert_says(&markdown, &["`@acme/経理`", "`<img src=x onerror=alert(1)>`", "決定"]);
    for line in markdown.lines() {
        let outside_code = String::from_iter(line.split('`').step_by(2));
        let outside_code = outside_code.replace("<https://", "").replace("<br>", "");
        assert!(!outside_code.contains(['<', '@']) && !outside_code.contains("#12"), "{line}");
        assert!(!line.starts_with('/'), "{line}");
    }

    let csv = desk.ok(&["export", "csv"]);
    let row = &table(&csv)[0];
    assert!(csv.starts_with('\u{feff}'));
    assert_eq!((&*row["owner"], &*row["servers"]), ("'@acme/経理", "'=1+1"));
    assert!(row.values().all(|cell| !cell.starts_with(['=', '+', '-', '@'])), "{row:?}");
}

#[test]
fn an_export_never_overwrites_the_workspace_or_what_it_has_read() {
    let desk = Desk::with_fleet();
    desk.write("repo/server.py", &server("notes", "ask", &["Draft"]));
    desk.write("ours.yaml", "sampling_review: {server: vendor, request_key: ask}");
    desk.write("logs/monday.log", "");
    desk.ok(&["add", "repo", "ours.yaml", "--log", "logs"]);
    for file in ["repo/server.py", "./ours.yaml", "logs/monday.log"] {
        desk.refused(&["export", "guide", "--output", file], &["is read by this workspace"]);
    }
    desk.plan(GAP, "payments-team", &[]);
    desk.refused(&["export", "csv", "--output", "workspace.db"], &["is a database"]);
    desk.refused(
        &["export", "csv", "--output", "no/folder.csv"],
        &["cannot be written", "folder that exists"],
    );
    assert_eq!(desk.states(), ["present"]);
}

/// The keys in the descriptions of a CSV export, and its notices.
fn exported(desk: &Desk, arguments: &[&str]) -> (Vec<String>, String) {
    let ran = desk.run(&[&["export"], arguments].concat());
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    let keys =
        ran.stdout.lines().filter(|it| it.contains("Offramp plan:") || it.contains("Offramp key:"));
    let key =
        |line: &str| line.split(['`', '{', '}']).find(|it| it.starts_with('p')).map(str::to_owned);
    (keys.filter_map(key).collect(), ran.stderr)
}

#[test]
fn changed_never_makes_a_tracker_file_a_plan_twice() {
    let desk = Desk::with_fleet();
    let changed = |format| exported(&desk, &[format, "--changed", "--parent", "Leave sampling"]);
    desk.plan(GAP, "payments-team", &[]);
    exported(&desk, &["jira", "--dry-run"]);
    desk.refused(&["export", "jira", "--output", "no/folder.csv"], &["cannot be written"]);
    for format in ["jira", "csv"] {
        assert_eq!(changed(format).0[1..], ["plan-1"]);
        let (keys, notices) = changed(format);
        assert!(keys.is_empty() && notices.contains("Nothing is new"), "{keys:?}");
    }

    desk.plan(GAP, "ledger-team", &[]);
    desk.plan(SUMMARISER, "support-team", &[]);
    let (keys, notices) = changed("jira");
    assert_eq!(keys, ["plan-2"]);
    assert_says(&notices, &["Changed since the last export", "plan-1"]);
    assert_eq!(changed("csv").0[1..], ["plan-1", "plan-2"]);

    let (keys, notices) = exported(&desk, &["jira"]);
    assert_eq!(keys, ["plan-1", "plan-2"]);
    assert_says(&notices, &["--changed"]);
}

#[test]
fn moved_lines_are_no_change_and_a_removal_is_one() {
    let desk = Desk::new();
    let code = server("notes", "ask", &["Draft"]);
    desk.write("repo/server.py", &code);
    desk.ok(&["add", "repo"]);
    desk.plan("notes/ask/sampling", "notes-team", &[]);
    desk.ok(&["export", "markdown"]);
    for (code, keys) in [(format!("\n\n{code}"), 0), (server("notes", "ask", &[]), 1)] {
        desk.write("repo/server.py", &code);
        desk.ok(&["refresh"]);
        assert_eq!(exported(&desk, &["markdown", "--changed"]).0.len(), keys);
    }
    assert_says(&desk.ok(&["export", "markdown"]), &["Done, verified", "- [x] By 2099-03-31"]);
    let (keys, notices) = exported(&desk, &["gitlab"]);
    assert!(keys.is_empty() && notices.contains("Done, and left out: plan-1"));
}

#[test]
fn a_ticket_links_its_commit_and_lists_what_goes_with_the_call() {
    let desk = Desk::new();
    desk.write("repo/notes/server.py", &server("notes", "ask", &["Draft"]));
    desk.write("repo/notes/tests/test_ask.py", &server("fake", "ask", &["Draft"]));
    desk.write("repo/notes/tests/test_mock.py", "ctx.session.create_message = AsyncMock()\n");
    desk.write("repo/notes/README.md", "# Notes\n\nIt needs a client with MCP sampling.\n");
    desk.write("repo/notes/requirements.txt", "mcp>=1.10,<2\n");
    let remote = ["remote", "add", "origin", "git@gitlab.com:acme/tools.git"];
    for arguments in [&["init"][..], &remote, &["add", "."], &["commit", "-m", "Start"]] {
        desk.git(&[&["-C", "repo"], arguments].concat());
    }
    desk.ok(&["add", "repo/notes"]);
    desk.plan("notes/ask/sampling", "notes-team", &["--assignee", "@notes-dev"]);
    let commit = &column(&desk.json(&["list", "sources"]), "commit")[0];
    let link = |file: &str, line| {
        format!(
            "[`{file}:{line}`](https://gitlab.com/acme/tools/-/blob/{commit}/notes/{file}#L{line})"
        )
    };
    let lines = [
        format!("**Where:** {}", link("server.py", 8)),
        format!(
            "**Tests that use or mock it:** {}, {}\n",
            link("tests/test_ask.py", 8),
            link("tests/test_mock.py", 1)
        ),
        format!("**Pages that mention it:** {}", link("README.md", 3)),
        format!(
            "**SDK bound to raise afterwards:** `mcp >=1.10,<2` at {}",
            link("requirements.txt", 1)
        ),
        "\n/label ~offramp\n/assign @notes-dev\n".to_owned(),
    ];
    assert_says(
        &table(&desk.ok(&["export", "gitlab"]))[0]["description"],
        &lines.each_ref().map(|it| &**it),
    );

    assert!(
        desk.ok(&["export", "gitlab-url"])
            .starts_with("https://gitlab.com/acme/tools/-/issues/new?")
    );
    desk.refused(
        &["export", "github-url"],
        &["no repository with a remote on GitHub", "--repository"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn open_hands_each_address_to_the_browser_once() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::with_fleet();
    desk.plan(GAP, "payments-team", &[]);
    desk.write("bin/xdg-open", "#!/bin/sh\nprintf '%s\\n' \"$1\" >> opened\n");
    std::fs::set_permissions(desk.path("bin/xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    let arguments =
        ["export", "github-url", "--repository", "https://git.example.com/acme/tools", "--changed"];
    let address = desk.ok(&[&arguments[..], &["--dry-run"]].concat());
    for _ in 0..2 {
        let ran = desk.offramp(&arguments).arg("--open").env("PATH", desk.path("bin")).output();
        assert!(ran.unwrap().status.success());
    }
    assert_eq!(std::fs::read_to_string(desk.path("opened")).unwrap(), address);
}

#[test]
fn a_long_ticket_is_cut_to_its_receivers_limit_and_says_so() {
    let desk = Desk::with_fleet();
    let long = "経理の確認*".repeat(1_600);
    desk.plan(
        GAP,
        "payments-team",
        &["--note", &long, "--reason", &long, "--open-questions", &long],
    );
    let ran = desk.run(&["export", "jira"]);
    let description = &table(&ran.stdout)[0]["Description"];
    assert!(description.encode_utf16().count() <= 32_767);
    assert_says(description, &["payments-team", "h2. Done when", "offramp export markdown plan-1"]);
    assert_says(&ran.stderr, &["plan-1 was shortened"]);
}

#[test]
fn a_choice_that_would_do_nothing_is_refused() {
    let desk = Desk::with_fleet();
    desk.plan(GAP, "payments-team", &[]);
    desk.plan(SUMMARISER, "support-team", &[]);
    assert_eq!(exported(&desk, &["CSV", "--server", "Invoices"]).0, ["plan-1"]);
    desk.refused(&["export", "csv", "--server", "invoice"], &["No server is called invoice"]);
    desk.refused(&["export", "mermaid", "--changed"], &["--changed does not apply to mermaid"]);
    desk.refused(&["export", "sarif", GAP], &["An id does not apply"]);
}

#[test]
fn pictures_and_reports_take_a_plans_key_or_a_server() {
    let desk = Desk::with_fleet();
    desk.plan(GAP, "payments-team", &[]);
    for (format, start) in
        [("svg", "<svg"), ("html", "<html"), ("minutes", "# "), ("mermaid", "flowchart")]
    {
        for choice in [&["plan-1"][..], &["--server", "invoices"]] {
            let text = desk.ok(&[&["export", format], choice].concat());
            assert_says(&text, &[start, "analyze_invoice"]);
            assert!(text.len() < desk.ok(&["export", format]).len(), "{format}");
        }
    }
}

#[test]
fn an_exported_plan_file_passes_the_gate() {
    let desk = Desk::with_fleet();
    desk.write("repo/server.py", &server("notes", "ask", &["Draft"]));
    desk.ok(&["add", "repo"]);
    desk.plan("notes/ask/sampling", "notes-team", &["--ticket", "https://tracker.example.com/7"]);
    assert_eq!(desk.run(&["check", "repo"]).code, 1);
    desk.ok(&["export", "plan-file", "repo", "--output", "repo/offramp.yaml"]);
    desk.ok(&["check", "repo"]);
}

#[test]
fn a_title_names_the_tool_with_the_gap_and_not_its_helpers_other_callers() {
    let desk = Desk::new();
    let tool = |name: &str, then: &str| {
        format!(
            "@mcp.tool(annotations={{'readOnlyHint': True}})\nasync def {name}(ctx: Context):\n    \
             text = await ask(ctx)\n    {then}\n"
        )
    };
    let code = [
        "from mcp.server.fastmcp import Context, FastMCP\nimport os\nmcp = FastMCP('notes')\n\
         async def ask(ctx):\n    return (await ctx.session.create_message([], max_tokens=9)).content.text\n",
        &tool("draft", "return text"),
        &tool("tidy", "os.remove(text)"),
    ];
    desk.write("repo/server.py", &code.concat());
    desk.ok(&["add", "repo"]);
    let id = &column(&desk.json(&["list", "uses"]), "id")[0];
    desk.ok(&["plan", "set", id, "--replacement", "move_write"]);
    let phrases = ["# Move the write out of tidy (notes)", "A gap was found under tidy."];
    assert_says(&desk.ok(&["export", "markdown"]), &phrases);
}
