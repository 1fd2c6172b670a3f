//! Remembers what a function gave and did, so that a call with alike arguments is not run again.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use smallvec::SmallVec;

use super::costly::COSTLY_STEPS;
use super::heap::{Kind, ObjectId};
use super::scopes::ScopeId;
use super::trace::NodeId;
use super::value::{Closure, Library, Value, Values};
use super::{Arguments, Evaluator};

/// Objects are compared by content up to this many values, and by identity beyond.
const KEY_BUDGET: usize = 120;
/// A longer text is compared by identity.
const LONG_TEXT_BYTES: usize = 128;
/// A result is copied for each caller, who may change it, up to this many objects.
const COPY_BUDGET: usize = 16;

/// Each object that has been copied, with its copy.
type Copies = SmallVec<[(ObjectId, ObjectId); COPY_BUDGET]>;

#[derive(Default)]
pub struct Summaries<'a> {
    known: FxHashMap<u64, Summary<'a>>,
    /// The calls that were run although they changed their arguments.
    run_once: FxHashSet<u64>,
    pub footprint: Footprint,
}

#[derive(Clone, Copy)]
struct Summary<'a> {
    result: Value<'a>,
    node: Option<NodeId>,
    generates: bool,
}

/// What the running call has done that a summary could not do again.
#[derive(Clone, Copy)]
pub struct Footprint {
    oldest_object: ObjectId,
    oldest_scope: ScopeId,
    /// The oldest running call whose node stands in for a recursive one.
    oldest_node: NodeId,
    /// It depends on the tool that the model picks.
    pub is_volatile: bool,
}

/// The state at the start of a call.
pub struct Watch {
    outer: Footprint,
    first_object: ObjectId,
    first_scope: ScopeId,
    generations_run: u32,
    fuel: u32,
}

impl Default for Footprint {
    fn default() -> Self {
        Self {
            oldest_object: ObjectId::MAX,
            oldest_scope: ScopeId::MAX,
            oldest_node: NodeId::MAX,
            is_volatile: false,
        }
    }
}

impl Footprint {
    pub fn touch_object(&mut self, id: ObjectId) {
        self.oldest_object = self.oldest_object.min(id);
    }

    pub fn borrow_node(&mut self, node: NodeId) {
        self.oldest_node = self.oldest_node.min(node);
    }

    /// The call with this node stopped at a recursion that began outside it.
    pub fn leans_on_caller(&self, node: NodeId) -> bool {
        self.oldest_node < node
    }

    pub fn touch_scope(&mut self, id: ScopeId) {
        self.oldest_scope = self.oldest_scope.min(id);
    }
}

impl Summaries<'_> {
    /// For when shared state changes during start-up, since a summary may have read it.
    pub fn forget(&mut self) {
        self.known = FxHashMap::default();
    }
}

struct Key {
    hasher: FxHasher,
    budget: usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn summary_key(
        &self,
        closure: &'a Closure<'a>,
        this: Option<Value<'a>>,
        arguments: &Arguments<'a>,
    ) -> u64 {
        let mut key = Key { hasher: FxHasher::default(), budget: KEY_BUDGET };
        (self.serving, arguments.positional.len(), arguments.rest.is_some()).hash(&mut key.hasher);
        arguments.keywords.iter().for_each(|(name, _)| name.hash(&mut key.hasher));
        for value in [Value::Function(closure)]
            .into_iter()
            .chain(arguments.values())
            .chain(arguments.rest)
            .chain(this)
        {
            self.hash_value(value, &mut key, 0);
        }
        key.hasher.finish()
    }

