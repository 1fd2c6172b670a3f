//! What only the window uses, and what needs a fixed clock.

mod desk;
mod excerpts;
mod exporting;
mod mapping;
mod plans;
#[cfg(unix)]
mod refresh;
mod releases;
mod reviewing;
mod round_trips;
mod stored_words;

use std::path::Path;

use offramp_app::view::PlanForm;
use offramp_app::{Clock, ErrorCode, Input, Progress, Workspace};
use tempfile::TempDir;

const GAP: &str = "invoices/analyze_invoice/sampling";
const SUMMARISER: &str = "support-digest/summarise_thread/sampling";
const UNPACKED: &str = "own.db-example";

fn clock() -> Clock {
    Clock::Fixed("2027-01-02T09:00:00+00:00[UTC]".parse().expect("a time"))
}

fn example() -> (TempDir, Workspace) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let workspace =
        Workspace::open_example(&folder.path().join("own.db"), clock(), &Progress::default());
    (folder, workspace.expect("the example"))
}

fn form(id: &str, remove_by: &str, replacement: &str) -> PlanForm {
    PlanForm {
        ids: vec![id.to_owned()],
        owner: Some("payments-team".to_owned()),
        remove_by: Some(remove_by.to_owned()),
        replacement: Some(replacement.to_owned()),
        ticket: Some("https://tracker.example.com/PAY-7".to_owned()),
        note: Some("Finance already has a key for the provider.".to_owned()),
        ..PlanForm::default()
    }
}

#[test]
fn the_example_is_bundled_whole_and_opens_on_its_gap() {
    let (folder, workspace) = example();
    let examples = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples"));
    let entries = walkdir::WalkDir::new(examples).into_iter();
    for entry in entries.filter_entry(|entry| entry.file_name() != "__pycache__") {
        let relative = entry.as_ref().unwrap().path().strip_prefix(examples).unwrap();
        assert!(
            folder.path().join(UNPACKED).join(relative).exists(),
            "{relative:?} is not bundled"
        );
    }

    let overview = workspace.overview().unwrap();
    let rows: Vec<_> = overview.rows.iter().map(|row| (&*row.name, row.has_gap)).collect();
    assert_eq!(rows, [("analyze_invoice", true), ("summarise_thread", false)]);
    assert!(overview.is_example && overview.sources.iter().all(|it| it.notices.is_empty()));
    assert!(!folder.path().join("own.db").exists());
}

#[test]
fn a_cancelled_add_stores_nothing() {
    let (folder, _) = example();
    let workspace = Workspace::open(&folder.path().join("own.db"), clock()).unwrap();
    let progress = Progress::default();
    progress.cancel();
    let error = workspace.add(&[Input::Path(folder.path().join(UNPACKED))], &progress).unwrap_err();
    assert_eq!(error.code, ErrorCode::Cancelled);
    assert!(workspace.overview().unwrap().sources.is_empty());
}

#[test]
fn an_open_workspace_sees_what_another_program_changes() {
    let (folder, workspace) = example();
    assert_eq!(workspace.overview().unwrap().rows.len(), 2);
    let other = Workspace::open(&folder.path().join(UNPACKED).join("workspace.db"), clock());
    other.unwrap().remove("invoices").unwrap();
    assert_eq!(workspace.overview().unwrap().rows.len(), 1);
}
