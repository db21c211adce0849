//! A grid with seams, unfolded: the plane is tiled with moved and turned copies of it.

use super::point::{ORIGIN, by_axis, minus, plus};
use super::{Point, Rect, Symmetry, Topology, Twist};

/// One copy of a grid. A cell is turned about the origin, and then moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Image {
    pub turn: Symmetry,
    pub offset: Point,
}

impl Image {
    pub fn shift(offset: Point) -> Self {
        Self { turn: Symmetry::IDENTITY, offset }
    }

    pub fn then(self, next: Self) -> Self {
        Self { turn: self.turn.then(next.turn), offset: next.place(self.offset) }
    }

    pub fn inverse(self) -> Self {
        Self { turn: self.turn.inverse(), offset: self.source(ORIGIN) }
    }

    pub fn place_of_rect(self, rect: Rect) -> Rect {
        self.turn.of_rect(rect).shifted(self.offset)
    }

    /// Where a cell is seen.
    pub fn place(self, cell: Point) -> Point {
        plus(self.turn.of_point(cell), self.offset)
    }

    /// The cell that is seen at a place.
    pub fn source(self, place: Point) -> Point {
        self.turn.inverse().of_point(minus(place, self.offset))
    }

    pub fn source_of_rect(self, rect: Rect) -> Rect {
        Rect::of_cell(self.source(rect.corner())).union(Rect::of_cell(self.source(rect.last())))
    }
}

/// How the copies of a grid that is not empty lie.
#[derive(Clone, Copy)]
pub(super) struct Tiling {
    pub topology: Topology,
    pub twist: Twist,
    /// `None` along an axis that has no seam.
    pub sides: [Option<i128>; 2],
}

impl Tiling {
    /// The copy that is so many seams down and across.
    fn image(self, laps: Point) -> Image {
        let (is_odd, along) = (laps.map(|lap| lap & 1 == 1), usize::from(self.twist.axis));
        let flipping = |flips| Symmetry { transposes: false, flips };
        let turn = match self.topology {
            Topology::KleinBottle => flipping(by_axis(|axis| axis == along && is_odd[1 - along])),
            Topology::CrossSurface => flipping([is_odd[1], is_odd[0]]),
            Topology::Sphere => Symmetry { transposes: is_odd[0] != is_odd[1], flips: is_odd },
            _ => Symmetry::IDENTITY,
        };
        let sides = self.sides.map(Option::unwrap_or_default);
        let corner =
            by_axis(|axis| laps[axis] * sides[axis] + if turn.flips[axis] { sides[axis] - 1 } else { 0 });
        Image {
            turn,
            offset: plus(corner, by_axis(|axis| if axis == along { self.slide(laps[1 - along]) } else { 0 })),
        }
    }

    /// How far out of line the copies are that lie beyond so many shifted seams.
    fn slide(self, laps: i128) -> i128 {
        // A Klein bottle's goes the way that Golly runs it. The picture in Golly's help has it the other way.
        -i128::from(self.twist.shift) * if self.topology == Topology::KleinBottle { laps & 1 } else { laps }
    }

    /// The copies that overlap an area.
    pub fn images(self, area: Rect) -> impl Iterator<Item = Image> {
        let along = usize::from(self.twist.axis);
        let laps = move |axis: usize, slide: i128| {
            let lap = |edge: Point| self.sides[axis].map_or(0, |side| (edge[axis] - slide).div_euclid(side));
            lap(area.corner())..=lap(area.last())
        };
        laps(1 - along, 0).flat_map(move |outer| {
            laps(along, self.slide(outer))
                .map(move |inner| self.image(by_axis(|axis| if axis == along { inner } else { outer })))
        })
    }
}
