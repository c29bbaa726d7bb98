//! The flipbook pipeline's pixels.

use kineograph::glam::vec2;
use kineograph::{Canvas, Color, Context, Flipbook, Headless, Options, Rect, Result, Scene};

use crate::support::*;

fn shade(index: usize) -> Pixel {
    [index as u8, (index >> 8) as u8, 77, 255]
}

#[test]
fn each_layer_has_its_own_picture_also_past_the_devices_layers() {
    assert_eq!(gpu().device.limits().max_texture_array_layers, 256);
    // GL once took a square texture of six layers, or twelve, for a cube map.
    for count in [1, 6, 12, 257] {
        let book = Flipbook::new(sheet((0..count).map(|index| solid(4, 4, shade(index))))).unwrap();
        let row = render(count as u32 + 1, 1, |_| {
            |canvas| {
                for index in 0..=count {
                    canvas.flipbook(&book, index, Rect::new(index as f32, 0.0, 1.0, 1.0));
                }
            }
        });
        assert_eq!(pixels(&row), (0..count).chain([0]).map(shade).collect::<Vec<_>>());
    }
}

#[test]
fn a_frame_at_its_own_size_is_exact_and_upright() {
    let book = Flipbook::new(sheet([image(2, &[RED, GREEN, BLUE, CLEAR])])).unwrap();
    let seen = render(4, 3, |_| |canvas| canvas.flipbook(&book, 0, Rect::new(1.2, 0.9, 2.0, 2.0)));
    assert_eq!(letters(&seen), ["....", ".RG.", ".B.."]);
}

#[test]
fn frames_of_different_sizes_keep_them_and_are_centred() {
    let book = Flipbook::new(sheet([solid(6, 1, RED), solid(2, 3, GREEN)])).unwrap();
    assert_eq!(book.size(), vec2(6.0, 3.0));
    let shown = |index| {
        letters(&render(6, 5, |_| |canvas| canvas.flipbook(&book, index, canvas.screen().rect().fit(book.size()))))
    };
    assert_eq!(shown(0), ["......", "......", "RRRRRR", "......", "......"]);
    assert_eq!(shown(1), ["......", "..GG..", "..GG..", "..GG..", "......"]);
}

#[test]
fn it_is_filtered_linearly_and_leaves_no_dark_fringe() {
    let book = Flipbook::new(sheet([image(2, &[WHITE, CLEAR])])).unwrap();
    for (background, expected) in [(Color::WHITE, WHITE), (Color::BLACK, [128, 128, 128, 255])] {
        let seen = render(1, 1, |_| {
            |canvas| {
                canvas.background(background);
                canvas.flipbook(&book, 0, Rect::new(0.0, 0.0, 1.0, 1.0));
            }
        });
        assert_near(pixels(&seen)[0], expected);
    }
}

struct Flipping(Flipbook, usize);

impl Scene for Flipping {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.1 = cx.time.as_secs() as usize;
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.flipbook(&self.0, self.1, canvas.screen().rect());
    }
}

#[test]
fn changing_the_frame_uploads_no_pixels() {
    let gpu = gpu();
    let book = Flipbook::new(sheet([RED, GREEN].map(|color| solid(100, 100, color)))).unwrap();
    let mut run = Headless::new(Options::default().with_size(1, 1), |_| Ok(Flipping(book, 0))).unwrap();
    run.use_gpu(&gpu).unwrap();
    // The quad's vertices take 96 bytes. Each frame takes a matrix and an index, padded.
    for (color, bytes) in [(RED, 80_000 + 96 + 80), (GREEN, 80)] {
        assert_eq!(pixels(&run.render().unwrap()), [color]);
        assert_eq!(run.context().status().stats.uploaded_bytes, bytes);
        run.advance(MS * 1000).unwrap();
    }
}

#[test]
fn pages_too_large_for_memory_are_refused() {
    let frames = [solid(16_384, 1, RED), solid(1, 16_384, RED), solid(1, 1, RED), solid(1, 1, RED), solid(1, 1, RED)];
    assert_refused(Flipbook::new(sheet(frames)), &["test", "16384x16384", "4096 MiB"]);
}
