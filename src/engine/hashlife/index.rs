//! Finds a node's id from its contents, and adds the nodes that are new.
//!
//! The index is open-addressed. Its slots are four bytes, with spare bits of the hash beside the id, so
//! a look-up reads one line of the index and usually no entry but the right one. Look-ups come in
//! batches, which lets their cache misses overlap.
//!
//! The loops over a batch count with an index. Zipped iterators compile to twice the instructions here, and
//! HashLife's time follows those as much as it does cache misses.
#![allow(clippy::needless_range_loop)]

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::store::*;
use crate::engine::Budget;
use crate::simd::prefetch;

/// Entries that a thread takes from the arena at a time.
const ENTRIES_PER_CURSOR: usize = 64;

/// One thread's state for adding nodes.
#[derive(Default)]
pub(super) struct Cursor {
    /// Entries that it has taken from the arena and not yet used.
    free: Range<usize>,
    /// Whether other threads are adding too.
    pub shared: bool,
    lookups: Vec<Lookup>,
}

/// Where in the index a key belongs.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Lookup {
    slot: u32,
    tag: u32,
}

/// The first `len` items of a scratch list, whatever they hold. Clearing them would cost as much as using them.
#[inline(always)]
pub(super) fn room_for<T: Clone + Default>(list: &mut Vec<T>, len: usize) -> &mut [T] {
    if list.len() < len {
        list.resize(len, T::default());
    }
    &mut list[..len]
}

#[inline(always)]
fn has_key<const WORDS: usize>(entry: &Entry, key: &[u64; WORDS]) -> bool {
    let mut difference = 0;
    for word in 0..WORDS {
        difference |= key[word] ^ entry[word].load(Relaxed);
    }
    difference == 0
}

#[inline(always)]
fn is_empty<const WORDS: usize>(key: &[u64; WORDS]) -> bool {
    *key == [0; WORDS]
}

#[inline(always)]
fn hash<const WORDS: usize>(key: &[u64; WORDS]) -> u64 {
    const SALT: [u64; 4] =
        [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb, 0xd6e8_feb8_6659_fd93];
    let mut mixed = 0;
    for i in (0..WORDS).step_by(2) {
        let product = u128::from(key[i] ^ SALT[i]) * u128::from(key[i + 1] ^ SALT[i + 1]);
        mixed ^= product as u64 ^ (product >> 64) as u64;
    }
    mixed
}

/// The store's tables by value: behind a reference they would be read again after every atomic access.
#[derive(Clone, Copy)]
struct Tables<'a> {
    slots: &'a [AtomicU32],
    entries: &'a [Entry],
    id_mask: u32,
}

impl Tables<'_> {
    /// The tag's top bit tells leaves from branches exactly: a leaf's cells may look like four ids.
    #[inline(always)]
    fn lookup<const WORDS: usize>(self, key: &[u64; WORDS]) -> Lookup {
        let hash = hash(key);
        let slot = (((hash >> 32) * self.slots.len() as u64) >> 32) as u32;
        let tag = hash as u32 & !self.id_mask & !(1 << 31) | u32::from(WORDS == 4) << 31;
        Lookup { slot, tag }
    }

    #[inline(always)]
    fn after(self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    /// The key's id, or else the first free slot from `slot` on.
    #[inline(always)]
    fn find<const WORDS: usize>(self, key: &[u64; WORDS], mut slot: usize, tag: u32) -> Result<Id, usize> {
        loop {
            let found = self.slots[slot].load(Acquire);
            if found == 0 {
                return Err(slot);
            }
            let id = found ^ tag;
            if id <= self.id_mask && has_key(&self.entries[id as usize], key) {
                return Ok(id);
            }
            slot = self.after(slot);
        }
    }
}

