//! Images of what a sheet plays, for thumbnails, for comparing and for reading pixels.

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::ColorImage;
use kineograph::geom::{premultiply, unpremultiply};
use kineograph::glam::{UVec2, Vec2};
use kineograph::image::{RgbaImage, imageops};
use kineograph::sheet::LazySheet;
use kineograph::{Atlas, Export, Import, Result};

use crate::content::{Animation, PosedSkeleton, map};
use crate::export::{self, ExportJob, Studio};

/// The limit on poses sampled for a skeleton's bounds, so that even a very long motion is selected at once.
pub const MAX_POSES: usize = 256;
/// A small image is drawn this many times larger and then reduced, or thin lines would come and go.
const OVERSAMPLING: f32 = 3.0;

pub struct Portraits {
    pub images: Vec<RgbaImage>,
    /// The position of their top-left corner in the map or the skeleton.
    pub corner: Vec2,
}

/// Draws a map or a skeleton's motion at each of these times. With a `side`, the images are reduced to fit in it.
pub async fn draw(
    sheet: &LazySheet,
    animation: &Animation,
    times: &[Duration],
    side: Option<u32>,
    studio: &Studio,
) -> Result<Portraits> {
    let scale = |size: Vec2| side.map_or(1.0, |side| (OVERSAMPLING * side as f32 / size.max_element()).min(1.0));
    let mut portraits = Portraits { images: Vec::new(), corner: Vec2::ZERO };
    if let Some(map) = sheet.map() {
        let bounds = map::bounds(map);
        let mut options = Export::default();
        options.scale = scale(bounds.size()).into();
        let mut job = ExportJob::new(sheet.clone(), options, None, PathBuf::new())?;
        for &time in times {
            job.time = time;
            let baked = export::map::bake(&job, map, true, studio).await?;
            portraits.images.extend(baked.sheet.frames().iter().map(|frame| frame.image.clone()));
        }
        portraits.corner = bounds.min;
    } else if let Some(motion) = &animation.motion {
        let parts = Import::default().load(sheet.clone())?;
        let parts = if side.is_some() { parts.with_mipmaps() } else { parts };
        let measured = PosedSkeleton::new(&Atlas::new().add(parts.clone())?, motion, MAX_POSES)?;
        portraits.images =
            export::skeleton::poses(&parts, &measured, times, scale(measured.bounds.size()), studio).await?;
        portraits.corner = measured.bounds.min;
    }
    if let Some(side) = side {
        portraits.images = portraits.images.into_iter().map(|image| fit(image, side)).collect();
    }
    Ok(portraits)
}

/// Reduces an image whose longer side is over `side`.
pub fn fit(image: RgbaImage, side: u32) -> RgbaImage {
    let factor = side as f32 / image.width().max(image.height()) as f32;
    shrink(image, factor)
}

/// A factor of 1 or more leaves the image as it is.
pub fn shrink(mut image: RgbaImage, factor: f32) -> RgbaImage {
    if factor >= 1.0 {
        return image;
    }
    // Colours are averaged by their alpha, or edges would darken and thin lines would fade.
    premultiply(&mut image);
    let size = (UVec2::from(image.dimensions()).as_vec2() * factor).ceil().as_uvec2();
    let mut small = imageops::thumbnail(&image, size.x, size.y);
    unpremultiply(&mut small);
    small
}

pub fn for_egui(image: &RgbaImage) -> ColorImage {
    ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], image.as_raw())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thin_line_keeps_its_colour_when_it_is_reduced() {
        let line = RgbaImage::from_fn(4, 4, |_, y| if y == 0 { [255, 255, 0, 255] } else { [0, 0, 255, 0] }.into());
        assert_eq!(shrink(line, 0.25).into_raw(), [255, 255, 0, 64]);
    }
}
