//! `kineograph bench`: draws a workload the way that an embedding program would, and times it.

mod args;
mod swarm;
mod workload;
mod world;

use std::time::{Duration, Instant};

use kineograph::{Atlas, Batch, Color, Gpu, Grid, Offscreen, PassFormat, Renderer, Result, Stats, Tuning, View};

pub use self::args::BenchArgs;
use self::args::WorkloadName;
use self::swarm::Swarm;
use self::workload::{CELL_COUNT, CELL_SIZE, SCREEN, Workload};
use self::world::World;
use crate::cli::{console, inputs, progress};
use crate::demos::shared::assets::asset;

const WARM_UP_FRAMES: usize = 3;

struct Sample {
    /// The time until the frame was ready to submit.
    cpu: Duration,
    /// The time until the GPU was idle or, when frames overlap, had finished the previous frame.
    total: Duration,
    stats: Stats,
}

pub fn run(args: &BenchArgs) -> Result<()> {
    let sheet =
        args.sheet.as_ref().map_or_else(|| kineograph::decode(&[asset!("bench/walker.png")]), kineograph::open)?;
    inputs::refuse_overwrite(sheet.files(), &args.capture)?;
    let mut atlas = Atlas::new();
    let sheet = atlas.add(sheet.cut(Grid::new(CELL_SIZE, CELL_SIZE).count(CELL_COUNT))?)?;
    let count = args.sprites.unwrap_or(match args.workload {
        WorkloadName::Crowd => 20_000,
        WorkloadName::Specks => 200_000,
        WorkloadName::World => 1_000_000,
    });
    let mut workload: Box<dyn Workload> = match args.workload {
        WorkloadName::Crowd => Box::new(Swarm::new(count, 32.0, sheet.frames())),
        WorkloadName::Specks => Box::new(Swarm::new(count, 4.0, sheet.frames())),
        WorkloadName::World => Box::new(World::new(count, args.area.into(), sheet.frames())?),
    };

    let gpu = Gpu::new(args.software)?;
    let image = Offscreen::new(&gpu, SCREEN.pixels.x, SCREEN.pixels.y)?;
    let (mut renderer, mut view, mut batch) = (Renderer::new(), View::new(PassFormat::OFFSCREEN), Batch::new());
    if args.untuned {
        renderer.set_tuning(Tuning::GraphicsCard);
    }
    let (mut samples, mut previous) = (Vec::new(), None);
    for frame in 0..WARM_UP_FRAMES + args.frames {
        let start = Instant::now();
        let camera = workload.camera(frame);
        workload.draw(&mut batch.begin(&mut atlas, SCREEN, &camera), frame);
        let stats = renderer.prepare(&gpu.device, &gpu.queue, &atlas, &mut view, &batch)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.render(&view, &mut PassFormat::OFFSCREEN.begin(&mut encoder, image.view(), Some(Color::BLACK)));
        let commands = encoder.finish();
        let cpu = start.elapsed();
        let submission = gpu.queue.submit([commands]);
        match submission_to_wait_for(args, &mut previous, submission) {
            None => gpu.wait()?,
            Some(submission) => gpu.wait_for(submission)?,
        }
        samples.push(Sample { cpu, total: start.elapsed(), stats });
    }
    if let Some(path) = &args.capture {
        progress::save_png(path, &image.read()?)?;
    }
    report(args, &gpu.description(), count, &samples[WARM_UP_FRAMES..])
}

/// Stores the `latest` submission, and with `--overlap` returns the one before. `None` means wait for an idle GPU.
fn submission_to_wait_for<S>(args: &BenchArgs, previous: &mut Option<S>, latest: Option<S>) -> Option<S> {
    std::mem::replace(previous, latest).filter(|_| args.overlap)
}

fn median<T: Ord + Copy>(samples: &[Sample], measure: impl Fn(&Sample) -> T) -> T {
    let mut values: Vec<T> = samples.iter().map(measure).collect();
    values.sort_unstable();
    values[values.len() / 2]
}

fn report(args: &BenchArgs, adapter: &str, sprites: usize, samples: &[Sample]) -> Result<()> {
    let frame_ms = median(samples, |sample| sample.total).as_micros() as f64 / 1000.0;
    let cpu_ms = median(samples, |sample| sample.cpu).as_micros() as f64 / 1000.0;
    let draws = median(samples, |sample| sample.stats.draws);
    let uploaded_bytes = median(samples, |sample| sample.stats.uploaded_bytes);
    if args.json {
        return console::result(serde_json::json!({
            "adapter": adapter,
            "sprites": sprites,
            "frame_ms": frame_ms,
            "cpu_ms": cpu_ms,
            "draws": draws,
            "uploaded_bytes": uploaded_bytes,
        }));
    }
    console::result(format_args!(
        "adapter   {adapter}\nsprites   {sprites}\nframe     {frame_ms:.2} ms\ncpu       {cpu_ms:.2} ms\n\
         draws     {draws}\nuploaded  {uploaded_bytes} bytes"
    ))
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
            let (args, mut previous) = (Args::parse_from(arguments.split(' ')).bench, None);
            [0, 1, 2].map(|frame| submission_to_wait_for(&args, &mut previous, Some(frame)))
        };
        assert_eq!(waits("bench crowd"), [None; 3]);
        assert_eq!(waits("bench crowd --overlap"), [None, Some(0), Some(1)]);
    }
}
