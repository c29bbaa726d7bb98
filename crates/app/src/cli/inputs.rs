//! Opens input files.

use kineograph::Result;
use kineograph::sheet::LazySheet;

use crate::content::Source;
use kineograph_demos::cli::{console, progress};

/// Opens a source, prints its warnings, and checks that the selected animation exists.
pub fn open(source: &Source) -> Result<LazySheet> {
    let sheet =
        progress::with_bar("reading", |progress| source.prepare(source.import.open_lazy(&source.paths)?, progress))?;
    source.report(&sheet, console::warnings)?;
    source.animation(&sheet)?;
    Ok(sheet)
}
