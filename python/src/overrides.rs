//! What `shape`, `topology` and `rule` ask for together.

use lifewarp::Rule;
use lifewarp::frontend::{self, Conflict};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::raise;

#[pyclass(frozen, module = "lifewarp._native")]
pub struct Overrides(pub frontend::Overrides);

#[pymethods]
impl Overrides {
    #[new]
    fn new(shape: Option<(u64, u64)>, topology: Option<&str>, rule: Option<&str>) -> PyResult<Self> {
        let topology = topology.map(str::parse).transpose().map_err(raise)?;
        let rule = rule.map(Rule::parse_with_grid).transpose().map_err(raise)?;
        let given = frontend::Overrides::new(shape, topology);
        rule.map_or(Ok(given), |rule| given.with_rule(rule, true)).map(Self).map_err(|conflict| {
            let (argument, suffix) = match conflict {
                Conflict::Size(suffix) => ("shape", suffix),
                Conflict::Topology(suffix) => ("topology", suffix),
            };
            PyValueError::new_err(format!("the {argument} conflicts with the suffix of the rule ({suffix})"))
        })
    }

    fn allows_transposing(&self) -> bool {
        self.0.allows_transposing()
    }
}
