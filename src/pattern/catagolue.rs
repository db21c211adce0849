//! The soups of Catagolue, the online census. `docs/search.md` specifies them.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::text::unknown_name;
use crate::{Error, Result};

const SIDE: usize = 16;
/// A word for each row, with the left column in its lowest bit.
type Square = [u16; SIDE];

/// How the 256 random bits of a Catagolue soup are laid out.
///
/// It is parsed from Catagolue's name, in either letter case. The default is `C1`, a square of side 16.
///
/// ```
/// use lifewarp::SoupSymmetry;
///
/// assert_eq!("d4_+1".parse::<SoupSymmetry>()?.to_string(), "D4_+1");
/// # Ok::<(), lifewarp::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SoupSymmetry(usize);

/// What is made of the square before it is flipped.
#[derive(Clone, Copy)]
enum Form {
    Plain,
    Transposed,
    /// Transposed, unless the seed starts with `l_`.
    ByPrefix,
    /// The triangle above the main diagonal, and its mirror image.
    Upper,
    Lower,
}

/// A copy of the square: its form, whether its rows and its columns are reversed, and its corner.
type Stamp = (Form, [bool; 2], [usize; 2]);

enum Layout {
    Copies(&'static [Stamp]),
    /// The bits in order, in so many rows.
    Rows(usize),
}

const LAYOUTS: [(&str, Layout); 20] = {
    use Form::{ByPrefix, Lower, Plain, Transposed, Upper};
    use Layout::{Copies, Rows};
    const KEPT: [bool; 2] = [false, false];
    const UP: [bool; 2] = [true, false];
    const LEFT: [bool; 2] = [false, true];
    const BOTH: [bool; 2] = [true, true];
    /// Around a centre. The two forms are those of the main diagonal's quarters and of the others.
    const fn quarters([main, other]: [Form; 2], [row, col]: [usize; 2]) -> [Stamp; 4] {
        [(main, BOTH, [0, 0]), (other, UP, [0, col]), (other, LEFT, [row, 0]), (main, KEPT, [row, col])]
    }
    [
        ("C1", Rows(16)),
        ("C2_1", Copies(&[(Plain, BOTH, [0, 0]), (Plain, KEPT, [15, 15])])),
        ("C2_2", Copies(&[(ByPrefix, BOTH, [0, 0]), (ByPrefix, KEPT, [15, 16])])),
        ("C2_4", Copies(&[(Plain, BOTH, [0, 0]), (Plain, KEPT, [16, 16])])),
        ("C4_1", Copies(&quarters([Plain, Transposed], [15, 15]))),
        ("C4_4", Copies(&quarters([Plain, Transposed], [16, 16]))),
        ("D2_+1", Copies(&[(Plain, UP, [0, 0]), (Plain, KEPT, [15, 0])])),
        ("D2_+2", Copies(&[(Plain, UP, [0, 0]), (Plain, KEPT, [16, 0])])),
        ("D2_x", Copies(&[(Upper, KEPT, [0, 0])])),
        ("D4_+1", Copies(&quarters([Plain, Plain], [15, 15]))),
        ("D4_+2", Copies(&quarters([Plain, Plain], [15, 16]))),
        ("D4_+4", Copies(&quarters([Plain, Plain], [16, 16]))),
        ("D4_x1", Copies(&quarters([Upper, Lower], [15, 15]))),
        ("D4_x4", Copies(&quarters([Upper, Lower], [16, 16]))),
        ("D8_1", Copies(&quarters([Upper, Upper], [15, 15]))),
        ("D8_4", Copies(&quarters([Upper, Upper], [16, 16]))),
        ("8x32", Rows(8)),
        ("4x64", Rows(4)),
        ("2x128", Rows(2)),
        ("1x256", Rows(1)),
    ]
};

impl FromStr for SoupSymmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names = LAYOUTS.map(|entry| entry.0);
        let index = names.iter().position(|own| own.eq_ignore_ascii_case(name.trim()));
        index.map(Self).ok_or_else(|| unknown_name("a symmetry", &names, name))
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(LAYOUTS[self.0].0)
    }
}

impl fmt::Debug for SoupSymmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl SoupSymmetry {
    /// Rows and columns that hold its soups.
    pub(crate) fn size(self) -> [usize; 2] {
        match LAYOUTS[self.0].1 {
            Layout::Rows(rows) => [rows, SIDE * SIDE / rows],
            Layout::Copies(copies) => copies[copies.len() - 1].2.map(|edge| edge + SIDE),
        }
    }

    /// Gives `band` the soup of the seed that these texts make, in upright bands of up to 32 columns: the first column of each,
    /// and a word for each row.
    pub(crate) fn lay_out(self, seed: [&str; 2], mut band: impl FnMut(usize, &[u64])) {
        let digest = Sha256::new().chain_update(seed[0]).chain_update(seed[1]).finalize();
        let square: Square = std::array::from_fn(|row| {
            u16::from_be_bytes([digest[2 * row], digest[2 * row + 1]]).reverse_bits()
        });
        let mut rows = [0; 2 * SIDE];
        match LAYOUTS[self.0].1 {
            Layout::Rows(height) => {
                for first in 0..SIDE / height {
                    (0..height).for_each(|row| rows[row] = square[row * SIDE / height + first].into());
                    band(first * SIDE, &rows[..height]);
                }
            }
            Layout::Copies(copies) => {
                let turned = transposed(&square);
                for &(form, [flips_rows, flips_cols], [top, left]) in copies {
                    for row in 0..SIDE {
                        let above = u16::MAX << row;
                        let cells = match form {
                            Form::Plain => square[row],
                            Form::ByPrefix if seed[0].starts_with("l_") => square[row],
                            Form::Transposed | Form::ByPrefix => turned[row],
                            Form::Upper => square[row] & above | turned[row] & !above,
                            Form::Lower => turned[row] & above | square[row] & !above,
                        };
                        let cells = if flips_cols { cells.reverse_bits() } else { cells };
                        rows[top + if flips_rows { SIDE - 1 - row } else { row }] |= u64::from(cells) << left;
                    }
                }
                band(0, &rows[..self.size()[0]]);
            }
        }
    }
}

fn transposed(square: &Square) -> Square {
    std::array::from_fn(|col| (0..SIDE).fold(0, |cells, row| cells | (square[row] >> col & 1) << row))
}
