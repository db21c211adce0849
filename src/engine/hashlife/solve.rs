//! The recursion that finds a node's result: its centre, some generations on.
//!
//! A node of level `n` can go 2ⁿ⁻² generations, in two halves: nine overlapping nodes of the level
//! below take the first, and four made from their results take the second. A shorter step takes a
//! full first half or none, by one bit of the step count, and leaves the lower bits to the second.
//! Any count is thus one pass, with one short step size at each level.
//!
//! Nodes of one level are solved in batches, stage by stage, so that cache misses overlap and the
//! leaf kernel's vectors are full.
//!
//! All threads start at the root. Each claims the nodes that it starts on and passes over those that
//! others have claimed; when only such are left it descends into them too, and finds unclaimed work
//! below. Any two threads find the same result, so no race can change one.

// As in `index`.
#![allow(clippy::needless_range_loop)]

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::collect::Usage;
use super::index::{Cursor, room_for};
use super::leaf::LeafBatch;
use super::store::*;
use crate::engine::{Budget, Work};
use crate::simd::Logic;

/// Solving one node: ten look-ups, most of them out of cache.
pub(super) const NODE_WORK: Work = 200;
/// Nodes solved between looks at the clock and at the other threads.
const NODES_PER_CHECK: u64 = 256;
/// Up to this level a claimed node is done sooner than another thread could be of help.
const MAX_WAITING_LEVEL: u8 = 8;
/// Splitting a shorter list among threads loses more overlap of cache misses than it gains.
const MIN_SHARED_BATCH: usize = 16;
/// A thread may have lost its processor, so waiting is bounded.
const MAX_SPINS: u32 = 2000;

/// The state of a node that another thread changed while this one tried to claim it.
const CONTESTED: Id = UNKNOWN - 1;

/// Why the recursion unwound. All results so far are kept, so it can simply start again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Full,
    BudgetSpent,
    /// The jump has lasted long enough to be worth more threads.
    WantsHelp,
    /// Another thread has finished or stopped.
    Told,
}

impl From<Full> for Stop {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// What the threads of one jump share.
pub(super) struct Descent<'a> {
    pub store: &'a Store<'a>,
    pub logic: &'a Logic,
    /// For each level, a number that stands for its short step.
    pub short_steps: &'a [u32],
    pub budget: Budget<'a>,
    pub batch: usize,
    pub threads: usize,
    /// A lone thread stops with [`Stop::WantsHelp`] once it has solved this many nodes.
    pub nodes_alone: u64,
    pub over: AtomicBool,
}

/// Where the nodes of one level keep their results for one step size.
#[derive(Clone, Copy)]
struct Memo {
    level: u8,
    generations: u128,
    /// `None` for a full step, whose word has the node's [`Usage`] in its high half instead.
    short_step: Option<u32>,
}

impl Memo {
    #[inline(always)]
    fn word(self, entry: &Entry) -> &AtomicU64 {
        &entry[if self.short_step.is_some() { 3 } else { 2 }]
    }

    /// What replaces `old`.
    #[inline(always)]
    fn with_state(self, old: u64, state: Id) -> u64 {
        u64::from(self.short_step.unwrap_or((old >> 32) as u32)) << 32 | u64::from(state)
    }

    /// A result, a claim, or [`UNKNOWN`].
    #[inline(always)]
    fn state(self, word: u64) -> Id {
        if self.short_step.is_none_or(|step| step == (word >> 32) as u32) { word as Id } else { UNKNOWN }
    }
}

/// Lists that one level of the recursion reuses. All but the first two only grow: see [`room_for`].
#[derive(Default)]
struct Frame {
    batch: Vec<Id>,
    deferred: Vec<Id>,
    keys: Vec<Branch>,
    /// The first `in_use` are nodes whose results the batch needs.
    nodes: Vec<Id>,
    in_use: usize,
    /// The places in `nodes` of those without a result.
    missing: Vec<u32>,
    results: Vec<Id>,
}

/// One thread's state, kept from jump to jump.
#[derive(Default)]
pub(super) struct Scratch {
    pub cursor: Cursor,
    /// After a stop, the nodes that the unwound frames were using.
    pub needed: Vec<Id>,
    pub solved: u64,
    frames: Vec<Frame>,
    leaves: LeafBatch,
}

pub(super) struct Solver<'a> {
    descent: &'a Descent<'a>,
    store: &'a Store<'a>,
    scratch: &'a mut Scratch,
    claim: Id,
    now: u32,
    /// The count of solved nodes when the budget was last charged.
    charged: u64,
}

