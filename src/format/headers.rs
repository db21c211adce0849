//! Lines that mean the same in any text: those that start a pattern, or put another in it.

use super::Format;
use super::fields::fields;
use super::lines::{Line, trim_start};
use crate::text::{is_number, quoted};
use crate::{Error, Result};

pub(super) fn has_prefix(text: &[u8], prefix: &[u8]) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// The format that only such a line can start.
pub(super) fn by_header(text: &[u8]) -> Option<Format> {
    Some(match text {
        _ if has_prefix(text, b"#Life 1.05") => Format::Life105,
        _ if has_prefix(text, b"#Life 1.06") => Format::Life106,
        [b'[', b'M', b'2', b']', ..] => Format::Macrocell,
        [b'x' | b'X', rest @ ..] if trim_start(rest).starts_with(b"=") => Format::Rle,
        [b'x', b's' | b'p' | b'q', b'0'..=b'9', ..] => Format::Apgcode,
        // These apgcodes hold no cells, which their reader says.
        [b'y', b'l', b'0'..=b'9', ..] | [b'o', b'v', b'_', ..] | [b'z', b'z', b'_', ..] => Format::Apgcode,
        _ => return None,
    })
}

/// XLife's `#I name x y …` puts another pattern in this one.
pub(super) fn refuse_include(line: Line) -> Result<()> {
    let Some(mut words) = line.tagged(b"#I").map(fields) else { return Ok(()) };
    match words.next() {
        Some(name) if !is_number(name) && words.all(is_number) => {
            let message = format!(
                "XLife's #I includes are not read, and the pattern {} would be missing",
                quoted(name)
            );
            Err(Error::unsupported(message)
                .with_hint("save the whole pattern from XLife as RLE")
                .at_line(line.number))
        }
        _ => Ok(()),
    }
}
