//! What each lesson draws. The references are the pictures that the pages show.

use std::time::Duration;

use glam::uvec2;
use image::{Rgba, RgbaImage};
use kineograph::{Camera, Canvas, Color, Context, Flipbook, Frame, Headless, Options, Scene, Sheet, Snapshot};

use super::{SIZE, Screen, fox};
use crate::examples::{batch, flipbook, quad, texture, time, window};
use crate::{lessons_folder, library_sprite};

const SECOND: Duration = Duration::from_secs(1);

fn check(name: &str, picture: &RgbaImage) {
    // Drivers differ on which pixels an edge covers.
    Snapshot::new(lessons_folder().join(format!("pages/pictures/{name}.png"))).outliers(20).check(picture).unwrap();
}

#[test]
fn lesson_1_clears() {
    let picture = Screen::new(SIZE).picture(&mut window::Clear, Duration::ZERO);
    assert!(picture.pixels().all(|pixel| *pixel == Rgba([51, 102, 153, 255])));
    check("1_window", &picture);
}

#[test]
fn lesson_2_draws_a_quad() {
    let screen = Screen::new(SIZE);
    check("2_quad", &screen.picture(&mut quad::Quad::new(&screen.gpu), SECOND));
}

#[test]
fn lesson_3_draws_a_texture() {
    let screen = Screen::new(SIZE);
    let image = texture::premultiplied(image::open(lessons_folder().join("assets/fox/1.png")).unwrap().into_rgba8());
    check("3_texture", &screen.picture(&mut texture::Picture::new(&screen.gpu, &image).unwrap(), SECOND));
}

#[test]
fn lesson_4_draws_the_flipbook() {
    let screen = Screen::new(SIZE);
    check("4_flipbook", &screen.picture(&mut flipbook::Flipbook::new(&screen.gpu, fox()).unwrap(), SECOND));
}

#[test]
fn lesson_5_draws_a_race_that_only_the_clock_wins() {
    let screen = Screen::new(SIZE);
    let mut race = time::Race::new(&screen.gpu, fox(), time::Pacer::new(0, 200)).unwrap();
    for render in 0..25 {
        screen.draw(&mut race, SECOND * render / 5);
    }
    check("5_time", &screen.picture(&mut race, 5 * SECOND));
}

#[test]
fn lesson_6_draws_a_batch() {
    let screen = Screen::new(SIZE);
    let mut parade = batch::Parade::new(&screen.gpu, &batch::Sheet::pack(fox()), 40).unwrap();
    check("6_batch", &screen.picture(&mut parade, SECOND));
}

struct Drawing<F>(F);

impl<F: Fn(&mut Canvas<'_>)> Scene for Drawing<F> {
    fn update(&mut self, _: &mut Context) -> kineograph::Result<()> {
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(Color::hex(0x1f2733));
        self.0(canvas);
    }
}

/// The number of pixels in which a channel differs by more than `tolerance`.
fn pixels_beyond(tolerance: u8, one: &RgbaImage, other: &RgbaImage) -> usize {
    assert_eq!(one.dimensions(), other.dimensions());
    let differs =
        |(one, other): &(&Rgba<u8>, &Rgba<u8>)| (0..4).any(|index| one[index].abs_diff(other[index]) > tolerance);
    one.pixels().zip(other.pixels()).filter(differs).count()
}

#[test]
fn lesson_4_gives_the_same_pixels_as_the_library() {
    let book = Flipbook::new(kineograph::open(lessons_folder().join("assets/fox")).unwrap()).unwrap();
    // The two compute the matrix in different orders, which at the last size rounds differently.
    for (size, tolerance) in [(SIZE, 0), (uvec2(601, 360), 0), (uvec2(333, 777), 1)] {
        let screen = Screen::new(size);
        let mut lesson = flipbook::Flipbook::new(&screen.gpu, fox()).unwrap();
        // Frame 1 begins at 2 s / 22, which is 90.9 ms.
        for (milliseconds, frame) in [(0, 0), (90, 0), (91, 1), (1999, 21), (2000, 0), (30 * 86_400_000 + 1000, 11)] {
            let draw = |canvas: &mut Canvas<'_>| canvas.flipbook(&book, frame, canvas.screen().rect().fit(book.size()));
            let options = Options::default().with_size(size.x, size.y).in_software();
            let expected = Headless::new(options, |_| Ok(Drawing(draw))).unwrap().render().unwrap();
            let seen = screen.picture(&mut lesson, Duration::from_millis(milliseconds));
            assert_eq!(pixels_beyond(tolerance, &seen, &expected), 0, "{size} at {milliseconds} ms");
        }
    }
}

#[test]
fn lesson_6_gives_the_same_pixels_as_the_library() {
    // Opaque frames show whether a cell bleeds into the next, and need no premultiplying to be undone.
    let opaque = |frame: &RgbaImage| {
        RgbaImage::from_fn(300, 180, |x, y| {
            let Rgba([red, green, blue, _]) = frame[(150 + x, 90 + y)];
            Rgba([red, green, blue, 255])
        })
    };
    for frames in [fox().to_vec(), fox().iter().map(opaque).collect()] {
        let screen = Screen::new(SIZE);
        let sheet = batch::Sheet::pack(&frames);
        // The library takes straight alpha.
        let mut straight = sheet.image.clone();
        for Rgba([red, green, blue, alpha]) in straight.pixels_mut().filter(|pixel| pixel[3] > 0) {
            for channel in [red, green, blue] {
                *channel = (f32::from(*channel) * 255.0 / f32::from(*alpha)).round() as u8;
            }
        }
        for (count, time) in [(0, Duration::ZERO), (40, SECOND), (200, SECOND * 27 / 10)] {
            let mut library = Headless::new(Options::default().in_software(), |cx| {
                let whole = cx.atlas.add(Sheet::new([Frame::new("sheet", straight.clone())])?)?.frames()[0];
                let cells = &sheet.cells;
                Ok(Drawing(move |canvas: &mut Canvas<'_>| {
                    let mut painter = canvas.view(&Camera::default().looking_at(glam::Vec2::ZERO));
                    for sprite in batch::sprites(cells, count, time) {
                        painter.draw(library_sprite(whole, &sprite));
                    }
                }))
            })
            .unwrap();
            let seen = screen.picture(&mut batch::Parade::new(&screen.gpu, &sheet, count).unwrap(), time);
            let expected = library.render().unwrap();
            // The library keeps the sheet elsewhere in its texture, and computes the corners in another order. So a
            // filter's weight can differ in its last bit, and an edge can fall on the other side of a pixel's centre.
            let [changed, visibly] = [0, 1].map(|tolerance| pixels_beyond(tolerance, &seen, &expected));
            assert!(changed <= 10 * count as usize && visibly <= 2, "{count} sprites: {changed} and {visibly}");
        }
    }
}
