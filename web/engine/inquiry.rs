//! `identify` and `settle`, with their answers as JSON.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::ControlFlow;

use lifewarp::Progress;
use lifewarp::frontend::common_name;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::{Result, Universe, options};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ reached(generation: bigint): void }")]
    pub type Watcher;

    #[wasm_bindgen(method)]
    fn reached(this: &Watcher, generation: u128);
}

impl Watcher {
    /// The page stops an inquiry by ending its worker.
    fn watch(&self, progress: Progress) -> ControlFlow<Infallible> {
        self.reached(progress.generation);
        ControlFlow::Continue(())
    }
}

#[wasm_bindgen]
impl Universe {
    pub fn identify(&self, max_steps: u128, watcher: &Watcher) -> Result<String> {
        let ControlFlow::Continue(found) =
            self.0.identify_watched(max_steps, &options(), |at| watcher.watch(at))?;
        let answer = json!({
            "kind": found.kind.to_string(),
            "name": found.name,
            "apgcode": found.apgcode,
            "from": text(found.from),
            "period": text(found.period),
            "speed": found.speed,
            "population": found.population.map(|(least, most)| [least.to_string(), most.to_string()]),
            "heat": found.heat,
            "volatility": found.volatility,
            "emits": found.emits.as_ref().map(rows),
            "census": found.census.as_ref().map(rows),
            "bound": text(found.bound),
        });
        Ok(answer.to_string())
    }

    /// `null` if it has not settled by then.
    pub fn settle(&self, max_steps: u128, watcher: &Watcher) -> Result<String> {
        let ControlFlow::Continue(found) =
            self.0.settle_watched(max_steps, &options(), |at| watcher.watch(at))?;
        let answer = found.map(|found| {
            json!({
                "lifespan": found.lifespan.to_string(),
                "period": found.period.to_string(),
                "population": found.population.to_string(),
                "census": rows(&found.census),
                "wallCensus": rows(&found.wall_census),
            })
        });
        Ok(json!(answer).to_string())
    }
}

fn rows(counts: &BTreeMap<String, u64>) -> Vec<Value> {
    let row = |code: &str, count: u64| json!({ "code": code, "name": common_name(code), "count": count.to_string() });
    counts.iter().map(|(code, &count)| row(code, count)).collect()
}

fn text(number: Option<u128>) -> Option<String> {
    number.map(|number| number.to_string())
}
