//! Collects a map's tiles and layers, whichever editor saved it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use glam::{IVec2, UVec2};
use image::{RgbaImage, imageops};

use crate::error::{Cause, Error, ErrorKind, Result};
use crate::formats::files::InputFile;
use crate::formats::read::aseprite;
use crate::formats::read::images::still;
use crate::formats::read::job::{Job, decoded_bytes};
use crate::formats::read::layers::{self, Nested};
use crate::formats::read::options::Import;
use crate::map::{Layer, Map, MapGrid, Tile, TileLayer};
use crate::sheet::{Frame, LazySheet, Sheet};

/// What a tile takes besides its pixels, with its mipmap levels in an atlas.
const TILE_OVERHEAD_BYTES: u64 = 1024;

pub(super) struct MapBuilder<'a> {
    pub job: &'a mut Job,
    pub file: &'a InputFile,
    pub map: Map,
    frames: Vec<Frame>,
    /// One for each layer.
    nodes: Vec<Node>,
    images: HashMap<PathBuf, Rc<RgbaImage>>,
    first_missing: Option<Error>,
}

struct Node {
    name: String,
    parent: Option<usize>,
    visible: bool,
}

impl Nested for Node {
    fn name(&self) -> &str {
        &self.name
    }

    fn parent(&self) -> Option<usize> {
        self.parent
    }

    fn is_visible(&self) -> bool {
        self.visible
    }
}

impl<'a> MapBuilder<'a> {
    pub fn new(job: &'a mut Job, file: &'a InputFile) -> Self {
        let (map, frames, nodes, images, first_missing) = Default::default();
        Self { job, file, map, frames, nodes, images, first_missing }
    }

    /// Reads a file that `from` names. If it is missing or corrupt, that is a warning.
    pub fn referred<T>(
        &mut self,
        from: &InputFile,
        name: &str,
        read: impl FnOnce(&mut Self, &InputFile) -> Result<T>,
    ) -> Result<Option<T>> {
        let Job { locator, warnings, .. } = &mut *self.job;
        let missing = || from.error(Cause::not_found(format!("{name:?} is missing")));
        match locator.named(from, name, warnings)?.ok_or_else(missing).and_then(|file| read(self, &file)) {
            Err(error) if error.kind().is_forgivable() || error.kind() == ErrorKind::NotFound => {
                self.first_missing.get_or_insert(error.duplicate());
                self.job.warnings.lose(error, "what is in it is left out");
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// A picture that `from` names, or the first frame of an Aseprite file.
    pub fn image(&mut self, from: &InputFile, name: &str) -> Result<Option<Rc<RgbaImage>>> {
        self.referred(from, name, |Self { job, images, .. }, file| {
            if let Some(known) = images.get(&file.path) {
                return Ok(Rc::clone(known));
            }
            let mut reserve = |size: UVec2| job.reserve(decoded_bytes(size)).map_err(|cause| file.error(cause));
            let image = if aseprite::recognise(&file.head(8)?) {
                // The options for layers are the map's, and not this file's.
                let own = &mut Job::new(&Import::default(), crate::formats::files::Store::Disk);
                let first = aseprite::read(own, file)?.frames.swap_remove(0).image;
                reserve(first.dimensions().into()).and_then(|()| first.decode())?
            } else {
                reserve(still::read_header(file)?.size).and_then(|()| still::read(file))?
            };
            Ok(Rc::clone(images.entry(file.path.clone()).or_insert(Rc::new(image))))
        })
    }

    /// Adds a tile that shows a part of `image`, with `key` made transparent. It returns the tile's index.
    pub fn add_tile(
        &mut self,
        (tileset, id): (&Arc<str>, u32),
        image: &RgbaImage,
        [corner, size]: [UVec2; 2],
        key: Option<[u8; 3]>,
    ) -> Result<usize> {
        if size.min_element() == 0 || corner.saturating_add(size).cmpgt(image.dimensions().into()).any() {
            return Err(self.corrupt(format!("the tile {id} of {tileset:?} is not within its picture")));
        }
        let reserved =
            self.job.reserve_frames(1, size).and_then(|()| self.job.reserve(decoded_bytes(size) + TILE_OVERHEAD_BYTES));
        reserved.map_err(|cause| self.file.error(cause))?;
        let mut part = imageops::crop_imm(image, corner.x, corner.y, size.x, size.y).to_image();
        part.pixels_mut().filter(|pixel| key.is_some_and(|key| pixel.0[..3] == key)).for_each(|pixel| pixel.0 = [0; 4]);
        self.frames.push(Frame::new(format!("{tileset:.256} {id}"), part));
        self.map.tiles.push(Tile { tileset: Arc::clone(tileset), id, ..Tile::new(size.as_vec2()) });
        Ok(self.frames.len() - 1)
    }

    /// An empty tile layer. Its size is checked before any memory is taken.
    pub fn tile_layer(&mut self, grid: MapGrid, first: IVec2, size: UVec2) -> Result<TileLayer> {
        let count = TileLayer::check(grid, first, size).map_err(|cause| self.file.error(Cause::past_limit(cause)))?;
        // Two bytes a cell, and four while they are decoded.
        self.job.reserve(6 * count as u64).map_err(|cause| self.file.error(cause))?;
        TileLayer::new(grid, first, size)
    }

    /// Adds a layer, with its own name and visibility, and returns its index.
    pub fn add_layer(&mut self, layer: Layer, parent: Option<usize>) -> usize {
        self.nodes.push(Node { name: layer.name.clone(), parent, visible: layer.visible });
        self.map.layers.push(layer);
        self.nodes.len() - 1
    }

    pub fn warn(&mut self, message: impl std::fmt::Display) {
        self.job.warn(self.file, message);
    }

    pub fn corrupt(&self, message: impl std::fmt::Display) -> Error {
        self.file.error(Cause::corrupt(message))
    }

    pub fn finish(self, format: &'static str) -> Result<LazySheet> {
        let Self { job, file, mut map, mut frames, nodes, first_missing, .. } = self;
        if frames.is_empty() {
            first_missing.map_or(Ok(()), Err)?;
            frames.push(Frame::new("", RgbaImage::new(1, 1)));
        }
        let (paths, shown) =
            (layers::paths(&nodes), layers::visibility(&nodes, &job.import).map_err(|cause| file.error(cause))?);
        for ((layer, path), is_shown) in map.layers.iter_mut().zip(&paths).zip(&shown) {
            (layer.name, layer.visible) = (path.clone(), *is_shown);
        }
        let mut sheet = Sheet::new(frames)?.with_mipmaps();
        (sheet.map, sheet.format, sheet.layers, sheet.layer_visibility) = (Some(Arc::new(map)), format, paths, shown);
        Ok(sheet.into())
    }
}
