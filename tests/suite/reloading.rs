//! After `Atlas::replace`, all that came from the old sheet looks as if it had been made from the new one.

use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::glam::{Affine2, Vec2, vec2};
use kineograph::image::{ImageFormat, RgbaImage};
use kineograph::rig::Attachment;
use kineograph::{
    Atlas, Camera, Clip, Color, Controller, Effect, Emitter, Event, Frame, Loop, Painter, PassFormat, Player, Puppet,
    Rect, Repeat, RetainedLayer, Sheet, SheetHandle, Sort, Sprite, Timing, Tween,
};
use serde_json::json;

use crate::dragonbones_file;
use crate::embedding::Host;
use crate::fast_paths::{assert_alike, soft_picture};
use crate::files::encoded;
use crate::layers::frame;
use crate::support::*;

/// Square frames whose pivot is at their feet, with the clip `run`.
fn hero(side: u32, colors: &[Pixel], each: Duration) -> Sheet {
    let frames =
        colors.iter().zip(0..).map(|(color, index)| Frame::new(format!("hero {index}"), solid(side, side, *color)));
    let mut sheet = Sheet::new(frames).unwrap();
    sheet.set_pivot(.., vec2(side as f32 / 2.0, side as f32)).unwrap();
    sheet.set_rect(.., "body", Rect::new(0.0, 0.0, side as f32, 1.0)).unwrap();
    sheet.set_clip("run", Clip::new(0..colors.len(), Timing::Each(each)).unwrap()).unwrap();
    sheet
}

fn four() -> Sheet {
    hero(4, &[RED, GREEN, BLUE, WHITE], MS * 100)
}

fn three_larger() -> Sheet {
    hero(10, &[GREEN, BLUE, RED], MS * 250)
}

#[test]
fn a_player_keeps_its_phase_and_takes_the_new_timing_pivots_and_hit_boxes() {
    let mut atlas = Atlas::new();
    let mut handle = atlas.add(four()).unwrap();
    let older_handle = handle.clone();
    let clip = handle.clip("run").unwrap();
    let mut player = Player::new(clip.clone());
    player.advance(MS * 140);
    atlas.replace(&mut handle, three_larger()).unwrap();

    // It was 40% into its second frame.
    assert_eq!(player.advance(Duration::ZERO).count(), 0);
    assert_eq!(player.time(), MS * 350);
    assert_eq!(player.frame().pivot(), Some(vec2(5.0, 10.0)));
    assert_eq!(older_handle.rect(player.frame(), "body"), Some(Rect::new(0.0, 0.0, 10.0, 1.0)));
    let events: Vec<Event> = player.advance(MS * 400).collect();
    assert_eq!(events, [Event::Frame(2), Event::Looped, Event::Frame(0)]);
    assert_eq!(clip.frame_at(MS * 500), handle.frames()[2]);
    assert_eq!(Player::new(clip).clip().length(), MS * 750);
}

#[test]
fn a_programs_own_direction_repeats_and_markers_outlast_any_number_of_replacements() {
    let mut atlas = Atlas::new();
    let mut handle = atlas.add(four()).unwrap();
    let clip = handle.clip("run").unwrap().with_direction(Direction::Reverse).with_repeat(Repeat::Times(2));
    let clip = clip.with_marker(3, "hit").unwrap();
    let mut player = Player::new(clip.clone());
    player.set_paused(true);
    for _ in 0..20_000 {
        atlas.replace(&mut handle, hero(1, &[RED, RED], MS)).unwrap();
        player.advance(MS);
    }
    assert!(player.is_paused());
    let marked = |clip: &Clip| clip.markers().iter().map(|(index, _)| *index).collect::<Vec<_>>();
    assert_eq!((player.clip().direction(), player.clip().length()), (Direction::Reverse, MS * 4));
    assert_eq!(marked(player.clip()), [1]);
    atlas.replace(&mut handle, four()).unwrap();
    player.advance(MS);
    assert_eq!((player.clip().length(), marked(player.clip())), (MS * 800, vec![3]));
}

