//! Parses a line of two plain numbers, eight digits at a time.

pub(super) const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
pub(super) const ZEROS: u64 = b'0' as u64 * EACH_BYTE;
/// The fast paths look this far ahead without further checks.
pub(super) const WINDOW: usize = 64;

#[inline(always)]
pub(super) fn word_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|i| bytes[at..at + 8][i]))
}

/// The top bit of the lowest byte above 9, and perhaps of later bytes.
#[inline(always)]
fn above_nine(bytes: u64) -> u64 {
    (bytes.wrapping_add(0x76 * EACH_BYTE) | bytes) & (0x80 * EACH_BYTE)
}

/// The number whose eight digits are these bytes, the lowest byte first.
#[inline(always)]
fn value_of(digits: u64) -> u64 {
    let twos = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The value and length of the digits, if any, that start the eight bytes from `at`.
#[inline(always)]
fn eight_at(window: &[u8; WINDOW], at: usize) -> (u64, usize) {
    let digits = word_at(window, at) ^ ZEROS;
    let count = above_nine(digits).trailing_zeros() / 8;
    (value_of(digits.unbounded_shl(64 - 8 * count)), count as usize)
}

/// An optional minus sign and 1 to 16 digits from `at`: their value, the digits' count and their end.
#[inline(always)]
fn number_at(window: &[u8; WINDOW], at: usize) -> Option<(i64, usize, usize)> {
    const TENS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    let (sign, at) = match window[at] {
        b'-' => negative(at),
        _ => (1, at),
    };
    let (size, count) = match eight_at(window, at) {
        (_, 0) => return None,
        (high, 8) => {
            let (low, count) = eight_at(window, at + 8);
            (high * TENS[count] + low, 8 + count)
        }
        short => short,
    };
    Some((sign * size as i64, count, at + count))
}

/// Being cold keeps the sign a branch, which the next load need not wait for.
#[cold]
fn negative(at: usize) -> (i64, usize) {
    (-1, at + 1)
}

/// Two numbers with a space, a tab or a comma between them, and nothing else.
#[derive(Clone, Copy)]
pub(super) struct PlainLine {
    pub pair: (i64, i64),
    /// With the line ending.
    pub length: usize,
    /// Where the second number's digits are.
    pub digits_end: usize,
    pub digits: usize,
}

impl PlainLine {
    #[inline(always)]
    pub fn parse(window: &[u8; WINDOW]) -> Option<Self> {
        let (first, _, end) = number_at(window, 0)?;
        let (second, digits, digits_end) = match window[end..] {
            [b' ' | b'\t', ..] => number_at(window, end + 1)?,
            [b',', next, ..] => number_at(window, end + 1 + usize::from(next == b' '))?,
            _ => return None,
        };
        let length = match window[digits_end..] {
            [b'\n', ..] => digits_end + 1,
            [b'\r', b'\n', ..] => digits_end + 2,
            _ => return None,
        };
        Some(Self { pair: (first, second), length, digits_end, digits })
    }
}
