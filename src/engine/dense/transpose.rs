//! Moves cells between plain rows and the array.
//!
//! One row of the array holds one row of every piece. Those rows, each from the start of a word, form a matrix
//! of bits whose transpose is the array's row.

use std::ops::Range;

use super::band::{Band, row_of};
use super::layout::Layout;
use crate::geometry::Rect;
use crate::pattern::{Bitmap, Rows, clear_padding};
use crate::simd::transpose::{Squares, transpose};
use crate::simd::{Circuit, Kernel, MAX_QUADS, Platform, Quad, Vector, count_ones};
use crate::sys::Workers;

/// One row of every piece.
struct Matrix {
    words: Vec<u64>,
    /// The words from one piece to the next: whole vectors, with room to shift.
    pitch: usize,
}

impl Matrix {
    /// Before the first piece, for a shift to read.
    const LEAD: usize = 2;

    fn new(layout: &Layout) -> Self {
        let pitch = (layout.across.span / 64 + 3).next_multiple_of(layout.words);
        Self { words: vec![0; Self::LEAD + 64 * layout.words * pitch], pitch }
    }
}

/// Fills `band` with the cells of `source`, which all lie in `area`.
pub(super) fn import(platform: Platform, layout: &Layout, area: Rect, source: &dyn Rows, band: &mut Band) {
    let (Layout { down, across, .. }, from) = (*layout, source.rect());
    if !from.overlaps(area) {
        return;
    }
    let mut matrix = Matrix::new(layout);
    // A row of the source, with as many empty words on either side as the pieces reach.
    let lead = ((from.left - area.left).max(0) as usize).div_ceil(64);
    let first_bit = (64 * lead as i128 + area.left - from.left) as usize;
    let own = lead..lead + source.words_per_row();
    let mut line = vec![0; own.end.max((first_bit + across.pieces * across.span) / 64 + matrix.pitch + 1)];
    for row in band.rows.clone() {
        let shares = matrix.words[Matrix::LEAD..].chunks_exact_mut(across.pieces * matrix.pitch);
        for (piece, share) in shares.enumerate() {
            match usize::try_from(area.top - from.top + (piece * down.span + row) as i128) {
                Ok(index) if index < source.height() => {
                    source.read_row(index, &mut line[own.clone()]);
                    let (line, pitch) = (&line[..], matrix.pitch);
                    platform.run_without_rule(Cut { line, first_bit, span: across.span, share, pitch });
                }
                _ => share.fill(0),
            }
        }
        platform.run_without_rule(ToVectors { matrix: &matrix, vectors: band.row_mut(row) });
    }
}

/// Writes some rows of the array to `bitmap`, and returns how many of their cells are alive.
pub(super) fn export(
    platform: Platform,
    layout: &Layout,
    bands: &[Band],
    rows: Range<usize>,
    bitmap: &mut Bitmap,
    workers: &Workers,
) -> u128 {
    let (Layout { down, across, .. }, row_words) = (*layout, bitmap.words_per_row());
    let height = rows.len().div_ceil(layout.bands).max(1);
    // For each task, its first row and its plain rows in each row of pieces.
    let mut tasks: Vec<_> = rows.clone().step_by(height).map(|first| (first, Vec::new())).collect();
    for piece in bitmap.words_mut().chunks_mut(down.span * row_words) {
        let [start, end] = [rows.start, rows.end].map(|row| piece.len().min(row * row_words));
        for ((_, targets), target) in tasks.iter_mut().zip(piece[start..end].chunks_mut(height * row_words)) {
            targets.push(target.chunks_exact_mut(row_words));
        }
    }
    let counts = workers.map(true, tasks, |(first, mut targets)| {
        let (mut matrix, mut count) = (Matrix::new(layout), 0);
        let mut line = vec![0; across.pieces * across.span / 64 + matrix.pitch + 1];
        for row in first..rows.end.min(first + height) {
            platform.run_without_rule(ToMatrix { vectors: row_of(bands, row), matrix: &mut matrix });
            for (piece, target) in targets.iter_mut().map_while(Iterator::next).enumerate() {
                let pitch = matrix.pitch;
                let share = &matrix.words[Matrix::LEAD - 1 + piece * across.pieces * pitch..];
                let share = &share[..=across.pieces * pitch];
                platform.run_without_rule(Join { share, pitch, span: across.span, line: &mut line });
                target.copy_from_slice(&line[..row_words]);
                clear_padding(target, across.cells);
                count += u128::from(count_ones(target));
            }
        }
        count
    });
    counts.into_iter().sum()
}

