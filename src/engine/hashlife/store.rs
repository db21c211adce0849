//! The table of nodes, in which equal squares have equal ids.
//!
//! Every node is one 32-byte entry of an arena that fills from the front:
//!
//! | Kind | Words 0 and 1 | Word 2 | Word 3 |
//! |---|---|---|---|
//! | Leaf, 16×16 | cells | cells | cells |
//! | Leaf cut by a wall | a plain leaf's id, and which rows and columns are inside | | |
//! | Branch | four children | result of a full step | result of a shorter step |
//!
//! Walls are thus part of a node's identity. Branches treat them as any other content, and a wall of
//! any length is a few nodes a level.
//!
//! An open-addressed index maps contents to ids. Its slots are four bytes, with spare bits of the hash
//! beside the id, so a look-up reads one line of the index and usually no entry but the right one.
//! Look-ups come in batches, which lets their cache misses overlap. Threads may add nodes at once;
//! growing and collecting need the store alone.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64, AtomicUsize};

use crate::Result;
use crate::memory::{Claim, Memory, Pages};
use crate::simd::prefetch;

pub(super) type Id = u32;

/// Dead cells within the grid, at any level.
pub(super) const EMPTY: Id = 0;
/// Marks the id of a leaf that is not wholly within the grid.
pub(super) const AT_WALL: Id = 1 << 31;
/// The leaf that is wholly beyond the walls. Only [`EMPTY`] may stand for more than one level.
pub(super) const OUTSIDE: Id = AT_WALL | 1;
/// Ids from here up are never given out.
pub(super) const FIRST_RESERVED: Id = 0xffff_0000;
/// In place of a result that is not known.
pub(super) const UNKNOWN: Id = u32::MAX;

pub(super) const LEAF_LEVEL: u8 = 4;
/// The `levels` value of a leaf that a wall cuts.
pub(super) const CUT_LEAF: u8 = 1;
pub(super) const FIRST_ENTRY: usize = 2;

pub(super) const WHAT: &str = "the hashlife engine";
/// An entry, its level, and one and a half slots of the index.
const BYTES_PER_NODE: usize = 39;
const FIRST_CAPACITY: usize = 1 << 12;
const LEAST_CAPACITY: usize = 1 << 9;
const MOST_CAPACITY: usize = 1 << 30;
/// Entries that a thread takes from the arena at a time.
const ENTRIES_PER_CURSOR: usize = 64;

pub(super) type Entry = [AtomicU64; 4];
/// Two children in each word, the western one in the low half.
pub(super) type Branch = [u64; 2];
/// Word `w` holds rows `w`, `w + 4`, `w + 8` and `w + 12`, from the low end.
pub(super) type Leaf = [u64; 4];

#[inline(always)]
pub(super) fn branch([nw, ne, sw, se]: [Id; 4]) -> Branch {
    [u64::from(nw) | u64::from(ne) << 32, u64::from(sw) | u64::from(se) << 32]
}

#[inline(always)]
pub(super) fn children([north, south]: Branch) -> [Id; 4] {
    [north as Id, (north >> 32) as Id, south as Id, (south >> 32) as Id]
}

/// The arena has no room left.
#[derive(Debug)]
pub(super) struct Full;

/// One thread's state for adding nodes.
#[derive(Default)]
pub(super) struct Cursor {
    next: usize,
    end: usize,
    /// Whether other threads are adding too.
    pub shared: bool,
    lookups: Vec<Lookup>,
}

/// Where in the index the key at some position of a batch belongs.
#[derive(Clone, Copy, Default)]
struct Lookup {
    position: u32,
    slot: u32,
    tag: u32,
}

#[inline(always)]
fn is_empty(key: &[u64]) -> bool {
    key.iter().fold(0, |all, word| all | word) == 0
}

pub(super) struct Store<'a> {
    pub entries: Pages<Entry>,
    /// Each entry's level, or 0 where there is none.
    pub levels: Pages<AtomicU8>,
    pub index: Pages<AtomicU32>,
    /// Entries handed out. It may run past `capacity`.
    pub handed_out: AtomicUsize,
    pub capacity: usize,
    /// The tightest limit on the capacity so far.
    pub room: usize,
    /// Entries that collections have dropped, so that [`Store::clock`] never runs back.
    pub dropped: usize,
    id_mask: u32,
    pub memory: &'a Memory,
    claim: Claim<'a>,
}

#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn hash<const WORDS: usize>(key: &[u64; WORDS]) -> u64 {
    const SALT: [u64; 4] =
        [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb, 0xd6e8_feb8_6659_fd93];
    let mut mixed = 0;
    for i in (0..WORDS).step_by(2) {
        mixed ^= fold(key[i] ^ SALT[i], key[i + 1] ^ SALT[i + 1]);
    }
    mixed.wrapping_mul(SALT[2])
}

/// The nodes that fit in `bytes`, less a reserve for the scratch lists and the process itself.
fn affordable(bytes: u64, memory: &Memory) -> usize {
    let reserve = (memory.limit() / 8).min(4 << 20);
    usize::try_from(bytes.saturating_sub(reserve) / BYTES_PER_NODE as u64).unwrap_or(usize::MAX)
}

