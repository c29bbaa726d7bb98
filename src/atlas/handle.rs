//! What is left of a sheet once its pixels are in an atlas.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use crate::anim::Clip;
use crate::error::{Error, Result};
use crate::geom::Rect;
use crate::id::FrameId;
use crate::map::Map;
use crate::reload::{Edition, Origin};
use crate::sheet::{Clips, PartFrames, Sheet};
use crate::skeleton::Skeleton;

/// The frames, clips, parts and skeletons of a sheet in an [`Atlas`](crate::Atlas).
///
/// It borrows nothing, and is cheap to clone. Dropping it leaves the sheet in the atlas. If the sheet is
/// [replaced](crate::Atlas::replace) through another clone, every method but `frames` answers for the new sheet.
#[derive(Clone, Debug)]
pub struct SheetHandle(pub(super) Arc<Contents>);

#[derive(Debug)]
pub(super) struct Contents {
    frames: Vec<FrameId>,
    pub names: Vec<String>,
    /// The first frame of each name, and the index of each frame. They are built on first use.
    named: OnceLock<HashMap<String, FrameId>>,
    indices: OnceLock<HashMap<FrameId, usize>>,
    clips: Clips<FrameId>,
    skeletons: Vec<(String, Skeleton)>,
    pub parts: Vec<PartFrames>,
    map: Option<Arc<Map>>,
    rects: HashMap<FrameId, Vec<(String, Rect)>>,
    pub edition: Edition,
    pub latest: Latest,
}

/// The latest edition of a sheet, which the atlas keeps alive. All the editions share this.
#[derive(Clone, Debug, Default)]
pub(super) struct Latest(Arc<Mutex<Weak<Contents>>>);

impl Latest {
    fn get(&self) -> Option<SheetHandle> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).upgrade().map(SheetHandle)
    }

    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The origin of what `find` takes from the sheet.
    fn origin<T>(&self, edition: &Edition, name: &str, find: fn(&SheetHandle, &str) -> Result<T>) -> Origin<T>
    where
        T: 'static,
    {
        let latest = self.clone();
        let name = name.to_owned();
        Origin::new(edition, move || find(&latest.get()?, &name).ok())
    }
}

impl AsRef<[FrameId]> for SheetHandle {
    fn as_ref(&self) -> &[FrameId] {
        self.frames()
    }
}

impl SheetHandle {
    /// The handle of a new sheet, or of the edition that follows `previous`.
    pub(super) fn new<I>(sheet: Sheet<I>, frames: Vec<FrameId>, previous: Option<&Self>) -> Self {
        let edition = previous.map_or_else(Edition::default, |previous| previous.0.edition.next());
        let latest = previous.map_or_else(Latest::default, |previous| previous.0.latest.clone());
        let clips = sheet.clips().map(|(name, clip)| {
            (name.to_owned(), clip.map(|index| frames[index]).with_origin(latest.origin(&edition, name, Self::clip)))
        });
        let clips = Clips(clips.collect());
        let skeletons = sheet.skeletons().map(|(name, skeleton)| {
            let mut skeleton = skeleton.map(|index| frames[index]);
            skeleton.origin = latest.origin(&edition, name, Self::skeleton);
            (name.to_owned(), skeleton)
        });
        let skeletons = skeletons.collect();
        let mut names = Vec::with_capacity(frames.len());
        let mut rects = HashMap::new();
        for (frame, id) in sheet.frames.into_iter().zip(&frames) {
            names.push(frame.name);
            if !frame.rects.is_empty() {
                rects.insert(*id, frame.rects);
            }
        }
        let contents = Arc::new(Contents {
            frames,
            names,
            named: OnceLock::new(),
            indices: OnceLock::new(),
            clips,
            skeletons,
            parts: sheet.extras.parts,
            map: sheet.extras.map,
            rects,
            edition,
            latest,
        });
        *contents.latest.0.lock().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&contents);
        contents.edition.publish();
        Self(contents)
    }

    /// Calls `read` with the handle of the sheet's latest edition.
    pub(super) fn with_latest<T>(&self, read: impl FnOnce(&Self) -> T) -> T {
        let later = if self.0.edition.is_stale() { self.0.latest.get() } else { None };
        read(later.as_ref().unwrap_or(self))
    }

    pub(super) fn index_of(&self, frame: FrameId) -> Option<usize> {
        self.0.indices.get_or_init(|| self.frames().iter().copied().zip(0..).collect()).get(&frame).copied()
    }

    /// Every frame, in the sheet's order. There is at least one. Those of its [parts](Self::part) come last.
    pub fn frames(&self) -> &[FrameId] {
        &self.0.frames
    }

    /// The first frame of that [name](crate::Frame::name), such as `button.png` in a packer's atlas.
    ///
    /// # Errors
    /// If there is none.
    pub fn frame(&self, name: &str) -> Result<FrameId> {
        self.with_latest(|sheet| {
            let Contents { frames, names, named, .. } = &*sheet.0;
            let named = named.get_or_init(|| names.iter().cloned().zip(frames.iter().copied()).rev().collect());
            let missing = || Error::invalid(format!("there is no frame {name:?}; the sheet's first is {:?}", names[0]));
            named.get(name).copied().ok_or_else(missing)
        })
    }

    /// The clip of that name.
    ///
    /// # Errors
    /// If there is none; the message lists those that exist.
    pub fn clip(&self, name: &str) -> Result<Clip> {
        self.with_latest(|sheet| sheet.0.clips.get(name))
    }

    /// The skeleton of that name: an armature of a DragonBones file.
    ///
    /// # Errors
    /// If there is none; the message lists those that exist.
    pub fn skeleton(&self, name: &str) -> Result<Skeleton> {
        self.with_latest(|sheet| {
            let skeletons = &sheet.0.skeletons;
            let found = skeletons.iter().find(|(known, _)| known == name).map(|(_, skeleton)| skeleton.clone());
            found.ok_or_else(|| not_among("skeleton", name, skeletons.iter().map(|(known, _)| known.as_str())))
        })
    }

    /// A copy of the map that the sheet was read from, to draw and to change.
    ///
    /// # Errors
    /// If it was not read from a map.
    pub fn map(&self) -> Result<Map> {
        self.with_latest(|sheet| {
            let Contents { map, frames, edition, latest, .. } = &*sheet.0;
            let map = map.as_ref().ok_or_else(|| Error::invalid("the sheet was not read from a map"))?;
            Ok(map.with_frames(frames, latest.origin(edition, "", |sheet, _| sheet.map())))
        })
    }

    /// A named area of a frame, if it has one, in the frame's pixels.
    /// [`Sprite::world_rect`](crate::Sprite::world_rect) converts it to world space.
    pub fn rect(&self, frame: FrameId, name: &str) -> Option<Rect> {
        self.with_latest(|sheet| {
            let rects = sheet.0.rects.get(&frame)?;
            rects.iter().find(|(known, _)| known == name).map(|(_, rect)| *rect)
        })
    }
}

/// The error for a name that the sheet lacks.
pub(super) fn not_among<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known: Vec<&str> = known.collect();
    let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
    Error::invalid(format!("there is no {kind} {name:?}; the sheet has: {known}"))
}
