//! A canvas in a web page.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;
use std::task::Waker;
use std::time::Duration;

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Document, HtmlCanvasElement, KeyboardEvent, VisibilityState, WebGl2RenderingContext};
use wgpu::{Backends, SurfaceTarget};
use winit::event_loop::ActiveEventLoop;
use winit::platform::web::WindowAttributesExtWebSys;
use winit::window::{Fullscreen, Window};

use super::shortcuts::KeyPress;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::gpu_error;
use crate::scene::{Options, WindowSettings};
use crate::web::describe;
use crate::window::error::no_display;
use crate::window::event_loop::create_window;
use crate::window::surface::{Opening, Surface};

const CANVAS_ID: &str = "kineograph";

pub(in crate::window) struct Platform {
    pub window: Arc<Window>,
    document: Document,
    canvas: HtmlCanvasElement,
    /// Set once the canvas has a WebGL2 context, which it then keeps for good.
    webgl: Rc<OnceCell<WebGl2RenderingContext>>,
    has_fullscreen_changed: Rc<Cell<bool>>,
    takes_tab: Rc<Cell<bool>>,
    _listeners: [EventListener; 5],
}

impl Platform {
    /// No event says that a device was lost, so a resting scene checks for that this often.
    pub const MAX_WAIT: Duration = Duration::from_secs(1);

    /// `waker` is woken by changes for which winit has no event.
    pub fn new(event_loop: &ActiveEventLoop, options: &Options, waker: Waker) -> Result<Self> {
        let document = web_sys::window().and_then(|window| window.document());
        let document = document.ok_or_else(|| no_display("this is not a page"))?;
        let canvas = find_or_create_canvas(&document, options).map_err(|cause| no_display(describe(&cause)))?;
        let attributes = Window::default_attributes().with_title(&options.title).with_append(true);
        let window = create_window(event_loop, attributes.with_canvas(Some(canvas.clone())))?;

        let cancellable = EventListenerOptions::enable_prevent_default();
        // Only if this event is cancelled does the browser restore the context.
        let restore = EventListener::new_with_options(&canvas, "webglcontextlost", cancellable, |event| {
            event.prevent_default();
        });
        let takes_tab = Rc::new(Cell::new(false));
        let shortcuts = keep_shortcuts(&document, canvas.clone(), Rc::clone(&takes_tab));
        let has_fullscreen_changed = Rc::new(Cell::new(false));
        let [changed, refused] = ["fullscreenchange", "fullscreenerror"].map(|name| {
            let flag = Rc::clone(&has_fullscreen_changed);
            EventListener::new(&canvas, name, move |_| flag.set(true))
        });
        let hidden = EventListener::new(&document, "visibilitychange", move |_| waker.wake_by_ref());
        let _listeners = [restore, shortcuts, changed, refused, hidden];
        Ok(Self { window, document, canvas, webgl: Rc::default(), has_fullscreen_changed, takes_tab, _listeners })
    }

    pub fn is_wayland(&self) -> bool {
        false
    }

