//! The main job: a grid size, a count, that many cells and a step count.
//!
//! Each usually has its own line, but any layout that `scanf` would take is read if its numbers add up.

use std::io::Write;

use super::fields::{exactly, fields, has_brackets, is_blank, pair};
use super::lines::{Line, Lines};
use super::pair_lines::{self, Order, Pairs};
use super::source::{Content, Origin, Source};
use crate::error::Remedy;
use crate::pattern::State;
use crate::text::{count, described_coordinate, described_count, is_number, quoted};
use crate::{Error, ErrorKind, Grid, Options, Result};

/// The lines that are looked at to tell whether a list of pairs starts with a size.
const PAIRS_FOR_HINT: usize = 1000;

/// Whether these lines start with a size and a count, each on its own.
pub(super) fn has_head(entries: &[Line]) -> bool {
    matches!(entries, [size, count, ..] if has_numbers::<2>(size) && has_numbers::<1>(count))
}

/// Whether a cell follows too, which no board has.
pub(super) fn has_cells(entries: &[Line]) -> bool {
    has_head(entries) && !is_zero(entries[1]) && entries.get(2).is_some_and(has_numbers::<2>)
}

/// Whether these lines are a whole job without cells, in the usual layout.
pub(super) fn is_empty_job(entries: &[Line]) -> bool {
    has_head(entries) && adds_up(entries) && entries.len() == 3 && is_zero(entries[1])
}

fn is_zero(line: Line) -> bool {
    exactly(line.text).is_some_and(|[cells]| count(cells) == Ok(0))
}

/// Whether these lines hold as many numbers as a job with their count has.
pub(super) fn adds_up(entries: &[Line]) -> bool {
    let all = || entries.iter().flat_map(|line| fields(line.text));
    let cells = all().nth(2).and_then(|cells| count(cells).ok());
    all().all(is_number) && cells.is_some_and(|cells| (all().count() as u128 - 3) / 2 == cells)
}

fn has_numbers<const N: usize>(line: &Line) -> bool {
    exactly::<N>(line.text).is_some_and(|numbers| numbers.into_iter().all(is_number))
}

/// What the next number is.
#[derive(Clone, Copy, Default, PartialEq)]
enum Next {
    #[default]
    Rows,
    Cols(u64),
    Count(Grid),
    Row,
    Col(i64),
    Steps,
    Nothing(u128),
}

#[derive(Default)]
struct Job<'a> {
    next: Next,
    /// The grid and the cells, once their count has been read.
    cells: Option<(Grid, Pairs<'a>)>,
    count: (u128, u64),
    /// What is wrong with the first line that is not as usual. That is the place to look if the rest fails.
    oddity: Option<Error>,
    /// Whether some line, other than a size, has a lone number, two, or more.
    has_lines_of: [bool; 3],
    has_split_pair: bool,
    /// The lines of two numbers that start within a pair, and those that are like a row of the grid in 0 and 1.
    straddling_lines: u128,
    matrix_rows: u64,
    has_brackets: bool,
    is_like_board: bool,
    /// Whether the size has a line of its own, and whether the count has too.
    has_size_line: bool,
    has_usual_head: bool,
    words: Option<(u64, String)>,
}

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let mut job = Job::default();
    let may_be_pairs = source.lines.peek(may_be_pairs)?;
    let steps = job.read(source, may_be_pairs).map_err(|error| match job.oddity.take() {
        Some(oddity) if error.kind() == ErrorKind::Input && (job.has_lines_of[1] || job.has_usual_head) => {
            oddity
        }
        _ => error,
    })?;
    if let Some((line, words)) = job.words {
        source.warn(line, format!("ignored the words after the step count: {words}"));
    }
    let (grid, cells) = job.cells.expect("the count comes before the end");
    let is_matrix = job.matrix_rows > 0 && grid.size().is_some_and(|size| size.0 == job.matrix_rows);
    if (job.is_like_board || is_matrix) && source.request.format.is_none() {
        let doubt = format!(
            "read {} as a job's number of cells, though this could be in the format board",
            job.count.0
        );
        source.warn(job.count.1, doubt);
    } else if job.straddling_lines == job.count.0.max(1) {
        source.warn(
            job.count.1,
            "every cell is split between two lines; the step count belongs after the cells",
        );
    }
    Ok(Content { grid: Some(grid), steps, ..Content::new(cells.finish(source)?, Origin::Grid) })
}

