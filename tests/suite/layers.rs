//! Retained layers, against players and ordinary sprites.

use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{
    Blend, Camera, Clip, Color, Filter, Gpu, Loop, Offscreen, Painter, PassFormat, Player, Rect, Repeat, RetainedLayer,
    Screen, Shape, Sort, Sprite, Stats, Timing,
};

use crate::embedding::Host;
use crate::fast_paths::{assert_alike, random_picture, soft_picture};
use crate::support::*;

pub const MONTH: Duration = Duration::from_secs(31 * 86_400);
const SCREEN: Screen = Screen::new(128, 96);

pub fn frame(gpu: &Gpu, host: &mut Host, camera: &Camera, draw: impl FnOnce(Painter<'_>)) -> (RgbaImage, Stats) {
    draw(host.batch.begin(&mut host.atlas, SCREEN, camera));
    render_batch(gpu, host)
}

pub fn render_batch(gpu: &Gpu, host: &mut Host) -> (RgbaImage, Stats) {
    let stats = host.renderer.prepare(&gpu.device, &gpu.queue, &host.atlas, &mut host.view, &host.batch).unwrap();
    let image = Offscreen::new(gpu, SCREEN.pixels.x, SCREEN.pixels.y).unwrap();
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    host.renderer.render(&host.view, &mut PassFormat::OFFSCREEN.begin(&mut encoder, image.view(), Some(Color::BLACK)));
    gpu.queue.submit([encoder.finish()]);
    (image.read().unwrap(), stats)
}

fn player(clip: &Clip, speed: f64, phase: Duration, time: Duration) -> Player {
    let mut player = Player::new(clip.clone());
    player.set_speed(speed);
    player.seek(phase);
    player.advance(time);
    player
}

#[test]
fn the_shader_shows_the_frame_that_a_player_would() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut random = Random(3);
    let shades = host.atlas.add(sheet((1..=40).map(|shade| solid(1, 1, [shade, 0, 0, 255])))).unwrap();
    let mut clips = Vec::new();
    for direction in [Direction::Forward, Direction::Reverse, Direction::PingPong, Direction::PingPongReverse] {
        for count in [1, 2, 7, 40] {
            let durations =
                (0..count).map(|index| MS * if index == 3 { 0 } else { random.pick(&[10, 50, 100, 3000]) }).collect();
            clips.push(
                Clip::new(shades.frames()[..count].iter().copied(), Timing::PerFrame(durations))
                    .unwrap()
                    .with_direction(direction),
            );
        }
    }
    let mut layer = RetainedLayer::new();
    let mut member = |index: u32| {
        let clip = &clips[random.below(clips.len() as u64) as usize];
        let speed = random.pick(&[1.0, 0.0, -1.0, 0.37, -2.5]);
        let phase = MS * 10 * random.below(3000) as u32;
        let sprite = Sprite::new(shades.frames()[0]).at(vec2((index % 128) as f32, (index / 128) as f32));
        layer.insert(sprite, Some(Loop::new(clip).speed(speed).phase(phase))).unwrap();
        (clip, speed, phase)
    };
    let members: Vec<_> = (0..128 * 96).map(&mut member).collect();
    // Round times fall exactly on frames' edges, and 2 microseconds from them is well within the promised 1 ms.
    let near = Duration::from_micros(2);
    for time in [Duration::ZERO, MS * 1000, MS * 1000 - near, MS * 12_345, MONTH, MONTH + near, MONTH * 1200 + MS * 77]
    {
        let (seen, stats) = frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.draw(layer.at_time(time)));
        assert_eq!((stats.sprites, stats.draws), (128 * 96, 1));
        for (pixel, (clip, speed, phase)) in seen.pixels().zip(&members) {
            assert_eq!(
                usize::from(pixel[0]) - 1,
                player(clip, *speed, *phase, time).index(),
                "{time:?}, speed {speed}, {:?}",
                clip.direction()
            );
        }
    }
}

