// The sprite batch. There is no vertex buffer: each vertex fetches its sprite's record and picks a
// corner. The entry points here draw plain sprites; `sprite_detailed.wgsl` draws any.

// Whether the CPU has applied the camera already, and cropped sprites to where they show.
override CULLED: bool = false;
// Whether any sprite has a tint, or adds.
override TINTED: bool = true;
// Whether any is so small that it is drawn as one triangle.
override SPECKS: bool = false;
// Whether the atlas has a single layer. A software adapter pays for each value that is interpolated.
override ONE_PAGE: bool = false;

// From a frame's pixels to the target's.
struct Placement {
    axes: mat2x2f,
    origin: vec2f,
}

fn placement_of(sprite: Sprite) -> Placement {
    if CULLED {
        return Placement(mat2x2f(sprite.x_axis, sprite.y_axis), sprite.origin);
    }
    let camera = mat2x2f(view_uniforms.x_axis, view_uniforms.y_axis);
    let origin = camera * sprite.origin + view_uniforms.origin;
    return Placement(
        camera * mat2x2f(sprite.x_axis, sprite.y_axis),
        select(origin, floor(origin + 0.5), view_uniforms.snap != 0),
    );
}

fn corner_of(quad: vec4f, vertex: u32) -> vec2f {
    return select(quad.xy, quad.zw, vec2((vertex & 1) != 0, (vertex & 2) != 0));
}

// A pixel in clip space. A quad that is not `alive` collapses to a point off screen.
fn clip_position(pixel: vec2f, alive: bool) -> vec4f {
    // NaN and infinity have every exponent bit set. A comparison might be optimised away.
    let finite = (bitcast<u32>(pixel.x + pixel.y) & 0x7f800000) != 0x7f800000;
    let clip = pixel * view_uniforms.clip_per_pixel + vec2f(-1.0, 1.0);
    return vec4f(select(vec2f(2.0), clip, alive && finite), 0.0, 1.0);
}

fn tint_of(sprite: Sprite) -> vec4f {
    let straight = unpack4x8unorm(sprite.color);
    return vec4f(straight.rgb * straight.a, straight.a);
}

// Premultiplied blending adds a colour whose alpha is 0, so adding needs no draw call of its own.
fn cover_of(sprite: Sprite) -> f32 {
    return f32((sprite.word & ADDITIVE) == 0);
}

struct PlainCorner {
    @builtin(position) position: vec4f,
    // The last two are positive in the pixels of a speck's triangle that are not the speck's.
    @location(0) uv_and_beyond: vec4f,
    @location(1) @interpolate(flat, either) tint: vec4f,
    @location(2) @interpolate(flat, either) layer_and_cover: vec2f,
}

@vertex
fn plain_vertex(@builtin(vertex_index) vertex: u32) -> PlainCorner {
    let sprite = sprite_at(vertex >> 2);
    let serial = sprite.word & SERIAL_MASK;
    let region = region_of(serial);
    let placement = placement_of(sprite);
    var point = corner_of(region.quad, vertex);
    var pixel = placement.axes * point + placement.origin;
    var beyond = vec2f(-1.0);
    if CULLED && (sprite.word & CROPPED) != 0 {
        let scale = vec2f(sprite.x_axis.x, sprite.y_axis.y);
        let box = vec4f(vec4(sprite.spare & vec2(0xffff), sprite.spare >> vec2(16)));
        pixel = clamp(point * scale + sprite.origin, box.xz, box.yw);
        if SPECKS && (sprite.word & SPECK) != 0 {
            // Just around the centres of the box. The fourth corner falls on the third, so the
            // second triangle has no area.
            let far = vec2f(f32((vertex & 3) == 1), f32((vertex & 2) != 0));
            pixel = box.xz + 0.25 + far * (2.0 * (box.yw - box.xz) - 1.25);
            beyond = pixel - box.yw;
        }
        point = (pixel - sprite.origin) / scale;
    }
    return PlainCorner(
        clip_position(pixel, region.serial == serial),
        vec4f(point * region.to_uv.xy + region.to_uv.zw, beyond),
        tint_of(sprite),
        vec2f(f32(region.layer), cover_of(sprite)),
    );
}

@fragment
fn plain_fragment(corner: PlainCorner) -> @location(0) vec4f {
    let layer = select(i32(corner.layer_and_cover.x), 0, ONE_PAGE);
    var texel = textureSample(atlas_pages, atlas_sampler, corner.uv_and_beyond.xy, layer);
    if SPECKS && any(corner.uv_and_beyond.zw > vec2f()) {
        texel = vec4f();
    }
    if !TINTED {
        return for_target(texel);
    }
    let color = for_target(texel * corner.tint);
    return vec4f(color.rgb, color.a * corner.layer_and_cover.y);
}
