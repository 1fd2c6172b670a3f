//! Whatever people type into a plan comes back from each export that can be read again.

use offramp_app::view::{ExportRequest, PlanForm};
use offramp_app::{ExportFormat, Input, Progress, Workspace};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::{GAP, UNPACKED, clock, example, form};

const PIECES: &[&str] = &[
    "a",
    " ",
    "no",
    "null",
    "1e3",
    "2027-03-31",
    ": ",
    " #",
    "- ",
    "*a",
    "&",
    "|",
    "[",
    "{",
    "'",
    "\"",
    "\\",
    ",",
    ";",
    "=",
    "@",
    "\t",
    "\n",
    "\r\n",
    "\n---\n",
    "請求",
    "\u{2028}",
    "\u{1b}",
];

fn export(workspace: &Workspace, format: ExportFormat, only: &[&str]) -> String {
    let (only, servers) = (only.iter().map(|it| it.to_string()).collect(), Vec::new());
    let request =
        ExportRequest { format, only, servers, changed: false, parent: None, repository: None };
    workspace.prepare_export(&request).expect("an export").text
}

#[test]
fn a_plan_comes_back_from_its_file_its_document_a_saved_scan_and_a_table() {
    let (folder, workspace) = example();
    let repository = folder.path().join(UNPACKED).join("invoices");
    let text =
        || prop::collection::vec(prop::sample::select(PIECES), 1..8).prop_map(|it| it.concat());
    let config = Config {
        cases: 16,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let terms = |workspace: &Workspace| {
        let plan = workspace.plan(GAP).expect("the plan");
        (plan.owner, plan.note, plan.remove_by, plan.replacement, plan.ticket)
    };
    let outcome = TestRunner::new(config).run(&(text(), text()), |(owner, note)| {
        let (owner, note) = (Some(format!("{owner}team")), Some(note));
        workspace.set_plan(&PlanForm { owner, note, ..form(GAP, "2027-03-31", "host_owned") })?;
        let scratch = tempfile::tempdir()?;
        let imported = |name: &str, text: String| {
            let other =
                Workspace::open(&scratch.path().join(format!("{name}.db")), clock()).unwrap();
            std::fs::write(scratch.path().join(name), text).unwrap();
            other.add(&[Input::Path(scratch.path().join(name))], &Progress::default()).unwrap();
            other
        };
        let document = export(&workspace, ExportFormat::DeprecationPlan, &[GAP]);
        prop_assert_eq!(terms(&imported("plan.yaml", document)), terms(&workspace));

        workspace.write_plan_file(Some("invoices"))?;
        let scan = offramp_app::scan(
            &[Input::Path(repository.clone())],
            &[],
            &clock(),
            &Progress::default(),
        )?;
        prop_assert_eq!(terms(&imported("scan.json", scan.saved_scan()?)), terms(&workspace));

        let table = export(&workspace, ExportFormat::Csv, &[GAP]);
        let rows: Vec<_> =
            csv::Reader::from_reader(table.as_bytes()).records().collect::<Result<_, _>>()?;
        prop_assert_eq!((rows.len(), &rows[0][4]), (1, "2027-03-31"));
        prop_assert!(rows[0][2].ends_with("team") && !rows[0][2].starts_with(['=', '@', '-']));
        Ok(())
    });
    outcome.unwrap();
}
