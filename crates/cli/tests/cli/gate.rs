//! `check` and `init`.

use serde_json::Value;

use crate::harness::{
    Desk, EXAMPLES, SAMPLED, TICKET, assert_says, column, gap, items, server, tool,
};

const FILE: &str = "repo/offramp.yaml";

fn passes(desk: &Desk) {
    assert_eq!(desk.gate(&[]), (0, vec![]));
}

fn fails(desk: &Desk, check: &str) {
    assert_eq!(desk.gate(&[]), (1, vec![check.to_owned()]));
}

fn green(code: &str) -> Desk {
    let desk = Desk::new();
    desk.write("repo/server.py", code);
    desk.init();
    passes(&desk);
    desk
}

#[test]
fn one_migration_from_init_to_a_call_that_returns() {
    let desk = Desk::new();
    let start = server("shop", "ask", &["Draft"]);
    desk.write("repo/server.py", &start);
    desk.commit();
    fails(&desk, "unplanned-use");
    desk.init();
    desk.commit();
    passes(&desk);
    assert!(!desk.path("workspace.db").exists());

    // A new call fails the gate, and is not to be adopted.
    desk.write("repo/server.py", &(start.clone() + &tool("digest")));
    desk.commit();
    assert_says(
        &desk.run(&["check", "repo"]).stdout,
        &["server.py:14", "digest relies on Sampling"],
    );
    desk.ok(&["add", "repo"]);
    assert_eq!(column(&desk.json(&["list"]), "verdict"), ["do_not_adopt", "migrate"]);

    // A plan passes it, once it is in the repository.
    let terms = ["--owner", "support-team", "--remove-by", "2098-06-30", "--ticket", TICKET];
    desk.ok(&[&["plan", "set", "shop/digest/sampling"], &terms[..]].concat());
    fails(&desk, "unplanned-use");
    desk.ok(&["file", "write"]);
    desk.commit();
    passes(&desk);
    assert_eq!(column(&desk.json(&["list"]), "verdict"), ["migrate"; 2]);

    // The file is renamed and the function moves to another. The plan follows.
    desk.git(&["-C", "repo", "mv", "server.py", "main.py"]);
    let helper = tool("digest").replace("@mcp.tool()\nasync def digest", "async def summarise");
    desk.write("repo/summaries.py", &format!("from mcp.server.fastmcp import Context{helper}"));
    let caller = "from summaries import summarise\n@mcp.tool()\nasync def digest(ctx: Context):\n";
    let moved = format!("{start}{caller}    await summarise(ctx)\n");
    desk.write("repo/main.py", &moved);
    desk.commit();
    assert_eq!(desk.gate(&[]), (0, vec!["stale-entry".to_owned(); 2]));
    assert_says(&desk.ok(&["refresh"]), &["plan-2", "to summarise in summaries.py"]);
    assert_eq!(desk.states(), ["moved"; 2]);
    desk.ok(&["file", "write"]);
    desk.commit();
    passes(&desk);

    // The date passes.
    assert_eq!(desk.gate(&["--today", "2098-06-30"]), (0, vec![]));
    assert_eq!(desk.gate(&["--today", "2098-07-01"]), (1, vec!["expired-plan".to_owned()]));

    // The call is removed.
    desk.write("repo/main.py", &start);
    desk.git(&["-C", "repo", "rm", "summaries.py"]);
    let removal = desk.commit();
    assert_eq!(desk.gate(&["--today", "2098-07-01"]), (0, vec!["stale-entry".to_owned()]));
    assert_says(&desk.ok(&["refresh"]), &[&format!("at commit {} no longer finds", &removal[..7])]);
    assert_eq!(desk.plans("state"), ["open", "verified"]);
    desk.ok(&["file", "write"]);
    desk.commit();
    passes(&desk);

    // It returns.
    desk.git(&["-C", "repo", "revert", "--no-edit", &removal]);
    fails(&desk, "unplanned-use");
    assert_says(&desk.ok(&["refresh"]), &["came back", "open again"]);
    assert_eq!(
        [desk.plans("key"), desk.plans("state")],
        [["plan-2", "plan-1"], ["reopened", "open"]]
    );
    let story = column(&desk.json(&["history", "plan-2"]), "sentence");
    for (sentence, phrase) in
        story.iter().zip(["came back", "no longer finds", "has moved", "Made"])
    {
        assert_says(sentence, &[phrase]);
    }
    assert_eq!(story.len(), 4);
}

