//! Where the raccoon's parts are in each cell, measured from the pivot.

use super::{Action, Facing, HIT, STRIDE};
use crate::motion::{place, wave};
use glam::{Affine2, Vec2, vec2};

/// How many cells of the walk a foot stays on the ground for.
pub const STANCE: usize = 4;
/// Ground that runs into the picture looks this much shorter.
const FORESHORTENING: f32 = 0.3;
const HIPS: Vec2 = Vec2::new(0.0, -11.0);

/// `(hand x, hand y, sword's degrees clockwise from right, lean in degrees)`.
type Swing = (f32, f32, f32, f32);

#[rustfmt::skip]
const SWINGS: [[Swing; 6]; 3] = [
    [(-16.0, -21.0, -130.0, -4.0), (-21.0, -27.0, -114.0, -8.0), (-16.0, -14.0, 165.0, -3.0),
     (7.0, -8.0, 48.0, 5.0), (11.0, -13.0, 2.0, 8.0), (-9.0, -13.0, 172.0, 2.0)],
    [(15.0, -17.0, -5.0, 4.0), (16.0, -15.0, 30.0, 9.0), (18.0, -29.0, -45.0, 3.0),
     (-15.0, -33.0, -128.0, -4.0), (-16.0, -22.0, -172.0, -8.0), (13.0, -19.0, -50.0, -2.0)],
    [(-9.0, -20.0, -148.0, -5.0), (-16.0, -26.0, -128.0, -11.0), (20.0, -20.0, -32.0, 3.0),
     (17.0, -13.0, 30.0, 11.0), (11.0, -10.0, 62.0, 13.0), (7.0, -13.0, 5.0, 4.0)],
];

#[derive(Clone, Copy, Debug)]
pub struct Foot {
    /// Distance along the ground in the direction of travel.
    pub ahead: f32,
    pub lift: f32,
    /// Degrees, with the toe down positive.
    pub tilt: f32,
}

impl Foot {
    const fn planted(ahead: f32) -> Self {
        Self { ahead, lift: 0.0, tilt: 0.0 }
    }

    /// A foot that landed `age` cells ago.
    fn walking(age: usize) -> Self {
        const SWING: [(f32, f32, f32); 4] = [(-11.0, 2.5, 48.0), (-5.0, 4.5, 38.0), (3.0, 4.0, 0.0), (9.5, 3.0, -24.0)];
        let cells = Action::Walk.cells();
        match age % cells {
            age @ 0..STANCE => Self::planted(9.0 - STRIDE * age as f32 / cells as f32),
            age => {
                let (ahead, lift, tilt) = SWING[age - STANCE];
                Self { ahead, lift, tilt }
            }
        }
    }
}

pub struct Pose {
    pub facing: Facing,
    /// The foot on the sword's side comes first.
    pub feet: [Foot; 2],
    /// Carries the upright drawing of the upper body to its place.
    pub torso: Affine2,
    /// Like `torso`, but the head lags and stays more level.
    pub head: Affine2,
    pub sword_hand: Vec2,
    /// Degrees clockwise from pointing right.
    pub sword: f32,
    /// How far forward the free arm is swung, from -1 to 1.
    pub free_arm: f32,
    /// The phase of the wave that runs along the tail and the scarf.
    pub sway: f32,
    /// How far the scarf streams out, from 0 to 1.
    pub wind: f32,
    /// The cell of the attack, if this is one.
    pub attack: Option<usize>,
}

impl Pose {
    pub fn new(action: Action, facing: Facing, cell: usize) -> Self {
        let phase = cell as f32 / action.cells() as f32;
        let (sword_hand, sword) = match facing {
            Facing::Down => (vec2(-13.0, -15.0), -146.0),
            Facing::Up => (vec2(13.0, -16.0), -36.0),
            Facing::Right => (vec2(3.0, -14.5), -14.0),
        };
        let rest = Self {
            facing,
            feet: if facing == Facing::Right { [-3.0, 3.5] } else { [0.0; 2] }.map(Foot::planted),
            torso: Affine2::IDENTITY,
            head: Affine2::IDENTITY,
            sword_hand,
            sword,
            free_arm: 0.0,
            sway: phase,
            wind: 0.0,
            attack: None,
        };
        match action {
            Action::Idle => rest.breathing(phase),
            Action::Walk => rest.walking(cell, phase),
            Action::Attack => rest.attacking(cell),
        }
    }

    /// Where a step of `distance` straight ahead leads in the picture.
    pub fn forward(&self, distance: f32) -> Vec2 {
        match self.facing {
            Facing::Down => vec2(0.0, distance * FORESHORTENING),
            Facing::Up => vec2(0.0, -distance * FORESHORTENING),
            Facing::Right => vec2(distance, 0.0),
        }
    }

    /// Where a step towards the sword's side leads in the picture.
    pub fn sideways(&self, distance: f32) -> Vec2 {
        match self.facing {
            Facing::Down => vec2(-distance, 0.0),
            Facing::Up => vec2(distance, 0.0),
            Facing::Right => vec2(0.0, distance * 0.2),
        }
    }

    fn breathing(self, phase: f32) -> Self {
        let rise = vec2(0.0, -0.6 * wave(phase, 0.5));
        Self {
            torso: leaning(rise, 0.0),
            head: leaning(vec2(0.0, -0.9 * wave(phase, 0.58)), 0.0),
            sword_hand: self.sword_hand + rise,
            sword: self.sword + 2.0 * wave(phase, 0.7),
            ..self
        }
    }

    fn walking(self, cell: usize, phase: f32) -> Self {
        let bob = |lag: f32| vec2(0.0, -0.6 + 1.1 * wave(2.0 * phase, 0.1 + lag));
        let stride = wave(phase, 0.0);
        let lean = if self.facing == Facing::Right { 5.0 } else { self.sideways(3.0).x * wave(phase, 0.2) };
        Self {
            feet: [cell, cell + STANCE].map(Foot::walking),
            torso: leaning(bob(0.0), lean),
            head: leaning(bob(0.1), lean * 0.6),
            sword_hand: self.sword_hand + bob(0.0) + self.forward(-4.0 * stride),
            sword: self.sword + 8.0 * stride,
            free_arm: stride,
            wind: 0.8,
            ..self
        }
    }

    fn attacking(self, cell: usize) -> Self {
        let (x, y, sword, lean) = SWINGS[self.facing as usize][cell];
        let lunge = [-0.3, -0.6, 0.4, 1.0, 0.9, 0.3][cell];
        let crouch = [0.8, 1.2, -1.0, 1.2, 1.6, 0.5][cell];
        let shift = self.forward(3.5 * lunge) + vec2(0.0, crouch);
        let mut feet = self.feet;
        feet[1].ahead += 7.0 * lunge.max(0.0);
        feet[1].lift = if cell == HIT - 1 { 2.0 } else { 0.0 };
        Self {
            feet,
            torso: leaning(shift, lean),
            head: leaning(shift, lean * 0.7),
            sword_hand: vec2(x, y),
            sword,
            free_arm: -lunge,
            wind: lunge.max(0.0),
            attack: Some(cell),
            ..self
        }
    }
}

fn leaning(shift: Vec2, degrees: f32) -> Affine2 {
    place(HIPS + shift, degrees) * place(-HIPS, 0.0)
}
