//! Reads files into sheets.
//!
//! `open` lists the files, and `detect` tells the format of each and picks those to read. Each family of formats
//! has a folder, whose `read` parses the file's structure, checks it against the `Job`'s limits, and fills a
//! [`builder::SheetBuilder`] with frames that know how to decode themselves. `load` then decodes them all.

#[cfg(feature = "aseprite")]
mod aseprite;
#[cfg(feature = "atlases")]
mod atlas;
mod builder;
mod cache;
mod detect;
#[cfg(feature = "dragonbones")]
mod dragonbones;
mod fonts;
mod foreign;
mod images;
mod job;
mod layers;
mod load;
#[cfg(feature = "maps")]
mod maps;
mod open;
mod options;
mod readers;
mod text;
#[cfg(feature = "video")]
mod video;

#[cfg(feature = "atlases")]
pub(super) use self::atlas::{
    EXTENSION_VERSION, Listing, PAGED_EXTENSION_VERSION, TAGGED_EXTENSION_VERSION, files_of_atlas, tag_of,
};
pub(super) use self::builder::Tag;
pub use self::detect::assets::{Asset, assets_among, find_assets};
pub use self::fonts::{BitmapFont, BitmapGlyph, FontFile};
pub(super) use self::images::MAX_IGNORED_DELAY;
pub(super) use self::job::decoded_bytes;
pub(super) use self::job::{Job, KnownStill};
pub use self::load::Decoding;
#[cfg(feature = "maps")]
pub use self::open::decode_map;
pub use self::open::{decode, open};
pub(super) use self::open::{open_paths, read as read_files};
pub use self::options::Import;
pub(super) use self::text::{MAX_TEXT_BYTES, decode as decode_text};
