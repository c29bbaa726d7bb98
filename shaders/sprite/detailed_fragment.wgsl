// The fragment shader that goes with `detailed_vertex.wgsl`. A material's source is put in front of it and supplies
// `shade`. To avoid clashes with the material's names, ours begin with `kineograph_`, except those that materials use.

override kineograph_MIPMAPS: bool = false;
override kineograph_OPAQUE: bool = false;
override kineograph_HAS_MATERIAL: bool = false;
// Whether `shade` picks among several materials, and a sprite may have none. See `src/gpu/sprites/family.rs`.
override kineograph_IS_FAMILY: bool = false;
// Whether a material's colours may pass 1, as on a float render target.
override kineograph_UNCLAMPED: bool = false;

@group(0) @binding(1) var kineograph_sampler: sampler;
@group(1) @binding(1) var kineograph_pages: texture_2d_array<f32>;

// The pixel being shaded, kept here so that a material need not pass it to `frame_color`.
var<private> kineograph_current: kineograph_Varyings;
var<private> kineograph_has_margin: bool;

// For materials: the filtered colour at any point of the frame, with straight alpha.
// Points outside the frame, or the source rectangle, are clamped to its edge, unless there is a margin.
fn frame_color(point: vec2f) -> vec4f {
    return kineograph_straight(kineograph_sample(point));
}

fn kineograph_material_number() -> u32 {
    return u32(kineograph_current.mixing.w) / 2;
}

// Additive drawing leaves pixels that are brighter than their alpha. They get the least alpha that can hold their colour.
fn kineograph_straight(color: vec4f) -> vec4f {
    let alpha = max(color.a, saturate(max(color.r, max(color.g, color.b))));
    return vec4f(color.rgb / max(alpha, 1e-6), alpha);
}

fn kineograph_sample_level(point: vec2f, to_uv: vec4f, bounds: vec4f, page: f32) -> vec4f {
    let uv = clamp(point, bounds.xy, bounds.zw) * to_uv.xy + to_uv.zw;
    let place = kineograph_locate(uv, page, textureDimensions(kineograph_pages));
    return textureSampleLevel(kineograph_pages, kineograph_sampler, place.xy, i32(place.z), 0.0);
}

// Where to read, so that the ramp between two texels has the filter's width.
fn kineograph_sharpened(point: vec2f) -> vec2f {
    let texel_edge = floor(point + 0.5);
    return texel_edge + clamp((point - texel_edge) / kineograph_current.widths.zw, vec2f(-0.5), vec2f(0.5));
}

// The premultiplied colour at a point of the frame.
fn kineograph_sample(exact_point: vec2f) -> vec4f {
    let in = kineograph_current;
    if kineograph_has_margin {
        let half_texel = 0.5 / (in.to_uv.xy * vec2f(textureDimensions(kineograph_pages)));
        if in.shape.w == 0.0 && any(max(in.bounds.xy - exact_point, exact_point - in.bounds.zw) > half_texel) {
            return vec4f();
        }
    }
    let point = kineograph_sharpened(exact_point);
    let color = kineograph_sample_level(point, in.to_uv, in.bounds, in.mixing.x);
    if !kineograph_MIPMAPS {
        return color;
    }
    let next = kineograph_sample_level(point, in.next_to_uv, in.next_bounds, in.mixing.y);
    return mix(color, next, select(0.0, in.mixing.z, any(in.to_uv != in.next_to_uv)));
}

// How much of the pixel a shape covers, from the signed distance to a rounded box.
fn kineograph_shape_coverage(in: kineograph_Varyings) -> f32 {
    let half_size = in.shape.xy / 2.0;
    let beyond = abs(in.point - half_size) - half_size + in.shape.z;
    let outside = length(max(beyond, vec2f())) + min(max(beyond.x, beyond.y), 0.0) - in.shape.z;
    let pixel = (in.widths.x + in.widths.y) / 2.0;
    return saturate(0.5 - outside / pixel) - saturate(0.5 - (outside + in.shape.w) / pixel);
}

@fragment
fn kineograph_fragment(in: kineograph_Varyings) -> @location(0) vec4f {
    return kineograph_pixel(in, vec4f(1.0), 1.0);
}

// `gradient` is a further tint, and `mask` says how much of the pixel may be drawn.
fn kineograph_pixel(varyings: kineograph_Varyings, gradient: vec4f, mask: f32) -> vec4f {
    var in = varyings;
    if in.shape.z < 0.0 {
        in.point -= floor(in.point / in.shape.xy) * in.shape.xy;
    }
    kineograph_current = in;
    var color = kineograph_sample(in.point);
    if kineograph_HAS_MATERIAL && (!kineograph_IS_FAMILY || kineograph_material_number() != 0) {
        kineograph_copy_uniform();
        // 65504 is the largest 16-bit float.
        let limit = vec4f(vec3f(select(1.0, 65504.0, kineograph_UNCLAMPED)), 1.0);
        let shaded = clamp(shade(kineograph_describe(in)), vec4f(), limit);
        // What was additive stays so.
        let alpha = kineograph_straight(color).a;
        let covering = select(1.0, color.a / alpha, alpha > color.a);
        color = vec4f(shaded.rgb * shaded.a, shaded.a * covering);
    }
    color *= in.tint * gradient;
    color = vec4f(color.rgb * (1.0 - in.flash.a) + in.flash.rgb * color.a, color.a);
    var coverage = mask;
    if in.shape.w > 0.0 {
        coverage *= kineograph_shape_coverage(in);
    }
    if kineograph_OPAQUE {
        if coverage < 0.5 {
            discard;
        }
        color.a = 1.0;
    } else {
        color *= coverage;
    }
    color = kineograph_to_target(color);
    return vec4f(color.rgb, color.a * f32(u32(in.mixing.w) % 2));
}
