//! Tells formats apart by their first lines.

use super::fields::{fields, is_blank};
use super::lines::{Line, Lines, trim_start};
use super::{Format, checkpoint};
use crate::text::{is_number, quoted};
use crate::{Error, ErrorKind, Result, Rule};

const READABLE: &str =
    "expected a job, RLE, macrocell, plaintext, Life 1.05, Life 1.06, an apgcode, PBM or a checkpoint";

pub(super) fn format(lines: &mut Lines) -> Result<Format> {
    match *lines.bytes(checkpoint::NAME.len())? {
        ref start if start.starts_with(checkpoint::NAME) => return Ok(Format::Checkpoint),
        [b'P', b'1' | b'4', next, ..] if next.is_ascii_whitespace() || next == b'#' => {
            return Ok(Format::Pbm);
        }
        // Binary data may have no line ending for a long way.
        ref start if start.iter().take(64).any(|&byte| byte == 0) => {
            let message = format!("format not recognised: {READABLE}, found binary data");
            return Err(Error::input(message).at_line(1));
        }
        _ => {}
    }
    lines.peek(|lines| {
        let mut has_tags = false;
        while let Some(line) = lines.next()? {
            let header = |name: &[u8]| {
                line.text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name))
            };
            match () {
                () if header(b"#Life 1.05") => return Ok(Format::Life105),
                () if header(b"#Life 1.06") => return Ok(Format::Life106),
                () if header(b"#MCell") => return Err(mcell_refusal(lines)?),
                () if is_blank(line.text) => has_tags |= line.tagged(b"#P").or(line.tagged(b"#R")).is_some(),
                () => return of_first_line(line, has_tags),
            }
        }
        let found = if lines.number() == 0 { "an empty input" } else { "only comments and blank lines" };
        Err(Error::input(format!("{READABLE}, found {found}")))
    })
}

/// `line` is the first that is not a comment. `has_tags` says whether a `#P` or `#R` line came before.
fn of_first_line(line: Line, has_tags: bool) -> Result<Format> {
    let text = line.text;
    let made_of = |text: &[u8], letters: &[u8]| text.iter().all(|byte| letters.contains(byte));
    let before_end = text.split(|&byte| byte == b'!').next().unwrap_or(text);
    let is_rle_body =
        made_of(before_end, b"0123456789bo.A$ \t") && text.iter().any(|byte| b"bo$!".contains(byte));
    let is_numeric = |field: &[u8]| is_number(field) || field.first().is_some_and(u8::is_ascii_digit);
    Ok(match text {
        [b'[', b'M', b'2', b']', ..] => Format::Macrocell,
        [b'x' | b'X', rest @ ..] if trim_start(rest).starts_with(b"=") => Format::Rle,
        [b'x', b's' | b'p' | b'q', b'0'..=b'9', ..] => Format::Apgcode,
        // These apgcodes hold no cells, which their reader says.
        [b'y', b'l', b'0'..=b'9', ..] | [b'o', b'v', b'_', ..] | [b'z', b'z', b'_', ..] => Format::Apgcode,
        [b'!', ..] => Format::Plaintext,
        _ if made_of(text, b".*Oo") && has_tags => Format::Life105,
        _ if made_of(text, b".*OoX ") => Format::Plaintext,
        _ if is_rle_body => Format::Rle,
        _ if fields(text).next().is_some_and(is_numeric) => Format::Job,
        _ => return Err(line.error(format!("format not recognised: {READABLE}, found {}", quoted(text)))),
    })
}

/// Nearly all MCell files have a rule of another family, which is the more useful thing to hear.
fn mcell_refusal(lines: &mut Lines) -> Result<Error> {
    let refusal = |detail: String| Error::unsupported(format!("MCell files are not read{detail}"));
    while let Some(line) = lines.next()? {
        if let Some(rule) = line.text.strip_prefix(b"#RULE") {
            return Ok(match Rule::parse_with_grid(&String::from_utf8_lossy(rule)) {
                Ok(_) => refusal("; save it from Golly as RLE".into()),
                Err(error) if error.kind() == ErrorKind::Unsupported => refusal(format!(", and {error}")),
                Err(_) => refusal(format!(", and the rule {} is unsupported", quoted(trim_start(rule)))),
            }
            .at_line(line.number));
        }
    }
    Ok(refusal(String::new()))
}
