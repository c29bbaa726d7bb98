//! Appends a sprite's record to a batch.

use bytemuck::Zeroable;
use glam::Vec2;

use super::Batch;
use crate::draw::record::{Detail, Kind, Layout, Placement, Record, RoundedBox, STYLE_SHIFT, SourceRect};
use crate::draw::resident::{Resident, ResidentSprites};
use crate::draw::runs::{DrawState, ShaderTier, Source};
use crate::geom::{Blend, Color};
use crate::id::{FrameId, MaterialId};
use crate::paint::Paint;

/// What a quad shows.
#[derive(Clone, Copy, Debug)]
pub(in crate::draw) enum Geometry {
    WholeFrame,
    SourceRect(SourceRect),
    RoundedBox(RoundedBox),
    /// An area in the frame's pixels, which copies of the frame fill.
    Repeated(SourceRect),
    /// An area of a render target, which counts as a whole frame.
    Window(SourceRect),
}

impl Batch {
    /// Adds a quad. `y` is its key in a sort by y.
    #[inline(always)]
    pub(in crate::draw) fn push(
        &mut self,
        frame: FrameId,
        placement: impl Into<Placement>,
        geometry: Geometry,
        paint: Paint,
        y: f32,
    ) {
        let placement = placement.into();
        let y = paint.sort_key.unwrap_or(y);
        let is_usual = matches!(geometry, Geometry::WholeFrame)
            && frame.is_plain()
            && matches!(
                paint,
                Paint { flash: Color { a: 0, .. }, blend: Blend::Alpha | Blend::Add, material: None, .. }
            );
        let record = Record::quad(placement, frame.serial(), paint.color, paint.blend);
        // A plain sprite that is not sorted costs less to draw than to cull.
        if is_usual && let Some(layout) = self.stream.usual_layout(&record, placement.is_uniform) {
            if self.sorter.is_sorting() {
                if self.culler.hides_quad(&record, frame, geometry) {
                    return self.sorter.skip(paint.layer, y);
                }
                self.sorter.add_key(paint.layer, y, self.stream.next_address());
            }
            return self.stream.push(layout, record);
        }
        if (!is_usual || self.sorter.is_sorting()) && self.culler.hides_quad(&record, frame, geometry) {
            return self.sorter.skip(paint.layer, y);
        }
        let Record { header, color, payload: [first, second, third] } = record;
        self.push_unusual(
            (header, color, placement.is_uniform),
            (first, second),
            (third, y, paint.layer),
            (frame.target(), frame.has_mipmaps()),
            geometry,
            (paint.flash, paint.blend, paint.material),
        );
    }

    /// Adds a quad that needs another state, another layout or a detail. It takes tuples of fields, since passing a whole
    /// record, frame or paint would make every caller write them to the stack.
    #[cold]
    #[inline(never)]
    fn push_unusual(
        &mut self,
        (header, color, is_uniform): (u32, Color, bool),
        (first, second): (Vec2, Vec2),
        (third, y, layer): (Vec2, f32, i16),
        (target, mipmaps): (Option<u32>, bool),
        geometry: Geometry,
        (flash, blend, material): (Color, Blend, Option<MaterialId>),
    ) {
        let detail = match geometry {
            Geometry::WholeFrame => (flash.a != 0).then(|| Detail::new(Kind::Frame, (), flash)),
            Geometry::SourceRect(source) => Some(Detail::new(Kind::SourceRect, source, flash)),
            Geometry::Repeated(area) => Some(Detail::new(Kind::Repeated, area, flash)),
            Geometry::Window(area) => Some(Detail::new(Kind::Window, area, flash)),
            Geometry::RoundedBox(shape) => Some(Detail::new(Kind::RoundedBox, shape, flash)),
        };
        let mipmaps = mipmaps && !matches!(geometry, Geometry::SourceRect(_));
        let source = target.map_or(Source::Atlas, Source::Target);
        let state = DrawState::new(source, ShaderTier::for_sprite(detail.is_some(), mipmaps), blend, material);
        let record = Record { header, color, payload: [first, second, third] };
        let needed = if !is_uniform {
            Layout::Full
        } else if record.is_upright() {
            Layout::Upright
        } else {
            Layout::Uniform
        };
        self.push_record(state, needed, record, detail, layer, y);
    }

    /// Adds any record, with its sort layer and y. Without a detail, it needs at least the layout `needed`.
    #[inline(always)]
    pub(in crate::draw) fn push_record(
        &mut self,
        mut state: DrawState,
        needed: Layout,
        record: Record,
        mut detail: Option<Detail>,
        layer: i16,
        y: f32,
    ) {
        if self.style != 0 && !matches!(state.source, Source::Resident(_)) {
            detail.get_or_insert(Detail::zeroed()).kind |= self.style << STYLE_SHIFT;
            state = DrawState { is_styled: true, ..state.at_least(ShaderTier::Detailed) };
        }
        let layout = self.stream.layout_for(state, if detail.is_some() { Layout::Detailed } else { needed });
        if self.sorter.is_sorting() {
            self.sorter.add_key(layer, y, self.stream.next_address());
        }
        self.stream.push_with_detail(layout, record, detail);
    }

    /// Adds a reference to resident sprites. With no sort key, they go behind the rest of their sort layer.
    pub(in crate::draw) fn push_resident(&mut self, sprites: ResidentSprites, paint: Paint) {
        let state = DrawState { source: Source::Resident(self.residents.len() as u32), ..DrawState::default() };
        let y = paint.sort_key.unwrap_or(f32::NEG_INFINITY);
        self.push_record(state, Layout::Upright, Record::zeroed(), None, paint.layer, y);
        self.residents.push(Resident { sprites, paint, style: self.current_style(), is_in_view: true });
    }

    /// Adds a reference to resident sprites that are out of view. They only keep their place on the device.
    pub(in crate::draw) fn push_hidden_resident(&mut self, sprites: ResidentSprites) {
        self.residents.push(Resident { sprites, paint: Paint::DEFAULT, style: None, is_in_view: false });
    }
}
