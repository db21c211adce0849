//! What surrounds a pattern that is pasted from a forum, a mail or a README.

use super::lines::{Line, trim_start};
use crate::Rule;

/// Without the quoting marks, forum tags and Markdown fence that start it.
pub(super) fn unwrapped(mut text: &[u8]) -> &[u8] {
    loop {
        let is_tag = |name: &[u8]| {
            let name = name.strip_prefix(b"/").unwrap_or(name).split(|byte| b"= ".contains(byte)).next();
            name.is_some_and(|name| !name.is_empty() && name.iter().all(u8::is_ascii_alphabetic))
        };
        text = trim_start(match text {
            // A fence may name a language.
            [b'`', b'`', b'`', rest @ ..] | [b'~', b'~', b'~', rest @ ..]
                if trim_start(rest).iter().all(u8::is_ascii_alphabetic) =>
            {
                &[]
            }
            [b'>' | b'`', rest @ ..] => rest,
            [b'[', rest @ ..] => match memchr::memchr(b']', rest) {
                Some(end) if is_tag(&rest[..end]) => &rest[end + 1..],
                _ => return text,
            },
            _ => return text,
        });
    }
}

/// Whether a line is words or a wrapper, and nothing that a reader would miss: no cells, and no rule.
pub(super) fn is_prose(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(unwrapped(text)).to_lowercase();
    let mut letters = text.chars().filter(|&letter| letter.is_alphabetic() && !"bexo".contains(letter));
    let has_words = letters.next().is_some_and(|first| letters.any(|letter| letter != first));
    let has_rule = text.split("rule").skip(1).any(|rest| rest.trim_start().starts_with('='));
    let is_picture = |word: &str| {
        word.len() > 2
            && word.contains('.')
            && word.contains(['o', '*'])
            && word.chars().all(|c| ".o*".contains(c))
    };
    text.is_empty()
        || has_words && !has_rule && !text.contains('$') && !text.split_whitespace().any(is_picture)
}

/// A rule that is spelt out in a title.
pub(super) fn rule_in(line: Line) -> Option<Rule> {
    let mut words = line.text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'/');
    let is_rule = |word: &&[u8]| {
        word.contains(&b'/') && (matches!(word, [b'b' | b'B', ..]) || line.tagged(b"#R").is_some())
    };
    str::from_utf8(words.find(is_rule)?).ok()?.parse().ok()
}

/// Where `x = 3, y = ` starts.
pub(super) fn rle_header_at(text: &[u8]) -> Option<usize> {
    let after = |text, mark: u8| -> Option<&[u8]> {
        let (first, rest) = trim_start(text).split_first()?;
        first.eq_ignore_ascii_case(&mark).then_some(rest)
    };
    memchr::memchr2_iter(b'x', b'X', text).find(|&at| {
        let rest = after(&text[at + 1..], b'=').map(trim_start).unwrap_or_default();
        let rest = &rest[rest.iter().take_while(|byte| byte.is_ascii_digit()).count()..];
        after(rest, b',').and_then(|rest| after(rest, b'y')).and_then(|rest| after(rest, b'=')).is_some()
    })
}
