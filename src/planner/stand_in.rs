//! Chooses a grid that the engines know, to stand in for one that they do not.
//!
//! The engines know the plane, walls and the torus. Any other grid is [unfolded](Grid::images) across its seams, and
//! some area of that is stepped for as long as what lies beyond the area cannot matter. A seam that turns the cells
//! turns the rule too, so under a rule without that symmetry an unfolded grid is right for only one step.

use crate::engine::hashlife::HashLife;
use crate::engine::{Context, plain};
use crate::geometry::Rect;
use crate::pattern::{Bitmap, Pattern};
use crate::{Engine, Error, ErrorKind, Grid, Result, Rule};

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
        let (side, is_symmetric) = (grid.span().rows().min(grid.span().cols()), rule.suits_seams_of(grid));
        let cover = grid.cover().filter(|&cover| is_symmetric && holds(engine, cover, rule));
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
            return Self::lengthened(bounds, margin, context, stage);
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
        let way = within_walls(whole.grown(margin as i128));
        if rule.has_b0() && matches!(way, Way::Unfolded(_, Grid::INFINITE)) {
            return Err(Error::new(ErrorKind::Limit, "the grid is too large to be unfolded under a B0 rule"));
        }
        let needs_no_race = engine == Engine::Auto && margin == 1 && !rule.has_b0();
        Ok(Self { way, engine: if needs_no_race { Engine::Tiles } else { engine }, steps: margin })
    }

    /// For a tube or a strip: its infinite side is cut off beyond the reach of the cells. `margin` is for an engine that
    /// cannot take the torus that a tube then is.
    fn lengthened(bounds: Rect, margin: u128, context: Context<'_>, stage: Stage) -> Result<Self> {
        let (grid, Stage { engine, steps_taken, .. }) = (context.grid, stage);
        if !Rect::ADDRESSABLE.grown(MAX_ROOM as i128).contains(bounds) {
            return Err(Error::beyond_coordinates());
        }
        let along = usize::from(grid.twist().axis);
        let (length, width) = (bounds.size()[along] as u128, grid.span().size()[1 - along] as u128);
        // An engine that steps every cell gains nothing from long epochs.
        let elapsed = if matches!(engine, Engine::Dense | Engine::Gpu) { 0 } else { steps_taken };
        let steps = rounded((length / 4).max(elapsed).clamp(MIN_ROOM, MAX_ROOM));
        let mut area = grid.filled(bounds.grown(steps as i128));
        let mut size = area.size().map(|side| side as u128);
        if grid.has_seams() && width.is_power_of_two() && size[along] <= 1 << 62 {
            // HashLife takes a torus only if both its sides are powers of two.
            size[along] = size[along].next_power_of_two();
        }
        area = Rect::at(area.top, area.left, size[0] as i128, size[1] as i128);
        let [rows, cols] = size.map(|side| u64::try_from(side).unwrap_or(u64::MAX));
        let other = if grid.has_seams() { Grid::torus(rows, cols) } else { Grid::walled(rows, cols) };
        let message = "the cells are spread over more than 2^62 along the infinite side";
        let other = other.map_err(|_| Error::new(ErrorKind::Limit, message))?;
        if holds(engine, other, context.rule()) {
            return Ok(Self { way: Way::Unfolded(area, other), engine, steps });
        }
        Ok(Self { way: within_walls(grid.filled(bounds).grown(margin as i128)), engine, steps: margin })
    }
}

/// For a torus or a walled grid. Any other refusal has nothing to do with the stand-in.
fn holds(engine: Engine, grid: Grid, rule: &Rule) -> bool {
    engine != Engine::HashLife || HashLife::holds(grid, rule)
}

/// An area that is too large to have walls needs none.
fn within_walls(area: Rect) -> Way {
    let [rows, cols] = area.size().map(|side| u64::try_from(side).unwrap_or(u64::MAX));
    Way::Unfolded(area, Grid::walled(rows, cols).unwrap_or(Grid::INFINITE))
}

/// At least three quarters as many steps, and a multiple of as many short periods as can be. A state that repeats
/// is then soon seen to at the ends of epochs.
fn rounded(steps: u128) -> u128 {
    steps - steps % common_period(1, steps.min(MAX_ROOM) / 4).unwrap_or(1)
}

/// A multiple of `first` and of as many short periods as can be, unless even `first` exceeds `most`.
pub(super) fn common_period(first: u128, most: u128) -> Option<u128> {
    let multiples = (1..).scan(first, |multiple: &mut u128, period| {
        *multiple = num_integer::lcm(*multiple, period);
        Some(*multiple)
    });
    multiples.take_while(|&multiple| multiple <= most).last()
}
