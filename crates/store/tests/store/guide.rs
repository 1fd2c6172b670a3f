use std::path::Path;

use offramp_model::inventory::{DeclaredCall, Worded};
use offramp_model::plan::Replacement;
use offramp_model::project::{Forbidden, Policy, Requirement};
use offramp_model::{Answer, IncludeContext};
use offramp_store::guide::{self, Documents};

const ALL: &str = "\
mcp_sampling_inventory:
  server: travel-desk
  protocol_versions:
    observed: [2025-11-25]
  sampling_calls:
    - key: trip_digest
      origin_method: tools/call
      prompt_source: 予約メール
      include_context: allServers
      tools_enabled: false
      human_review_before_send: always
      human_review_before_return: unknown
      downstream_write: probably
      log_policy: metadata_only
      cost_centre: {team: travel, codes: [7, 9]}
---
sampling_review:
  server: travel-desk
  request_key: trip_digest
  max_tokens: 250
  include_context: none
  prompt_source: [booking_emails, calendar]
  untrusted_input: true
---
sampling_deprecation_plan:
  server: travel-desk
  remaining_calls: [trip_digest]
  temporary_mode: mrtr_compat
  owner: travel-team
  removal_target: 2027-05-31
  replacement: host_owned_digest
---
mcp_review_gate:
  forbidden_new_features: [sampling/createMessage, roots/list]
  exceptions_require: [owner, removal_date]
";

fn parse(text: &str) -> Result<Documents, String> {
    guide::parse(Path::new("ours.yaml"), text).map_err(|error| error.to_string())
}

/// What a text means, apart from the lines on which it says so.
fn meaning(text: &str) -> Documents {
    let mut documents = parse(text).expect("documents");
    for inventory in &mut documents.inventories {
        inventory.line = 0;
        inventory.calls.iter_mut().chain(&mut inventory.reviews).for_each(|call| call.line = 0);
    }
    documents.plans.iter_mut().for_each(|plan| plan.line = 0);
    documents
}

fn worded<T>(value: T, text: &str) -> Option<Worded<T>> {
    Some(Worded { value, text: Some(text.to_owned()) })
}

