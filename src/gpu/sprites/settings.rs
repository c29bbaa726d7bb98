//! What a renderer has been told, as opposed to what it keeps on a device.

use super::material::Materials;
use crate::gpu::tuning::Tuning;

/// It is the same for every version of wgpu, so that a host's renderer can draw with a scene's materials.
#[derive(Default)]
pub(crate) struct Settings {
    pub materials: Materials,
    /// Set by `set_tuning`.
    pub tuning: Option<Tuning>,
}
