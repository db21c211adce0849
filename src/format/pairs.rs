//! A `row col` line for each live cell, or a list of such pairs as programs print them.

use std::io::Write;

use super::fields::{fields, is_blank, pair};
use super::items::Items;
use super::lines::{Line, Lines};
use super::pair_lines::{self, Order, Pairs};
use super::pasted::{is_prose, unwrapped};
use super::source::{Content, Origin, Source};
use crate::geometry::Rect;
use crate::pattern::{Pattern, State};
use crate::text::is_number;
use crate::{Error, Options, Result};

const EXPECTED: &str = "a row and a column";
/// What programs print in place of a number.
const NOT_NUMBERS: [&[u8]; 8] =
    [b"nan", b"inf", b"infinity", b"null", b"none", b"nil", b"undefined", b"missing"];

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let grid = source.request.room(source.grid(None)?);
    let mut title = None;
    let (order, first) = skip_heading(&mut source.lines, &mut title)?;
    let in_order = |(a, b)| if order == Order::RowFirst { (a, b) } else { (b, a) };
    let first = first.map(|(line, pair)| (line, in_order(pair)));
    let mut pairs = Pairs::new(source.collectors()(grid)?, grid, order, u64::MAX);
    if first.is_some() {
        pairs.read_lines(source)?;
    }
    let (mut items, mut last_line) = (Items::of_numbers(), 0);
    while let Some(item) = items.next(&mut source.lines)? {
        let line = Line::new(item.line, &item.text);
        last_line = if line.text.is_empty() { last_line } else { line.number };
        match pair(line.text) {
            Some(pair) => pairs.add(in_order(pair), line.number)?,
            None if is_blank(unwrapped(line.text)) || line.text.starts_with(b", dtype") => {}
            // Such as `cells = ` or `array` before a list.
            None if pairs.count() == 0
                && [Heading::Title, Heading::Names(order)].contains(&heading(line)?) =>
            {
                if item.depth > 0 && line.text.iter().any(u8::is_ascii_digit) {
                    note_title(line, &mut title);
                }
            }
            None => return Err(pair_lines::refusal(line, order, EXPECTED)),
        }
    }
    if let Some(refusal) = title.filter(|_| pairs.count() == 0) {
        return Err(refusal);
    }
    if items.is_open() {
        source.warn(last_line.max(1), "the list is not closed; the file may be cut short");
    }
    let pattern = pairs.finish(source)?;
    if let Some((line, (rows, cols))) = first.filter(|first| is_like_size(first.1, &pattern)) {
        let doubt =
            format!("read {rows} {cols} as a live cell, though all others would fit a grid of that size");
        source.warn(line, format!("{doubt}; if it is the size, remove the line"));
    }
    Ok(Content::new(pattern, Origin::Grid))
}

/// What a line above the cells is.
#[derive(PartialEq)]
enum Heading {
    None,
    Title,
    /// The names of the two numbers, in this order.
    Names(Order),
}

fn heading(line: Line) -> Result<Heading> {
    let words: Vec<_> = fields(line.text).map(<[u8]>::to_ascii_lowercase).collect();
    let is_letter = |word: &[u8]| matches!(word, [letter] if letter.is_ascii_alphabetic());
    let is_title = match &words[..] {
        [first, _] if first == b"x" => {
            let hint = "x may be either, so head the columns row,col or col,row";
            return Err(line.expected(EXPECTED).with_hint(hint));
        }
        [first, second] if (first == b"c" || first.starts_with(b"col")) && second.starts_with(b"r") => {
            return Ok(Heading::Names(Order::ColumnFirst));
        }
        [first, second]
            if first.starts_with(b"r")
                && second.starts_with(b"c")
                && second.iter().all(u8::is_ascii_alphabetic) =>
        {
            return Ok(Heading::Names(Order::RowFirst));
        }
        [first, second] if is_letter(first) && is_letter(second) => true,
        [first, ..] if is_number(first) || first.starts_with(b"#") => false,
        // A pair that has lost its first number must not pass for `Generation 1`.
        [.., word, last] if is_number(last) => {
            let is_word = word.iter().all(u8::is_ascii_alphabetic) && !NOT_NUMBERS.contains(&&word[..]);
            is_word && word.len() > 2 && !line.text.iter().any(|byte| b",;\t".contains(byte))
        }
        _ => is_prose(line.text),
    };
    Ok(if is_title { Heading::Title } else { Heading::None })
}

/// Whether the line names the two numbers.
pub(super) fn is_header(line: Line) -> bool {
    matches!(heading(line), Ok(Heading::Names(_)))
}

/// With no cells below it, a title is more likely cells in another form. Keeps the first one's refusal.
fn note_title(line: Line, title: &mut Option<Error>) {
    title.get_or_insert_with(|| line.expected(EXPECTED));
}

/// A line's number, and the pair on it.
type Placed = (u64, (i64, i64));

/// Passes over comments and a title. Returns the order of the numbers, and the next line if it is a pair by itself.
fn skip_heading(lines: &mut Lines, title: &mut Option<Error>) -> Result<(Order, Option<Placed>)> {
    let mut order = Order::RowFirst;
    while let Some(line) = lines.upcoming()? {
        let brackets = line.text.iter().filter(|byte| b"([{".contains(byte)).count();
        if !is_blank(line.text) || brackets > 0 && !line.is_comment() {
            match if brackets > 0 { Heading::None } else { heading(line)? } {
                Heading::Names(own) => order = own,
                Heading::Title if unwrapped(line.text).is_empty() => {}
                Heading::Title => note_title(line, title),
                Heading::None => {
                    let first = pair(line.text).filter(|_| brackets < 2);
                    return Ok((order, first.map(|pair| (line.number, pair))));
                }
            }
        }
        lines.next()?;
    }
    Ok((order, None))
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
