//! Puppets: events, cross-fades, attachments, nested skeletons and drawing.

use std::f32::consts::PI;
use std::time::Duration;

use kineograph::glam::{Affine2, Vec2, vec2};
use kineograph::rig::Curve::{Linear, Step};
use kineograph::rig::{Attachment, Bone, Ik, Motion, Rig, Slot};
use kineograph::{
    Atlas, Batch, Blend, Camera, Clip, Color, Event, FrameId, Mesh, Player, Puppet, Repeat, Screen, Skeleton, Sort,
    Sprite, Timing,
};

use crate::skeletons::{arm, assert_at, assert_points, motion, posed};
use crate::support::*;

/// Moves the upper arm a pixel for every 10 ms.
fn slide(name: &str) -> Motion {
    motion(name).translate("upper", [(0.0, Vec2::ZERO, Linear), (10.0, vec2(100.0, 0.0), Linear)])
}

fn held_at(name: &str, y: f32) -> Motion {
    motion(name).translate("upper", [(0.0, vec2(0.0, y), Step)])
}

/// Frames that are told apart by their widths, from 1.
fn strips(atlas: &mut Atlas) -> Vec<FrameId> {
    atlas.add(sheet((1..=4).map(|width| solid(width, 1, RED)))).unwrap().frames().to_vec()
}

fn width(puppet: &Puppet, slot: &str) -> Option<u32> {
    let corners = puppet.vertices(slot).unwrap();
    corners.get(1).map(|corner| corner.distance(corners[0]).round() as u32)
}

#[test]
fn events_speed_and_repeats_are_those_of_a_player() {
    let mut random = Random(3);
    for repeat in [Repeat::Forever, Repeat::ONCE, Repeat::Times(3)] {
        let skeleton = arm().motion(slide("m").repeat(repeat).marker(0, "first").marker(7, "step")).build().unwrap();
        let clip = Clip::new(0..10, Timing::Rate(10.0)).unwrap().with_repeat(repeat);
        let mut player = Player::new(clip.with_marker(0, "first").unwrap().with_marker(7, "step").unwrap());
        let mut puppet = Puppet::new(skeleton);
        for _ in 0..300 {
            let speed = random.pick(&[1.0, 1.0, -1.0, 0.3, -2.5, 0.0]);
            let elapsed = MS * random.below(1500) as u32;
            player.set_speed(speed);
            puppet.player_mut().set_speed(speed);
            assert!(puppet.advance(elapsed).eq(player.advance(elapsed)));
            let at_end = player.is_finished() && !player.time().is_zero();
            assert_at(&puppet, "upper", if at_end { 100.0 } else { player.time().as_secs_f32().fract() * 100.0 }, 0.0);
        }
    }
}

#[test]
fn a_marker_can_be_at_the_very_end_and_a_year_is_one_step() {
    let mut puppet = posed(arm().motion(slide("m").marker(10, "end")), 0);
    let markers = |puppet: &mut Puppet, time| puppet.advance(time).filter(|it| matches!(it, Event::Marker(_))).count();
    assert_eq!([999, 1, 3000].map(|milliseconds| markers(&mut puppet, MS * milliseconds)), [0, 1, 3]);
    puppet.advance(Duration::from_secs(365 * 86_400) + MS * 250);
    assert_at(&puppet, "upper", 25.0, 0.0);
    puppet.player_mut().seek(MS * 600);
    assert_at(&puppet, "upper", 60.0, 0.0);
    puppet.advance(Duration::MAX);
}

#[test]
fn a_fade_mixes_motions_that_both_go_on_and_can_be_interrupted() {
    let mut puppet =
        posed(arm().motion(slide("slide")).motion(held_at("down", 80.0)).motion(held_at("up", -40.0)), 200);
    puppet.play("down", MS * 400).unwrap();
    assert_at(&puppet, "upper", 20.0, 0.0);
    puppet.advance(MS * 100);
    puppet.play("down", MS * 400).unwrap();
    assert_at(&puppet, "upper", 0.75 * 30.0, 0.25 * 80.0);
    puppet.play("up", MS * 200).unwrap();
    assert_at(&puppet, "upper", 0.75 * 30.0, 0.25 * 80.0);
    puppet.advance(MS * 100);
    assert_at(&puppet, "upper", 0.375 * 40.0, 0.125 * 80.0 - 0.5 * 40.0);
    puppet.player_mut().pause();
    puppet.advance(MS * 500);
    assert_at(&puppet, "upper", 0.375 * 40.0, 0.125 * 80.0 - 0.5 * 40.0);
    puppet.player_mut().resume();
    puppet.advance(MS * 100);
    assert_at(&puppet, "upper", 0.0, -40.0);
    assert_refused(puppet.play("fly", MS), &["no motion \"fly\"", "slide, down, up"]);
}

