//! The flags of `export`.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::BoolishValueParser;
use kineograph::formats::JsonFormat;
use kineograph::formats::project::Project;
use kineograph::{Color, Export};

use crate::cli::source_flags::SourceFlags;
use crate::cli::values;
use crate::export::is_packed;

/// A project file has these for each of its exports, so they go only with `--output`.
const OUTPUT_FLAGS: [&str; 17] = [
    "each_clip",
    "frames",
    "at",
    "scale",
    "crop",
    "background",
    "dither",
    "max_bytes",
    "columns",
    "format",
    "padding",
    "extrude",
    "max_size",
    "power_of_two",
    "bleed",
    "trim_threshold",
    "normal_map",
];

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("of_output").args(OUTPUT_FLAGS).multiple(true).requires("output"))]
pub struct ExportArgs {
    /// x.gif, x.webp, x.apng, x.mp4 or x.webm to share; x.png for a strip, a grid or a map; folder/ for numbered PNGs; x.json,
    /// x.atlas (libGDX) or x.tres (Godot 4) for a packed sheet with x.png. With {name} in it, each input has an output of its own
    /// [default: the exports that a project file lists]
    #[arg(short, long, value_name = "OUT", value_parser = values::export_target)]
    pub output: Option<PathBuf>,
    /// Write each clip on its own, with its name in place of {clip} in OUT
    #[arg(long, conflicts_with_all = ["clip", "cells"])]
    each_clip: bool,
    /// Replace files that exist; an input is never replaced
    #[arg(long)]
    pub force: bool,
    /// Export again whenever an input is saved, until Ctrl-C
    #[arg(long)]
    pub watch: bool,
    /// Write only these frames of the clip, counted from 1: 3-8, 3- or 3
    #[arg(long, value_name = "FIRST-LAST", value_parser = values::frame_range, help_heading = "Picture")]
    frames: Option<Range<usize>>,
    /// The time at which to draw a map's animated tiles [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, help_heading = "Picture")]
    pub at: Option<Duration>,
    /// Scale by this factor. A whole number keeps pixels sharp, and one such as 0.5 averages them
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::scale, help_heading = "Picture")]
    scale: f64,
    /// Crop to the rectangle that holds what is drawn in any frame
    #[arg(long, help_heading = "Picture")]
    crop: bool,
    /// Flatten onto this colour
    #[arg(long, value_name = "RRGGBB", value_parser = values::color, help_heading = "Picture")]
    background: Option<Color>,
    /// Dither a GIF, to hide the banding of gradients
    #[arg(long, help_heading = "Picture")]
    dither: bool,
    /// Make the best GIF that fits in this size, such as 500kB, at its true speed
    #[arg(long, value_name = "N", value_parser = values::bytes, help_heading = "Picture")]
    max_bytes: Option<u64>,
    /// The cells in each row of x.png [default: all in one row]
    #[arg(long, value_name = "N", value_parser = values::side, help_heading = "Sheets")]
    columns: Option<u32>,
    /// The kind of x.json: aseprite, or texturepacker for Phaser and PixiJS
    #[arg(long, default_value = "aseprite", ignore_case = true, hide_possible_values = true, help_heading = "Sheets")]
    format: JsonName,
    /// Transparent pixels between frames [default: 1 in a packed sheet, 0 in x.png]
    #[arg(long, value_name = "N", value_parser = values::pixels, help_heading = "Sheets")]
    padding: Option<u32>,
    /// Repeat each frame's edge pixels this many times, so that filtering shows no seams
    #[arg(long, value_name = "N", default_value = "0", value_parser = values::pixels, help_heading = "Sheets")]
    extrude: u32,
    /// The longest side of a page; a packed sheet gets more pages as needed
    #[arg(long, value_name = "N", default_value = "16384", value_parser = values::side, help_heading = "Sheets")]
    max_size: u32,
    /// Make the sides of each page powers of two
    #[arg(long, help_heading = "Sheets")]
    power_of_two: bool,
    /// Colour transparent pixels like their neighbours, against dark fringes [default: on in x.atlas and x.tres]
    #[arg(long, value_name = "on|off", num_args = 0..=1, default_missing_value = "on", value_parser = BoolishValueParser::new(), hide_possible_values = true, help_heading = "Sheets")]
    bleed: Option<bool>,
    /// Trim and crop pixels whose alpha is at most this
    #[arg(long, value_name = "N", default_value = "0", value_parser = values::alpha, help_heading = "Sheets")]
    trim_threshold: u8,
    /// Pack this normal map in the same layout, as x_n.png; give one for each input
    #[arg(long, value_name = "PATH", help_heading = "Sheets")]
    pub normal_map: Vec<PathBuf>,
    #[command(flatten)]
    pub source: SourceFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum JsonName {
    Aseprite,
    Texturepacker,
}

impl ExportArgs {
    /// What is wrong with the flags together, if anything is.
    pub fn mistake(&self) -> Option<&'static str> {
        let source = self.source.source();
        let Some(output) = &self.output else {
            return if !source.paths.iter().all(Project::is_named_so) {
                Some("--output <OUT> is required, unless the input is a project file")
            } else {
                source
                    .clip
                    .is_some()
                    .then_some("--clip needs --output; in a project file, each export has its own `clip`")
            };
        };
        (!self.normal_map.is_empty() && !is_packed(output))
            .then_some("--normal-map is for a packed sheet: x.json, x.atlas or x.tres")
    }

    pub fn options(&self) -> Export {
        let mut export = Export::default();
        export.each_clip = self.each_clip;
        export.frames = self.frames.clone();
        export.scale = self.scale;
        export.crop = self.crop;
        export.background = self.background;
        export.dither = self.dither;
        export.columns = self.columns;
        export.padding = self.padding;
        export.extrude = self.extrude;
        export.max_size = self.max_size;
        export.power_of_two = self.power_of_two;
        export.bleed = self.bleed;
        export.trim_threshold = self.trim_threshold;
        export.max_file_size = self.max_bytes;
        export.json_format =
            if self.format == JsonName::Aseprite { JsonFormat::Aseprite } else { JsonFormat::TexturePacker };
        export
    }
}
