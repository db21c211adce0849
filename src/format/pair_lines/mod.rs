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

/// Cells that are being read as pairs. Those outside the grid earn a warning.
pub(super) struct Pairs<'a> {
    cells: Collector<'a>,
    grid: Grid,
    order: Order,
    most: u64,
    total: Tally,
}

impl<'a> Pairs<'a> {
    /// For up to `most` pairs.
    pub fn new(mut cells: Collector<'a>, grid: Grid, order: Order, most: u64) -> Self {
        cells.expect(if most < u64::MAX { most } else { 0 });
        Self { cells, grid, order, most, total: Tally::default() }
    }

    pub fn count(&self) -> u64 {
        self.total.pairs
    }

    pub fn is_full(&self) -> bool {
        self.total.pairs == self.most
    }

    /// Stops before any line that is not a pair, a comment or blank. With the column first, as in Life 1.06,
    /// a comment may mean something and stops it too.
    pub fn read_lines(&mut self, source: &mut Source<'a>) -> Result<()> {
        let Self { cells, grid, order, most, total } = self;
        (total.lines, total.bytes) = (source.lines.number(), 0);
        loop {
            let text = source.lines.whole_lines()?;
            let tally = scan(text, *grid, *order, *most - total.pairs, cells)?;
            let stopped = text.is_empty() || tally.bytes < text.len();
            source.lines.skip(tally.bytes, tally.lines);
            total.add(tally);
            if stopped {
                return Ok(());
            }
            if total.bytes >= MIN_SHARED_BYTES {
                read_shared(source, *grid, *order, *most, cells, total)?;
            }
        }
    }

    /// Adds a row and column that have been read by other means.
    pub fn add(&mut self, (row, col): (i64, i64), line: u64) -> Result<()> {
        self.total.pairs += 1;
        if self.grid.contains(row, col) {
            return self.cells.add_cell(row, col);
        }
        self.total.outside += 1;
        self.total.first_outside.get_or_insert(line);
        Ok(())
    }

    pub fn finish(self, source: &mut Source) -> Result<Pattern> {
        if let Some(line) = self.total.first_outside {
            let place = format!("outside the {} grid (rows and columns count from 0)", self.grid.size_text());
            source.warn(
                line,
                match self.total.outside {
                    1 => format!("ignored 1 cell {place}"),
                    count => format!("ignored {count} cells {place}, the first on this line"),
                },
            );
        }
        self.cells.finish(source.workers)
    }
}

/// Why reading stopped at this line, where `expected` should have been.
pub(super) fn refusal(line: Line, order: Order, expected: &str) -> Error {
    let names = if order == Order::RowFirst { ["row", "column"] } else { ["column", "row"] };
    let flaw =
        |pair: [&[u8]; 2]| (0..2).find_map(|i| line.locate(described_coordinate(pair[i], names[i])).err());
    exactly(line.text).and_then(flaw).unwrap_or_else(|| line.expected(expected))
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
