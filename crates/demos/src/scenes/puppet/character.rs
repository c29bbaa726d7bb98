//! The wooden character: its bones, their attachments, and its two motions.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::time::Duration;

use kineograph::glam::{Affine2, Vec2, vec2};
use kineograph::rig::Curve::Linear;
use kineograph::rig::{Attachment, Bone, Curve, Ik, Motion, Rig, Slot};
use kineograph::{Clip, Color, FrameId, Mesh, Result, Skeleton, Timing};

pub const HELD: [&str; 3] = ["pinwheel", "flower", "wand"];
/// The speed at which the character's feet do not slide.
pub const WALK_SPEED: f32 = 4.0 * HALF_STEP * RATE / WALK_FRAMES;

const RATE: f32 = 24.0;
const WALK_FRAMES: f32 = 28.0;
const WAVE_FRAMES: f32 = 40.0;
const HALF_STEP: f32 = 30.0;
const SCARF: [&str; 3] = ["scarf 1", "scarf 2", "scarf 3"];
const SCARF_BONE_LENGTH: f32 = 36.0;
const FAR_SIDE_TINT: Color = Color::hex(0xb8b4cc);

/// `cells` are the frames of `assets/puppet/parts.png`.
pub fn skeleton(cells: &[FrameId]) -> Result<Skeleton> {
    let torso = Bone::new("torso").parent("hip").angle(-FRAC_PI_2).length(84.0);
    let mut rig = Rig::new()
        .bone(Bone::new("hip").at(vec2(0.0, -124.0)))
        .bone(torso)
        .bone(Bone::new("head").parent("torso").at(vec2(84.0, 0.0)).length(70.0))
        .bone(Bone::new(SCARF[0]).parent("torso").at(vec2(82.0, -8.0)).angle(-2.0).length(SCARF_BONE_LENGTH));
    for pair in SCARF.windows(2) {
        rig = rig.bone(Bone::new(pair[1]).parent(pair[0]).at(Vec2::X * SCARF_BONE_LENGTH).length(SCARF_BONE_LENGTH));
    }

    // Slots go from back to front.
    rig = rig.slot(Slot::new("scarf", SCARF[0]).attach("scarf", scarf(cells[11])?));
    rig = arm(rig, cells, "far", FAR_SIDE_TINT);
    rig = leg(rig, cells, "far", FAR_SIDE_TINT);
    rig = rig.slot(hand(cells, "far", FAR_SIDE_TINT));
    let standing =
        |attachment: Attachment| attachment.center(vec2(64.0, 112.0)).transform(Affine2::from_angle(FRAC_PI_2));
    let blinks = Timing::PerFrame([2600, 60, 90, 60].map(Duration::from_millis).into());
    let head = Slot::new("head", "head")
        .attach("calm", standing(Attachment::clip(Clip::new([0, 1, 2, 1].map(|cell| cells[cell]), blinks)?)))
        .attach("happy", standing(Attachment::frame(cells[3])));
    rig = rig.slot(Slot::new("torso", "torso").attach("torso", standing(Attachment::frame(cells[4])))).slot(head);
    rig = leg(rig, cells, "near", Color::WHITE);
    rig = arm(rig, cells, "near", Color::WHITE);

    let gripped = |attachment: Attachment| attachment.center(vec2(64.0, 108.0));
    let held = Slot::new("held", "grip")
        .attach(HELD[0], gripped(Attachment::skeleton(pinwheel(cells)?, None)))
        .attach(HELD[1], gripped(Attachment::frame(cells[12])))
        .attach(HELD[2], gripped(Attachment::frame(cells[13])));
    // The held item stays upright, wherever the arm goes.
    rig.bone(Bone::new("grip").parent("near hand").at(vec2(12.0, 0.0)).angle(0.3).own_angle())
        .slot(held)
        .slot(hand(cells, "near", Color::WHITE))
        .ik(Ik::two_bones("reach", "near forearm").clockwise(false))
        .motion(walk())
        .motion(wave())
        .build()
}

