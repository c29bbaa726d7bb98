//! Writes a packed sheet: a JSON file, and a PNG beside it.

mod json;
mod packing;

use std::collections::HashMap;
use std::io::Write;

use self::json::NamedClip;
use super::frames::Frames;
use super::options::check_not_input;
use super::png::write_png;
use super::transaction::Transaction;
use crate::anim::Clip;
use crate::error::Result;
use crate::formats::read::MAX_TEXT_BYTES;
use crate::sheet::{Frame, FrameImage, Sheet};

pub(super) fn write<I: FrameImage>(source: Frames<'_, I>, clip: &Clip<usize>) -> Result<Vec<String>> {
    let Frames { export, sheet, path, .. } = source;
    let image_path = path.with_extension("png");
    check_not_input(sheet, [path, &image_path])?;
    let mut transaction = Transaction::new(export.existing());
    let (json_file, image_file) = (transaction.add_file(path)?, transaction.add_file(&image_path)?);

    let (indices, clips) = select(sheet, &export.clip, clip);
    let frames: Vec<&Frame<I>> = indices.iter().map(|&index| &sheet.frames[index]).collect();
    frames.iter().try_for_each(|frame| source.scaled(frame.size()).map(drop))?;
    let (page, placements) = packing::pack(&source, &indices)?;

    let image_name = image_path.file_name().unwrap_or_default().to_string_lossy();
    let text = json::describe(&frames, &placements, &clips, &image_name, page.dimensions().into(), export.scale);
    image_file.write(|writer| write_png(writer, &page, None))?;
    json_file.write(|writer| Ok(writer.write_all(text.as_bytes())?))?;
    export.progress.report(1, 1)?;

    let (length, limit) = ((text.len() as u64).div_ceil(1 << 20), MAX_TEXT_BYTES >> 20);
    let warning = (length > limit).then(|| format!("it is {length} MiB, and kineograph opens {limit} MiB at most"));
    source.finish(Vec::from_iter(warning), || transaction.commit())
}

/// The frames and clips to write: all of them for the clip `all`, or else one clip and the frames that it uses.
fn select<'a, I>(sheet: &'a Sheet<I>, name: &'a str, clip: &Clip<usize>) -> (Vec<usize>, Vec<NamedClip<'a>>) {
    if name == "all" {
        return ((0..sheet.frames.len()).collect(), sheet.clips().map(|(name, clip)| (name, clip.clone())).collect());
    }
    let (mut frames, mut new_indices) = (Vec::new(), HashMap::new());
    let clip = clip.map(|index| {
        *new_indices.entry(index).or_insert_with(|| {
            frames.push(index);
            frames.len() - 1
        })
    });
    (frames, vec![(name, clip)])
}
