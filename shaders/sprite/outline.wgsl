// The material of `Group::outline`. It gives the line alone, and the group's picture is drawn over that.
// The parameters are the colour as three bytes, its alpha, and the width in pixels.

fn shade(fragment: Fragment) -> vec4f {
    let own = fragment.color.a;
    // The outer ring finds every shape that reaches this near, and the inner ones find specks that lie within it.
    var nearby = own;
    for (var ring = 3.0; ring > 0.0 && nearby < 1.0; ring -= 1.0) {
        let radius = fragment.parameters.z * ring / 3.0;
        // About one for each pixel of the ring, and a multiple of four so that both axes are among them.
        let taps = 4.0 * clamp(ceil(radius * 1.6), 2.0, 64.0);
        for (var tap = 0.0; tap < taps && nearby < 1.0; tap += 1.0) {
            let angle = radians(360.0) * tap / taps;
            nearby = max(nearby, frame_color(fragment.point + vec2f(cos(angle), sin(angle)) * radius).a);
        }
    }
    // Fill only the alpha that the picture lacks, so that the outline does not show through translucent parts.
    let alpha = (nearby - own) / max(1.0 - own, 1e-3);
    return vec4f(unpack4x8unorm(u32(fragment.parameters.x)).rgb, alpha * fragment.parameters.y);
}