#[test]
fn init_covers_the_gaps_that_are_there_and_no_later_one() {
    let sound = gap(SAMPLED).replace("os.remove", "print");
    let desk = green(&sound);
    desk.write("repo/server.py", &gap(SAMPLED));
    fails(&desk, "new-finding");
    desk.refused(&["init", "repo"], &["--owner, --remove-by and --ticket"]);
    desk.init();
    passes(&desk);

    let writer = "@mcp.tool(annotations={'readOnlyHint': True})\ndef look():\n    os.remove('a')\n";
    desk.write("repo/server.py", &(gap(SAMPLED) + writer));
    fails(&desk, "new-finding");
    desk.init();
    passes(&desk);
}

#[test]
fn a_new_tool_that_calls_a_planned_helper_fails() {
    let caller =
        |name| format!("@mcp.tool()\nasync def {name}(ctx: Context):\n    await ask(ctx)\n");
    let code = server("shop", "ask", &["Draft"]) + &caller("polish");
    let desk = green(&code);
    desk.write("repo/server.py", &(code + &caller("newcomer")));
    fails(&desk, "unplanned-use");
    assert_says(
        &desk.run(&["check", "repo"]).stdout,
        &["newcomer relies on Sampling through the shared ask"],
    );
}

#[test]
fn a_tool_that_replaces_a_helpers_only_caller_fails_and_a_renamed_one_passes() {
    let helper = tool("helper").replace("@mcp.tool()\n", "");
    let code = |tool: &str| {
        format!("{}{helper}@mcp.tool()\nasync def {tool}\n", server("shop", "ask", &[]))
    };
    let old = "polish(ctx: Context):\n    return await helper(ctx)";
    let desk = green(&code(old));
    desk.ok(&["add", "repo"]);
    desk.write(
        "repo/server.py",
        &code("triage(ticket: str, ctx: Context):\n    print(await helper(ctx))"),
    );
    fails(&desk, "ambiguous-plan");
    desk.ok(&["refresh"]);
    assert_eq!(desk.states(), ["ambiguous"]);

    desk.write("repo/server.py", &code(&old.replace("polish(", "shine(\n    ")));
    assert_eq!(desk.gate(&[]), (0, vec!["stale-entry".to_owned()]));
    desk.ok(&["refresh"]);
    assert_eq!(desk.states(), ["moved"]);
}

#[test]
fn an_inserted_call_or_copy_inherits_no_plan() {
    for (prompts, check) in
        [(["New", "Draft"], "unplanned-use"), (["Draft", "Draft"], "ambiguous-plan")]
    {
        let desk = green(&server("shop", "ask", &["Draft"]));
        desk.write("repo/server.py", &server("shop", "ask", &prompts));
        fails(&desk, check);
        desk.init();
        passes(&desk);
    }
}

#[test]
fn tests_examples_and_log_messages_are_free_unless_the_policy_says_otherwise() {
    let desk = Desk::new();
    let code = server("shop", "ask", &[]).replace("return \"done\"", "await ctx.info('done')");
    desk.write("repo/server.py", &code);
    desk.write("repo/tests/test_ask.py", &server("probe", "ask", &["Draft"]));
    desk.write("repo/examples/demo.py", &server("demo", "ask", &["Draft"]));
    passes(&desk);
    desk.write(FILE, "gate:\n  forbidden_new_features: [Logging]\n");
    fails(&desk, "unplanned-use");
    desk.write(FILE, "gate:\n  forbidden_new_findings: [read-only-reaches-rite]\n");
    fails(&desk, "unknown-rule");

    desk.write(FILE, "");
    desk.write("repo/server.py", &code.replace("ctx.info('done')", "ctx.session.list_roots()"));
    fails(&desk, "unplanned-use");
    let handler = "from mcp.server import Server\napp = Server('shop')\n@app.set_logging_level()\nasync def level(it):\n    pass\n";
    desk.write("repo/server.py", handler);
    fails(&desk, "unplanned-use");
}

