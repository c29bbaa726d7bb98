//! Plays an `AnimationPlayer`'s tracks on a sprite, and makes a clip of what that shows.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use glam::{BVec2, IVec2, Vec2};
use tscn::Value;

use super::frames::Frames;
use super::nodes::Look;
use super::players::{PICTURE_PROPERTIES, Played};
use super::textures::{Picture, part, whole_pixels};
use super::tracks::{Setting, Track};
use super::values;
use crate::anim::{Clip, Direction};
use crate::error::{Cause, Result};
use crate::read::builder::keyed::{Keyed, seconds};
use crate::read::job::Job;

/// The other properties whose tracks are applied.
const APPLIED: [&str; 8] =
    ["animation", "hframes", "vframes", "region_enabled", "flip_h", "flip_v", "offset", "visible"];
/// The values of `loop_mode`.
const PING_PONG: f64 = 2.0;
/// An upper bound on the memory for one change of a track, with its frame.
const CHANGE_BYTES: u64 = 512;

/// A sprite's properties at one time.
struct Sprite<'a> {
    played: &'a Played,
    settings: HashMap<&'a str, Setting<'a>>,
}

impl<'a> Sprite<'a> {
    fn own(&self, key: &str) -> Option<Setting<'a>> {
        let section = self.played.node.setter_of(key)?;
        Some(Setting::of(section, section.property(key)?))
    }

    fn get(&self, key: &str) -> Option<Setting<'a>> {
        self.settings.get(key).cloned().or_else(|| self.own(key))
    }

    fn numbers<const N: usize>(&self, key: &str) -> Option<[f32; N]> {
        let Setting::Numbers(numbers) = self.get(key)? else { return None };
        numbers.try_into().ok()
    }

    fn whole(&self, key: &str) -> Option<i32> {
        self.numbers(key).map(|[number]| number as i32)
    }

    fn flag(setting: Option<Setting<'_>>) -> Option<bool> {
        let Setting::Other(_, value) = setting? else { return None };
        values::flag(value)
    }

    fn set(&mut self, track: &Track<'a>, mut setting: Setting<'a>) {
        if let (Some(first), Setting::Numbers(part)) = (track.component, &setting) {
            let mut whole = match (track.property, self.get(track.property)) {
                ("frame_coords", _) => self.cell().as_vec2().to_array().into(),
                (_, Some(Setting::Numbers(whole))) => whole,
                ("region_rect", _) => vec![0.0; 4],
                _ => vec![0.0; 2],
            };
            for (number, new) in whole.iter_mut().skip(first).zip(part) {
                *number = *new;
            }
            setting = Setting::Numbers(whole);
        }
        // `frame` and `frame_coords` are two views of one value.
        if track.property == "frame" {
            self.settings.remove("frame_coords");
        }
        self.settings.insert(track.property, setting);
    }

    /// Its columns and rows.
    fn grid(&self) -> IVec2 {
        IVec2::from(["hframes", "vframes"].map(|key| self.whole(key).unwrap_or(1).max(1)))
    }

    fn cell(&self) -> IVec2 {
        let frame = self.whole("frame").unwrap_or(0);
        let stated = self.numbers("frame_coords").filter(|_| self.settings.contains_key("frame_coords"));
        stated.map_or(IVec2::new(frame % self.grid().x, frame / self.grid().x), |cell| Vec2::from(cell).as_ivec2())
    }

    /// A node that is saved hidden is shown by a script, so only a track can hide it.
    fn is_hidden(&self) -> bool {
        Self::flag(self.settings.get("visible").cloned()) == Some(false)
    }

    /// The node's own look, with what the tracks have changed.
    fn look(&self) -> Look {
        let mut look = self.played.look;
        let is_flipped = |key| Self::flag(self.get(key)).unwrap_or(false) != Self::flag(self.own(key)).unwrap_or(false);
        look.flip ^= BVec2::new(is_flipped("flip_h"), is_flipped("flip_v"));
        if self.settings.contains_key("offset") {
            look.pivot_shift = look.mirrored(Vec2::ZERO - self.numbers("offset").map_or(Vec2::ZERO, Vec2::from));
        }
        look
    }

    /// It is `None` if the sprite has no such frame.
    fn picture(&self, job: &mut Job, frames: &mut Frames) -> Result<Option<Picture>> {
        let frame = self.whole("frame").unwrap_or(0);
        if let Some(resource) = &self.played.sprite_frames {
            let name = match self.get("animation") {
                Some(Setting::Other(_, name)) => values::text(name),
                _ => Some("default"),
            };
            let animations = resource.property("animations").map_or(&[][..], values::items);
            let animation =
                animations.iter().find(|animation| values::entry(animation, "name").and_then(values::text) == name);
            let listed =
                animation.and_then(|animation| values::entry(animation, "frames")).map_or(&[][..], values::items);
            let Some(entry) = listed.get(frame.max(0) as usize).or(listed.last()) else { return Ok(None) };
            return frames
                .textures
                .picture(job, resource, Some(values::entry(entry, "texture").unwrap_or(entry)))
                .map(Some);
        }
        let whole = match self.get("texture") {
            Some(Setting::Other(owner, texture)) => frames.textures.picture(job, owner, Some(texture))?,
            _ => {
                let message = format!("the node {:?} has no texture, unless a script gives it one", self.played.target);
                job.warnings
                    .lose(self.played.node.0[0].error(Cause::not_found(message)), "its frames are left transparent");
                Picture::blank(IVec2::ONE)
            }
        };
        let grid = self.grid();
        let region = self.numbers("region_rect").filter(|_| Self::flag(self.get("region_enabled")) == Some(true));
        let cell = self.cell();
        if cell.min_element() < 0 || cell.cmpge(grid).any() {
            return Ok(None);
        }
        if whole.page.is_none() || (region.is_none() && grid == IVec2::ONE) {
            return Ok(Some(whole));
        }
        let full = whole.region.full_size.as_vec2();
        let [x, y, width, height] = region.unwrap_or([0.0, 0.0, full.x, full.y]);
        let size = Vec2::new(width, height) / grid.as_vec2();
        let start = whole_pixels((Vec2::new(x, y) + size * cell.as_vec2()).into());
        let size = whole_pixels(size.floor().into()).filter(|size| size.min_element() > 0);
        Ok(start.zip(size).and_then(|region| part(&whole, region, Default::default()).ok()))
    }
}

