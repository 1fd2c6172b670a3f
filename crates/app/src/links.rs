//! Saying that a name in a log or in settings means a certain server.

use offramp_model::history::{Edit, Item};
use offramp_model::source::ServerLink;
use offramp_review::describe::{self, distinct};
use offramp_review::graph::Matched;

use crate::{AppError, ErrorCode, Result, Snapshot, Workspace};

const MOST_SUGGESTIONS: usize = 8;

impl Workspace {
    /// Returns a sentence that says what was done.
    pub fn link(&self, link: &ServerLink) -> Result<String> {
        self.change(|transaction, before| {
            let link = before.checked_link(link)?;
            let sentence = format!("{} now stands for {}.", link.name, link.server);
            let edit =
                Edit { before: before.link_named(&link.name), after: Some(Item::Link(link)) };
            self.author().record(transaction, &[edit], Some(sentence.clone()))?;
            self.settle_down(transaction)?;
            Ok(sentence)
        })
    }

    pub fn unlink(&self, name: &str) -> Result<String> {
        self.change(|transaction, before| {
            let link = before.link_named(name).ok_or_else(|| {
                let next_step = "`offramp list sources` shows the links.";
                AppError::new(ErrorCode::UnknownServer, format!("{name} is not linked."), next_step)
            })?;
            let sentence = format!("{name} is matched by its name again.");
            let edit = Edit { before: Some(link), after: None };
            self.author().record(transaction, &[edit], Some(sentence.clone()))?;
            self.settle_down(transaction)?;
            Ok(sentence)
        })
    }
}

impl Snapshot {
    fn link_named(&self, name: &str) -> Option<Item> {
        self.links().iter().find(|it| it.name.eq_ignore_ascii_case(name)).cloned().map(Item::Link)
    }

    /// The link with both names spelt as the sources spell them.
    pub(crate) fn checked_link(&self, link: &ServerLink) -> Result<ServerLink> {
        let graph = &self.review().graph;
        let name = pick(
            &link.name,
            graph.mentions.iter().map(|it| it.name.clone()),
            "an added log or settings file",
        )?;
        let without_code =
            graph.mentions.iter().filter(|it| it.matched == Matched::NoCode && it.name != name);
        let in_code = graph.linkable_servers().into_iter().map(|(_, address)| address);
        let server = pick(
            &link.server,
            in_code.chain(without_code.map(|it| it.name.clone())),
            "the other sources",
        )
        .map_err(|error| {
            let wanted = link.server.trim();
            match graph.servers.iter().filter(|it| it.name == wanted).count() {
                0 | 1 => error,
                _ => AppError { message: format!("Several servers are called {wanted}."), ..error },
            }
        })?;
        Ok(ServerLink { name, server })
    }
}

fn pick(wanted: &str, names: impl Iterator<Item = String>, place: &str) -> Result<String> {
    let (wanted, names) = (wanted.trim(), distinct(names));
    let found = names.iter().find(|name| name.to_lowercase() == wanted.to_lowercase());
    found.cloned().ok_or_else(|| {
        let (mut near, far): (Vec<_>, Vec<_>) =
            names.iter().partition(|name| name.contains(wanted));
        near.extend(far);
        let next_step = match near[..] {
            [] => "Add the log or settings and the server's repository first.".to_owned(),
            _ => format!("Choose from {}.", describe::short_list(near, MOST_SUGGESTIONS)),
        };
        AppError::new(
            ErrorCode::UnknownServer,
            format!("No server in {place} is called {wanted}."),
            next_step,
        )
    })
}
