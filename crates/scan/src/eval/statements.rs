//! Blocks and decisions.

use offramp_syntax::ir::{Binding, Expr, Stmt};

use super::Evaluator;
use super::branches::{Flow, Fork};
use super::rivals::returns;
use super::value::{Taint, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn run(&mut self, block: &'a [Stmt<'a>]) -> Flow {
        if !self.descend() {
            return Flow::Exit;
        }
        let flow = block
            .iter()
            .map(|statement| self.statement(statement))
            .find(|flow| *flow != Flow::Next);
        self.ascend();
        flow.unwrap_or(Flow::Next)
    }

    fn statement(&mut self, statement: &'a Stmt<'a>) -> Flow {
        match statement {
            Stmt::Expr(expr) => {
                // A check of the tool's name that can only throw ends the run for that name.
                let has_thrown = matches!((self.eval(expr), expr), (Value::Never, Expr::Call(_)));
                if has_thrown && self.summaries.footprint.is_volatile {
                    return Flow::Exit;
                }
            }
            Stmt::Import(name, import) => {
                self.set_variable(name, Binding::Function, Value::Import(self.frame.file, import))
            }
            Stmt::Type(name, declared) => {
                if self.scopes[self.frame.scope as usize].slot(name).is_none() {
                    self.declare(name, self.declared(**declared, self.frame.file, Taint::NONE));
                }
            }
            Stmt::If(arms, otherwise) => return self.choose(arms, otherwise),
            Stmt::Loop(repeat) => return self.repeat(repeat),
            Stmt::Try(attempt) => return self.attempt(attempt),
            Stmt::Block(block) => return self.in_scope(|this| this.run(block)),
            Stmt::Breakable(block) => {
                let jumps = self.branching.jumps;
                let flow = self.run(block);
                return if flow == Flow::Break || self.branching.jumps != jumps {
                    Flow::Next
                } else {
                    flow
                };
            }
            Stmt::Return(expr) => {
                let value = self.eval(expr);
                self.frame.returned =
                    self.join_returned(self.frame.returned, self.as_returned(value));
                return Flow::Exit;
            }
            Stmt::Throw(expr) => {
                self.eval(expr);
                return Flow::Exit;
            }
            Stmt::Break => return Flow::Break,
            Stmt::Continue => return Flow::Continue,
        }
        Flow::Next
    }

    fn choose(&mut self, arms: &'a [(Expr<'a>, &'a [Stmt<'a>])], mut last: &'a [Stmt<'a>]) -> Flow {
        let (mut fork, mut rivalry) = (None, self.open_rivalry());
        // It holds for the arms from here on that a request to a model has failed.
        let mut refused = Taint::NONE;
        for (condition, body) in arms {
            let truth = self.test(condition);
            match truth.known {
                Some(false) => {}
                Some(true) => {
                    last = body;
                    break;
                }
                None => {
                    let fork = fork.get_or_insert_with(|| Fork::new(Taint::NONE));
                    fork.taint |= truth.taint;
                    let when_refused = self.when_refused(condition);
                    let own = if when_refused == Some(true) { Taint::REFUSED } else { refused };
                    self.as_rival(&mut rivalry, returns(body), |this| {
                        this.arm(fork, |this| this.run_under(own, body))
                    });
                    if when_refused == Some(false) {
                        refused = Taint::REFUSED;
                    }
                }
            }
        }
        let Some(mut fork) = fork else { return self.run(last) };
        if last.is_empty() {
            fork.skip();
        } else {
            self.as_rival(&mut rivalry, returns(last), |this| {
                this.arm(&mut fork, |this| this.run_under(refused, last))
            });
        }
        self.close_rivalry(rivalry);
        if arms.iter().all(|(_, body)| returns(body)) {
            self.frame.control |= refused;
        }
        self.merge(fork)
    }

    pub(super) fn run_under(&mut self, control: Taint, block: &'a [Stmt<'a>]) -> Flow {
        self.frame.control |= control;
        self.run(block)
    }
}
