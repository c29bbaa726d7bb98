//! One animation of a skeleton: keyframes for its bones, slots and constraints.

use glam::Vec2;

use super::curve::Curve;
use super::data::CompiledSlot;
use super::keyframes::Keyframes;
use super::names::{Names, with_context};
use super::tracks::{ClipSpec, CompiledMotion, Tracks};
use crate::anim::{Repeat, Timing};
use crate::error::{Result, require};
use crate::geom::Color;

/// One animation of a skeleton.
///
/// It has frames, as a [`Clip`](crate::Clip) does, but the pose is interpolated between them. A keyframe is a
/// frame number, a value and the curve to the next keyframe. The first value applies before the first keyframe,
/// and the last value after the last. A motion of 24 frames runs from 0 to 24, so a loop repeats its first
/// keyframe at 24. Keyframes with a curve may be at fractional frames, and outside that range, which is how one
/// part is made to lag behind another.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "Animation")]
pub struct Motion {
    pub(super) name: String,
    clip_spec: ClipSpec,
    timing: Timing,
    tracks: Tracks<String>,
    successor: Option<(usize, String)>,
}

/// The names that a motion can refer to.
#[derive(Clone, Copy)]
pub(super) struct PartNames<'a> {
    pub bones: &'a Names,
    pub slots: &'a Names,
    pub iks: &'a Names,
    pub motions: &'a Names,
}

fn curved_keys<T, U>(keys: impl IntoIterator<Item = (f32, T, Curve)>, convert: impl Fn(T) -> U) -> Keyframes<U> {
    Keyframes::new(keys.into_iter().map(|(frame, value, curve)| (frame, convert(value), curve)))
}

fn stepped_keys<T, U>(steps: impl IntoIterator<Item = (usize, T)>, convert: impl Fn(T) -> U) -> Keyframes<U> {
    curved_keys(steps.into_iter().map(|(frame, value)| (frame as f32, value, Curve::Step)), convert)
}

impl Motion {
    /// A motion that is `frames` long, has no keyframes yet, and loops forever.
    pub fn new(name: &str, frames: usize, timing: Timing) -> Self {
        let clip_spec = ClipSpec { frames, repeat: Repeat::Forever, markers: Vec::new() };
        Self { name: name.to_owned(), clip_spec, timing, tracks: Tracks::default(), successor: None }
    }

    /// How many times it plays.
    pub fn repeat(mut self, repeat: Repeat) -> Self {
        self.clip_spec.repeat = repeat;
        self
    }

    /// Adds a marker to a frame. If `frame` is the number of frames, the marker is at the very end.
    pub fn marker(mut self, frame: usize, name: &str) -> Self {
        self.clip_spec.markers.push((frame, name.to_owned()));
        self
    }

    /// Starts another motion when this frame is reached, if the skeleton has one of that name.
    #[doc(hidden)]
    pub fn followed_by(self, frame: usize, motion: &str) -> Self {
        Self { successor: Some((frame, motion.to_owned())), ..self }
    }

    /// Moves a bone from its rest position, in its parent's space.
    pub fn translate(mut self, bone: &str, offsets: impl IntoIterator<Item = (f32, Vec2, Curve)>) -> Self {
        self.tracks.positions.push((bone.to_owned(), Keyframes::new(offsets)));
        self
    }

    /// Rotates a bone from its rest angle. Angles are not wrapped, so it can make several turns between keyframes.
    pub fn rotate(mut self, bone: &str, angles: impl IntoIterator<Item = (f32, f32, Curve)>) -> Self {
        self.tracks.angles.push((bone.to_owned(), Keyframes::new(angles)));
        self
    }

    /// Skews a bone, by rotating only its y axis.
    pub fn skew(mut self, bone: &str, angles: impl IntoIterator<Item = (f32, f32, Curve)>) -> Self {
        self.tracks.skews.push((bone.to_owned(), Keyframes::new(angles)));
        self
    }

    /// Multiplies a bone's rest scale.
    pub fn scale(mut self, bone: &str, factors: impl IntoIterator<Item = (f32, Vec2, Curve)>) -> Self {
        self.tracks.scales.push((bone.to_owned(), Keyframes::new(factors)));
        self
    }

    /// Tints a slot, replacing its colour in the rest pose.
    pub fn color(mut self, slot: &str, colors: impl IntoIterator<Item = (f32, Color, Curve)>) -> Self {
        self.tracks.colors.push((slot.to_owned(), curved_keys(colors, Color::channels)));
        self
    }

