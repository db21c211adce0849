//! Tells the parts that repeat among some cells, and remembers every phase of those that it has seen.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;
use petgraph::unionfind::UnionFind;

use super::{MIN_GAP, OrbitFinder, Part, ROUND, Simulator, saturating_lcm};
use crate::geometry::point::negated;
use crate::geometry::{Point, Rect};
use crate::pattern::{Block, Blocks, Clusters, gather};
use crate::{Grid, Result};

/// Cells this near each other are first tried as one part. Few oscillators have phases with wider gaps.
const GROUP_DISTANCE: u128 = 16;
/// A larger shape is seldom seen twice.
const MAX_REMEMBERED_BLOCKS: usize = 24;
const MAX_REMEMBERED_SHAPES: usize = 1 << 15;
/// On average, with its share of an orbit.
const BYTES_PER_SHAPE: u128 = 256;
/// Between two users, no memory is claimed for them.
const MAX_LENT_SHAPES: usize = 1 << 12;
const MAX_REMEMBERED_PHASES: usize = 256;
/// A group whose box has more cells than this for each of its blocks is mostly empty.
const THIN_CELLS_PER_BLOCK: u128 = 4096;
/// A larger group that is not thin is never cut into pieces. A soup's ash costs far less as one part than as many.
const MAX_CUT_BLOCKS: usize = 4096;
/// A shape that has been seen before is searched for at least so many rounds. It is likely to be seen again.
const ROUNDS_FOR_A_PIECE: u128 = 3;
const ROUNDS_FOR_A_GROUP: u128 = 32;
/// Parts that lie close together are joined only if they repeat together within so many rounds.
const MAX_JOINT_ROUNDS: i128 = 1 << 10;
/// The arithmetic of meetings has no room for a ship whose velocity has a greater denominator.
const MAX_SHIP_TIME: i128 = 1 << 14;

/// For how many rounds a shape that has not been seen before is searched.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// Cells that have neighbours in common.
    pub piece: u128,
    /// Pieces that lie near each other.
    pub group: u128,
}

/// Cells with their corner at the origin.
#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Square(u64),
    Larger(Blocks),
}

enum Finding {
    /// It has the shape at time 0.
    Part(Part),
    /// It does not repeat within so many rounds.
    Unsettled(u128),
}

/// What [`Shapes`] that are gone knew, for others under the same rule. A split makes hundreds, one after another.
#[derive(Default)]
pub(crate) struct ShapeLibrary(Mutex<Vec<HashMap<Shape, Finding>>>);

impl ShapeLibrary {
    fn shelves(&self) -> MutexGuard<'_, Vec<HashMap<Shape, Finding>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Shapes<'a> {
    finder: OrbitFinder<'a>,
    library: &'a ShapeLibrary,
    grid: Grid,
    known: HashMap<Shape, Finding>,
}

/// The shape of some blocks in any order, unless it is too large to remember.
fn shape_of(simulator: &dyn Simulator, cells: &[Block], bounds: Rect) -> Result<Option<Shape>> {
    if bounds.rows() <= 8 && bounds.cols() <= 8 {
        let [down, right] = bounds.corner().map(|edge| (-edge & 7) as u32);
        let moved = |block: &Block| {
            Block::spread(block.bits, down, right).into_iter().fold(0, |all, bits| all | bits)
        };
        return Ok(Some(Shape::Square(cells.iter().map(moved).fold(0, |all, bits| all | bits))));
    }
    if cells.len() > MAX_REMEMBERED_BLOCKS {
        return Ok(None);
    }
    let (workers, [down, right]) = (simulator.workers(), negated(bounds.corner()));
    Ok(Some(Shape::Larger(Blocks::new(cells.to_vec(), workers).moved(down, right, workers)?)))
}

impl Drop for Shapes<'_> {
    fn drop(&mut self) {
        if self.known.len() > MAX_LENT_SHAPES {
            self.forget();
        }
        self.library.shelves().push(std::mem::take(&mut self.known));
    }
}

impl<'a> Shapes<'a> {
    pub fn new(finder: OrbitFinder<'a>, library: &'a ShapeLibrary, grid: Grid) -> Self {
        Self {
            finder,
            library,
            grid: grid.without_seams(),
            known: library.shelves().pop().unwrap_or_default(),
        }
    }

