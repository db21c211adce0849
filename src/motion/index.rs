//! An index of moving boxes, which finds those that a track may meet.
//!
//! Boxes of one velocity and about one size are a *class*. They never move relative to each other, and another
//! box passes them in a straight line. So a class has a hash table for each direction in which it is often
//! passed, keyed by the *lane* that runs that way, and each bucket is sorted along its lanes. A search reads
//! one or two buckets of each class. The tables only prune: the caller decides on each box that they offer.

use std::collections::VecDeque;

use num_integer::Integer;

use super::approach::floor;
use super::{MIN_GAP, Track, Velocity};
use crate::Grid;
use crate::geometry::point::{by_axis, plus};
use crate::geometry::{Point, Rect};

/// The boxes of a class have sides of up to 2 to this power, or 4 times as long, or 16 times, and so on.
const SMALL_SIDE_BITS: u32 = 5;
/// A table grows fourfold at this many boxes a bucket.
const MAX_LOAD: usize = 12;
/// A class gets a table for a direction once scanning it has cost about what making one does.
const SCANS_PER_TABLE: u32 = 3;
/// A lane's key ends with this many bits for the place across it.
const ACROSS_BITS: u32 = 9;
const ACROSS: u32 = (1 << ACROSS_BITS) - 1;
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

struct Table {
    direction: Point,
    /// The axis that has more of the direction.
    major: usize,
    /// The low bits of a place across the lanes that are ignored.
    coarseness: u32,
    /// Their count is a power of two. A salvo comes and goes at the ends of its bucket.
    buckets: Vec<VecDeque<Entry>>,
    /// For each bucket, the [`flag`]s of its lanes. Most searches find from these alone that a lane is empty.
    flags: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry {
    along: i64,
    key: u32,
    id: u32,
}

impl Entry {
    /// One number compares without a branch.
    fn order(&self) -> i128 {
        i128::from(self.along) << 64 | i128::from(self.id)
    }
}

fn along(place: i128) -> i64 {
    (place >> 2).clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// A hash of the lane, and then the place within it.
fn key(across: i128) -> u32 {
    let lane = across >> ACROSS_BITS;
    let hash = (lane as u64 ^ (lane >> 61) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (hash >> 32) as u32 & !ACROSS | across as u32 & ACROSS
}

fn flag(key: u32) -> u64 {
    1 << (key >> ACROSS_BITS & 63)
}

impl Table {
    fn new(direction: Point, side_bits: u32, len: usize) -> Self {
        let divisor = direction[0].gcd(&direction[1]);
        let direction = direction.map(|part| part / divisor);
        let slant = (direction[0].abs() + direction[1].abs()).ilog2();
        let buckets = (len / MAX_LOAD + 1).next_power_of_two();
        Self {
            direction,
            major: usize::from(direction[1].abs() > direction[0].abs()),
            coarseness: (side_bits + slant).saturating_sub(SMALL_SIDE_BITS + 1),
            buckets: vec![VecDeque::new(); buckets],
            flags: vec![0; buckets],
        }
    }

    fn across(&self, [row, col]: Point) -> i128 {
        self.direction[1] * row - self.direction[0] * col
    }

    fn entry(&self, id: u32, corner: Point) -> Entry {
        Entry { along: along(corner[self.major]), key: key(self.across(corner) >> self.coarseness), id }
    }

    fn bucket(&self, key: u32) -> usize {
        ((u64::from(key & !ACROSS) * self.buckets.len() as u64) >> 32) as usize
    }

    fn insert(&mut self, entry: Entry) {
        let index = self.bucket(entry.key);
        let bucket = &mut self.buckets[index];
        if bucket.len() == bucket.capacity() {
            bucket.reserve_exact(3 + bucket.len() / 4);
        }
        bucket.insert(bucket.partition_point(|other| other.order() < entry.order()), entry);
        self.flags[index] |= flag(entry.key);
    }

    fn remove(&mut self, entry: Entry) {
        let index = self.bucket(entry.key);
        let bucket = &mut self.buckets[index];
        let removed = bucket.remove(bucket.partition_point(|other| other.order() < entry.order()));
        debug_assert!(removed == Some(entry));
        if bucket.len() <= MAX_LOAD {
            self.flags[index] = bucket.iter().fold(0, |flags, entry| flags | flag(entry.key));
        }
    }

    fn grow(&mut self) {
        let fresh = vec![VecDeque::new(); 4 * self.buckets.len()];
        self.flags = vec![0; fresh.len()];
        std::mem::replace(&mut self.buckets, fresh).into_iter().flatten().for_each(|entry| self.insert(entry));
    }

    /// Offers the boxes whose corners `area` covers as it moves at `velocity`, which is along the lanes or
    /// nothing. It goes on for `time`, or for as long as `visit` last returned.
    fn walk(&self, area: Rect, velocity: Velocity, mut time: i128, visit: &mut impl FnMut(u32) -> i128) {
        let reach = by_axis(|axis| self.direction[1 - axis] * (area.size()[axis] - 1) * [1, -1][axis]);
        let [low, high] = [i128::min, i128::max]
            .map(|most| (self.across(area.corner()) + most(reach[0], 0) + most(reach[1], 0)) >> self.coarseness);
        let lanes = low >> ACROSS_BITS..=high >> ACROSS_BITS;
        let is_empty = |lane: i128| {
            let key = key(lane << ACROSS_BITS);
            self.flags[self.bucket(key)] & flag(key) == 0
        };
        if lanes.end() - lanes.start() < 2 && is_empty(*lanes.start()) && is_empty(*lanes.end()) {
            return;
        }
        let (speed, first, last) = (velocity.shift[self.major], area.corner(), area.last());
        let range = |time: i128| {
            let flight = floor(speed.abs().saturating_mul(time), velocity.time).min(1 << 120) + 1;
            let [back, on] = [speed < 0, speed > 0].map(|moves| if moves { flight } else { 0 });
            along(first[self.major] - back)..=along(last[self.major] + on)
        };
        let mut places = range(time);
        let mut read = |bucket: &VecDeque<Entry>, keys: std::ops::RangeInclusive<u32>| {
            let mut index = match speed {
                0.. => bucket.partition_point(|entry| entry.along < *places.start()),
                _ => bucket.partition_point(|entry| entry.along <= *places.end()).wrapping_sub(1),
            };
            while let Some(entry) = bucket.get(index).filter(|entry| places.contains(&entry.along)) {
                if keys.contains(&entry.key) {
                    let left = visit(entry.id);
                    if left < time {
                        (time, places) = (left, range(left));
                    }
                }
                index = index.wrapping_add_signed(if speed < 0 { -1 } else { 1 });
            }
        };
        if lanes.end() - lanes.start() >= self.buckets.len() as i128 + 4 {
            return self.buckets.iter().for_each(|bucket| read(bucket, 0..=u32::MAX));
        }
        for start in lanes.filter(|&lane| !is_empty(lane)).map(|lane| lane << ACROSS_BITS) {
            let keys = key(low.max(start))..=key(high.min(start + i128::from(ACROSS)));
            read(&self.buckets[self.bucket(*keys.start())], keys);
        }
    }
}

impl Class {
    fn ids(&self) -> impl Iterator<Item = u32> {
        self.tables[0].buckets.iter().flatten().map(|entry| entry.id)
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
        entries.sort_unstable_by_key(Entry::order);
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
        let known = self.classes.iter().position(|own| own.side_bits == side_bits && own.velocity == velocity);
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
            if class.len > MAX_LOAD * table.buckets.len() {
                table.grow();
            }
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
                let time = if fastest == 0 { i128::MAX } else { torus.shorter_side() * velocity.time / fastest + 1 };
                (torus, time, (until.saturating_sub(from) / time).min(laps as i128 - 1) as usize + 1)
            });
            let is_few = lap.is_some_and(|(_, _, laps)| class.len / BOXES_PER_LAP < laps);
            let table = if is_few { None } else { class.table(velocity.shift, |id| corner(&track_of(id), grid)) };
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
    use crate::motion::Cycle;

    #[test]
    fn finds_what_a_scan_finds_and_looks_at_far_less() {
        let torus = Grid::torus(20_000, 9001).unwrap();
        for (corner, grid) in [(0, Grid::INFINITE), ((1 << 63) - 9_000_000, Grid::INFINITE), (0, torus)] {
            let rng = &mut Rng::with_seed(1);
            let track = |_| {
                let [rows, cols] = [(); 2].map(|()| if rng.u8(..) < 4 { rng.i128(1..600) } else { rng.i128(1..6) });
                let frame = Rect::at(corner + rng.i128(0..20_000), rng.i128(0..20_000), rows, cols);
                let cycle = Cycle { period: rng.u128(4..=5), shift: [rng.i128(-1..=1), rng.i128(-1..=2)] };
                Track { frame, velocity: Velocity::of(cycle), start: rng.i128(0..4) }
            };
            let tracks: Vec<Track> = (0..4000).map(track).collect();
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
                assert!(horizon.map_or(first == truth, |horizon| horizon <= truth), "track {count} on {grid:?}");
            }
            assert!(looks < 100 * 3000 / 20, "{looks} looks on {grid:?}");
        }
    }
}
