//! Skips time on a tube whose sections each repeat, such as ash that reaches round it and the ships that have left.
//!
//! A *section* is all the cells between two wide gaps along the infinite side. If no two can meet within a period, and
//! each comes back after it as it was, they go on doing so for as long as the gaps stay that wide.

use crate::Result;
use crate::geometry::point::{by_axis, minus};
use crate::geometry::{Point, Rect};
use crate::pattern::{Block, Blocks};
use crate::sys::Workers;

/// Beyond the light cones, so that no block has cells of two sections.
const SPARE_GAP: i128 = 32;
/// Far beyond the reach of any cell, and far short of overflow.
pub(super) const MAX_DRIFT: i128 = 1 << 100;

pub(super) struct Sections {
    /// The infinite axis.
    along: usize,
    period: i128,
    /// In order along it, each with its bounds.
    sections: Vec<(Blocks, Rect)>,
}

impl Sections {
    /// `None` unless there are several.
    pub fn new(cells: &Blocks, along: usize, period: u128, workers: &Workers) -> Option<Self> {
        let (period, blocks) = (period as i128, sorted_along(cells, along));
        let is_near = |a: &Block, b: &Block| {
            b.rect().corner()[along] - a.rect().last()[along] <= 2 * period + SPARE_GAP
        };
        let section =
            |blocks: &[Block]| Some((Blocks::new(blocks.to_vec(), workers), Block::bounds_of_all(blocks)?));
        let sections: Vec<_> = blocks.chunk_by(is_near).filter_map(section).collect();
        (sections.len() > 1).then_some(Self { along, period, sections })
    }

    /// Given the cells a period later: how many periods can be skipped, up to `most`, and the cells after those.
    pub fn skip(&self, later: &Blocks, most: u128, workers: &Workers) -> Result<Option<(u128, Blocks)>> {
        let (Self { along, period, sections }, mut shifts) = (self, Vec::new());
        let mut rest = &sorted_along(later, *along)[..];
        for (cells, bounds) in sections {
            let own;
            (own, rest) =
                rest.split_at(rest.partition_point(|block| {
                    block.rect().corner()[*along] <= bounds.last()[*along] + period
                }));
            let Some(now) = Block::bounds_of_all(own) else { return Ok(None) };
            let shift = minus(now.corner(), bounds.corner())[*along];
            let [down, right] = self.offset(shift);
            if cells.moved(down, right, workers)? != Blocks::new(own.to_vec(), workers) {
                return Ok(None);
            }
            shifts.push(shift);
        }
        let periods_apart = |(pair, shifts): (&[(Blocks, Rect)], &[i128])| {
            let spare = pair[1].1.corner()[*along] - pair[0].1.last()[*along] - 2 * period - SPARE_GAP;
            (shifts[0] > shifts[1]).then(|| 1 + (spare / (shifts[0] - shifts[1])) as u128)
        };
        let periods =
            sections.windows(2).zip(shifts.windows(2)).filter_map(periods_apart).fold(most, u128::min);
        let mut list = Vec::new();
        for ((cells, _), shift) in sections.iter().zip(shifts) {
            let [down, right] = self.offset(
                shift.saturating_mul(periods.min(MAX_DRIFT as u128) as i128).clamp(-MAX_DRIFT, MAX_DRIFT),
            );
            cells.push_moved(&mut list, down, right)?;
        }
        Ok(Some((periods, Blocks::new(list, workers))))
    }

    fn offset(&self, shift: i128) -> Point {
        by_axis(|axis| if axis == self.along { shift } else { 0 })
    }
}

fn sorted_along(cells: &Blocks, along: usize) -> Vec<Block> {
    let mut blocks = cells.to_vec();
    blocks.sort_unstable_by_key(|block| [block.row, block.col][along]);
    blocks
}
