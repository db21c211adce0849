//! Finds from the start of a text how its board is drawn.
//!
//! No single line can tell: `Gen 0` and `5 6` are rows of two symbols as much as `0 1` is. So the lines vote.

use indexmap::IndexMap;

use super::split::{Layout, has_mark, trimmed};
use super::symbols::{self, is_usual};
use crate::Result;
use crate::format::fields::pair;
use crate::format::items::{Item, Items};
use crate::format::limits::{SAMPLE_BYTES, SAMPLE_LINES};
use crate::format::lines::Lines;

/// The first items of a text.
pub(super) struct Sample {
    pub items: Vec<Item>,
    /// Whether they are all.
    pub is_whole: bool,
}

impl Sample {
    /// Reads nothing away.
    pub fn of(lines: &mut Lines) -> Result<Self> {
        lines.peek(|lines| {
            let (mut reader, mut items, mut bytes) = (Items::of_symbols(symbols::is_row), Vec::new(), 0);
            while let Some(item) = reader.next(lines)? {
                items.push(item.clone());
                bytes += item.text.len();
                if items.len() >= SAMPLE_LINES || bytes >= SAMPLE_BYTES {
                    return Ok(Self { items, is_whole: false });
                }
            }
            Ok(Self { items, is_whole: true })
        })
    }
}

/// What a board's rows look like.
#[derive(Clone)]
pub(super) struct Drawing {
    pub layout: Layout,
    pub width: usize,
    /// The names of its one or two symbols.
    pub names: Vec<String>,
    /// Whether two of them are the cases of one letter, and there is no other.
    pub is_one_letter: bool,
    /// How many of the sample's items are such rows.
    pub rows: usize,
}

/// An item taken as a row.
pub(super) struct Row<'a> {
    pub width: usize,
    /// How often each spelling occurs. Counting stops at more than a row could have.
    spellings: Vec<(&'a [u8], usize)>,
    /// The same by name.
    pub names: IndexMap<String, usize>,
}

impl<'a> Row<'a> {
    pub fn new(text: &'a [u8], layout: Layout) -> Self {
        const MAX_SPELLINGS: usize = 16;
        let (mut width, mut spellings) = (0, Vec::<(&[u8], usize)>::new());
        for cell in layout.cells(text) {
            width += 1;
            match spellings.iter().position(|known| known.0 == cell) {
                Some(index) => spellings[index].1 += 1,
                None if spellings.len() < MAX_SPELLINGS => spellings.push((cell, 1)),
                None => {}
            }
        }
        let mut names = IndexMap::new();
        spellings.iter().for_each(|(cell, count)| *names.entry(symbols::name(cell)).or_default() += count);
        Self { width, spellings, names }
    }

    pub fn is_made_of(&self, names: &[String]) -> bool {
        self.names.keys().all(|name| names.contains(name))
    }
}

/// Whether it starts as comments do, or only sets text off.
pub(super) fn is_remark(text: &[u8]) -> bool {
    let text = trimmed(text);
    matches!(text, [b'#' | b'!' | b'%', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..])
        || text.iter().all(|byte| b"+-=|`~: ".contains(byte))
        // The ends of NumPy's `array([…], dtype=int8)` and of a forum's `[code]`.
        || text.starts_with(b"dtype")
        || text.eq_ignore_ascii_case(b"/code")
}

