//! What a puppet's slots show at one moment.

use glam::{Affine2, Vec2};

use super::Puppet;
use super::attachment::{Fitted, Look};
use super::playback::Playback;
use super::shared::Armature;
use crate::anim::Events;
use crate::geom::Mesh;

/// One slot of a puppet.
#[derive(Clone, Debug)]
pub(super) struct Worn<F> {
    pub shown: Option<usize>,
    /// What the motion asks for, and from which frame if it has several keys.
    pub keyed: (Option<usize>, Option<usize>),
    /// What is shown whatever the motion says.
    pub pinned: Option<Option<usize>>,
    /// The puppet's clock when the attachment appeared.
    appeared: i128,
    /// One for each attachment, or none if they are all plain frames.
    states: Vec<State<F>>,
}

/// What changes of an attachment. Each is made once, so that showing it allocates nothing.
#[derive(Clone, Debug)]
enum State<F> {
    Frame(F),
    Mesh(Mesh),
    Nested(Box<Puppet<F>>),
}

impl<F: Copy> State<F> {
    fn new(attachment: &Fitted<F>) -> Self {
        match &attachment.look {
            Look::Frame(frame) => Self::Frame(*frame),
            Look::Clip(clip) => Self::Frame(clip.frames()[0]),
            Look::Mesh(_, mesh) => Self::Mesh(Mesh::clone(mesh)),
            Look::Skeleton(skeleton, motion) => Self::Nested(Box::new(Puppet::starting(skeleton.clone(), motion))),
        }
    }
}

/// Why a puppet is posed.
#[derive(Clone, Copy)]
pub(super) enum Cause {
    /// Its clock moved by so many nanoseconds.
    Advance(i128),
    /// Its clock was set, so all that it shows has to catch up.
    Jump,
    /// Something other than the time changed.
    Edit,
}

/// All that a slot needs to know of its puppet.
pub(super) struct Moment<'a> {
    pub armature: &'a Armature,
    pub playback: &'a Playback,
    pub bones: &'a [Affine2],
    pub cause: Cause,
}

/// Something to draw.
pub(crate) enum Piece<'a, F> {
    /// With whether its pivot applies.
    Frame(F, bool),
    Mesh(F, &'a Mesh),
    Nested(&'a Puppet<F>),
}

impl<F: Copy> Worn<F> {
    pub fn new(attachments: &[Fitted<F>]) -> Self {
        let is_plain = attachments.iter().all(|attachment| matches!(attachment.look, Look::Frame(_)));
        let states = if is_plain { Vec::new() } else { attachments.iter().map(State::new).collect() };
        Self { shown: None, keyed: (None, None), pinned: None, appeared: 0, states }
    }

    /// Takes in the attachment at `index`, which is new or replaces one.
    pub fn refit(&mut self, attachments: &[Fitted<F>], index: usize) {
        self.states.extend(attachments.iter().skip(self.states.len()).map(State::new));
        self.states[index] = State::new(&attachments[index]);
        self.shown.take_if(|shown| *shown == index);
    }

    #[inline]
    pub fn update(&mut self, slot: usize, attachments: &[Fitted<F>], moment: &Moment<'_>) {
        let before = std::mem::replace(&mut self.shown, self.pinned.unwrap_or(self.keyed.0));
        if let Some(index) = self.shown.filter(|_| !self.states.is_empty()) {
            self.animate((slot, index), &attachments[index], before != self.shown, moment);
        }
    }

    fn animate(&mut self, place: (usize, usize), attachment: &Fitted<F>, is_new: bool, moment: &Moment<'_>) {
        let clock = moment.playback.clock;
        let appeared = match (self.keyed.1.filter(|_| self.pinned.is_none()), moment.cause) {
            (Some(frame), _) => moment.playback.clock_at(frame),
            (None, Cause::Jump) => 0,
            (None, _) if is_new => clock,
            (None, _) => self.appeared,
        };
        let starts_again = std::mem::replace(&mut self.appeared, appeared) != appeared || is_new;
        let age = clock.wrapping_sub(appeared);
        match (&mut self.states[place.1], &attachment.look, moment.cause) {
            (State::Frame(frame), Look::Clip(clip), _) => *frame = clip.frame_at_nanos(age),
            (State::Mesh(posed), Look::Mesh(_, mesh), _) => {
                posed.positions_mut().copy_from_slice(mesh.positions());
                deform(posed.positions_mut(), place, moment);
                attachment.skin.iter().for_each(|skin| skin.apply(moment.bones, posed.positions_mut()));
            }
            (State::Nested(puppet), _, cause) if starts_again || matches!(cause, Cause::Jump) => {
                puppet.rewind();
                // With no time to make up, its first frame's events are left for the next advance.
                if age != 0 || matches!(cause, Cause::Advance(_)) {
                    puppet.advance_by(age);
                }
                // Only going forwards has it really passed all that lies before.
                if !matches!(cause, Cause::Advance(0..)) {
                    puppet.events = Events::default();
                }
            }
            (State::Nested(puppet), _, Cause::Advance(nanos)) => puppet.follow_parent(nanos),
            _ => {}
        }
    }

    /// What it shows, and the map from that to the space of `bone`'s skeleton.
    #[inline(always)]
    pub fn piece<'a>(&'a self, attachments: &[Fitted<F>], bone: Affine2) -> Option<(Piece<'a, F>, Affine2)> {
        let attachment = &attachments[self.shown?];
        let piece = match (&attachment.look, self.states.get(self.shown?)) {
            (Look::Frame(frame), _) | (_, Some(State::Frame(frame))) => Piece::Frame(*frame, !attachment.has_center),
            (Look::Mesh(frame, _), Some(State::Mesh(posed))) if attachment.skin.is_some() => {
                return Some((Piece::Mesh(*frame, posed), Affine2::IDENTITY));
            }
            (Look::Mesh(frame, _), Some(State::Mesh(posed))) => Piece::Mesh(*frame, posed),
            (_, Some(State::Nested(puppet))) => Piece::Nested(puppet),
            _ => return None,
        };
        Some((piece, bone * attachment.transform))
    }

    pub fn nested(&self) -> Option<&Puppet<F>> {
        if let State::Nested(puppet) = self.states.get(self.shown?)? { Some(puppet) } else { None }
    }

    pub fn nested_mut(&mut self) -> Option<&mut Puppet<F>> {
        if let State::Nested(puppet) = self.states.get_mut(self.shown?)? { Some(puppet) } else { None }
    }
}

/// Adds each motion's share of the offsets for the mesh at `place`.
fn deform(points: &mut [Vec2], place: (usize, usize), moment: &Moment<'_>) {
    for (motion, frame, share) in moment.playback.shares() {
        let tracks = &moment.armature.motions[motion].tracks.deforms;
        let Ok(track) = tracks.binary_search_by_key(&place, |(mesh, _)| *mesh) else { continue };
        let (from, to, along) = tracks[track].1.around(frame);
        for (offsets, weight) in [(from, share * (1.0 - along)), (to, share * along)] {
            points.iter_mut().zip(offsets).for_each(|(point, offset)| *point += offset * weight);
        }
    }
}