impl Store<'_> {
    #[inline(always)]
    fn tables(&self) -> Tables<'_> {
        Tables { slots: &self.index, entries: &self.entries, id_mask: self.id_mask }
    }

    /// Completes the index after a growth or a collection, unless the budget runs out first. Until then
    /// nodes can be read but not looked up.
    pub fn fill_index(&mut self, budget: Budget<'_>) -> bool {
        const BATCH: usize = 64;
        let Some(first) = self.unindexed.take() else { return true };
        let (tables, mut batch) = (self.tables(), Vec::with_capacity(BATCH));
        for (count, start) in (1..).zip((first..self.len()).step_by(BATCH)) {
            if count % 1024 == 0 && budget.is_spent() {
                self.unindexed = Some(start);
                return false;
            }
            for id in start as Id..self.len().min(start + BATCH) as Id {
                let lookup = match self.levels[id as usize].load(Relaxed) {
                    0 => continue,
                    LEAF_LEVEL => tables.lookup(&self.key::<4>(id)),
                    _ => tables.lookup(&self.key::<2>(id)),
                };
                prefetch(tables.slots, lookup.slot as usize);
                batch.push((id, lookup));
            }
            for (id, Lookup { slot, tag }) in batch.drain(..) {
                let mut slot = slot as usize;
                while tables.slots[slot].load(Relaxed) != 0 {
                    slot = tables.after(slot);
                }
                tables.slots[slot].store(tag | id, Relaxed);
            }
        }
        true
    }

    /// Writes the id of each key to `ids`.
    ///
    /// Whether a key is empty, and whether it is new, follow no order that a branch could predict, so the first
    /// three stages have none. An empty key matches no slot, and so is compared with entry 0, which it equals.
    #[inline]
    pub fn intern_all<const WORDS: usize>(
        &self,
        cursor: &mut Cursor,
        keys: &[[u64; WORDS]],
        level: u8,
        ids: &mut [Id],
    ) -> Result<(), Full> {
        let (tables, ids) = (self.tables(), &mut ids[..keys.len()]);
        let lookups = room_for(&mut cursor.lookups, keys.len());
        for i in 0..keys.len() {
            lookups[i] = tables.lookup(&keys[i]);
            prefetch(tables.slots, lookups[i].slot as usize);
        }
        // A node is nearly always in one of the first two slots.
        let last_pair = tables.slots.len().checked_sub(2).expect("the index has slots");
        for i in 0..keys.len() {
            let (slot, tag) = (last_pair.min(lookups[i].slot as usize), lookups[i].tag);
            let likely =
                (tables.slots[slot].load(Acquire) ^ tag).min(tables.slots[slot + 1].load(Acquire) ^ tag);
            ids[i] = if likely <= tables.id_mask { likely } else { EMPTY };
            prefetch(tables.entries, ids[i] as usize);
        }
        // A list would be written at a place that depends on the last load, and later loads may wait for that.
        for first in (0..keys.len()).step_by(64) {
            let mut unfound = 0u64;
            for i in (first..keys.len().min(first + 64)).rev() {
                unfound = 2 * unfound + u64::from(!has_key(&tables.entries[ids[i] as usize], &keys[i]));
            }
            while unfound != 0 {
                let i = first + unfound.trailing_zeros() as usize;
                ids[i] = self.find_or_add(&mut cursor.free, cursor.shared, &keys[i], lookups[i], level)?;
                unfound &= unfound - 1;
            }
        }
        Ok(())
    }

    pub fn intern<const WORDS: usize>(
        &self,
        cursor: &mut Cursor,
        key: [u64; WORDS],
        level: u8,
    ) -> Result<Id, Full> {
        self.find_or_add(&mut cursor.free, cursor.shared, &key, self.tables().lookup(&key), level)
    }

    /// Another thread may take a free slot first, even for the same key.
    #[inline(always)]
    fn find_or_add<const WORDS: usize>(
        &self,
        free: &mut Range<usize>,
        is_shared: bool,
        key: &[u64; WORDS],
        Lookup { slot, tag }: Lookup,
        level: u8,
    ) -> Result<Id, Full> {
        if is_empty(key) {
            return Ok(EMPTY);
        }
        let mut slot = match self.tables().find(key, slot as usize, tag) {
            Ok(id) => return Ok(id),
            Err(slot) => slot,
        };
        if free.start == free.end {
            let start = self.handed_out.fetch_add(ENTRIES_PER_CURSOR, Relaxed);
            if start >= self.capacity {
                return Err(Full);
            }
            *free = start..self.capacity.min(start + ENTRIES_PER_CURSOR);
        }
        let (tables, id) = (self.tables(), free.start);
        for (i, word) in tables.entries[id].iter().enumerate() {
            word.store(key.get(i).copied().unwrap_or(UNKNOWN.into()), Relaxed);
        }
        if is_shared {
            while tables.slots[slot].compare_exchange(0, tag | id as Id, Release, Relaxed).is_err() {
                match tables.find(key, slot, tag) {
                    Ok(theirs) => return Ok(theirs),
                    Err(next) => slot = next,
                }
            }
        } else {
            tables.slots[slot].store(tag | id as Id, Release);
        }
        self.levels[id].store(level, Relaxed);
        free.start += 1;
        Ok(id as Id)
    }
}
