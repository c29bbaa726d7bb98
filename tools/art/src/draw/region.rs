//! Soft-edged coverage, and the operations that shading is built from.

use super::Shape;
use glam::{IVec2, Vec2, ivec2};
use std::borrow::Cow;
use tiny_skia::{FillRule, Mask, PathBuilder, Transform};

/// tiny-skia takes 4x4 samples a pixel. With this on top, the few samples that a platform's
/// rounding can flip move the result by about one 8-bit level.
const OVERSAMPLE: i32 = 8;

/// Coverage from 0 to 1 for each pixel of a box, and 0 outside it.
#[derive(Clone, Default)]
pub struct Region {
    pub(super) min: IVec2,
    pub(super) max: IVec2,
    coverage: Vec<f32>,
}

/// Something that can be used as a coverage mask.
pub trait Cover {
    fn region(&self) -> Cow<'_, Region>;
}

impl Cover for Region {
    fn region(&self) -> Cow<'_, Region> {
        Cow::Borrowed(self)
    }
}

impl Cover for Shape {
    fn region(&self) -> Cow<'_, Region> {
        Cow::Owned(Region::of(self))
    }
}

impl Region {
    pub fn of(shape: &Shape) -> Self {
        let Some(path) = outline(shape) else {
            return Self::default();
        };
        let bounds = path.bounds();
        let min = Vec2::new(bounds.left(), bounds.top()).floor().as_ivec2() - 1;
        let max = Vec2::new(bounds.right(), bounds.bottom()).ceil().as_ivec2() + 1;
        let size = (max - min) * OVERSAMPLE;
        let mut mask = Mask::new(size.x as u32, size.y as u32).expect("the box has a margin");
        let scale = OVERSAMPLE as f32;
        let transform = Transform::from_translate(-min.x as f32, -min.y as f32).post_scale(scale, scale);
        mask.fill_path(&path, FillRule::Winding, true, transform);
        let samples = mask.data();
        Self::from_fn(min, max, |pixel| {
            let corner = (pixel - min) * OVERSAMPLE;
            let rows = (0..OVERSAMPLE).map(|y| ((corner.y + y) * size.x + corner.x) as usize);
            let block = rows.flat_map(|start| &samples[start..start + OVERSAMPLE as usize]);
            block.map(|&sample| u32::from(sample)).sum::<u32>() as f32 / (255.0 * scale * scale)
        })
    }

    pub(super) fn from_fn(min: IVec2, max: IVec2, coverage: impl Fn(IVec2) -> f32) -> Self {
        let pixels = (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| ivec2(x, y)));
        Self { min, max, coverage: pixels.map(coverage).collect() }
    }

    pub(crate) fn at(&self, pixel: IVec2) -> f32 {
        let min = self.min;
        let max = self.max;
        if pixel.x < min.x || pixel.y < min.y || pixel.x >= max.x || pixel.y >= max.y {
            return 0.0;
        }
        self.coverage[((pixel.y - min.y) * (max.x - min.x) + pixel.x - min.x) as usize]
    }

    pub fn union(&self, other: &impl Cover) -> Self {
        let other = other.region();
        Self::from_fn(self.min.min(other.min), self.max.max(other.max), |pixel| self.at(pixel).max(other.at(pixel)))
    }

    pub fn within(&self, other: &impl Cover) -> Self {
        let other = other.region();
        Self::from_fn(self.min, self.max, |pixel| self.at(pixel) * other.at(pixel))
    }

    pub fn without(&self, other: &impl Cover) -> Self {
        let other = other.region();
        Self::from_fn(self.min, self.max, |pixel| self.at(pixel) * (1.0 - other.at(pixel)))
    }

    pub fn shifted(&self, x: i32, y: i32) -> Self {
        Self { min: self.min + ivec2(x, y), max: self.max + ivec2(x, y), coverage: self.coverage.clone() }
    }

    /// Fades from nothing at `from` to full strength at `to`.
    pub fn faded(&self, from: Vec2, to: Vec2) -> Self {
        let axis = (to - from) / from.distance_squared(to);
        Self::from_fn(self.min, self.max, |pixel| {
            let t = (pixel.as_vec2() - from).dot(axis).clamp(0.0, 1.0);
            self.at(pixel) * t * t * (3.0 - 2.0 * t)
        })
    }

    /// A Gaussian blur.
    pub fn blurred(&self, sigma: f32) -> Self {
        let radius = (sigma * 3.0).ceil() as i32;
        let weight = |i: i32| (-0.5 * (i as f32 / sigma).powi(2)).exp();
        let total: f32 = (-radius..=radius).map(weight).sum();
        let taps: Vec<_> = (-radius..=radius).map(|i| (i, weight(i) / total)).collect();
        let pass = |source: &Self, axis: IVec2| {
            Self::from_fn(source.min - axis * radius, source.max + axis * radius, |pixel| {
                taps.iter().map(|&(i, weight)| source.at(pixel + axis * i) * weight).sum()
            })
        };
        pass(&pass(self, IVec2::X), IVec2::Y)
    }

    /// Fills inside corners with curves, so that overlapping parts look like one body.
    pub fn filleted(&self, sigma: f32) -> Self {
        let soft = self.blurred(sigma);
        // A blurred edge has a slope of 1 / (2.5 sigma), so this gain makes it about a pixel wide.
        Self::from_fn(self.min, self.max, |pixel| {
            (0.5 + (soft.at(pixel) - 0.5) * 2.0 * sigma).max(self.at(pixel)).min(1.0)
        })
    }

    /// Spreads by a pixel, so that a tint reaches all of a part's anti-aliased edge.
    pub fn grown(&self) -> Self {
        Self::from_fn(self.min - 1, self.max + 1, |pixel| {
            let around = (0..9).map(|i| self.at(pixel + ivec2(i % 3 - 1, i / 3 - 1)));
            around.fold(0.0, f32::max)
        })
    }

    /// The crescent that a shift by `(x, y)` uncovers, with its inner edge blurred by `softness`.
    ///
    /// It overhangs the outline by a pixel, so it suits a tint or a shade and not a fill.
    pub fn rim(&self, x: i32, y: i32, softness: f32) -> Self {
        self.grown().without(&self.blurred(softness).shifted(x, y))
    }
}

/// Winds every polygon the same way, so that overlaps add up instead of cancelling.
fn outline(shape: &Shape) -> Option<tiny_skia::Path> {
    let mut path = PathBuilder::new();
    for polygon in &shape.polygons {
        let first = *polygon.first()?;
        let area: f32 = polygon.windows(2).map(|edge| (edge[0] - first).perp_dot(edge[1] - first)).sum();
        path.move_to(first.x, first.y);
        for i in 1..polygon.len() {
            let point = polygon[if area < 0.0 { polygon.len() - i } else { i }];
            path.line_to(point.x, point.y);
        }
        path.close();
    }
    path.finish()
}
