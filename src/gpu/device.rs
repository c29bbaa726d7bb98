//! Finding an adapter and opening a device, for programs that have none of their own.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};

use crate::error::{Error, Result};
use crate::gpu::error::gpu_error;
use crate::gpu::old_gl;

/// An adapter with its device and queue. It is cheap to clone.
///
/// wgpu's errors are kept for [`check`](Self::check), where by default they would panic.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// The adapter that was chosen.
    pub adapter: wgpu::Adapter,
    /// Its device, with the adapter's largest textures and otherwise wgpu's downlevel limits, or the adapter's own
    /// where those are lower. Its only optional feature is timestamp queries, if the adapter has them.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    first_error: Arc<OnceLock<String>>,
    loss: Arc<OnceLock<String>>,
}

/// Which adapter [`Gpu::new`] opens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AdapterChoice {
    /// The fastest.
    #[default]
    Best,
    /// One that draws on the CPU, so that an image does not depend on the graphics card. macOS has none, so there it is
    /// the GPU.
    Software,
}

thread_local! {
    /// Whether this thread is inside `Gpu::poll`.
    static IS_POLLING: Cell<bool> = const { Cell::new(false) };
}

/// What the device-lost callback unwinds to `Gpu::poll` with.
struct LostWhilePolling;

impl Gpu {
    /// Opens an adapter. It needs no display. The variables `WGPU_BACKEND` and `WGPU_POWER_PREF` are honoured.
    ///
    /// # Errors
    /// If there is no such adapter; the message says what to install. It always fails in a browser, where nothing
    /// may block.
    pub fn new(choice: AdapterChoice) -> Result<Self> {
        Self::open(&Self::instance(None)?, choice == AdapterChoice::Software)
    }

    /// Describes every adapter that wgpu sees.
    ///
    /// # Errors
    /// If there is none.
    pub fn adapters() -> Result<Vec<wgpu::AdapterInfo>> {
        let adapters = pollster::block_on(Self::instance(None)?.enumerate_adapters(wgpu::Backends::all()));
        if adapters.is_empty() {
            return Err(no_adapter(false, false));
        }
        Ok(adapters.iter().map(wgpu::Adapter::get_info).collect())
    }

    /// Refuses an adapter that wgpu lists but cannot draw with. A program that opens its own device should call it first.
    ///
    /// # Errors
    /// If it is GL before 4.2 with compute shaders, which is what NVIDIA's driver gives wgpu on Linux.
    pub fn check_adapter(adapter: &wgpu::Adapter) -> Result<()> {
        old_gl::check(&adapter.get_info(), &adapter.limits())
    }

    /// Creates a wgpu instance for the back ends that `WGPU_BACKEND` allows.
    ///
    /// A runner makes a new instance for each device, since an old one has a stale list of adapters or a lost GL context.
    /// It keeps the old instance until the new one exists, so that the driver is not unloaded in between.
    ///
    /// GL can only present to windows of the `display` that its instance was created with.
    pub(crate) fn instance(display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>) -> Result<wgpu::Instance> {
        if cfg!(target_arch = "wasm32") {
            return Err(gpu_error("in a browser only `window::run` opens a device, since nothing may block"));
        }
        if wgpu::Instance::enabled_backend_features().is_empty() {
            return Err(gpu_error("wgpu was built with no back end; turn on kineograph's feature `backends`"));
        }
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.display = display;
        descriptor.backends = match chosen_backends() {
            Some(names) => parse_backends(&names)?,
            None => wgpu::Backends::all(),
        };
        Ok(wgpu::Instance::new(descriptor))
    }

    /// Blocks on [`request`](Self::request).
    pub(crate) fn open(instance: &wgpu::Instance, software: bool) -> Result<Self> {
        pollster::block_on(Self::request(instance, None, software))
    }

