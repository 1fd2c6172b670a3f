//! Logs and hosts' settings, joined to the code.

use std::fs::File;

use serde_json::{Value, json};

use crate::harness::{Desk, assert_says, column, items};

const CAPTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../traffic/tests/captures");
const SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/recorder/peers/py_legacy");
const CANARY: &str = "CANARY-7f3a";
const GAP: &str = "py1-authority-gap.jsonl";

fn capture(name: &str) -> String {
    std::fs::read_to_string(format!("{CAPTURES}/{name}")).expect("a capture")
}

/// With the invoice server in `repository`, and `log` in `mcp.jsonl`.
fn desk_with(log: &str) -> Desk {
    let desk = Desk::new();
    desk.write("repository/server.py", &code());
    desk.write("mcp.jsonl", log);
    desk
}

fn code() -> String {
    std::fs::read_to_string(format!("{SERVER}/server.py")).expect("the server")
}

fn scan(log: &str) -> Value {
    desk_with(log).json(&["scan", "repository", "--log", "mcp.jsonl"])
}

fn findings<'a>(report: &'a Value, rule: &str) -> Vec<&'a Value> {
    let all = items(&report["findings"]).iter();
    all.filter(|it| it["rule"] == rule && it["origin"] == "analyze_invoice").collect()
}

fn gap(report: &Value) -> &Value {
    let [only] = findings(report, "read-only-reaches-write")[..] else { panic!("{report:#}") };
    only
}

fn only_in_traffic(report: &Value) -> Vec<Value> {
    let uses = items(&report["uses"]).iter().filter(|it| it["evidence"] == "traffic");
    uses.map(|it| json!([it["server"], it["feature"], it["origins"]])).collect()
}

fn calls(report: &Value) -> u64 {
    items(&report["operations"]).iter().filter_map(|it| it["count"].as_u64()).sum()
}

#[test]
fn one_gap_carries_the_writing_line_and_the_record_that_shows_it_ran() {
    let report = scan(&capture(GAP));
    let (gap, code) = (gap(&report), code());
    let [write, record] = items(&gap["evidence"]) else { panic!("{gap:#}") };
    let line = write["line"].as_u64().expect("a line") as usize;
    assert_says(code.lines().nth(line - 1).expect("that line"), &["archived.txt"]);
    assert_eq!((&record["file"], &record["line"]), (&json!("mcp.jsonl"), &json!(9)));
    assert_eq!(gap["confidence"], "observed");
    assert_eq!(only_in_traffic(&report), [] as [Value; 0]);
}

#[test]
fn a_tool_that_was_picked_and_blocked_is_not_said_to_have_run() {
    let report = scan(&capture("py1-executor-denied.jsonl"));
    let labels: Vec<_> =
        items(&gap(&report)["path"]).iter().filter_map(|it| it["seen"]["label"].as_str()).collect();
    assert_eq!(labels, ["called once", "sampled in 1 call", "picked in 1 call"]);
    assert_eq!(gap(&report)["confidence"], "traced");
}

#[test]
fn traffic_with_no_origin_raises_no_confidence_and_is_no_new_use() {
    for name in ["docker-json-file.log", "py1-concurrent.jsonl"] {
        let desk = desk_with(&capture(name));
        let report = desk.json(&["scan", "repository", "--log", "mcp.jsonl"]);
        assert_eq!(
            (&gap(&report)["confidence"], only_in_traffic(&report)),
            (&json!("traced"), vec![]),
            "{name}"
        );
        desk.ok(&["add", "repository", "mcp.jsonl"]);
        assert_says(
            &desk.ok(&["show", gap(&report)["id"].as_str().expect("an id")]),
            &["Perhaps in traffic"],
        );
    }
}

