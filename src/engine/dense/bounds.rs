//! Finds the bounds of the live cells without moving them out of the layout.

use super::band::{Band, row_of};
use super::edges::{Mask, masks_of};
use super::layout::{Axis, Layout};
use crate::geometry::Rect;

/// Counted from the first cell of the first piece. On a torus they may include copies beyond the seam.
pub(super) fn bounds(layout: &Layout, bands: &[Band]) -> Option<Rect> {
    let Layout { down, across, words, .. } = *layout;
    let (mut rows, mut columns) = (vec![0; down.span * words], vec![0; across.span * words]);
    for (row, union) in rows.chunks_exact_mut(words).enumerate() {
        let vectors = row_of(bands, row);
        add(&mut columns, vectors);
        vectors.chunks_exact(words).for_each(|vector| add(union, vector));
    }
    let ((top, bottom), (left, right)) = (range(down, &rows, words)?, range(across, &columns, words)?);
    Some(Rect { top, left, bottom, right })
}

fn add(union: &mut [u64], words: &[u64]) {
    union.iter_mut().zip(words).for_each(|(all, word)| *all |= word);
}

/// The first cell with life along `axis`, and the one after the last. Each vector of `lines` has a bit for each
/// piece with life in that line.
fn range(axis: Axis, lines: &[u64], words: usize) -> Option<(i128, i128)> {
    let (masks, mut all) = (masks_of(axis, words), Mask::default());
    lines.chunks_exact(words).for_each(|line| add(&mut all, line));
    let meets =
        |line: &[u64], piece: usize| line.iter().zip(masks[piece]).any(|(word, mask)| word & mask != 0);
    let first = (0..axis.pieces).find(|&piece| meets(&all, piece))?;
    let last = (0..axis.pieces).rfind(|&piece| meets(&all, piece))?;
    let start = first * axis.span + lines.chunks_exact(words).position(|line| meets(line, first))?;
    let end = last * axis.span + lines.chunks_exact(words).rposition(|line| meets(line, last))? + 1;
    Some((start as i128, end as i128))
}