impl Drawing {
    /// `None` if no item could be a row. `alive` is the live symbol, if it is given.
    pub fn of(items: &[Item], alive: Option<&str>) -> Option<Self> {
        let alive = alive.map(|alive| symbols::name(alive.as_bytes()));
        let is_known = |name: &String| is_usual(name) || Some(name) == alive.as_ref();
        let mut texts: Vec<&[u8]> = items.iter().map(|item| &item.text[..]).collect();
        texts.retain(|text| !trimmed(text).is_empty());
        // The size above a single row would get as many votes as that.
        let has_one_row = matches!(texts[..], [size, row] | [_, size, row]
            if pair(size) == Some((1, Row::new(row, Layout::of(row)).width as i64)));
        if has_one_row {
            texts.drain(..texts.len() - 1);
        }
        let mut votes: IndexMap<_, Vec<(usize, Row)>> = IndexMap::new();
        for &text in &texts {
            let (layout, row) = (Layout::of(text), Row::new(text, Layout::of(text)));
            let weight = match row.names.keys().all(is_known) {
                _ if row.names.len() > 2 => continue,
                true if is_remark(text) => 16,
                true => 256,
                false if row.names.keys().any(is_known) && !is_remark(text) => 4,
                false => 1,
            };
            votes.entry((layout, row.width)).or_default().push((weight, row));
        }
        let weight_of = |rows: &[(usize, Row)]| rows.iter().map(|row| row.0).sum::<usize>();
        let ((layout, width), rows) = votes.into_iter().max_by_key(|(_, rows)| weight_of(rows))?;

        let mut tally = IndexMap::<&String, usize>::new();
        for (weight, row) in &rows {
            row.names.keys().for_each(|name| *tally.entry(name).or_default() += weight);
        }
        tally.sort_by(|_, a, _, b| b.cmp(a));
        // A title's words, or a size, are not the second symbol of a board that has only one.
        let is_shared =
            |name: &String| rows.iter().any(|row| row.1.names.len() == 2 && row.1.names.contains_key(name));
        let names = tally.keys().enumerate().filter(|&(rank, name)| {
            rank == 0
                || is_known(name)
                || !is_known(tally.keys()[0])
                || is_shared(name) && name.chars().count() == 1
        });
        let names: Vec<String> = names.map(|(_, &name)| name.clone()).take(2).collect();

        let rows: Vec<_> = rows.iter().map(|row| &row.1).filter(|row| row.is_made_of(&names)).collect();
        let mut spellings = rows.iter().flat_map(|row| row.spellings.iter().map(|spelling| spelling.0));
        let first = spellings.next().unwrap_or_default();
        let is_one_letter = names.len() == 1
            && names[0].starts_with(char::is_alphabetic)
            && spellings.any(|cell| cell != first);
        let drawing = Self { layout, width, names, is_one_letter, rows: rows.len() };
        Some(drawing.with_blanks(items).filter(|_| !has_one_row).unwrap_or(drawing))
    }

    pub fn is_numeric(&self) -> bool {
        self.names.iter().all(|name| name.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// The drawing in one symbol and blanks, if there is no other and blanks are more than separators.
    fn with_blanks(&self, items: &[Item]) -> Option<Self> {
        let [symbol] = &self.names.iter().filter(|name| !name.is_empty()).collect::<Vec<_>>()[..] else {
            return None;
        };
        let names = vec![(*symbol).clone(), String::new()];
        let (mut rows, mut width, mut has_blanks, mut is_regular) = (0, 0, false, true);
        let mut indent = None;
        for Item { text, .. } in items.iter().filter(|item| !trimmed(&item.text).is_empty()) {
            let row = Row::new(text, Layout::WithBlanks);
            if row.is_made_of(&names) {
                let cells = || Layout::WithBlanks.cells(text);
                let own_indent = cells().take_while(|cell| symbols::name(cell).is_empty()).count();
                let plain = Row::new(text, self.layout);
                is_regular &=
                    plain.width == self.width && plain.names.len() == 1 && plain.is_made_of(&names[..1]);
                is_regular &= *indent.get_or_insert(own_indent) == own_indent;
                // A spreadsheet leaves empty fields. One at the end may only be a separator too many.
                let mut fields = cells().take(row.width - 1);
                is_regular &= !(has_mark(text) && fields.any(<[u8]>::is_empty));
                has_blanks |= row.names.len() == 2;
                (rows, width) = (rows + 1, width.max(row.width));
            } else if rows > 0 && !is_remark(text) {
                return None;
            }
        }
        (has_blanks && !is_regular).then_some(Self {
            layout: Layout::WithBlanks,
            width,
            names,
            is_one_letter: false,
            rows,
        })
    }
}
