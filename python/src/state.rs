//! A universe that never changes. Python's `Universe` replaces its own when it advances.

use std::ops::ControlFlow;

use lifewarp::frontend::{self, thread_count};
use lifewarp::{BoundingBox, Event, Universe};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, fresh_items, grid_size, items, with_item};
use crate::errors::raise;
use crate::overrides::Overrides;
use crate::packing::{pack, unpack};
use crate::resources::Resources;
use crate::stepping;
use crate::watch::{Watch, finished};

/// Those of Python's `Event`, in order.
type EventFields = (u128, i64, i64, Vec<String>);

/// Those of Python's `BoundingBox`.
pub type Edges = (i64, i64, i64, i64);

/// Listing this many cells takes a few milliseconds.
const CELLS_PER_CHECK: usize = 1 << 20;
/// Making a soup of more cells takes long enough for Ctrl-C to be missed.
const VAST_SOUP: u128 = 1 << 28;

pub fn window((top, left, bottom, right): Edges) -> BoundingBox {
    BoundingBox::new((top, left), (bottom, right))
}

#[pyfunction]
pub fn pattern_names() -> Vec<&'static str> {
    Universe::names()
}

#[pyfunction]
pub fn common_name(apgcode: &str) -> Option<&'static str> {
    frontend::common_name(apgcode)
}

#[pyclass(frozen, module = "lifewarp._native")]
pub struct State {
    pub universe: Universe,
    /// A soup is made anew for each question, so its time is not bounded by the memory it takes.
    is_vast_soup: bool,
}

impl From<Universe> for State {
    fn from(universe: Universe) -> Self {
        Self { universe, is_vast_soup: false }
    }
}

impl State {
    fn under(universe: Universe, overrides: &Overrides) -> Self {
        universe.with_rule(overrides.0.rule.unwrap_or_default()).into()
    }

    /// For what was made from this one, and may still be the same soup.
    pub fn followed_by(&self, universe: Universe) -> Self {
        Self { is_vast_soup: self.is_vast_soup && frontend::bytes_of(&universe) == 0, universe }
    }

    pub fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(Universe) -> T + Send + 'static,
    ) -> PyResult<T> {
        let universe = self.universe.clone();
        Watch::over(py, |watch| {
            if self.is_vast_soup { watch.aside(|| question(universe)) } else { Ok(question(universe)) }
        })
    }
}

#[pymethods]
impl State {
    /// `cells` is of `int64`, in pairs.
    #[staticmethod]
    fn from_cells(cells: Array<'_>, overrides: &Overrides) -> PyResult<Self> {
        let (grid, (pairs, _)) = (overrides.0.grid().map_err(raise)?, items::<i64>(&cells)?.as_chunks::<2>());
        let universe = Watch::over(cells.py(), |watch| {
            let mut checked = Ok(());
            let parts = pairs.chunks(CELLS_PER_CHECK).take_while(|_| {
                checked = watch.check();
                checked.is_ok()
            });
            let universe = Universe::new(grid, parts.flatten().map(|&[row, col]| (row, col)));
            checked.and(universe.map_err(raise))
        })?;
        Ok(Self::under(universe, overrides))
    }

    #[staticmethod]
    fn from_array(array: Array<'_>, overrides: &Overrides, resources: &Resources) -> PyResult<Self> {
        let (py, grid, (_, cols)) = (array.py(), overrides.0.grid().map_err(raise)?, grid_size(&array)?);
        let threads = thread_count(&resources.shared(py));
        let universe = with_item!(&array, T => {
            let items = items::<T>(&array)?;
            Watch::over(py, |watch| pack(items, cols, grid, threads, watch))
        })?;
        Ok(Self::under(universe, overrides))
    }

    #[staticmethod]
    fn soup(density: f64, seed: u64, overrides: &Overrides) -> PyResult<Self> {
        let (rows, cols) = overrides.0.size.unwrap_or_default();
        let universe = overrides.0.soup(density, seed).map_err(raise)?;
        let is_vast_soup = u128::from(rows) * u128::from(cols) > VAST_SOUP;
        Ok(Self { is_vast_soup, universe })
    }

    #[staticmethod]
    fn catagolue_soup(seed: &str, symmetry: &str, overrides: &Overrides) -> PyResult<Self> {
        Ok(symmetry
            .parse()
            .and_then(|symmetry| overrides.0.catagolue_soup(seed, symmetry))
            .map_err(raise)?
            .into())
    }

    #[staticmethod]
    fn named(name: &str, overrides: &Overrides) -> PyResult<Self> {
        Ok(frontend::read_named(overrides.0.reader(), name).map_err(raise)?.into())
    }

    /// Under any rule that the overrides have, and on their grid if it `has_grid` or their rule has a suffix.
    fn overridden(&self, py: Python<'_>, overrides: &Overrides, has_grid: bool) -> PyResult<Self> {
        let rule = overrides.0.rule.unwrap_or(self.universe.rule());
        let grid = (has_grid || overrides.0.topology.is_some())
            .then(|| overrides.0.grid())
            .transpose()
            .map_err(raise)?;
        let change = move |universe: Universe| {
            grid.into_iter().try_fold(universe.with_rule(rule), Universe::with_grid)
        };
        Ok(self.followed_by(self.ask(py, change)?.map_err(raise)?))
    }

    fn advanced(&self, py: Python<'_>, steps: u128, resources: &Resources) -> PyResult<Self> {
        let (start, options) = (self.universe.clone(), resources.shared(py));
        let work = move |watch: &mut Watch| stepping::advance(start, steps, &options, watch);
        let universe = Watch::over(py, |watch| {
            // Loading into an engine cannot pause.
            if self.is_vast_soup {
                let mut helper = watch.for_helper();
                watch.aside(move || work(&mut helper))?
            } else {
                work(watch)
            }
        })?;
        Ok(Self { universe, is_vast_soup: self.is_vast_soup && steps == 0 })
    }

