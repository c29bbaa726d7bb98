// The fragment shader that goes with `detailed_vertex.wgsl`. A material's source is put in front of it and supplies
// `shade`. So that they cannot clash with its names, ours begin with `kineograph_`, except `Fragment` and `frame_color`.

override kineograph_MIPMAPS: bool = false;
override kineograph_OPAQUE: bool = false;
override kineograph_HAS_MATERIAL: bool = false;

@group(0) @binding(1) var kineograph_sampler: sampler;
@group(1) @binding(1) var kineograph_pages: texture_2d_array<f32>;

// The pixel being shaded, kept here so that a material need not pass it to `frame_color`.
var<private> kineograph_current: kineograph_Varyings;

// For materials: what `shade` is told about a pixel.
struct Fragment {
    // The frame's filtered colour here, with straight alpha, before the tint.
    color: vec4f,
    // The point of the frame, in its pixels.
    point: vec2f,
    // The frame's size.
    size: vec2f,
    // The point of the render target, in physical pixels.
    screen: vec2f,
}

// For materials: the filtered colour at any point of the frame, with straight alpha.
// Points outside the frame, or the source rectangle, are clamped to its edge.
fn frame_color(point: vec2f) -> vec4f {
    let color = kineograph_sample(point);
    return vec4f(color.rgb / max(color.a, 1e-6), color.a);
}

fn kineograph_sample_level(point: vec2f, to_uv: vec4f, bounds: vec4f, array_layer: f32) -> vec4f {
    let uv = clamp(point, bounds.xy, bounds.zw) * to_uv.xy + to_uv.zw;
    return textureSampleLevel(kineograph_pages, kineograph_sampler, uv, i32(array_layer), 0.0);
}

// The premultiplied colour at a point of the frame.
fn kineograph_sample(exact_point: vec2f) -> vec4f {
    let in = kineograph_current;
    let texel_edge = floor(exact_point + 0.5);
    let point = texel_edge + clamp((exact_point - texel_edge) / in.widths.zw, vec2f(-0.5), vec2f(0.5));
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
    kineograph_current = in;
    var color = kineograph_sample(in.point);
    if kineograph_HAS_MATERIAL {
        kineograph_copy_uniform();
        let shaded = saturate(shade(Fragment(frame_color(in.point), in.point, in.shape.xy, in.position.xy)));
        color = vec4f(shaded.rgb * shaded.a, shaded.a);
    }
    color *= in.tint;
    color = vec4f(color.rgb * (1.0 - in.flash.a) + in.flash.rgb * color.a, color.a);
    if kineograph_OPAQUE {
        color.a = 1.0;
    }
    if in.shape.w > 0.0 {
        let coverage = kineograph_shape_coverage(in);
        if kineograph_OPAQUE && coverage < 0.5 {
            discard;
        }
        color *= select(coverage, 1.0, kineograph_OPAQUE);
    }
    color = kineograph_to_target(color);
    return vec4f(color.rgb, color.a * in.mixing.w);
}
