//! The module that runs a lesson on its page. It takes the place of the lessons' `window.rs`, and uses the rest as it is.

/// Their `main` functions are not called here.
#[allow(dead_code)]
#[path = "../../lessons/examples"]
mod examples {
    #[path = "6_batch.rs"]
    pub mod batch;
    #[path = "4_flipbook.rs"]
    pub mod flipbook;
    #[path = "2_quad.rs"]
    pub mod quad;
    #[path = "3_texture.rs"]
    pub mod texture;
    #[path = "5_time.rs"]
    pub mod time;
    #[path = "1_window.rs"]
    pub mod window;
}

use std::error::Error;
use std::time::Duration;

use examples::{batch, flipbook, quad, texture, time, window};
use glam::uvec2;
use image::RgbaImage;
use js_sys::Uint8Array;
use lessons::{Gpu, Lesson, SwapChain};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen]
pub struct Player {
    lesson: Box<dyn Lesson>,
    gpu: Gpu,
    swap_chain: SwapChain,
    canvas: HtmlCanvasElement,
    frames: Vec<RgbaImage>,
    backend: wgpu::Backend,
}

fn to_js(error: Box<dyn Error>) -> JsError {
    JsError::new(&error.to_string())
}

/// wgpu's own message lists each back end's internal state, which tells a reader nothing.
fn no_graphics<E>(_: E) -> JsError {
    JsError::new("this browser offers neither WebGPU nor WebGL2.")
}

/// `files` are the frames, as PNG files.
#[wasm_bindgen]
pub async fn open(canvas: HtmlCanvasElement, only_webgl: bool, files: Vec<Uint8Array>) -> Result<Player, JsError> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    if only_webgl {
        descriptor.backends = wgpu::Backends::GL;
    }
    let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
    let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone())).map_err(no_graphics)?;
    let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
    let adapter = instance.request_adapter(&options).await.map_err(no_graphics)?;
    let swap_chain = SwapChain::new(surface, &adapter, true).map_err(to_js)?;
    let gpu = Gpu::new(&adapter, swap_chain.format()).await.map_err(to_js)?;

    let mut frames = Vec::new();
    for file in files {
        let decoded = image::load_from_memory_with_format(&file.to_vec(), image::ImageFormat::Png)?;
        frames.push(texture::premultiplied(decoded.into_rgba8()));
    }
    let backend = adapter.get_info().backend;
    Ok(Player { lesson: Box::new(window::Clear), gpu, swap_chain, canvas, frames, backend })
}

#[wasm_bindgen]
impl Player {
    /// Starts a lesson afresh. The cap and the lag are lesson 5's flags.
    pub fn start(&mut self, number: u32, fps_cap: u32, lag: u32) -> Result<(), JsError> {
        self.lesson = self.build(number, time::Pacer::new(fps_cap, lag)).map_err(to_js)?;
        Ok(())
    }

    /// Draws a frame if one is due, and returns the window's new title if there is one.
    pub fn draw(&mut self, milliseconds: f64) -> Result<Option<String>, JsError> {
        let time = Duration::try_from_secs_f64(milliseconds / 1000.0)?;
        if time >= self.lesson.next_frame_at() {
            let size = uvec2(self.canvas.width(), self.canvas.height());
            self.swap_chain.draw(&self.gpu, size, &mut *self.lesson, time).map_err(to_js)?;
        }
        Ok(self.lesson.take_title())
    }

    pub fn backend(&self) -> String {
        self.backend.to_string()
    }

    fn build(&self, number: u32, pacer: time::Pacer) -> lessons::Result<Box<dyn Lesson>> {
        let gpu = &self.gpu;
        let frames = &self.frames[..];
        Ok(match (number, frames) {
            (1, _) => Box::new(window::Clear),
            (2, _) => Box::new(quad::Quad::new(gpu)),
            (3, [first, ..]) => Box::new(texture::Picture::new(gpu, first)?),
            (4, [_, ..]) => Box::new(flipbook::Flipbook::new(gpu, frames)?),
            (5, [_, ..]) => Box::new(time::Race::new(gpu, frames, pacer)?),
            (6, [_, ..]) => Box::new(batch::Parade::new(gpu, &batch::Sheet::pack(frames), 40)?),
            _ => return Err(format!("there is no lesson {number} with {} frames", frames.len()).into()),
        })
    }
}

/// The page calls `open`.
fn main() {}
