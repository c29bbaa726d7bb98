//! Tweens: how a retained sprite moves, turns, grows and fades with time.

use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, UVec2, Vec2};

use super::ease::{Ease, overshoot};
use crate::error::{Result, require};
use crate::geom::{Color, Rect};

/// What a tween changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Property {
    Offset = 0,
    Angle = 1,
    Scale = 2,
    Color = 3,
    Alpha = 4,
}

/// What a tween does at its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Repetition {
    Once = 0,
    Loop = 1,
    PingPong = 2,
}

/// A change of one property of a [retained](crate::RetainedLayer::set_tweens) sprite, from one value to another, which
/// the vertex shader works out from the layer's time.
///
/// It has its first value until it starts, and by default runs once at a constant speed and then keeps its last value.
/// Its values are relative to the sprite as it was inserted, so several tweens of one property combine: offsets and angles
/// add up, and the others multiply. Times are exact to a microsecond, which is also the shortest duration.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Tween {
    property: Property,
    /// The bits of two floats, or of a colour.
    values: [UVec2; 2],
    duration: Duration,
    ease: Ease,
    repetition: Repetition,
    delay: Duration,
    phase: Duration,
}

impl Tween {
    fn new<T: Pod>(property: Property, values: [T; 2], duration: Duration) -> Self {
        let ease = Ease::Linear;
        let repetition = Repetition::Once;
        let values = bytemuck::cast(values);
        Self { property, values, duration, ease, repetition, delay: Duration::ZERO, phase: Duration::ZERO }
    }

    /// Moves the sprite from its position, in world units.
    #[doc(alias = "position", alias = "translation")]
    pub fn offset(from: Vec2, to: Vec2, duration: Duration) -> Self {
        Self::new(Property::Offset, [from, to], duration)
    }

    /// Rotates it about its [anchor](crate::Sprite::center), clockwise in radians.
    #[doc(alias = "rotation")]
    pub fn angle(from: f32, to: f32, duration: Duration) -> Self {
        Self::new(Property::Angle, [from, to].map(Vec2::splat), duration)
    }

    /// Scales it about its anchor, along its own two axes.
    pub fn scale(from: Vec2, to: Vec2, duration: Duration) -> Self {
        Self::new(Property::Scale, [from, to], duration)
    }

    /// Multiplies its tint.
    #[doc(alias = "tint")]
    pub fn color(from: Color, to: Color, duration: Duration) -> Self {
        Self::new(Property::Color, [[from; 2], [to; 2]], duration)
    }

    /// Multiplies its opacity, by a number that is kept between 0 and 1.
    #[doc(alias = "opacity", alias = "fade")]
    pub fn alpha(from: f32, to: f32, duration: Duration) -> Self {
        Self::new(Property::Alpha, [from, to].map(Vec2::splat), duration)
    }

    /// How it speeds up and slows down.
    pub const fn ease(mut self, ease: Ease) -> Self {
        self.ease = ease;
        self
    }

    /// It jumps back to its first value at each end, for ever.
    #[doc(alias = "repeat")]
    pub const fn looping(mut self) -> Self {
        self.repetition = Repetition::Loop;
        self
    }

    /// It runs forwards and then backwards, for ever. Each way takes its duration.
    #[doc(alias = "yoyo")]
    pub const fn ping_pong(mut self) -> Self {
        self.repetition = Repetition::PingPong;
        self
    }

    /// The layer's time at which it starts; zero by default. To start it now, pass the time that the layer is drawn at.
    pub const fn delay(mut self, delay: Duration) -> Self {
        self.delay = delay;
        self
    }

    /// Starts it this much earlier, so that sprites with the same repeating tween are out of step.
    pub const fn phase(mut self, phase: Duration) -> Self {
        self.phase = phase;
        self
    }

    /// When it starts, in microseconds.
    pub(super) fn start(&self) -> i64 {
        microseconds(self.delay) - microseconds(self.phase)
    }

