//! Cuts a board's row into its cells.

use super::symbols::bit;
use crate::format::lines::{trim_end, trim_start};

/// What may separate cells besides spaces. The first that a row has is the one, so `1,0;0,0` has decimal commas.
const MARKS: [u8; 4] = *b";\t|,";
/// Asks for a symbol to be drawn as an emoji.
const VARIATION_SELECTOR: &[u8] = "\u{fe0f}".as_bytes();

/// How a row is laid out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Layout {
    SideBySide,
    Apart,
    /// A space, or an empty field, is a cell.
    WithBlanks,
}

/// Without the spaces, separators and quotes at either end.
pub(super) fn trimmed(mut text: &[u8]) -> &[u8] {
    let is_padding = |byte: &u8| matches!(byte, b';' | b'|' | b',' | b'"' | b'\'');
    loop {
        text = match trim_end(trim_start(text)) {
            [first, rest @ ..] if is_padding(first) => rest,
            [rest @ .., last] if is_padding(last) => rest,
            text => return text,
        }
    }
}

/// Where the first space is.
fn space_in(text: &[u8]) -> Option<usize> {
    (0..text.len()).find(|&at| text[at].is_ascii_whitespace() || text[at..].starts_with("\u{a0}".as_bytes()))
}

fn mark_in(text: &[u8]) -> Option<u8> {
    MARKS.into_iter().find(|&mark| memchr::memchr(mark, text).is_some())
}

/// Whether something other than spaces separates cells.
pub(super) fn has_mark(text: &[u8]) -> bool {
    mark_in(text).is_some()
}

impl Layout {
    /// What a row suggests by itself.
    pub fn of(text: &[u8]) -> Self {
        let text = trimmed(text);
        let is_fraction = matches!(text, [b'0' | b'1', b'.', b'0', ..]) && bit(text).is_some();
        if is_fraction || mark_in(text).is_some() || space_in(text).is_some() {
            Self::Apart
        } else {
            Self::SideBySide
        }
    }

    pub fn cells(self, text: &[u8]) -> Cells<'_> {
        let text = match (self, text.trim_ascii()) {
            (Self::WithBlanks, [b'|', within @ .., b'|']) => within,
            (Self::WithBlanks, _) => text,
            _ => trimmed(text),
        };
        let mark = match self {
            Self::SideBySide => None,
            Self::WithBlanks => mark_in(text),
            Self::Apart => match mark_in(text) {
                Some(b'\t') if !text.contains(&b',') => Some(b' '),
                mark => mark.or(Some(b' ')),
            },
        };
        Cells { rest: Some(text).filter(|text| !text.is_empty()), mark }
    }
}

pub(super) struct Cells<'a> {
    rest: Option<&'a [u8]>,
    /// What ends a cell. A space stands for any run of spaces and tabs.
    mark: Option<u8>,
}

impl<'a> Iterator for Cells<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let text = self.rest?;
        let Some(mark) = self.mark else {
            let (cell, rest) = text.split_at(if text[0].is_ascii() { 1 } else { symbol_length(text) });
            self.rest = Some(rest).filter(|rest| !rest.is_empty());
            return Some(cell);
        };
        if let [b'*'..=b'+' | b'-'..=b':' | b'#' | b'A'..=b'z', after, b'!'..=b'~', ..] = text
            && *after == mark
        {
            self.rest = Some(&text[2..]);
            return Some(&text[..1]);
        }
        let end = if mark == b' ' { space_in(text) } else { text.iter().position(|&byte| byte == mark) };
        self.rest = end.map(|end| if mark == b' ' { trim_start(&text[end..]) } else { &text[end + 1..] });
        Some(trimmed(&text[..end.unwrap_or(text.len())]))
    }
}

/// Of the character that starts `text`.
fn symbol_length(text: &[u8]) -> usize {
    let first = text[..text.len().min(4)].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    let length = first.map_or(1, char::len_utf8);
    length + if text[length..].starts_with(VARIATION_SELECTOR) { VARIATION_SELECTOR.len() } else { 0 }
}
