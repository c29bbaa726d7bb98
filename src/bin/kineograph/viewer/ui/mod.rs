//! What the viewer draws on top of the animation.

pub mod guides;
pub mod panels;
pub mod style;
pub mod timeline;
