//! Gathers cells, in any order, into a pattern.

use bytemuck::Zeroable;

use super::bitmap::transpose_bytes;
use super::sort::sort_by_place;
use super::{Bitmap, Block, Blocks, Pattern, Rows};
use crate::geometry::Rect;
use crate::sys::{Claim, Memory, Workers};
use crate::{Grid, Result};

const WHAT: &str = "the pattern";
const EACH_BYTE: u64 = u64::MAX / 0xff;
/// How many words wait to be moved into a bitmap.
const STAGED_WORDS: usize = 2048;
/// How many words make a piece to deal out.
const DEALT_WORDS: usize = 1 << 16;

/// Takes an input's cells off the reader's hands, a piece at a time.
pub(crate) type Deal<'a> = &'a (dyn Fn(Pattern) -> Result<()> + Sync);

/// The cells of `row` from column `64 * index`.
#[derive(Clone, Copy, Zeroable)]
struct Word {
    row: i64,
    index: i64,
    bits: u64,
}

impl Word {
    /// The place of the eight rows of 64 cells that it is one of.
    #[inline]
    fn band(&self) -> (i64, i64) {
        (self.row >> 3, self.index)
    }
}

/// Memory follows the cells given. Neighbours in a row that arrive one after another share a word.
pub(crate) struct Collector<'a> {
    words: Vec<Word>,
    /// Holds every cell, if that is known.
    frame: Option<Rect>,
    /// The cells that the input says it has.
    announced: u64,
    /// The frame's bitmap, once enough cells have come to justify it.
    dense: Option<(Bitmap, Claim<'a>)>,
    dealing: Option<(Deal<'a>, &'a Workers)>,
    memory: &'a Memory,
    claim: Claim<'a>,
}

impl<'a> Collector<'a> {
    pub fn new(memory: &'a Memory) -> Result<Self> {
        Ok(Self {
            words: Vec::new(),
            frame: None,
            announced: 0,
            dense: None,
            dealing: None,
            memory,
            claim: memory.claim(WHAT, 0)?,
        })
    }

    /// For cells that all lie in `grid`. A crowded grid then takes little more than a bit a cell.
    pub fn within(grid: Grid, memory: &'a Memory) -> Result<Self> {
        Ok(Self { frame: grid.rect(), ..Self::new(memory)? })
    }

    /// Keeps only the last few cells, and gives the others to `deal` as they come.
    pub fn dealing(deal: Deal<'a>, memory: &'a Memory, workers: &'a Workers) -> Result<Self> {
        Ok(Self { dealing: Some((deal, workers)), ..Self::new(memory)? })
    }

    /// Tells it how many cells should come. A wrong count costs only some memory or time.
    pub fn expect(&mut self, count: u64) {
        self.announced = count;
    }

    #[inline]
    pub fn add_cell(&mut self, row: i64, col: i64) -> Result<()> {
        self.add_word(row, col >> 6, 1 << (col & 63))
    }

    /// Adds columns `first..=last`.
    #[inline]
    pub fn add_run(&mut self, row: i64, first: i64, last: i64) -> Result<()> {
        if first >> 6 == last >> 6 {
            return self.add_word(row, first >> 6, u64::MAX << (first & 63) & u64::MAX >> (63 - (last & 63)));
        }
        self.reserve(((last >> 6) - (first >> 6) + 1) as u128)?;
        (first >> 6..=last >> 6).try_for_each(|index| {
            let from = if index == first >> 6 { first & 63 } else { 0 };
            let to = if index == last >> 6 { last & 63 } else { 63 };
            self.add_word(row, index, u64::MAX << from & u64::MAX >> (63 - to))
        })
    }

    /// Adds the cells of `row` from column `64 * index`, the leftmost in the lowest bit.
    #[inline]
    pub fn add_word(&mut self, row: i64, index: i64, bits: u64) -> Result<()> {
        match self.words.last_mut() {
            Some(last) if (last.row, last.index) == (row, index) => last.bits |= bits,
            _ if bits == 0 => {}
            _ => {
                self.reserve(1)?;
                self.words.push(Word { row, index, bits });
            }
        }
        Ok(())
    }

    /// Takes over the cells of `other`, which comes from [`Self::new`] and can be used again.
    pub fn append(&mut self, other: &mut Self) -> Result<()> {
        if let Some((bitmap, _)) = &mut self.dense {
            drain_into(bitmap, &mut other.words);
        }
        self.reserve(other.words.len() as u128)?;
        self.words.append(&mut other.words);
        Ok(())
    }

    #[inline]
    fn reserve(&mut self, more: u128) -> Result<()> {
        if more <= (self.words.capacity() - self.words.len()) as u128 { Ok(()) } else { self.grow(more) }
    }

    #[cold]
    fn grow(&mut self, more: u128) -> Result<()> {
        if let Some((deal, workers)) = self.dealing.filter(|_| self.words.len() >= DEALT_WORDS) {
            deal(std::mem::replace(self, Self::dealing(deal, self.memory, workers)?).finish(workers)?)?;
        }
        if self.drain_if_dense()? && more <= self.words.capacity() as u128 {
            return Ok(());
        }
        let more = more.max(self.words.len() as u128 / 2 + 16);
        self.claim.resize((self.words.len() as u128 + more) * size_of::<Word>() as u128)?;
        let refused = |_| self.memory.exceeded(WHAT, more * size_of::<Word>() as u128);
        self.words.try_reserve_exact(more as usize).map_err(refused)
    }