#[test]
fn an_edited_layer_looks_like_its_sprites_drawn_one_by_one() {
    let gpu = gpu();
    let mut random = Random(11);
    for (filter, mipmaps, unit) in
        [(Filter::Linear, false, 1.0), (Filter::PixelArt, false, 1.0 / 32.0), (Filter::Linear, true, 4.0)]
    {
        let mut host = Host::new(PassFormat::OFFSCREEN);
        let mut layer = RetainedLayer::new();
        let mut pictures = sheet((0..6).map(|_| random_picture(&mut random)));
        pictures.set_pivot(2..4, vec2(3.0, 9.0)).unwrap();
        let clip =
            host.atlas.add(if mipmaps { pictures.with_mipmaps() } else { pictures }).unwrap().clip("all").unwrap();
        type Style = Box<dyn Fn(Sprite) -> Sprite>;
        let style = |random: &mut Random| -> (Style, Option<Duration>) {
            // Quarters of a pixel and powers of two keep both paths' arithmetic exact.
            let position =
                (vec2(random.between(-300.0, 300.0), random.between(-300.0, 300.0)) * 4.0).round() / 4.0 * unit;
            let scale = random.pick(&[0.5, 1.0, 1.0, 2.0]) * unit;
            let kind = random.below(40);
            let flip = random.below(4);
            let place = move |sprite: Sprite| {
                let sprite = sprite.at(position).scale(scale).flip_x(flip & 1 == 1).flip_y(flip & 2 == 2);
                match kind {
                    0 => sprite.scale(8.0 * unit).color(Color::rgba(200, 255, 255, 90)),
                    1..8 => sprite.centered(),
                    8..12 => sprite.center(vec2(5.0, -2.0)).blend(Blend::Add),
                    12..16 => sprite.size(vec2(32.0, 16.0) * unit),
                    16..20 => sprite.transform(kineograph::glam::Affine2::from_cols(Vec2::Y, Vec2::NEG_X, Vec2::ZERO)),
                    _ => sprite,
                }
            };
            (Box::new(place), (random.below(3) > 0).then(|| MS * random.below(600) as u32))
        };
        let mut members = Vec::new();
        let still = Sprite::new(clip.frames()[2]);
        let animation = |phase: Option<Duration>| phase.map(|phase| Loop::new(&clip).phase(phase));
        // The large round of removals makes the layer close its gaps.
        for (inserts, changes, removals) in
            [(900, 0, 0), (5, 5, 5), (2500, 100, 100), (0, 0, 2400), (40, 300, 3), (0, 0, 0)]
        {
            for _ in 0..inserts {
                let (place, phase) = style(&mut random);
                members.push((layer.insert(place(still), animation(phase)).unwrap(), place, phase));
            }
            for _ in 0..changes {
                let index = random.below(members.len() as u64) as usize;
                let (place, phase) = style(&mut random);
                layer.set(members[index].0, place(still), animation(phase)).unwrap();
                members[index] = (members[index].0, place, phase);
            }
            for _ in 0..removals {
                assert!(layer.remove(members.remove(random.below(members.len() as u64) as usize).0));
            }
            assert_eq!(layer.len(), members.len());

            let time = MS * random.below(10_000) as u32;
            let spot = vec2(random.between(-250.0, 250.0), random.between(-250.0, 250.0)).round() + 0.125;
            let camera = Camera::default().looking_at(spot * unit).with_zoom(random.pick(&[0.5, 1.0]) / unit);
            let (retained, _) =
                frame(&gpu, &mut host, &camera, |painter| painter.filter(filter).draw(layer.at_time(time)));
            let shown = |phase: &Option<Duration>| {
                phase.map_or(still, |phase| Sprite::new(player(&clip, 1.0, phase, time).frame()))
            };
            let sprites = members.iter().map(|(_, place, phase)| place(shown(phase)));
            // Another view, so that the layer's own is still in use from round to round.
            let kept = std::mem::replace(&mut host.view, kineograph::View::new(PassFormat::OFFSCREEN));
            let (immediate, _) = frame(&gpu, &mut host, &camera, |painter| painter.filter(filter).extend(sprites));
            host.view = kept;
            assert_alike(&retained, &immediate, (filter, mipmaps, inserts, removals));
        }
    }
}

