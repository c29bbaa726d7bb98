//! The command `play`, which runs the viewer.

mod capture;
mod desktop;
mod window;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use clap::ValueEnum;
use kineograph::{Color, Filter, Result};
use kineograph_demos::cli::flags::SceneFlags;
use kineograph_demos::cli::outputs;
use kineograph_demos::task::BRIEFLY;

use self::desktop::Desktop;
use crate::cli::source_flags::SourceFlags;
use crate::cli::values;
use crate::content::Source;
use crate::viewer::{FilterChoice, Settings, Viewer};

#[derive(Debug, clap::Args)]
#[command(mut_arg("paths", |paths| paths.required(false)))]
pub struct PlayArgs {
    /// Magnify by this factor [default: fit the window, by an integer factor when enlarging]
    #[arg(long, value_name = "N", value_parser = values::zoom, help_heading = "View")]
    zoom: Option<f32>,
    /// The colour behind the frames [default: a checkerboard]
    #[arg(long, value_name = "RRGGBB", value_parser = values::color, help_heading = "View")]
    background: Option<Color>,
    /// The texture filter: auto, nearest, linear or pixel-art
    #[arg(long, default_value = "auto", ignore_case = true, hide_possible_values = true, help_heading = "View")]
    filter: FilterName,
    /// The playback speed: 1 is normal, and a negative speed plays backwards
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::speed, help_heading = "View")]
    speed: f64,
    /// Show pivots, hit boxes and bones, as the key P does
    #[arg(long, help_heading = "View")]
    guides: bool,
    /// Play another version alongside, in step, and with the same source flags
    #[arg(long, value_name = "PATH", help_heading = "View")]
    compare: Option<PathBuf>,
    #[command(flatten)]
    flags: SceneFlags,
    #[command(flatten)]
    source: SourceFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum FilterName {
    /// Nearest at an integer zoom, pixel-art at other magnifications, and linear when minifying
    Auto,
    /// Hard squares
    Nearest,
    /// Smooth
    Linear,
    /// Hard squares with anti-aliased edges
    #[value(alias = "pixel")]
    PixelArt,
}

pub fn run(args: &PlayArgs) -> Result<()> {
    let flags = &args.flags;
    let source = args.source.source();
    let is_capture = flags.capture.is_some();
    let must_open = is_capture || source.strict;
    let host = Rc::new(Desktop::new(!is_capture));
    // It is large, and an unoptimised build copies it at each move. On Windows the main thread has only 1 MiB of stack.
    let mut viewer = Box::new(Viewer::new(source.clone(), settings(args, &source), host)?);
    // The inputs have to be known before an output is written, so that none of them is replaced.
    let patience = if must_open || outputs::may_replace(flags) { Duration::MAX } else { BRIEFLY };
    if let Err(error) = viewer.wait_for_files(patience)
        && must_open
    {
        return Err(error);
    }
    match &flags.capture {
        Some(path) => capture::run(viewer, flags, path),
        None => window::run(viewer, flags),
    }
}

fn settings(args: &PlayArgs, source: &Source) -> Settings {
    let is_capture = args.flags.capture.is_some();
    // A capture without the overlay shows only the frame, so it keeps the frame's transparency.
    let default_background = (is_capture && args.flags.no_overlay).then_some(Color::TRANSPARENT);
    Settings {
        zoom: args.zoom,
        background: args.background.or(default_background),
        filter: match args.filter {
            FilterName::Auto => FilterChoice::Auto,
            FilterName::Nearest => FilterChoice::Fixed(Filter::Nearest),
            FilterName::Linear => FilterChoice::Fixed(Filter::Linear),
            FilterName::PixelArt => FilterChoice::Fixed(Filter::PixelArt),
        },
        speed: args.speed,
        guides: args.guides,
        panels: !args.flags.no_overlay,
        watch: !is_capture,
        browse: !(source.has_options() || args.flags.no_overlay || args.compare.is_some() || is_capture),
        compare: args.compare.clone().map(|path| Source { paths: vec![path], warnings: Vec::new(), ..source.clone() }),
        waits: is_capture,
        pacing: args.flags.options().pacing,
    }
}
