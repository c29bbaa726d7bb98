//! Collects a map's tiles and layers, whichever editor saved it.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Component, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glam::{IVec2, UVec2};
use image::RgbaImage;

use crate::error::{Cause, Error, ErrorKind, Result};
use crate::files::{InputFile, Store};
use crate::map::{Layer, Map, MapGrid, Tile, TileLayer};
use crate::read::detect::sniff::{Kind, is_aseprite};
use crate::read::images::still;
use crate::read::job::{Job, decoded_bytes};
use crate::read::layers::{self, Nested};
use crate::read::options::Import;
use crate::read::readers;
use crate::read::text::Value;
use crate::sheet::{Format, Frame, LazySheet, Sheet, SourceLayer};

/// What a tile takes besides its pixels, with its mipmap levels in an atlas.
const TILE_OVERHEAD_BYTES: u64 = 1024;
/// Two bytes a cell here, two for the GPU's copy, and two for uploading it.
const CELL_BYTES: u64 = 6;
/// The limit on data that a file states once and a map holds many times, such as a class's properties.
const MAX_REPEATED_BYTES: u64 = 512 << 20;

pub(super) struct MapBuilder<'a> {
    pub job: &'a mut Job,
    /// The map's own file.
    pub map_file: &'a InputFile,
    /// The file that is being read. Messages name it, and the names in it are relative to it.
    pub file: InputFile,
    pub map: Map,
    frames: Vec<Frame>,
    /// One for each layer.
    nodes: Vec<Node>,
    pictures: HashMap<PathBuf, Rc<RgbaImage>>,
    decodes_pictures: bool,
    repeated_bytes: u64,
    first_missing: Option<Error>,
}

/// The part of a picture that a tile shows.
#[derive(Clone, Copy)]
pub(super) struct Cut<'a> {
    pub picture: &'a RgbaImage,
    pub corner: UVec2,
    pub size: UVec2,
    /// The colour that becomes transparent.
    pub key: Option<[u8; 3]>,
}

impl<'a> Cut<'a> {
    pub fn whole(picture: &'a RgbaImage) -> Self {
        Self { picture, corner: UVec2::ZERO, size: picture.dimensions().into(), key: None }
    }

