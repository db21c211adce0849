//! What stands above the cells of RLE: the size and rule, and `#` lines that give a position or a rule.

use crate::format::Overrides;
use crate::format::headers::refuse_include;
use crate::format::lines::{Line, trim_start};
use crate::format::pasted::rle_header_at;
use crate::format::source::RuleLine;
use crate::text::{Flaw, count, described_coordinate, described_count, quoted};
use crate::{Error, Result};

/// Longer than any rule.
const MAX_VALUE_BYTES: usize = 1000;

#[derive(Default)]
pub(super) struct Header {
    pub rule: RuleLine,
    /// Why the rule on a `#r` line cannot be run. A later rule takes its place.
    refusal: Option<Error>,
    pub generation: u128,
    /// Golly's y and x of the first cell.
    pub position: Option<(i64, i64)>,
    /// Only ever used to centre the pattern.
    pub rows: u128,
    pub cols: u128,
    has_size: bool,
}

impl Header {
    /// Takes in a line from before the cells, and returns any part of it that is cells.
    pub fn take<'a>(&mut self, line: Line<'a>, overrides: Overrides) -> Result<&'a [u8]> {
        if let Some(text) = line.tagged(b"#CXRLE") {
            line.locate(self.take_extension(text))?;
        } else if line.is_comment() {
            self.take_comment(line, overrides)?;
        } else {
            // A paste can join words to the header.
            let has_words = !self.has_size
                && setting(line.text).is_none_or(|(key, _)| !matches!(key, b"x" | b"X" | b"y" | b"Y"));
            let start = rle_header_at(line.text)
                .filter(|&at| has_words && !names_rule(&line.text[..at]) && !line.text[..at].contains(&b'!'));
            return line.locate(self.take_settings(&line.text[start.unwrap_or(0)..], overrides));
        }
        Ok(&[])
    }

    /// Takes any rule from a `#` line, which Golly obeys among the cells too.
    pub fn take_comment(&mut self, line: Line, overrides: Overrides) -> Result<()> {
        let named = line.text.get(..5).filter(|tag| tag.eq_ignore_ascii_case(b"#rule"));
        let named = named.map(|_| trim_start(line.text[5..].strip_prefix(b":").unwrap_or(&line.text[5..])));
        let named = named.map(|text| text.strip_prefix(b"=").map_or(text, trim_start));
        // `#R` is more often an offset or a comment.
        let is_spelt_out = |text: &&[u8]| {
            let word = text.split(u8::is_ascii_whitespace).next().unwrap_or(text);
            word.contains(&b'/') || matches!(word, [b'b' | b'B', b'0'..=b'9', ..])
        };
        let other = line.tagged(b"#R").or(named).filter(is_spelt_out);
        if let Some(text) = line.tagged(b"#r").filter(|text| !text.is_empty()).or(other) {
            match line.locate(first_rule(text, overrides)) {
                Ok(rule) => (self.rule, self.refusal) = (rule, None),
                Err(error) => self.refusal = Some(error),
            }
        }
        refuse_include(line)
    }

    /// Fails if the last rule that was given cannot be run.
    pub fn check(&mut self) -> Result<()> {
        self.refusal.take().map_or(Ok(()), Err)
    }

    /// Takes `Pos=-7,-20 Gen=5`.
    fn take_extension(&mut self, mut text: &[u8]) -> Result<()> {
        while let Some((key, rest)) = setting(text) {
            let (value, rest) = split_word(rest);
            text = trim_start(rest);
            if key.eq_ignore_ascii_case(b"pos") {
                let y;
                (y, text) = split_word(text.strip_prefix(b",").map_or(&[], trim_start));
                self.position =
                    Some((described_coordinate(y, "y of Pos")?, described_coordinate(value, "x of Pos")?));
            } else if key.eq_ignore_ascii_case(b"gen") {
                self.generation = described_count(value, "generation")?;
            }
        }
        match trim_start(text) {
            [] => Ok(()),
            rest => {
                Err(Error::input(format!("expected Pos=X,Y or Gen=N after #CXRLE, found {}", quoted(rest))))
            }
        }
    }

    /// Takes `x = 3, y = 3, rule = B3/S23`, and returns what follows: a paste can join the cells to it.
    fn take_settings<'a>(&mut self, mut text: &'a [u8], overrides: Overrides) -> Result<&'a [u8]> {
        while let Some((key, rest)) = setting(text) {
            let is_side = matches!(key, b"x" | b"X" | b"y" | b"Y");
            let (value, rest) = if is_side { split_word(rest) } else { split_value(rest) };
            if is_side {
                let side = if key.eq_ignore_ascii_case(b"x") { &mut self.cols } else { &mut self.rows };
                *side = match count(value) {
                    Err(Flaw::Negative | Flaw::TooLarge) => 0,
                    _ => described_count(value, "size")?,
                };
                self.has_size = true;
            } else if key.eq_ignore_ascii_case(b"rule") {
                if !value.is_empty() {
                    let rule = RuleLine::parse(value.strip_suffix(b",").unwrap_or(value), overrides)?;
                    (self.rule, self.refusal) = (rule, None);
                }
            } else if !self.has_size
                || names_rule(key)
                || key.eq_ignore_ascii_case(b"r")
                || value.contains(&b'/')
            {
                // Golly ignores other keys, but this one may be a slip for the rule.
                return Err(Error::input(format!("expected x, y or rule, found {}", quoted(key))));
            }
            text = trim_start(rest);
            text = text.strip_prefix(b",").map_or(text, trim_start);
        }
        Ok(if text.starts_with(b"#") { &[] } else { text })
    }
}