#[test]
fn only_edits_are_uploaded_and_only_what_is_near_is_drawn() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut layer = RetainedLayer::new();
    let clip = host.atlas.add(sheet([solid(16, 16, RED), solid(16, 16, GREEN)])).unwrap().clip("all").unwrap();
    let tile = |index: u32| Sprite::new(clip.frames()[0]).at(vec2((index % 300) as f32, (index / 300) as f32) * 16.0);
    let ids: Vec<_> = (0..90_000).map(|index| layer.insert(tile(index), None).unwrap()).collect();
    let mut cost = |layer: &RetainedLayer, time| {
        frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.draw(layer.at_time(time))).1
    };

    let first = cost(&layer, Duration::ZERO);
    assert!(first.uploaded_bytes > 90_000 * 32 && (48..150).contains(&first.sprites), "{first:?}");
    assert_eq!(cost(&layer, MS).uploaded_bytes, 0);
    layer.set(ids[1], tile(1).color(Color::BLACK), None).unwrap();
    assert!(layer.remove(ids[301]) && layer.remove(ids[89_000]));
    assert_eq!(cost(&layer, MS).uploaded_bytes, 3 * 32);
    // A record, and an entry of the list of what is in sight.
    layer.insert(tile(2), None).unwrap();
    assert_eq!(cost(&layer, MS).uploaded_bytes, 32 + 16);
    // From then on, one clock a frame for all that share a clip and a speed.
    for (index, &id) in (3..).zip(&ids[3..9]) {
        layer.set(id, tile(index), Some(Loop::new(&clip).phase(MS * index))).unwrap();
    }
    cost(&layer, MS);
    assert_eq!(cost(&layer, MS * 500).uploaded_bytes, 16);
}

#[test]
fn layers_keep_their_place_among_other_drawing() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let [red, green, blue] = [RED, GREEN, BLUE].map(|color| Sprite::new(add(&mut host.atlas, solid(2, 1, color))));
    let mut near = RetainedLayer::new();
    let mut far = RetainedLayer::new();
    near.insert(green.at(Vec2::X), None).unwrap();
    far.insert(blue.at(Vec2::X * 3.0), None).unwrap();
    for (sort, expected) in [(Sort::None, "RGWBB."), (Sort::LayerThenY, "RRWWB.")] {
        let (seen, _) = frame(&gpu, &mut host, &Camera::default(), |painter| {
            let mut painter = painter.sort(sort);
            painter.draw(red);
            painter.draw(near.at_time(MS));
            painter.draw(Shape::rect(Rect::new(2.0, 0.0, 2.0, 1.0)));
            painter.draw(far.at_time(MS));
        });
        assert_eq!(&letters(&seen)[0][..6], expected);
    }
}

#[test]
fn a_layer_with_an_offset_a_tint_flashes_and_materials_looks_like_its_sprites() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut random = Random(8);
    let picture = add(&mut host.atlas, soft_picture(12, 12));
    let [swap, green] = ["fragment.color.bgra", "vec4f(0.0, 1.0, 0.0, fragment.color.a)"].map(|color| {
        let wgsl = format!("fn shade(fragment: Fragment) -> vec4f {{ return {color}; }}");
        host.renderer.add_material("test", &wgsl).unwrap()
    });
    let mut layer = RetainedLayer::new();
    let offset = vec2(-5000.0, 300.0);
    let member = |index| {
        let position = vec2(random.between(-100.0, 200.0), random.between(-100.0, 200.0)).round() - offset;
        (position, (index % 997 == 5).then_some(Color::hex(0xff0000)), (index % 1200 == 7).then_some(green))
    };
    let members: Vec<_> = (0..3000).map(member).collect();
    let sprite = |position, flash: Option<Color>, material: Option<_>| {
        let sprite = Sprite::new(picture).at(position).flash(flash.unwrap_or(Color::TRANSPARENT));
        material.map_or(sprite, |material| sprite.material(material))
    };
    // They are given their flashes and materials after the layer has been drawn without.
    let ids: Vec<_> = members.iter().map(|member| layer.insert(sprite(member.0, None, None), None).unwrap()).collect();
    frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.draw(layer.at_time(MS).offset(offset)));
    for (&id, &(position, flash, material)) in ids.iter().zip(&members) {
        let is_odd = flash.is_some() || material.is_some();
        layer
            .set(id, sprite(if is_odd { vec2(60.0, 40.0) - offset } else { position }, flash, material), None)
            .unwrap();
    }
    for (tint, all_flash, all_material) in [
        (Color::WHITE, None, None),
        (Color::rgba(90, 255, 200, 180), None, Some(swap)),
        (Color::WHITE, Some(Color::hex(0x0000ff)), None),
    ] {
        let drawn = layer.at_time(MS).offset(offset).color(tint).flash(all_flash.unwrap_or(Color::TRANSPARENT));
        let drawn = all_material.into_iter().fold(drawn, |drawn, material| drawn.material(material));
        let (retained, stats) = frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.draw(drawn));
        let sprites = members.iter().map(|&(position, flash, material)| {
            let position = if flash.is_some() || material.is_some() { vec2(60.0, 40.0) } else { position + offset };
            sprite(position, all_flash.or(flash), material.or(all_material)).color(tint)
        });
        let kept = std::mem::replace(&mut host.view, kineograph::View::new(PassFormat::OFFSCREEN));
        let (immediate, _) = frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.extend(sprites));
        host.view = kept;
        assert_alike(&retained, &immediate, (tint, all_flash));
        assert!(stats.sprites < 2000 && stats.breaks.material == 6 && stats.draws <= 12, "{stats:?}");
    }
}

