// Sprites with all that plain ones lack: source rectangles, flashes, shapes, meshes, mipmaps, the
// pixel-art filter and materials. It builds on `sprite.wgsl`, and a material supplies `shade`.

override MIPMAPS: bool = false;
override MESHES: bool = false;
override PIXEL_ART: bool = false;
override OPAQUE: bool = false;
override MATERIAL: bool = false;

// Twin: `Detail` in `src/draw/record.rs`.
struct Detail {
    area: vec4f,
    serial: u32,
    flash: u32,
    corner_radius: f32,
    stroke: f32,
}

fn detail_at(index: u32) -> Detail {
    let rest = table_entry(sprite_details, index * 2 + 1);
    return Detail(bitcast<vec4f>(table_entry(sprite_details, index * 2)), rest.x, rest.y, bitcast<f32>(rest.z), bitcast<f32>(rest.w));
}

// What a material's `shade` is told about a pixel.
struct Fragment {
    // The frame's filtered colour here, with straight alpha, before the tint.
    color: vec4f,
    // The point of the frame, in its pixels.
    point: vec2f,
    // The frame's size.
    size: vec2f,
    // The point of the target, in physical pixels.
    screen: vec2f,
}

struct DetailedCorner {
    @builtin(position) position: vec4f,
    @location(0) point: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
    @location(2) @interpolate(flat, either) flash: vec4f,
    @location(3) @interpolate(flat, either) to_uv: vec4f,
    @location(4) @interpolate(flat, either) bounds: vec4f,
    @location(5) @interpolate(flat, either) smaller_to_uv: vec4f,
    @location(6) @interpolate(flat, either) smaller_bounds: vec4f,
    // Both levels' layers, the weight of the smaller, and the cover.
    @location(7) @interpolate(flat, either) mixing: vec4f,
    // The size, the corner radius and the stroke. The stroke is 0 unless this is a shape.
    @location(8) @interpolate(flat, either) outline: vec4f,
    // The width of one of the target's pixels, along each axis of the frame.
    @location(9) @interpolate(flat, either) footprint: vec2f,
}

// How a triangle of a mesh is scaled and turned. Its record has its corners in the world.
fn triangle_axes(sprite: Sprite, in_frame: mat3x2f) -> mat2x2f {
    let sides = mat2x2f(sprite.y_axis - sprite.x_axis, sprite.origin - sprite.x_axis);
    let first = in_frame[1] - in_frame[0];
    let second = in_frame[2] - in_frame[0];
    let area = max(abs(determinant(mat2x2f(first, second))), 1e-6);
    let inverse = mat2x2f(second.y, -first.y, -second.x, first.x) * (1.0 / area);
    return mat2x2f(view_uniforms.x_axis, view_uniforms.y_axis) * sides * inverse;
}

@vertex
fn detailed_vertex(@builtin(vertex_index) vertex: u32) -> DetailedCorner {
    let sprite = sprite_at(vertex >> 2);
    var detail = Detail(vec4f(), sprite.word & SERIAL_MASK, 0, 0.0, 0.0);
    if (sprite.word & DETAILED) != 0 {
        detail = detail_at(sprite.word & SERIAL_MASK);
    }
    var placement = placement_of(sprite);
    let is_triangle = MESHES && (sprite.word & TRIANGLE) != 0;
    let in_frame = mat3x2f(detail.area.xy, detail.area.zw, vec2f(detail.corner_radius, detail.stroke));
    if is_triangle {
        placement.axes = triangle_axes(sprite, in_frame);
        detail = Detail(vec4f(), detail.serial, detail.flash, 0.0, 0.0);
    }
    let area = max(abs(determinant(placement.axes)), 1e-20);
    let footprint = vec2f(length(placement.axes[1]), length(placement.axes[0])) / area;
    let has_area = detail.area.z > detail.area.x;

    var region = region_of(detail.serial);
    let alive = region.serial == detail.serial;
    var size = vec2f(vec2(region.size & 0xffff, region.size >> 16));
    var smaller = region;
    var level = 0.0;
    if MIPMAPS && !has_area {
        // The scale is the same all over a sprite, so its two levels are chosen once, here.
        level = log2(max(max(footprint.x, footprint.y), 1.0));
        for (var halvings = 0; halvings < 16 && level > 0.0 && smaller.smaller != 0; halvings++) {
            region = smaller;
            smaller = region_of(smaller.smaller);
            level -= 1.0;
        }
        level = min(level + 1.0, 1.0);
    }

    var quad = vec4f(min(region.quad.xy, smaller.quad.xy), max(region.quad.zw, smaller.quad.zw));
    if OPAQUE || MATERIAL {
        // These may colour clear pixels, so trimming would change the picture.
        quad = vec4f(0.0, 0.0, size);
    }
    if detail.stroke > 0.0 {
        size = detail.area.zw;
        quad = vec4f(-footprint, size + footprint);
    } else if has_area {
        quad = clamp(quad, detail.area.xyxy, detail.area.zwzw);
        let inset = min(vec2f(0.5), (detail.area.zw - detail.area.xy) / 2.0);
        region.bounds = clamp(detail.area + vec4f(inset, -inset), region.bounds.xyxy, region.bounds.zwzw);
    }

    var point = corner_of(quad, vertex);
    var pixel = placement.axes * point + placement.origin;
    if is_triangle {
        // The fourth corner falls on the third, so the quad's second triangle has no area.
        let second = (vertex & 1) != 0;
        let third = (vertex & 2) != 0;
        point = select(select(in_frame[0], in_frame[1], second), in_frame[2], third);
        let world = select(select(sprite.x_axis, sprite.y_axis, second), sprite.origin, third);
        pixel = mat2x2f(view_uniforms.x_axis, view_uniforms.y_axis) * world + view_uniforms.origin;
    }
    return DetailedCorner(
        clip_position(pixel, alive),
        point,
        tint_of(sprite),
        unpack4x8unorm(detail.flash),
        region.to_uv,
        region.bounds,
        smaller.to_uv,
        smaller.bounds,
        vec4f(f32(region.layer), f32(smaller.layer), level, cover_of(sprite)),
        vec4f(size, detail.corner_radius, detail.stroke),
        footprint,
    );
}

