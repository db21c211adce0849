//! Boxes that stand still, by the lanes on which something that passes in one direction would meet them.

use std::ops::RangeInclusive;

use num_integer::Integer;

use super::bucket::{Bucket, Entry};
use crate::geometry::point::by_axis;
use crate::geometry::{Point, Rect};
use crate::motion::Velocity;
use crate::motion::approach::floor;

/// The boxes of a class have sides of up to 2 to this power, or 4 times as long, or 16 times, and so on.
pub(super) const SMALL_SIDE_BITS: u32 = 5;
/// A table grows fourfold at this many boxes a bucket.
const MAX_LOAD: usize = 12;
/// A lane's key ends with this many bits for the place across it.
const ACROSS_BITS: u32 = 9;
const ACROSS: u32 = (1 << ACROSS_BITS) - 1;

pub(super) struct Table {
    direction: Point,
    /// The axis that has more of the direction.
    major: usize,
    /// The low bits of a place across the lanes that are ignored.
    coarseness: u32,
    /// Their count is a power of two.
    buckets: Vec<Bucket>,
    /// For each bucket, the [`flag`]s of its lanes. Most searches find from these alone that a lane is empty.
    flags: Vec<u64>,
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
    pub fn new(direction: Point, side_bits: u32, len: usize) -> Self {
        let divisor = direction[0].gcd(&direction[1]);
        let direction = direction.map(|part| part / divisor);
        let slant = (direction[0].abs() + direction[1].abs()).ilog2();
        let buckets = (len / MAX_LOAD + 1).next_power_of_two();
        Self {
            direction,
            major: usize::from(direction[1].abs() > direction[0].abs()),
            coarseness: (side_bits + slant).saturating_sub(SMALL_SIDE_BITS + 1),
            buckets: vec![Bucket::EMPTY; buckets],
            flags: vec![0; buckets],
        }
    }

    pub fn across(&self, [row, col]: Point) -> i128 {
        self.direction[1] * row - self.direction[0] * col
    }

    pub fn entry(&self, id: u32, corner: Point) -> Entry {
        Entry { along: along(corner[self.major]), key: key(self.across(corner) >> self.coarseness), id }
    }

    fn bucket(&self, key: u32) -> usize {
        ((u64::from(key & !ACROSS) * self.buckets.len() as u64) >> 32) as usize
    }

    pub fn insert(&mut self, entry: Entry) {
        let index = self.bucket(entry.key);
        self.buckets[index].insert(entry);
        self.flags[index] |= flag(entry.key);
    }

    pub fn remove(&mut self, entry: Entry) {
        let index = self.bucket(entry.key);
        self.buckets[index].remove(entry);
        if let Some(left) = self.buckets[index].few(MAX_LOAD) {
            self.flags[index] = left.iter().fold(0, |flags, entry| flags | flag(entry.key));
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.buckets.iter().flat_map(Bucket::iter).map(|entry| entry.id)
    }

    /// Makes room for so many boxes, if that is one more than it has.
    pub fn reserve(&mut self, len: usize) {
        if len > MAX_LOAD * self.buckets.len() {
            self.grow();
        }
    }

    fn grow(&mut self) {
        let fresh = vec![Bucket::EMPTY; 4 * self.buckets.len()];
        self.flags = vec![0; fresh.len()];
        std::mem::replace(&mut self.buckets, fresh)
            .iter()
            .flat_map(Bucket::iter)
            .for_each(|&entry| self.insert(entry));
    }

    /// Offers the boxes whose corners `area` covers as it moves at `velocity`, which is along the lanes or
    /// nothing. It goes on for `time`, or for as long as `visit` last returned.
    pub fn walk(&self, area: Rect, velocity: Velocity, mut time: i128, visit: &mut impl FnMut(u32) -> i128) {
        let reach = by_axis(|axis| self.direction[1 - axis] * (area.size()[axis] - 1) * [1, -1][axis]);
        let across = self.across(area.corner());
        let low = (across + reach[0].min(0) + reach[1].min(0)) >> self.coarseness;
        let high = (across + reach[0].max(0) + reach[1].max(0)) >> self.coarseness;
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
            let flight =
                if time >> 96 == 0 { floor(speed.abs() * time, velocity.time) + 1 } else { 1 << 120 };
            let (back, on) = (if speed < 0 { flight } else { 0 }, if speed > 0 { flight } else { 0 });
            along(first[self.major] - back)..=along(last[self.major] + on)
        };
        let mut places = range(time);
        let mut read = |bucket: &Bucket, keys: RangeInclusive<u32>| {
            bucket.read(if speed < 0 { *places.end() } else { *places.start() }, speed >= 0, |entry| {
                let is_in_reach = places.contains(&entry.along);
                if is_in_reach && keys.contains(&entry.key) {
                    let left = visit(entry.id);
                    if left < time {
                        (time, places) = (left, range(left));
                    }
                }
                is_in_reach
            });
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
