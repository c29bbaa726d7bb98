//! The example `effects`: its pixels against a calculation, and its pictures in the manual.

#[path = "../../examples/effects/bloom.rs"]
mod bloom;
#[path = "../../examples/effects/dissolve.rs"]
mod dissolve;
#[path = "../../examples/effects/lights.rs"]
mod lights;
#[path = "../../examples/effects/low_res.rs"]
mod low_res;
#[path = "../../examples/effects/outline.rs"]
mod outline;
#[path = "../../examples/effects/shadows.rs"]
mod shadows;

use kineograph::draw::Style;
use kineograph::glam::{Vec2, Vec3, vec2};
use kineograph::image::{RgbaImage, imageops};
use kineograph::{Camera, Context, Headless, Options, Result, Scene, Snapshot, Sprite};

use crate::support::*;

/// Runs an effect for a second, and then `check`. Its picture must be the manual's.
fn shown<S: Scene>(name: &str, new: fn(&mut Context) -> Result<S>, check: impl FnOnce(&mut Headless<S>, &RgbaImage)) {
    let gpu = gpu();
    let mut run = Headless::new(Options::default().with_size(480, 240), new).unwrap();
    run.use_gpu(&gpu).unwrap();
    run.advance(MS * 1000).unwrap();
    let seen = run.render().unwrap();
    Snapshot::new(format!("../../docs/effects/{name}.png")).tolerance(6).outliers(300).check(&seen).unwrap();
    check(&mut run, &seen);
}

#[test]
fn a_plain_a_turned_and_a_flipped_ball_are_lit_as_spheres() {
    shown("lights", lights::Lights::new, |run, seen| {
        for (middle, offset) in [150, 240, 330].into_iter().flat_map(|x| (0..25).map(move |index| (x, index))) {
            let x = middle + offset % 5 * 8 - 16;
            let y = 120 + offset / 5 * 8 - 16;
            let point = vec2(x as f32, y as f32) + 0.5;
            let flat = (point - vec2(middle as f32, 120.0)) / 30.0;
            let normal = flat.extend((1.0 - flat.length_squared()).sqrt());
            let light = run.scene().lights.iter().map(|[position, color]| {
                let (direction, distance) = (position.truncate() - point.extend(0.0)).normalize_and_length();
                color.truncate() * (1.0 - distance / position.w).max(0.0) * normal.dot(direction).max(0.0)
            });
            let expected = ((light.sum::<Vec3>() + 0.15) * 230.0).extend(255.0).to_array().map(|it| it.round() as u8);
            assert!(distance(seen[(x, y)].0, expected) <= 3, "at {x}, {y}: {:?}, not {expected:?}", seen[(x, y)]);
        }
    });
}

#[test]
fn a_wall_hides_as_much_of_the_light_as_rays_to_it_find() {
    shown("shadows", shadows::Shadows::new, |run, _| {
        let light = vec2(216.0, 132.0);
        run.input_mut().move_pointer(Some(light));
        run.advance(MS).unwrap();
        let lit = run.render().unwrap();
        run.scene_mut().edges.clear();
        let unshadowed = run.render().unwrap();
        // The lone block, and a column of floor behind it that crosses both of its soft edges.
        let block = kineograph::Rect::new(144.0, 120.0, 24.0, 24.0);
        let mut soft = 0;
        for y in 97..170 {
            let point = vec2(110.5, y as f32 + 0.5);
            let across = (light - point).normalize().perp();
            let is_hidden = |ray: &i32| {
                let end = light + across * 8.0 * (*ray as f32 + 0.5) / 50.0;
                (0..400).any(|step| block.contains(point.lerp(end, step as f32 / 400.0)))
            };
            let hidden = (-50..50).filter(is_hidden).count() as f32 / 100.0;
            let ambient = 190.0 * 0.14;
            let seen = (f32::from(lit[(110, y)][0]) - ambient) / (f32::from(unshadowed[(110, y)][0]) - ambient);
            assert!((seen - (1.0 - hidden)).abs() < 0.08, "at y = {y}, {seen} is lit and {hidden} hidden");
            soft += usize::from(hidden > 0.1 && hidden < 0.9);
        }
        assert!(soft >= 12, "{soft}");
    });
}