#[test]
fn traffic_that_no_code_explains_is_a_use_of_its_own() {
    let own = |origin| vec![json!(["invoices-py-legacy", "sampling", [origin]])];
    let from_a_plain_tool = capture(GAP).replace(
        r#"{"name":"analyze_invoice","arguments""#,
        r#"{"name":"get_invoice","arguments""#,
    );
    assert_eq!(only_in_traffic(&scan(&from_a_plain_tool)), own("get_invoice"));
    let with_more_context = capture("py1-summary.jsonl").replace("thisServer", "allServers");
    assert_eq!(only_in_traffic(&scan(&with_more_context)), own("summarize_invoice"));
    let roots = capture(GAP) + r#"{"jsonrpc":"2.0","id":7,"method":"roots/list"}"#;
    assert_eq!(only_in_traffic(&scan(&roots)), [json!(["invoices-py-legacy", "roots", []])]);
}

#[test]
fn from_a_log_alone_an_effect_is_unknown_unless_the_tool_says_it_writes() {
    let alone = |log: &str| desk_with(log).json(&["scan", "--log", "mcp.jsonl"]);
    assert_eq!(findings(&alone(&capture(GAP)), "nested-executor-unknown").len(), 2);
    let annotated = capture(GAP).replace(
        r#""description":"Move the"#,
        r#""annotations":{"readOnlyHint":false},"description":"Move the"#,
    );
    assert_eq!(gap(&alone(&annotated))["confidence"], "observed");
    let structured = alone(&capture("fastmcp-structured-output.jsonl"));
    assert_eq!(column(&structured["findings"], "rule"), ["blocks-upgrade"]);
}

#[test]
fn a_nested_tool_that_only_the_log_shows_joins_the_codes_generation() {
    let report = scan(&capture(GAP).replace("lookup_vendor", "email_vendor"));
    let [unknown] = findings(&report, "nested-executor-unknown")[..] else { panic!("{report:#}") };
    let in_code: Vec<_> =
        items(&unknown["path"]).iter().map(|step| step["in_code"] == true).collect();
    assert_eq!(in_code, [true, true, true, false, false]);
}

#[test]
fn a_log_that_is_added_twice_copied_or_grown_counts_nothing_twice() {
    let desk = desk_with(&capture(GAP));
    let ran = || {
        let report = json!({"findings": desk.json(&["list", "findings"])});
        items(&gap(&report)["path"]).last().expect("an executor")["seen"]["count"].clone()
    };
    desk.write("logs/copy.jsonl", &capture(GAP));
    desk.ok(&["add", "repository", "mcp.jsonl"]);
    assert_says(
        &desk.ok(&["add", "mcp.jsonl", "logs/copy.jsonl", "--log", "logs"]),
        &["is not counted again"],
    );
    assert_eq!(ran(), 1);
    desk.write("mcp.jsonl", &capture(GAP).repeat(3));
    desk.ok(&["add", "mcp.jsonl"]);
    assert_eq!(ran(), 3);
    desk.write("logs/copy.jsonl", &capture(GAP).repeat(4));
    desk.ok(&["refresh"]);
    assert_eq!(ran(), 4);
}

/// The capture as one run of the server, each line stamped `wrap`'s way at `time`.
fn stamped(time: &str, wrap: fn(String, &str) -> String) -> String {
    capture(GAP).lines().map(|line| wrap(format!("2027-01-02T{time}Z"), line) + "\n").collect()
}

fn in_text(time: String, line: &str) -> String {
    format!("{time} {line}")
}

#[test]
fn a_rotated_log_keeps_what_it_showed_and_counts_it_once() {
    let runs = ["09:00:00", "10:00:00", "11:00:00", "12:00:00"].map(|it| stamped(it, in_text));
    let desk = desk_with("");
    let refreshed = |file: &str, text: &str| {
        desk.write(file, text);
        desk.ok(&["refresh"]);
        let report = json!({"findings": desk.json(&["list", "findings"])});
        items(&gap(&report)["path"]).last().expect("an executor")["seen"]["count"].clone()
    };
    desk.write("logs/mcp.log", &runs[0]);
    desk.ok(&["add", "repository", "--log", "logs"]);
    desk.write("logs/mcp.log", "");
    assert_says(&desk.ok(&["refresh"]), &["mcp.log held before", "still counts"]);
    assert_eq!(refreshed("logs/mcp.log", &runs[1]), 2);
    assert_eq!(refreshed("logs/mcp.log.1", &runs[0]), 2);
    assert_eq!(refreshed("logs/mcp.log", &runs[1..3].concat()), 3);
    // An export of the last two hours overlaps the one before, so only the newer one counts.
    assert_eq!(refreshed("logs/mcp.log", &runs[2..].concat()), 3);
}

