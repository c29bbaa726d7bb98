//! Names the formats that are known but not read, and says what to export in their place.

use image::ImageFormat;

use super::text;
use crate::error::Cause;
use crate::names::has_extension;

pub(super) const SPINE_UNSUPPORTED: &str =
    "it is a Spine skeleton, which is not supported; its .atlas opens as frames, and DragonBones skeletons play";

/// The error for a file with this name and these first bytes, if its format is known but not read.
pub(super) fn identify(name: &str, head: &[u8]) -> Option<Cause> {
    let text = text::decode(head).0;
    let has_key =
        |key: &str| text.split(&format!("\"{key}\"")).skip(1).any(|after| after.trim_start().starts_with(':'));
    let is_text = text.trim_start().starts_with(['{', '<']);
    let (format, instead) = match image::guess_format(head) {
        Ok(format @ (ImageFormat::Tiff | ImageFormat::OpenExr)) => {
            let feature = if format == ImageFormat::Tiff { "tiff" } else { "exr" };
            return Some(Cause::unsupported(format!("it is an image that is read only with the feature `{feature}`")));
        }
        Ok(format) if format != ImageFormat::Bmp && format != ImageFormat::Pnm => {
            let format = format!("{format:?}").to_uppercase();
            return Some(Cause::unsupported(format!("{format} files are not supported; save it as PNG")));
        }
        _ if head.starts_with(b"8BPS") => {
            ("Photoshop (PSD)", "save it as PNG, or render its timeline to numbered PNGs")
        }
        _ if head.starts_with(b"gimp xcf") => ("GIMP", "save it as PNG, or export its layers as a GIF or WebP"),
        _ if head.starts_with(b"DBDT") => ("binary DragonBones", "export it as JSON"),
        _ if head.starts_with(b"PK") && text.contains("application/x-krita") || has_extension(name, &["kra"]) => {
            ("Krita", "export it with Render Animation, as numbered PNGs")
        }
        _ if head.starts_with(b"PK") && text.contains("application/x-pixelorama") || has_extension(name, &["pxo"]) => {
            ("Pixelorama", "export it as APNG, GIF or a PNG sprite sheet")
        }
        _ if is_text && has_key("piskel") && has_key("modelVersion") || has_extension(name, &["piskel"]) => {
            ("Piskel", "export it as GIF, or as a PNG sprite sheet with its JSON")
        }
        _ if is_text && (text.contains("<spriter_data") || has_key("scon_version"))
            || has_extension(name, &["scml", "scon"]) =>
        {
            ("Spriter", "export the animation as numbered PNGs or a GIF")
        }
        _ if is_text
            && [("ATLAS", "SPRITES"), ("AN", "TL"), ("ANIMATION", "TIMELINE")]
                .iter()
                .any(|(outer, inner)| has_key(outer) && has_key(inner)) =>
        {
            ("Adobe Animate texture atlas", "export it with Generate Sprite Sheet, as Sparrow or Starling XML")
        }
        _ if head.starts_with(b"RSRC") || head.starts_with(b"RSCC") => ("binary Godot", "save it as .tres or .tscn"),
        _ if name.to_lowercase().trim_end_matches(".bytes").ends_with(".skel") || has_extension(name, &["spine"]) => {
            return Some(Cause::unsupported(SPINE_UNSUPPORTED));
        }
        _ if is_text && has_extension(name, &["tsx", "tsj"]) => {
            return Some(Cause::unsupported("it is a Tiled tileset; open a map that uses it, or its picture"));
        }
        _ if head.starts_with(b"version https://git-lfs") => {
            return Some(Cause::unsupported("it is a Git LFS pointer and not the file itself; run `git lfs pull`"));
        }
        _ => return None,
    };
    Some(Cause::unsupported(format!("{format} files are not supported; {instead}")))
}
