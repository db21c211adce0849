//! A stream as numbered lines, which end in LF, CRLF or CR.

use std::fmt;
use std::io::{self, Read};

use memchr::{memchr2, memrchr2};

use super::decode::Bytes;
use super::limits::MAX_LINE_BYTES;
use crate::sys::{Claim, Memory};
use crate::text::{quoted, size_text};
use crate::{Error, ErrorKind, Result};

const FIRST_READ: usize = 4 << 10;
/// Few system calls, and the text is still in cache when it is parsed.
pub(super) const MAX_READ: usize = 256 << 10;

/// What pasting and old editors leave besides ASCII spaces: Ctrl-Z, no-break space in UTF-8 and
/// Latin-1, zero-width space, and a stray byte order mark.
const ODD_SPACES: [&[u8]; 5] = [b"\x1a", b"\xc2\xa0", b"\xa0", b"\xe2\x80\x8b", b"\xef\xbb\xbf"];

pub(super) fn trim_start(mut text: &[u8]) -> &[u8] {
    loop {
        text = text.trim_ascii_start();
        if text.first().is_none_or(u8::is_ascii_graphic) {
            return text;
        }
        match ODD_SPACES.iter().find_map(|space| text.strip_prefix(*space)) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

pub(super) fn trim_end(mut text: &[u8]) -> &[u8] {
    loop {
        text = text.trim_ascii_end();
        if text.last().is_none_or(u8::is_ascii_graphic) {
            return text;
        }
        // Latin-1's no-break space is also the last byte of characters such as `■`.
        let is_whole = |rest: &&[u8]| {
            let end = text[text.len().saturating_sub(4)..].utf8_chunks().last();
            text[rest.len()..] != [0xa0] || end.is_some_and(|end| !end.invalid().is_empty())
        };
        match ODD_SPACES.iter().find_map(|space| text.strip_suffix(*space)).filter(is_whole) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

/// The first line of `text` without its ending, and its length with it.
pub(super) fn first_line(text: &[u8]) -> (&[u8], usize) {
    match memchr2(b'\n', b'\r', text) {
        Some(end) => (&text[..end], end + if text[end..].starts_with(b"\r\n") { 2 } else { 1 }),
        None => (text, text.len()),
    }
}

/// The length of the whole lines that start `text`. A last CR may yet be followed by its LF.
fn whole_length(text: &[u8]) -> usize {
    memrchr2(b'\n', b'\r', text.strip_suffix(b"\r").unwrap_or(text)).map_or(0, |last| last + 1)
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: u64,
    /// Without the spaces at its end.
    pub indented: &'a [u8],
    /// Without the spaces at either end.
    pub text: &'a [u8],
}

impl<'a> Line<'a> {
    pub fn new(number: u64, text: &'a [u8]) -> Self {
        let indented = trim_end(text);
        Self { number, indented, text: trim_start(indented) }
    }

    /// Whether it is blank or starts with `#`.
    pub fn is_comment(&self) -> bool {
        matches!(self.text, [] | [b'#', ..])
    }

    /// What follows `tag`, if the line starts with it. `#R` does not match a word such as `#Rabbits`,
    /// though it does match `#RB3/S23`.
    pub fn tagged(&self, tag: &[u8]) -> Option<&'a [u8]> {
        let rest = self.text.strip_prefix(tag)?;
        (!matches!(rest, [a, b, ..] if a.is_ascii_alphabetic() && b.is_ascii_alphabetic()))
            .then(|| trim_start(rest))
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at_line(self.number)
    }

    pub fn expected(&self, what: impl fmt::Display) -> Error {
        self.error(format!("expected {what}, found {}", quoted(self.text)))
    }

    /// Adds this line's number to an error.
    pub fn locate<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at_line(self.number))
    }
}

/// Holds one read's worth of text, or the longest line if that is more.
pub(super) struct Lines<'a> {
    source: Bytes<'a>,
    ended: bool,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is unread, and its lines are whole up to `whole`.
    start: usize,
    whole: usize,
    end: usize,
    /// Of the last line read.
    number: u64,
    /// Whether text that has been read stays in the buffer.
    keep: bool,
    claim: Claim<'a>,
}

impl<'a> Lines<'a> {
    pub fn new(source: Bytes<'a>, memory: &'a Memory) -> Result<Self> {
        let claim = memory.claim("the input's text", 0)?;
        let buffer = Vec::new();
        Ok(Self { source, ended: false, buffer, start: 0, whole: 0, end: 0, number: 0, keep: false, claim })
    }

