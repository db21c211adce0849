//! Shares the visits of one large field among threads.
//!
//! Each thread takes the tiles in one range of ids. Ids follow the order of loading, so a range is
//! mostly one region, and stays in one core's cache from visit to visit.

use rayon::ThreadPool;
use rayon::prelude::*;

use super::tile::{Cells, Seen, TileId};

/// Fewer visits than this take less time than handing half of them to another thread.
pub(crate) const MIN_SHARED_VISITS: usize = 768;
const SAMPLES_PER_SHARE: usize = 32;

/// One thread's part of a queue, and the changes that it found.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Share {
    queue: Vec<TileId>,
    changes: Vec<Seen>,
}

/// Calls `run` on parts of `queue`, each with the targets from a given id on. The queue is reordered
/// to match `changes`.
pub(super) fn visit_in_parallel(
    pool: &ThreadPool,
    shares: &mut Vec<Share>,
    queue: &mut Vec<TileId>,
    changes: &mut Vec<Seen>,
    mut targets: &mut [Cells],
    run: impl Fn(&[TileId], &mut Vec<Seen>, &mut [Cells], usize) + Sync,
) {
    let count = pool.current_num_threads().min(2 * queue.len() / MIN_SHARED_VISITS);
    shares.resize_with(count, Share::default);
    let sample_count = count * SAMPLES_PER_SHARE;
    let mut samples: Vec<TileId> =
        (0..sample_count).map(|i| queue[(2 * i + 1) * queue.len() / (2 * sample_count)]).collect();
    samples.sort_unstable();
    samples[0] = 0;
    let mut tasks = Vec::with_capacity(count);
    for (share, &first) in shares.iter_mut().zip(samples.iter().step_by(SAMPLES_PER_SHARE)).rev() {
        let (before, own) = std::mem::take(&mut targets).split_at_mut(first as usize);
        targets = before;
        tasks.push((share, own, first));
    }
    let whole = &queue[..];
    let task = |(share, targets, first): (&mut Share, &mut [Cells], TileId)| {
        share.queue.resize(whole.len() + 1, 0);
        let mut taken = 0;
        for &id in whole {
            share.queue[taken] = id;
            taken += usize::from((id.wrapping_sub(first) as usize) < targets.len());
        }
        share.queue.truncate(taken);
        run(&share.queue, &mut share.changes, targets, first as usize);
    };
    pool.install(|| tasks.into_par_iter().for_each(task));
    queue.clear();
    changes.clear();
    for share in shares {
        queue.extend_from_slice(&share.queue);
        changes.extend_from_slice(&share.changes);
    }
}