/// A slot on the bone of the same name, with an image that hangs down from the joint.
fn limb_slot(name: &str, frame: FrameId, tint: Color) -> Slot {
    let limb = Attachment::frame(frame).center(vec2(64.0, 24.0)).transform(Affine2::from_angle(-FRAC_PI_2));
    Slot::new(name, name).attach("wood", limb).color(tint)
}

fn arm(rig: Rig, cells: &[FrameId], side: &str, tint: Color) -> Rig {
    let [upper, fore, hand] = ["arm", "forearm", "hand"].map(|part| format!("{side} {part}"));
    rig.bone(Bone::new(&upper).parent("torso").at(vec2(68.0, -4.0)).angle(PI).length(48.0))
        // The forearm ends at the centre of the fist, which is the IK chain's end effector.
        .bone(Bone::new(&fore).parent(&upper).at(vec2(48.0, 0.0)).length(56.0))
        .bone(Bone::new(&hand).parent(&fore).at(vec2(44.0, 0.0)))
        .slot(limb_slot(&upper, cells[5], tint))
        .slot(limb_slot(&fore, cells[6], tint))
}

fn hand(cells: &[FrameId], side: &str, tint: Color) -> Slot {
    limb_slot(&format!("{side} hand"), cells[7], tint)
}

/// Motions move only the foot, and IK bends the knee.
fn leg(rig: Rig, cells: &[FrameId], side: &str, tint: Color) -> Rig {
    let [thigh, shin, foot] = ["thigh", "shin", "foot"].map(|part| format!("{side} {part}"));
    rig.bone(Bone::new(&thigh).parent("hip").angle(FRAC_PI_2).length(56.0))
        .bone(Bone::new(&shin).parent(&thigh).at(vec2(56.0, 0.0)).length(54.0))
        .bone(Bone::new(&foot).at(vec2(0.0, -20.0)).length(30.0))
        .ik(Ik::two_bones(&shin, &shin).target(&foot))
        .slot(limb_slot(&shin, cells[9], tint))
        .slot(Slot::new(&foot, &foot).attach("shoe", Attachment::frame(cells[10]).center(vec2(48.0, 48.0))).color(tint))
        .slot(limb_slot(&thigh, cells[8], tint))
}

/// Each vertex is weighted to the two bones whose midpoints are nearest.
fn scarf(frame: FrameId) -> Result<Attachment> {
    const KNOT: Vec2 = vec2(120.0, 64.0);
    let mesh = Mesh::grid(frame.size(), 12, 2)?;
    let vertex_weights = |(position, _): (Vec2, Vec2)| {
        let along = ((KNOT.x - position.x) / SCARF_BONE_LENGTH - 0.5).clamp(0.0, 1.999);
        [(SCARF[along as usize], 1.0 - along.fract()), (SCARF[along as usize + 1], along.fract())]
    };
    let weights: Vec<_> = mesh.vertices().map(vertex_weights).collect();
    Ok(Attachment::weighted_mesh(frame, mesh, weights).center(KNOT).transform(Affine2::from_angle(PI)))
}

/// A nested skeleton, which spins independently of the character's motion.
fn pinwheel(cells: &[FrameId]) -> Result<Skeleton> {
    let spin = [(0.0, 0.0, Linear), (RATE, TAU, Linear)];
    Rig::new()
        .bone(Bone::new("stick"))
        .bone(Bone::new("hub").parent("stick").at(vec2(64.0, 44.0)))
        .slot(Slot::new("stick", "stick").attach("stick", Attachment::frame(cells[14])))
        .slot(Slot::new("wheel", "hub").attach("wheel", Attachment::frame(cells[15]).center(Vec2::splat(64.0))))
        .motion(Motion::new("spin", RATE as usize, Timing::Rate(RATE.into())).rotate("hub", spin))
        .build()
}

/// Keyframes that ease back and forth between two values, `cycles` times in `frames`, offset by `delay` frames.
fn oscillate<T: Copy>(values: [T; 2], frames: f32, cycles: i32, delay: f32) -> impl Iterator<Item = (f32, T, Curve)> {
    let half = frames / (2 * cycles) as f32;
    (-2..=2 * cycles).map(move |key| (delay + key as f32 * half, values[key.rem_euclid(2) as usize], Curve::EASE))
}

