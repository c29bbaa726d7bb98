//! Bringing a puppet's bones and slots up to date with its playback.

use glam::{Affine2, Vec2};

use super::playback::Playback;
use super::state::{AttachmentState, Puppet, SlotState};
use crate::anim::Events;
use crate::geom::Mesh;
use crate::skeleton::data::{Armature, CompiledAttachment, Content, Skeleton};

impl<F: Copy> AttachmentState<F> {
    fn new(attachment: &CompiledAttachment<F>) -> Self {
        match &attachment.content {
            Content::Frame(frame) => Self::Frame(*frame),
            Content::Clip(clip) => Self::Frame(clip.frames()[0]),
            Content::Mesh(_, mesh) => Self::Mesh(Mesh::clone(mesh)),
            Content::Skeleton(skeleton, motion) => {
                Self::Nested(Box::new(Puppet::with_motion(skeleton.clone(), motion)))
            }
        }
    }
}

/// Why a puppet's pose is being updated.
#[derive(Clone, Copy)]
pub(super) enum PoseReason {
    /// Its clock moved by this many nanoseconds.
    Advance(i128, Passage),
    /// Its player was moved by a seek or a restart, so clips and nested puppets have to seek too.
    Jump,
    /// Something other than the time changed.
    Edit,
}

/// Whether the events of nested puppets count, in the time that is passed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Passage {
    Played,
    /// The time is passed only to arrive at a pose.
    Skipped,
}

/// What a slot needs from its puppet in order to update.
struct SlotContext<'a> {
    armature: &'a Armature,
    playback: &'a Playback,
    bones: &'a [Affine2],
    reason: PoseReason,
}

impl<F: Copy> Puppet<F> {
    /// Samples and blends the motions, computes the bone transforms, and updates every slot.
    pub(super) fn update_pose(&mut self, reason: PoseReason) {
        let Self {
            skeleton: Skeleton { armature, slots: slot_data, .. },
            playback,
            local_pose,
            scratch_pose,
            bones,
            slots,
            ..
        } = self;
        let tracks = &armature.motions[playback.motion].tracks;
        let frame = playback.player.playhead().0;
        local_pose.sample(&armature.rest, tracks, frame);
        if playback.is_fading() {
            let mut total = 0.0;
            for (index, (motion, frame, weight)) in playback.weighted_motions().enumerate() {
                total += weight;
                if index > 0 && total > 0.0 {
                    scratch_pose.sample(&armature.rest, &armature.motions[motion].tracks, frame);
                    local_pose.blend(scratch_pose, weight / total);
                }
            }
        }
        let ik_override = |index: usize| match self.ik_overrides[index] {
            (point, weight) if weight > 0.0 => Some((self.transform.inverse().transform_point2(point), weight)),
            unused => Some(unused),
        };
        armature.hierarchy.compute_transforms(local_pose, ik_override, bones);

        for (state, slot) in slots.iter_mut().zip(slot_data.iter()) {
            state.keyed = slot.shown;
            state.keyed_at = None;
        }
        for (slot, keys) in &tracks.attachments {
            let index = keys.index_at(frame);
            let since = if index == 0 { 0 } else { keys.0[index].0 as usize };
            let state = &mut slots[*slot];
            state.keyed = keys.0[index].1;
            state.keyed_at = (keys.0.len() > 1).then_some(since);
        }
        let context = SlotContext { armature, playback, bones, reason };
        for (index, (state, slot)) in slots.iter_mut().zip(slot_data.iter()).enumerate() {
            state.update(index, &slot.attachments, &context);
        }
    }
}

impl<F: Copy> SlotState<F> {
    pub fn new(attachments: &[CompiledAttachment<F>]) -> Self {
        let is_plain = attachments.iter().all(|attachment| matches!(attachment.content, Content::Frame(_)));
        let states = if is_plain { Vec::new() } else { attachments.iter().map(AttachmentState::new).collect() };
        Self { shown: None, keyed: None, keyed_at: None, forced: None, appeared_at: 0, states, events: Vec::new() }
    }

    /// Creates the state for the attachment at `index`, which is new or replaces one.
    pub fn reset_attachment(&mut self, attachments: &[CompiledAttachment<F>], index: usize) {
        self.states.extend(attachments.iter().skip(self.states.len()).map(AttachmentState::new));
        self.states[index] = AttachmentState::new(&attachments[index]);
        if self.shown == Some(index) {
            self.shown = None;
        }
    }

    #[inline]
    fn update(&mut self, slot: usize, attachments: &[CompiledAttachment<F>], context: &SlotContext<'_>) {
        let before = self.shown;
        self.shown = self.forced.unwrap_or(self.keyed);
        if let Some(index) = self.shown
            && !self.states.is_empty()
        {
            self.animate(slot, index, &attachments[index], before != self.shown, context);
        }
    }

    fn animate(
        &mut self,
        slot: usize,
        index: usize,
        attachment: &CompiledAttachment<F>,
        is_new: bool,
        context: &SlotContext<'_>,
    ) {
        let clock = context.playback.clock;
        let keyed_at = if self.forced.is_none() { self.keyed_at } else { None };
        let appeared_at = match (keyed_at, context.reason) {
            (Some(frame), _) => context.playback.clock_at(frame),
            (None, PoseReason::Jump) => 0,
            (None, _) if is_new => clock,
            (None, _) => self.appeared_at,
        };
        let restarts = self.appeared_at != appeared_at || is_new;
        self.appeared_at = appeared_at;
        let age = clock.wrapping_sub(appeared_at);
        match (&mut self.states[index], &attachment.content, context.reason) {
            (AttachmentState::Frame(frame), Content::Clip(clip), _) => *frame = clip.frame_at_nanos(age),
            (AttachmentState::Mesh(posed), Content::Mesh(_, mesh), _) => {
                posed.positions_mut().copy_from_slice(mesh.positions());
                deform(posed.positions_mut(), slot, index, context);
                if let Some(skin) = &attachment.skin {
                    skin.apply(context.bones, posed.positions_mut());
                }
            }
            (AttachmentState::Nested(puppet), _, reason) if restarts || matches!(reason, PoseReason::Jump) => {
                puppet.rewind();
                // If there is no time to catch up on, the first frame's events are left for the next advance.
                if age != 0 || matches!(reason, PoseReason::Advance(..)) {
                    // `play_passed_runs` has collected the events of this time.
                    puppet.advance_by(age, Passage::Skipped);
                }
                // After a seek or a step backwards, the nested puppet has not really played through those frames.
                if !matches!(reason, PoseReason::Advance(0.., _)) {
                    puppet.events = Events::default();
                }
            }
            (AttachmentState::Nested(puppet), _, PoseReason::Advance(nanos, passage)) => {
                puppet.follow_parent(nanos, passage);
                if passage == Passage::Played {
                    self.events.push(puppet.events());
                }
            }
            _ => {}
        }
    }
}

/// Adds each motion's vertex offsets for one mesh attachment, times the motion's blend weight.
fn deform(points: &mut [Vec2], slot: usize, attachment: usize, context: &SlotContext<'_>) {
    for (motion, frame, weight) in context.playback.weighted_motions() {
        let tracks = &context.armature.motions[motion].tracks.deforms;
        let Ok(track) = tracks.binary_search_by_key(&(slot, attachment), |(mesh, _)| *mesh) else { continue };
        let (from, to, factor) = tracks[track].1.segment_at(frame);
        for (offsets, scale) in [(from, weight * (1.0 - factor)), (to, weight * factor)] {
            for (point, offset) in points.iter_mut().zip(offsets) {
                *point += offset * scale;
            }
        }
    }
}
