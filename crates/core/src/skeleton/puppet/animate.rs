//! Creating a puppet, playing its motions, and reading or steering its bones.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use glam::{Affine2, Vec2};

use super::nested_events::Moment;
use super::playback::Playback;
use super::pose::{Passage, PoseReason};
use super::state::{AttachmentState, Puppet, SlotState};
use crate::anim::{Event, Events, Player};
use crate::error::{Result, notice_once};
use crate::geom::{Blend, Color};
use crate::skeleton::Skeleton;
use crate::skeleton::pose::LocalPose;

/// The limit on automatic motion changes in one advance. Without it, motions that follow each other in a cycle would
/// cost work in proportion to the elapsed time.
const MAX_SUCCESSORS: usize = 1024;

impl<F: Copy> Puppet<F> {
    /// A puppet at the start of the skeleton's first motion.
    pub fn new(skeleton: Skeleton<F>) -> Self {
        let latest = if skeleton.origin.is_stale() { skeleton.origin.latest() } else { None };
        Self::with_motion(latest.unwrap_or(skeleton), &None)
    }

    pub(super) fn with_motion(skeleton: Skeleton<F>, motion: &Option<String>) -> Self {
        let armature = &skeleton.armature;
        let motion = motion.as_deref().and_then(|name| armature.motion_names.find(name).ok()).unwrap_or(0);
        let mut puppet = Self {
            transform: Affine2::IDENTITY,
            color: Color::WHITE,
            flash: Color::TRANSPARENT,
            layer: 0,
            blend: Blend::Alpha,
            material: None,
            sort_key: None,
            playback: Playback::new(motion, armature.motions[motion].clip.clone()),
            chosen: motion,
            deferred: 0,
            events: Events::default(),
            local_pose: LocalPose::default(),
            scratch_pose: LocalPose::default(),
            bones: armature.rest_transforms.clone(),
            slots: skeleton.slots.iter().map(|slot| SlotState::new(&slot.attachments)).collect(),
            ik_overrides: vec![(Vec2::ZERO, 0.0); armature.rest.iks.len()],
            attached: Vec::new(),
            skeleton,
        };
        puppet.lead_nested(Duration::ZERO);
        puppet.update_pose(PoseReason::Edit);
        puppet
    }

    /// Advances by `elapsed`, as [`Player::advance`] does, and updates the pose.
    /// The events are those of the current motion, and not of one that is fading out.
    ///
    /// A DragonBones action can start another motion. If a marker came before it, this advance ends there, so that the marker
    /// is reported, and the rest of the time is added to the next advance.
    pub fn advance(&mut self, elapsed: Duration) -> Events {
        self.clear_nested_events();
        self.advance_by(elapsed.as_nanos() as i128, Passage::Played);
        self.events()
    }

    pub(super) fn advance_by(&mut self, nanos: i128, passage: Passage) {
        self.follow_sheet();
        let mut left = nanos + std::mem::take(&mut self.deferred);
        let mut switches = 0;
        let mut instant_switches = 0;
        while let Some((wait, successor)) = self.time_to_successor()
            && wait <= left
        {
            switches += 1;
            instant_switches = if wait == 0 { instant_switches + 1 } else { 0 };
            // More instant switches than there are motions means a cycle that takes no time.
            if instant_switches > self.skeleton.armature.motions.len() {
                break;
            }
            if switches > MAX_SUCCESSORS {
                notice_once!(
                    "a puppet stays in {:?}: the limit is {MAX_SUCCESSORS} motions in one advance",
                    self.motion()
                );
                break;
            }
            self.advance_motion(wait, passage);
            self.switch(successor, Duration::ZERO);
            left -= wait;
            // An advance reports the events of only one motion. Defer the remaining time, so these markers can be read.
            if self.events().any(|event| matches!(event, Event::Marker(_))) {
                self.deferred = left;
                return;
            }
        }
        self.advance_motion(left, passage);
    }