impl Played {
    pub fn moves_pivot(&self) -> bool {
        !self.look.is_centred()
            || Track::all(&self.animation).iter().any(|track| track.node == self.target && track.property == "offset")
    }

    /// Whether a track gives its property another value than the node has. One that only restores it changes nothing.
    fn is_changed_by(&self, track: &Track<'_>) -> bool {
        let [key] = track.keys[..] else { return !track.keys.is_empty() || track.kind == "bezier" };
        let numbers =
            |value| values::number(value).map(|number| vec![number as f32]).or_else(|| values::numbers(value));
        let own = self.node.setter_of(track.property).and_then(|section| section.property(track.property));
        let default = if ["modulate", "self_modulate", "scale"].contains(&track.property) { 1.0 } else { 0.0 };
        numbers(key.value).is_some_and(|new| match own {
            Some(own) => numbers(own) != Some(new),
            None => new.iter().any(|number| *number != default),
        })
    }

    /// It is `None` if the sprite is hidden throughout.
    pub fn clip(&self, job: &mut Job, frames: &mut Frames) -> Result<Option<Clip<usize>>> {
        let animation = &self.animation;
        let name = &self.name;
        let error = |cause: Cause| animation.error(cause.prefixed(format!("the animation {name:?}: ")));
        let length = animation.read("length", values::number)?.unwrap_or(1.0);
        let mode = animation.read("loop_mode", values::number)?.unwrap_or(0.0);
        let loops = mode != 0.0 || animation.read("loop", values::flag)? == Some(true);
        let scaled = |time: Duration| seconds(time.as_secs_f64() / self.speed.abs());

        let tracks = Track::all(animation);
        let mut changes = Vec::new();
        let mut markers = Vec::new();
        let mut unapplied = BTreeSet::new();
        for track in &tracks {
            let is_applied = PICTURE_PROPERTIES.contains(&track.property) || APPLIED.contains(&track.property);
            if track.kind == "method" {
                let calls =
                    track.keys.iter().filter_map(|key| Some((scaled(seconds(key.time)), method_of(key.value)?)));
                markers.extend(calls);
            } else if track.node == self.target && track.kind == "value" && is_applied {
                let own = track.changes(animation, length, loops && mode != PING_PONG).map_err(error)?;
                job.reserve(own.len() as u64 * (CHANGE_BYTES + name.len() as u64)).map_err(error)?;
                changes.extend(own.into_iter().map(|(time, setting)| (time, track, setting)));
            } else if track.node == self.target && self.is_changed_by(track) {
                unapplied.insert(track.property);
            }
        }
        job.reserve(markers.iter().map(|(_, name)| name.len() as u64 + 128).sum()).map_err(error)?;
        changes.sort_by_key(|(time, ..)| *time);

        let mut sprite = Sprite { played: self, settings: HashMap::new() };
        let mut times: Vec<Duration> =
            [Duration::ZERO].into_iter().chain(changes.iter().map(|(time, ..)| *time)).collect();
        times.dedup();
        times.retain(|time| !loops || *time < seconds(length));
        let mut changes = changes.into_iter().peekable();
        let mut shown = Vec::new();
        for time in times {
            while let Some((_, track, setting)) = changes.next_if(|(own, ..)| *own <= time) {
                sprite.set(track, setting);
            }
            match sprite.picture(job, frames)? {
                Some(picture) => shown.push((scaled(time), picture, sprite.look(), sprite.is_hidden())),
                None => job.warn(
                    &animation.owner.file,
                    format!("the animation {name:?} shows a frame that its sprite lacks; that key is left out"),
                ),
            }
        }
        if shown.iter().all(|(.., is_hidden)| *is_hidden) {
            return Ok(None);
        }
        if !unapplied.is_empty() {
            let unapplied = Vec::from_iter(unapplied).join(", ");
            job.warn(&animation.owner.file, format!("the animation {name:?} is read without its {unapplied}"));
        }
        let add = |(index, (time, picture, look, is_hidden)): (usize, (Duration, Picture, Look, bool))| {
            let picture = if is_hidden { Picture::blank(picture.region.full_size) } else { picture };
            (time, frames.add(picture, &look, format!("{name} {index}")))
        };
        let keyed = Keyed {
            frames: shown.into_iter().enumerate().map(add).collect(),
            markers,
            length: scaled(seconds(length)),
            loops,
        };
        let keyed = if mode == PING_PONG { keyed.and_back() } else { keyed };
        let direction = if self.speed < 0.0 { Direction::Reverse } else { Direction::Forward };
        Ok(job.forgive(keyed.clip().map_err(error))?.map(|clip| clip.with_direction(direction)))
    }
}

fn method_of(call: &Value) -> Option<String> {
    values::entry(call, "method").and_then(values::text).map(str::to_owned)
}
