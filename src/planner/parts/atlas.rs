//! A spatial index of moving parts.
//!
//! Parts of one velocity never move relative to each other, so each velocity has an R-tree that stays
//! valid for all time. The trees only prune, in floating point with room for its errors; the caller
//! decides on each remaining part in exact integers.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, ParentNode, RTree, RTreeNode, RTreeObject};

use super::track::{LEAST_GAP, Track, Velocity};
use crate::rect::Rect;

pub(super) type PartId = u64;
type Point = [f64; 2];
type Item = GeomWithData<Rectangle<Point>, PartId>;

/// Far more than a few roundings can lose of a number, as a share of it.
const SLACK: f64 = 1e-14;

#[derive(Default)]
pub(super) struct Atlas {
    trees: Vec<(Velocity, RTree<Item>)>,
}

/// Holds `rect` with room to spare.
fn corners(rect: Rect) -> (Point, Point) {
    let outward = |edge: i128, sign: f64| {
        let edge = i64::try_from(edge).map_or_else(|_| edge as f64, |edge| edge as f64);
        edge + sign * (edge.abs() * SLACK + 0.01)
    };
    (
        [outward(rect.top, -1.0), outward(rect.left, -1.0)],
        [outward(rect.bottom, 1.0), outward(rect.right, 1.0)],
    )
}

fn item(id: PartId, track: &Track) -> Item {
    let (low, high) = corners(track.frame);
    Item::new(Rectangle::from_corners(low, high), id)
}

impl Atlas {
    pub fn insert(&mut self, id: PartId, track: &Track) {
        let index = self.trees.iter().position(|tree| tree.0 == track.velocity).unwrap_or_else(|| {
            self.trees.push((track.velocity, RTree::new()));
            self.trees.len() - 1
        });
        self.trees[index].1.insert(item(id, track));
    }

    pub fn remove(&mut self, id: PartId, track: &Track) {
        if let Some(tree) = self.trees.iter_mut().find(|tree| tree.0 == track.velocity) {
            tree.1.remove(&item(id, track));
        }
    }

    /// The velocities that some part has.
    pub fn velocities(&self) -> impl Iterator<Item = Velocity> {
        self.trees.iter().filter(|tree| tree.1.size() > 0).map(|tree| tree.0)
    }

    /// Offers `visit` every part whose gap to `rect` at `time` may be below a bound: first `bound`,
    /// then whatever `visit` last returned.
    pub fn near(&self, rect: Rect, time: u128, bound: u128, mut visit: impl FnMut(PartId) -> u128) {
        let mut bound = bound as f64;
        for (velocity, tree) in self.trees.iter().filter(|tree| tree.1.size() > 0) {
            let (down, right) = velocity.offset(time);
            let (low, high) = corners(rect.moved(-down, -right));
            let gap = |other: AABB<Point>| {
                let axis = |i: usize| (other.lower()[i] - high[i]).max(low[i] - other.upper()[i]);
                axis(0).max(axis(1))
            };
            search(tree.root(), &gap, &mut bound, &mut visit);
        }
    }

    /// Offers `visit` every part that `track` may meet from time `from` until a bound: first `bound`,
    /// then whatever `visit` last returned.
    pub fn ahead(&self, track: &Track, from: u128, bound: u128, mut visit: impl FnMut(PartId) -> u128) {
        let (mut bound, from) = (bound as f64, from as f64 * (1.0 - SLACK));
        let (low, high) = corners(track.frame.grown(LEAST_GAP + Track::ROUNDING));
        for (velocity, tree) in self.trees.iter().filter(|tree| tree.1.size() > 0) {
            let relative = track.velocity.minus(*velocity);
            let pace = [relative.rows, relative.cols].map(|cells| relative.time as f64 / cells as f64);
            let first_touch = |other: AABB<Point>| {
                let (mut first, mut last) = (from, f64::INFINITY);
                for i in 0..2 {
                    let (near, far) = (other.lower()[i] - high[i], other.upper()[i] - low[i]);
                    if pace[i].is_finite() {
                        let (a, b) = (near * pace[i], far * pace[i]);
                        (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
                    } else if near > 0.0 || far < 0.0 {
                        return f64::INFINITY;
                    }
                }
                if first <= last { first } else { f64::INFINITY }
            };
            search(tree.root(), &first_touch, &mut bound, &mut visit);
        }
    }
}

/// Branch and bound, the most promising child first. `least` must not overestimate.
fn search(
    node: &ParentNode<Item>,
    least: &impl Fn(AABB<Point>) -> f64,
    bound: &mut f64,
    visit: &mut impl FnMut(PartId) -> u128,
) {
    let mut children = [(f64::INFINITY, 0); <rstar::DefaultParams as rstar::RTreeParams>::MAX_SIZE];
    for (slot, (index, child)) in children.iter_mut().zip(node.children().iter().enumerate()) {
        *slot = (least(child.envelope()), index);
    }
    children.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    for (estimate, index) in children {
        if estimate > *bound * (1.0 + SLACK) {
            break;
        }
        match &node.children()[index] {
            RTreeNode::Leaf(item) => *bound = visit(item.data) as f64,
            RTreeNode::Parent(parent) => search(parent, least, bound, visit),
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    #[test]
    fn finds_what_a_scan_finds_and_looks_at_far_less() {
        for corner in [0, (1 << 63) - 9_000_000] {
            let rng = &mut Rng::with_seed(1);
            let track = |_| {
                let hull = Rect::at(corner + rng.i128(0..20_000), rng.i128(0..20_000), 4, 4);
                Track::new(hull, Velocity::new((rng.i128(-1..=1), rng.i128(-1..=1)), 4), 0, 0)
            };
            let tracks: Vec<Track> = (0..2000).map(track).collect();
            let mut atlas = Atlas::default();
            (0..).zip(&tracks[100..]).for_each(|(id, track)| atlas.insert(100 + id, track));
            let mut looks = 0;
            for own in &tracks[..100] {
                let meeting = |other: &Track| own.meeting(other, 50).unwrap_or(u128::MAX);
                let gap = |other: &Track| own.at(50).gap(other.at(50)).max(0) as u128;
                let (mut first, mut nearest) = (u128::MAX, u128::MAX);
                atlas.ahead(own, 50, first, |id| {
                    (first, looks) = (first.min(meeting(&tracks[id as usize])), looks + 1);
                    first
                });
                atlas.near(own.at(50), 50, nearest, |id| {
                    nearest = nearest.min(gap(&tracks[id as usize]));
                    nearest
                });
                assert_eq!(Some(first), tracks[100..].iter().map(meeting).min());
                assert_eq!(Some(nearest), tracks[100..].iter().map(gap).min());
            }
            assert!(corner > 0 || looks < 1000, "{looks} looks");
        }
    }
}
