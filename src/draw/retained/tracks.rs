//! The clips of a retained layer, in the form that the vertex shader searches.
//!
//! Times are fractions of a clip's cycle, in units of 1 / 2^32. The CPU converts the clock to those units once a frame for
//! each track, so the shader needs no 64-bit time, and adding a phase wraps by overflowing.

use std::collections::HashMap;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2};

use super::animation::Loop;
use crate::anim::{Clip, Player, Repeat};
use crate::draw::sprite::{Anchoring, AnchoringKey, Sprite};
use crate::error::{Result, require};
use crate::geom::Rect;
use crate::id::FrameId;
use crate::reload::Replacements;

/// A track at one moment. Twin: `TrackClock` in `shaders/sprite/retained.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TrackClock {
    pub now: u32,
    pub first_step: u32,
    pub step_count: u32,
    padding: u32,
}

/// One frame of a clip's cycle. Twin: `TrackStep` in `shaders/sprite/retained.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TrackStep {
    /// With `offset`, the transform from this frame's pixels to the space that the sprite's record transforms.
    pub scale: Vec2,
    pub offset: Vec2,
    pub start: u32,
    pub serial: u32,
    padding: [u32; 2],
}

/// What a list of steps depends on: the clip, by its identity, and the sprite's anchor and flips.
type StepsKey = (usize, AnchoringKey);

/// What all the sprites with one clip, anchoring and speed share.
#[derive(Debug)]
struct Track {
    key: (StepsKey, u64),
    /// The clip that was given. Keeping it keeps its identity unique.
    given: Clip,
    /// That clip as its sheet had it when the track was last brought up to date.
    latest: Clip,
    /// At time zero, with the current ids of the frames.
    player: Player,
    anchoring: Anchoring,
    /// The bounds of all its frames.
    bounds: Rect,
    mipmaps: bool,
    users: usize,
    first_step: u32,
    step_count: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Tracks {
    list: Vec<Option<Track>>,
    free_indices: Vec<u32>,
    by_key: HashMap<(StepsKey, u64), u32>,
    steps: Vec<TrackStep>,
    /// Increases whenever `steps` is rebuilt.
    revision: u64,
    steps_are_stale: bool,
}

/// The fraction of its cycle that `time` is at. It is rounded up and the steps' starts are rounded down, so a time
/// exactly at a start shows that step.
fn fraction(time: Duration, cycle: Duration) -> u32 {
    ((time.as_nanos() % cycle.as_nanos()) << 32).div_ceil(cycle.as_nanos()) as u32
}

impl Track {
    /// Takes the clip's timing and frames as they are now.
    fn update(&mut self, replacements: &Replacements) {
        self.latest = self.given.clone().latest();
        let clip = self.latest.map(|frame| replacements.current(frame)).with_repeat(Repeat::Forever);
        let area = |&frame: &FrameId| self.anchoring.sprite(frame).world_rect(Rect::at(Vec2::ZERO, frame.size()));
        self.bounds = clip.frames().iter().map(area).reduce(Rect::union).unwrap_or_default();
        self.mipmaps = clip.frames().iter().any(|frame| frame.has_mipmaps());
        self.player.start(clip);
    }
}

/// What a sprite needs of its track.
pub(super) struct TrackFit {
    pub phase: u32,
    pub mipmaps: bool,
}

impl Tracks {
    /// Counts `sprite` as a user of the track for its animation, which is created if there is none. Returns its index.
    pub(super) fn acquire(&mut self, sprite: Sprite, animation: Loop<'_>, replacements: &Replacements) -> Result<u32> {
        let Loop { clip, speed, .. } = animation;
        let anchoring = sprite.anchoring();
        let key = ((clip.identity(), anchoring.key()), speed.to_bits());
        let index = match self.by_key.get(&key) {
            Some(&index) => index,
            None => {
                require!(clip.repeat() == Repeat::Forever, "a retained layer's clips must repeat forever");
                require!(
                    clip.frames().iter().all(|frame| frame.target().is_none()),
                    "a retained layer cannot show a render target"
                );
                let mut track = Track {
                    key,
                    given: clip.clone(),
                    latest: clip.clone(),
                    player: Player::new(clip.clone()),
                    anchoring,
                    bounds: Rect::default(),
                    mipmaps: false,
                    users: 0,
                    first_step: 0,
                    step_count: 0,
                };
                track.player.set_speed(speed);
                track.update(replacements);
                self.add(track)
            }
        };
        self.list[index as usize].as_mut().expect("a key names a track").users += 1;
        Ok(index)
    }

