//! A path as the shaders read it: a table, and the quads that refer to it.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2, vec2};

use super::fill::Filler;
use super::flatten::{Flattened, MAX_POINTS};
use super::stroke::Stroker;
use super::{FillRule, Geometry};
use crate::draw::record::{Detail, Kind, Layout, PathPiece, Record};
use crate::draw::{Batch, DrawState, ShaderTier, Source};
use crate::error::notice_once;
use crate::geom::{Blend, Rect};
use crate::id::FrameId;
use crate::paint::Paint;

/// One entry of a table.
pub(crate) type Entry = [u32; 4];

/// A record holds the indices of entries as floats: within a path as they are, and of a path's header halved.
const MAX_PATH_ENTRIES: usize = 1 << 24;
pub(in crate::draw) const MAX_BATCH_ENTRIES: usize = 1 << 25;
/// Edges that are longer in all, in pixels, would stall a frame.
const MAX_STROKE_LENGTH: f32 = (1 << 25) as f32;
const MAX_FILL_LENGTH: f32 = (1 << 23) as f32;
/// No more of an edge than this can be on a screen.
const MAX_EDGE_LENGTH: f32 = 8192.0;

/// The first two entries of a path's table.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct Header {
    /// The path's bounds.
    corner: Vec2,
    size: Vec2,
    /// For a fill: the entries of the outline that its colours blend from, and its rule.
    first_color: u32,
    color_count: u32,
    is_even_odd: u32,
    padding: u32,
}

/// The width of a pixel in a path's units, along the axis where it is least and where it is most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PixelSize {
    pub least: f32,
    pub most: f32,
}

impl PixelSize {
    /// It is `None` if the transform has no area, or is not finite.
    pub fn of(batch: &Batch, world_from_path: Affine2) -> Option<Self> {
        let axes = batch.pixels_from_world.matrix2 * world_from_path.matrix2;
        let area = axes.determinant().abs();
        let sides = vec2(axes.y_axis.length(), axes.x_axis.length()) / area;
        let is_usable = area.is_normal() && sides.is_finite() && world_from_path.translation.is_finite();
        is_usable.then(|| Self { least: sides.min_element(), most: sides.max_element() })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub pixel: PixelSize,
    /// What can be seen, in the path's units. The rest may be left out.
    pub view: Option<Rect>,
    /// Whether a pixel would change if it were drawn twice.
    pub shows_overlaps: bool,
}

/// One quad: a segment of a stroke, or a cell of a fill.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub bounds: Rect,
    /// Where the table describes it.
    pub entry: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tessellation {
    pub(super) table: Vec<Entry>,
    pub(super) pieces: Vec<Piece>,
    is_stroke: bool,
    bounds: Rect,
}

/// It keeps its memory from one path to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tessellator {
    flattened: Flattened,
    stroker: Stroker,
    filler: Filler,
}

/// A path is past a limit.
pub(super) struct TooComplex;

impl Tessellator {
    pub(super) fn tessellate(
        &mut self,
        geometry: &Geometry<'_>,
        request: Request,
        out: &mut Tessellation,
    ) -> Result<(), TooComplex> {
        out.table.clear();
        out.pieces.clear();
        self.add_pieces(geometry, request, out)?;
        if out.table.len() > MAX_PATH_ENTRIES { Err(TooComplex) } else { Ok(()) }
    }

    fn add_pieces(
        &mut self,
        geometry: &Geometry<'_>,
        request: Request,
        out: &mut Tessellation,
    ) -> Result<(), TooComplex> {
        let Self { flattened, stroker, filler } = self;
        let stroke = geometry.settings.stroke;
        if stroke.is_some_and(|width| !(width > 0.0 && width.is_finite()))
            || !geometry.taper.iter().all(|factor| factor.is_finite())
        {
            return Ok(());
        }
        flattened.set(geometry, request.pixel.least);
        if flattened.is_invalid || flattened.contours.is_empty() {
            return Ok(());
        }
        check_size(flattened, request, if stroke.is_some() { MAX_STROKE_LENGTH } else { MAX_FILL_LENGTH })?;

        let mut header = Header::default();
        out.table.resize(size_of::<Header>() / size_of::<Entry>(), Entry::default());
        out.is_stroke = stroke.is_some();
        if out.is_stroke {
            out.bounds = stroker.add_segments(flattened, geometry, request, out);
        } else {
            header.first_color = out.table.len() as u32;
            super::fill::add_colors(flattened, geometry.colors, &mut out.table);
            header.color_count = out.table.len() as u32 - header.first_color;
            header.is_even_odd = (geometry.settings.fill_rule == FillRule::EvenOdd).into();
            out.bounds = filler.add_cells(flattened, request, out)?;
        }
        header.corner = out.bounds.min;
        header.size = out.bounds.size();
        out.table[..2].copy_from_slice(bytemuck::cast_slice(&[header]));
        Ok(())
    }
}

