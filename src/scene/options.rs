//! The settings that a run starts with.

use std::time::Duration;

use glam::UVec2;

use crate::error::{Result, require};
use crate::geom::Screen;
use crate::sheet::MAX_SIDE;
use crate::timing::Pacing;

/// How to run a scene, in a window or with none.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The window's title.
    pub title: String,
    /// The size in logical pixels; 800x600 by default.
    pub size: UVec2,
    /// Physical pixels per logical one when there is no window; a window uses its display's scale factor.
    pub scale_factor: f32,
    /// The pacing to start with.
    pub pacing: Pacing,
    /// Draw on the CPU, even if there is a GPU. macOS cannot, and uses the GPU anyway.
    pub software: bool,
    /// Open no sound device. A headless run never opens one.
    pub mute: bool,
    /// Close the window after this long.
    pub exit_after: Option<Duration>,
    /// Files that a browser fetches before the scene is built, so that [`open`](crate::open) finds them. The paths are
    /// relative to the page. A server lists no folders, so name each file. Elsewhere, this is ignored.
    pub preload: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            title: "kineograph".to_owned(),
            size: UVec2::new(800, 600),
            scale_factor: 1.0,
            pacing: Pacing::default(),
            software: false,
            mute: false,
            exit_after: None,
            preload: Vec::new(),
        }
    }
}

impl Options {
    /// Sets [`size`](Self::size).
    #[must_use]
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), ..self }
    }

    /// Sets [`title`](Self::title).
    #[must_use]
    pub fn with_title(self, title: &str) -> Self {
        Self { title: title.to_owned(), ..self }
    }

    /// Sets [`preload`](Self::preload).
    #[must_use]
    pub fn with_preload(self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { preload: paths.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets [`software`](Self::software), so that an image does not depend on the graphics card.
    #[must_use]
    pub fn in_software(self) -> Self {
        Self { software: true, ..self }
    }

    pub(super) fn screen(&self) -> Result<Screen> {
        let Self { size, scale_factor, .. } = *self;
        let pixels = (size.as_vec2() * scale_factor).round();
        require!(
            pixels.is_finite() && pixels.min_element() >= 1.0 && pixels.max_element() <= MAX_SIDE as f32,
            "the size is {}x{} at a scale factor of {scale_factor}, but each side must come to 1 to {MAX_SIDE} pixels",
            size.x,
            size.y
        );
        Ok(Screen { pixels: pixels.as_uvec2(), scale_factor })
    }
}
