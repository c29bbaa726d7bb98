//! Saves a screenshot on the disk.

use std::path::{Path, PathBuf};

use image::RgbaImage;

use crate::error::{Error, ErrorKind, Result};
use crate::formats::{Destination, save_png};

pub(super) fn save(path: PathBuf, image: &RgbaImage, complete: impl FnOnce(Result<PathBuf>)) {
    complete(save_under_free_name(&path, image));
}

fn save_under_free_name(wanted: &Path, image: &RgbaImage) -> Result<PathBuf> {
    if let Some(folder) = wanted.parent() {
        std::fs::create_dir_all(folder).map_err(|cause| Error::in_file(folder, cause))?;
    }
    let mut path = wanted.to_owned();
    let mut number = 1;
    loop {
        if path.symlink_metadata().is_err() {
            match save_png(Destination::new(&path), image) {
                // Another screenshot has just taken the name.
                Err(error) if error.kind() == ErrorKind::AlreadyExists && path.symlink_metadata().is_ok() => {}
                outcome => return outcome.map(|()| path),
            }
        }
        number += 1;
        let mut name = wanted.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}."));
        name.push(wanted.extension().unwrap_or_default());
        path.set_file_name(name);
    }
}
