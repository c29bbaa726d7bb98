//! Project files, `NAME.kine.toml`, which hold an artist's work on sources that they never change.
//!
//! [`open`](crate::open) reads one as it does any format. [`Project`] changes and saves one, and lists its exports.
//! `docs/projects.md` describes the file.
//!
//! `table` reads TOML with lines in its errors, and `plan` and `exports` say which keys there are. `sources` reads the
//! sources, `names` finds the frames that the text names, and `assemble` applies `clips` and `frame_edits`. `editing` changes
//! the text through `writing`, and `queries` tells an editor what it says.

mod assemble;
mod beside;
mod clips;
mod editing;
#[cfg(feature = "export")]
mod exports;
mod frame_edits;
mod keys;
mod names;
mod plan;
mod queries;
mod sources;
mod table;
mod writing;

use std::path::{Path, PathBuf};

pub use self::assemble::Assembly;
pub(crate) use self::assemble::read;
pub use self::keys::{FrameKey, StepKey};
use self::plan::Plan;
pub use self::sources::Sources;
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::files::{InputFile, Store};
use crate::fs;
use crate::read::{Import, Job, decode_text};

/// How the name of a project file ends.
const EXTENSION: &str = "kine.toml";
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
/// let mut project = Project::beside(&[picture])?; // bee.kine.toml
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
    /// The user's own paths for the first source, if the project was found [beside](Self::beside) them.
    pub(crate) given: Vec<PathBuf>,
    /// The text as it is being changed, during a [batch](Self::batch).
    draft: Option<toml_edit::DocumentMut>,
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
        let plan = Plan::parse(path, text)?;
        Ok(Self { path: path.to_owned(), text: text.to_owned(), plan, on_disk: None, given: Vec::new(), draft: None })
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
        self.apply(&self.read_sources(import)?, import)
    }

    /// The first half of [`assemble`](Self::assemble), which reads the files.
    ///
    /// # Errors
    /// As for `assemble`.
    pub fn read_sources(&self, import: &Import) -> Result<Sources> {
        self.read_sources_in(&mut Job::new(import, Store::Disk))
    }

    pub(crate) fn read_sources_in(&self, job: &mut Job) -> Result<Sources> {
        let mut sources = sources::read(job, &InputFile::on_disk(self.path.clone()), &self.plan, &self.given)?;
        sources.sheet.source.warnings.extend(job.warnings.take());
        sources.sheet.source.files = job.files_read();
        Ok(sources)
    }

    /// The second half of [`assemble`](Self::assemble), which is quick. The sources serve for as long as the project
    /// [reads them alike](Self::reads_like).
    ///
    /// # Errors
    /// If the edits would take more memory than `import` allows.
    pub fn apply(&self, sources: &Sources, import: &Import) -> Result<Assembly> {
        let job = &mut Job::new(import, Store::Disk);
        let mut assembly = assemble::assemble(job, &InputFile::on_disk(self.path.clone()), &self.plan, sources)?;
        assembly.sheet.source.warnings.extend(job.warnings.take());
        assembly.sheet.source.files.insert(0, self.path.clone());
        import.check_strict(&assembly.sheet)?;
        Ok(assembly)
    }

    /// Writes the file whole, or leaves the old one. If it is a link, its target is written. In a browser it joins the page's files.
    ///
    /// # Errors
    /// If it cannot be written. Also [`ErrorKind::AlreadyExists`], if the file is not as this project last read or saved
    /// it, since someone else's work would be lost.
    pub fn save(&mut self) -> Result<()> {
        if fs::exists(&self.path) && Some(read_text(&InputFile::on_disk(self.path.clone()))?) != self.on_disk {
            let message = if self.on_disk.is_some() { "it has changed since it was opened" } else { "it exists" };
            let cause = Cause::new(ErrorKind::AlreadyExists, format!("{message}, so it is not replaced"));
            return Err(Error::in_file(&self.path, cause));
        }
        self.save_replacing()
    }

    /// Like [`save`](Self::save), whatever the file now holds.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save_replacing(&mut self) -> Result<()> {
        write(&self.path, &self.text)?;
        self.on_disk = Some(self.text.clone());
        Ok(())
    }

    /// The project as its file now has it.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn reopen(&self) -> Result<Self> {
        let saved = Self::open(&self.path)?;
        let has_same_paths = saved.plan.sources[0].paths == self.plan.sources[0].paths;
        Ok(Self { given: if has_same_paths { self.given.clone() } else { Vec::new() }, ..saved })
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn write(path: &Path, text: &str) -> Result<()> {
    let target = crate::files::real_path(path).filter(|_| path.is_symlink()).unwrap_or_else(|| path.to_owned());
    crate::write::Destination::from(target).write(text.as_bytes())
}

#[cfg(target_arch = "wasm32")]
fn write(path: &Path, text: &str) -> Result<()> {
    crate::web::add_file(path, text.as_bytes());
    Ok(())
}

fn read_text(file: &InputFile) -> Result<String> {
    let text = decode_text(&file.bytes(MAX_BYTES)?).0;
    // `decode_text` trims the end, so the last line end is put back.
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(text + line_end)
}