    /// The part that these cells are from `time` on, if they are known to be one.
    fn recall(&self, shape: &Shape, corner: Point, time: i128) -> Option<Part> {
        let Finding::Part(part) = self.known.get(shape)? else { return None };
        let part = part.clone().shifted(corner).delayed(time);
        self.grid.is_clear(part.track().at(time), 0).then_some(part)
    }

    /// The part that these cells are from `time` on. They are searched for `rounds`, or for `again` if that is
    /// more and they have been seen before.
    fn identify(
        &mut self,
        simulator: &mut dyn Simulator,
        (cells, time): (&[Block], i128),
        [mut rounds, again]: [u128; 2],
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Part>> {
        let Some(bounds) = Block::bounds_of_all(cells) else { return Ok(None) };
        let shape = shape_of(simulator, cells, bounds)?;
        if let Some(part) = shape.as_ref().and_then(|shape| self.recall(shape, bounds.corner(), time)) {
            return Ok(Some(part));
        }
        let before = shape.as_ref().and_then(|shape| self.known.get(shape));
        rounds = if before.is_some() { rounds.max(again) } else { rounds };
        // A wall may make any shape repeat.
        let is_inland = self.grid.is_clear(bounds, ROUND);
        if is_inland && matches!(before, Some(&Finding::Unsettled(tried)) if tried >= rounds) {
            return Ok(None);
        }
        let is_worth_noting = before.is_none() || is_inland && matches!(before, Some(Finding::Unsettled(_)));
        let mut found = None;
        if rounds > 0 {
            let cells = Blocks::new(cells.to_vec(), simulator.workers());
            found = self.finder.identify(simulator, (&cells, self.grid), rounds, is_cancelled)?;
        }
        match found.filter(|part| part.orbit.velocity.time <= MAX_SHIP_TIME) {
            Some(part) if part.orbit.grid.is_plane() && shape.is_some() => {
                self.learn(simulator, &part).map(|()| Some(part.delayed(time)))
            }
            Some(part) => Ok(Some(part.delayed(time))),
            None => {
                if let Some(shape) = shape.filter(|_| is_worth_noting) {
                    self.remember(shape, Finding::Unsettled(if is_inland { rounds } else { 0 }));
                }
                Ok(None)
            }
        }
    }

    fn learn(&mut self, simulator: &dyn Simulator, part: &Part) -> Result<()> {
        for (phase, cells) in (0..).zip(part.orbit.kept_phases()).take(MAX_REMEMBERED_PHASES) {
            let Some(bounds) = cells.bounds() else { continue };
            if let Some(shape) = shape_of(simulator, cells, bounds)? {
                let part = Part::new(part.orbit.clone(), negated(bounds.corner())).delayed(-phase);
                self.remember(shape, Finding::Part(part));
            }
        }
        Ok(())
    }

    pub fn bytes(&self) -> u128 {
        self.known.len() as u128 * BYTES_PER_SHAPE
    }

    /// A stream knows its ships by their orbit, so those are kept unless they are very many.
    pub fn forget(&mut self) {
        self.known.retain(|_, finding| matches!(finding, Finding::Part(part) if part.orbit.is_ship()));
        if self.known.len() >= MAX_REMEMBERED_SHAPES / 2 {
            self.known.clear();
        }
        self.known.shrink_to_fit();
    }

    fn remember(&mut self, shape: Shape, finding: Finding) {
        if self.known.len() >= MAX_REMEMBERED_SHAPES {
            self.forget();
        }
        self.known.insert(shape, finding);
    }

    /// The ship that one piece is from `time` on, if it is a common one.
    pub fn ship(
        &mut self,
        simulator: &mut dyn Simulator,
        piece: &[Block],
        time: i128,
    ) -> Result<Option<Part>> {
        let part = self.identify(simulator, (piece, time), [0, ROUNDS_FOR_A_PIECE], &|| false)?;
        Ok(part.filter(|part| part.orbit.is_ship()))
    }

    /// Finds the parts that would repeat from `time` on if each were alone, and returns the other cells.
    pub fn separate(
        &mut self,
        simulator: &mut dyn Simulator,
        (cells, time): (Vec<Block>, i128),
        effort: Effort,
        is_cancelled: &dyn Fn() -> bool,
        mut found: impl FnMut(Part) -> Result<()>,
    ) -> Result<Vec<Block>> {
        let (groups, mut rest) = (Clusters::new(cells, GROUP_DISTANCE, simulator.workers()), Vec::new());
        for group in groups.iter() {
            let Some(bounds) = Block::bounds_of_all(group) else { continue };
            let shape = shape_of(simulator, group, bounds)?;
            if let Some(part) = shape.and_then(|shape| self.recall(&shape, bounds.corner(), time)) {
                found(part)?;
                continue;
            }
            // With no effort to spend, a large group is left whole, unless it is as thin as a stream of ships.
            let is_thin = bounds.area() > group.len() as u128 * THIN_CELLS_PER_BLOCK;
            if effort.group == 0 && group.len() > MAX_REMEMBERED_BLOCKS && !is_thin || is_cancelled() {
                rest.extend(group);
                continue;
            }
            let (mut parts, mut unsettled) = (Vec::new(), Vec::new());
            let is_cut = is_thin || group.len() <= MAX_CUT_BLOCKS;
            let pieces =
                if is_cut { Blocks::new(group.to_vec(), simulator.workers()).pieces() } else { Vec::new() };
            for piece in pieces.iter().filter(|_| pieces.len() > 1) {
                match self.identify(
                    simulator,
                    (piece, time),
                    [effort.piece, ROUNDS_FOR_A_PIECE],
                    is_cancelled,
                )? {
                    Some(part) => parts.push(part),
                    None => unsettled.extend_from_slice(piece),
                }
            }
            if parts.is_empty() || !unsettled.is_empty() {
                let rounds = [effort.group.max(effort.piece), ROUNDS_FOR_A_GROUP];
                match self.identify(simulator, (group, time), rounds, is_cancelled)? {
                    Some(whole) => (parts, unsettled) = (vec![whole], Vec::new()),
                    None if parts.is_empty() => unsettled = group.to_vec(),
                    None => {}
                }
            }
            rest.append(&mut unsettled);
            self.joined(simulator, parts, time, &mut rest)?.into_iter().try_for_each(&mut found)?;
        }
        Ok(rest)
    }

    /// Joins the parts of one velocity whose hulls are near, since apart they would seem to meet for ever.
    /// Those that do not repeat together go to `rest`.
    pub fn joined(
        &mut self,
        simulator: &mut dyn Simulator,
        mut parts: Vec<Part>,
        time: i128,
        rest: &mut Vec<Block>,
    ) -> Result<Vec<Part>> {
        while let Some(mut convoys) = convoys(&mut parts, time) {
            for convoy in gather(&mut convoys, std::mem::take(&mut parts).into_iter().enumerate()) {
                if convoy.len() == 1 {
                    parts.extend(convoy);
                    continue;
                }
                let mut cells = Vec::new();
                convoy.iter().try_for_each(|part| part.push_at(simulator, time, &mut cells))?;
                let periods = convoy.iter().map(|part| part.orbit.cycle.period as i128);
                let rounds =
                    (periods.fold(ROUND as i128, saturating_lcm) / ROUND as i128).min(MAX_JOINT_ROUNDS);
                match self.identify(simulator, (&cells, time), [rounds as u128; 2], &|| false)? {
                    Some(part) => parts.push(part),
                    None => rest.append(&mut cells),
                }
            }
        }
        Ok(parts)
    }
}

/// Sorts the parts, and groups those of one velocity that are near. `None` if none are.
fn convoys(parts: &mut [Part], time: i128) -> Option<UnionFind<usize>> {
    let mut groups = None;
    if parts.len() < 2 {
        return None;
    }
    parts.sort_by_cached_key(|part| part.track().at(time).top);
    let boxes: Vec<Rect> = parts.iter().map(|part| part.track().at(time).grown(1)).collect();
    for (index, own) in boxes.iter().enumerate() {
        let below = (index + 1..boxes.len()).take_while(|&other| boxes[other].top < own.bottom + MIN_GAP);
        for other in below.filter(|&other| own.gap(boxes[other]) < MIN_GAP) {
            let [a, b] = [index, other].map(|index| parts[index].track());
            if a.velocity == b.velocity && !a.times_near(&b).is_empty() {
                groups.get_or_insert_with(|| UnionFind::new(boxes.len())).union(index, other);
            }
        }
    }
    groups
}
