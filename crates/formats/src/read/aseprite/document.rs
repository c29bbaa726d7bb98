//! The structure of an Aseprite file. Its pixels stay compressed, and are ranges of the file's bytes.

use std::time::Duration;

use glam::{IVec2, UVec2};

use super::blend::BlendMode;
use crate::error::Cause;
use crate::read::builder::{Slice, Tag};
use crate::read::layers::Nested;

/// A parsed file.
pub(super) struct Document {
    pub size: UVec2,
    /// 4 for RGBA, 2 for grey and alpha, 1 for an index.
    pub bytes_per_pixel: usize,
    /// The palette index that is transparent on every layer but the background.
    pub transparent_index: u8,
    /// Whether each group is composited separately, and then blended with its own mode and opacity.
    pub isolates_groups: bool,
    pub layers: Vec<Layer>,
    pub frames: Vec<FrameData>,
    /// The initial palette, and another for each frame that changes it.
    pub palettes: Vec<[[u8; 4]; 256]>,
    pub tilesets: Vec<Tileset>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    pub warnings: Vec<String>,
    /// The faults of chunks that were left out.
    pub lost_chunks: Vec<Cause>,
    /// What stopped the parser before the last frame.
    pub fault: Option<Cause>,
}

pub(super) struct Layer {
    pub name: String,
    /// The index of its group, which always comes before it.
    pub parent: Option<usize>,
    /// Its position among the members of its group.
    pub position: usize,
    pub is_group: bool,
    pub visible: bool,
    pub is_background: bool,
    /// A reference layer is for tracing over, and Aseprite never exports it.
    pub is_reference: bool,
    pub mode: BlendMode,
    pub opacity: u8,
    pub tileset: Option<u32>,
}

impl Nested for Layer {
    fn name(&self) -> &str {
        &self.name
    }

    fn parent(&self) -> Option<usize> {
        self.parent
    }

    fn is_visible(&self) -> bool {
        self.visible
    }

    fn is_reference(&self) -> bool {
        self.is_reference
    }
}

/// One frame of the timeline.
pub(super) struct FrameData {
    pub duration: Duration,
    pub palette: usize,
    /// Sorted by layer.
    pub cels: Vec<Cel>,
}

#[derive(Clone, Copy)]
pub(super) struct Cel {
    pub layer: usize,
    pub corner: IVec2,
    pub opacity: u8,
    pub z_index: i16,
    /// In pixels or, for a tilemap, in tiles.
    pub size: UVec2,
    pub tiles: Option<TileFormat>,
    pub data: PixelData,
    pub user_text: Span,
}

/// A range of the file's bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Span {
    start: usize,
    pub length: usize,
}

impl Span {
    /// Where `part` is in `file`.
    pub fn of(part: &[u8], file: &[u8]) -> Self {
        Self { start: part.as_ptr().addr() - file.as_ptr().addr(), length: part.len() }
    }

    pub fn get(self, file: &[u8]) -> &[u8] {
        &file[self.start..][..self.length]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum PixelData {
    Raw(Span),
    Zlib(Span),
}

/// The size and the bit masks of a tilemap entry.
#[derive(Clone, Copy)]
pub(super) struct TileFormat {
    pub bytes: usize,
    pub id: u32,
    pub flip_x: u32,
    pub flip_y: u32,
    pub flip_diagonal: u32,
}

pub(super) struct Tileset {
    pub id: u32,
    pub tile: UVec2,
    pub count: u32,
    /// The tiles stacked vertically, or `None` if they are in an external file.
    pub data: Option<PixelData>,
}
