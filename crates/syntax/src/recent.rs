//! What was lately put in an arena, so that an equal value is not put there again. Fresh memory
//! costs a scan more than the comparison does, and values that share an address compare quickly.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash};

use bumpalo::Bump;
use rustc_hash::FxBuildHasher;

/// Few enough to stay in the processor's cache.
const SLOTS: usize = 4096;

pub struct Recent<'a, T: ?Sized> {
    /// With its hash, so that another value is passed over without fetching it from memory.
    slots: &'a [Cell<Option<(u64, &'a T)>>; SLOTS],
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
        let hash = FxBuildHasher.hash_one(&key);
        let slot = &self.slots[hash as usize % SLOTS];
        let known = slot.get().filter(|&(its_hash, it)| its_hash == hash && key_of(it) == key);
        let value = known.map_or_else(make, |(_, it)| it);
        slot.set(Some((hash, value)));
        value
    }
}
