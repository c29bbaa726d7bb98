//! Finding an adapter and opening a device, for programs that have none of their own.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};

use crate::error::{Error, Result};

/// An adapter with its device and queue. It is cheap to clone.
///
/// wgpu's errors are kept for [`check`](Self::check), where by default they would panic.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// The adapter that was chosen.
    pub adapter: wgpu::Adapter,
    /// Its device, with wgpu's downlevel limits and the adapter's largest textures.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    first_error: Arc<OnceLock<String>>,
    loss: Arc<OnceLock<String>>,
}

thread_local! {
    /// Whether this thread is inside `Gpu::poll`.
    static IS_POLLING: Cell<bool> = const { Cell::new(false) };
}

/// What the device-lost callback unwinds to `Gpu::poll` with.
struct LostWhilePolling;

impl Gpu {
    /// Opens the best adapter or, with `software`, one that draws on the CPU. It needs no display.
    /// The variables `WGPU_BACKEND` and `WGPU_POWER_PREF` are honoured.
    ///
    /// # Errors
    /// If there is no such adapter; the message says what to install.
    pub fn new(software: bool) -> Result<Self> {
        Self::open(&Self::instance(None)?, None, software)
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

    /// Creates a wgpu instance for the back ends that `WGPU_BACKEND` allows.
    ///
    /// A runner makes a new instance for each device, since an old one has a stale list of adapters or a lost GL context.
    /// It keeps the old one until then, so that the driver is not unloaded in between.
    ///
    /// GL can only present to windows of the `display` that its instance was created with.
    pub(crate) fn instance(display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>) -> Result<wgpu::Instance> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.display = display;
        descriptor.backends = match chosen_backends() {
            Some(names) => parse_backends(&names)?,
            None => wgpu::Backends::all(),
        };
        Ok(wgpu::Instance::new(descriptor))
    }

    pub(crate) fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>, software: bool) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            force_fallback_adapter: software,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| no_adapter(software, surface.is_some()))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::downlevel_defaults().using_resolution(adapter.limits()),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| Error::Gpu(format!("cannot use the adapter {}: {cause}", adapter.get_info().name)))?;

        let gpu = Self { adapter, device, queue, first_error: Arc::default(), loss: Arc::default() };
        let (first_error, loss) = (Arc::clone(&gpu.first_error), Arc::clone(&gpu.loss));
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

    /// Blocks until the device has done all that was submitted.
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
        let poll = || self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        let polled = panic::catch_unwind(AssertUnwindSafe(poll));
        IS_POLLING.set(was_polling);
        match polled {
            Err(other) if !other.is::<LostWhilePolling>() => panic::resume_unwind(other),
            Ok(Err(cause)) => {
                self.check().and(Err(Error::Gpu(format!("cannot wait for the graphics device: {cause}"))))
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
            (Some(reason), _) => Err(Error::Gpu(format!("the graphics device was lost ({reason})"))),
            (None, Some(error)) => Err(Error::Gpu(format!("the graphics device failed: {error}"))),
            (None, None) => Ok(()),
        }
    }

    /// Decides what to do about an `error` from drawing. If the device is lost, a new one may help, and this returns
    /// `Ok` with an error that says so. Otherwise it returns `Err(error)`.
    pub(crate) fn recoverable_loss(&self, error: Error) -> Result<Error> {
        // A device that was destroyed reports its loss only when it is polled.
        self.wait().err().filter(|_| self.is_lost()).ok_or(error)
    }

    /// Whether the device has been lost, so that a new one has to be opened.
    pub fn is_lost(&self) -> bool {
        self.loss.get().is_some()
    }

    /// The adapter's name and back end, such as `llvmpipe (LLVM 15.0.6, 256 bits) on vulkan`.
    pub fn description(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} on {}", info.name, info.backend)
    }
}

fn chosen_backends() -> Option<String> {
    std::env::var("WGPU_BACKEND").ok().filter(|names| !names.trim().is_empty())
}

/// wgpu ignores a misspelt name, which would then look like a missing driver.
fn parse_backends(names: &str) -> Result<wgpu::Backends> {
    let parse = |name: &str| match wgpu::Backends::from_comma_list(name) {
        backend if backend.is_empty() => {
            Err(Error::Gpu(format!("WGPU_BACKEND names {name:?}, which is not one of vulkan, gl, dx12 and metal")))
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
    Error::Gpu(format!("found no {kind} adapter{purpose}{restriction}; {advice}"))
}
