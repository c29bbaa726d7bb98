//! The command `export`.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use kineograph::formats::JsonFormat;
use kineograph::sheet::LazySheet;
use kineograph::{Color, Error, Export, Result};

use crate::cli::source_flags::SourceFlags;
use crate::cli::{host, inputs, values};
use crate::viewer::content::{Animation, ExportJob, Source, animation, is_packed};
use kineograph_demos::cli::{console, progress};

#[derive(Debug, clap::Args)]
pub struct ExportArgs {
    /// x.gif, x.webp, x.apng, x.mp4 or x.webm to share; x.png for a strip, a grid or a map; folder/ for numbered PNGs; x.json,
    /// x.atlas (libGDX) or x.tres (Godot 4) for a packed sheet with x.png
    #[arg(short, long, value_name = "OUT", value_parser = values::export_target)]
    output: PathBuf,
    /// Write each clip on its own, with its name in place of {clip} in OUT
    #[arg(long, conflicts_with_all = ["clip", "cells"])]
    each_clip: bool,
    /// Replace files that exist; an input is never replaced
    #[arg(long)]
    force: bool,
    /// Write only these frames of the clip, counted from 1: 3-8, 3- or 3
    #[arg(long, value_name = "FIRST-LAST", value_parser = values::frame_range, help_heading = "Picture")]
    frames: Option<Range<usize>>,
    /// The time at which to draw a map's animated tiles [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, help_heading = "Picture")]
    at: Option<Duration>,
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
    #[command(flatten)]
    source: SourceFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum JsonName {
    Aseprite,
    Texturepacker,
}

impl ExportArgs {
    fn options(&self) -> Export {
        let mut export = Export::default();
        export.each_clip = self.each_clip;
        export.replace = self.force;
        export.frames = self.frames.clone();
        export.scale = self.scale;
        export.crop = self.crop;
        export.background = self.background;
        export.dither = self.dither;
        export.columns = self.columns;
        export.padding = self.padding;
        export.extrude = self.extrude;
        export.max_size = self.max_size;
        export.json_format =
            if self.format == JsonName::Aseprite { JsonFormat::Aseprite } else { JsonFormat::TexturePacker };
        export
    }
}

/// The motions of a skeleton to draw: all of them if the output holds several, unless one was chosen.
fn motions(args: &ExportArgs, source: &Source, sheet: &LazySheet, selected: Animation) -> Result<Vec<Animation>> {
    let mut all = animation::list(sheet);
    all.retain(|animation| animation.motion.is_some());
    let is_chosen = source.clip.is_some() || args.frames.is_some();
    if args.each_clip || (is_packed(&args.output) && !is_chosen) {
        return Ok(all);
    }
    if all.len() > 1 && source.clip.is_none() {
        let count = all.len();
        let name = &selected.name;
        let warning = format!(
            "only {name:?} of its {count} animations is written; --clip chooses one, and --each-clip writes all"
        );
        if source.strict {
            return Err(source.attach_path(Error::invalid(format!("--strict allows no warnings: {warning}"))));
        }
        console::warnings(&[format!("{}: {warning}", source.name())]);
    }
    Ok(if selected.motion.is_some() { vec![selected] } else { Vec::new() })
}

pub fn run(args: &ExportArgs) -> Result<()> {
    let source = args.source.source();
    let sheet = inputs::open(&source)?;
    if let Some(hint) = source.grid_hint(&sheet) {
        console::message(format_args!("note: {} is written whole, but {hint}; --grid auto cuts it", source.name()));
    }
    if args.at.is_some() && sheet.map().is_none() {
        return Err(source.attach_path(Error::invalid("--at is for a map; --frames picks a clip's frames")));
    }
    let selected = source.animation(&sheet)?;
    let mut export = args.options();
    export.clip = selected.name.clone();
    export.strict = source.strict;
    export.max_bytes = source.import.max_bytes;
    let motions = motions(args, &source, &sheet, selected)?;
    let job = ExportJob {
        sheet,
        motions,
        export,
        path: args.output.clone(),
        time: args.at.unwrap_or_default(),
        warnings: Vec::new(),
        speed: 1.0,
        looping: false,
    };
    let job = progress::with_bar("drawing", |progress| host::draw_motions(job, &progress));
    let mut job = job.map_err(|cause| source.attach_path(cause))?;
    let warnings = progress::interruptible("writing", |progress| {
        job.export.progress = progress;
        host::write(job)
    })?;
    console::warnings(&warnings);
    Ok(())
}
