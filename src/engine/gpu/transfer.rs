//! Moves cells between the host and the card, a few rows at a time and in the host's order.

use std::ops::Range;

use super::board::{Band, Board};
use crate::Result;
use crate::engine::Context;
use crate::geometry::Rect;
use crate::pattern::{Bitmap, Pattern, Rows};
use crate::sys::{Claim, Pages};

pub(super) const WHAT: &str = "the gpu engine";

const MAX_CHUNK_BYTES: u64 = 16 << 20;
/// What is worth a task of its own.
const SHARE_BYTES: u64 = 256 << 10;

/// Some rows of one band.
struct Chunk<'a> {
    band: &'a Band,
    rows: Range<u64>,
    /// In the band's buffers.
    offset: u64,
    bytes: u64,
}

/// All the grid in order, and a claim for the host's copy of one chunk and the driver's.
fn chunks<'b, 'a>(board: &'b Board, context: Context<'a>) -> Result<(Vec<Chunk<'b>>, Claim<'a>)> {
    let (layout, row_bytes) = (board.layout, board.layout.row_bytes());
    let height =
        (MAX_CHUNK_BYTES.min(context.memory.unclaimed() / 4) / row_bytes).clamp(1, layout.band_rows().into());
    let claim = context.memory.claim(WHAT, (2 * height * row_bytes).into())?;
    let mut chunks = Vec::new();
    for (own, band) in (0..).map(|index| layout.band(index)).zip(&board.bands) {
        for top in own.clone().step_by(height as usize) {
            let rows = top..own.end.min(top + height);
            let offset = (u64::from(layout.ghost) + top - own.start) * row_bytes;
            chunks.push(Chunk { band, bytes: (rows.end - top) * row_bytes, rows, offset });
        }
    }
    Ok((chunks, claim))
}

/// Calls `fill` with the index and the words of each row, across threads.
fn fill_rows(
    context: Context<'_>,
    words: &mut [u64],
    stride: usize,
    fill: impl Fn(usize, &mut [u64]) + Sync,
) {
    let height = (SHARE_BYTES as usize / 8 / stride).max(1);
    let shares = words.chunks_mut(height * stride).enumerate().collect();
    context.workers.map(true, shares, |(share, words): (usize, &mut [u64])| {
        (share * height..).zip(words.chunks_mut(stride)).for_each(|(index, row)| fill(index, row));
    });
}

/// Writes the pattern to a new board.
pub(super) fn upload(board: &Board, pattern: &Pattern, context: Context<'_>) -> Result<()> {
    let (chunks, _claim) = chunks(board, context)?;
    let stride = board.layout.row_bytes() as usize / 8;
    let most_bytes = chunks.iter().map(|chunk| chunk.bytes).max().unwrap_or(0);
    let mut words = Pages::<u64>::zeroed(most_bytes as usize / 8)?;
    let aligned =
        pattern.as_rows().filter(|source| source.rect().left == 0 && source.words_per_row() <= stride);
    let mut strips = aligned.is_none().then(|| pattern.strips()).into_iter().flatten().peekable();
    for Chunk { band, rows, offset, bytes } in chunks {
        let words = &mut words[..bytes as usize / 8];
        fill_rows(context, words, stride, |index, row| {
            row.fill(0);
            let Some(source) = aligned else { return };
            let index = i128::from(rows.start) + index as i128 - source.rect().top;
            if (0..source.rect().rows()).contains(&index) {
                source.read_row(index as usize, &mut row[..source.words_per_row()]);
            }
        });
        while let Some(strip) = strips.next_if(|strip| (strip.row as u64) < rows.end) {
            let at = (strip.row as u64 - rows.start) as usize * stride + strip.col as usize / 64;
            let bits = u128::from(strip.bits) << (strip.col % 64);
            words[at] |= bits as u64;
            if bits >> 64 != 0 {
                words[at + 1] |= (bits >> 64) as u64;
            }
        }
        // Waiting first lets the last chunk travel while this one was made, and frees the driver's copy of it.
        board.card.guarded(|| {
            board.card.wait()?;
            board.card.queue.write_buffer(&band.buffers[board.side()], offset, bytemuck::cast_slice(words));
            board.card.queue.submit([]);
            Ok(())
        })?;
    }
    Ok(())
}

pub(super) fn download(board: &mut Board, context: Context<'_>) -> Result<Bitmap> {
    let (layout, row_bytes) = (board.layout, board.layout.row_bytes() as usize);
    let area = Rect::at(0, 0, layout.rows.into(), layout.cols.into());
    let mut bitmap = Bitmap::empty(area, context.memory)?;
    let _claim = context.memory.claim(WHAT, Bitmap::bytes_for(area))?;
    board.weave_aside(1)?;
    let (chunks, _claim) = chunks(board, context)?;
    let most_bytes = chunks.iter().map(|chunk| chunk.bytes).max().unwrap_or(0);
    let staging = board.card.buffer(most_bytes, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let stride = bitmap.words_per_row();
    for Chunk { band, rows, offset, bytes } in chunks {
        let mut commands = board.card.encoder();
        commands.copy_buffer_to_buffer(&band.buffers[1 - board.side()], offset, &staging, 0, bytes);
        let words = &mut bitmap.words_mut()[rows.start as usize * stride..rows.end as usize * stride];
        board.card.read(commands, &staging, |stored| {
            fill_rows(context, words, stride, |index, row| {
                bytemuck::cast_slice_mut(row).copy_from_slice(&stored[index * row_bytes..][..8 * stride]);
                // A torus has ghost columns there.
                row[stride - 1] &= u64::MAX >> (layout.cols.wrapping_neg() % 64);
            });
        })?;
    }
    Ok(bitmap)
}
