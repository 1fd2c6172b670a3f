//! What the words of an `offramp.yaml` mean.

use offramp_model::code::Method;
use offramp_model::plan::Decision;
use offramp_model::project::{Forbidden, Policy, Requirement};
use offramp_model::statement::ORIGIN_TOPIC;
use offramp_model::{Feature, Role, Scope};

use crate::rules::RULES;
use crate::{Review, identity};

/// Whether a subject may only be there under a plan.
pub fn is_forbidden(review: &Review, policy: &Policy, subject: usize) -> bool {
    let graph = &review.graph;
    let Some(generation) = graph.generations.get(subject) else { return false };
    let used = &graph.uses[generation.used];
    let scope = graph.origin_of(generation).map_or(used.scope, |it| it.scope.max(used.scope));
    // A server's only handler in logging is that of setLevel. A host's other one takes messages.
    let sets_level = used.method == Some(Method::Handler)
        && (used.role == Role::Server || used.api.to_lowercase().contains("level"));
    let matches = |forbidden: &Forbidden| match forbidden {
        Forbidden::Sampling => used.feature == Feature::Sampling,
        Forbidden::Roots => used.feature == Feature::Roots,
        Forbidden::SetLevel => used.feature == Feature::Logging && sets_level,
        Forbidden::Logging => used.feature == Feature::Logging,
        Forbidden::Elicitation => used.feature == Feature::Elicitation,
        Forbidden::ProviderCall => used.feature == Feature::ProviderCall,
    };
    scope == Scope::Production && policy.forbidden.iter().any(matches)
}

/// Whether an anchor can be about it.
pub fn is_topic(topic: &str) -> bool {
    use Feature::*;
    let features = [Sampling, ProviderCall, Roots, Logging, Elicitation].map(identity::topic);
    topic == ORIGIN_TOPIC
        || features.contains(&topic)
        || RULES.iter().any(|rule| rule.slug == topic)
}

/// The keys in the file of what a decision still lacks.
pub fn missing_terms(policy: &Policy, it: &Decision) -> Vec<&'static str> {
    let terms = [
        (Requirement::Owner, "owner", it.owner.is_none()),
        (Requirement::Date, "remove_by", it.remove_by.is_none()),
        (Requirement::Ticket, "ticket", it.ticket.is_none()),
        (Requirement::Replacement, "replacement", it.replacement.is_none()),
        (Requirement::Reason, "reason", it.reason.is_none()),
    ];
    let is_required = |term| {
        policy.requires.contains(&term) || (term == Requirement::Date && it.is_temporary_for_ever())
    };
    terms
        .into_iter()
        .filter(|&(term, _, lacks)| lacks && is_required(term))
        .map(|it| it.1)
        .collect()
}
