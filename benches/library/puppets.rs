//! A thousand skeletons of 30 bones, each bone with an image and keyframes.

use std::hint::black_box;
use std::time::Duration;

use kineograph::glam::{Affine2, Vec2, vec2};
use kineograph::rig::{Attachment, Bone, Curve, Ik, Motion, Rig, Slot};
use kineograph::{Atlas, Batch, Camera, FrameId, Grid, Puppet, Result, Screen, Skeleton, Sprite, Timing};

const STEP: Duration = Duration::from_nanos(16_666_667);
const BONES: usize = 30;
const PUPPETS: u32 = 1000;

/// Limbs of five bones. Every bone rotates along Bézier curves, every second one moves and every fifth
/// is scaled, and two limbs end in an IK constraint.
fn skeleton(frames: &[FrameId]) -> Result<Skeleton> {
    let mut rig = Rig::new();
    let mut motions = ["walk", "run"].map(|name| Motion::new(name, 32, Timing::Rate(24.0)));
    for index in 0..BONES {
        let name = index.to_string();
        let parent = if index % 5 == 0 { 0 } else { index - 1 };
        let bone = Bone::new(&name).at(vec2(12.0, 1.0)).angle(0.3 * index as f32).length(12.0);
        let image = Attachment::frame(frames[index % frames.len()]).center(Vec2::splat(32.0));
        rig = rig.bone(if index == 0 { bone } else { bone.parent(&parent.to_string()) });
        rig = rig.slot(Slot::new(&name, &name).attach("part", image));
        let keys = || (0..=8).map(|key| (4.0 * key as f32, ((key % 8 * 3 + index) as f32).sin()));
        motions = motions.map(|mut motion| {
            if index % 2 == 0 {
                motion = motion.translate(&name, keys().map(|(at, by)| (at, Vec2::splat(by), Curve::Linear)));
            }
            if index % 5 == 0 {
                motion = motion.scale(&name, keys().map(|(at, by)| (at, vec2(1.0 + by / 9.0, 1.0), Curve::Linear)));
            }
            motion.rotate(&name, keys().map(|(at, by)| (at, by / 2.0, Curve::EASE)))
        });
    }
    let rig = rig.ik(Ik::two_bones("left", "24").target("3")).ik(Ik::two_bones("right", "29").target("8"));
    let [walk, run] = motions;
    rig.motion(walk).motion(run).build()
}

pub fn run() -> Result<()> {
    let mut atlas = Atlas::new();
    let frames = atlas.add(kineograph::open("assets/critters/bird.png")?.cut(Grid::new(64, 64))?)?.frames().to_vec();
    let skeleton = skeleton(&frames)?;
    let crowd = |fade: Duration| {
        let puppet = |index: u32| {
            let mut puppet = Puppet::new(skeleton.clone());
            puppet.transform = Affine2::from_translation(vec2(index as f32, (index * 37 % 720) as f32));
            puppet.play("run", fade)?;
            puppet.advance(STEP * index / 7);
            Ok(puppet)
        };
        let mut puppets = (0..PUPPETS).map(puppet).collect::<Result<Vec<_>>>()?;
        let mut atlas = Atlas::new();
        let mut batch = Batch::new();
        Ok::<_, kineograph::Error>(move || {
            let mut painter = batch.begin(&mut atlas, Screen::new(1280, 720), &Camera::default());
            for puppet in &mut puppets {
                puppet.advance(STEP);
                painter.draw(&*puppet);
            }
            drop(painter);
            black_box(&batch);
        })
    };
    let mut playing = crowd(Duration::ZERO)?;
    let mut fading = crowd(Duration::from_secs(60))?;
    let mut batch = Batch::new();
    let mut sprites = || {
        let sprite = |index: usize| Sprite::new(frames[index % frames.len()]).angle(index as f32 % 6.0 + 0.1);
        let count = PUPPETS as usize * BONES;
        batch.begin(&mut atlas, Screen::new(1280, 720), &Camera::default()).extend((0..count).map(sprite));
        black_box(&batch);
    };
    crate::compare(
        &format!("{PUPPETS} skeletons of {BONES} bones"),
        &mut [
            ("as many turned sprites", &mut sprites),
            ("pose and draw", &mut playing),
            ("the same, all cross-fading", &mut fading),
        ],
    );
    Ok(())
}
