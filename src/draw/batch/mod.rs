//! The list of sprites for one view, in the form that the GPU reads.

mod area;
mod finish;
mod push;

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Affine2, Vec2};

pub(crate) use self::area::Output;
pub(crate) use self::finish::CHUNK_UNITS;
pub(super) use self::push::Geometry;
use super::cull::Culler;
use super::filter::Filter;
use super::group::{Nesting, SharedGroups};
use super::path::tessellation::{Entry, Tessellation, Tessellator};
use super::record::Address;
use super::regroup::Regrouper;
use super::resident::Resident;
use super::runs::{DrawState, Merger, Source};
use super::sort::{Sort, Sorter};
use super::stream::RecordStream;
use super::style::StyleRecord;
use super::text::SizeHistory;
use crate::atlas::{Atlas, TargetFormat};
use crate::geom::{Camera, Rect, Screen};
use crate::id::TargetId;
use crate::reload::Replacements;

/// A sprite within this many pixels of the view is drawn, since snapping and anti-aliasing may bring it in.
const CULL_BORDER: f32 = 2.0;

static BATCHES_BEGUN: AtomicU64 = AtomicU64::new(0);

/// The number of batches that the process has begun to fill. It is a clock for caches that belong to no batch.
pub(super) fn batches_begun() -> u64 {
    BATCHES_BEGUN.load(Ordering::Relaxed)
}

/// A render target whose alpha says where a view draws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mask {
    pub target: TargetId,
    pub shows_inside: bool,
    /// For a group's picture: from the screen's pixels to the target's. Any other mask is stretched over the screen.
    pub shift: Option<Vec2>,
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
        self.sorter.is_in_group = nesting.is_some();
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
}