impl<'a> Store<'a> {
    /// Reserves address space for all that the limit allows, but uses memory only as it fills.
    pub fn new(memory: &'a Memory) -> Result<Self> {
        let mut most = affordable(memory.limit(), memory).clamp(LEAST_CAPACITY, MOST_CAPACITY);
        let (entries, levels) = loop {
            let small_bytes = 1 << 19;
            match Pages::reserved(most, small_bytes)
                .and_then(|e| Ok((e, Pages::reserved(most, small_bytes)?)))
            {
                Err(_) if most > FIRST_CAPACITY => most /= 2,
                reserved => break reserved?,
            }
        };
        let mut store = Self {
            entries,
            levels,
            index: Pages::zeroed(0)?,
            handed_out: AtomicUsize::new(FIRST_ENTRY),
            capacity: 0,
            room: affordable(memory.unclaimed(), memory).clamp(LEAST_CAPACITY, most),
            dropped: 0,
            id_mask: 0,
            memory,
            claim: memory.claim(WHAT, 0)?,
        };
        store.resize(store.room.min(FIRST_CAPACITY))?;
        Ok(store)
    }

    pub fn len(&self) -> usize {
        self.handed_out.load(Relaxed).min(self.capacity)
    }

    /// Ticks sixteen times while the largest table that the limit allows would fill once.
    #[inline]
    pub fn clock(&self) -> u32 {
        ((self.dropped + self.len()) / (self.room / 16)) as u32
    }

    /// Returns whether the limit allowed it.
    pub fn grow(&mut self) -> Result<bool> {
        let factor = if self.capacity < 1 << 20 { 4 } else { 2 };
        let most = self.entries.len().min(self.capacity + affordable(self.memory.unclaimed(), self.memory));
        let capacity = most.min(self.capacity * factor);
        let too_little = capacity < self.capacity + self.capacity / 16;
        if too_little || self.claim.resize((capacity * BYTES_PER_NODE) as u128).is_err() {
            self.room = self.room.min(self.capacity);
            return Ok(false);
        }
        self.resize(capacity).map(|()| true)
    }

    /// `capacity` must hold the present entries. Memory beyond it goes back to the system.
    pub fn resize(&mut self, capacity: usize) -> Result<()> {
        self.claim.resize((capacity * BYTES_PER_NODE) as u128)?;
        *self.handed_out.get_mut() = self.len().max(FIRST_ENTRY);
        if capacity < self.capacity {
            self.entries.release_from(capacity);
        }
        self.capacity = capacity;
        self.id_mask = (capacity.next_power_of_two() - 1) as u32;
        // The old index goes first, so that the two never exist at once.
        self.index = Pages::zeroed(0)?;
        self.index = Pages::zeroed(capacity / 2 * 3)?;
        self.fill_index();
        Ok(())
    }

    /// The index must be empty.
    pub fn fill_index(&mut self) {
        const BATCH: usize = 64;
        let mut batch = Vec::with_capacity(BATCH);
        for start in (FIRST_ENTRY..self.len()).step_by(BATCH) {
            for id in start..self.len().min(start + BATCH) {
                let (hash, is_leaf) = match self.levels[id].load(Relaxed) {
                    0 => continue,
                    LEAF_LEVEL => (hash(&self.key::<4>(id as Id)), true),
                    _ => (hash(&self.key::<2>(id as Id)), false),
                };
                prefetch(&self.index, self.home(hash));
                batch.push((self.home(hash), self.tag(hash, is_leaf) | id as Id));
            }
            for (mut slot, value) in batch.drain(..) {
                while self.index[slot].load(Relaxed) != 0 {
                    slot = self.after(slot);
                }
                self.index[slot].store(value, Relaxed);
            }
        }
    }

    #[inline(always)]
    pub fn entry(&self, id: Id) -> &Entry {
        &self.entries[(id & !AT_WALL) as usize]
    }

    /// A [`Branch`] or a [`Leaf`].
    #[inline(always)]
    pub fn key<const WORDS: usize>(&self, id: Id) -> [u64; WORDS] {
        let entry = self.entry(id);
        let mut key = [0; WORDS];
        key.iter_mut().zip(entry).for_each(|(word, stored)| *word = stored.load(Relaxed));
        key
    }

    #[inline(always)]
    pub fn children(&self, id: Id) -> [Id; 4] {
        children(self.key(id))
    }

    #[inline(always)]
    pub fn keys_of_children<const WORDS: usize>(&self, key: Branch) -> [[u64; WORDS]; 4] {
        let [nw, ne, sw, se] = children(key);
        [self.key(nw), self.key(ne), self.key(sw), self.key(se)]
    }

    #[inline(always)]
    pub fn prefetch_children(&self, key: Branch) {
        for child in children(key) {
            prefetch(&self.entries, (child & !AT_WALL) as usize);
        }
    }

