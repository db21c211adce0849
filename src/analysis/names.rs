//! Names for objects that depend on neither phase nor orientation.

use std::iter::repeat_n;

use crate::Result;
use crate::geometry::point::{by_axis, minus};
use crate::geometry::{Point, Rect, Symmetry};
use crate::motion::{Orbit, Simulator};
use crate::pattern::Blocks;

/// Beyond this [`Orbit::size`], phases are not compared: an apgcode is `ov_…`, and an RLE is of any phase.
pub(super) const MAX_NAMED_CELLS: u128 = 1 << 22;
/// An apgcode spells out empty space, so it is `ov_…` for a hull of more cells than this too.
const MAX_NAMED_AREA: i128 = 1 << 24;
const STRIP_ROWS: u64 = 5;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const MAX_GAP: u64 = 39;

#[derive(Clone)]
pub(super) enum Name {
    Apgcode(String),
    /// For what needs a wall or a torus.
    Rle(String),
}

impl Name {
    pub fn text(&self) -> &str {
        let (Self::Apgcode(text) | Self::Rle(text)) = self;
        text
    }
}

/// The rule's `symmetries` are the ways in which the orbit may be laid down.
pub(super) fn name(simulator: &mut dyn Simulator, orbit: &Orbit, symmetries: &[Symmetry]) -> Result<Name> {
    let (period, is_small) = (orbit.cycle.period, orbit.size() <= MAX_NAMED_CELLS);
    if let Some(area) = Some(orbit.grid.span()).filter(|_| !orbit.grid.is_clear(orbit.hull, 1)) {
        // A wall that it touches goes on top, and a second on the left. What crosses a seam is left as it lies.
        let untouched = |turn: &Symmetry| {
            let (area, hull) = (turn.of_rect(area), turn.of_rect(orbit.hull));
            by_axis(|axis| hull.corner()[axis] > area.corner()[axis])
        };
        let mut turns = symmetries[..if orbit.grid.has_seams() { 1 } else { symmetries.len() }].to_vec();
        let best = turns.iter().map(untouched).min();
        turns.retain(|turn| Some(untouched(turn)) == best);
        return least(simulator, orbit, if is_small { period } else { 1 }, &turns, rle, |_| 0).map(Name::Rle);
    }
    let kind = match period {
        _ if orbit.is_ship() => format!("q{period}"),
        1 => format!("s{}", orbit.population),
        _ => format!("p{period}"),
    };
    let [rows, cols] = orbit.hull.size();
    Ok(Name::Apgcode(if is_small && rows.saturating_mul(cols) <= MAX_NAMED_AREA {
        format!("x{kind}_{}", least(simulator, orbit, period, symmetries, wechsler, str::len)?)
    } else {
        format!("ov_{kind}")
    }))
}

/// The spelling of least rank, and then first in ASCII order, among so many phases and these turns.
fn least(
    simulator: &mut dyn Simulator,
    orbit: &Orbit,
    phases: u128,
    turns: &[Symmetry],
    spell: fn(Vec<Point>) -> String,
    rank: fn(&str) -> usize,
) -> Result<String> {
    let mut best: Option<(usize, String)> = None;
    for phase in 0..phases {
        let cells = orbit.grid.lifted(&orbit.read(simulator, phase, Blocks::to_cells)?);
        for turn in turns {
            simulator.account(cells.len())?;
            let corner = Rect::around(&cells).map(|bounds| turn.of_rect(bounds).corner()).unwrap_or_default();
            let text = spell(cells.iter().map(|&cell| minus(turn.of_point(cell), corner)).collect());
            best = best.into_iter().chain([(rank(&text), text)]).min();
        }
    }
    Ok(best.unwrap_or_default().1)
}

/// The extended Wechsler format: strips five rows high, a letter for each column.
fn wechsler(shape: Vec<Point>) -> String {
    // A named shape is small, so a cell's strip, column and row in the strip fit a word.
    let key =
        |&[row, col]: &Point| (row as u64 / STRIP_ROWS) << 36 | (col as u64) << 4 | (row as u64 % STRIP_ROWS);
    let mut keys = Vec::from_iter(shape.iter().map(key));
    keys.sort_unstable();
    let digit = |value: u64| char::from(DIGITS[value as usize]);
    let (mut text, mut strip, mut col) = (String::new(), 0, 0);
    for column in keys.chunk_by(|a, b| a >> 4 == b >> 4) {
        let (own_strip, own_col) = (column[0] >> 36, u64::from((column[0] >> 4) as u32));
        if own_strip > strip {
            text.extend(repeat_n('z', (own_strip - strip) as usize));
            (strip, col) = (own_strip, 0);
        }
        while col < own_col {
            let gap = MAX_GAP.min(own_col - col);
            match gap {
                1..=3 => text.push(['0', 'w', 'x'][gap as usize - 1]),
                _ => text.extend(['y', digit(gap - 4)]),
            }
            col += gap;
        }
        text.push(digit(column.iter().map(|key| 1 << (key & 15)).sum()));
        col += 1;
    }
    text
}

/// On one line, without a header.
fn rle(mut shape: Vec<Point>) -> String {
    shape.sort_unstable();
    let (mut text, mut row, mut col) = (String::new(), 0, 0);
    for run in shape.chunk_by(|a, b| [a[0], a[1] + 1] == *b) {
        let ([own_row, own_col], len) = (run[0], run.len() as i128);
        let gap = own_col - if own_row > row { 0 } else { col };
        for (count, letter) in [(own_row - row, '$'), (gap, 'b'), (len, 'o')] {
            if count > 1 {
                text.push_str(itoa::Buffer::new().format(count));
            }
            text.extend((count > 0).then_some(letter));
        }
        (row, col) = (own_row, own_col + len);
    }
    text + "!"
}
