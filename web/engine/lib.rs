//! The library's calls that the page makes, for wasm-bindgen. Numbers that may pass 2⁵³ cross as `bigint`, or in JSON as strings.

#![cfg(target_family = "wasm")]

mod editing;
mod files;
mod inquiry;
mod run;
mod setting;
mod shades;

use std::cell::RefCell;

use lifewarp::{BoundingBox, Options, Simd};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

thread_local! {
    static OPTIONS: RefCell<Options> = RefCell::new(Options::new().threads(1).simd(Simd::Simd128));
}

fn options() -> Options {
    OPTIONS.with_borrow(Options::clone)
}

#[wasm_bindgen]
extern "C" {
    /// The worker defines these. A trap that does not come after it is a failure to allocate.
    #[wasm_bindgen(js_name = onPanic)]
    fn on_panic(message: &str);

    #[wasm_bindgen(js_name = onWarning)]
    fn on_warning(message: &str);
}

/// The library logs a warning when it writes a file that Golly cannot open.
struct Warnings;

impl log::Log for Warnings {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        on_warning(&record.args().to_string());
    }

    fn flush(&self) {}
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| on_panic(&panic.to_string())));
    log::set_logger(&Warnings).expect("the module starts once");
    log::set_max_level(log::LevelFilter::Warn);
}

#[wasm_bindgen(js_name = limitMemory)]
pub fn limit_memory(bytes: u64) {
    OPTIONS.set(options().memory(bytes));
}

#[wasm_bindgen(js_name = parseCount)]
pub fn parse_count(text: &str) -> Result<u128> {
    Ok(lifewarp::parse_count(text)?)
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct Universe(lifewarp::Universe);

#[wasm_bindgen]
impl Universe {
    /// Another handle on the same cells, which is freed on its own.
    pub fn share(&self) -> Self {
        self.clone()
    }

    pub fn generation(&self) -> u128 {
        self.0.generation()
    }

    pub fn population(&self) -> u128 {
        self.0.population()
    }

    /// The top, left, bottom and right, all inclusive, as every box is given here.
    pub fn bounds(&self) -> Option<Vec<i64>> {
        self.0.bounding_box().map(|all| vec![all.min_row, all.min_col, all.max_row, all.max_col])
    }

    /// The first cell of the object after this cell, or else of the first object.
    #[wasm_bindgen(js_name = nextObject)]
    pub fn next_object(&self, after: Option<Vec<i64>>) -> Result<Option<Vec<i64>>> {
        let next =
            after.map(|cell| lifewarp::frontend::object_after(&self.0, (cell[0], cell[1]))).transpose()?;
        Ok(next.flatten().or_else(|| self.0.cells().next()).map(|(row, col)| vec![row, col]))
    }
}

fn box_of(edges: &[i64]) -> BoundingBox {
    BoundingBox::new((edges[0], edges[1]), (edges[2], edges[3]))
}
