//! `try`, and what code does once a request to a model has failed.

use offramp_syntax::ir::{Expr, Stmt, Try, last_statement};

use super::Evaluator;
use super::branches::{Flow, Fork};
use super::repetition::Times;
use super::rivals::returns;
use super::trace::Remark;
use super::value::{Taint, Value};
use crate::knowledge::KNOWLEDGE;

impl<'a> Evaluator<'a> {
    pub(super) fn attempt(&mut self, attempt: &'a Try<'a>) -> Flow {
        let survives = attempt.handlers.iter().any(|handler| !rethrows(handler));
        let takes_refusals =
            !attempt.caught.iter().all(|error| KNOWLEDGE.local_errors.contains(*error));
        let was_caught = self.frame.control.only(Taint::CAUGHT);
        if survives && takes_refusals {
            self.frame.control |= Taint::CAUGHT;
        }
        let generations = self.found.generations_run;
        let ended = self.run(attempt.body);
        self.frame.control = self.frame.control.without(Taint::CAUGHT) | was_caught;
        // A handler that throws some errors on may be telling a refusal from a fault.
        let swallows_refusal = takes_refusals
            && self.found.generations_run != generations
            && !attempt.handlers.iter().any(|handler| throws_first(handler));
        let refused = if swallows_refusal { Taint::REFUSED } else { Taint::NONE };
        let mut fork = Fork::new(Taint::NONE);
        self.arm(&mut fork, |_| ended);
        for handler in attempt.handlers {
            self.arm(&mut fork, |this| this.run_under(refused, handler));
        }
        let flow = self.merge(fork);
        // Where success leaves, what follows is there for a failure.
        let success_leaves = ended <= Flow::Break || may_return(attempt.body);
        if swallows_refusal && success_leaves && flow > Flow::Break {
            self.frame.control |= refused;
            if self.frame.times != Times::ONCE && self.frame.times != Times::PerItem {
                self.remark(Remark::Retries, self.site(0));
            }
        }
        flow.min(self.run(attempt.finally))
    }

    /// Marks the null that a function gives because its request failed.
    pub(super) fn as_returned(&self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Null if self.frame.control.has(Taint::REFUSED) => {
                self.join(value, Value::Data(Taint::REFUSED))
            }
            _ => value,
        }
    }

    /// What a condition comes to after such a failure, if it tests for one.
    pub(super) fn when_refused(&mut self, condition: &'a Expr<'a>) -> Option<bool> {
        if self.found.generations_run == 0 {
            return None;
        }
        match condition {
            Expr::Not(inner) => self.when_refused(inner).map(|holds| !holds),
            Expr::Equal([tested, Expr::Null]) => self.is_refusal(tested).then_some(true),
            _ => self.is_refusal(condition).then_some(false),
        }
    }

    fn is_refusal(&mut self, tested: &'a Expr<'a>) -> bool {
        let value = self.peek(tested);
        let is_marked = |it: &Value<'a>| it.is_vague() && self.taint(*it).has(Taint::REFUSED);
        value.options().iter().any(Value::is_absent) && value.options().iter().any(is_marked)
    }
}

fn may_return(block: &[Stmt<'_>]) -> bool {
    match last_statement(block) {
        Some(Stmt::If(arms, [])) => arms.iter().all(|(_, body)| returns(body)),
        _ => false,
    }
}

fn throws_first(handler: &[Stmt<'_>]) -> bool {
    handler.iter().any(|statement| match statement {
        Stmt::Block(inner) => throws_first(inner),
        // Giving up after the last try is not that.
        Stmt::If(arms, _) => {
            arms.iter().any(|(condition, body)| rethrows(body) && !counts(condition))
        }
        _ => false,
    })
}

fn counts(condition: &Expr<'_>) -> bool {
    match condition {
        Expr::Not(inner) => counts(inner),
        Expr::Less(_) | Expr::Equal([Expr::Name(_), _]) => true,
        _ => false,
    }
}

fn rethrows(handler: &[Stmt<'_>]) -> bool {
    matches!(last_statement(handler), Some(Stmt::Throw(_)))
}