    /// The nanoseconds until another motion takes over, and that motion.
    #[inline]
    fn time_to_successor(&self) -> Option<(i128, usize)> {
        let (frame, successor) = self.skeleton.armature.motions[self.playback.motion].successor?;
        let player = self.player();
        if player.speed() <= 0.0 || player.is_paused() {
            return None;
        }
        let at: Duration = player.clip().durations().iter().take(frame).sum();
        let wait = at.checked_sub(player.time())?.as_nanos() as f64 / player.speed();
        Some((wait.ceil() as i128, successor))
    }

    fn advance_motion(&mut self, nanos: i128, passage: Passage) {
        let before = (passage == Passage::Played && self.may_have_nested()).then(|| Moment::of(&self.playback));
        let (events, moved) = self.playback.advance(nanos);
        self.events = events;
        if let Some(before) = before {
            self.play_passed_runs(before, moved);
        }
        self.update_pose(PoseReason::Advance(moved, passage));
    }

    /// Advances a nested puppet along with its parent, whose clock moved by `nanos`.
    pub(super) fn follow_parent(&mut self, nanos: i128, passage: Passage) {
        match self.playback.consume_overrun(nanos) {
            0 if nanos != 0 => {
                self.events = Events::default();
                self.update_pose(PoseReason::Advance((nanos as f64 * self.player().speed()) as i128, passage));
            }
            left => self.advance_by(left, passage),
        }
    }

    pub(super) fn rewind(&mut self) {
        if self.playback.motion != self.chosen {
            self.switch(self.chosen, Duration::ZERO);
        }
        self.deferred = 0;
        self.playback.player.restart();
        self.playback.sync_after_seek();
        self.update_pose(PoseReason::Jump);
    }

    /// The events of its own last advance. A keyframe ends a [`nested`](Self::nested) puppet's advance and begins
    /// another, so ask its parent for [`nested_events`](Self::nested_events).
    pub fn events(&self) -> Events {
        self.events.clone()
    }

    /// Like [`start`](Self::start), but if it is the current motion nothing changes, even if that has
    /// ended. So this may be called on every frame.
    ///
    /// # Errors
    /// If the skeleton has no such motion.
    pub fn play(&mut self, motion: &str, fade: Duration) -> Result<()> {
        if motion == self.motion() { Ok(()) } else { self.start(motion, fade) }
    }

    /// Starts a motion from its beginning, cross-fading to it over `fade`, which may be zero and does
    /// not depend on the speed. Attachments and the draw order change at once.
    ///
    /// # Errors
    /// If the skeleton has no such motion.
    pub fn start(&mut self, motion: &str, fade: Duration) -> Result<()> {
        self.follow_sheet();
        self.chosen = self.skeleton.armature.motion_names.find(motion)?;
        self.deferred = 0;
        self.switch(self.chosen, fade);
        Ok(())
    }

    fn switch(&mut self, motion: usize, fade: Duration) {
        self.playback.start(motion, self.skeleton.armature.motions[motion].clip.clone(), fade);
        self.lead_nested(fade);
        self.update_pose(PoseReason::Edit);
    }

    /// In each nested puppet that follows its parent, plays the motion with the same name as the current one.
    fn lead_nested(&mut self, fade: Duration) {
        let name = &self.skeleton.armature.motion_names.list()[self.playback.motion];
        let slots = self.slots.iter_mut().zip(self.skeleton.slots.iter());
        for (state, attachment) in slots.flat_map(|(state, slot)| state.states.iter_mut().zip(&slot.attachments)) {
            if let AttachmentState::Nested(puppet) = state
                && attachment.follows_parent
                && puppet.skeleton.has_motion(name)
            {
                puppet.play(name, fade).expect("it has the motion");
            }
        }
    }

    /// The name of the current motion.
    pub fn motion(&self) -> &str {
        &self.skeleton.armature.motion_names.list()[self.playback.motion]
    }

    /// The player of the current motion, whose frames are the numbers 0, 1, 2 and so on.
    pub fn player(&self) -> &Player<usize> {
        &self.playback.player
    }

