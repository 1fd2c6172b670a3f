//! What a refresh settles, and what it never does.

use crate::harness::{ASK, Desk, PROVIDED, SAMPLED, assert_says, gap, server, tool};

fn planned() -> Desk {
    let desk = Desk::with_shop();
    desk.plan(ASK, "payments-team", &[]);
    desk
}

fn refreshed(desk: &Desk) -> [String; 2] {
    desk.run(&["refresh"]);
    [desk.plans("state").concat(), desk.states().concat()]
}

fn with_gap(answer: &str, id: &str, replacement: &str) -> Desk {
    let desk = Desk::new();
    desk.write("repo/server.py", &gap(answer));
    desk.ok(&["add", "repo"]);
    desk.ok(&["plan", "set", id, "--replacement", replacement]);
    desk
}

#[test]
fn a_removal_is_verified_only_once_it_is_committed() {
    let desk = planned();
    desk.write("repo/server.py", &server("shop", "ask", &[]));
    assert_eq!(refreshed(&desk), ["open", "uncommitted"]);
    desk.write("repo/README.md", "Shop");
    let commit = desk.commit();
    desk.write("repo/README.md", "What is not code may stay uncommitted.");
    assert_eq!(refreshed(&desk), ["verified", "removed"]);

    desk.commit();
    desk.write("repo/server.py", "from mcp.server.fastmcp import FastMCP\ndef broken(:\n");
    assert_eq!(refreshed(&desk), ["verified", "removed"]);
    assert_eq!(desk.json(&["list", "plans"])[0]["covers"][0]["verified_at"], *commit);
}

#[test]
fn another_branch_neither_closes_a_plan_nor_reopens_it() {
    let desk = planned();
    desk.git(&["-C", "repo", "branch", "old"]);
    desk.switch(&["--create", "removal"]);
    desk.write("repo/server.py", &server("shop", "ask", &[]));
    desk.commit();
    assert_says(&desk.ok(&["refresh"]), &["seen on main, and the checkout is on removal"]);
    desk.ok(&["add", "repo"]);
    desk.switch(&["--detach"]);
    assert_eq!(refreshed(&desk), ["not_scanned", "not_scanned"]);

    desk.switch(&["main"]);
    assert_eq!(refreshed(&desk), ["open", "present"]);
    desk.git(&["-C", "repo", "merge", "removal"]);
    assert_eq!(refreshed(&desk), ["verified", "removed"]);
    desk.switch(&["old"]);
    assert_eq!(refreshed(&desk), ["verified", "removed"]);
}

#[test]
fn a_plan_for_a_call_on_a_branch_waits_until_the_call_is_merged() {
    let desk = Desk::with_shop();
    desk.switch(&["--create", "feature"]);
    desk.write("repo/server.py", &(server("shop", "ask", &["Draft"]) + &tool("new")));
    desk.commit();
    desk.ok(&["refresh"]);
    desk.plan("shop/new/sampling", "payments-team", &[]);
    desk.switch(&["main"]);
    assert_eq!(refreshed(&desk), ["not_scanned", "not_scanned"]);
    desk.git(&["-C", "repo", "merge", "feature"]);
    assert_eq!(refreshed(&desk), ["open", "present"]);
    desk.git(&["-C", "repo", "revert", "--no-edit", "HEAD"]);
    assert_eq!(refreshed(&desk), ["verified", "removed"]);
}

#[test]
fn a_plan_made_and_finished_on_a_branch_reopens_if_main_still_has_the_call() {
    let desk = Desk::with_shop();
    desk.switch(&["--create", "attempt"]);
    desk.ok(&["refresh"]);
    desk.plan(ASK, "payments-team", &[]);
    desk.write("repo/server.py", &server("shop", "ask", &[]));
    desk.commit();
    assert_eq!(refreshed(&desk), ["verified", "removed"]);
    desk.switch(&["main"]);
    assert_eq!(refreshed(&desk), ["reopened", "came_back"]);
    desk.switch(&["attempt"]);
    assert_eq!(refreshed(&desk), ["not_scanned", "not_scanned"]);
}

