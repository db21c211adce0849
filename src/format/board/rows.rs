//! Follows a board from its title and size, through its rows, to what comes after.

use super::split::{Layout, trimmed};
use super::survey::{Drawing, Row, is_remark};
use super::symbols::Symbols;
use crate::error::Remedy;
use crate::format::items::Item;
use crate::text::count;
use crate::{Error, Result};

/// Fewer consecutive numbers above a board could be a row with a slip in it.
const MIN_COLUMN_LABELS: usize = 4;

pub(super) struct Rows {
    drawing: Drawing,
    symbols: Symbols,
    /// The numbers above the board, and the line of the last.
    size: (Vec<u128>, u64),
    pub count: u64,
    /// The line of the first row, and the line and depth of the last.
    pub first_line: u64,
    last: (u64, i64),
    /// The cells of the last row, 64 to a word.
    pub words: Vec<u64>,
    /// The blank lines since the last row.
    blanks: u64,
    /// The first blank line between rows, how many rows come before each gap, and whether that is always as many.
    gaps: Option<(u64, u64, bool)>,
    rows_since_gap: u64,
    /// Whether the rows could be a sorted list of cells.
    pub may_be_pairs: bool,
    pub has_ended: bool,
    /// Each with its line.
    pub warnings: Vec<(u64, String)>,
}

impl Rows {
    pub fn new(drawing: Drawing, alive: Option<&str>) -> Self {
        Self {
            symbols: Symbols::new(alive, alive.is_some() && drawing.is_one_letter),
            may_be_pairs: drawing.width == 2
                && drawing.layout == Layout::Apart
                && alive.is_none()
                && drawing.is_numeric(),
            drawing,
            size: (Vec::new(), 0),
            count: 0,
            first_line: 0,
            last: (0, 0),
            words: Vec::new(),
            blanks: 0,
            gaps: None,
            rows_since_gap: 0,
            has_ended: false,
            warnings: Vec::new(),
        }
    }

    /// Goes on after so many rows of `.`.
    pub fn after_dots(count: u64, width: usize) -> Result<Self> {
        let names = vec![".".into()];
        let drawing = Drawing { layout: Layout::SideBySide, width, names, is_one_letter: false, rows: 0 };
        let mut rows = Self { count, rows_since_gap: count, ..Self::new(drawing, None) };
        rows.symbols.learn(b".", 1).map(|_| rows)
    }

    pub fn width(&self) -> usize {
        self.drawing.width
    }

    /// Whether the rows are drawn as in Golly's plaintext.
    pub fn is_plaintext(&self) -> bool {
        let mut names = self.symbols.names();
        let is_plain = self.drawing.layout == Layout::SideBySide && !self.has_size() && self.last.1 == 0;
        is_plain && names.all(|name| ".ox*".contains(&name)) && self.symbols.names().any(|name| name != ".")
    }

    pub fn has_size(&self) -> bool {
        !self.size.0.is_empty()
    }

    /// Returns whether the item is a row, whose cells are then in `words`.
    pub fn take(&mut self, item: &Item) -> Result<bool> {
        let has_blanks = self.drawing.layout == Layout::WithBlanks;
        if trimmed(&item.text).is_empty() && (!has_blanks || item.text.is_empty()) {
            self.blanks += 1;
            return Ok(false);
        }
        if self.count == 0 && self.take_heading(item)? {
            return Ok(false);
        }
        let is_another = self.is_complete() || self.count > 0 && item.least_depth < self.last.1 - 1;
        if is_another || !self.recall(item) {
            let is_row = self.is_like_row(item);
            if !is_row && self.blanks * self.count == 0 && !self.is_complete() && self.holds_row(item) {
                let message =
                    format!("expected a row by itself, found one with words beside it: {}", item.quoted());
                return Err(item.error(message));
            }
            if !is_row && (self.count == 0 || is_remark(&item.text)) {
                return Ok(false);
            }
            let is_set_off = self.blanks > 0 || item.least_depth < self.last.1 - 1;
            if is_row && self.is_complete() && !is_set_off && self.recall(item) {
                return Err(self.wrong_size(format_args!("line {} is one more row", item.line)));
            }
            if is_another || !is_row && (is_set_off || self.row(item).width != self.width()) {
                let message = format!("ignored what follows the board's last row, from {}", item.quoted());
                self.warnings.push((item.line, message));
                self.has_ended = true;
                return Ok(false);
            }
            self.learn(item)?;
        }
        self.add(item).map(|()| true)
    }

