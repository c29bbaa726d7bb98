//! Hands a file to the reader of its kind. A family's reader is built only with its feature.
//!
//! Every kind is recognised in every build, so that an error can name the feature that is missing.

use super::detect::atlases::searches_for_pictures;
use super::detect::sniff::Kind;
use super::images;
use super::job::Job;
use crate::error::{Cause, Error, Result};
use crate::files::InputFile;
use crate::sheet::LazySheet;

pub fn read(job: &mut Job, file: &InputFile, kind: Kind) -> Result<LazySheet> {
    match kind {
        Kind::Still | Kind::Unknown => images::read_sequence(job, std::slice::from_ref(file)),
        Kind::Animation(format) if cfg!(feature = "images") => images::read_animation(job, file, format),
        Kind::Animation(_) => Err(needs_feature(file, "an animation", "images")),

        #[cfg(feature = "aseprite")]
        Kind::Aseprite => super::aseprite::read(job, file),
        #[cfg(not(feature = "aseprite"))]
        Kind::Aseprite => Err(needs_feature(file, "an Aseprite file", "aseprite")),

        #[cfg(feature = "atlases")]
        Kind::Atlas => super::atlas::read(job, file),
        #[cfg(not(feature = "atlases"))]
        Kind::Atlas => Err(needs_feature(file, "an atlas", "atlases")),

        #[cfg(feature = "dragonbones")]
        Kind::Skeleton => super::dragonbones::read(job, file),
        #[cfg(not(feature = "dragonbones"))]
        Kind::Skeleton => Err(needs_feature(file, "a skeleton", "dragonbones")),

        #[cfg(feature = "maps")]
        Kind::Map => super::maps::read(job, file),
        #[cfg(not(feature = "maps"))]
        Kind::Map => Err(needs_feature(file, "a map", "maps")),

        #[cfg(feature = "project")]
        Kind::Project => crate::project::read(job, file),
        #[cfg(not(feature = "project"))]
        Kind::Project => Err(needs_feature(file, "a project file", "project")),

        #[cfg(feature = "video")]
        Kind::Video(container) => super::video::read(job, file, container),
        #[cfg(not(feature = "video"))]
        Kind::Video(_) => Err(needs_feature(file, "a video", "video")),
    }
}

/// Makes the job's locator find the files that this one refers to, without decoding any picture.
pub fn locate_files(job: &mut Job, file: &InputFile, kind: Kind) -> Result<()> {
    match kind {
        #[cfg(feature = "maps")]
        Kind::Map => super::maps::locate_files(job, file),
        Kind::Still | Kind::Unknown | Kind::Animation(_) | Kind::Aseprite | Kind::Video(_) => Ok(()),
        Kind::Atlas if searches_for_pictures(file) => Ok(()),
        _ => read(job, file, kind).map(drop),
    }
}

pub fn needs_feature(file: &InputFile, what: &str, feature: &str) -> Error {
    file.error(Cause::unsupported(format!("it is {what}, which is read only with the feature `{feature}`")))
}
