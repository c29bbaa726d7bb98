//! Reads `.aseprite` files, and composites their layers as the editor does.

mod blend;
mod bytes;
mod document;
mod layers;
mod parse;
mod render;

use self::render::Renderer;
use super::builder::SheetBuilder;
use super::job::Job;
use crate::error::Result;
use crate::formats::files::InputFile;
use crate::formats::names::split_extension;
use crate::formats::parallel::parallel_map;
use crate::sheet::{LazyFrame, MAX_BYTES, LazySheet};

pub(super) fn read(job: &mut Job, file: &InputFile) -> Result<LazySheet> {
    let bytes = file.bytes(job.import.max_bytes.max(MAX_BYTES))?;
    let file_error = |cause| file.error(cause);
    let mut document = parse::parse(&bytes).map_err(file_error)?;
    document.warnings.iter().for_each(|warning| job.warn(file, warning));
    let shown = layers::visibility(&document.layers, &job.import).map_err(file_error)?;
    job.reserve_frames(document.frames.len(), document.size).map_err(file_error)?;
    // A linked cel repeats its user text without making the file larger, so count every copy.
    let cels = document.frames.iter().flat_map(|frame| &frame.cels);
    job.reserve(cels.map(|cel| cel.user_text.len() as u64).sum()).map_err(file_error)?;
    let renderer = Renderer::new(job, &document, shown).map_err(file_error)?;

    let name = file.name();
    let indices: Vec<usize> = (0..document.frames.len()).collect();
    let frames = parallel_map(&indices, &job.import.progress, |&index| {
        let image = renderer.render(index).map_err(|cause| file.error(cause.prefixed(format!("frame {index}: "))))?;
        Ok(LazyFrame::of(format!("{} {index}", split_extension(&name).0), image.into()))
    })?;
    let mut builder = SheetBuilder::new("aseprite", frames);
    for (index, frame) in document.frames.iter().enumerate() {
        builder.durations[index] = frame.duration;
        // Cels on hidden layers count too, since that is where artists keep their events.
        for cel in frame.cels.iter().filter(|cel| !cel.user_text.is_empty()) {
            builder.markers.entry(index).or_default().push(String::from_utf8_lossy(cel.user_text).into_owned());
        }
    }
    builder.tags = std::mem::take(&mut document.tags);
    builder.add_slices(job, std::mem::take(&mut document.slices)).map_err(file_error)?;
    let mut sheet = builder.finish(job, file)?;
    sheet.layers = layers::paths(&document.layers);
    Ok(sheet)
}
