//! What a scene is given, and what it may change.

use std::sync::{Arc, OnceLock};
use std::task::{Wake, Waker};
use std::time::Duration;

use glam::{UVec2, Vec2};

use super::screenshot::Screenshots;
use super::{Input, Options, WindowSettings};
use crate::atlas::{Atlas, TargetFormat};
#[cfg(feature = "audio")]
use crate::audio::Audio;
use crate::draw::{Filter, Pick};
use crate::error::{Result, notice_once};
use crate::geom::{Camera, Screen};
use crate::gpu::{DeviceRef, DrawKind, Gpu, PassFormat, Renderer, Stats};
use crate::sheet::MAX_SIDE;
use crate::timing::Pacing;

/// The frame rate, the adapter and the last frame's cost, for an overlay to show.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Status {
    /// Frames per second, once a second has passed without a [rest](Context::rest).
    pub fps: Option<f64>,
    /// The pacing that is asked for.
    pub pacing: Pacing,
    /// How frames reach the window; `None` if there is none.
    pub present_mode: Option<wgpu::PresentMode>,
    /// The adapter's [description](Gpu::description).
    pub adapter: String,
    /// What the last frame cost.
    pub stats: Stats,
    /// The pipelines that are still to be [precompiled](Context::precompile). It is known from the second frame on.
    pub pending_pipelines: u32,
}

/// Everything that a [`Scene`](crate::Scene) can reach while it is built and updated.
#[derive(Debug)]
#[non_exhaustive]
pub struct Context {
    /// The time since the first frame, not counting time while the window was
    /// [hidden](WindowSettings::counts_hidden_time).
    pub time: Duration,
    /// The time since the last update.
    #[doc(alias = "delta_time")]
    pub dt: Duration,
    /// The keyboard, the mouse, touches and gamepads.
    pub input: Input,
    /// Holds the scene's sheets and render targets.
    pub atlas: Atlas,
    /// Holds the scene's materials.
    pub renderer: Renderer,
    /// Plays sounds and music. A test may put [`Audio::offline`] here while the scene is built.
    #[cfg(feature = "audio")]
    pub audio: Audio,
    /// The filter of every view that does not [choose its own](crate::Painter::filter). Set it once for a game of pixel art.
    pub filter: Filter,
    /// Vsync, the frame cap and the simulated lag. A change takes effect at once.
    pub pacing: Pacing,
    /// Whether the window should fill its display. It also changes when the user or the window manager changes that.
    pub fullscreen: bool,
    /// The window's title.
    pub title: String,
    /// The window's icon, cursor and minimum size, its input method, and whether it asks before closing.
    pub window_settings: WindowSettings,
    /// The logical size that the scene has asked for. The runner takes it when it applies the request.
    pub(crate) wanted_size: Option<UVec2>,
    pub(crate) step_fraction: f32,
    pub(crate) screen: Screen,
    pub(crate) status: Status,
    pub(crate) gpu: Option<Gpu>,
    /// What to precompile for, besides ordinary sprites.
    pub(crate) draw_kinds: Vec<DrawKind>,
    pub(super) screenshots: Screenshots,
    pub(crate) quitting: bool,
    pub(crate) resting: bool,
    pub(crate) waker: Arc<DeferredWaker>,
    #[cfg(feature = "winit")]
    pub(crate) window: Option<Arc<winit::window::Window>>,
}

/// Forwards to the event loop's waker, which exists only after the scene is built.
#[derive(Debug, Default)]
pub(crate) struct DeferredWaker(pub OnceLock<Waker>);

impl Wake for DeferredWaker {
    fn wake(self: Arc<Self>) {
        if let Some(waker) = self.0.get() {
            waker.wake_by_ref();
        }
    }
}

impl Context {
    pub(super) fn new(options: &Options) -> Result<Self> {
        let screen = options.screen()?;
        let mut atlas = Atlas::new();
        atlas.set_screen(screen);
        Ok(Self {
            time: Duration::ZERO,
            dt: Duration::ZERO,
            input: Input::default(),
            atlas,
            renderer: Renderer::new(),
            #[cfg(feature = "audio")]
            audio: if options.mute { Audio::silent() } else { Audio::device() },
            filter: Filter::Linear,
            pacing: options.pacing,
            fullscreen: false,
            title: options.title.clone(),
            window_settings: WindowSettings::default(),
            wanted_size: None,
            step_fraction: 1.0,
            screen,
            status: Status::default(),
            gpu: None,
            // An emitter switches to the particle shader as it grows, and compiling that then would drop a frame.
            draw_kinds: vec![DrawKind::Particles],
            screenshots: Screenshots::default(),
            quitting: false,
            resting: false,
            waker: Arc::default(),
            #[cfg(feature = "winit")]
            window: None,
        })
    }

