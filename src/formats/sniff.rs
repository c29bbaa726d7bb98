//! Telling formats apart by their content.

use image::ImageFormat;

use super::file::File;
use super::names::split_extension;
use super::{animation, dragonbones, packed};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Still,
    Animation(animation::Format),
    Aseprite,
    /// Text that may describe the frames on other pictures.
    Atlas,
    Skeleton,
    Unknown,
}

/// Enough for every signature, and for the first region of a libGDX atlas.
pub(super) const START: u64 = 4096;

pub(super) fn kind(file: &File<'_>) -> Result<Kind> {
    let start = start(file, START)?;
    Ok(match signature(&start) {
        Some(format) => animation::recognise(file, format)?.map_or(Kind::Still, Kind::Animation),
        None if start.get(4..6) == Some(&[0xe0, 0xa5]) => Kind::Aseprite,
        None if is_tga(&start) => Kind::Still,
        None if dragonbones::recognise(&file.name(), &start) => Kind::Skeleton,
        None if packed::recognise(&start) => Kind::Atlas,
        None => Kind::Unknown,
    })
}

pub(super) fn picture(file: &File<'_>) -> Result<Option<ImageFormat>> {
    let start = start(file, 32)?;
    Ok(signature(&start).or_else(|| is_tga(&start).then_some(ImageFormat::Tga)))
}

fn start(file: &File<'_>, length: u64) -> Result<Vec<u8>> {
    Some(file.start(length)?).filter(|start| !start.is_empty()).ok_or_else(|| file.error("the file is empty"))
}

fn signature(start: &[u8]) -> Option<ImageFormat> {
    match image::guess_format(start).ok()? {
        // Text may begin with "BM" too, but has no small header length after it.
        ImageFormat::Bmp => start.get(15..18).is_none_or(|high| high == [0; 3]).then_some(ImageFormat::Bmp),
        format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Gif | ImageFormat::WebP) => Some(format),
        _ => None,
    }
}

/// TGA has no signature, so this asks whether the header makes sense.
fn is_tga(start: &[u8]) -> bool {
    let Some(&[_, map, kind, .., w0, w1, h0, h1, depth, _]) = start.first_chunk::<18>() else { return false };
    matches!((map, kind), (1, 1 | 9) | (0 | 1, 2 | 3 | 10 | 11))
        && matches!(depth, 8 | 15 | 16 | 24 | 32)
        && [w0, w1] != [0; 2]
        && [h0, h1] != [0; 2]
}

pub(super) const PICTURE_EXTENSIONS: [&str; 8] = ["png", "webp", "jpg", "jpeg", "bmp", "tga", "gif", "apng"];

pub(super) fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let found = split_extension(name).1;
    extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension))
}

/// What to say of a file of no known kind.
pub(super) fn complaint(file: &File<'_>) -> String {
    let start = file.start(32).unwrap_or_default();
    let known = match image::guess_format(&start) {
        Ok(format) if format != ImageFormat::Bmp && format != ImageFormat::Pnm => format!("{format:?}").to_uppercase(),
        _ if start.starts_with(b"8BPS") => "Photoshop".to_owned(),
        _ if start.starts_with(b"gimp xcf") => "GIMP".to_owned(),
        _ if start.starts_with(b"DBDT") => {
            return "binary DragonBones files are not supported; export it as JSON".to_owned();
        }
        _ if file.name().to_lowercase().trim_end_matches(".bytes").ends_with(".skel")
            || has_extension(&file.name(), &["spine"]) =>
        {
            return packed::dragonbones::SPINE.to_owned();
        }
        _ if start.starts_with(b"version https://git-lfs") => {
            return "it is a Git LFS pointer and not the file itself; run `git lfs pull`".to_owned();
        }
        _ => {
            return "it is not a picture, an animation, an Aseprite file, an atlas or a skeleton of any known format"
                .to_owned();
        }
    };
    format!("{known} files are not supported; save it as PNG")
}
