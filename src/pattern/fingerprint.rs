//! A short name for a set of cells. It is stored in checkpoints, so it never changes.
//!
//! It is the sum of xʳᵒʷ · yᶜᵒˡ over the live cells, modulo each of two primes. A sum does not depend on
//! the pattern's form, takes one pass over the nodes of a tree, and adds up over disjoint parts.

use std::ops::Add;

use super::rows::WORDS_PER_PART;
use super::{Block, Node, Pattern, Rows, Tree};
use crate::sys::Workers;

/// For each prime 2⁶⁴ − `gap`: `gap`, and the primitive roots x and y.
const FIELDS: [(u64, [u64; 2]); 2] = [
    (59, [0x7f16_bc52_4f84_340d, 0x51f3_977a_9c22_cfed]),
    (83, [0xd1ff_3a68_1e85_cfd7, 0x7d20_78e3_5d27_e510]),
];
/// Bytes of a pattern that repay starting threads.
const MIN_SHARED_BYTES: u128 = 1 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fingerprint(pub [u64; 2]);

/// Of the union of disjoint sets.
impl Add for Fingerprint {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self([0, 1].map(|i| Prime(FIELDS[i].0).reduce(u128::from(self.0[i]) + u128::from(other.0[i]))))
    }
}

impl Pattern {
    pub fn fingerprint(&self, workers: &Workers) -> Fingerprint {
        let is_large = matches!(self, Self::Soup(soup) if soup.rect().area() / 8 > MIN_SHARED_BYTES);
        let sums =
            workers.map(is_large || self.bytes() > MIN_SHARED_BYTES, FIELDS.to_vec(), |(gap, roots)| {
                let weights = Weights::new(Prime(gap), roots);
                match self {
                    Self::Blocks(blocks) => weights.of_blocks(blocks),
                    Self::Bitmap(bitmap) => weights.of_rows(bitmap),
                    Self::Tree(tree) => weights.of_tree(tree),
                    Self::Soup(soup) => weights.of_rows(soup),
                }
            });
        Fingerprint([sums[0], sums[1]])
    }
}

/// 2⁶⁴ less this small number.
#[derive(Clone, Copy)]
struct Prime(u64);

impl Prime {
    #[inline]
    fn reduce(self, number: u128) -> u64 {
        let fold = |number: u128| (number >> 64) * u128::from(self.0) + u128::from(number as u64);
        let (folded, prime) = (fold(fold(number)), u128::from(self.0.wrapping_neg()));
        (if folded >= prime { folded - prime } else { folded }) as u64
    }

    #[inline]
    fn times(self, a: u64, b: u64) -> u64 {
        self.reduce(u128::from(a) * u128::from(b))
    }
}

/// A number for each value of each byte of a word.
type ByteTable = Vec<[u64; 256]>;

struct Weights {
    prime: Prime,
    /// Of x and of y, by the bytes of the exponent.
    powers: [ByteTable; 2],
}

impl Weights {
    fn new(prime: Prime, roots: [u64; 2]) -> Self {
        let table = |mut base: u64| {
            let mut table = vec![[1; 256]; 8];
            for powers in &mut table {
                (1..256).for_each(|i| powers[i] = prime.times(powers[i - 1], base));
                base = prime.times(powers[255], base);
            }
            table
        };
        Self { prime, powers: roots.map(table) }
    }

    #[inline]
    fn power(&self, axis: usize, exponent: i128) -> u64 {
        let order = || i128::from(self.prime.0.wrapping_neg() - 1);
        let exponent = u64::try_from(exponent).unwrap_or_else(|_| exponent.rem_euclid(order()) as u64);
        let bytes = &exponent.to_le_bytes()[..(exponent | 1).ilog2() as usize / 8 + 1];
        let factors = bytes.iter().zip(&self.powers[axis]).map(|(&byte, powers)| powers[usize::from(byte)]);
        factors.reduce(|a, b| self.prime.times(a, b)).unwrap_or(1)
    }

    #[inline]
    fn moved(&self, sum: u64, rows: i128, cols: i128) -> u64 {
        self.prime.times(sum, self.prime.times(self.power(0, rows), self.power(1, cols)))
    }

    /// Gives the sum over the bits of a word, whose byte `i` starts at the cell `place(i)`.
    fn of_word(&self, place: fn(i128) -> (i128, i128)) -> impl Fn(u64) -> u64 {
        let mut table: ByteTable = vec![[0; 256]; 8];
        for ((row, col), sums) in (0..).map(place).zip(&mut table) {
            let cells: [u64; 8] = std::array::from_fn(|bit| self.moved(1, row, col + bit as i128));
            for byte in 1..256usize {
                let (rest, lowest) = (sums[byte & (byte - 1)], cells[byte.trailing_zeros() as usize]);
                sums[byte] = self.prime.reduce(u128::from(rest) + u128::from(lowest));
            }
        }
        move |word| {
            let terms = word.to_le_bytes().into_iter().zip(&table[..8]);
            self.prime.reduce(terms.map(|(byte, sums)| u128::from(sums[usize::from(byte)])).sum())
        }
    }

    fn sum(&self, terms: impl Iterator<Item = u64>) -> u64 {
        self.prime.reduce(terms.map(u128::from).sum())
    }

    fn of_blocks(&self, blocks: &[Block]) -> u64 {
        let of_square = self.of_word(|line| (line, 0));
        self.sum(blocks.iter().map(|b| self.moved(of_square(b.bits), b.rect().top, b.rect().left)))
    }

    fn of_rows(&self, source: &impl Rows) -> u64 {
        let (of_word, corner) = (self.of_word(|byte| (0, 8 * byte)), source.rect());
        let (mut words, len) = (Vec::new(), source.words_per_row().min(WORDS_PER_PART));
        let starts: Vec<u64> = (0..len).map(|index| self.power(1, 64 * index as i128)).collect();
        let mut total = 0;
        for index in 0..source.height() {
            source.for_each_part(index, &mut words, &mut |first, words| {
                let terms =
                    words.iter().zip(&starts).map(|(&word, &start)| self.prime.times(of_word(word), start));
                let part =
                    self.moved(self.sum(terms), corner.top + index as i128, corner.left + 64 * first as i128);
                total = self.sum([total, part].into_iter());
            });
        }
        total
    }

    fn of_tree(&self, tree: &Tree) -> u64 {
        let of_square = self.of_word(|line| (line, 0));
        let quarters = |level: u32| [0, 1, 2, 3].map(|i| self.moved(1, (i / 2) << level, (i % 2) << level));
        let corners: Vec<[u64; 4]> = (0..tree.level()).map(quarters).collect();
        // Each node's sum from its own corner, and its level.
        let mut sums: Vec<(u64, u32)> = Vec::with_capacity(tree.nodes().len());
        for node in tree.nodes() {
            sums.push(match *node {
                Node::Leaf(bits) => (of_square(bits), Tree::LEAF_LEVEL),
                Node::Branch(ids) => {
                    let children = ids.map(|id| sums[id as usize]);
                    let level = children.iter().map(|child| child.1).fold(0, u32::max);
                    // A node above the root's level is not part of the pattern.
                    let terms = corners.get(level as usize).into_iter().flatten().zip(children);
                    (self.sum(terms.map(|(&corner, child)| self.prime.times(corner, child.0))), level + 1)
                }
            });
        }
        self.moved(sums[tree.root() as usize].0, tree.rect().top, tree.rect().left)
    }
}
