//! Finds the copies of a shape in a pattern, 64 places at a time.
//!
//! Every live cell starts as a *candidate* for the shape's first cell. Each block of the shape then strikes some out.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;

use super::shift::{Group, Shifted};
use super::{Block, Blocks, Node, NodeId, Pattern, Tree, TreeBuilder};
use crate::geometry::point::{by_axis, negated, plus};
use crate::geometry::{Image, Point, Rect};
use crate::sys::{Claim, Memory, Workers};
use crate::{Error, Grid, Result};

const WHAT: &str = "the search for a pattern";

/// What must be alive and dead in one block of the shape, whose first cell is at the origin.
#[derive(Clone, Copy)]
struct Probe {
    place: (i64, i64),
    alive: u64,
    dead: u64,
}

impl Probe {
    /// `group` is the pattern's 2×2 blocks from the one that is [`Self::place`] away from the candidates'.
    fn sift(self, mut candidates: u64, group: [u64; 4]) -> u64 {
        for (mut cells, inversion) in [(self.alive, 0), (self.dead, u64::MAX)] {
            while cells != 0 && candidates != 0 {
                let cell = cells.trailing_zeros();
                candidates &= Block::straddling(group, cell / 8, cell % 8) ^ inversion;
                cells &= cells - 1;
            }
        }
        candidates
    }
}

impl Pattern {
    /// The moves that lay `shape` on live cells, with only dead ones touching it. Each pattern comes with its grid.
    pub fn find(
        &self,
        grid: Grid,
        (shape, home): (&Self, Grid),
        stop: &AtomicBool,
        memory: &Memory,
        workers: &Workers,
    ) -> Result<Self> {
        let Some(((row, col), frame)) = shape.cells().next().zip(shape.bounds()) else {
            return Err(Error::input("the pattern to find has no live cell"));
        };
        let first = [row.into(), col.into()];
        let Some(bounds) = self.bounds().filter(|_| grid.span().is_as_large_as(frame)) else {
            return Ok(Self::default());
        };
        let probes = probes(shape, home, frame, first, memory, workers)?;
        let _probes = memory.claim(WHAT, size_of_val(&probes[..]) as u128)?;

        let reach = frame.size();
        let [top, left] = by_axis(|axis| bounds.corner()[axis] - reach[axis]);
        let area = Rect::at(top, left, bounds.rows() + 2 * reach[0], bounds.cols() + 2 * reach[1]);
        let found = if grid.has_seams() && !grid.span().contains(area) {
            let unfolded = self.unfolded(grid, area, memory, workers)?.moved(top, left, memory, workers)?;
            let _unfolded = memory.claim(WHAT, unfolded.bytes())?;
            unfolded.sifted(&probes, stop, memory, workers)?.cropped(bounds, memory)?
        } else {
            self.sifted(&probes, stop, memory, workers)?
        };
        found.placed(Image::shift(negated(first)), memory, workers)
    }

    fn sifted(
        &self,
        probes: &[Probe],
        stop: &AtomicBool,
        memory: &Memory,
        workers: &Workers,
    ) -> Result<Self> {
        let probes =
            probes.iter().map(|&probe| if stop.load(Relaxed) { Err(Error::stopped()) } else { Ok(probe) });
        if let (Self::Tree(tree), true) = (self, self.is_vast()) {
            let mut candidates = tree.clone();
            for probe in probes {
                let _candidates = memory.claim(WHAT, size_of_val(candidates.nodes()) as u128)?;
                candidates = Sieve::sift(&candidates, tree, probe?, memory)?;
            }
            return Ok(Self::Tree(candidates));
        }
        let blocks = self.to_blocks(memory, workers)?;
        memory.check(WHAT, blocks.len() as u128 * Blocks::BYTES_TO_SORT)?;
        let mut candidates = blocks.to_vec();
        for probe in probes {
            let probe = probe?;
            // The candidates are in order, so each row's neighbours are found near the last ones.
            let mut rests = [&blocks[..]; 2];
            candidates.retain_mut(|own| {
                let mut group = [0; 4];
                for ((down, rest), pair) in (0..).zip(&mut rests).zip(group.chunks_mut(2)) {
                    let (row, col) = (own.row + probe.place.0 + down, own.col + probe.place.1);
                    *rest = from_place(rest, (row, col));
                    for block in rest.iter().take_while(|block| block.place() <= (row, col + 1)) {
                        pair[(block.col - col) as usize] = block.bits;
                    }
                }
                own.bits = probe.sift(own.bits, group);
                own.bits != 0
            });
        }
        Ok(Self::Blocks(Blocks::from_sorted(candidates)))
    }
}

