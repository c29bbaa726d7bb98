//! The kinds of drawing that need pipelines of their own.

use crate::geom::Blend;

/// Something that a scene draws besides ordinary sprites, for [`Renderer::precompile`](crate::Renderer::precompile).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawKind {
    /// This blend mode. Alpha and additive blending are always included.
    Blend(Blend),
    /// [`Filter::PixelArt`](crate::Filter::PixelArt).
    PixelArt,
    /// Sheets [with mipmaps](crate::Sheet::with_mipmaps).
    Mipmaps,
    /// A [`RetainedLayer`](crate::RetainedLayer).
    RetainedLayers,
    /// An [`Emitter`](crate::Emitter) whose particles the shader moves.
    Particles,
    /// Anything with a [`Style`](crate::draw::Style), or in a view that has a [mask](crate::Painter::inside).
    StylesAndMasks,
    /// The tile layers of a [`Map`](crate::map::Map). Add `Mipmaps` if they are ever drawn at under their full size.
    TileMaps,
    /// A [`Path`](crate::Path).
    Paths,
    /// A [`Group`](crate::Group), with or without an outline or a mask.
    Groups,
}
