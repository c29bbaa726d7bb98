// The sprites of a retained layer or an emitter have no styles.

fn style_at(number: u32) -> StyleRecord {
    return no_style();
}
