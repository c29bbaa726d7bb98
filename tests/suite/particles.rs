//! Emitters, against the formulas of motion and of probability.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::particles::Spawn;
use kineograph::{Atlas, Blend, Camera, Clip, Color, Effect, Emitter, Filter, Rect, Repeat, Shape, Sort, Timing};

use crate::support::*;

const YEAR: Duration = Duration::from_secs(365 * 86_400);

fn effect() -> Effect {
    Effect::new(Atlas::new().add(sheet([solid(1, 1, RED)])).unwrap().clip("all").unwrap())
}

fn burst(effect: Effect, count: usize) -> Emitter {
    let mut emitter = Emitter::new(effect, 1).unwrap();
    emitter.burst(Vec2::ZERO, count);
    emitter
}

#[test]
fn a_moving_emitter_leaves_its_particles_along_its_path() {
    let mut emitter = Emitter::new(effect().rate(100.0), 1).unwrap();
    let mut new = emitter.clone();
    new.move_to(Vec2::ONE);
    new.advance(MS * 100);
    assert!(!new.is_empty() && new.positions().all(|position| position == Vec2::ONE));
    emitter.jump_to(Vec2::ZERO);
    emitter.move_to(vec2(100.0, 0.0));
    emitter.advance(MS * 100);
    assert_eq!(
        emitter.positions().map(|position| position.x.round() as u32).collect::<Vec<_>>(),
        [10, 20, 30, 40, 50, 60, 70, 80, 90, 100]
    );
    emitter.jump_to(vec2(500.0, 0.0));
    emitter.advance(MS * 20);
    assert!(emitter.positions().skip(10).eq([vec2(500.0, 0.0); 2]));
}

#[test]
fn any_frame_rate_gives_the_same_particles_and_another_seed_others() {
    let fountain =
        effect().rate(333.3).lifetime(MS * 300..=MS * 1500).speed(50.0..=200.0).gravity(vec2(0.0, 90.0)).drag(1.5);
    let after = |frames: u32, seed| {
        let mut emitter = Emitter::new(fountain.clone().spawn(Spawn::Box(Vec2::splat(9.0))), seed).unwrap();
        emitter.jump_to(Vec2::ZERO);
        let time = |frame| MS * 3000 * frame / frames;
        for frame in 0..frames {
            emitter.move_to(Vec2::X * 100.0 * time(frame + 1).as_secs_f32());
            emitter.advance(time(frame + 1) - time(frame));
        }
        emitter.positions().collect::<Vec<_>>()
    };
    let once = after(1, 7);
    assert!((270..330).contains(&once.len()), "333 a second that live 0.9 s are not {}", once.len());
    for frames in [30, 720] {
        let stepped = after(frames, 7);
        assert!(
            stepped.len() == once.len()
                && stepped.iter().zip(&once).all(|(stepped, once)| stepped.abs_diff_eq(*once, 0.02))
        );
    }
    assert!(once == after(1, 7) && once[0] != after(1, 8)[0]);
}

#[test]
fn gravity_and_drag_follow_their_formulas() {
    let thrown =
        effect().speed(100.0..=100.0).direction(0.0..=0.0).gravity(vec2(0.0, 50.0)).lifetime(MS * 9000..=MS * 9000);
    // With drag k: x = v (1 - e^-kt) / k and y = g (t - (1 - e^-kt) / k) / k.
    for (drag, expected) in [(0.0, vec2(200.0, 100.0)), (1e-7, vec2(200.0, 100.0)), (0.5, vec2(126.424, 73.576))] {
        let mut emitter = burst(thrown.clone().drag(drag), 1);
        emitter.advance(MS * 2000);
        assert!(emitter.positions().next().unwrap().abs_diff_eq(expected, 0.01));
    }
}

#[test]
fn each_shape_is_filled_evenly() {
    let share = |spawn, inside: fn(Vec2) -> bool, half: fn(Vec2) -> bool| {
        let emitter = burst(effect().spawn(spawn), 10_000);
        assert!(emitter.positions().all(inside), "{spawn:?}");
        assert!((4800..5200).contains(&emitter.positions().filter(|point| half(*point)).count()), "{spawn:?}");
    };
    share(
        Spawn::Line(vec2(8.0, 4.0)),
        |point| point.x == 2.0 * point.y && point.x.abs() <= 4.0,
        |point| point.x.abs() < 2.0,
    );
    share(
        Spawn::Box(vec2(8.0, 4.0)),
        |point| point.x.abs() <= 4.0 && point.y.abs() <= 2.0,
        |point| point.x * point.y < 0.0,
    );
    // Half of the area between radii 1 and 7 is within 5.
    share(
        Spawn::Ring { inner: 1.0, outer: 7.0 },
        |point| (0.999..7.001).contains(&point.length()),
        |point| point.length() < 5.0,
    );

    let mut ring =
        burst(effect().spawn(Spawn::Ring { inner: 5.0, outer: 5.0 }).direction(0.0..=0.0).speed(10.0..=10.0), 50);
    ring.advance(MS * 500);
    assert!(ring.positions().all(|point| (point.length() - 10.0).abs() < 1e-3));
}

#[test]
fn they_die_of_age_or_outside_their_area_and_the_cap_holds() {
    let mut aged = burst(effect(), 5);
    aged.advance(MS * 999);
    assert_eq!(aged.len(), 5);
    aged.advance(MS);
    assert!(aged.is_empty());

    let mut penned = burst(effect().speed(100.0..=100.0).within(Rect::new(-1.0, -99.0, 100.0, 198.0)), 1000);
    penned.advance(MS * 900);
    assert!((450..550).contains(&penned.len()));

    let mut capped = burst(effect().rate(1e9).cap(100), usize::MAX);
    for step in [MS, YEAR, Duration::MAX] {
        capped.advance(step);
        assert_eq!(capped.len(), 100);
    }
    capped.set_rate(0.0).unwrap();
    // Just as long as its microseconds take to wrap.
    capped.advance(Duration::from_micros(1 << 32));
    capped.burst(Vec2::NAN, 10);
    assert!(capped.is_empty());
}

