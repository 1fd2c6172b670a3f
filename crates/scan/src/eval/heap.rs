//! Records, maps, lists, instances and classes.

use bumpalo::collections::Vec as ArenaVec;
use offramp_syntax::ir;

use super::Evaluator;
use super::classes::LIBRARY_BASE;
use super::compiled::same_word;
use super::scopes::is_same_name;
use super::value::{Site, Taint, Value};

pub type ObjectId = u32;

pub const MAX_ITEMS: usize = 2_000;
/// Past this many items that may or may not be there, plain ones are not told apart.
const MAX_PLAIN_ITEMS: usize = 24;
const MAX_FROM_ONE_SITE: usize = 3;

#[derive(Clone, Debug)]
pub struct Object<'a> {
    pub kind: Kind<'a>,
    pub fields: ArenaVec<'a, (&'a str, Value<'a>)>,
    pub items: ArenaVec<'a, Value<'a>>,
    /// What it holds under keys that are not known.
    pub rest: Value<'a>,
    /// Each item is there for certain, and in this order.
    pub is_exact: bool,
    /// It outlives a request.
    pub is_shared: bool,
    /// It is a library's data type, whose fields answer to any spelling of their names.
    pub is_loose: bool,
    /// The branch that made it. A store from any other may not happen, so it keeps the old value too.
    pub branch: u32,
    pub changes: u32,
    pub site: Site,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind<'a> {
    Record,
    Map,
    List,
    /// The values that a task-local variable was given, as its items.
    Cell,
    Instance(ObjectId),
    /// Its items are its bases, and its fields are its shared members.
    Class(&'a ClassDefinition<'a>),
}

#[derive(Debug)]
pub struct ClassDefinition<'a> {
    pub class: &'a ir::Class<'a>,
    pub file: u32,
    pub scope: super::scopes::ScopeId,
    /// In a compiled language, the file of each member.
    pub files: &'a [u32],
}

