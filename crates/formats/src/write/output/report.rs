//! What an export has written.

use std::path::PathBuf;

use glam::UVec2;

use crate::error::Warning;

/// The result of a [`Build`](crate::Build).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// A packed sheet's description comes before its pages.
    pub files: Vec<Written>,
    /// What the formats could not hold.
    pub warnings: Vec<Warning>,
}

/// One file of a [`Report`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// Where it is.
    pub path: PathBuf,
    /// Its length.
    pub bytes: u64,
    /// What else there is to know of it.
    pub detail: Option<Detail>,
}

/// What is known of a [`Written`] file of some kinds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Detail {
    /// A page of a packed sheet.
    Page {
        /// In pixels.
        size: UVec2,
        /// The share of it that the frames' rectangles cover, from 0 to 1.
        fullness: f64,
    },
    /// A GIF that was reduced to fit [`Export::max_file_size`](crate::Export::max_file_size).
    Reduced {
        /// The most colours that it has.
        colors: usize,
        /// It shows one frame in this many, for the time of them all.
        frame_step: usize,
        /// Its root-mean-square error, out of 255.
        error: f64,
    },
}
