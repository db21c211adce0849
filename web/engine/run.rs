//! A run, which the page advances a slice at a time.

use std::time::Duration;

use wasm_bindgen::prelude::*;

use crate::{Result, Universe, options};

/// The most work that Stop may lose.
const MAX_LAG: Duration = Duration::from_secs(1);

#[wasm_bindgen]
pub struct Run(lifewarp::Run);

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(constructor)]
    pub fn new(start: &Universe) -> Result<Self> {
        Ok(Self(lifewarp::Run::new(start.0.clone(), &options())?.max_lag(MAX_LAG)))
    }

    #[wasm_bindgen(js_name = advanceTowards)]
    pub fn advance_towards(&mut self, generation: u128, milliseconds: u32) -> Result<bool> {
        Ok(self.0.advance_towards(generation, Duration::from_millis(milliseconds.into()))?)
    }

    /// How far the work has got.
    pub fn reached(&mut self) -> u128 {
        self.0.progress().generation
    }

    pub fn universe(&mut self) -> Result<Universe> {
        Ok(Universe(self.0.universe()?))
    }
}
