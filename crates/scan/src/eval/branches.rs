//! Taking several ways through the code and joining what each leaves behind.

use smallvec::SmallVec;

use super::Evaluator;
use super::scopes::ScopeId;
use super::trace::{EventKind, Remark};
use super::value::{Taint, Value};

/// How control leaves a statement, ordered so that `max` gives the way that goes on furthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    Exit,
    Break,
    Continue,
    Next,
}

#[derive(Default)]
pub struct Branching<'a> {
    /// Names the arm being run.
    pub current: u32,
    arms_run: u32,
    /// Scopes from here on were made inside the arm, so there is nothing to undo in them.
    first_scope: ScopeId,
    undo: Vec<(ScopeId, usize, Value<'a>)>,
    /// Counts the arms that left by `break` or `continue`.
    pub jumps: u32,
}

impl<'a> Branching<'a> {
    pub fn note(&mut self, scope: ScopeId, slot: usize, old: Value<'a>) {
        if scope < self.first_scope {
            self.undo.push((scope, slot, old));
        }
    }
}

/// The arms of one decision.
pub struct Fork<'a> {
    /// What the decision depends on.
    pub taint: Taint,
    /// Each variable that an arm set, with its values and the number of arms that set it.
    changed: SmallVec<[(ScopeId, usize, Value<'a>, u32); 2]>,
    surviving_arms: u32,
    flow: Flow,
    has_early_exit: bool,
}

impl Fork<'_> {
    pub fn new(taint: Taint) -> Self {
        Self {
            taint,
            changed: SmallVec::new(),
            surviving_arms: 0,
            flow: Flow::Exit,
            has_early_exit: false,
        }
    }

    /// Adds the way on which nothing is done.
    pub fn skip(&mut self) {
        self.surviving_arms += 1;
        self.flow = Flow::Next;
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn arm(&mut self, fork: &mut Fork<'a>, code: impl FnOnce(&mut Self) -> Flow) {
        let Branching { current, first_scope, .. } = self.branching;
        let (control, mark) = (self.frame.control, self.branching.undo.len());
        self.branching.arms_run += 1;
        self.branching.current = self.branching.arms_run;
        self.branching.first_scope = self.scopes.len() as ScopeId;
        self.frame.control |= fork.taint;

        let flow = code(self);

        let survives = flow != Flow::Exit;
        let mut set = SmallVec::<[_; 4]>::new();
        for (scope, slot, old) in self.branching.undo.drain(mark..).rev() {
            let new = std::mem::replace(&mut self.scopes[scope as usize].variables[slot].1, old);
            if survives && !set.iter().any(|&(known, at, _)| (known, at) == (scope, slot)) {
                set.push((scope, slot, new));
            }
        }
        for (scope, slot, new) in set {
            let new = self.chosen_by(new, fork.taint);
            match fork.changed.iter_mut().find(|change| (change.0, change.1) == (scope, slot)) {
                Some(change) => (change.2, change.3) = (self.join(change.2, new), change.3 + 1),
                None => fork.changed.push((scope, slot, new, 1)),
            }
        }
        fork.surviving_arms += u32::from(survives);
        fork.flow = fork.flow.max(flow);
        fork.has_early_exit |= flow != Flow::Next;
        self.branching.jumps += u32::from(matches!(flow, Flow::Break | Flow::Continue));
        (self.branching.current, self.branching.first_scope, self.frame.control) =
            (current, first_scope, control);
    }

    pub(super) fn merge(&mut self, fork: Fork<'a>) -> Flow {
        for (scope, slot, value, arms) in fork.changed {
            let old = self.scopes[scope as usize].variables[slot].1;
            self.store(
                scope,
                slot,
                if arms < fork.surviving_arms { self.join(old, value) } else { value },
            );
        }
        if fork.taint.has(Taint::MODEL) {
            self.emit(self.site(0), EventKind::Branch(fork.taint));
        }
        if fork.taint.has(Taint::CAPABILITY) {
            self.found.packages_that_check.insert(self.survey.package_of(self.frame.file));
            self.remark(Remark::ChecksCapability, self.site(0));
        }
        // Whatever follows runs because the decision did not go the other way.
        if fork.has_early_exit {
            self.frame.control |= fork.taint;
        }
        fork.flow
    }

    /// Runs code that may not run at all.
    pub(super) fn perhaps(
        &mut self,
        taint: Taint,
        code: impl FnOnce(&mut Self) -> Value<'a>,
    ) -> Value<'a> {
        let (mut fork, mut value) = (Fork::new(taint), Value::Never);
        self.arm(&mut fork, |this| {
            value = code(this);
            Flow::Next
        });
        fork.skip();
        self.merge(fork);
        self.chosen_by(value, taint)
    }

    /// Runs code for each option of a value, knowing that only one of them is the real one.
    pub(super) fn each_perhaps(
        &mut self,
        value: Value<'a>,
        mut code: impl FnMut(&mut Self, Value<'a>),
    ) {
        let Value::Union(&options) = value else { return code(self, value) };
        self.spend(options.len());
        for &option in options {
            self.perhaps(Taint::NONE, |this| {
                code(this, option);
                Value::Never
            });
        }
    }
}
