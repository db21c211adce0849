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
//! The [`index`](super::index) maps contents to ids. Threads may add nodes at once; growing and
//! collecting need the store alone.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64, AtomicUsize};

use crate::Result;
use crate::simd::prefetch;
use crate::sys::{Claim, Memory, Pages};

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
const MIN_CAPACITY: usize = 1 << 9;
const MAX_CAPACITY: usize = 1 << 30;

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

pub(super) struct Store<'a> {
    pub entries: Pages<Entry>,
    /// Each entry's level, or 0 where there is none.
    pub levels: Pages<AtomicU8>,
    pub index: Pages<AtomicU32>,
    /// Entries handed out. It may run past `capacity`.
    pub handed_out: AtomicUsize,
    pub capacity: usize,
    /// What the arrays were reserved for.
    max_capacity: usize,
    /// The tightest limit on the capacity so far.
    pub room: usize,
    /// Entries that collections have dropped, so that [`Store::clock`] never runs back.
    pub dropped: usize,
    /// The first entry that the index lacks, if it is not complete.
    pub unindexed: Option<usize>,
    /// The bits of an index slot that hold an id.
    pub id_mask: u32,
    /// Under B0 dead cells do not stay dead, as [`EMPTY`] does. A dead leaf is then stored as if a wall cut it.
    pub has_b0: bool,
    pub memory: &'a Memory,
    claim: Claim<'a>,
}

/// The nodes that fit in `bytes`, less a reserve for the scratch lists and the process itself.
fn affordable(bytes: u64, memory: &Memory) -> usize {
    let reserve = (memory.limit() / 8).min(4 << 20);
    usize::try_from(bytes.saturating_sub(reserve) / BYTES_PER_NODE as u64).unwrap_or(usize::MAX)
}

impl<'a> Store<'a> {
    /// Reserves address space for all that the limit allows, but uses memory only as it fills.
    pub fn new(memory: &'a Memory, has_b0: bool) -> Result<Self> {
        let mut most = affordable(memory.limit(), memory).clamp(MIN_CAPACITY, MAX_CAPACITY);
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
            max_capacity: most,
            room: affordable(memory.unclaimed(), memory).clamp(MIN_CAPACITY, most),
            dropped: 0,
            unindexed: None,
            id_mask: 0,
            has_b0,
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
        let most = self.max_capacity.min(self.capacity + affordable(self.memory.unclaimed(), self.memory));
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
        self.entries.extend_to(capacity)?;
        self.levels.extend_to(capacity)?;
        *self.handed_out.get_mut() = self.len().max(FIRST_ENTRY);
        if capacity < self.capacity {
            self.entries.shrink_to(capacity);
        }
        self.capacity = capacity;
        self.id_mask = (capacity.next_power_of_two() - 1) as u32;
        // The old index goes first, so that the two never exist at once.
        self.index = Pages::zeroed(0)?;
        self.index = Pages::for_table(capacity / 2 * 3)?;
        self.unindexed = Some(FIRST_ENTRY);
        Ok(())
    }

    /// Drops every result of a short step, so that their numbers can be used again.
    pub fn forget_short_steps(&mut self) {
        for id in (FIRST_ENTRY..self.len()).filter(|&id| self.levels[id].load(Relaxed) > LEAF_LEVEL) {
            self.entries[id][3].store(UNKNOWN.into(), Relaxed);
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
        std::array::from_fn(|word| entry[word].load(Relaxed))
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
}
