//! Turns a state into a stream of bytes, in any format.

use std::io::{BufWriter, Write};

use super::limits::{GOLLY_SIDE, check_population, check_widest_row};
use super::{Format, b0, board, checkpoint, job, life106, macrocell, pairs, pbm, plaintext, rle};
use crate::error::Remedy;
use crate::pattern::State;
use crate::{Error, ErrorKind, Options, Result, Rule, Topology};

const BUFFER_BYTES: usize = 64 << 10;

/// As [`Format::check`].
pub(crate) fn check(format: Format, state: &State) -> Result<()> {
    let Some(cause) = obstacle(format, state) else { return Ok(()) };
    // Each keeps the generation.
    let other = if obstacle(Format::Rle, state).is_none() { &["rle"] } else { &["checkpoint"] };
    Err(Error::unsupported(format!("the {format} format {cause}")).with_remedy(Remedy::WriteAs(other)))
}

fn obstacle(format: Format, &State { grid, rule, .. }: &State) -> Option<String> {
    match (format, grid.size()) {
        (Format::Life105, _) => Some("is read but not written".into()),
        (Format::Job, _) => match grid.topology() {
            Topology::Infinite => Some("cannot hold the infinite plane".into()),
            Topology::Walled => (rule != Rule::LIFE).then(|| format!("cannot hold the rule {rule}")),
            other => Some(format!("cannot hold a {other}")),
        },
        (Format::Rle | Format::Macrocell, _)
            if !grid.sides().iter().flatten().all(|side| (1..=GOLLY_SIDE).contains(side)) =>
        {
            Some(format!("cannot hold a {} grid: Golly takes sides from 1 to {GOLLY_SIDE}", grid.size_text()))
        }
        (Format::Pbm, Some(size)) => pbm::obstacle(size.0.into(), size.1.into(), 1),
        (Format::Board | Format::Csv, Some(size)) => board::obstacle(format, size.0.into(), size.1.into()),
        _ => None,
    }
}

/// Any format but an apgcode, which takes analysis.
pub(crate) fn write(
    state: &State,
    format: Format,
    out: &mut (dyn Write + Send),
    options: &Options,
) -> Result<()> {
    check(format, state)?;
    write_checked(state, format, out, options).map_err(|error| {
        let is_too_large = matches!(error.kind(), ErrorKind::Limit | ErrorKind::Memory);
        let has_tree = format != Format::Macrocell && obstacle(Format::Macrocell, state).is_none();
        match format {
            Format::Checkpoint | Format::Population => error,
            _ if !is_too_large => error,
            _ if has_tree => error.with_remedy(Remedy::WriteAs(&["mc", "population"])),
            _ => error.with_remedy(Remedy::WriteAs(&["checkpoint", "population"])),
        }
    })
}

fn write_checked(
    state: &State,
    format: Format,
    out: &mut (dyn Write + Send),
    options: &Options,
) -> Result<()> {
    let converted = matches!(format, Format::Rle | Format::Macrocell)
        .then(|| b0::for_golly(state, options))
        .transpose()?;
    let state = converted.as_ref().unwrap_or(state);
    if matches!(format, Format::Job | Format::Pairs | Format::Life106 | Format::Rle) {
        check_population(&state.pattern)?;
    }
    if !matches!(format, Format::Macrocell | Format::Population | Format::Checkpoint) {
        check_widest_row(&state.pattern, &options.ledger())?;
    }
    let out = &mut BufWriter::with_capacity(BUFFER_BYTES, out);
    match format {
        Format::Job => job::write(state, out, options)?,
        Format::Pairs => pairs::write(state, out, options)?,
        Format::Population => writeln!(out, "{}", state.pattern.population())?,
        Format::Pbm => pbm::write(state, out, options)?,
        Format::Rle => rle::write(state, out)?,
        Format::Macrocell => macrocell::write(state, out, options)?,
        Format::Plaintext => plaintext::write(state, out)?,
        Format::Life106 => life106::write(state, out, options)?,
        Format::Checkpoint => checkpoint::write(state, out, options)?,
        Format::Board | Format::Csv => board::write(state, format, out, options)?,
        Format::Life105 | Format::Apgcode => unreachable!("the {format} format has no writer here"),
    }
    Ok(out.flush()?)
}