#[test]
fn an_effect_that_makes_no_sense_is_refused() {
    for (effect, word) in [
        (effect().rate(f64::NAN), "rate"),
        (effect().speed(2.0..=1.0), "speed"),
        (effect().spin(0.0..=f32::INFINITY), "spin"),
        (effect().lifetime(MS..=YEAR), "lifetime"),
        (effect().first_frame(0..=1), "first frame"),
        (effect().spawn(Spawn::Ring { inner: 2.0, outer: 1.0 }), "Ring"),
        (effect().gravity(Vec2::NAN), "gravity"),
        (effect().drag(-1.0), "drag"),
        (effect().scale_over_life(&[]), "scales"),
        (effect().color_over_life(&[]), "colour"),
        (effect().cap(usize::MAX), "cap"),
    ] {
        assert_refused(Emitter::new(effect, 1), &[word]);
    }
}

/// A burst at the middle of a small screen, at an age.
fn seen(size: u32, pictures: &[RgbaImage], style: impl Fn(Clip) -> Effect, count: usize, age: Duration) -> RgbaImage {
    render(size, size, |cx| {
        let mut emitter =
            Emitter::new(style(cx.atlas.add(sheet(pictures.to_vec())).unwrap().clip("all").unwrap()), 1).unwrap();
        emitter.burst(Vec2::splat(size as f32 / 2.0), count);
        emitter.advance(age);
        move |canvas| canvas.view(&Camera::default()).filter(Filter::Nearest).draw(&emitter)
    })
}

#[test]
fn each_plays_its_clip_from_its_first_frame() {
    let pictures = [RED, GREEN, BLUE].map(|color| solid(1, 1, color));
    let played = |first, direction, repeat| {
        let style = |all: Clip| {
            let clip =
                Clip::new(all.frames().iter().copied(), Timing::PerFrame(vec![MS * 100, MS * 200, MS * 100])).unwrap();
            Effect::new(clip.with_direction(direction).with_repeat(repeat)).first_frame(first..=first)
        };
        (0..8).map(|tenth| letters(&seen(1, &pictures, style, 1, MS * (100 * tenth + 1))).remove(0)).collect::<String>()
    };
    assert_eq!(played(0, Direction::Forward, Repeat::Forever), "RGGBRGGB");
    assert_eq!(played(1, Direction::PingPong, Repeat::Forever), "GGBGGRGG");
    assert_eq!(played(2, Direction::Reverse, Repeat::ONCE), "BGGRRRRR");
    let fleeting = Timing::PerFrame(vec![Duration::ZERO, Duration::ZERO, MS]);
    let style = |all: Clip| Effect::new(Clip::new(all.frames().iter().copied(), fleeting.clone()).unwrap());
    assert_eq!(letters(&seen(1, &pictures, style, 1, MS * 5)), ["B"]);
}

#[test]
fn scale_colour_and_angle_change_over_life() {
    let bar = [image(2, &[RED, GREEN])];
    let spinning = |clip| Effect::new(clip).spin(2.0 * FRAC_PI_2..=2.0 * FRAC_PI_2).scale_over_life(&[1.0, 3.0]);
    assert_eq!(letters(&seen(4, &bar, spinning, 1, MS * 500)), [".RR.", ".RR.", ".GG.", ".GG."]);

    let fading = |clip| Effect::new(clip).color_over_life(&[Color::hex(0x400000), Color::hex(0x000040), Color::BLACK]);
    let white = [solid(1, 1, WHITE)];
    assert_near(pixels(&seen(1, &white, fading, 3, MS * 250))[0], [32, 0, 32, 255]);
    assert_near(pixels(&seen(1, &white, |clip| fading(clip).blend(Blend::Add), 3, MS * 750))[0], [0, 0, 96, 255]);
}

#[test]
fn particles_are_sorted_by_their_sort_layer() {
    let seen = render(3, 1, |cx| {
        let clip = cx.atlas.add(sheet([solid(3, 1, RED)])).unwrap().clip("all").unwrap();
        let mut emitter = Emitter::new(Effect::new(clip).layer(1), 1).unwrap();
        emitter.burst(vec2(1.5, 0.5), 2);
        move |canvas| {
            let mut painter = canvas.view(&Camera::default()).sort(Sort::Layer);
            painter.draw(Shape::rect(Rect::new(0.0, 0.0, 1.0, 1.0)).layer(2));
            painter.draw(&emitter);
            painter.draw(Shape::rect(Rect::new(2.0, 0.0, 1.0, 1.0)));
        }
    });
    assert_eq!(letters(&seen), ["WRR"]);
}

#[test]
fn a_clip_with_too_many_frames_to_end_is_refused_only_if_a_particle_would_see_its_end() {
    let frames = Atlas::new().add(sheet([solid(1, 1, RED), solid(1, 1, BLUE)])).unwrap().frames().to_vec();
    let clip = Clip::new(frames, Timing::Each(MS)).unwrap().with_repeat(Repeat::Times(40_000));
    let living = |seconds| Emitter::new(Effect::new(clip.clone()).lifetime(MS..=Duration::from_secs(seconds)), 1);
    assert!(living(79).is_ok());
    assert_refused(living(81), &["65536"]);
}
