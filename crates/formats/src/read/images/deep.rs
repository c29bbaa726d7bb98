//! Converts the colours of EXR and TIFF, which may be linear and premultiplied, to sRGB with straight alpha.
//!
//! Light above white is clipped. A pixel that glows more than it covers, as fire does, gets the alpha that shows the
//! same over black. A TIFF of floats is taken as linear, and its alpha may be of either kind.

use image::{ColorType, DynamicImage, ImageFormat, RgbaImage};

use crate::files::InputFile;

/// What the `image` crate does not say of a TIFF.
#[derive(Default)]
pub(super) struct TiffFacts {
    is_premultiplied: bool,
    pub has_more_pages: bool,
}

#[cfg(feature = "tiff")]
pub(super) fn tiff_facts(file: &InputFile) -> TiffFacts {
    const ASSOCIATED_ALPHA: u16 = 1;
    let Some(mut decoder) = file.reader().ok().and_then(|reader| tiff::decoder::Decoder::new(reader).ok()) else {
        return TiffFacts::default();
    };
    let extra = decoder.find_tag_unsigned_vec::<u16>(tiff::tags::Tag::ExtraSamples).ok().flatten().unwrap_or_default();
    TiffFacts { is_premultiplied: extra.first() == Some(&ASSOCIATED_ALPHA), has_more_pages: decoder.more_images() }
}

#[cfg(not(feature = "tiff"))]
pub(super) fn tiff_facts(_: &InputFile) -> TiffFacts {
    TiffFacts::default()
}

/// Floats are taken as linear light, and whole numbers as sRGB.
pub(super) fn convert(file: &InputFile, format: ImageFormat, image: DynamicImage) -> RgbaImage {
    let is_linear = matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F);
    let is_premultiplied = format == ImageFormat::OpenExr || tiff_facts(file).is_premultiplied;
    if !is_linear && !is_premultiplied {
        return image.into_rgba8();
    }
    let floats = image.into_rgba32f();
    let mut converted = RgbaImage::new(floats.width(), floats.height());
    for (target, pixel) in converted.pixels_mut().zip(floats.pixels()) {
        let [r, g, b, mut alpha] = pixel.0.map(|value| if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) });
        let mut color = [r, g, b];
        if is_premultiplied {
            // Fire adds more light than it hides. Straight alpha can show that only by hiding as much.
            alpha = alpha.max(r).max(g).max(b);
            color = color.map(|value| if alpha > 0.0 { value / alpha } else { 0.0 });
        }
        let [r, g, b] = if is_linear { color.map(encode_srgb) } else { color };
        target.0 = [r, g, b, alpha].map(|value| (value * 255.0 + 0.5) as u8);
    }
    converted
}

fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
