//! Numbers as people write them, and the pieces of messages.

mod number;

use bytesize::ByteSize;
pub use number::parse_count;
pub(crate) use number::{Flaw, coordinate, count, described_coordinate, described_count, is_number};

use crate::Error;

const MAX_QUOTED: usize = 100;

/// Escapes whatever could start a line or control a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if matches!(c, '"' | '\'' | '\\') { shown.push(c) } else { shown.extend(c.escape_debug()) }
    }
    shown
}

/// The start of `text`, printable and in quotes.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    let start = String::from_utf8_lossy(&text[..text.len().min(MAX_QUOTED)]);
    format!("\"{}{}\"", printable(&start), if text.len() > MAX_QUOTED { "..." } else { "" })
}

/// A size as a memory limit is written, such as `1.5G`. Saturates.
pub fn size_text(bytes: u128) -> String {
    ByteSize(bytes.try_into().unwrap_or(u64::MAX))
        .display()
        .iec_short()
        .to_string()
        .replace(".0", "")
        .replace('B', " bytes")
}

/// The error for a name that is not among `names`. `what` describes them, as "an engine" does.
pub(crate) fn unknown_name(what: &str, names: &[&str], found: &str) -> Error {
    Error::input(format!("expected {what} ({}), found {found:?}", names.join(", ")))
}
