//! One character: a skeleton, a playhead and the pose that they give.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use glam::{Affine2, Vec2};

use super::Skeleton;
use super::playback::Playback;
use super::pose::Settings;
use super::worn::{Cause, Moment, Worn};
use crate::anim::{Events, Player};
use crate::error::Result;
use crate::geom::Color;
use crate::id::{FrameId, MaterialId};

/// Plays a [`Skeleton`]: give it the time that has passed, and draw `&puppet`.
///
/// It keeps time with a [`Player`], so the pose is a function of time, and speed, repeats and
/// events are as they are there. Advancing and drawing allocate nothing.
///
/// ```no_run
/// use std::time::Duration;
/// use kineograph::glam::{Affine2, vec2};
/// use kineograph::{Atlas, Puppet};
///
/// let mut atlas = Atlas::new();
/// let mut hero = Puppet::new(atlas.add(kineograph::open("hero_ske.json")?)?.skeleton("hero")?);
/// hero.transform = Affine2::from_translation(vec2(400.0, 500.0));
/// hero.play("walk", Duration::from_millis(200))?;
/// hero.show("hand", Some("axe"))?;
/// for event in hero.advance(Duration::from_millis(16)) {
///     println!("{event:?}");
/// }
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puppet<F = FrameId> {
    /// From the skeleton to the world or, if it is nested, to its slot. A negative scale mirrors it.
    pub transform: Affine2,
    /// Multiplies the colour of every slot.
    pub color: Color,
    /// As [`Sprite::flash`](crate::Sprite::flash). This and the next two also hold for what is nested in it.
    pub flash: Color,
    /// As [`Sprite::layer`](crate::Sprite::layer). In a sort by y, the skeleton's origin counts.
    pub layer: i16,
    /// As [`Sprite::material`](crate::Sprite::material).
    pub material: Option<MaterialId>,
    pub(super) skeleton: Skeleton<F>,
    pub(super) playback: Playback,
    pub(super) events: Events,
    pub(super) settings: Settings,
    /// Those of a motion that is fading out.
    spare: Settings,
    pub(super) bones: Vec<Affine2>,
    pub(super) slots: Vec<Worn<F>>,
    /// A point and its weight for each constraint.
    reaches: Vec<(Vec2, f32)>,
}

impl<F: Copy> Puppet<F> {
    /// A puppet at the start of the skeleton's first motion.
    pub fn new(skeleton: Skeleton<F>) -> Self {
        Self::starting(skeleton, &None)
    }

    pub(super) fn starting(skeleton: Skeleton<F>, motion: &Option<String>) -> Self {
        let armature = &skeleton.armature;
        let motion = motion.as_deref().and_then(|name| armature.motion_names.find(name).ok()).unwrap_or(0);
        let mut puppet = Self {
            transform: Affine2::IDENTITY,
            color: Color::WHITE,
            flash: Color::TRANSPARENT,
            layer: 0,
            material: None,
            playback: Playback::new(motion, armature.motions[motion].clip.clone()),
            events: Events::default(),
            settings: Settings::default(),
            spare: Settings::default(),
            bones: armature.rest_places.clone(),
            slots: skeleton.slots.iter().map(|slot| Worn::new(&slot.attachments)).collect(),
            reaches: vec![(Vec2::ZERO, 0.0); armature.rest.pulls.len()],
            skeleton,
        };
        puppet.pose(Cause::Edit);
        puppet
    }

    /// Moves on by `elapsed`, as [`Player::advance`] does, and takes the pose of that moment.
    /// The events are those of the current motion, and not of one that is fading out.
    pub fn advance(&mut self, elapsed: Duration) -> Events {
        self.advance_by(elapsed.as_nanos() as i128);
        self.events()
    }

    pub(super) fn advance_by(&mut self, nanos: i128) {
        let moved;
        (self.events, moved) = self.playback.advance(nanos);
        self.pose(Cause::Advance(moved));
    }

    pub(super) fn follow_parent(&mut self, nanos: i128) {
        match self.playback.wait_out(nanos) {
            0 if nanos != 0 => {
                self.events = Events::default();
                self.pose(Cause::Advance((nanos as f64 * self.player().speed()) as i128));
            }
            left => self.advance_by(left),
        }
    }

    pub(super) fn rewind(&mut self) {
        self.playback.player.restart();
        self.playback.jumped();
        self.pose(Cause::Jump);
    }

    /// The events of the last advance again. This is how a [`nested`](Self::nested) puppet's are read,
    /// which are those since it last appeared or started again.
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
    /// not depend on the speed. Attachments and their order change at once.
    ///
    /// # Errors
    /// If the skeleton has no such motion.
    pub fn start(&mut self, motion: &str, fade: Duration) -> Result<()> {
        let motion = self.skeleton.armature.motion_names.find(motion)?;
        self.playback.start(motion, self.skeleton.armature.motions[motion].clip.clone(), fade);
        self.pose(Cause::Edit);
        Ok(())
    }

