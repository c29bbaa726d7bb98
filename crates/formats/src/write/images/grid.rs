//! Writes a clip's frames in equal cells of one image: a strip, or a grid.

use std::sync::{Mutex, PoisonError};

use glam::{U64Vec2, UVec2};
use image::RgbaImage;

use crate::error::{Cause, Result};
use crate::write::frames::Frames;
use crate::write::output::Output;
use crate::write::png::write_png;
use crate::write::{losses, pixels};

pub(in crate::write) fn write(frames: &Frames<'_>, output: &mut Output) -> Result<Vec<String>> {
    let export = frames.export;
    let cells = frames.clip().frames();
    let file = output.add_file(frames.path)?;
    let count = cells.len() as u32;
    let padding = export.padding.unwrap_or(0);
    let columns = export.columns.unwrap_or(count);
    let pitch = frames.list[0].image.size + 2 * export.extrude + padding;
    let size = pitch.as_u64vec2() * UVec2::new(columns, count.div_ceil(columns)).as_u64vec2() - u64::from(padding);
    if size.max_element() > export.max_size.into() {
        let U64Vec2 { x, y } = size;
        let limit = export.max_size;
        let fitting = (limit + padding) / pitch;
        let remedy = match count.div_ceil(fitting.y.max(1)) {
            _ if fitting.element_product() < count => "scale the frames down, or write a packed sheet".to_owned(),
            fewest if fewest == fitting.x => format!("{fewest} columns would fit"),
            fewest => format!("{fewest} to {} columns would fit", fitting.x),
        };
        return Err(frames.error(Cause::past_limit(format!("it would be {x}x{y}, over {limit} a side; {remedy}"))));
    }
    let threads = frames.threads(4 * size.element_product())?;
    let image = Mutex::new(RgbaImage::new(size.x as u32, size.y as u32));
    frames.map(threads, cells, |cell, frame| {
        let rendered = frames.render(frame)?;
        let cell = cell as u32;
        let corner = UVec2::new(cell % columns, cell / columns) * pitch + export.extrude;
        pixels::paste(&mut image.lock().unwrap_or_else(PoisonError::into_inner), &rendered, corner, export.extrude);
        Ok(())
    })?;
    let mut image = image.into_inner().unwrap_or_else(PoisonError::into_inner);
    if export.bleed == Some(true) {
        pixels::bleed(&mut image);
    }
    file.write(|writer| write_png(writer, &image, None))?;
    let large = losses::large_image(size.as_uvec2()).map(|warning| warning + "; another number of columns may help");
    Ok(losses::of_format(frames, "a PNG", &[]).into_iter().chain(large).collect())
}
