//! Turns a state into a stream of bytes, in any format.

use std::io::{BufWriter, Write};

use super::limits::{GOLLY_SIDE, check_population, check_widest_row};
use super::{Format, checkpoint, job, life106, macrocell, pairs, pbm, plaintext, rle};
use crate::error::Remedy;
use crate::pattern::State;
use crate::{Error, Options, Result, Rule, Topology};

const BUFFER_BYTES: usize = 64 << 10;

/// As [`Format::check`].
pub(crate) fn check(format: Format, state: &State) -> Result<()> {
    let Some(cause) = obstacle(format, state) else { return Ok(()) };
    let serves = |format| obstacle(format, state).is_none();
    let others: &[&str] = match () {
        () if serves(Format::Rle) => &["rle"],
        () if serves(Format::Job) => &["job"],
        () => &["checkpoint", "pairs"],
    };
    Err(Error::unsupported(format!("the {format} format {cause}")).with_remedy(Remedy::WriteAs(others)))
}

fn obstacle(format: Format, &State { grid, rule, .. }: &State) -> Option<String> {
    match (format, grid.size()) {
        (Format::Life105 | Format::Apgcode, _) => Some("is read but not written".into()),
        (Format::Job, _) => match grid.topology() {
            Topology::Infinite => Some("cannot hold the infinite plane".into()),
            Topology::Torus => Some("cannot hold a torus".into()),
            Topology::Walled => (rule != Rule::LIFE).then(|| format!("cannot hold the rule {rule}")),
        },
        (Format::Rle | Format::Macrocell, Some((rows, cols)))
            if rows.min(cols) == 0 || rows.max(cols) > GOLLY_SIDE =>
        {
            Some(format!("cannot hold a {rows}x{cols} grid: Golly takes sides from 1 to {GOLLY_SIDE}"))
        }
        (Format::Pbm, Some(size)) => pbm::obstacle(size.0.into(), size.1.into(), 1),
        _ => None,
    }
}

pub(crate) fn write(
    state: &State,
    format: Format,
    out: &mut (dyn Write + Send),
    options: &Options,
) -> Result<()> {
    check(format, state)?;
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
        Format::Life105 | Format::Apgcode => unreachable!("the check refuses formats that are only read"),
    }
    Ok(out.flush()?)
}
