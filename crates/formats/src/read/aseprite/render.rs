//! Composites a frame's cels into an image, which covers only the cels' bounding box.

use std::collections::HashMap;
use std::path::Path;

use glam::{IVec2, UVec2};
use image::RgbaImage;

use super::blend::{BlendMode, blend_row, multiply};
use super::cels::Cels;
use super::document::{Cel, Document, PixelData};
use crate::error::{Error, Result};
use crate::files::InputFile;
use crate::read::cache::Cache;
use crate::read::job::{Job, decoded_bytes};
use crate::read::layers::self_and_ancestors;
use crate::sheet::{FrameSource, Overhead, Trimmed};

/// Smaller backdrops are composited again, since that costs less than keeping them.
const MIN_CACHED_BYTES: u64 = 4096;

pub(super) struct Renderer {
    pub document: Document,
    pub cels: Cels,
    pub layers: LayerChoice,
    /// The bottom layers that a frame shares with its neighbour, composited. The key is the palette index and the cels.
    backdrops: Cache<(usize, Vec<CelKey>), Canvas>,
    overhead: Overhead,
}

/// Both have a value for each layer.
pub(super) struct LayerChoice {
    /// Whether it is in the sheet's own frames.
    pub shown: Vec<bool>,
    /// Whether it is a part.
    pub parts: Vec<bool>,
}

/// All that decides how a cel is drawn, apart from its place in the order.
type CelKey = (PixelData, IVec2, u8);

/// A layer's cel, or the cels of a group that is composited by itself.
struct Member<'a> {
    layer: usize,
    cels: Vec<&'a Cel>,
}

impl Member<'_> {
    fn keys(&self) -> impl Iterator<Item = CelKey> {
        self.cels.iter().map(|cel| (cel.data, cel.corner, cel.opacity))
    }
}

/// A rectangle of the document's canvas.
struct Canvas {
    corner: UVec2,
    image: RgbaImage,
    /// The error of the first cel that could not be drawn.
    fault: Option<Error>,
    has_cels: bool,
}

impl Canvas {
    fn row(&mut self, start: UVec2, length: usize) -> &mut [[u8; 4]] {
        let at = start - self.corner;
        let width = self.image.width() as usize;
        &mut self.image.as_chunks_mut().0[at.y as usize * width + at.x as usize..][..length]
    }

    fn draw(&mut self, other: &Self, mut mix: impl FnMut(&mut [[u8; 4]], &[[u8; 4]])) {
        for (y, row) in (0..).zip(other.image.as_chunks().0.chunks(other.image.width().max(1) as usize)) {
            mix(self.row(other.corner + UVec2::Y * y, row.len()), row);
        }
        self.has_cels |= other.has_cels;
        if self.fault.is_none() {
            self.fault = other.fault.as_ref().map(Error::duplicate);
        }
    }
}

impl FrameSource for Renderer {
    /// The first pictures are the sheet's own frames. Those of each layer follow.
    fn decode(&self, picture: usize) -> Result<Trimmed<'_>> {
        let frame = picture % self.document.frames.len();
        let part = (picture / self.document.frames.len()).checked_sub(1);
        let members = self.root_members(frame, part);
        let mut canvas = self.blank(&members);
        let (backdrop, rest) = members.split_at(self.shared_with_neighbour(frame, part, &members));
        let bytes = self.bounds(backdrop).map_or(0, |(min, max)| decoded_bytes(max - min));
        if bytes < MIN_CACHED_BYTES {
            self.composite(&mut canvas, frame, backdrop);
        } else {
            let key = (self.document.frames[frame].palette, backdrop.iter().flat_map(Member::keys).collect::<Vec<_>>());
            let bytes = bytes + size_of_val(&*key.1) as u64 * 2;
            let backdrop = self.backdrops.get(key, bytes, || Ok(self.composited(frame, backdrop)))?;
            canvas.draw(&backdrop, <[_]>::copy_from_slice);
        }
        self.composite(&mut canvas, frame, rest);
        let damage = match canvas.fault.map(|error| error.prefixed(format!("frame {frame}: "))) {
            Some(error) if canvas.has_cels => Some(error.message().to_owned()),
            Some(error) => return Err(error),
            None => None,
        };
        Ok(Trimmed { damage, ..Trimmed::new(canvas.corner, canvas.image) })
    }

    fn overhead(&self) -> Overhead {
        self.overhead
    }

    fn path(&self) -> &Path {
        &self.cels.path
    }
}

impl Renderer {
    pub fn new(
        job: &mut Job,
        file: &InputFile,
        bytes: Vec<u8>,
        document: Document,
        choice: LayerChoice,
    ) -> Result<Self> {
        let used: Vec<bool> = choice.shown.iter().zip(&choice.parts).map(|(shown, part)| *shown || *part).collect();
        let cels = Cels::new(job, file, bytes, &document, &used).map_err(|cause| file.error(cause))?;
        let layers = &document.layers;
        let canvas = decoded_bytes(document.size);
        let budget = job.cache_budget() / 2;
        let mut overhead = cels.overhead;
        if document.isolates_groups {
            // Each level of groups has a canvas of its own.
            let depth = (0..layers.len()).map(|layer| self_and_ancestors(layers, layer).count()).max().unwrap_or(1);
            overhead.each_thread += (depth as u64 - 1) * canvas;
        }
        // Only linked cels make a backdrop.
        if cels.has_links() {
            overhead.cache += budget.min(canvas * document.frames.len() as u64).max(canvas);
        }
        job.check_decoding(document.size, overhead).map_err(|cause| file.error(cause))?;
        Ok(Self { document, cels, layers: choice, backdrops: Cache::new(budget), overhead })
    }