#[test]
fn a_plan_written_by_hand_passes_once_it_has_an_owner_a_date_and_a_ticket() {
    let desk = Desk::new();
    desk.write("repo/server.py", &server("shop", "ask", &["Draft"]));
    desk.write(FILE, "plans:\n  - covers: [shop/ask/sampling]\n    owner:\n");
    let ran = desk.run(&["check", "repo"]);
    assert_says(&ran.stdout, &["offramp.yaml:2", "lacks `owner`, `remove_by` and `ticket`"]);
    desk.replace(
        FILE,
        "owner:",
        &format!("owner: shop-team\n    remove_by: 1 May 2099\n    ticket: {TICKET}"),
    );
    passes(&desk);
    desk.replace(FILE, "shop/ask", "shop/aks");
    assert_eq!(desk.gate(&[]), (1, vec!["unplanned-use".to_owned(), "stale-entry".to_owned()]));
}

#[test]
fn an_acceptance_lets_a_gap_pass_until_its_last_day() {
    let desk = Desk::new();
    desk.write("repo/server.py", &gap("None").replace("answer.content.text", "'cache'"));
    fails(&desk, "new-finding");
    let about = "shop/peek/read-only-reaches-write";
    desk.write(
        FILE,
        &format!("acceptances:\n  - about: {about}\n    until: 2099-01-31\n    why: A cache\n"),
    );
    passes(&desk);
    assert_eq!(desk.gate(&["--today", "2099-02-01"]), (1, vec!["expired-acceptance".to_owned()]));
}

#[test]
fn an_incomplete_scan_never_passes_and_an_exclusion_is_shown_with_its_reason() {
    let desk = green(&server("shop", "ask", &["Draft"]));
    desk.write("repo/old/broken.py", "from mcp.server.fastmcp import FastMCP\ndef broken(:\n");
    assert_eq!(desk.gate(&[]), (3, vec![]));
    assert_says(&desk.run(&["check", "repo"]).stdout, &["old/broken.py", "no pass"]);
    let exclusion = "analysis:\n  exclude:\n    - path: old/\n      reason: Never deployed\n";
    desk.write(FILE, &(desk.read(FILE) + exclusion));
    assert_says(&desk.ok(&["check", "repo"]), &["Never deployed", "The gate passes"]);
}

#[test]
fn each_failure_says_where_why_and_how_to_mend_it_also_in_sarif() {
    let (desk, invoices) = (Desk::new(), format!("{EXAMPLES}/invoices"));
    insta::assert_snapshot!(desk.run(&["check", &invoices]).stdout);
    let ran = desk.run(&["check", &invoices, "--format", "sarif"]);
    let results = &serde_json::from_str::<Value>(&ran.stdout).unwrap()["runs"][0]["results"];
    assert_eq!(column(results, "ruleId"), ["read-only-reaches-write", "unplanned-use"]);
    assert!(
        items(results).iter().all(|it| it["level"] == "error" && it["codeFlows"][0].is_object())
    );
    assert_eq!(ran.code, 1);
    assert_says(&ran.stderr, &["The gate fails"]);
}

#[test]
fn the_published_schema_is_the_one_that_the_command_prints() {
    let published = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/offramp.schema.json");
    let message = "run `offramp schema > docs/offramp.schema.json`";
    assert!(
        std::fs::read_to_string(published).unwrap() == Desk::new().ok(&["schema"]),
        "{message}"
    );
}

#[test]
fn a_known_gap_that_gains_another_kind_of_write_is_new() {
    let desk = green(&gap(SAMPLED));
    desk.write("repo/server.py", &(gap(SAMPLED) + "    os.rmdir(answer.content.text)\n"));
    fails(&desk, "new-finding");
    assert_says(&desk.run(&["check", "repo"]).stdout, &["knows the gap, but not", "rmdir"]);
    desk.init();
    passes(&desk);
}

#[test]
fn neither_an_exclusion_nor_the_word_done_nor_another_folder_hides_a_plan() {
    let desk = green(&server("shop", "ask", &["Draft"]));
    desk.replace(FILE, "    owner:", "    done: true\n    owner:");
    assert_says(&desk.ok(&["check", "repo"]), &["marked as done, and its code is still there"]);
    desk.write(
        FILE,
        &(desk.read(FILE) + "analysis: {exclude: [{path: server.py, reason: Old}]}\n"),
    );
    assert_eq!(desk.gate(&["--today", "2099-04-01"]).1[0], "expired-plan");
    desk.write("repo/docs/a.md", "Shop");
    desk.commit();
    desk.refused(&["check", "repo/docs"], &["above it has"]);
}
