//! `kineograph bench`: draws a workload the way that an embedding program would, and times it.

mod args;
mod swarm;
mod world;

use std::time::{Duration, Instant};

use kineograph::{
    Atlas, Batch, Camera, Color, Error, Gpu, Grid, Offscreen, Painter, PassFormat, Renderer, Result, Screen, Stats,
    Tuning, View, wgpu,
};

pub use self::args::BenchArgs;
use self::args::Workload;
use self::swarm::Swarm;
use self::world::World;
use crate::demos::art::asset;
use crate::{console, progress, source};

const SCREEN: Screen = Screen::new(1280, 720);
const CELL: u32 = 32;
const CELLS: usize = 22;
const WARM_UP_FRAMES: usize = 3;

/// What a workload draws in the frame of each number.
trait Scenery {
    fn camera(&self, _number: usize) -> Camera {
        Camera::default()
    }

    fn draw(&mut self, painter: &mut Painter<'_>, number: usize);
}

struct Sample {
    /// Until the frame was ready to submit.
    cpu: Duration,
    /// Until the device was idle or, when frames overlap, had finished the frame before.
    whole: Duration,
    stats: Stats,
}

pub fn run(args: &BenchArgs) -> Result<()> {
    let picture =
        args.sheet.as_ref().map_or_else(|| kineograph::decode(&[asset!("bench/walker.png")]), kineograph::open)?;
    source::protect(picture.files(), &args.capture)?;
    let mut atlas = Atlas::new();
    let sheet = atlas.add(picture.cut(Grid::new(CELL, CELL).count(CELLS))?)?;
    let count = args.sprites.unwrap_or(match args.workload {
        Workload::Crowd => 20_000,
        Workload::Specks => 200_000,
        Workload::World => 1_000_000,
    });
    let mut scenery: Box<dyn Scenery> = match args.workload {
        Workload::Crowd => Box::new(Swarm::new(count, 32.0, sheet.frames())),
        Workload::Specks => Box::new(Swarm::new(count, 4.0, sheet.frames())),
        Workload::World => Box::new(World::new(count, args.area.into(), sheet.frames())?),
    };

    let gpu = Gpu::new(args.software)?;
    let image = Offscreen::new(&gpu, SCREEN.pixels.x, SCREEN.pixels.y)?;
    let (mut renderer, mut view, mut batch) = (Renderer::new(), View::new(PassFormat::OFFSCREEN), Batch::new());
    if args.untuned {
        renderer.set_tuning(Tuning::GraphicsCard);
    }
    let (mut samples, mut previous) = (Vec::new(), None);
    for number in 0..WARM_UP_FRAMES + args.frames {
        let began = Instant::now();
        let camera = scenery.camera(number);
        scenery.draw(&mut batch.begin(&mut atlas, SCREEN, &camera), number);
        let stats = renderer.prepare(&gpu.device, &gpu.queue, &atlas, &mut view, &batch)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.render(&view, &mut PassFormat::OFFSCREEN.begin(&mut encoder, image.view(), Some(Color::BLACK)));
        let commands = encoder.finish();
        let cpu = began.elapsed();
        let submission = gpu.queue.submit([commands]);
        match std::mem::replace(&mut previous, submission).filter(|_| args.overlap) {
            None => gpu.wait()?,
            submission_index => {
                let waited = gpu.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
                waited.map_err(|cause| Error::Gpu(cause.to_string())).and(gpu.check())?;
            }
        }
        samples.push(Sample { cpu, whole: began.elapsed(), stats });
    }
    if let Some(path) = &args.capture {
        progress::save_png(path, &image.read()?)?;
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