#[test]
fn outlines_reach_outside_their_frames_in_one_draw_call() {
    shown("outline", outline::Outlines::new, |run, _| assert_eq!(run.context().status().stats.draws, 1));
    let seen = render(15, 1, |cx| {
        let frame = add(&mut cx.atlas, solid(2, 9, WHITE));
        let sprite = Sprite::new(frame).material(cx.renderer.add_material("outline", outline::OUTLINE).unwrap());
        move |canvas| {
            let mut painter = canvas.view(&Camera::default());
            painter.draw_styled(sprite.at(vec2(2.0, -4.0)), outline::outline(Vec3::X, 1.0));
            painter.draw_styled(sprite.at(vec2(10.0, -4.0)), outline::outline(Vec3::Z, 2.0));
        }
    });
    assert_eq!(letters(&seen), [".RWWR...BBWWBB."]);
}

#[test]
fn a_dissolve_takes_the_darkest_noise_first() {
    shown("dissolve", dissolve::Dissolve::new, |_, _| {});
    let seen = render(4, 3, |cx| {
        let material = cx.renderer.add_material("dissolve", dissolve::DISSOLVE).unwrap();
        let noise = add(&mut cx.atlas, image(4, &[200, 20, 128, 250].map(|level| [level, 0, 0, 255])));
        cx.renderer.set_texture(material, 0, noise).unwrap();
        let sprite = Sprite::new(add(&mut cx.atlas, solid(4, 1, BLUE))).material(material);
        move |canvas| {
            let mut painter = canvas.view(&Camera::default());
            for row in [0.0, 1.0, 2.0] {
                painter.draw_styled(sprite.at(Vec2::Y * row), Style::new().parameters([row / 2.0, 0.0, 0.0, 0.0]));
            }
        }
    });
    assert_eq!(letters(&seen), ["BBBB", "B.?B", "...."]);
    assert_eq!(seen[(2, 1)].0, [255, 255, 0, 255]);
}

#[test]
fn only_what_is_brighter_than_white_blooms_and_by_a_gaussian() {
    shown("bloom", bloom::Bloom::new, |run, seen| {
        let background = [0x10, 0x14, 0x20, 255];
        assert_eq!(seen[(36, 120)].0, background);
        // The square's red is 1 over white from x = 380, and the taps are two pixels apart.
        let weight = |tap: i32| (-(tap * tap) as f32 / 24.0).exp();
        let glow = |taps_away: i32| (taps_away..=8).map(weight).sum::<f32>() / (-8..=8).map(weight).sum::<f32>();
        let expected = 16.0 + 255.0 * (0.75 * glow(2) + 0.25 * glow(3));
        assert!((f32::from(seen[(376, 120)][0]) - expected).abs() <= 2.0, "{:?}, not {expected}", seen[(376, 120)]);

        run.resize(600, 300);
        let larger = run.render().unwrap();
        assert_eq!([larger[(376, 120)].0, larger[(599, 299)].0], [seen[(376, 120)].0, background]);
    });
}

#[test]
fn a_low_resolution_scene_slides_by_single_pixels_of_the_window() {
    shown("low-res", low_res::LowRes::new, |run, _| {
        let mut part = |quarters: u32| {
            run.scene_mut().focus = Vec2::X * quarters as f32 / 4.0;
            imageops::crop_imm(&run.render().unwrap(), 8 - quarters, 0, 464, 240).to_image()
        };
        let first = part(0);
        assert!(first.enumerate_pixels().all(|(x, y, pixel)| distance(pixel.0, first[(x / 4 * 4, y / 4 * 4)].0) <= 1));
        for quarters in 1..=5 {
            assert!(part(quarters).pixels().zip(first.pixels()).all(|(a, b)| distance(a.0, b.0) <= 2), "{quarters}");
        }
    });
}
