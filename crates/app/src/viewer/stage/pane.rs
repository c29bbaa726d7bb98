//! One sheet as it plays.

use std::time::Duration;

use kineograph::glam::{UVec2, Vec2};
use kineograph::sheet::LazySheet;
use kineograph::{Context, Error, FrameId, FrameStream, Import, Rect, Result, SheetHandle};

use super::playback::Playback;
use super::viewport::Viewport;
use crate::content::PosedSkeleton;
use crate::content::map::BoundedMap;
use crate::viewer::files::longest_side;
use crate::viewer::portraits::MAX_POSES;

/// How far each onion skin is from the current frame.
pub const ONION_SKINS: [isize; 4] = [-2, 2, -1, 1];

pub struct Pane {
    pub playback: Playback,
    pub stream: FrameStream,
    pub is_long: bool,
    /// It changes with the sheet, and no other pane has had it.
    pub version: u64,
    /// Its part of the stage, unless it is hidden.
    pub area: Option<Rect>,
    /// The skeleton that is shown in place of a frame.
    pub skeleton: Option<PosedSkeleton>,
    /// The map that is shown in place of a frame.
    pub map: Option<BoundedMap>,
    /// The index and the id of each onion skin's frame, if it is decoded.
    pub onion_skins: Vec<Option<(usize, FrameId)>>,
    /// The sheet in the atlas, if it has skeletons or a map, since they show many of its frames at once.
    parts: Option<SheetHandle>,
    /// Whether the sheet has changed since the last fetch.
    is_new: bool,
    longest_side: u32,
}

impl Pane {
    pub fn new(sheet: &LazySheet, is_long: bool, cache_size: Option<u64>) -> Self {
        Self {
            playback: Playback::new(sheet),
            stream: cache_size
                .map_or_else(|| FrameStream::new(sheet), |bytes| FrameStream::with_cache_size(sheet, bytes)),
            is_long,
            version: 0,
            area: None,
            skeleton: None,
            map: None,
            onion_skins: Vec::new(),
            parts: None,
            is_new: true,
            longest_side: longest_side(sheet),
        }
    }

    pub fn replace(&mut self, sheet: &LazySheet, is_long: bool) {
        self.playback.replace(sheet);
        self.stream.replace(sheet);
        self.is_long = is_long;
        self.is_new = true;
        self.longest_side = longest_side(sheet);
    }

    pub fn sheet(&self) -> &LazySheet {
        &self.playback.sheet
    }

    /// Frees its room in the atlas.
    pub fn close(self, cx: &mut Context) {
        self.stream.close(&mut cx.atlas);
        if let Some(parts) = &self.parts {
            cx.atlas.remove(parts);
        }
    }

    /// Atlas padding takes a texel on each edge.
    pub fn check_size(&self, max_side: u32) -> Result<()> {
        let most = max_side - 2;
        if self.longest_side > most {
            let message =
                format!("a side is {} pixels, but on this device it may be {most} at most", self.longest_side);
            return Err(Error::invalid(message));
        }
        Ok(())
    }

    fn take_new_sheet(&mut self, cx: &mut Context) -> Result<()> {
        self.stream.set_waker(cx.waker());
        self.skeleton = None;
        self.map = None;
        if let Some(old) = self.parts.take() {
            cx.atlas.remove(&old);
        }
        let sheet = &self.playback.sheet;
        if sheet.map().is_some() || sheet.skeletons().next().is_some() {
            // It was decoded within the user's limit, so this only copies it.
            let parts = cx.atlas.add(Import::default().with_max_bytes(u64::MAX).load(sheet.clone())?)?;
            self.map = sheet.map().map(|_| BoundedMap::new(&parts)).transpose()?;
            self.parts = Some(parts);
        }
        Ok(())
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
        if std::mem::take(&mut self.is_new) {
            self.take_new_sheet(cx)?;
        }
        if self.map.is_some() {
            return Ok(None);
        }
        let playback = &self.playback;
        let player = &playback.player;
        let motion = playback.animation().motion.as_ref();
        if self.skeleton.as_ref().map(|skeleton| &skeleton.name) != motion {
            let wanted = motion.zip(self.parts.as_ref());
            self.skeleton = wanted.map(|(name, parts)| PosedSkeleton::new(parts, name, MAX_POSES)).transpose()?;
        }
        if let Some(skeleton) = &mut self.skeleton {
            skeleton.follow(player, elapsed);
            return Ok(None);
        }
        let stream = &mut self.stream;
        // A sheet that is not long is decoded already, so its frame is there at once.
        if waits || !self.is_long {
            stream.wait(player, &mut cx.atlas)?;
        } else {
            stream.update(player, &mut cx.atlas)?;
        }
        let skins = ONION_SKINS.iter().filter(|_| onion_skins);
        let indices = skins.map(|&distance| player.clip().frames()[playback.neighbour(distance).index]);
        self.onion_skins = indices.map(|index| Some((index, stream.get(index, &mut cx.atlas)?))).collect();
        Ok(stream.take_error())
    }

    pub fn place(&mut self, view: &Viewport) {
        let corner = self.corner(view);
        if let Some(skeleton) = &mut self.skeleton {
            skeleton.place(corner, view.zoom());
        }
    }

    fn bounds(&self) -> Option<Rect> {
        self.skeleton.as_ref().map(|skeleton| skeleton.bounds).or(self.map.as_ref().map(|map| map.bounds))
    }

    /// The size that holds all that the clip shows.
    pub fn size(&self) -> Vec2 {
        self.bounds().map_or(self.playback.alignment.size, Rect::size)
    }

    /// The sheet's frame that the clip is on, unless it is a map or a motion.
    pub fn frame(&self) -> Option<usize> {
        self.playback.has_frames().then(|| self.playback.player.frame())
    }

    /// The frame, or the bounds of the map or the skeleton, in its own coordinates.
    pub fn extent(&self) -> Rect {
        let size = |frame: usize| UVec2::from(self.sheet().frames()[frame].image.dimensions()).as_vec2();
        self.frame().map(|frame| Rect::at(Vec2::ZERO, size(frame))).or(self.bounds()).unwrap_or_default()
    }

    /// Where on the stage the top-left corner of the [`extent`](Self::extent) is.
    pub fn corner(&self, view: &Viewport) -> Vec2 {
        match self.frame() {
            Some(frame) => self.corner_of(frame, self.extent().size(), view),
            None => view.corner(self.area.unwrap_or_default(), self.size()),
        }
    }

    pub fn corner_of(&self, frame: usize, size: Vec2, view: &Viewport) -> Vec2 {
        let (size, offset) = self.playback.alignment.place(frame, size);
        view.corner(self.area.unwrap_or_default(), size) + offset * view.zoom()
    }
}
