//! Tells whether a file is an atlas, from its text.

use crate::files::{HEAD_BYTES, InputFile};
use crate::read::text::{self, MAX_TEXT_BYTES, gdx};

pub const BINARY_PLIST_MAGIC: &[u8] = b"bplist00";

/// Whether a file that begins with these bytes may be an atlas.
pub fn may_be_atlas(head: &[u8]) -> bool {
    let text = text::decode(head).0;
    text.trim_start().starts_with(['{', '<'])
        || head.starts_with(BINARY_PLIST_MAGIC)
        || is_godot(head)
        || is_unity(&text)
        || is_unity_clip(&text)
        || has_keywords(head)
}

/// Whether it is clearly an atlas, and not some other JSON, XML or scene. The deciding keyword may come late in the
/// file.
pub fn is_clearly_atlas(file: &InputFile) -> bool {
    let Ok(head) = file.head(HEAD_BYTES) else { return false };
    has_keywords(&head) || (may_be_atlas(&head) && file.bytes(MAX_TEXT_BYTES).is_ok_and(|bytes| has_keywords(&bytes)))
}

fn has_keywords(head: &[u8]) -> bool {
    let text = text::decode(head).0.to_ascii_lowercase();
    let keywords =
        ["\"frames\":", "\"textures\":", "\"subtexture\":", "<textureatlas", "<key>frames<", "\"spriteframes\""];
    // What the tracks of Godot's and Unity's animations change.
    let tracks = [":frame\")", ":frame_coords", ":region_rect", ":texture\")", "attribute: m_sprite"];
    keywords.iter().chain(&tracks).any(|word| text.contains(word))
        || (text.trim_start().starts_with('[') && text.contains("\"frame\""))
        || (head.starts_with(BINARY_PLIST_MAGIC) && text.contains("frames"))
        || gdx::recognise(&text)
}

/// Whether it is a Godot scene or resource. A project has many that have nothing to do with the images beside them.
pub fn is_godot(head: &[u8]) -> bool {
    let text = text::decode(head).0;
    ["[gd_resource", "[gd_scene"].iter().any(|header| text.trim_start().starts_with(header))
}

pub fn is_unity(text: &str) -> bool {
    text.trim_start().lines().take(4).any(|line| line.starts_with("fileFormatVersion:"))
}

/// Whether it finds its pictures by searching a whole project, which is too slow to do for each file of a folder.
pub fn searches_for_pictures(file: &InputFile) -> bool {
    file.head(HEAD_BYTES).is_ok_and(|head| is_unity_clip(&text::decode(&head).0))
}

pub fn is_unity_clip(text: &str) -> bool {
    text.trim_start().lines().take(8).any(|line| line.trim_end() == "AnimationClip:")
}

/// Whether it is a Unity `.meta` that slices its image.
pub fn slices_its_image(file: &InputFile) -> bool {
    let is_sliced = |text: &str| is_unity(text) && text.contains("spriteMode: 2") && !text.contains("sprites: []");
    file.bytes(MAX_TEXT_BYTES).is_ok_and(|bytes| is_sliced(&text::decode(&bytes).0))
}
