// The sprites of a retained layer, an emitter or a tile layer have no styles.

fn style_at(number: u32) -> StyleRecord {
    return no_style();
}
