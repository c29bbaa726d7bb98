//! Particles that the shader moves, against those that the CPU does.

use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::particles::Spawn;
use kineograph::{
    Blend, Camera, Clip, Color, Effect, Emitter, Filter, Gpu, PassFormat, Rect, Repeat, Screen, Shape, Sort, Stats,
    Timing,
};

use crate::embedding::Host;
use crate::fast_paths::{assert_within, soft_picture};
use crate::layers::{MONTH, frame, render_batch};
use crate::support::*;

/// Bounds that no particle reaches, but that make the CPU move them step by step.
const FAR: Rect = Rect::new(-1e6, -1e6, 2e6, 2e6);

fn fountain(host: &mut Host, direction: Direction, repeat: Repeat, mipmaps: bool) -> Effect {
    let mut pictures = sheet([soft_picture(8, 8), soft_picture(6, 12), soft_picture(11, 7)]);
    pictures.set_pivot(1..2, vec2(1.0, 9.0)).unwrap();
    let frames = host.atlas.add(if mipmaps { pictures.with_mipmaps() } else { pictures }).unwrap().frames().to_vec();
    let clip = Clip::new(frames, Timing::PerFrame(vec![MS * 70, MS * 200, MS * 130])).unwrap();
    Effect::new(clip.with_direction(direction).with_repeat(repeat))
        .rate(900.0)
        .lifetime(MS * 300..=MS * 1500)
        .spawn(Spawn::Box(vec2(300.0, 200.0)))
        .speed(10.0..=90.0)
        .angle(0.0..=6.0)
        .spin(-9.0..=9.0)
        .first_frame(0..=2)
        .gravity(vec2(9.0, 40.0))
        .scale_over_life(&[0.6, 1.5, 0.9])
        .color_over_life(&[Color::WHITE, Color::rgba(255, 60, 0, 90)])
}

fn draw(gpu: &Gpu, host: &mut Host, emitter: &Emitter) -> (RgbaImage, Stats) {
    frame(gpu, host, &Camera::default(), |mut painter| painter.draw(emitter))
}

#[test]
fn both_ways_give_the_same_answers_and_picture_at_any_frame_rate_and_after_a_month() {
    let gpu = gpu();
    let mut random = Random(4);
    let cases = [
        (Direction::Forward, Repeat::Forever, 0.0, Blend::Alpha, Filter::Linear, false),
        (Direction::PingPong, Repeat::Forever, 1.5, Blend::Add, Filter::Linear, true),
        (Direction::Reverse, Repeat::ONCE, 0.2, Blend::Screen, Filter::PixelArt, false),
    ];
    for (direction, repeat, drag, blend, filter, mipmaps) in cases {
        let mut host = Host::new(PassFormat::OFFSCREEN);
        let effect = fountain(&mut host, direction, repeat, mipmaps).drag(drag).blend(blend).cap(1000);
        let mut emitters = [effect.clone(), effect.within(FAR)].map(|effect| Emitter::new(effect, 3).unwrap());
        // The third ends just before the clock's microseconds wrap, so that the frames after it cross that.
        let to_wrap = Duration::from_micros(1000 << 32) - MONTH - MS * 2000 * 3 - MS * 8 * 600;
        for (leap, step) in [(Duration::ZERO, MS * 16), (MONTH, Duration::from_nanos(999_999)), (to_wrap, MS * 200)] {
            for number in 0..200 {
                let position = vec2(random.between(0.0, 128.0), random.between(0.0, 96.0));
                let count = random.pick(&[0, 0, 30]);
                for emitter in &mut emitters {
                    emitter.move_to(position);
                    emitter.advance(if number == 0 { leap + MS * 2000 } else { step });
                    emitter.burst(position, count);
                }
                let [born, stepped] = &emitters;
                assert_eq!(
                    (born.len(), born.positions().len(), born.positions().count()),
                    (stepped.len(), stepped.len(), stepped.len())
                );
                assert!(
                    born.positions().zip(stepped.positions()).all(|(born, stepped)| born.abs_diff_eq(stepped, 0.005))
                );
                if number % 40 == 39 {
                    let [(seen, by_shader), (expected, by_cpu)] = [born, stepped].map(|emitter| {
                        frame(&gpu, &mut host, &Camera::default(), |painter| painter.filter(filter).draw(emitter))
                    });
                    // The steps' rounding moves some corners across the rasteriser's grid of 1/256 of a pixel.
                    assert_within(2, &seen, &expected, (direction, leap, number));
                    assert!(born.len() >= 512 && [by_shader.sprites, by_cpu.sprites] == [born.len() as u64; 2]);
                }
            }
        }
    }
}

