//! What a device holds for materials, besides their pipelines.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::family::MAX_MEMBERS;
use super::layouts::Layouts;
use super::material::Material;
use super::materials::Materials;
use crate::error::Result;
use crate::gpu::resources;
use crate::gpu::uploader::Uploader;
use crate::id::MaterialId;

#[derive(Default)]
pub(super) struct MaterialState {
    uniforms: HashMap<MaterialId, MaterialUniform>,
    /// Each family's bind group.
    families: HashMap<MaterialId, wgpu::BindGroup>,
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
        self.families.remove(&material);
        self.refused.remove(&material);
    }

    /// Brings the uniforms of a material or a family up to date, and returns its bind group.
    pub fn upload(
        &mut self,
        uploader: &mut Uploader<'_>,
        layouts: &Layouts,
        materials: &Materials,
        id: MaterialId,
    ) -> Result<wgpu::BindGroup> {
        let material = materials.get(id)?;
        if !material.is_family() {
            return self.upload_one(uploader, &layouts.material, id, material);
        }
        for &member in &material.members {
            self.upload_one(uploader, &layouts.material, member, materials.get(member)?)?;
        }
        let bind_group = self.families.entry(id).or_insert_with(|| {
            // The bindings that have no member are never read.
            let members = material.members.iter().cycle().take(MAX_MEMBERS);
            let buffers = members.map(|member| self.uniforms[member].buffer.as_entire_binding());
            resources::bind_group(uploader.device, &layouts.family, buffers)
        });
        Ok(bind_group.clone())
    }

    fn upload_one(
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
