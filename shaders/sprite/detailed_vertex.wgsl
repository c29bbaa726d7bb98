// The vertex shader for every kind of record: flashes, source rectangles, shapes and mesh triangles as well as frames.

// Whether to choose mipmap levels.
override MIPMAPS: bool = false;
// Whether to draw the frame's transparent border too, which a material or opaque blending may colour.
override UNTRIMMED: bool = false;

// The scale and rotation that take a triangle from the frame to the world.
fn triangle_axes(in_world: Triangle, in_frame: Triangle) -> Affine {
    let sides = mat2x2f(in_world.b - in_world.a, in_world.c - in_world.a);
    let first = in_frame.b - in_frame.a;
    let second = in_frame.c - in_frame.a;
    let area = max(abs(determinant(mat2x2f(first, second))), 1e-6);
    let axes = sides * (mat2x2f(second.y, -first.y, -second.x, first.x) * (1.0 / area));
    return Affine(vec2f(), axes[0], axes[1]);
}

// The fourth corner falls on the third, so the quad's second triangle has no area.
fn triangle_corner(triangle: Triangle, vertex: u32) -> vec2f {
    return select(select(triangle.a, triangle.b, (vertex & 1) != 0), triangle.c, (vertex & 2) != 0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) first: u32) -> kineograph_Varyings {
    return detailed_varyings(sprite_at(first, index >> 2), index, 0.0);
}

// The quad reaches `margin` beyond the frame, or the source rectangle.
fn detailed_varyings(sprite: Sprite, index: u32, margin: f32) -> kineograph_Varyings {
    let kind = sprite.kind;
    let serial = sprite.header & SERIAL_MASK;
    var transform = pixels_from_frame(as_affine(sprite.payload));
    if kind == KIND_TRIANGLE {
        let axes = triangle_axes(as_triangle(sprite.payload), as_triangle(sprite.detail));
        transform = Affine(vec2f(), transform_vector(camera(), axes.x_axis), transform_vector(camera(), axes.y_axis));
    }
    let footprint = pixel_footprint(transform);

    var region = region_of(serial);
    let is_alive = region.serial == serial;
    var shape = vec4f(size_of(region), 0.0, 0.0);
    var next = region;
    var level = 0.0;
    if MIPMAPS && kind != KIND_SOURCE_RECT {
        // The scale is the same all over a sprite, so its two levels are chosen here and not for each pixel.
        level = log2(max(max(footprint.x, footprint.y), 1.0));
        for (var steps = 0; steps < 16 && level > 0.0 && next_level_of(next) != 0; steps++) {
            region = next;
            next = region_of(next_level_of(next));
            level -= 1.0;
        }
        level = min(level + 1.0, 1.0);
    }

    var quad = vec4f(min(region.quad.xy, next.quad.xy), max(region.quad.zw, next.quad.zw));
    if UNTRIMMED || sprite.material != 0 {
        quad = vec4f(0.0, 0.0, shape.xy);
    }
    if kind == KIND_ROUNDED_BOX {
        let rounded = as_rounded_box(sprite.detail);
        shape = vec4f(rounded.size, rounded.corner_radius, rounded.stroke);
        // One pixel more on each side, for anti-aliasing.
        quad = vec4f(-footprint, rounded.size + footprint);
    } else if kind == KIND_REPEATED {
        let area = as_source_rect(sprite.detail);
        quad = vec4f(area.min, area.max);
        shape.z = -1.0;
    } else if kind == KIND_WINDOW {
        let area = as_source_rect(sprite.detail);
        shape = vec4f(area.max - area.min, 0.0, 0.0);
        quad = vec4f(0.0, 0.0, shape.xy);
        region.bounds = quad + vec4f(0.5, 0.5, -0.5, -0.5);
        region.to_texels = vec4f(1.0, 1.0, area.min);
        next = region;
    } else if kind == KIND_SOURCE_RECT {
        let source = as_source_rect(sprite.detail);
        quad = clamp(quad, source.min.xyxy, source.max.xyxy);
        let inset = min(vec2f(0.5), (source.max - source.min) / 2.0);
        region.bounds = clamp(vec4f(source.min + inset, source.max - inset), region.bounds.xyxy, region.bounds.zwzw);
    }

    var point = corner_of(quad + vec4f(-margin, -margin, margin, margin), index);
    var pixel = pixel_of(sprite.header, as_affine(sprite.payload), point);
    if kind == KIND_SOURCE_RECT && view.snap_to_pixels != 0 {
        // The rectangle's own corner is snapped, so that the parts of a nine-slice panel still meet.
        let corner = as_source_rect(sprite.detail).min;
        var part = as_affine(sprite.payload);
        part.origin = transform_point(part, corner);
        pixel = pixel_of(sprite.header, part, point - corner);
    }
    if kind == KIND_TRIANGLE {
        point = triangle_corner(as_triangle(sprite.detail), index);
        pixel = transform_point(camera(), triangle_corner(as_triangle(sprite.payload), index));
    }
    return kineograph_Varyings(
        clip_position(pixel, is_alive),
        point,
        premultiplied(sprite.tint),
        sprite.flash,
        uv_from_frame(region),
        region.bounds,
        uv_from_frame(next),
        next.bounds,
        vec4f(page_of(region), page_of(next), level, alpha_factor(sprite.header) + f32(2 * sprite.material)),
        shape,
        vec4f(footprint, ramp_width(footprint)),
    );
}