    /// The name of the current motion.
    pub fn motion(&self) -> &str {
        &self.skeleton.armature.motion_names.list()[self.playback.motion]
    }

    /// The player of the current motion, whose frames are their own numbers.
    pub fn player(&self) -> &Player<usize> {
        &self.playback.player
    }

    /// The same, to pause it, seek, restart or set the speed. The pose follows when this is dropped.
    /// If its [time](Player::time) has changed by then, any fade ends, and clips and nested skeletons
    /// go to that time too.
    pub fn player_mut(&mut self) -> impl DerefMut<Target = Player<usize>> {
        Controls { time: self.player().time(), puppet: self }
    }

    /// Pulls a constraint towards a point of the world, by a weight from 0, which leaves it to the
    /// motion, to 1. It holds until the next call, so let go with a weight of 0 and any point.
    ///
    /// # Errors
    /// If the skeleton has no such constraint.
    pub fn reach(&mut self, ik: &str, point: Vec2, weight: f32) -> Result<()> {
        let reach = if weight > 0.0 && point.is_finite() { (point, weight.min(1.0)) } else { (Vec2::ZERO, 0.0) };
        if std::mem::replace(&mut self.reaches[self.skeleton.armature.iks.find(ik)?], reach) != reach {
            self.pose(Cause::Edit);
        }
        Ok(())
    }

    /// The map from a bone's space to the world. Its `translation` is where the bone begins.
    ///
    /// # Errors
    /// If the skeleton has no such bone.
    pub fn bone(&self, name: &str) -> Result<Affine2> {
        Ok(self.transform * self.bones[self.skeleton.armature.bones.find(name)?])
    }

    /// Where a bone ends in the world, a [length](crate::rig::Bone::length) along it.
    ///
    /// # Errors
    /// If the skeleton has no such bone.
    pub fn tip(&self, bone: &str) -> Result<Vec2> {
        let length = self.skeleton.armature.hierarchy.joints[self.skeleton.armature.bones.find(bone)?].length;
        Ok(self.bone(bone)?.transform_point2(Vec2::X * length))
    }

    /// The skeleton that it plays, with what has been [attached](Self::attach) to it.
    pub fn skeleton(&self) -> &Skeleton<F> {
        &self.skeleton
    }

    pub(super) fn pose(&mut self, cause: Cause) {
        let Self { skeleton: Skeleton { armature, slots: fitted }, playback, settings, spare, bones, slots, .. } = self;
        let (tracks, frame) = (&armature.motions[playback.motion].tracks, playback.player.playhead().0);
        settings.sample(&armature.rest, tracks, frame);
        if playback.is_fading() {
            let mut total = 0.0;
            for (index, (motion, frame, share)) in playback.shares().enumerate() {
                total += share;
                if index > 0 && total > 0.0 {
                    spare.sample(&armature.rest, &armature.motions[motion].tracks, frame);
                    settings.mix(spare, share / total);
                }
            }
        }
        let reach = |index: usize| match self.reaches[index] {
            (point, weight) if weight > 0.0 => Some((self.transform.inverse().transform_point2(point), weight)),
            none => Some(none),
        };
        armature.hierarchy.place(settings, reach, bones);

        slots.iter_mut().zip(fitted.iter()).for_each(|(worn, slot)| worn.keyed = (slot.shown, None));
        for (slot, keys) in &tracks.attachments {
            let index = keys.index_at(frame);
            let since = if index == 0 { 0 } else { keys.0[index].0 as usize };
            slots[*slot].keyed = (keys.0[index].1, (keys.0.len() > 1).then_some(since));
        }
        let moment = Moment { armature, playback, bones, cause };
        for (index, (worn, slot)) in slots.iter_mut().zip(fitted.iter()).enumerate() {
            worn.update(index, &slot.attachments, &moment);
        }
    }
}

/// A puppet's player, lent out.
struct Controls<'a, F: Copy> {
    puppet: &'a mut Puppet<F>,
    /// Where the player was.
    time: Duration,
}

impl<F: Copy> Deref for Controls<'_, F> {
    type Target = Player<usize>;

    fn deref(&self) -> &Player<usize> {
        self.puppet.player()
    }
}

impl<F: Copy> DerefMut for Controls<'_, F> {
    fn deref_mut(&mut self) -> &mut Player<usize> {
        &mut self.puppet.playback.player
    }
}

impl<F: Copy> Drop for Controls<'_, F> {
    fn drop(&mut self) {
        if self.time() == self.time {
            return self.puppet.pose(Cause::Edit);
        }
        self.puppet.playback.jumped();
        self.puppet.pose(Cause::Jump);
    }
}
