//! Sorts by row, then column, in near-linear time where the rows are spread out.
//!
//! Two counting passes split the items by their rows' leading bits: one across threads into a copy, and
//! one in cache back again. Comparisons then order the few items that still share a bucket.

use std::ops::RangeInclusive;

use bytemuck::Zeroable;

use crate::sys::{Memory, Pages, Workers};

/// Fewer items than this sort as fast by comparisons alone.
const MIN_BUCKETED: usize = 1 << 15;
/// Few enough that every bucket's end stays in cache.
const FIRST_BITS: u32 = 8;
const MAX_SECOND_BITS: u32 = 16;
/// A bucket this large is worth sorting across threads.
const CROWDED: usize = 1 << 18;

/// Every item's row is in `rows`.
pub(super) fn sort_by_place<T: Copy + Zeroable + Send + Sync>(
    items: &mut [T],
    place: impl Fn(&T) -> (i64, i64) + Sync,
    rows: RangeInclusive<i64>,
    memory: &Memory,
    workers: &Workers,
) {
    let has_room = || memory.check("sorting", size_of_val(items) as u128).is_ok();
    let copy = (items.len() >= MIN_BUCKETED && has_room()).then(|| Pages::zeroed(items.len()).ok());
    let Some(mut copy) = copy.flatten() else { return workers.sort_by_key(items, place) };
    let offset = |item: &T| place(item).0.abs_diff(*rows.start());
    let shift = (u64::BITS - rows.end().abs_diff(*rows.start()).leading_zeros()).saturating_sub(FIRST_BITS);
    let sizes = distribute(items, &mut copy, |item| (offset(item) >> shift) as u8, workers);

    let (mut sources, mut targets) = (&copy[..], items);
    let buckets =
        sizes.iter().filter_map(|&size| sources.split_off(..size).zip(targets.split_off_mut(..size)));
    workers.map(true, buckets.filter(|bucket| !bucket.0.is_empty()).collect(), |(source, target)| {
        let bits = source.len().ilog2().min(MAX_SECOND_BITS).min(shift);
        let digit = |item: &T| (offset(item) >> (shift - bits)) as usize & ((1 << bits) - 1);
        let mut ends = vec![0; (1 << bits) + 1];
        source.iter().for_each(|item| ends[digit(item) + 1] += 1);
        (1..ends.len()).for_each(|i| ends[i] += ends[i - 1]);
        for item in source {
            let end = &mut ends[digit(item)];
            target[*end] = *item;
            *end += 1;
        }
        let mut start = 0;
        for end in ends {
            match &mut target[std::mem::replace(&mut start, end)..end] {
                [] | [_] => {}
                group if group.len() >= CROWDED => workers.sort_by_key(group, &place),
                group => group.sort_unstable_by_key(&place),
            }
        }
    });
}

/// Copies `items` to `target` in the order of their buckets, and returns the buckets' sizes.
fn distribute<T: Copy + Send + Sync>(
    items: &[T],
    mut target: &mut [T],
    bucket: impl Fn(&T) -> u8 + Sync,
    workers: &Workers,
) -> [usize; 1 << FIRST_BITS] {
    let parts: Vec<_> = items.chunks(items.len().div_ceil(workers.count()).max(MIN_BUCKETED)).collect();
    let counts = workers.map(true, parts.clone(), |part| {
        let mut counts = [0; 1 << FIRST_BITS];
        part.iter().for_each(|item| counts[usize::from(bucket(item))] += 1);
        counts
    });
    // Each part gets its own stretch of each bucket.
    let mut stretches: Vec<Vec<_>> = parts.iter().map(|_| Vec::new()).collect();
    for index in 0..1 << FIRST_BITS {
        for (own, counts) in stretches.iter_mut().zip(&counts) {
            own.extend(target.split_off_mut(..counts[index]).map(<[T]>::iter_mut));
        }
    }
    workers.map(true, parts.into_iter().zip(stretches).collect(), |(part, mut stretches)| {
        for item in part {
            *stretches[usize::from(bucket(item))].next().expect("the items were counted") = *item;
        }
    });
    std::array::from_fn(|index| counts.iter().map(|counts| counts[index]).sum())
}
