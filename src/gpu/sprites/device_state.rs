//! What a renderer keeps on one device.

use std::collections::HashSet;

use super::atlas_textures::AtlasTextures;
use super::background::BackgroundCompile;
use super::layouts::Layouts;
use super::material_state::MaterialState;
use super::materials::Materials;
use super::pipelines::{PipelineKey, Pipelines};
use super::quad_indices::QuadIndices;
use super::residents::OwnedState;
use super::view::Shading;
use crate::atlas::Atlas;
use crate::error::{Result, notice};
use crate::gpu::resources;
use crate::gpu::texture_copy::TextureCopy;
use crate::gpu::uploader::Uploader;
use crate::id::MaterialId;

pub(super) struct DeviceState {
    pub device: wgpu::Device,
    pub layouts: Layouts,
    pub pipelines: Pipelines,
    pub background: Option<BackgroundCompile>,
    /// The pipelines that `precompile` has drawn with.
    pub precompiled: HashSet<PipelineKey>,
    pub atlases: Vec<AtlasTextures>,
    /// The tables of the retained layers, emitters and tile layers that have been drawn.
    pub residents: Vec<OwnedState>,
    materials: MaterialState,
    /// Bind group 2 for the extended shader when there is no material. With a gap there, wgpu 30 does not bind group 3
    /// again after a draw call that had a material.
    no_material: wgpu::BindGroup,
    pub quad_indices: QuadIndices,
    pub texture_copy: TextureCopy,
}

impl DeviceState {
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        let layouts = Layouts::new(device)?;
        let blank = resources::buffer(device, "a blank uniform", 16, wgpu::BufferUsages::UNIFORM)?;
        Ok(Self {
            device: device.clone(),
            no_material: resources::bind_group(device, &layouts.material, [blank.as_entire_binding()]),
            layouts,
            pipelines: Pipelines::default(),
            background: None,
            precompiled: HashSet::new(),
            atlases: Vec::new(),
            residents: Vec::new(),
            materials: MaterialState::default(),
            quad_indices: QuadIndices::default(),
            texture_copy: TextureCopy::default(),
        })
    }

    /// The attachment for drawing into a render target; `None` if the atlas has no such target.
    pub fn attachment(
        &mut self,
        uploader: &mut Uploader<'_>,
        atlas: &Atlas,
        serial: u32,
    ) -> Result<Option<wgpu::TextureView>> {
        let index = self.upload_atlas(uploader, atlas)?;
        Ok(self.atlases[index].target(&self.device, atlas, serial)?.map(|target| target.attachment.clone()))
    }

    pub fn remove_material(&mut self, material: MaterialId) {
        self.materials.remove(material);
        self.pipelines.remove_material(material);
        self.precompiled.retain(|key| key.material != Some(material));
    }

    /// Brings the atlas's textures up to date, and returns its index. It frees what was kept for dropped atlases and residents.
    pub fn upload_atlas(&mut self, uploader: &mut Uploader<'_>, atlas: &Atlas) -> Result<usize> {
        self.atlases.retain(|textures| textures.atlas.strong_count() > 0);
        self.residents.retain(OwnedState::has_owner);
        let wanted = atlas.identity();
        let index =
            self.atlases.iter().position(|textures| textures.atlas.ptr_eq(&wanted)).unwrap_or(self.atlases.len());
        if index == self.atlases.len() {
            self.atlases.push(AtlasTextures::new(&self.device, &self.layouts.atlas, atlas)?);
        }
        self.atlases[index].update(uploader, atlas)?;
        Ok(index)
    }

    /// The number of pipelines that have been compiled so far.
    pub fn compiled_count(&self) -> u32 {
        self.pipelines.compiled_count
    }

    /// Whether sprites with this material must be left out, since it was removed. Logs one warning for each material.
    pub fn lacks_material(&mut self, materials: &Materials, material: Option<MaterialId>) -> bool {
        let Some(id) = material else { return false };
        let Err(cause) = materials.get(id) else { return false };
        if self.materials.missing.insert(id) {
            notice(format_args!("{cause}, so its sprites are not drawn"));
        }
        true
    }

    /// Whether the pipeline of a family can be used now. It only saves draw calls, so in a program that precompiles it is
    /// not worth a dropped frame.
    pub fn can_use_family(&mut self, materials: &Materials, key: PipelineKey) -> bool {
        let Some(id) = key.material.filter(|id| !self.materials.refused.contains(id)) else { return false };
        if !self.precompiled.is_empty() {
            return self.pipelines.has(key);
        }
        let compiled = self.pipelines.get(&self.device, &self.layouts, key, materials.get(id).ok());
        if compiled.is_err() {
            self.materials.refused.insert(id);
        }
        compiled.is_ok()
    }

    /// The pipeline of `key`, and the bind group of its material, which is brought up to date.
    ///
    /// If the device refuses the material, this logs one warning and draws without the material. A refusal depends on the
    /// player's driver, so it must not end a game that worked on its author's machine.
    pub fn shading(&mut self, uploader: &mut Uploader<'_>, materials: &Materials, key: PipelineKey) -> Result<Shading> {
        let Self { device, layouts, pipelines, materials: state, no_material, .. } = self;
        let plain = PipelineKey { material: None, ..key };
        if let Some(id) = key.material {
            let material = materials.get(id)?;
            if !state.refused.contains(&id) {
                match pipelines.get(device, layouts, key, Some(material)) {
                    Ok(pipeline) => {
                        let group = state.upload(uploader, layouts, materials, id)?;
                        return Ok(Shading { material: Some(group), ..pipeline.into() });
                    }
                    Err(refusal) => {
                        // If this fails too, the fault is not the material's.
                        pipelines.get(device, layouts, plain, None)?;
                        // Without a family, its members draw the same.
                        if !material.is_family() {
                            notice(format_args!("{refusal}; its sprites are drawn without the material"));
                        }
                        state.refused.insert(id);
                    }
                }
            }
        }
        let pipeline = pipelines.get(device, layouts, plain, None)?;
        Ok(Shading { material: key.is_extended.then(|| no_material.clone()), ..pipeline.into() })
    }
}