    /// Opens the preferred adapter or, if that fails, any other that will do.
    pub(crate) async fn request(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        software: bool,
    ) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            force_fallback_adapter: software,
            compatible_surface: surface,
            ..Default::default()
        };
        let preferred = instance.request_adapter(&options).await.ok();
        let tried = preferred.as_ref().map(wgpu::Adapter::get_info);
        let first_error = match preferred {
            Some(adapter) => match Self::on_adapter(adapter).await {
                Ok(gpu) => return Ok(gpu),
                Err(error) => error,
            },
            None => no_adapter(software, surface.is_some()),
        };
        let mut others = instance.enumerate_adapters(wgpu::Backends::all()).await;
        others.retain(|adapter| {
            let info = adapter.get_info();
            surface.is_none_or(|surface| adapter.is_surface_supported(surface))
                && may_stand_in(&info, tried.as_ref(), software)
        });
        for adapter in others {
            if let Ok(gpu) = Self::on_adapter(adapter).await {
                return Ok(gpu);
            }
        }
        Err(first_error)
    }

    async fn on_adapter(adapter: wgpu::Adapter) -> Result<Self> {
        Self::check_adapter(&adapter)?;
        // GL 3.3 and GLES 3.0 have no compute shaders, which the renderer does not need.
        let limits = wgpu::Limits::downlevel_defaults().or_worse_values_from(&adapter.limits());
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: limits.using_resolution(adapter.limits()),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .map_err(|cause| gpu_error(format!("cannot use the adapter {}: {cause}", adapter.get_info().name)))?;

        let gpu = Self { adapter, device, queue, first_error: Arc::default(), loss: Arc::default() };
        let first_error = Arc::clone(&gpu.first_error);
        let loss = Arc::clone(&gpu.loss);
        gpu.device.on_uncaptured_error(Arc::new(move |error| {
            first_error.get_or_init(|| error.to_string());
        }));
        gpu.device.set_device_lost_callback(move |reason, message| {
            loss.get_or_init(|| if message.is_empty() { format!("{reason:?}").to_lowercase() } else { message });
            if cfg!(panic = "unwind") && IS_POLLING.get() && reason != wgpu::DeviceLostReason::Destroyed {
                panic::resume_unwind(Box::new(LostWhilePolling));
            }
        });
        Ok(gpu)
    }

    /// Blocks until the device has done all that was submitted. A browser cannot block, so there it only checks.
    ///
    /// # Errors
    /// As for [`check`](Self::check).
    pub fn wait(&self) -> Result<()> {
        self.poll(None)
    }

    /// Like [`wait`](Self::wait), but only until this submission is done.
    ///
    /// # Errors
    /// As for [`check`](Self::check).
    pub fn wait_for(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        self.poll(Some(submission))
    }

    /// `Device::poll` panics if the driver reports a lost device, just after it has run the device-lost callback. So it
    /// is not called on a device that is known to be lost, and the callback unwinds to here before it can panic.
    /// `resume_unwind` runs no panic hook, so nothing is printed.
    fn poll(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        if self.is_lost() {
            return self.check();
        }
        let was_polling = IS_POLLING.replace(true);
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        let poll = || self.device.poll(if cfg!(target_arch = "wasm32") { wgpu::PollType::Poll } else { wait });
        let polled = panic::catch_unwind(AssertUnwindSafe(poll));
        IS_POLLING.set(was_polling);
        match polled {
            Err(other) if !other.is::<LostWhilePolling>() => panic::resume_unwind(other),
            Ok(Err(cause)) => {
                self.check()?;
                Err(gpu_error(format!("cannot wait for the graphics device: {cause}")))
            }
            _ => self.check(),
        }
    }

    /// Reports on the device's health.
    ///
    /// # Errors
    /// If it was lost, or wgpu has reported an error.
    pub fn check(&self) -> Result<()> {
        match (self.loss.get(), self.first_error.get()) {
            (Some(reason), _) => Err(gpu_error(format!("the graphics device was lost ({reason})"))),
            (None, Some(error)) => Err(gpu_error(format!("the graphics device failed: {error}"))),
            (None, None) => Ok(()),
        }
    }

    /// Decides what to do about an `error` from drawing. If the device is lost, a new one may help, and this returns
    /// `Ok` with an error that says so. Otherwise it returns `Err(error)`.
    pub(crate) fn recoverable_loss(&self, error: Error) -> Result<Error> {
        // A device that was destroyed reports its loss only when it is polled.
        match self.wait() {
            Err(loss) if self.is_lost() => Ok(loss),
            _ => Err(error),
        }
    }

    /// Whether both have the same device. wgpu's own comparison confuses the devices of two instances.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.loss, &other.loss) && self.device == other.device
    }

    /// Whether the device has been lost, so that a new one has to be opened.
    pub fn is_lost(&self) -> bool {
        self.loss.get().is_some()
    }

    /// The adapter's name and back end, such as `llvmpipe (LLVM 15.0.6, 256 bits) on vulkan`.
    pub fn description(&self) -> String {
        let info = self.adapter.get_info();
        // Browsers keep the name to themselves.
        format!("{} on {}", if info.name.is_empty() { "An unnamed adapter" } else { &info.name }, info.backend)
    }
}

