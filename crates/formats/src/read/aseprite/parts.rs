//! Gives each layer and each group of a file as a part of the sheet.

use std::sync::Arc;

use super::blend::BlendMode;
use super::render::Renderer;
use crate::error::Result;
use crate::files::InputFile;
use crate::geom::Blend;
use crate::names::UniqueNames;
use crate::read::job::Job;
use crate::sheet::{LazyImage, LazySheet};

pub(super) fn add(job: &mut Job, file: &InputFile, sheet: &mut LazySheet, renderer: &Arc<Renderer>) -> Result<()> {
    let document = &renderer.document;
    let count = document.frames.len();
    let mut names = UniqueNames::default();
    for (index, layer) in document.layers.iter().enumerate().filter(|(index, _)| renderer.layers.parts[*index]) {
        job.reserve_frames(count, document.size).map_err(|cause| file.error(cause))?;
        let name = names.claim(&sheet.source.layers[index].name);
        // Each of its frames is named after it.
        job.reserve((count * name.len()) as u64).map_err(|cause| file.error(cause))?;
        let blend = match layer.mode {
            _ if layer.is_group && !document.isolates_groups => Blend::Alpha,
            BlendMode::Normal => Blend::Alpha,
            BlendMode::Multiply => Blend::Multiply,
            BlendMode::Screen => Blend::Screen,
            BlendMode::Addition => Blend::Add,
            mode => {
                job.warn(file, format!("the layer {name:?} has the blend mode {mode:?}; its part is drawn as normal"));
                Blend::Alpha
            }
        };
        let frames = document.frames.iter().enumerate().map(|(number, frame)| {
            let image = LazyImage::new(document.size, renderer.clone(), renderer.picture_of_part(index, number));
            let cel = frame.cels.binary_search_by_key(&index, |cel| cel.layer);
            let z_index = cel.map_or(0, |cel| frame.cels[cel].z_index);
            let depth = if layer.is_background { i32::MIN } else { index as i32 + i32::from(z_index) };
            (image, (depth, z_index))
        });
        sheet.push_part(&name, blend, frames.collect())?;
    }
    Ok(())
}
