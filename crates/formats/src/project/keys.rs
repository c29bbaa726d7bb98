//! The names by which an edit refers to frames.

use glam::{IVec2, UVec2};
use toml_edit::Value;

use super::assemble::{Assembly, Shift};
use super::names::parse_cell;
use crate::error::{Error, Result, require};

/// Names a frame in a way that outlasts other files and a nudged grid. It comes from [`Assembly::frame`].
#[derive(Clone, Debug)]
pub struct FrameKey {
    pub(super) name: String,
    pub(super) index: Option<usize>,
    pub(super) corner: Option<UVec2>,
    pub(super) shift: Shift,
}

/// Names one frame of one clip. It comes from [`Assembly::step`].
#[derive(Clone, Debug)]
pub struct StepKey {
    pub(super) clip: String,
    /// The keys that may name it in the file. A new entry takes the first.
    pub(super) names: Vec<String>,
}

impl Assembly {
    /// The key of the frame at this index of the sheet.
    ///
    /// # Errors
    /// If there is no such frame.
    pub fn frame(&self, index: usize) -> Result<FrameKey> {
        let name =
            self.names.lasting(index).ok_or_else(|| Error::invalid(format!("the sheet has no frame {index}")))?;
        let corner = self.sheet.source.corners.get(index).copied().flatten();
        Ok(FrameKey { name, index: Some(index), corner, shift: self.shifts.get(&index).copied().unwrap_or_default() })
    }

    /// The key of every frame, even those that are added later. An edit of a single frame overrules it.
    pub fn all_frames(&self) -> FrameKey {
        let canvas = self.shifts.get(&0).map_or(IVec2::ZERO, |shift| shift.canvas);
        FrameKey { name: "all".to_owned(), index: None, corner: None, shift: Shift { canvas, drawing: canvas } }
    }

    /// The key of the frame at this index of a clip.
    ///
    /// # Errors
    /// If there is no such clip, or it is too short.
    pub fn step(&self, clip: &str, index: usize) -> Result<StepKey> {
        let found = self.sheet.clips().find(|(name, _)| *name == clip).map(|(_, found)| found.frames());
        let frames = found.ok_or_else(|| Error::invalid(format!("there is no clip {clip:?}")))?;
        require!(index < frames.len(), "the clip {clip:?} has no frame at the index {index}");
        let listed = self.places.get(clip).into_iter().flatten().enumerate().filter(|(_, frame)| frame.is_some());
        let place = listed.map(|(place, _)| place).nth(index).unwrap_or(index);
        let is_shown_once = frames.iter().filter(|frame| **frame == frames[index]).count() == 1;
        let by_frame = self.names.lasting_in_clip(frames[index]).filter(|_| is_shown_once);
        Ok(StepKey { clip: clip.to_owned(), names: by_frame.into_iter().chain([(place + 1).to_string()]).collect() })
    }
}

/// Neighbouring cells and consecutive numbers become ranges.
pub(super) fn frame_list(frames: &[FrameKey]) -> Value {
    let split = |key: &FrameKey| {
        let (source, name) = key.name.split_at(key.name.rfind(':').map_or(0, |colon| colon + 1));
        let place = parse_cell(name).filter(|_| key.corner.is_some()).or(name.parse().ok().map(|number| (0, number)));
        (source.to_owned(), name.to_owned(), place)
    };
    let names: Vec<_> = frames.iter().map(split).collect();
    let runs =
        names.chunk_by(|one, next| one.0 == next.0 && one.2.is_some_and(|(row, at)| next.2 == Some((row, at + 1))));
    let items = runs.map(|run| match run {
        [(source, first, _), .., (_, last, _)] => format!("{source}{first}-{last}"),
        _ => format!("{}{}", run[0].0, run[0].1),
    });
    let items: Vec<String> = items.collect();
    if items.iter().any(|item| item.contains(',')) { items.iter().collect() } else { items.join(", ").into() }
}
