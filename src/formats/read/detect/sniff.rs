//! Detects a file's format from its content.

use crate::error::{Cause, Result};
use crate::formats::files::{HEAD_BYTES, InputFile};
use crate::formats::read::{aseprite, atlas, dragonbones, foreign, images, maps};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Still,
    Animation(images::AnimationFormat),
    Aseprite,
    /// Text that may describe where frames are in other images.
    Atlas,
    Skeleton,
    Map,
    Unknown,
}

pub fn kind(file: &InputFile) -> Result<Kind> {
    let head = file.head_of_nonempty(HEAD_BYTES)?;
    Ok(match images::format_by_magic(&head) {
        Some(format) => images::detect_animation(file, format)?.map_or(Kind::Still, Kind::Animation),
        None if aseprite::recognise(&head) => Kind::Aseprite,
        None if images::is_tga(&head) => Kind::Still,
        None if dragonbones::recognise(&file.name(), &head) => Kind::Skeleton,
        None if maps::recognise(&file.name(), &head) => Kind::Map,
        None if atlas::recognise(&head) => Kind::Atlas,
        None => Kind::Unknown,
    })
}

/// The error for a file of an unknown kind. It names the format where it can.
pub fn unsupported(file: &InputFile) -> Cause {
    let unknown =
        "it is not an image, an animation, an Aseprite file, an atlas, a map or a skeleton of any known format";
    foreign(file).unwrap_or_else(|| Cause::unsupported(unknown))
}

/// The error for a file of a format that is known but not read.
pub fn foreign(file: &InputFile) -> Option<Cause> {
    foreign::identify(&file.name(), &file.head(HEAD_BYTES).ok()?)
}
