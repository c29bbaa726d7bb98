//! The command `export`.

mod bake;

use std::path::{Path, PathBuf};

use kineograph::{Export, Result};

use self::bake::bake;
use crate::cli::flags::{SourceFlags, values};
use crate::cli::{console, inputs, progress};

#[derive(Debug, clap::Args)]
pub struct ExportArgs {
    /// folder/ for numbered PNGs, x.gif, x.apng, or x.json for a packed sheet with x.png
    #[arg(short, long, value_name = "OUT", value_parser = values::export_target)]
    output: PathBuf,
    /// Enlarge by this integer factor
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::integer_scale)]
    scale: u32,
    /// Replace files that exist; an input is never replaced
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    source: SourceFlags,
}

pub fn run(args: &ExportArgs) -> Result<()> {
    let source = args.source.source();
    let mut sheet = inputs::open(&source)?;
    let (animation, mut export) = (source.animation(&sheet)?, Export::default());
    (export.replace, export.strict) = (args.force, source.strict);
    if let Some(motion) = &animation.motion {
        let baked = progress::with_bar("drawing", |progress| {
            bake(&source.import.load(sheet.clone())?, motion, args.scale, source.import.max_bytes, &progress)
        });
        let baked = baked.map_err(|cause| source.attach_path(cause))?;
        // `Export` protects the files of the sheet that it writes, but a baked sheet has none.
        inputs::refuse_overwrite(sheet.files(), &files_written(&args.output, baked.frames().len()))?;
        sheet = baked.into();
    } else {
        (export.clip, export.scale) = (animation.name, args.scale);
    }
    let warnings = progress::interruptible("writing", |progress| {
        export.progress = progress;
        export.write_lazy(&sheet, &args.output)
    })?;
    console::warnings(&warnings);
    Ok(())
}

/// The files that an export of this many frames may write.
fn files_written(output: &Path, frames: usize) -> Vec<PathBuf> {
    if output.is_dir() {
        return (0..frames).map(|index| output.join(format!("{index:04}.png"))).collect();
    }
    let is_sheet = output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    [output.to_owned()].into_iter().chain(is_sheet.then(|| output.with_extension("png"))).collect()
}