    /// Moves the words into the frame's bitmap, if there is one or they justify making it.
    fn drain_if_dense(&mut self) -> Result<bool> {
        if self.dense.is_none()
            && let Some(frame) =
                self.frame.filter(|&frame| justify_bitmap(&self.words, frame, self.announced))
            && let Ok(bitmap) = Bitmap::empty(frame, self.memory)
        {
            self.dense = Some((bitmap, self.memory.claim(WHAT, Bitmap::bytes_for(frame))?));
        }
        let Some((bitmap, _)) = &mut self.dense else { return Ok(false) };
        drain_into(bitmap, &mut self.words);
        self.words.shrink_to(STAGED_WORDS);
        self.claim.resize((self.words.capacity() * size_of::<Word>()) as u128).map(|()| true)
    }

    /// A bitmap where that is about as small, else blocks.
    pub fn finish(mut self, workers: &Workers) -> Result<Pattern> {
        if let Some((mut bitmap, _)) = self.dense {
            drain_into(&mut bitmap, &mut self.words);
            return Ok(Pattern::Bitmap(bitmap));
        }
        let extremes = |word: &Word| [word.row, word.index, !word.row, !word.index];
        let least = |a: [i64; 4], b: [i64; 4]| std::array::from_fn(|i| a[i].min(b[i]));
        let Some(least) = self.words.iter().map(extremes).reduce(least) else {
            return Ok(Pattern::default());
        };
        let [top, first, bottom, last] = [least[0], least[1], !least[2], !least[3]].map(i128::from);
        let rect = Rect { top, left: 64 * first, bottom: bottom + 1, right: 64 * (last + 1) };
        if Bitmap::bytes_for(rect) <= size_of_val(&self.words[..]) as u128 / 2 {
            let mut bitmap = Bitmap::empty(rect, self.memory)?;
            drain_into(&mut bitmap, &mut self.words);
            return Ok(Pattern::Bitmap(bitmap));
        }
        sort_by_place(
            &mut self.words,
            Word::band,
            (top >> 3) as i64..=(bottom >> 3) as i64,
            self.memory,
            workers,
        );
        Ok(Pattern::Blocks(Blocks::from_sorted(to_blocks(&self.words, self.memory, workers)?)))
    }
}

/// Words of several cells each, or many `announced` cells, promise a crowded grid. The words then need not first
/// grow as large as its bitmap.
fn justify_bitmap(words: &[Word], frame: Rect, announced: u64) -> bool {
    let Some(latest) = words.last_chunk::<STAGED_WORDS>() else { return false };
    let is_crowded = latest.iter().map(|word| word.bits.count_ones() as usize).sum::<usize>()
        >= 2 * STAGED_WORDS
        || Bitmap::bytes_for(frame) <= u128::from(announced) * size_of::<Word>() as u128 / 3 * 2;
    Bitmap::bytes_for(frame) <= size_of_val(words) as u128 * if is_crowded { 8 } else { 1 }
}

/// `words` are sorted by band.
fn to_blocks(mut words: &[Word], memory: &Memory, workers: &Workers) -> Result<Vec<Block>> {
    const PIECE: usize = 1 << 15;
    let mut pieces = Vec::new();
    while let Some(last) = words.get(PIECE - 1).or(words.last()) {
        pieces.extend(words.split_off(..words.partition_point(|word| word.band() <= last.band())));
    }
    let count_blocks = |piece: &[Word]| {
        // Without branches, which scattered cells would mispredict.
        let (mut band, mut seen, mut count) = (piece[0].band(), 0, 0);
        for word in piece {
            seen &= u64::from((word.band().0 == band.0) & (word.band().1 == band.1)).wrapping_neg();
            let new = occupied_bytes(word.bits) & !seen;
            count += new.wrapping_mul(EACH_BYTE) >> 56;
            (band, seen) = (word.band(), seen | new);
        }
        count as usize
    };
    let counts = workers.map(true, pieces.clone(), count_blocks);
    let total: usize = counts.iter().sum();
    memory.check(WHAT, (total * size_of::<Block>()) as u128)?;
    let mut blocks = bytemuck::zeroed_vec(total);
    let mut unfilled = &mut blocks[..];
    let targets = counts.iter().filter_map(|&count| unfilled.split_off_mut(..count));
    workers.map(true, pieces.into_iter().zip(targets).collect(), |(piece, target)| {
        let mut filled = 0;
        for words in piece.chunk_by(|a, b| a.band() == b.band()) {
            let mut lines = [0; 8];
            words.iter().for_each(|word| lines[word.row as usize & 7] |= word.bits);
            let mut occupied = occupied_bytes(lines.iter().fold(0, |all, line| all | line));
            let ((row, index), squares) = (words[0].band(), transpose_bytes(lines));
            while occupied != 0 {
                let byte = occupied.trailing_zeros() / 8;
                target[filled] =
                    Block { row, col: 8 * index + i64::from(byte), bits: squares[byte as usize] };
                (filled, occupied) = (filled + 1, occupied & (occupied - 1));
            }
        }
    });
    Ok(blocks)
}

/// 1 in each byte that is not 0.
#[inline]
fn occupied_bytes(bits: u64) -> u64 {
    const LOW_BITS: u64 = 0x7f * EACH_BYTE;
    (((bits & LOW_BITS) + LOW_BITS) | bits) >> 7 & EACH_BYTE
}

/// The bitmap holds all the words, and its left edge is a multiple of 64.
fn drain_into(bitmap: &mut Bitmap, words: &mut Vec<Word>) {
    let (stride, rect) = (bitmap.words_per_row(), bitmap.rect());
    let (top, left) = (rect.top as i64, (rect.left >> 6) as i64);
    let target = bitmap.words_mut();
    for word in words.drain(..) {
        target[(word.row - top) as usize * stride + (word.index - left) as usize] |= word.bits;
    }
}
