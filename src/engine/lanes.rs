//! Steps many boards of one size at once, with a board in each bit position, or *lane*, of a vector.
//!
//! The array has a vector for each cell, so the [sweep kernel](crate::simd::sweep) needs no shifts. Around the cells is a border,
//! which is filled before each step with what lies beyond the edge. Any finite grid is thus as quick as another. The
//! cells drift up and left in one step, and back in the next.

use super::Context;
use crate::geometry::{Point, Rect};
use crate::simd::sweep::Sheet;
use crate::simd::transpose::Transpose;
use crate::simd::{Circuit, Kernel, Logic, Vector};
use crate::sys::Pages;
use crate::{Grid, Result};

#[derive(Clone, Copy)]
struct Layout {
    rows: usize,
    cols: usize,
    /// In a vector.
    words: usize,
}

impl Layout {
    /// The columns that are stepped. The kernel takes them in pairs.
    fn width(self) -> usize {
        self.cols.next_multiple_of(2)
    }

    /// The words in a row of the array: the border and the drift take three vectors.
    fn stride(self) -> usize {
        (self.width() + 3) * self.words
    }

    /// The first word of a cell or of a place on the border, once the cells have drifted.
    fn index(self, [row, col]: Point) -> usize {
        (row + 1) as usize * self.stride() + (col + 1) as usize * self.words
    }

    /// How much later that is before they have.
    fn offset(self, has_drifted: bool) -> usize {
        if has_drifted { 0 } else { self.stride() + self.words }
    }
}

pub(crate) struct Lanes {
    logic: Logic,
    layout: Layout,
    array: Pages<u64>,
    has_drifted: bool,
    /// The indices of the places on the border that are dead, and of the others beside those of their cells.
    dead: Vec<usize>,
    copies: Vec<(usize, usize)>,
    /// The cells' vectors without the border, on their way in or out, or to compare with.
    plain: Vec<u64>,
}

impl Lanes {
    /// The vectors in the array of a finite grid.
    pub fn vectors(grid: Grid) -> Option<u128> {
        grid.size().map(|(rows, cols)| (u128::from(rows) + 3) * (u128::from(cols) + 4))
    }

    /// The grid is finite and not empty, and the caller accounts for twice its [`Self::vectors`].
    pub fn new(Context { grid, logic, .. }: Context<'_>) -> Result<Self> {
        let Rect { bottom, right, .. } = grid.span();
        let layout = Layout { rows: bottom as usize, cols: right as usize, words: logic.platform().words() };
        let (mut dead, mut copies) = (Vec::new(), Vec::new());
        for place in grid.span().border() {
            match grid.cell_at(place) {
                Some(cell) => copies.push((layout.index(place), layout.index(cell))),
                None => dead.push(layout.index(place)),
            }
        }
        let array = Pages::recycled((layout.rows + 3) * layout.stride())?;
        let plain = vec![0; layout.rows * layout.cols * layout.words];
        Ok(Self { logic: logic.clone(), layout, array, has_drifted: false, dead, copies, plain })
    }

    /// The words of one board, whose rows follow each other without padding.
    pub fn board_words(&self) -> usize {
        (self.layout.rows * self.layout.cols).div_ceil(64)
    }

    /// Each row of the array's cells, beside that of [`Self::plain`].
    fn rows(&mut self) -> impl Iterator<Item = (&mut [u64], &mut [u64])> {
        let (layout, len) = (self.layout, self.layout.cols * self.layout.words);
        let first = layout.index([0, 0]) + layout.offset(self.has_drifted);
        let rows = self.array[first..].chunks_exact_mut(layout.stride()).map(move |row| &mut row[..len]);
        rows.zip(self.plain.chunks_exact_mut(len))
    }

    /// Takes a board for each of the first lanes.
    pub fn load(&mut self, boards: &[u64]) {
        let source = (boards, self.board_words());
        self.logic
            .platform()
            .run_without_rule(Transpose { source, target: (&mut self.plain, self.layout.words) });
        self.rows().for_each(|(own, plain)| own.copy_from_slice(plain));
    }

    /// Gives the boards of the first lanes.
    pub fn store(&mut self, boards: &mut [u64]) {
        self.remember();
        let target = (boards, self.board_words());
        self.logic
            .platform()
            .run_without_rule(Transpose { source: (&self.plain, self.layout.words), target });
    }

    /// Keeps the present cells for [`Self::changed`].
    pub fn remember(&mut self) {
        self.rows().for_each(|(own, plain)| plain.copy_from_slice(own));
    }

    /// The lanes whose cells are not the ones that were remembered.
    pub fn changed(&mut self) -> impl Iterator<Item = usize> + use<> {
        let mut lanes = vec![0; self.layout.words];
        for (own, plain) in self.rows() {
            for (own, plain) in own.chunks_exact(lanes.len()).zip(plain.chunks_exact(lanes.len())) {
                lanes
                    .iter_mut()
                    .zip(own.iter().zip(plain))
                    .for_each(|(lanes, (own, plain))| *lanes |= own ^ plain);
            }
        }
        (0..64 * lanes.len()).filter(move |lane| lanes[lane / 64] >> (lane % 64) & 1 == 1)
    }

    /// Calls `visit` with each cell of one lane in reading order, and sets the cell to what that returns.
    pub fn update(&mut self, lane: usize, mut visit: impl FnMut((i64, i64), bool) -> bool) {
        let (words, bit) = (self.layout.words, 1 << (lane % 64));
        for (row, (cells, _)) in (0..).zip(self.rows()) {
            for (col, word) in (0..).zip(cells[lane / 64..].iter_mut().step_by(words)) {
                *word = if visit((row, col), *word & bit != 0) { *word | bit } else { *word & !bit };
            }
        }
    }

    pub fn advance(&mut self, steps: u64) {
        let Self { logic, layout, array, has_drifted, dead, copies, .. } = self;
        for _ in 0..steps {
            let cells = &mut array[layout.offset(*has_drifted)..];
            logic.platform().run_without_rule(Border { cells, dead, copies });
            logic.run(Step { layout: *layout, array, goes_back: *has_drifted });
            *has_drifted ^= true;
        }
    }
}

struct Border<'a> {
    cells: &'a mut [u64],
    dead: &'a [usize],
    copies: &'a [(usize, usize)],
}

impl Kernel for Border<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        for &place in self.dead {
            V::splat(0).store(&mut self.cells[place..]);
        }
        for &(place, cell) in self.copies {
            V::load(&self.cells[cell..]).store(&mut self.cells[place..]);
        }
    }
}

struct Step<'a> {
    layout: Layout,
    array: &'a mut [u64],
    goes_back: bool,
}

impl Kernel for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        let Self { layout, array, goes_back } = self;
        let (rows, width, stride) = (layout.rows, layout.width(), layout.stride());
        if goes_back {
            Sheet::<true>::new::<V>(array, stride, rows + 3, width + 3).step::<V, C>(
                circuit,
                1..rows + 1,
                1..width + 1,
            );
        } else {
            Sheet::<false>::new::<V>(array, stride, rows + 3, width + 3).step::<V, C>(
                circuit,
                1..rows + 1,
                1..width + 1,
            );
        }
    }
}
