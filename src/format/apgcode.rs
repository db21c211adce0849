//! Catagolue's apgcodes, such as `xq4_153`: strips five rows high, a letter for each column.

use super::lines::Line;
use super::source::{Content, Origin, RuleLine, Source};
use crate::pattern::Collector;
use crate::text::{count, quoted};
use crate::{Error, Result};

const STRIP_ROWS: i64 = 5;

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let mut cells = Collector::new(source.memory)?;
    let mut rule = RuleLine::default();
    let mut seen = None;
    while let Some(line) = source.lines.next()? {
        if line.is_comment() {
            continue;
        }
        if seen.is_some() {
            return Err(line.expected("nothing after the apgcode"));
        }
        // Catagolue's addresses end in `xq4_153/b3s23`.
        let mut parts = line.text.splitn(2, |&byte| byte == b'/');
        let stated_population = decode(line, parts.next().unwrap_or_default(), &mut cells)?;
        if let Some(text) = parts.next() {
            rule = line.locate(RuleLine::parse(text, source.overrides))?;
        }
        seen = Some((line.number, stated_population));
    }
    let (line, stated) = seen.ok_or_else(|| Error::input("expected an apgcode, found none"))?;
    let pattern = cells.finish(source.workers)?;
    let found = pattern.population();
    if let Some(stated) = stated.filter(|&stated| stated != found) {
        source.warn(line, format!("the apgcode states {stated} cells but has {found}; it may be cut short"));
    }
    let (rows, cols) =
        pattern.bounds().map_or((0, 0), |bounds| (bounds.bottom as u128, bounds.right as u128));
    Ok(Content::new(pattern, Origin::Box { rows, cols }).with_rule(rule))
}

/// Returns the population that a still life's prefix states.
fn decode(line: Line, code: &[u8], cells: &mut Collector) -> Result<Option<u128>> {
    let malformed = || line.expected("the apgcode of a still life (xs), oscillator (xp) or spaceship (xq)");
    let (prefix, body) = code.split_at(code.iter().position(|&byte| byte == b'_').ok_or_else(malformed)?);
    let [b'x', kind @ (b's' | b'p' | b'q'), number @ ..] = prefix else { return Err(malformed()) };
    let number = count(number).map_err(|_| malformed())?;

    let value = |letter: Option<&u8>| {
        let digit = letter.and_then(|&letter| char::from(letter).to_digit(36));
        let found = || letter.map_or("its end".into(), |&letter| quoted([letter]));
        digit.ok_or_else(|| {
            line.error(format!("expected 0-9 or a-z in a two-state apgcode, found {}", found()))
        })
    };
    let (mut top, mut col) = (0, 0);
    let mut letters = body[1..].iter();
    while let Some(letter) = letters.next() {
        match letter.to_ascii_lowercase() {
            b'w' => col += 2,
            b'x' => col += 3,
            b'y' => col += 4 + i64::from(value(letters.next())?),
            b'z' => (top, col) = (top + STRIP_ROWS, 0),
            _ => {
                let column = value(Some(letter))?;
                let mut live_rows = (0..STRIP_ROWS).filter(|row| column >> row & 1 == 1);
                live_rows.try_for_each(|row| cells.add_cell(top + row, col))?;
                col += 1;
            }
        }
    }
    Ok((*kind == b's').then_some(number))
}
