//! The space that cells live in.

use strum::{Display, EnumString, VariantNames};

use super::edges::Edges;
use super::point::{ORIGIN, minus};
use super::torus::Seams;
use super::walls::Walls;
use super::{Point, Rect, Torus};
use crate::text::unknown_name;
use crate::{Error, ErrorKind, Result};

/// What lies beyond a grid's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Topology::unknown)]
#[non_exhaustive]
pub enum Topology {
    /// Cells outside the grid are dead at every step.
    Walled,
    /// Opposite edges are joined.
    Torus,
    /// There is no edge.
    Infinite,
}

impl Topology {
    fn unknown(name: &str) -> Error {
        unknown_name("a topology", Self::VARIANTS, name)
    }

    /// `None` for the plane.
    fn edges(self) -> Option<&'static dyn Edges> {
        match self {
            Self::Walled => Some(&Walls),
            Self::Torus => Some(&Seams),
            Self::Infinite => None,
        }
    }
}

/// A topology and, unless it is infinite, a size. Rows and columns of a finite grid count from 0.
///
/// ```
/// let grid = lifewarp::Grid::walled(3, 5)?;
/// assert!(grid.contains(2, 4) && !grid.contains(3, 0));
/// # Ok::<(), lifewarp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    topology: Topology,
    rows: u64,
    cols: u64,
}

impl Grid {
    /// The plane without edges. Coordinates are any `i64`.
    pub const INFINITE: Self = Self { topology: Topology::Infinite, rows: 0, cols: 0 };

    /// A grid outside which every cell is dead. A side may be zero.
    ///
    /// # Errors
    /// If a side exceeds 2⁶³−1.
    pub fn walled(rows: u64, cols: u64) -> Result<Self> {
        Self::new(Topology::Walled, rows, cols)
    }

    /// A grid whose opposite edges are joined. A side may be zero.
    ///
    /// # Errors
    /// If a side exceeds 2⁶³−1.
    pub fn torus(rows: u64, cols: u64) -> Result<Self> {
        Self::new(Topology::Torus, rows, cols)
    }

    /// The size is ignored for the infinite plane.
    pub(crate) fn new(topology: Topology, rows: u64, cols: u64) -> Result<Self> {
        if topology.edges().is_none() {
            return Ok(Self::INFINITE);
        }
        let side = rows.max(cols);
        if side > i64::MAX as u64 {
            return Err(Error::new(ErrorKind::Limit, format!("a side is at most 2^63-1, found {side}")));
        }
        Ok(Self { topology, rows, cols })
    }

    /// What lies beyond the edge.
    pub fn topology(self) -> Topology {
        self.topology
    }

    /// Rows and columns, or `None` for the infinite plane.
    pub fn size(self) -> Option<(u64, u64)> {
        (self.topology != Topology::Infinite).then_some((self.rows, self.cols))
    }

    /// Whether the grid has a cell at this place.
    #[inline]
    pub fn contains(self, row: i64, col: i64) -> bool {
        self.topology == Topology::Infinite || ((row as u64) < self.rows && (col as u64) < self.cols)
    }

    /// A finite grid with at most 2⁶³−1 rows instead of its own. The infinite plane stays as it is.
    #[cfg(feature = "mpi")]
    pub(crate) fn with_rows(self, rows: u64) -> Self {
        if self.is_plane() { self } else { Self { rows, ..self } }
    }

    /// All cells of a finite grid.
    pub(crate) fn rect(self) -> Option<Rect> {
        self.size().map(|(rows, cols)| Rect::at(0, 0, rows.into(), cols.into()))
    }

    /// Whether it has no edge.
    pub(crate) fn is_plane(self) -> bool {
        self == Self::INFINITE
    }

    /// The cell that is seen at a place, which may be beyond an edge. `None` where all is dead.
    #[inline]
    pub(crate) fn cell_at(self, place: Point) -> Option<Point> {
        match self.rect() {
            Some(area) if !area.has_cell(place) => self.topology.edges()?.beyond(area, place),
            _ => Some(place),
        }
    }

    /// Whether life that starts within `bounds` stays within every edge for `steps` steps.
    pub(crate) fn is_clear(self, bounds: Rect, steps: u128) -> bool {
        self.rect().is_none_or(|area| area.contains(bounds.grown(steps.min(1 << 64) as i128)))
    }

    /// The rectangle outside which every place is dead, if there is one.
    pub(crate) fn walls(self) -> Option<Rect> {
        self.topology.edges()?.walls(self.rect()?)
    }

    /// The part of `rect` that is not beyond a wall.
    pub(crate) fn clip(self, rect: Rect) -> Rect {
        self.walls().map_or(rect, |walls| walls.intersection(rect))
    }

    /// The steps for which cells within `bounds` cannot meet each other across a seam, if there is one.
    pub(crate) fn seam_room(self, bounds: Rect) -> Option<i128> {
        self.topology.edges()?.seam_room(self.rect()?, bounds)
    }

    /// Whether some edge is joined to another.
    pub(crate) fn has_seams(self) -> bool {
        self.seam_room(Rect::of_cell(ORIGIN)).is_some()
    }

    /// The infinite plane in place of a grid with seams.
    pub(crate) fn without_seams(self) -> Self {
        if self.has_seams() { Self::INFINITE } else { self }
    }

    /// The grid as a plane of repeats, if it is one.
    pub(crate) fn as_torus(self) -> Option<Torus> {
        match self.topology {
            Topology::Torus => Some(Torus { sides: [self.rows.into(), self.cols.into()] }),
            Topology::Walled | Topology::Infinite => None,
        }
    }

    /// The move by whole laps that brings a place onto a torus. On any other grid it is no move.
    pub(crate) fn homeward(self, place: Point) -> Point {
        self.as_torus().map_or(ORIGIN, |torus| minus(torus.wrap(place), place))
    }

    /// Sorted cells as they lie on the plane, once any seams are cut at the cells' widest gaps.
    pub(crate) fn lifted(self, cells: &[Point]) -> Vec<Point> {
        let mut cells = cells.to_vec();
        self.as_torus().into_iter().for_each(|torus| torus.lift(&mut cells));
        cells
    }

    /// The moves from a place to its nearest copies, itself included.
    pub(crate) fn copies(self) -> impl Iterator<Item = Point> {
        let (laps, [rows, cols]) = self.as_torus().map_or((0, ORIGIN), |torus| (1, torus.sides));
        (-laps..=laps).flat_map(move |down| (-laps..=laps).map(move |right| [down * rows, right * cols]))
    }
}
