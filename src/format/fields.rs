//! Splits a line of numbers, however it is punctuated: `0 2`, `0,2`, `(0, 2)`, `[0, 2],` or `"0";"2"`.

use super::lines::trim_start;
use crate::text::coordinate;

/// These stand where a number was lost, and must not pass for comments.
const SPREADSHEET_ERRORS: [&[u8]; 7] =
    [b"#N/A", b"#REF!", b"#VALUE!", b"#DIV/0!", b"#NAME?", b"#NUM!", b"#NULL!"];

/// The fields before any `#` comment. A missing one, as in `0,,2`, is given as an empty field, so
/// that the next is not taken for it. Commas at the end, which spreadsheets add, count for nothing.
pub(super) fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let (mut rest, mut allowed_commas) = (line, 0);
    std::iter::from_fn(move || {
        let mut commas = 0;
        loop {
            rest = trim_start(rest);
            match rest.first()? {
                b'#' if !SPREADSHEET_ERRORS.iter().any(|error| rest.starts_with(error)) => return None,
                b',' | b';' => commas += 1,
                byte if is_bracket(*byte) => {}
                _ => break,
            }
            rest = &rest[1..];
        }
        if commas > std::mem::replace(&mut allowed_commas, 1) {
            return Some(&[][..]);
        }
        let ends_field = |at: &usize| {
            let text = &rest[*at..];
            matches!(text[0], b'#' | b',' | b';')
                || is_bracket(text[0])
                || trim_start(text).len() < text.len()
        };
        let field;
        (field, rest) = rest.split_at((1..rest.len()).find(ends_field).unwrap_or(rest.len()));
        Some(field)
    })
}

fn is_bracket(byte: u8) -> bool {
    matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'"')
}

/// Whether the line starts as a list does.
pub(super) fn has_brackets(line: &[u8]) -> bool {
    matches!(trim_start(line), [b'(' | b'[' | b'{', ..])
}

/// The fields of a line that has just `N`.
pub(super) fn exactly<const N: usize>(line: &[u8]) -> Option<[&[u8]; N]> {
    let mut fields = fields(line);
    let mut found = [&[][..]; N];
    for field in &mut found {
        *field = fields.next()?;
    }
    fields.next().is_none().then_some(found)
}

pub(super) fn is_blank(line: &[u8]) -> bool {
    fields(line).next().is_none()
}

/// The coordinates on a line that has just two.
#[inline(never)]
pub(super) fn pair(line: &[u8]) -> Option<(i64, i64)> {
    let [first, second] = exactly(line)?;
    Some((coordinate(first).ok()?, coordinate(second).ok()?))
}
