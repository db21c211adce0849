//! HashLife: a quadtree in which equal squares are one node that remembers its own future.
//!
//! The state changes only when a *jump* of the root is complete. A jump that runs out of room or time
//! unwinds; the results that it found stay in the store, so after growing or collecting it starts
//! again from the root and is soon back where it was.

mod anchor;
mod collect;
mod convert;
mod index;
mod leaf;
mod ramp;
mod solve;
mod store;

use std::borrow::Cow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anchor::{Anchor, NODES_BEFORE_ANCHOR};
use convert::{Builder, MIN_ROOT_LEVEL, Root};
use hashbrown::HashMap;
use index::Cursor;
use ramp::Ramp;
use solve::{Descent, NODE_WORK, Scratch, Solver, Stop};
use store::{EMPTY, Full, Id, OUTSIDE, Store, WHAT};

use super::{Activity, Budget, Context, Stepper};
use crate::geometry::{Rect, Torus};
use crate::motion::CycleFinder;
use crate::pattern::{Blocks, Pattern, Tree};
use crate::{Error, Grid, Result, Rule, Topology};

/// On the infinite plane: enough to carry anything that moves out of `i64` in a few jumps.
const MAX_JUMP: u128 = 1 << 66;
/// A root this large on the infinite plane has life far beyond `i64`.
const LEVEL_OF_NO_RETURN: u8 = 72;
const MAX_BATCH: usize = 64;
/// The table of short steps is emptied at one entry for this many nodes, so it needs no claim of its own.
const NODES_PER_SHORT_STEP: usize = 16;
const MIN_SHORT_STEPS: usize = 1024;
/// About as many as fill a core's own cache. In a shorter jump a second thread only slows the first, which
/// then has to fetch nodes from it.
const NODES_BEFORE_HELP: u64 = 1 << 15;
/// All threads descend from the root, so more would mostly repeat one another.
const MAX_THREADS: usize = 8;

pub(crate) struct HashLife<'a> {
    context: Context<'a>,
    store: Store<'a>,
    /// A finite grid's root stays in place and covers it; a torus's holds a whole number of copies.
    root: Root,
    anchor: Option<Anchor>,
    /// Equal roots are equal cells.
    cycles: CycleFinder<Root>,
    period: Option<u128>,
    highest_level: u8,
    /// A number for each short step that has results in the store.
    short_steps: HashMap<u128, u32>,
    ramp: Ramp,
    /// For the jump under way, which may span calls: see [`Self::solve`].
    help_at: Option<u64>,
    /// [`NODES_BEFORE_HELP`] and [`NODES_BEFORE_ANCHOR`], but in tests.
    nodes_before_help: u64,
    nodes_before_anchor: usize,
    /// One for each thread.
    scratches: Vec<Scratch>,
}

impl<'a> HashLife<'a> {
    /// A torus must be tiled by a square of side 2ⁿ.
    pub fn holds(grid: Grid, _: &Rule) -> bool {
        let is_tiled = |Torus { sides }| sides.iter().all(|&side| (side as u128).is_power_of_two());
        grid.is_basic() && grid.as_torus().is_none_or(is_tiled)
    }

    pub fn new(pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        let refusal = "the hashlife engine takes a torus only if both sides are powers of two; \
                       tiles and dense take any";
        context.require(Self::holds, refusal)?;
        let nothing = Root { id: EMPTY, level: MIN_ROOT_LEVEL, top: 0, left: 0 };
        // The tree comes first, so that the store leaves room for making it.
        let (tree, period) = tree_of(pattern, context)?;
        let mut engine = Self {
            context,
            store: Store::new(context.memory, context.rule().has_b0())?,
            root: nothing,
            anchor: None,
            cycles: CycleFinder::default(),
            period: None,
            highest_level: 0,
            short_steps: HashMap::new(),
            ramp: Ramp::new(0),
            help_at: None,
            nodes_before_help: NODES_BEFORE_HELP,
            nodes_before_anchor: NODES_BEFORE_ANCHOR,
            scratches: vec![Scratch::default()],
        };
        engine.load(&tree, period)?;
        Ok(engine)
    }