// The pixel being shaded, kept here so that a material need not pass it along.
var<private> current_corner: DetailedCorner;

fn level_color(point: vec2f, to_uv: vec4f, bounds: vec4f, layer: f32) -> vec4f {
    let uv = clamp(point, bounds.xy, bounds.zw) * to_uv.xy + to_uv.zw;
    return textureSampleLevel(atlas_pages, atlas_sampler, uv, i32(layer), 0.0);
}

fn premultiplied_color(exact_point: vec2f) -> vec4f {
    let corner = current_corner;
    var point = exact_point;
    if PIXEL_ART {
        // Squeeze the bilinear ramp between two texels into one pixel of the target.
        let seam = floor(point + 0.5);
        point = seam + clamp((point - seam) / clamp(corner.footprint, vec2f(1e-6), vec2f(1.0)), vec2f(-0.5), vec2f(0.5));
    }
    let color = level_color(point, corner.to_uv, corner.bounds, corner.mixing.x);
    if !MIPMAPS {
        return color;
    }
    let smaller = level_color(point, corner.smaller_to_uv, corner.smaller_bounds, corner.mixing.y);
    return mix(color, smaller, select(0.0, corner.mixing.z, any(corner.to_uv != corner.smaller_to_uv)));
}

// For materials: the filtered colour at any point of the frame, with straight alpha.
// Beyond the frame, or the source rectangle, its edge goes on.
fn frame_color(point: vec2f) -> vec4f {
    let color = premultiplied_color(point);
    return vec4f(color.rgb / max(color.a, 1e-6), color.a);
}

// How much of the pixel a shape covers.
fn shape_coverage(corner: DetailedCorner) -> f32 {
    let half_size = corner.outline.xy / 2.0;
    let beyond = abs(corner.point - half_size) - half_size + corner.outline.z;
    let outside = length(max(beyond, vec2f())) + min(max(beyond.x, beyond.y), 0.0) - corner.outline.z;
    let pixel = (corner.footprint.x + corner.footprint.y) / 2.0;
    return saturate(0.5 - outside / pixel) - saturate(0.5 - (outside + corner.outline.w) / pixel);
}

@fragment
fn detailed_fragment(corner: DetailedCorner) -> @location(0) vec4f {
    current_corner = corner;
    var color = premultiplied_color(corner.point);
    if MATERIAL {
        let shaded = saturate(shade(Fragment(frame_color(corner.point), corner.point, corner.outline.xy, corner.position.xy)));
        color = vec4f(shaded.rgb * shaded.a, shaded.a);
    }
    color *= corner.tint;
    color = vec4f(mix(color.rgb, corner.flash.rgb * color.a, corner.flash.a), color.a);
    if OPAQUE {
        color.a = 1.0;
    }
    if corner.outline.w > 0.0 {
        let coverage = shape_coverage(corner);
        if OPAQUE && coverage < 0.5 {
            discard;
        }
        color *= select(coverage, 1.0, OPAQUE);
    }
    color = for_target(color);
    return vec4f(color.rgb, color.a * corner.mixing.w);
}
