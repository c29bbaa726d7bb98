//! Finished pixels and their PNG form.

use png::{BitDepth, ColorType, Compression, Encoder, EncodingError, Filter};

/// Rows of straight-alpha sRGB pixels.
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub fn pixel(&self, x: usize, y: usize) -> [u8; 4] {
        self.pixels[y * self.width + x]
    }

    /// Tries several filters, because flat colour and soft shading favour different ones.
    pub fn encode(&self) -> Result<Vec<u8>, EncodingError> {
        let mut best = self.encode_with(Filter::Adaptive)?;
        for filter in [Filter::NoFilter, Filter::Sub, Filter::Paeth] {
            let png = self.encode_with(filter)?;
            if png.len() < best.len() {
                best = png;
            }
        }
        Ok(best)
    }

    fn encode_with(&self, filter: Filter) -> Result<Vec<u8>, EncodingError> {
        let mut png = Vec::new();
        let mut encoder = Encoder::new(&mut png, self.width as u32, self.height as u32);
        encoder.set_color(ColorType::Rgba);
        encoder.set_depth(BitDepth::Eight);
        encoder.set_compression(Compression::High);
        encoder.set_filter(filter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(png)
    }
}
