//! Requests to a model of which a run makes only one, so that their rounds do not add up.

use offramp_syntax::ir::{Stmt, last_statement};

use super::Evaluator;
use super::value::Site;

/// The calls that ask a model in the arms of one decision.
pub struct Rivalry<'a> {
    /// Those that rule out whatever follows the decision, since their arms return.
    lasting: &'a [Site],
}

impl<'a> Evaluator<'a> {
    pub(super) fn open_rivalry(&self) -> Rivalry<'a> {
        Rivalry { lasting: self.frame.rivals }
    }

    /// Runs one arm. Its requests rule out those of the arms after it.
    pub(super) fn as_rival<T>(
        &mut self,
        rivalry: &mut Rivalry<'a>,
        returns: bool,
        arm: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (node, earlier) = (self.frame.node, self.frame.rivals);
        let first = self.trace.events(node).len();
        let result = arm(self);
        if self.trace.asks_a_model(node) {
            let events = self.trace.events(node)[first..].iter();
            let own: Vec<_> =
                events.filter(|it| self.trace.leads_to_model(it)).map(|it| it.site).collect();
            let lasting = if returns { &own } else { &self.frame.rivals[earlier.len()..] };
            rivalry.lasting = self.with_more(rivalry.lasting, lasting);
            self.frame.rivals = self.with_more(earlier, &own);
        }
        result
    }

    pub(super) fn close_rivalry(&mut self, rivalry: Rivalry<'a>) {
        self.frame.rivals = rivalry.lasting;
    }

    fn with_more(&self, sites: &'a [Site], more: &[Site]) -> &'a [Site] {
        if more.is_empty() { sites } else { self.arena.alloc_slice_copy(&[sites, more].concat()) }
    }
}

pub fn returns(block: &[Stmt<'_>]) -> bool {
    matches!(last_statement(block), Some(Stmt::Return(_)))
}
