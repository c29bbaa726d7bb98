//! Where one file is to be written, and what it may replace.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Output, OutputFile};
use crate::error::{Result, Warning, notice};
use crate::write::transaction::{Rules, parent_of};

/// A path to write, under the rules that an [`Export`](crate::Export) follows.
///
/// [`save_png`](crate::save_png) and `Headless::record` take one. A bare path converts to a
/// destination that replaces, as [`std::fs::write`] does. Use [`new`](Self::new) for a path that a user typed.
///
/// A link is replaced itself, and never written through. A file that is replaced passes on its permissions.
///
/// ```
/// # mod kineograph { pub use {image, kineograph_formats as formats}; }
/// use kineograph::formats::Destination;
///
/// let folder = tempfile::tempdir().unwrap();
/// let shot = Destination::new(folder.path().join("shot.png"));
/// let image = kineograph::image::RgbaImage::new(4, 4);
/// kineograph::formats::save_png(shot.clone(), &image)?;
/// assert!(kineograph::formats::save_png(shot, &image).is_err());
/// # Ok::<(), kineograph_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Destination {
    /// The file to write. Its folder must exist.
    pub path: PathBuf,
    /// Whether a file that exists is replaced.
    #[doc(alias = "overwrite", alias = "force")]
    pub replace: bool,
    /// Files that are never replaced, by any name or link, such as the program's inputs.
    pub protect: Vec<PathBuf>,
}

impl<P: AsRef<Path>> From<P> for Destination {
    fn from(path: P) -> Self {
        Self { replace: true, ..Self::new(path) }
    }
}

impl Destination {
    /// A destination that replaces nothing.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().to_owned(), replace: false, protect: Vec::new() }
    }

    /// Checks that the file could be written now, and changes nothing. Writing it checks again.
    ///
    /// # Errors
    /// If a file is in the way, or the folder is missing or cannot be written.
    pub fn check(&self) -> Result<()> {
        self.stage().map(drop)
    }

    /// Puts a file that begins with `start` in place, and returns it to be written further, as a log is.
    ///
    /// # Errors
    /// As for [`check`](Self::check), or if writing fails. Any old file is then in place.
    pub fn create(&self, start: &[u8]) -> Result<File> {
        let (output, OutputFile::Staged(staged)) = self.stage()? else { unreachable!("the output is on the disk") };
        let mut file = staged.create()?;
        file.write_all(start).map_err(|cause| staged.error(cause))?;
        self.commit(output, Vec::new())?;
        Ok(file)
    }

    /// Writes the whole file, or leaves the old one.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn write(&self, bytes: &[u8]) -> Result<()> {
        let (output, file) = self.stage()?;
        file.write(|writer| Ok(writer.write_all(bytes)?))?;
        self.commit(output, Vec::new())
    }

    pub(in crate::write) fn stage(&self) -> Result<(Output, OutputFile)> {
        let mut output = Output::on_disk(parent_of(&self.path), Rules::new(self.replace, self.protect.clone()));
        let file = output.add_file(&self.path)?;
        Ok((output, file))
    }

    /// The warnings become notices.
    pub(in crate::write) fn commit(&self, output: Output, warnings: Vec<String>) -> Result<()> {
        let warnings = warnings.into_iter().map(|warning| Warning::new(&self.path, warning));
        for warning in output.commit(&self.path, warnings.collect())?.warnings {
            notice(warning);
        }
        Ok(())
    }
}