    /// The size of the window or image.
    pub fn screen(&self) -> Screen {
        self.screen
    }

    /// Asks for the window, or a [`Headless`](crate::Headless) image, to take this size in logical pixels. The system
    /// may refuse, and [`screen`](Self::screen) gives the actual size. Each side is clamped from 1 to 16,384.
    #[doc(alias = "set_size")]
    pub fn resize(&mut self, width: u32, height: u32) {
        if width.max(height) > MAX_SIDE {
            notice_once!("a size of {width}x{height} was asked for, but a side may be {MAX_SIDE} at most");
        }
        self.wanted_size = Some(UVec2::new(width, height).clamp(UVec2::ONE, UVec2::splat(MAX_SIDE)));
    }

    /// The point of the world under the pointer, as `camera` sees it. It is `None` outside the camera's
    /// [viewport](Camera::viewport), and for a camera that shows nothing. Letterbox bars count as inside the viewport.
    pub fn pointer_in(&self, camera: &Camera) -> Option<Vec2> {
        let pointer = self.input.pointer()?;
        if camera.viewport.is_some_and(|viewport| !viewport.contains(pointer)) {
            return None;
        }
        let point = camera.to_world(self.screen, pointer);
        point.is_finite().then_some(point)
    }

    /// Whether the pointer is on a visible pixel of a sprite or a puppet, as `camera` shows it.
    #[doc(alias = "hover", alias = "pick", alias = "hit test")]
    pub fn pointer_on(&self, camera: &Camera, thing: &impl Pick) -> bool {
        let shown = camera.pixel_area(self.screen).0;
        let is_shown = self.input.pointer().is_some_and(|pointer| shown.contains(pointer * self.screen.scale_factor));
        is_shown && self.pointer_in(camera).is_some_and(|point| thing.is_at(&self.atlas, point))
    }

    /// The frame rate, the adapter and the last frame's cost.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The device, once one has been opened. That happens after the scene is built, so that a bad file is
    /// reported without delay. After a device loss it is a new one. Do not keep a clone from frame to frame:
    /// Direct3D 12 creates no new device while anything holds the lost one.
    ///
    /// It is `None` for an [`Embedded`](super::Embedded) scene. A [`CustomPass`](super::CustomPass) has the device even
    /// then.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref()
    }

    /// winit's window, for what this library does not offer. It is `None` while
    /// the scene is built, and if the scene is not run by [`window::run`](crate::window::run).
    #[cfg(feature = "winit")]
    pub fn window(&self) -> Option<&Arc<winit::window::Window>> {
        self.window.as_ref()
    }

    /// Has the pipelines for these kinds of drawing compiled ahead of their use, as [`Renderer::precompile`] does.
    ///
    /// The first frame does not wait for them. After it they are compiled one at a time, on another thread except on GL
    /// and in a page. A loading screen can stay until [`Status::pending_pipelines`] is 0.
    ///
    /// The pipelines for sprites, flashes, shapes, text, meshes, particles and the scene's materials are always
    /// precompiled, except by [`Headless`](crate::Headless), which cannot drop frames.
    pub fn precompile(&mut self, kinds: &[DrawKind]) {
        for kind in kinds {
            if !self.draw_kinds.contains(kind) {
                self.draw_kinds.push(*kind);
            }
        }
    }

    /// Does one frame's share of precompiling, for a screen of `format` and for the render targets.
    pub(crate) fn precompile_next(&mut self, gpu: DeviceRef<'_>, format: PassFormat) -> Result<()> {
        if self.filter == Filter::PixelArt {
            self.precompile(&[DrawKind::PixelArt]);
        }
        let has_groups = self.draw_kinds.contains(&DrawKind::Groups);
        let is_used =
            |kind: &TargetFormat| self.atlas.has_target_of(*kind) || (has_groups && *kind == TargetFormat::Rgba8);
        let targets = [TargetFormat::Rgba8, TargetFormat::Float].into_iter().filter(is_used);
        let formats = [format].into_iter().chain(targets.map(PassFormat::of_target));
        self.status.pending_pipelines = self.renderer.precompile_next(gpu, formats, &self.draw_kinds)?;
        Ok(())
    }

    /// Lets the window idle, since nothing is moving. After this frame it stops drawing and uses no CPU until there
    /// is input, it is resized or uncovered, or the [`waker`](Self::waker) is woken. This lasts until
    /// the next update, whose [`dt`](Self::dt) includes the idle time.
    #[doc(alias = "idle", alias = "sleep")]
    pub fn rest(&mut self) {
        self.resting = true;
    }

    /// Ends a [`rest`](Self::rest) from any thread.
    pub fn waker(&self) -> Waker {
        Arc::clone(&self.waker).into()
    }

    /// Ends the run after this update.
    pub fn quit(&mut self) {
        self.quitting = true;
    }
}
