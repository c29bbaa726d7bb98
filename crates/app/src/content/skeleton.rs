//! One motion of a skeleton, as the viewer and `export` show it.

use std::time::Duration;

use kineograph::glam::{Affine2, Vec2};
use kineograph::{Player, Puppet, Rect, Repeat, Result, SheetHandle};

use super::animation::MotionName;

#[derive(Clone)]
pub struct PosedSkeleton {
    pub name: MotionName,
    pub puppet: Puppet,
    /// The bounding box of the whole motion, in the skeleton's space, rounded out to whole pixels.
    pub bounds: Rect,
}

impl PosedSkeleton {
    /// Finds the bounds by sampling two poses a frame, up to `max_poses`.
    pub fn new(sheet: &SheetHandle, name: &MotionName, max_poses: usize) -> Result<Self> {
        let mut puppet = Puppet::new(sheet.skeleton(&name.skeleton)?);
        puppet.play(&name.motion, Duration::ZERO)?;
        let mut probe = puppet.clone();
        let once = puppet.player().clip().clone().with_repeat(Repeat::ONCE);
        let poses = (2 * once.frames().len()).min(max_poses) as u32;
        probe.player_mut().start(once.clone());
        let pose_bounds = (0..=poses).filter_map(|pose| {
            probe.player_mut().seek(once.length() / poses * pose);
            probe.bounds()
        });
        let union =
            pose_bounds.reduce(|union, next| Rect { min: union.min.min(next.min), max: union.max.max(next.max) });
        let bounds =
            union.map_or(Rect::new(0.0, 0.0, 1.0, 1.0), |union| Rect { min: union.min.floor(), max: union.max.ceil() });
        Ok(Self { name: name.clone(), puppet, bounds })
    }

    /// Takes the pose at `player`'s time. Nested skeletons and clips advance by `elapsed`, unless that time has jumped.
    pub fn follow(&mut self, player: &Player<usize>, elapsed: Duration) {
        self.puppet.advance(elapsed);
        // An action may have started another motion, but the timeline shows just this one.
        self.puppet.play(&self.name.motion, Duration::ZERO).expect("it has played the motion");
        self.puppet.player_mut().clone_from(player);
    }

    /// Puts the top-left corner of its bounds at `corner`.
    pub fn place(&mut self, corner: Vec2, zoom: f32) {
        self.puppet.transform = Affine2::from_scale_angle_translation(Vec2::splat(zoom), 0.0, corner)
            * Affine2::from_translation(-self.bounds.min);
    }
}
