//! Retained sprites that move, against the same motion worked out here in double precision.

use std::f64::consts::{PI, TAU};
use std::time::Duration;

use kineograph::draw::{Ease, EaseCurve, Tween};
use kineograph::glam::{Affine2, Vec2, vec2};
use kineograph::{Camera, Color, Filter, Loop, PassFormat, Player, RetainedLayer, Sprite};

use crate::embedding::Host;
use crate::fast_paths::{assert_within, soft_picture};
use crate::layers::{MONTH, frame};
use crate::support::*;

const SECOND: Duration = Duration::from_secs(1);

fn eases() -> Vec<Ease> {
    use EaseCurve::*;
    let curves = [Quad, Cubic, Quart, Quint, Sine, Expo, Circ, Back, Elastic, Bounce];
    [Ease::Linear]
        .into_iter()
        .chain(curves.into_iter().flat_map(|curve| [Ease::In(curve), Ease::Out(curve), Ease::InOut(curve)]))
        .collect()
}

/// Penner's functions, from their form that eases out.
fn eased(ease: Ease, t: f64) -> f64 {
    let out = |curve, t: f64, both: bool| match curve {
        _ if t <= 0.0 || t >= 1.0 => t,
        EaseCurve::Quad => 1.0 - (1.0 - t).powi(2),
        EaseCurve::Cubic => 1.0 - (1.0 - t).powi(3),
        EaseCurve::Quart => 1.0 - (1.0 - t).powi(4),
        EaseCurve::Quint => 1.0 - (1.0 - t).powi(5),
        EaseCurve::Sine => (t * PI / 2.0).sin(),
        EaseCurve::Expo => 1.0 - (-10.0 * t).exp2(),
        EaseCurve::Circ => (1.0 - (t - 1.0).powi(2)).sqrt(),
        EaseCurve::Back => {
            let s = if both { 2.594_909_5 } else { 1.70158 };
            1.0 + (s + 1.0) * (t - 1.0).powi(3) + s * (t - 1.0).powi(2)
        }
        EaseCurve::Elastic => {
            let period = if both { 0.45 } else { 0.3 };
            1.0 + (-10.0 * t).exp2() * ((t - period / 4.0) * TAU / period).sin()
        }
        _ => {
            let arcs = [(1.0, 0.0, 0.0), (2.0, 1.5, 0.75), (2.5, 2.25, 0.9375), (9.0, 2.625, 0.984_375)];
            let (_, middle, lowest) = arcs.into_iter().find(|(end, ..)| t < end / 2.75).unwrap();
            7.5625 * (t - middle / 2.75).powi(2) + lowest
        }
    };
    match ease {
        Ease::Out(curve) => out(curve, t, false),
        Ease::In(curve) => 1.0 - out(curve, 1.0 - t, false),
        Ease::InOut(curve) if t < 0.5 => (1.0 - out(curve, 1.0 - 2.0 * t, true)) / 2.0,
        Ease::InOut(curve) => (1.0 + out(curve, 2.0 * t - 1.0, true)) / 2.0,
        _ => t,
    }
}

#[derive(Clone, Copy, Debug)]
struct Timing {
    duration: Duration,
    ease: Ease,
    /// Once, looping or ping-pong.
    repetition: u64,
    delay: Duration,
    phase: Duration,
}

impl Timing {
    fn random(random: &mut Random, around: Duration) -> Self {
        Self {
            duration: Duration::from_nanos(300_000_000 + random.below(3_000_000_000)),
            ease: random.pick(&eases()),
            repetition: random.below(3),
            delay: random.pick(&[Duration::ZERO, around]) + MS * random.below(2000) as u32,
            phase: MS * random.below(2000) as u32,
        }
    }

    fn apply(self, tween: Tween) -> Tween {
        let tween = tween.ease(self.ease).delay(self.delay).phase(self.phase);
        [tween, tween.looping(), tween.ping_pong()][self.repetition as usize]
    }

    fn progress(self, time: Duration) -> f32 {
        let elapsed = (time + self.phase).saturating_sub(self.delay).as_nanos();
        let length = self.duration.as_nanos();
        let part = [elapsed.min(length), elapsed % length, length - length.abs_diff(elapsed % (2 * length))];
        eased(self.ease, part[self.repetition as usize] as f64 / length as f64) as f32
    }
}