    /// The number of the last line read.
    pub fn number(&self) -> u64 {
        self.number
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        if self.whole_lines()?.is_empty() {
            return Ok(None);
        }
        let (line, length) = first_line(&self.buffer[self.start..self.whole]);
        self.start += length;
        self.number += 1;
        Ok(Some(Line::new(self.number, line)))
    }

    /// The line that [`Self::next`] will give.
    pub fn upcoming(&mut self) -> Result<Option<Line<'_>>> {
        let number = self.number + 1;
        let text = self.whole_lines()?;
        Ok((!text.is_empty()).then(|| Line::new(number, first_line(text).0)))
    }

    /// Lets `look` read ahead, then returns to this place.
    pub fn peek<T>(&mut self, look: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let place = (self.start, self.number);
        self.keep = true;
        let seen = look(self);
        self.keep = false;
        (self.start, self.number) = place;
        seen
    }

    /// At least `count` unread bytes, unless the input ends first.
    pub fn bytes(&mut self, count: usize) -> Result<&[u8]> {
        while self.end - self.start < count && !self.ended {
            self.fill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    /// One or more unread lines, or none at the end of the input.
    pub fn whole_lines(&mut self) -> Result<&[u8]> {
        while self.whole <= self.start && !self.ended {
            self.fill()?;
        }
        if self.ended {
            self.whole = self.end;
        }
        Ok(&self.buffer[self.start..self.whole])
    }

    /// Passes over text that the caller has read by other means.
    pub fn skip(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.number += lines;
    }

    /// Moves whole lines into `chunk`, mostly straight from the source, and returns their length.
    /// That is 0 where no more lines end within one chunk. The caller counts the lines.
    pub fn take_chunk(&mut self, chunk: &mut [u8]) -> Result<usize> {
        let held = (self.end - self.start).min(chunk.len());
        chunk[..held].copy_from_slice(&self.buffer[self.start..][..held]);
        self.start += held;
        let mut filled = held;
        while filled < chunk.len() && !self.ended {
            let count = read_some(&mut self.source, &mut chunk[filled..])?;
            (filled, self.ended) = (filled + count, count == 0);
        }
        let whole = whole_length(&chunk[..filled]);
        self.put_back(&chunk[whole..filled])?;
        Ok(whole)
    }

    /// Makes `text` the next to be read.
    pub fn put_back(&mut self, text: &[u8]) -> Result<()> {
        let (unread, total) = (self.start..self.end, text.len() + self.end - self.start);
        self.grow_to(total)?;
        self.buffer.copy_within(unread, text.len());
        self.buffer[..text.len()].copy_from_slice(text);
        (self.start, self.whole, self.end) = (0, whole_length(&self.buffer[..total]), total);
        Ok(())
    }

    fn grow_to(&mut self, length: usize) -> Result<()> {
        if length > self.buffer.len() {
            self.claim.resize(length as u128)?;
            self.buffer.reserve_exact(length - self.buffer.len());
            self.buffer.resize(length, 0);
        }
        Ok(())
    }

    fn fill(&mut self) -> Result<()> {
        let was_full = self.end == self.buffer.len();
        if !self.keep && self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.whole, self.end) =
                (0, self.whole.saturating_sub(self.start), self.end - self.start);
        }
        if self.end >= MAX_LINE_BYTES {
            let also = if self.keep { ", with any comments before it" } else { "" };
            let message = format!("a line is at most {} long{also}", size_text(MAX_LINE_BYTES as u128));
            return Err(Error::new(ErrorKind::Limit, message).at_line(self.number + 1));
        }
        let doubled = (2 * self.buffer.len()).clamp(FIRST_READ, MAX_LINE_BYTES);
        if self.end == self.buffer.len() {
            self.grow_to(doubled).map_err(|error| error.at_line(self.number + 1))?;
        } else if was_full && doubled <= MAX_READ {
            // Larger reads are quicker, but not worth failing for.
            self.grow_to(doubled).ok();
        }
        let count = read_some(&mut self.source, &mut self.buffer[self.end..])?;
        let unsearched = self.end.saturating_sub(1);
        (self.end, self.ended) = (self.end + count, count == 0);
        if let length @ 1.. = whole_length(&self.buffer[unsearched..self.end]) {
            self.whole = unsearched + length;
        }
        Ok(())
    }
}

fn read_some(source: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match source.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
