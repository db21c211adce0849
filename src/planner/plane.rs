//! HashLife on a torus of any size, for as long as the pattern cannot meet itself around it.
//!
//! The torus is cut open along its emptiest rows and columns. Life spreads by at most a cell a step, so with
//! `2n` empty lines at each cut, the next `n` steps are those of the plane. The result is wound back on.

use crate::engine::hashlife::HashLife;
use crate::engine::{Activity, Budget, Context, Stepper};
use crate::geometry::point::negated;
use crate::geometry::{Point, Rect, Torus};
use crate::pattern::{Pattern, Tree};
use crate::{Error, Grid, Result, Rule};

/// With room for fewer steps, measuring the pattern again costs more than stepping it.
const MIN_ROOM: i128 = 256;

pub(super) struct OnPlane<'a> {
    hashlife: HashLife<'a>,
    torus: Torus,
    context: Context<'a>,
    /// The steps that are known to be those of the plane.
    room: u128,
    is_exhausted: bool,
}

impl<'a> OnPlane<'a> {
    pub fn holds(grid: Grid, rule: &Rule) -> bool {
        !rule.has_b0() && grid.as_torus().is_some_and(|torus| torus.shorter_side() > 2 * MIN_ROOM)
    }

    pub fn new(pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        let torus = context.grid.as_torus().ok_or_else(too_large)?;
        let (opened, room) = cut_open(pattern, torus, context)?;
        let plane = context.on(Grid::INFINITE);
        let hashlife = HashLife::new(opened.as_ref().unwrap_or(pattern), plane)?;
        Ok(Self { hashlife, torus, context, room, is_exhausted: false })
    }
}

fn too_large() -> Error {
    Error::unsupported("the pattern may reach around the torus, whose sides are not powers of two")
}

/// The steps for which cells within `bounds` cannot meet themselves. `None` if those are too few, or if the
/// cells have flown so far that their coordinates might overflow.
fn room(bounds: Option<Rect>, grid: Grid) -> Option<u128> {
    let Some(bounds) = bounds else { return Some(u128::MAX) };
    let laps = grid.copies().filter_map(|offset| Some(grid.rect()?.shifted(offset))).reduce(Rect::union)?;
    grid.seam_room(bounds)
        .filter(|&steps| steps >= MIN_ROOM && laps.contains(bounds))
        .map(|steps| steps as u128)
}

/// The pattern with its widest gap at the edges, unless it is there already, and its [`room`]. The gaps
/// that count are at the seam and in the middle.
fn cut_open(pattern: &Pattern, torus: Torus, context: Context<'_>) -> Result<(Option<Pattern>, u128)> {
    let torus = torus.rect();
    // A soup's bounds would take a pass over all of it, and it has no gaps.
    let is_soup = matches!(pattern, Pattern::Soup(_));
    let bounds = if is_soup { pattern.extent() } else { pattern.bounds() };
    let is_compact = |bounds: Rect| bounds.rows() <= torus.rows() / 2 && bounds.cols() <= torus.cols() / 2;
    if bounds.is_none_or(is_compact) || is_soup {
        return Ok((None, room(bounds, context.grid).ok_or_else(too_large)?));
    }
    let tree = pattern.to_tree(context.memory, context.workers)?;
    let (row, col) = (torus.rows() / 2, torus.cols() / 2);
    let within = |rect: Rect| tree.cropped(rect, context.memory).map(|part| part.bounds());
    let rows = within(Rect { bottom: row, ..torus })?.zip(within(Rect { top: row, ..torus })?);
    let cols = within(Rect { right: col, ..torus })?.zip(within(Rect { left: col, ..torus })?);
    let rolls_down = rows.is_some_and(|(a, b)| b.top - a.bottom > torus.rows() - (b.bottom - a.top));
    let rolls_right = cols.is_some_and(|(a, b)| b.left - a.right > torus.cols() - (b.right - a.left));
    let frame = torus.moved(
        if rolls_down { row - torus.rows() } else { 0 },
        if rolls_right { col - torus.cols() } else { 0 },
    );
    let opened = wound(tree.into_owned(), frame, context)?;
    let room = room(opened.bounds(), context.grid).ok_or_else(too_large)?;
    Ok((Some(opened), room))
}

/// The cells of `tree`, each moved into `frame` by whole multiples of its sides.
pub(super) fn wound(tree: Tree, frame: Rect, context: Context<'_>) -> Result<Pattern> {
    let Some(bounds) = tree.bounds().filter(|&bounds| !frame.contains(bounds)) else {
        return Ok(Pattern::Tree(tree));
    };
    let piece = |laps: Point| {
        Ok(Pattern::Tree(tree.cropped(frame.shifted(negated(laps)), context.memory)?.moved(laps[0], laps[1])))
    };
    let pieces = Torus { sides: frame.size() }.laps_onto(bounds, frame).map(piece).collect::<Result<_>>()?;
    Pattern::union(pieces, context.memory, context.workers)
}

impl Stepper for OnPlane<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let mut taken = 0;
        while taken < steps && !self.is_exhausted {
            if self.room == 0 {
                self.room = room(self.hashlife.pattern()?.bounds(), self.context.grid).unwrap_or(0);
                self.is_exhausted = self.room == 0;
                continue;
            }
            let more = self.hashlife.advance(self.room.min(steps - taken), budget)?;
            (taken, self.room) = (taken + more, self.room - more);
            if budget.is_spent() {
                break;
            }
        }
        Ok(taken)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        match self.hashlife.pattern()? {
            Pattern::Tree(tree) => wound(tree, self.torus.rect(), self.context),
            _ => unreachable!("HashLife's cells are a tree"),
        }
    }

    fn population(&mut self) -> Result<u128> {
        self.hashlife.population()
    }

    fn activity(&self) -> Activity {
        let mut activity = self.hashlife.activity();
        activity.jumps.longest = (self.torus.shorter_side() / 2) as u128;
        activity
    }

    fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    fn reload(&mut self, pattern: &Pattern) -> Result<bool> {
        let (opened, room) = cut_open(pattern, self.torus, self.context)?;
        (self.room, self.is_exhausted) = (room, false);
        self.hashlife.reload(opened.as_ref().unwrap_or(pattern))
    }
}
