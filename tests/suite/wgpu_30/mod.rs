//! The tests of embedding, built a second time against wgpu 30.
#![allow(clippy::duplicate_mod)]

#[path = "../embedded_scenes.rs"]
mod embedded_scenes;
#[path = "../embedding.rs"]
mod embedding;
#[path = "../textures.rs"]
mod textures;
mod version;
