//! Takes the frames that screenshots ask for off the device.
//!
//! A window's texture cannot be read on every back end. So such a frame is drawn into a texture of ours, which is then
//! copied to the window and to a buffer.

use std::thread::JoinHandle;

use image::RgbaImage;
use wgpu::util::TextureBlitter;
use wgpu::{TextureFormat, TextureUsages};

use crate::error::{Error, Result};
use crate::geom::unpremultiply;
use crate::gpu::{DeviceRef, Readback, checked, gpu_error, texture_descriptor};

/// What is done with a screenshot. It is called on another thread, except in a page.
pub(super) type Request = Box<dyn FnOnce(Result<RgbaImage>) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Screenshots {
    /// For the next frame.
    requests: Vec<Request>,
    copying: Vec<Copying>,
    workers: Vec<JoinHandle<()>>,
    blitter: Option<(TextureFormat, TextureBlitter)>,
    /// Set by the first request.
    steps: Option<Steps>,
}

/// The work is reached only through these, so that a game which takes no screenshots does not link it.
#[derive(Clone, Copy)]
struct Steps {
    texture_like: fn(&mut Screenshots, DeviceRef<'_>, &wgpu::Texture) -> Option<wgpu::TextureView>,
    show_and_copy: fn(&mut Screenshots, DeviceRef<'_>, &wgpu::TextureView, &wgpu::TextureView),
    hand_on: fn(&mut Screenshots),
}

/// A frame that was drawn, and has not reached main memory yet.
struct Copying {
    device: wgpu::Device,
    readback: Readback,
    size: wgpu::Extent3d,
    format: TextureFormat,
    requests: Vec<Request>,
}

impl Screenshots {
    pub(super) fn request(&mut self, request: Request) {
        self.requests.push(request);
        self.steps = Some(Steps {
            texture_like: Self::texture_like,
            show_and_copy: Self::show_and_copy,
            hand_on: Self::hand_on,
        });
    }

    pub fn wants_frame(&self) -> bool {
        !self.requests.is_empty()
    }

    pub fn is_busy(&self) -> bool {
        self.wants_frame() || !self.copying.is_empty() || !self.workers.is_empty()
    }

    /// Has `draw` draw a frame to `screen`, and takes a copy if one is wanted.
    pub fn draw<T>(
        &mut self,
        gpu: DeviceRef<'_>,
        screen: &wgpu::TextureView,
        draw: impl FnOnce(&wgpu::TextureView) -> Result<T>,
    ) -> Result<T> {
        let steps = self.steps.filter(|_| self.wants_frame());
        let own = steps.and_then(|steps| (steps.texture_like)(self, gpu, screen.texture()));
        let outcome = draw(own.as_ref().unwrap_or(screen))?;
        if let Some((steps, own)) = steps.zip(own) {
            (steps.show_and_copy)(self, gpu, &own, screen);
        }
        Ok(outcome)
    }

    fn texture_like(&mut self, gpu: DeviceRef<'_>, screen: &wgpu::Texture) -> Option<wgpu::TextureView> {
        let format = screen.format();
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        let size = wgpu::Extent3d { depth_or_array_layers: 1, ..screen.size() };
        let create = || gpu.device.create_texture(&texture_descriptor("a screenshot", size, format, usage));
        let texture = match format.remove_srgb_suffix() {
            TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm => checked(gpu.device, "a screenshot", create),
            _ => Err(gpu_error(format!("cannot take a screenshot of a texture of the format {format:?}"))),
        };
        let texture = texture.inspect_err(|cause| fail(std::mem::take(&mut self.requests), cause)).ok()?;
        Some(texture.create_view(&Default::default()))
    }

    fn show_and_copy(&mut self, gpu: DeviceRef<'_>, own: &wgpu::TextureView, screen: &wgpu::TextureView) {
        let texture = own.texture();
        let format = texture.format();
        self.blitter.take_if(|(known, _)| *known != format);
        let (_, blitter) = self.blitter.get_or_insert_with(|| (format, TextureBlitter::new(gpu.device, format)));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        blitter.copy(gpu.device, &mut encoder, own, screen);
        gpu.queue.submit([encoder.finish()]);

        let requests = std::mem::take(&mut self.requests);
        match Readback::start(gpu, texture, 0..texture.height()) {
            Ok(readback) => {
                self.copying.push(Copying {
                    device: gpu.device.clone(),
                    readback,
                    size: texture.size(),
                    format,
                    requests,
                });
            }
            Err(cause) => fail(requests, &cause),
        }
    }

    /// Hands on the frames that have arrived. It never waits.
    pub fn poll(&mut self) {
        if let Some(steps) = self.steps {
            (steps.hand_on)(self);
        }
    }

    fn hand_on(&mut self) {
        self.workers.retain(|worker| !worker.is_finished());
        if let Some(oldest) = self.copying.first() {
            // A lost device is noticed when the next frame is drawn.
            let _ = oldest.device.poll(wgpu::PollType::Poll);
        }
        for copying in self.copying.extract_if(.., |copying| copying.readback.has_arrived()) {
            #[cfg(target_arch = "wasm32")]
            copying.deliver();
            #[cfg(not(target_arch = "wasm32"))]
            self.workers.push(std::thread::spawn(move || copying.deliver()));
        }
    }

    /// Waits until the frames that were drawn have been handed on. A page cannot.
    pub fn finish(&mut self) {
        if cfg!(target_arch = "wasm32") {
            return;
        }
        for copying in std::mem::take(&mut self.copying) {
            match copying.device.poll(wgpu::PollType::wait_indefinitely()) {
                Ok(_) => copying.deliver(),
                Err(cause) => fail(copying.requests, &gpu_error(format!("cannot read the image back: {cause}"))),
            }
        }
        for worker in self.workers.drain(..) {
            let _ = worker.join();
        }
    }

    /// Drops all that holds the device. What had not arrived is taken from the next frame instead.
    pub fn release_device(&mut self) {
        self.blitter = None;
        self.requests.extend(self.copying.drain(..).flat_map(|copying| copying.requests));
    }
}

impl Copying {
    fn deliver(self) {
        let Self { device, readback, size, format, mut requests } = self;
        let mut image = RgbaImage::new(size.width, size.height);
        if let Err(cause) = readback.read(&mut image) {
            return fail(requests, &cause);
        }
        // Saving takes a while, and Direct3D 12 creates no new device while anything holds a lost one.
        drop((device, readback));
        if format.remove_srgb_suffix() == TextureFormat::Bgra8Unorm {
            for pixel in image.pixels_mut() {
                pixel.0.swap(0, 2);
            }
        }
        unpremultiply(&mut image);
        let Some(last) = requests.pop() else { return };
        for request in requests {
            request(Ok(image.clone()));
        }
        last(Ok(image));
    }
}

fn fail(requests: Vec<Request>, cause: &Error) {
    for request in requests {
        request(Err(cause.duplicate()));
    }
}

impl Drop for Screenshots {
    fn drop(&mut self) {
        self.finish();
        fail(std::mem::take(&mut self.requests), &Error::invalid("the run ended before its frame was drawn"));
    }
}

impl std::fmt::Debug for Screenshots {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Screenshots").field("is_busy", &self.is_busy()).finish_non_exhaustive()
    }
}
