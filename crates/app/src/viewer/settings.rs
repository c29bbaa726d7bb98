//! The state that the viewer starts in.

use std::ops::RangeInclusive;

use kineograph::{Color, Filter};

use super::content::Source;

pub const ZOOM_RANGE: RangeInclusive<f32> = 0.01..=256.0;

pub struct Settings {
    /// `None` fits the window.
    pub zoom: Option<f32>,
    /// `None` is a checkerboard.
    pub background: Option<Color>,
    pub filter: FilterChoice,
    /// 1 is normal speed, and a negative speed plays backwards.
    pub speed: f64,
    /// Whether to draw pivots, hit boxes and bones.
    pub guides: bool,
    /// Whether to draw the bars, the side panel and warnings.
    pub panels: bool,
    /// Whether to reload the files when they are saved.
    pub watch: bool,
    /// Whether a folder of several assets is shown as thumbnails, and not played as one.
    pub browse: bool,
    /// Another version to play alongside.
    pub compare: Option<Source>,
    pub waiting: Waiting,
}

/// When the viewer waits for files, instead of going on without them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Waiting {
    Never,
    /// Until the first files are open, so that their paths are known.
    AtStart,
    /// For every file and frame, so that what is shown does not depend on the machine's speed.
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FilterChoice {
    /// Nearest at an integer zoom, pixel art at other magnifications, and linear when minifying.
    Auto,
    Fixed(Filter),
}

impl FilterChoice {
    /// The choice that the F key changes to.
    pub fn next(self) -> Self {
        match self {
            Self::Auto => Self::Fixed(Filter::Nearest),
            Self::Fixed(Filter::Nearest) => Self::Fixed(Filter::Linear),
            Self::Fixed(Filter::Linear) => Self::Fixed(Filter::PixelArt),
            Self::Fixed(_) => Self::Auto,
        }
    }

    /// The filter to use at `zoom`, which is in physical pixels per texel.
    pub fn at(self, zoom: f32) -> Filter {
        match self {
            Self::Fixed(filter) => filter,
            Self::Auto if zoom < 1.0 => Filter::Linear,
            Self::Auto if (zoom - zoom.round()).abs() > 1e-4 => Filter::PixelArt,
            Self::Auto => Filter::Nearest,
        }
    }
}
