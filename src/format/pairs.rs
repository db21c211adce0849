//! A `row col` line for each live cell, or a list of such pairs as programs print them.

use std::io::Write;

use super::fields::{fields, is_blank, pair};
use super::items::Items;
use super::lines::{Line, Lines};
use super::pair_lines::{self, Order, Pairs};
use super::pasted::is_prose;
use super::source::{Content, Origin, Source};
use crate::geometry::Rect;
use crate::pattern::{Pattern, State};
use crate::text::is_number;
use crate::{Options, Result};

const EXPECTED: &str = "a row and a column";

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let grid = source.grid(None)?;
    let mut pairs = Pairs::new(source.collectors()(grid)?, grid, Order::RowFirst, u64::MAX);
    let first = skip_heading(&mut source.lines)?;
    if first.is_some() {
        pairs.read_lines(source)?;
    }
    let mut items = Items::of_numbers();
    while let Some(item) = items.next(&mut source.lines)? {
        let line = Line::new(item.line, &item.text);
        match pair(line.text) {
            Some(pair) => pairs.add(pair, line.number)?,
            // Such as `cells = ` or `array` before a list.
            None if is_blank(line.text) || pairs.count() == 0 && is_heading(line)? => {}
            None if line.text.trim_ascii_start().starts_with(b", dtype") => {}
            None => return Err(pair_lines::refusal(line, Order::RowFirst, EXPECTED)),
        }
    }
    if items.is_open() {
        source.warn(source.lines.number(), "the list is not closed; the file may be cut short");
    }
    let pattern = pairs.finish(source)?;
    if let Some((line, (rows, cols))) = first.filter(|first| is_like_size(first.1, &pattern)) {
        let doubt =
            format!("read {rows} {cols} as a live cell, though all others would fit a grid of that size");
        source.warn(line, format!("{doubt}; if it is the size, remove the line"));
    }
    Ok(Content::new(pattern, Origin::Grid))
}

/// Whether the line is words above the cells. It is an error if they name the columns first.
fn is_heading(line: Line) -> Result<bool> {
    let words: Vec<_> = fields(line.text).map(<[u8]>::to_ascii_lowercase).collect();
    match &words[..] {
        [first, _] if first == b"x" || first == b"c" || first.starts_with(b"col") => {
            Err(line.expected(EXPECTED).with_hint("the row comes first, and the format life106 has x first"))
        }
        [first, second] if first.len() == 1 && second.len() == 1 => {
            Ok(first[0].is_ascii_alphabetic() && second[0].is_ascii_alphabetic())
        }
        _ => Ok(is_prose(line.text)
            && !words.first().is_some_and(|word| is_number(word) || word[..].starts_with(b"#"))),
    }
}

/// Passes over comments and a title. Returns the next line's number and pair, if it is one by itself.
fn skip_heading(lines: &mut Lines) -> Result<Option<(u64, (i64, i64))>> {
    while let Some(line) = lines.upcoming()? {
        let has_list = line.text.iter().any(|byte| b"([{".contains(byte));
        if !line.is_comment() && (has_list || !is_blank(line.text) && !is_heading(line)?) {
            let is_list = line.text.iter().filter(|byte| b"([{".contains(byte)).count() > 1;
            return Ok(pair(line.text).filter(|_| !is_list).map(|pair| (line.number, pair)));
        }
        lines.next()?;
    }
    Ok(None)
}

/// Whether the pattern has this cell, and others that all lie in a grid with as many rows and columns.
fn is_like_size((rows, cols): (i64, i64), pattern: &Pattern) -> bool {
    let grown = Rect::at(0, 0, i128::from(rows) + 1, i128::from(cols) + 1);
    let is_corner = |bounds: Rect| (bounds.bottom, bounds.right) == (grown.bottom, grown.right);
    if rows < 1
        || cols < 1
        || !pattern.bounds().is_some_and(|bounds| grown.contains(bounds) && is_corner(bounds))
    {
        return false;
    }
    let mut on_edge = pattern
        .strips()
        .filter(|strip| strip.row == rows || strip.col + i64::from(strip.bits.ilog2()) == cols);
    on_edge.next().is_some_and(|strip| strip.row == rows && strip.bits.count_ones() == 1)
        && on_edge.next().is_none()
        && pattern.population() > 1
}

pub(crate) fn write(state: &State, out: &mut (dyn Write + Send), options: &Options) -> Result<()> {
    pair_lines::write(&state.pattern, Order::RowFirst, (0, 0), out, &options.workers)
}
