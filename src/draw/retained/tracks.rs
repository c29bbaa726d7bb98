//! The clips of a retained layer, in the form that the vertex shader searches.
//!
//! Times are fractions of 2^32 of a clip's cycle. The CPU reduces the clock to that once a frame for
//! each track, so the shader never meets a long time, and adding a phase wraps by itself.

use std::collections::HashMap;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2};

use super::Loop;
use crate::anim::{Player, Repeat};
use crate::draw::Sprite;
use crate::draw::sprite::Stance;
use crate::error::{Result, require};
use crate::geom::Rect;

/// A track at one moment. Twin: an entry of `track_clocks` in `shaders/tables.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Clock {
    now: u32,
    first_step: u32,
    steps: u32,
    padding: u32,
}

/// One showing of a frame. Twin: two entries of `track_steps` in `shaders/tables.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Step {
    start: u32,
    serial: u32,
    padding: [u32; 2],
    /// From this frame's pixels to the space that the sprite's record places.
    scale: Vec2,
    offset: Vec2,
}

/// A clip, by its address, and how its frames are stood on a sprite's position.
type Reel = (usize, Stance);

/// What all the sprites with one clip, stance and speed share.
#[derive(Debug)]
struct Track {
    key: (Reel, u64),
    /// At time zero.
    player: Player,
    /// A sprite of this stance, at the origin.
    model: Sprite,
    /// Around all its frames.
    bounds: Rect,
    mipmaps: bool,
    users: usize,
    first_step: u32,
    steps: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Tracks {
    list: Vec<Option<Track>>,
    vacant: Vec<u32>,
    by_key: HashMap<(Reel, u64), u32>,
    steps: Vec<Step>,
    /// Grows whenever `steps` is written again.
    revision: u64,
    steps_are_stale: bool,
}

/// Rounded up. Steps' starts are rounded down, so a time exactly on one shows that step.
fn fraction(time: Duration, cycle: Duration) -> u32 {
    ((time.as_nanos() % cycle.as_nanos()) << 32).div_ceil(cycle.as_nanos()) as u32
}

/// What a record needs of its track.
pub(super) struct Joined {
    pub track: u32,
    pub phase: u32,
    pub world_from_track: Affine2,
    pub bounds: Rect,
    pub mipmaps: bool,
}

impl Tracks {
    /// Counts `sprite` as a user of the track for its animation, which is made if there is none.
    pub(super) fn join(&mut self, sprite: Sprite, Loop { clip, speed, phase }: Loop<'_>) -> Result<Joined> {
        let key = ((clip.address(), sprite.stance()), speed.to_bits());
        let index = match self.by_key.get(&key) {
            Some(&index) => index,
            None => {
                require!(clip.repeat() == Repeat::Forever, "a retained layer's clips must repeat forever");
                require!(
                    clip.frames().iter().all(|frame| frame.target().is_none()),
                    "a retained layer cannot show a render target"
                );
                let mut player = Player::new(clip.clone());
                player.set_speed(speed);
                let model = sprite.at_origin();
                let areas = clip
                    .frames()
                    .iter()
                    .map(|&frame| model.showing(frame).world_rect(Rect::at(Vec2::ZERO, frame.size())));
                let bounds = areas
                    .reduce(|all, one| Rect { min: all.min.min(one.min), max: all.max.max(one.max) })
                    .unwrap_or_default();
                self.add(Track {
                    key,
                    player,
                    model,
                    bounds,
                    mipmaps: clip.frames().iter().any(|frame| frame.has_mipmaps()),
                    users: 0,
                    first_step: 0,
                    steps: 0,
                })
            }
        };
        let track = self.list[index as usize].as_mut().expect("a key names a track");
        track.users += 1;
        Ok(Joined {
            track: index,
            phase: fraction(phase, clip.length()),
            world_from_track: sprite.world_from_origin(),
            bounds: track.bounds,
            mipmaps: track.mipmaps,
        })
    }

    fn add(&mut self, track: Track) -> u32 {
        let index = self.vacant.pop().unwrap_or(self.list.len() as u32);
        self.list.resize_with(self.list.len().max(index as usize + 1), || None);
        self.by_key.insert(track.key, index);
        self.list[index as usize] = Some(track);
        self.steps_are_stale = true;
        index
    }

    pub(super) fn leave(&mut self, index: u32) {
        let unused = self.list[index as usize].take_if(|track| {
            track.users -= 1;
            track.users == 0
        });
        if let Some(track) = unused {
            self.by_key.remove(&track.key);
            self.vacant.push(index);
        }
    }

    /// Every track's steps, and a number that changes when they do. Speeds of one clip share them.
    pub fn steps(&mut self) -> (u64, &[Step]) {
        if std::mem::take(&mut self.steps_are_stale) {
            self.revision += 1;
            self.steps.clear();
            let mut written = HashMap::new();
            for track in self.list.iter_mut().flatten() {
                (track.first_step, track.steps) = *written.entry(track.key.0).or_insert_with(|| {
                    let (clip, first) = (track.player.clip(), self.steps.len());
                    self.steps.extend(clip.cycle().map(|(frame, start)| {
                        let Affine2 { matrix2, translation } = track.model.showing(frame).world_from_frame();
                        Step {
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

    /// Every track at `time`. The [`steps`](Self::steps) must have been asked for since the last edit.
    pub fn clocks(&self, time: Duration) -> impl Iterator<Item = Clock> {
        self.list.iter().map(move |track| {
            let Some(Track { player, first_step, steps, .. }) = track else { return Clock::zeroed() };
            let mut player = player.clone();
            player.advance(time);
            Clock {
                now: fraction(player.time(), player.clip().length()),
                first_step: *first_step,
                steps: *steps,
                padding: 0,
            }
        })
    }
}