#[test]
fn a_motion_that_has_ended_is_started_again_and_not_played_again() {
    let mut puppet = posed(arm().motion(slide("hit").repeat(Repeat::ONCE).marker(0, "swish")), 1500);
    puppet.play("hit", Duration::ZERO).unwrap();
    assert_at(&puppet, "upper", 100.0, 0.0);
    puppet.start("hit", MS * 400).unwrap();
    assert!(puppet.advance(MS * 200).any(|event| event.is_marker("swish")));
    assert_at(&puppet, "upper", 60.0, 0.0);
}

#[test]
fn a_fade_turns_the_short_way_round() {
    let turned = |name, angle| motion(name).rotate("upper", [(0.0, angle, Step)]);
    let mut puppet = posed(arm().motion(turned("a", 0.9 * PI)).motion(turned("b", -0.9 * PI)), 0);
    puppet.play("b", MS * 200).unwrap();
    puppet.advance(MS * 100);
    assert_at(&puppet, "tip", -70.0, 0.0);
}

#[test]
fn attachments_are_animated_overridden_and_replaced_in_one_puppet_alone() {
    let frames = strips(&mut Atlas::new());
    let slot =
        Slot::new("hand", "tip").attach("a", Attachment::frame(frames[0])).attach("b", Attachment::frame(frames[1]));
    let keyed = motion("m").show("hand", [(0, Some("a")), (3, None), (6, Some("b"))]);
    let mut puppet = posed(arm().slot(slot).motion(keyed), 0);
    let mut twin = puppet.clone();
    let widths = |puppet: &mut Puppet| {
        [299, 1, 300, 400].map(|milliseconds| {
            puppet.advance(MS * milliseconds);
            width(puppet, "hand")
        })
    };
    assert_eq!(widths(&mut puppet), [Some(1), None, Some(2), Some(1)]);
    puppet.attach("hand", "b", Attachment::frame(frames[2])).unwrap();
    assert_eq!(widths(&mut puppet), [Some(1), None, Some(3), Some(1)]);
    puppet.attach("hand", "new", Attachment::clip(Clip::new([frames[3]], Timing::Each(MS)).unwrap())).unwrap();
    puppet.show("hand", Some("new")).unwrap();
    assert_eq!(widths(&mut puppet), [Some(4); 4]);
    puppet.release("hand").unwrap();
    assert_eq!(width(&puppet, "hand"), Some(1));
    assert_eq!(widths(&mut twin), [Some(1), None, Some(2), Some(1)]);
    assert_refused(twin.show("hand", Some("new")), &["slot \"hand\"", "no attachment \"new\"", "a, b"]);
}

/// A clip and a skeleton that are always shown, and the same again from frame 4.
fn layered(repeat: Repeat) -> Skeleton {
    let frames = strips(&mut Atlas::new());
    let clip = Attachment::clip(Clip::new(frames.clone(), Timing::Each(MS * 70)).unwrap());
    let inner = arm().motion(held_at("still", 5.0)).motion(slide("slide").marker(0, "go")).build().unwrap();
    let nested = Attachment::skeleton(inner, Some("slide"));
    let mesh = Attachment::mesh(frames[0], Mesh::grid(Vec2::ONE, 2, 2).unwrap());
    let mut rig = arm();
    let mut keyed = Motion::new("m", 7, Timing::Rate(10.0)).repeat(repeat);
    for (name, attachment) in [("clip", clip), ("nested", nested), ("mesh", mesh)] {
        let late = format!("late {name}");
        rig = rig.slot(Slot::new(name, "upper").attach("it", attachment.clone()));
        rig = rig.slot(Slot::new(&late, "upper").attach("it", attachment));
        keyed = keyed.show(&late, [(0, None), (4, Some("it"))]);
    }
    let keyed = keyed.deform("mesh", "it", [(0.0, vec![Vec2::ONE], Linear), (7.0, vec![], Linear)]);
    rig.ik(Ik::two_bones("ik", "lower")).motion(keyed).motion(motion("other")).build().unwrap()
}