impl<'a> Solver<'a> {
    pub fn new(descent: &'a Descent<'a>, scratch: &'a mut Scratch, thread: usize) -> Self {
        scratch.cursor.shared = descent.threads > 1;
        scratch.needed.clear();
        let (claim, charged) = (FIRST_RESERVED + thread as Id, scratch.solved);
        Self { descent, store: descent.store, scratch, claim, now: descent.store.clock(), charged }
    }

    /// `generations` is from 1 to a full step.
    pub fn result(&mut self, root: Id, level: u8, generations: u128) -> Result<Id, Stop> {
        let memo = self.memo(level, generations);
        let is_known = self.state(root, memo) < FIRST_RESERVED;
        let mut frames = std::mem::take(&mut self.scratch.frames);
        frames.resize_with(frames.len().max(level.into()), Frame::default);
        let outcome =
            if is_known { Ok(()) } else { self.solve_all(&[root], &[0], memo, &mut frames[..level.into()]) };
        self.scratch.frames = frames;
        // Building the root's surroundings costs about a node a level, even if its result is known.
        self.scratch.solved += u64::from(level);
        self.charge();
        outcome.map(|()| self.state(root, memo))
    }

    fn charge(&mut self) {
        self.descent.budget.charge((self.scratch.solved - self.charged) * NODE_WORK);
        self.charged = self.scratch.solved;
    }

    fn memo(&self, level: u8, generations: u128) -> Memo {
        let short_step =
            (generations < 1 << (level - 2)).then(|| self.descent.short_steps[usize::from(level)]);
        Memo { level, generations, short_step }
    }

    #[inline(always)]
    fn state(&self, id: Id, memo: Memo) -> Id {
        let state = memo.state(memo.word(self.store.entry(id)).load(Acquire));
        if id == EMPTY { EMPTY } else { state }
    }

    /// Gives the nodes at `places` their results. They may repeat. The last of `frames` is for their level.
    fn solve_all(
        &mut self,
        nodes: &[Id],
        places: &[u32],
        memo: Memo,
        frames: &mut [Frame],
    ) -> Result<(), Stop> {
        let (frame, below) = frames.split_last_mut().expect("there is a frame for each level");
        let outcome =
            self.solve_in_batches(places.iter().map(|&place| nodes[place as usize]), memo, frame, below);
        if outcome.is_err() {
            for &id in &frame.batch {
                let freed = |old: u64| (old as Id == self.claim).then_some(old | u64::from(UNKNOWN));
                let _ = memo.word(self.store.entry(id)).fetch_update(Relaxed, Relaxed, freed);
            }
            self.scratch.needed.extend(frame.batch.iter().chain(&frame.nodes[..frame.in_use]));
        }
        outcome
    }

    fn solve_in_batches(
        &mut self,
        ids: impl ExactSizeIterator<Item = Id>,
        memo: Memo,
        frame: &mut Frame,
        below: &mut [Frame],
    ) -> Result<(), Stop> {
        let size = match self.descent.threads {
            1 => self.descent.batch,
            threads => self.descent.batch.min(ids.len().div_ceil(threads).max(MIN_SHARED_BATCH)),
        };
        frame.deferred.clear();
        frame.batch.clear();
        for id in ids {
            match self.try_claim(id, memo) {
                UNKNOWN => frame.batch.push(id),
                state if state >= FIRST_RESERVED && state != self.claim => frame.deferred.push(id),
                _ => {}
            }
            if frame.batch.len() == size {
                self.solve_batch(memo, frame, below)?;
            }
        }
        self.solve_batch(memo, frame, below)?;

        let mut spins = if memo.level <= MAX_WAITING_LEVEL { MAX_SPINS } else { 0 };
        while let Some(id) = frame.deferred.pop() {
            while spins > 0 && self.state(id, memo) >= FIRST_RESERVED && !self.descent.over.load(Relaxed) {
                std::hint::spin_loop();
                spins -= 1;
            }
            if self.state(id, memo) >= FIRST_RESERVED && !frame.batch.contains(&id) {
                frame.batch.push(id);
            }
            if frame.batch.len() == size {
                self.solve_batch(memo, frame, below)?;
            }
        }
        self.solve_batch(memo, frame, below)
    }