#[test]
fn each_document_is_read_with_its_free_text_beside_the_value() {
    let Documents { inventories, plans, gate } = parse(ALL).unwrap();
    let expected = DeclaredCall {
        key: "trip_digest".into(),
        line: 6,
        origin_method: Some("tools/call".into()),
        prompt_sources: vec!["予約メール".into()],
        include_context: Some(IncludeContext::AllServers.into()),
        tools_enabled: Some(Answer::No.into()),
        review_before_send: worded(Answer::Yes, "always"),
        review_before_return: Some(Answer::Unknown.into()),
        downstream_write: worded(Answer::Unknown, "probably"),
        log_policy: Some("metadata_only".into()),
        other: [("cost_centre".into(), r#"{"codes":[7,9],"team":"travel"}"#.into())].into(),
        ..DeclaredCall::default()
    };
    assert_eq!((inventories.len(), &inventories[0].calls[..]), (1, &[expected][..]));
    assert_eq!(inventories[0].protocol_versions, ["2025-11-25"]);
    let review = &inventories[0].reviews[0];
    assert_eq!((review.max_tokens, &review.downstream_write), (Some(250), &None));

    let decision = &plans[0].decision;
    assert_eq!(decision.replacement, Some(Replacement::HostOwned));
    assert_eq!(decision.replacement_text.as_deref(), Some("host_owned_digest"));
    assert_eq!(decision.temporary_mode, Some(Replacement::MrtrCompat));
    let (forbidden, requires) = (
        [Forbidden::Sampling, Forbidden::Roots].into(),
        [Requirement::Owner, Requirement::Date].into(),
    );
    assert_eq!(gate, Some(Policy { forbidden, requires, ..Policy::default() }));
}

#[test]
fn what_is_written_reads_back_the_same() {
    let names =
        ["\"no\"", "\"1.10\"", "\"a: b # c\"", "\"null\"", "\"x\\n---\\ny\"", "経理", "'*a'"];
    for name in names {
        let text = ALL.replace("travel-desk", name).replace("trip_digest", name);
        assert_eq!(meaning(&parse(&text).unwrap().to_yaml().unwrap()), meaning(&text), "{name}");
    }
}

#[test]
fn a_file_as_people_type_it_means_the_same() {
    let variants = [
        format!("\u{feff}# Ours\n\n{}", ALL.replace('\n', "\r\n")),
        ALL.replace("---\n", ""),
        ALL.replace("false", "ｆａｌｓｅ")
            .replace("true", "Yes.")
            .replace("allServers", "ａllServers"),
        ALL.replace("false", "No").replace("true", "YES").replace("unknown", "Unknown"),
        ALL.replace("allServers", "all_servers").replace("mrtr_compat", "MRTR compat"),
        ALL.replace("include_context", "includeContext").replace("owner:", "Owner:"),
        ALL.replace("2027-05-31", "31 May 2027").replace("[trip_digest]", "trip_digest"),
        ALL.replace("2027-05-31", "20270531").replace("250", "\"250\""),
        ALL.replace("\n    observed:", "").replace("roots/list", "Roots"),
    ];
    for variant in variants {
        assert_eq!(meaning(&variant), meaning(ALL), "{variant}");
    }
}

#[test]
fn doubt_and_denial_are_never_read_as_the_word_in_them() {
    let text = ALL
        .replace("probably", "no?")
        .replace("allServers", "none?")
        .replace("host_owned_digest", "not host_owned")
        .replace("mrtr_compat", "delete");
    let Documents { inventories, plans, .. } = parse(&text).unwrap();
    assert_eq!(inventories[0].calls[0].downstream_write, worded(Answer::Unknown, "no?"));
    assert_eq!(inventories[0].calls[0].include_context, worded(IncludeContext::Dynamic, "none?"));
    assert_eq!((plans[0].decision.replacement, plans[0].decision.temporary_mode), (None, None));
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    let cases = [
        (
            "downstream_write",
            "downstream_wirte",
            ":13: `downstream_wirte` is not a key here; the nearest is `downstream_write`",
        ),
        ("sampling_review", "sampling_reveiw", ":17: `sampling_reveiw` is not a key"),
        ("2027-05-31", "03/04/2027", ":30: 03/04/2027 is ambiguous"),
        ("  removal_target: 2027-05-31\n", "", ":25: a temporary mode needs a `removal_target`"),
        ("  owner:", "  team:", ":29: `team` is not a key here; the keys are server,"),
        ("roots/list", "tasks/get", ":34: `tasks/get` is not one of sampling/createMessage"),
        ("  request_key: trip_digest\n", "", ":17: `request_key` is missing"),
        ("owner: ", "owner:\u{3000}", ":29: the space after the colon"),
        ("250", "lots", ":20: `max_tokens` is a whole number"),
        (
            "      cost_centre: {team: travel, codes: [7, 9]}",
            "  max_tokens: 9",
            ":15: `max_tokens` belongs to one of",
        ),
        (
            "      log_policy: metadata_only",
            "    - key: trip_digest",
            ":14: two calls have the key",
        ),
        ("  max_tokens: 250", "  Server: other", ":20: `server` is given twice"),
        ("tools/call", "1.10", ":7: this reads as a fraction"),
    ];
    for (from, to, expected) in cases {
        let error = parse(&ALL.replace(from, to)).unwrap_err();
        assert!(error.starts_with(&format!("ours.yaml{expected}")), "{to}: {error}");
    }
    assert!(parse("# Nothing yet\n").unwrap_err().contains("it holds none of"));
    assert!(parse(&format!("sampling_review: {}", "[".repeat(5_000))).is_err());
}

#[test]
fn a_fleets_documents_fit_one_file() {
    let review = |key| format!("sampling_review: {{server: one, request_key: call_{key}}}\n");
    let text = Vec::from_iter((0..2_000).map(review)).join("---\n");
    assert_eq!(parse(&text).unwrap().inventories[0].reviews.len(), 2_000);
}

#[test]
fn fuzz_documents_come_back_as_they_went_out() {
    let words = &[
        "\n", " ", "- ", ": ", " #", "&a ", "*a", "[", "]", "{", "}", "'", "~", "no", "1.10", "é",
    ];
    offramp_fuzz::Target { name: "guide", cases: 150, samples: &[ALL], words }.run_on_text(
        |text| {
            let Ok(documents) = parse(text) else { return };
            let written = documents.to_yaml().unwrap();
            assert_eq!(parse(&written).unwrap().to_yaml().unwrap(), written);
        },
    );
}