    /// Whether the tab is in the background, or its window is minimised.
    pub fn is_hidden(&self) -> bool {
        self.document.visibility_state() == VisibilityState::Hidden
    }

    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        // An iPhone has no Fullscreen API, and winit's call would throw.
        if self.document.fullscreen_enabled() {
            self.window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        } else {
            self.has_fullscreen_changed.set(true);
        }
    }

    /// Whether the canvas is in full screen, if that has changed or a request was refused since the last call.
    pub fn take_fullscreen_change(&mut self) -> Option<bool> {
        self.has_fullscreen_changed.take().then(|| self.window.fullscreen().is_some())
    }

    /// A page cannot wait for the event loop when it is closed; see [`confirm_leaving`].
    pub fn take_quit_request(&self) -> bool {
        false
    }

    /// Applies the settings that winit has no part in.
    pub fn apply(&self, settings: &WindowSettings) {
        self.takes_tab.set(settings.takes_tab);
    }

    /// Tries WebGPU and then WebGL2, or only the one that the canvas's `data-backend` names.
    pub fn open_surface(&mut self, software: bool) -> Result<Opening> {
        let canvas = self.canvas.clone();
        let webgl = Rc::clone(&self.webgl);
        let built = wgpu::Instance::enabled_backend_features();
        let has_webgpu = built.contains(Backends::BROWSER_WEBGPU);
        let has_webgl = built.contains(Backends::GL);
        let (tries_webgpu, tries_webgl, lacking) = match canvas.get_attribute("data-backend").as_deref() {
            _ if !has_webgpu && !has_webgl => return Err(gpu_error("kineograph was built with no back end")),
            // A page that was built with one back end has no choice.
            _ if !has_webgl => (true, false, "no WebGPU"),
            _ if !has_webgpu => (false, true, "no WebGL2"),
            None | Some("") => (true, true, "neither WebGPU nor WebGL2"),
            Some("webgpu") => (true, false, "no WebGPU"),
            Some("webgl") => (false, true, "no WebGL2"),
            Some(other) => return Err(gpu_error(format!("the back end is {other:?}, but must be webgpu or webgl"))),
        };
        Ok(Box::pin(async move {
            // A canvas can only ever have one kind of context, so a WebGPU context is created only once there is a
            // device.
            if tries_webgpu && webgl.get().is_none() {
                let instance = instance(Backends::BROWSER_WEBGPU);
                if let Ok(gpu) = Gpu::request(&instance, None, software).await
                    && let Ok(surface) = instance.create_surface(SurfaceTarget::Canvas(canvas.clone()))
                {
                    return Ok(Surface::with_gpu(surface, gpu));
                }
            }
            // WebGL has no adapter until there is a context, and offers no choice of adapter.
            if tries_webgl
                && let Ok(surface) =
                    Surface::new(&instance(Backends::GL), SurfaceTarget::Canvas(canvas.clone()), false).await
                && let Ok(Some(context)) = canvas.get_context("webgl2")
            {
                webgl.get_or_init(|| context.unchecked_into());
                return Ok(surface);
            }
            let advice = "Use a current version of Chrome, Edge, Firefox or Safari, with hardware acceleration on";
            Err(gpu_error(format!("This browser offers {lacking}, so nothing can be drawn. {advice}.")))
        }))
    }

    /// Reports a lost WebGL context, which wgpu does not notice.
    pub fn check_context(&self) -> Result<()> {
        match self.webgl.get() {
            Some(context) if context.is_context_lost() => Err(gpu_error("the WebGL context was lost")),
            _ => Ok(()),
        }
    }
}

fn instance(backends: Backends) -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = backends;
    // WebGL keeps whatever the GPU still uses alive by itself, so a fence in each frame would be work for nothing.
    descriptor.backend_options.gl.fence_behavior = wgpu::GlFenceBehavior::AutoFinish;
    wgpu::Instance::new(descriptor)
}

fn find_or_create_canvas(document: &Document, options: &Options) -> Result<HtmlCanvasElement, JsValue> {
    let canvas: HtmlCanvasElement = match document.query_selector(&format!("canvas#{CANVAS_ID}"))? {
        Some(canvas) => canvas.unchecked_into(),
        None => {
            let canvas: HtmlCanvasElement = document.create_element("canvas")?.unchecked_into();
            canvas.set_id(CANVAS_ID);
            canvas.style().set_css_text("position: fixed; inset: 0; width: 100%; height: 100%; outline: none");
            canvas
        }
    };
    // Without containment, a canvas that the page gives no size would follow its own pixels, and grow in every frame
    // on a HiDPI screen. The background is black because a WebGL canvas is translucent where a WebGPU one is black.
    let size = format!("{}px {}px", options.size.x, options.size.y);
    for (property, value) in
        [("contain", "size"), ("contain-intrinsic-size", &size), ("touch-action", "none"), ("background", "black")]
    {
        canvas.style().set_property(property, value)?;
    }
    Ok(canvas)
}

/// Stops the browser's shortcuts before they reach the canvas, where winit would cancel them.
fn keep_shortcuts(document: &Document, canvas: HtmlCanvasElement, takes_tab: Rc<Cell<bool>>) -> EventListener {
    EventListener::new_with_options(document, "keydown", EventListenerOptions::run_in_capture_phase(), move |event| {
        let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
        if event.target().as_ref() != Some(canvas.as_ref()) {
            return;
        }
        let press = KeyPress {
            key: &event.key(),
            code: &event.code(),
            shift: event.shift_key(),
            control: event.ctrl_key(),
            alt: event.alt_key(),
            meta: event.meta_key(),
        };
        if press.is_for_browser(takes_tab.get()) {
            event.stop_propagation();
        }
    })
}

/// Before the tab is closed, reloaded or taken elsewhere, has the browser ask the user, unless `may_leave` agrees.
pub(in crate::window) fn confirm_leaving(mut may_leave: impl FnMut() -> bool + 'static) {
    let Some(window) = web_sys::window() else { return };
    let cancellable = EventListenerOptions::enable_prevent_default();
    let listener = EventListener::new_with_options(&window, "beforeunload", cancellable, move |event| {
        if !may_leave() {
            event.prevent_default();
        }
    });
    listener.forget();
}
