//! The sprite pipeline's variants, each compiled when it is first needed.

use std::collections::HashMap;

use super::PassFormat;
use super::material::Material;
use super::resources::{self, Slot};
use super::source::{self, PREFIX};
use super::table::Home;
use crate::error::Result;
use crate::geom::Blend;
use crate::id::MaterialId;

/// All that tells one pipeline from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub format: PassFormat,
    pub blend: Blend,
    pub material: Option<MaterialId>,
    pub details: bool,
    pub mipmaps: bool,
    pub meshes: bool,
    pub pixel_art: bool,
    pub retained: bool,
    pub culled: bool,
    pub tinted: bool,
    pub specks: bool,
    pub one_page: bool,
    pub compact: bool,
}

impl Variant {
    /// Whether the short shader gives the same picture. It does not clamp texture coordinates, and
    /// with multisampling a pixel whose centre lies outside the quad is still shaded.
    pub fn is_plain(self) -> bool {
        let extras = self.details || self.mipmaps || self.pixel_art || self.material.is_some();
        !extras && self.blend != Blend::Opaque && self.format.samples == 1
    }
}

pub(super) struct Pipelines {
    pub records_home: Home,
    pub view_layout: wgpu::BindGroupLayout,
    pub texture_layout: wgpu::BindGroupLayout,
    pub material_layout: wgpu::BindGroupLayout,
    compiled: HashMap<Variant, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, records_home: Home) -> Result<Self> {
        let table = Slot::Table(Home::Texture);
        resources::checked(device, "the sprite renderer", || Self {
            view_layout: resources::group_layout(
                device,
                &[Slot::Uniform, Slot::Sampler, Slot::Table(records_home), table, table, table, table],
            ),
            texture_layout: resources::group_layout(device, &[table, Slot::TextureArray]),
            material_layout: resources::group_layout(device, &[Slot::Uniform]),
            records_home,
            compiled: HashMap::new(),
        })
    }

    pub fn get(
        &mut self,
        device: &wgpu::Device,
        variant: Variant,
        material: Option<&Material>,
    ) -> Result<wgpu::RenderPipeline> {
        if let Some(pipeline) = self.compiled.get(&variant) {
            return Ok(pipeline.clone());
        }
        let name = material.map_or("sprites", |material| &material.name);
        let what = format!("a pipeline for {name} on {:?}", variant.format);
        let pipeline = resources::checked(device, &what, || self.compile(device, variant, material))?;
        self.compiled.insert(variant, pipeline.clone());
        Ok(pipeline)
    }

    pub fn forget(&mut self, material: MaterialId) {
        self.compiled.retain(|variant, _| variant.material != Some(material));
    }

    fn compile(&self, device: &wgpu::Device, variant: Variant, material: Option<&Material>) -> wgpu::RenderPipeline {
        let mut constants = vec![
            ("LINEAR_TARGET", variant.format.is_linear().into()),
            ("RETAINED", variant.retained.into()),
            ("CULLED", variant.culled.into()),
            ("TINTED", variant.tinted.into()),
            ("SPECKS", variant.specks.into()),
            ("ONE_PAGE", variant.one_page.into()),
            ("COMPACT", variant.compact.into()),
        ];
        let (wgsl, vertex, fragment) = if variant.is_plain() {
            (source::plain(self.records_home).into(), "plain_vertex", "plain_fragment")
        } else {
            constants.extend([
                ("MIPMAPS", f64::from(variant.mipmaps)),
                ("MESHES", variant.meshes.into()),
                ("PIXEL_ART", variant.pixel_art.into()),
                ("OPAQUE", (variant.blend == Blend::Opaque).into()),
                ("MATERIAL", material.is_some().into()),
            ]);
            (
                source::detailed(self.records_home, material.map(|material| &*material.source)).into(),
                "detailed_vertex",
                "detailed_fragment",
            )
        };
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("sprites"),
            source: wgpu::ShaderSource::Wgsl(wgsl),
        });
        let (vertex, fragment) = (&[PREFIX, vertex].concat(), &[PREFIX, fragment].concat());
        let names: Vec<String> = constants.iter().map(|(name, _)| [PREFIX, name].concat()).collect();
        let constants: Vec<_> = names.iter().zip(constants).map(|(name, (_, value))| (name.as_str(), value)).collect();
        let options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let groups = [Some(&self.view_layout), Some(&self.texture_layout), Some(&self.material_layout)];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups[..2 + usize::from(material.is_some())],
            ..Default::default()
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("sprites"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: options(),
                targets: &[Some(wgpu::ColorTargetState {
                    format: variant.format.color,
                    blend: blend_state(variant.blend),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            primitive: Default::default(),
            depth_stencil: variant.format.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: format.has_depth_aspect().then_some(false),
                depth_compare: format.has_depth_aspect().then_some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: variant.format.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

/// The factors for premultiplied colour.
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
