//! Point lights, as a material that reads normal maps.

use kineograph::glam::Vec2;
use kineograph::{Color, MaterialId, Renderer, Result};

const MAX_LIGHTS: usize = 4;

const SHADER: &str = "
struct Light { position: vec2f, radius: f32, height: f32, color: vec4f }
@group(2) @binding(0) var<uniform> lights: array<Light, 4>;

const AMBIENT = 0.35;

// Green points up in a normal map. A frame that has none is flat.
fn world_normal(fragment: Fragment) -> vec3f {
    let texel = companion_color(fragment.point);
    let local = select(vec3f(0.0, 0.0, 1.0), texel.rgb * 2.0 - 1.0, texel.a > 0.0);
    return normalize(vec3f(local.x * normalize(fragment.x_axis) - local.y * normalize(fragment.y_axis), local.z));
}

fn shade(fragment: Fragment) -> vec4f {
    let normal = world_normal(fragment);
    var total = vec3f(AMBIENT);
    for (var index = 0; index < 4; index++) {
        let light = lights[index];
        if light.radius > 0.0 {
            let offset = light.position - fragment.world;
            let falloff = max(1.0 - length(offset) / light.radius, 0.0);
            total += light.color.rgb * falloff * max(dot(normal, normalize(vec3f(offset, light.height))), 0.0) * 2.0;
        }
    }
    return vec4f(fragment.color.rgb * total, fragment.color.a);
}";

/// How far in front of the map a light hangs.
const HEIGHT: f32 = 32.0;

pub struct Light {
    pub position: Vec2,
    pub radius: f32,
    pub color: Color,
}

/// A material that is lit by the first four of `lights`.
pub fn material(renderer: &mut Renderer, lights: &[Light]) -> Result<MaterialId> {
    let mut uniforms = [[0.0_f32; 8]; MAX_LIGHTS];
    for (slot, Light { position, radius, color }) in uniforms.iter_mut().zip(lights) {
        let [red, green, blue] = [color.r, color.g, color.b].map(|channel| f32::from(channel) / 255.0);
        *slot = [position.x, position.y, *radius, HEIGHT, red, green, blue, 0.0];
    }
    let material = renderer.add_material("lit", SHADER)?;
    renderer.set_uniforms(material, &uniforms)?;
    Ok(material)
}
