//! B0 in Golly's files. Golly keeps its background dead by swapping the two states, and saves the cells that way.

use std::sync::Arc;

use crate::pattern::State;
use crate::rule::Table;
use crate::{Grid, Options, Result, Rule};

/// Whether Golly's files list the dead cells: always if a full grid stays full, and else at odd generations.
pub(super) fn lists_dead(rule: &Rule, generation: u128) -> bool {
    rule.has_b0() && (rule.next(Table::LEN - 1) || generation % 2 == 1)
}

/// Says so if Golly would run this rule on this grid differently.
pub(super) fn warning(rule: &Rule, grid: Grid) -> Option<&'static str> {
    (rule.has_b0() && grid.walls().is_some()).then_some(
        "under B0 Golly's :P differs at the walls: beyond them it has the background, and lifewarp has dead cells",
    )
}

/// The state as Golly's files hold it.
pub(super) fn for_golly(state: &State, options: &Options) -> Result<State> {
    state.rule.check_grid(state.grid)?;
    warning(&state.rule, state.grid).into_iter().for_each(|warning| log::warn!("{warning}"));
    if !lists_dead(&state.rule, state.generation) {
        return Ok(state.clone());
    }
    let memory = options.beside(state.pattern.bytes()).ledger();
    let dead = state.pattern.complement(state.grid.span(), &memory, &options.workers)?;
    Ok(State { pattern: Arc::new(dead), ..*state })
}