    /// The player, to pause, seek, restart or set the speed. The pose is updated when the returned guard is dropped.
    /// If its [time](Player::time) has changed by then, any fade ends, and clips and nested skeletons
    /// seek to that time too.
    pub fn player_mut(&mut self) -> impl DerefMut<Target = Player<usize>> {
        PlayerGuard { time: self.player().time(), puppet: self }
    }

    /// Sets an IK constraint's target to a point in the world. `weight` blends from 0, which leaves the constraint
    /// to the motion, to 1. The target stays until the next call, so release it with a weight of 0 and any point.
    ///
    /// # Errors
    /// If the skeleton has no such constraint.
    pub fn reach(&mut self, ik: &str, point: Vec2, weight: f32) -> Result<()> {
        let reach = if weight > 0.0 && point.is_finite() { (point, weight.min(1.0)) } else { (Vec2::ZERO, 0.0) };
        let index = self.skeleton.armature.iks.find(ik)?;
        let previous = std::mem::replace(&mut self.ik_overrides[index], reach);
        if previous != reach {
            self.update_pose(PoseReason::Edit);
        }
        Ok(())
    }

    /// The transform from a bone's space to the world. Its `translation` is the bone's origin.
    ///
    /// # Errors
    /// If the skeleton has no such bone.
    pub fn bone(&self, name: &str) -> Result<Affine2> {
        Ok(self.transform * self.bones[self.skeleton.armature.bones.find(name)?])
    }

    /// The world position of a bone's tip, which is its [length](crate::rig::Bone::length) along its x axis.
    ///
    /// # Errors
    /// If the skeleton has no such bone.
    pub fn tip(&self, bone: &str) -> Result<Vec2> {
        let length = self.skeleton.armature.hierarchy.joints[self.skeleton.armature.bones.find(bone)?].length;
        Ok(self.bone(bone)?.transform_point2(Vec2::X * length))
    }

    /// The skeleton that it plays, including whatever has been [attached](Self::attach) to it.
    pub fn skeleton(&self) -> &Skeleton<F> {
        &self.skeleton
    }
}

/// Mutable access to a puppet's player, which updates the pose when it is dropped.
struct PlayerGuard<'a, F: Copy> {
    puppet: &'a mut Puppet<F>,
    /// The player's time when it was borrowed.
    time: Duration,
}

impl<F: Copy> Deref for PlayerGuard<'_, F> {
    type Target = Player<usize>;

    fn deref(&self) -> &Player<usize> {
        self.puppet.player()
    }
}

impl<F: Copy> DerefMut for PlayerGuard<'_, F> {
    fn deref_mut(&mut self) -> &mut Player<usize> {
        &mut self.puppet.playback.player
    }
}

impl<F: Copy> Drop for PlayerGuard<'_, F> {
    fn drop(&mut self) {
        if self.time() == self.time {
            return self.puppet.update_pose(PoseReason::Edit);
        }
        self.puppet.playback.sync_after_seek();
        self.puppet.update_pose(PoseReason::Jump);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::Timing;
    use crate::skeleton::builder::Rig;
    use crate::skeleton::motion::Motion;

    /// Three motions of ten frames of 10 ms, each of which hands over to the next at `frame`.
    fn circle(frame: usize) -> Puppet<usize> {
        let mut rig = Rig::new();
        for (name, next) in [("a", "b"), ("b", "c"), ("c", "a")] {
            rig = rig.motion(Motion::new(name, 10, Timing::Rate(100.0)).followed_by(frame, next));
        }
        Puppet::new(rig.build().unwrap())
    }

    #[test]
    fn one_long_step_passes_through_every_successor() {
        let mut puppet = circle(5);
        puppet.advance(Duration::from_millis(100 * 50 + 20));
        assert_eq!(puppet.motion(), "b");
        assert_eq!(puppet.player().time(), Duration::from_millis(20));
    }

    #[test]
    fn a_circle_that_takes_no_time_is_left() {
        let mut puppet = circle(0);
        puppet.advance(Duration::from_millis(20));
        assert_eq!(puppet.player().time(), Duration::from_millis(20));
    }
}
