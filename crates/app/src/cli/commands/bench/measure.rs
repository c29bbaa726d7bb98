//! Draws a workload the way that an embedding program would, and times it.

use std::time::{Duration, Instant};

use kineograph::{Atlas, Batch, Gpu, Offscreen, PassFormat, Renderer, Result, Stats, View, wgpu};

use super::args::BenchArgs;
use super::device_timer::DeviceTimer;
use crate::workloads::{SCREEN, Workload};

const WARM_UP_FRAMES: usize = 3;

/// One frame's costs, or the medians of several.
#[derive(Clone, Copy)]
pub struct Costs {
    /// The time until the batch was complete.
    pub fill: Duration,
    /// The time until the frame was ready to submit.
    pub cpu: Duration,
    /// The time until the GPU was idle or, when frames overlap, had finished the previous frame.
    pub total: Duration,
    /// The time of the render pass on the device, if the device supports timestamps.
    pub device: Option<Duration>,
    pub stats: Stats,
}

/// Leaves the last frame in `image`.
pub fn measure(
    args: &BenchArgs,
    gpu: &Gpu,
    image: &Offscreen,
    atlas: &mut Atlas,
    workload: &mut dyn Workload,
) -> Result<Costs> {
    let mut renderer = Renderer::new();
    let mut view = View::new(PassFormat::OFFSCREEN);
    let mut batch = Batch::new();
    let frames = WARM_UP_FRAMES + args.frames;
    let began = Instant::now();
    let timer = DeviceTimer::new(gpu, frames);
    let mut samples = Vec::new();
    let mut previous = None;
    for frame in 0..frames {
        let start = Instant::now();
        workload.draw(&mut batch.begin(atlas, SCREEN, &workload.camera(frame)).sort(workload.sort()), frame);
        let fill = start.elapsed();
        let stats = renderer.prepare(&gpu.device, &gpu.queue, atlas, &mut view, &batch)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.render(&view, &mut begin_pass(&mut encoder, image, timer.as_ref().map(|timer| timer.writes(frame))));
        let commands = encoder.finish();
        let cpu = start.elapsed();
        let submission = gpu.queue.submit([commands]);
        let pending = submission_to_wait_for(args, &mut previous, submission);
        let finished = frame - usize::from(pending.is_some());
        match pending {
            Some(submission) => gpu.wait_for(submission)?,
            None => gpu.wait()?,
        }
        samples.push(Costs { fill, cpu, total: start.elapsed(), device: None, stats });
        if let Some(timer) = &timer {
            timer.keep(gpu, finished);
        }
    }
    if let Some(timer) = timer {
        for (sample, time) in samples.iter_mut().zip(timer.read(gpu)?) {
            // A driver that draws nothing reports arbitrary timestamps.
            sample.device = (!time.is_zero() && time < began.elapsed()).then_some(time);
        }
    }
    Ok(medians(&samples[WARM_UP_FRAMES..]))
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    image: &Offscreen,
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    let attachment =
        wgpu::RenderPassColorAttachment { view: image.view(), depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        timestamp_writes,
        ..Default::default()
    })
}

/// Stores the `latest` submission, and with `--overlap` returns the one before. `None` means wait for an idle GPU.
fn submission_to_wait_for<S>(args: &BenchArgs, previous: &mut Option<S>, latest: S) -> Option<S> {
    previous.replace(latest).filter(|_| args.overlap)
}

fn medians(samples: &[Costs]) -> Costs {
    fn median<T: Ord + Copy>(samples: &[Costs], measure: impl Fn(&Costs) -> T) -> T {
        let mut values: Vec<T> = samples.iter().map(measure).collect();
        values.sort_unstable();
        values[values.len() / 2]
    }
    let mut stats = Stats::default();
    stats.draws = median(samples, |sample| sample.stats.draws);
    stats.uploaded_bytes = median(samples, |sample| sample.stats.uploaded_bytes);
    Costs {
        fill: median(samples, |sample| sample.fill),
        cpu: median(samples, |sample| sample.cpu),
        total: median(samples, |sample| sample.total),
        device: median(samples, |sample| sample.device),
        stats,
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Args {
        #[command(flatten)]
        bench: BenchArgs,
    }

    /// From outside, `--overlap` changes only timings.
    #[test]
    fn overlap_waits_for_the_previous_frame_only() {
        let waits = |arguments: &str| {
            let args = Args::parse_from(arguments.split(' ')).bench;
            let mut previous = None;
            [0, 1, 2].map(|frame| submission_to_wait_for(&args, &mut previous, frame))
        };
        assert_eq!(waits("bench crowd"), [None; 3]);
        assert_eq!(waits("bench crowd --overlap"), [None, Some(0), Some(1)]);
    }
}
