//! Tells formats apart by their first lines, and finds where a title above them ends.

use hashbrown::HashSet;

use super::board::{self, Likeness};
use super::fields::{fields, has_brackets, is_blank, pair};
use super::headers::{by_header, has_prefix, refuse_include};
use super::items::Items;
use super::limits::{MAX_TITLE_LINES, SAMPLE_BYTES, SAMPLE_LINES};
use super::lines::{Line, Lines, trim_start};
use super::pasted::{is_prose, rle_header_at, unwrapped};
use super::{Format, checkpoint, job, pairs, plaintext, rle};
use crate::text::{is_number, quoted};
use crate::{Error, ErrorKind, Result, Rule};

const READABLE: &str = "expected a job, a board, RLE, macrocell, plaintext, Life 1.05, Life 1.06, an apgcode, PBM or a checkpoint";

#[derive(Clone, Copy)]
pub(super) struct Found {
    pub format: Format,
    /// The last line of the prose above the pattern, or 0.
    pub title_end: u64,
}

impl From<Format> for Found {
    fn from(format: Format) -> Self {
        Self { format, title_end: 0 }
    }
}

/// `alive` is the live symbol of a board, if it is given.
pub(super) fn format(lines: &mut Lines, alive: Option<&str>) -> Result<Found> {
    match *lines.bytes(checkpoint::NAME.len())? {
        ref start if start.starts_with(checkpoint::NAME) => return Ok(Format::Checkpoint.into()),
        [b'P', b'1' | b'4', next, ..] if next.is_ascii_whitespace() || next == b'#' => {
            return Ok(Format::Pbm.into());
        }
        // Binary data may have no line ending for a long way.
        ref start if start.iter().take(64).any(|&byte| byte == 0) => {
            let message = format!("format not recognised: {READABLE}, found binary data");
            return Err(Error::input(message).at_line(1));
        }
        _ => {}
    }
    let head = match lines.peek(take_head)? {
        Head::Of(found) => return Ok(found),
        Head::Unclear(head) => head,
    };
    let head: Vec<Line> = head.iter().map(|(number, text)| Line::new(*number, text)).collect();
    let entries: Vec<Line> = head.iter().copied().filter(|line| !is_blank(line.text)).collect();
    if let Some(found) = by_entries(&head, &entries) {
        let is_board = alive.is_some() && found.format == Format::Plaintext;
        return Ok(if is_board { Format::Board.into() } else { found });
    }

    let is_shortened = |line: &&Line| {
        let has = |wanted: &[u8]| fields(line.text).any(|field| field == wanted);
        has_brackets(line.text) && has(b"...") && has(b"0")
    };
    if let Some(line) = entries.iter().find(is_shortened) {
        return Err(line
            .error("a list is shortened with \"...\" here")
            .with_hint("save all of it, as numpy.savetxt does"));
    }
    let numbers = entries.iter().position(|line| !is_prose(line.text)).map(|first| entries.split_at(first));
    let numbers = numbers.filter(|(_, rest)| starts_with_number(rest[0].text));
    let first = entries.first();
    let format = match board::likeness(lines, alive)? {
        Likeness::Sound(Some(line))
            if alive.is_none()
                && plaintext::is_likely(from_line(&head, line))
                && line > first.map_or(line, |first| first.number) =>
        {
            return Ok(Found { format: Format::Plaintext, title_end: line - 1 });
        }
        Likeness::Sound(_) if job::is_empty_job(&entries) => Format::Job,
        Likeness::Sound(_) => Format::Board,
        _ if first.is_some_and(|line| rle::is_body(line.text)) => Format::Rle,
        _ if first.is_some_and(|line| plaintext::is_clear_start(line.text))
            && !plaintext::is_board(&head) =>
        {
            Format::Plaintext
        }
        _ if job::adds_up(&entries) => Format::Job,
        Likeness::Flawed => Format::Board,
        Likeness::Unlike => match (numbers, first) {
            _ if alive.is_some() || plaintext::is_board(&head) => Format::Board,
            (Some(([], _)), _) => Format::Job,
            (Some(([.., title], rest)), _) if job::has_head(rest) => {
                return Ok(Found { format: Format::Job, title_end: title.number });
            }
            (_, Some(line)) => {
                return Err(
                    line.error(format!("format not recognised: {READABLE}, found {}", quoted(line.text)))
                );
            }
            (_, None) => {
                let found = if head.is_empty() { "an empty input" } else { "only comments and blank lines" };
                return Err(Error::input(format!("{READABLE}, found {found}")));
            }
        },
    };
    Ok(format.into())
}

