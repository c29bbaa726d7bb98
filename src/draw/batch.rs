//! The list of sprites for one view, in the form that the GPU reads.

use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Zeroable;
use glam::{Affine2, UVec2, Vec2};

use super::cull::Culler;
use super::footprint::Footprints;
use super::group::{Nesting, SharedGroups};
use super::path::tessellation::{Entry, MAX_BATCH_ENTRIES, Tessellation, Tessellator};
use super::record::{Address, Detail, Kind, Layout, Placement, Record, RoundedBox, STYLE_SHIFT, SourceRect};
use super::regroup::Regrouper;
use super::resident::{Resident, ResidentSprites};
use super::runs::{DrawState, Merger, Records, Run, ShaderTier, Source};
use super::sort::{Sort, Sorter};
use super::stream::RecordStream;
use super::style::StyleRecord;
use super::text::SizeHistory;
use crate::atlas::{Atlas, TargetFormat};
use crate::geom::{Blend, Camera, Color, Rect, Screen};
use crate::id::{FrameId, MaterialId, TargetId};
use crate::paint::Paint;
use crate::reload::Replacements;

/// The size of a chunk, in `Unit`s: the records that one draw call can reach. With room for its last record to overhang,
/// a chunk is 32 MiB, well within what any device can bind.
pub(crate) const CHUNK_UNITS: usize = (1 << 22) - Layout::Detailed.units() as usize;

/// A sprite within this many pixels of the view is drawn, since snapping and anti-aliasing may bring it in.
const CULL_BORDER: f32 = 2.0;

static BATCHES_BEGUN: AtomicU64 = AtomicU64::new(0);

/// The number of batches that the process has begun to fill. It is a clock for caches that belong to no batch.
pub(super) fn batches_begun() -> u64 {
    BATCHES_BEGUN.load(Ordering::Relaxed)
}

/// How a frame's texels are sampled when they do not match the screen's pixels one to one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "sampler", alias = "FilterMode")]
#[non_exhaustive]
pub enum Filter {
    /// Bilinear: smooth.
    #[default]
    Linear,
    /// The nearest texel: hard squares, of uneven size unless the zoom is a whole number.
    #[doc(alias = "point")]
    Nearest,
    /// Hard squares with anti-aliased edges, which keep their size and do not shimmer at any zoom.
    PixelArt,
}

/// What a quad shows.
#[derive(Clone, Copy, Debug)]
pub(super) enum Geometry {
    WholeFrame,
    SourceRect(SourceRect),
    RoundedBox(RoundedBox),
    /// An area in the frame's pixels, which copies of the frame fill.
    Repeated(SourceRect),
    /// An area of a render target, which counts as a whole frame.
    Window(SourceRect),
}

/// A render target whose alpha says where a view draws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mask {
    pub target: TargetId,
    pub shows_inside: bool,
    /// For a group's picture: from the screen's pixels to the target's. Any other mask is stretched over the screen.
    pub shift: Option<Vec2>,
}

/// Where a batch is drawn in its render pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Output {
    /// The whole pixels of the attachment that may be drawn to.
    pub area: Rect,
    /// The attachment's size.
    pub size: UVec2,
    /// From the screen's pixels to the attachment's. It is zero except for a group.
    pub shift: Vec2,
}

/// The sprites of one view, with its camera and settings. [`begin`](Self::begin) starts to fill it.
///
/// Keep it from frame to frame: once it has grown, filling it allocates nothing.
/// A [`Canvas`](crate::Canvas) does that for a scene.
#[derive(Clone, Debug)]
#[doc(alias = "SpriteBatch", alias = "ID3DXSprite")]
pub struct Batch {
    pub(crate) stream: RecordStream,
    /// The addresses of the records of listed runs, padded to a multiple of four.
    pub(crate) list: Vec<Address>,
    pub(crate) residents: Vec<Resident>,
    pub(crate) styles: Vec<StyleRecord>,
    /// The tables of its paths, end to end.
    pub(crate) path_table: Vec<Entry>,
    /// The number of the style that new records get, from 1, or 0 for none.
    pub(super) style: u32,
    pub(crate) mask: Option<Mask>,
    pub(crate) camera: Camera,
    pub(crate) screen: Screen,
    pub(super) pixels_from_world: Affine2,
    pub(crate) filter: Filter,
    pub(crate) snap_to_pixels: bool,
    pub(super) scissor: Option<Rect>,
    pub(crate) culler: Culler,
    pub(super) sorter: Sorter,
    pub(crate) replacements: Replacements,
    /// The atlas's `replaced_at`.
    pub(super) replaced_at: u64,
    /// The groups that are drawn in it, once there has been one.
    pub(crate) groups: Option<SharedGroups>,
    /// The format of their pictures.
    pub(crate) group_format: TargetFormat,
    /// Set if it is the content of a group.
    pub(super) nesting: Option<Nesting>,
    /// How many of the stream's runs were drawn before the current sort began.
    settled_runs: usize,
    merger: Merger,
    regrouper: Regrouper,
    /// Scratch space: for `gather`, for the parts of a split, and for paths.
    spare_stream: RecordStream,
    pub(super) parts: Vec<Part>,
    pub(super) path_scratch: Option<Box<(Tessellator, Tessellation)>>,
    pub(super) text_sizes: SizeHistory,
}

