// How much of a pixel a path's cell or segment covers, and in what colour.
// `point` is the pixel's centre and `pixel` its size, both in the path's units.

struct kineograph_Coverage {
    share: f32,
    // Premultiplied.
    color: vec4f,
}

// The area of a pixel at the origin that lies to the right of an edge. It is negative if the edge runs upwards.
fn kineograph_area_beside(start: vec2f, end: vec2f) -> f32 {
    let heights = clamp(vec2f(start.y, end.y), vec2f(-0.5), vec2f(0.5));
    if heights.x == heights.y {
        return 0.0;
    }
    let crossings = start.x + 0.5 + (heights - start.y) * ((end.x - start.x) / (end.y - start.y));
    let left = min(crossings.x, crossings.y);
    let right = max(max(crossings.x, crossings.y), left + 1e-3);
    var width = f32(right <= 0.0);
    if right > 0.0 && left < 1.0 {
        let within = saturate(vec2f(left, right));
        width = (max(-left, 0.0) + (within.y - within.x) * (1.0 - (within.x + within.y) / 2.0)) / (right - left);
    }
    return (heights.y - heights.x) * width;
}

// Blends the colours of an outline's points by their mean value coordinates. In a triangle those are barycentric.
fn kineograph_fill_color(first: u32, count: u32, point: vec2f, pixel: vec2f) -> vec4f {
    var sum = vec4f();
    var total = 0.0;
    var previous = vec3f(1.0);
    var previous_color = vec4f();
    for (var index = first; index < first + count; index++) {
        let entry = kineograph_path_entry(index);
        let offset = (bitcast<vec2f>(entry.xy) - point) / pixel.x;
        let current = vec3f(offset, max(length(offset), 1e-4));
        let color = unpack4x8unorm(entry.z);
        if entry.w != 0 {
            let sine = kineograph_cross(previous.xy, offset);
            let cosine = dot(previous.xy, offset);
            let both = previous.z * current.z;
            if cosine <= 0.0 && abs(sine) <= 1e-5 * both {
                return mix(previous_color, color, previous.z / (previous.z + current.z));
            }
            let half_tangent = select(sine / (both + cosine), (both - cosine) / sine, cosine < 0.0);
            sum += half_tangent * (previous_color / previous.z + color / current.z);
            total += half_tangent * (1.0 / previous.z + 1.0 / current.z);
        }
        previous = current;
        previous_color = color;
    }
    let color = saturate(select(sum / total, previous_color, abs(total) < 1e-20));
    return min(color, color.aaaa);
}

fn kineograph_fill(header: u32, entry: u32, point: vec2f, pixel: vec2f) -> kineograph_Coverage {
    let cell = kineograph_path_entry(header + entry);
    var winding = f32(bitcast<i32>(cell.y));
    for (var edge = 1u; edge <= cell.x; edge++) {
        let ends = (bitcast<vec4f>(kineograph_path_entry(header + entry + edge)) - point.xyxy) / pixel.xyxy;
        winding += kineograph_area_beside(ends.xy, ends.zw);
    }
    let settings = kineograph_path_entry(header + 1);
    let share = saturate(abs(select(winding, winding - 2.0 * round(winding / 2.0), settings.z != 0)));
    if settings.y == 0 || share == 0.0 {
        return kineograph_Coverage(share, vec4f(1.0));
    }
    return kineograph_Coverage(share, kineograph_fill_color(header + settings.x, settings.y, point, pixel));
}

// The share of a pixel that a strip covers, at a distance from its middle. Both lengths are in pixels.
fn kineograph_strip(distance: f32, half_width: f32) -> f32 {
    return saturate(half_width - abs(distance) + 0.5) - saturate(0.5 - half_width - abs(distance));
}

// The share of a pixel that a mitre or a bevel covers. The pixel is at `offset` from the corner, in pixels.
fn kineograph_corner(end: kineograph_StrokePoint, direction: vec2f, offset: vec2f, half_width: f32) -> f32 {
    let own = kineograph_strip(kineograph_cross(direction, offset), half_width);
    let next = kineograph_strip(kineograph_cross(end.direction, offset), half_width);
    let cosine = dot(direction, end.direction);
    // Both strips' shares multiply at a right angle, coincide when straight, and exclude each other at a sharp tip.
    let share = mix(own * next, select(min(own, next), saturate(own + next - 1.0), cosine < 0.0), cosine * cosine);
    if end.kind % kineograph_LAST_POINT == kineograph_JOIN_MITER {
        return share;
    }
    let outwards = dot(offset, normalize(direction - end.direction));
    return min(min(own, next), saturate(half_width * sqrt(saturate((1.0 + cosine) / 2.0)) - outwards + 0.5));
}

// The share of a pixel that is short of a cap's straight end. The pixel is `beyond` the cap's point.
fn kineograph_cap(kind: u32, beyond: f32, half_width: f32) -> f32 {
    let is_straight = kind == kineograph_CAP_BUTT || kind == kineograph_CAP_SQUARE;
    return select(1.0, saturate(select(half_width, 0.0, kind == kineograph_CAP_BUTT) - beyond + 0.5), is_straight);
}

