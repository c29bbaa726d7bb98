//! Reads files into sheets.
//!
//! `open` lists the files, and `detect` tells the format of each and picks those to read. Each family of formats
//! has a folder, whose `read` parses the file's structure, checks it against the `Job`'s limits, and fills a
//! [`builder::SheetBuilder`] with frames that know how to decode themselves. `load` then decodes them all.
//!
//! # Flawed files
//!
//! | Flaw | Outcome, with a warning |
//! |---|---|
//! | An optional value is of the wrong type | That value is left out |
//! | A frame, tag, slice, display or animation cannot be read | It is left out |
//! | A region passes the edge of its page, or lies outside it | It is clipped, or transparent |
//! | A tag passes the last frame | It is shortened |
//! | An animation, an Aseprite file or XML is cut short | Its whole frames are read |
//! | One of several images is empty or cut short | It is left out |
//! | The pixels of a frame or a cel are corrupt | The frame is transparent, or lacks that cel |
//! | Every frame lasts 0 ms | Each lasts 100 ms |
//!
//! A flaw that loses nothing gives no warning. Limits that only a crafted file reaches are the `MAX_` constants of each
//! reader.
//!
//! # Adding a format
//!
//! 1. Write a reader that counts its memory in the `Job` before it allocates, and fills a `SheetBuilder` with lazy
//!    frames. Reach other files only through the job's `Locator`, which keeps to the root folder. Parse text into
//!    `text::Value`, and pass each entry's failure to `Job::forgive`, so that it costs only that entry.
//! 2. Recognise it. An atlas in JSON, XML or other text is told apart in `detect/atlases.rs` and `atlas/mod.rs`, and a
//!    still image in `images/magic.rs`, with its extension in `../names.rs`. Anything else needs a `Kind` in
//!    `detect/sniff.rs`, a feature and an arm in `readers.rs`, and a rank in `detect/select.rs`.
//! 3. Add a sample to `tests/suite/samples.rs`, named after the format. The mutation test and `scripts/fuzz` both use
//!    it.
//! 4. Add it to the enum `Format`, and list it in `docs/formats.md` and in the reference of `open`.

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
