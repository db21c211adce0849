//! Jobs that would be over before any other method had been set up.

use crate::engine::{Context, plain};
use crate::pattern::{Pattern, Rows, State};
use crate::simd::Platform;
use crate::{Engine, ErrorKind, Options, Result};

/// Up to here, the dense engine cannot win back moving the cells in and out.
const FEW_STEPS: u64 = 8;
/// Beyond this the arrays leave the cache, and threads pay.
const MAX_WORDS: u64 = 1 << 19;
/// Words times steps, for a job that takes about as long as starting a race.
const LITTLE_WORK: u64 = 1 << 16;
/// By then a tiny grid has usually settled, and other methods skip the rest.
const MAX_STEPS: u64 = 1 << 10;

/// The pattern `steps` later, if it is a bitmap of the whole grid and the job is brief.
pub(crate) fn run(state: &State, steps: u128, options: &Options) -> Result<Option<Pattern>> {
    let State { grid, rule, ref pattern, .. } = *state;
    let (Pattern::Bitmap(bitmap), Ok(steps @ 1..)) = (&**pattern, u64::try_from(steps)) else {
        return Ok(None);
    };
    let area = bitmap.rect();
    if options.engine != Engine::Auto || grid.rect() != Some(area) || area.is_empty() {
        return Ok(None);
    }
    let words = area.rows() as u64 * plain::stride(area.cols() as u64);
    if words > MAX_WORDS || steps > (LITTLE_WORK / words).clamp(FEW_STEPS, MAX_STEPS) {
        return Ok(None);
    }
    let (logic, memory) = (&Platform::new(options.simd)?.with_rule(rule), &options.ledger());
    let context = Context { grid, logic, workers: &options.workers, memory };
    let _input = memory.claim("the pattern", pattern.bytes())?;
    match plain::advance(pattern, area, steps, context) {
        // Another method may fit.
        Err(error) if error.kind() == ErrorKind::Memory => Ok(None),
        outcome => {
            log::info!("step {steps}: plain rows finished: the job is brief");
            outcome.map(Some)
        }
    }
}
