//! Patterns in and out.

use lifewarp::Reader;
use lifewarp::frontend::for_states;
use wasm_bindgen::prelude::*;

use crate::{Result, Universe, options};

#[wasm_bindgen(getter_with_clone)]
pub struct Input {
    pub universe: Universe,
    pub steps: Option<u128>,
    pub warnings: Vec<String>,
}

/// The options are the command's `--from`, `--alive` and `--grid`.
#[wasm_bindgen]
pub fn read(
    bytes: &[u8],
    name: &str,
    format: Option<String>,
    alive: Option<String>,
    size: Option<Vec<u64>>,
) -> Result<Input> {
    let mut reader = for_states(Reader::new().name(name).options(&options()));
    if let Some(format) = format {
        reader = reader.format(format.parse()?);
    }
    if let Some(symbol) = alive {
        reader = reader.alive(&symbol);
    }
    if let Some(&[rows, cols]) = size.as_deref() {
        reader = reader.size(rows, cols);
    }
    let lifewarp::Input { universe, steps, warnings, .. } = reader.read(bytes)?;
    Ok(Input { universe: Universe(universe), steps, warnings })
}

#[wasm_bindgen]
pub fn names() -> Vec<String> {
    lifewarp::Universe::names().into_iter().map(String::from).collect()
}

#[wasm_bindgen]
impl Universe {
    /// Reads a checkpoint that the page wrote. What was shown once must open again under a lower memory limit.
    pub fn restore(checkpoint: &[u8]) -> Result<Self> {
        Ok(Self(Reader::new().read(checkpoint)?.universe))
    }

    pub fn named(name: &str) -> Result<Self> {
        Ok(Self(lifewarp::Universe::named(name)?))
    }

    /// Hands the file to `sink` in pieces, so that it need not fit the module's memory.
    pub fn write(&self, format: &str, sink: &Sink) -> Result<()> {
        Ok(self.0.write_with(format.parse()?, Pieces(sink), &options())?)
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ take(piece: Uint8Array): string | undefined }")]
    pub type Sink;

    /// Gives the reason if it refuses.
    #[wasm_bindgen(method)]
    fn take(this: &Sink, piece: &[u8]) -> Option<String>;
}

struct Pieces<'a>(&'a Sink);

impl std::io::Write for Pieces<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.take(bytes).map_or(Ok(bytes.len()), |reason| Err(std::io::Error::other(reason)))
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
