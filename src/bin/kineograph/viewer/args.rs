//! The flags of `play`.

use clap::ValueEnum;
use kineograph::{Color, Filter};

use crate::flags::Flags;
use crate::source::Source;
use crate::values;

#[derive(Debug, clap::Args)]
pub struct PlayArgs {
    /// Magnify by this factor [default: fit the window, by a whole number when enlarging]
    #[arg(long, value_name = "N", value_parser = values::zoom, help_heading = "View")]
    pub zoom: Option<f32>,
    /// The colour behind the frames [default: a checkerboard]
    #[arg(long, value_name = "RRGGBB", value_parser = values::color, help_heading = "View")]
    pub background: Option<Color>,
    /// auto, nearest, linear or pixel-art
    #[arg(long, default_value = "auto", ignore_case = true, hide_possible_values = true, help_heading = "View")]
    pub filter: FilterChoice,
    /// 1 is the true speed, and a negative one plays backwards
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::speed, help_heading = "View")]
    pub speed: f64,
    /// Show pivots, hit boxes and bones, as the key P does
    #[arg(long, help_heading = "View")]
    pub guides: bool,
    #[command(flatten)]
    pub flags: Flags,
    #[command(flatten)]
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum FilterChoice {
    /// Nearest at a whole zoom, pixel-art at others, and linear when shrinking
    Auto,
    /// Hard squares
    Nearest,
    /// Smooth
    Linear,
    /// Hard squares with anti-aliased edges
    #[value(alias = "pixel")]
    PixelArt,
}

impl FilterChoice {
    pub fn next(self) -> Self {
        let all = Self::value_variants();
        all[(self as usize + 1) % all.len()]
    }

    /// `zoom` is in physical pixels.
    pub fn at(self, zoom: f32) -> Filter {
        match self {
            Self::Auto if zoom < 1.0 => Filter::Linear,
            Self::Auto if (zoom - zoom.round()).abs() > 1e-4 => Filter::PixelArt,
            Self::Auto | Self::Nearest => Filter::Nearest,
            Self::Linear => Filter::Linear,
            Self::PixelArt => Filter::PixelArt,
        }
    }
}