#[test]
fn a_layer_takes_its_place_in_a_sort_and_can_be_drawn_twice() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut layer = RetainedLayer::new();
    let [red, green] = [RED, GREEN].map(|color| Sprite::new(add(&mut host.atlas, solid(1, 1, color))));
    layer.insert(green.size(vec2(3.0, 1.0)), None).unwrap();
    let (seen, _) = frame(&gpu, &mut host, &Camera::default(), |painter| {
        let mut painter = painter.sort(Sort::LayerThenY);
        painter.extend((0..6).map(|x| red.at(Vec2::X * f32::from(x)).layer(x % 3)));
        painter.draw(layer.at_time(MS).layer(1));
        painter.draw(layer.at_time(MS).layer(2).offset(Vec2::X * 3.0));
    });
    assert_eq!(&letters(&seen)[0][..7], "GRRGGR.");
}

#[test]
fn what_a_layer_cannot_hold_is_refused_and_odd_numbers_are_harmless() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut layer = RetainedLayer::new();
    let clip = host.atlas.add(sheet([solid(1, 1, RED)])).unwrap().clip("all").unwrap();
    let sprite = Sprite::new(clip.frames()[0]);
    let id = layer.insert(sprite, Some(Loop::new(&clip).speed(f64::NAN).phase(Duration::MAX))).unwrap();
    assert_refused(layer.set(id, sprite.layer(1), None), &["sort layer"]);
    assert_refused(layer.insert(sprite.blend(Blend::Multiply), None), &["blend"]);
    assert_refused(layer.insert(sprite.source(Rect::default()), None), &["source"]);
    assert_refused(layer.insert(sprite, Some(Loop::new(&clip.clone().with_repeat(Repeat::ONCE)))), &["forever"]);
    assert_refused(RetainedLayer::new().set(id, sprite, None), &["another layer"]);
    for odd in [
        sprite.at(Vec2::NAN),
        sprite.scale(f32::INFINITY),
        sprite.scale(0.0),
        sprite.scale(1e-30),
        sprite.at(Vec2::splat(1e30)),
    ] {
        layer.insert(odd, None).unwrap();
    }
    for (zoom, expected) in [(1.0, "R."), (0.0, ".."), (f32::NAN, ".."), (1e-15, "..")] {
        let (seen, _) = frame(&gpu, &mut host, &Camera::default().with_zoom(zoom), |mut painter| {
            painter.draw(layer.at_time(Duration::MAX));
        });
        assert_eq!(&letters(&seen)[0][..2], expected);
    }
    assert!(layer.remove(id) && !layer.remove(id));
}

#[test]
fn removed_sprites_do_not_split_a_draw_call() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let material =
        host.renderer.add_material("test", "fn shade(fragment: Fragment) -> vec4f { return vec4f(1.0); }").unwrap();
    let dot = Sprite::new(add(&mut host.atlas, solid(1, 1, RED))).material(material);
    let mut layer = RetainedLayer::new();
    let ids: Vec<_> = (0..100_u8).map(|x| layer.insert(dot.at(Vec2::X * f32::from(x)), None).unwrap()).collect();
    for id in ids.into_iter().step_by(2) {
        layer.remove(id);
    }
    let (seen, stats) = frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.draw(layer.at_time(MS)));
    assert_eq!((&letters(&seen)[0][..4], stats.draws), (".W.W", 1));
}
