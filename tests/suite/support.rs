//! Small pictures to draw, and a short way to draw them.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use kineograph::gpu::AdapterChoice;
use kineograph::image::RgbaImage;
use kineograph::{
    Atlas, Camera, Canvas, Context, Frame, FrameId, Gpu, Headless, Options, Painter, Result, Scene, Sheet, Stats,
};

pub type Pixel = [u8; 4];

pub const MS: Duration = Duration::from_millis(1);
pub const RED: Pixel = [255, 0, 0, 255];
pub const GREEN: Pixel = [0, 255, 0, 255];
pub const BLUE: Pixel = [0, 0, 255, 255];
pub const WHITE: Pixel = [255; 4];
pub const BLACK: Pixel = [0, 0, 0, 255];
pub const CLEAR: Pixel = [0; 4];

/// Whether the drawing tests ask for a software adapter. `KINEOGRAPH_TEST_GPU=1` puts them on the graphics card.
pub fn in_software() -> bool {
    std::env::var_os("KINEOGRAPH_TEST_GPU").is_none()
}

pub fn adapter() -> AdapterChoice {
    if in_software() { AdapterChoice::Software } else { AdapterChoice::Best }
}

/// The tests' adapter. They take turns on it, since GL has one context for all threads.
pub fn gpu() -> MutexGuard<'static, Gpu> {
    static GPU: LazyLock<Mutex<Gpu>> = LazyLock::new(|| Mutex::new(Gpu::new(adapter()).unwrap()));
    GPU.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn image(width: u32, pixels: &[Pixel]) -> RgbaImage {
    RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).unwrap()
}

pub fn solid(width: u32, height: u32, pixel: Pixel) -> RgbaImage {
    RgbaImage::from_pixel(width, height, pixel.into())
}

pub fn sheet(images: impl IntoIterator<Item = RgbaImage>) -> Sheet {
    Sheet::new(images.into_iter().map(|image| Frame::new("test", image))).unwrap()
}

pub fn add(atlas: &mut Atlas, image: RgbaImage) -> FrameId {
    atlas.add(sheet([image])).unwrap().frames()[0]
}

/// A scene that only draws.
pub struct Still<F>(pub F);

impl<F: Fn(&mut Canvas<'_>)> Scene for Still<F> {
    fn update(&mut self, _: &mut Context) -> Result<()> {
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.0(canvas);
    }
}

/// Renders one frame with the drawing function that `build` returns.
pub fn try_render<F: Fn(&mut Canvas<'_>)>(
    options: Options,
    build: impl FnOnce(&mut Context) -> F,
) -> Result<(RgbaImage, Stats)> {
    let gpu = gpu();
    let mut run = Headless::new(options, |cx| Ok(Still(build(cx))))?;
    run.use_gpu(&gpu)?;
    Ok((run.render()?, run.context().status().stats))
}

pub fn render<F: Fn(&mut Canvas<'_>)>(width: u32, height: u32, build: impl FnOnce(&mut Context) -> F) -> RgbaImage {
    try_render(Options::default().with_size(width, height), build).unwrap().0
}

/// Renders one view of one frame, on black.
pub fn paint(width: u32, height: u32, picture: RgbaImage, draw: impl Fn(Painter<'_>, FrameId)) -> RgbaImage {
    render(width, height, |cx| {
        let frame = add(&mut cx.atlas, picture);
        move |canvas| draw(canvas.view(&Camera::default()), frame)
    })
}

pub fn pixels(image: &RgbaImage) -> Vec<Pixel> {
    image.pixels().map(|pixel| pixel.0).collect()
}

/// The picture as rows of letters, for those made of the colours above.
pub fn letters(image: &RgbaImage) -> Vec<String> {
    let names = [(RED, 'R'), (GREEN, 'G'), (BLUE, 'B'), (WHITE, 'W'), (BLACK, '.'), (CLEAR, ' ')];
    let letter = |pixel: Pixel| names.iter().find(|(known, _)| *known == pixel).map_or('?', |(_, letter)| *letter);
    image.rows().map(|row| row.map(|pixel| letter(pixel.0)).collect()).collect()
}

pub fn distance(left: Pixel, right: Pixel) -> u8 {
    left.into_iter().zip(right).map(|(left, right)| left.abs_diff(right)).max().unwrap()
}

#[track_caller]
pub fn assert_near(seen: Pixel, expected: Pixel) {
    assert!(distance(seen, expected) <= 1, "{seen:?} is not within 1 of {expected:?}");
}

/// Asserts an error of one line that has all these words.
#[track_caller]
pub fn assert_refused<T>(outcome: Result<T>, words: &[&str]) {
    let Err(error) = outcome else { panic!("no error, where one with {words:?} was expected") };
    let message = error.to_string();
    assert!(
        !message.contains('\n') && words.iter().all(|word| message.contains(word)),
        "{message:?} lacks one of {words:?}"
    );
}

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) % limit
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 24) as f32 / (1 << 24) as f32
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }
}
