//! Writes sheets and images.
//!
//! `export` picks the format and the clips, `frames` applies the options to their pixels, and a folder for each family
//! of formats encodes them into an `output`. Files reach the disk through a [`transaction::Transaction`].
//!
//! To add a format, choose it by its extension in `export.rs`, and in the app's `cli/values.rs`, `is_packed` and
//! `viewer/exporting/form.rs`. Take the pixels from `Frames`, write only through `Output`, and say what it loses
//! through `losses.rs`. Add it to `tests/suite/round_trips.rs`.

#[cfg(feature = "export")]
mod animation;
#[cfg(feature = "export")]
mod build;
#[cfg(feature = "export")]
mod export;
#[cfg(feature = "export")]
mod frames;
#[cfg(feature = "export")]
mod images;
#[cfg(feature = "export")]
mod losses;
#[cfg(feature = "export")]
mod options;
mod output;
#[cfg(feature = "export")]
mod packed;
#[cfg(feature = "export")]
mod pixels;
mod png;
mod transaction;

#[cfg(feature = "export")]
pub use self::animation::Recording;
#[cfg(feature = "export")]
pub use self::build::Build;
#[cfg(feature = "export")]
pub use self::options::{Export, JsonFormat};
pub use self::output::{Destination, Detail, Encoded, Report, Written};
pub use self::png::save_png;