    /// Shows an attachment of a slot, or nothing, from each of these frames on. If there are several
    /// keyframes, a clip or a nested skeleton restarts at each.
    pub fn show<'a>(mut self, slot: &str, attachments: impl IntoIterator<Item = (usize, Option<&'a str>)>) -> Self {
        self.tracks.attachments.push((slot.to_owned(), stepped_keys(attachments, |name| name.map(str::to_owned))));
        self
    }

    /// Offsets the vertices of a mesh, before the bones move it. Vertices past the end of a list are not offset.
    #[doc(alias = "ffd")]
    pub fn deform(
        mut self,
        slot: &str,
        attachment: &str,
        offsets: impl IntoIterator<Item = (f32, Vec<Vec2>, Curve)>,
    ) -> Self {
        self.tracks.deforms.push(((slot.to_owned(), attachment.to_owned()), Keyframes::new(offsets)));
        self
    }

    /// Changes the draw order from each of these frames on. Each listed slot gets a position, from 0 at the back.
    /// The other slots keep their relative order.
    #[doc(alias = "draw_order")]
    pub fn reorder<'a, P>(mut self, positions: impl IntoIterator<Item = (usize, P)>) -> Self
    where
        P: IntoIterator<Item = (&'a str, usize)>,
    {
        let owned = |positions: P| positions.into_iter().map(|(slot, position)| (slot.to_owned(), position)).collect();
        self.tracks.draw_order = Some(stepped_keys(positions, owned));
        self
    }

    /// Changes the [weight](crate::rig::Ik::weight) of a constraint.
    pub fn ik_weight(mut self, ik: &str, weights: impl IntoIterator<Item = (f32, f32, Curve)>) -> Self {
        self.tracks.ik_weights.push((ik.to_owned(), Keyframes::new(weights)));
        self
    }

    /// Changes [which way](crate::rig::Ik::clockwise) a constraint bends, from each of these frames on.
    pub fn ik_clockwise(mut self, ik: &str, ways: impl IntoIterator<Item = (usize, bool)>) -> Self {
        self.tracks.ik_bends.push((ik.to_owned(), stepped_keys(ways, |clockwise| clockwise)));
        self
    }

    /// How many properties it animates.
    pub(super) fn track_count(&self) -> usize {
        let Tracks { positions, angles, skews, scales, colors, attachments, deforms, ik_weights, ik_bends, .. } =
            &self.tracks;
        let bone_tracks = positions.len() + angles.len() + skews.len() + scales.len();
        bone_tracks + colors.len() + attachments.len() + deforms.len() + ik_weights.len() + ik_bends.len()
    }

    pub(super) fn compile<F>(&self, names: PartNames<'_>, built_slots: &[CompiledSlot<F>]) -> Result<CompiledMotion> {
        let PartNames { bones, slots, iks, motions } = names;
        let named = &self.tracks;
        let mut tracks = Tracks {
            positions: resolve_names("bone", bones, &named.positions)?,
            angles: resolve_names("bone", bones, &named.angles)?,
            skews: resolve_names("bone", bones, &named.skews)?,
            scales: resolve_names("bone", bones, &named.scales)?,
            colors: resolve_names("slot", slots, &named.colors)?,
            ik_weights: resolve_names("constraint", iks, &named.ik_weights)?,
            ik_bends: resolve_names("constraint", iks, &named.ik_bends)?,
            ..Tracks::default()
        };
        for (slot, keys) in resolve_names("slot", slots, &named.attachments)? {
            let keys = keys.try_map(|name| name.as_deref().map(|name| built_slots[slot].names.find(name)).transpose());
            tracks.attachments.push((slot, with_context("slot", &slots.list()[slot], keys)?));
        }
        for ((name, attachment), keys) in &named.deforms {
            let slot = slots.find(name)?;
            with_context("slot", name, keys.check())?;
            let attachment = with_context("slot", name, built_slots[slot].names.find(attachment))?;
            tracks.deforms.push(((slot, attachment), keys.clone()));
        }
        tracks.deforms.sort_by_key(|(mesh, _)| *mesh);
        if let Some(keys) = &named.draw_order {
            keys.check()?;
            tracks.draw_order = Some(keys.try_map(|positions| full_draw_order(slots, positions))?);
        }
        let clip = self.clip_spec.clip(self.timing.clone())?;
        let successor = self.successor.as_ref().and_then(|(frame, name)| Some((*frame, motions.find(name).ok()?)));
        Ok(CompiledMotion { clip, clip_spec: self.clip_spec.clone(), tracks, successor })
    }
}

fn resolve_names<T: Clone>(
    kind: &str,
    names: &Names,
    tracks: &[(String, Keyframes<T>)],
) -> Result<Vec<(usize, Keyframes<T>)>> {
    let resolve = |(name, keys): &(String, Keyframes<T>)| {
        with_context(kind, name, keys.check())?;
        Ok((names.find(name)?, keys.clone()))
    };
    tracks.iter().map(resolve).collect()
}

fn full_draw_order(slots: &Names, positions: &[(String, usize)]) -> Result<Vec<(usize, usize)>> {
    let count = slots.list().len();
    let mut order = vec![None; count];
    let mut moved = vec![false; count];
    for (name, position) in positions {
        let slot = slots.find(name)?;
        require!(*position < count, "the slot {name:?} is drawn at place {position}, but those are 0 to {}", count - 1);
        require!(order[*position].is_none(), "two slots are drawn at place {position}");
        require!(!moved[slot], "the slot {name:?} is drawn at two places");
        order[*position] = Some(slot);
        moved[slot] = true;
    }
    // The slots that were not moved fill the free positions, in their own order.
    let mut others = (0..count).filter(|&slot| !moved[slot]);
    Ok(order.into_iter().filter_map(|slot| slot.or_else(|| others.next())).zip(0..).collect())
}
