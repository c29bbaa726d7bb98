//! The material that lights every sprite through its normal map.

use std::f32::consts::TAU;

use kineograph::glam::{Vec2, Vec3, Vec4};
use kineograph::{Context, MaterialId, Result};

/// The shader works on all the lights at once, one in each component of a vector.
const MAX_LIGHTS: usize = 4;

const LIT: &str = "
struct Lights { x: vec4f, y: vec4f, inverse_reach: vec4f, red: vec4f, green: vec4f, blue: vec4f }
@group(2) @binding(0) var<uniform> lights: Lights;

const AMBIENT = vec3f(0.34, 0.35, 0.50);
const HEIGHT = 60.0;
const ROOM = vec2f(800.0, 600.0);

fn shade(fragment: Fragment) -> vec4f {
    // The hero has no normal map, and so faces the viewer. The sprite's axes flip and turn the normal with a tile.
    let companion = companion_color(fragment.point);
    let stored = mix(vec3f(0.0, 0.0, 1.0), companion.xyz * 2.0 - 1.0, companion.a);
    let tilt = stored.x * fragment.x_axis - stored.y * fragment.y_axis;

    let x = lights.x - fragment.world.x;
    let y = lights.y - fragment.world.y;
    let distance = sqrt(x * x + y * y + HEIGHT * HEIGHT);
    // The constant wraps some light around, so that a distant floor is not black.
    let diffuse = saturate((tilt.x * x + tilt.y * y + stored.z * HEIGHT) / distance * 0.8 + 0.3);
    // The first parameter says how dark shadows are on this sprite.
    let hidden = vec4f(texture_color(0u, fragment.world / ROOM).rgb * fragment.parameters.x, 0.0);
    let strength = diffuse * saturate(1.0 - distance * lights.inverse_reach) * (1.0 - hidden);
    let light = AMBIENT + vec3f(dot(strength, lights.red), dot(strength, lights.green), dot(strength, lights.blue));
    // Flames and crystals emit light. The normal map marks them with a normal that points away.
    return vec4f(fragment.color.rgb * mix(light, vec3f(1.0), saturate(0.5 - stored.z)), fragment.color.a);
}";

pub struct Light {
    pub position: Vec2,
    pub color: Vec3,
    /// The distance at which it fades to nothing.
    pub reach: f32,
    /// The fraction by which its brightness varies.
    pub flicker: f32,
}

pub fn add_material(cx: &mut Context) -> Result<MaterialId> {
    cx.renderer.add_material("torchlight", LIT)
}

/// Sets the material's light uniforms. The flicker loops as `phase` goes from 0 to 1.
pub fn set_lights(cx: &mut Context, material: MaterialId, lights: &[Light], phase: f32) -> Result<()> {
    let mut uniforms = [Vec4::ZERO; 6];
    for (index, light) in lights.iter().take(MAX_LIGHTS).enumerate() {
        let wave = |cycles: f32| ((phase * TAU + index as f32 * 2.4) * cycles).sin() * light.flicker;
        // A flame that sways moves the highlights on the stones.
        let position = light.position + Vec2::new(wave(1.0), wave(2.0)) * 25.0;
        let color = light.color * 1.6 * (1.0 + 0.35 * wave(1.0) + 0.3 * wave(3.0));
        let values = [position.x, position.y, light.reach.recip(), color.x, color.y, color.z];
        for (vector, value) in uniforms.iter_mut().zip(values) {
            vector[index] = value;
        }
    }
    cx.renderer.set_uniforms(material, &uniforms)
}