#[test]
fn a_one_shot_ends_once_whenever_its_sheet_is_replaced() {
    for (before, reported_before) in [(MS * 50, 0), (MS * 350, 0), (MS * 900, 1)] {
        let mut atlas = Atlas::new();
        let mut handle = atlas.add(four()).unwrap();
        let mut player = Player::new(handle.clip("run").unwrap().with_repeat(Repeat::ONCE));
        let mut controller = Controller::new("idle", handle.clip("all").unwrap());
        controller.add_one_shot("attack", handle.clip("run").unwrap(), "idle").unwrap();
        controller.play("attack").unwrap();
        player.advance(before);
        controller.advance(before).count();
        atlas.replace(&mut handle, three_larger()).unwrap();

        let endings = |events: Vec<Event>| events.iter().filter(|event| **event == Event::Finished).count();
        assert_eq!(endings(player.advance(MS * 700).collect()), 1 - reported_before, "{before:?}");
        assert_eq!(endings(controller.advance(MS * 700).map(|(_, event)| event).collect()), 1 - reported_before);
        assert_eq!((player.index(), controller.state()), (2, "idle"));
        assert_eq!(controller.frame().size(), Vec2::splat(10.0));
    }
}

#[test]
fn a_clip_that_the_sheet_has_lost_plays_on_and_follows_when_it_is_back() {
    let mut atlas = Atlas::new();
    let mut handle = atlas.add(four()).unwrap();
    let mut player = Player::new(handle.clip("run").unwrap());
    atlas.replace(&mut handle, sheet([solid(1, 1, RED)])).unwrap();
    player.advance(MS * 210);
    assert_eq!((player.index(), player.clip().length()), (2, MS * 400));
    atlas.replace(&mut handle, three_larger()).unwrap();
    player.advance(Duration::ZERO);
    assert_eq!((player.index(), player.clip().length()), (2, MS * 750));
}

#[test]
fn ids_follow_their_names_and_a_deleted_frame_shows_the_one_before_it() {
    let named = |frames: &[(&str, Pixel)]| {
        Sheet::new(frames.iter().map(|(name, color)| Frame::new(*name, solid(1, 1, *color)))).unwrap()
    };
    let all = [("button", RED), ("run 1", GREEN), ("run 2", BLUE), ("run 3", WHITE)];
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut handle = host.atlas.add(named(&all)).unwrap();
    let ids = handle.frames().to_vec();
    let row = |host: &mut Host| {
        let sprites = ids.iter().zip(0..).map(|(id, x)| Sprite::new(*id).at(Vec2::X * x as f32));
        letters(&frame(&gpu, host, &Camera::default(), |mut painter| painter.extend(sprites)).0)[0][..4].to_owned()
    };
    host.atlas.replace(&mut handle, named(&[("arrow", BLUE), all[3], all[2], all[1], all[0]])).unwrap();
    assert_eq!(row(&mut host), "RGBW");
    host.atlas.replace(&mut handle, named(&[all[1], all[3]])).unwrap();
    assert_eq!(row(&mut host), ".GWW");
    host.atlas.replace(&mut handle, named(&all)).unwrap();
    assert_eq!(row(&mut host), "RGBW");
    host.atlas.remove(&handle);
    assert_eq!(row(&mut host), "....");
}

