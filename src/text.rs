//! Text from an input, made fit for a message.

const MOST_QUOTED: usize = 100;

/// Escapes whatever could start a line or control a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if matches!(c, '"' | '\'' | '\\') { shown.push(c) } else { shown.extend(c.escape_debug()) }
    }
    shown
}

/// The start of `text`, printable and in quotes.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    let start = String::from_utf8_lossy(&text[..text.len().min(MOST_QUOTED)]);
    format!("\"{}{}\"", printable(&start), if text.len() > MOST_QUOTED { "..." } else { "" })
}
