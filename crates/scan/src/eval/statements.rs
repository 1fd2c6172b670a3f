use offramp_syntax::ir::{Binding, Expr, Loop, Member, Stmt, Target, Try};

use super::Evaluator;
use super::branches::{Flow, Fork};
use super::contents::Items;
use super::heap::Kind;
use super::repetition::Times;
use super::rivals::returns;
use super::trace::Remark;
use super::value::{Taint, Value};
use crate::knowledge::KNOWLEDGE;

/// A request's loop over more plain items than this runs once, on all of them together.
const MAX_PLAIN_ROUNDS: usize = 12;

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
                self.frame.returned = self.join_returned(self.frame.returned, value);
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
                    self.as_rival(&mut rivalry, returns(body), |this| {
                        this.arm(fork, |this| this.run(body))
                    });
                }
            }
        }
        let Some(mut fork) = fork else { return self.run(last) };
        if last.is_empty() {
            fork.skip();
        } else {
            self.as_rival(&mut rivalry, returns(last), |this| {
                this.arm(&mut fork, |this| this.run(last))
            });
        }
        self.close_rivalry(rivalry);
        self.merge(fork)
    }

    pub(super) fn rounds(&mut self, collection: Value<'a>) -> Items<'a> {
        let items = self.items(collection);
        let is_plain = |item: &Value<'a>| {
            item.options().iter().all(|option| option.is_constant() || option.is_vague())
        };
        if self.serving
            && items.values.len() > MAX_PLAIN_ROUNDS
            && items.values.iter().all(is_plain)
        {
            return Items { values: vec![self.join_all(items.values)], is_exact: false };
        }
        items
    }

    fn repeat(&mut self, repeat: &'a Loop<'a>) -> Flow {
        let (target, items, times) = match &repeat.over {
            Some((target, collection)) => {
                let collection = self.eval(collection);
                (target, self.rounds(collection), self.times_over(collection))
            }
            None => {
                let times = if self.serving { self.times_while(repeat) } else { Times::Unknown };
                (&Target::Ignore, Items { values: vec![Value::Null], is_exact: false }, times)
            }
        };
        self.repeating(times, |this| this.run_rounds(repeat, target, items))
    }

    fn run_rounds(
        &mut self,
        repeat: &'a Loop<'a>,
        target: &'a Target<'a>,
        Items { values, is_exact }: Items<'a>,
    ) -> Flow {
        if !is_exact {
            repeat.assigned.iter().for_each(|name| self.loosen_variable(name));
        }
        let (control, jumps) = (self.frame.control, self.branching.jumps);
        let round = |this: &mut Self, item| {
            this.in_scope(|this| {
                this.assign(target, item);
                this.run(repeat.body)
            })
        };
        let mut flow = Flow::Next;
        for &item in &values {
            if is_exact && self.branching.jumps == jumps {
                let ended = round(self, item);
                if ended <= Flow::Break && self.branching.jumps == jumps {
                    flow = if ended == Flow::Exit { Flow::Exit } else { Flow::Next };
                    break;
                }
                continue;
            }
            // What a model said in one round may be acted on at the top of the next.
            let generations = self.found.generations_run;
            for _ in 0..2 {
                let mut fork = Fork::new(self.taint(item).only(Taint::MODEL));
                self.arm(&mut fork, |this| round(this, item));
                fork.skip();
                self.merge(fork);
                if self.found.generations_run == generations {
                    break;
                }
            }
        }
        (self.frame.control, self.branching.jumps) = (control, jumps);
        flow
    }

    fn attempt(&mut self, attempt: &'a Try<'a>) -> Flow {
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
            self.arm(&mut fork, |this| {
                this.frame.control |= refused;
                this.run(handler)
            });
        }
        let flow = self.merge(fork);
        // Where success leaves, what follows runs only after a failure.
        if swallows_refusal && ended <= Flow::Break && flow > Flow::Break {
            self.frame.control |= refused;
            if self.frame.times != Times::ONCE && self.frame.times != Times::PerItem {
                self.remark(Remark::Retries, self.site(0));
            }
        }
        flow.min(self.run(attempt.finally))
    }

    pub(super) fn assign(&mut self, target: &'a Target<'a>, value: Value<'a>) {
        match target {
            // A call that never returns must not leave the name unbound, or it would be taken for a global.
            Target::Name(name, binding) => {
                self.set_variable(
                    name,
                    *binding,
                    if matches!(value, Value::Never) { Value::Null } else { value },
                );
            }
            Target::Member(member) => {
                let object = self.eval(&member.object);
                self.set_member(object, member.name, value, self.site(member.offset));
                self.absorb(&member.object, value);
            }
            Target::Index([holder, key]) => {
                let (object, key) = (self.eval(holder), self.eval(key));
                self.absorb(holder, value);
                self.set_index(object, key, value, self.site(0));
            }
            Target::Default((target, default)) => {
                let value = self.or_default(value, default);
                self.assign(target, value);
            }
            Target::Record(fields, rest) => {
                let mut taken = Vec::new();
                for (key, target) in *fields {
                    let key = self.eval(key);
                    taken.extend(key.exact_text().filter(|_| rest.is_some()));
                    let field = self.index(value, key);
                    self.assign(target, field);
                }
                if let Some(rest) = rest {
                    let copy = self.allocate(Kind::Record, self.site(0));
                    self.spread(copy, value);
                    self.object_mut(copy).fields.retain(|(name, _)| !taken.contains(name));
                    self.assign(rest, Value::Object(copy));
                }
            }
            Target::List(items, rest) => {
                for (position, target) in (0..).zip(*items) {
                    let item = self.index(value, Value::Integer(position));
                    self.assign(target, item);
                }
                if let Some(rest) = rest {
                    let Items { values, is_exact } = self.items(value);
                    let others = self.list(
                        values[if is_exact { items.len().min(values.len()) } else { 0 }..].to_vec(),
                        is_exact,
                    );
                    self.assign(rest, others);
                }
            }
            Target::Results(targets) => self.assign_results(targets, value),
            Target::Ignore => {}
        }
    }

    /// Data whose parts are not followed takes on the taint of a model's text that is put into it.
    pub(super) fn absorb(&mut self, mut holder: &'a Expr<'a>, value: Value<'a>) {
        if self.found.generations_run == 0 {
            return;
        }
        while let Expr::Member(Member { object, .. }) | Expr::Index([object, _]) = holder {
            holder = object;
        }
        let (Expr::Name(name), taint) = (holder, self.taint(value).only(Taint::MODEL)) else {
            return;
        };
        let Some((scope, old)) =
            self.variable_in(name, self.frame.scope).filter(|_| taint != Taint::NONE)
        else {
            return;
        };
        // A client or a cache that every request shares does not become the model's.
        if self.scopes[scope as usize].is_shared {
            return;
        }
        let new = self.for_options(old, |this, option| match option {
            Value::Data(own) => Value::Data(own | taint),
            Value::Unknown(own) => Value::Unknown(own | taint),
            Value::Declared(declared) => this.join(option, Value::Data(declared.taint | taint)),
            Value::Library(library)
                if this.paths[library.path].library.is_some_and(|it| it.is_sdk()) =>
            {
                option
            }
            _ => this.library_with_taint(option, taint),
        });
        if !new.is_same(&old) {
            self.set_variable(name, Binding::Existing, new);
        }
    }

    /// The value, or the default wherever the value may be missing.
    pub(super) fn or_default(&mut self, value: Value<'a>, default: &'a Expr<'a>) -> Value<'a> {
        if value.is_absent() {
            return self.eval(default);
        }
        let may_be_null = |option: &Value<'a>| {
            matches!(option, Value::Library(_) | Value::Reply(_)) && self.language().is_compiled()
        };
        if !value
            .options()
            .iter()
            .any(|option| option.is_absent() || option.is_vague() || may_be_null(option))
        {
            return value;
        }
        let default = self.perhaps(Taint::NONE, |this| this.eval(default));
        self.join(self.present(value), default)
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
    match handler.last() {
        Some(Stmt::Block(inner)) => rethrows(inner),
        last => matches!(last, Some(Stmt::Throw(_))),
    }
}
