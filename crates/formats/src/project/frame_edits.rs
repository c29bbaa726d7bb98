//! Applies a project's pivots, hit boxes and nudges.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2};
use image::{RgbaImage, imageops};

use super::assemble::{Assembly, Shift};
use super::plan::FrameEdit;
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::geom::Rect;
use crate::read::Job;
use crate::sheet::{FrameImage, FrameSource, LazyImage, LazySheet, Overhead, Trimmed, check_size, visible_bounds};

/// An upper bound on the memory for one edit of one frame.
const ENTRY_BYTES: u64 = 64;

pub(super) fn apply(job: &mut Job, file: &InputFile, edits: &[FrameEdit], assembly: &mut Assembly) -> Result<()> {
    let mut nudges = BTreeMap::new();
    // An edit of all the frames is a default, wherever it stands.
    let (general, particular): (Vec<_>, Vec<_>) = edits.iter().partition(|edit| edit.frames == "all");
    for edit in general.into_iter().chain(particular) {
        let at_line = |cause| file.error(cause).with_line(edit.line);
        let found = assembly.names.find(&edit.frames).map_err(at_line)?;
        let bytes: u64 = edit.boxes.iter().map(|(name, _)| name.len() as u64 + ENTRY_BYTES).sum();
        job.reserve((bytes + ENTRY_BYTES) * found.len() as u64).map_err(at_line)?;
        if found.contains(&None) {
            job.warn(
                file,
                format!("line {}: the edit of {:?} names a frame that is not there", edit.line, edit.frames),
            );
        }
        let drift = found.first().and_then(|first| drift(&assembly.sheet, (*first)?, edit.corner)).unwrap_or_default();
        for index in found.into_iter().flatten() {
            let frame = &mut assembly.sheet.frames[index];
            frame.pivot = edit.pivot.map(|pivot| pivot + drift).or(frame.pivot);
            for (name, rect) in &edit.boxes {
                frame.rects.retain(|(known, _)| known != name);
                frame.rects.extend(rect.map(|rect| (name.clone(), moved(rect, drift))));
            }
            nudges.extend(edit.nudge.map(|nudge| (index, nudge)));
        }
    }
    nudges.retain(|_, nudge| *nudge != IVec2::ZERO);
    for frames in assembly.names.sources.iter().map(|source| source.frames.clone()).collect::<Vec<_>>() {
        if nudges.range(frames.clone()).next().is_some() {
            nudge(assembly, frames, &nudges).map_err(|cause| file.error(cause))?;
        }
    }
    assembly.sheet.align_parts();
    Ok(())
}

/// How far a drawing has moved within its frame, since its cell had this corner.
fn drift(sheet: &LazySheet, frame: usize, corner: Option<UVec2>) -> Option<Vec2> {
    Some(corner?.as_vec2() - sheet.source.corners.get(frame).copied()??.as_vec2())
}

pub(super) fn moved(rect: Rect, by: Vec2) -> Rect {
    Rect { min: rect.min + by, max: rect.max + by }
}

/// Moves the drawings of one source. If any would leave its frame, they all grow alike, so that they stay aligned.
fn nudge(assembly: &mut Assembly, frames: Range<usize>, nudges: &BTreeMap<usize, IVec2>) -> Result<(), Cause> {
    let sheet = &mut assembly.sheet;
    let total = sheet.frames.len();
    let stride = sheet.own_count();
    let with_parts = |index: usize| (index..total).step_by(stride);
    let mut before = IVec2::ZERO;
    let mut after = IVec2::ZERO;
    for (&index, &nudge) in nudges.range(frames.clone()) {
        for frame in with_parts(index).map(|index| &sheet.frames[index]) {
            // A corrupt frame is reported when the sheet is decoded.
            let Ok(Trimmed { offset, pixels, .. }) = frame.image.trimmed() else { continue };
            let Some((min, max)) = visible_bounds(&pixels) else { continue };
            before = before.max(-(offset.as_ivec2() + min + nudge));
            after = after.max(offset.as_ivec2() + max + nudge - frame.size().as_ivec2());
        }
    }
    for own in frames {
        let shift = Shift { canvas: before, drawing: before + nudges.get(&own).copied().unwrap_or_default() };
        let size = sheet.frames[own].size() + (before + after).as_uvec2();
        if shift.drawing == IVec2::ZERO && size == sheet.frames[own].size() {
            continue;
        }
        check_size(size)?;
        let shifted = |image: &LazyImage| {
            LazyImage::new(
                size,
                Arc::new(Shifted { image: image.clone(), by: shift.drawing, size }),
                image.decoding_order(),
            )
        };
        for index in with_parts(own) {
            let frame = &mut sheet.frames[index];
            frame.image = shifted(&frame.image);
            frame.pivot = frame.pivot.map(|pivot| pivot + shift.canvas.as_vec2());
            for (_, rect) in &mut frame.rects {
                *rect = moved(*rect, shift.drawing.as_vec2());
            }
            if let Some(normals) = sheet.extras.normals.get_mut(index) {
                *normals = shifted(normals);
            }
        }
        assembly.shifts.insert(own, shift);
    }
    Ok(())
}

/// An image that has been moved on a canvas of this size.
struct Shifted {
    image: LazyImage,
    by: IVec2,
    size: UVec2,
}

impl FrameSource for Shifted {
    fn decode(&self, _: usize) -> Result<Trimmed<'_>> {
        let Trimmed { offset, pixels, damage } = self.image.trimmed()?;
        let corner = offset.as_ivec2() + self.by;
        let mut canvas = RgbaImage::new(self.size.x, self.size.y);
        imageops::replace(&mut canvas, &*pixels, corner.x.into(), corner.y.into());
        Ok(Trimmed { offset: UVec2::ZERO, pixels: Cow::Owned(canvas), damage })
    }

    fn overhead(&self) -> Overhead {
        let own = self.image.overhead();
        Overhead { each_thread: own.each_thread + crate::read::decoded_bytes(self.image.size()), ..own }
    }

    fn path(&self) -> &Path {
        self.image.path()
    }
}
