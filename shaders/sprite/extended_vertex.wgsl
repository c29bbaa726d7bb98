// `detailed_vertex.wgsl` with what styles, paths, companions and the wider `Fragment` need. Other sprites skip this cost.

// Locations 0 to 9 are `kineograph_Varyings`, and the rest `kineograph_Extras`. A stage's output cannot nest structs.
struct ExtendedVaryings {
    @builtin(position) position: vec4f,
    @location(0) point: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
    @location(2) @interpolate(flat, either) flash: vec4f,
    @location(3) @interpolate(flat, either) to_uv: vec4f,
    @location(4) @interpolate(flat, either) bounds: vec4f,
    @location(5) @interpolate(flat, either) next_to_uv: vec4f,
    @location(6) @interpolate(flat, either) next_bounds: vec4f,
    @location(7) @interpolate(flat, either) mixing: vec4f,
    @location(8) @interpolate(flat, either) shape: vec4f,
    @location(9) @interpolate(flat, either) widths: vec4f,
    @location(10) world_and_gradient: vec3f,
    @location(11) @interpolate(flat, either) axes: vec4f,
    @location(12) @interpolate(flat, either) parameters: vec4f,
    @location(13) @interpolate(flat, either) words: vec4u,
}

// One more than the slot of a frame's companion, or 0 if it has none.
fn companion_slot(serial: u32) -> u32 {
    let link = region_of(serial).page_and_companion >> COMPANION_SHIFT;
    let is_alive = link != 0 && (region_of(link).serial << COMPANION_SHIFT) >> COMPANION_SHIFT == link;
    return select(0u, (link & view.slot_mask) + 1, is_alive);
}

@vertex
fn extended_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) first: u32) -> ExtendedVaryings {
    let sprite = sprite_at(first, index >> 2);
    let style = style_at(sprite.style);
    if kineograph_HAS_PATHS && sprite.kind >= kineograph_KIND_PATH_CELL {
        return path_varyings(sprite, style, index);
    }
    var base = detailed_varyings(sprite, index, style.margin);
    var placed = as_affine(sprite.payload);
    var world = transform_point(placed, base.point);
    if sprite.kind == KIND_TRIANGLE {
        placed = triangle_axes(as_triangle(sprite.payload), as_triangle(sprite.detail));
        world = triangle_corner(as_triangle(sprite.payload), index);
    }
    let progress = dot(base.point / base.shape.xy - style.gradient_start, style.gradient_slope);
    let companion = companion_slot(sprite.header & SERIAL_MASK);
    if !MIPMAPS && companion != 0 {
        // The varyings for the next mipmap level are free, so they save each pixel from looking up the companion.
        let region = region_of(companion - 1);
        base.next_to_uv = uv_from_frame(region);
        base.next_bounds = region.bounds;
        base.mixing.y = page_of(region);
    }
    let words = vec4(style.start_color, style.end_color, companion, u32(style.margin > 0.0));
    return ExtendedVaryings(
        base.position, base.point, base.tint, base.flash, base.to_uv, base.bounds, base.next_to_uv, base.next_bounds,
        base.mixing, base.shape, base.widths,
        vec3f(world, progress), vec4f(placed.x_axis, placed.y_axis), style.parameters, words,
    );
}
