//! Tools that a class declares without a server, and that each of its instances then puts on one.

use super::Call;
use crate::eval::Evaluator;
use crate::eval::found::{Handler, Origin};
use crate::eval::value::{Bound, Library, Value};
use crate::knowledge::schema::Selector;

impl<'a> Evaluator<'a> {
    pub(super) fn adopt(&mut self, server: &'a Selector, prefix: &'a Selector, call: Call<'a, '_>) {
        let server = self.select(server, call);
        let (server, prefix) = (self.server_of(server), self.select(prefix, call).exact_text());
        let Some((instance, class)) = call.this.and_then(|it| Some((it, self.class_of(it)?)))
        else {
            return;
        };
        let lineage = self.lineage(class);
        let is_its_own = |origin: &Origin<'a>| match origin.handler.function {
            Value::Function(method) => lineage.iter().any(|(it, _)| Some(*it) == method.home),
            _ => false,
        };
        // The first instance takes over the origins that the decorators added.
        let declared = self.found.origins.iter().copied().enumerate();
        let declared = declared.filter(|(_, it)| it.handler.receiver.server.is_none());
        let mut origins: Vec<_> = declared.map(|(index, it)| (Some(index), it)).collect();
        origins.extend(self.found.adopted.iter().map(|&it| (None, it)));
        for (index, origin) in origins.into_iter().filter(|(_, it)| is_its_own(it)) {
            let method = Bound::of(origin.handler.function);
            let function = self.bound(Bound { positional: self.arena.alloc([instance]), ..method });
            let receiver = Library { server, ..origin.handler.receiver };
            let name = prefix.map_or(origin.name, |prefix| {
                self.arena.alloc_str(&format!("{prefix}_{}", origin.name))
            });
            let handler = Handler { function, receiver, ..origin.handler };
            match index {
                Some(index) => {
                    self.found.replace_origin(index, Origin { name, handler, ..origin });
                    self.found.adopted.push(origin);
                }
                None => self.add_origin(Origin { name, handler, ..origin }),
            }
        }
    }
}