/// The blocks from a place on, in time that follows the logarithm of the number before it.
fn from_place(blocks: &[Block], place: (i64, i64)) -> &[Block] {
    let mut end = 1;
    while blocks.get(end).is_some_and(|block| block.place() < place) {
        end *= 2;
    }
    &blocks[blocks[..end.min(blocks.len())].partition_point(|block| block.place() < place)..]
}

/// Those that ask for most live cells come first, as they strike out most.
fn probes(
    shape: &Pattern,
    home: Grid,
    frame: Rect,
    first: Point,
    memory: &Memory,
    workers: &Workers,
) -> Result<Vec<Probe>> {
    let at_origin = |pattern: &Pattern, [down, right]: Point| {
        pattern.to_blocks(memory, workers)?.moved(down - first[0], right - first[1], workers)
    };
    let alive = at_origin(shape, [0, 0])?;
    memory.check(WHAT, 36 * alive.len() as u128 * Blocks::BYTES_TO_SORT)?;
    let mut around = Vec::new();
    for offset in (0..9).map(|index| plus([index / 3, index % 3], [-1, -1])) {
        alive.push_moved(&mut around, offset[0], offset[1])?;
    }
    let around = Blocks::new(around, workers);
    // A shape that lies across a seam of its own grid is touched there by itself.
    let area = frame.grown(1);
    let own = if home.has_seams() && !home.span().contains(area) {
        &at_origin(&shape.unfolded(home, area, memory, workers)?, area.corner())?
    } else {
        &alive
    };
    let probe = |block: &Block| {
        let place = block.place();
        Probe { place, alive: alive.bits_at(place), dead: block.bits & !own.bits_at(place) }
    };
    let mut probes = Vec::from_iter(around.iter().map(probe));
    probes.sort_by_key(|probe| probe.alive.count_zeros());
    Ok(probes)
}

/// One probe's pass over a tree of candidates, which has the pattern's lattice.
struct Sieve<'a> {
    candidates: &'a Tree,
    pattern: Shifted<'a>,
    probe: Probe,
    builder: TreeBuilder<'a>,
    done: HashMap<(NodeId, Group), NodeId>,
    claim: Claim<'a>,
}

impl<'a> Sieve<'a> {
    fn sift(candidates: &'a Tree, tree: &'a Tree, probe: Probe, memory: &'a Memory) -> Result<Tree> {
        let pattern =
            Shifted { tree, down: 8 * i128::from(probe.place.0), right: 8 * i128::from(probe.place.1) };
        let (builder, claim) = (TreeBuilder::new(memory)?, memory.claim(WHAT, 0)?);
        let mut sieve = Self { candidates, pattern, probe, builder, done: HashMap::new(), claim };
        let root = sieve.node(candidates.root, pattern.first_group(tree.level), tree.level)?;
        Ok(sieve.builder.finish(root, tree.level, tree.top, tree.left))
    }

    fn node(&mut self, id: NodeId, group: Group, level: u32) -> Result<NodeId> {
        if id == Tree::EMPTY {
            return Ok(id);
        } else if level == Tree::LEAF_LEVEL {
            let leaves = group.map(|id| self.pattern.tree.bits(id));
            return self.builder.add(Node::Leaf(self.probe.sift(self.candidates.bits(id), leaves)));
        } else if let Some(&done) = self.done.get(&(id, group)) {
            return Ok(done);
        }
        let mut children = self.candidates.children(id);
        for (child, group) in children.iter_mut().zip(self.pattern.quarters(group, level)) {
            *child = self.node(*child, group, level - 1)?;
        }
        let node = self.builder.add(Node::Branch(children))?;
        self.claim.reserve_in(&mut self.done, 0)?;
        self.done.insert((id, group), node);
        Ok(node)
    }
}
