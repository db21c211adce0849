//! The space that cells live in.

use std::fmt;

use super::images::Tiling;
use super::point::{ORIGIN, by_axis, minus};
use super::{Image, Point, Rect, Symmetry, Topology, Torus, Twist};
use crate::{Error, ErrorKind, Result};

/// Stands for the end of an infinite side. No cell comes near it.
const FAR: i128 = 1 << 100;

/// A topology and a size. Along a finite side the cells count from 0, and along an infinite one they have any `i64`.
///
/// A shifted grid, a tube or a strip comes from [`Rule::parse_with_grid`](crate::Rule::parse_with_grid).
///
/// ```
/// let grid = lifewarp::Grid::walled(3, 5)?;
/// assert!(grid.contains(2, 4) && !grid.contains(3, 0));
/// # Ok::<(), lifewarp::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Grid {
    topology: Topology,
    /// Rows and columns, with [`Self::ENDLESS`] for an infinite side.
    sides: [u64; 2],
    twist: Twist,
}

impl Grid {
    /// The plane without edges. Coordinates are any `i64`.
    pub const INFINITE: Self =
        Self { topology: Topology::Infinite, sides: [Self::ENDLESS; 2], twist: Twist { axis: 0, shift: 0 } };
    const ENDLESS: u64 = u64::MAX;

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

    /// A grid whose left and right edges are joined, and whose top edge is joined to the bottom one in reverse.
    /// Golly spells it `:Kcols*,rows`.
    ///
    /// # Errors
    /// If a side exceeds 2⁶³−1.
    pub fn klein_bottle(rows: u64, cols: u64) -> Result<Self> {
        Self::new(Topology::KleinBottle, rows, cols)
    }

    /// A grid in which each edge is joined to the opposite one in reverse.
    ///
    /// # Errors
    /// If a side exceeds 2⁶³−1.
    pub fn cross_surface(rows: u64, cols: u64) -> Result<Self> {
        Self::new(Topology::CrossSurface, rows, cols)
    }

    /// A square whose top edge is joined to the left one, and whose bottom edge is joined to the right one.
    ///
    /// # Errors
    /// If the side exceeds 2⁶³−1.
    pub fn sphere(side: u64) -> Result<Self> {
        Self::new(Topology::Sphere, side, side)
    }

    /// For a topology that [needs no suffix](Topology::needs_suffix).
    pub(crate) fn new(topology: Topology, rows: u64, cols: u64) -> Result<Self> {
        Self::twisted(topology, [rows, cols], Twist { axis: 1, shift: 0 })
    }

    /// What does not apply is ignored, as in Golly: an infinite side's length, whole laps of a shift, and a shift
    /// along an odd side of a Klein bottle.
    pub(crate) fn twisted(topology: Topology, mut sides: [u64; 2], twist: Twist) -> Result<Self> {
        let (along, [rows, cols]) = (usize::from(twist.axis), sides);
        if topology == Topology::Infinite {
            return Ok(Self::INFINITE);
        } else if let side @ 0x8000_0000_0000_0000.. = rows.max(cols) {
            return Err(Error::new(ErrorKind::Limit, format!("a side is at most 2^63-1, found {side}")));
        }
        let shift = twist.shift.checked_rem(sides[along] as i64).unwrap_or(0);
        let (topology, twist) = match topology {
            Topology::Sphere if rows != cols => {
                return Err(Error::input(format!(
                    "a sphere has as many rows as columns, found {rows}x{cols}"
                )));
            }
            Topology::KleinBottle => {
                (topology, Twist { shift: (shift != 0 && sides[along].is_multiple_of(2)).into(), ..twist })
            }
            Topology::ShiftedTorus if shift == 0 => (Topology::Torus, Twist::default()),
            Topology::ShiftedTorus => (topology, Twist { shift, ..twist }),
            Topology::Tube | Topology::Strip => {
                sides[along] = Self::ENDLESS;
                (topology, Twist { shift: 0, ..twist })
            }
            _ => (topology, Twist::default()),
        };
        Ok(Self { topology, sides, twist })
    }

    /// The same kind of grid at another size. A tube becomes a torus, and a strip or the plane gets walls.
    pub(crate) fn resized(self, rows: u64, cols: u64) -> Result<Self> {
        let topology = match self.topology {
            Topology::Tube => Topology::Torus,
            Topology::Strip | Topology::Infinite => Topology::Walled,
            finite => finite,
        };
        Self::twisted(topology, [rows, cols], self.twist)
    }

    /// What lies beyond the edge.
    pub fn topology(self) -> Topology {
        self.topology
    }

    /// Rows and columns, or `None` if either is infinite.
    pub fn size(self) -> Option<(u64, u64)> {
        self.rows().zip(self.cols())
    }