/// A batch that another thread fills. The alignment keeps threads off each other's cache lines.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(super) struct Part(pub Batch);

impl Default for Batch {
    fn default() -> Self {
        Self::new()
    }
}

impl Batch {
    /// An empty batch.
    pub fn new() -> Self {
        Self {
            stream: RecordStream::default(),
            list: Vec::new(),
            residents: Vec::new(),
            styles: Vec::new(),
            path_table: Vec::new(),
            style: 0,
            mask: None,
            camera: Camera::default(),
            screen: Screen::new(0, 0),
            pixels_from_world: Affine2::IDENTITY,
            filter: Filter::Linear,
            snap_to_pixels: false,
            scissor: None,
            culler: Culler::default(),
            sorter: Sorter::default(),
            replacements: Replacements::default(),
            replaced_at: 0,
            groups: None,
            group_format: TargetFormat::Rgba8,
            nesting: None,
            settled_runs: 0,
            merger: Merger::default(),
            regrouper: Regrouper::default(),
            spare_stream: RecordStream::default(),
            parts: Vec::new(),
            path_scratch: None,
            text_sizes: SizeHistory::default(),
        }
    }

    /// Empties the batch to be filled as a whole.
    pub(super) fn restart(&mut self, atlas: &Atlas, screen: Screen, camera: &Camera) {
        BATCHES_BEGUN.fetch_add(1, Ordering::Relaxed);
        self.reset(screen, camera, None);
        self.stream.has_resized_targets = atlas.has_resized_targets;
        self.replacements = atlas.replacements().clone();
        self.replaced_at = atlas.replaced_at();
        self.group_format = TargetFormat::Rgba8;
        if let Some(groups) = &mut self.groups {
            groups.restart(atlas);
        }
    }

    /// Empties the batch to be filled as a part or a group of `whole`, with its camera and settings.
    pub(super) fn restart_within(&mut self, whole: &mut Self, nesting: Option<Nesting>) {
        self.reset(whole.screen, &whole.camera, nesting);
        self.stream.has_resized_targets = whole.stream.has_resized_targets;
        self.replacements = whole.replacements.clone();
        self.replaced_at = whole.replaced_at;
        self.groups = Some(whole.groups.get_or_insert_default().clone());
        self.group_format = whole.group_format;
        self.filter = whole.filter;
        self.scissor = whole.scissor;
        self.snap_to_pixels = whole.snap_to_pixels;
        self.sorter.begin(whole.sorter.sort);
    }

    /// Empties the batch, and keeps its memory.
    fn reset(&mut self, screen: Screen, camera: &Camera, nesting: Option<Nesting>) {
        self.stream.clear();
        self.nesting = nesting;
        self.list.clear();
        self.residents.clear();
        self.styles.clear();
        self.path_table.clear();
        self.text_sizes.next_frame();
        self.style = 0;
        self.mask = None;
        self.merger.merged.clear();
        self.sorter.begin(Sort::None);
        self.camera = *camera;
        self.screen = screen;
        self.pixels_from_world = camera.pixels_from_world(screen);
        self.settled_runs = 0;
        self.filter = Filter::Linear;
        self.scissor = None;
        self.snap_to_pixels = false;
        self.culler = Culler { view: self.view_grown_by(CULL_BORDER), margin: 0.0 };
    }