#[test]
fn each_ease_repetition_and_delay_follows_its_formula_even_after_a_month() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut random = Random(1);
    let white = Sprite::new(add(&mut host.atlas, solid(1, 1, WHITE)));
    for around in [Duration::ZERO, MONTH] {
        let mut layer = RetainedLayer::new();
        let timings: Vec<Timing> = (0..128 * 96).map(|_| Timing::random(&mut random, around)).collect();
        for (timing, index) in timings.iter().zip(0..) {
            let id = layer.insert(white.at(vec2((index % 128) as f32, (index / 128) as f32)), None).unwrap();
            // The range leaves room for overshoot.
            layer.set_tweens(id, &[timing.apply(Tween::alpha(0.25, 0.75, timing.duration))]).unwrap();
        }
        for time in [around, around + MS * 700, around + MS * 2345, around + MS * 9000] {
            let (seen, _) = frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.draw(layer.at_time(time)));
            for (pixel, timing) in seen.pixels().zip(&timings) {
                let expected = 255.0 * (0.25 + 0.5 * timing.progress(time));
                assert!(
                    (f32::from(pixel[0]) - expected).abs() < 1.01,
                    "{timing:?} at {time:?}: {pixel:?}, not {expected}"
                );
            }
        }
    }
}

#[test]
fn tweened_sprites_look_like_ordinary_ones_and_none_is_culled_too_soon() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut random = Random(2);
    let clip = host.atlas.add(sheet([soft_picture(20, 12), soft_picture(14, 30)])).unwrap().clip("all").unwrap();
    let mut layer = RetainedLayer::new();
    let mut members = Vec::new();
    for index in 0..2500 {
        let position = vec2(random.between(-700.0, 700.0), random.between(-700.0, 700.0));
        let angle = random.pick(&[0.0, 0.8]);
        let anchor = random.pick(&[vec2(7.0, 6.0), vec2(-90.0, 0.0)]);
        let place = move |frame| Sprite::new(frame).center(anchor).flip_x(index % 3 == 0);
        let sprite = place(clip.frames()[1]).at(position).angle(angle).scale_xy(vec2(1.5, 1.0));
        let id = layer.insert(sprite, (index % 2 == 0).then(|| Loop::new(&clip))).unwrap();
        let timings = [(); 5].map(|()| Timing::random(&mut random, MONTH));
        // Each property is left out of some, so that its bounds cannot hide behind another's.
        let way = vec2(random.between(-400.0, 400.0), random.between(-400.0, 400.0));
        let tweens = [
            Tween::offset(Vec2::ZERO, way, timings[0].duration),
            Tween::angle(1.0, -5.0, timings[1].duration),
            Tween::scale(Vec2::ONE, vec2(-2.0, 2.0), timings[2].duration),
            Tween::color(Color::rgb(64, 192, 128), Color::rgb(192, 64, 128), timings[3].duration),
            Tween::offset(Vec2::X * 3.0, Vec2::ZERO, timings[4].duration),
        ];
        let used = [(); 5].map(|()| random.below(2) == 0);
        let chosen: Vec<Tween> =
            (0..5).filter(|&kind| used[kind]).map(|kind| timings[kind].apply(tweens[kind])).collect();
        layer.set_tweens(id, &chosen).unwrap();
        members.push(move |time: Duration, animated_frame, still_frame| {
            let at = |kind: usize| used[kind].then(|| timings[kind].progress(time));
            let offset =
                at(0).map_or(Vec2::ZERO, |t| way * t) + at(4).map_or(Vec2::ZERO, |t| Vec2::X * 3.0 * (1.0 - t));
            let scale = vec2(1.5, 1.0) * at(2).map_or(Vec2::ONE, |t| Vec2::ONE.lerp(vec2(-2.0, 2.0), t));
            let transform = Affine2::from_scale_angle_translation(
                scale,
                angle + at(1).map_or(0.0, |t| 1.0 - 6.0 * t),
                position + offset,
            );
            let color =
                at(3).map_or(Color::WHITE, |t| Color::rgb((64.5 + 128.0 * t) as u8, (192.5 - 128.0 * t) as u8, 128));
            place(if index % 2 == 0 { animated_frame } else { still_frame }).transform(transform).color(color)
        });
    }
    for round in 0..24 {
        let time = MONTH + MS * random.below(4000) as u32;
        let camera = Camera::default().looking_at(vec2(random.between(-700.0, 700.0), random.between(-700.0, 700.0)));
        let (retained, stats) = frame(&gpu, &mut host, &camera, |mut painter| painter.draw(layer.at_time(time)));
        let mut player = Player::new(clip.clone());
        player.advance(time);
        let sprites = members.iter().map(|member| member(time, player.frame(), clip.frames()[1]));
        let (immediate, _) = frame(&gpu, &mut host, &camera, |mut painter| painter.extend(sprites));
        // An ordinary sprite's tint is rounded to bytes.
        assert_within(2, &retained, &immediate, round);
        assert!(stats.sprites < 2400, "nothing was culled");
    }
}