/// Whether the format `pairs` would read the text aright: not if the first pair may be the grid's size. Its cells
/// may count from 1, or end with `-1 -1`.
fn may_be_pairs(lines: &mut Lines) -> Result<bool> {
    let (mut first, mut count) = (None, 0);
    while let Some(line) = lines.next()?.filter(|_| count < PAIRS_FOR_HINT) {
        let pair = pair(line.text);
        match (pair, first) {
            _ if line.is_comment() => continue,
            _ if count == 0 && has_brackets(line.text) => return Ok(true),
            _ if is_blank(line.text) => continue,
            (None, _) => return Ok(false),
            (Some((row, col)), Some((rows, cols)))
                if !(-1..=rows).contains(&row) || !(-1..=cols).contains(&col) =>
            {
                return Ok(true);
            }
            _ => (first, count) = (first.or(pair), count + 1),
        }
    }
    Ok(false)
}

impl<'a> Job<'a> {
    fn read(&mut self, source: &mut Source<'a>, may_be_pairs: bool) -> Result<Option<u128>> {
        let (collectors, overrides, request) = (source.collectors(), source.overrides, source.request);
        loop {
            if let (Next::Row, Some((_, cells))) = (self.next, &mut self.cells) {
                let before = cells.count();
                cells.read_lines(source)?;
                self.has_lines_of[1] |= cells.count() > before;
                self.next = if cells.is_full() { Next::Steps } else { Next::Row };
            }
            let Some(line) = source.lines.next()? else { break };
            self.look_at(line, may_be_pairs)?;
            for field in fields(line.text) {
                self.next = self.take(field, line, |grid, count| {
                    let kept = request.room(overrides.grid_for(Some(grid))?);
                    Ok(Pairs::new(collectors(kept)?, kept, Order::RowFirst, count))
                })?;
            }
            self.has_split_pair |= matches!(self.next, Next::Col(_));
        }
        let [lone, two, more] = self.has_lines_of;
        let end = |what: String| {
            Error::input(format!("expected {what}, found the end of the input"))
                .at_line(source.lines.number() + 1)
        };
        // Any list of pairs would pass for a job if its third number happened to fit.
        if let Some(oddity) = self.oddity.take_if(|_| !lone && !more) {
            return Err(oddity);
        }
        match self.next {
            Next::Nothing(steps) => Ok(Some(steps)),
            // A cell that has lost a number would take the step count for it.
            Next::Steps if source.request.steps_optional && !(self.has_split_pair && two) => Ok(None),
            Next::Steps => Err(end(self.expected()).with_remedy(Remedy::GiveSteps)),
            Next::Row | Next::Col(_) => Err(end(self.expected()).with_hint(&self.declared())),
            _ => Err(end(self.expected())),
        }
    }

    fn expected(&self) -> String {
        let cell = self.cells.as_ref().map_or(0, |cells| cells.1.count()) + 1;
        match self.next {
            Next::Rows => "two numbers, the rows and columns".into(),
            Next::Cols(_) => "the number of columns".into(),
            Next::Count(_) => "the number of live cells".into(),
            Next::Row => format!("the row and column of cell {cell}"),
            Next::Col(_) => format!("the column of cell {cell}"),
            Next::Steps | Next::Nothing(_) => "the step count".into(),
        }
    }

    fn declared(&self) -> String {
        format!("line {} gives the number of cells as {}", self.count.1, self.count.0)
    }

