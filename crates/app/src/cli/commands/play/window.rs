//! The viewer's window: eframe, with the pacing and the trace that the flags ask for.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use eframe::egui;
use eframe::egui_wgpu::{SurfaceConfig, WgpuConfiguration, WgpuSetupCreateNew};
use kineograph::timing::{FpsCounter, FramePacer};
use kineograph::{Error, ErrorKind, Result, wgpu};
use kineograph_demos::cli::flags::SceneFlags;
use kineograph_demos::cli::trace::Trace;
use kineograph_demos::cli::watchdog::Watchdog;
use kineograph_demos::cli::{console, runner};

use crate::viewer::{CLEAR_COLOR, Graphics, Viewer, device_descriptor};

/// It has room for the clips and the properties on either side of the stage.
const SIZE: [f32; 2] = [1200.0, 760.0];
/// A frame that is due later than this is not slept for, so that the window still answers.
const MAX_SLEEP: Duration = Duration::from_millis(40);
/// How many times in a row a lost device is replaced.
const MAX_LOSSES: usize = 3;

/// What lasts from one window to the next, if a device is lost.
struct Run {
    viewer: Box<Viewer>,
    trace: Option<Trace>,
    exit_after: Option<Duration>,
    began: Option<Instant>,
    /// The time of the last frame that was due.
    now: Duration,
    pacer: FramePacer,
    counter: FpsCounter,
    failure: Option<Error>,
}

struct Window<'a> {
    run: &'a mut Run,
    is_lost: Arc<AtomicBool>,
    watchdog: Watchdog,
}

pub fn run(viewer: Box<Viewer>, flags: &SceneFlags) -> Result<()> {
    let trace = Trace::of(flags, &viewer.input_files())?;
    let exit_after = flags.options().exit_after;
    let mut run = Run {
        viewer,
        trace,
        exit_after,
        began: None,
        now: Duration::ZERO,
        pacer: FramePacer::default(),
        counter: FpsCounter::default(),
        failure: None,
    };
    let mut losses = 0;
    loop {
        let opened = Instant::now();
        let outcome = open(&mut run, flags);
        run.viewer.detach();
        losses = if opened.elapsed().as_secs() < 10 { losses + 1 } else { 1 };
        let error = match outcome {
            Ok(false) => return run.viewer.finish().and(run.failure.map_or(Ok(()), Err)),
            Ok(true) if losses <= MAX_LOSSES => {
                console::message("note: the graphics device was lost; opening it again");
                continue;
            }
            Ok(true) => Error::new(ErrorKind::Gpu, "the graphics device is lost again and again"),
            Err(error) => error,
        };
        // With no window to explain a bad file in, that is what the user needs to hear.
        return run.viewer.wait_for_files(Duration::MAX).and(run.viewer.finish()).and(Err(error));
    }
}

/// Returns whether the window was closed because its device was lost.
fn open(run: &mut Run, flags: &SceneFlags) -> Result<bool> {
    kineograph::window::check_display().map_err(runner::suggest_capture)?;
    let size = flags.size.map_or(SIZE, |size| size.as_vec2().into());
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_inner_size(size)
            .with_title(run.viewer.title())
            .with_app_id("kineograph")
            .with_drag_and_drop(true),
        wgpu_options: WgpuConfiguration {
            wgpu_setup: setup(flags.options().software, run.viewer.pacing.vsync).into(),
            surface: surface(&run.viewer),
            ..Default::default()
        },
        // It would change the colours of the art.
        dithering: false,
        // The default menu's Quit ends the program with no question.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            kineograph::window::winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    };
    let is_lost = Arc::new(AtomicBool::new(false));
    let outcome =
        eframe::run_native("kineograph", options, Box::new(|eframe| Ok(Box::new(Window::new(run, eframe, &is_lost)?))));
    match outcome {
        Ok(()) => Ok(is_lost.load(Ordering::Relaxed)),
        Err(eframe::Error::Wgpu(cause)) => {
            // The library's own error says what to install.
            let choice =
                if flags.options().software { kineograph::gpu::AdapterChoice::Software } else { Default::default() };
            Err(kineograph::Gpu::new(choice).err().unwrap_or_else(|| Error::new(ErrorKind::Gpu, cause)))
        }
        Err(eframe::Error::Winit(cause)) => Err(runner::suggest_capture(kineograph::window::no_display(cause))),
        Err(eframe::Error::WinitEventLoop(cause)) => {
            Err(runner::suggest_capture(kineograph::window::no_display(cause)))
        }
        Err(cause) => Err(Error::new(ErrorKind::Other, cause)),
    }
}

