//! A wgpu pipeline of the scene's own, which runs on egui's device.

use kineograph::PassFormat;
use kineograph::scene::CustomPass;

/// One triangle that covers the scene, and darkens it towards the corners.
const SHADER: &str = "
struct Corner { @builtin(position) position: vec4f, @location(0) from_middle: vec2f }

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let point = vec2f(f32(index % 2u), f32(index / 2u)) * 4.0 - 1.0;
    return Corner(vec4f(point, 0.0, 1.0), point);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, 0.6 * smoothstep(1.0, 1.4, length(corner.from_middle)));
}";

pub struct Vignette(wgpu::RenderPipeline);

impl Vignette {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("vignette"), source });
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        Self(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("vignette"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        }))
    }

    pub fn draw(&self, custom: &mut CustomPass) {
        let mut pass = PassFormat::new(custom.format).begin(custom.encoder, custom.view, None);
        pass.set_pipeline(&self.0);
        pass.draw(0..3, 0..1);
    }
}