    /// Its record, among tweens whose starts are stored relative to `base`.
    pub(super) fn record(&self, base: i64) -> Result<TweenRecord> {
        let [start_value, end_value] = self.values.map(bytemuck::cast::<_, Vec2>);
        require!(
            self.property == Property::Color || (end_value - start_value).is_finite(),
            "a tween's values must be finite, not {start_value} and {end_value}"
        );
        let start = self.start() - base;
        require!(start.abs() < 1 << 47, "a sprite's tweens must start within four years of each other");
        let passes = if self.repetition == Repetition::PingPong { 2 } else { 1 };
        let rate = (1000_u128 << 64).div_ceil(self.duration.as_nanos().max(1000) * passes);
        let flags = (self.property as u32) << PROPERTY_SHIFT | (self.repetition as u32) << REPETITION_SHIFT;
        Ok(TweenRecord {
            rate: wide(u64::try_from(rate).unwrap_or(u64::MAX)),
            start_and_flags: wide((start << 16).cast_unsigned() | u64::from(flags | self.ease.code())),
            start_value: self.values[0],
            end_value: self.values[1],
        })
    }
}

/// A time as the shader has it. The limit, of 70,000 years, leaves room to add and subtract a few times without overflow.
pub(super) fn microseconds(time: Duration) -> i64 {
    time.as_micros().min(1 << 61) as i64
}

/// A 64-bit number as the shader has it: the low word, and then the high one.
pub(crate) fn wide(number: u64) -> UVec2 {
    UVec2::new(number as u32, (number >> 32) as u32)
}

/// A tween's flags hold its ease in the low byte, then four bits for its repetition and four for its property.
pub(crate) const REPETITION_SHIFT: u32 = 8;
pub(crate) const PROPERTY_SHIFT: u32 = 12;

/// Twin: `TweenRecord` in `shaders/sprite/tween.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TweenRecord {
    pub rate: UVec2,
    pub start_and_flags: UVec2,
    pub start_value: UVec2,
    pub end_value: UVec2,
}

impl TweenRecord {
    /// The bounds of its values, if it changes this property.
    fn range(&self, property: Property) -> Option<Rect> {
        let flags = self.start_and_flags.x & 0xffff;
        let [start, end] = [self.start_value, self.end_value].map(bytemuck::cast::<_, Vec2>);
        let beyond = (end - start).abs() * overshoot(flags);
        (flags >> PROPERTY_SHIFT == property as u32)
            .then(|| Rect { min: start.min(end) - beyond, max: start.max(end) + beyond })
    }
}

/// Bounds in the world of everywhere that `tweens` can take a sprite. `area` and `anchor` are in the space that
/// `placement` maps.
pub(super) fn swept_bounds(tweens: &[TweenRecord], placement: Affine2, area: Rect, anchor: Vec2) -> Rect {
    let ranges = |property| tweens.iter().filter_map(move |tween| tween.range(property));
    let scaled =
        ranges(Property::Scale).fold(Rect { min: area.min - anchor, max: area.max - anchor }, |area, scale| {
            let ends = [area.min * scale.min, area.min * scale.max, area.max * scale.min, area.max * scale.max];
            Rect { min: ends.into_iter().fold(ends[0], Vec2::min), max: ends.into_iter().fold(ends[0], Vec2::max) }
        });
    let mut bounds = scaled.transformed(Affine2::from_mat2(placement.matrix2));
    if ranges(Property::Angle).next().is_some() {
        bounds = Rect::default().grown(bounds.min.abs().max(bounds.max.abs()).length());
    }
    let position = Rect::at(placement.transform_point2(anchor), Vec2::ZERO);
    let offsets = ranges(Property::Offset).chain([position]);
    offsets.fold(bounds, |bounds, offset| Rect { min: bounds.min + offset.min, max: bounds.max + offset.max })
}

/// The most that a sprite's frame is ever stretched, along either of its axes.
pub(super) fn max_scale(tweens: &[TweenRecord], placement: Affine2) -> f32 {
    let own = placement.x_axis.length_squared().max(placement.y_axis.length_squared()).sqrt();
    let ranges = tweens.iter().filter_map(|tween| tween.range(Property::Scale));
    ranges.fold(own, |scale, range| scale * range.min.abs().max(range.max.abs()).max_element())
}
