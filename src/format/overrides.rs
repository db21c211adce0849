//! What a caller wants instead of what an input says.

use crate::error::Remedy;
use crate::{Error, Grid, Result, Rule, Topology};

/// A size, a topology and a rule, each if the caller gives it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    /// Rows and columns.
    pub size: Option<(u64, u64)>,
    /// Without one, a grid is walled if it has a size, and else infinite.
    pub topology: Option<Topology>,
    /// Without one, the rule is the input's or Life.
    pub rule: Option<Rule>,
}

/// What disagrees with the suffix of a rule. Each holds the suffix's grid in words.
#[derive(Debug)]
pub enum Conflict {
    /// The size.
    Size(String),
    /// The topology.
    Topology(String),
}

impl Overrides {
    /// Whether they ask for a finite grid, but not for its size.
    pub(super) fn lacks_size(&self) -> bool {
        self.size.is_none() && self.topology.is_some_and(|topology| topology != Topology::Infinite)
    }

    /// Adds a rule, and the grid that its suffix names. With `has_patch`, the size may be that of a patch of
    /// the infinite plane.
    ///
    /// # Errors
    /// If the suffix names another size or topology.
    pub fn with_rule(self, (rule, suffix): (Rule, Option<Grid>), has_patch: bool) -> Result<Self, Conflict> {
        let Some(grid) = suffix else { return Ok(Self { rule: Some(rule), ..self }) };
        let size = grid.size().map(|(rows, cols)| format!(", {rows}x{cols}")).unwrap_or_default();
        let words = format!("{}{size}", grid.topology());
        if self.topology.is_some_and(|topology| topology != grid.topology()) {
            Err(Conflict::Topology(words))
        } else if self.size.is_some() && self.size != grid.size() && !(has_patch && grid.is_plane()) {
            Err(Conflict::Size(words))
        } else {
            Ok(Self { size: grid.size().or(self.size), topology: Some(grid.topology()), rule: Some(rule) })
        }
    }

    /// The grid for cells that come with none.
    ///
    /// # Errors
    /// If the topology needs a size and there is none, or a side is too long.
    pub fn grid(&self) -> Result<Grid> {
        self.grid_for(None)
    }

    /// The size that cells are placed in. It counts even if the topology is made infinite.
    pub(super) fn size_for(&self, own: Option<Grid>) -> Option<(u64, u64)> {
        self.size.or(own.and_then(Grid::size))
    }

    /// The universe's grid, for a file that names the grid `own`.
    pub(super) fn grid_for(&self, own: Option<Grid>) -> Result<Grid> {
        let topology = self.topology.or(own.filter(|own| !own.is_plane()).map(Grid::topology));
        match (topology, self.size_for(own)) {
            (Some(Topology::Infinite), _) | (None, None) => Ok(Grid::INFINITE),
            (topology, Some((rows, cols))) => Grid::new(topology.unwrap_or(Topology::Walled), rows, cols),
            (Some(topology), None) => {
                let error = Error::input(format!("a {topology} grid needs a size, and none is given"));
                Err(error.with_remedy(Remedy::GiveSize))
            }
        }
    }
}