    /// Adds a quad. `y` is its key in a sort by y.
    #[inline(always)]
    pub(super) fn push(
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
                    return;
                }
                self.sorter.add_key(paint.layer, y, self.stream.next_address());
            }
            return self.stream.push(layout, record);
        }
        if (!is_usual || self.sorter.is_sorting()) && self.culler.hides_quad(&record, frame, geometry) {
            return;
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
    pub(super) fn push_record(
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
    pub(super) fn push_resident(&mut self, sprites: ResidentSprites, paint: Paint) {
        let state = DrawState { source: Source::Resident(self.residents.len() as u32), ..DrawState::default() };
        let y = paint.sort_key.unwrap_or(f32::NEG_INFINITY);
        self.push_record(state, Layout::Upright, Record::zeroed(), None, paint.layer, y);
        self.residents.push(Resident { sprites, paint, style: self.current_style(), is_in_view: true });
    }

    /// Adds a reference to resident sprites that are out of view. They only keep their place on the device.
    pub(super) fn push_hidden_resident(&mut self, sprites: ResidentSprites) {
        self.residents.push(Resident { sprites, paint: Paint::DEFAULT, style: None, is_in_view: false });
    }

    pub(super) fn current_style(&self) -> Option<StyleRecord> {
        self.style.checked_sub(1).map(|index| self.styles[index as usize])
    }

    /// Gives new records the style with this number, and returns the number that they got before.
    pub(super) fn set_style(&mut self, number: u32) -> u32 {
        let previous = std::mem::replace(&mut self.style, number);
        self.culler.margin = self.current_style().map_or(0.0, |style| style.margin);
        self.stream.leave_fast_path();
        previous
    }

    /// Adds all that `part` holds, as if it had been drawn here.
    pub(super) fn join(&mut self, part: &mut Self) {
        let earlier = self.residents.len() as u32;
        if !part.styles.is_empty() || !part.path_table.is_empty() {
            part.stream.edit_styled(|detail| detail.renumber(self.styles.len(), self.path_table.len()));
            self.styles.append(&mut part.styles);
            self.path_table.append(&mut part.path_table);
        }
        let moved_by = self.stream.join(&mut part.stream, |state| match state.source {
            Source::Resident(index) => DrawState { source: Source::Resident(earlier + index), ..state },
            _ => state,
        });
        self.sorter.join(&part.sorter, moved_by);
        self.residents.append(&mut part.residents);
        part.groups = None;
    }

    /// Applies the previous sort to the records added since the last call, and starts a new sort.
    pub(super) fn begin_sort(&mut self, sort: Sort) {
        self.stream.close_run();
        if !self.is_too_large() {
            self.sorter.apply(&mut self.stream.runs, self.settled_runs, &mut self.list);
        }
        self.settled_runs = self.stream.runs.len();
        self.sorter.begin(sort);
    }

    /// Sorts the records, and finds the runs to draw.
    pub(super) fn finish(&mut self, atlas: &Atlas) {
        self.begin_sort(Sort::None);
        if self.is_too_large() {
            return;
        }
        if self.stream.len() > CHUNK_UNITS && !self.list.is_empty() {
            self.gather();
        }
        self.stream.finish();
        self.merger.merge(&self.stream.runs, &mut self.list);
        // A draw call reaches only one chunk.
        if self.stream.len() <= CHUNK_UNITS {
            let footprints = Footprints {
                stream: &self.stream,
                styles: &self.styles,
                atlas,
                pixels_from_world: self.pixels_from_world,
                snaps_to_pixels: self.snap_to_pixels,
            };
            self.regrouper.regroup(&mut self.merger.merged, &mut self.list, &footprints, self.screen.pixels);
        }
        self.list.resize(self.list.len().next_multiple_of(4), Address::default());
    }

    /// Moves sorted records into their order, so that each draw call finds all its records in one chunk.
    fn gather(&mut self) {
        let gathered = &mut self.spare_stream;
        gathered.clear();
        for run in &self.stream.runs {
            for address in (0..run.count).map(|index| run.address(index, &self.list)) {
                gathered.push_copy(&self.stream, address, run.state);
            }
        }
        std::mem::swap(&mut self.stream, gathered);
        self.list.clear();
    }

    /// Whether the batch has more records than an `Address` can reach, or more paths than a record can. Such a batch has no runs.
    pub(crate) fn is_too_large(&self) -> bool {
        self.stream.len() >= Address::LIMIT - 1 || self.path_table.len() > MAX_BATCH_ENTRIES
    }

    /// The runs to draw, in order.
    pub(crate) fn runs(&self) -> &[Run] {
        &self.merger.merged
    }

    /// The number of records, without the blank placeholder record of each resident.
    pub(crate) fn sprite_count(&self) -> usize {
        let own = self.runs().iter().filter(|run| !matches!(run.state.source, Source::Resident(_)));
        own.map(|run| run.count as usize).sum()
    }

    /// The longest prefix of `run` that lies in one chunk and has at most `limit` records, and the index of that chunk.
    pub(crate) fn first_piece(&self, run: Run, limit: u32) -> (Run, usize) {
        let first = run.address(0, &self.list);
        let chunk = first.offset() / CHUNK_UNITS;
        let count = run.count.min(limit) as usize;
        let end = (chunk + 1) * CHUNK_UNITS;
        let count = match run.records {
            Records::From(_) => count.min((end - first.offset()).div_ceil(first.layout().units() as usize)),
            // In a batch of several chunks, `gather` has left the addresses in ascending order.
            Records::Listed(start) => {
                self.list[start as usize..][..count].partition_point(|address| address.offset() < end)
            }
        };
        (Run { count: count as u32, ..run }, chunk)
    }

    /// A rectangle of the world outside which no sprite can touch a pixel, even if it is snapped.
    pub(crate) fn cull_bounds(&self) -> Rect {
        self.view_grown_by(1.0)
    }

    fn view_grown_by(&self, pixels: f32) -> Rect {
        let pixel = self.camera.to_world(self.screen, Vec2::ONE / self.screen.scale_factor)
            - self.camera.to_world(self.screen, Vec2::ZERO);
        let margin = self.nesting.map_or(0.0, |nesting| nesting.margin);
        self.camera.visible(self.screen).grown((pixels + margin) * pixel.length())
    }

    /// The part of [`cull_bounds`](Self::cull_bounds) that the scissor leaves; `None` if there is none.
    pub(crate) fn scissored_bounds(&self) -> Option<Rect> {
        let world_from_pixels = self.camera.pixels_from_world(self.screen).inverse();
        self.clip_rect()?.grown(1.0).transformed(world_from_pixels).intersection(self.cull_bounds())
    }

    /// The camera's viewport, rounded to physical pixels as [`clip_rect`](Self::clip_rect) is.
    pub(crate) fn viewport_pixels(&self) -> Rect {
        let area = self.screen.physical(self.camera.viewport.unwrap_or(self.screen.rect()));
        Rect { min: area.min.round(), max: area.max.round() }
    }

    /// Where it is drawn, unless it is the content of a group. `None` if that is nowhere.
    pub(crate) fn output(&self) -> Option<Output> {
        Some(Output { area: self.clip_rect()?, size: self.screen.pixels, shift: Vec2::ZERO })
    }

    /// The whole physical pixels that may be drawn to; `None` if there are none. A group's may lie beyond the screen.
    pub(crate) fn clip_rect(&self) -> Option<Rect> {
        let mut area = Rect::at(Vec2::ZERO, self.screen.pixels.as_vec2());
        let viewport = self.camera.viewport.map(|logical| self.screen.physical(logical));
        let scissor = self.scissor.map(|logical| self.screen.physical(logical));
        let (camera_area, _) = self.camera.pixel_area(self.screen);
        for limit in [viewport, scissor, Some(camera_area)].into_iter().flatten() {
            area = area.intersection(Rect { min: limit.min.round(), max: limit.max.round() })?;
        }
        Some(area.grown(self.nesting.map_or(0.0, |nesting| nesting.margin)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clipped(scissor: Rect) -> Option<Rect> {
        Batch { screen: Screen::new(64, 64), scissor: Some(scissor), ..Batch::new() }.clip_rect()
    }

    #[test]
    fn a_scissor_is_clipped_to_the_target() {
        assert_eq!(clipped(Rect::new(32.0, 32.0, 100.0, 100.0)), Some(Rect::new(32.0, 32.0, 32.0, 32.0)));
        assert_eq!(clipped(Rect::new(-8.0, -8.0, 10.0, 10.0)), Some(Rect::new(0.0, 0.0, 2.0, 2.0)));
        assert_eq!(clipped(Rect::new(64.0, 0.0, 10.0, 10.0)), None);
        assert_eq!(clipped(Rect::new(0.0, 0.0, f32::NAN, 10.0)), None);
    }
}
