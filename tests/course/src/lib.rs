//! The lessons as modules, and their pages as data.

pub mod listing;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

/// Their `main` functions are not called here.
#[allow(dead_code)]
#[path = "../../../lessons/examples"]
pub mod examples {
    #[path = "6_batch.rs"]
    pub mod batch;
    #[path = "4_flipbook.rs"]
    pub mod flipbook;
    #[path = "2_quad.rs"]
    pub mod quad;
    #[path = "3_texture.rs"]
    pub mod texture;
    #[path = "5_time.rs"]
    pub mod time;
    #[path = "1_window.rs"]
    pub mod window;
}

pub fn lessons_folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../lessons")
}

/// The library's device, as a lesson wants it for drawing into an `Offscreen`.
pub fn lesson_gpu(gpu: &kineograph::Gpu) -> lessons::Gpu {
    lessons::Gpu { device: gpu.device.clone(), queue: gpu.queue.clone(), format: wgpu::TextureFormat::Rgba8Unorm }
}

/// The library's sprite that draws what a sprite of lesson 6 does, if `sheet` is the whole sheet.
pub fn library_sprite(sheet: kineograph::FrameId, sprite: &examples::batch::Sprite) -> kineograph::Sprite {
    let examples::batch::Transformation { scaling_center, scaling_angle, scale, rotation_center, angle, translation } =
        sprite.transformation;
    let [r, g, b, a] = sprite.tint;
    kineograph::Sprite::new(sheet)
        .source(kineograph::Rect::at(sprite.source.corner, sprite.source.size))
        .transform(kineograph::Transform { scaling_center, scaling_angle, scale, rotation_center, angle, translation })
        .color(kineograph::Color { r, g, b, a })
}