    /// Makes `tree` the state. `period` is as for [`Builder::import`].
    fn load(&mut self, tree: &Tree, period: (u8, u8)) -> Result<()> {
        while self.store.capacity < tree.nodes().len() / 2 && self.store.grow()? {}
        let grid = self.context.grid;
        self.root = self.build(|builder, _, _| {
            let mut root = builder.import(tree, period)?;
            let Some(walls) = grid.walls() else {
                return Ok(Root { id: builder.walled(root, root.rect(), &mut HashMap::new())?, ..root });
            };
            while !root.rect().contains(walls) {
                root = builder.padded(root, EMPTY)?;
            }
            root.id = builder.walled(root, walls, &mut HashMap::new())?;
            builder.trimmed(root, OUTSIDE)
        })?;
        (self.cycles, self.period, self.anchor) = (CycleFinder::starting_at(self.root), None, None);
        self.highest_level = LEVEL_OF_NO_RETURN.max(tree.level() as u8);
        self.ramp = Ramp::new(if grid.is_plane() { MAX_JUMP } else { 1 << (self.root.level - 1) });
        Ok(())
    }

    /// Runs `make` on the root and the anchor, and again with more room if the store fills.
    fn build<T>(
        &mut self,
        make: impl Fn(&mut Builder<'_, '_>, Root, Option<Anchor>) -> Result<T, Full>,
    ) -> Result<T> {
        let mut collected = false;
        loop {
            self.store.fill_index(Budget::UNLIMITED);
            let mut builder = Builder { store: &self.store, cursor: &mut self.scratches[0].cursor };
            match make(&mut builder, self.root, self.anchor) {
                Ok(made) => return Ok(made),
                Err(Full) if collected => return Err(self.too_large()),
                Err(Full) => collected = self.make_room(Budget::UNLIMITED)?,
            }
        }
    }

    fn too_large(&self) -> Error {
        let memory = self.context.memory;
        memory.exceeded(WHAT, u128::from(memory.limit()) * 9 / 8)
    }

    /// Grows the store or, failing that, collects. Returns whether it collected.
    fn make_room(&mut self, budget: Budget<'_>) -> Result<bool> {
        if self.store.grow()? {
            return Ok(false);
        }
        let capacity = self.store.capacity;
        self.collect(capacity / 8 * 5, budget);
        log::debug!("hashlife: a collection kept {} of {capacity} nodes", self.store.len());
        if self.store.len() > capacity / 8 * 7 { Err(self.too_large()) } else { Ok(true) }
    }

    fn collect(&mut self, target: usize, budget: Budget<'_>) {
        let needed: Vec<Id> =
            self.scratches.iter_mut().flat_map(|scratch| scratch.needed.drain(..)).collect();
        let mut roots = [self.root.id, self.cycles.landmark_mut().map_or(EMPTY, |root| root.id)];
        self.store.collect(&mut roots, &needed, target, budget);
        (self.root.id, self.anchor) = (roots[0], None);
        self.cycles.landmark_mut().into_iter().for_each(|root| root.id = roots[1]);
        self.scratches.iter_mut().for_each(|scratch| scratch.cursor = Cursor::default());
    }

    fn export(&self) -> Result<Tree> {
        let kept = self.context.grid.as_torus().map_or(self.root.rect(), Torus::rect);
        convert::export(&self.store, self.root, (kept.rows(), kept.cols()))
    }

    /// Returns false if the budget ran out first, or the jump is too long for the memory.
    fn jump(&mut self, steps: u128, budget: Budget<'_>) -> Result<bool> {
        let topology = self.context.grid.topology();
        if self.help_at.is_none() {
            self.limit_short_steps();
        }
        let help_at = *self.help_at.get_or_insert(self.scratches[0].solved + self.nodes_before_help);
        loop {
            if !self.store.fill_index(budget) {
                return Ok(false);
            }
            let (outer, lag) = self.build(|builder, root, anchor| {
                let Anchor { root, lag } = anchor.unwrap_or(Anchor::at(root));
                Ok((surrounded(builder, root, topology, lag + steps)?, lag))
            })?;
            let centre = match self.solve(outer, lag + steps, budget, help_at) {
                Ok(id) => outer.inner(id),
                Err(Stop::BudgetSpent) => return Ok(false),
                Err(Stop::Full) => {
                    if self.make_room(budget)? && self.ramp.is_thrashing() {
                        log::debug!("hashlife: a jump of {steps} steps is too long for the memory");
                        return if steps == 1 { Err(self.too_large()) } else { Ok(false) };
                    }
                    if budget.is_spent() {
                        return Ok(false);
                    }
                    continue;
                }
                Err(Stop::WantsHelp | Stop::Told) => continue,
            };
            self.help_at = None;
            let (top, left) = (self.root.top, self.root.left);
            self.root = centre;
            self.anchor.iter_mut().for_each(|anchor| anchor.lag += steps);
            self.root = self.build(|builder, root, _| match topology {
                Topology::Walled => Ok(root),
                // The centre of four copies is the torus moved by half its side.
                Topology::Torus => {
                    let [nw, ne, sw, se] = builder.store.children(root.id);
                    Ok(Root { id: builder.join([se, sw, ne, nw], root.level)?, top, left, ..root })
                }
                _ => builder.trimmed(root, EMPTY),
            })?;
            return if self.root.level > self.highest_level {
                Err(Error::beyond_coordinates())
            } else {
                Ok(true)
            };
        }
    }

