//! One animation of a skeleton: keys for its bones, slots and constraints.

use std::time::Duration;

use glam::{Vec2, Vec4};

use super::curve::Curve;
use super::keys::Keys;
use super::names::{Names, within};
use super::slot::FittedSlot;
use crate::anim::{Clip, Repeat, Timing};
use crate::error::{Result, require};
use crate::geom::Color;

/// One animation of a skeleton.
///
/// It has frames, as a [`Clip`] does, but the pose goes on changing within each. A key is a frame, a
/// value and the curve on to the next key; the first and last values hold before and after. A motion
/// of 24 frames runs from 0 to 24, so a loop has its first key again at 24. Keys with a curve may lie
/// between frames, and outside that range, which is how one part is made to lag behind another.
#[derive(Clone, Debug)]
#[must_use]
pub struct Motion {
    pub(super) name: String,
    schedule: Schedule,
    timing: Timing,
    tracks: Tracks<String>,
}

/// What becomes a clip, given a timing.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Schedule {
    frames: usize,
    repeat: Repeat,
    markers: Vec<(usize, String)>,
}

/// One for each vertex of a mesh.
type Offsets = Vec<Vec2>;

/// Keys by what they change, which `N` names.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tracks<N> {
    pub positions: Vec<(N, Keys<Vec2>)>,
    pub angles: Vec<(N, Keys<f32>)>,
    pub skews: Vec<(N, Keys<f32>)>,
    pub scales: Vec<(N, Keys<Vec2>)>,
    pub colors: Vec<(N, Keys<Vec4>)>,
    pub attachments: Vec<(N, Keys<Option<N>>)>,
    /// By slot and attachment, and in order of those once they are numbers.
    pub deforms: Vec<((N, N), Keys<Offsets>)>,
    pub ik_weights: Vec<(N, Keys<f32>)>,
    pub ik_bends: Vec<(N, Keys<bool>)>,
    /// Slots and their places. Once they are numbers, every slot is listed, from the back.
    pub order: Option<Keys<Vec<(N, usize)>>>,
}

fn keys<T, U>(keys: impl IntoIterator<Item = (f32, T, Curve)>, exchange: impl Fn(T) -> U) -> Keys<U> {
    Keys::new(keys.into_iter().map(|(frame, value, curve)| (frame, exchange(value), curve)))
}

fn steps<T, U>(steps: impl IntoIterator<Item = (usize, T)>, exchange: impl Fn(T) -> U) -> Keys<U> {
    keys(steps.into_iter().map(|(frame, value)| (frame as f32, value, Curve::Step)), exchange)
}

impl Motion {
    /// A motion of so many frames that changes nothing, and repeats forever.
    pub fn new(name: &str, frames: usize, timing: Timing) -> Self {
        let schedule = Schedule { frames, repeat: Repeat::Forever, markers: Vec::new() };
        Self { name: name.to_owned(), schedule, timing, tracks: Tracks::default() }
    }

    /// How many passes it makes.
    pub fn repeat(mut self, repeat: Repeat) -> Self {
        self.schedule.repeat = repeat;
        self
    }

    /// Adds a marker to a frame, or to the very end.
    pub fn marker(mut self, frame: usize, name: &str) -> Self {
        self.schedule.markers.push((frame, name.to_owned()));
        self
    }

    /// Moves a bone from its place at rest, in its parent's space.
    pub fn translate(mut self, bone: &str, offsets: impl IntoIterator<Item = (f32, Vec2, Curve)>) -> Self {
        self.tracks.positions.push((bone.to_owned(), Keys::new(offsets)));
        self
    }

    /// Turns a bone from its angle at rest. It turns just as far as the keys say, even many times round.
    pub fn rotate(mut self, bone: &str, angles: impl IntoIterator<Item = (f32, f32, Curve)>) -> Self {
        self.tracks.angles.push((bone.to_owned(), Keys::new(angles)));
        self
    }

    /// Turns a bone's y axis alone.
    pub fn skew(mut self, bone: &str, angles: impl IntoIterator<Item = (f32, f32, Curve)>) -> Self {
        self.tracks.skews.push((bone.to_owned(), Keys::new(angles)));
        self
    }

    /// Multiplies a bone's scale at rest.
    pub fn scale(mut self, bone: &str, factors: impl IntoIterator<Item = (f32, Vec2, Curve)>) -> Self {
        self.tracks.scales.push((bone.to_owned(), Keys::new(factors)));
        self
    }

    /// Tints a slot, in place of its colour at rest.
    pub fn color(mut self, slot: &str, colors: impl IntoIterator<Item = (f32, Color, Curve)>) -> Self {
        self.tracks.colors.push((slot.to_owned(), keys(colors, Color::channels)));
        self
    }

