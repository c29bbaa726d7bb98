//! The settings that everything drawable has, and the methods that set them.

use crate::geom::{Blend, Color};
use crate::id::MaterialId;

/// Everything that decides how a quad is coloured and sorted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub color: Color,
    pub flash: Color,
    pub blend: Blend,
    pub material: Option<MaterialId>,
    /// The sort layer.
    pub layer: i16,
    /// Replaces the quad's y when sorting.
    pub sort_key: Option<f32>,
}

impl Paint {
    pub const DEFAULT: Self = Self {
        color: Color::WHITE,
        flash: Color::TRANSPARENT,
        blend: Blend::Alpha,
        material: None,
        layer: 0,
        sort_key: None,
    };
}

/// Gives a type that has a field `paint` a builder method for each setting.
#[doc(hidden)]
#[macro_export]
macro_rules! paint_methods {
    () => {
        /// Tints it: multiplies its colours and its opacity. The default is white, which changes nothing.
        #[inline]
        #[doc(alias = "tint", alias = "modulate")]
        pub const fn color(mut self, color: $crate::Color) -> Self {
            self.paint.color = color;
            self
        }

        /// Mixes its colours towards this one, by that colour's alpha, as for a hit flash. Its opacity does not change.
        #[inline]
        pub const fn flash(mut self, flash: $crate::Color) -> Self {
            self.paint.flash = flash;
            self
        }

        /// Its blend mode. Any mode but the default also overrides the modes of its map layers or its sprites.
        #[inline]
        pub const fn blend(mut self, blend: $crate::Blend) -> Self {
            self.paint.blend = blend;
            self
        }

        /// Colours it with a shader of your own. Any part that has its own material keeps that one.
        #[inline]
        pub const fn material(mut self, material: $crate::MaterialId) -> Self {
            self.paint.material = Some(material);
            self
        }

        /// Its sort layer, where higher is in front. It has no effect unless the batch is sorted.
        #[inline]
        #[doc(alias = "z_index", alias = "depth")]
        pub const fn layer(mut self, layer: i16) -> Self {
            self.paint.layer = layer;
            self
        }

        /// The value that `Sort::LayerThenY` uses in place of its y, such as the y of the ground under something that
        /// jumps. Higher is in front, and NaN sorts first or last.
        #[inline]
        #[doc(alias = "z", alias = "order")]
        pub const fn sort_key(mut self, key: f32) -> Self {
            self.paint.sort_key = Some(key);
            self
        }
    };
}
