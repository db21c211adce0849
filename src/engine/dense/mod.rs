//! The dense engine: one bit for every cell, stepped at the rate of the processor's vector logic.
//!
//! There are two arrays, laid out as [`layout`] says. A *pass* reads one and writes the other, several
//! generations on. Its blocks depend only on the array that is read, so threads meet once a pass.

mod block;
mod bounds;
mod edges;
mod layout;
mod transpose;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use block::{StepBlock, ring_len};
use edges::{Edges, Mend};
use layout::Layout;

use super::{Activity, Budget, Context, Stepper, Work};
use crate::geometry::Rect;
use crate::pattern::{Bitmap, Pattern, Rows};
use crate::rule::Family;
use crate::sys::{Claim, Pages};
use crate::{Grid, Result, Rule, Topology};

/// The cells that take one step in a unit of [`Work`].
pub(crate) const CELLS_PER_WORK: f64 = 130.0;
/// Mending the margins and handing out the blocks of a pass, however small.
const PASS_WORK: Work = 300;

const WHAT: &str = "the dense engine";
const WAY_OUT: &str = "the tiles engine needs memory only where there is life";
/// Below this many cells no layout is worth sharing, and the thread count need not be looked up.
const MIN_SHARED_CELLS: u128 = 1 << 18;

pub(crate) struct Dense<'a> {
    context: Context<'a>,
    area: Rect,
    layout: Layout,
    /// Down, then across.
    edges: [Edges; 2],
    cells: Pages<u64>,
    /// The state one pass ago, which the next pass overwrites.
    spare: Option<Pages<u64>>,
    /// Scratch rows, one set for each thread that has needed one.
    rings: Mutex<Vec<Pages<u64>>>,
    /// For each block, whether the last pass left it different from two passes before.
    changed: Vec<bool>,
    /// Full passes in a row. After two, `changed` can be trusted.
    full_passes: u64,
    _claim: Claim<'a>,
}

impl<'a> Dense<'a> {
    pub fn holds(grid: Grid, rule: &Rule) -> bool {
        match (grid.topology(), rule.family()) {
            (Topology::Walled | Topology::Torus, Family::LifeLike(_)) => true,
            (Topology::Infinite, _) => false,
        }
    }

    pub fn new(pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        let refusal = "the dense engine needs a finite grid; tiles and hashlife take the infinite plane";
        context.require(Self::holds, refusal)?;
        let area = context.grid.rect().expect("the grids that it holds are finite");
        Self::within(area, pattern, context).map_err(|error| error.with_hint(WAY_OUT))
    }

    /// Steps `area` as if it were the whole grid. That is a grid that it holds, or else the plane, which
    /// gets walls. The area must hold the pattern.
    pub fn within(area: Rect, pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        // This also keeps the layout's arithmetic within `usize`.
        context.memory.check(WHAT, area.area() / 4)?;
        if area.area() > isize::MAX as u128 / 4 {
            return Err(context.memory.exceeded(WHAT, area.area() / 4));
        }
        let threads = if area.area() < MIN_SHARED_CELLS { 1 } else { context.workers.count() };
        let words = context.logic.platform().words();
        let layout = Layout::choose(area.rows() as usize, area.cols() as usize, words, threads);
        let Layout { down, across, depth, .. } = layout;
        log::debug!(
            "dense: {}x{} pieces of {}x{} cells, {depth} generations a pass",
            down.pieces,
            across.pieces,
            down.span,
            across.span
        );
        Self::with_layout(area, layout, pattern, context)
    }

