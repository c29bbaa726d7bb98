//! Project files, `NAME.kine.toml`, which hold an artist's work on sources that they never change.
//!
//! [`open`](crate::open) reads one as it does any format. [`Project`] changes and saves one, and lists its exports.
//! `docs/projects.md` describes the file.
//!
//! `table` reads TOML with lines in its errors, and `plan` and `exports` say which keys there are. `assemble` opens the
//! sources, `names` finds the frames that the text names, and `clips` and `frame_edits` apply the rest. `editing` writes.

mod assemble;
mod clips;
mod editing;
#[cfg(feature = "export")]
mod exports;
mod frame_edits;
mod names;
mod plan;
mod table;

use std::path::{Path, PathBuf};

pub use self::assemble::Assembly;
pub(crate) use self::assemble::read;
pub use self::editing::{FrameKey, StepKey};
use self::plan::Plan;
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::files::{InputFile, Store, real_path};
use crate::read::{Import, Job, decode_text};
use crate::write::Destination;

/// How the name of a project file ends.
pub const EXTENSION: &str = "kine.toml";
/// Far more than anyone writes, and parsed in a second or two.
const MAX_BYTES: u64 = 16 << 20;

/// A project file's text, which is always valid. An edit changes only its own lines, so comments and order are kept.
/// To undo an edit, go back to a clone, or to its [`text`](Self::text).
///
/// ```
/// # use kineograph_formats::{Import, Cutting, project::Project};
/// # let folder = tempfile::tempdir().unwrap();
/// # let picture = folder.path().join("bee.png");
/// # std::fs::copy("../../assets/critters/bee.png", &picture)?;
/// let mut project = Project::beside(&picture)?; // bee.kine.toml
/// project.set_cutting(0, Some(Cutting::Detect(None)))?;
/// let cut = project.assemble(&Import::default())?;
/// project.set_clip_frames("hover", &[cut.frame(0)?, cut.frame(1)?], &cut)?;
/// project.set_rate("hover", Some(12.0))?;
/// project.save()?;
/// assert_eq!(kineograph_formats::open(project.path())?.clip("hover")?.frames(), [0, 1]);
/// # Ok::<(), kineograph_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Project {
    path: PathBuf,
    text: String,
    plan: Plan,
    /// What the file held when it was last read or saved, if it existed.
    on_disk: Option<String>,
}

impl Project {
    /// Reads a project file, and none of its sources.
    ///
    /// # Errors
    /// If it cannot be read, is of a newer version, or has a mistake, whose [line](Error::line) the error gives.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let text = read_text(&InputFile::on_disk(path.as_ref().to_owned()))?;
        Ok(Self { on_disk: Some(text.clone()), ..Self::parse(path, &text)? })
    }

    /// A project of this text, whose paths start at `path`. Nothing is read or written yet.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self { path: path.to_owned(), text: text.to_owned(), plan: Plan::parse(path, text)?, on_disk: None })
    }

    /// A new project for a file or a folder, to be saved beside it: `hero.kine.toml` for `hero.png`.
    ///
    /// # Errors
    /// If the source has no name, or that is not Unicode.
    pub fn beside(source: impl AsRef<Path>) -> Result<Self> {
        let source: PathBuf = source.as_ref().components().collect();
        let name = source.file_name().and_then(|name| name.to_str());
        let name = name.ok_or_else(|| Error::invalid("a project cannot name it").with_path(&source))?;
        let text = format!("version = {}\n\n[[source]]\npath = {}\n", plan::VERSION, toml_edit::Value::from(name));
        Self::parse(source.with_file_name(format!("{}.{EXTENSION}", crate::join::name_of(&source))), &text)
    }

    /// Whether a path has the name of a project file.
    pub fn is_named_so(path: impl AsRef<Path>) -> bool {
        crate::names::is_project(&path.as_ref().to_string_lossy())
    }

    /// Where it is saved.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text that [`save`](Self::save) writes.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces the whole text.
    ///
    /// # Errors
    /// If it has a mistake. The project is then unchanged.
    pub fn set_text(&mut self, text: &str) -> Result<()> {
        self.plan = Plan::parse(&self.path, text)?;
        text.clone_into(&mut self.text);
        Ok(())
    }

    /// Whether it differs from what was last read or saved.
    pub fn is_modified(&self) -> bool {
        self.on_disk.as_ref() != Some(&self.text)
    }

    /// Opens the sources, and applies the project to them.
    ///
    /// # Errors
    /// If a source cannot be read or cut, or is outside the [root folder](Import::roots).
    pub fn assemble(&self, import: &Import) -> Result<Assembly> {
        let job = &mut Job::new(import, Store::Disk);
        let mut assembly = assemble::assemble(job, &InputFile::on_disk(self.path.clone()), &self.plan)?;
        assembly.sheet.source.warnings.extend(job.warnings.take());
        assembly.sheet.source.files = job.files_read();
        assembly.sheet.source.files.insert(0, self.path.clone());
        import.check_strict(&assembly.sheet)?;
        Ok(assembly)
    }

    /// Writes the file whole, or leaves the old one. If it is a link, its target is written.
    ///
    /// # Errors
    /// If it cannot be written. Also [`ErrorKind::AlreadyExists`], if the file is not as this project last read or saved
    /// it, since someone else's work would be lost.
    pub fn save(&mut self) -> Result<()> {
        let exists = self.path.exists();
        if exists && Some(read_text(&InputFile::on_disk(self.path.clone()))?) != self.on_disk {
            let message = if self.on_disk.is_some() { "it has changed since it was opened" } else { "it exists" };
            let cause = Cause::new(ErrorKind::AlreadyExists, format!("{message}, so it is not replaced"));
            return Err(Error::in_file(&self.path, cause));
        }
        let target = real_path(&self.path).filter(|_| self.path.is_symlink()).unwrap_or_else(|| self.path.clone());
        Destination { replace: exists, ..Destination::new(target) }.write(self.text.as_bytes())?;
        self.on_disk = Some(self.text.clone());
        Ok(())
    }
}

fn read_text(file: &InputFile) -> Result<String> {
    let text = decode_text(&file.bytes(MAX_BYTES)?).0;
    // Decoding has trimmed its end.
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(text + line_end)
}
