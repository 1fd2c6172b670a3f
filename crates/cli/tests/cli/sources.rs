//! Saved scans, folders of repositories, and what an add or a refresh reads.

use std::time::{Duration, SystemTime};

use crate::harness::{ASK, Desk, assert_says, column, server};

fn save_scan(desk: &Desk, to: &str) {
    desk.write(to, &desk.ok(&["scan", "repo", "--format", "json"]));
}

#[test]
fn a_saved_scan_stands_for_its_repository_with_its_plans() {
    let desk = Desk::with_shop();
    desk.git(&[
        "-C",
        "repo",
        "remote",
        "add",
        "origin",
        "https://ci:hunter2@git.example.com/acme/shop.git",
    ]);
    desk.ok(&["refresh"]);
    desk.init();
    desk.commit();
    save_scan(&desk, "scans/shop.json");
    let saved = desk.read("scans/shop.json");
    assert!(!saved.contains("hunter2") && !saved.contains(desk.path("").to_str().unwrap()));

    assert_says(&desk.ok(&["add", "scans"]), &["takes its place"]);
    assert_eq!(desk.json(&["list", "uses"]), desk.json(&["scan", "repo"])["uses"]);
    assert_eq!(desk.plans("owner"), ["shop-team"]);
    desk.refused(&["file", "write"], &["is a saved scan"]);

    desk.write("repo/server.py", &server("shop", "ask", &[]));
    let commit = desk.commit();
    save_scan(&desk, "scans/shop.json");
    desk.ok(&["refresh"]);
    assert_eq!(desk.json(&["list", "plans"])[0]["covers"][0]["verified_at"], *commit);
}

#[test]
fn a_saved_scan_that_is_cut_short_or_altered_is_refused() {
    let desk = Desk::with_shop();
    save_scan(&desk, "scan.json");
    let saved = desk.read("scan.json");
    for (text, cause) in [
        (saved[..saved.len() / 2].to_owned(), "EOF"),
        (saved.replace("\"facts_version\": 1", "\"facts_version\": 9"), "version 9"),
        (saved.replace("\"origin\":0", "\"origin\":7"), "do not fit together"),
    ] {
        desk.write("scan.json", &text);
        desk.refused(&["add", "scan.json"], &["cannot be read as a saved scan", cause]);
    }
}

#[test]
fn a_folder_of_checkouts_becomes_one_source_each_and_a_bad_one_stops_no_other() {
    let desk = Desk::new();
    for (folder, name) in
        [("all/north", "north"), ("all/team/south", "south"), ("all/west", "west")]
    {
        desk.write(&format!("{folder}/server.py"), &server(name, "ask", &["Draft"]));
        desk.git(&["-C", folder, "init"]);
    }
    desk.write("all/west/offramp.yaml", "plan: []\n");
    desk.refused(&["add", "all"], &["offramp.yaml:1", "plan"]);
    assert_eq!(column(&desk.json(&["list", "sources"]), "name"), ["north", "south"]);

    desk.write("plain/east/server.py", &server("east", "ask", &["Draft"]));
    let added = desk.ok(&["add", "--each", "plain"]);
    assert_says(&added, &["Added east. 1 use of sampling,"]);
}

#[cfg(unix)]
#[test]
fn a_refresh_reads_only_what_has_changed() {
    let desk = Desk::new();
    let long_ago = SystemTime::now() - Duration::from_secs(60);
    let write = |name: &str, prompt| {
        let file = format!("{name}/server.py");
        desk.write(&file, &server(name, "ask", &[prompt]));
        let file = std::fs::File::options().write(true).open(desk.path(&file));
        file.unwrap().set_modified(long_ago).unwrap();
        std::fs::File::open(desk.path(name)).unwrap().set_modified(long_ago).unwrap();
    };
    write("north", "Draft");
    write("south", "Draft");
    desk.ok(&["add", "north", "south"]);
    assert_says(&desk.ok(&["refresh"]), &["Nothing has changed in 2 sources"]);
    write("south", "Polish");
    assert_says(&desk.ok(&["refresh"]), &["Refreshed south.", "1 other source is unchanged"]);
    assert_says(&desk.ok(&["refresh", "north"]), &["Nothing has changed in north"]);
}

#[cfg(unix)]
#[test]
fn a_repositorys_own_git_settings_run_nothing() {
    let desk = Desk::with_shop();
    let command = format!("touch {}", desk.path("ran").display());
    desk.write("repo/.gitattributes", "*.py filter=own\n");
    desk.replace("repo/server.py", "Draft", "Drift");
    for setting in ["core.fsmonitor", "filter.own.clean"] {
        desk.git(&["-C", "repo", "config", setting, &command]);
        desk.ok(&["add", "repo"]);
        assert!(!desk.path("ran").exists(), "{setting}");
    }
}

#[test]
fn a_backup_is_a_workspace_and_replaces_nothing() {
    let desk = Desk::with_shop();
    desk.plan(ASK, "payments-team", &[]);
    desk.ok(&["backup", "copy.db"]);
    desk.refused(&["backup", "copy.db"], &["is there already"]);
    assert_eq!(desk.json(&["list", "plans", "--db", "copy.db"]), desk.json(&["list", "plans"]));
}
