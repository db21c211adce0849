//! PNG pictures and GIF animations.

use std::time::Duration;

use lifewarp::frontend::{MAX_FRAMES, frame_generations};
use lifewarp::{Options, Picture, Run, Universe};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::raise;
use crate::resources::Resources;
use crate::state::{self, Edges, State};
use crate::stepping::run_to;
use crate::watch::Watch;

#[pyclass(frozen, module = "lifewarp._native")]
pub struct Drawing {
    picture: Picture,
    has_window: bool,
}

#[pymethods]
impl Drawing {
    /// Fails, before any run, if the state's grid cannot be drawn so.
    #[new]
    fn new(
        state: &State,
        window: Option<Edges>,
        size: Option<(u32, u32)>,
        cell_size: Option<u32>,
        neighbour_counts: bool,
    ) -> PyResult<Self> {
        let window = window.map(state::window);
        let mut picture = Picture::new().neighbour_counts(neighbour_counts);
        picture = window.into_iter().fold(picture, Picture::window);
        picture = size.into_iter().fold(picture, |picture, (width, height)| picture.pixels(width, height));
        picture = cell_size.into_iter().fold(picture, Picture::cell_size);
        picture.check(state.universe.grid()).map_err(raise)?;
        Ok(Self { picture, has_window: window.is_some() })
    }

    fn png(&self, py: Python<'_>, state: &State) -> PyResult<Vec<u8>> {
        let (picture, mut png) = (self.picture.clone(), Vec::new());
        state.ask(py, move |universe| picture.write_png(&universe, &mut png).map(|()| png))?.map_err(raise)
    }

    fn gif(
        &self,
        py: Python<'_>,
        state: &State,
        steps: u128,
        every: Option<u128>,
        delay: f64,
        resources: &Resources,
    ) -> PyResult<Vec<u8>> {
        let now = state.universe.generation();
        now.checked_add(steps).ok_or_else(|| PyValueError::new_err("the generation would exceed 2^128-1"))?;
        let too_many =
            || PyValueError::new_err(format!("a GIF has at most {MAX_FRAMES} frames; raise `every`"));
        let later = frame_generations(now, steps, every, None).ok_or_else(too_many)?.split_off(1);
        let delay =
            Duration::try_from_secs_f64(delay).map_err(|error| PyValueError::new_err(error.to_string()))?;
        let (first, options) = (&state.universe, resources.shared(py));
        Watch::over(py, |watch| {
            let (mut picture, mut gif) = (self.picture.clone().options(&options), Vec::new());
            // Frames are not kept, as each may take most of the memory. So fitting them takes a run of its own.
            if !self.has_window {
                each_frame(first, &later, &options, watch, |frame| {
                    picture = frame.bounding_box().into_iter().fold(picture.clone(), Picture::include);
                    Ok(())
                })?;
            }
            let mut animation = picture.start_gif(first, delay, &mut gif).map_err(raise)?;
            each_frame(first, &later, &options, watch, |frame| animation.add_frame(frame))?;
            animation.finish().map_err(raise)?;
            Ok(gif)
        })
    }
}

fn each_frame(
    first: &Universe,
    generations: &[u128],
    options: &Options,
    watch: &mut Watch,
    mut visit: impl FnMut(&Universe) -> lifewarp::Result<()>,
) -> PyResult<()> {
    let mut run = Run::new(first.clone(), options).map_err(raise)?;
    generations.iter().try_for_each(|&generation| {
        run_to(&mut run, generation, watch)?;
        run.universe().and_then(|frame| visit(&frame)).map_err(raise)?;
        watch.check()
    })
}
