//! Writes a clip's frames as plain PNG, with nothing to describe them.

mod folder;
mod grid;

pub(super) use self::folder::write as write_folder;
pub(super) use self::grid::write as write_grid;
