//! Turns a path's steps into contours of straight segments.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec2, Vec4};

use super::curves::{bend_of, cubic_at, pieces_for, quadratic_at};
use super::{Geometry, Step};
use crate::geom::Color;

/// How far a curve's segments may be from it, in pixels.
const TOLERANCE: f32 = 0.03;
/// A point within this many pixels of the one before is left out.
const MIN_SPACING: f32 = 0.05;
pub(super) const MAX_POINTS: usize = 1 << 22;

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub position: Vec2,
    /// The number of the vertex that it is. Within a curve it has a fraction.
    pub vertex: f32,
}

impl Point {
    /// Whether it is within a curve, and so is no corner.
    pub fn is_smooth(&self) -> bool {
        self.vertex != self.vertex as u32 as f32
    }
}

#[derive(Clone, Debug)]
pub(super) struct Contour {
    /// Its points, at least one. No two in a row coincide, nor do a closed contour's last and first.
    pub points: Range<usize>,
    pub is_closed: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Flattened {
    pub points: Vec<Point>,
    pub contours: Vec<Contour>,
    /// Whether any step had a NaN or an infinity.
    pub is_invalid: bool,
    /// The number of vertices so far.
    vertices: usize,
    /// Where the open contour begins in `points`.
    start: usize,
    /// Whether the open contour has more than a move.
    is_drawn: bool,
    /// Where the last step ended.
    pen: Option<Vec2>,
    pixel: f32,
    half_width: f32,
}

impl Flattened {
    /// Replaces the contours. A pixel is `pixel` units wide.
    pub fn set(&mut self, geometry: &Geometry<'_>, pixel: f32) {
        let mut points = std::mem::take(&mut self.points);
        let mut contours = std::mem::take(&mut self.contours);
        points.clear();
        contours.clear();
        let half_width = geometry.settings.stroke.unwrap_or(0.0) / 2.0;
        *self = Self { points, contours, pixel, half_width, ..Self::default() };
        geometry.for_each_step(|step| self.add_step(step));
        self.end_contour(false);
        if geometry.settings.stroke.is_none() {
            self.turn_holes(geometry.settings.holes);
        }
    }

    #[inline]
    fn add_step(&mut self, step: Step) {
        match step {
            Step::Move(point) => {
                self.end_contour(false);
                self.add_vertex(point);
            }
            Step::Line(point) => {
                self.begin_drawing();
                self.add_vertex(point);
            }
            Step::Quadratic(control, end) => {
                let points = [self.begin_drawing().unwrap_or(control), control, end];
                self.add_curve(bend_of(&points), |t| quadratic_at(points, t));
            }
            Step::Cubic(first, second, end) => {
                let points = [self.begin_drawing().unwrap_or(first), first, second, end];
                self.add_curve(bend_of(&points), |t| cubic_at(points, t));
            }
            Step::Arc { center, radii, from, to } => {
                let sweep = (to - from).clamp(-TAU, TAU);
                let at = |t: f32| center + radii * Vec2::from_angle(from + t * sweep);
                self.is_drawn = true;
                self.add_vertex(at(0.0));
                self.add_curve((radii.abs().max_element() + self.half_width) * sweep * sweep, at);
            }
            Step::Close => {
                self.pen = self.points.get(self.start).map(|first| first.position).or(self.pen);
                self.is_drawn = true;
                self.end_contour(true);
            }
        }
    }

    /// Returns where the pen is. After a contour was closed, another begins there.
    #[inline]
    fn begin_drawing(&mut self) -> Option<Vec2> {
        self.is_drawn = true;
        if self.points.len() == self.start {
            self.add_point(self.pen?, self.vertices.saturating_sub(1) as f32);
        }
        self.pen
    }

    fn add_curve(&mut self, bend: f32, at: impl Fn(f32) -> Vec2) {
        if self.points.len() == self.start {
            self.add_vertex(at(0.0));
        }
        // The outer edge of a wide stroke needs more pieces than its middle.
        let pieces = pieces_for(bend + self.half_width * TAU, TOLERANCE * self.pixel);
        for t in (1..pieces).map(|piece| piece as f32 / pieces as f32) {
            if self.points.len() > MAX_POINTS {
                break;
            }
            self.add_point(at(t), self.vertices as f32 - 1.0 + t);
        }
        self.add_vertex(at(1.0));
    }

    #[inline]
    fn add_vertex(&mut self, position: Vec2) {
        self.add_point(position, self.vertices as f32);
        self.vertices += 1;
        self.pen = Some(position);
    }

    #[inline]
    fn add_point(&mut self, position: Vec2, vertex: f32) {
        self.is_invalid |= !position.is_finite();
        let is_repeated = self.points[self.start..].last().is_some_and(|last| self.coincide(last.position, position));
        if !is_repeated && self.points.len() <= MAX_POINTS {
            self.points.push(Point { position, vertex });
        }
    }

    #[inline]
    fn coincide(&self, one: Vec2, other: Vec2) -> bool {
        one.distance_squared(other) <= (MIN_SPACING * self.pixel).powi(2)
    }

    fn end_contour(&mut self, is_closed: bool) {
        while is_closed
            && let [first, .., last] = &self.points[self.start..]
            && self.coincide(first.position, last.position)
        {
            self.points.pop();
        }
        if !std::mem::take(&mut self.is_drawn) {
            self.points.truncate(self.start);
        }
        let points = self.start..self.points.len();
        self.start = points.end;
        if !points.is_empty() {
            self.contours.push(Contour { is_closed: is_closed && points.len() > 1, points });
        }
    }

    /// Makes the last `count` contours run against those before them.
    fn turn_holes(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        let (outer, holes) = self.contours.split_at(self.contours.len().saturating_sub(count));
        let outer_area: f32 = outer.iter().map(|contour| signed_area(&self.points[contour.points.clone()])).sum();
        for hole in holes {
            let points = &mut self.points[hole.points.clone()];
            if signed_area(points) * outer_area > 0.0 {
                points.reverse();
            }
        }
    }

    /// The two of `values` that a point lies between when they are spread over the vertices, and the second one's weight.
    fn spread<T: Copy>(&self, values: &[T], point: &Point) -> Option<(T, T, f32)> {
        let last = values.len().checked_sub(1)?;
        let place = point.vertex * (last as f32 / self.vertices.saturating_sub(1).max(1) as f32);
        let index = (place as usize).min(last);
        Some((values[index], values[last.min(index + 1)], place - index as f32))
    }

    /// A point's colour, premultiplied.
    #[inline]
    pub fn color_at(&self, colors: &[Color], point: &Point) -> Color {
        let premultiplied = |color: Color| {
            let channels = color.channels();
            channels * Vec4::new(channels.w, channels.w, channels.w, 1.0)
        };
        let mixed = |(one, next, weight)| Color::from_channels(premultiplied(one).lerp(premultiplied(next), weight));
        self.spread(colors, point).map_or(Color::WHITE, mixed)
    }

    /// Half of the stroke's width at a point.
    #[inline]
    pub fn half_width_at(&self, taper: &[f32], point: &Point) -> f32 {
        self.half_width
            * self.spread(taper, point).map_or(1.0, |(one, next, weight)| (one + (next - one) * weight).max(0.0))
    }
}

/// Twice the area, whose sign tells which way the points run.
fn signed_area(points: &[Point]) -> f32 {
    let from_first = |point: &Point| point.position - points[0].position;
    points.array_windows().map(|[one, next]| from_first(one).perp_dot(from_first(next))).sum()
}
