//! The grid on the card: two buffers for each band, and the dispatches that take one to the other.

use std::sync::Arc;

use super::card::Card;
use super::compiled::Kernel;
use super::kernel::{Chore, Parameters, STORAGE, Tally, dispatch};
use super::layout::Layout;
use crate::Result;
use crate::sys::Instant;

/// The side of the squares that a survey compares.
pub(super) const WINDOW: u32 = 32;
/// Of one submission: long enough to hide the gap before the next, and short enough to keep a desktop alive.
const SUBMISSION_SECONDS: f64 = 0.01;
/// Recording more at once would only take memory.
const MAX_DISPATCHES: u64 = 4096;

pub(super) struct Band {
    /// All but those that depend on the kernel.
    fixed: Parameters,
    parameters: wgpu::Buffer,
    pub buffers: [wgpu::Buffer; 2],
    /// Each reads the buffer of its index, and writes the other.
    bindings: [wgpu::BindGroup; 2],
}

/// What the card counts.
pub(super) struct Survey {
    pub population: u64,
    /// The squares that differ from a pass ago. It means nothing unless [`Board::age`] is known.
    pub changed: u64,
}

/// Its methods must be called within [`Card::guarded`].
pub(super) struct Board {
    pub card: Arc<Card>,
    pub layout: Layout,
    pub bands: Vec<Band>,
    tally: Tally,
    /// Which of each band's buffers holds the cells.
    side: usize,
    /// The words of a unit, the height and the kept lanes, as the shaders were last told them.
    told: (u32, u32, u32),
    /// How many generations ago the other buffers' cells were, if they hold any.
    pub age: Option<u32>,
    /// When the submission that may be running began, and how many bands it steps.
    running: Option<(Instant, u64)>,
    /// How many bands one submission should step.
    batch: u64,
}

impl Board {
    /// All dead, and in the host's order.
    pub fn new(card: Arc<Card>, layout: Layout) -> Result<Self> {
        let tally = Tally::new(&card);
        let band = |index: u64| {
            let (own, ghost) = (layout.band(index), layout.ghost);
            let rows = (own.end - own.start) as u32;
            let [live_above, live_below] =
                [own.start > 0, own.end < layout.rows].map(|live| ghost * u32::from(live));
            let fixed = Parameters {
                groups: layout.groups,
                whole_groups: (layout.cols / 128) as u32,
                last_columns: (layout.cols % 128) as u32,
                rows,
                ghost,
                live_above,
                live_rows: live_above + rows + live_below,
                ..Parameters::default()
            };
            let parameters = card.parameters();
            let buffers =
                [(); 2].map(|()| card.buffer(u64::from(rows + 2 * ghost) * layout.row_bytes(), STORAGE));
            let bindings =
                [0, 1].map(|side| card.bind(&parameters, [&buffers[side], &buffers[1 - side]], &tally));
            Ok(Band { fixed, parameters, buffers, bindings })
        };
        let bands = (0..layout.bands).map(|index| card.guarded(|| band(index))).collect::<Result<_>>()?;
        Ok(Self { card, layout, bands, tally, side: 0, told: (1, 0, 0), age: None, running: None, batch: 1 })
    }

    /// The index of the buffers that hold the cells.
    pub fn side(&self) -> usize {
        self.side
    }

    fn tell(&self, old_words: u32, (words, height, kept): (u32, u32, u32)) {
        for band in &self.bands {
            let parameters = Parameters { old_words, words, height, kept, ..band.fixed };
            self.card.queue.write_buffer(&band.parameters, 0, bytemuck::bytes_of(&parameters));
        }
    }

    /// Copies the cells to the other buffers, in units of `words`.
    pub fn weave_aside(&mut self, words: u32) -> Result<()> {
        let (own_words, height, kept) = self.told;
        self.finish()?;
        self.tell(own_words, (words, height, kept));
        for band in &self.bands {
            let Parameters { groups, rows, ghost, .. } = band.fixed;
            let (mut commands, items) =
                (self.card.encoder(), u64::from(groups) * u64::from(rows + 2 * ghost));
            let bindings = &band.bindings[self.side];
            self.card.chore(
                &mut commands.begin_compute_pass(&Default::default()),
                Chore::Weave,
                bindings,
                items,
            );
            self.card.queue.submit([commands.finish()]);
        }
        self.tell(own_words, self.told);
        self.age = None;
        Ok(())
    }

    /// Takes the cells that were written in the host's order into units of `words`, and fills the ghosts.
    pub fn adopt(&mut self, words: u32) -> Result<()> {
        self.prepare((words, 0, 0))?;
        let mut commands = self.card.encoder();
        for band in &self.bands {
            self.mend(&mut commands.begin_compute_pass(&Default::default()), band, self.side);
        }
        self.copy_ghost_rows(&mut commands, self.side);
        self.card.queue.submit([commands.finish()]);
        self.card.wait()
    }