    fn hash_value(&self, value: Value<'a>, key: &mut Key, depth: u32) {
        let hasher = &mut key.hasher;
        std::mem::discriminant(&value).hash(hasher);
        match value {
            Value::Never | Value::Null | Value::Answers => {}
            Value::Unknown(taint)
            | Value::Data(taint)
            | Value::Reply(taint)
            | Value::Probe(taint) => taint.hash(hasher),
            Value::Bool(value) => value.hash(hasher),
            Value::Integer(value) => value.hash(hasher),
            Value::Fraction(value) => value.to_bits().hash(hasher),
            Value::Text(text) if text.value.len() > LONG_TEXT_BYTES => {
                (std::ptr::from_ref(text.value), text.taint).hash(hasher)
            }
            Value::Text(text) => (text.value, text.taint).hash(hasher),
            Value::Module(file) => file.hash(hasher),
            Value::Folder(name) | Value::Namespace(name) => name.hash(hasher),
            Value::Origin(origin) => origin.hash(hasher),
            Value::Library(&library @ Library { kept: Some(kept), .. })
                if self.object(kept).is_loose =>
            {
                Library { kept: None, ..library }.hash(hasher);
                self.hash_value(Value::Object(kept), key, depth + 1);
            }
            Value::Library(library) => library.hash(hasher),
            Value::Declared(declared) => declared.identity().hash(hasher),
            Value::Import(_, import) => std::ptr::hash(import, hasher),
            Value::Union(&options) if options.len() > key.budget => std::ptr::hash(options, hasher),
            Value::Union(&options) => {
                key.budget -= options.len();
                options.iter().for_each(|&option| self.hash_value(option, key, depth))
            }
            Value::Function(closure) => {
                std::ptr::hash(closure.function, hasher);
                self.hash_scope(closure.scope, key, depth);
            }
            Value::Bound(bound) if depth > 6 => std::ptr::hash(bound, hasher),
            Value::Bound(bound) => {
                (bound.chosen_by, bound.is_guess, bound.retry).hash(hasher);
                let given = bound
                    .positional
                    .iter()
                    .copied()
                    .chain(bound.keywords.iter().map(|(_, value)| *value));
                given
                    .chain(bound.this)
                    .chain([bound.callee])
                    .for_each(|part| self.hash_value(part, key, depth + 1));
            }
            Value::Object(id) => {
                let object = self.object(id);
                let size = object.fields.len() + object.items.len();
                if object.is_shared
                    || size > key.budget
                    || depth > 4
                    || matches!(object.kind, Kind::Class(_))
                {
                    return (id, object.changes).hash(hasher);
                }
                key.budget -= size;
                (std::mem::discriminant(&object.kind), object.is_exact, size).hash(hasher);
                if let Kind::Instance(class) = object.kind {
                    class.hash(hasher);
                }
                object.fields.iter().for_each(|(name, _)| name.hash(hasher));
                object.parts().for_each(|part| self.hash_value(part, key, depth + 1));
            }
        }
    }

    /// A wrapper makes new closures on each run, so what they captured is compared by content too.
    fn hash_scope(&self, id: ScopeId, key: &mut Key, depth: u32) {
        let scope = &self.scopes[id as usize];
        if id == 0 || scope.is_shared {
            return id.hash(&mut key.hasher);
        }
        if !self.serving || depth > 4 || scope.variables.len() > key.budget {
            (id, scope.changes).hash(&mut key.hasher);
        } else {
            key.budget -= scope.variables.len();
            for &(_, value) in &scope.variables {
                match value {
                    Value::Function(sibling) if sibling.scope == id => {
                        std::ptr::hash(sibling.function, &mut key.hasher)
                    }
                    _ => self.hash_value(value, key, depth + 1),
                }
            }
        }
        self.hash_scope(scope.parent, key, depth);
    }

    pub(super) fn recall(&mut self, key: u64) -> Option<(Value<'a>, Option<NodeId>)> {
        let summary = *self.summaries.known.get(&key)?;
        self.found.generations_run += u32::from(summary.generates);
        Some((self.copy(summary.result, 0, &mut Copies::new()), summary.node))
    }

