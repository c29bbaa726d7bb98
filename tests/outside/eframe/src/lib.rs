//! An animation inspector: egui's controls beside a kineograph scene, on eframe's device.

mod backdrop;
mod controls;
mod inspector;
mod preview;
mod widget;

pub use controls::Controls;
pub use inspector::Inspector;
