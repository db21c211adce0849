//! Compiles and runs shaders, with the bindings that they all share.

use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::card::Card;
use super::compiled::Kernel;
use super::shader::{self, Program, Shape};
use crate::{Result, Rule};

/// Bounds what a process that runs rule after rule keeps.
const MAX_KERNELS: usize = 64;
/// The most workgroups along one dimension that every card takes.
const MAX_WORKGROUPS: u64 = 65_535;
/// `LANES` in `chores.wgsl`.
const CHORE_LANES: u64 = 64;
/// Without subgroups: more lanes would keep a larger share, but wait longer at each barrier.
const WORKGROUP_LANES: u32 = 64;
const TALLY_BYTES: u64 = 16;

/// `Band` in `band.wgsl`, which describes the fields.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Parameters {
    pub groups: u32,
    pub whole_groups: u32,
    pub last_columns: u32,
    pub rows: u32,
    pub ghost: u32,
    pub live_above: u32,
    pub live_rows: u32,
    pub words: u32,
    pub old_words: u32,
    pub height: u32,
    pub kept: u32,
    pub padding: u32,
}

/// An entry point of `chores.wgsl`.
#[derive(Clone, Copy)]
pub(super) enum Chore {
    Weave,
    Mend,
    Survey,
}

/// Two counts that shaders add to.
pub(super) struct Tally {
    counts: wgpu::Buffer,
    staging: wgpu::Buffer,
}

impl Tally {
    pub fn new(card: &Card) -> Self {
        Self {
            counts: card.buffer(TALLY_BYTES, STORAGE),
            staging: card.buffer(TALLY_BYTES, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
        }
    }

    /// What the dispatches of `record` count, from zero.
    pub fn count(&self, card: &Card, record: impl FnOnce(&mut wgpu::ComputePass<'_>)) -> Result<[u64; 2]> {
        let mut commands = card.encoder();
        commands.clear_buffer(&self.counts, 0, None);
        record(&mut commands.begin_compute_pass(&Default::default()));
        commands.copy_buffer_to_buffer(&self.counts, 0, &self.staging, 0, TALLY_BYTES);
        card.read(commands, &self.staging, bytemuck::pod_read_unaligned)
    }
}

pub(super) const STORAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

impl Card {
    pub fn parameters(&self) -> wgpu::Buffer {
        self.buffer(size_of::<Parameters>() as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST)
    }

    pub fn bind(
        &self,
        parameters: &wgpu::Buffer,
        [before, after]: [&wgpu::Buffer; 2],
        tally: &Tally,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip([parameters, before, after, &tally.counts])
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        let layout = &self.kernels.bindings;
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// Records a chore with one invocation for each of `items`.
    pub fn chore(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        chore: Chore,
        bindings: &wgpu::BindGroup,
        items: u64,
    ) {
        let entry = ["weave", "mend", "survey"][chore as usize];
        pass.set_pipeline(
            self.kernels.chores[chore as usize].get_or_init(|| self.compile(shader::chores(), entry)),
        );
        pass.set_bind_group(0, bindings, &[]);
        dispatch(pass, items.div_ceil(CHORE_LANES));
    }

    /// Compiles it on first need, which may take a second.
    pub fn kernel(&self, shape: Shape, rule: Rule, walled: bool) -> Result<Kernel> {
        if let Some(kernel) = self.kernels.steps().get(&(shape, rule, walled)) {
            return Ok(kernel.clone());
        }
        let plain = Program { shape, rule, walled, subgroups: false, lanes: WORKGROUP_LANES };
        // One subgroup of the widest kind, so that a wall costs as few lanes as can be their masks.
        let lanes = self.info.subgroup_max_size.clamp(32, 128).next_power_of_two();
        let has_subgroups = self.device.features().contains(wgpu::Features::SUBGROUP);
        let shuffling = has_subgroups.then(|| self.measured(Program { subgroups: true, lanes, ..plain }));
        let kernel = match shuffling {
            Some(Ok(kernel)) if 2 * kernel.kept >= lanes => kernel,
            Some(Err(error)) => {
                log::debug!("gpu: subgroups are not used: {error}");
                self.measured(plain)?
            }
            _ => self.measured(plain)?,
        };
        log::debug!("gpu: compiled {kernel}");
        let mut steps = self.kernels.steps();
        if steps.len() >= MAX_KERNELS {
            steps.clear();
        }
        steps.insert((shape, rule, walled), kernel.clone());
        Ok(kernel)
    }

    /// A driver may choose the subgroups' size for each shader, so the shader is asked what it got.
    fn measured(&self, program: Program) -> Result<Kernel> {
        self.guarded(|| {
            let (pipeline, tally) = (self.compile(program.source(), "main"), Tally::new(self));
            let buffers = [(); 2].map(|()| self.buffer(TALLY_BYTES, STORAGE));
            let bindings = self.bind(&self.parameters(), buffers.each_ref(), &tally);
            let [kept, _] = tally.count(self, |pass| {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &bindings, &[]);
                dispatch(pass, 1);
            })?;
            match kept {
                0 => Err(self.failure("the shader did not run")),
                _ => Ok(Kernel { pipeline, program, kept: kept as u32 }),
            }
        })
    }

    fn compile(&self, source: String, entry: &str) -> wgpu::ComputePipeline {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.kernels.bindings)],
            ..Default::default()
        });
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        })
    }
}

/// At least `workgroups`. The shaders ignore any beyond their work.
pub(super) fn dispatch(pass: &mut wgpu::ComputePass<'_>, workgroups: u64) {
    let down = workgroups.div_ceil(MAX_WORKGROUPS);
    pass.dispatch_workgroups(workgroups.div_ceil(down) as u32, down as u32, 1);
}