    fn limit_short_steps(&mut self) {
        if self.short_steps.len() > MIN_SHORT_STEPS.max(self.store.capacity / NODES_PER_SHORT_STEP) {
            self.short_steps.clear();
            self.store.forget_short_steps();
        }
    }

    /// The nodes that all threads have solved.
    fn solved(&self) -> u64 {
        self.scratches.iter().map(|scratch| scratch.solved).sum()
    }

    /// Other threads join in once the first has solved `help_at` nodes in all.
    fn solve(&mut self, outer: Root, steps: u128, budget: Budget<'_>, help_at: u64) -> Result<Id, Stop> {
        let short_steps: Vec<u32> = (0..=outer.level)
            .map(|level| {
                let count = self.short_steps.len() as u32;
                *self.short_steps.entry(steps & ((1 << level.saturating_sub(2)) - 1)).or_insert(count)
            })
            .collect();
        // A batch's nodes are kept through a collection, so a small store needs small batches.
        let room = self.store.room.max(self.store.capacity) / (512 * usize::from(outer.level));
        let solved = self.scratches[0].solved;
        let pool = self.context.workers.pool_if(solved >= help_at);
        let idle = pool.map_or(1, |pool| pool.current_num_threads().saturating_sub(budget.busy_threads));
        let threads = idle.min(MAX_THREADS).min(room).max(1);
        self.scratches.resize_with(threads.max(self.scratches.len()), Scratch::default);
        let before = self.solved();
        let descent = Descent {
            store: &self.store,
            logic: self.context.logic,
            short_steps: &short_steps,
            budget,
            batch: (room / threads).clamp(1, MAX_BATCH),
            threads,
            nodes_alone: if solved < help_at { help_at } else { u64::MAX },
            over: AtomicBool::new(false),
        };
        let work = |(thread, scratch): (usize, &mut Scratch)| {
            let outcome = Solver::new(&descent, scratch, thread).result(outer.id, outer.level, steps);
            descent.over.store(true, Relaxed);
            outcome
        };
        let outcomes =
            self.context.workers.map(true, self.scratches[..threads].iter_mut().enumerate().collect(), work);
        self.ramp.jumps.current.work += (self.solved() - before) * NODE_WORK;
        let importance = |outcome: &Result<Id, Stop>| (outcome.is_ok(), *outcome != Err(Stop::Told));
        let outcome = outcomes.into_iter().max_by_key(importance).unwrap_or(Err(Stop::Told));
        if outcome != Err(Stop::Full) {
            self.scratches.iter_mut().for_each(|scratch| scratch.needed.clear());
        }
        outcome
    }
}

/// A node whose centre, `steps` later, holds all that the root has become.
fn surrounded(
    builder: &mut Builder<'_, '_>,
    mut root: Root,
    topology: Topology,
    steps: u128,
) -> Result<Root, Full> {
    match topology {
        Topology::Walled => builder.padded(root, OUTSIDE),
        Topology::Torus => {
            Ok(Root { id: builder.join([root.id; 4], root.level + 1)?, level: root.level + 1, ..root })
        }
        _ => {
            let level = root.level.max(steps.next_power_of_two().ilog2() as u8 + 1) + 2;
            while root.level < level {
                root = builder.padded(root, EMPTY)?;
            }
            Ok(root)
        }
    }
}