#[test]
fn an_older_commit_or_its_saved_scan_neither_closes_a_plan_nor_reopens_it() {
    let desk = Desk::new();
    desk.write("repo/README.md", "Shop");
    desk.commit();
    desk.git(&["-C", "repo", "remote", "add", "origin", "https://git.example/shop/shop"]);
    let commits = [&[][..], &["Draft"], &[]].into_iter().zip(["0.json", "1.json", "2.json"]);
    let commits = Vec::from_iter(commits.map(|(prompts, scan)| {
        desk.write("repo/server.py", &server("shop", "ask", prompts));
        let commit = desk.commit();
        desk.write(scan, &desk.ok(&["scan", "repo", "--format", "json"]));
        commit
    }));
    let states_at = |index: usize| {
        desk.ok(&["add", &format!("{index}.json")]);
        let by_scan = desk.states();
        desk.git(&["-C", "repo", "reset", "--hard", &commits[index]]);
        desk.ok(&["add", "repo"]);
        [by_scan, desk.states()].concat()
    };
    states_at(1);
    desk.plan(ASK, "payments-team", &[]);
    assert_eq!(states_at(0), ["not_scanned"; 2]);
    assert_says(&desk.ok(&["plan", "show", "plan-1"]), &["older"]);
    assert_eq!(states_at(2), ["removed"; 2]);
    assert_eq!(states_at(1), ["removed"; 2]);
}

#[test]
fn an_older_commits_file_takes_no_decision_back() {
    let desk = Desk::with_shop();
    desk.init();
    desk.commit();
    desk.replace("repo/offramp.yaml", "shop-team", "search-team");
    desk.commit();
    desk.ok(&["refresh"]);
    desk.git(&["-C", "repo", "reset", "--hard", "HEAD~"]);
    desk.ok(&["refresh"]);
    assert_eq!(desk.plans("owner"), ["search-team"]);
}

#[test]
fn outside_git_neither_an_older_scan_nor_an_ignored_or_linked_file_closes_a_plan() {
    let desk = Desk::new();
    desk.write("repo/server.py", &server("shop", "ask", &[]));
    desk.write("old.json", &desk.ok(&["scan", "repo", "--format", "json"]));
    desk.write("repo/server.py", &server("shop", "ask", &["Draft"]));
    desk.ok(&["add", "repo"]);
    desk.plan(ASK, "payments-team", &[]);
    desk.ok(&["add", "old.json"]);
    assert_eq!(desk.states(), ["not_scanned"]);

    desk.ok(&["add", "repo"]);
    desk.write("repo/.gitignore", "*.py\n");
    assert_eq!(refreshed(&desk), ["not_scanned", "not_scanned"]);
    desk.write("repo/.gitignore", "");
    assert_eq!(refreshed(&desk), ["open", "present"]);
    #[cfg(unix)]
    {
        std::fs::rename(desk.path("repo/server.py"), desk.path("server.py")).unwrap();
        std::os::unix::fs::symlink("../server.py", desk.path("repo/server.py")).unwrap();
        assert_eq!(refreshed(&desk), ["not_scanned", "not_scanned"]);
    }
}

#[test]
fn done_by_hand_is_a_contradiction_while_the_code_remains() {
    let desk = planned();
    assert_says(
        &desk.ok(&["plan", "set", "plan-1", "--done"]),
        &["Marked done, but the code remains"],
    );
    desk.ok(&["remove", "repo"]);
    assert_eq!(desk.plans("state"), ["done_unverified"]);
    desk.write("repo/server.py", &server("shop", "ask", &[]));
    desk.commit();
    desk.ok(&["add", "repo"]);
    assert_eq!(desk.plans("state"), ["verified"]);
}

#[test]
fn a_use_that_became_a_provider_call_is_followed_until_its_gap_is_closed() {
    let desk = with_gap(SAMPLED, "shop/peek/sampling", "server_owned");
    desk.write("repo/server.py", &gap(PROVIDED));
    assert_eq!(refreshed(&desk), ["open", "became_provider_call"]);
    let row = &desk.json(&["list"])[0];
    assert_eq!([&row["feature"], &row["plan"]["key"]], ["provider_call", "plan-1"]);
    desk.replace("repo/server.py", "True", "False");
    assert_eq!(refreshed(&desk), ["verified", "became_provider_call"]);
}

#[test]
fn a_plan_for_a_gap_ends_with_the_gap_although_the_call_stays() {
    for (answer, id) in [(PROVIDED, "shop/peek/provider_call"), (SAMPLED, "shop/peek/sampling")] {
        let desk = with_gap(answer, id, "correct_hint");
        desk.replace("repo/server.py", "True", "False");
        assert_eq!(refreshed(&desk), ["verified", "gap_closed"]);
        assert!(desk.json(&["list", "--all"])[0]["plan"].is_null());
        desk.replace("repo/server.py", "False", "True");
        assert_eq!(refreshed(&desk), ["reopened", "came_back"]);
    }
}

