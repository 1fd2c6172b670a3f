//! Advice where tools share code, and only some of them have a gap.

use offramp_model::code::{Call, Executor};
use offramp_model::plan::Replacement::{self, *};
use offramp_model::{Effect, Feature};
use offramp_review::{Change, Verdict};

use crate::facts::*;

/// The client sends every request from one line.
fn request(effect: Effect) -> Executor {
    let calls = vec![Call { label: "Client.send".to_owned(), location: at("api.py", 7) }];
    Executor { calls, ..executor(effect, 9) }
}

/// `check` and `agent` share a call. Only the model under `agent` can pick the tools that write,
/// which the server lists too.
fn shared(feature: Feature) -> Repo {
    let repo = shop().call("ask", "a").tool("agent").reach().tool("update").tool("create");
    repo.with(|facts| {
        facts.uses[0].feature = feature;
        facts.origins[0].executors = vec![request(Effect::Read)];
        facts.origins[2..].iter_mut().for_each(|it| it.read_only_hint = Some(false));
        let generation = &mut facts.uses[0].generations[1];
        generation.calls =
            vec![Call { label: "run_agent".to_owned(), location: at("agent.py", 3) }];
        let writer = |name| nested(name, true, vec![request(Effect::Write)]);
        generation.nested_tools = ["update", "create"].map(writer).into();
    })
}

fn checklist(repo: &Repo, replacement: Replacement) -> String {
    let review = repo.review();
    let tasks = review.case(&review.rows[0]).checklist(replacement);
    Vec::from_iter(tasks.into_iter().map(|task| task.text)).join("\n")
}

#[test]
fn a_provider_call_is_changed_only_under_the_tools_with_a_gap() {
    let repo = shared(Feature::ProviderCall);
    let review = repo.review();
    assert_eq!(review.rows[0].name, "agent");
    for replacement in [CorrectHint, MoveWrite, AgentWorkflow, HostOwned, Delete] {
        let tasks = checklist(&repo, replacement);
        assert!(tasks.contains(" agent") && !tasks.contains("check"), "{tasks}");
        let is_removed = ![CorrectHint, MoveWrite].contains(&replacement);
        assert_eq!(tasks.contains("Stop reaching server.py:10 from agent"), is_removed, "{tasks}");

        let after = review.case(&review.rows[0]).what_if(&Change::Replace(replacement));
        assert_eq!(after.verdict, Verdict::NoAction);
        assert!(after.graph.origins[0].is_read_only());
        assert_eq!(after.graph.origin_name(&after.graph.generations[0]), Some("check"));
    }
}

#[test]
fn sampling_has_to_go_under_every_tool() {
    let tasks = checklist(&shared(Feature::Sampling), HostOwned);
    assert!(tasks.contains("check and agent") && tasks.contains("Remove the call"), "{tasks}");
}

#[test]
fn a_tool_that_is_listed_already_is_withheld_and_not_listed_again() {
    let repo = shared(Feature::ProviderCall);
    let tasks = checklist(&repo, MoveWrite);
    assert!(tasks.starts_with("Stop offering update and create under agent"), "{tasks}");
    assert!(!checklist(&repo, AgentWorkflow).contains("Have the server list"));
    let review = repo.review();
    let options = review.case(&review.rows[0]).options().into_iter();
    let adding_none = options.filter(|it| it.users_notice.starts_with("No tool is added"));
    assert_eq!(
        Vec::from_iter(adding_none.map(|it| it.choice.replacement)),
        [MoveWrite, AgentWorkflow]
    );

    let unlisted = repo.with(|facts| facts.origins.truncate(3));
    assert!(checklist(&unlisted, MoveWrite).starts_with("Give create a listed tool"));
}

#[test]
fn missing_evidence_names_an_origins_tools_together_and_a_host_only_for_sampling() {
    let first = |feature| {
        let review = shared(feature).review();
        review.case(&review.rows[0]).missing_evidence().remove(0)
    };
    let refusal = "That the server refuses update and create under agent.";
    assert_eq!(first(Feature::ProviderCall), refusal);
    assert!(first(Feature::Sampling).starts_with(&format!("{refusal} A host's approval")));
}

#[test]
fn a_choke_point_is_where_the_model_gets_its_tools_and_not_the_client_that_all_use() {
    let points =
        |repo: Repo| Vec::from_iter(repo.review().choke_points().into_iter().map(|it| it.label));
    assert_eq!(points(shared(Feature::ProviderCall)), ["run_agent"]);
    let alone = shared(Feature::ProviderCall).with(|facts| {
        facts.origins[0].executors.clear();
        facts.uses[0].generations.remove(0);
    });
    assert_eq!(points(alone), ["create_message"]);

    let writing_themselves = shop().tool("second").tool("third").with(|facts| {
        facts.origins.iter_mut().for_each(|it| it.executors = vec![request(Effect::Write)]);
        facts.origins[0].executors = vec![request(Effect::Read)];
    });
    assert!(points(writing_themselves.clone()).is_empty());
    let reading_on_another_line =
        writing_themselves.with(|facts| facts.origins[0].executors[0].location.line = 4);
    assert!(points(reading_on_another_line).is_empty());
}

#[test]
fn a_helper_that_only_names_an_http_method_is_no_choke_point() {
    let points_through = |helper: &str| {
        let calls = vec![Call { label: helper.to_owned(), location: at("api.py", 7) }];
        let post = Executor { calls, label: "HTTP POST".to_owned(), ..executor(Effect::Write, 9) };
        let repo = shop().tool("second").with(|facts| {
            facts.origins.iter_mut().for_each(|it| it.executors = vec![post.clone()]);
        });
        repo.review().choke_points().len()
    };
    assert_eq!(points_through("Client.post"), 0);
    assert_eq!(points_through("Client.mark_as_seen"), 1);
}
