//! Files that appear whole or not at all.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use image::RgbaImage;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::formats::file::explain;
use crate::sheet::Sheet;

pub(super) const DRAFT_PREFIX: &str = ".kineograph-";

/// A file that is written under a temporary name, and removed unless it is committed.
pub(super) struct Output {
    path: PathBuf,
    draft: NamedTempFile,
}

impl Output {
    pub fn create(path: &Path) -> Result<Self> {
        // Renaming onto a link would replace the link, and not the file that it names.
        let path =
            if path.is_symlink() { path.canonicalize().unwrap_or_else(|_| path.to_owned()) } else { path.to_owned() };
        if path.exists() && !path.is_file() {
            return Err(Error::file(&path, "cannot write: it exists, and is not an ordinary file"));
        }
        // Opened plainly, so that it has the usual permissions and not a temporary file's.
        let draft =
            tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder_of(&path), |draft| File::create_new(draft));
        let draft = draft.map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => {
                Error::file(&path, format!("cannot write: there is no folder {}", folder_of(&path).display()))
            }
            _ => cannot_write(&path, cause),
        })?;
        Ok(Self { path, draft })
    }

    /// A handle to write through. It must be flushed before the commit.
    pub fn writer(&self) -> Result<BufWriter<File>> {
        Ok(BufWriter::new(self.draft.as_file().try_clone().map_err(|cause| self.error(cause))?))
    }

    pub fn error(&self, cause: impl Into<io::Error>) -> Error {
        cannot_write(&self.path, cause.into())
    }

    pub fn commit(self) -> Result<()> {
        let Self { path, draft } = self;
        draft.persist(&path).map(drop).map_err(|cause| cannot_write(&path, cause.error))
    }
}

pub(super) fn cannot_write(path: &Path, cause: io::Error) -> Error {
    Error::file(path, format!("cannot write: {}", explain(&cause)))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Refuses paths that lead to what the sheet was read from, by any name or link.
pub(super) fn check_not_input(sheet: &Sheet, paths: &[&Path]) -> Result<()> {
    let real: HashMap<PathBuf, &Path> =
        paths.iter().filter_map(|path| Some((path.canonicalize().ok()?, *path))).collect();
    let clash = sheet.files.iter().filter(|_| !real.is_empty()).find_map(|input| real.get(&input.canonicalize().ok()?));
    clash.map_or(Ok(()), |path| Err(Error::file(path, "it is an input, which is never changed; choose another name")))
}

/// An encoder of 8-bit RGBA.
pub(super) fn png_encoder<W: Write>(writer: W, (width, height): (u32, u32)) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(writer, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder
}

pub(super) fn write_png(writer: impl Write, image: &RgbaImage) -> io::Result<()> {
    let mut writer = png_encoder(writer, image.dimensions()).write_header()?;
    writer.write_image_data(image)?;
    Ok(writer.finish()?)
}

/// Saves a picture as a PNG, which appears whole or not at all. It replaces a file that exists.
///
/// # Errors
/// If the file cannot be written.
pub fn save_png(path: impl AsRef<Path>, image: &RgbaImage) -> Result<()> {
    let output = Output::create(path.as_ref())?;
    write_png(output.writer()?, image).map_err(|cause| output.error(cause))?;
    output.commit()
}