fn inner_state(puppet: &Puppet) -> ([Option<u32>; 2], [Option<Duration>; 2]) {
    let time = |slot| puppet.nested(slot).ok().map(|inner| inner.player().time());
    (["clip", "late clip"].map(|slot| width(puppet, slot)), ["nested", "late nested"].map(time))
}

#[test]
fn clips_and_nested_skeletons_run_from_when_they_appear_however_time_is_cut() {
    // At 1,250 ms the loop is 550 ms into its second pass, and the single pass ended 550 ms ago.
    let expected = [(Repeat::Forever, Some(3), 150), (Repeat::ONCE, Some(1), 850)];
    for (repeat, late_width, late_time) in expected {
        for steps in [1, 2, 5, 125, 1250] {
            let mut puppet = Puppet::new(layered(repeat));
            for _ in 0..steps {
                drop(puppet.advance(MS * 1250 / steps));
            }
            assert_eq!(
                inner_state(&puppet),
                ([Some(2), late_width], [Some(MS * 250), Some(MS * late_time)]),
                "{steps}"
            );
        }
    }
}

#[test]
fn nested_animation_follows_speed_and_seeks_and_survives_a_change_of_motion() {
    let mut puppet = Puppet::new(layered(Repeat::Forever));
    puppet.player_mut().set_speed(-2.0);
    puppet.advance(MS * 100);
    assert_eq!(inner_state(&puppet), ([Some(2), Some(2)], [Some(MS * 800), Some(MS * 100)]));
    puppet.player_mut().seek(MS * 650);
    assert_eq!(inner_state(&puppet), ([Some(2), Some(4)], [Some(MS * 650), Some(MS * 250)]));
    puppet.play("other", Duration::ZERO).unwrap();
    assert_eq!(inner_state(&puppet).1[0], Some(MS * 650));
    puppet.nested_mut("nested").unwrap().play("still", Duration::ZERO).unwrap();
    puppet.advance(MS);
    assert_at(puppet.nested("nested").unwrap(), "upper", 0.0, 5.0);
    assert_refused(puppet.nested("clip"), &["\"clip\" is not showing a skeleton"]);
}

#[test]
fn the_events_of_a_nested_skeleton_are_kept_through_edits() {
    let mut puppet = Puppet::new(layered(Repeat::Forever));
    puppet.reach("ik", Vec2::ONE, 1.0).unwrap();
    puppet.advance(MS * 2500);
    puppet.reach("ik", Vec2::NEG_ONE, 1.0).unwrap();
    assert_eq!(puppet.nested("nested").unwrap().events().filter(|it| matches!(it, Event::Marker(_))).count(), 3);
}

/// A loop of 500 ms, with a marker on each of its twelve frames.
fn counting(prefix: &str) -> Attachment {
    let mut counted = Motion::new("count", 12, Timing::Rate(24.0));
    for frame in 0..12 {
        counted = counted.marker(frame, &format!("{prefix}{frame}"));
    }
    Attachment::skeleton(arm().motion(counted).build().unwrap(), Some("count"))
}

/// A loop of 1 s whose slot shows "a" for two frames, "b" for fourteen, "b" again for three, and then nothing.
fn with_keyed_runs() -> Skeleton {
    let slot = Slot::new("slot", "upper").attach("a", counting("a")).attach("b", counting("b"));
    let keys = [(0, Some("a")), (2, Some("b")), (16, Some("b")), (19, None)];
    arm().slot(slot).motion(Motion::new("m", 24, Timing::Rate(24.0)).show("slot", keys)).build().unwrap()
}

const MARKERS_OF_A_PASS: &str = "a0 a1 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9 b10 b11 b0 b1 b0 b1 b2";

fn nested_markers(puppet: &Puppet) -> Vec<String> {
    let name = |event| if let Event::Marker(marker) = event { Some(marker.to_string()) } else { None };
    puppet.nested_events("slot").unwrap().filter_map(name).collect()
}

