//! Many small boards under one rule, stepped side by side.

use std::ops::ControlFlow;
use std::time::Duration;

use super::after_brief_steps;
use crate::engine::lanes::Lanes;
use crate::engine::{Context, plain};
use crate::simd::Platform;
use crate::{Engine, Grid, Options, Result, Rule, Run, Universe};

/// A larger array would leave the cache.
const MAX_BYTES: u128 = 2 << 20;
/// The boards are compared after so many steps. The periods of nearly all ash divide it.
const ROUND: u128 = 120;
/// A board that still changes after so many steps, and has many times as many to go, is better off with engines that skip time.
const PATIENCE: u128 = 1 << 13;
const SLICE: Duration = Duration::from_millis(50);

/// In nanoseconds under Life: the step of a vector, and that of a word of a board on its own.
const VECTOR_STEP: f64 = 1.5;
const WORD_STEP: f64 = 1.5;
/// Moving a vector in or out, and a board on its own.
const VECTOR_MOVE: f64 = 4.0;
const BOARD_MOVE: f64 = 1000.0;

/// As many boards as a vector has bits. A board is its cells in reading order, a bit each, in whole words.
pub struct Stack {
    lanes: Lanes,
    /// With no cells.
    like: Universe,
    options: Options,
    count: usize,
}

impl Stack {
    /// The boards in a stack, if stacks are the quickest way to take so many `boards` through so many `steps` at a time.
    pub fn capacity(
        grid: Grid,
        rule: Rule,
        (boards, steps): (usize, u128),
        options: &Options,
    ) -> Option<usize> {
        if boards < 2 || options.engine != Engine::Auto || grid.span().is_empty() {
            return None;
        }
        let (logic, vectors) = (Platform::new(options.simd).ok()?.with_rule(rule), Lanes::vectors(grid)?);
        let capacity = 64 * logic.platform().words();
        let bytes = vectors.checked_mul(capacity as u128 / 8).filter(|&bytes| bytes <= MAX_BYTES)?;
        // The array, its copy, and the boards as the caller has them.
        options.ledger().check("a stack of boards", 3 * bytes).ok()?;
        let filled = boards / boards.div_ceil(capacity);
        is_quicker(grid, filled, steps as f64 * logic.cost()).then_some(capacity)
    }

    /// The grid must be one that has a [capacity](Self::capacity).
    ///
    /// # Errors
    /// If the processor lacks the instruction set, or the system refuses memory.
    pub fn new(grid: Grid, rule: Rule, options: &Options) -> Result<Self> {
        let logic = &Platform::new(options.simd)?.with_rule(rule);
        let lanes =
            Lanes::new(Context { grid, logic, workers: &options.workers, memory: &options.ledger() })?;
        Ok(Self { lanes, like: Universe::new(grid, [])?.with_rule(rule), options: options.clone(), count: 0 })
    }

    /// Replaces its boards with these, which must not pass its capacity.
    pub fn load(&mut self, boards: &[u64]) {
        self.count = boards.len() / self.lanes.board_words();
        self.lanes.load(boards);
    }

    /// Overwrites `boards`, which is as long as what was loaded.
    pub fn store(&mut self, boards: &mut [u64]) {
        self.lanes.store(boards);
    }

    /// Steps every board, and calls `watch` now and then. If that breaks, the boards are lost.
    ///
    /// # Errors
    /// As [`Universe::advance_with`].
    pub fn advance<B>(
        &mut self,
        steps: u128,
        mut watch: impl FnMut() -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        // Only whole rounds are then left, so a board that one round does not change is done.
        self.lanes.advance((steps % ROUND) as u64);
        let (mut left, grid) = (steps - steps % ROUND, self.like.grid());
        while left > 0 {
            if let ControlFlow::Break(reason) = watch() {
                return Ok(ControlFlow::Break(reason));
            }
            self.lanes.remember();
            self.lanes.advance(ROUND as u64);
            left -= ROUND;
            let busy = Vec::from_iter(self.lanes.changed().filter(|&lane| lane < self.count && left > 0));
            let (taken, is_far) = (steps - left, left / 8 > PATIENCE);
            if busy.is_empty()
                || (is_far && taken >= PATIENCE)
                || !is_quicker(grid, 2 * busy.len(), left as f64)
            {
                return self.advance_alone(&busy, left, watch);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn advance_alone<B>(
        &mut self,
        lanes: &[usize],
        steps: u128,
        mut watch: impl FnMut() -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        for &lane in lanes {
            let mut cells = Vec::new();
            self.lanes.update(lane, |cell, is_alive| {
                cells.extend(is_alive.then_some(cell));
                is_alive
            });
            let start = Universe::new(self.like.grid(), cells)?.with_rule(self.like.rule());
            let mut run = Run::new(after_brief_steps(start, steps, &self.options)?, &self.options)?;
            loop {
                if let ControlFlow::Break(reason) = watch() {
                    return Ok(ControlFlow::Break(reason));
                } else if run.advance_towards(steps, SLICE)? {
                    break;
                }
            }
            let end = run.into_universe()?;
            let mut cells = end.cells().peekable();
            self.lanes.update(lane, |cell, _| cells.next_if_eq(&cell).is_some());
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// Whether one stack with so many boards is quicker than those are on their own, for as much work as so many steps of Life.
fn is_quicker(grid: Grid, boards: usize, steps: f64) -> bool {
    let (rows, cols) = grid.size().unwrap_or_default();
    let alone = BOARD_MOVE + steps * WORD_STEP * (rows * plain::stride(cols)) as f64;
    Lanes::vectors(grid)
        .is_some_and(|vectors| vectors as f64 * (VECTOR_MOVE + steps * VECTOR_STEP) < boards as f64 * alone)
}
