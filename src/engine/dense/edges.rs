//! What lies around each piece: its neighbours, a wall, or the far side of a torus.
//!
//! Both directions work alike, so a *line* is a row or a column of vectors, counted from the outer
//! edge of the margin.

use super::layout::Axis;
use crate::simd::{Circuit, Kernel, MAX_QUADS, Vector};

pub(super) type Mask = [u64; 2 * MAX_QUADS];

/// For each place that a piece can have along `axis`, the bits of the pieces there.
pub(super) fn masks_of(axis: Axis, words: usize) -> Vec<Mask> {
    let mut masks = vec![Mask::default(); axis.pieces];
    (0..64 * words).for_each(|bit| masks[bit / axis.bit_step % axis.pieces][bit / 64] |= 1 << (bit % 64));
    masks
}

/// The bits of `mask`, each taken from `shift` bits higher in line `from`.
struct Term {
    from: usize,
    shift: isize,
    mask: Mask,
}

/// A line that is rebuilt before each pass, as the union of some terms.
struct Patch {
    line: usize,
    terms: Vec<Term>,
}

/// A line in which some pieces have a wall. Clearing that one line at every generation is enough to
/// keep everything beyond it dead.
pub(super) struct Wall {
    pub line: usize,
    pub keep: Mask,
}

pub(super) struct Edges {
    patches: Vec<Patch>,
    pub walls: Vec<Wall>,
}

impl Edges {
    /// On a torus, `depth` cells beyond each end repeat the other end, and the wall comes after those.
    pub fn new(axis: Axis, depth: usize, words: usize, wraps: bool) -> Self {
        let [cells, span, margin] = [axis.cells, axis.span, depth].map(|n| n as isize);
        let defined = if wraps { -margin..cells + margin } else { 0..cells };
        let masks = masks_of(axis, words);

        let seam = (cells..defined.end).map(|cell| cell % span);
        let mut places: Vec<isize> = (-margin..0).chain(span..span + margin).chain(seam).collect();
        places.sort_unstable();
        places.dedup();
        let patch = |place: isize| {
            let mut terms: Vec<Term> = Vec::new();
            for (piece, mask) in
                (0..).zip(&masks).filter(|(piece, _)| defined.contains(&(piece * span + place)))
            {
                let cell = (piece * span + place).rem_euclid(cells);
                let (from, shift) =
                    ((cell % span + margin) as usize, (cell / span - piece) * axis.bit_step as isize);
                match terms.last_mut().filter(|term| (term.from, term.shift) == (from, shift)) {
                    Some(term) => term.mask.iter_mut().zip(mask).for_each(|(all, word)| *all |= word),
                    None => terms.push(Term { from, shift, mask: *mask }),
                }
            }
            Patch { line: (place + margin) as usize, terms }
        };

        let mut walls = Vec::new();
        for (piece, mask) in (0..).zip(&masks) {
            for line in [defined.start - 1, defined.end].map(|cell| cell - piece * span + margin) {
                if (0..span + 2 * margin).contains(&line) {
                    walls.push(Wall { line: line as usize, keep: mask.map(|word| !word) });
                }
            }
        }
        Self { patches: places.into_iter().map(patch).collect(), walls }
    }
}

/// Rebuilds the patched lines of a part of an array. Line `l` has `count` vectors, of which the
/// `i`-th starts at word `first + l * line_step + i * step`.
pub(super) struct Mend<'a> {
    pub edges: &'a Edges,
    pub array: &'a mut [u64],
    pub first: usize,
    pub line_step: usize,
    pub step: usize,
    pub count: usize,
}

impl Kernel for Mend<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        /// Few enough that strided vectors stay in the first-level cache from one patch to the next.
        const RUN: usize = 16;
        for start in (0..self.count).step_by(RUN) {
            let (first, count) = (self.first + start * self.step, RUN.min(self.count - start));
            for patch in &self.edges.patches {
                let mut sums = [V::splat(0); RUN];
                for term in &patch.terms {
                    // The reads overhang into the next vector, whose bits the mask drops.
                    let from = (first + term.from * self.line_step).wrapping_add_signed(term.shift >> 6);
                    let (shift, mask) = ((term.shift & 63) as u32, V::load(&term.mask));
                    for (i, sum) in sums[..count].iter_mut().enumerate() {
                        let words = &self.array[from + i * self.step..][..V::WORDS + 1];
                        let shifted =
                            V::load(words).shr64(shift).or(V::load(&words[1..]).shl64(1).shl64(63 - shift));
                        *sum = sum.or(shifted.and(mask));
                    }
                }
                for (i, sum) in sums[..count].iter().enumerate() {
                    sum.store(&mut self.array[first + patch.line * self.line_step + i * self.step..]);
                }
            }
        }
    }
}
