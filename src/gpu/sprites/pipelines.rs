//! The sprite pipelines, each compiled when it is first needed.

use std::collections::HashMap;

use super::layouts::Layouts;
use super::material::Material;
use super::shaders::{self, RecordSource};
use crate::draw::ShaderTier;
use crate::error::Result;
use crate::geom::Blend;
use crate::gpu::pass::PassFormat;
use crate::gpu::resources;
use crate::id::MaterialId;

/// Where a draw call's sprites come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum SpriteSource {
    Batch,
    Layer,
    Particles,
    Tiles,
}

/// Everything that tells one pipeline from another. None of it depends on the atlas or the camera, so the keys can be
/// listed ahead of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    pub format: PassFormat,
    pub sprites: SpriteSource,
    pub shader: ShaderTier,
    pub blend: Blend,
    pub material: Option<MaterialId>,
    /// For a style, a mask, or a material that needs it. The shader is then at least the detailed one.
    pub is_extended: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ModuleKey {
    Basic(RecordSource),
    PixelArt(RecordSource),
    DetailedVertex(RecordSource),
    DetailedFragment(Option<MaterialId>),
}

#[derive(Clone, Default)]
pub(super) struct Pipelines {
    modules: HashMap<ModuleKey, wgpu::ShaderModule>,
    compiled: HashMap<PipelineKey, wgpu::RenderPipeline>,
    /// Pipelines ever compiled, including removed ones.
    pub compiled_count: u32,
}

impl Pipelines {
    /// `material` is the one that the key names.
    pub fn get(
        &mut self,
        device: &wgpu::Device,
        layouts: &Layouts,
        key: PipelineKey,
        material: Option<&Material>,
    ) -> Result<wgpu::RenderPipeline> {
        if let Some(pipeline) = self.compiled.get(&key) {
            return Ok(pipeline.clone());
        }
        let name = material.map_or("sprites", |material| &material.name);
        let what = format!("a pipeline for {name} on {:?}", key.format);
        let pipeline = resources::checked(device, &what, || self.compile(device, layouts, key, material))?;
        self.compiled.insert(key, pipeline.clone());
        self.compiled_count += 1;
        Ok(pipeline)
    }

    pub fn has(&self, key: PipelineKey) -> bool {
        self.compiled.contains_key(&key)
    }

    /// Takes the pipeline of `key` and its shader modules from a copy of these that has compiled it.
    pub fn adopt(&mut self, mut copy: Self, key: PipelineKey) {
        let Some(pipeline) = copy.compiled.remove(&key) else { return };
        self.compiled.entry(key).or_insert(pipeline);
        for (name, module) in copy.modules {
            // Other materials may have been removed since the copy was made.
            if !matches!(name, ModuleKey::DetailedFragment(material) if material != key.material) {
                self.modules.entry(name).or_insert(module);
            }
        }
    }

    pub fn remove_material(&mut self, material: MaterialId) {
        self.modules.remove(&ModuleKey::DetailedFragment(Some(material)));
        self.compiled.retain(|key, _| key.material != Some(material));
    }