    /// Readies the board for a kernel's words, a height, and the kernel's kept lanes.
    pub fn prepare(&mut self, wanted: (u32, u32, u32)) -> Result<()> {
        if wanted.0 != self.told.0 {
            self.weave_aside(wanted.0)?;
            self.side = 1 - self.side;
        }
        if wanted != self.told {
            self.told = wanted;
            self.tell(wanted.0, wanted);
        }
        Ok(())
    }

    fn mend(&self, pass: &mut wgpu::ComputePass<'_>, band: &Band, side: usize) {
        if self.layout.has_ghost_columns() {
            self.card.chore(pass, Chore::Mend, &band.bindings[1 - side], band.fixed.rows.into());
        }
    }

    fn copy_ghost_rows(&self, commands: &mut wgpu::CommandEncoder, side: usize) {
        let (count, row_bytes) = (self.bands.len(), self.layout.row_bytes());
        let seams = if self.layout.wraps && count > 1 { count } else { count - 1 };
        let bytes = u64::from(self.layout.ghost) * row_bytes;
        for (upper, lower) in (0..seams).map(|index| (&self.bands[index], &self.bands[(index + 1) % count])) {
            let last_rows = u64::from(upper.fixed.rows) * row_bytes;
            let (upper, lower) = (&upper.buffers[side], &lower.buffers[side]);
            commands.copy_buffer_to_buffer(upper, last_rows, lower, 0, bytes);
            commands.copy_buffer_to_buffer(lower, bytes, upper, last_rows + bytes, bytes);
        }
    }

    /// About how many passes make one submission; at least one.
    pub fn usual_passes(&self) -> u64 {
        (self.batch / self.layout.bands).max(1)
    }

    /// Submits `passes`. The last of them may still be running on return.
    pub fn step(&mut self, kernel: &Kernel, height: u32, passes: u64) -> Result<()> {
        let (shape, bands) = (kernel.program.shape, self.layout.bands);
        self.prepare((shape.words, height, kernel.kept))?;
        let mut done = 0;
        while done < passes * bands {
            let end = (done + self.batch).min(passes * bands);
            let (mut commands, count) = (self.card.encoder(), end - done);
            while done < end {
                // Ghost rows can be copied only between compute passes, and a lone band has none.
                let stop = if bands == 1 { end } else { end.min((done + 1).next_multiple_of(bands)) };
                let mut pass = commands.begin_compute_pass(&Default::default());
                for index in (done..stop).map(|index| index % bands) {
                    self.sweep(&mut pass, kernel, height, &self.bands[index as usize]);
                    self.side ^= usize::from(index + 1 == bands);
                }
                drop(pass);
                if stop % bands == 0 {
                    self.copy_ghost_rows(&mut commands, self.side);
                }
                done = stop;
            }
            // They were recorded while the card was at work on those before.
            let commands = commands.finish();
            self.finish()?;
            self.running = Some((Instant::now(), count));
            self.card.queue.submit([commands]);
        }
        self.age = Some(shape.depth);
        Ok(())
    }

    fn sweep(&self, pass: &mut wgpu::ComputePass<'_>, kernel: &Kernel, height: u32, band: &Band) {
        let strips = u64::from(band.fixed.rows.div_ceil(height));
        let positions = strips * self.layout.positions(kernel.program.shape.words);
        pass.set_pipeline(&kernel.pipeline);
        pass.set_bind_group(0, &band.bindings[self.side], &[]);
        dispatch(pass, (positions - 2).div_ceil(kernel.kept.into()));
        self.mend(pass, band, 1 - self.side);
    }

    /// Waits for the passes that are running, and learns from their time.
    pub fn finish(&mut self) -> Result<()> {
        if let Some((start, count)) = self.running.take() {
            self.card.wait()?;
            let fitting = (SUBMISSION_SECONDS / start.elapsed().as_secs_f64() * count as f64) as u64;
            self.batch = fitting.clamp(1, self.batch.max(4 * count).min(MAX_DISPATCHES));
        }
        Ok(())
    }

    pub fn survey(&self) -> Result<Survey> {
        let mut survey = Survey { population: 0, changed: 0 };
        for bands in self.bands.chunks(self.batch as usize) {
            let [population, changed] = self.tally.count(&self.card, |pass| {
                for band in bands {
                    let items = u64::from(band.fixed.groups) * u64::from(band.fixed.rows.div_ceil(WINDOW));
                    self.card.chore(pass, Chore::Survey, &band.bindings[self.side], items);
                }
            })?;
            survey = Survey { population: survey.population + population, changed: survey.changed + changed };
        }
        Ok(survey)
    }
}