    /// Notes how a line is laid out.
    fn look_at(&mut self, line: Line, may_be_pairs: bool) -> Result<()> {
        self.has_brackets |= self.next == Next::Rows && !line.is_comment() && has_brackets(line.text);
        let found = fields(line.text).take(3).count();
        if found == 0 || matches!(self.next, Next::Nothing(_)) {
            return Ok(());
        }
        self.has_lines_of[found - 1] |= self.next != Next::Rows || found != 2;
        self.straddling_lines += u128::from(found == 2 && matches!(self.next, Next::Col(_)));
        if let Some((_, cols)) = self.cells.as_ref().and_then(|cells| cells.0.size()).filter(|_| found > 2) {
            let is_bit = |field: &&[u8]| matches!(field, [b'0' | b'1']);
            let bits = fields(line.text).take_while(is_bit).count();
            self.matrix_rows += u64::from(bits as u64 == cols && fields(line.text).count() == bits);
        }
        self.has_usual_head |= matches!(self.next, Next::Count(_)) && found == 1 && self.has_size_line;
        self.has_size_line |= self.next == Next::Rows && found == 2;
        let oddity = match (self.next, found) {
            (Next::Rows, 2) | (Next::Count(_), 1) => return Ok(()),
            (Next::Steps, _) if !has_numbers::<2>(&line) => return Ok(()),
            (Next::Steps, _) => {
                let message = format!("expected the step count, found a pair, {}", quoted(line.text));
                line.error(message).with_hint(&self.declared())
            }
            (Next::Rows | Next::Count(_), _) if may_be_pairs => {
                line.expected(self.expected()).with_remedy(Remedy::ReadAsPairs)
            }
            (Next::Count(_), 2) => {
                line.expected(self.expected()).with_hint("it belongs between the size and the cells")
            }
            (Next::Row, _) => {
                pair_lines::refusal(line, Order::RowFirst, &self.expected()).with_hint(&self.declared())
            }
            _ => line.expected(self.expected()),
        };
        // What programs print in brackets is a list, and `scanf` would not take it.
        if self.has_brackets {
            return Err(oddity);
        }
        if !matches!(self.next, Next::Rows | Next::Cols(_)) {
            self.oddity.get_or_insert(oddity);
        }
        Ok(())
    }

    /// Takes a field of `line`, and returns what follows it. `start` is given the grid and the count.
    fn take(
        &mut self,
        field: &[u8],
        line: Line,
        start: impl FnOnce(Grid, u64) -> Result<Pairs<'a>>,
    ) -> Result<Next> {
        match self.next {
            Next::Rows => return Ok(Next::Cols(line.locate(side(field, "row count"))?)),
            Next::Cols(rows) => {
                return Ok(Next::Count(Grid::walled(rows, line.locate(side(field, "column count"))?)?));
            }
            Next::Count(grid) => {
                self.count = (line.locate(described_count(field, "cell count"))?, line.number);
                self.is_like_board = self.count.0 == 0 && line.text.len() > 1 && is_like_row(line.text, grid);
                self.cells = Some((grid, start(grid, u64::try_from(self.count.0).unwrap_or(u64::MAX))?));
            }
            Next::Row => return Ok(Next::Col(line.locate(described_coordinate(field, "row"))?)),
            Next::Col(row) => {
                let col = line.locate(described_coordinate(field, "column"))?;
                self.cells.iter_mut().try_for_each(|cells| cells.1.add((row, col), line.number))?;
            }
            Next::Steps => return Ok(Next::Nothing(line.locate(described_count(field, "step count"))?)),
            Next::Nothing(_) if is_number(field) => {
                let error = line.expected("no more numbers after the step count");
                return Err(
                    error.with_hint(&format!("{}: that is wrong, or a second job follows", self.declared()))
                );
            }
            Next::Nothing(_) => {
                self.words.get_or_insert_with(|| (line.number, quoted(line.text)));
                return Ok(self.next);
            }
        }
        Ok(if self.cells.iter().all(|cells| cells.1.is_full()) { Next::Steps } else { Next::Row })
    }
}

/// Whether a count of 0, with any comment, could be the first row of a board on this grid.
fn is_like_row(text: &[u8], grid: Grid) -> bool {
    let cells = text.iter().filter(|byte| !b" \t,;".contains(byte));
    cells.clone().all(|byte| b"0#".contains(byte))
        && grid.size().is_some_and(|size| size.1 == cells.count() as u64)
}

fn side(text: &[u8], what: &str) -> Result<u64> {
    let too_long = || format!("the {what} {} is too large: a side is at most 2^63-1", quoted(text));
    let side = i64::try_from(described_count(text, what)?);
    side.map(i64::unsigned_abs).map_err(|_| Error::new(ErrorKind::Limit, too_long()))
}

pub(super) fn write(state: &State, out: &mut (dyn Write + Send), options: &Options) -> Result<()> {
    let (rows, cols) = state.grid.size().unwrap_or_default();
    writeln!(out, "{rows} {cols}\n{}", state.pattern.population())?;
    pair_lines::write(&state.pattern, Order::RowFirst, (0, 0), out, &options.workers)?;
    Ok(writeln!(out, "0")?)
}
