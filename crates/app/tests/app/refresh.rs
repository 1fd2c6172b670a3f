//! A refresh that loads only a part of the workspace must leave what a whole one would.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use offramp_app::view::Outcome;
use offramp_app::{Clock, Input, Progress, Workspace};
use tempfile::TempDir;

use crate::{clock, form};

const SAMPLES: &str = "await ctx.session.create_message([], max_tokens=9)";
const WRITES: &str = "os.remove('orders')";
const NAMES_SOUTH: &str = "[mcp_servers.south]\ncommand = 'south'\n";

fn server(name: &str, body: &str) -> String {
    format!(
        "import os\nfrom mcp.server.fastmcp import Context, FastMCP\nmcp = FastMCP('{name}')\n\
         @mcp.tool(annotations={{'readOnlyHint': True}})\nasync def ask(ctx: Context):\n    {body}\n"
    )
}

struct Fleet(TempDir);

impl Fleet {
    fn of(files: &[(&str, &str)]) -> Self {
        let fleet = Self(tempfile::tempdir().expect("a scratch folder"));
        files.iter().for_each(|(file, text)| fleet.write(file, text));
        let each = Input::Each(fleet.0.path().join("code"));
        fleet.open(clock()).add(&[each], &Progress::default()).expect("added sources");
        fleet
    }

    /// Dates what it touches back, since nothing fresh is taken to be unchanged.
    fn write(&self, file: &str, text: &str) {
        let path = self.0.path().join("code").join(file);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a new folder");
        fs::write(&path, text).expect("a written file");
        let age = |path: &Path| {
            File::open(path)?.set_modified(SystemTime::now() - Duration::from_secs(60))
        };
        path.ancestors().take(file.split('/').count()).try_for_each(age).expect("a time");
    }

    fn open(&self, clock: Clock) -> Workspace {
        Workspace::open(&self.0.path().join("own.db"), clock).expect("a workspace")
    }

    fn refresh(&self) -> Outcome {
        self.open(clock()).refresh(&Progress::default()).expect("a refresh")
    }

    fn read_again(&self) -> Vec<String> {
        self.refresh().sources.into_iter().map(|source| source.name).collect()
    }
}

#[test]
fn the_days_counts_and_the_other_sources_plans_come_out_whole() {
    let fleet = Fleet::of(&[
        ("north/server.py", &server("north", SAMPLES)),
        ("south/server.py", &server("south", SAMPLES)),
    ]);
    let plan = form("north/ask/sampling", "2027-03-31", "host_owned");
    fleet.open(clock()).set_plan(&plan).unwrap();
    fleet.write("south/server.py", &server("south", WRITES));
    let outcome = fleet.refresh();
    assert!(outcome.summary.ends_with("1 other source is unchanged."), "{}", outcome.summary);
    assert_eq!(outcome.notices, []);

    let later = fleet.open(Clock::Fixed("2027-01-09T09:00[UTC]".parse().unwrap()));
    let days = later.trend().unwrap();
    let counts: Vec<_> = days.iter().map(|it| (it.uses, it.gaps, it.sources)).collect();
    assert_eq!(counts, [(1, 1, 2); 2], "as the refresh kept them, and as a whole review has them");
    assert_eq!(later.plan("plan-1").unwrap().state_badge.label, "Open");
}

#[test]
fn programs_that_add_at_once_each_hold_all_of_it() {
    let fleet = Fleet::of(&[("north/server.py", &server("north", SAMPLES))]);
    let names = ["east", "south", "west"];
    let workspaces = names.map(|name| {
        fleet.write(&format!("{name}/server.py"), &server(name, SAMPLES));
        (fleet.open(clock()).giving_way(), Input::Path(fleet.0.path().join("code").join(name)))
    });
    std::thread::scope(|scope| {
        for (workspace, input) in &workspaces {
            scope.spawn(|| {
                workspace.add(std::slice::from_ref(input), &Progress::default()).unwrap()
            });
        }
    });
    for (workspace, _) in workspaces {
        let rows = workspace.overview().unwrap().rows;
        assert_eq!(rows.len(), 4);
    }
}

#[test]
fn settings_still_meet_the_server_that_another_repository_declares() {
    let fleet = Fleet::of(&[
        ("north/.codex/config.toml", NAMES_SOUTH),
        ("south/server.py", &server("south", SAMPLES)),
    ]);
    fleet.write("north/notes.txt", "A new file.");
    let outcome = fleet.refresh();
    assert_eq!(outcome.sources.len(), 1);
    assert!(outcome.sources[0].servers[0].has_code);
}

#[test]
fn a_file_in_a_folder_that_held_no_code_and_ignored_settings_are_noticed() {
    let fleet = Fleet::of(&[
        ("north/server.py", &server("north", SAMPLES)),
        ("north/.gitignore", "*.log\n.codex/\n"),
        ("north/spare/old.log", ""),
        ("north/.codex/config.toml", ""),
    ]);
    assert!(fleet.read_again().is_empty());
    for file in ["spare/tool.py", ".codex/config.toml"] {
        let path = fleet.0.path().join("code/north").join(file);
        fs::write(path, "").unwrap();
        assert_eq!(fleet.read_again(), ["north"], "{file}");
        fleet.write(&format!("north/{file}"), "");
        fleet.refresh();
        assert!(fleet.read_again().is_empty(), "{file}");
    }
}

#[test]
fn a_source_that_is_unchanged_and_incomplete_keeps_the_refresh_incomplete() {
    let fleet = Fleet::of(&[("north/server.py", &server("north", "def (:"))]);
    let outcome = fleet.refresh();
    assert!(!outcome.is_complete);
    assert!(outcome.summary.ends_with("The scan of north is still incomplete."));
}
