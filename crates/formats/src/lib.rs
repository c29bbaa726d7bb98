//! Reads and writes kineograph's file formats. It names no graphics API, so any engine can use it.
//!
//! - [`open`] reads images, animations, Aseprite files, texture atlases and skeletons into a [`Sheet`](sheet::Sheet),
//!   and [`decode`] reads them from memory. [`Import`] holds the options of both.
//! - [`find_assets`] lists what can be opened in a folder.
//! - [`Export`] writes a sheet as PNGs, an animation, a video or a packed sheet. [`save_png`] writes one image,
//!   and a [`Destination`] says which files it may replace.
//! - [`Build`] writes several exports together, and [`join`] makes one sheet of several.
//! - [`project`] changes and saves the project files that hold an artist's clips, pivots and exports.
//! - [`Progress`] reports on long work, and can cancel it.
//! - `Watcher`, with the feature `watch`, reloads a sheet, or any other file, when it is saved.
//!
//! Still PNGs are read and written in every build. Each other family of formats has a feature, and all but the last four are
//! on by default. Opening a file whose feature is off gives an error that names the feature.
//!
//! | Feature | Adds |
//! |---|---|
//! | `images` | JPEG, BMP, TGA, GIF, WebP and APNG |
//! | `aseprite` | Aseprite's own files |
//! | `atlases` | The atlases of Aseprite, TexturePacker, libGDX, Spine, Starling and Cocos2d |
//! | `engines` | Godot's `SpriteFrames` and `AnimationPlayer`, Unity's `.meta` and `.anim`, and binary plists; turns on `atlases` |
//! | `dragonbones` | DragonBones skeletons; turns on `atlases` |
//! | `maps` | Tiled maps and LDtk projects |
//! | `bmfont` | BMFont bitmap fonts |
//! | `export` | [`Export`]; turns on `engines` |
//! | `project` | Project files |
//! | `tiff`, `exr` | Those images; each turns on `images` |
//! | `video` | Video, through the `ffmpeg` that is on the `PATH` |
//! | `watch` | `Watcher` |

// The families share helpers, and a build with only some of the families leaves some of the helpers unused.
#![cfg_attr(
    not(all(
        feature = "aseprite",
        feature = "bmfont",
        feature = "dragonbones",
        feature = "export",
        feature = "maps",
        feature = "project",
        feature = "watch"
    )),
    allow(dead_code, unused_imports)
)]

// `files` finds and watches files, `read` decodes them, and `write` encodes them. Each uses only those before it.
mod cutting;
mod damage;
mod files;
#[doc(hidden)]
pub mod fs;
mod join;
mod memory;
mod names;
mod parallel;
mod progress;
#[cfg(feature = "project")]
pub mod project;
mod read;
mod warnings;
#[cfg(feature = "watch")]
mod watcher;
#[cfg(target_arch = "wasm32")]
pub mod web;
mod write;

use kineograph_core::{anim, error, geom, map, sheet, skeleton};

pub use cutting::{Cells, Cutting};
pub use join::join;
pub use progress::Progress;
#[doc(hidden)]
pub use read::Decoding;
#[cfg(feature = "maps")]
pub use read::decode_map;
pub use read::{Asset, Import, assets_among, decode, find_assets, open};
#[doc(hidden)]
pub use read::{BitmapFont, BitmapGlyph, FontFile};
#[cfg(feature = "watch")]
pub use watcher::Watcher;
#[cfg(feature = "export")]
#[doc(hidden)]
pub use write::Recording;
#[cfg(feature = "export")]
pub use write::{Build, Detail, Encoded, Export, JsonFormat, Report, Written};
pub use write::{Destination, save_png};
#[doc(hidden)]
pub use {
    files::is_junk,
    join::name_of,
    names::{parse_bytes, sort_naturally},
};
