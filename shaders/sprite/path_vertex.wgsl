// Places the quad of a path's cell or segment.

// Twin: `PathPiece` in `src/draw/record.rs`.
struct PathPiece {
    min: vec2f,
    max: vec2f,
    header_pair: f32,
    entry: f32,
}

// How far a segment reaches beyond its end `point`, with a border of `margin`.
fn reach_beyond(point: kineograph_StrokePoint, direction: vec2f, margin: f32) -> f32 {
    let kind = point.kind % kineograph_LAST_POINT;
    if kind >= kineograph_CAP_BUTT {
        return select(point.half_width, 0.0, kind == kineograph_CAP_BUTT) + margin;
    }
    let cosine = dot(direction, point.direction);
    let sine = abs(kineograph_cross(direction, point.direction));
    // A join reaches to the corner of the next segment, and a sharp one further, to its tip.
    let tip = select(1.0, sine / (1.0 + cosine), kind == kineograph_JOIN_MITER);
    let factor = select(sine, tip, cosine < 0.0);
    return (point.half_width + margin) * factor + margin;
}

fn segment_corner(entry: u32, margin: f32, index: u32) -> vec2f {
    let start = kineograph_stroke_point(entry);
    let end = kineograph_stroke_point(entry + 2);
    let side = (max(start.half_width, end.half_width) + margin) * select(-1.0, 1.0, (index & 2) != 0);
    var middle = end.position + start.direction * reach_beyond(end, start.direction, margin);
    if (index & 1) == 0 {
        // A join belongs to the segment before it, so here there is no turn to reach around.
        let is_capped = start.kind == kineograph_CAP_ROUND || start.kind == kineograph_CAP_SQUARE;
        middle = start.position - start.direction * (select(0.0, start.half_width, is_capped) + margin);
    }
    return middle + perpendicular(start.direction) * side;
}

// A path has one plain texel for a frame, so it uses the varyings of mipmaps and shapes for data of its own:
//
// point        The position on the target, in pixels
// next_to_uv   The matrix from the target to the path, and `shape.zw` is the path's origin on the target
// next_bounds  The piece's bounds
// mixing.y     The piece's entry, counted from the path's header
// words.zw     The header's entry, and the piece's kind
fn path_varyings(sprite: Sprite, style: StyleRecord, index: u32) -> ExtendedVaryings {
    let piece = PathPiece(sprite.detail[0], sprite.detail[1], sprite.detail[2].x, sprite.detail[2].y);
    let header = 2 * u32(piece.header_pair);
    let bounds = bitcast<vec4f>(kineograph_path_entry(header));
    let placed = as_affine(sprite.payload);
    let transform = pixels_from_frame(placed);
    let footprint = pixel_footprint(transform);

    // The border covers every sample of each pixel that the piece colours, even with MSAA.
    let margin = 1.25 * max(footprint.x, footprint.y);
    var point = corner_of(vec4f(piece.min - margin, piece.max + margin), index);
    if sprite.kind == kineograph_KIND_PATH_SEGMENT {
        point = segment_corner(header + u32(piece.entry), margin, index);
    }
    let pixel = transform_point(transform, point);
    let x_axis = transform.x_axis;
    let y_axis = transform.y_axis;
    let path_from_pixels = vec4f(y_axis.y, -x_axis.y, -y_axis.x, x_axis.x) / kineograph_cross(x_axis, y_axis);
    let progress = dot((point - bounds.xy) / bounds.zw - style.gradient_start, style.gradient_slope);
    let region = region_of(sprite.header & SERIAL_MASK);
    return ExtendedVaryings(
        clip_position(pixel, true),
        pixel,
        premultiplied(sprite.tint),
        sprite.flash,
        uv_from_frame(region),
        region.bounds,
        path_from_pixels,
        vec4f(piece.min, piece.max),
        vec4f(page_of(region), piece.entry, 0.0, alpha_factor(sprite.header) + f32(2 * sprite.material)),
        vec4f(bounds.zw, transform.origin),
        vec4f(footprint, 1.0, 1.0),
        vec3f(transform_point(placed, point), progress),
        vec4f(placed.x_axis, placed.y_axis),
        style.parameters,
        vec4(style.start_color, style.end_color, header, sprite.kind),
    );
}
