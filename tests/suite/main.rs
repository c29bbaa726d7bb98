//! The integration tests, in one binary so that wgpu is linked once.

mod allocation;
mod animations;
mod aseprite;
mod aseprite_file;
mod atlases;
mod batches;
mod blending;
mod cameras;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod commands;
mod custom_passes;
mod dragonbones;
mod dragonbones_file;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod drivers;
mod effects;
mod embedded_scenes;
mod embedding;
#[cfg(feature = "engines")]
mod engines;
mod exercise;
mod exporting;
mod exporting_animations;
mod exporting_sheets;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod failures;
mod fast_paths;
mod file_errors;
mod files;
mod filters;
#[cfg(feature = "cli")]
mod flag_effects;
mod flawed_atlases;
mod flawed_images;
mod flawed_skeletons;
mod flipbook;
mod folders;
mod fonts;
#[cfg(feature = "engines")]
mod godot;
mod grids;
mod imports;
mod input;
mod layering;
mod layers;
mod limits;
#[cfg(feature = "cli")]
mod map_exports;
#[cfg(feature = "maps")]
mod map_files;
#[cfg(feature = "maps")]
mod map_files_ldtk;
#[cfg(feature = "maps")]
mod map_files_tiled;
mod maps;
mod materials;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod memory;
mod meshes;
#[cfg(feature = "cli")]
mod names;
#[cfg(all(feature = "cli", unix))]
mod overwriting;
mod particles;
mod particles_in_shader;
mod playback;
mod playback_model;
mod precompiling;
#[cfg(feature = "cli")]
mod program;
mod puppets;
mod recordings;
mod replacing;
#[cfg(all(feature = "cli", unix))]
mod roots;
mod round_trips;
mod running;
mod samples;
mod shapes;
mod sheets;
mod skeletons;
#[cfg(feature = "cli")]
mod snapshots;
#[cfg(feature = "audio")]
mod sound;
mod sprites;
mod streaming;
mod styles;
mod support;
mod text;
mod textures;
mod tga;
mod tweens;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod viewer;
#[cfg(feature = "audio")]
mod voices;
mod waiting;
#[cfg(feature = "watch")]
mod watching;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod window;
