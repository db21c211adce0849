//! What lies around each piece: its neighbours, a wall, or the far side of a torus.
//!
//! Both directions work alike, so a *line* is a row or a column of vectors. It is counted from the first of a
//! band, and those in the margin before that are negative.

use std::ops::Range;

use super::layout::Axis;
use crate::simd::{MAX_QUADS, Vector};

pub(super) type Mask = [u64; 2 * MAX_QUADS];

/// For each place that a piece can have along `axis`, the bits of the pieces there.
pub(super) fn masks_of(axis: Axis, words: usize) -> Vec<Mask> {
    let mut masks = vec![Mask::default(); axis.pieces];
    // Both are powers of two. Dividing by them would be a tenth of a tiny grid's whole run.
    let place = |bit: usize| bit >> axis.bit_step.ilog2() & (axis.pieces - 1);
    (0..64 * words).for_each(|bit| masks[place(bit)][bit / 64] |= 1 << (bit % 64));
    masks
}

/// The bits of `mask`, each taken from `shift` bits higher in line `from` of the whole array.
pub(super) struct Term {
    pub from: usize,
    shift: isize,
    mask: Mask,
}

impl Term {
    /// Its bits of the vector that starts at word `at`. The reads overhang by up to a vector, and a word more
    /// at the end, but the mask drops those bits.
    #[inline(always)]
    pub fn read<V: Vector>(&self, words: &[u64], at: usize) -> V {
        let words = &words[at.wrapping_add_signed(self.shift >> 6)..];
        V::load_from_bit(words, (self.shift & 63) as u32).and(V::load(&self.mask))
    }
}

/// A line that is rebuilt before each pass, as the union of some terms.
pub(super) struct Patch {
    pub line: isize,
    pub terms: Vec<Term>,
}

/// A line in which some pieces have a wall. Clearing that one line at every generation is enough to
/// keep everything beyond it dead, or under B0 apart from the grid.
pub(super) struct Wall {
    pub line: isize,
    pub keep: Mask,
}

pub(super) struct Edges {
    pub patches: Vec<Patch>,
    pub walls: Vec<Wall>,
}

impl Edges {
    /// For a band with these `lines` of the array. On a torus, `depth` cells beyond each end repeat the other
    /// end, and the wall comes after those.
    pub fn new(axis: Axis, lines: Range<usize>, depth: usize, words: usize, wraps: bool) -> Self {
        let [cells, span, margin, start, end] =
            [axis.cells, axis.span, depth, lines.start, lines.end].map(|n| n as isize);
        let defined = if wraps { -margin..cells + margin } else { 0..cells };
        let masks = masks_of(axis, words);

        let seam = (cells..defined.end).map(|cell| cell % span).filter(|place| (start..end).contains(place));
        let mut places: Vec<isize> = (start - margin..start).chain(end..end + margin).chain(seam).collect();
        places.sort_unstable();
        places.dedup();
        let patch = |place: isize| {
            let mut terms: Vec<Term> = Vec::new();
            for (piece, mask) in
                (0..).zip(&masks).filter(|(piece, _)| defined.contains(&(piece * span + place)))
            {
                let cell = (piece * span + place).rem_euclid(cells);
                let (from, shift) = ((cell % span) as usize, (cell / span - piece) * axis.bit_step as isize);
                match terms.last_mut().filter(|term| (term.from, term.shift) == (from, shift)) {
                    Some(term) => term.mask.iter_mut().zip(mask).for_each(|(all, word)| *all |= word),
                    None => terms.push(Term { from, shift, mask: *mask }),
                }
            }
            Patch { line: place - start, terms }
        };

        let mut walls = Vec::new();
        for (piece, mask) in (0..).zip(&masks) {
            for place in [defined.start - 1, defined.end].map(|cell| cell - piece * span) {
                if (start - margin..end + margin).contains(&place) {
                    walls.push(Wall { line: place - start, keep: mask.map(|word| !word) });
                }
            }
        }
        Self { patches: places.into_iter().map(patch).collect(), walls }
    }
}
