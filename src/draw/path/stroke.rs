//! Strokes a path. Each segment is a quad, and the fragment shader works out its body, and its join or cap.
//!
//! Where segments overlap, a pixel is drawn only by the one that covers it most. To find that one, a segment looks at its
//! two neighbours and at its [rivals](super::rivals).

use std::f32::consts::SQRT_2;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::flatten::{Contour, Flattened};
use super::rivals::Rivals;
use super::tessellation::{Entry, Piece, Request, Tessellation};
use super::{Cap, Geometry, Join};
use crate::geom::{Color, Rect};

/// The longest mitre, in widths.
const MITER_LIMIT: f32 = 4.0;
/// At a corner whose turn has a larger cosine, all joins look alike.
const STRAIGHT: f32 = 0.9999;
/// A bit of [`StrokePoint::kind`]: no segment begins at this point.
pub(crate) const LAST_POINT: u32 = 8;
pub(super) const POINT_ENTRIES: u32 = (size_of::<StrokePoint>() / size_of::<Entry>()) as u32;

/// What a stroke has at a point. Twins: `kineograph_JOIN_MITER` and the rest, in `shaders/sprite/path_table.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PointKind {
    Miter = 0,
    RoundJoin = 1,
    Bevel = 2,
    Butt = 3,
    RoundCap = 4,
    Square = 5,
}

/// Twin: `kineograph_StrokePoint` in `shaders/sprite/path_table.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StrokePoint {
    pub position: Vec2,
    pub half_width: f32,
    /// Premultiplied.
    pub color: Color,
    /// Of the segment that begins here, with a length of 1.
    pub direction: Vec2,
    /// A [`PointKind`], and [`LAST_POINT`].
    pub kind: u32,
    /// Where that segment's rivals are listed, above 8 bits for their number.
    pub rivals: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stroker {
    rivals: Rivals,
    /// The first and the last piece of each closed contour.
    seams: Vec<[usize; 2]>,
}

impl Stroker {
    /// Adds the points and a piece for each segment, and returns the bounds of all.
    pub fn add_segments(
        &mut self,
        path: &Flattened,
        geometry: &Geometry<'_>,
        request: Request,
        out: &mut Tessellation,
    ) -> Rect {
        self.seams.clear();
        for contour in &path.contours {
            let first = out.pieces.len();
            add_contour(path, contour, geometry, out);
            if contour.is_closed {
                self.seams.push([first, out.pieces.len() - 1]);
            }
        }
        let bounds = out.pieces.iter().map(|piece| piece.bounds).reduce(Rect::union).unwrap_or_default();
        let is_in_view = request.view.is_none_or(|view| view.intersection(bounds).is_some());
        if is_in_view && (request.shows_overlaps || !self.seams.is_empty()) {
            self.rivals.list(out, &self.seams, request);
        }
        bounds
    }
}

fn add_contour(path: &Flattened, contour: &Contour, geometry: &Geometry<'_>, out: &mut Tessellation) {
    let points = &path.points[contour.points.clone()];
    // A closed contour ends with its first point again. So does a single point, which is drawn as its two caps.
    let last = if contour.is_closed || points.len() == 1 { points.len() } else { points.len() - 1 };
    let point_at = |index: usize| &points[if index < points.len() { index } else { index - points.len() }];
    let direction_from = |index: usize| (point_at(index + 1).position - point_at(index).position).normalize_or(Vec2::X);

    let mut direction = if contour.is_closed { direction_from(last - 1) } else { Vec2::X };
    let mut previous: Option<Rect> = None;
    for index in 0..=last {
        let point = point_at(index);
        let incoming = direction;
        if index < last || contour.is_closed {
            direction = direction_from(index);
        }
        let (kind, reach) = if contour.is_closed || (0 < index && index < last) {
            join(if point.is_smooth() { Join::Round } else { geometry.settings.join }, incoming.dot(direction))
        } else {
            cap(geometry.settings.cap)
        };
        let half_width = path.half_width_at(geometry.taper, point);
        let around = Rect { min: point.position, max: point.position }.grown(half_width * reach);
        if let Some(previous) = previous.replace(around) {
            out.pieces.push(Piece { bounds: previous.union(around), entry: out.table.len() as u32 - POINT_ENTRIES });
        }
        let stored = StrokePoint {
            position: point.position,
            half_width,
            color: path.color_at(geometry.colors, point),
            direction,
            kind: kind as u32 | if index == last { LAST_POINT } else { 0 },
            rivals: 0,
        };
        out.table.extend(bytemuck::cast::<_, [Entry; 2]>(stored));
    }
}

/// The join for a turn with this cosine, and how many half widths it reaches from its point.
fn join(join: Join, cosine: f32) -> (PointKind, f32) {
    let miter = (2.0 / (1.0 + cosine)).sqrt();
    match join {
        Join::Round => (PointKind::RoundJoin, 1.0),
        Join::Miter if miter <= MITER_LIMIT => (PointKind::Miter, miter),
        _ if cosine > STRAIGHT => (PointKind::Miter, miter),
        _ => (PointKind::Bevel, 1.0),
    }
}

fn cap(cap: Cap) -> (PointKind, f32) {
    match cap {
        Cap::Butt => (PointKind::Butt, 1.0),
        Cap::Round => (PointKind::RoundCap, 1.0),
        Cap::Square => (PointKind::Square, SQRT_2),
    }
}
