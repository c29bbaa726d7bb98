// Applies one paint and one style to all the sprites of a retained layer, an emitter or a tile layer.
// Each of those defines `resident_sprite_at`.

// Twin: `PaintUniforms` in `src/draw/resident.rs`.
struct PaintUniforms {
    color: u32,
    flash: u32,
    // The bits of a sprite's header to keep and to set. They turn `ADDITIVE` off or on.
    kept_bits: u32,
    added_bits: u32,
    style: StyleRecord,
}

@group(0) @binding(2) var<uniform> paint: PaintUniforms;

fn sprite_at(first: u32, quad: u32) -> Sprite {
    var sprite = resident_sprite_at(first, quad);
    let flash = premultiplied(unpack4x8unorm(paint.flash));
    sprite.flash = flash + sprite.flash * (1.0 - flash.a);
    sprite.tint *= unpack4x8unorm(paint.color);
    sprite.header = (sprite.header & paint.kept_bits) | paint.added_bits;
    return sprite;
}

fn style_at(number: u32) -> StyleRecord {
    return paint.style;
}
