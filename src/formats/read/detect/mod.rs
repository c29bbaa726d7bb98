//! Tells the format of each file, and picks those to read.

pub(super) mod assets;
pub(super) mod select;
pub(super) mod sniff;
