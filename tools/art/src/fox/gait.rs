//! The skeleton of a rotary gallop.
//!
//! The paws land in the order near hind, far hind, far fore, near fore. The fox is airborne twice
//! a stride: stretched out after the hind paws push, and gathered after the forepaws do.

use super::{GROUND, STRIDE};
use crate::draw::Spine;
use crate::motion::{hang, place, reach, tween, wave};
use glam::{Affine2, Vec2, Vec4, vec2, vec4};

/// The part of a stride that each paw spends on the ground.
pub const STANCE: f32 = 0.22;
/// From the ball of the foot to the sole.
pub const PAW_RADIUS: f32 = 8.0;
/// From hip to shoulder, in the straight drawing of the torso.
const BACK: f32 = 140.0;
const GATHERED: f32 = 0.92;

pub struct Torso {
    spine: Spine,
    stretch: f32,
}

impl Torso {
    pub fn at(phase: f32) -> Self {
        let gather = wave(phase, GATHERED);
        let bounce = 4.0 * wave(2.0 * phase, 2.0 * 0.40);
        let hip = vec2(246.0 + 9.0 * gather, 202.0 + 11.0 * wave(phase, 0.10) - bounce);
        let pitch = 1.0 + 9.5 * wave(phase, 0.69);
        let arch = 9.0 + 20.0 * gather;
        let stretch = 1.0 - 0.06 * gather;
        let spine = Spine::new(hip, BACK * stretch, |t| pitch + arch * wave(t * 0.5, 0.5));
        Self { spine, stretch }
    }

    /// Where a point of the straight drawing lands. The hip is that drawing's origin.
    pub fn bend(&self, point: Vec2) -> Vec2 {
        let extra = point.x.clamp(0.0, BACK) * (self.stretch - 1.0);
        self.spine.bend(point + Vec2::X * extra)
    }
}

/// The neck absorbs most of the shoulders' motion, which keeps the gaze steady.
pub fn head(phase: f32) -> Affine2 {
    let at = vec2(452.0 + 4.0 * wave(phase, 0.50), 150.0 + 13.0 * wave(phase, 0.76));
    place(at, 3.0 + 4.0 * wave(phase, 0.86)) * Affine2::from_scale(Vec2::splat(1.1))
}

/// What a pair of legs has in common. Angles are [`hang`] angles, from the top bone to the toes.
struct Build {
    bones: [f32; 4],
    /// 1 for a knee, which points forwards, and -1 for an elbow.
    side: f32,
    /// The angle of the third bone at the start, middle and end of the stance.
    roll: [f32; 3],
    /// Angles in the air, by time since the paw landed.
    swing: [(f32, Vec4); 5],
}

const HIND: Build = Build {
    bones: [52.0, 52.0, 36.0, 11.0],
    side: 1.0,
    roll: [48.0, 28.0, -28.0],
    swing: [
        (0.34, vec4(-42.0, -76.0, -58.0, -44.0)),
        (0.49, vec4(-42.0, -90.0, -70.0, -78.0)),
        (0.64, vec4(-4.0, -82.0, -44.0, -56.0)),
        (0.78, vec4(48.0, -56.0, 26.0, 22.0)),
        (0.90, vec4(72.0, -24.0, 58.0, 84.0)),
    ],
};

const FORE: Build = Build {
    bones: [42.0, 52.0, 22.0, 10.0],
    side: -1.0,
    roll: [42.0, 22.0, -34.0],
    swing: [
        (0.33, vec4(-58.0, -34.0, -84.0, -84.0)),
        (0.47, vec4(-42.0, 18.0, -80.0, -112.0)),
        (0.61, vec4(4.0, 70.0, -24.0, -50.0)),
        (0.75, vec4(50.0, 90.0, 62.0, 56.0)),
        (0.88, vec4(48.0, 68.0, 72.0, 94.0)),
    ],
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leg {
    NearHind,
    FarHind,
    FarFore,
    NearFore,
}

impl Leg {
    pub const ALL: [Self; 4] = [Self::NearHind, Self::FarHind, Self::FarFore, Self::NearFore];

    pub fn is_hind(self) -> bool {
        matches!(self, Self::NearHind | Self::FarHind)
    }

    /// The phase and the x at which the paw lands.
    pub fn landing(self) -> (f32, f32) {
        match self {
            Self::NearHind => (0.0, 304.0),
            Self::FarHind => (0.08, 312.0),
            Self::FarFore => (0.49, 424.0),
            Self::NearFore => (0.58, 430.0),
        }
    }

    /// Hip or shoulder, knee or elbow, hock or wrist, ball of the foot, and toe.
    pub fn joints(self, phase: f32) -> [Vec2; 5] {
        let time = (phase - self.landing().0).rem_euclid(1.0);
        let angles = if time <= STANCE { self.planted(time) } else { self.swinging(time) };
        let mut joints = [self.root(time); 5];
        for (i, length) in self.build().bones.into_iter().enumerate() {
            joints[i + 1] = joints[i] + hang(angles[i]) * length;
        }
        joints
    }

    fn build(self) -> &'static Build {
        if self.is_hind() { &HIND } else { &FORE }
    }

    fn root(self, time: f32) -> Vec2 {
        // A shoulder blade has no socket, so it slides along the ribs with the leg.
        let shoulder = vec2(BACK - 6.0 + 7.0 * wave(time, 0.88), 14.0);
        let root = if self.is_hind() { vec2(2.0, 2.0) } else { shoulder };
        Torso::at(time + self.landing().0).bend(root)
    }

    /// Solved from the paw upwards, so that it cannot slide.
    fn planted(self, time: f32) -> Vec4 {
        let Build { bones, side, roll, .. } = *self.build();
        let ball = vec2(self.landing().1 - STRIDE * time, GROUND - PAW_RADIUS);
        let t = time / STANCE * 2.0 - 1.0;
        let roll = roll[1] + t * (roll[2] - roll[0]) / 2.0 + t * t * ((roll[0] + roll[2]) / 2.0 - roll[1]);
        let ankle = ball - hang(roll) * bones[2];
        let (upper, lower) = reach(ankle - self.root(time), bones[0], bones[1], side);
        vec4(upper, lower, roll, 90.0)
    }

    fn swinging(self, time: f32) -> Vec4 {
        let planted = |time: f32, lap: f32| (time + lap, self.planted(time));
        let mut keys = vec![planted(STANCE - 0.05, 0.0), planted(STANCE, 0.0)];
        keys.extend(self.build().swing);
        keys.extend([planted(0.0, 1.0), planted(0.05, 1.0)]);
        tween(&keys, time)
    }
}
