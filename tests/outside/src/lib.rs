//! Programs written from kineograph's manual and reference alone. They stay unchanged, so a
//! failure to build or pass means that the library has broken its API.

pub mod game;
pub mod host;
pub mod platformer;
