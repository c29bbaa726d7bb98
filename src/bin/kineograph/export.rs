//! The command `export`.

use std::path::PathBuf;

use kineograph::{Export, Result};

use crate::source::Source;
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
    let sheet = args.source.open()?;
    let mut export = Export::default();
    (export.clip, export.scale, export.replace) = (args.source.clip().to_owned(), args.scale, args.force);
    let warnings = progress::while_writing("writing", |progress| {
        export.progress = progress;
        export.write(&sheet, &args.output)
    })?;
    warnings.iter().for_each(|warning| console::message(format_args!("warning: {warning}")));
    Ok(())
}