    /// Returns the state found; if that is [`UNKNOWN`], the node is now this thread's.
    #[inline(always)]
    fn try_claim(&self, id: Id, memo: Memo) -> Id {
        let word = memo.word(self.store.entry(id));
        let old = word.load(Acquire);
        if memo.state(old) != UNKNOWN {
            return memo.state(old);
        }
        let claimed = memo.with_state(old, self.claim);
        if !self.scratch.cursor.shared {
            word.store(claimed, Relaxed);
        } else if word.compare_exchange(old, claimed, Relaxed, Relaxed).is_err() {
            return CONTESTED;
        }
        UNKNOWN
    }

    /// Solves and empties `frame.batch`.
    #[inline(always)]
    fn solve_batch(&mut self, memo: Memo, frame: &mut Frame, below: &mut [Frame]) -> Result<(), Stop> {
        if frame.batch.is_empty() { Ok(()) } else { self.solve_nodes(memo, frame, below) }
    }

    fn solve_nodes(&mut self, memo: Memo, frame: &mut Frame, below: &mut [Frame]) -> Result<(), Stop> {
        let (store, count) = (self.store, frame.batch.len());
        frame.in_use = 0;
        self.check(count)?;
        if memo.level == LEAF_LEVEL + 1 {
            let keys = room_for(&mut frame.keys, count);
            keys.iter_mut().zip(&frame.batch).for_each(|(key, &id)| *key = store.key(id));
            self.step_leaves(keys, memo.generations as u32, room_for(&mut frame.results, count))?;
        } else {
            self.step_branches(frame, memo, below)?;
        }
        for (&id, &result) in frame.batch.iter().zip(&frame.results) {
            let word = memo.word(store.entry(id));
            word.store(memo.with_state(word.load(Relaxed), result), Release);
        }
        frame.batch.clear();
        Ok(())
    }

    /// Notes a use of the node, for the collector. With ample memory the clock stands, and so this
    /// writes nothing.
    #[inline(always)]
    fn touch(&self, entry: &Entry) {
        let old = entry[2].load(Relaxed);
        let usage = Usage((old >> 32) as u32);
        if usage < Usage::first(self.now) {
            let new = u64::from(usage.again(self.now).0) << 32 | u64::from(old as Id);
            if self.scratch.cursor.shared {
                let _ = entry[2].compare_exchange(old, new, Relaxed, Relaxed);
            } else {
                entry[2].store(new, Relaxed);
            }
        }
    }

    #[inline]
    fn check(&mut self, nodes: usize) -> Result<(), Stop> {
        self.scratch.solved += nodes as u64;
        if self.descent.over.load(Relaxed) {
            return Err(Stop::Told);
        }
        if self.scratch.solved >= self.charged + NODES_PER_CHECK {
            self.charge();
            self.now = self.store.clock();
            if self.descent.budget.is_spent() {
                return Err(Stop::BudgetSpent);
            }
            if self.scratch.solved >= self.descent.nodes_alone {
                return Err(Stop::WantsHelp);
            }
        }
        Ok(())
    }

    fn step_leaves(&mut self, keys: &[Branch], generations: u32, results: &mut [Id]) -> Result<(), Full> {
        let Scratch { leaves, cursor, .. } = self.scratch;
        leaves.step(self.store, cursor, self.descent.logic, keys, generations, results)
    }

