//! An index of moving boxes, which finds those that a track may meet.
//!
//! Boxes of one velocity and about one size are a *class*. They never move relative to each other, and another
//! box passes them in a straight line. So a class has a hash table for each direction in which it is often
//! passed, keyed by the *lane* that runs that way, and each bucket is sorted along its lanes. A search reads
//! one or two buckets of each class. The tables only prune: the caller decides on each box that they offer.

mod bucket;
mod table;

use bucket::Entry;
use table::{SMALL_SIDE_BITS, Table};

use super::{MIN_GAP, Track, Velocity};
use crate::Grid;
use crate::geometry::Point;
use crate::geometry::point::plus;

/// A class gets a table for a direction once scanning it has cost about what making one does.
const SCANS_PER_TABLE: u32 = 3;
/// A lap of a torus costs about as much to search as this many boxes do to decide on.
const BOXES_PER_LAP: usize = 2;

pub(crate) struct TrackIndex {
    grid: Grid,
    classes: Vec<Class>,
}

/// The times that a search is to cover, both included.
#[derive(Clone, Copy)]
pub(crate) struct Lookout {
    pub from: i128,
    pub until: i128,
    /// On a torus it may end after so many laps.
    pub laps: usize,
}

impl Lookout {
    pub fn between(from: i128, until: i128) -> Self {
        Self { from, until, laps: usize::MAX }
    }
}

struct Class {
    velocity: Velocity,
    side_bits: u32,
    /// The longest side that a box of it has had.
    side: i128,
    len: usize,
    /// There is always one.
    tables: Vec<Table>,
    /// The searches that have lacked a table since the last was made.
    scans: u32,
}

impl Class {
    fn ids(&self) -> impl Iterator<Item = u32> {
        self.tables[0].ids()
    }

    /// The table for passing it in `direction`, unless it is better scanned.
    fn table(&mut self, direction: Point, corner_of: impl Fn(u32) -> Point) -> Option<&Table> {
        let index = self.tables.iter().position(|table| table.across(direction) == 0);
        if let Some(index) = index {
            return Some(&self.tables[index]);
        }
        self.scans += 1;
        if self.scans <= SCANS_PER_TABLE {
            return None;
        }
        let mut table = Table::new(direction, self.side_bits, self.len);
        let mut entries: Vec<Entry> = self.ids().map(|id| table.entry(id, corner_of(id))).collect();
        entries.sort_unstable();
        entries.into_iter().for_each(|entry| table.insert(entry));
        self.scans = 0;
        self.tables.push(table);
        self.tables.last()
    }
}

/// Where its corner is at time 0, rounded down, and on the grid if that is a torus.
fn corner(track: &Track, grid: Grid) -> Point {
    let corner = track.velocity.rewound(track.frame, track.start).corner();
    plus(corner, grid.homeward(corner))
}

impl TrackIndex {
    /// About what a box takes, in three tables.
    pub const BYTES_PER_BOX: u128 = 88;

    pub fn new(grid: Grid) -> Self {
        Self { grid, classes: Vec::new() }
    }

    fn class(&mut self, track: &Track) -> &mut Class {
        let side = track.frame.rows().max(track.frame.cols());
        let fours = (side.max(2) - 1).ilog2().saturating_sub(SMALL_SIDE_BITS - 2) / 2;
        let (velocity, side_bits) = (track.velocity, SMALL_SIDE_BITS + 2 * fours);
        let known =
            self.classes.iter().position(|own| own.side_bits == side_bits && own.velocity == velocity);
        let index = known.unwrap_or_else(|| {
            let table = Table::new(if velocity.is_still() { [1, 1] } else { velocity.shift }, side_bits, 0);
            self.classes.push(Class { velocity, side_bits, side, len: 0, tables: vec![table], scans: 0 });
            self.classes.len() - 1
        });
        let class = &mut self.classes[index];
        class.side = class.side.max(side);
        class
    }

    pub fn insert(&mut self, id: u32, track: &Track) {
        let (corner, class) = (corner(track, self.grid), self.class(track));
        class.len += 1;
        for table in &mut class.tables {
            table.reserve(class.len);
            table.insert(table.entry(id, corner));
        }
    }

    pub fn remove(&mut self, id: u32, track: &Track) {
        let (corner, class) = (corner(track, self.grid), self.class(track));
        class.len -= 1;
        class.tables.iter_mut().for_each(|table| table.remove(table.entry(id, corner)));
    }

