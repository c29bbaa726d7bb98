//! Poses, against geometry that is derived independently.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};
use std::time::Duration;

use kineograph::glam::{Affine2, Vec2, vec2};
use kineograph::rig::Curve::{Linear, Step};
use kineograph::rig::{Attachment, Bone, Curve, Ik, Motion, Rig, Slot};
use kineograph::{Atlas, FrameId, Mesh, Puppet, Timing};

use crate::support::*;

/// Ten frames of 100 ms.
pub fn motion(name: &str) -> Motion {
    Motion::new(name, 10, Timing::Rate(10.0))
}

/// An upper arm of 30 and a forearm of 40, along the x axis.
pub fn arm() -> Rig {
    Rig::new()
        .bone(Bone::new("tip").parent("lower").at(vec2(40.0, 0.0)))
        .bone(Bone::new("lower").parent("upper").at(vec2(30.0, 0.0)).length(40.0))
        .bone(Bone::new("upper").length(30.0))
}

pub fn posed(rig: Rig, milliseconds: u32) -> Puppet {
    let mut puppet = Puppet::new(rig.build().unwrap());
    puppet.advance(MS * milliseconds);
    puppet
}

#[track_caller]
pub fn assert_points(seen: &[Vec2], expected: &[(f32, f32)]) {
    let is_near = seen.iter().zip(expected).all(|(seen, expected)| seen.abs_diff_eq((*expected).into(), 0.01));
    assert!(is_near && seen.len() == expected.len(), "{seen:?} is not {expected:?}");
}

#[track_caller]
pub fn assert_at(puppet: &Puppet, bone: &str, x: f32, y: f32) {
    assert_points(&[puppet.bone(bone).unwrap().translation], &[(x, y)]);
}

fn any_frame() -> FrameId {
    add(&mut Atlas::new(), solid(4, 2, RED))
}

#[test]
fn children_follow_translation_rotation_scale_and_skew() {
    let keyed = motion("m")
        .translate("upper", [(0.0, Vec2::ZERO, Linear), (10.0, vec2(10.0, 20.0), Linear)])
        .rotate("upper", [(0.0, 0.0, Linear), (10.0, PI, Linear)])
        .scale("upper", [(0.0, Vec2::ONE, Linear), (10.0, vec2(3.0, 1.0), Linear)])
        .rotate("lower", [(0.0, FRAC_PI_2, Step)]);
    // Half way, the upper arm is at (5, 10), points down and is twice as long; the forearm points left.
    let mut puppet = posed(arm().motion(keyed), 500);
    assert_at(&puppet, "lower", 5.0, 70.0);
    assert_at(&puppet, "tip", -35.0, 70.0);
    puppet.transform = Affine2::from_scale_angle_translation(vec2(-1.0, 1.0), 0.0, vec2(100.0, 0.0));
    assert_at(&puppet, "tip", 135.0, 70.0);

    let leaning = motion("m").skew("upper", [(0.0, FRAC_PI_4, Step)]).rotate("lower", [(0.0, FRAC_PI_2, Step)]);
    assert_at(&posed(arm().motion(leaning), 0), "tip", 30.0 - 28.284, 28.284);
}

#[test]
fn a_bone_can_keep_its_own_angle_scale_or_position() {
    let tip = |own: fn(Bone) -> Bone| {
        let rig = Rig::new()
            .bone(Bone::new("root").at(vec2(5.0, 0.0)).angle(FRAC_PI_2).scale(Vec2::splat(2.0)))
            .bone(own(Bone::new("child").parent("root").at(vec2(10.0, 0.0))));
        posed(rig, 0).bone("child").unwrap().transform_point2(Vec2::X)
    };
    let seen = [tip(|bone| bone), tip(Bone::own_angle), tip(Bone::own_scale), tip(Bone::own_position)];
    assert_points(&seen, &[(5.0, 22.0), (7.0, 20.0), (5.0, 21.0), (10.0, 2.0)]);
}

#[test]
fn curves_step_run_straight_and_follow_their_handles() {
    let x_at = |curve: Curve, milliseconds: u32| {
        let keys = [(2.0, Vec2::ZERO, curve), (7.0, vec2(100.0, 0.0), Linear)];
        posed(arm().motion(motion("m").translate("upper", keys)), milliseconds).bone("upper").unwrap().translation.x
    };
    assert_eq!([0, 699, 700, 950].map(|time| x_at(Step, time)), [0.0, 0.0, 100.0, 100.0]);
    assert_eq!([100, 325, 450].map(|time| x_at(Linear, time).round()), [0.0, 25.0, 50.0]);
    // Points of each curve, from its definition, with handles that are vertical, horizontal or overshoot.
    for (first, second) in
        [((0.25, 0.1), (0.25, 1.0)), ((0.0, 1.0), (0.0, 1.0)), ((1.0, -0.5), (0.2, 1.5)), ((0.42, 0.0), (0.58, 1.0))]
    {
        let first = Vec2::from(first);
        let second = Vec2::from(second);
        for t in [0.2_f32, 0.4, 0.7, 0.9] {
            let point = 3.0 * t * (1.0 - t).powi(2) * first + 3.0 * t * t * (1.0 - t) * second + Vec2::splat(t.powi(3));
            let keys = [(0.0, Vec2::ZERO, Curve::Bezier(first, second)), (10.0, vec2(100.0, 0.0), Linear)];
            let mut puppet = posed(arm().motion(motion("m").translate("upper", keys)), 0);
            puppet.advance(Duration::from_secs_f32(point.x));
            assert_at(&puppet, "upper", 100.0 * point.y, 0.0);
        }
    }
}

