use offramp_app::mapping::view::{MeetingRecord, Sitting};
use offramp_app::{Clock, ErrorCode, Workspace};
use offramp_model::plan::Replacement;

use super::*;

const GAP: &str = "shop/look/sampling";
const PLAIN: &str = "desk/look/sampling";

pub fn record(id: &str, owner: &str, open_questions: &str) -> MeetingRecord {
    MeetingRecord {
        id: id.to_owned(),
        also: Vec::new(),
        replacement: Replacement::AgentWorkflow,
        owner: owner.to_owned(),
        remove_by: if owner.is_empty() { "" } else { "2027-03-31" }.to_owned(),
        open_questions: open_questions.to_owned(),
    }
}

fn two_servers() -> (TempDir, Workspace) {
    let desk = shop(1).replace("'shop'", "'desk'").replace(READ_ONLY, "@mcp.tool()");
    workspace_of(&[("desk/server.py", desk), ("shop/server.py", shop(1))])
}

fn reopened(folder: &TempDir, at: &str) -> (Workspace, jiff::Timestamp) {
    let now: jiff::Zoned = format!("{at}[UTC]").parse().expect("a time");
    let workspace = Workspace::open(&folder.path().join("own.db"), Clock::Fixed(now.clone()));
    (workspace.expect("the workspace"), now.timestamp())
}

fn agenda(workspace: &Workspace) -> Vec<(String, String, bool)> {
    let items = workspace
        .snapshot()
        .and_then(|it| it.meeting_agenda(&Sitting::default()))
        .expect("an agenda")
        .items;
    items.into_iter().map(|item| (item.server, item.state.label, item.is_proposed)).collect()
}

#[test]
fn a_meeting_decides_one_thing_leaves_another_open_and_the_next_one_takes_that_up() {
    let (folder, workspace) = two_servers();
    let item = |server: &str, state: &str, is_on| (server.to_owned(), state.to_owned(), is_on);
    assert_eq!(
        agenda(&workspace),
        [item("shop", "Not decided", true), item("desk", "Not decided", true)]
    );

    workspace.record(&record(GAP, "orders-team", "")).unwrap();
    workspace.record(&record(PLAIN, "", "Does @anyone still call it?")).unwrap();
    let minutes = workspace.snapshot().unwrap().minutes(&Sitting::default()).unwrap();
    assert_eq!(minutes.plans, ["plan-1"]);
    assert_eq!(minutes.items[1].decision, None);
    insta::assert_snapshot!(minutes.markdown);

    let (later, since) = reopened(&folder, "2027-01-09T09:00");
    assert_eq!(
        agenda(&later),
        [item("shop", "Decided earlier", false), item("desk", "Left open", true)]
    );
    let slide = later.snapshot().unwrap().slide(PLAIN, since).unwrap();
    assert_eq!(slide.record.open_questions, "Does @anyone still call it?");
    assert_eq!(slide.known_owners, ["orders-team"]);
}

#[test]
fn the_minutes_of_an_afternoon_do_not_claim_what_the_morning_decided() {
    let (folder, morning) = two_servers();
    morning.record(&record(GAP, "orders-team", "")).unwrap();
    let (afternoon, since) = reopened(&folder, "2027-01-02T14:30");
    afternoon.record(&record(PLAIN, "desk-team", "")).unwrap();

    let summary = |since| {
        let sitting = Sitting { ids: vec![GAP.into(), PLAIN.into()], since };
        afternoon.snapshot().unwrap().minutes(&sitting).unwrap().summary
    };
    assert_eq!(summary(Some(since)), "1 decided and 1 decided earlier.");
    assert_eq!(summary(None), "2 decided.");
}

#[test]
fn one_record_settles_the_alike_rows_that_it_names_and_leaves_other_plans_alone() {
    let (folder, _) = crowded_shop_and_desk();
    let (workspace, since) = reopened(&folder, "2027-01-02T14:30");
    let id = |number| format!("shop/tool_{number}/read-only-reaches-write");
    let slide = || workspace.snapshot().unwrap().slide(&id(0), since).unwrap();
    workspace.record(&record(&id(1), "other-team", "")).unwrap();

    let mut also: Vec<_> = slide().alike.into_iter().map(|row| row.id).collect();
    assert_eq!(also.len(), 10, "not itself, the planned one or the other server's");
    let left_out = also.pop().unwrap();
    let together = MeetingRecord { also: also.clone(), ..record(&id(0), "orders-team", "") };
    workspace.record(&together).unwrap();

    assert_eq!(slide().record.also, also);
    assert_eq!(workspace.plan(&id(0)).unwrap().covers.len(), 10);
    assert!(workspace.plan(&left_out).is_err());
    let sitting = Sitting { ids: vec![id(0), also[0].clone()], since: Some(since) };
    let minutes = workspace.snapshot().unwrap().minutes(&sitting).unwrap();
    assert_eq!(minutes.summary, "10 decided.");
    assert_eq!(minutes.markdown.matches("**Also for:** tool_").count(), 1);
}

#[test]
fn a_record_with_no_owner_and_no_question_or_with_a_bad_date_stores_nothing() {
    let (_folder, workspace) = two_servers();
    assert_eq!(workspace.record(&record(GAP, " ", "")).unwrap_err().code, ErrorCode::InvalidOwner);
    let misdated =
        MeetingRecord { remove_by: "03/04/2027".into(), ..record(GAP, "orders-team", "") };
    assert_eq!(workspace.record(&misdated).unwrap_err().code, ErrorCode::InvalidDate);
    assert!(workspace.plans().unwrap().is_empty());
}

#[test]
fn the_report_needs_nothing_else_and_holds_no_code_and_no_local_path() {
    let (folder, workspace) = two_servers();
    workspace.record(&record(GAP, "orders-team", "Who <b>pays</b>?")).unwrap();
    let report = workspace.snapshot().unwrap().meeting_report(&[]).unwrap();
    for wanted in [
        "Agent workflow · orders-team · by 2027-03-31",
        "Who &lt;b&gt;pays",
        "After: Agent workflow",
    ] {
        assert!(report.contains(wanted), "no {wanted}");
    }
    assert_eq!(report.matches("<svg").count(), 3, "the fleet, and one for each decision");
    let of_one = workspace.snapshot().unwrap().meeting_report(&[GAP.to_owned()]).unwrap();
    assert!(report.contains("desk") && of_one.contains("shop") && !of_one.contains("desk"));
    let local = folder.path().to_str().unwrap();
    for unwanted in
        ["<script", "<link", " src=", "url(", "href=\"http", "DELETE FROM orders", local]
    {
        assert!(!report.contains(unwanted), "{unwanted}");
    }
}

fn crowded_shop_and_desk() -> (TempDir, Workspace) {
    let tool = |number| format!("{READ_ONLY}\ndef tool_{number}():\n    os.remove('{number}')\n");
    let crowded = format!("{HEAD}{}", (0..12).map(tool).collect::<String>());
    let desk = shop(1).replace("'shop'", "'desk'").replace(READ_ONLY, "@mcp.tool()");
    workspace_of(&[("shop/server.py", crowded), ("desk/server.py", desk)])
}

#[test]
fn one_server_with_many_gaps_leaves_room_on_the_agenda_for_another() {
    let (_folder, workspace) = crowded_shop_and_desk();
    let proposed = agenda(&workspace).into_iter().filter(|item| item.2).map(|item| item.0);
    assert_eq!(Vec::from_iter(proposed), [["shop"; 7].as_slice(), &["desk"]].concat());
}
