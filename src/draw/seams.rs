//! Places the edges between the parts of a fill so that no pixel falls between two of them.
//!
//! Each part is a quad with a transform of its own, so the two sides of an edge differ by a rounding error. That
//! matters only if the rasteriser then rounds them to different sides of a pixel's centre, or if each quad is snapped.

use glam::{Affine2, Vec2, vec2};

/// Rasterisers round a vertex to 1/256 of a pixel, or some to 1/16.
const FINE_STEPS: f32 = 256.0;
const COARSE_STEPS: f32 = 16.0;

pub(super) struct Seams {
    /// The fill's x and y axes. It is `None` unless both are parallel to the screen's axes.
    axes: Option<[Axis; 2]>,
    snaps_to_pixels: bool,
}

/// Takes a coordinate of the fill to one of the screen.
#[derive(Clone, Copy)]
struct Axis {
    scale: f32,
    offset: f32,
}

impl Seams {
    pub fn new(pixels_from_fill: Affine2, snaps_to_pixels: bool) -> Self {
        let axis = |direction: Vec2| {
            let along = usize::from(direction.y.abs() > direction.x.abs());
            // A quarter turn is not exact.
            let is_aligned = direction[1 - along].abs() < direction[along].abs() * 1e-6;
            is_aligned.then_some(Axis { scale: direction[along], offset: pixels_from_fill.translation[along] })
        };
        let axes = axis(pixels_from_fill.matrix2.x_axis).zip(axis(pixels_from_fill.matrix2.y_axis));
        Self { axes: axes.map(Into::into), snaps_to_pixels }
    }

    /// Where to put a corner of a part, in the fill's coordinates. Without snapping, it moves by 1/256 of a pixel at most.
    pub fn place(&self, corner: Vec2) -> Vec2 {
        let Some([x_axis, y_axis]) = self.axes else { return corner };
        vec2(self.place_along(x_axis, corner.x), self.place_along(y_axis, corner.y))
    }

    fn place_along(&self, Axis { scale, offset }: Axis, coordinate: f32) -> f32 {
        let pixel = coordinate * scale + offset;
        // Rounding the two terms separately keeps each part's width the same as the fill moves.
        let wanted = if self.snaps_to_pixels {
            (coordinate * scale + 0.5).floor() + (offset + 0.5).floor()
        } else {
            away_from_ties(pixel)
        };
        coordinate + (wanted - pixel) / scale
    }
}

/// Moves an edge near a pixel's centre to where no rasteriser's rounding is in doubt.
fn away_from_ties(pixel: f32) -> f32 {
    let centre = pixel.floor() + 0.5;
    let from_centre = pixel - centre;
    if from_centre.abs() >= 1.0 / COARSE_STEPS {
        return pixel;
    }
    let exact_steps = from_centre * FINE_STEPS;
    let mut steps = exact_steps.round();
    if steps.abs() == FINE_STEPS / COARSE_STEPS / 2.0 {
        steps += (exact_steps - steps).signum();
    }
    centre + steps / FINE_STEPS
}
