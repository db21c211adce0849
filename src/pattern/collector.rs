//! Gathers cells, in any order, into a pattern.

use super::bitmap::transpose_bytes;
use super::{Bitmap, Block, Blocks, Pattern, Rows};
use crate::memory::{Claim, Memory};
use crate::rect::Rect;
use crate::workers::Workers;
use crate::{Grid, Result};

const WHAT: &str = "the pattern";
/// How many words wait to be moved into a bitmap.
const STAGED_WORDS: usize = 2048;

/// The cells of `row` from column `64 * index`.
#[derive(Clone, Copy)]
struct Word {
    row: i64,
    index: i64,
    bits: u64,
}

/// Memory follows the cells given. Neighbours in a row that arrive one after another share a word.
pub(crate) struct Collector<'a> {
    words: Vec<Word>,
    /// Holds every cell, if that is known.
    frame: Option<Rect>,
    /// The frame's bitmap, once enough cells have come to justify it.
    dense: Option<(Bitmap, Claim<'a>)>,
    memory: &'a Memory,
    claim: Claim<'a>,
}

impl<'a> Collector<'a> {
    pub fn new(memory: &'a Memory) -> Result<Self> {
        Ok(Self { words: Vec::new(), frame: None, dense: None, memory, claim: memory.claim(WHAT, 0)? })
    }

    /// For cells that all lie in `grid`. A crowded grid then takes little more than a bit a cell.
    pub fn within(grid: Grid, memory: &'a Memory) -> Result<Self> {
        Ok(Self { frame: grid.rect(), ..Self::new(memory)? })
    }

    #[inline]
    pub fn add_cell(&mut self, row: i64, col: i64) -> Result<()> {
        self.add_word(row, col >> 6, 1 << (col & 63))
    }

    /// Adds columns `first..=last`.
    pub fn add_run(&mut self, row: i64, first: i64, last: i64) -> Result<()> {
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
        if self.drain_if_dense()? && more <= self.words.capacity() as u128 {
            return Ok(());
        }
        let more = more.max(self.words.len() as u128 / 2 + 16);
        self.claim.resize((self.words.len() as u128 + more) * size_of::<Word>() as u128)?;
        let refused = |_| self.memory.exceeded(WHAT, more * size_of::<Word>() as u128);
        self.words.try_reserve_exact(more as usize).map_err(refused)
    }

    /// Moves the words into the frame's bitmap, if there is one or they take an eighth as much memory.
    fn drain_if_dense(&mut self) -> Result<bool> {
        let listed = size_of_val(&self.words[..]) as u128;
        if self.dense.is_none()
            && self.words.len() >= STAGED_WORDS
            && let Some(frame) = self.frame.filter(|&frame| Bitmap::bytes_for(frame) <= 8 * listed)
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
        let rect_of = |word: &Word| Rect::at(word.row.into(), i128::from(word.index) * 64, 1, 64);
        let Some(rect) = self.words.iter().map(rect_of).reduce(Rect::union) else {
            return Ok(Pattern::default());
        };
        if Bitmap::bytes_for(rect) <= size_of_val(&self.words[..]) as u128 / 2 {
            let mut bitmap = Bitmap::empty(rect, self.memory)?;
            drain_into(&mut bitmap, &mut self.words);
            return Ok(Pattern::Bitmap(bitmap));
        }
        let square = |word: &Word| (word.row >> 3, word.index);
        workers.sort_by_key(&mut self.words, square);
        let squares = self.words.chunk_by(|a, b| square(a) == square(b));
        let columns = |words: &[Word]| words.iter().fold(0, |all, word| all | word.bits).to_le_bytes();
        let count: usize =
            squares.clone().map(|words| columns(words).iter().filter(|&&b| b != 0).count()).sum();
        self.memory.check(WHAT, (count * size_of::<Block>()) as u128)?;
        let mut blocks = Vec::with_capacity(count);
        for words in squares {
            let mut lines = [0; 8];
            words.iter().for_each(|word| lines[word.row as usize & 7] |= word.bits);
            let (row, index) = square(&words[0]);
            let found = (8 * index..).zip(transpose_bytes(lines)).filter(|found| found.1 != 0);
            blocks.extend(found.map(|(col, bits)| Block { row, col, bits }));
        }
        Ok(Pattern::Blocks(Blocks::new(blocks, workers)))
    }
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
