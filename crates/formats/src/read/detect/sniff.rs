//! Detects a file's format from its content.

use super::atlases::may_be_atlas;
use super::maps::is_map;
use crate::error::{Cause, Result};
use crate::files::{HEAD_BYTES, InputFile};
use crate::names::{self, fold_case};
use crate::read::{foreign, images, text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Still,
    Animation(images::AnimationFormat),
    Aseprite,
    /// Text that may describe where frames are in other images.
    Atlas,
    Skeleton,
    Map,
    Project,
    /// With the name of ffmpeg's reader for its container.
    Video(&'static str),
    Unknown,
}

pub fn kind(file: &InputFile) -> Result<Kind> {
    let head = file.head_of_nonempty(HEAD_BYTES)?;
    Ok(match images::format_by_magic(&head) {
        Some(format) => images::detect_animation(file, format)?.map_or(Kind::Still, Kind::Animation),
        None if is_aseprite(&head) => Kind::Aseprite,
        None if let Some(container) = video_container(&head) => Kind::Video(container),
        None if is_project(&file.name(), &head) => Kind::Project,
        None if images::is_tga(&head) => Kind::Still,
        None if is_skeleton(&file.name(), &head) => Kind::Skeleton,
        None if is_map(&file.name(), &head) => Kind::Map,
        None if may_be_atlas(&head) => Kind::Atlas,
        None => Kind::Unknown,
    })
}

pub fn is_aseprite(head: &[u8]) -> bool {
    head.get(4..6) == Some(&[0xe0, 0xa5])
}

fn video_container(head: &[u8]) -> Option<&'static str> {
    // AVIF and HEIC pictures and sound files are in MP4's container too.
    const OTHER_BRANDS: [&[u8]; 8] = [b"avif", b"avis", b"heic", b"heix", b"mif1", b"msf1", b"M4A ", b"M4B "];
    match (head.get(..4)?, head.get(4..8)?, head.get(8..12)?) {
        (_, b"ftyp", brand) if !OTHER_BRANDS.contains(&brand) => Some("mov"),
        ([0, ..], b"moov" | b"mdat" | b"wide", _) => Some("mov"),
        ([0x1a, 0x45, 0xdf, 0xa3], ..) => Some("matroska"),
        (b"RIFF", _, b"AVI ") => Some("avi"),
        (b"OggS", ..) if head.windows(7).any(|word| word == b"\x80theora") => Some("ogg"),
        _ => None,
    }
}

/// Other TOML, such as a `Cargo.toml`, is none of ours.
fn is_project(name: &str, head: &[u8]) -> bool {
    names::is_project(name) && (fold_case(name).contains(".kine") || text::decode(head).0.contains("[[source]]"))
}

/// Whether a file with this name and these first bytes holds armatures.
fn is_skeleton(name: &str, head: &[u8]) -> bool {
    let text = text::decode(head).0.to_ascii_lowercase();
    let has_key = |key| text.split(key).skip(1).any(|after: &str| after.trim_start().starts_with(':'));
    text.trim_start().starts_with('{')
        && (["\"armature\"", "\"textureatlas\""].into_iter().any(has_key) || fold_case(name).ends_with("_ske.json"))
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
