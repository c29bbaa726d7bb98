//! The pixels that a record of a batch may touch. It follows `shaders/sprite/batch.wgsl` and `detailed_vertex.wgsl`.

use glam::{Affine2, Vec2};

use super::record::{Address, Detail, Kind, Layout, Record, RoundedBox, STYLE_SHIFT, SourceRect};
use super::stream::RecordStream;
use super::style::StyleRecord;
use crate::atlas::Atlas;
use crate::geom::Rect;
use crate::id::SERIAL_MASK;

/// Snapping moves a sprite by up to this many pixels.
const SNAP: f32 = 0.5;
/// A smooth shape's quad has a border of one pixel, whose corners reach this far when it is turned.
const SMOOTH_BORDER: f32 = 1.5;

/// What it takes to find where a batch's records are drawn.
pub(super) struct Footprints<'a> {
    pub stream: &'a RecordStream,
    pub styles: &'a [StyleRecord],
    pub atlas: &'a Atlas,
    pub pixels_from_world: Affine2,
    pub snaps_to_pixels: bool,
}

impl Footprints<'_> {
    /// A record's bounds on the render target, in pixels. It is `None` if its frame has been removed.
    #[inline]
    pub fn of(&self, address: Address) -> Option<Rect> {
        let units = self.stream.units_from(address);
        let size = self.atlas.size_of(units[0][0] & SERIAL_MASK)?.as_vec2();
        let record = Record::decode(address.layout(), units, size);
        let mut area = Rect::at(Vec2::ZERO, size);
        let mut border = if self.snaps_to_pixels { SNAP } else { 0.0 };
        if address.layout() == Layout::Detailed {
            let detail: Detail = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&units[4..8]));
            let kind = detail.kind % (1 << STYLE_SHIFT);
            if kind == Kind::Triangle as u32 {
                let [a, b, c] = record.payload.map(|corner| self.pixels_from_world.transform_point2(corner));
                return Some(Rect { min: a.min(b).min(c), max: a.max(b).max(c) });
            }
            let [first, second, _] = detail.payload;
            if kind == Kind::RoundedBox as u32 {
                let RoundedBox { size, .. } = bytemuck::cast([first, second]);
                area = Rect::at(Vec2::ZERO, size);
                border += SMOOTH_BORDER;
            } else if kind != Kind::Frame as u32 {
                let SourceRect { min, max } = bytemuck::cast([first, second]);
                area = if kind == Kind::Window as u32 { Rect::at(Vec2::ZERO, max - min) } else { Rect { min, max } };
            }
            if detail.is_path() {
                border += SMOOTH_BORDER;
            }
            if let Some(style) = (detail.kind >> STYLE_SHIFT).checked_sub(1) {
                area = area.grown(self.styles[style as usize].margin);
            }
        }
        Some(area.transformed(self.pixels_from_world * record.world_from_frame()).grown(border))
    }
}
