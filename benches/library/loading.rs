//! The main thread's time in each frame while a level of 244 MB loads, compared with adding it at once.

use std::time::{Duration, Instant};

use kineograph::gpu::AdapterChoice;
use kineograph::image::{Rgba, RgbaImage};
use kineograph::{
    Atlas, Batch, Camera, Frame, Gpu, Load, Loader, PassFormat, Renderer, Result, Screen, Sheet, Sprite, View,
};

const FRAME_TIME: Duration = Duration::from_micros(16_667);
/// The side of each frame of a level, and their number.
const LEVELS: [(u32, u32); 3] = [(64, 15_616), (1024, 61), (4000, 4)];

pub fn run() -> Result<()> {
    let gpu = Gpu::new(AdapterChoice::Best)?;
    for (side, count) in LEVELS {
        let mut game = Game::new(&gpu)?;
        let sheet = level(side, count)?;
        let at_once = game.frame(|atlas| atlas.add(sheet).map(drop))?;

        let mut game = Game::new(&gpu)?;
        let mut loader = Loader::start([Load::with(move || level(side, count))])?;
        let mut times = Vec::new();
        while loader.progress() < 1.0 {
            times.push(game.frame(|atlas| loader.update(atlas).map(drop))?);
        }
        times.sort_by(f64::total_cmp);
        println!("{count} frames of {side}x{side}, over {} frames of the game", times.len());
        println!("  {:<36}{at_once:6.2} ms", "added at once");
        println!("  {:<36}{:6.2} ms", "with a loader, the median frame", times[times.len() / 2]);
        println!("  {:<36}{:6.2} ms", "with a loader, the longest frame", times[times.len() - 1]);
    }
    Ok(())
}

/// Opaque frames that all differ, so that nothing is trimmed or shared.
fn level(side: u32, count: u32) -> Result<Sheet> {
    let image = |index: u32| RgbaImage::from_pixel(side, side, Rgba((index | 0xff00_0000).to_le_bytes()));
    Sheet::new((0..count).map(|index| Frame::new(index.to_string(), image(index))))
}

/// A loading screen of one sprite.
struct Game<'a> {
    gpu: &'a Gpu,
    atlas: Atlas,
    renderer: Renderer,
    batch: Batch,
    view: View,
    spinner: Sprite,
}

impl<'a> Game<'a> {
    fn new(gpu: &'a Gpu) -> Result<Self> {
        let mut atlas = Atlas::new();
        let spinner = Sprite::new(atlas.add(level(16, 1)?)?.frames()[0]);
        let view = View::new(PassFormat::OFFSCREEN);
        let mut game = Self { gpu, atlas, renderer: Renderer::new(), batch: Batch::new(), view, spinner };
        game.frame(|_| Ok(()))?;
        Ok(game)
    }

    /// Returns the milliseconds that the update and the uploads took. Then it waits out the frame, as vsync would.
    fn frame(&mut self, update: impl FnOnce(&mut Atlas) -> Result<()>) -> Result<f64> {
        let Self { gpu, atlas, renderer, batch, view, spinner } = self;
        let began = Instant::now();
        update(atlas)?;
        batch.begin(atlas, Screen::new(1280, 720), &Camera::default()).draw(*spinner);
        renderer.prepare(&gpu.device, &gpu.queue, atlas, view, batch)?;
        let taken = began.elapsed();
        gpu.wait()?;
        std::thread::sleep(FRAME_TIME.saturating_sub(began.elapsed()));
        Ok(taken.as_secs_f64() * 1000.0)
    }
}