fn names_rule(text: &[u8]) -> bool {
    text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(b"rul"))
}

/// The rule that starts `text`: its first word as in Golly, unless the rule is written with spaces.
fn first_rule(text: &[u8], overrides: Overrides) -> Result<RuleLine> {
    let mut words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let first = words.next().unwrap_or(text);
    let mut joined = first.to_vec();
    while let Some(word) = words.next().filter(|word| goes_on(&joined, word)) {
        joined = [&joined, word].join(&b' ');
    }
    let parse = |text: &[u8]| RuleLine::parse(text, overrides);
    if joined == first {
        return parse(first).or_else(|error| parse(text).map_err(|_| error));
    }
    // What only looked like more of the rule may be a comment, but a grid is never one.
    let may_be_whole = first.contains(&b'/') && !joined.contains(&b':') && !joined.contains(&b'-');
    parse(text)
        .or_else(|_| parse(&joined))
        .or_else(|error| parse(first).ok().filter(|_| may_be_whole).ok_or(error))
}

/// Whether a word belongs to the rule before it.
fn goes_on(rule: &[u8], word: &[u8]) -> bool {
    let is_in_suffix =
        rule.contains(&b':') && !rule.last().is_some_and(u8::is_ascii_digit) && !rule.ends_with(b"*");
    match word.to_ascii_lowercase()[..] {
        [b'/' | b':', ..] | [b's' | b'b', b'0'..=b'9', ..] | [b'h' | b'v'] | [b'h' | b'v', b':', ..] => true,
        [b',' | b'*' | b'+' | b'-', ..] if rule.contains(&b':') => word != b"-",
        [b'-', b'a'..=b'z', ..] => true,
        _ => rule.ends_with(b"/") || is_in_suffix,
    }
}

/// Splits after a value that may have commas and spaces in it: before the next key, a comment, or cells.
fn split_value(text: &[u8]) -> (&[u8], &[u8]) {
    let has_cells = text.iter().any(|byte| b"$!".contains(byte));
    let is_end = |&at: &usize| match text[at] {
        b'#' => true,
        byte if byte.is_ascii_whitespace() && has_cells => true,
        b',' | b' ' | b'\t' => setting(&text[at + 1..]).is_some_and(|(key, _)| !key.is_empty()),
        _ => false,
    };
    text.split_at((0..text.len().min(MAX_VALUE_BYTES)).find(is_end).unwrap_or(text.len()))
}

/// The key of a `key = value` that starts `text`, and all from its value on.
fn setting(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = trim_start(text);
    let (key, rest) = text.split_at(text.iter().position(|byte| !byte.is_ascii_alphabetic())?);
    Some((key, trim_start(trim_start(rest).strip_prefix(b"=")?)))
}

/// Splits before the first comma or space.
fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(
        text.iter().position(|&byte| byte == b',' || !byte.is_ascii_graphic()).unwrap_or(text.len()),
    )
}
