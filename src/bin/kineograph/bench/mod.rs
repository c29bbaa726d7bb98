//! `kineograph bench`: draws a workload the way that an embedding program would, and times it.

mod args;
mod swarm;

use std::time::{Duration, Instant};

use kineograph::{
    Atlas, Batch, Camera, Color, Error, Gpu, Grid, Offscreen, PassFormat, Renderer, Result, Screen, Stats, View,
};

pub use self::args::BenchArgs;
use self::args::Workload;
use self::swarm::Swarm;
use crate::console;
use crate::demos::art::asset;

const SCREEN: Screen = Screen::new(1280, 720);
const CELL: u32 = 32;
const CELLS: usize = 22;
const WARM_UP_FRAMES: usize = 3;

struct Sample {
    /// Until the frame was ready to submit.
    cpu: Duration,
    /// Until the device was idle.
    whole: Duration,
    stats: Stats,
}

pub fn run(args: &BenchArgs) -> Result<()> {
    let picture =
        args.sheet.as_ref().map_or_else(|| kineograph::decode(&[asset!("bench/walker.png")]), kineograph::open)?;
    let mut atlas = Atlas::new();
    let sheet = atlas.add(picture.cut(Grid::new(CELL, CELL).count(CELLS))?)?;
    let (usual_count, size) = match args.workload {
        Workload::Crowd => (20_000, 32.0),
        Workload::Specks => (200_000, 4.0),
    };
    let count = args.sprites.unwrap_or(usual_count);
    let mut swarm = Swarm::new(count, size, SCREEN.rect().size());

    let gpu = Gpu::new(args.software)?;
    let image = Offscreen::new(&gpu, SCREEN.pixels.x, SCREEN.pixels.y)?;
    let (mut renderer, mut view, mut batch) = (Renderer::new(), View::new(PassFormat::OFFSCREEN), Batch::new());
    let mut samples = Vec::new();
    for number in 0..WARM_UP_FRAMES + args.frames {
        let began = Instant::now();
        swarm.draw(&mut batch.begin(&mut atlas, SCREEN, &Camera::default()), sheet.frames(), number);
        let stats = renderer.prepare(&gpu.device, &gpu.queue, &atlas, &mut view, &batch)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.render(&view, &mut PassFormat::OFFSCREEN.begin(&mut encoder, image.view(), Some(Color::BLACK)));
        let commands = encoder.finish();
        let cpu = began.elapsed();
        gpu.queue.submit([commands]);
        gpu.wait()?;
        samples.push(Sample { cpu, whole: began.elapsed(), stats });
    }
    if let Some(path) = &args.capture {
        image.read()?.save(path).map_err(|cause| Error::file(path, format!("cannot write: {cause}")))?;
    }
    report(args, &gpu.description(), count, &samples[WARM_UP_FRAMES..])
}

fn median<T: Ord + Copy>(samples: &[Sample], figure: impl Fn(&Sample) -> T) -> T {
    let mut figures: Vec<T> = samples.iter().map(figure).collect();
    figures.sort_unstable();
    figures[figures.len() / 2]
}

fn report(args: &BenchArgs, adapter: &str, sprites: usize, samples: &[Sample]) -> Result<()> {
    let frame_ms = median(samples, |sample| sample.whole).as_micros() as f64 / 1000.0;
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
