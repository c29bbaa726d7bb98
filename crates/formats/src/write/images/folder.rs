//! Writes a clip as numbered PNG files.
//!
//! The folder may hold the user's own numbered images. So each frame that we write carries a signature, and the only
//! files that an export removes, apart from those that it replaces, are signed frames past the new last one.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::names::{IMAGE_EXTENSIONS, has_extension, sort_naturally, split_extension};
use crate::write::frames::Frames;
use crate::write::losses;
use crate::write::output::{Output, signature};
use crate::write::png::write_png;
use crate::write::transaction::cannot_write;

/// How many file names a warning lists.
const MAX_LISTED: usize = 3;

pub(in crate::write) fn write(frames: &Frames<'_>, output: &mut Output) -> Result<Vec<String>> {
    let folder: PathBuf = frames.path.components().collect();
    let count = frames.clip().frames().len();
    let threads = frames.threads(0)?;
    let mut warnings = losses::of_format(frames, "a folder of PNGs", &[]);
    if output.is_on_disk() {
        warnings.extend(kept_files_warning(&folder, count));
    }
    output.check_folder(&folder)?;
    let paths: Vec<_> = (0..count).map(|index| folder.join(frame_name(index))).collect();
    let files = paths.iter().map(|path| output.add_part(path)).collect::<Result<Vec<_>>>()?;
    output.remove(&folder.clone(), Box::new(move || obsolete_frames(&folder, count)))?;
    frames.map(threads, frames.clip().frames(), |position, frame| {
        let image = frames.render(frame)?;
        files[position].write(|writer| write_png(writer, &image, Some(&signature::of_frame(&paths[position]))))
    })?;
    Ok(warnings)
}

fn obsolete_frames(folder: &Path, count: usize) -> Result<Vec<PathBuf>> {
    let signed = other_numbered_files(folder, count)?.into_iter().filter(|name| is_signed(folder, name));
    Ok(signed.map(|name| folder.join(name)).collect())
}

fn frame_name(index: usize) -> String {
    format!("{index:04}.png")
}

/// The names of the images in `folder` whose stem is a number, apart from those of the first `count` frames.
fn other_numbered_files(folder: &Path, count: usize) -> Result<Vec<String>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let failed = |cause| cannot_write(folder, cause);
    let mut names = Vec::new();
    for entry in folder.read_dir().map_err(failed)? {
        let Ok(name) = entry.map_err(failed)?.file_name().into_string() else { continue };
        let stem = split_extension(&name).0;
        let is_numbered = !stem.is_empty() && stem.bytes().all(|byte| byte.is_ascii_digit());
        let is_written = stem.parse().is_ok_and(|index| index < count && name == frame_name(index));
        if is_numbered && has_extension(&name, &IMAGE_EXTENSIONS) && !is_written {
            names.push(name);
        }
    }
    sort_naturally(&mut names, String::clone);
    Ok(names)
}

/// Whether an export wrote this file under this name.
fn is_signed(folder: &Path, name: &str) -> bool {
    signature::read(&folder.join(name)).is_some_and(|signature| signature == name)
}

/// Names the user's numbered images, since whatever reads the folder will take them for frames.
fn kept_files_warning(folder: &Path, count: usize) -> Option<String> {
    let mut kept = other_numbered_files(folder, count).ok()?;
    kept.retain(|name| folder.join(name).is_file() && !is_signed(folder, name));
    let listed = kept[..kept.len().min(MAX_LISTED)].join(", ");
    let others = match kept.len() {
        0 => return None,
        1..=MAX_LISTED => String::new(),
        total => format!(" and {} more", total - MAX_LISTED),
    };
    Some(format!("it also has numbered files that are not part of this export, and they were kept: {listed}{others}"))
}
