//! Cuts a pattern on the plane into parts that would repeat on their own, and the rest.

use crate::analysis::analyser::Analyser;
use crate::analysis::lineage::Lineage;
use crate::geometry::Point;
use crate::motion::Part;
use crate::pattern::Blocks;
use crate::{Grid, Result};

/// A piece is given so many rounds to repeat.
const ROUNDS: u128 = 32;

pub(super) struct Cut {
    pub cells: Blocks,
    /// The steps by which the cells are later than those that were given.
    pub delay: u128,
    pub parts: Vec<Part>,
    /// The pieces that do not repeat, largest first.
    pub rest: Vec<Vec<Point>>,
}

impl Cut {
    /// Each cluster is a piece.
    pub fn into_clusters(analyser: &mut Analyser<'_>, cells: &Blocks) -> Result<Self> {
        Self::new(analyser, cells.clone(), 0, cells.pieces().iter().map(Blocks::to_cells))
    }

    /// What has acted together for so many steps is a piece. This keeps a ship whole that has phases in several clusters, and
    /// parts those of a dense stream.
    pub fn by_lineage(analyser: &mut Analyser<'_>, lineage: &mut Lineage, steps: u128) -> Result<Self> {
        let pieces = lineage.objects();
        let cells = Blocks::from_cells(&pieces.concat(), analyser.context.workers);
        Self::new(analyser, cells, steps, pieces.into_iter())
    }

    fn new(
        analyser: &mut Analyser<'_>,
        cells: Blocks,
        delay: u128,
        pieces: impl Iterator<Item = Vec<Point>>,
    ) -> Result<Self> {
        let (mut parts, mut rest) = (Vec::new(), Vec::new());
        for piece in pieces {
            match analyser.identify(&piece, [Grid::INFINITE; 2], ROUNDS.max(delay / 4))? {
                Some(part) => parts.push(part),
                None => rest.push(piece),
            }
        }
        rest.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
        Ok(Self { cells, delay, parts, rest })
    }
}
