//! The integration tests, in one binary so that wgpu is linked once.

mod allocation;
mod blending;
mod cameras;
#[cfg(feature = "cli")]
mod cli;
mod embedding;
mod fast_paths;
mod files;
mod filters;
mod flipbook;
mod layers;
mod materials;
mod playback;
mod playback_model;
#[cfg(feature = "cli")]
mod program;
mod running;
mod shapes;
mod sheets;
#[cfg(feature = "cli")]
mod snapshots;
mod sprites;
mod support;
mod text;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod window;