fn setup(software: bool, vsync: bool) -> WgpuSetupCreateNew {
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    setup.device_descriptor = Arc::new(device_descriptor);
    let saves_power = setup.power_preference == wgpu::PowerPreference::LowPower;
    setup.native_adapter_selector = Some(Arc::new(move |adapters, surface| {
        use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu, Other, VirtualGpu};
        // macOS has no software adapter.
        let kinds: &[_] = if software && !cfg!(target_os = "macos") {
            &[Cpu]
        } else if saves_power {
            &[IntegratedGpu, DiscreteGpu, Other, VirtualGpu, Cpu]
        } else {
            &[DiscreteGpu, IntegratedGpu, Other, VirtualGpu, Cpu]
        };
        let usable =
            || adapters.iter().filter(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
        let adapter = kinds.iter().find_map(|kind| usable().find(|adapter| adapter.get_info().device_type == *kind));
        let adapter = adapter.ok_or("no adapter of that kind can draw to this window")?;
        kineograph::Gpu::check_adapter(adapter).map_err(|error| error.to_string())?;
        let is_waiting =
            |mode: &wgpu::PresentMode| matches!(mode, wgpu::PresentMode::Fifo | wgpu::PresentMode::FifoRelaxed);
        if !vsync
            && surface.is_some_and(|surface| surface.get_capabilities(adapter).present_modes.iter().all(is_waiting))
        {
            console::message("note: this surface cannot turn vsync off: it offers only the present mode Fifo");
        }
        Ok(adapter.clone())
    }));
    setup
}

fn surface(viewer: &Viewer) -> SurfaceConfig {
    let present_mode = if viewer.pacing.vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
    SurfaceConfig { present_mode, ..SurfaceConfig::HIGH_THROUGHPUT }
}

impl<'a> Window<'a> {
    fn new(run: &'a mut Run, eframe: &eframe::CreationContext<'_>, is_lost: &Arc<AtomicBool>) -> Result<Self> {
        let state =
            eframe.wgpu_render_state.as_ref().ok_or_else(|| Error::invalid("eframe is not drawing with wgpu"))?;
        // wgpu's own handler panics. A device that has failed is replaced like one that is lost.
        let give_up = {
            let is_lost = Arc::clone(is_lost);
            let interface = eframe.egui_ctx.clone();
            move || {
                is_lost.store(true, Ordering::Relaxed);
                interface.request_repaint();
            }
        };
        let on_error = give_up.clone();
        state.device.on_uncaptured_error(Arc::new(move |error| {
            console::error(&Error::new(ErrorKind::Gpu, error));
            on_error();
        }));
        state.device.set_device_lost_callback(move |reason, _| {
            if reason != wgpu::DeviceLostReason::Destroyed {
                give_up();
            }
        });
        run.viewer.attach(&eframe.egui_ctx, Graphics::of_window(state));
        Ok(Self { run, is_lost: Arc::clone(is_lost), watchdog: Watchdog::default() })
    }
}

impl Run {
    fn clock(&mut self) -> Duration {
        self.began.get_or_insert_with(Instant::now).elapsed()
    }

    /// How long until the next frame, by the cap and the lag.
    fn time_to_wait(&mut self) -> Duration {
        self.pacer.due(&self.viewer.pacing).saturating_sub(self.clock())
    }

    fn count_frame(&mut self) {
        if self.viewer.is_moving() {
            self.counter.tick(self.now);
        } else {
            self.counter = FpsCounter::default();
        }
        let ended = self.clock();
        self.pacer.record(&self.viewer.pacing, self.now, ended);
        if let Some(trace) = &mut self.trace {
            self.failure = trace.write_row(self.now, self.viewer.frame(), self.counter.fps()).err();
        }
    }
}

impl eframe::App for Window<'_> {
    fn logic(&mut self, interface: &egui::Context, _: &mut eframe::Frame) {
        let run = &mut *self.run;
        let now = run.clock();
        if self.is_lost.load(Ordering::Relaxed) {
            interface.send_viewport_cmd(egui::ViewportCommand::Close);
        } else if run.failure.is_some() || run.exit_after.is_some_and(|end| now >= end) {
            run.viewer.close(interface);
        } else {
            run.viewer.guard_closing(interface);
        }
        if let Some(end) = run.exit_after {
            interface.request_repaint_after(end.saturating_sub(now));
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        let run = &mut *self.run;
        if self.is_lost.load(Ordering::Relaxed) || run.failure.is_some() {
            return;
        }
        let is_first_pass = ui.ctx().current_pass_index() == 0;
        let wait = run.time_to_wait();
        let is_due = is_first_pass && wait <= MAX_SLEEP;
        if is_due {
            std::thread::sleep(wait);
            run.now = run.clock();
        }
        run.viewer.show(ui, run.now);
        if is_due {
            run.count_frame();
        }
        if run.viewer.is_moving() || run.failure.is_some() || (is_first_pass && !is_due) {
            ui.ctx().request_repaint_after(run.time_to_wait().saturating_sub(MAX_SLEEP / 2));
        }
        if frame.wgpu_surface_config() != Some(surface(&run.viewer)) {
            frame.set_wgpu_surface_config(surface(&run.viewer));
        }
        self.watchdog.frame_shown(frame.winit_window());
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        CLEAR_COLOR.to_normalized_gamma_f32()
    }
}