impl<'a> Object<'a> {
    pub fn field(&self, name: &str) -> Option<Value<'a>> {
        self.slot(name).map(|slot| self.fields[slot].1)
    }

    fn slot(&self, name: &str) -> Option<usize> {
        self.fields
            .iter()
            .rposition(|(key, _)| is_same_name(key, name) || self.is_loose && same_word(key, name))
    }

    pub fn parts(&self) -> impl Iterator<Item = Value<'a>> {
        let fields = self.fields.iter().map(|(_, value)| value);
        fields.chain(&self.items).chain([&self.rest]).copied()
    }

    pub fn is_blank(&self) -> bool {
        matches!(self.kind, Kind::Record | Kind::Map | Kind::List)
            && self.fields.is_empty()
            && self.items.is_empty()
            && self.rest.is_absent()
    }

    /// An empty container that outlives a request is there to be filled by other requests.
    pub fn is_unfilled(&self) -> bool {
        self.is_shared && self.fields.is_empty() && self.items.is_empty()
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn object(&self, id: ObjectId) -> &Object<'a> {
        &self.heap[id as usize]
    }

    pub(super) fn object_mut(&mut self, id: ObjectId) -> &mut Object<'a> {
        &mut self.heap[id as usize]
    }

    pub(super) fn allocate(&mut self, kind: Kind<'a>, site: Site) -> ObjectId {
        self.heap.push(Object {
            kind,
            fields: ArenaVec::new_in(self.arena),
            items: ArenaVec::new_in(self.arena),
            rest: Value::Never,
            is_exact: true,
            is_shared: false,
            is_loose: matches!(kind, Kind::Record) && self.language().is_compiled(),
            branch: self.branching.current,
            changes: 0,
            site,
        });
        self.heap.len() as ObjectId - 1
    }

    pub(super) fn list(&mut self, values: Vec<Value<'a>>, is_exact: bool) -> Value<'a> {
        let id = self.allocate(Kind::List, self.site(0));
        let list = self.object_mut(id);
        list.items.extend_from_slice_copy(&values[..values.len().min(MAX_ITEMS)]);
        list.is_exact = is_exact;
        if values.len() > MAX_ITEMS {
            list.items.push(Value::UNKNOWN);
            list.is_exact = false;
        }
        Value::Object(id)
    }

    pub(super) fn record(&mut self, fields: &[(&'a str, Value<'a>)], site: Site) -> ObjectId {
        let id = self.allocate(Kind::Record, site);
        self.object_mut(id).fields.extend_from_slice_copy(fields);
        id
    }

    /// An instance or a library's client, as opposed to data.
    pub(super) fn is_service(&self, value: Value<'a>) -> bool {
        value.options().iter().any(|&option| match option {
            Value::Object(id) => matches!(self.object(id).kind, Kind::Instance(_)),
            Value::Library(library) => {
                library.is_result
                    && !library.taint.has(Taint::FETCHED)
                    && !self.is_plain_library(option)
            }
            _ => false,
        })
    }

    fn note_change(&mut self, id: ObjectId) {
        let object = self.object_mut(id);
        object.changes += 1;
        if !object.is_shared {
            self.summaries.footprint.touch_object(id);
        } else if !self.serving {
            self.summaries.forget();
        }
    }

    /// Joins a value into a variable or field that lasts. One request may store several from one
    /// site, as when a factory wraps either of two clients.
    pub(super) fn accumulate(&self, old: Value<'a>, new: Value<'a>) -> Value<'a> {
        self.accumulate_up_to(MAX_FROM_ONE_SITE, old, new)
    }

    /// Only the first request adds what one site makes, or each would add its own.
    fn accumulate_up_to(&self, most: usize, old: Value<'a>, new: Value<'a>) -> Value<'a> {
        if !self.serving {
            return self.join(old, new);
        }
        let (first_object, first_scope) = self.request_start;
        let is_repeat = |option: &Value<'a>| {
            let are_new = old.options().iter().filter_map(|known| match (*known, *option) {
                (Value::Object(a), Value::Object(b))
                    if self.object(a).site == self.object(b).site =>
                {
                    Some(a >= first_object && !self.looks_plain(*known))
                }
                (Value::Function(a), Value::Function(b))
                    if std::ptr::eq(a.function, b.function) =>
                {
                    Some(a.scope >= first_scope)
                }
                _ => None,
            });
            (1..).zip(are_new).any(|(count, is_new)| !is_new || count >= most)
        };
        let new = self.keep_options(new, |option| !is_repeat(option));
        self.join(old, if old.texts().count() > 2 { self.widen(new) } else { new })
    }

    pub(super) fn set_field(&mut self, id: ObjectId, name: &'a str, value: Value<'a>) {
        self.frame.has_installed |= self.object(id).is_shared && self.is_service(value);
        let object = self.object(id);
        let slot = object.slot(name);
        // A cache would otherwise grow with every request.
        if self.serving && object.is_shared && slot.is_none() && matches!(object.kind, Kind::Map) {
            return self.add_to_rest(id, value);
        }
        let old = slot.map(|slot| object.fields[slot].1);
        let is_certain = object.branch == self.branching.current && !object.is_shared;
        let new = match (old, object.kind) {
            _ if is_certain => value,
            (Some(old), _) if object.is_shared => self.accumulate(old, value),
            (Some(old), _) => self.join(old, value),
            // A flag must still be seen to be optional where the map is spread.
            (None, Kind::Map | Kind::Class(_))
                if object.is_shared || !matches!(value, Value::Bool(_)) =>
            {
                value
            }
            (None, _) => self.join(value, Value::Null),
        };
        if old.is_some_and(|old| old.is_same(&new)) {
            return;
        }
        // Reads of an instance's counters and flags are loosened anyway.
        let is_bookkeeping = matches!(object.kind, Kind::Instance(_))
            && matches!(
                value,
                Value::Bool(_)
                    | Value::Integer(_)
                    | Value::Fraction(_)
                    | Value::Null
                    | Value::Data(Taint::NONE)
            );
        let object = self.object_mut(id);
        object.is_exact &= is_certain || slot.is_some();
        match slot {
            Some(slot) => object.fields[slot].1 = new,
            None => object.fields.push((name, new)),
        }
        if !is_bookkeeping {
            self.note_change(id);
        }
    }

    pub(super) fn add_to_rest(&mut self, id: ObjectId, value: Value<'a>) {
        let object = self.object(id);
        let old = object.rest;
        let new = if object.is_shared {
            self.accumulate_up_to(1, old, value)
        } else {
            self.join(old, value)
        };
        if !new.is_same(&old) {
            self.object_mut(id).rest = new;
            self.note_change(id);
        }
    }

    pub(super) fn push(&mut self, id: ObjectId, value: Value<'a>) {
        let list = self.object(id);
        let is_crowded = self.serving
            && (list.is_shared || !list.is_exact && list.items.len() >= MAX_PLAIN_ITEMS);
        let value = if is_crowded { self.widen(value) } else { value };
        let is_exact = list.is_exact && list.branch == self.branching.current && !list.is_shared;
        let is_known = |item: &Value<'a>| {
            item.is_same(&value)
                || list.is_shared && self.accumulate_up_to(1, *item, value).is_same(item)
        };
        if list.items.len() > MAX_ITEMS || !is_exact && list.items.iter().any(is_known) {
            self.object_mut(id).is_exact = false;
            return;
        }
        let list = self.object_mut(id);
        list.is_exact = is_exact;
        list.items.push(if list.items.len() == MAX_ITEMS { Value::UNKNOWN } else { value });
        self.note_change(id);
    }

    pub(super) fn extend(&mut self, id: ObjectId, source: Value<'a>) {
        let items = self.items(source);
        self.object_mut(id).is_exact &= items.is_exact;
        items.values.into_iter().for_each(|item| self.push(id, item));
    }

    /// A new list with the items of each.
    pub(super) fn chain(&mut self, sources: &[Value<'a>], site: Site) -> Value<'a> {
        let list = self.allocate(Kind::List, site);
        sources.iter().for_each(|&source| self.extend(list, source));
        Value::Object(list)
    }

    /// Copies the fields of `source` into a record, as `{...source}` does.
    pub(super) fn spread(&mut self, id: ObjectId, source: Value<'a>) {
        match source {
            Value::Union(_) => self.each_perhaps(source, |this, option| this.spread(id, option)),
            Value::Unknown(_) | Value::Data(_) => self.add_to_rest(id, source),
            Value::Library(context) if self.serving && context.server.is_some() => {
                self.object_mut(id).fields.push((LIBRARY_BASE, source));
                self.add_to_rest(id, Value::Data(context.taint));
            }
            Value::Declared(_) | Value::Reply(_) | Value::Library(_) => {
                let taint = self.taint(source);
                self.add_to_rest(
                    id,
                    if matches!(source, Value::Declared(declared) if !declared.is_data) {
                        Value::Unknown(taint)
                    } else {
                        Value::Data(taint)
                    },
                );
            }
            Value::Object(other) if matches!(self.object(other).kind, Kind::List) => {
                let element = self.element(source);
                self.add_to_rest(id, element);
            }
            _ => {
                let (fields, rest) = self.entries(source);
                self.spend(fields.len());
                fields.into_iter().for_each(|(name, value)| self.set_field(id, name, value));
                self.add_to_rest(id, rest);
            }
        }
    }
}
