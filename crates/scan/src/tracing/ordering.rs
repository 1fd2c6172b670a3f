//! Puts facts in the order of their places, with each origin once and on the server that offers it.

use std::collections::{BTreeMap, BTreeSet};

use offramp_model::code::{CodeFacts, any_write};
use offramp_model::{Answer, Feature};

use crate::eval::found::Mount;

/// Moves mounted servers' origins to their parents, and sorts everything by place.
pub fn in_order(mut facts: CodeFacts, mounts: &[Mount<'_>]) -> CodeFacts {
    let mounts_of = |server: usize| {
        let find = |child: usize| {
            mounts.iter().find(|mount| {
                mount.child == child
                    && facts.servers[mount.parent].scope <= facts.servers[child].scope
            })
        };
        std::iter::successors(find(server), move |mount| find(mount.parent)).take(mounts.len())
    };
    let top: Vec<_> = (0..facts.servers.len())
        .map(|server| mounts_of(server).last().map_or(server, |mount| mount.parent))
        .collect();
    for origin in &mut facts.origins {
        for prefix in mounts_of(origin.server).filter_map(|mount| mount.prefix) {
            origin.name = format!("{prefix}_{}", origin.name);
        }
    }
    let servers = sort_by_place(&mut facts.servers, |index, server| {
        (top[index] == index).then(|| (server.location.clone(), server.name.clone()))
    });
    for origin in &mut facts.origins {
        origin.server = servers[top[origin.server]];
    }
    let stubs = stubs(&facts);
    let origins = sort_by_place(&mut facts.origins, |index, origin| {
        (!stubs.contains(&index))
            .then(|| (origin.server, origin.location.clone(), origin.name.clone()))
    });
    for used in &mut facts.uses {
        used.server = used.server.map(|server| servers[top[server]]);
        used.generations.retain(|generation| !stubs.contains(&generation.origin));
        used.generations
            .iter_mut()
            .for_each(|generation| generation.origin = origins[generation.origin]);
        used.generations.sort_by_key(|generation| generation.origin);
    }
    facts.uses.sort_by(|a, b| (&a.location, a.feature).cmp(&(&b.location, b.feature)));
    facts
}

/// The origins that stand in for another of the same name and hint, as one that only says that it
/// is switched off does. The one that does more speaks for both.
fn stubs(facts: &CodeFacts) -> BTreeSet<usize> {
    let mut uses_of = vec![BTreeSet::new(); facts.origins.len()];
    for (index, used) in facts.uses.iter().enumerate() {
        used.generations.iter().for_each(|it| _ = uses_of[it.origin].insert(index));
    }
    let mut namesakes = BTreeMap::<_, Vec<_>>::new();
    for (index, it) in facts.origins.iter().enumerate() {
        let key = (it.server, it.kind, &it.name, it.read_only_hint, it.scope);
        namesakes.entry(key).or_default().push((index, any_write(&it.executors)));
    }
    let mut stubs = BTreeSet::new();
    for origins in namesakes.into_values() {
        let Some(&(fullest, most)) = origins.iter().max_by_key(|(_, writes)| writes) else {
            continue;
        };
        let is_stub = |&(index, writes): &(usize, Answer)| {
            let asks_a_model = uses_of[index].iter().any(|&used| {
                matches!(facts.uses[used].feature, Feature::Sampling | Feature::ProviderCall)
            });
            writes < most && !asks_a_model && uses_of[index].is_subset(&uses_of[fullest])
        };
        stubs.extend(origins.into_iter().filter(is_stub).map(|(index, _)| index));
    }
    stubs
}

/// Sorts the items that have a key and drops the others. Gives each old index's new one.
fn sort_by_place<T, K: Ord>(
    items: &mut Vec<T>,
    key: impl Fn(usize, &T) -> Option<K>,
) -> Vec<usize> {
    let mut moved = vec![0; items.len()];
    let mut keyed: Vec<_> = items
        .drain(..)
        .enumerate()
        .filter_map(|(old, item)| Some((key(old, &item)?, old, item)))
        .collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    for (new, (_, old, item)) in keyed.into_iter().enumerate() {
        moved[old] = new;
        items.push(item);
    }
    moved
}
