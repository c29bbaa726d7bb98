//! One document as it plays.

use std::time::Duration;

use kineograph::glam::Vec2;
use kineograph::{Context, Error, FrameId, Rect, Result};

use super::document::{Document, Opening};
use super::playback::Playback;
use crate::viewer::content::map::BoundedMap;
use crate::viewer::content::{PosedSkeleton, Source};
use crate::viewer::host::Host;

/// The limit on poses sampled for a skeleton's bounds, so that even a very long motion is selected at once.
const MAX_POSES: usize = 256;
/// How far each onion skin is from the current frame.
pub const ONION_SKINS: [isize; 4] = [-2, 2, -1, 1];

pub struct Pane {
    pub document: Document,
    pub playback: Playback,
    pub opening: Option<Opening>,
    /// The clip to select once `opening` finishes, if the files still have that clip.
    pub wanted_clip: Option<String>,
    /// The skeleton that is shown in place of a frame.
    pub skeleton: Option<PosedSkeleton>,
    /// The map that is shown in place of a frame.
    pub map: Option<BoundedMap>,
    /// The index and the id of each onion skin's frame, if it is decoded.
    pub onion_skins: Vec<Option<(usize, FrameId)>>,
    /// Its part of the window.
    pub area: Rect,
}

/// What a pane has just loaded.
#[derive(Clone, Copy, PartialEq)]
pub enum Loaded {
    OtherFiles,
    /// The same files, after a save or with other options.
    NewVersion,
}

impl Pane {
    pub fn blank(source: Source, speed: f64, cx: &Context) -> Result<Self> {
        Ok(Self::of(Document::blank(source, cx)?, speed))
    }

    pub fn of(document: Document, speed: f64) -> Self {
        let playback = Playback::new(&document, "all", speed);
        Self {
            document,
            playback,
            opening: None,
            wanted_clip: None,
            skeleton: None,
            map: None,
            onion_skins: Vec::new(),
            area: Rect::default(),
        }
    }

    /// The files and the options that are open, or soon will be.
    pub fn source(&self) -> &Source {
        self.opening.as_ref().map_or(&self.document.source, |opening| &opening.source)
    }

    /// Takes the files that are being opened, if they are ready within `patience`, or else the latest save. On an
    /// error the last good sheet stays.
    pub fn load(&mut self, patience: Duration, host: Host, cx: &mut Context) -> Option<Result<Loaded>> {
        // The clip to restart on, or `None` to continue the current clip.
        let mut first_clip = None;
        let mut loaded = Loaded::NewVersion;
        if let Some(opening) = &self.opening {
            let opened = self.document.finish_opening(opening, patience, host, cx)?;
            let is_edit = opening.is_edit;
            self.opening = None;
            let clip = match opened {
                Ok(clip) => clip,
                Err(error) => return Some(Err(error)),
            };
            if !is_edit {
                loaded = Loaded::OtherFiles;
            }
            if !is_edit || !self.playback.can_reselect(&self.document) {
                first_clip = Some(clip);
            }
        } else if let Err(error) = self.document.reload(host, cx)? {
            return Some(Err(error));
        }
        self.skeleton = None;
        self.map = None;
        match first_clip {
            Some(clip) => self.playback.start(&self.document, &self.wanted_clip.take().unwrap_or(clip)),
            None => self.playback.reselect(&self.document),
        }
        Some(Ok(loaded))
    }

    /// Poses the skeleton or gets the frames to draw, after the clip has played for `elapsed`. It returns the error
    /// of a frame that could not be decoded.
    pub fn fetch(
        &mut self,
        elapsed: Duration,
        waits: bool,
        onion_skins: bool,
        cx: &mut Context,
    ) -> Result<Option<Error>> {
        if let Some(parts) = &self.document.parts
            && self.document.sheet.map().is_some()
        {
            if self.map.is_none() {
                self.map = Some(BoundedMap::new(parts)?);
            }
            return Ok(None);
        }
        let skeleton = &mut self.skeleton;
        let playback @ Playback { motion, player, .. } = &self.playback;
        if skeleton.as_ref().map(|skeleton| &skeleton.name) != motion.as_ref() {
            let wanted = motion.as_ref().zip(self.document.parts.as_ref());
            *skeleton = wanted.map(|(name, parts)| PosedSkeleton::new(parts, name, MAX_POSES)).transpose()?;
        }
        if let Some(skeleton) = skeleton {
            skeleton.follow(player, elapsed);
            return Ok(None);
        }
        let stream = &mut self.document.stream;
        if waits {
            stream.wait(player, &mut cx.atlas)?;
        } else {
            stream.update(player, &mut cx.atlas)?;
        }
        let skins = ONION_SKINS.iter().filter(|_| onion_skins);
        let indices = skins.map(|&distance| player.clip().frames()[playback.neighbour(distance).index]);
        self.onion_skins = indices.map(|index| Some((index, stream.get(index, &mut cx.atlas)?))).collect();
        Ok(stream.take_error())
    }

    /// The size that holds all that the clip shows.
    pub fn size(&self) -> Vec2 {
        let bounds = self.skeleton.as_ref().map(|skeleton| skeleton.bounds).or(self.map.as_ref().map(|map| map.bounds));
        bounds.map_or(self.playback.alignment.size, Rect::size)
    }
}