/// Copies each piece's part of a plain row to its place in a matrix. The bits beyond its span are arbitrary.
struct Cut<'a> {
    line: &'a [u64],
    first_bit: usize,
    span: usize,
    share: &'a mut [u64],
    pitch: usize,
}

impl Kernel for Cut<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        let len = self.span.div_ceil(64).next_multiple_of(V::WORDS);
        for (piece, target) in self.share.chunks_exact_mut(self.pitch).enumerate() {
            let bit = self.first_bit + piece * self.span;
            let words = &self.line[bit / 64..][..=len];
            for (index, vector) in target[..len].chunks_exact_mut(V::WORDS).enumerate() {
                V::load_from_bit(&words[index * V::WORDS..], bit as u32 % 64).store(vector);
            }
        }
    }
}

/// The reverse of [`Cut`]. The share starts a word early, and its bits beyond each span are zero.
struct Join<'a> {
    share: &'a [u64],
    pitch: usize,
    span: usize,
    line: &'a mut [u64],
}

impl Kernel for Join<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        for piece in 0..self.share.len() / self.pitch {
            let (first, shift) = (piece * self.span / 64, piece * self.span % 64);
            let len = (shift + self.span).div_ceil(64).next_multiple_of(V::WORDS);
            let words = &self.share[piece * self.pitch..][..=len];
            let earlier = self.line[first] & ((1 << shift) - 1);
            for (index, vector) in self.line[first..][..len].chunks_exact_mut(V::WORDS).enumerate() {
                let words = &words[index * V::WORDS..][..=V::WORDS];
                let low = V::load(words).shr64(1).shr64(63 - shift as u32);
                low.or(V::load(&words[1..]).shl64(shift as u32)).store(vector);
            }
            self.line[first] |= earlier;
        }
    }
}

struct ToVectors<'a> {
    matrix: &'a Matrix,
    vectors: &'a mut [u64],
}

impl Kernel for ToVectors<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        let (quads, pitch) = (self.matrix.words[Matrix::LEAD..].as_chunks::<2>().0, self.matrix.pitch / 2);
        let mut squares: [Squares; 2] = [[Default::default(); 64]; 2];
        // A quad of each piece makes two squares.
        for (chunk, vectors) in self.vectors.chunks_mut(128 * V::WORDS).enumerate() {
            for bit in 0..64 {
                let mut pieces: [[&Quad; MAX_QUADS]; 2] = [[&quads[0]; MAX_QUADS]; 2];
                for word in 0..V::WORDS {
                    pieces[word % 2][word / 2] = &quads[(64 * word + bit) * pitch + chunk];
                }
                let (even, odd) = (V::from_quads(pieces[0]), V::from_quads(pieces[1]));
                even.low_words(odd).store(&mut squares[0][bit]);
                even.high_words(odd).store(&mut squares[1][bit]);
            }
            for (vectors, squares) in vectors.chunks_mut(64 * V::WORDS).zip(&mut squares) {
                transpose::<V>(squares);
                for (vector, row) in vectors.chunks_exact_mut(V::WORDS).zip(&*squares) {
                    V::load(row).store(vector);
                }
            }
        }
    }
}

struct ToMatrix<'a> {
    vectors: &'a [u64],
    matrix: &'a mut Matrix,
}

impl Kernel for ToMatrix<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        let (quads, pitch) =
            (self.matrix.words[Matrix::LEAD..].as_chunks_mut::<2>().0, self.matrix.pitch / 2);
        let mut squares: [Squares; 2] = [[Default::default(); 64]; 2];
        for (chunk, vectors) in self.vectors.chunks(128 * V::WORDS).enumerate() {
            let mut halves = vectors.chunks(64 * V::WORDS);
            for squares in &mut squares {
                let vectors = halves.next().unwrap_or_default();
                squares[vectors.len() / V::WORDS..].fill(Default::default());
                for (vector, row) in vectors.chunks_exact(V::WORDS).zip(&mut *squares) {
                    V::load(vector).store(row);
                }
                if !vectors.is_empty() {
                    transpose::<V>(squares);
                }
            }
            for bit in 0..64 {
                let (low, high) = (V::load(&squares[0][bit]), V::load(&squares[1][bit]));
                let pieces = [low.low_words(high), low.high_words(high)];
                for word in 0..V::WORDS {
                    quads[(64 * word + bit) * pitch + chunk] = pieces[word % 2].quad(word / 2);
                }
            }
        }
    }
}
