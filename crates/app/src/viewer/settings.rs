//! The state that the viewer starts in.

use std::ops::RangeInclusive;

use kineograph::timing::Pacing;
use kineograph::{Color, Filter};

use crate::content::Source;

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
    /// Whether to draw anything but the stage.
    pub panels: bool,
    /// Whether to reload the files when they are saved.
    pub watch: bool,
    /// Whether a folder of several assets is shown as thumbnails, and not played as one.
    pub browse: bool,
    /// Another version to play alongside.
    pub compare: Option<Source>,
    /// Whether to wait for every file and frame, so that what is shown does not depend on the machine's speed.
    pub waits: bool,
    pub pacing: Pacing,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            zoom: None,
            background: None,
            filter: FilterChoice::Auto,
            speed: 1.0,
            guides: false,
            panels: true,
            watch: true,
            browse: true,
            compare: None,
            waits: false,
            pacing: Pacing::default(),
        }
    }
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

    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "automatic",
            Self::Fixed(Filter::Nearest) => "nearest",
            Self::Fixed(Filter::Linear) => "linear",
            Self::Fixed(_) => "pixel art",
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
