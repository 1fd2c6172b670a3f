//! `offramp.yaml` as people write it.

use std::path::Path;

use offramp_model::history::Item;
use offramp_model::plan::Plan;
use offramp_model::project::Project;
use offramp_store::project::{self, Change};
use offramp_store::yaml::FileError;

const CLEAN: &str = "\
gate:
  forbidden_new_features: [sampling/createMessage]
plans:
  - owner: 請求チーム
    remove_by: 2027-03-31
    replacement: host_owned
    covers: [shop/ask/sampling]
corrections:
  - about: shop/ask/sampling
    claim: {kind: control, control: audit_event, state: evidenced}
    why: It is in the ledger.
";

const COMMENTED: &str = "\
# Ask in #platform before you change this.
plans:   # oldest first
    # The hard one.
    -   id: first   # do not rename
        # Agreed on a call.
        owner: 'ledger-team'
        note: |
          # is no comment here
        covers:
        - shop/ask/sampling  # the summary

    # Left alone.
    - {id: second, owner: \"@acme/shop\", covers: [shop/digest/sampling]}

# Nothing is accepted.
acceptances: []  # yet
";

fn parse(text: &str) -> Result<Project, FileError> {
    project::parse(Path::new("offramp.yaml"), text)
}

fn plans(text: &str) -> Vec<Plan> {
    let entries = parse(text).expect("a file").entries;
    entries.iter().filter_map(|entry| entry.item.plan().cloned()).collect()
}

fn changed(text: &str, changes: Vec<(Option<usize>, Option<Plan>)>) -> String {
    let changes =
        changes.into_iter().map(|(entry, plan)| Change { entry, item: plan.map(Item::from) });
    project::changed(Path::new("offramp.yaml"), text, &Vec::from_iter(changes)).expect("a change").0
}

fn owned_by(owner: &str, mut plan: Plan) -> Plan {
    plan.decision.owner = Some(owner.to_owned());
    plan
}

#[test]
fn other_spellings_give_the_same_result() {
    for text in [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace("host_owned", "Host-Owned").replace("createMessage", "CREATEMESSAGE"),
        CLEAN.replace("audit_event", "Audit Event").replace("evidenced", "EVIDENCED"),
        CLEAN.replace("2027-03-31", "31/03/2027"),
        CLEAN.replace("2027-03-31", "20270331"),
        CLEAN.replace("2027-03-31", "2027年3月31日"),
    ] {
        assert_eq!(parse(&text).unwrap(), parse(CLEAN).unwrap(), "{text}");
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (old, new, line, cause) in [
        ("2027-03-31", "03/04/2027", 5, "3 April or 4 March"),
        ("remove_by", "Remove-By", 5, "the nearest is `remove_by`"),
        ("請求チーム", "[one, other]", 4, "one piece of text"),
        ("[shop/ask/sampling]", "shop/ask/sampling", 7, "a list belongs here"),
        ("plans:\n", "plans:\n<<<<<<< HEAD\n", 4, "merge conflict"),
        ("host_owned", "rewrite", 6, "rewrite is none of host_owned"),
        ("replacement: host_owned", "owner: twice", 6, "owner"),
        ("replacement: host_owned", "ticket: PAY-7", 6, "not a web address"),
        ("[shop/ask/sampling]", "[]", 4, "covers nothing"),
        ("[shop/ask/sampling]", "\n      - what: sampling\n        sever: shop", 9, "sever"),
        ("createMessage", "create", 2, "none of sampling/createMessage"),
        ("evidenced", "fine", 10, "fine"),
    ] {
        let error = parse(&CLEAN.replacen(old, new, 1)).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause), "{new}: {error}");
    }
    assert!(
        parse(&CLEAN.replace("請求チーム", "@acme/shop")).unwrap_err().next_step.contains("quotes")
    );
}

#[test]
fn a_change_keeps_every_comment_at_its_place_and_every_other_entry_as_it_is() {
    let first = owned_by("search-team", plans(COMMENTED).remove(0));
    let third = Plan { name: "third".to_owned(), ..plans(COMMENTED).remove(1) };
    let changes = || vec![(Some(0), Some(first.clone())), (None, Some(third.clone()))];
    let expected = "\
# Ask in #platform before you change this.
plans:   # oldest first
    # The hard one.
    - id: first # do not rename
      # Agreed on a call.
      owner: search-team
      note: \"# is no comment here\"
      covers:
        - shop/ask/sampling # the summary

    # Left alone.
    - {id: second, owner: \"@acme/shop\", covers: [shop/digest/sampling]}
    - id: third
      owner: \"@acme/shop\"
      covers:
        - shop/digest/sampling

# Nothing is accepted.
acceptances: []  # yet
";
    assert_eq!(changed(COMMENTED, changes()), expected);
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(changed(&windows(COMMENTED), changes()), windows(expected));
}

#[test]
fn the_comments_of_a_removed_entry_stay() {
    let written = changed(COMMENTED, vec![(Some(0), None)]);
    assert_eq!(plans(&written), plans(COMMENTED)[1..]);
    for comment in ["# The hard one.", "# do not rename", "# Agreed on a call.", "# the summary"] {
        assert!(written.contains(&format!("    {comment}\n")), "{written}");
    }
}

#[test]
fn fuzz_changes_to_a_project_file() {
    let words = &[
        "\n", "\r", " ", "\t", "- ", ": ", " #", "&a ", "*a", "[", "]", "{", "}", "|", "'",
        "---\n", "é",
    ];
    let added = Plan { name: "added".to_owned(), ..plans(COMMENTED).remove(1) };
    let target =
        offramp_fuzz::Target { name: "project", cases: 150, samples: &[CLEAN, COMMENTED], words };
    target.run_on_text(|text| {
        let Some(before) = parse(text).ok().filter(|it| !it.entries.is_empty()) else { return };
        let changes = [(Some(0), None), (None, Some(added.clone().into()))];
        let changes = changes.map(|(entry, item)| Change { entry, item });
        // It may refuse a layout, but what it writes has lost nothing else.
        if let Ok((written, _)) = project::changed(Path::new("offramp.yaml"), text, &changes) {
            let after = parse(&written).unwrap();
            assert_eq!((after.policy, after.analysis), (before.policy, before.analysis));
            assert_eq!(after.entries.len(), before.entries.len());
        }
    });
}

#[test]
fn a_plan_can_be_added_to_any_layout() {
    let plan = plans(COMMENTED).remove(1);
    for text in
        ["# mine", "plans: # mine\ngate: {}\n", "---\nplans: [] # mine\n", "gate: {} # mine"]
    {
        let written = changed(text, vec![(None, Some(plan.clone()))]);
        assert!(plans(&written) == [plan.clone()] && written.contains("# mine"), "{written}");
    }
}

#[test]
fn an_alias_keeps_its_value_when_its_anchor_is_removed() {
    let text =
        "plans:\n- owner: &us shop-team\n  covers: [a]\n- owner: *us # same\n  covers: [b]\n";
    let written = changed(text, vec![(Some(0), None)]);
    assert_eq!(plans(&written), plans(text)[1..]);
    assert!(written.contains("owner: shop-team # same"), "{written}");
}

#[test]
fn text_stays_text() {
    for owner in [
        "no",
        "2027-03-31",
        "a: b # c",
        "- x\nplans: []",
        "*us",
        "'\"\\",
        "null",
        "請求\u{1b}",
        "1e3",
    ] {
        let plan = owned_by(owner, plans(COMMENTED).remove(0));
        assert_eq!(plans(&changed(COMMENTED, vec![(Some(0), Some(plan.clone()))]))[0], plan);
    }
}
