//! The shaders that a card has compiled.

use std::fmt;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use hashbrown::HashMap;
use wgpu::BufferBindingType;

use super::shader::{Program, Shape};
use crate::Rule;

/// A stepping shader.
#[derive(Clone)]
pub(super) struct Kernel {
    pub pipeline: wgpu::ComputePipeline,
    pub program: Program,
    /// The lanes of a workgroup whose results are kept.
    pub kept: u32,
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Program { shape: Shape { words, depth, ternary }, subgroups, lanes, .. } = self.program;
        let (columns, inputs, kept) = (32 * words, 2 + u8::from(ternary), self.kept);
        let team = if subgroups { "subgroups" } else { "workgroup memory" };
        write!(
            f,
            "{columns} columns a lane, depth {depth}, {inputs}-input gates, {kept} of {lanes} lanes kept in {team}"
        )
    }
}

/// What has been compiled for one card.
pub(super) struct Kernels {
    pub bindings: wgpu::BindGroupLayout,
    pub chores: [OnceLock<wgpu::ComputePipeline>; 3],
    steps: Mutex<HashMap<(Shape, Rule, bool), Kernel>>,
}

impl Kernels {
    pub fn new(device: &wgpu::Device) -> Self {
        let storage = |read_only| BufferBindingType::Storage { read_only };
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let types = [BufferBindingType::Uniform, storage(true), storage(false), storage(false)];
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        let bindings = device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        Self { bindings, chores: Default::default(), steps: Mutex::default() }
    }

    pub fn steps(&self) -> MutexGuard<'_, HashMap<(Shape, Rule, bool), Kernel>> {
        self.steps.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
