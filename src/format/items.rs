//! Cuts text into lines, and lists as programs print them into their innermost brackets.

use memchr::memchr2;

use super::limits::MAX_LINE_BYTES;
use super::lines::{Lines, first_line, trim_start};
use crate::text::{quoted, size_text};
use crate::{Error, ErrorKind, Result};

/// A line, or what stands between two brackets.
#[derive(Clone, Default)]
pub(super) struct Item {
    pub text: Vec<u8>,
    /// Where it starts.
    pub line: u64,
    /// How many brackets are open around it, and the fewest that have been since the item before.
    pub depth: i64,
    pub least_depth: i64,
    /// Whether the bracket that ends it is a round one.
    pub is_tuple: bool,
}

impl Item {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at_line(self.line)
    }

    pub fn quoted(&self) -> String {
        quoted(trim_start(&self.text).trim_ascii_end())
    }
}

pub(super) struct Items {
    /// Whether `#` starts a comment wherever it stands.
    has_comments: bool,
    /// Whether a quoted string in a list is an item of its own.
    is_item: fn(&[u8]) -> bool,
    depth: i64,
    /// The bytes that are left of a line with brackets, and those of its ending.
    rest: Option<(usize, usize)>,
    item: Item,
}

impl Items {
    /// For numbers, among which `#` starts a comment.
    pub fn of_numbers() -> Self {
        Self { has_comments: true, ..Self::of_symbols(|_| false) }
    }

    /// A quoted string in a list is an item of its own if `is_item` says so.
    pub fn of_symbols(is_item: fn(&[u8]) -> bool) -> Self {
        Self { has_comments: false, is_item, depth: 0, rest: None, item: Item::default() }
    }

    /// Whether a bracket is still open.
    pub fn is_open(&self) -> bool {
        self.depth > 0
    }

    /// Blank lines are items too, except within brackets.
    pub fn next(&mut self, lines: &mut Lines) -> Result<Option<&Item>> {
        self.item.text.clear();
        self.item.least_depth = self.depth;
        loop {
            let number = lines.number() + 1;
            let text = lines.whole_lines()?;
            if self.item.text.is_empty() {
                (self.item.line, self.item.depth, self.item.is_tuple) = (number, self.depth, false);
            }
            let (length, ending) = match self.rest {
                Some(rest) => rest,
                None if text.is_empty() => return Ok(Some(&self.item).filter(|item| !item.text.is_empty())),
                None => {
                    let (line, length) = first_line(text);
                    if self.item.text.is_empty() && !self.has_list(trim_start(line)) {
                        self.item.text.extend(line);
                        lines.skip(length, 1);
                        return Ok(Some(&self.item));
                    }
                    (line.len(), length - line.len())
                }
            };
            let (taken, is_whole) = self.take(&text[..length]);
            self.rest = (taken < length).then(|| (length - taken, ending));
            if taken < length {
                lines.skip(taken, 0)
            } else {
                lines.skip(taken + ending, 1)
            }
            if self.item.text.iter().all(|byte| byte.is_ascii_whitespace() || b",;".contains(byte)) {
                self.item.text.clear();
            } else if is_whole {
                return Ok(Some(&self.item));
            } else if self.item.text.len() > MAX_LINE_BYTES {
                let message = format!("a list's row is at most {} long", size_text(MAX_LINE_BYTES as u128));
                return Err(Error::new(ErrorKind::Limit, message).at_line(self.item.line));
            }
        }
    }

    fn has_list(&self, line: &[u8]) -> bool {
        !matches!(line, [b'#' | b'!', ..] | [b'/', b'/', ..])
            && (self.is_open() || line.starts_with(b"(") || memchr2(b'[', b'{', line).is_some())
    }

    /// Takes from `rest`, the end of a line. Returns how many bytes, and whether they end an item.
    fn take(&mut self, rest: &[u8]) -> (usize, bool) {
        let row_at = |at: usize| {
            let inner = &rest[at + 1..];
            Some(&inner[..memchr::memchr(rest[at], inner)?]).filter(|inner| (self.is_item)(inner))
        };
        let is_stop = |&at: &usize| match rest[at] {
            b'[' | b'(' | b'{' | b']' | b')' | b'}' => true,
            // As in MATLAB's `[0 1; 1 0]`.
            b';' => self.depth == 1,
            b'#' => self.has_comments,
            b'"' | b'\'' => row_at(at).is_some(),
            _ => false,
        };
        let end = (0..rest.len()).find(is_stop).unwrap_or(rest.len());
        self.item.text.extend(&rest[..end]);
        // NumPy prints a number as `np.int64(3)`.
        let word = self.item.text.rsplit(|byte| b" ,".contains(byte)).next().unwrap_or_default();
        if rest.get(end) == Some(&b'(')
            && (word.starts_with(b"np.int") || word.starts_with(b"np.uint"))
            && let Some(length) = memchr::memchr(b')', &rest[end..])
        {
            self.item.text.truncate(self.item.text.len() - word.len());
            self.item.text.extend(&rest[end + 1..end + length]);
            return (end + length + 1, false);
        }
        match rest.get(end) {
            // In a list of rows, a row may be wrapped.
            None | Some(b'#') => {
                self.item.text.push(b' ');
                return (rest.len(), self.depth < 2);
            }
            Some(b'"' | b'\'') if end > 0 => return (end, true),
            Some(b'"' | b'\'') => {
                let row = row_at(0).unwrap_or_default();
                self.item.text.extend(row);
                self.item.depth += 1;
                return (row.len() + 2, true);
            }
            Some(b'[' | b'(' | b'{') => self.depth += 1,
            Some(b';') => {}
            Some(bracket) => {
                (self.depth, self.item.is_tuple) = (self.depth - 1, *bracket == b')');
                self.item.least_depth = self.item.least_depth.min(self.depth);
            }
        }
        (end + 1, true)
    }
}