    fn row<'a>(&self, item: &'a Item) -> Row<'a> {
        Row::new(&item.text, self.drawing.layout)
    }

    /// Takes a size, or the numbers of the columns.
    fn take_heading(&mut self, item: &Item) -> Result<bool> {
        let text = String::from_utf8_lossy(&item.text).to_lowercase();
        let words =
            text.split(|c: char| c.is_whitespace() || ",;\"x×".contains(c)).filter(|word| !word.is_empty());
        let number =
            |word: &str| count(word.as_bytes()).ok().filter(|_| !word.starts_with('0') || word == "0");
        let Some(numbers) = words.map(number).collect::<Option<Vec<_>>>() else { return Ok(false) };
        let (row, width) = (self.row(item), self.width() as u128);
        let is_labels = numbers.len() == self.width().max(MIN_COLUMN_LABELS)
            && numbers[0] <= 1
            && numbers.is_sorted_by(|a, b| a.checked_add(1) == Some(*b));
        let has_shape = Layout::of(&item.text) == self.drawing.layout && row.width == self.width();
        let is_row = (has_shape || self.drawing.layout == Layout::WithBlanks)
            && row.is_made_of(&self.drawing.names)
            && !(row.names.contains_key("2")
                && width == 2
                && self.drawing.names.iter().any(|name| name == "0"));
        if is_labels || is_row || numbers.is_empty() || numbers.contains(&0) && self.is_like_row(item) {
            return Ok(is_labels);
        }
        self.size.0.extend(numbers);
        self.size.1 = item.line;
        if self.size.0.len() > 2 {
            let found = item.quoted();
            return Err(
                item.error(format!("expected the board's rows and columns, or its first row, found {found}"))
            );
        }
        Ok(true)
    }

    /// The rows that the size gives. Either side may come first, since the board shows which is which.
    fn declared_rows(&self) -> Option<u128> {
        let width = self.width() as u128;
        match self.size.0[..] {
            [rows] => Some(rows),
            [rows, cols] | [cols, rows] if cols == width => Some(rows),
            _ => None,
        }
    }

    fn is_complete(&self) -> bool {
        self.count > 0 && self.declared_rows() == Some(self.count.into())
    }

    fn wrong_size(&self, found: std::fmt::Arguments) -> Error {
        let size: Vec<_> = self.size.0.iter().map(u128::to_string).collect();
        Error::input(format!("the board's size is given as {}, but {found}", size.join("x")))
            .at_line(self.size.1)
    }

    /// Whether it is meant as a row, be it a sound one or not.
    fn is_like_row(&self, item: &Item) -> bool {
        let mut names = self.drawing.names.clone();
        names.extend(self.symbols.names().filter(|name| !self.drawing.names.contains(name)));
        let is_mostly_ours = |row: &Row| {
            2 * row.names.iter().filter(|name| names.contains(name.0)).map(|name| name.1).sum::<usize>()
                > row.width
        };
        let row = self.row(item);
        if self.drawing.layout == Layout::WithBlanks {
            return row.is_made_of(&names) || !is_remark(&item.text) && is_mostly_ours(&row);
        }
        let new_names = row.names.keys().filter(|name| !names.contains(name)).count();
        let has_room = names.len() + new_names <= 2;
        let is_drawn = row.names.len() <= 2 && row.names.keys().all(|name| name.chars().count() == 1);
        is_mostly_ours(&row)
            || is_mostly_ours(&Row::new(&item.text, Layout::of(&item.text)))
            || row.width == self.width() && (has_room || is_drawn && !is_remark(&item.text))
    }

    /// Whether one of its words is a row. A title may be set off by a run of one symbol.
    fn holds_row(&self, item: &Item) -> bool {
        let words = item.text.split(|byte| b" \t\"':=".contains(byte));
        let mut rows = words.map(|word| Row::new(word, Layout::SideBySide));
        self.drawing.layout == Layout::SideBySide
            && self.width() > 2
            && rows.any(|row| {
                let is_ornament = self.count == 0 && row.names.len() == 1 && !row.names.contains_key(".");
                row.width == self.width() && row.is_made_of(&self.drawing.names) && !is_ornament
            })
    }

    /// Reads a row whose spellings have all been met, which nearly all are.
    fn recall(&mut self, item: &Item) -> bool {
        let symbols = &self.symbols;
        let cells = self.drawing.layout.cells(&item.text).map(|cell| symbols.recall(cell).ok_or(()));
        pack(cells, &mut self.words) == Ok(self.drawing.width)
    }

    fn learn(&mut self, item: &Item) -> Result<()> {
        let symbols = &mut self.symbols;
        let cells = self.drawing.layout.cells(&item.text);
        let cells = cells.map(|cell| symbols.recall(cell).map_or_else(|| symbols.learn(cell, item.line), Ok));
        let (found, width) = (pack(cells, &mut self.words)?, self.drawing.width);
        match self.drawing.layout {
            Layout::WithBlanks => self.drawing.width = width.max(found),
            _ if found == width => {}
            _ => {
                let message = format!("expected a row of {width} cells, found {found} in {}", item.quoted());
                return Err(item.error(message).with_hint("a board is a full rectangle"));
            }
        }
        Ok(())
    }

    fn add(&mut self, item: &Item) -> Result<()> {
        if item.is_tuple && item.depth > 1 && self.may_be_pairs {
            return Err(item
                .error("expected a board, found a list of pairs")
                .with_remedy(Remedy::ReadAsPairs));
        }
        if self.width() == 1 && self.count > 0 && self.last.0 == item.line && item.depth < 2 {
            return Err(item.error("expected one row on this line, found cells in brackets of their own"));
        }
        if self.count == 0 {
            self.first_line = item.line;
        } else if self.drawing.layout == Layout::WithBlanks {
            self.count += self.blanks;
        } else if self.blanks > 0 {
            let gaps = self.gaps.get_or_insert((item.line - self.blanks, self.rows_since_gap, true));
            gaps.2 &= gaps.1 == std::mem::take(&mut self.rows_since_gap);
        }
        if self.may_be_pairs {
            // Sorted pairs of 0 and 1 have only these places.
            let rank = self.words[0].reverse_bits() >> 62;
            let is_csv = item.depth == 0 && item.text.contains(&b',');
            self.may_be_pairs = !is_csv && rank.wrapping_sub(self.count) <= 1;
        }
        (self.count, self.rows_since_gap) = (self.count + 1, self.rows_since_gap + 1);
        (self.blanks, self.last) = (0, (item.line, item.depth));
        Ok(())
    }

    /// Checks what only the whole board shows.
    pub fn finish(&mut self) -> Result<()> {
        self.symbols.check()?;
        if self.drawing.layout == Layout::WithBlanks
            && let [rows, cols] = self.size.0[..]
            && (self.count.into()..=u128::from(self.count + self.blanks)).contains(&rows)
            && let Ok(cols) = u32::try_from(cols)
        {
            // An editor may have cut the blanks off the ends.
            (self.count, self.drawing.width) = (rows as u64, self.width().max(cols as usize));
        }
        if self.has_size() {
            let (rows, cols) = (self.count, self.width());
            return if self.is_complete() {
                Ok(())
            } else {
                Err(self.wrong_size(format_args!("it is {rows}x{cols}")))
            };
        }
        if self.may_be_pairs && self.count >= 3 {
            let message =
                "read as a board of 0 and 1, though it could be a list of cells in the format pairs";
            self.warnings.push((self.first_line, message.into()));
        }
        match self.gaps.map(|(line, rows, are_equal)| (line, rows, are_equal && rows == self.rows_since_gap))
        {
            None | Some((_, 1, true)) => {}
            Some((line, rows, true)) => {
                let message = format!("empty lines cut the text into boards of {rows} rows each");
                return Err(Error::input(message)
                    .with_hint("keep one, or remove the empty lines")
                    .at_line(line));
            }
            // In plaintext it would be a dead row.
            Some((line, ..)) if self.drawing.layout == Layout::SideBySide => {
                self.warnings.push((line, "ignored an empty line within the board".into()));
            }
            Some(_) => {}
        }
        Ok(())
    }
}

/// Puts cells into words, and returns how many there are.
#[inline]
fn pack<E>(cells: impl Iterator<Item = Result<bool, E>>, words: &mut Vec<u64>) -> Result<usize, E> {
    words.clear();
    let (mut count, mut word) = (0, 0);
    for cell in cells {
        word |= u64::from(cell?) << (count % 64);
        count += 1;
        if count % 64 == 0 {
            words.push(std::mem::take(&mut word));
        }
    }
    words.push(word);
    Ok(count)
}
