//! Files that appear whole or not at all.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use tempfile::NamedTempFile;

use super::file::explain;
use crate::error::{Error, Result};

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
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Opened plainly, so that it has the usual permissions and not a temporary file's.
        let draft = tempfile::Builder::new().prefix(".kineograph-").make_in(folder, |draft| File::create_new(draft));
        let draft = draft.map_err(|cause| Error::file(&path, format!("cannot write: {}", explain(&cause))))?;
        Ok(Self { path, draft })
    }

    /// A handle to write through. It must be flushed before the commit.
    pub fn writer(&self) -> Result<BufWriter<File>> {
        Ok(BufWriter::new(self.draft.as_file().try_clone().map_err(|cause| self.error(cause))?))
    }

    pub fn error(&self, cause: impl Into<std::io::Error>) -> Error {
        Error::file(&self.path, format!("cannot write: {}", explain(&cause.into())))
    }

    pub fn commit(self) -> Result<()> {
        let Self { path, draft } = self;
        draft
            .persist(&path)
            .map(drop)
            .map_err(|cause| Error::file(&path, format!("cannot write: {}", explain(&cause.error))))
    }
}

/// An encoder of 8-bit RGBA.
pub(super) fn png_encoder(
    output: &Output,
    (width, height): (u32, u32),
) -> Result<png::Encoder<'static, BufWriter<File>>> {
    let mut encoder = png::Encoder::new(output.writer()?, width, height);
    encoder.set_color(png::ColorType::Rgba);
    Ok(encoder)
}

pub(crate) fn save_png(path: &Path, image: &RgbaImage) -> Result<()> {
    let output = Output::create(path)?;
    let written = png_encoder(&output, image.dimensions())?.write_header().and_then(|mut writer| {
        writer.write_image_data(image)?;
        writer.finish()
    });
    written.map_err(|cause| output.error(cause))?;
    output.commit()
}
