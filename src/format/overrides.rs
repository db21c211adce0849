//! What a caller wants instead of what an input says.

use crate::error::Remedy;
use crate::geometry::Symmetry;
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
    /// The grid that set the topology, with any twist, shift or infinite side.
    pub(crate) model: Option<Grid>,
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
    /// With no rule.
    pub fn new(size: Option<(u64, u64)>, topology: Option<Topology>) -> Self {
        Self { size, topology, ..Self::default() }
    }

    /// Whether they ask for a finite grid, but not for its size.
    pub(super) fn lacks_size(&self) -> bool {
        self.size.is_none()
            && self
                .topology
                .is_some_and(|topology| topology != Topology::Infinite && !topology.needs_suffix())
    }

    pub(crate) fn sets_size(&self) -> bool {
        self.model.is_some() || self.size.is_some()
    }

    /// Whether they say all about the grid.
    pub(super) fn has_grid(&self) -> bool {
        self.model.is_some() || self.size.is_some() && self.topology.is_some()
    }

    pub(crate) fn with_grid(self, grid: Grid) -> Self {
        Self { size: grid.size(), topology: Some(grid.topology()), model: Some(grid), ..self }
    }

    /// Adds a rule, and the grid that its suffix names. With `has_patch`, the size may be that of a patch along a
    /// side that is infinite.
    ///
    /// # Errors
    /// If the suffix names another size or topology.
    pub fn with_rule(self, (rule, suffix): (Rule, Option<Grid>), has_patch: bool) -> Result<Self, Conflict> {
        let Some(grid) = suffix else { return Ok(Self { rule: Some(rule), ..self }) };
        let size = if grid.is_plane() { String::new() } else { format!(", {}", grid.size_text()) };
        let words = format!("{}{size}", grid.topology());
        let fits = |(rows, cols)| {
            grid.sides()
                .into_iter()
                .zip([rows, cols])
                .all(|(own, side)| own.map_or(has_patch, |own| own == side))
        };
        if self.topology.is_some_and(|topology| topology != grid.topology()) {
            Err(Conflict::Topology(words))
        } else if !self.size.is_none_or(fits) {
            Err(Conflict::Size(words))
        } else {
            Ok(Self { size: grid.size().or(self.size), rule: Some(rule), ..self.with_grid(grid) })
        }
    }

    /// The grid for cells that come with none.
    ///
    /// # Errors
    /// If the topology needs a size or a suffix and there is none, or the size or the rule does not suit it.
    pub fn grid(&self) -> Result<Grid> {
        let grid = self.grid_for(None)?;
        self.rule.map_or(Ok(()), |rule| rule.check_grid(grid)).map(|()| grid)
    }

    /// Whether cells may be transposed on the way in and out, and still have the same future.
    pub fn allows_transposing(&self) -> bool {
        self.grid().is_ok_and(Grid::is_basic)
            && self.rule.unwrap_or_default().has_symmetry(Symmetry::TRANSPOSITION)
    }

    /// The sides that cells are placed in. They count even if the topology is made infinite.
    pub(super) fn sides_for(&self, own: Option<Grid>) -> [Option<u64>; 2] {
        let sides = self.model.filter(|model| !model.is_plane()).or(own).map_or([None; 2], Grid::sides);
        self.size.map_or(sides, |(rows, cols)| [Some(rows), Some(cols)])
    }

    /// The universe's grid, for a file that names the grid `own`.
    pub(super) fn grid_for(&self, own: Option<Grid>) -> Result<Grid> {
        let is_wanted =
            |grid: &Grid| self.topology.map_or(!grid.is_plane(), |topology| topology == grid.topology());
        let size = self.size.or(own.and_then(Grid::size));
        match (self.model.filter(is_wanted).or(own.filter(is_wanted)), self.topology, size) {
            (Some(grid), Some(_), _) if grid.size().is_none() => Ok(grid),
            (Some(grid), ..) => self.size.map_or(Ok(grid), |(rows, cols)| grid.resized(rows, cols)),
            (None, Some(Topology::Infinite), _) | (None, None, None) => Ok(Grid::INFINITE),
            (None, Some(topology), _) if topology.needs_suffix() => {
                let error =
                    Error::input(format!("a {topology} grid needs a suffix on the rule, and none is given"));
                Err(error.with_hint("examples are B3/S23:T30+5,20 for a shifted torus, :T0,20 for a tube and :P30,0 for a strip"))
            }
            (None, topology, Some((rows, cols))) => {
                Grid::new(topology.unwrap_or(Topology::Walled), rows, cols)
            }
            (None, Some(topology), None) => {
                let error = Error::input(format!("a {topology} grid needs a size, and none is given"));
                Err(error.with_remedy(Remedy::GiveSize))
            }
        }
    }
}