fn check_size(
    Flattened { points, contours, .. }: &Flattened,
    request: Request,
    max_length: f32,
) -> Result<(), TooComplex> {
    let longest = if request.view.is_some() { MAX_EDGE_LENGTH } else { f32::INFINITY };
    if points.len() as f32 * longest <= max_length {
        return Ok(());
    }
    let edges = contours.iter().flat_map(|contour| points[contour.points.clone()].array_windows());
    let lengths = edges.map(|[one, next]| (one.position.distance(next.position) / request.pixel.least).min(longest));
    let is_within = points.len() <= MAX_POINTS && lengths.map(f64::from).sum::<f64>() <= max_length.into();
    if is_within { Ok(()) } else { Err(TooComplex) }
}

impl Batch {
    /// Tessellates the part of a path that is in view, and adds it.
    pub(super) fn push_geometry(&mut self, geometry: &Geometry<'_>, world_from_path: Affine2, paint: Paint) {
        let Some(pixel) = PixelSize::of(self, world_from_path) else { return };
        let shows_overlaps = paint.color.a < 255
            || !matches!(paint.blend, Blend::Alpha | Blend::Opaque)
            || paint.material.is_some()
            || self.style != 0
            || self.mask.is_some()
            || geometry.colors.iter().any(|color| color.a < 255);
        let view = Some(self.culler.view.transformed(world_from_path.inverse()));
        let mut scratch = self.path_scratch.take().unwrap_or_default();
        let (tessellator, tessellation) = &mut *scratch;
        match tessellator.tessellate(geometry, Request { pixel, view, shows_overlaps }, tessellation) {
            Ok(()) => self.push_path(tessellation, world_from_path, paint),
            Err(TooComplex) => notice_once!(
                "a path is not drawn: it has over {MAX_POINTS} points, or its edges are too dense, or they are longer in \
                 all than {MAX_STROKE_LENGTH} pixels for a stroke or {MAX_FILL_LENGTH} for a fill"
            ),
        }
        self.path_scratch = Some(scratch);
    }

    /// Adds the pieces of a path that are in view.
    pub(super) fn push_path(&mut self, path: &Tessellation, world_from_path: Affine2, paint: Paint) {
        let mut culler = self.culler;
        culler.view = culler.view.transformed(world_from_path.inverse());
        let y = paint.sort_key.unwrap_or_else(|| world_from_path.transform_point2(path.bounds.center()).y);
        if culler.hides(path.bounds) || path.pieces.is_empty() || self.path_table.len() > MAX_BATCH_ENTRIES {
            if y.is_finite() {
                self.sorter.skip(paint.layer, y);
            }
            return;
        }
        let header_pair = (self.path_table.len() / 2) as f32;
        self.path_table.extend_from_slice(&path.table);
        self.path_table.resize(self.path_table.len().next_multiple_of(2), Entry::default());

        let state = DrawState {
            is_styled: true,
            ..DrawState::new(Source::Atlas, ShaderTier::Paths, paint.blend, paint.material)
        };
        let record = Record::quad(world_from_path.into(), FrameId::WHITE.serial(), paint.color, paint.blend);
        let kind = if path.is_stroke { Kind::PathSegment } else { Kind::PathCell };
        for Piece { bounds, entry } in path.pieces.iter().filter(|piece| !culler.hides(piece.bounds)) {
            let piece = PathPiece { min: bounds.min, max: bounds.max, header_pair, entry: *entry as f32 };
            self.push_record(
                state,
                Layout::Detailed,
                record,
                Some(Detail::new(kind, piece, paint.flash)),
                paint.layer,
                y,
            );
        }
    }
}