    fn with_layout(area: Rect, layout: Layout, pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        let Context { memory, workers, .. } = context;
        memory.check(WHAT, 2 * layout.bytes())?;
        let mut claim = memory.claim(WHAT, layout.bytes())?;
        let mut cells = Pages::zeroed(layout.len())?;
        let converted;
        let source: &dyn Rows = match pattern.as_rows() {
            Some(rows) => rows,
            None => {
                converted = Bitmap::from_blocks(&*pattern.to_blocks(memory, workers)?, memory)?;
                &converted
            }
        };
        let wraps = context.grid.has_seams();
        let edges =
            [layout.down, layout.across].map(|axis| Edges::new(axis, layout.depth, layout.words, wraps));
        let bands = layout.bands(&mut cells).into_iter().enumerate().collect();
        workers.map(layout.shared, bands, |(index, band)| {
            transpose::import(
                context.logic.platform(),
                &layout,
                area,
                source,
                layout.down.block(index),
                band,
            );
            mend_columns(context, &layout, &edges, band);
        });
        mend_rows(context, &layout, &edges, &mut cells);
        claim.resize(2 * layout.bytes())?;
        let changed = vec![true; layout.down.blocks * layout.across.blocks];
        Ok(Self {
            context,
            area,
            layout,
            edges,
            cells,
            spare: None,
            rings: Mutex::default(),
            changed,
            full_passes: 0,
            _claim: claim,
        })
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    /// A rectangle that holds every live cell. Between walls it is the smallest.
    pub fn bounds(&self) -> Option<Rect> {
        bounds::bounds(&self.layout, &self.cells).map(|bounds| bounds.shifted(self.area.corner()))
    }

    /// Whether `changed` tells which blocks may be skipped. A torus's seam joins blocks that are not
    /// neighbours in the array, so there every block is stepped.
    fn skips_quiet_blocks(&self) -> bool {
        self.full_passes >= 2 && !self.context.grid.has_seams()
    }

    /// A block would only be given the cells it holds if nothing it reads changed. The array's edges
    /// count as joined, since each piece's margin comes from the far side of its neighbour.
    fn is_due(&self, band: usize, column: usize) -> bool {
        let (bands, columns) = (self.layout.down.blocks, self.layout.across.blocks);
        let around =
            |index: usize, count: usize| [index + count - 1, index, index + 1].map(|index| index % count);
        let changed =
            |band: usize| around(column, columns).iter().any(|column| self.changed[band * columns + column]);
        !self.skips_quiet_blocks() || around(band, bands).into_iter().any(changed)
    }

    /// Returns false, and leaves the state as it was, if it is cancelled.
    fn pass(&mut self, generations: usize, budget: Budget<'_>) -> Result<bool> {
        let (context, layout, edges) = (self.context, &self.layout, &self.edges);
        if generations < layout.depth {
            self.full_passes = 0;
        }
        let mut next = self.spare.take().map_or_else(|| Pages::zeroed(layout.len()), Ok)?;
        let block_work =
            self.area.area() as f64 * generations as f64 / CELLS_PER_WORK / self.changed.len() as f64;
        budget.charge(PASS_WORK);
        // A flag that is lowered again must not hide that blocks were left out.
        let cancelled = AtomicBool::new(false);
        let is_cancelled = || budget.is_cancelled().then(|| cancelled.store(true, Relaxed)).is_some();
        let step_band = |(index, band): (usize, &mut [u64])| -> Result<Vec<bool>> {
            let idle_rings = || self.rings.lock().unwrap_or_else(PoisonError::into_inner);
            let idle = idle_rings().pop();
            let mut ring = idle.map_or_else(|| Pages::zeroed(ring_len(layout)), Ok)?;
            let step = |column: usize| {
                let (rows, columns) = (layout.down.block(index), layout.across.block(column));
                let (source, ring) = (&self.cells[..], &mut ring[..]);
                self.is_due(index, column)
                    && !is_cancelled()
                    && context.logic.run(StepBlock {
                        layout,
                        edges,
                        source,
                        band,
                        ring,
                        rows,
                        columns,
                        generations,
                    })
            };
            let changed: Vec<bool> = (0..layout.across.blocks).map(step).collect();
            idle_rings().push(ring);
            let due = (0..layout.across.blocks).filter(|&column| self.is_due(index, column)).count();
            budget.charge((due as f64 * block_work) as Work);
            if !self.skips_quiet_blocks() || changed.contains(&true) {
                mend_columns(context, layout, edges, band);
            }
            Ok(changed)
        };
        let bands = layout.bands(&mut next).into_iter().enumerate().collect();
        let changed = context.workers.map(layout.shared, bands, step_band);
        if cancelled.into_inner() {
            (self.spare, self.full_passes) = (Some(next), 0);
            return Ok(false);
        }
        mend_rows(context, layout, edges, &mut next);
        self.changed = changed.into_iter().collect::<Result<Vec<_>>>()?.concat();
        self.spare = Some(std::mem::replace(&mut self.cells, next));
        self.full_passes += u64::from(generations == layout.depth);
        Ok(true)
    }

    /// Counts some rows of the array, each of which samples every piece.
    fn rough_population(&self) -> u128 {
        let Layout { down, across, depth, words, .. } = self.layout;
        let rows = (0..down.span).step_by(down.span.div_ceil(64));
        let count = |row: usize| {
            let first = (row + depth) * self.layout.stride() + self.layout.first_column();
            u128::from(crate::simd::count_ones(&self.cells[first..][..across.span * words]))
        };
        rows.clone().map(count).sum::<u128>() * down.span as u128 / rows.len() as u128
    }

    fn run(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let depth = self.layout.depth as u128;
        let mut left = steps;
        while left > 0 {
            if self.skips_quiet_blocks() && left >= 2 * depth && !self.changed.contains(&true) {
                left %= 2 * depth;
                continue;
            }
            let generations = left.min(depth);
            if !self.pass(generations as usize, budget)? {
                break;
            }
            left -= generations;
            if budget.is_spent() {
                break;
            }
        }
        Ok(steps - left)
    }
}

fn mend_columns(context: Context<'_>, layout: &Layout, edges: &[Edges; 2], band: &mut [u64]) {
    let (words, step) = (layout.words, layout.stride());
    let mend = Mend {
        edges: &edges[1],
        count: band.len() / step,
        array: band,
        first: words,
        line_step: words,
        step,
    };
    context.logic.platform().run_without_rule(mend);
}

fn mend_rows(context: Context<'_>, layout: &Layout, edges: &[Edges; 2], array: &mut [u64]) {
    let (words, count) = (layout.words, layout.across.span + 2 * layout.depth);
    let mend = Mend { edges: &edges[0], array, first: words, line_step: layout.stride(), step: words, count };
    context.logic.platform().run_without_rule(mend);
}

impl Stepper for Dense<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        self.context.workers.enter(self.layout.shared, || self.run(steps, budget))
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let (layout, platform) = (&self.layout, self.context.logic.platform());
        // The spare array becomes the bitmap, so that no third copy exists.
        self.full_passes = 0;
        let mut bitmap = Bitmap::in_place_of(self.spare.take(), self.area, self.context.memory)?;
        let row_words = bitmap.words_per_row();
        let mut shares: Vec<(usize, Vec<&mut [u64]>)> =
            (0..layout.down.blocks).map(|i| (i, Vec::new())).collect();
        for mut piece in bitmap.words_mut().chunks_mut(layout.down.span * row_words) {
            for (index, share) in &mut shares {
                let words = piece.len().min(layout.down.block(*index).len() * row_words);
                share.extend(piece.split_off_mut(..words));
            }
        }
        self.context.workers.map(layout.shared, shares, |(index, mut targets)| {
            transpose::export(platform, layout, &self.cells, layout.down.block(index), &mut targets);
        });
        Ok(Pattern::Bitmap(bitmap))
    }

    fn population(&mut self) -> Result<u128> {
        Ok(self.rough_population())
    }

    /// Compares the last two states in a few squares of the array, each of which samples every piece.
    fn activity(&self) -> Activity {
        /// The tiles engine wakes 24×24 cells for a change within 32×32.
        const WINDOW: usize = 32;
        const TILE_CELLS: f64 = 24.0 * 24.0;
        let Layout { down, across, depth, words, .. } = self.layout;
        let (mut changed, mut sampled) = (0, 0);
        let corners = |span: usize| (0..span.div_ceil(4 * WINDOW).min(4)).map(move |i| i * (span / 4));
        for (top, left) in
            corners(down.span).flat_map(|top| corners(across.span).map(move |left| (top, left)))
        {
            let mut differences = vec![if self.spare.is_some() { 0 } else { u64::MAX }; words];
            for (row, spare) in (top..down.span.min(top + WINDOW)).zip(self.spare.iter().cycle()) {
                let first = (row + depth) * self.layout.stride() + self.layout.first_column() + left * words;
                for index in 0..WINDOW.min(across.span - left) * words {
                    differences[index & (words - 1)] |= self.cells[first + index] ^ spare[first + index];
                }
            }
            changed += differences.iter().map(|word| word.count_ones()).sum::<u32>();
            sampled += 64 * words;
        }
        // A piece smaller than a window is less likely to show a change.
        let scale = (WINDOW * WINDOW) as f64 / (down.span.min(WINDOW) * across.span.min(WINDOW)) as f64;
        let share = (f64::from(changed) / sampled as f64 * scale.sqrt()).min(1.0);
        Activity {
            awake_tiles: share * self.area.area() as f64 / TILE_CELLS,
            population: Some(self.rough_population() as f64),
            extent: Some(self.area),
            uses_threads: self.layout.shared,
            ..Activity::default()
        }
    }
}

#[cfg(test)]
mod tests;