    fn compile(
        &mut self,
        device: &wgpu::Device,
        layouts: &Layouts,
        key: PipelineKey,
        material: Option<&Material>,
    ) -> wgpu::RenderPipeline {
        let (records, records_layout) = match key.sprites {
            SpriteSource::Batch => (RecordSource::Batch(layouts.record_storage), &layouts.batch),
            SpriteSource::Layer => (RecordSource::Layer, &layouts.layer),
            SpriteSource::Particles => (RecordSource::Particles, &layouts.particles),
            SpriteSource::Tiles => (RecordSource::Tiles, &layouts.tiles),
        };
        let mut module = |key| {
            let wgsl = || match key {
                ModuleKey::Basic(records) => shaders::basic(records),
                ModuleKey::PixelArt(records) => shaders::pixel_art(records),
                ModuleKey::DetailedVertex(records) => shaders::detailed_vertex(records),
                ModuleKey::DetailedFragment(_) => shaders::detailed_fragment(
                    material.map(|material| &*material.source),
                    material.is_some_and(|material| material.is_extended),
                ),
            };
            self.modules.entry(key).or_insert_with(|| shaders::create_module(device, wgsl())).clone()
        };
        let is_family = material.is_some_and(Material::is_family);
        let mut vertex_constants = Vec::new();
        let mut fragment_constants = Vec::new();
        let (vertex, fragment) = if key.shader < ShaderTier::Detailed {
            let mut both = ModuleKey::PixelArt(records);
            if key.shader < ShaderTier::PixelArt {
                both = ModuleKey::Basic(records);
                fragment_constants.push(("HAS_PIECES", key.shader == ShaderTier::Pieces));
            }
            (module(both), module(both))
        } else {
            let mipmaps = key.shader >= ShaderTier::Mipmapped;
            let opaque = key.blend == Blend::Opaque;
            vertex_constants
                .extend([("MIPMAPS", mipmaps), ("UNTRIMMED", opaque || (material.is_some() && !is_family))]);
            if key.shader == ShaderTier::Paths {
                vertex_constants.push(("kineograph_HAS_PATHS", true));
                fragment_constants.push(("kineograph_HAS_PATHS", true));
            }
            if is_family {
                vertex_constants.push(("HAS_MATERIAL_NUMBERS", true));
            }
            fragment_constants.extend([
                ("kineograph_MIPMAPS", mipmaps),
                ("kineograph_OPAQUE", opaque),
                ("kineograph_HAS_MATERIAL", material.is_some()),
                ("kineograph_IS_FAMILY", is_family),
                ("kineograph_UNCLAMPED", key.format.is_float_target),
            ]);
            (module(ModuleKey::DetailedVertex(records)), module(ModuleKey::DetailedFragment(key.material)))
        };
        let (vertex_entry, fragment_entry) = match key.shader {
            _ if key.is_extended => ("extended_vertex", "kineograph_extended_fragment"),
            ShaderTier::Basic | ShaderTier::Pieces | ShaderTier::PixelArt => ("vertex", "fragment"),
            _ => ("vertex", "kineograph_fragment"),
        };
        let material_layout = if is_family { &layouts.family } else { &layouts.material };
        let groups = [records_layout, &layouts.atlas, material_layout, &layouts.inputs].map(Some);
        let group_count = if key.is_extended { 4 } else { 2 + usize::from(material.is_some()) };
        create_pipeline(
            device,
            &groups[..group_count],
            ShaderStage { module: &vertex, entry_point: vertex_entry, constants: &vertex_constants },
            ShaderStage { module: &fragment, entry_point: fragment_entry, constants: &fragment_constants },
            key.format,
            key.blend,
        )
    }
}

/// One stage of a pipeline, with values for its `override` constants.
pub(super) struct ShaderStage<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub entry_point: &'a str,
    pub constants: &'a [(&'a str, bool)],
}

/// A pipeline with the fixed-function state that all sprites share.
pub(super) fn create_pipeline(
    device: &wgpu::Device,
    groups: &[Option<&wgpu::BindGroupLayout>],
    vertex: ShaderStage<'_>,
    fragment: ShaderStage<'_>,
    format: PassFormat,
    blend: Blend,
) -> wgpu::RenderPipeline {
    let [vertex_constants, mut fragment_constants] = [&vertex, &fragment]
        .map(|stage| stage.constants.iter().map(|&(name, value)| (name, f64::from(value))).collect::<Vec<_>>());
    fragment_constants.push(("kineograph_LINEAR_TARGET", format.is_linear().into()));
    let options = |constants| wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    let layout = device
        .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts: groups, ..Default::default() });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("sprites"),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: vertex.module,
            entry_point: Some(vertex.entry_point),
            compilation_options: options(&vertex_constants),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: fragment.module,
            entry_point: Some(fragment.entry_point),
            compilation_options: options(&fragment_constants),
            targets: &[Some(wgpu::ColorTargetState {
                format: format.color,
                blend: blend_state(blend),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        primitive: Default::default(),
        depth_stencil: format.depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: format.has_depth_aspect().then_some(false),
            depth_compare: format.has_depth_aspect().then_some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: format.samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

/// The blend factors for premultiplied colour.
fn blend_state(blend: Blend) -> Option<wgpu::BlendState> {
    use wgpu::BlendFactor::{Dst, One, OneMinusSrc, OneMinusSrcAlpha, Zero};
    let sum =
        |src_factor, dst_factor| wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    let (color, alpha) = match blend {
        Blend::Alpha | Blend::Add => (sum(One, OneMinusSrcAlpha), sum(One, OneMinusSrcAlpha)),
        Blend::Multiply => (sum(Dst, OneMinusSrcAlpha), sum(Zero, One)),
        Blend::Screen => (sum(One, OneMinusSrc), sum(One, OneMinusSrcAlpha)),
        Blend::Opaque => return None,
    };
    Some(wgpu::BlendState { color, alpha })
}
