//! Jobs that would be over before a race had been set up.

use std::sync::atomic::AtomicU64;

use crate::engine::tiles::Tiles;
use crate::engine::{Budget, Context, Stepper, Work, frame, plain};
use crate::geometry::point::ORIGIN;
use crate::geometry::{Image, Rect};
use crate::pattern::{Pattern, Rows, State};
use crate::simd::Platform;
use crate::{Engine, ErrorKind, Grid, Options, Result};

/// Up to here, the dense engine cannot win back moving the cells in and out.
const FEW_STEPS: u64 = 8;
/// Beyond this the arrays leave the cache, and threads pay.
const MAX_WORDS: u64 = 1 << 19;
/// For a job that takes about as long as starting a race. A word's step on plain rows is about one unit.
const LITTLE_WORK: Work = 1 << 16;
/// By then a tiny grid has usually settled, and other methods skip the rest.
const MAX_STEPS: u64 = 1 << 10;
const MAX_SMALL_BYTES: u128 = 1 << 10;

/// A pattern, and the steps that have led to it.
type Reached = Option<(Pattern, u64)>;

/// Takes as many of the steps as are brief. Engines that are `kept` from an earlier run need no setting up, so then only plain
/// rows are quicker.
pub(crate) fn run(state: &State, steps: u128, kept: bool, options: &Options) -> Result<Reached> {
    let State { grid, rule, ref pattern, .. } = *state;
    if options.engine != Engine::Auto || !(1..=MAX_STEPS.into()).contains(&steps) || grid.span().is_empty() {
        return Ok(None);
    }
    let steps = steps as u64;
    let is_whole = matches!(&**pattern, Pattern::Bitmap(bitmap) if Some(bitmap.rect()) == grid.rect());
    let is_whole = is_whole && is_brief_on_rows(grid, steps, FEW_STEPS);
    let is_small = pattern.bytes_once_made() <= MAX_SMALL_BYTES && !matches!(**pattern, Pattern::Tree(_));
    if !is_whole && (kept || !is_small) {
        return Ok(None);
    }
    let (logic, memory) = (&Platform::new(options.simd)?.with_rule(rule), &options.ledger());
    let context = Context { grid, logic, workers: &options.workers, memory };
    let _input = memory.claim("the pattern", pattern.bytes())?;
    match if is_whole { on_rows(pattern, steps, context) } else { small(pattern, steps, context) } {
        // Another method may fit.
        Err(error) if error.kind() == ErrorKind::Memory => Ok(None),
        Ok(Some((end, taken))) => {
            log::info!("step {taken}: no race was needed: the job is brief");
            Ok(Some((end, taken)))
        }
        outcome => outcome,
    }
}

/// Whether stepping every cell of the grid is. So many steps `always` are, if it fits the cache.
fn is_brief_on_rows(grid: Grid, steps: u64, always: u64) -> bool {
    let words = grid.size().map(|(rows, cols)| rows.saturating_mul(plain::stride(cols)));
    words.is_some_and(|words| words <= MAX_WORDS && steps <= (LITTLE_WORK / words).max(always))
}

fn on_rows(pattern: &Pattern, steps: u64, context: Context<'_>) -> Result<Reached> {
    plain::advance(pattern, context.grid.span(), steps, context).map(|end| Some((end, steps)))
}

fn small(pattern: &Pattern, steps: u64, context: Context<'_>) -> Result<Reached> {
    let (grid, rule) = (context.grid, context.rule());
    let bounds = pattern.bounds().filter(|_| !rule.has_b0());
    let framed = bounds.map_or(Ok(None), |bounds| in_frame((pattern, bounds), steps, context))?;
    let (start, taken) = framed.as_ref().map_or((pattern, 0), |(reached, taken)| (reached, *taken));
    let (left, suits_tiles) = (steps - taken, Tiles::holds(grid, rule));
    let rest = if left == 0 {
        None
    } else if (grid.has_seams() || !suits_tiles) && is_brief_on_rows(grid, left, 0) {
        on_rows(start, left, context)?
    } else if suits_tiles && start.is_within(Rect::ADDRESSABLE.grown(-i128::from(left))) {
        let (mut tiles, meter) = (Tiles::new(start, context)?, AtomicU64::new(0));
        let more = tiles.advance(left.into(), Budget::UNLIMITED.allowing(LITTLE_WORK, &meter))?;
        Some((tiles.last_pattern()?, more as u64))
    } else {
        None
    };
    Ok(rest.map(|(end, more)| (end, taken + more)).or(framed))
}

/// A torus is the plane, for a pattern that cannot reach round it.
fn in_frame(start: (&Pattern, Rect), steps: u64, context: Context<'_>) -> Result<Reached> {
    let Context { grid, memory, workers, .. } = context;
    if grid.seam_room(start.1).is_none_or(|room| room < steps.into()) {
        return frame::advance(start, steps, context);
    }
    let Some((end, taken)) = frame::advance(start, steps, context.on(Grid::INFINITE))? else {
        return Ok(None);
    };
    Ok(Some((end.folded(Image::shift(ORIGIN), grid, memory, workers)?, taken)))
}
