//! Picking, against the pixels that are drawn.

use kineograph::glam::{Affine2, Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::rig::{Attachment, Bone, Rig, Slot};
use kineograph::{
    Atlas, Camera, Color, Filter, Headless, Mesh, Options, Painter, PassFormat, Pick, Puppet, Rect, Scaling, Screen,
    Sprite,
};

use crate::embedding::Host;
use crate::layers::frame;
use crate::support::*;

/// A white L with a hole in it, and a transparent border that the atlas trims.
fn letter() -> RgbaImage {
    let is_ink = |x, y| (2..9).contains(&x) && (1..11).contains(&y) && (x < 5 || y > 7) && (x, y) != (3, 4);
    RgbaImage::from_fn(12, 14, |x, y| if is_ink(x, y) { WHITE } else { CLEAR }.into())
}

/// A pixel is lit by as much as the opacity at its centre, unless that lies on an edge. Returns the lit pixels.
#[track_caller]
fn assert_agrees(host: &mut Host, camera: &Camera, thing: &impl Pick, draw: impl FnOnce(&mut Painter<'_>)) -> usize {
    let (seen, _) = frame(&gpu(), host, camera, |painter| draw(&mut painter.filter(Filter::Nearest)));
    for (x, y, pixel) in seen.enumerate_pixels() {
        let near = [Vec2::ZERO, Vec2::ONE, Vec2::NEG_ONE, vec2(1.0, -1.0), vec2(-1.0, 1.0)].map(|offset| {
            let point = camera.to_world(Screen::new(128, 96), vec2(x as f32, y as f32) + 0.5 + offset * 0.07);
            thing.opacity_at(&host.atlas, point) * 255.0
        });
        assert!(near.iter().any(|found| (found - f32::from(pixel[0])).abs() < 2.0), "at {x}, {y}: {near:?}, {pixel:?}");
    }
    seen.pixels().filter(|pixel| pixel[0] > 0).count()
}

fn random_camera(random: &mut Random) -> Camera {
    Camera::default()
        .looking_at(vec2(200.0, -50.0))
        .with_zoom(random.between(0.8, 2.0))
        .with_angle(random.between(-3.0, 3.0))
}

#[test]
fn a_sprite_is_picked_where_it_is_drawn() {
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut sheet = sheet([letter()]);
    sheet.set_pivot(.., vec2(3.0, 9.0)).unwrap();
    let plain = Sprite::new(host.atlas.add(sheet).unwrap().frames()[0]);
    let mut random = Random(3);
    for _ in 0..30 {
        let sprite = random.pick(&[plain, plain.centered(), plain.source(Rect::new(3.0, 2.0, 5.0, 8.0))]);
        let sprite = sprite.at(vec2(200.0, -50.0)).angle(random.between(-3.0, 3.0));
        let sprite = sprite.scale_xy(vec2(random.between(1.0, 3.0), random.between(1.0, 3.0)));
        let sprite = sprite.flip_x(random.below(2) == 0).flip_y(random.below(2) == 0);
        let sprite = sprite.color(Color::WHITE.with_alpha(random.pick(&[1.0, 0.4])));
        assert!(assert_agrees(&mut host, &random_camera(&mut random), &sprite, |painter| painter.draw(sprite)) > 5);
    }
}

#[test]
fn a_puppet_is_picked_through_meshes_and_nested_skeletons() {
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let picture = add(&mut host.atlas, letter());
    let mut cloth = Mesh::grid(picture.size(), 2, 2).unwrap();
    *cloth.vertices_mut().nth(4).unwrap().0 += vec2(2.0, -3.0);
    let slot = |name, bone, attachment| Slot::new(name, bone).attach(name, attachment);
    let lamp = Rig::new().bone(Bone::new("root").angle(1.0)).slot(slot("glow", "root", Attachment::frame(picture)));
    let rig = Rig::new().bone(Bone::new("body")).bone(Bone::new("arm").parent("body").at(vec2(4.0, -9.0)).angle(0.6));
    let rig = rig.slot(slot("body", "body", Attachment::frame(picture).center(vec2(6.0, 7.0))));
    let rig = rig.slot(slot("cape", "body", Attachment::mesh(picture, cloth)));
    let rig = rig.slot(slot("lamp", "arm", Attachment::skeleton(lamp.build().unwrap(), None)));
    let mut puppet = Puppet::new(rig.build().unwrap());
    let slots = [vec2(-3.5, 2.5), vec2(2.5, 2.5), vec2(-5.5, 6.5)].map(|point| host.atlas.slot_at(&puppet, point));
    assert_eq!(slots, [Some("body"), Some("cape"), None]);

    puppet.color = Color::WHITE.with_alpha(0.6);
    let mut random = Random(5);
    for _ in 0..10 {
        let scale = vec2(random.pick(&[-2.0, 2.0]), 1.7);
        puppet.transform = Affine2::from_scale_angle_translation(scale, random.between(-3.0, 3.0), vec2(200.0, -50.0));
        assert!(assert_agrees(&mut host, &random_camera(&mut random), &puppet, |painter| painter.draw(&puppet)) > 100);
    }
}

#[test]
fn nothing_is_picked_of_what_is_not_drawn() {
    let mut atlas = Atlas::new();
    let sheet = atlas.add(sheet([solid(4, 4, RED)])).unwrap();
    let sprite = Sprite::new(sheet.frames()[0]);
    assert!(sprite.is_at(&atlas, Vec2::ZERO) && !sprite.is_at(&atlas, vec2(4.0, 0.0)));
    assert!(!sprite.is_at(&atlas, Vec2::NAN) && !sprite.is_at(&Atlas::new(), Vec2::ONE));
    for hidden in
        [sprite.scale(0.0), sprite.angle(f32::NAN), sprite.color(Color::TRANSPARENT), sprite.at(Vec2::INFINITY)]
    {
        assert!(!hidden.is_at(&atlas, Vec2::ZERO));
    }
    atlas.remove(&sheet);
    assert!(!sprite.is_at(&atlas, Vec2::ONE));
}

#[test]
fn the_pointer_picks_through_one_half_of_a_split_screen_and_not_in_its_bars() {
    let mut sprite = None;
    let build = |cx: &mut kineograph::Context| {
        sprite = Some(Sprite::new(cx.atlas.add_image(solid(100, 100, RED))?).centered());
        Ok(Still(|_: &mut kineograph::Canvas<'_>| {}))
    };
    let mut run = Headless::new(Options::default().with_size(40, 40), build).unwrap();
    let right = Camera::default().with_viewport(Rect::new(20.0, 0.0, 20.0, 40.0)).looking_at(Vec2::ZERO);
    let right = right.with_scaling(Scaling::Letterbox(Vec2::splat(10.0)));
    for (pointer, expected) in [(vec2(30.0, 20.0), true), (vec2(10.0, 20.0), false), (vec2(30.0, 5.0), false)] {
        run.input_mut().move_pointer(Some(pointer));
        assert_eq!(run.context().pointer_on(&right, &sprite.unwrap()), expected, "{pointer}");
    }
}
