//! Guesses how the restless pieces of a pattern move in a period. The proof checks the guess.

use super::cut::Cut;
use crate::Result;
use crate::analysis::analyser::Analyser;
use crate::geometry::point::{ORIGIN, minus, plus};
use crate::geometry::{Point, Rect};
use crate::motion::{Cycle, Simulator, Velocity};
use crate::pattern::{Block, Blocks};

/// A soup with the symmetry of a square may send out so many.
const MAX_CORES: usize = 8;

/// The restless pieces that have one cycle, and the parts that move with them.
#[derive(Clone, Copy)]
pub(super) struct Core {
    pub cycle: Cycle,
    pub bounds: Rect,
    /// Within so many cells of that, all is the same a period later.
    pub calm: i128,
}

/// Where `later` differs from `cells`, once it is moved back.
fn differences(analyser: &Analyser<'_>, [cells, later]: [&Blocks; 2], shift: Point) -> Result<Blocks> {
    Ok(cells.combined(&later.moved(-shift[0], -shift[1], analyser.context.workers)?, |a, b| a ^ b))
}

fn distance(bounds: Rect, cells: &Blocks) -> i128 {
    cells.iter().map(|block| bounds.gap(block.bounds())).min().unwrap_or(0)
}

impl Core {
    /// The same with another cycle, after which the cells are `later`.
    pub fn with_cycle(self, analyser: &Analyser<'_>, cells: [&Blocks; 2], cycle: Cycle) -> Result<Self> {
        Ok(Self { cycle, calm: distance(self.bounds, &differences(analyser, cells, cycle.shift)?), ..self })
    }
}

/// The cores of a cut whose cells are `later` after `period`. `None` if some piece does not come back.
pub(super) fn cores(
    analyser: &mut Analyser<'_>,
    cut: &Cut,
    later: &Blocks,
    period: u128,
) -> Result<Option<Vec<Core>>> {
    let (mut rest, mut cores) = (Vec::from_iter(&cut.rest), Vec::new());
    // A gun may be only still lifes and ships at the moment.
    while !rest.is_empty() || cores.is_empty() {
        let shift =
            if rest.is_empty() { Some(ORIGIN) } else { likeliest_shift(analyser, &rest, later, period)? };
        let Some(shift) = shift.filter(|_| cores.len() < MAX_CORES) else { return Ok(None) };
        let (cycle, changes) = (Cycle { period, shift }, differences(analyser, [&cut.cells, later], shift)?);
        let is_calm = |&[row, col]: &Point| {
            let around = |step: i64| ((row >> 3) as i64 + step / 3 - 1, (col >> 3) as i64 + step % 3 - 1);
            (0..9).all(|step| changes.bits_at(around(step)) == 0)
        };
        let count = rest.len();
        let own =
            rest.extract_if(.., |piece| piece.iter().all(is_calm)).filter_map(|piece| Rect::around(piece));
        let escort = cut.parts.iter().filter(|part| part.orbit.velocity == Velocity::of(cycle));
        let bounds = own.chain(escort.map(|part| part.track().at(0))).reduce(Rect::union);
        let Some(bounds) =
            bounds.filter(|&bounds| (rest.len() < count || count == 0) && Block::REACH.contains(bounds))
        else {
            return Ok(None);
        };
        cores.push(Core { cycle, bounds, calm: distance(bounds, &changes) });
    }
    Ok(Some(cores))
}

/// The shortest of the moves that take the first piece onto live cells, and as many of the next as can be.
fn likeliest_shift(
    analyser: &mut Analyser<'_>,
    pieces: &[&Vec<Point>],
    later: &Blocks,
    period: u128,
) -> Result<Option<Point>> {
    let first = pieces[0][0];
    let reach = later.cropped(Rect::of_cell(first).grown(period as i128));
    let mut shifts: Vec<Point> = reach.to_cells().into_iter().map(|cell| minus(cell, first)).collect();
    for (index, piece) in pieces.iter().enumerate() {
        analyser.account(shifts.len())?;
        let fits = |shift: &&Point| piece.iter().rev().all(|&cell| later.is_alive(plus(cell, **shift)));
        let fitting: Vec<Point> = shifts.iter().filter(fits).copied().collect();
        shifts = if index == 0 || !fitting.is_empty() { fitting } else { shifts };
    }
    Ok(shifts.into_iter().min_by_key(|shift| shift[0].abs() + shift[1].abs()))
}
