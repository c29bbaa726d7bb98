//! The files that draw a scene on a host's device, built a second time against wgpu 30.
#![allow(clippy::duplicate_mod)]

#[path = "compositor.rs"]
mod compositor;
#[expect(dead_code, reason = "no scene can take this version's")]
#[path = "custom_pass.rs"]
mod custom_pass;
#[path = "embedded.rs"]
mod embedded;
#[path = "intermediate.rs"]
mod intermediate;

pub use embedded::Embedded;

use self::custom_pass::CustomPass;
use super::{Scene, canvas};
use crate::error::{Error, Result};
use crate::gpu::wgpu_30 as gpu;

fn record_custom_pass(_: &mut impl Scene, id: u32, _: &mut CustomPass<'_>) -> Result<()> {
    Err(Error::Invalid(format!("the scene draws custom pass {id}, which needs wgpu 31, but its host is on wgpu 30")))
}
