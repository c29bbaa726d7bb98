//! Paths: polylines, polygons and curves, filled or stroked, with exact anti-aliasing.
//!
//! A path is [flattened](flatten) into straight pieces, which go into a table that the fragment shader reads. It is then
//! drawn as quads, of which only one colours any pixel, so nothing is blended twice. A [stroke] has a quad for each
//! segment, and a [fill] one for each cell of its area. `shaders/sprite/path_*.wgsl` are the other half.

mod built;
pub(crate) mod curves;
mod fill;
mod flatten;
mod rivals;
pub(crate) mod stroke;
pub(crate) mod tessellation;

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Affine2, Vec2};

pub use self::built::{BuiltPath, PlacedPath};
use super::{Draw, Painter};
use crate::geom::Color;
use crate::paint::Paint;

/// One step of the outline of a [`Path`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Step {
    /// Begins another contour at this point.
    Move(Vec2),
    /// A straight line to this point.
    Line(Vec2),
    /// A Bézier curve, by its control point and its end.
    Quadratic(Vec2, Vec2),
    /// A Bézier curve, by its two control points and its end.
    Cubic(Vec2, Vec2, Vec2),
    /// A line to the start of an ellipse's arc, and then that arc, for one turn at most. It counts as two vertices.
    Arc {
        /// The ellipse's centre.
        center: Vec2,
        /// Half of its width and its height.
        radii: Vec2,
        /// The angle at which the arc starts, in radians clockwise from the x axis.
        from: f32,
        /// The angle at which it ends. If it is less than `from`, the arc runs anticlockwise.
        to: f32,
    },
    /// A line back to the start of the contour, which is joined there.
    Close,
}

/// The shape of a stroke's corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Join {
    /// Pointed. A corner that is sharper than 29 degrees is bevelled instead, as in SVG.
    #[default]
    Miter,
    /// Rounded.
    Round,
    /// Cut off.
    Bevel,
}

/// The shape of a stroke's ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cap {
    /// Cut off at the point.
    #[default]
    Butt,
    /// A half circle beyond the point.
    Round,
    /// Half a square beyond the point.
    Square,
}

/// Which parts of an outline that crosses or encloses itself are filled. They are as in SVG.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FillRule {
    /// All that it winds around. An inner contour is a hole only if it runs the other way.
    #[default]
    NonZero,
    /// All that it winds around an odd number of times.
    EvenOdd,
}

/// A polyline, a polygon or a curve, drawn in the same batch as sprites, with anti-aliased edges. It is white by default.
///
/// It borrows its points, so drawing it allocates nothing. If it does not change, [`build`](Self::build) it once.
///
/// ```
/// # use kineograph::{Atlas, Batch, Camera, Screen};
/// # let mut atlas = Atlas::new();
/// # let mut batch = Batch::new();
/// # let mut painter = batch.begin(&mut atlas, Screen::new(800, 600), &Camera::default());
/// use kineograph::glam::vec2;
/// use kineograph::{Color, Join, Path};
///
/// let roof = [vec2(10.0, 60.0), vec2(50.0, 10.0), vec2(90.0, 60.0)];
/// painter.draw(Path::polygon(&roof).color(Color::hex(0xc04030)));
/// painter.draw(Path::polyline(&roof).stroke(4.0).join(Join::Round));
/// ```
///
/// A path with a NaN or an infinity in it draws nothing. So does one of over 4,194,304 points, or whose edges are over
/// 33 million pixels long in all, or 8 million for a fill, and that is [logged](crate::error).
///
/// A sort by y uses the centre of its bounds. In a material, `fragment.point / fragment.size` runs from 0 to 1 across them.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[doc(alias = "polygon", alias = "polyline", alias = "Line2D", alias = "Graphics")]
pub struct Path<'a> {
    geometry: Geometry<'a>,
    placing: Placing,
    paint: Paint,
}

/// All that decides a path's tessellation.
#[derive(Clone, Copy, Debug)]
struct Geometry<'a> {
    outline: Outline<'a>,
    holes: &'a [&'a [Vec2]],
    settings: Settings,
    colors: &'a [Color],
    taper: &'a [f32],
}

