//! An open adapter: the one place where wgpu's failures become errors.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pollster::block_on;
use wgpu::{DeviceType, ErrorFilter, Features};

use super::compiled::Kernels;
use super::settings::Settings;
use crate::{Error, ErrorKind, Result};

/// Past this share of the card's memory an allocation fails, where a driver would rather page slowly.
const MAX_MEMORY_PERCENT: u8 = 97;

/// Opening takes up to a second, so the card stays open for later runs.
static OPEN: Mutex<Option<Arc<Card>>> = Mutex::new(None);

pub(super) struct Card {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    pub kernels: Kernels,
    /// Why the device can no longer be used.
    lost: Arc<OnceLock<String>>,
}

impl Card {
    /// The best adapter that there is. If `hardware_only`, one that is emulated on the processor will not do.
    pub fn shared(hardware_only: bool) -> Result<Arc<Self>> {
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        match open.as_ref().filter(|card| card.lost.get().is_none()) {
            Some(card) if hardware_only && card.is_software() => Err(only_software(&card.info)),
            Some(card) => Ok(card.clone()),
            None => Ok(open.insert(Self::open(&Settings::from_environment()?, hardware_only)?).clone()),
        }
    }

    pub fn open(settings: &Settings, hardware_only: bool) -> Result<Arc<Self>> {
        let adapter = best_adapter(&settings.adapter)?;
        let (info, mut limits) = (adapter.get_info(), adapter.limits());
        if hardware_only && info.device_type == DeviceType::Cpu {
            return Err(only_software(&info));
        }
        limits.max_storage_buffer_binding_size = limits
            .max_storage_buffer_binding_size
            .min(limits.max_buffer_size)
            .min(settings.binding.unwrap_or(u64::MAX));
        let wanted = if settings.without_subgroups { Features::empty() } else { Features::SUBGROUP };
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() & wanted,
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }))
        .map_err(|error| unsupported(format!("cannot open {}: {error}", info.name)))?;

        let lost = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (lost.clone(), lost.clone());
        device.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| {
                if message.is_empty() { format!("{reason:?}").to_lowercase() } else { message }
            });
        });
        // The default is to panic.
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| error.to_string());
        }));
        let card = Self { kernels: Kernels::new(&device), device, queue, info, lost };
        card.guarded(|| Ok(()))?;
        Ok(Arc::new(card))
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    /// Whether its buffers take the host's memory.
    pub fn shares_memory(&self) -> bool {
        self.info.device_type != DeviceType::DiscreteGpu
    }

    /// The most bytes in one buffer.
    pub fn binding(&self) -> u64 {
        self.device.limits().max_storage_buffer_binding_size
    }

    /// Runs `work`, and fails if wgpu reported anything meanwhile: its calls return no errors of their own.
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let outcome = work();
        // A failed allocation makes later calls invalid, so it is looked for first.
        let reports: Vec<_> = scopes.into_iter().rev().filter_map(|scope| block_on(scope.pop())).collect();
        let name = &self.info.name;
        match (self.lost.get(), reports.first()) {
            (Some(why), _) => Err(unsupported(format!("the device {name} was lost: {why}"))),
            (None, Some(wgpu::Error::OutOfMemory { .. })) => {
                Err(Error::new(ErrorKind::Memory, format!("{name} is out of memory")))
            }
            (None, Some(report)) => Err(self.failure(report)),
            (None, None) => outcome,
        }
    }

    pub fn failure(&self, report: impl ToString) -> Error {
        let report = report.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        unsupported(format!("{} failed: {report}", self.info.name))
    }

    /// Waits for all that was submitted.
    pub fn wait(&self) -> Result<()> {
        // `wgpu::Device::poll` panics if the device is lost, and the layer below it does not.
        let device = self.device.as_core().ok_or_else(|| self.failure("it is not a native device"))?;
        device.poll(wgpu::wgt::PollType::wait_indefinitely()).map_err(|error| self.failure(error))?;
        self.lost.get().map_or(Ok(()), |why| Err(self.failure(why)))
    }

    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Runs `commands`, which fill `staging`, and shows `read` its bytes.
    pub fn read<T>(
        &self,
        commands: wgpu::CommandEncoder,
        staging: &wgpu::Buffer,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let (sender, mapped) = std::sync::mpsc::channel();
        self.queue.submit([commands.finish()]);
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| sender.send(outcome).unwrap_or_default());
        self.wait()?;
        // Another thread's wait may be the one that calls back.
        mapped.recv().map_err(|error| self.failure(error))?.map_err(|error| self.failure(error))?;
        let value = read(&staging.get_mapped_range(..).map_err(|error| self.failure(error))?);
        staging.unmap();
        Ok(value)
    }
}

/// The likeliest to be fast, of those whose name contains `wanted`.
fn best_adapter(wanted: &str) -> Result<wgpu::Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    descriptor.memory_budget_thresholds.for_resource_creation = Some(MAX_MEMORY_PERCENT);
    let backends = wgpu::Instance::enabled_backend_features();
    let adapters = match backends.is_empty() {
        true => Vec::new(),
        false => block_on(wgpu::Instance::new(descriptor.with_env()).enumerate_adapters(backends)),
    };
    let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    let rank = |adapter: &wgpu::Adapter| {
        let kind = match adapter.get_info().device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::VirtualGpu | DeviceType::Other => 1,
            DeviceType::IntegratedGpu => 2,
            DeviceType::Cpu => 3,
        };
        (kind, !adapter.features().contains(Features::SUBGROUP))
    };
    let named =
        adapters.into_iter().filter(|adapter| adapter.get_info().name.to_lowercase().contains(wanted));
    named.min_by_key(rank).ok_or_else(|| match names.join(", ") {
        names if names.is_empty() => {
            unsupported("found no GPU with a Vulkan, Metal or DirectX 12 driver".into())
        }
        names => {
            unsupported(format!("LIFEWARP_GPU_ADAPTER: no adapter's name contains {wanted:?}; found {names}"))
        }
    })
}

fn only_software(info: &wgpu::AdapterInfo) -> Error {
    unsupported(format!("{} is emulated in software", info.name))
}

fn unsupported(message: String) -> Error {
    Error::unsupported(message)
}
