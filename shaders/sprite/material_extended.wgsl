// Every input that a material can read. `Renderer::add_material` documents them.

struct Fragment {
    color: vec4f,
    point: vec2f,
    size: vec2f,
    screen: vec2f,
    world: vec2f,
    x_axis: vec2f,
    y_axis: vec2f,
    parameters: vec4f,
}

fn kineograph_describe(in: kineograph_Varyings) -> Fragment {
    let extras = kineograph_extras;
    return Fragment(
        frame_color(in.point), in.point, in.shape.xy, in.position.xy,
        extras.world_and_gradient.xy, extras.axes.xy, extras.axes.zw, extras.parameters,
    );
}

fn companion_color(point: vec2f) -> vec4f {
    if kineograph_extras.words.z == 0 {
        return vec4f();
    }
    if !kineograph_MIPMAPS {
        let in = kineograph_current;
        return kineograph_straight(kineograph_sample_level(kineograph_sharpened(point), in.next_to_uv, in.next_bounds, in.mixing.y));
    }
    // With mipmaps the region is read here, since a device may allow no more varyings. See `Region` in `common.wgsl`.
    let first = (kineograph_extras.words.z - 1) * 4;
    let corner = vec2(first % 2048, first / 2048);
    let to_texels = bitcast<vec4f>(textureLoad(kineograph_regions, corner + vec2(1u, 0u), 0));
    let bounds = bitcast<vec4f>(textureLoad(kineograph_regions, corner + vec2(2u, 0u), 0));
    let numbers = textureLoad(kineograph_regions, corner + vec2(3u, 0u), 0);
    let page = numbers.y % 2048 + (numbers.z >> 23) * 2048;
    let to_uv = to_texels / vec2f(textureDimensions(kineograph_pages)).xyxy;
    return kineograph_straight(kineograph_sample_level(kineograph_sharpened(point), to_uv, bounds, f32(page)));
}

fn texture_size(slot: u32) -> vec2f {
    return kineograph_inputs.size_and_layer[slot % 4].xy;
}

fn texture_color(slot: u32, uv: vec2f) -> vec4f {
    let index = slot % 4;
    let size_and_layer = kineograph_inputs.size_and_layer[index];
    let bounds = kineograph_inputs.bounds[index];
    let whole = clamp(uv * size_and_layer.xy, bounds.xy, bounds.zw) * kineograph_inputs.to_uv[index].xy + kineograph_inputs.to_uv[index].zw;
    let place = kineograph_locate(whole, size_and_layer.z, vec2u(kineograph_inputs.page_size.xy));
    let at = place.xy;
    let array_layer = i32(place.z);
    var color = vec4f();
    if index == 0 {
        color = textureSampleLevel(kineograph_texture_0, kineograph_linear, at, array_layer, 0.0);
    } else if index == 1 {
        color = textureSampleLevel(kineograph_texture_1, kineograph_linear, at, array_layer, 0.0);
    } else if index == 2 {
        color = textureSampleLevel(kineograph_texture_2, kineograph_linear, at, array_layer, 0.0);
    } else {
        color = textureSampleLevel(kineograph_texture_3, kineograph_linear, at, array_layer, 0.0);
    }
    return kineograph_straight(color * size_and_layer.w);
}
