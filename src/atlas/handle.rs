//! What is left of a sheet once its pixels are in an atlas.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use crate::anim::Clip;
use crate::error::{Error, Result};
use crate::geom::Rect;
use crate::id::FrameId;
use crate::map::Map;
use crate::sheet::{Clips, Sheet};
use crate::skeleton::Skeleton;

/// The frames, clips and skeletons of a sheet in an [`Atlas`](crate::Atlas).
///
/// It borrows nothing, and is cheap to clone. Dropping it leaves the sheet in the atlas.
#[derive(Clone, Debug)]
pub struct SheetHandle(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    frames: Vec<FrameId>,
    names: Vec<String>,
    /// The first frame of each name. It is built on first use, since most sheets are never asked.
    named: OnceLock<HashMap<String, FrameId>>,
    clips: Clips<FrameId>,
    skeletons: Vec<(String, Skeleton)>,
    map: Option<Arc<Map>>,
    rects: HashMap<FrameId, Vec<(String, Rect)>>,
}

impl AsRef<[FrameId]> for SheetHandle {
    fn as_ref(&self) -> &[FrameId] {
        self.frames()
    }
}

impl SheetHandle {
    pub(super) fn new<I>(sheet: Sheet<I>, frames: Vec<FrameId>) -> Self {
        let clips = sheet.clips.map(|index| frames[index]);
        let skeletons =
            sheet.skeletons().map(|(name, skeleton)| (name.to_owned(), skeleton.map(|index| frames[index])));
        let skeletons = skeletons.collect();
        let mut names = Vec::with_capacity(frames.len());
        let mut rects = HashMap::new();
        for (frame, id) in sheet.frames.into_iter().zip(&frames) {
            names.push(frame.name);
            if !frame.rects.is_empty() {
                rects.insert(*id, frame.rects);
            }
        }
        let named = OnceLock::new();
        Self(Arc::new(Contents { frames, names, named, clips, skeletons, map: sheet.extras.map, rects }))
    }

    /// Every frame, in the sheet's order. There is at least one.
    pub fn frames(&self) -> &[FrameId] {
        &self.0.frames
    }

    /// The first frame of that [name](crate::Frame::name), such as `button.png` in a packer's atlas.
    ///
    /// # Errors
    /// If there is none.
    pub fn frame(&self, name: &str) -> Result<FrameId> {
        let Contents { frames, names, named, .. } = &*self.0;
        let named = named.get_or_init(|| names.iter().cloned().zip(frames.iter().copied()).rev().collect());
        let missing = || Error::invalid(format!("there is no frame {name:?}; the sheet's first is {:?}", names[0]));
        named.get(name).copied().ok_or_else(missing)
    }

    /// The clip of that name.
    ///
    /// # Errors
    /// If there is none; the message lists those that exist.
    pub fn clip(&self, name: &str) -> Result<Clip> {
        self.0.clips.get(name)
    }

    /// The skeleton of that name: an armature of a DragonBones file.
    ///
    /// # Errors
    /// If there is none; the message lists those that exist.
    pub fn skeleton(&self, name: &str) -> Result<Skeleton> {
        if let Some((_, skeleton)) = self.0.skeletons.iter().find(|(known, _)| known == name) {
            return Ok(skeleton.clone());
        }
        let names: Vec<&str> = self.0.skeletons.iter().map(|(known, _)| known.as_str()).collect();
        let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        Err(Error::invalid(format!("there is no skeleton {name:?}; the sheet has: {names}")))
    }

    /// A copy of the map that the sheet was read from, to draw and to change.
    ///
    /// # Errors
    /// If it was not read from a map.
    pub fn map(&self) -> Result<Map> {
        let map = self.0.map.as_ref().ok_or_else(|| Error::invalid("the sheet was not read from a map"))?;
        Ok(map.with_frames(&self.0.frames))
    }

    /// A named area of a frame, if it has one, in the frame's pixels.
    /// [`Sprite::world_rect`](crate::Sprite::world_rect) converts it to world space.
    pub fn rect(&self, frame: FrameId, name: &str) -> Option<Rect> {
        let rects = self.0.rects.get(&frame)?;
        rects.iter().find(|(known, _)| known == name).map(|(_, rect)| *rect)
    }
}