fn flutter_scarf(mut motion: Motion, frames: f32, droop: f32) -> Motion {
    for (bone, delay) in SCARF.into_iter().zip([0.0, 3.0, 6.0]) {
        motion = motion.rotate(bone, oscillate([droop - 0.22, droop + 0.22], frames, 2, delay));
    }
    motion
}

fn walk() -> Motion {
    const HALF: f32 = WALK_FRAMES / 2.0;
    let mut walk = Motion::new("walk", WALK_FRAMES as usize, Timing::Rate(RATE.into()))
        .translate("hip", oscillate([vec2(0.0, 2.0), vec2(0.0, -4.0)], WALK_FRAMES, 2, 0.0))
        .rotate("torso", oscillate([0.09, 0.05], WALK_FRAMES, 2, 1.0))
        .rotate("head", oscillate([0.03, -0.06], WALK_FRAMES, 2, 3.0))
        .rotate("near arm", oscillate([0.25, -0.3], WALK_FRAMES, 1, 0.0))
        .rotate("near forearm", oscillate([-1.45, -1.3], WALK_FRAMES, 1, 2.0))
        .rotate("far arm", oscillate([-0.55, 0.5], WALK_FRAMES, 1, 0.0))
        .rotate("far forearm", oscillate([-0.7, -0.2], WALK_FRAMES, 1, 2.0));
    for (foot, landing) in [("near foot", 0.0), ("far foot", HALF)] {
        // The foot is planted for half of the walk, and swings forward in the other.
        let lifted = Curve::Bezier(vec2(0.3, 0.1), vec2(0.7, 0.65));
        let mut path = Vec::new();
        let mut tilt = Vec::new();
        for start in [landing - WALK_FRAMES, landing] {
            path.push((start, vec2(1.0, 0.0) * HALF_STEP, Linear));
            path.push((start + HALF, vec2(-1.0, 0.0) * HALF_STEP, lifted));
            path.push((start + 1.5 * HALF, vec2(0.0, -0.7) * HALF_STEP, Linear));
            for (frame, angle) in [(0.0, -0.2), (2.5, 0.0), (HALF, 0.0), (HALF + 4.0, 0.45)] {
                tilt.push((start + frame, angle, Curve::EASE));
            }
        }
        path.push((landing + WALK_FRAMES, Vec2::X * HALF_STEP, Linear));
        tilt.push((landing + WALK_FRAMES, -0.2, Linear));
        walk = walk.translate(foot, path).rotate(foot, tilt);
    }
    flutter_scarf(walk, WALK_FRAMES, 0.05)
}

fn wave() -> Motion {
    let wave = Motion::new("wave", WAVE_FRAMES as usize, Timing::Rate(RATE.into()))
        .show("head", [(0, Some("happy"))])
        .translate("hip", oscillate([vec2(-2.0, -4.0), vec2(2.0, -2.0)], WAVE_FRAMES, 1, 0.0))
        .translate("near foot", [(0.0, vec2(-14.0, 0.0), Linear)])
        .translate("far foot", [(0.0, vec2(16.0, 0.0), Linear)])
        .rotate("torso", oscillate([-0.1, -0.03], WAVE_FRAMES, 1, 2.0))
        .rotate("head", oscillate([-0.16, 0.0], WAVE_FRAMES, 1, 5.0))
        .rotate("near arm", [(0.0, 0.35, Linear)])
        .rotate("near forearm", oscillate([-1.1, -1.0], WAVE_FRAMES, 1, 4.0))
        .rotate("far arm", oscillate([-1.85, -1.7], WAVE_FRAMES, 3, 0.0))
        .rotate("far forearm", oscillate([-1.05, -0.25], WAVE_FRAMES, 3, 1.0))
        .rotate("far hand", oscillate([-0.35, 0.35], WAVE_FRAMES, 3, 2.5));
    flutter_scarf(wave, WAVE_FRAMES, -0.35)
}
