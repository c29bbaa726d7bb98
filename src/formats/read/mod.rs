//! Reads files into sheets.
//!
//! `open` lists the files, `sniff` tells the format of each, and `select` picks those to read. Each family of formats
//! has a folder, whose `read` parses the file's structure, counts what it needs against the `Job`'s limits, decodes
//! the pixels, and fills a [`builder::SheetBuilder`].

mod aseprite;
mod atlas;
mod builder;
mod dragonbones;
mod images;
mod job;
mod open;
mod options;
mod select;
mod sniff;
mod text;

pub(super) use self::atlas::EXTENSION_VERSION;
pub(super) use self::images::MAX_IGNORED_DELAY;
#[cfg(feature = "watch")]
pub(super) use self::job::Job;
#[cfg(feature = "watch")]
pub(super) use self::open::open_paths;
pub use self::open::{decode, open};
pub use self::options::Import;
pub(super) use self::text::MAX_TEXT_BYTES;
