//! The sizes and formats of render targets.

use glam::UVec2;

use crate::error::notice_once;
use crate::geom::Screen;
use crate::sheet::MAX_SIDE;

/// How large a render target is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TargetSize {
    /// This width and height, in pixels.
    Fixed(u32, u32),
    /// This multiple of the screen's physical pixels, whatever size the window takes. It has the screen's logical size,
    /// so a camera shows the same in both. When it is resized, it becomes transparent.
    Screen(f32),
}

/// What a render target's pixels hold. Both hold premultiplied sRGB colours, and blend them as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TargetFormat {
    /// Eight bits a channel, from 0 to 1.
    #[default]
    Rgba8,
    /// Sixteen-bit floats, so that additive sprites and materials can pass 1, as lights do.
    #[doc(alias = "hdr")]
    Float,
}

impl TargetSize {
    pub(super) fn on(self, screen: Screen) -> Screen {
        match self {
            Self::Fixed(width, height) => Screen::new(width, height),
            Self::Screen(ratio) => {
                // Lowering the ratio keeps the whole picture in the target. Clamping one side would crop it.
                let highest = MAX_SIDE as f32 / screen.pixels.max_element() as f32;
                if ratio > highest {
                    notice_once!("a render target of {ratio} times the screen is reduced to {MAX_SIDE} pixels a side");
                }
                let ratio = ratio.min(highest);
                let pixels = (screen.pixels.as_vec2() * ratio).round().as_uvec2();
                let pixels = pixels.clamp(UVec2::ONE, UVec2::splat(MAX_SIDE));
                Screen { pixels, scale_factor: screen.scale_factor * ratio }
            }
        }
    }
}