    /// The innermost grandchildren of a branch whose children are branches.
    #[inline(always)]
    pub fn centre(&self, key: Branch) -> Branch {
        let [nw, ne, sw, se] = self.keys_of_children::<2>(key);
        [nw[1] >> 32 | ne[1] << 32, sw[0] >> 32 | se[0] << 32]
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.index.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.index.len() { 0 } else { slot + 1 }
    }

    /// The top bit tells leaves from branches exactly: a leaf's cells may look like four ids.
    #[inline(always)]
    fn tag(&self, hash: u64, is_leaf: bool) -> u32 {
        (hash >> 8) as u32 & !self.id_mask & !(1 << 31) | u32::from(is_leaf) << 31
    }

    /// Appends the id of each key to `ids`, adding the nodes that are new.
    #[inline]
    pub fn intern_all<const WORDS: usize>(
        &self,
        cursor: &mut Cursor,
        keys: &[[u64; WORDS]],
        level: u8,
        ids: &mut Vec<Id>,
    ) -> Result<(), Full> {
        let first = ids.len();
        ids.resize(first + keys.len(), EMPTY);
        let mut lookups = std::mem::take(&mut cursor.lookups);
        if lookups.len() < keys.len() {
            lookups.resize(keys.len(), Lookup::default());
        }
        // Sparse patterns have many empty keys, in no order that a branch could predict.
        let mut count = 0;
        for (position, key) in keys.iter().enumerate() {
            lookups[count].position = position as u32;
            count += usize::from(!is_empty(key));
        }
        let (index, entries, id_mask) = (&self.index[..], &self.entries[..], self.id_mask);
        for lookup in &mut lookups[..count] {
            let hash = hash(&keys[lookup.position as usize]);
            (lookup.slot, lookup.tag) = (self.home(hash) as u32, self.tag(hash, WORDS == 4));
            prefetch(index, lookup.slot as usize);
        }
        for lookup in &lookups[..count] {
            // A node is nearly always in one of the first two slots. A mismatch fetches entry 0.
            let slot = lookup.slot as usize;
            let id = (index[slot].load(Relaxed) ^ lookup.tag)
                .min(index[self.after(slot)].load(Relaxed) ^ lookup.tag);
            prefetch(entries, if id <= id_mask { id as usize } else { 0 });
        }
        let ids = &mut ids[first..];
        let mut outcome = Ok(());
        for &Lookup { position, slot, tag } in &lookups[..count] {
            match self.find_or_add(cursor, &keys[position as usize], slot as usize, tag, level) {
                Ok(id) => ids[position as usize] = id,
                Err(full) => {
                    outcome = Err(full);
                    break;
                }
            }
        }
        cursor.lookups = lookups;
        outcome
    }

    pub fn intern<const WORDS: usize>(
        &self,
        cursor: &mut Cursor,
        key: [u64; WORDS],
        level: u8,
    ) -> Result<Id, Full> {
        if is_empty(&key) {
            return Ok(EMPTY);
        }
        let hash = hash(&key);
        self.find_or_add(cursor, &key, self.home(hash), self.tag(hash, WORDS == 4), level)
    }

    #[inline(always)]
    fn find_or_add<const WORDS: usize>(
        &self,
        cursor: &mut Cursor,
        key: &[u64; WORDS],
        mut slot: usize,
        tag: u32,
        level: u8,
    ) -> Result<Id, Full> {
        loop {
            let found = self.index[slot].load(Acquire);
            if found == 0 {
                match self.add(cursor, key, slot, tag, level)? {
                    Some(id) => return Ok(id),
                    None => continue,
                }
            }
            let id = found ^ tag;
            if id <= self.id_mask {
                let entry = &self.entries[id as usize];
                if key.iter().zip(entry).fold(0, |all, (word, stored)| all | word ^ stored.load(Relaxed)) == 0
                {
                    return Ok(id);
                }
            }
            slot = self.after(slot);
        }
    }

    /// `None` if another thread took the slot first.
    #[inline(always)]
    fn add(
        &self,
        cursor: &mut Cursor,
        key: &[u64],
        slot: usize,
        tag: u32,
        level: u8,
    ) -> Result<Option<Id>, Full> {
        if cursor.next == cursor.end {
            let start = self.handed_out.fetch_add(ENTRIES_PER_CURSOR, Relaxed);
            if start >= self.capacity {
                return Err(Full);
            }
            (cursor.next, cursor.end) = (start, self.capacity.min(start + ENTRIES_PER_CURSOR));
        }
        let id = cursor.next;
        for (i, word) in self.entries[id].iter().enumerate() {
            word.store(key.get(i).copied().unwrap_or(UNKNOWN.into()), Relaxed);
        }
        if !cursor.shared {
            self.index[slot].store(tag | id as Id, Release);
        } else if self.index[slot].compare_exchange(0, tag | id as Id, Release, Relaxed).is_err() {
            return Ok(None);
        }
        self.levels[id].store(level, Relaxed);
        cursor.next += 1;
        Ok(Some(id as Id))
    }
}