    pub fn picture_of_part(&self, layer: usize, frame: usize) -> usize {
        (layer + 1) * self.document.frames.len() + frame
    }

    fn root_members(&self, frame: usize, part: Option<usize>) -> Vec<Member<'_>> {
        let cels = self.document.frames[frame].cels.iter();
        self.members(None, cels.filter(|cel| self.is_drawn(cel.layer, part) && self.opacity(cel) > 0))
    }

    /// Whether a layer is in the picture of a part, or else of the whole. A group has only its visible members.
    fn is_drawn(&self, layer: usize, part: Option<usize>) -> bool {
        let Some(part) = part else { return self.layers.shown[layer] };
        let layers = &self.document.layers;
        let decisive = self_and_ancestors(layers, layer).find(|&at| at == part || !layers[at].visible);
        self.layers.parts[layer] && decisive == Some(part)
    }

    /// Sorts cels that are all within `group` into its members, from back to front.
    fn members<'a>(&self, group: Option<usize>, cels: impl Iterator<Item = &'a Cel>) -> Vec<Member<'a>> {
        let Document { layers, isolates_groups, .. } = &self.document;
        let mut members = Vec::<Member<'a>>::new();
        let mut positions = HashMap::new();
        for cel in cels {
            let child =
                self_and_ancestors(layers, cel.layer).find(|&at| *isolates_groups && layers[at].parent == group);
            let layer = child.unwrap_or(cel.layer);
            let position = *positions.entry(layer).or_insert(members.len());
            if position == members.len() {
                members.push(Member { layer, cels: Vec::new() });
            }
            members[position].cels.push(cel);
        }
        members.sort_by_key(|Member { layer: index, cels }| {
            let layer = &layers[*index];
            // A z-index moves a cel only among its siblings if groups are composited by themselves.
            let position = if *isolates_groups { layer.position } else { *index };
            let z_index = if layer.is_group { 0 } else { cels[0].z_index };
            // The background stays at the back, whatever the z-indices are.
            (!layer.is_background, position as i64 + i64::from(z_index), z_index)
        });
        members
    }

    /// How many members at the back are the same in the frame before or after. A group's key does not include its draw
    /// order, so counting stops at a group that has z-indices.
    fn shared_with_neighbour(&self, frame: usize, part: Option<usize>, members: &[Member<'_>]) -> usize {
        let neighbours = [frame.checked_sub(1), Some(frame + 1).filter(|next| *next < self.document.frames.len())];
        let is_same = |(one, other): &(&Member<'_>, Member<'_>)| {
            one.keys().eq(other.keys()) && (one.cels.len() == 1 || one.cels.iter().all(|cel| cel.z_index == 0))
        };
        let shared = |neighbour| members.iter().zip(self.root_members(neighbour, part)).take_while(is_same).count();
        neighbours.into_iter().flatten().map(shared).max().unwrap_or(0)
    }

    fn bounds(&self, members: &[Member<'_>]) -> Option<(UVec2, UVec2)> {
        let each =
            members.iter().flat_map(|member| &member.cels).filter_map(|cel| self.cels.bounds(&self.document, cel));
        each.reduce(|(min, max), (other_min, other_max)| (min.min(other_min), max.max(other_max)))
    }

    fn blank(&self, members: &[Member<'_>]) -> Canvas {
        let (min, max) = self.bounds(members).unwrap_or_default();
        Canvas { corner: min, image: RgbaImage::new(max.x - min.x, max.y - min.y), fault: None, has_cels: false }
    }

    fn composited(&self, frame: usize, members: &[Member<'_>]) -> Canvas {
        let mut canvas = self.blank(members);
        self.composite(&mut canvas, frame, members);
        canvas
    }

    fn composite(&self, canvas: &mut Canvas, frame: usize, members: &[Member<'_>]) {
        for Member { layer: index, cels } in members {
            let layer = &self.document.layers[*index];
            let mode = self.effective_mode(layer.mode);
            if layer.is_group {
                let inner = self.composited(frame, &self.members(Some(*index), cels.iter().copied()));
                canvas.draw(&inner, |dst, src| blend_row(mode, dst, src, layer.opacity));
                continue;
            }
            for cel in cels {
                let opacity = self.opacity(cel);
                let blend = |start, row: &[[u8; 4]]| blend_row(mode, canvas.row(start, row.len()), row, opacity);
                match self.cels.visit_rows(&self.document, frame, cel, blend) {
                    Ok(()) => canvas.has_cels = true,
                    Err(error) => {
                        canvas.fault.get_or_insert(error);
                    }
                }
            }
        }
    }

    fn opacity(&self, cel: &Cel) -> u8 {
        multiply(cel.opacity.into(), self.document.layers[cel.layer].opacity.into()) as u8
    }

    /// Greys have no hue, and Aseprite treats the modes that need one as normal.
    fn effective_mode(&self, mode: BlendMode) -> BlendMode {
        let needs_color =
            matches!(mode, BlendMode::Hue | BlendMode::Saturation | BlendMode::Color | BlendMode::Luminosity);
        if needs_color && self.document.bytes_per_pixel == 2 { BlendMode::Normal } else { mode }
    }
}