#[test]
fn two_bones_reach_a_target_or_come_as_near_as_they_can() {
    let reaching = |target: Vec2, ik: fn(Ik) -> Ik| {
        // The target is added last, and still has to be placed first.
        let rig = arm().ik(ik(Ik::two_bones("ik", "lower").target("goal"))).bone(Bone::new("goal").at(target));
        let puppet = posed(rig, 0);
        ["lower", "tip"].map(|bone| puppet.bone(bone).unwrap().translation)
    };
    // A 3-4-5 triangle.
    assert_points(&reaching(vec2(50.0, 0.0), |ik| ik), &[(18.0, -24.0), (50.0, 0.0)]);
    assert_points(&reaching(vec2(50.0, 0.0), |ik| ik.clockwise(false)), &[(18.0, 24.0), (50.0, 0.0)]);
    assert_points(&reaching(vec2(0.0, 500.0), |ik| ik), &[(0.0, 30.0), (0.0, 70.0)]);
    assert_points(&reaching(vec2(0.0, 5.0), |ik| ik), &[(0.0, -30.0), (0.0, 10.0)]);
    assert_points(&reaching(Vec2::ZERO, |ik| ik), &[(30.0, 0.0), (-10.0, 0.0)]);
    assert_points(&reaching(vec2(0.0, 500.0), |ik| ik.weight(0.0)), &[(30.0, 0.0), (70.0, 0.0)]);
}

#[test]
fn one_bone_aims_by_its_keyed_weight() {
    let fading = motion("m").ik_weight("ik", [(0.0, 0.0, Linear), (10.0, 1.0, Linear)]);
    let rig = arm().bone(Bone::new("goal").at(vec2(0.0, 9.0))).ik(Ik::one_bone("ik", "upper").target("goal"));
    assert_at(&posed(rig.motion(fading), 500), "tip", 49.497, 49.497);
}

#[test]
fn a_reach_is_in_the_world_and_a_mirror_keeps_the_bend() {
    let mut puppet = posed(arm().ik(Ik::two_bones("ik", "lower")), 0);
    puppet.transform = Affine2::from_scale_angle_translation(vec2(-2.0, 2.0), 0.0, vec2(300.0, 0.0));
    puppet.reach("ik", vec2(200.0, 0.0), 1.0).unwrap();
    assert_at(&puppet, "lower", 264.0, -48.0);
    assert_at(&puppet, "tip", 200.0, 0.0);
    for (point, weight) in [(vec2(200.0, 0.0), 0.0), (Vec2::NAN, 1.0), (Vec2::ZERO, f32::NAN)] {
        puppet.reach("ik", point, weight).unwrap();
        assert_at(&puppet, "tip", 160.0, 0.0);
    }
}

#[test]
fn a_frame_is_placed_by_its_pivot_or_its_centre() {
    let mut pivoted = sheet([solid(4, 2, RED)]);
    pivoted.set_pivot(.., vec2(1.0, 1.0)).unwrap();
    let picture = Attachment::frame(Atlas::new().add(pivoted).unwrap().frames()[0]);
    let turned = picture.clone().center(vec2(4.0, 0.0)).transform(Affine2::from_angle(FRAC_PI_2));
    let rig = arm().slot(Slot::new("a", "lower").attach("", picture)).slot(Slot::new("b", "lower").attach("", turned));
    let puppet = posed(rig, 0);
    assert_points(&puppet.vertices("a").unwrap(), &[(29.0, -1.0), (33.0, -1.0), (33.0, 1.0), (29.0, 1.0)]);
    assert_points(&puppet.vertices("b").unwrap(), &[(30.0, -4.0), (30.0, 0.0), (28.0, 0.0), (28.0, -4.0)]);
    let bounds = puppet.bounds().unwrap();
    assert_points(&[bounds.min, bounds.max], &[(28.0, -4.0), (33.0, 1.0)]);
}

