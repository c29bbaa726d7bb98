//! Detects a file's format from its content.

use image::ImageFormat;

use super::{atlas, dragonbones, images};
use crate::error::{Cause, Result};
use crate::formats::files::InputFile;
use crate::formats::names::has_extension;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Still,
    Animation(images::AnimationFormat),
    Aseprite,
    /// Text that may describe where frames are in other images.
    Atlas,
    Skeleton,
    Unknown,
}

/// How much of a file is examined: enough for every magic number, and for the first region of a libGDX atlas.
pub(super) const HEAD_BYTES: u64 = 4096;

pub(super) fn kind(file: &InputFile) -> Result<Kind> {
    let head = file.head_of_nonempty(HEAD_BYTES)?;
    Ok(match images::format_by_magic(&head) {
        Some(format) => images::detect_animation(file, format)?.map_or(Kind::Still, Kind::Animation),
        None if head.get(4..6) == Some(&[0xe0, 0xa5]) => Kind::Aseprite,
        None if images::is_tga(&head) => Kind::Still,
        None if dragonbones::recognise(&file.name(), &head) => Kind::Skeleton,
        None if atlas::recognise(&head) => Kind::Atlas,
        None => Kind::Unknown,
    })
}

/// The error for a file of an unknown kind. It names the format where it can.
pub(super) fn unsupported(file: &InputFile) -> Cause {
    let head = file.head(32).unwrap_or_default();
    let name = file.name().to_lowercase();
    let save_as_png = |format: &str| Cause::unsupported(format!("{format} files are not supported; save it as PNG"));
    Cause::unsupported(match image::guess_format(&head) {
        Ok(format) if format != ImageFormat::Bmp && format != ImageFormat::Pnm => {
            return save_as_png(&format!("{format:?}").to_uppercase());
        }
        _ if head.starts_with(b"8BPS") => return save_as_png("Photoshop"),
        _ if head.starts_with(b"gimp xcf") => return save_as_png("GIMP"),
        _ if head.starts_with(b"DBDT") => "binary DragonBones files are not supported; export it as JSON",
        _ if name.trim_end_matches(".bytes").ends_with(".skel") || has_extension(&name, &["spine"]) => {
            atlas::dragonbones::SPINE_UNSUPPORTED
        }
        _ if head.starts_with(b"version https://git-lfs") => {
            "it is a Git LFS pointer and not the file itself; run `git lfs pull`"
        }
        _ => "it is not an image, an animation, an Aseprite file, an atlas or a skeleton of any known format",
    })
}
