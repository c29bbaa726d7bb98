//! The player's character: a puppet that is built in code.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use kineograph::glam::{Affine2, Vec2, vec2};
use kineograph::rig::{Attachment, Bone, Curve, Ik, Motion, Rig, Slot};
use kineograph::{
    Color, Draw, Events, Input, Key, Painter, Puppet, Repeat, Result, Shape, SheetHandle, Skeleton, Timing,
};

use super::{RANGE, meadow};

/// In units a second.
const SPEED: f32 = 80.0;
const FADE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Stick,
    Net,
}

impl Tool {
    /// The name of its attachment.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stick => "stick",
            Self::Net => "net",
        }
    }
}

pub struct Keeper {
    pub puppet: Puppet,
    feet: Vec2,
    /// 1 to the right, and -1 to the left.
    facing: f32,
    tool: Tool,
}

impl Keeper {
    pub fn new(props: &SheetHandle, feet: Vec2) -> Result<Self> {
        let mut puppet = Puppet::new(skeleton(props)?);
        puppet.transform = Affine2::from_translation(feet);
        Ok(Self { puppet, feet, facing: 1.0, tool: Tool::Stick })
    }

    pub fn feet(&self) -> Vec2 {
        self.feet
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// Answers the keys, and points the tool at `prey` if that is in range.
    pub fn update(&mut self, input: &Input, dt: Duration, prey: Option<Vec2>) -> Result<Events> {
        if input.pressed(Key::Tab) {
            self.tool = if self.tool == Tool::Stick { Tool::Net } else { Tool::Stick };
            self.puppet.show("tool", Some(self.tool.name()))?;
        }

        let axis = |less, more| f32::from(input.held(more)) - f32::from(input.held(less));
        let heading = vec2(axis(Key::Left, Key::Right), axis(Key::Up, Key::Down)).normalize_or_zero();
        self.feet = (self.feet + heading * SPEED * dt.as_secs_f32()).clamp(Vec2::ZERO, meadow::SIZE);
        if heading.x != 0.0 {
            self.facing = heading.x.signum();
        }
        self.puppet.transform = Affine2::from_scale_angle_translation(vec2(self.facing, 1.0), 0.0, self.feet);

        let mid_swing = self.puppet.motion() == "swing" && !self.puppet.player().is_finished();
        let swinging = mid_swing || input.pressed(Key::Space);
        let gait = if heading == Vec2::ZERO { "idle" } else { "walk" };
        self.puppet.play(if swinging { "swing" } else { gait }, FADE)?;
        // `play` leaves the current motion alone, even one that has just ended.
        if swinging && self.puppet.player().is_finished() {
            self.puppet.player_mut().restart();
        }

        // A swing needs the arm for itself.
        match prey.filter(|prey| !swinging && prey.distance(self.feet) < RANGE) {
            Some(prey) => self.puppet.reach("aim", prey, 1.0)?,
            None => self.puppet.reach("aim", self.feet, 0.0)?,
        }
        Ok(self.puppet.advance(dt))
    }
}

impl Draw for &Keeper {
    fn draw(self, painter: &mut Painter) {
        painter.draw(Shape::circle(self.feet, RANGE).stroke(1.0).color(Color::WHITE.with_alpha(0.3)).layer(-1));
        painter.draw(&self.puppet);
    }
}

/// Keys that are spread evenly over `frames`, and eased.
fn eased<const N: usize>(frames: f32, angles: [f32; N]) -> [(f32, f32, Curve); N] {
    std::array::from_fn(|index| (frames * index as f32 / (N - 1) as f32, angles[index], Curve::EASE))
}

fn skeleton(props: &SheetHandle) -> Result<Skeleton> {
    // `grip` is the point of the picture that lies on the bone, as a fraction of its size.
    let part = |name, grip: Vec2| props.frame(name).map(|frame| Attachment::frame(frame).center(frame.size() * grip));
    let limb = |name| part(name, vec2(0.0, 0.5));
    let upright = |name| part(name, vec2(0.5, 1.0));
    let rate = || Timing::Rate(20.0);

    let idle = Motion::new("idle", 40, rate()).rotate("head", eased(40.0, [0.0, 0.15, 0.0]));
    let walk = Motion::new("walk", 10, rate())
        .rotate("left leg", eased(10.0, [0.6, -0.6, 0.6]))
        .rotate("right leg", eased(10.0, [-0.6, 0.6, -0.6]))
        .marker(0, "step")
        .marker(5, "step");
    let swing = Motion::new("swing", 6, rate())
        .rotate("upper arm", eased(6.0, [0.0, -2.0, 0.6, 0.0]))
        .marker(4, "hit")
        .repeat(Repeat::ONCE);

    Rig::new()
        .bone(Bone::new("hip").at(vec2(0.0, -10.0)))
        .bone(Bone::new("left leg").parent("hip").at(vec2(-3.0, 0.0)).angle(FRAC_PI_2))
        .bone(Bone::new("right leg").parent("hip").at(vec2(3.0, 0.0)).angle(FRAC_PI_2))
        .bone(Bone::new("head").parent("hip").at(vec2(0.0, -15.0)))
        .bone(Bone::new("upper arm").parent("hip").at(vec2(0.0, -12.0)).angle(0.9).length(8.0))
        .bone(Bone::new("forearm").parent("upper arm").at(vec2(8.0, 0.0)).angle(-1.2).length(8.0))
        .bone(Bone::new("hand").parent("forearm").at(vec2(8.0, 0.0)))
        .slot(Slot::new("left leg", "left leg").attach("leg", limb("leg")?))
        .slot(Slot::new("right leg", "right leg").attach("leg", limb("leg")?))
        .slot(Slot::new("coat", "hip").attach("coat", upright("coat")?))
        .slot(Slot::new("head", "head").attach("head", upright("head")?))
        .slot(Slot::new("tool", "hand").attach("stick", limb("stick")?).attach("net", limb("net")?))
        .slot(Slot::new("upper arm", "upper arm").attach("arm", limb("arm")?))
        .slot(Slot::new("forearm", "forearm").attach("arm", limb("arm")?))
        .ik(Ik::two_bones("aim", "forearm").clockwise(false))
        .motion(idle)
        .motion(walk)
        .motion(swing)
        .build()
}
