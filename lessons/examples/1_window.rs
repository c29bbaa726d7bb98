//! Lesson 1: clear the window to a colour that changes with time.

use std::time::Duration;

use lessons::{Args, Gpu, Lesson, Result, Target};

fn main() -> Result<()> {
    lessons::run("Lesson 1: a window", Args::from_env(), |_| Ok(Clear))
}

pub struct Clear;

impl Lesson for Clear {
    fn draw(&mut self, gpu: &Gpu, target: &Target, time: Duration) {
        let color = wgpu::Color { r: 0.2, g: 0.4 + 0.2 * time.as_secs_f64().sin(), b: 0.6, a: 1.0 };

        // An encoder records commands. The GPU does nothing until they are submitted.
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.view,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(color), store: wgpu::StoreOp::Store },
                depth_slice: None,
                resolve_target: None,
            })],
            ..Default::default()
        });
        // Draw calls will go here. Dropping the pass ends it.
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
