//! The apgcode of a whole pattern.

use std::convert::Infallible;
use std::ops::ControlFlow;

use super::analyser::{Analyser, analyse};
use super::names::{Name, name};
use super::search;
use crate::motion::Cycle;
use crate::pattern::Blocks;
use crate::{Error, ErrorKind, Grid, Options, Result, Universe};

/// The longest period that is looked for.
const MAX_PERIOD: u128 = 1 << 16;

/// Fails unless the cells, on the infinite plane, come back as they are.
pub(crate) fn apgcode(universe: &Universe, options: &Options) -> Result<String> {
    if universe.rule().has_b0() {
        return Err(Error::unsupported("the apgcode format cannot hold a pattern under a B0 rule"));
    }
    let open = universe.clone().with_grid(Grid::INFINITE)?;
    let unwatched = |_| ControlFlow::<Infallible>::Continue(());
    let ControlFlow::Continue(code) =
        analyse(&open, options, unwatched, |analyser| code(analyser, &open, universe.grid(), options))?;
    Ok(code)
}

/// `home` is the grid that the cells come from.
fn code(analyser: &mut Analyser<'_>, open: &Universe, home: Grid, options: &Options) -> Result<String> {
    let refusal = |kind, cause: &str| {
        Error::new(kind, format!("the apgcode format cannot hold a pattern that {cause}"))
    };
    let cells = home.lifted(&analyser.blocks_of(open)?.to_cells());
    if cells.is_empty() {
        return Ok("xs0_0".into());
    }
    let cells = Blocks::from_cells(&cells, analyser.context.workers);
    let start = analyser.universe_of(cells.clone(), Grid::INFINITE)?;
    let cycle = match search::settle(analyser, &start, MAX_PERIOD, options)? {
        None => Err(format!("does not repeat within {MAX_PERIOD} steps")),
        Some(settled) if settled.lifespan > 0 => Err(format!(
            "is not periodic yet: it settles at generation {}",
            open.generation().saturating_add(settled.lifespan)
        )),
        Some(settled) => match settled.displacement {
            Some((rows, cols)) => Ok(Cycle { period: settled.period, shift: [rows.into(), cols.into()] }),
            None => Err("is not periodic: its parts move apart".into()),
        },
    };
    let cycle = cycle.map_err(|cause| refusal(ErrorKind::Unsupported, &cause))?;
    code_of(analyser, cells, cycle)?
        .ok_or_else(|| refusal(ErrorKind::Limit, "is so large, or has so long a period"))
}

/// For cells that have this cycle in open space, unless they are too many.
pub(super) fn code_of(analyser: &mut Analyser<'_>, cells: Blocks, cycle: Cycle) -> Result<Option<String>> {
    let orbit = analyser.finder.orbit(analyser, cells, Grid::INFINITE, cycle)?;
    let symmetries = analyser.context.rule().symmetries();
    Ok(match name(analyser, &orbit, &symmetries)? {
        Name::Apgcode(code) if !code.starts_with("ov_") => Some(code),
        _ => None,
    })
}