/// Bare pairs in place of what was `found`, if the text may be those. With them comes the line of any doubt that they are a board.
pub(super) fn or_pairs(found: Result<Found>, lines: &mut Lines) -> Result<(Found, Option<u64>)> {
    let is_board = match &found {
        Ok(Found { format: Format::Board, .. }) => true,
        Ok(Found { format: Format::Job, .. }) => false,
        Err(error) if error.kind() == ErrorKind::Input => false,
        _ => return Ok((found?, None)),
    };
    let Start { pairs, is_bare, unusual } = lines.peek(Start::of)?;
    // A list of cells has no reason to repeat one, while a board of two columns soon must.
    let is_pairs = match is_board {
        true => is_bare && !pairs.is_empty() && HashSet::<_>::from_iter(&pairs).len() == pairs.len(),
        false => is_bare || pairs.len() > 1,
    };
    if is_pairs {
        // A board of other digits would need its live symbol named.
        let is_binary = pairs.iter().all(|pair| matches!(pair, (0 | 1, 0 | 1)));
        return Ok((Format::Pairs.into(), unusual.filter(|_| is_board && is_binary)));
    }
    Ok((
        found.map_err(|error| error.with_hint("a list of cells has just a row and a column on each line"))?,
        None,
    ))
}

/// The start of a text, taken as pairs.
#[derive(Default)]
struct Start {
    /// Those below any title.
    pairs: Vec<(i64, i64)>,
    /// Whether there is nothing else.
    is_bare: bool,
    /// The first line that is not as we write them: sorted, and without commas.
    unusual: Option<u64>,
}

impl Start {
    fn of(lines: &mut Lines) -> Result<Self> {
        let (mut items, mut start, mut has_title) = (Items::of_numbers(), Self::default(), false);
        while start.pairs.len() < SAMPLE_LINES
            && let Some(item) = items.next(lines)?
        {
            let is_above = start.pairs.is_empty() && item.line <= MAX_TITLE_LINES;
            match pair(&item.text) {
                Some(pair) => {
                    let is_usual =
                        start.pairs.last() < Some(&pair) && (item.depth > 0 || !item.text.contains(&b','));
                    start.unusual = start.unusual.or((!is_usual).then_some(item.line));
                    start.pairs.push(pair);
                }
                None if is_blank(&item.text) => {}
                None if is_above && pairs::is_header(Line::new(item.line, &item.text)) => has_title = false,
                None if is_above && !starts_with_number(&item.text) => has_title = true,
                None => return Ok(start),
            }
        }
        Ok(Self { is_bare: !has_title || !start.pairs.is_empty(), ..start })
    }
}

enum Head {
    Of(Found),
    /// The first lines, with their numbers.
    Unclear(Vec<(u64, Vec<u8>)>),
}

