//! Reads up to a word of cells at once. A soup's runs are so short and so irregular that a branch on each would take
//! most of the time.

/// The cells of some whole runs at the start of a text.
#[derive(Default)]
pub(super) struct ShortRuns {
    pub bytes: usize,
    pub cells: u32,
    /// The first cell is the lowest bit.
    pub bits: u64,
}

impl ShortRuns {
    /// As many as are plain `b` and `o` with their counts, and fit in a word. There may be none.
    #[inline]
    pub fn of(text: &[u8]) -> Self {
        let (mut runs, mut count) = (Self::default(), 0);
        for (index, &byte) in text.iter().enumerate() {
            let (digit, is_alive) = (u32::from(byte.wrapping_sub(b'0')), byte == b'o');
            let (is_digit, is_letter) = (digit < 10, is_alive | (byte == b'b'));
            let length = count.max(1) & u32::from(is_letter).wrapping_neg();
            count = (10 * count + digit) & u32::from(is_digit).wrapping_neg();
            // A digit must leave a count from 1 to 63.
            if !(is_letter | (count.wrapping_sub(1) < 63)) | (runs.cells + length >= 64) {
                break;
            }
            runs.bits |= ((u64::from(is_alive) << length) - u64::from(is_alive)) << runs.cells;
            runs.cells += length;
            runs.bytes = std::hint::select_unpredictable(is_letter, index + 1, runs.bytes);
        }
        runs
    }
}