#[test]
fn two_views_of_one_conversation_count_once_and_two_conversations_twice() {
    let in_container = |time, line: &str| format!("{time} stdout F {line}");
    let desk = Desk::new();
    desk.write("logs/host.log", &stamped("09:00:00.00", in_text));
    for (other, expected) in [
        (stamped("09:00:00.01", in_container), 1),
        (stamped("09:00:01.00", in_container), 2),
        (stamped("09:00:00.01", in_text), 2),
    ] {
        desk.write("logs/other.log", &other);
        assert_eq!(calls(&desk.json(&["scan", "--log", "logs"])), expected);
    }
}

#[test]
fn claude_desktops_combined_log_counts_only_what_no_other_file_holds() {
    let (desk, own) = (Desk::new(), capture("claude-desktop-full.log"));
    desk.write("logs/mcp-server-invoices.log", &own);
    desk.write("logs/mcp.log", &(own.replace("[invoices]", "[other]") + &own));
    assert_eq!(calls(&desk.json(&["scan", "--log", "logs"])), 2);
}

#[test]
fn standard_input_is_a_log_that_outlives_a_refresh() {
    let desk = Desk::new();
    for name in [GAP, GAP, "py1-summary.jsonl"] {
        let log = File::open(format!("{CAPTURES}/{name}")).expect("a capture");
        assert!(
            desk.offramp(&["add", "--log", "-"])
                .stdin(log)
                .output()
                .expect("the binary")
                .status
                .success()
        );
    }
    desk.ok(&["refresh"]);
    assert_eq!(column(&desk.json(&["list", "sources"]), "name"), ["standard input"; 2]);
    assert_eq!(items(&desk.json(&["list", "uses"])).len(), 2);
}

#[test]
fn two_names_are_linked_and_a_plan_follows_its_traffic_to_the_code() {
    let desk = desk_with(&capture("py1-summary.jsonl").replace("invoices-py-legacy", "billing"));
    let scanned =
        |more: &[&str]| desk.json(&[&["scan", "repository", "--log", "mcp.jsonl"], more].concat());
    assert_eq!(only_in_traffic(&scanned(&[])).len(), 1);
    assert_eq!(only_in_traffic(&scanned(&["--link", "billing=invoices-py-legacy"])).len(), 0);

    assert_says(&desk.ok(&["add", "repository", "mcp.jsonl"]), &["No code of this name"]);
    desk.plan("billing/summarize_invoice/sampling", "payments-team", &[]);
    desk.refused(
        &["link", "billing", "invoice"],
        &["is called invoice.", "Choose from invoices-py-legacy"],
    );
    desk.ok(&["link", "Billing", "invoices-py-legacy"]);
    let covered = desk.json(&["list", "plans"])[0]["covers"][0].clone();
    assert_says(covered["id"].as_str().expect("an id"), &["invoices-py-legacy/summarize_invoice"]);
    assert_eq!(covered["state"], "present");
    assert_says(&desk.ok(&["list", "sources"]), &["Linked to invoices-py-legacy"]);

    desk.ok(&["unlink", "billing"]);
    assert_says(&desk.ok(&["list"]), &["only in traffic"]);
    desk.refused(&["unlink", "billing"], &["is not linked"]);
}

