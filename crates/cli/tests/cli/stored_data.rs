//! A workspace that cannot be written or trusted is named, and left as it is.

use std::collections::BTreeMap;

use crate::harness::{Desk, GAP, Ran, SUMMARISER, assert_says};

const PLAN: [&str; 5] = ["plan", "set", SUMMARISER, "--owner", "support-team"];

fn planned() -> Desk {
    let desk = Desk::with_fleet();
    desk.plan(GAP, "payments-team", &[]);
    desk
}

/// Without SQLite's index of its log, which holds no data.
fn files(desk: &Desk) -> BTreeMap<String, Vec<u8>> {
    let names = desk.path("").read_dir().expect("the desk").flatten().map(|it| it.file_name());
    let names = names.filter_map(|name| name.into_string().ok());
    let kept = names.filter(|name| name != "offramp" && !name.ends_with("-shm"));
    let read = kept.map(|name| (name.clone(), std::fs::read(desk.path(&name)).unwrap_or_default()));
    read.filter(|(name, bytes)| !(name.ends_with("-wal") && bytes.is_empty())).collect()
}

fn assert_untouched(desk: &Desk, run: impl Fn() -> Ran, phrases: &[&str]) {
    let (before, ran) = (files(desk), run());
    assert_eq!(ran.code, 2, "{}", ran.stdout);
    assert_says(&ran.stderr, phrases);
    assert!(files(desk) == before, "{:?}: {}", files(desk).keys(), ran.stderr);
}

/// No file can grow past so many blocks of 512 bytes, which takes no privilege to arrange.
fn with_room(desk: &Desk, blocks: u32, arguments: &[&str]) -> Ran {
    desk.capped(&format!("trap '' XFSZ; ulimit -f {blocks};"), arguments)
}

#[test]
fn a_full_disk_loses_nothing() {
    let desk = planned();
    let long = [&PLAN[..], &["--note"]].concat();
    let note = "x".repeat(3000);
    let advice = ["workspace.db", "disk is full", "Free some space"];
    assert_untouched(&desk, || with_room(&desk, 0, &PLAN), &advice);
    assert_untouched(&desk, || with_room(&desk, 64, &[&long[..], &[&note]].concat()), &advice);
    assert_untouched(&desk, || with_room(&desk, 64, &["backup", "copy.db"]), &["copy.db", "full"]);
    desk.write("report.html", "The last one");
    let export = ["export", "html", "--output", "report.html"];
    // While another program has it open, reading the workspace takes no room.
    let other = rusqlite::Connection::open(desk.path("workspace.db")).unwrap();
    other.query_row("SELECT count(*) FROM plans", [], |_| Ok(())).unwrap();
    let ran = with_room(&desk, 1, &export);
    assert_says(&ran.stderr, &["report.html", "Free some space"]);
    assert_eq!(desk.read("report.html"), "The last one");
    assert_eq!(desk.plans("owner"), ["payments-team"]);
}

#[test]
fn a_read_only_workspace_can_be_read_and_works_again_once_it_is_writable() {
    let desk = planned();
    desk.set_mode("workspace.db", 0o444);
    assert_untouched(&desk, || desk.run(&PLAN), &["workspace.db", "read-only", "Make it writable"]);
    assert_eq!(desk.plans("owner"), ["payments-team"]);
    desk.ok(&["backup", "copy.db"]);
    assert!(!desk.path("workspace.db-shm").exists());
    desk.set_mode("workspace.db", 0o644);
    desk.ok(&PLAN);
}

#[test]
fn a_workspace_in_a_read_only_folder_is_refused() {
    let desk = planned();
    desk.set_mode("workspace.db", 0o666);
    desk.set_mode("", 0o555);
    assert_untouched(&desk, || desk.unprivileged(&PLAN), &["its folder is read-only"]);
    desk.set_mode("", 0o700);
}

#[test]
fn a_workspace_that_is_cut_garbled_or_newer_is_refused() {
    let desk = planned();
    let (path, whole) =
        (desk.path("workspace.db"), std::fs::read(desk.path("workspace.db")).unwrap());
    let run = |sql| rusqlite::Connection::open(&path).unwrap().execute_batch(sql).unwrap();
    let damaged = ["damaged", "Restore a backup"];
    let harms: [(&dyn Fn(), _); 3] = [
        (&|| std::fs::write(&path, &whole[..whole.len() / 2]).unwrap(), damaged),
        (&|| run("UPDATE plans SET plan = substr(plan, 1, 40)"), damaged),
        (&|| run("PRAGMA user_version = 999"), ["a newer Offramp", "Update Offramp"]),
    ];
    for (harm, phrases) in harms {
        std::fs::write(&path, &whole).unwrap();
        harm();
        for arguments in [&["list"][..], &["refresh"], &PLAN] {
            assert_untouched(&desk, || desk.run(arguments), &phrases);
        }
    }
}
