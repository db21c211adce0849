//! Steps a small pattern in a *frame* that is one word wide and follows it. It allocates nothing but the result.
//!
//! A *stay* of `n` steps gets a frame with `n` empty cells all round the life, which then cannot leave it. The frame is cut into a
//! band of rows for each word of a vector, and the [strips kernel](crate::simd::strips) steps them side by side.

use super::Context;
use crate::Result;
use crate::geometry::Rect;
use crate::pattern::{Bitmap, Pattern};
use crate::simd::{Circuit, Kernel, MAX_QUADS, Vector, each};

/// A multiple of eight rows for each word of any vector.
const MAX_ROWS: usize = 128;
/// Less would not repay laying out the frame.
const MIN_STAY: i128 = 4;

/// Whether life within `bounds` fits a frame.
fn holds(bounds: Rect) -> bool {
    Rect::at(0, 0, MAX_ROWS as i128, 64).is_as_large_as(bounds.grown(MIN_STAY))
}

/// Takes up to `steps` steps under a rule without B0, and says how many. It stops once the pattern, which starts within `bounds`,
/// outgrows the frame or could cross a seam.
pub(crate) fn advance(
    (pattern, mut bounds): (&Pattern, Rect),
    steps: u64,
    Context { grid, logic, memory, .. }: Context<'_>,
) -> Result<Option<(Pattern, u64)>> {
    if !holds(bounds) {
        return Ok(None);
    }
    memory.check("stepping the pattern", 4 * 8 * MAX_ROWS as u128)?;
    let (walls, addressable, group) = (grid.walls(), grid.addressable(), 8 * logic.platform().words());
    // The rows of `bounds`, each from its left column.
    let (mut rows, mut taken) = ([0; MAX_ROWS], 0);
    pattern.read_window(bounds, &mut rows[..bounds.rows() as usize]);
    while taken < steps && holds(bounds) {
        let height = ((bounds.rows() + 2 * MIN_STAY) as usize).next_multiple_of(group);
        let stay = ((height as i128 - bounds.rows()).min(64 - bounds.cols()) / 2).min((steps - taken).into());
        let area = bounds.grown(stay);
        if !addressable.contains(walls.map_or(area, |walls| walls.intersection(area))) {
            break;
        }
        let mut frame = [0; MAX_ROWS];
        let live = rows[..bounds.rows() as usize].iter();
        frame[stay as usize..].iter_mut().zip(live).for_each(|(word, row)| *word = row << stay);
        let inside = walls
            .filter(|walls| !walls.contains(area))
            .map(|walls| walls.intersection(area).moved(-area.top, -area.left));
        logic.run(Stay { frame: &mut frame[..height], inside, steps: stay as u32 });
        taken += stay as u64;

        let frame = &frame[..area.rows() as usize];
        let Some(first) = frame.iter().position(|&row| row != 0) else {
            return Ok(Some((Pattern::default(), steps)));
        };
        let live = &frame[first..=frame.iter().rposition(|&row| row != 0).unwrap_or(first)];
        let columns = live.iter().fold(0, |all, row| all | row);
        let left = columns.trailing_zeros();
        rows.iter_mut().zip(live).for_each(|(word, row)| *word = row >> left);
        let cols = columns.ilog2() + 1 - left;
        bounds =
            Rect::at(area.top + first as i128, area.left + i128::from(left), live.len() as i128, cols.into());
    }
    if taken == 0 {
        return Ok(None);
    }
    let mut bitmap = Bitmap::empty(bounds, memory)?;
    bitmap.words_mut().copy_from_slice(&rows[..bounds.rows() as usize]);
    Ok(Some((Pattern::Bitmap(bitmap), taken)))
}

struct Stay<'a> {
    frame: &'a mut [u64],
    /// The part of the frame that is within the walls, if they cut it.
    inside: Option<Rect>,
    steps: u32,
}

impl Kernel for Stay<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        let Self { frame, inside, steps } = self;
        // Vector `i` has row `i` of each band.
        let (len, band) = (frame.len(), frame.len() / V::WORDS);
        let (mut cells, mut mask) = ([0; MAX_ROWS], [0; MAX_ROWS]);
        let (cells, mask) = (&mut cells[..len], &mut mask[..len]);
        let columns = inside.map_or(0, |inside| u64::MAX >> (64 - inside.cols()) << inside.left);
        let within = inside.map_or(0..0, |inside| inside.top as usize..inside.bottom as usize);
        for (word, rows) in frame.chunks_exact(band).enumerate() {
            for (index, &row) in rows.iter().enumerate() {
                cells[index * V::WORDS + word] = row;
                mask[index * V::WORDS + word] =
                    if within.contains(&(word * band + index)) { columns } else { 0 };
            }
        }
        // A vector that is stored here from word 1 on is read with its bands moved by one, and an empty one at the end.
        let mut seams = [[0; 2 * MAX_QUADS + 2]; 2];
        for _ in 0..steps {
            V::load(&cells[len - V::WORDS..]).store(&mut seams[0][1..]);
            V::load(cells).store(&mut seams[1][1..]);
            let (mut above, beyond) = (V::load(&seams[0]), V::load(&seams[1][2..]));
            for first in (0..len).step_by(8 * V::WORDS) {
                let (group, rest) = cells[first..].split_at_mut(8 * V::WORDS);
                let own = each!(j => V::load(&group[j * V::WORDS..]));
                let below = if rest.is_empty() { beyond } else { V::load(rest) };
                let mut next = circuit.stepped_group(
                    each!(j => if j == 0 { above } else if j == 9 { below } else { own[(j + 7) % 8] }; 0 1 2 3 4 5 6 7 8 9),
                );
                if inside.is_some() {
                    let mask = &mask[first..][..8 * V::WORDS];
                    next = each!(j => next[j].and(V::load(&mask[j * V::WORDS..])));
                }
                each!(j => next[j].store(&mut group[j * V::WORDS..]));
                above = own[7];
            }
        }
        for (word, rows) in frame.chunks_exact_mut(band).enumerate() {
            rows.iter_mut().enumerate().for_each(|(index, row)| *row = cells[index * V::WORDS + word]);
        }
    }
}
