//! Writing a clip as numbered PNG files.

use std::fs;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use super::Export;
use super::output::{DRAFT_PREFIX, cannot_write, check_not_input, folder_of, write_png};
use crate::anim::Clip;
use crate::error::{Error, Result};
use crate::formats::parallel::on_all_cores;
use crate::sheet::Sheet;

pub(super) fn write(export: &Export, sheet: &Sheet, clip: &Clip<usize>, path: &Path) -> Result<()> {
    let path: &Path = &path.components().collect::<PathBuf>();
    let failed = |cause| cannot_write(path, cause);
    let exists = path.exists();
    let old = if exists { earlier_frames(path).map_err(failed)? } else { Vec::new() };
    check_not_input(sheet, &[path])?;
    export.check_free(sheet, old.iter().map(PathBuf::as_path))?;
    // It could not be removed, and by then some of the earlier frames would be gone.
    if let Some(folder) = old.iter().find(|old| old.is_dir()) {
        return Err(Error::file(folder, "cannot write: it exists, and is not an ordinary file"));
    }

    // On the same file system as the goal, so that it gets there by renaming.
    let nearest = path.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(nearest).map_err(failed)?;
    // A folder of its own, since a temporary one is private.
    let new = draft.path().join("frames");
    fs::create_dir(&new).map_err(failed)?;
    let frames: Vec<(String, usize)> =
        clip.frames().iter().enumerate().map(|(place, &index)| (format!("{place:04}.png"), index)).collect();
    on_all_cores(&frames, &export.progress, |(name, index)| {
        let file = fs::File::create_new(new.join(name)).map_err(failed)?;
        write_png(BufWriter::new(file), &export.scaled(&sheet.frames[*index].image)).map_err(failed)
    })?;
    if !exists {
        return fs::create_dir_all(folder_of(path)).and_then(|()| fs::rename(&new, path)).map_err(failed);
    }
    // All the earlier frames go, or a longer export would leave its end behind this one.
    old.iter().try_for_each(fs::remove_file).map_err(failed)?;
    frames.iter().try_for_each(|(name, _)| fs::rename(new.join(name), path.join(name))).map_err(failed)
}

/// The files that are named as ours are. Nothing else in the folder is touched.
fn earlier_frames(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut frames = Vec::new();
    for entry in folder.read_dir()? {
        let name = entry?.file_name();
        let text = name.to_string_lossy().to_ascii_lowercase();
        let number = text.strip_suffix(".png").and_then(|stem| stem.parse::<u32>().ok());
        // Beyond the first four digits, only an unbroken run is ours: 20240131.png is someone's photo.
        frames.extend(number.filter(|number| text == format!("{number:04}.png")).map(|number| (number, name)));
    }
    frames.sort();
    let ours = frames.into_iter().zip(0..).take_while(|((number, _), place)| *number <= (*place).max(9999));
    Ok(ours.map(|((_, name), _)| folder.join(name)).collect())
}
