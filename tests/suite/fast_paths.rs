//! Each optimisation against the plain path.

use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Camera, Color, Options, Rect, Shape, Sort, Sprite, Stats};

use crate::support::*;

/// Opaque blocks, soft discs and rings with holes, in smooth colours and in noise.
pub fn random_picture(random: &mut Random) -> RgbaImage {
    let size = vec2(random.between(3.0, 40.0), random.between(3.0, 40.0)).floor();
    let outer = random.pick(&[0.6, 0.9, 1.1, 9.0]);
    let inner = random.pick(&[-9.0, -9.0, 0.4]);
    let base = (random.below(1 << 32) as u32).to_le_bytes();
    let noise = random.pick(&[1, 60]);
    RgbaImage::from_fn(size.x as u32, size.y as u32, |x, y| {
        let radius = ((vec2(x as f32, y as f32) + 0.5) / size * 2.0 - 1.0).length();
        let alpha = ((outer - radius).min(radius - inner) * 8.0).clamp(0.0, 1.0) * 255.0;
        [
            base[0].saturating_add(random.below(noise) as u8),
            base[1].saturating_add(x as u8 * 2),
            base[2].saturating_sub(y as u8 * 2),
            alpha as u8,
        ]
        .into()
    })
}

/// A lopsided blob that fades out before its edge, so that moving it by a rounding error changes no pixel by much.
pub fn soft_picture(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let place = vec2(x as f32, y as f32) / vec2(width as f32 - 1.0, height as f32 - 1.0);
        let alpha = (1.0 - (place * 2.0 - 1.0).length()) * 400.0;
        [(place.x * 255.0) as u8, (place.y * 255.0) as u8, 160, alpha as u8].into()
    })
}

#[track_caller]
pub fn assert_alike(seen: &RgbaImage, expected: &RgbaImage, context: impl std::fmt::Debug) {
    assert_within(1, seen, expected, context);
}

#[track_caller]
pub fn assert_within(tolerance: u8, seen: &RgbaImage, expected: &RgbaImage, context: impl std::fmt::Debug) {
    let off = |(x, y, pixel): (u32, u32, &kineograph::image::Rgba<u8>)| (distance(pixel.0, expected[(x, y)].0), x, y);
    let (worst, x, y) = seen.enumerate_pixels().map(off).max().unwrap();
    assert!(worst <= tolerance, "{context:?} at ({x}, {y}): {:?}, not {:?}", seen[(x, y)], expected[(x, y)]);
    assert!(pixels(seen).iter().filter(|pixel| **pixel != BLACK).count() > 100, "{context:?} drew next to nothing");
}

/// A crowd in which every `gap`th sprite needs the detailed shader. With `all_detailed`, an invisible flashed
/// sprite follows each one, which puts them all on that shader.
fn mixed_scene(gap: usize, sort: Sort, all_detailed: bool) -> (RgbaImage, Stats) {
    let mut random = Random(gap as u64);
    let scene = try_render(Options::default().with_size(160, 120), |cx| {
        let frames = cx.atlas.add(sheet((0..4).map(|_| random_picture(&mut random)))).unwrap().frames().to_vec();
        let places: Vec<Vec2> =
            (0..3000).map(|_| vec2(random.between(-20.0, 160.0), random.between(-20.0, 120.0))).collect();
        move |canvas| {
            let mut painter = canvas.view(&Camera::default()).sort(sort);
            for (index, &place) in places.iter().enumerate() {
                let sprite = Sprite::new(frames[index % 4]).at(place);
                match (index % gap == gap / 2, index / gap % 3) {
                    (true, 0) => painter.draw(sprite.flash(Color::rgba(255, 0, 0, 200))),
                    (true, 1) => painter.draw(Shape::circle(place, 9.0)),
                    (true, _) => painter.draw(sprite.source(Rect::new(1.0, 1.0, 2.0, 2.0)).scale(9.0)),
                    (false, _) => painter.draw(sprite),
                }
                if all_detailed {
                    painter.draw(sprite.color(Color::TRANSPARENT).flash(Color::BLACK));
                }
            }
        }
    });
    scene.unwrap()
}

#[test]
fn sprites_keep_the_basic_shader_beside_a_few_that_do_not() {
    for sort in [Sort::None, Sort::LayerThenY] {
        let (split, split_stats) = mixed_scene(1000, sort, false);
        let (whole, whole_stats) = mixed_scene(1000, sort, true);
        assert_alike(&split, &whole, sort);
        assert!((2..=7).contains(&split_stats.draws) && whole_stats.draws == 1, "{split_stats:?}, {whole_stats:?}");
        assert_eq!(mixed_scene(3, sort, false).1.draws, 1, "sprites that alternate share a draw call");
    }
}