#[test]
fn meshes_are_deformed_and_then_follow_their_bones() {
    let mesh = Mesh::new([10.0, 40.0, 60.0].map(|x| (vec2(x, 0.0), Vec2::ZERO)), [[0, 1, 2]]).unwrap();
    let weights = [vec![("upper", 1.0)], vec![("upper", 0.25), ("lower", 0.75)], vec![("lower", 1.0)]];
    let offsets = || [(0.0, vec![], Linear), (10.0, vec![Vec2::ZERO, vec2(8.0, 0.0)], Linear)];
    let bend = motion("m").rotate("lower", [(0.0, FRAC_PI_2, Step)]);
    let rig = arm()
        .slot(Slot::new("rigid", "lower").attach("mesh", Attachment::mesh(any_frame(), mesh.clone())))
        .slot(Slot::new("soft", "upper").attach("mesh", Attachment::weighted_mesh(any_frame(), mesh, weights)))
        .motion(bend.deform("soft", "mesh", offsets()).deform("rigid", "mesh", offsets()));
    let puppet = posed(rig, 500);
    assert_points(&puppet.vertices("rigid").unwrap(), &[(30.0, 10.0), (30.0, 44.0), (30.0, 60.0)]);
    // The second vertex is at (44, 0) for the upper arm, and at (30, 14) for the forearm.
    assert_points(&puppet.vertices("soft").unwrap(), &[(10.0, 0.0), (33.5, 10.5), (30.0, 30.0)]);
}

#[test]
fn faults_in_a_rig_are_named() {
    let slot = || Slot::new("s", "upper").attach("a", Attachment::frame(any_frame()));
    let triangle = || Mesh::new([(Vec2::ZERO, Vec2::ZERO); 3], [[0, 1, 2]]).unwrap();
    let weighted =
        |weights: Vec<Vec<_>>| slot().attach("b", Attachment::weighted_mesh(any_frame(), triangle(), weights));
    let faults: [(Rig, &[&str]); 15] = [
        (arm().bone(Bone::new("tip")), &["more than one bone \"tip\""]),
        (arm().bone(Bone::new("a").parent("nose")), &["bone \"a\"", "no bone \"nose\"", "tip, lower, upper"]),
        (arm().bone(Bone::new("a").parent("a")), &["\"a\" is its own ancestor"]),
        (arm().bone(Bone::new("a").parent("b")).bone(Bone::new("b").parent("a")), &["its own ancestor"]),
        (arm().ik(Ik::two_bones("ik", "lower").target("tip")), &["depends on itself"]),
        (arm().ik(Ik::two_bones("ik", "upper")), &["constraint \"ik\"", "no parent"]),
        (arm().slot(slot().show(Some("b"))), &["slot \"s\"", "no attachment \"b\""]),
        (arm().slot(weighted(vec![vec![("tip", 1.0)]])), &["3 vertices", "weights for 1"]),
        (arm().slot(weighted(vec![vec![]; 3])), &["vertex 0 has no bone"]),
        (arm().motion(motion("m").rotate("toe", [(0.0, 0.0, Step)])), &["motion \"m\"", "no bone \"toe\""]),
        (arm().motion(motion("m").rotate("tip", [])), &["no keys"]),
        (arm().motion(motion("m").rotate("tip", [(2.0, 0.0, Step), (1.0, 0.0, Step)])), &["order of time"]),
        (arm().motion(motion("m").rotate("tip", [(0.0, 0.0, Curve::Bezier(Vec2::NEG_X, Vec2::ONE))])), &["handles"]),
        (arm().motion(motion("m").marker(11, "late")), &["\"late\"", "frame 11"]),
        (arm().slot(slot()).motion(motion("m").reorder([(0, [("s", 1)])])), &["place 1"]),
    ];
    for (rig, words) in faults {
        assert_refused(rig.build(), words);
    }
}

#[test]
fn nesting_is_limited_in_depth_and_in_size_but_a_chain_of_bones_is_not() {
    let nest = |levels: usize, copies: usize| {
        (1..levels).try_fold(Rig::<FrameId>::new().build()?, |inner, _| {
            let slot =
                |copy: usize| Slot::new(&copy.to_string(), "b").attach("", Attachment::skeleton(inner.clone(), None));
            (0..copies).map(slot).fold(Rig::new().bone(Bone::new("b")), Rig::slot).build()
        })
    };
    assert_eq!(Puppet::new(nest(16, 1).unwrap()).nested("0").unwrap().motion(), "rest");
    assert_refused(nest(17, 1), &["16 deep"]);
    assert_refused(nest(12, 4), &["limit is 1048576"]);

    let link = |index: u32| Bone::new(&index.to_string()).parent(&(index + 1).to_string()).at(Vec2::X);
    assert_at(
        &posed((0..50_000).map(link).fold(Rig::new().bone(Bone::new("50000")), Rig::bone), 0),
        "0",
        50_000.0,
        0.0,
    );
}
