//! Writes sheets and images. Every writer goes through a [`transaction::Transaction`].

mod animation;
mod export;
mod folder;
mod frames;
mod options;
mod packed;
mod pixels;
mod png;
mod transaction;

pub(crate) use self::animation::Recording;
pub use self::options::Export;
pub use self::png::save_png;