    pub(super) fn fit(&self, index: u32, phase: Duration) -> TrackFit {
        let track = self.get(index);
        TrackFit { phase: fraction(phase, track.player.clip().length()), mipmaps: track.mipmaps }
    }

    pub(super) fn bounds(&self, index: u32) -> Rect {
        self.get(index).bounds
    }

    fn get(&self, index: u32) -> &Track {
        self.list[index as usize].as_ref().expect("a sprite's track is in use")
    }

    pub(super) fn has_stale_clip(&self) -> bool {
        self.list.iter().flatten().any(|track| track.latest.is_stale())
    }

    /// Brings every track up to date with sheets that were replaced.
    pub(super) fn update(&mut self, replacements: &Replacements) {
        for track in self.list.iter_mut().flatten() {
            track.update(replacements);
        }
        self.steps_are_stale = true;
    }

    fn add(&mut self, track: Track) -> u32 {
        let index = self.free_indices.pop().unwrap_or(self.list.len() as u32);
        self.list.resize_with(self.list.len().max(index as usize + 1), || None);
        self.by_key.insert(track.key, index);
        self.list[index as usize] = Some(track);
        self.steps_are_stale = true;
        index
    }

    pub(super) fn release(&mut self, index: u32) {
        let Some(track) = &mut self.list[index as usize] else { return };
        track.users -= 1;
        if track.users == 0 {
            self.by_key.remove(&track.key);
            self.list[index as usize] = None;
            self.free_indices.push(index);
        }
    }

    /// Every track's steps, and a number that changes when they do. Tracks that differ only in speed share them.
    pub fn steps(&mut self) -> (u64, &[TrackStep]) {
        if std::mem::take(&mut self.steps_are_stale) {
            self.revision += 1;
            self.steps.clear();
            let mut written = HashMap::new();
            for track in self.list.iter_mut().flatten() {
                (track.first_step, track.step_count) = *written.entry(track.key.0).or_insert_with(|| {
                    let clip = track.player.clip();
                    let first = self.steps.len();
                    self.steps.extend(clip.cycle().map(|(frame, start)| {
                        let Affine2 { matrix2, translation } = track.anchoring.sprite(frame).world_from_frame();
                        TrackStep {
                            start: ((start.as_nanos() << 32) / clip.length().as_nanos()) as u32,
                            serial: frame.serial(),
                            padding: [0; 2],
                            scale: Vec2::new(matrix2.x_axis.x, matrix2.y_axis.y),
                            offset: translation,
                        }
                    }));
                    (first as u32, (self.steps.len() - first) as u32)
                });
            }
        }
        (self.revision, &self.steps)
    }

    /// Every track at `time`. [`steps`](Self::steps) must have been called since the last edit.
    pub fn clocks(&self, time: Duration) -> impl Iterator<Item = TrackClock> {
        self.list.iter().map(move |track| {
            let Some(Track { player, first_step, step_count, .. }) = track else { return TrackClock::zeroed() };
            let mut player = player.clone();
            player.advance(time);
            TrackClock {
                now: fraction(player.time(), player.clip().length()),
                first_step: *first_step,
                step_count: *step_count,
                padding: 0,
            }
        })
    }
}
