//! Writes a packed sheet: a JSON file, and a PNG beside it.

mod json;
mod packing;

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use glam::UVec2;

use self::json::NamedClip;
use super::options::{Export, check_not_input};
use super::png::write_png;
use super::transaction::Transaction;
use crate::anim::Clip;
use crate::error::{Cause, Error, Result};
use crate::formats::read::MAX_TEXT_BYTES;
use crate::sheet::{Frame, MAX_SIDE, Sheet, check_size};

pub(super) fn write(export: &Export, sheet: &Sheet, clip: &Clip<usize>, path: &Path) -> Result<Vec<String>> {
    let image_path = path.with_extension("png");
    check_not_input(sheet, [path, &image_path])?;
    let mut transaction = Transaction::new(export.existing());
    let (json_file, image_file) = (transaction.add_file(path)?, transaction.add_file(&image_path)?);

    let (frames, clips) = select(sheet, &export.clip, clip);
    let too_large = || {
        let message = format!("the frames do not fit on an image of {MAX_SIDE}x{MAX_SIDE} pixels");
        Error::in_file(path, Cause::past_limit(message))
    };
    for frame in &frames {
        check_size(frame.size().saturating_mul(UVec2::splat(export.scale))).map_err(|_| too_large())?;
    }
    export.progress.report(0, 2)?;
    let (page, placements) = packing::pack(&frames, export.scale).ok_or_else(too_large)?;
    export.progress.report(1, 2)?;

    let image_name = image_path.file_name().unwrap_or_default().to_string_lossy();
    let text = json::describe(&frames, &placements, &clips, &image_name, page.dimensions().into(), export.scale);
    image_file.write(|writer| write_png(writer, &page, None))?;
    json_file.write(|writer| Ok(writer.write_all(text.as_bytes())?))?;
    export.progress.report(2, 2)?;

    let mut warnings = transaction.commit()?;
    let (length, limit) = ((text.len() as u64).div_ceil(1 << 20), MAX_TEXT_BYTES >> 20);
    warnings.extend((length > limit).then(|| format!("it is {length} MiB, and kineograph opens {limit} MiB at most")));
    Ok(warnings)
}

/// The frames and clips to write: all of them for the clip `all`, or else one clip and the frames that it uses.
fn select<'a>(sheet: &'a Sheet, name: &'a str, clip: &Clip<usize>) -> (Vec<&'a Frame>, Vec<NamedClip<'a>>) {
    if name == "all" {
        return (sheet.frames.iter().collect(), sheet.clips().map(|(name, clip)| (name, clip.clone())).collect());
    }
    let (mut frames, mut new_indices) = (Vec::new(), HashMap::new());
    let clip = clip.map(|index| {
        *new_indices.entry(index).or_insert_with(|| {
            frames.push(&sheet.frames[index]);
            frames.len() - 1
        })
    });
    (frames, vec![(name, clip)])
}
