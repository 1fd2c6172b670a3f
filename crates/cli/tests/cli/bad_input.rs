use serde_json::{Value, json};

use crate::harness::{Desk, GAP, assert_says, column, server};

#[test]
fn a_path_that_cannot_be_read_is_refused_and_nothing_is_added_or_lost() {
    let desk = Desk::with_fleet();
    desk.plan(GAP, "payments-team", &[]);
    let before = desk.json(&["list", "sources"]);
    desk.write("good/server.py", &server("shop", "ask", &["Draft"]));
    std::fs::create_dir(desk.path("empty")).unwrap();
    for command in ["scan", "add"] {
        desk.refused(&[command, "good", "missing"], &["missing does not exist", "Check the path"]);
        desk.refused(&[command, "good", "empty"], &["empty is empty", "Choose the folder"]);
        desk.refused(&[command, "--log", "empty"], &["empty is empty", "holds the logs"]);
        desk.refused(&[command, "--each", "good/server.py"], &["is a file", "folder above"]);
        desk.refused(&[command, "good/server.py"], &["is source code", "repository's folder"]);
    }
    desk.refused(&["remove", "good"], &["No source", "offramp list sources"]);
    assert_eq!(desk.json(&["list", "sources"]), before);
    assert_eq!(desk.states(), ["present"]);
}

#[test]
fn a_folder_with_no_mcp_code_says_so_in_either_format() {
    let desk = Desk::new();
    desk.write("repo/main.py", "print('hello')\n");
    let phrases = ["No MCP server", "Check that this is the folder"];
    assert_says(&desk.ok(&["scan", "repo"]), &phrases);
    assert_says(&desk.run(&["scan", "repo", "--format", "json"]).stderr, &phrases);
}

#[test]
fn a_file_that_cannot_be_analysed_is_named_and_the_rest_is_still_reported() {
    let start = "import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';\n\
        const server = new McpServer({ name: 'other' });\n";
    let cases = [
        (format!("{start}const = ;\n"), "syntax_error"),
        (format!("{start}const a = {}b;\n", "!".repeat(3_000_000)), "too_deep"),
    ];
    for (text, reason) in cases {
        let desk = Desk::new();
        desk.write("repo/server.py", &server("shop", "ask", &["Draft"]));
        desk.write("repo/other.ts", &text);
        let ran = desk.run(&["scan", "repo", "--format", "json"]);
        let report: Value = serde_json::from_str(&ran.stdout).unwrap();
        let skipped = &report["coverage"]["repositories"][0]["skipped"];
        assert_eq!((ran.code, column(skipped, "reason")), (3, vec![reason.to_owned()]));
        assert_eq!(column(&report["uses"], "server"), ["shop"]);

        let ran = desk.run(&["add", "repo"]);
        assert_eq!(ran.code, 3);
        assert_says(&ran.stdout, &["other.ts", &column(skipped, "message")[0], "incomplete"]);
    }
}

#[test]
fn a_wrong_field_is_named_and_the_plan_stays_as_it_was() {
    let desk = Desk::with_fleet();
    desk.plan(GAP, "payments-team", &[]);
    let before = desk.json(&["list", "plans"]);
    let set = |[id, owner, date, replacement, ticket]: [&str; 5], phrases: &[&str]| {
        let terms = ["--owner", owner, "--remove-by", date, "--replacement", replacement];
        desk.refused(&[&["plan", "set", id, "--ticket", ticket], &terms[..]].concat(), phrases);
    };
    set([GAP, "x", "2027-02-30", "delete", ""], &["February 2027 has 28 days", "to 2027-02-28"]);
    set([GAP, "x", "03/04/2027", "delete", ""], &["ambiguous", "2027-04-03 or 2027-03-04"]);
    set([GAP, " ", "2027-03-31", "delete", ""], &["owner is empty"]);
    set([GAP, "x", "2027-03-31", "rewrite", ""], &["rewrite is not a replacement", "host_owned"]);
    set([GAP, "x", "2027-03-31", "delete", "javascript:alert(1)"], &["not a web address"]);
    set(["analyze_invoice", "x", "2027-03-31", "delete", ""], &["has the id analyze_invoice", GAP]);
    assert_eq!(desk.json(&["list", "plans"]), before);
}

#[test]
fn a_damaged_workspace_is_named_and_left_alone() {
    let desk = Desk::new();
    let notes = "These are somebody's notes, and no database.";
    desk.write("workspace.db", notes);
    desk.refused(&["list"], &["workspace.db", "not a database", "Restore a backup"]);
    assert_eq!(std::fs::read_to_string(desk.path("workspace.db")).unwrap(), notes);
}

#[test]
fn an_empty_workspace_says_how_to_begin() {
    let desk = Desk::new();
    for command in [&["list"][..], &["refresh"], &["list", "sources"]] {
        assert_says(&desk.ok(command), &["Add a repository"]);
    }
    assert_eq!(desk.json(&["list", "uses"]), json!([]));
}

#[test]
fn a_repository_that_is_given_twice_brings_its_plans_once() {
    let desk = Desk::new();
    desk.write("repo/server.py", &server("shop", "ask", &["Draft"]));
    desk.init();
    assert_says(&desk.ok(&["add", "repo", "./repo/"]), &["Added repo."]);
    assert_eq!(desk.states(), ["present"]);
}

#[test]
fn a_statement_about_an_id_that_is_not_there_is_told_by_that_id() {
    let desk = Desk::new();
    desk.write("repo/server.py", &server("shop", "ask", &[]));
    desk.write(
        "repo/offramp.yaml",
        "acceptances: [{about: shop/peek/gap, until: 2099-01-31, why: A cache}]\n\
         corrections: [{about: shop/look, claim: {kind: read_only}, why: Agreed}]\n",
    );
    let said = ["shop/peek/gap is accepted until", "shop/look is meant to", "no one thing"];
    assert_says(&desk.ok(&["check", "repo"]), &said);
    assert_says(&desk.ok(&["add", "repo"]), &["the acceptance of shop/peek/gap until"]);
}

#[test]
fn the_gate_does_not_take_the_folder_at_hand_for_the_example() {
    let desk = Desk::new();
    for command in ["init", "check"] {
        desk.refused(&[command, "--example"], &["has no example", "Leave out --example"]);
    }
}

#[test]
fn a_source_that_cannot_be_refreshed_gets_the_advice_for_its_own_fault() {
    let desk = Desk::with_shop();
    desk.write("more/server.py", &server("more", "ask", &["Draft"]));
    desk.write("both.json", &desk.ok(&["scan", "repo", "more", "--format", "json"]));
    desk.ok(&["add", "both.json"]);
    desk.write("more/server.py", &server("more", "ask", &["Draft", "Polish"]));
    desk.write("both.json", &desk.ok(&["scan", "more", "--format", "json"]));
    desk.refused(&["refresh"], &["no longer holds repo", "keeps its earlier facts", "remove it"]);
    assert_eq!(column(&desk.json(&["list", "uses"]), "server"), ["more", "more", "shop"]);
}
