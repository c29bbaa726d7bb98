//! Aseprite's own files, composited as the editor shows them.

mod blend;
mod bytes;
mod layers;
mod parse;
mod render;

use std::time::Duration;

use glam::{IVec2, UVec2};

use self::blend::Mode;
use self::render::Renderer;
use super::draft::{Draft, Slice, Tag};
use super::file::File;
use super::job::Job;
use super::names::split_extension;
use super::parallel::on_all_cores;
use crate::error::Result;
use crate::sheet::{Frame, MAX_BYTES, Sheet};

/// A file whose structure has been read, and none of its pixels.
struct Document<'a> {
    size: UVec2,
    /// 4 for RGBA, 2 for grey and alpha, 1 for an index.
    pixel_bytes: usize,
    /// The index that is clear on all layers but the background.
    clear_index: u8,
    /// Whether a group is composited alone, and then blended with its own mode and opacity.
    isolates_groups: bool,
    layers: Vec<Layer>,
    frames: Vec<Moment<'a>>,
    /// The first, and one more for each frame that changes it.
    palettes: Vec<[[u8; 4]; 256]>,
    tilesets: Vec<Tileset<'a>>,
    tags: Vec<Tag>,
    slices: Vec<Slice>,
    warnings: Vec<String>,
}

struct Layer {
    name: String,
    /// The group that it is in, which comes before it.
    parent: Option<usize>,
    is_group: bool,
    visible: bool,
    is_background: bool,
    /// A picture to trace over, which Aseprite never exports.
    is_reference: bool,
    mode: Mode,
    opacity: u8,
    tileset: Option<u32>,
}

/// All that one frame has.
struct Moment<'a> {
    duration: Duration,
    palette: usize,
    /// In the order of their layers.
    cels: Vec<Cel<'a>>,
}

#[derive(Clone, Copy)]
struct Cel<'a> {
    layer: usize,
    corner: IVec2,
    opacity: u8,
    z_index: i16,
    /// In pixels or, for a tilemap, in tiles.
    size: UVec2,
    tiles: Option<TileBits>,
    data: Data<'a>,
    user_text: &'a [u8],
}

#[derive(Clone, Copy)]
enum Data<'a> {
    Raw(&'a [u8]),
    Zlib(&'a [u8]),
}

/// How an entry of a tilemap is laid out.
#[derive(Clone, Copy)]
struct TileBits {
    bytes: usize,
    id: u32,
    flip_x: u32,
    flip_y: u32,
    flip_diagonal: u32,
}

struct Tileset<'a> {
    id: u32,
    tile: UVec2,
    count: u32,
    /// The tiles one below another, unless they are in another file.
    data: Option<Data<'a>>,
}

pub(super) fn read(job: &mut Job<'_>, file: &File<'_>) -> Result<Sheet> {
    let bytes = file.bytes(job.import.max_bytes.max(MAX_BYTES))?;
    let blame = |cause| file.error(cause);
    let mut document = parse::parse(&bytes).map_err(blame)?;
    document.warnings.iter().for_each(|warning| job.warn(file, warning));
    let shown = layers::choose(&document.layers, job.import).map_err(blame)?;
    job.reserve_frames(document.frames.len(), document.size).map_err(blame)?;
    // A linked cel repeats its text at no cost to the file.
    let cels = document.frames.iter().flat_map(|moment| &moment.cels);
    job.reserve(cels.map(|cel| cel.user_text.len() as u64).sum()).map_err(blame)?;
    let renderer = Renderer::new(job, &document, shown).map_err(blame)?;

    let name = file.name();
    let indices: Vec<usize> = (0..document.frames.len()).collect();
    let frames = on_all_cores(&indices, &job.import.progress, |&index| {
        let image = renderer.render(index).map_err(|cause| file.error(format!("frame {index}: {cause}")))?;
        Ok(Frame::new(format!("{} {index}", split_extension(&name).0), image))
    })?;
    let mut draft = Draft::new("aseprite", frames);
    for (index, moment) in document.frames.iter().enumerate() {
        draft.durations[index] = moment.duration;
        // Those of hidden layers count too, since that is where people keep their events.
        for cel in moment.cels.iter().filter(|cel| !cel.user_text.is_empty()) {
            draft.markers.entry(index).or_default().push(String::from_utf8_lossy(cel.user_text).into_owned());
        }
    }
    draft.tags = std::mem::take(&mut document.tags);
    draft.add_slices(job, std::mem::take(&mut document.slices)).map_err(blame)?;
    let mut sheet = draft.finish(job, file)?;
    sheet.layers = layers::paths(&document.layers);
    Ok(sheet)
}