// A segment's body and caps, and the wedge between it and the next.
fn kineograph_segment(entry: u32, point: vec2f, pixel: vec2f) -> kineograph_Coverage {
    let start = kineograph_stroke_point(entry);
    if start.kind >= kineograph_LAST_POINT {
        return kineograph_Coverage();
    }
    let end = kineograph_stroke_point(entry + 2);
    let end_kind = end.kind % kineograph_LAST_POINT;
    // From here on, lengths are in pixels.
    let scale = 1.0 / length(start.direction.yx * pixel);
    let from_start = (point - start.position) * scale;
    let from_end = (point - end.position) * scale;
    let along = dot(from_start, start.direction);
    let beyond = dot(from_end, start.direction);
    // Neighbours overlap a little, so that rounding leaves no gap between them.
    let is_before = start.kind < kineograph_CAP_BUTT && along < -0.01;
    let is_after = end_kind < kineograph_CAP_BUTT && beyond > 0.01 && dot(from_end, end.direction) > 0.01;
    if is_before || is_after {
        return kineograph_Coverage();
    }

    let progress = saturate(along / max(along - beyond, 1e-6));
    let half_width = (start.half_width + (end.half_width - start.half_width) * progress) * scale;
    var share = kineograph_strip(kineograph_cross(start.direction, from_start), half_width);
    if along < 0.0 && start.kind == kineograph_CAP_ROUND {
        share = kineograph_strip(length(from_start), half_width);
    } else if beyond > 0.0 && (end_kind == kineograph_CAP_ROUND || end_kind == kineograph_JOIN_ROUND) {
        share = kineograph_strip(length(from_end), half_width);
    } else if beyond > 0.0 && end_kind < kineograph_CAP_BUTT {
        share = kineograph_corner(end, start.direction, from_end, half_width);
    }
    share *= saturate(kineograph_cap(start.kind, -along, half_width) + kineograph_cap(end_kind, beyond, half_width) - 1.0);
    let color = unpack4x8unorm(start.color);
    return kineograph_Coverage(share, color + (unpack4x8unorm(end.color) - color) * progress);
}

// A segment's coverage, unless a neighbour or a rival covers the pixel more. Of equal ones, the later wins.
fn kineograph_stroke(header: u32, entry: u32, point: vec2f, pixel: vec2f) -> kineograph_Coverage {
    let rivals = kineograph_path_entry(header + entry + 1).w;
    var own = kineograph_Coverage();
    // The segment itself goes through the same loop, so that every quad works out just the same numbers.
    for (var turn = 0u; turn < 3 + rivals % 256; turn++) {
        var other = select(select(entry, entry + 2, turn == 1), max(entry - 2, 2), turn == 2);
        if turn >= 3 {
            let listed = kineograph_path_entry(header + rivals / 256 + (turn - 3) / 4);
            let pair = select(listed.xy, listed.zw, ((turn - 3) & 2) != 0);
            other = select(pair.x, pair.y, ((turn - 3) & 1) != 0);
        }
        let coverage = kineograph_segment(header + other, point, pixel);
        if turn == 0 {
            own = coverage;
        }
        let weight = coverage.share * coverage.color.a;
        let own_weight = own.share * own.color.a;
        if own_weight == 0.0 || weight > own_weight || (weight == own_weight && other > entry) {
            return kineograph_Coverage();
        }
    }
    return own;
}

// Reads the varyings that `path_vertex.wgsl` lists, and gives them their usual meanings again.
fn kineograph_path(in: ptr<function, kineograph_Varyings>) -> kineograph_Coverage {
    let header = kineograph_extras.words.z;
    let entry = u32((*in).mixing.y);
    let pixel = (*in).widths.xy;
    let cell = (*in).next_bounds;
    // Rounding to the pixel's centre gives every quad of the path the same point.
    let point = mat2x2f((*in).next_to_uv.xy, (*in).next_to_uv.zw) * (floor((*in).point) + 0.5 - (*in).shape.zw);

    var coverage = kineograph_Coverage();
    if kineograph_extras.words.w == kineograph_KIND_PATH_SEGMENT {
        coverage = kineograph_stroke(header, entry, point, pixel);
    } else if all(cell.xy <= point) && all(point < cell.zw) {
        coverage = kineograph_fill(header, entry, point, pixel);
    }

    (*in).point = point - bitcast<vec2f>(kineograph_path_entry(header).xy);
    (*in).next_to_uv = (*in).to_uv;
    (*in).next_bounds = (*in).bounds;
    (*in).mixing.y = (*in).mixing.x;
    (*in).shape = vec4f((*in).shape.xy, 0.0, 0.0);
    kineograph_extras.words = vec4(kineograph_extras.words.xy, 0, 0);
    return coverage;
}
