//! Screenshots, and waiting for other threads in a test.

use std::path::PathBuf;
use std::time::Duration;

use kineograph::image::RgbaImage;
use kineograph::{
    Camera, Canvas, Color, Context, Embedded, Headless, Load, Loader, Options, Rect, Result, Scene, Screenshot, Shape,
    wgpu,
};
use tempfile::tempdir;

use crate::support::*;
use crate::waiting::eventually;

/// Its left pixel's red is the time in milliseconds. It asks for a screenshot at 50 ms, and always wants to rest.
#[derive(Default)]
struct Clock {
    paths: Vec<PathBuf>,
    image: Option<Screenshot>,
    saved: Vec<Screenshot<PathBuf>>,
}

impl Scene for Clock {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        if cx.time >= MS * 50 && self.image.is_none() {
            self.image = Some(cx.screenshot());
            self.saved = self.paths.iter().map(|path| cx.save_screenshot(path)).collect();
        }
        cx.rest();
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(Color::rgba(canvas.time().as_millis() as u8, 0, 9, 255));
        canvas.view(&Camera::default()).draw(Shape::rect(Rect::new(1.0, 0.0, 2.0, 1.0)).color(Color::hex(0x00ff00)));
    }
}

fn at(milliseconds: u8) -> RgbaImage {
    let background = [milliseconds, 0, 9, 255];
    image(3, &[background, GREEN, GREEN, background, background, background])
}

fn options() -> Options {
    Options::default().with_size(3, 2)
}

#[test]
fn a_screenshot_is_of_its_own_frame_and_replaces_no_file() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("shot.png"), "mine").unwrap();
    let paths = ["shot.png", "shot.png", "new/shot.PNG", "shot.jpg", "shot.png/inner.png"].map(path).into();
    let gpu = gpu();
    let mut run = Headless::new(options(), |_| Ok(Clock { paths, ..Clock::default() })).unwrap();
    run.use_gpu(&gpu).unwrap();
    run.advance(MS * 200).unwrap();

    let Clock { image, saved, .. } = run.scene();
    assert!(image.as_ref().unwrap().poll().unwrap().unwrap() == at(50));
    assert!(image.as_ref().unwrap().poll().is_none());
    for (shot, name) in saved.iter().zip(["shot-2.png", "shot-3.png", "new/shot.PNG"]) {
        assert_eq!(shot.poll().unwrap().unwrap(), path(name));
        assert!(kineograph::open(path(name)).unwrap().frames()[0].image == at(50));
    }
    assert_refused(saved[3].poll().unwrap(), &["shot.jpg", ".png"]);
    assert_refused(saved[4].poll().unwrap(), &["shot.png"]);
    assert_eq!(std::fs::read(path("shot.png")).unwrap(), b"mine");
}

fn texture(gpu: &kineograph::Gpu, format: wgpu::TextureFormat) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 3, height: 2, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        // As a window's texture is, it cannot be read.
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}

#[test]
fn a_scene_stays_awake_until_its_screenshot_has_arrived_and_a_run_that_ends_waits_for_the_file() {
    let gpu = gpu();
    let folder = tempdir().unwrap();
    for (format, ends_at_once) in [(wgpu::TextureFormat::Bgra8Unorm, false), (wgpu::TextureFormat::Rgba8Unorm, true)] {
        let path = folder.path().join(format!("{format:?}.png"));
        let screen = texture(&gpu, format);
        let mut run =
            Embedded::new(options(), |_| Ok(Clock { paths: vec![path.clone()], ..Clock::default() })).unwrap();
        assert!(run.is_resting());
        run.advance(MS * 60).unwrap();
        run.draw_to(&gpu.device, &gpu.queue, &screen).unwrap();
        assert!(!run.is_resting() && !path.exists());
        if !ends_at_once {
            eventually("the rest", || run.advance(MS).ok().filter(|()| run.is_resting()));
            assert!(run.scene().image.as_ref().unwrap().poll().unwrap().unwrap() == at(60));
        }
        drop(run);
        assert!(kineograph::open(path).unwrap().frames()[0].image == at(60));
    }
}

#[test]
fn a_screenshot_that_cannot_be_taken_says_why_and_the_frame_is_still_drawn() {
    let gpu = gpu();
    let mut run = Embedded::new(options(), |_| Ok(Clock::default())).unwrap();
    run.advance(MS * 60).unwrap();
    run.draw_to(&gpu.device, &gpu.queue, &texture(&gpu, wgpu::TextureFormat::Rgba16Float)).unwrap();
    assert_refused(run.scene().image.as_ref().unwrap().poll().unwrap(), &["Rgba16Float"]);
}

struct Loading(Loader, usize);

impl Scene for Loading {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.1 = self.0.update(&mut cx.atlas)?.map_or(0, |sheets| sheets[0].frames().len());
        Ok(())
    }

    fn draw(&self, _: &mut Canvas<'_>) {}
}

#[test]
fn a_test_waits_for_loading_while_the_clock_stands_still() {
    let mut run =
        Headless::new(options(), |_| Ok(Loading(Loader::start([Load::open("../../assets/fox")])?, 0))).unwrap();
    run.wait_until(Duration::from_secs(60), |scene| scene.1 > 0).unwrap();
    assert_eq!((run.scene().1, run.context().time), (22, Duration::ZERO));
    assert_refused(run.wait_until(MS * 20, |_| false), &["not ready", "20ms"]);
}