#[test]
fn a_frame_uploads_only_its_births_however_often_the_ring_wraps_or_grows() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut other = Host::new(PassFormat::OFFSCREEN);
    let mut emitter =
        Emitter::new(fountain(&mut host, Direction::Forward, Repeat::Forever, false).rate(1000.0), 1).unwrap();
    emitter.advance(MS * 1500);
    for round in 0..2 {
        // This gets the growth of the index buffer out of the way.
        frame(&gpu, &mut host, &Camera::default(), |mut painter| {
            painter.extend(std::iter::repeat_n(Shape::circle(Vec2::ZERO, 1.0), 5000));
            painter.draw(&emitter);
        });
        for _ in 0..70 {
            emitter.advance(MS * 100);
            assert_eq!(draw(&gpu, &mut host, &emitter).1.uploaded_bytes, 100 * 32 + 48, "round {round}");
        }
        emitter.burst(vec2(60.0, 40.0), 3000);
        emitter.advance(MS * 400);
        // A renderer that has seen nothing uploads them all.
        let seen = draw(&gpu, &mut host, &emitter).0;
        other.renderer.release_device();
        std::mem::swap(&mut host.renderer, &mut other.renderer);
        assert_within(0, &seen, &draw(&gpu, &mut host, &emitter).0, round);
    }
}

#[test]
fn a_batch_and_a_clone_keep_the_particles_that_they_were_made_with() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut emitter = Emitter::new(fountain(&mut host, Direction::Forward, Repeat::Forever, false), 1).unwrap();
    emitter.advance(MS * 2000);
    let clone = emitter.clone();
    let (expected, _) = draw(&gpu, &mut host, &emitter);
    let kept = host.batch.clone();
    for _ in 0..30 {
        emitter.advance(MS * 300);
        assert!(draw(&gpu, &mut host, &emitter).0 != expected);
    }
    assert_within(0, &draw(&gpu, &mut host, &clone).0, &expected, "the clone");
    drop(emitter);
    host.batch = kept;
    assert_within(0, &render_batch(&gpu, &mut host).0, &expected, "the batch");
}

#[test]
fn few_particles_and_those_sorted_by_y_share_the_batchs_draw_call() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let effect = fountain(&mut host, Direction::Forward, Repeat::Forever, false);
    let mut draws = |count, sort| {
        let mut emitter = Emitter::new(effect.clone(), 1).unwrap();
        emitter.burst(Vec2::splat(50.0), count);
        host.batch.begin(&mut host.atlas, Screen::new(128, 96), &Camera::default()).sort(sort).extend([&emitter; 3]);
        render_batch(&gpu, &mut host).1.draws
    };
    assert_eq!([draws(511, Sort::None), draws(512, Sort::Layer), draws(512, Sort::LayerThenY)], [1, 3, 1]);
}

#[test]
fn a_particle_due_over_an_hour_ago_is_not_born() {
    // It is due after 10,000 s, and then exactly as long passes as the microseconds take to wrap.
    let effect = fountain(&mut Host::new(PassFormat::OFFSCREEN), Direction::Forward, Repeat::Forever, false).rate(1e-4);
    for effect in [effect.clone(), effect.within(FAR)] {
        let mut emitter = Emitter::new(effect, 1).unwrap();
        emitter.advance(Duration::from_secs(10_000) + Duration::from_micros(1 << 32));
        assert!(emitter.is_empty());
    }
}
