//! Small functions that the measurements and the cues share.

/// 1 if the condition holds, or else 0.
pub(super) fn flag(condition: bool) -> f32 {
    f32::from(condition)
}

/// From -1 to 1, how much larger `a` is than `b`.
pub(super) fn contrast(a: f32, b: f32) -> f32 {
    (a - b) / (a + b + 1.0)
}

/// The mean of the items' values, or 0 if there are no items.
pub(super) fn mean<T>(items: impl IntoIterator<Item = T>, value: impl Fn(T) -> f32) -> f32 {
    let mut sum = 0.0;
    let mut count = 0;
    for item in items {
        sum += value(item);
        count += 1;
    }
    sum / count.max(1) as f32
}