/// A tree that is large enough for a root, and the levels above which it repeats.
fn tree_of<'p>(pattern: &'p Pattern, context: Context<'_>) -> Result<(Cow<'p, Tree>, (u8, u8))> {
    if let Some(torus) = context.grid.as_torus() {
        return torus_tree(pattern, torus.rect(), context);
    }
    let mut tree = pattern.to_tree(context.memory, context.workers)?;
    if tree.level() < MIN_ROOT_LEVEL.into() {
        let Rect { top, left, .. } = tree.rect();
        tree = Cow::Owned(tree.window(top, left, MIN_ROOT_LEVEL.into(), context.memory)?);
    }
    Ok((tree, (u8::MAX, u8::MAX)))
}

/// The torus's cells at the corner of a square tree, and the levels above which they repeat.
fn torus_tree<'p>(pattern: &Pattern, torus: Rect, context: Context<'_>) -> Result<(Cow<'p, Tree>, (u8, u8))> {
    let Context { memory, workers, .. } = context;
    // Within a leaf, copies are made cell by cell.
    let [rows, cols] = [torus.rows(), torus.cols()].map(|side| side.max(16));
    let repeated;
    let pattern = if (rows, cols) == (torus.rows(), torus.cols()) {
        pattern
    } else {
        let (blocks, mut copies) = (pattern.to_blocks(memory, workers)?, Vec::new());
        memory.check(WHAT, 32 * size_of_val(&blocks[..]) as u128)?;
        for down in (0..rows / torus.rows()).map(|lap| lap * torus.rows()) {
            (0..cols / torus.cols())
                .try_for_each(|lap| blocks.push_moved(&mut copies, down, lap * torus.cols()))?;
        }
        repeated = Pattern::Blocks(Blocks::new(copies, workers));
        &repeated
    };
    let level = rows.max(cols).ilog2().max(MIN_ROOT_LEVEL.into());
    let (tree, _claim) = pattern.to_claimed_tree(memory, workers)?;
    let tree = tree.window(0, 0, level, memory)?;
    Ok((Cow::Owned(tree), (rows.ilog2() as u8, cols.ilog2() as u8)))
}

impl Stepper for HashLife<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let mut left = self.period.map_or(steps, |period| steps % period);
        while left > 0 {
            let (longest, is_large) = (self.ramp.jumps.longest, self.store.len() > self.nodes_before_anchor);
            self.anchor = self.anchor.filter(|anchor| is_large && anchor.serves(left, longest));
            let length = self.ramp.begin(left.min(longest - self.anchor.map_or(0, |anchor| anchor.lag)));
            if length == left {
                self.anchor.get_or_insert(Anchor::at(self.root));
            }
            if self.jump(length, budget)? {
                self.ramp.finish();
                self.period = self.period.or(self.cycles.observe(length, self.root));
                left = self.period.map_or(left - length, |period| (left - length) % period);
            }
            if budget.is_spent() {
                break;
            }
        }
        Ok(steps - left)
    }

    fn activity(&self) -> Activity {
        Activity { uses_threads: true, jumps: self.ramp.jumps, ..Activity::default() }
    }

    /// Results are of use only on the lattice where they were found, so the new root is put on that.
    fn reload(&mut self, pattern: &Pattern) -> Result<bool> {
        let (mut tree, period) = tree_of(pattern, self.context)?;
        let (mut square, bounds) = (self.root.rect(), tree.bounds());
        while bounds.is_some_and(|bounds| !square.contains(bounds)) {
            square = square.grown(square.rows() / 2);
        }
        if square != tree.rect() {
            let level = square.rows().ilog2();
            tree = Cow::Owned(tree.window(square.top, square.left, level, self.context.memory)?);
        }
        self.load(&tree, period).map(|()| true)
    }

    fn population(&mut self) -> Result<u128> {
        Ok(self.export()?.population())
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.export()
            .or_else(|_| {
                // The remembered results give way to the pattern.
                self.cycles = CycleFinder::starting_at(self.root);
                self.collect(0, Budget::UNLIMITED);
                self.store.resize((self.store.len() * 9 / 8 + 512).min(self.store.capacity))?;
                self.export()
            })
            .map(Pattern::Tree)
    }
}

#[cfg(test)]
mod tests;
