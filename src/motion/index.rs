//! A spatial index of moving parts.
//!
//! Parts of one velocity never move relative to each other, so each velocity has an R-tree that stays
//! valid for all time. The trees only prune, in floating point with room for its errors; the caller
//! decides on each remaining part in exact integers.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, ParentNode, RTree, RTreeNode, RTreeObject};

use super::track::MIN_GAP;
use super::{Track, Velocity};
use crate::geometry::Rect;

type Point = [f64; 2];
type Item = GeomWithData<Rectangle<Point>, u64>;

/// Far more than a few roundings can lose of a number, as a share of it.
const SLACK: f64 = 1e-14;

#[derive(Default)]
pub(crate) struct TrackIndex {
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

fn item(id: u64, track: &Track) -> Item {
    let (low, high) = corners(track.frame);
    Item::new(Rectangle::from_corners(low, high), id)
}

impl TrackIndex {
    /// Each track's id is its place in the list.
    pub fn of(tracks: &[Track]) -> Self {
        let mut lists: Vec<(Velocity, Vec<Item>)> = Vec::new();
        for (id, track) in (0..).zip(tracks) {
            match lists.iter_mut().find(|list| list.0 == track.velocity) {
                Some(list) => list.1.push(item(id, track)),
                None => lists.push((track.velocity, vec![item(id, track)])),
            }
        }
        Self {
            trees: lists.into_iter().map(|(velocity, items)| (velocity, RTree::bulk_load(items))).collect(),
        }
    }

    pub fn insert(&mut self, id: u64, track: &Track) {
        let index = self.trees.iter().position(|tree| tree.0 == track.velocity).unwrap_or_else(|| {
            self.trees.push((track.velocity, RTree::new()));
            self.trees.len() - 1
        });
        self.trees[index].1.insert(item(id, track));
    }

    pub fn remove(&mut self, id: u64, track: &Track) {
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
    pub fn near(&self, rect: Rect, time: i128, bound: i128, mut visit: impl FnMut(u64) -> i128) {
        let mut bound = bound as f64;
        for (velocity, tree) in self.trees.iter().filter(|tree| tree.1.size() > 0) {
            let [[down, right], _] = velocity.offsets(time);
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
    pub fn ahead(&self, track: &Track, from: i128, bound: i128, mut visit: impl FnMut(u64) -> i128) {
        let (mut bound, from) = (bound as f64, from as f64 - (from as f64).abs() * SLACK);
        let (low, high) = corners(track.frame.grown(MIN_GAP));
        for (velocity, tree) in self.trees.iter().filter(|tree| tree.1.size() > 0) {
            let relative = track.velocity.relative_to(*velocity);
            let pace = relative.shift.map(|cells| relative.time as f64 / cells as f64);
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
    visit: &mut impl FnMut(u64) -> i128,
) {
    const BATCH: usize = <rstar::DefaultParams as rstar::RTreeParams>::MAX_SIZE;
    for children in node.children().chunks(BATCH) {
        let mut order = [(f64::INFINITY, 0); BATCH];
        for (slot, (index, child)) in order.iter_mut().zip(children.iter().enumerate()) {
            *slot = (least(child.envelope()), index);
        }
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (estimate, index) in order {
            if estimate > *bound + bound.abs() * SLACK {
                break;
            }
            match &children[index] {
                RTreeNode::Leaf(item) => *bound = visit(item.data) as f64,
                RTreeNode::Parent(parent) => search(parent, least, bound, visit),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::motion::Cycle;

    #[test]
    fn finds_what_a_scan_finds_and_looks_at_far_less() {
        for corner in [0, (1 << 63) - 9_000_000] {
            let rng = &mut Rng::with_seed(1);
            let track = |_| {
                let hull = Rect::at(corner + rng.i128(0..20_000), rng.i128(0..20_000), 4, 4);
                let shift = [rng.i128(-1..=1), rng.i128(-1..=1)];
                Track::new(hull, Velocity::of(Cycle { period: 4, shift }), 0)
            };
            let tracks: Vec<Track> = (0..2000).map(track).collect();
            let mut index = TrackIndex::default();
            (0..).zip(&tracks[100..]).for_each(|(id, track)| index.insert(100 + id, track));
            let mut looks = 0;
            for own in &tracks[..100] {
                let meeting = |other: &Track| own.meeting(other, 50).unwrap_or(i128::MAX);
                let gap = |other: &Track| own.at(50).gap(other.at(50)).max(0);
                let (mut first, mut nearest) = (i128::MAX, i128::MAX);
                index.ahead(own, 50, first, |id| {
                    (first, looks) = (first.min(meeting(&tracks[id as usize])), looks + 1);
                    first
                });
                index.near(own.at(50), 50, nearest, |id| {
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
