//! Reads `.aseprite` files, and composites their layers as the editor does.
//!
//! RGBA, greyscale and indexed files are all composited in RGBA. An index past the palette is transparent. A group has
//! its own opacity and blend mode if the file was saved with that option, and a z-index then orders only its siblings.
//! Non-square pixels, and an unknown chunk, blend mode or type of layer, give a warning.
//!
//! A linked cel is inflated once, and the bottom layers that neighbouring frames share are composited once.

mod blend;
mod bytes;
mod cels;
mod document;
mod parse;
mod parts;
mod render;

use std::sync::Arc;

use self::document::Layer;
use self::render::{LayerChoice, Renderer};
use super::builder::SheetBuilder;
use super::job::Job;
use super::layers;
use crate::error::Result;
use crate::files::InputFile;
use crate::sheet::{Format, LazySheet, SourceLayer};

pub(super) fn read(job: &mut Job, file: &InputFile) -> Result<LazySheet> {
    let file_error = |cause| file.error(cause);
    job.check_working(file.length()?).map_err(file_error)?;
    let bytes = file.bytes(u64::MAX)?.into_owned();
    let mut document = parse::parse(&bytes).map_err(file_error)?;
    let count = document.frames.len();
    let size = document.size;
    if let Some(cause) = document.fault.take() {
        job.warnings.forgive_error(file.error(cause), "the frames before that are read")?;
    }
    let has_lost_chunks = !document.lost_chunks.is_empty();
    for cause in std::mem::take(&mut document.lost_chunks) {
        job.warnings.lose(file.error(cause), "it is left out");
    }
    let cels = || document.frames.iter().flat_map(|frame| &frame.cels);
    if count == 0 || (has_lost_chunks && cels().next().is_none()) {
        return Err(job.nothing_usable(file));
    }
    for warning in &document.warnings {
        job.warn(file, warning);
    }
    let shown = layers::visibility(&document.layers, &job.import).map_err(file_error)?;
    let left_out = layers::left_out(&document.layers, &job.import).map_err(file_error)?;
    let is_part = |(layer, is_left_out): (&Layer, bool)| job.import.parts && !is_left_out && !layer.is_reference;
    let parts = document.layers.iter().zip(left_out).map(is_part).collect();
    job.reserve_frames(count, size).map_err(file_error)?;
    // A linked cel repeats its user text without making the file larger, so count every copy.
    job.reserve(cels().map(|cel| cel.user_text.length as u64).sum()).map_err(file_error)?;

    let tags = std::mem::take(&mut document.tags);
    let slices = std::mem::take(&mut document.slices);
    let renderer = Arc::new(Renderer::new(job, file, bytes, document, LayerChoice { shown: shown.clone(), parts })?);
    let mut builder = SheetBuilder::numbered(Format::Aseprite, file, count, size, renderer.clone());
    for (index, frame) in renderer.document.frames.iter().enumerate() {
        builder.durations[index] = frame.duration;
        // Cels on hidden layers count too, since that is where artists keep their events.
        for cel in frame.cels.iter().filter(|cel| cel.user_text.length > 0) {
            let text = String::from_utf8_lossy(cel.user_text.get(&renderer.cels.file));
            builder.markers.entry(index).or_default().push(text.into_owned());
        }
    }
    builder.tags = tags;
    let numbers: Vec<usize> = (0..count).collect();
    builder.add_slices(job, slices, &numbers).map_err(file_error)?;
    let mut sheet = builder.finish(job, file)?;
    let names = layers::paths(&renderer.document.layers).map_err(file_error)?;
    sheet.source.layers = names.into_iter().zip(shown).map(|(name, is_shown)| SourceLayer { name, is_shown }).collect();
    parts::add(job, file, &mut sheet, &renderer)?;
    Ok(sheet)
}