/// Reads as far as it takes for a header to show, or a sample of the lines.
fn take_head(lines: &mut Lines) -> Result<Head> {
    let (mut head, mut bytes, mut entries, mut has_tags) = (Vec::new(), 0, 0, false);
    // For as long as there has been nothing but prose.
    let mut title_end = Some(0);
    while let Some(line) = lines.next()? {
        let is_entry = !is_blank(line.text);
        if let Some(title_end) = title_end {
            match by_header(line.text) {
                Some(format) if entries == 0 || line.is_comment() => {
                    return Ok(Head::Of(Found { format, title_end }));
                }
                Some(_) => {}
                None if has_prefix(line.text, b"#MCell") => return Err(mcell_refusal(lines)?),
                None if is_entry && has_tags && plaintext::is_row(line.text) => {
                    return Ok(Head::Of(Found { format: Format::Life105, title_end }));
                }
                None => refuse_include(line)?,
            }
            has_tags |= line.tagged(b"#P").or(line.tagged(b"#R")).is_some();
        }
        if is_entry {
            title_end = title_end.filter(|_| is_prose(line.text) && !has_tags).map(|_| line.number);
        }
        // Only what may be a row counts, as any number of comments may come first.
        if is_entry || head.is_empty() || plaintext::may_be_row(line.text) {
            head.push((line.number, line.indented.to_vec()));
            (bytes, entries) = (bytes + line.indented.len() + 1, entries + usize::from(is_entry));
        }
        if entries >= SAMPLE_LINES || bytes >= SAMPLE_BYTES && (entries > 0 || line.text.len() > 1) {
            break;
        }
    }
    Ok(Head::Unclear(head))
}

fn from_line<'a, 'b>(head: &'a [Line<'b>], number: u64) -> &'a [Line<'b>] {
    &head[head.partition_point(|line| line.number < number)..]
}

fn starts_with_number(text: &[u8]) -> bool {
    fields(text).next().is_some_and(|field| is_number(field) || field.first().is_some_and(u8::is_ascii_digit))
}

/// What is neither a board nor like one. `entries` are the lines that are not blank or comments.
fn by_entries(head: &[Line], entries: &[Line]) -> Option<Found> {
    let mut title_end = 0;
    for (index, line) in entries.iter().enumerate() {
        let body = unwrapped(line.text);
        let format = match by_header(line.text) {
            Some(Format::Rle) => break,
            Some(format) => format,
            None if job::has_cells(&entries[index..]) => Format::Job,
            None if plaintext::is_likely(from_line(head, title_end + 1)) => Format::Plaintext,
            None if rle::is_body(body)
                && body.iter().any(|byte| *byte == b'$' || *byte == b'!' && index == 0) =>
            {
                Format::Rle
            }
            None if is_prose(line.text) => {
                title_end = line.number;
                continue;
            }
            None => break,
        };
        return Some(Found { format, title_end });
    }
    // Any text may stand above an RLE header, short of what may be another pattern.
    let is_odd = |line: &Line| !is_prose(line.text);
    let prose =
        entries.windows(2).position(|pair| pair.iter().all(is_odd)).map_or(entries, |at| &entries[..at + 2]);
    let starts = prose.iter().position(|line| by_header(unwrapped(line.text)) == Some(Format::Rle));
    let header = starts.or_else(|| prose.iter().rposition(|line| rle_header_at(line.text).is_some()))?;
    Some(Found { format: Format::Rle, title_end: prose[header].number - 1 })
}

/// Nearly all MCell files have a rule of another family, which is the more useful thing to hear.
fn mcell_refusal(lines: &mut Lines) -> Result<Error> {
    let refusal = |detail: String| {
        Error::unsupported(format!("MCell files are not read{detail}"))
            .with_hint("save a Life-like pattern from Golly as RLE")
    };
    while let Some(line) = lines.next()? {
        if let Some(rule) = line.text.strip_prefix(b"#RULE") {
            return Ok(match Rule::parse_with_grid(&String::from_utf8_lossy(rule)) {
                Ok(_) => refusal(String::new()),
                Err(error) if error.kind() == ErrorKind::Unsupported => refusal(format!(", and {error}")),
                Err(_) => refusal(format!(", and the rule {} is unsupported", quoted(trim_start(rule)))),
            }
            .at_line(line.number));
        }
    }
    Ok(refusal(String::new()))
}