#[test]
fn a_nested_skeleton_loses_no_marker_however_time_is_cut() {
    for speed in [1, 3] {
        for steps in [1, 2, 7, 180, 2990] {
            let mut puppet = Puppet::new(with_keyed_runs());
            puppet.player_mut().set_speed(speed.into());
            let mut seen = Vec::new();
            for _ in 0..steps {
                puppet.advance(MS * 2990 / steps / speed);
                seen.extend(nested_markers(&puppet));
            }
            assert_eq!(seen.join(" "), [MARKERS_OF_A_PASS; 3].join(" "), "{steps} steps at speed {speed}");
        }
    }
}

#[test]
fn a_nested_skeleton_loses_no_marker_when_played_backwards() {
    for steps in [1, 3, 60, 900] {
        let mut puppet = Puppet::new(with_keyed_runs());
        puppet.player_mut().seek(MS * 920);
        puppet.player_mut().set_speed(-1.0);
        let mut seen = Vec::new();
        for _ in 0..steps {
            puppet.advance(MS * 900 / steps);
            seen.extend(nested_markers(&puppet));
        }
        // Each run appears on its last frame, and enters the others.
        assert_eq!(seen.join(" "), "b1 b0 b0 b11 b10 b9 b8 b7 b6 b5 b4 b3 b2 b1 b0 a0", "{steps} steps");
    }
}

#[test]
fn a_skeleton_that_is_nested_twice_loses_no_marker_and_a_seek_adds_none() {
    let slot = Slot::new("middle", "upper").attach("it", Attachment::skeleton(with_keyed_runs(), Some("m")));
    let keyed = Motion::new("m", 2, Timing::Rate(1.0)).show("middle", [(0, Some("it")), (1, Some("it"))]);
    let skeleton = arm().slot(slot).motion(keyed).build().unwrap();
    for steps in [1, 4, 299] {
        let mut puppet = Puppet::new(skeleton.clone());
        let mut seen = Vec::new();
        for _ in 0..steps {
            puppet.advance(MS * 2990 / steps);
            seen.extend(nested_markers(puppet.nested("middle").unwrap()));
        }
        assert_eq!(seen.join(" "), [MARKERS_OF_A_PASS; 3].join(" "), "{steps} steps");
    }
    let mut puppet = Puppet::new(skeleton);
    puppet.player_mut().seek(MS * 900);
    assert!(nested_markers(puppet.nested("middle").unwrap()).is_empty());
}

#[test]
fn a_year_of_keyframes_is_one_step_with_the_right_pose() {
    let mut puppet = Puppet::new(with_keyed_runs());
    puppet.advance(Duration::from_secs(365 * 24 * 3600) + MS * 100);
    // The limit of 1,024 keyframes is 256 passes.
    assert_eq!(nested_markers(&puppet).join(" "), [MARKERS_OF_A_PASS; 256].join(" "));
    assert_eq!(puppet.shown("slot").unwrap(), Some("b"));
    assert_eq!(puppet.nested("slot").unwrap().player().time().as_millis(), 16);
}

#[test]
fn an_ended_nested_motion_stays_ended_until_time_is_rewound_past_its_end() {
    let inner = arm().motion(slide("once").repeat(Repeat::ONCE).marker(2, "go")).build().unwrap();
    let slot = Slot::new("nested", "tip").attach("it", Attachment::skeleton(inner, None).center(vec2(0.0, 7.0)));
    let skeleton = arm().slot(slot).build().unwrap();
    assert_eq!(skeleton.motion("rest").unwrap().length(), MS * 1000);
    for steps in [1, 7] {
        let mut puppet = Puppet::new(skeleton.clone());
        for (speed, milliseconds, x) in
            [(1.0, 3500, 100.0), (-1.0, 1400, 100.0), (-1.0, 1400, 70.0), (-1.0, 1400, 0.0), (1.0, 910, 21.0)]
        {
            puppet.player_mut().set_speed(speed);
            for _ in 0..steps {
                drop(puppet.advance(MS * milliseconds / steps));
            }
            assert_at(puppet.nested("nested").unwrap(), "upper", x, 0.0);
        }
        puppet.player_mut().seek(MS * 900);
        let nested = puppet.nested("nested").unwrap();
        let placement = puppet.placement("nested").unwrap().unwrap();
        assert_eq!((nested.events().count(), puppet.shown("nested").unwrap()), (0, Some("it")));
        assert_points(&[placement.transform_point2(nested.tip("lower").unwrap())], &[(230.0, -7.0)]);
    }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut atlas = Atlas::new();
    let mut batch = Batch::new();
    let mut puppet = Puppet::new(layered(Repeat::Forever));
    let mut frame = |number: u32| {
        puppet.play(if number % 100 < 70 { "m" } else { "other" }, MS * 300).unwrap();
        puppet.reach("ik", Vec2::splat(number as f32), 0.5).unwrap();
        for _ in puppet.advance(MS * 16) {}
        batch.begin(&mut atlas, Screen::new(64, 64), &Camera::default()).draw(&puppet);
    };
    for number in 0..100 {
        frame(number);
    }
    let allocations = allocation_counter::measure(|| {
        for number in 100..400 {
            frame(number);
        }
    });
    assert_eq!(allocations.count_total, 0);
}