    /// The number of rows, unless it is infinite.
    pub fn rows(self) -> Option<u64> {
        self.sides()[0]
    }

    /// The number of columns, unless it is infinite.
    pub fn cols(self) -> Option<u64> {
        self.sides()[1]
    }

    #[inline]
    pub(crate) fn sides(self) -> [Option<u64>; 2] {
        by_axis(|axis| Some(self.sides[axis]).filter(|&side| side != Self::ENDLESS))
    }

    pub(crate) fn twist(self) -> Twist {
        self.twist
    }

    /// Whether the grid has a cell at this place.
    #[inline]
    pub fn contains(self, row: i64, col: i64) -> bool {
        let has = |side: u64, place: i64| (place as u64) < side || side == Self::ENDLESS;
        has(self.sides[0], row) && has(self.sides[1], col)
    }

    /// The grid with at most 2⁶³−1 rows instead of its own, unless those are infinite.
    #[cfg(feature = "mpi")]
    pub(crate) fn with_rows(self, rows: u64) -> Self {
        self.rows().map_or(self, |_| Self { sides: [rows, self.sides[1]], ..self })
    }

    /// All cells of a finite grid.
    #[inline]
    pub(crate) fn rect(self) -> Option<Rect> {
        self.size().map(|(rows, cols)| Rect::at(0, 0, rows.into(), cols.into()))
    }

    /// All cells, with an infinite side cut off far beyond the reach of any.
    pub(crate) fn span(self) -> Rect {
        let [(top, bottom), (left, right)] =
            self.sides().map(|side| side.map_or((-FAR, FAR), |side| (0, side.into())));
        Rect { top, left, bottom, right }
    }

    /// The cells that have `i64` coordinates.
    pub(crate) fn addressable(self) -> Rect {
        self.span().intersection(Rect::ADDRESSABLE)
    }

    /// `rect`, stretched from edge to edge along each finite side.
    pub(crate) fn filled(self, rect: Rect) -> Rect {
        let [down, across] = self.sides().map(|side| side.map_or(rect, |_| self.span()));
        Rect { top: down.top, left: across.left, bottom: down.bottom, right: across.right }
    }

    /// Whether it has no edge.
    #[inline]
    pub(crate) fn is_plane(self) -> bool {
        self.topology == Topology::Infinite
    }

    /// Whether it is the plane, a walled grid or a torus. The fast engines know only those.
    #[inline]
    pub(crate) fn is_basic(self) -> bool {
        matches!(self.topology, Topology::Walled | Topology::Torus | Topology::Infinite)
    }

    /// Whether a move keeps every cell as far from the edges as it was.
    pub(crate) fn allows_move(self, offset: Point) -> bool {
        (0..2).all(|axis| offset[axis] == 0 || self.sides()[axis].is_none())
    }

    /// The copies of the grid that overlap `area`, once it is unfolded across its seams.
    pub(crate) fn images(self, area: Rect) -> impl Iterator<Item = Image> {
        let sides =
            self.sides().map(|side| side.filter(|&side| side > 0 && self.has_seams()).map(i128::from));
        Tiling { topology: self.topology, twist: self.twist, sides }.images(area)
    }

    /// The ways in which its seams turn what crosses them.
    pub(crate) fn turns(self) -> impl Iterator<Item = Symmetry> {
        self.images(Rect::of_cell(ORIGIN).grown(1)).map(|image| image.turn)
    }

    /// Whether any seam turns or mirrors what crosses it.
    pub(crate) fn has_turning_seam(self) -> bool {
        self.turns().any(|turn| turn != Symmetry::IDENTITY)
    }

    /// A torus of two or four [images](Self::images), if one of that size unfolds to the same plane.
    pub(crate) fn cover(self) -> Option<Self> {
        let is_doubled = |axis: usize| match self.topology {
            Topology::KleinBottle => Some(axis != usize::from(self.twist.axis)),
            Topology::CrossSurface | Topology::Sphere => Some(true),
            _ => None,
        };
        Self::torus(self.sides[0] << u8::from(is_doubled(0)?), self.sides[1] << u8::from(is_doubled(1)?)).ok()
    }

    /// Whether a rectangle of the unfolded grid reaches round a corner, about which its images are turned.
    pub(crate) fn has_pole_in(self, rect: Rect) -> bool {
        let crosses = |axis: usize| {
            let [first, last] =
                [rect.corner(), rect.last()].map(|end| end[axis].div_euclid(self.sides[axis].into()));
            first != last
        };
        matches!(self.topology, Topology::CrossSurface | Topology::Sphere) && crosses(0) && crosses(1)
    }