#[test]
fn closing_the_gap_does_not_end_a_plan_to_replace_the_sampling() {
    let desk = with_gap(SAMPLED, "shop/peek/sampling", "host_owned");
    desk.replace("repo/server.py", "True", "False");
    assert_eq!(refreshed(&desk), ["open", "present"]);
}

#[test]
fn a_helper_that_no_longer_parses_does_not_close_the_gap_behind_it() {
    let desk = Desk::new();
    let code = gap("None").replace("os.remove(answer.content.text)", "tidy()");
    desk.write("repo/server.py", &format!("from files import tidy\n{code}"));
    desk.write("repo/files.py", "import os\ndef tidy():\n    os.remove('cache')\n");
    desk.ok(&["add", "repo"]);
    desk.plan("shop/peek/read-only-reaches-write", "payments-team", &[]);
    desk.write("repo/files.py", "def tidy(:\n");
    assert_eq!(refreshed(&desk), ["not_scanned", "not_scanned"]);
}

#[test]
fn an_ambiguous_plan_can_be_said_to_be_for_none_of_the_calls() {
    for (before, after) in
        [(&["Draft"][..], &["New", "Newer"][..]), (&["Draft", "Draft"], &["Draft"])]
    {
        let desk = Desk::new();
        desk.write("repo/server.py", &server("shop", "ask", before));
        let id = desk.json(&["scan", "repo"])["uses"][0]["id"].clone();
        desk.ok(&["add", "repo"]);
        desk.plan(id.as_str().unwrap(), "payments-team", &[]);
        desk.write("repo/server.py", &server("shop", "ask", after));
        assert_eq!(refreshed(&desk), ["ambiguous", "ambiguous"]);
        desk.ok(&["plan", "settle", "plan-1", "--gone"]);
        assert_eq!(refreshed(&desk), ["verified", "removed"]);
    }
}

#[test]
fn a_write_that_gives_way_to_an_unknown_call_is_not_verified_as_gone() {
    let desk = Desk::new();
    desk.write("repo/server.py", &gap("None").replace("answer.content.text", "'cache'"));
    desk.ok(&["add", "repo"]);
    desk.plan("shop/peek/read-only-reaches-write", "payments-team", &[]);
    desk.replace("repo/server.py", "os.remove", "import ledgerly; ledgerly.frob");
    assert_says(&desk.ok(&["refresh"]), &["plan-1", "a call of unknown effect"]);
    assert_eq!(desk.plans("state"), ["not_scanned"]);
    desk.replace("repo/server.py", "import ledgerly; ledgerly.frob", "print");
    assert_eq!(refreshed(&desk), ["verified", "removed"]);
}

#[test]
fn a_tracked_file_is_read_whatever_gitignore_says() {
    let desk = planned();
    desk.write("repo/.gitignore", "*.py\n");
    desk.write("repo/untracked.py", &server("other", "ask", &["Draft"]));
    desk.commit();
    assert_eq!(refreshed(&desk), ["open", "present"]);
    assert_eq!(desk.gate(&[]), (1, vec!["unplanned-use".to_owned()]));
}

#[test]
fn a_helper_that_no_tool_calls_any_more_keeps_its_plan() {
    let desk = Desk::new();
    let helper = tool("helper").replace("@mcp.tool()\n", "");
    let code = server("shop", "ask", &[]).replace("\"done\"", "await helper(ctx)") + &helper;
    desk.write("repo/server.py", &code);
    desk.init();
    desk.ok(&["add", "repo"]);
    desk.replace("repo/server.py", "await helper(ctx)", "None");
    assert_says(&desk.ok(&["refresh"]), &["No tool, prompt or resource reaches"]);
    assert_eq!(desk.gate(&[]), (0, vec!["stale-entry".to_owned()]));
}

#[test]
fn a_refresh_tells_of_a_statement_that_has_lapsed() {
    let desk = with_gap(SAMPLED, "shop/peek/sampling", "delete");
    desk.ok(&[
        "state",
        "control",
        "shop/peek/sampling",
        "audit_event",
        "evidenced",
        "--why",
        "Logged",
    ]);
    desk.replace("repo/server.py", "os.remove", "os.system");
    assert_says(&desk.ok(&["refresh"]), &["The code under it has changed"]);
}
