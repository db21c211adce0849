//! Lines of two coordinates, which make up jobs, `pairs` and Life 1.06. They come by the million, so
//! large inputs and outputs are shared among threads.

mod order;
mod plain;
mod scan;
mod similar;
mod write;

use std::sync::{Mutex, PoisonError};

pub(super) use order::Order;
use rayon::prelude::*;
use scan::{Tally, scan};
pub(super) use write::write;

use super::fields::exactly;
use super::lines::{Line, Lines, MAX_READ};
use super::source::Source;
use crate::pattern::{Collector, Pattern};
use crate::text::described_coordinate;
use crate::{Error, Grid, Result};

/// Less text than this is parsed before a thread pool could start.
const MIN_SHARED_BYTES: usize = 400 << 10;
const CHUNKS_PER_THREAD: usize = 4;
/// One thread reads at a time, and cannot feed more parsers than this.
const MAX_THREADS: usize = 8;

/// Reads up to `most` pairs, and stops before any line that is not a pair, a comment or blank.
/// Cells outside `grid` earn a warning. Returns the cells and the number of pairs.
pub(super) fn read(source: &mut Source, grid: Grid, order: Order, most: u64) -> Result<(Pattern, u64)> {
    let mut cells = source.collectors()(grid)?;
    cells.expect(if most < u64::MAX { most } else { 0 });
    let mut total = Tally { lines: source.lines.number(), ..Tally::default() };
    loop {
        let text = source.lines.whole_lines()?;
        let tally = scan(text, grid, order, most - total.pairs, &mut cells)?;
        let stopped = text.is_empty() || tally.bytes < text.len();
        source.lines.skip(tally.bytes, tally.lines);
        total.add(tally);
        if stopped {
            break;
        }
        if total.bytes >= MIN_SHARED_BYTES {
            read_shared(source, grid, order, most, &mut cells, &mut total)?;
        }
    }
    if let (Some(line), Some((rows, cols))) = (total.first_outside, grid.size()) {
        let place = format!("outside the {rows}x{cols} grid (rows and columns count from 0)");
        source.warn(
            line,
            match total.outside {
                1 => format!("ignored 1 cell {place}"),
                count => format!("ignored {count} cells {place}, the first on this line"),
            },
        );
    }
    Ok((cells.finish(source.workers)?, total.pairs))
}

/// Why [`read`] stopped at this line, where `expected` should have been.
pub(super) fn refusal(line: Line, order: Order, expected: &str) -> Error {
    let names = if order == Order::RowFirst { ["row", "column"] } else { ["column", "row"] };
    let flaw =
        |pair: [&[u8]; 2]| (0..2).find_map(|i| line.locate(described_coordinate(pair[i], names[i])).err());
    exactly(line.text).and_then(flaw).unwrap_or_else(|| line.expected(expected))
}

/// Reads a file that holds nothing but pairs.
pub(super) fn read_all(source: &mut Source, grid: Grid, order: Order, expected: &str) -> Result<Pattern> {
    let (pattern, _) = read(source, grid, order, u64::MAX)?;
    source.lines.next()?.map_or(Ok(pattern), |line| Err(refusal(line, order, expected)))
}

struct Chunk<'a> {
    /// Its place in the input.
    turn: usize,
    buffer: Vec<u8>,
    length: usize,
    cells: Collector<'a>,
    tally: Tally,
}

/// Takes as many whole chunks of plain pairs as there are. Each thread parses the chunk that it has
/// just read, from its own cache, while another reads. The first chunk that holds anything else is
/// put back with those after it, so that errors are found in order by one thread.
fn read_shared<'a>(
    source: &mut Source<'a>,
    grid: Grid,
    order: Order,
    most: u64,
    cells: &mut Collector<'a>,
    total: &mut Tally,
) -> Result<()> {
    let Some(pool) = source.workers.pool() else { return Ok(()) };
    let count = CHUNKS_PER_THREAD * source.workers.count().min(MAX_THREADS);
    // The text, the same put back, and its cells, which can take six times as much.
    if source.memory.unclaimed() / 32 < (count * MAX_READ) as u64 {
        return Ok(());
    }
    let _buffers = source.memory.claim("the input's text", (count * MAX_READ) as u128)?;
    let chunk = |_| {
        let cells = Collector::new(source.memory)?;
        Ok(Chunk { turn: 0, buffer: vec![0; MAX_READ], length: 0, cells, tally: Tally::default() })
    };
    let mut chunks = (0..count).map(chunk).collect::<Result<Vec<_>>>()?;
    let lines: &mut Lines = &mut source.lines;
    pool.install(|| {
        loop {
            let turns = Mutex::new((0, &mut *lines));
            chunks.par_iter_mut().with_max_len(1).try_for_each(|chunk| {
                let mut turn = turns.lock().unwrap_or_else(PoisonError::into_inner);
                turn.0 += 1;
                (chunk.turn, chunk.length) = (turn.0, turn.1.take_chunk(&mut chunk.buffer)?);
                drop(turn);
                chunk.tally = scan(&chunk.buffer[..chunk.length], grid, order, u64::MAX, &mut chunk.cells)?;
                Ok::<_, Error>(())
            })?;
            chunks.sort_unstable_by_key(|chunk| chunk.turn);
            for i in 0..count {
                let Chunk { length, tally, .. } = chunks[i];
                if length == 0 || tally.bytes < length || tally.pairs > most - total.pairs {
                    let mut rest = chunks[i..].iter().rev();
                    return rest.try_for_each(|chunk| lines.put_back(&chunk.buffer[..chunk.length]));
                }
                cells.append(&mut chunks[i].cells)?;
                lines.skip(0, tally.lines);
                total.add(tally);
            }
        }
    })
}
