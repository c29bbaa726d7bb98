// The vertex shader for every kind of record: flashes, source rectangles, shapes and mesh triangles as well as frames.

// Whether to choose mipmap levels.
override MIPMAPS: bool = false;
// Whether to draw the frame's transparent border too, which a material or opaque blending may colour.
override UNTRIMMED: bool = false;

// The scale and rotation that take a triangle from the frame to the target's pixels.
fn triangle_transform(in_world: Triangle, in_frame: Triangle) -> Affine {
    let sides = mat2x2f(in_world.b - in_world.a, in_world.c - in_world.a);
    let first = in_frame.b - in_frame.a;
    let second = in_frame.c - in_frame.a;
    let area = max(abs(determinant(mat2x2f(first, second))), 1e-6);
    let axes = sides * (mat2x2f(second.y, -first.y, -second.x, first.x) * (1.0 / area));
    return Affine(transform_vector(camera(), axes[0]), transform_vector(camera(), axes[1]), vec2f());
}

// The fourth corner falls on the third, so the quad's second triangle has no area.
fn triangle_corner(triangle: Triangle, vertex: u32) -> vec2f {
    return select(select(triangle.a, triangle.b, (vertex & 1) != 0), triangle.c, (vertex & 2) != 0);
}

// The width of one of the target's pixels, along each axis of the frame.
fn pixel_footprint(transform: Affine) -> vec2f {
    let area = max(abs(determinant(mat2x2f(transform.x_axis, transform.y_axis))), 1e-20);
    return vec2f(length(transform.y_axis), length(transform.x_axis)) / area;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> kineograph_Varyings {
    let record = record_at(index >> 2);
    let kind = kind_of(record);
    var detail = Detail(array<vec2f, 3>(), record.header & SERIAL_MASK, 0);
    if kind != KIND_FRAME {
        detail = detail_at(index_of(record));
    }
    var transform = pixels_from_frame(as_affine(record.payload));
    if kind == KIND_TRIANGLE {
        transform = triangle_transform(as_triangle(record.payload), as_triangle(detail.payload));
    }
    let footprint = pixel_footprint(transform);

    var region = region_of(detail.serial);
    let is_alive = region.serial == detail.serial;
    var shape = vec4f(vec2f(vec2(region.size & 0xffff, region.size >> 16)), 0.0, 0.0);
    var next = region;
    var level = 0.0;
    if MIPMAPS && kind != KIND_SOURCE_RECT {
        // The scale is the same all over a sprite, so its two levels are chosen here and not for each pixel.
        level = log2(max(max(footprint.x, footprint.y), 1.0));
        for (var steps = 0; steps < 16 && level > 0.0 && next.next_level != 0; steps++) {
            region = next;
            next = region_of(next.next_level);
            level -= 1.0;
        }
        level = min(level + 1.0, 1.0);
    }

    var quad = vec4f(min(region.quad.xy, next.quad.xy), max(region.quad.zw, next.quad.zw));
    if UNTRIMMED {
        quad = vec4f(0.0, 0.0, shape.xy);
    }
    if kind == KIND_ROUNDED_BOX {
        let rounded = as_rounded_box(detail.payload);
        shape = vec4f(rounded.size, rounded.corner_radius, rounded.stroke);
        // One pixel more on each side, for anti-aliasing.
        quad = vec4f(-footprint, rounded.size + footprint);
    } else if kind == KIND_SOURCE_RECT {
        let source = as_source_rect(detail.payload);
        quad = clamp(quad, source.min.xyxy, source.max.xyxy);
        let inset = min(vec2f(0.5), (source.max - source.min) / 2.0);
        region.bounds = clamp(vec4f(source.min + inset, source.max - inset), region.bounds.xyxy, region.bounds.zwzw);
    }

    var point = corner_of(quad, index);
    var pixel = transform_point(transform, point);
    if kind == KIND_TRIANGLE {
        point = triangle_corner(as_triangle(detail.payload), index);
        pixel = transform_point(camera(), triangle_corner(as_triangle(record.payload), index));
    }
    // The pixel-art filter squeezes the bilinear ramp, which is a texel wide, into one pixel of the target.
    let ramp = select(vec2f(1.0), clamp(footprint, vec2f(1e-6), vec2f(1.0)), view.pixel_art != 0);
    return kineograph_Varyings(
        clip_position(pixel, is_alive),
        point,
        premultiplied_tint(record.color),
        unpack4x8unorm(detail.flash),
        region.to_uv,
        region.bounds,
        next.to_uv,
        next.bounds,
        vec4f(f32(region.array_layer), f32(next.array_layer), level, alpha_factor(record.header)),
        shape,
        vec4f(footprint, ramp),
    );
}