/// Whether `other` may be used where the `tried` adapter failed, or where there was none to try.
fn may_stand_in(other: &wgpu::AdapterInfo, tried: Option<&wgpu::AdapterInfo>, software: bool) -> bool {
    let is_cpu = |info: &wgpu::AdapterInfo| info.device_type == wgpu::DeviceType::Cpu;
    match tried {
        // A GPU that fails may be in a reset. It is better to retry that GPU than to stay on the CPU for good.
        Some(tried) => other != tried && is_cpu(other) == is_cpu(tried),
        // Metal never has a software adapter, and Direct3D 12 lacks one under Wine.
        None => software && matches!(other.backend, wgpu::Backend::Metal | wgpu::Backend::Dx12),
    }
}

fn chosen_backends() -> Option<String> {
    std::env::var("WGPU_BACKEND").ok().filter(|names| !names.trim().is_empty())
}

/// wgpu ignores a misspelt name, which would then look like a missing driver.
fn parse_backends(names: &str) -> Result<wgpu::Backends> {
    let parse = |name: &str| match wgpu::Backends::from_comma_list(name) {
        backend if backend.is_empty() => {
            Err(gpu_error(format!("WGPU_BACKEND names {name:?}, which is not one of vulkan, gl, dx12 and metal")))
        }
        backend => Ok(backend),
    };
    names.split(',').map(str::trim).filter(|name| !name.is_empty()).map(parse).collect()
}

fn no_adapter(software: bool, for_window: bool) -> Error {
    let kind = if software { "software" } else { "graphics" };
    let purpose = if for_window { " that can draw to this window" } else { "" };
    let restriction = chosen_backends().map(|names| format!(" with WGPU_BACKEND={names}")).unwrap_or_default();
    let advice = if cfg!(target_os = "linux") {
        "install Mesa: mesa-vulkan-drivers and libvulkan1 on Debian and Ubuntu (libegl1 and libgl1-mesa-dri for GL), \
         mesa-vulkan-drivers on Fedora, vulkan-swrast on Arch"
    } else {
        "install your graphics card's driver"
    };
    gpu_error(format!("found no {kind} adapter{purpose}{restriction}; {advice}"))
}

#[cfg(test)]
mod tests {
    use wgpu::Backend::{Gl, Metal, Vulkan};
    use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};

    use super::*;

    #[test]
    fn another_adapter_stands_in_only_if_it_is_of_the_same_kind() {
        let real = Gpu::adapters().unwrap().remove(0);
        let info = |backend, device_type| wgpu::AdapterInfo { backend, device_type, ..real.clone() };
        let card = info(Vulkan, DiscreteGpu);
        let lavapipe = info(Vulkan, Cpu);
        assert!(may_stand_in(&info(Gl, IntegratedGpu), Some(&card), false));
        assert!(may_stand_in(&info(Gl, Cpu), Some(&lavapipe), true));
        assert!(!may_stand_in(&card, Some(&card), false) && !may_stand_in(&lavapipe, Some(&card), false));
        // With no software adapter, Linux should be told to install one, and macOS cannot be.
        assert!(!may_stand_in(&card, None, true) && may_stand_in(&info(Metal, IntegratedGpu), None, true));
    }
}
