//! Alan Hensel's letters, which name the ways in which so many live neighbours can lie, turned or reflected.

use super::table::{CENTRE, Neighbourhood, Table, turning};
use crate::geometry::Symmetry;

const NW: Neighbourhood = 1;
const N: Neighbourhood = 1 << 1;
const NE: Neighbourhood = 1 << 2;
const W: Neighbourhood = 1 << 3;
const E: Neighbourhood = 1 << 5;
const SW: Neighbourhood = 1 << 6;
const S: Neighbourhood = 1 << 7;
const SE: Neighbourhood = 1 << 8;

/// For each count up to 4, an example of each letter, in alphabetical order.
const EXAMPLES: [&[(char, Neighbourhood)]; 5] = [
    &[],
    &[('c', NE), ('e', N)],
    &[('a', N | NE), ('c', NE | SE), ('e', N | E), ('i', N | S), ('k', N | SE), ('n', NE | SW)],
    &[
        ('a', N | NE | E),
        ('c', NE | SE | SW),
        ('e', N | E | S),
        ('i', NW | N | NE),
        ('j', N | NE | W),
        ('k', N | E | SW),
        ('n', N | NE | SE),
        ('q', N | NE | SW),
        ('r', N | NE | S),
        ('y', N | SE | SW),
    ],
    &[
        ('a', N | NE | E | SE),
        ('c', NW | NE | SE | SW),
        ('e', N | E | S | W),
        ('i', N | NE | SE | S),
        ('j', N | NE | S | W),
        ('k', N | NE | SE | W),
        ('n', NW | N | NE | SE),
        ('q', N | NE | E | SW),
        ('r', N | NE | E | S),
        ('t', NW | N | NE | S),
        ('w', N | NE | SW | W),
        ('y', N | NE | SE | SW),
        ('z', N | NE | S | SW),
    ],
];

/// The letters of a count up to 8, each with an example. Above 4 a letter tells how the dead neighbours lie.
pub(super) fn letters(count: u32) -> impl Iterator<Item = (char, Neighbourhood)> + Clone {
    let flipped = if count > 4 { (Table::LEN - 1) ^ CENTRE } else { 0 };
    EXAMPLES[count.min(8 - count) as usize].iter().map(move |&(letter, cells)| (letter, cells ^ flipped))
}

/// All the neighbourhoods that have the letter of this one, some more than once.
pub(super) fn alike(cells: Neighbourhood) -> impl Iterator<Item = Neighbourhood> {
    Symmetry::all().map(move |symmetry| turning(symmetry)(cells))
}
