//! The data of a motion: its keyframe tracks and its frame count, repeats and markers.

use std::time::Duration;

use glam::{Vec2, Vec4};

use super::keyframes::Keyframes;
use crate::anim::{Clip, Repeat, Timing};
use crate::error::Result;

/// A motion of a built skeleton.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct CompiledMotion {
    pub clip: Clip<usize>,
    pub clip_spec: ClipSpec,
    pub tracks: Tracks<usize>,
    /// The frame at which another motion takes over, and that motion.
    pub successor: Option<(usize, usize)>,
}

/// All that is needed to make a motion's clip, apart from its timing.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ClipSpec {
    pub frames: usize,
    pub repeat: Repeat,
    pub markers: Vec<(usize, String)>,
}

impl ClipSpec {
    pub fn clip(&self, timing: Timing) -> Result<Clip<usize>> {
        let mut clip = Clip::new(0..self.frames, timing)?;
        // A marker at the very end needs an extra frame of zero length.
        if self.markers.iter().any(|(frame, _)| *frame == self.frames) {
            let durations = clip.durations().iter().copied().chain([Duration::ZERO]).collect();
            clip = Clip::new(0..=self.frames, Timing::PerFrame(durations))?;
        }
        clip.with_repeat(self.repeat).with_markers(self.markers.iter().map(|(frame, name)| (*frame, name.as_str())))
    }
}

/// One for each vertex of a mesh.
type Offsets = Vec<Vec2>;

/// Keyframes, by the property that they animate. `N` identifies the target: a name, or an index once it is built.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tracks<N> {
    pub positions: Vec<(N, Keyframes<Vec2>)>,
    pub angles: Vec<(N, Keyframes<f32>)>,
    pub skews: Vec<(N, Keyframes<f32>)>,
    pub scales: Vec<(N, Keyframes<Vec2>)>,
    pub colors: Vec<(N, Keyframes<Vec4>)>,
    pub attachments: Vec<(N, Keyframes<Option<N>>)>,
    /// By slot and attachment. Once built, they are sorted for a binary search.
    pub deforms: Vec<((N, N), Keyframes<Offsets>)>,
    pub ik_weights: Vec<(N, Keyframes<f32>)>,
    pub ik_bends: Vec<(N, Keyframes<bool>)>,
    /// The draw order, as slots and their positions in it. Once built, every slot is listed, from back to front.
    pub draw_order: Option<Keyframes<Vec<(N, usize)>>>,
}