    /// Shows an attachment of a slot, or nothing, from each of these frames on. If there are several,
    /// a clip or a nested skeleton starts again at each.
    pub fn show<'a>(mut self, slot: &str, attachments: impl IntoIterator<Item = (usize, Option<&'a str>)>) -> Self {
        self.tracks.attachments.push((slot.to_owned(), steps(attachments, |name| name.map(str::to_owned))));
        self
    }

    /// Moves the vertices of a mesh, before its bones do. A list that ends early leaves the rest in place.
    pub fn deform(
        mut self,
        slot: &str,
        attachment: &str,
        offsets: impl IntoIterator<Item = (f32, Vec<Vec2>, Curve)>,
    ) -> Self {
        self.tracks.deforms.push(((slot.to_owned(), attachment.to_owned()), Keys::new(offsets)));
        self
    }

    /// From each of these frames on, draws some slots at other places, counted from 0 at the back.
    /// The rest keep their order.
    pub fn reorder<'a, P>(mut self, places: impl IntoIterator<Item = (usize, P)>) -> Self
    where
        P: IntoIterator<Item = (&'a str, usize)>,
    {
        let owned = |places: P| places.into_iter().map(|(slot, place)| (slot.to_owned(), place)).collect();
        self.tracks.order = Some(steps(places, owned));
        self
    }

    /// Changes the [weight](crate::rig::Ik::weight) of a constraint.
    pub fn ik_weight(mut self, ik: &str, weights: impl IntoIterator<Item = (f32, f32, Curve)>) -> Self {
        self.tracks.ik_weights.push((ik.to_owned(), Keys::new(weights)));
        self
    }

    /// Changes [which way](crate::rig::Ik::clockwise) a constraint bends, from each of these frames on.
    pub fn ik_clockwise(mut self, ik: &str, ways: impl IntoIterator<Item = (usize, bool)>) -> Self {
        self.tracks.ik_bends.push((ik.to_owned(), steps(ways, |way| way)));
        self
    }

    /// How many properties it has keys for.
    pub(super) fn tracks(&self) -> usize {
        let Tracks { positions, angles, skews, scales, colors, attachments, deforms, ik_weights, ik_bends, .. } =
            &self.tracks;
        let of_bones = positions.len() + angles.len() + skews.len() + scales.len();
        of_bones + colors.len() + attachments.len() + deforms.len() + ik_weights.len() + ik_bends.len()
    }

    pub(super) fn fit<F>(&self, [bones, slots, iks]: [&Names; 3], fitted: &[FittedSlot<F>]) -> Result<FittedMotion> {
        let named = &self.tracks;
        let mut tracks = Tracks {
            positions: numbered("bone", bones, &named.positions)?,
            angles: numbered("bone", bones, &named.angles)?,
            skews: numbered("bone", bones, &named.skews)?,
            scales: numbered("bone", bones, &named.scales)?,
            colors: numbered("slot", slots, &named.colors)?,
            ik_weights: numbered("constraint", iks, &named.ik_weights)?,
            ik_bends: numbered("constraint", iks, &named.ik_bends)?,
            ..Tracks::default()
        };
        for (slot, keys) in numbered("slot", slots, &named.attachments)? {
            let keys = keys.try_map(|name| name.as_deref().map(|name| fitted[slot].names.find(name)).transpose());
            tracks.attachments.push((slot, within("slot", &slots.list()[slot], keys)?));
        }
        for ((name, attachment), keys) in &named.deforms {
            let slot = slots.find(name)?;
            let attachment = within("slot", name, keys.check().and_then(|()| fitted[slot].names.find(attachment)))?;
            tracks.deforms.push(((slot, attachment), keys.clone()));
        }
        tracks.deforms.sort_by_key(|(mesh, _)| *mesh);
        if let Some(keys) = &named.order {
            keys.check()?;
            tracks.order = Some(keys.try_map(|places| whole_order(slots, places))?);
        }
        let clip = self.schedule.clip(self.timing.clone())?;
        Ok(FittedMotion { clip, schedule: self.schedule.clone(), tracks })
    }
}

fn numbered<T: Clone>(kind: &str, names: &Names, tracks: &[(String, Keys<T>)]) -> Result<Vec<(usize, Keys<T>)>> {
    let number = |(name, keys): &(String, Keys<T>)| {
        within(kind, name, keys.check())?;
        Ok((names.find(name)?, keys.clone()))
    };
    tracks.iter().map(number).collect()
}

fn whole_order(slots: &Names, places: &[(String, usize)]) -> Result<Vec<(usize, usize)>> {
    let count = slots.list().len();
    let (mut order, mut moved) = (vec![None; count], vec![false; count]);
    for (name, place) in places {
        let slot = slots.find(name)?;
        require!(*place < count, "the slot {name:?} is drawn at place {place}, but those are 0 to {}", count - 1);
        require!(order[*place].is_none(), "two slots are drawn at place {place}");
        require!(!moved[slot], "the slot {name:?} is drawn at two places");
        (order[*place], moved[slot]) = (Some(slot), true);
    }
    let mut others = (0..count).filter(|&slot| !moved[slot]);
    Ok(order.into_iter().filter_map(|slot| slot.or_else(|| others.next())).zip(0..).collect())
}

impl Schedule {
    pub fn clip(&self, timing: Timing) -> Result<Clip<usize>> {
        let mut clip = Clip::new(0..self.frames, timing)?;
        if self.markers.iter().any(|(frame, _)| *frame == self.frames) {
            let durations = clip.durations().iter().copied().chain([Duration::ZERO]).collect();
            clip = Clip::new(0..=self.frames, Timing::PerFrame(durations))?;
        }
        clip.with_repeat(self.repeat).with_markers(self.markers.iter().map(|(frame, name)| (*frame, name.as_str())))
    }
}

/// A motion of a skeleton.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct FittedMotion {
    pub clip: Clip<usize>,
    pub schedule: Schedule,
    pub tracks: Tracks<usize>,
}
