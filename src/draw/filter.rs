//! How sprites are sampled.

/// How a frame's texels are sampled when they do not match the screen's pixels one to one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "sampler", alias = "FilterMode")]
#[non_exhaustive]
pub enum Filter {
    /// Bilinear: smooth.
    #[default]
    Linear,
    /// The nearest texel: hard squares, of uneven size unless the zoom is a whole number.
    #[doc(alias = "point")]
    Nearest,
    /// Hard squares with anti-aliased edges, which keep their size and do not shimmer at any zoom.
    PixelArt,
}
