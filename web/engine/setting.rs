//! The rule and the grid.

use lifewarp::frontend::Overrides;
use lifewarp::{Grid, Rule, Run};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::{Result, Universe, options};

/// A rule and a grid that can run together.
#[wasm_bindgen]
pub struct Setting {
    rule: Rule,
    grid: Grid,
}

#[wasm_bindgen]
impl Setting {
    /// A suffix on the rule gives the grid, in place of the topology and the size.
    #[wasm_bindgen(constructor)]
    pub fn new(rule: &str, topology: &str, size: Option<Vec<u64>>) -> Result<Self> {
        let (rule, suffix) = Rule::parse_with_grid(rule)?;
        let size = size.map(|size| (size[0], size[1]));
        let grid = suffix.map_or_else(|| Overrides::new(size, Some(topology.parse()?)).grid(), Ok)?;
        Run::new(lifewarp::Universe::new(grid, [])?.with_rule(rule), &options())?;
        Ok(Self { rule, grid })
    }

    /// A soup in the first rows and columns.
    pub fn soup(&self, size: &[u64], density: f64, seed: u64) -> Result<Universe> {
        Ok(Universe(
            lifewarp::Universe::soup(self.grid, (size[0], size[1]), density, seed)?.with_rule(self.rule),
        ))
    }

    /// The cells stay where they are if they were on a grid and fit this one. Otherwise they go to its middle.
    pub fn holding(&self, cells: &Universe) -> Result<Universe> {
        let cells = cells.0.clone().with_rule(self.rule);
        let Some(all) = cells.bounding_box() else { return Ok(Universe(cells.with_grid(self.grid)?)) };
        let first =
            |old: Option<u64>, new: Option<u64>, first: i64, last: i64| match new.map(|side| side as i64) {
                Some(side) if old.is_none() || first < 0 || last >= side => {
                    (side - 1).saturating_sub(last.saturating_sub(first)).max(0) / 2
                }
                _ => first,
            };
        let top = first(cells.grid().rows(), self.grid.rows(), all.min_row, all.max_row);
        let left = first(cells.grid().cols(), self.grid.cols(), all.min_col, all.max_col);
        Ok(Universe(cells.with_grid(Grid::INFINITE)?.moved_to(top, left)?.with_grid(self.grid)?))
    }
}

#[wasm_bindgen]
impl Universe {
    /// As JSON. The rule has a suffix if the topology and the size do not say all about the grid.
    pub fn setting(&self) -> String {
        let (rule, grid) = (self.0.rule(), self.0.grid());
        let is_plain = Overrides::new(grid.size(), Some(grid.topology())).grid().is_ok_and(|own| own == grid);
        let sides = [grid.rows(), grid.cols()].map(|side| side.map(|side| side.to_string()));
        json!({
            "rule": if is_plain { rule.to_string() } else { rule.to_string_with_grid(grid) },
            "topology": grid.topology().to_string(),
            "hasSeams": lifewarp::frontend::has_seams(grid),
            "sides": sides,
        })
        .to_string()
    }
}
