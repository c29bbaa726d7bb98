//! One motion of a skeleton, as the viewer and `export` show it.

use std::time::Duration;

use kineograph::glam::{Affine2, Vec2};
use kineograph::{Color, Painter, Player, Puppet, Rect, Repeat, Result, Shape, SheetHandle};

use crate::catalogue::MotionName;

const BONE: Color = Color::hex(0x5cd6ff);

#[derive(Clone)]
pub struct Figure {
    pub name: MotionName,
    pub puppet: Puppet,
    /// Whole pixels of the skeleton that hold it all through the motion.
    pub bounds: Rect,
}

impl Figure {
    /// Its bounds are found from two poses a frame, or from `most_poses` if those are fewer.
    pub fn new(sheet: &SheetHandle, name: &MotionName, most_poses: usize) -> Result<Self> {
        let mut puppet = Puppet::new(sheet.skeleton(&name.skeleton)?);
        puppet.play(&name.motion, Duration::ZERO)?;
        let (mut scout, pass) = (puppet.clone(), puppet.player().clip().clone().with_repeat(Repeat::ONCE));
        let poses = (2 * pass.frames().len()).min(most_poses) as u32;
        scout.player_mut().start(pass.clone());
        let each = (0..=poses).filter_map(|pose| {
            scout.player_mut().seek(pass.length() / poses * pose);
            scout.bounds()
        });
        let all = each.reduce(|all, next| Rect { min: all.min.min(next.min), max: all.max.max(next.max) });
        let bounds =
            all.map_or(Rect::new(0.0, 0.0, 1.0, 1.0), |all| Rect { min: all.min.floor(), max: all.max.ceil() });
        Ok(Self { name: name.clone(), puppet, bounds })
    }

    /// Takes the pose at another player's place. What is nested runs on for `elapsed`, unless that has jumped.
    pub fn follow(&mut self, player: &Player<usize>, elapsed: Duration) {
        self.puppet.advance(elapsed);
        self.puppet.player_mut().clone_from(player);
    }

    /// Puts the top-left corner of its bounds at `corner`.
    pub fn place(&mut self, corner: Vec2, zoom: f32) {
        self.puppet.transform = Affine2::from_scale_angle_translation(Vec2::splat(zoom), 0.0, corner)
            * Affine2::from_translation(-self.bounds.min);
    }
}

pub fn draw_bones(painter: &mut Painter<'_>, puppet: &Puppet) {
    for (color, width) in [(Color::BLACK, 4.5), (BONE, 2.0)] {
        for bone in puppet.skeleton().bones() {
            let (Ok(place), Ok(tip)) = (puppet.bone(bone), puppet.tip(bone)) else { continue };
            painter.draw(Shape::line(place.translation, tip, width).color(color));
            painter.draw(Shape::circle(place.translation, 2.5 + width / 2.0).color(color));
        }
    }
}