#[test]
fn a_shared_name_is_settled_by_tools_or_else_left_open() {
    let desk = desk_with(&capture(GAP));
    desk.write(
        "other/server.py",
        &crate::harness::server("invoices-py-legacy", "unrelated", &["a"]),
    );
    desk.write("twin/server.py", &code());
    let scanned = |folders: &[&str]| desk.ok(&[&["scan", "--log", "mcp.jsonl"], folders].concat());
    assert_says(
        &scanned(&["other", "repository"]),
        &["Matched to invoices-py-legacy in repository"],
    );
    assert_says(&scanned(&["other"]), &["has other tools"]);
    assert_says(&scanned(&["repository", "twin"]), &["Several servers in the code have this name"]);
    let linked =
        scanned(&["repository", "twin", "--link", "invoices-py-legacy=invoices-py-legacy@twin"]);
    assert_says(&linked, &["Linked to invoices-py-legacy in twin"]);
}

#[test]
fn a_hint_that_only_the_log_has_is_pointed_out() {
    let desk =
        desk_with(&capture(GAP).replace(r#""readOnlyHint":false"#, r#""readOnlyHint":true"#));
    assert_says(
        &desk.ok(&["scan", "repository", "mcp.jsonl"]),
        &["lists reconcile_invoice as read-only"],
    );
}

#[test]
fn settings_say_what_runs_unasked_and_a_log_explains_the_hosts_name() {
    let desk = desk_with(&capture("claude-desktop-full.log"));
    let grant = json!({"chat.mcp.serverSampling": {"x/.vscode/mcp.json: invoices": {"allowedDuringChat": true}}});
    desk.write("repository/.vscode/settings.json", &grant.to_string());
    desk.write("claude.json", r#"{"permissions": {"allow": ["mcp__invoices"], "ask": ["mcp__invoices__review_invoice"]}}"#);
    desk.write("codex.toml", "[mcp_servers.invoices]\nenabled_tools = ['analyze_invoice']\ndefault_tools_approval_mode = 'writes'");
    let inputs = ["repository", "mcp.jsonl", "claude.json", "--config", "codex.toml"];
    let report = desk.json(&[&["scan"], &inputs[..]].concat());
    assert_eq!(
        column(&gap(&report)["evidence"], "file"),
        ["server.py", "mcp.jsonl", "claude.json", "codex.toml"]
    );

    desk.ok(&[&["add"], &inputs[..]].concat());
    assert_says(
        &desk.ok(&["show", report["uses"][0]["id"].as_str().expect("an id")]),
        &[
            "VS Code lets this server sample with no review (.vscode/settings.json:1)",
            "Claude Code runs analyze_invoice and reconcile_invoice without approval (claude.json:1)",
            "Claude Code asks before it runs review_invoice",
            "Codex runs analyze_invoice without approval on the word of a read-only hint",
            "Codex does not offer review_invoice",
        ],
    );
    desk.write("broken.json", "{\n\"mcpServers\": ]");
    desk.refused(&["add", "--config", "broken.json"], &["broken.json", "line 2", "Correct it"]);
}

#[test]
fn no_content_reaches_the_database_a_report_or_an_export() {
    let desk = desk_with("");
    let secrets = json!({"mcpServers": {"invoices-py-legacy": {"url": CANARY, "args": [CANARY], "env": {"KEY": CANARY}, "trust": true}}});
    desk.write("repository/.mcp.json", &secrets.to_string());
    let inputs = ["repository", "--log", CAPTURES, "--config", "repository/.mcp.json"];
    let mut outputs = vec![
        desk.ok(&[&["add"], &inputs[..]].concat()),
        desk.ok(&[&["scan"], &inputs[..]].concat()),
    ];
    outputs.push(desk.json(&[&["scan"], &inputs[..]].concat()).to_string());
    for id in column(&desk.json(&["list", "uses"]), "id") {
        outputs.extend([desk.plan(&id, "payments-team", &[]), desk.ok(&["show", &id])]);
    }
    outputs.extend(["markdown", "csv"].map(|format| desk.ok(&["export", format])));
    for file in ["workspace.db", "workspace.db-wal"] {
        outputs.push(
            String::from_utf8_lossy(&std::fs::read(desk.path(file)).unwrap_or_default())
                .into_owned(),
        );
    }
    assert!(outputs.iter().filter(|output| output.contains("canned-model-1")).count() >= 4);
    assert!(outputs.iter().all(|output| !output.contains(CANARY) && !output.contains("INV-1042")));
}
