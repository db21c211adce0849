//! A board's two symbols, and which of them is alive.

use crate::error::Remedy;
use crate::text::quoted;
use crate::{Error, Result};

const ALIVE: [&str; 5] = ["#", "x", "o", "*", "1"];
const DEAD: [&str; 5] = [".", "-", "_", "0", ""];
/// Of one symbol, such as `1`, `1.0` and `1e0`. Further ones are not remembered.
const MAX_SPELLINGS: usize = 8;

/// The value of a number that is 0 or 1, such as `1.0e+00` or `0,0`.
pub(super) fn bit(cell: &[u8]) -> Option<bool> {
    let text = str::from_utf8(cell).ok().filter(|text| text.len() < 64)?;
    let value: f64 = text.replace(',', ".").parse().ok()?;
    (value == 0.0 || value == 1.0).then_some(value == 1.0)
}

/// The same for every spelling of a symbol. It is empty for a blank.
pub(super) fn name(cell: &[u8]) -> String {
    match bit(cell) {
        Some(bit) => u8::from(bit).to_string(),
        None => String::from_utf8_lossy(cell).trim().replace('\u{fe0f}', "").to_lowercase(),
    }
}

/// Whether the symbol of this name has a meaning of its own.
pub(super) fn is_usual(name: &str) -> bool {
    ALIVE.contains(&name) || DEAD.contains(&name)
}

/// Whether a string in a list is a whole row, as in `["..#", "#.."]`, and not one cell.
pub(super) fn is_row(text: &[u8]) -> bool {
    let is_number = text.contains(&b'.') && matches!(text, [b'0' | b'1', b'.', b'0', ..]);
    text.len() > 1 && !is_number && text.iter().all(|byte| b"#xXoO*1.-_0".contains(byte))
}

fn shown(cell: &[u8]) -> String {
    if name(cell).is_empty() { "a blank".into() } else { quoted(cell) }
}

pub(super) struct Symbols {
    /// The name of the live one, if the caller gives it.
    alive: Option<String>,
    /// Set where the two are the cases of one letter.
    keeps_case: bool,
    /// The first spelling of each that has been met, its name, and its line.
    met: Vec<(Vec<u8>, String, u64)>,
    /// Whether each spelling that has been met is alive, with a table for those of one byte.
    spellings: Vec<(Vec<u8>, bool)>,
    by_byte: [Option<bool>; 256],
}

impl Symbols {
    pub fn new(alive: Option<&str>, keeps_case: bool) -> Self {
        let mut symbols =
            Self { alive: None, keeps_case, met: Vec::new(), spellings: Vec::new(), by_byte: [None; 256] };
        symbols.alive = alive.map(|alive| symbols.name(alive.as_bytes()));
        symbols
    }

    fn name(&self, cell: &[u8]) -> String {
        if self.keeps_case { String::from_utf8_lossy(cell).into() } else { name(cell) }
    }

    /// The names of those that have been met, as [`name`] gives them.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.met.iter().map(|met| name(&met.0))
    }

    /// Whether a cell is alive, if it is spelt as an earlier one was.
    #[inline]
    pub fn recall(&self, cell: &[u8]) -> Option<bool> {
        match cell {
            [byte] => self.by_byte[usize::from(*byte)],
            _ => self.spellings.iter().find(|known| known.0 == cell).map(|known| known.1),
        }
    }

    /// Whether a cell on this line is alive.
    pub fn learn(&mut self, cell: &[u8], line: u64) -> Result<bool> {
        let name = self.name(cell);
        let is_alive = self.is_alive(&name);
        if self.met.iter().all(|met| met.1 != name) {
            if let [first, second] = &self.met[..] {
                let [first, second, third] = [&first.0[..], &second.0, cell].map(shown);
                let message = format!("expected {first} or {second}, found a third symbol, {third}");
                return Err(Error::input(message).at_line(line));
            }
            self.met.push((cell.into(), name, line));
            if self.met.len() == 2 {
                self.check()?;
            }
        }
        match cell {
            [byte] => self.by_byte[usize::from(*byte)] = Some(is_alive),
            _ if self.spellings.len() < 2 * MAX_SPELLINGS => self.spellings.push((cell.into(), is_alive)),
            _ => {}
        }
        Ok(is_alive)
    }

    fn is_alive(&self, name: &str) -> bool {
        self.alive.as_ref().map_or_else(|| ALIVE.contains(&name), |alive| alive == name)
    }

    /// Fails unless the meaning of each symbol that has been met is clear.
    pub fn check(&self) -> Result<()> {
        let Some(last) = self.met.last() else { return Ok(()) };
        let are_alike = self.met.len() == 2 && self.is_alive(&self.met[0].1) == self.is_alive(&last.1);
        let cells: Vec<_> = self.met.iter().map(|met| &met.0[..]).collect();
        let error = match &self.alive {
            Some(alive) if are_alike => Error::input(format!(
                "the live symbol is given as {}, but the cells are {}",
                shown(alive.as_bytes()),
                listed(&cells)
            )),
            None if are_alike || self.met.iter().any(|met| !is_usual(&met.1)) => unclear(&cells),
            _ => return Ok(()),
        };
        Err(error.at_line(last.2))
    }
}

fn listed(cells: &[&[u8]]) -> String {
    cells.iter().map(|cell| shown(cell)).collect::<Vec<_>>().join(" and ")
}

/// The error for a picture in these symbols.
pub(crate) fn unclear(cells: &[&[u8]]) -> Error {
    let message = format!("the cells are {}, and it is not clear what is alive", listed(cells));
    Error::input(message).with_remedy(Remedy::NameAlive)
}