#[derive(Clone, Copy, Debug)]
enum Outline<'a> {
    Polyline(&'a [Vec2]),
    Polygon(&'a [Vec2]),
    Steps(&'a [Step]),
    Few([Option<Step>; 3]),
}

#[derive(Clone, Copy, Debug, Default)]
struct Settings {
    /// The stroke's width, or `None` for a fill.
    stroke: Option<f32>,
    join: Join,
    cap: Cap,
    fill_rule: FillRule,
    /// How many of the last contours are holes, whichever way they run.
    holes: usize,
}

#[derive(Clone, Copy, Debug)]
struct Placing {
    position: Vec2,
    angle: f32,
    scale: Vec2,
}

impl Placing {
    const NONE: Self = Self { position: Vec2::ZERO, angle: 0.0, scale: Vec2::ONE };

    fn world_from_path(self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, self.angle, self.position)
    }
}

/// Gives a type that has a field `placing` a builder method for each of its parts.
macro_rules! placing_methods {
    () => {
        /// Moves the origin of its points to this position.
        pub const fn at(mut self, position: Vec2) -> Self {
            self.placing.position = position;
            self
        }

        /// Turns it clockwise about the origin of its points, in radians.
        #[doc(alias = "rotation")]
        pub const fn angle(mut self, radians: f32) -> Self {
            self.placing.angle = radians;
            self
        }

        /// Scales it about the origin of its points, with its stroke.
        pub const fn scale(self, factor: f32) -> Self {
            self.scale_xy(Vec2::splat(factor))
        }

        /// Like [`scale`](Self::scale), with a factor for each of its axes.
        pub const fn scale_xy(mut self, factors: Vec2) -> Self {
            self.placing.scale = factors;
            self
        }
    };
}
use placing_methods;

impl<'a> Path<'a> {
    fn of(outline: Outline<'a>) -> Self {
        let geometry = Geometry { outline, holes: &[], settings: Settings::default(), colors: &[], taper: &[] };
        Self { geometry, placing: Placing::NONE, paint: Paint::DEFAULT }
    }

    /// Any outline of lines and curves, with any number of contours. It is filled.
    pub fn new(steps: &'a [Step]) -> Self {
        Self::of(Outline::Steps(steps))
    }

    /// Lines from each point to the next, with a stroke of 1.
    pub fn polyline(points: &'a [Vec2]) -> Self {
        Self::of(Outline::Polyline(points)).stroke(1.0)
    }

    /// A filled polygon, which may be concave or cross itself. With a stroke it is a closed line.
    pub fn polygon(points: &'a [Vec2]) -> Self {
        Self::of(Outline::Polygon(points))
    }

    /// A stroke that has this width at the last point, and tapers and fades to nothing at the first.
    #[doc(alias = "ribbon")]
    pub fn trail(points: &'a [Vec2], width: f32) -> Self {
        let rounded = Self::polyline(points).stroke(width).join(Join::Round).cap(Cap::Round);
        rounded.taper(&[0.0, 1.0]).colors(&[Color::TRANSPARENT, Color::WHITE])
    }

    /// A filled ellipse. Its `radii` are half of its width and its height.
    pub fn ellipse(center: Vec2, radii: Vec2) -> Self {
        Self::of(Outline::Few([Some(Step::Arc { center, radii, from: 0.0, to: TAU }), Some(Step::Close), None]))
    }

    /// A part of a circle's edge, with a stroke of 1. The angles are in radians, clockwise from the x axis.
    pub fn arc(center: Vec2, radius: f32, angles: Range<f32>) -> Self {
        let arc = Step::Arc { center, radii: Vec2::splat(radius), from: angles.start, to: angles.end };
        Self::of(Outline::Few([Some(arc), None, None])).stroke(1.0)
    }

    /// A filled slice of a circle. Its vertices are the centre, and the two ends of its [arc](Self::arc).
    #[doc(alias = "sector")]
    pub fn pie(center: Vec2, radius: f32, angles: Range<f32>) -> Self {
        let arc = Step::Arc { center, radii: Vec2::splat(radius), from: angles.start, to: angles.end };
        Self::of(Outline::Few([Step::Move(center), arc, Step::Close].map(Some)))
    }

    /// A Bézier curve with one control point, and a stroke of 1.
    #[doc(alias = "bezier")]
    pub fn quadratic(start: Vec2, control: Vec2, end: Vec2) -> Self {
        Self::of(Outline::Few([Some(Step::Move(start)), Some(Step::Quadratic(control, end)), None])).stroke(1.0)
    }

    /// A Bézier curve with two control points, and a stroke of 1.
    #[doc(alias = "bezier")]
    pub fn cubic(start: Vec2, first: Vec2, second: Vec2, end: Vec2) -> Self {
        Self::of(Outline::Few([Some(Step::Move(start)), Some(Step::Cubic(first, second, end)), None])).stroke(1.0)
    }

    /// Cuts these polygons out, whichever way their points run. They must lie within the outline, and not overlap.
    pub fn holes(mut self, holes: &'a [&'a [Vec2]]) -> Self {
        self.geometry.holes = holes;
        self.geometry.settings.holes = holes.iter().filter(|hole| !hole.is_empty()).count();
        self
    }

    /// Draws a line of this width, centred on the outline, in place of a fill. Where a translucent stroke overlaps
    /// itself, it is no darker.
    pub const fn stroke(mut self, width: f32) -> Self {
        self.geometry.settings.stroke = Some(width);
        self
    }

    /// Fills the outline by this rule, in place of a stroke. A contour that is open is closed by a straight line.
    pub const fn fill(mut self, rule: FillRule) -> Self {
        self.geometry.settings.stroke = None;
        self.geometry.settings.fill_rule = rule;
        self
    }

    /// The shape of the stroke's corners.
    pub const fn join(mut self, join: Join) -> Self {
        self.geometry.settings.join = join;
        self
    }

    /// The shape of the stroke's ends.
    pub const fn cap(mut self, cap: Cap) -> Self {
        self.geometry.settings.cap = cap;
        self
    }

    /// A colour for each vertex, those of any holes last, which its [`color`](Self::color) multiplies. Any other number
    /// of colours is spread evenly over the vertices, so two give a gradient from the first vertex to the last.
    ///
    /// Within a fill, the colours blend smoothly from its outline. An outline of over 256 points is sampled at about that many.
    #[doc(alias = "vertex colors", alias = "gradient")]
    pub const fn colors(mut self, colors: &'a [Color]) -> Self {
        self.geometry.colors = colors;
        self
    }

    /// Multiplies the stroke's width at each vertex. The factors are spread as [`colors`](Self::colors) are.
    #[doc(alias = "widths", alias = "width_curve")]
    pub const fn taper(mut self, factors: &'a [f32]) -> Self {
        self.geometry.taper = factors;
        self
    }

    placing_methods!();
    crate::paint_methods!();
}

impl Geometry<'_> {
    #[inline]
    fn for_each_step(&self, mut visit: impl FnMut(Step)) {
        let visit_points = |points: &[Vec2], is_closed: bool, visit: &mut dyn FnMut(Step)| {
            for (index, &point) in points.iter().enumerate() {
                visit(if index == 0 { Step::Move(point) } else { Step::Line(point) });
            }
            if let [only] = points {
                visit(Step::Line(*only));
            }
            if is_closed {
                visit(Step::Close);
            }
        };
        match self.outline {
            Outline::Polyline(points) => visit_points(points, false, &mut visit),
            Outline::Polygon(points) => visit_points(points, true, &mut visit),
            Outline::Steps(steps) => {
                for &step in steps {
                    visit(step);
                }
            }
            Outline::Few(steps) => {
                for step in steps.into_iter().flatten() {
                    visit(step);
                }
            }
        }
        for hole in self.holes {
            visit_points(hole, true, &mut visit);
        }
    }
}

impl Draw for Path<'_> {
    fn draw(self, painter: &mut Painter<'_>) {
        painter.batch.push_geometry(&self.geometry, self.placing.world_from_path(), self.paint);
    }
}