#[test]
fn tweens_take_under_84_bytes_a_sprite_and_then_only_the_time() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut layer = RetainedLayer::new();
    let sprite = Sprite::new(add(&mut host.atlas, solid(1, 1, RED)));
    let tweens = |index| {
        let sway = Tween::offset(Vec2::ZERO, Vec2::ONE, SECOND).ping_pong();
        [sway, Tween::angle(0.0, 1.0, SECOND).delay(SECOND), Tween::alpha(1.0, 0.0, SECOND).looping()]
            .map(|tween| tween.phase(MS * index))
    };
    let ids: Vec<_> = (0..1 << 15).map(|_| layer.insert(sprite, None).unwrap()).collect();
    for (&id, index) in ids.iter().zip(0..) {
        layer.set_tweens(id, &tweens(index)).unwrap();
    }
    let mut uploaded = |layer: &RetainedLayer, time, x: f32| {
        let camera = Camera::default().looking_at(vec2(x, 0.0));
        frame(&gpu, &mut host, &camera, |mut painter| painter.draw(layer.at_time(time))).1.uploaded_bytes
    };
    // That is with the index buffer, which all drawing shares.
    assert!(uploaded(&layer, MS, 0.0) < 84 << 15);
    assert_eq!(uploaded(&layer, SECOND, 0.0), 32);
    // The camera's uniforms; the whole layer is still in sight.
    assert_eq!(uploaded(&layer, SECOND, 40.0), 48);
    // The record, the modifiers, and a new set of one tween.
    layer.set_tweens(ids[9], &[Tween::offset(Vec2::ZERO, Vec2::ONE, MS)]).unwrap();
    assert!((32 + 16 + 48..1 << 18).contains(&uploaded(&layer, SECOND, 40.0)));
}

#[test]
fn tweens_outlast_a_change_of_their_sprite_and_the_closing_of_gaps_but_not_its_removal() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut layer = RetainedLayer::new();
    let [red, green] = [RED, GREEN].map(|color| Sprite::new(add(&mut host.atlas, solid(1, 1, color))));
    let mut row = |layer: &RetainedLayer| {
        let (seen, _) = frame(&gpu, &mut host, &Camera::default(), |painter| {
            painter.filter(Filter::Nearest).draw(layer.at_time(SECOND));
        });
        letters(&seen)[0][..5].to_owned()
    };
    let slide = |by: f32| [Tween::offset(Vec2::ZERO, Vec2::X * by, MS)];
    let doomed: Vec<_> = (0..2000).map(|_| layer.insert(red, None).unwrap()).collect();
    for &id in &doomed {
        layer.set_tweens(id, &slide(4.0)).unwrap();
    }
    let kept = layer.insert(red, None).unwrap();
    layer.set_tweens(kept, &slide(2.0)).unwrap();
    assert_eq!(row(&layer), "..R.R");
    layer.set(kept, green.at(Vec2::X), None).unwrap();
    for id in doomed {
        assert!(layer.remove(id));
    }
    assert_eq!(row(&layer), "...G.");
    // These take slots that had tweens, and the last takes the set that those shared.
    let newer: Vec<_> = (0..1500).map(|_| layer.insert(red, None).unwrap()).collect();
    layer.set_tweens(newer[1499], &slide(1.0)).unwrap();
    assert_eq!(row(&layer), "RR.G.");
    layer.set_tweens(kept, &[]).unwrap();
    layer.set_tweens(newer[1499], &[Tween::alpha(1.0, 0.0, Duration::ZERO)]).unwrap();
    assert_eq!(row(&layer), "RG...");
}

#[test]
fn a_tween_that_makes_no_sense_is_refused_and_extreme_times_are_harmless() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut layer = RetainedLayer::new();
    let id = layer.insert(Sprite::new(add(&mut host.atlas, solid(1, 1, RED))), None).unwrap();
    let fade = Tween::alpha(1.0, 0.0, SECOND);
    assert_refused(layer.set_tweens(id, &[Tween::angle(0.0, f32::NAN, SECOND)]), &["finite"]);
    assert_refused(layer.set_tweens(id, &[fade; 17]), &["16", "17"]);
    assert_refused(layer.set_tweens(id, &[fade, fade.delay(MONTH * 60)]), &["four years"]);
    assert_refused(RetainedLayer::new().set_tweens(id, &[fade]), &["another layer"]);
    for (tween, time, expected) in [
        (fade, Duration::MAX, '.'),
        (fade.delay(Duration::MAX), MONTH, 'R'),
        (fade.phase(Duration::MAX), Duration::MAX, '.'),
        (Tween::alpha(1.0, 0.0, Duration::MAX), MONTH, 'R'),
        (Tween::alpha(1.0, 1.0, Duration::ZERO).ping_pong(), MONTH, 'R'),
        (Tween::offset(Vec2::ZERO, Vec2::splat(1e30), SECOND).delay(SECOND), MS, 'R'),
    ] {
        layer.set_tweens(id, &[tween]).unwrap();
        let (seen, _) = frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.draw(layer.at_time(time)));
        assert!(letters(&seen)[0].starts_with(expected), "{tween:?} at {time:?}");
    }
}
