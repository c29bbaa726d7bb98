//! The bind group layouts of the sprite shaders.

use super::family::MAX_MEMBERS;
use super::material::TEXTURE_SLOTS;
use super::table::StorageKind;
use crate::error::Result;
use crate::gpu::old_gl;
use crate::gpu::resources::{self, Binding};

/// The number of tables that `retained.wgsl` binds.
pub(super) const LAYER_TABLES: usize = 7;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Layouts {
    /// Where a batch's records are kept.
    pub record_storage: StorageKind,
    /// Group 0 for a batch: the view's uniforms, the sampler, the records and their addresses.
    pub batch: wgpu::BindGroupLayout,
    /// Group 0 for a retained layer: the view's uniforms, the sampler, the paint, its own uniforms and its tables.
    pub layer: wgpu::BindGroupLayout,
    /// Group 0 for an emitter: the view's uniforms, the sampler, the paint, its own uniforms, the births and their appearance.
    pub particles: wgpu::BindGroupLayout,
    /// Group 0 for a tile layer: the view's uniforms, the sampler, the paint, its own uniforms, the cells, the looks and their steps.
    pub tiles: wgpu::BindGroupLayout,
    /// Group 1: the atlas's regions, its pages or a render target, and its table of pieces.
    pub atlas: wgpu::BindGroupLayout,
    /// Group 2: a material's uniform.
    pub material: wgpu::BindGroupLayout,
    /// Group 2 for a family: each member's uniform.
    pub family: wgpu::BindGroupLayout,
    /// Group 3, for the extended shader: uniforms, a sampler, a material's textures, the mask and the paths.
    /// With a retained layer's, that makes 16 textures, which is all that some devices allow.
    pub inputs: wgpu::BindGroupLayout,
}

impl Layouts {
    /// Keeps records in a storage buffer, unless the device's vertex shaders cannot read one, as on WebGL2.
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        // A host may have opened its device without `Gpu::check_adapter`.
        old_gl::check(&device.adapter_info(), &device.limits())?;
        if old_gl::lacks_storage_buffers(device) {
            return Self::with_records_in(device, StorageKind::Texture);
        }
        Self::with_records_in(device, StorageKind::Buffer)
            .or_else(|_| Self::with_records_in(device, StorageKind::Texture))
    }

    pub fn with_records_in(device: &wgpu::Device, record_storage: StorageKind) -> Result<Self> {
        use Binding::{Sampler, StorageBuffer, TextureArray, UintTexture, Uniform};
        let records = if record_storage == StorageKind::Buffer { StorageBuffer } else { UintTexture };
        let layout = |bindings: &[Binding]| resources::bind_group_layout(device, bindings);
        resources::checked(device, "the sprite renderer", || Self {
            record_storage,
            batch: layout(&[Uniform, Sampler, records, UintTexture]),
            layer: layout(&[&[Uniform, Sampler, Uniform, Uniform][..], &[UintTexture; LAYER_TABLES]].concat()),
            particles: layout(&[Uniform, Sampler, Uniform, Uniform, UintTexture, UintTexture]),
            tiles: layout(&[Uniform, Sampler, Uniform, Uniform, UintTexture, UintTexture, UintTexture]),
            atlas: layout(&[UintTexture, TextureArray, UintTexture]),
            material: layout(&[Uniform]),
            family: layout(&[Uniform; MAX_MEMBERS]),
            inputs: layout(&[&[Uniform, Sampler][..], &[TextureArray; TEXTURE_SLOTS + 1], &[UintTexture]].concat()),
        })
    }
}
