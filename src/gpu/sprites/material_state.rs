//! What a device holds for materials, besides their pipelines.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::material::Material;
use crate::error::Result;
use crate::gpu::resources;
use crate::gpu::uploader::Uploader;
use crate::id::MaterialId;

#[derive(Default)]
pub(super) struct MaterialState {
    uniforms: HashMap<MaterialId, MaterialUniform>,
    /// Materials that are valid WGSL, but that this device's own shader compiler refuses.
    pub refused: HashSet<MaterialId>,
    /// Materials that sprites have asked for, but that the renderer does not have.
    pub missing: HashSet<MaterialId>,
}

struct MaterialUniform {
    buffer: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    /// The material's revision that the buffer holds.
    revision: u64,
}

impl MaterialState {
    pub fn remove(&mut self, material: MaterialId) {
        self.uniforms.remove(&material);
        self.refused.remove(&material);
    }

    /// Brings a material's uniform buffer up to date, and returns its bind group.
    pub fn upload(
        &mut self,
        uploader: &mut Uploader<'_>,
        layout: &wgpu::BindGroupLayout,
        id: MaterialId,
        material: &Material,
    ) -> Result<wgpu::BindGroup> {
        let device = uploader.device;
        let uniform = match self.uniforms.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => {
                let buffer =
                    resources::buffer(device, &material.name, material.uniforms.len(), wgpu::BufferUsages::UNIFORM)?;
                let bind_group = resources::bind_group(device, layout, [buffer.as_entire_binding()]);
                vacant.insert(MaterialUniform { buffer, bind_group, revision: 0 })
            }
        };
        if uniform.revision != material.revision {
            uniform.revision = material.revision;
            uploader.write_values(&uniform.buffer, 0, &material.uniforms);
        }
        Ok(uniform.bind_group.clone())
    }
}