    /// Whether it is a shifted torus, on which cells do the same wherever they are, though no track follows them.
    pub(crate) fn is_alike_everywhere(self) -> bool {
        self.topology == Topology::ShiftedTorus
    }

    /// The cell that is seen at a place, which may be beyond an edge. `None` where all is dead.
    #[inline]
    pub(crate) fn cell_at(self, place: Point) -> Option<Point> {
        if self.is_plane() || self.span().has_cell(place) {
            return Some(place);
        }
        let image = self.images(Rect::of_cell(place)).next()?;
        Some(image.source(place)).filter(|&cell| self.span().has_cell(cell))
    }

    /// The fewest cells between `bounds` and an edge. It is negative if they cross one.
    pub(crate) fn clearance(self, bounds: Rect) -> i128 {
        let area = self.span();
        (bounds.top - area.top)
            .min(bounds.left - area.left)
            .min(area.bottom - bounds.bottom)
            .min(area.right - bounds.right)
    }

    /// Whether life that starts within `bounds` stays within every edge for `steps` steps.
    pub(crate) fn is_clear(self, bounds: Rect, steps: u128) -> bool {
        self.is_plane() || self.clearance(bounds) >= steps.min(1 << 64) as i128
    }

    /// The rectangle outside which every place is dead, if there is one.
    #[inline]
    pub(crate) fn walls(self) -> Option<Rect> {
        matches!(self.topology, Topology::Walled | Topology::Strip).then(|| self.span())
    }

    /// The rectangle within which a part does what it would on the plane, unless it does so everywhere. No part is
    /// followed across any seam but those of a torus, so that keeps a cell away from them.
    pub(crate) fn open_space(self) -> Option<Rect> {
        let is_bounded = !self.is_plane() && self.as_torus().is_none();
        is_bounded.then(|| {
            self.span().grown(-i128::from(self.has_seams())).intersection(Rect::ADDRESSABLE.grown(1 << 66))
        })
    }

    /// Whether each place in `rect`, which may reach across seams, shows a different cell.
    pub(crate) fn has_room_for(self, rect: Rect) -> bool {
        let parts: Vec<_> =
            self.images(rect).map(|image| image.source_of_rect(rect).intersection(self.span())).collect();
        (0..parts.len()).all(|first| parts[first + 1..].iter().all(|other| !other.overlaps(parts[first])))
    }

    /// Sorted cells, each as it is seen nearest to the first, on whichever side of a seam that is.
    pub(crate) fn gathered(self, cells: &[Point]) -> Vec<Point> {
        let Some(&first) = cells.first().filter(|_| !self.is_basic()) else { return cells.to_vec() };
        let reach = self.span().rows().min(self.span().cols()) / 2 + 1;
        let images: Vec<_> = self.images(Rect::of_cell(first).grown(reach)).collect();
        let distance = |place: &Point| minus(*place, first).map(i128::abs).into_iter().sum::<i128>();
        let nearest =
            |&cell| images.iter().map(|image| image.place(cell)).min_by_key(distance).unwrap_or(cell);
        let mut cells: Vec<_> = cells.iter().map(nearest).collect();
        cells.sort_unstable();
        cells
    }

    /// The part of `rect` that is not beyond a wall.
    pub(crate) fn clip(self, rect: Rect) -> Rect {
        self.walls().map_or(rect, |walls| walls.intersection(rect))
    }

    /// On a torus, the steps for which cells within `bounds` cannot meet each other across a seam.
    pub(crate) fn seam_room(self, bounds: Rect) -> Option<i128> {
        self.as_torus()
            .map(|Torus { sides: [rows, cols] }| (rows - bounds.rows()).min(cols - bounds.cols()) / 2)
    }

    /// Whether some edge is joined to another.
    #[inline]
    pub(crate) fn has_seams(self) -> bool {
        !matches!(self.topology, Topology::Walled | Topology::Strip | Topology::Infinite)
    }

    /// The infinite plane in place of a torus.
    pub(crate) fn without_seams(self) -> Self {
        if self.topology == Topology::Torus { Self::INFINITE } else { self }
    }

    /// The grid as a plane of repeats that are neither turned nor out of line, if it is one.
    #[inline]
    pub(crate) fn as_torus(self) -> Option<Torus> {
        (self.topology == Topology::Torus).then(|| Torus { sides: self.sides.map(i128::from) })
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

impl Grid {
    /// Such as `20x30`, or `20x∞`.
    pub(crate) fn size_text(self) -> String {
        self.sides().map(|side| side.map_or("∞".into(), |side| side.to_string())).join("x")
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Grid");
        fields.field("topology", &self.topology).field("rows", &self.rows()).field("cols", &self.cols());
        if self.twist != Twist::default() {
            fields.field("twist", &self.twist);
        }
        fields.finish()
    }
}