    /// `cells` is as for `from_cells`.
    fn with_cells(&self, py: Python<'_>, cells: Array<'_>, alive: bool) -> PyResult<Self> {
        let cells = items::<i64>(&cells)?.as_chunks::<2>().0.iter().map(|&[row, col]| (row, col));
        let mut universe = self.universe.clone();
        py.detach(|| universe.set_cells(cells, alive)).map_err(raise)?;
        Ok(Self { universe, ..*self })
    }

    /// The fields of Python's `Settled`.
    fn settle<'py>(
        &self,
        py: Python<'py>,
        max_steps: u128,
        resources: &Resources,
    ) -> PyResult<Option<Bound<'py, PyDict>>> {
        let options = resources.shared(py);
        let found = Watch::over(py, |watch| {
            finished(self.universe.settle_watched(max_steps, &options, |_| watch.flow()))
        })?;
        let Some(settled) = found else { return Ok(None) };
        let fields = PyDict::new(py);
        fields.set_item("lifespan", settled.lifespan)?;
        fields.set_item("period", settled.period)?;
        fields.set_item("displacement", settled.displacement)?;
        fields.set_item("population", settled.population)?;
        fields.set_item("census", settled.census)?;
        fields.set_item("wall_census", settled.wall_census)?;
        Ok(Some(fields))
    }

    /// The fields of Python's `Identity`.
    fn identify<'py>(
        &self,
        py: Python<'py>,
        max_steps: u128,
        resources: &Resources,
    ) -> PyResult<Bound<'py, PyDict>> {
        let options = resources.shared(py);
        let found = Watch::over(py, |watch| {
            finished(self.universe.identify_watched(max_steps, &options, |_| watch.flow()))
        })?;
        let fields = PyDict::new(py);
        fields.set_item("kind", found.kind.to_string())?;
        fields.set_item("from_", found.from)?;
        fields.set_item("period", found.period)?;
        fields.set_item("displacement", found.displacement)?;
        fields.set_item("speed", found.speed)?;
        fields.set_item("apgcode", found.apgcode)?;
        fields.set_item("name", found.name)?;
        fields.set_item("population", found.population)?;
        fields.set_item("heat", found.heat)?;
        fields.set_item("volatility", found.volatility)?;
        fields.set_item("emits", found.emits)?;
        fields.set_item("census", found.census)?;
        fields.set_item("bound", found.bound)?;
        Ok(fields)
    }

    fn events(
        &self,
        py: Python<'_>,
        max_steps: u128,
        limit: u128,
        resources: &Resources,
    ) -> PyResult<Vec<EventFields>> {
        let (options, max_steps) = (resources.shared(py), if limit == 0 { 0 } else { max_steps });
        Watch::over(py, |watch| {
            let mut events = Vec::new();
            let found = |Event { generation, row, col, parts, .. }| {
                events.push((generation, row, col, parts));
                if (events.len() as u128) < limit {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(Ok(()))
                }
            };
            let check =
                |_| watch.check().map_or_else(|error| ControlFlow::Break(Err(error)), ControlFlow::Continue);
            let outcome = self.universe.events_watched(max_steps, &options, found, check).map_err(raise)?;
            outcome.break_value().unwrap_or(Ok(())).map(|()| events)
        })
    }

    fn is_alive(&self, row: i64, col: i64) -> bool {
        self.universe.is_alive(row, col)
    }

    fn sides(&self) -> (Option<u64>, Option<u64>) {
        (self.universe.grid().rows(), self.universe.grid().cols())
    }

    fn rule_with_grid(&self) -> String {
        self.universe.rule().to_string_with_grid(self.universe.grid())
    }

    fn topology(&self) -> String {
        self.universe.grid().topology().to_string()
    }

    fn rule(&self) -> String {
        self.universe.rule().to_string()
    }

    fn generation(&self) -> u128 {
        self.universe.generation()
    }

    fn population(&self, py: Python<'_>) -> PyResult<u128> {
        self.ask(py, |universe| universe.population())
    }

    fn bounding_box(&self, py: Python<'_>) -> PyResult<Option<Edges>> {
        self.ask(py, |universe| universe.bounding_box().map(|b| (b.min_row, b.min_col, b.max_row, b.max_col)))
    }

    fn equals(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        let (asked, other) = if other.is_vast_soup { (other, self) } else { (self, other) };
        let other = other.universe.clone();
        asked.ask(py, move |universe| universe == other)
    }

    /// `out` is of `int64`, with a pair for each live cell.
    fn fill_cells(&self, py: Python<'_>, mut out: Array<'_>) -> PyResult<()> {
        let (pairs, _) = fresh_items::<i64>(&mut out)?.as_chunks_mut::<2>();
        Watch::over(py, |watch| {
            let mut cells = self.universe.cells();
            pairs.chunks_mut(CELLS_PER_CHECK).try_for_each(|part| {
                part.iter_mut().zip(&mut cells).for_each(|(pair, (row, col))| *pair = [row, col]);
                watch.check()
            })
        })
    }

    fn fill_window(&self, mut out: Array<'_>, corner: (i64, i64), resources: &Resources) -> PyResult<()> {
        let (py, (_, cols)) = (out.py(), grid_size(&out)?);
        let threads = thread_count(&resources.shared(py));
        with_item!(&out, T => {
            let items = fresh_items::<T>(&mut out)?;
            Watch::over(py, |watch| unpack(&self.universe, corner, items, cols, threads, watch))
        })
    }
}
