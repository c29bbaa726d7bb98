//! The integration tests, in one binary so that wgpu is linked once.
//!
//! They are a target of `crates/app`, since some run its program. That folder is their working directory.
//!
//! They check pixels against a formula or a small rasteriser, players against a model that lists every tick, and each
//! optimisation against the plain path. Shaping is compared with `hb-shape` for 19 scripts, and the coverage of paths
//! with exact areas and with tiny-skia. Sound is checked by its mixed samples, by what a PulseAudio server records, and
//! through ALSA into a pipe.
//!
//! The window tests start their own Xvfb and drive it with xdotool. The vsync test uses headless Weston, since Xvfb
//! never holds a frame back.

mod allocation;
mod animations;
mod aseprite;
mod aseprite_file;
mod atlases;
mod batches;
mod blending;
mod building;
mod cameras;
mod cli;
mod commands;
mod culling;
mod custom_passes;
mod dragonbones;
mod dragonbones_file;
mod draw_order;
#[cfg(target_os = "linux")]
mod driver_costs;
#[cfg(target_os = "linux")]
mod drivers;
mod effects;
mod embedded_scenes;
mod embedding;
mod engine_animations;
mod engines;
mod exercise;
mod exporting;
mod exporting_animations;
mod exporting_sheets;
#[cfg(target_os = "linux")]
mod failures;
mod fast_paths;
mod file_errors;
mod files;
mod filters;
mod flag_effects;
mod flawed_atlases;
mod flawed_images;
mod flawed_skeletons;
mod flipbook;
mod folders;
mod font_file;
mod fonts;
mod godot;
mod grids;
mod groups;
mod input;
mod large_frames;
mod layers;
mod limits;
mod loading;
mod map_exports;
mod map_files;
mod map_files_ldtk;
mod map_files_tiled;
mod maps;
mod materials;
#[cfg(target_os = "linux")]
mod memory;
mod meshes;
mod names;
mod notices;
#[cfg(unix)]
mod overwriting;
mod packing;
mod paint;
mod particles;
mod particles_in_shader;
mod parts;
mod paths;
mod picking;
mod playback;
mod playback_model;
mod precompiling;
mod program;
mod project_editing;
mod projects;
mod puppets;
mod recordings;
mod reloading;
mod renders;
mod replacing;
#[cfg(unix)]
mod roots;
mod round_trips;
mod running;
mod samples;
mod screenshots;
mod shapes;
mod shaping;
mod sheets;
mod skeletons;
mod small_gifs;
mod snapshots;
mod sound;
#[cfg(target_os = "linux")]
mod sound_server;
mod sprites;
mod streaming;
mod styles;
mod support;
mod tall_tiles;
mod text;
mod textures;
mod tga;
mod tweens;
#[cfg(target_os = "linux")]
mod viewer;
mod voices;
mod waiting;
mod watching;
#[cfg(target_os = "linux")]
mod window;
