//! Variables.

use offramp_syntax::ir::Binding;
use rustc_hash::FxHashMap;

use super::Evaluator;
use super::value::Value;

/// A scope's id is higher than its parent's. Zero is the empty scope above every module.
pub type ScopeId = u32;

/// Up to this many variables, a search is quicker than a hash.
const FEW_VARIABLES: usize = 24;

#[derive(Debug, Default)]
pub struct Scope<'a> {
    pub variables: Vec<(&'a str, Value<'a>)>,
    /// A bit for each name, so that most searches pass the scope by.
    sieve: u64,
    /// The slots, where there are many.
    index: Option<Box<FxHashMap<&'a str, usize>>>,
    pub parent: ScopeId,
    /// A closure or a class holds on to it.
    pub is_captured: bool,
    pub is_shared: bool,
    branch: u32,
    pub changes: u32,
}

impl<'a> Scope<'a> {
    pub fn slot(&self, name: &str) -> Option<usize> {
        match &self.index {
            Some(index) => index.get(name).copied(),
            None => self.variables.iter().rposition(|(key, _)| is_same_name(key, name)),
        }
    }

    /// Gives its slot.
    pub fn add(&mut self, name: &'a str, value: Value<'a>) -> usize {
        let slot = self.variables.len();
        self.variables.push((name, value));
        self.sieve |= sieve_bit(name);
        if let Some(index) = &mut self.index {
            index.insert(name, slot);
        } else if slot == FEW_VARIABLES {
            let slots = self.variables.iter().enumerate().map(|(slot, (name, _))| (*name, slot));
            self.index = Some(Box::new(slots.collect()));
        }
        slot
    }
}

fn sieve_bit(name: &str) -> u64 {
    let letter = |at: Option<&u8>| at.map_or(0, |&letter| usize::from(letter));
    let (first, last) = (letter(name.as_bytes().first()), letter(name.as_bytes().last()));
    1 << ((name.len() + 3 * first + 7 * last) % 64)
}

/// Equal names mostly share an address, and others of one length mostly differ in their last letter.
pub fn is_same_name(a: &str, b: &str) -> bool {
    a.len() == b.len()
        && (a.as_ptr() == b.as_ptr() || a.as_bytes().last() == b.as_bytes().last() && a == b)
}

impl<'a> Evaluator<'a> {
    pub(super) fn open_scope(&mut self, parent: ScopeId) -> ScopeId {
        let variables = self.spare_variables.pop().unwrap_or_default();
        self.scopes.push(Scope {
            variables,
            parent,
            branch: self.branching.current,
            ..Scope::default()
        });
        self.scopes.len() as ScopeId - 1
    }

    pub(super) fn close_scope(&mut self, id: ScopeId) {
        if id as usize + 1 == self.scopes.len()
            && let Some(Scope { mut variables, .. }) =
                self.scopes.pop_if(|scope| !scope.is_captured)
        {
            variables.clear();
            self.spare_variables.push(variables);
        }
    }

    pub(super) fn in_scope<T>(&mut self, code: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.scope;
        let inner = self.open_scope(outer);
        self.frame.scope = inner;
        let result = code(self);
        self.frame.scope = outer;
        self.close_scope(inner);
        result
    }

    /// The current scope, kept for whatever is about to refer to it.
    pub(super) fn capture(&mut self) -> ScopeId {
        self.scopes[self.frame.scope as usize].is_captured = true;
        self.frame.scope
    }

    /// Looks from `from` outwards, no further than the scope `last`.
    fn find(&self, name: &str, mut from: ScopeId, last: ScopeId) -> Option<(ScopeId, usize)> {
        let bit = sieve_bit(name);
        while from >= last.max(1) {
            let scope = &self.scopes[from as usize];
            if scope.sieve & bit != 0
                && let Some(slot) = scope.slot(name)
            {
                return Some((from, slot));
            }
            from = scope.parent;
        }
        None
    }

    pub(super) fn variable_in(
        &mut self,
        name: &str,
        from: ScopeId,
    ) -> Option<(ScopeId, Value<'a>)> {
        let (scope, slot) = self.find(name, from, 1)?;
        match self.scopes[scope as usize].variables[slot].1 {
            Value::Never => self.variable_in(name, self.scopes[scope as usize].parent),
            value if value.options().iter().any(|option| matches!(option, Value::Import(..))) => {
                Some((scope, self.settle_imports(scope, slot)))
            }
            value => Some((scope, value)),
        }
    }

