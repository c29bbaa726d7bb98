// The fragment shader that goes with `extended_vertex.wgsl`: `detailed_fragment.wgsl`, then a path's coverage, a gradient
// and the view's mask.

struct kineograph_Extras {
    // z: how far along the gradient the pixel is.
    @location(10) world_and_gradient: vec3f,
    @location(11) @interpolate(flat, either) axes: vec4f,
    @location(12) @interpolate(flat, either) parameters: vec4f,
    // xy: the gradient's colours. z: one more than the companion's slot. w: whether there is a margin.
    @location(13) @interpolate(flat, either) words: vec4u,
}

// Twin: `InputUniforms` in `src/gpu/sprites/inputs.rs`, which explains the fields.
struct kineograph_InputUniforms {
    to_uv: array<vec4f, 4>,
    bounds: array<vec4f, 4>,
    size_and_layer: array<vec4f, 4>,
    mask: vec4f,
    page_size: vec4f,
}

@group(1) @binding(0) var kineograph_regions: texture_2d<u32>;
@group(3) @binding(0) var<uniform> kineograph_inputs: kineograph_InputUniforms;
@group(3) @binding(1) var kineograph_linear: sampler;
@group(3) @binding(2) var kineograph_texture_0: texture_2d_array<f32>;
@group(3) @binding(3) var kineograph_texture_1: texture_2d_array<f32>;
@group(3) @binding(4) var kineograph_texture_2: texture_2d_array<f32>;
@group(3) @binding(5) var kineograph_texture_3: texture_2d_array<f32>;
@group(3) @binding(6) var kineograph_mask: texture_2d_array<f32>;

var<private> kineograph_extras: kineograph_Extras;

@fragment
fn kineograph_extended_fragment(varyings: kineograph_Varyings, extras: kineograph_Extras) -> @location(0) vec4f {
    var in = varyings;
    kineograph_extras = extras;
    kineograph_has_margin = extras.words.w == 1;
    var path = kineograph_Coverage(1.0, vec4f(1.0));
    if kineograph_HAS_PATHS && extras.words.w >= kineograph_KIND_PATH_CELL {
        path = kineograph_path(&in);
    }
    let start = unpack4x8unorm(extras.words.x);
    let end = unpack4x8unorm(extras.words.y);
    let gradient = mix(vec4f(start.rgb * start.a, start.a), vec4f(end.rgb * end.a, end.a), saturate(extras.world_and_gradient.z));
    let mask = kineograph_inputs.mask;
    var coverage = mask.z;
    if mask.w != 0.0 {
        let uv = in.position.xy * mask.xy + kineograph_inputs.page_size.zw;
        coverage += mask.w * saturate(textureSampleLevel(kineograph_mask, kineograph_linear, uv, 0, 0.0).a);
    }
    return kineograph_pixel(in, gradient * path.color, coverage * path.share);
}
