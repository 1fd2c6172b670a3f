//! What was lately put in an arena, so that an equal value is not put there again. Fresh memory
//! costs a scan more than the comparison does, and values that share an address compare quickly.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash};

use bumpalo::Bump;
use rustc_hash::FxBuildHasher;

/// Few enough to stay in the processor's cache.
const SLOTS: usize = 4096;

pub struct Recent<'a, T: ?Sized> {
    slots: &'a [Cell<Option<&'a T>>; SLOTS],
}

impl<'a, T: ?Sized> Recent<'a, T> {
    pub fn new(arena: &'a Bump) -> Self {
        Self { slots: arena.alloc_with(|| [const { Cell::new(None) }; SLOTS]) }
    }

    /// `key_of` tells values apart. `make` is called unless one with this `key` is at hand.
    pub fn get<K: Hash + PartialEq>(
        &self,
        key: K,
        key_of: impl FnOnce(&'a T) -> K,
        make: impl FnOnce() -> &'a T,
    ) -> &'a T {
        let slot = &self.slots[FxBuildHasher.hash_one(&key) as usize % SLOTS];
        let value = slot.get().filter(|known| key_of(known) == key).unwrap_or_else(make);
        slot.set(Some(value));
        value
    }
}