    #[cold]
    fn settle_imports(&mut self, scope: ScopeId, slot: usize) -> Value<'a> {
        let value = self.scopes[scope as usize].variables[slot].1;
        let imported = self.for_options(value, |this, option| match option {
            Value::Import(file, import) => this.import(file, import),
            _ => option,
        });
        // In a cycle of imports the name may only get its value later.
        if !matches!(imported, Value::Unknown(_)) {
            self.scopes[scope as usize].variables[slot].1 = imported;
        }
        imported
    }

    pub(super) fn variable(&mut self, name: &'a str) -> Value<'a> {
        match self.variable_in(name, self.frame.scope) {
            Some((scope, value)) if scope < self.frame.own_scope => {
                self.loosen_if_reassigned(value, self.frame.file, name)
            }
            Some((_, value)) => value,
            None if self.language().is_compiled() => self.free_name(name, false),
            None => self.global(name),
        }
    }

    /// Other code may have changed a constant by the time it is read.
    pub(super) fn loosen_if_reassigned(
        &self,
        value: Value<'a>,
        file: u32,
        name: &str,
    ) -> Value<'a> {
        let is_constant = value.options().iter().all(Value::is_constant);
        if is_constant && self.modules.syntax(file).reassigned.binary_search(&name).is_ok() {
            self.loosen(value)
        } else {
            value
        }
    }

    pub(super) fn loosen(&self, value: Value<'a>) -> Value<'a> {
        self.join(value, if value.is_absent() { Value::UNKNOWN } else { Value::DATA })
    }

    /// Before a loop's first round, lets a variable be whatever an earlier round made of it.
    pub(super) fn loosen_variable(&mut self, name: &'a str) {
        if let Some((scope, slot)) = self.find(name, self.frame.scope, self.frame.own_scope) {
            match self.scopes[scope as usize].variables[slot].1 {
                Value::Bool(_) | Value::Integer(_) | Value::Fraction(_) => {
                    self.store(scope, slot, Value::DATA)
                }
                value @ (Value::Null | Value::Text(_)) => {
                    self.store(scope, slot, self.join(value, Value::DATA))
                }
                _ => {}
            }
        }
    }

    pub(super) fn declare(&mut self, name: &'a str, value: Value<'a>) {
        self.set_variable(name, Binding::Block, value);
    }

    pub(super) fn set_variable(&mut self, name: &'a str, binding: Binding, value: Value<'a>) {
        let is_free =
            || binding == Binding::Existing && self.find(name, self.frame.scope, 1).is_none();
        if self.language().is_compiled() && is_free() {
            return self.set_free_name(name, value);
        }
        let (last, home) = match binding {
            Binding::Block => (self.frame.scope, self.frame.scope),
            Binding::Function => (self.frame.own_scope, self.frame.own_scope),
            Binding::Existing => {
                (1, self.modules.scope(self.frame.file).unwrap_or(self.frame.own_scope))
            }
        };
        let (id, slot) = self
            .find(name, self.frame.scope, last)
            .unwrap_or_else(|| (home, self.scopes[home as usize].add(name, Value::Never)));
        if id >= self.frame.own_scope {
            return self.store(id, slot, value);
        }
        self.frame.has_installed |= self.scopes[id as usize].is_shared && self.is_service(value);
        let scope = &self.scopes[id as usize];
        let old = scope.variables[slot].1;
        let new = match scope.is_shared {
            true => self.accumulate(old, value),
            false if scope.branch == self.branching.current => value,
            false => self.join(old, value),
        };
        if new.is_same(&old) {
            return;
        }
        let scope = &mut self.scopes[id as usize];
        scope.variables[slot].1 = new;
        scope.changes += 1;
        if !scope.is_shared {
            self.summaries.footprint.touch_scope(id);
        } else if !self.serving && value.is_traced() {
            self.summaries.forget();
        }
    }

    /// Sets a variable of the running function, in a way that the branch being run can undo.
    pub(super) fn store(&mut self, id: ScopeId, slot: usize, value: Value<'a>) {
        let scope = &mut self.scopes[id as usize];
        let old = std::mem::replace(&mut scope.variables[slot].1, value);
        scope.changes += 1;
        self.branching.note(id, slot, old);
    }
}
