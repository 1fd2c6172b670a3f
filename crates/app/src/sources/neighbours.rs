//! Which sources have to be reviewed together.

use std::collections::{HashMap, HashSet};

use offramp_model::plan::Anchor;
use offramp_model::source::Outline;

/// Something that joins the sources which hold it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tie<'a> {
    /// A server that some repository's settings name, and some code declares.
    Server(&'a str),
    /// A plan or a statement, by its place in the list.
    Item(usize),
}

/// The keys of `changed` and of every repository that is tied to one, however indirectly. The review
/// of these is the same whether or not the rest is there. `all` holds the changed ones both as they
/// were and as they are.
pub(super) fn around(changed: &[&str], all: &[&Outline], items: &[&[Anchor]]) -> Vec<String> {
    let declared: HashSet<_> = all.iter().flat_map(|it| &it.declares).collect();
    let mentioned: HashSet<_> = all.iter().flat_map(|it| &it.mentions).collect();
    let by_servers = all.iter().flat_map(|source| {
        let names = source.declares.union(&source.mentions);
        let joining = names.filter(|name| declared.contains(name) && mentioned.contains(name));
        joining.map(|name| (&*source.key, Tie::Server(name)))
    });
    let by_items = items.iter().enumerate().flat_map(|(index, anchors)| {
        anchors.iter().map(move |anchor| (&*anchor.source, Tie::Item(index)))
    });
    let (mut ties, mut holders) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for (key, tie) in by_servers.chain(by_items) {
        ties.entry(key).or_default().push(tie);
        holders.entry(tie).or_default().push(key);
    }
    let (mut reached, mut waiting) = (HashSet::new(), changed.to_vec());
    while let Some(key) = waiting.pop() {
        reached.insert(key);
        let ties = ties.remove(key).into_iter().flatten();
        waiting.extend(ties.filter_map(|tie| holders.remove(&tie)).flatten());
    }
    reached.into_iter().map(str::to_owned).collect()
}