    pub(super) fn watch(&mut self) -> Watch {
        Watch {
            outer: std::mem::take(&mut self.summaries.footprint),
            first_object: self.heap.len() as ObjectId,
            first_scope: self.scopes.len() as ScopeId,
            generations_run: self.found.generations_run,
            fuel: self.fuel,
        }
    }

    /// With `is_final`, running it again would tell no more, whatever it changed.
    pub(super) fn remember(
        &mut self,
        key: Option<u64>,
        watch: Watch,
        result: Value<'a>,
        node: Option<NodeId>,
        is_final: bool,
    ) {
        let own = self.summaries.footprint;
        let footprint = &mut self.summaries.footprint;
        footprint.touch_object(watch.outer.oldest_object);
        footprint.touch_scope(watch.outer.oldest_scope);
        footprint.borrow_node(watch.outer.oldest_node);
        footprint.is_volatile |= watch.outer.is_volatile;
        let Some(key) = key else { return };
        // A costly call that has made its changes before is not made a third time for them.
        let is_costly = self.serving && watch.fuel - self.fuel > COSTLY_STEPS;
        let is_final = is_final || is_costly && !self.summaries.run_once.insert(key);
        let is_repeatable = own.oldest_object >= watch.first_object
            && own.oldest_scope >= watch.first_scope
            && !own.is_volatile;
        // A caller that gets its own argument back expects that very object.
        let is_callers = |option: &Value<'a>| matches!(*option, Value::Object(id) if id < watch.first_object && !self.object(id).is_shared);
        if is_final && !own.is_volatile
            || is_repeatable && self.has_fuel() && !result.options().iter().any(is_callers)
        {
            let result = self.copy(result, watch.first_object, &mut Copies::new());
            let generates = self.found.generations_run != watch.generations_run;
            self.summaries.known.insert(key, Summary { result, node, generates });
        }
    }

    /// Lets what a call built outlive the request.
    pub(super) fn share_since(&mut self, watch: &Watch) {
        self.heap[watch.first_object as usize..]
            .iter_mut()
            .for_each(|object| object.is_shared = true);
    }

    /// Copies the objects of a value that are no older than `first` and not shared.
    fn copy(&mut self, value: Value<'a>, first: ObjectId, copies: &mut Copies) -> Value<'a> {
        match value {
            // Each caller goes on building its own command or request.
            Value::Library(&library @ Library { kept: Some(kept), .. })
                if self.object(kept).is_loose =>
            {
                let Value::Object(kept) = self.copy(Value::Object(kept), first, copies) else {
                    return value;
                };
                self.library(Library { kept: Some(kept), ..library })
            }
            Value::Union(&options)
                if options.iter().any(|option| {
                    matches!(
                        option,
                        Value::Object(_) | Value::Library(Library { kept: Some(_), .. })
                    )
                }) =>
            {
                let options: Values<'a> =
                    options.iter().map(|&option| self.copy(option, first, copies)).collect();
                self.one_of(&options)
            }
            Value::Object(id) => {
                if let Some(&(_, copy)) = copies.iter().find(|(original, _)| *original == id) {
                    return Value::Object(copy);
                }
                let object = self.object(id);
                // Closures and registries refer to an instance by its identity.
                let is_entangled = matches!(object.kind, Kind::Class(_))
                    || object.fields.iter().any(|(_, value)| value.is_function());
                if id < first || object.is_shared || is_entangled || copies.len() >= COPY_BUDGET {
                    return value;
                }
                self.owe(object.fields.len() + object.items.len());
                let mut object = object.clone();
                let copy = self.allocate(object.kind, object.site);
                copies.push((id, copy));
                for part in
                    object.fields.iter_mut().map(|(_, value)| value).chain(&mut object.items)
                {
                    *part = self.copy(*part, first, copies);
                }
                object.branch = self.branching.current;
                *self.object_mut(copy) = object;
                Value::Object(copy)
            }
            _ => value,
        }
    }
}