    /// Leaves the batch's results at the start of `frame.results`.
    fn step_branches(&mut self, frame: &mut Frame, memo: Memo, below: &mut [Frame]) -> Result<(), Stop> {
        let (store, level, count) = (self.store, memo.level - 1, frame.batch.len());
        let half = 1 << (level - 2);
        let first = if memo.generations >= half { half } else { 0 };
        let (keys, nodes) = (room_for(&mut frame.keys, 9 * count), room_for(&mut frame.nodes, 13 * count));
        let (results, missing) =
            (room_for(&mut frame.results, 9 * count), room_for(&mut frame.missing, 9 * count));
        let (nines, fours) = nodes.split_at_mut(9 * count);

        // The nine: first the four corners of every node, which are its children, then five others.
        let (corners, others) = (nines.as_chunks_mut().0, keys[4 * count..].as_chunks_mut().0);
        for i in 0..count {
            let key = store.key(frame.batch[i]);
            let [nw, ne, sw, se] = store.keys_of_children::<2>(key);
            let between = |west: u64, east: u64| west >> 32 | east << 32;
            let middle =
                [between(nw[0], ne[0]), between(nw[1], ne[1]), between(sw[0], se[0]), between(sw[1], se[1])];
            let (north, centre, south) =
                ([middle[0], middle[1]], [middle[1], middle[2]], [middle[2], middle[3]]);
            corners[i] = children(key);
            others[i] = [north, [nw[1], sw[0]], centre, [ne[1], se[0]], south];
        }
        if first == 0 {
            keys.iter_mut().zip(&nines[..4 * count]).for_each(|(key, &id)| *key = store.key(id));
            self.find_centres(keys, level, results)?;
            // They were never made nodes.
            nines.fill(EMPTY);
        } else {
            store.intern_all(&mut self.scratch.cursor, &keys[4 * count..], level, &mut nines[4 * count..])?;
            frame.in_use = 9 * count;
            self.find_results(nines, self.memo(level, first), results, missing, below)?;
        }

        let ((corners, others), keys) = (results.split_at(4 * count), &mut keys[..4 * count]);
        let (corners, others) = (corners.as_chunks().0, others.as_chunks().0);
        for (i, four) in keys.as_chunks_mut().0.iter_mut().enumerate() {
            let ([nw, ne, sw, se], [n, w, c, e, s]) = (corners[i], others[i]);
            *four =
                [branch([nw, n, w, c]), branch([n, ne, c, e]), branch([w, c, sw, s]), branch([c, e, s, se])];
        }
        if memo.generations == first {
            self.find_centres(keys, level, results)?;
        } else {
            store.intern_all(&mut self.scratch.cursor, keys, level, fours)?;
            // The nine stay in use, so that a collection keeps their results.
            frame.in_use = 13 * count;
            self.find_results(fours, self.memo(level, memo.generations - first), results, missing, below)?;
        }

        let keys = &mut keys[..count];
        keys.iter_mut().zip(results.as_chunks().0).for_each(|(key, &quarters)| *key = branch(quarters));
        Ok(store.intern_all(&mut self.scratch.cursor, keys, level, results)?)
    }

    /// Writes the results of `nodes` to `results`.
    #[inline(always)]
    fn find_results(
        &mut self,
        nodes: &[Id],
        memo: Memo,
        results: &mut [Id],
        missing: &mut [u32],
        frames: &mut [Frame],
    ) -> Result<(), Stop> {
        let store = self.store;
        let count = match memo.short_step {
            // Entry 0 reads as its own result, so the common case needs no test for empty space.
            None => read_results(nodes, results, missing, {
                let entries = &store.entries[..];
                move |id| entries[id as usize][2].load(Acquire) as Id
            }),
            Some(_) => read_results(nodes, results, missing, |id| self.state(id, memo)),
        };
        if self.now > 0 {
            let real = nodes.iter().filter(|&&id| id != EMPTY);
            real.for_each(|&id| self.touch(self.store.entry(id)));
        }
        if count > 0 {
            // A node's children are the first thing that solving it reads.
            missing[..count]
                .iter()
                .for_each(|&place| store.prefetch_children(store.key(nodes[place as usize])));
            self.solve_all(nodes, &missing[..count], memo, frames)?;
            for &place in &missing[..count] {
                results[place as usize] = self.state(nodes[place as usize], memo);
            }
        }
        Ok(())
    }

    /// Writes the centres of the squares that `keys` make to `results`. They need not become nodes themselves.
    fn find_centres(&mut self, keys: &mut [Branch], level: u8, results: &mut [Id]) -> Result<(), Full> {
        let store = self.store;
        keys.iter().for_each(|&key| store.prefetch_children(key));
        if level == LEAF_LEVEL + 1 {
            return self.step_leaves(keys, 0, results);
        }
        keys.iter_mut().for_each(|key| *key = store.centre(*key));
        store.intern_all(&mut self.scratch.cursor, keys, level - 1, results)
    }
}

/// Fills `results` with each node's state, lists the places where that is no result in `missing`, and counts them.
#[inline(always)]
fn read_results(nodes: &[Id], results: &mut [Id], missing: &mut [u32], state: impl Fn(Id) -> Id) -> usize {
    let (results, mut count) = (&mut results[..nodes.len()], 0);
    for i in 0..nodes.len() {
        results[i] = state(nodes[i]);
    }
    // In one loop, each cache miss could wait for the place in `missing` that the one before decides.
    for i in 0..nodes.len() {
        missing[count] = i as u32;
        count += usize::from(results[i] >= FIRST_RESERVED);
    }
    count
}