    fn pixels(self) -> Result<RgbaImage, Cause> {
        let row_bytes = 4 * self.size.x as usize;
        let mut bytes = Vec::new();
        if bytes.try_reserve_exact(row_bytes * self.size.y as usize).is_err() {
            return Err(Cause::past_limit("there is not enough memory for its tiles"));
        }
        let rows = self.picture.as_raw().chunks(4 * self.picture.width() as usize);
        for row in rows.skip(self.corner.y as usize).take(self.size.y as usize) {
            bytes.extend_from_slice(&row[4 * self.corner.x as usize..][..row_bytes]);
        }
        if let Some(key) = self.key {
            for pixel in bytes.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[..3] == key) {
                *pixel = [0; 4];
            }
        }
        Ok(RgbaImage::from_raw(self.size.x, self.size.y, bytes).expect("each row was copied"))
    }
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
        Self {
            job,
            map_file: file,
            file: file.clone(),
            map: Map::default(),
            frames: Vec::new(),
            nodes: Vec::new(),
            pictures: HashMap::new(),
            decodes_pictures: true,
            repeated_bytes: 0,
            first_missing: None,
        }
    }

    /// Makes the builder locate pictures without decoding them. They then count as missing.
    pub fn without_pictures(self) -> Self {
        Self { decodes_pictures: false, ..self }
    }

    /// The file that the current one names.
    pub fn find(&mut self, name: &str) -> Result<InputFile> {
        let found = self.job.locator.named(&self.file, name, &mut self.job.warnings)?;
        found.ok_or_else(|| self.error(self.job.locator.missing(&self.file, name)))
    }

    /// Makes another file the current one while `read` runs.
    pub fn within<T>(&mut self, file: InputFile, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.file, file);
        let outcome = read(self);
        self.file = outer;
        outcome
    }

    /// Reads a file that the current one names. If it is missing or corrupt, that is a warning.
    pub fn referred<T>(&mut self, name: &str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let outcome = self.find(name).and_then(|file| self.within(file, read));
        if let Err(error) = &outcome {
            self.first_missing.get_or_insert_with(|| error.duplicate());
        }
        self.forgive_file(outcome)
    }

    /// Turns the failure to find or to parse a file into a warning.
    pub fn forgive_file<T>(&mut self, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(error) if error.kind().is_forgivable() || error.kind() == ErrorKind::NotFound => {
                self.job.warnings.lose(error, "what is in it is left out");
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// The current file's path with `a/../b` as `b`, since a template may reach it by a different path than the map
    /// does.
    pub fn file_key(&self) -> PathBuf {
        let mut key = PathBuf::new();
        for part in self.file.path.components().filter(|part| *part != Component::CurDir) {
            if part == Component::ParentDir && key.file_name().is_some() {
                key.pop();
            } else {
                key.push(part);
            }
        }
        key
    }

    /// A picture that the current file names, or the first frame of an Aseprite file.
    pub fn picture(&mut self, name: &str) -> Result<Option<Rc<RgbaImage>>> {
        let picture = self.referred(name, |builder| {
            let key = builder.file_key();
            if builder.decodes_pictures && !builder.pictures.contains_key(&key) {
                let picture = builder.decode_picture()?;
                builder.pictures.insert(key.clone(), Rc::new(picture));
            }
            Ok(builder.pictures.get(&key).cloned())
        })?;
        Ok(picture.flatten())
    }

    /// Decodes the current file.
    pub fn decode_picture(&mut self) -> Result<RgbaImage> {
        if is_aseprite(&self.file.head(8)?) {
            // The options for layers are the map's, and not this file's.
            let import = Import { max_bytes: self.job.import.max_bytes, ..Import::default() };
            let mut sheet = readers::read(&mut Job::new(&import, Store::Disk), &self.file, Kind::Aseprite)?;
            let first = sheet.frames.swap_remove(0).image;
            self.reserve(decoded_bytes(first.dimensions().into()))?;
            return first.decode();
        }
        self.reserve(decoded_bytes(still::read_header(&self.file)?.size))?;
        still::read(&self.file)
    }

    /// Adds a tile, and returns its index.
    pub fn add_tile(&mut self, tileset: &Arc<str>, id: u32, cut: Cut<'_>) -> Result<usize> {
        let end = cut.corner.saturating_add(cut.size);
        if cut.size.min_element() == 0 || end.cmpgt(cut.picture.dimensions().into()).any() {
            return Err(self.corrupt(format!("the tile {id} of {tileset:?} is not within its picture")));
        }
        self.job.reserve_frames(1, cut.size).map_err(|cause| self.error(cause))?;
        self.reserve(decoded_bytes(cut.size) + TILE_OVERHEAD_BYTES)?;
        self.reserve_copy(tileset.len()).map_err(|cause| self.error(cause))?;
        let pixels = cut.pixels().map_err(|cause| self.error(cause))?;
        self.frames.push(Frame::new(format!("{tileset} {id}"), pixels));
        self.map.tiles.push(Tile { tileset: Arc::clone(tileset), id, ..Tile::new(cut.size.as_vec2()) });
        Ok(self.frames.len() - 1)
    }

    /// The size of a tile's own picture.
    pub fn picture_size(&self, tile: usize) -> UVec2 {
        self.frames[tile].image.dimensions().into()
    }

    /// The number of cells in a block, if a layer may be that large.
    pub fn check_cells(&self, grid: MapGrid, first: IVec2, size: UVec2) -> Result<usize> {
        TileLayer::check(grid, first, size).map_err(|cause| self.error(Cause::past_limit(cause)))
    }

    /// An empty tile layer. Its size is checked before any memory is taken.
    pub fn tile_layer(&mut self, grid: MapGrid, first: IVec2, size: UVec2) -> Result<TileLayer> {
        self.reserve(CELL_BYTES * self.check_cells(grid, first, size)? as u64)?;
        TileLayer::new(grid, first, size).map_err(|cause| self.error(Cause::past_limit(cause)))
    }

    /// Adds a layer, with its own name and visibility, and returns its index.
    pub fn add_layer(&mut self, layer: Layer, parent: Option<usize>) -> usize {
        self.nodes.push(Node { name: layer.name.clone(), parent, visible: layer.visible });
        self.map.layers.push(layer);
        self.nodes.len() - 1
    }

    pub fn reserve(&mut self, bytes: u64) -> Result<()> {
        self.job.reserve(bytes).map_err(|cause| self.error(cause))
    }

    /// Reserves memory for a copy of data that the file states only once.
    pub fn reserve_copy(&mut self, bytes: usize) -> Result<(), Cause> {
        self.repeated_bytes += bytes as u64;
        if self.repeated_bytes > MAX_REPEATED_BYTES {
            let limit = MAX_REPEATED_BYTES >> 20;
            return Err(Cause::past_limit(format!(
                "what its parts inherit takes over {limit} MiB, which is the limit"
            )));
        }
        self.job.reserve(bytes as u64)
    }

    pub fn warn(&mut self, message: impl Display) {
        self.job.warn(&self.file, message);
    }

    /// Call it once the tree of the current file has been read.
    pub fn warn_of_mistyped(&mut self, tree: &Value) {
        self.job.warn_of_mistyped(&self.file, tree);
    }

    /// Leaves out one bad entry of the current file with a warning, and gives `None`.
    pub fn forgive<T>(&mut self, entry: Result<T, Cause>) -> Result<Option<T>> {
        let entry = entry.map_err(|cause| self.error(cause));
        self.job.forgive(entry)
    }

    pub fn error(&self, cause: Cause) -> Error {
        self.file.error(cause)
    }

    pub fn corrupt(&self, message: impl Display) -> Error {
        self.error(Cause::corrupt(message))
    }

    pub fn finish(self, format: Format) -> Result<LazySheet> {
        let Self { job, file, mut map, mut frames, nodes, first_missing, .. } = self;
        if frames.is_empty() {
            if let Some(error) = first_missing {
                return Err(error);
            }
            frames.push(Frame::new("", RgbaImage::new(1, 1)));
        }
        let paths = layers::paths(&nodes).map_err(|cause| file.error(cause))?;
        let shown = layers::visibility(&nodes, &job.import).map_err(|cause| file.error(cause))?;
        for ((layer, path), is_shown) in map.layers.iter_mut().zip(&paths).zip(&shown) {
            layer.name.clone_from(path);
            layer.visible = *is_shown;
        }
        let mut sheet = Sheet::new(frames)?.with_mipmaps();
        sheet.extras.map = Some(Arc::new(map));
        sheet.source.format = format;
        sheet.source.layers =
            paths.into_iter().zip(shown).map(|(name, is_shown)| SourceLayer { name, is_shown }).collect();
        Ok(sheet.into())
    }
}