/// Builds a drawing from `old`, draws it, replaces the sheet, and compares it with one that is built from `new`.
#[track_caller]
fn assert_follows<D>(old: Sheet, new: Sheet, build: impl Fn(&SheetHandle) -> D)
where
    D: FnMut(&mut Painter<'_>),
{
    let gpu = gpu();
    let picture = |host: &mut Host, draw: &mut D, sort| -> RgbaImage {
        frame(&gpu, host, &Camera::default(), |painter| draw(&mut painter.sort(sort))).0
    };
    for sort in [Sort::None, Sort::LayerThenY] {
        let mut host = Host::new(PassFormat::OFFSCREEN);
        let mut handle = host.atlas.add(old.clone()).unwrap();
        let mut draw = build(&handle);
        let before = picture(&mut host, &mut draw, sort);
        host.atlas.replace(&mut handle, new.clone()).unwrap();
        let after = picture(&mut host, &mut draw, sort);

        let mut fresh = Host::new(PassFormat::OFFSCREEN);
        let mut draw_fresh = build(&fresh.atlas.add(new.clone()).unwrap());
        assert_alike(&after, &picture(&mut fresh, &mut draw_fresh, sort), sort);
        assert!(after != before);
        host.atlas.replace(&mut handle, old.clone()).unwrap();
        assert_alike(&picture(&mut host, &mut draw, sort), &before, (sort, "back again"));
    }
}

#[test]
fn sprites_that_hold_an_old_id_stay_on_their_feet() {
    assert_follows(four(), three_larger(), |sheet| {
        let sprite = Sprite::new(sheet.frames()[1]);
        move |painter| {
            painter.draw(sprite.at(vec2(20.0, 20.0)));
            painter.draw(sprite.at(vec2(50.0, 20.0)).centered().angle(0.5));
            painter.draw(sprite.at(vec2(80.0, 20.0)).size(vec2(7.0, 9.0)).flip_x(true));
            // Only the larger one reaches into view.
            painter.draw(sprite.at(vec2(20.0, 104.0)));
            painter.draw(sprite.at(vec2(50.0, 60.0)).tiled(vec2(25.0, 25.0)));
        }
    });
}

#[test]
fn a_retained_layer_follows_with_its_phases_and_tweens() {
    assert_follows(four(), three_larger(), |sheet| {
        let clip = sheet.clip("run").unwrap();
        let mut layer = RetainedLayer::new();
        for index in 0..8 {
            let sprite =
                Sprite::new(sheet.frames()[2]).at(vec2(8.0 + 14.0 * index as f32, 20.0)).flip_y(index % 2 == 1);
            layer.insert(sprite, Some(Loop::new(&clip).phase(MS * 130 * index))).unwrap();
            let still = layer.insert(sprite.transform(Affine2::from_translation(Vec2::Y * 40.0)), None).unwrap();
            layer.set_tweens(still, &[Tween::angle(0.0, 1.0, MS * 1000)]).unwrap();
        }
        layer.insert(Sprite::new(sheet.frames()[0]).at(vec2(60.0, 300.0)).scale(25.0), None).unwrap();
        move |painter| painter.draw(layer.at_time(MS * 620))
    });
}

#[test]
fn living_particles_follow_on_the_cpu_and_in_the_shader() {
    for count in [30, 600] {
        assert_follows(four(), three_larger(), |sheet| {
            let effect = Effect::new(sheet.clip("run").unwrap()).speed(0.0..=150.0).first_frame(0..=2);
            let mut emitter = Emitter::new(effect, 7).unwrap();
            emitter.burst(vec2(64.0, 48.0), count);
            emitter.advance(MS * 330);
            move |painter| painter.draw(&emitter)
        });
    }
}

/// Two animated tiles and a tall one, from a tileset that comes after `others`.
fn map(others: &str, color: Pixel, height: u32, milliseconds: u32) -> Sheet {
    let text = format!(
        r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">{others}
        <tileset firstgid="100" name="ground" tilewidth="8" tileheight="{height}"><image source="ground.png"/>
        <tile id="0"><animation><frame tileid="0" duration="{milliseconds}"/><frame tileid="1" duration="100"/></animation></tile>
        </tileset><layer name="cells" width="3" height="1"><data encoding="csv">100,101,100</data></layer></map>"#
    );
    let picture = RgbaImage::from_fn(16, height, |x, _| if x < 8 { color } else { WHITE }.into());
    let png = encoded(picture, ImageFormat::Png);
    kineograph::decode(&[("a.tmx", text.as_bytes()), ("ground.png", &png)]).unwrap()
}

#[test]
fn a_map_takes_new_pictures_sizes_and_timing_and_keeps_the_games_edits() {
    let first =
        r#"<tileset firstgid="1" name="new" tilewidth="4" tileheight="4"><image source="ground.png"/></tileset>"#;
    assert_follows(map("", RED, 8, 100), map(first, BLUE, 20, 400), |sheet| {
        let mut map = sheet.map().unwrap();
        let second = map.tiles().len() - 1;
        map.tiles_mut()[second].offset = vec2(0.0, 30.0);
        map.layers[0].offset = vec2(10.0, 40.0);
        map.layers[0].tiles_mut().unwrap().set([2, 0].into(), &[second.into()]).unwrap();
        move |painter| painter.draw(map.at_time(MS * 150))
    });
}

#[test]
fn a_map_that_was_built_in_code_follows_its_frames() {
    assert_follows(four(), three_larger(), |sheet| {
        use kineograph::map::{Content, Layer, Map, MapGrid, Orientation, TileLayer};
        let mut map = Map::default();
        let tile = map.add_tile(sheet.frames()[1]);
        let grid = MapGrid::new(Orientation::Orthogonal, Vec2::splat(10.0));
        let mut cells = TileLayer::new(grid, [0, 0].into(), [2, 2].into()).unwrap();
        cells.set([1, 1].into(), &[tile.into()]).unwrap();
        map.layers.push(Layer { scale: 4.0, ..Layer::new("cells", Content::Tiles(cells)) });
        move |painter| painter.draw(map.at_time(Duration::ZERO))
    });
}

#[test]
fn a_puppet_keeps_its_motion_phase_and_overrides_in_a_rearranged_skeleton() {
    let read = |skeleton| {
        let files = dragonbones_file::files(&skeleton, &dragonbones_file::atlas());
        kineograph::decode(&files.iter().map(|(name, bytes)| (*name, &bytes[..])).collect::<Vec<_>>()).unwrap()
    };
    let mut changed = dragonbones_file::skeleton();
    let arm = &mut changed["armature"][0];
    arm["frameRate"] = json!(5);
    arm["bone"][2]["transform"]["x"] = json!(12);
    arm["animation"].as_array_mut().unwrap().reverse();
    arm["skin"][0]["slot"][0]["display"].as_array_mut().unwrap().reverse();

    let mut atlas = Atlas::new();
    let patch = add(&mut atlas, soft_picture(6, 6));
    let dress = |sheet: &SheetHandle, time| {
        let mut puppet = Puppet::new(sheet.skeleton("arm").unwrap());
        puppet.transform = Affine2::from_translation(vec2(3.0, 4.0));
        puppet.color = Color::hex(0x808080);
        puppet.start("swing", Duration::ZERO).unwrap();
        puppet.show("bar", Some("turned")).unwrap();
        puppet.attach("sleeve", "patch", Attachment::frame(patch)).unwrap();
        puppet.show("sleeve", Some("patch")).unwrap();
        puppet.advance(time);
        puppet.player_mut().set_speed(2.0);
        puppet
    };
    let mut handle = atlas.add(read(dragonbones_file::skeleton())).unwrap();
    let mut puppet = dress(&handle, MS * 350);
    let before = puppet.tip("lower").unwrap();
    atlas.replace(&mut handle, read(changed)).unwrap();
    assert_eq!(puppet.advance(Duration::ZERO).count(), 0);

    // At half the frame rate, the same phase is twice as late.
    let fresh = dress(&handle, MS * 700);
    assert_eq!((puppet.motion(), puppet.player().time(), puppet.player().speed()), ("swing", MS * 700, 2.0));
    assert!(puppet.tip("lower").unwrap().distance(before) > 17.0);
    assert_eq!(puppet.color, fresh.color);
    for slot in ["bar", "cloth", "sleeve", "lamp"] {
        assert_eq!(puppet.shown(slot).unwrap(), fresh.shown(slot).unwrap());
        assert_eq!(puppet.vertices(slot).unwrap(), fresh.vertices(slot).unwrap(), "{slot}");
    }
}

#[test]
fn a_material_is_replaced_in_its_family_and_a_broken_source_changes_nothing() {
    let shade = |uniform: &str, color: &str| {
        format!(
            "@group(2) @binding(0) var<uniform> own: {uniform};\nfn shade(fragment: Fragment) -> vec4f {{\nreturn {color};\n}}"
        )
    };
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let sprite = Sprite::new(add(&mut host.atlas, solid(2, 1, WHITE)));
    let edited = host.renderer.add_material("edited.wgsl", &shade("vec4f", "own")).unwrap();
    let other = host.renderer.add_material("other", &shade("vec4f", "vec4f(1.0)")).unwrap();
    host.renderer.set_uniforms(edited, &[1.0_f32, 0.0, 0.0, 1.0]).unwrap();
    // They overlap, so one draw call needs the family's shader.
    let row = |host: &mut Host| {
        let sprites = (0..6).map(|x| sprite.at(Vec2::X * x as f32).material([edited, other][x % 2]));
        let (picture, stats) = frame(&gpu, host, &Camera::default(), |mut painter| painter.extend(sprites));
        (letters(&picture)[0][..6].to_owned(), stats.draws)
    };
    assert_eq!(row(&mut host), ("RWRWRW".to_owned(), 1));
    host.renderer.replace_material(edited, &shade("vec4f", "own.grba")).unwrap();
    assert_eq!(row(&mut host), ("GWGWGW".to_owned(), 1));

    let error = host.renderer.replace_material(edited, &shade("vec4f", "onw")).unwrap_err();
    assert!(error.to_string().starts_with("edited.wgsl:3: "), "{error}");
    assert_eq!(row(&mut host).0, "GWGWGW");

    // The game has not been rebuilt for the larger uniform.
    host.renderer.replace_material(edited, &shade("array<vec4f, 2>", "own[0] + own[1]")).unwrap();
    host.renderer.set_uniforms(edited, &[0.0_f32, 0.0, 1.0, 1.0]).unwrap();
    assert_eq!(row(&mut host).0, "BWBWBW");
    assert_refused(host.renderer.set_uniforms(edited, &[0.0_f32; 12]), &["edited.wgsl", "32 bytes"]);
    host.renderer.remove_material(edited);
    assert_refused(host.renderer.replace_material(edited, ""), &["edited.wgsl", "removed"]);
}
