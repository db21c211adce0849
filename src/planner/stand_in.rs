//! Chooses a grid that the engines know, to stand in for one that they do not.
//!
//! The engines know the plane, walls and the torus. Any other grid is [unfolded](Grid::images) across its seams, and
//! some area of that is stepped for as long as what lies beyond the area cannot matter. A seam that turns the cells
//! turns the rule too, so under a rule without that symmetry an unfolded grid is right for only one step.

use crate::engine::hashlife::HashLife;
use crate::engine::{Context, plain};
use crate::geometry::Rect;
use crate::geometry::point::by_axis;
use crate::pattern::{Bitmap, Pattern};
use crate::{Engine, Error, ErrorKind, Grid, Result};

/// An epoch costs about as much as several dozen steps.
const MIN_EPOCH: i128 = 64;
/// Epochs of one step cost far more than these.
const MIN_ASYMMETRIC_EPOCH: i128 = 4;
/// On plain rows, the steps between two looks for a repeat.
const ROWS_EPOCH: u128 = 840;
/// A pattern that has stayed clear of the edges so often may do so for good, which only a torus would show.
const MAX_CLEAR_EPOCHS: u32 = 8;
/// A margin is the shorter side over this, so that it adds a quarter to the cells. With few blocks, epochs cost more
/// than copies do.
const SIDE_PER_MARGIN: i128 = 16;
const SIDE_PER_SPARSE_MARGIN: i128 = 2;
const MAX_SPARSE_BLOCKS: f64 = 1024.0;
/// Plain rows step so many words in the time that an epoch takes for a block.
const WORDS_PER_BLOCK: f64 = 256.0;
/// Below this side a margin would be short or wide, and plain rows or a whole cover cost less.
const MIN_SIDE_FOR_MARGIN: i128 = 1024;
/// An infinite side gets at least this much room beyond the cells, and as much as they have had time to cross.
const MIN_ROOM: u128 = 256;
const MAX_ROOM: u128 = 1 << 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    /// The cells as they are, on the infinite plane.
    Plane,
    /// The grid itself, on [plain rows](plain).
    Rows,
    /// This area of the unfolded grid, as a walled grid or a torus.
    Unfolded(Rect, Grid),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct StandIn {
    pub way: Way,
    pub engine: Engine,
    /// The steps for which it is exact: an *epoch*.
    pub steps: u128,
}

/// A run, at the start of an epoch.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub engine: Engine,
    pub epochs: u32,
    pub steps_taken: u128,
    pub steps_left: u128,
}

impl StandIn {
    /// `bounds` holds the pattern's cells.
    pub fn choose(
        pattern: &Pattern,
        bounds: Option<Rect>,
        context: Context<'_>,
        stage: Stage,
    ) -> Result<Self> {
        let (Context { grid, memory, .. }, rule, engine) = (context, context.rule(), stage.engine);
        let stand_in = |way, steps| Ok(Self { way, engine, steps });
        let Some(bounds) = context.relevant(bounds) else {
            return Ok(Self { way: Way::Plane, engine: Engine::Tiles, steps: u128::MAX });
        };
        let holds = |other: &Grid| engine != Engine::HashLife || HashLife::holds(*other, rule);
        let (side, is_symmetric) = (grid.span().rows().min(grid.span().cols()), rule.suits_seams_of(grid));
        let cover = grid.cover().filter(|cover| is_symmetric && holds(cover));
        let blocks = if rule.has_b0() { bounds.area() as f64 / 64.0 } else { pattern.rough_block_count() };

        let clearance = grid.clearance(bounds);
        let least = if is_symmetric { MIN_EPOCH.max(side / SIDE_PER_MARGIN) } else { MIN_ASYMMETRIC_EPOCH };
        let may_return = stage.epochs < MAX_CLEAR_EPOCHS || cover.is_none() && grid.size().is_some();
        if grid.has_seams() && !matches!(engine, Engine::Dense | Engine::Gpu) {
            if clearance as u128 >= stage.steps_left {
                return stand_in(Way::Plane, clearance as u128);
            } else if clearance >= least && may_return {
                return stand_in(Way::Plane, rounded(clearance as u128));
            }
        }

        let margin =
            side / if blocks <= MAX_SPARSE_BLOCKS { SIDE_PER_SPARSE_MARGIN } else { SIDE_PER_MARGIN };
        let margin = if is_symmetric { rounded(margin.max(MIN_EPOCH / 2) as u128).min(MAX_ROOM) } else { 1 };
        let Some(whole) = grid.rect() else {
            return Self::lengthened(bounds, margin, grid, stage, holds);
        };
        let words = whole.rows() as f64 * plain::stride(whole.cols() as u64) as f64;
        let fits = memory.check("the pattern", 4 * Bitmap::bytes_for(whole)).is_ok();
        let is_crowded =
            engine == Engine::Dense || engine == Engine::Auto && words <= WORDS_PER_BLOCK * blocks;
        let is_full = is_crowded && side >= MIN_SIDE_FOR_MARGIN && blocks >= words / 2.0;
        if let Some(cover) = cover.filter(|_| !is_full) {
            return stand_in(Way::Unfolded(cover.span(), cover), u128::MAX);
        } else if is_crowded && fits && (!is_symmetric || side < MIN_SIDE_FOR_MARGIN) {
            return stand_in(Way::Rows, ROWS_EPOCH);
        }
        let area = whole.grown(margin as i128);
        // No wall is needed where the area is too large to have any.
        let walled = Grid::walled(area.rows() as u64, area.cols() as u64).unwrap_or(Grid::INFINITE);
        rule.check_grid(walled)?;
        let needs_no_race = engine == Engine::Auto && margin == 1 && !rule.has_b0();
        Ok(Self {
            way: Way::Unfolded(area, walled),
            engine: if needs_no_race { Engine::Tiles } else { engine },
            steps: margin,
        })
    }