    /// Offers `visit` every box that `track` may meet, perhaps more than once. `visit` returns the last time that
    /// is still of interest. The result is the time at which the search gave up, if it did.
    pub fn search(
        &mut self,
        track: &Track,
        Lookout { from, mut until, laps }: Lookout,
        track_of: &dyn Fn(u32) -> Track,
        mut visit: impl FnMut(u32) -> i128,
    ) -> Option<i128> {
        let (grid, here, mut horizon) = (self.grid, track.at(from), None::<i128>);
        for class in self.classes.iter_mut().filter(|class| class.len > 0) {
            let velocity = track.velocity.relative_to(class.velocity);
            // Both places are rounded, by less than a cell each.
            let near = class.velocity.rewound(here, from).grown(MIN_GAP + 2);
            let area = near.union(near.moved(-class.side, -class.side));
            let lap = grid.as_torus().map(|torus| {
                let fastest = velocity.shift[0].abs().max(velocity.shift[1].abs());
                let time =
                    if fastest == 0 { i128::MAX } else { torus.shorter_side() * velocity.time / fastest + 1 };
                (torus, time, (until.saturating_sub(from) / time).min(laps as i128 - 1) as usize + 1)
            });
            let is_few = lap.is_some_and(|(_, _, laps)| class.len / BOXES_PER_LAP < laps);
            let table =
                if is_few { None } else { class.table(velocity.shift, |id| corner(&track_of(id), grid)) };
            let (Some(table), time) = (table, until.saturating_sub(from)) else {
                class.ids().for_each(|id| until = visit(id));
                continue;
            };
            let mut visit = |id| {
                until = visit(id);
                until.saturating_sub(from)
            };
            let Some((torus, lap_time, laps)) = lap else {
                table.walk(area, velocity, time, &mut visit);
                continue;
            };
            let path = Track { frame: area.shifted(grid.homeward(area.corner())), velocity, start: 0 };
            let (mut start, mut time) = (0i128, time);
            for _ in 0..laps {
                let end = time.min(start.saturating_add(lap_time));
                for offset in torus.laps_onto(path.sweep(start, end), torus.rect()) {
                    let mut visit = |id| {
                        time = visit(id);
                        time.min(end) - start
                    };
                    table.walk(path.at(start).shifted(offset), velocity, end - start, &mut visit);
                }
                start = end;
                if start >= time {
                    break;
                }
            }
            if start < time {
                horizon = Some(horizon.unwrap_or(i128::MAX).min(from + start));
            }
        }
        horizon.filter(|&horizon| horizon < until)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::geometry::Rect;
    use crate::motion::Cycle;

    #[test]
    fn finds_what_a_scan_finds_and_looks_at_far_less() {
        let torus = Grid::torus(20_000, 9001).unwrap();
        let (plane, far) = (Grid::INFINITE, (1 << 63) - 9_000_000);
        for (corner, height, grid) in
            [(0, 20_000, plane), (far, 20_000, plane), (0, 20_000, torus), (0, 200, plane)]
        {
            let rng = &mut Rng::with_seed(1);
            let track = |_| {
                let [rows, cols] =
                    [(); 2].map(|()| if rng.u8(..) < 4 { rng.i128(1..600) } else { rng.i128(1..6) });
                let frame = Rect::at(corner + rng.i128(0..height), rng.i128(0..20_000), rows, cols);
                let cycle = Cycle { period: rng.u128(4..=5), shift: [rng.i128(-1..=1), rng.i128(-1..=2)] };
                Track { frame, velocity: Velocity::of(cycle), start: rng.i128(0..4) }
            };
            let tracks: Vec<Track> = (0..if height < 1000 { 12_000 } else { 4000 }).map(track).collect();
            let mut index = TrackIndex::new(grid);
            (0..).zip(&tracks).for_each(|(id, track)| index.insert(id, track));
            (0..).zip(&tracks[..1000]).for_each(|(id, track)| index.remove(id, track));
            let mut looks = 0;
            for (count, own) in tracks[..1000].iter().enumerate() {
                let meeting = |other: &Track| own.meeting(other, grid, 50).unwrap_or(i128::MAX);
                let (mut first, lookout) = (i128::MAX, Lookout { from: 50, until: i128::MAX, laps: 2 });
                let horizon = index.search(own, lookout, &|id| tracks[id as usize], |id| {
                    first = first.min(meeting(&tracks[id as usize]));
                    looks += usize::from(count >= 900);
                    first
                });
                let truth = tracks[1000..].iter().map(meeting).min().unwrap();
                assert!(
                    horizon.map_or(first == truth, |horizon| horizon <= truth),
                    "track {count} on {grid:?}"
                );
            }
            assert!(height < 1000 || looks < 100 * 3000 / 20, "{looks} looks on {grid:?}");
        }
    }
}
