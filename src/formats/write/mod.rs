//! Writes sheets and images.
//!
//! `export` picks the format and the clips, `frames` applies the options to their pixels, and a folder for each family
//! of formats encodes them into an `output`. Files reach the disk through a [`transaction::Transaction`].

mod animation;
mod export;
mod frames;
mod images;
mod losses;
mod options;
mod output;
mod packed;
mod pixels;
mod png;
mod transaction;

pub(crate) use self::animation::Recording;
pub use self::options::{Export, JsonFormat};
pub use self::output::{Destination, Encoded};
pub use self::png::save_png;