/// A row of four pixels, with a puppet of a red and a green slot that overlap in the second.
fn drawn(keyed: Motion, milliseconds: u32, change: fn(&mut Puppet)) -> Vec<Pixel> {
    pixels(&render(4, 1, |cx| {
        let [red, green, blue] = [RED, GREEN, BLUE].map(|color| add(&mut cx.atlas, solid(2, 1, color)));
        let strip = Attachment::mesh(green, Mesh::grid(vec2(2.0, 1.0), 1, 1).unwrap());
        let inner = Rig::new().bone(Bone::new("b").at(Vec2::X)).slot(Slot::new("s", "b").attach("", strip));
        let rig = arm()
            .slot(Slot::new("red", "upper").attach("", Attachment::frame(red)).blend(Blend::Add))
            .slot(Slot::new("green", "upper").attach("", Attachment::skeleton(inner.build().unwrap(), None)));
        let mut puppet = posed(rig.motion(keyed), milliseconds);
        change(&mut puppet);
        move |canvas| {
            let mut painter = canvas.view(&Camera::default()).sort(Sort::Layer);
            painter.draw(&puppet);
            painter.draw(Sprite::new(blue).at(vec2(2.0, 0.0)));
        }
    }))
}

#[test]
fn slots_are_drawn_in_their_keyed_order_with_their_colour_and_blend() {
    let swapped = || motion("m").reorder([(0, vec![]), (5, vec![("red", 1)])]);
    assert_eq!(drawn(swapped(), 499, |_| ()), [RED, GREEN, BLUE, BLUE]);
    assert_eq!(drawn(swapped(), 500, |puppet| puppet.layer = 1), [RED, [255, 255, 0, 255], GREEN, BLUE]);
    let fading = motion("m").color("green", [(0.0, Color::WHITE, Linear), (10.0, Color::BLACK, Linear)]);
    let tinted = drawn(fading, 500, |puppet| puppet.color = Color::hex(0x338000));
    assert_near(tinted[0], [51, 0, 0, 255]);
    assert_near(tinted[1], [0, 64, 0, 255]);
    let mirrored = |puppet: &mut Puppet| puppet.transform = Affine2::from_cols(Vec2::NEG_X, Vec2::Y, vec2(2.0, 0.0));
    assert_eq!(drawn(motion("m"), 0, mirrored), [GREEN, RED, BLUE, BLUE]);
    assert_eq!(drawn(motion("m"), 0, |puppet| puppet.flash = Color::WHITE), [WHITE, WHITE, BLUE, BLUE]);
}

#[test]
fn many_interrupted_fades_make_no_jump() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let mut rig = arm();
    for (index, name) in names.iter().enumerate() {
        rig = rig.motion(held_at(name, index as f32 * 100.0));
    }
    let mut puppet = posed(rig, 0);
    let mut expected = 0.0;
    for (index, name) in names.iter().enumerate().skip(1) {
        puppet.play(name, MS * 400).unwrap();
        assert_at(&puppet, "upper", 0.0, expected);
        puppet.advance(MS * 100);
        expected = 0.75 * expected + 0.25 * index as f32 * 100.0;
    }
}
