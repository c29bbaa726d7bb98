//! The parts of a sheet, such as the layers of a character.

use std::sync::Arc;

use super::handle::{SheetHandle, not_among};
use crate::error::Result;
use crate::geom::Blend;
use crate::id::FrameId;

/// One layer of a character, such as a hat, which has a frame for each of its sheet's own.
/// [`Sprite::parts`](crate::Sprite::parts) draws some together.
///
/// It is cheap to clone, and follows its sheet when that is replaced. If the new sheet lacks it, it draws nothing.
#[derive(Clone, Debug)]
#[doc(alias = "layer", alias = "paper doll", alias = "equipment")]
pub struct Part {
    sheet: SheetHandle,
    /// With its groups.
    name: Arc<str>,
    /// Where it was among the sheet's parts. It is `None` for the sheet's own frames.
    index: Option<usize>,
}

/// How a part is drawn with one frame of its sheet.
#[derive(Clone, Copy)]
pub(crate) struct PartFrame {
    pub frame: FrameId,
    pub blend: Blend,
    /// Higher is in front.
    pub depth: (i32, i16),
}

impl SheetHandle {
    /// The first part of that name, with or without its groups: `crown` finds `hats/crown`. Parts come from
    /// [`Import::with_parts`](crate::Import::with_parts) or [`Sheet::add_part`](crate::Sheet::add_part).
    ///
    /// # Errors
    /// If there is none; the message lists those that exist.
    pub fn part(&self, name: &str) -> Result<Part> {
        let parts = self.parts();
        let has_short_name = |part: &&Part| part.name.strip_suffix(name).is_some_and(|groups| groups.ends_with('/'));
        let found = parts.iter().find(|part| *part.name == *name).or_else(|| parts.iter().find(has_short_name));
        found.cloned().ok_or_else(|| not_among("part", name, parts.iter().map(Part::name)))
    }

    /// The sheet's own frames as a part, which is behind all the others and has an empty name. Put a hat on it, or let it be
    /// the outfit of a character that has no parts.
    pub fn whole(&self) -> Part {
        Part { sheet: self.clone(), name: "".into(), index: None }
    }

    /// Every part, from the back to the front. A group comes before its members.
    pub fn parts(&self) -> Vec<Part> {
        self.with_latest(|sheet| {
            let names = sheet.0.parts.iter().map(|part| part.name.as_str().into()).enumerate();
            names.map(|(index, name)| Part { sheet: sheet.clone(), name, index: Some(index) }).collect()
        })
    }
}

impl Part {
    /// Its name, with those of its groups, as in `hats/crown`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its frame that goes with `whole`, which is a frame of the same sheet, such as a player's. For any other, the
    /// result draws nothing.
    pub fn frame(&self, whole: FrameId) -> FrameId {
        self.with(whole).map_or(FrameId::NOTHING, |part| part.frame)
    }

    pub(crate) fn with(&self, whole: FrameId) -> Option<PartFrame> {
        self.sheet.with_latest(|sheet| {
            let Some(likely) = self.index else {
                let frame = sheet.frames()[sheet.index_of(whole)?];
                return Some(PartFrame { frame, blend: Blend::Alpha, depth: (i32::MIN, 0) });
            };
            let parts = &sheet.0.parts;
            let mut likely_first = parts.get(likely).into_iter().chain(parts);
            let part = likely_first.find(|part| part.name == *self.name)?;
            let index = sheet.index_of(whole)? % part.depths.len();
            Some(PartFrame { frame: sheet.frames()[part.first + index], blend: part.blend, depth: part.depths[index] })
        })
    }
}
