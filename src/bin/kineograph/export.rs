//! The command `export`.

use std::path::PathBuf;

use kineograph::{Export, Result};

use crate::bake::bake;
use crate::source::{self, Source};
use crate::{console, progress, values};

#[derive(Debug, clap::Args)]
pub struct ExportArgs {
    /// folder/ for numbered PNGs, x.gif, x.apng, or x.json for a packed sheet with x.png
    #[arg(short, long, value_name = "OUT", value_parser = values::export_target)]
    output: PathBuf,
    /// Enlarge by this whole number
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::whole_scale)]
    scale: u32,
    /// Replace files that exist; an input is never replaced
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    source: Source,
}

pub fn run(args: &ExportArgs) -> Result<()> {
    let mut sheet = args.source.open()?;
    let (entry, mut export) = (args.source.entry(&sheet)?, Export::default());
    export.replace = args.force;
    if let Some(motion) = &entry.motion {
        // The baked sheet knows nothing of the files that it came from.
        let written = [args.output.clone(), args.output.with_extension("png")];
        let is_sheet = args.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
        source::protect(sheet.files(), &written[..1 + usize::from(is_sheet)])?;
        let baked = progress::with_bar("drawing", |progress| {
            bake(&sheet, motion, args.scale, args.source.import(progress.clone()).max_bytes, &progress)
        });
        sheet = baked.map_err(|cause| args.source.blame(cause))?;
    } else {
        (export.clip, export.scale) = (entry.name, args.scale);
    }
    let warnings = progress::while_writing("writing", |progress| {
        export.progress = progress;
        export.write(&sheet, &args.output)
    })?;
    warnings.iter().for_each(|warning| console::message(format_args!("warning: {warning}")));
    Ok(())
}