    /// For a tube or a strip: its infinite side is cut off beyond the reach of the cells.
    fn lengthened(
        bounds: Rect,
        margin: u128,
        grid: Grid,
        stage: Stage,
        holds: impl Fn(&Grid) -> bool,
    ) -> Result<Self> {
        if !Rect::ADDRESSABLE.grown(MAX_ROOM as i128).contains(bounds) {
            return Err(Error::beyond_coordinates());
        }
        let along = usize::from(grid.twist().axis);
        // An engine that steps every cell gains nothing from long epochs.
        let elapsed = if matches!(stage.engine, Engine::Dense | Engine::Gpu) { 0 } else { stage.steps_taken };
        let room = (bounds.size()[along] as u128 / 4).max(elapsed).clamp(MIN_ROOM, MAX_ROOM);
        let with = |steps: u128, seam_margin: u128, make: fn(u64, u64) -> Result<Grid>| -> Result<_> {
            let (reach, across) = (bounds.grown(steps as i128), grid.span().grown(seam_margin as i128));
            let own = |axis: usize| if axis == along { reach } else { across };
            let ([top, left], mut size) =
                (by_axis(|axis| own(axis).corner()[axis]), by_axis(|axis| own(axis).size()[axis]));
            // HashLife takes a torus only if both its sides are powers of two.
            if grid.has_seams() && size[1 - along].count_ones() == 1 && size[along] <= 1 << 62 {
                size[along] = (size[along] as u128).next_power_of_two() as i128;
            }
            let [rows, cols] = size.map(|side| u64::try_from(side).unwrap_or(u64::MAX));
            let too_long = |_| {
                Error::new(
                    ErrorKind::Limit,
                    "the cells are spread over more than 2^62 along the infinite side",
                )
            };
            Ok((Rect::at(top, left, size[0], size[1]), make(rows, cols).map_err(too_long)?, steps))
        };
        let (area, other, steps) =
            match with(rounded(room), 0, if grid.has_seams() { Grid::torus } else { Grid::walled })? {
                (_, other, _) if !holds(&other) => with(margin, margin, Grid::walled)?,
                exact => exact,
            };
        Ok(Self { way: Way::Unfolded(area, other), engine: stage.engine, steps })
    }
}

/// At least three quarters as many steps, and a multiple of as many short periods as can be. A state that repeats
/// is then soon seen to at the ends of epochs.
fn rounded(steps: u128) -> u128 {
    let multiples = (1..).scan(1, |multiple: &mut u128, period| {
        *multiple = num_integer::lcm(*multiple, period);
        Some(*multiple)
    });
    steps - steps % multiples.take_while(|&multiple| multiple <= steps.min(MAX_ROOM) / 4).last().unwrap_or(1)
}
