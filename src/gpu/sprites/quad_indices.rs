//! The one index buffer. It lists quads 0, 1, 2 and so on, so each corner is shaded once, and not 1.5 times.

use crate::error::Result;
use crate::gpu::resources;
use crate::gpu::uploader::Uploader;

/// The most sprites in a draw call.
pub(super) const MAX_QUADS: u32 = 1 << 20;

#[derive(Default)]
pub(super) struct QuadIndices(Option<wgpu::Buffer>);

impl QuadIndices {
    /// A buffer for at least this many quads.
    pub fn get(&mut self, uploader: &mut Uploader<'_>, quads: u32) -> Result<wgpu::Buffer> {
        let needed = u64::from(quads) * size_of::<[u32; 6]>() as u64;
        if let Some(buffer) = self.0.as_ref().filter(|buffer| buffer.size() >= needed) {
            return Ok(buffer.clone());
        }
        let triangles = |quad: u32| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner);
        let indices: Vec<[u32; 6]> = (0..quads.max(1024).next_power_of_two()).map(triangles).collect();
        let buffer =
            resources::buffer(uploader.device, "an index buffer", size_of_val(&*indices), wgpu::BufferUsages::INDEX)?;
        uploader.write_values(&buffer, 0, &indices);
        Ok(self.0.insert(buffer).clone())
    }
}
