//! The device of a headless run: opened on first use, and replaced if it is lost.

use web_time::Instant;

use super::Scene;
use super::stage::Stage;
use crate::error::{Error, Result, notice};
use crate::gpu::{Gpu, Offscreen, Retry};

pub(super) struct OffscreenDevice {
    software: bool,
    /// See [`Gpu::instance`].
    instance: Option<wgpu::Instance>,
    current: Option<(Gpu, Offscreen)>,
    /// Whether the device is the caller's, and so is not ours to replace.
    is_borrowed: bool,
    retry: Retry,
}

enum Attempt<T> {
    Done(T),
    CannotOpen(Error),
    Lost(Error),
}

impl OffscreenDevice {
    pub fn new(software: bool) -> Self {
        Self { software, instance: None, current: None, is_borrowed: false, retry: Retry::default() }
    }

    pub fn borrow(&mut self, gpu: &Gpu, stage: &mut Stage<impl Scene>) -> Result<()> {
        self.current = Some(attach(gpu, stage)?);
        self.is_borrowed = true;
        Ok(())
    }

    /// Draws the scene and calls `finish`, starting again with a new device if need be.
    pub fn draw<T>(
        &mut self,
        stage: &mut Stage<impl Scene>,
        finish: impl Fn(&Gpu, &Offscreen) -> Result<T>,
    ) -> Result<T> {
        let began = Instant::now();
        let mut loss = None;
        loop {
            let cause = match self.attempt(stage, &finish)? {
                Attempt::Done(outcome) => {
                    self.retry.succeeded();
                    if let Some(loss) = loss {
                        notice(format_args!("{loss}; opening it again"));
                    }
                    return Ok(outcome);
                }
                // A render target's contents went with the device, so the image would be wrong.
                Attempt::Lost(cause) if self.is_borrowed || stage.cx.atlas.has_targets() => return Err(cause),
                Attempt::Lost(cause) => {
                    loss.get_or_insert(cause.to_string());
                    cause
                }
                Attempt::CannotOpen(cause) => cause,
            };
            self.current = None;
            stage.release_gpu();
            let Some(delay) = self.retry.failed(began.elapsed()) else { return Err(cause) };
            std::thread::sleep(delay);
        }
    }

    /// Returns `Err` for a failure that another attempt would not mend.
    fn attempt<T>(
        &mut self,
        stage: &mut Stage<impl Scene>,
        finish: impl Fn(&Gpu, &Offscreen) -> Result<T>,
    ) -> Result<Attempt<T>> {
        let (gpu, image) = match &mut self.current {
            Some(current) => current,
            none => match Gpu::open(self.instance.insert(Gpu::instance(None)?), self.software) {
                Ok(gpu) => none.insert(attach(&gpu, stage)?),
                Err(cause) => return Ok(Attempt::CannotOpen(cause)),
            },
        };
        let size = stage.cx.screen.pixels;
        let texture = image.view().texture();
        if (texture.width(), texture.height()) != size.into() {
            *image = Offscreen::new(gpu, size.x, size.y)?;
        }
        let drawn = stage.render(gpu, image.view()).and_then(|()| finish(gpu, image));
        match drawn {
            Ok(outcome) => Ok(Attempt::Done(outcome)),
            Err(error) => Ok(Attempt::Lost(gpu.recoverable_loss(error)?)),
        }
    }
}

fn attach(gpu: &Gpu, stage: &mut Stage<impl Scene>) -> Result<(Gpu, Offscreen)> {
    let size = stage.cx.screen.pixels;
    let image = Offscreen::new(gpu, size.x, size.y)?;
    stage.set_gpu(gpu);
    Ok((gpu.clone(), image))
}
