//! Tells the format of each file, and picks those to read.

pub(super) mod assets;
pub(super) mod atlases;
pub(super) mod maps;
pub(super) mod select;
pub(super) mod sniff;
