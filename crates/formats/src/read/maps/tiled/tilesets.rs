//! Tiled's tilesets.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use glam::{UVec2, Vec2, uvec2, vec2};
use image::RgbaImage;

use super::ids::{GlobalIds, Tileset};
use super::objects::{self, Template};
use super::properties::{self, Classes};
use super::{grid, tree};
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::geom::Color;
use crate::map::{self, MapGrid, Object, Orientation, Property};
use crate::read::maps::builder::{Cut, MapBuilder};
use crate::read::maps::values::{self, text, vector};
use crate::read::text::Value;

const ALIGNMENTS: [&str; 9] =
    ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];

/// Reads each external tileset once.
pub(super) struct Tilesets<'a> {
    grid: MapGrid,
    classes: &'a Classes,
    known: HashMap<PathBuf, Rc<Tileset>>,
}

impl<'a> Tilesets<'a> {
    pub fn new(grid: MapGrid, classes: &'a Classes) -> Self {
        Self { grid, classes, known: HashMap::new() }
    }

    /// Reads the tilesets that the current file embeds or refers to.
    pub fn read<'v>(
        &mut self,
        builder: &mut MapBuilder<'_>,
        entries: impl IntoIterator<Item = &'v Value>,
    ) -> Result<GlobalIds> {
        let mut tilesets = Vec::new();
        for entry in entries {
            let tileset = match entry.optional("source") {
                Some(name) => builder.referred(name, |builder| self.read_external(builder))?,
                None => {
                    let embedded = self.read_one(builder, entry);
                    builder.job.forgive(embedded)?.map(Rc::new)
                }
            };
            tilesets.push((entry.optional("firstgid").unwrap_or(1), tileset.unwrap_or_default()));
        }
        Ok(GlobalIds::new(tilesets, self.grid.orientation))
    }

    fn read_external(&mut self, builder: &mut MapBuilder<'_>) -> Result<Rc<Tileset>> {
        let key = builder.file_key();
        if !self.known.contains_key(&key) {
            let tree = tree::parse(builder)?;
            let tileset = self.read_one(builder, &tree)?;
            self.known.insert(key.clone(), Rc::new(tileset));
            builder.warn_of_mistyped(&tree);
        }
        Ok(Rc::clone(&self.known[&key]))
    }

    fn read_one(&self, builder: &mut MapBuilder<'_>, entry: &Value) -> Result<Tileset> {
        let name = Arc::<str>::from(text(entry, "name"));
        let first = builder.map.tiles.len();
        let mut reader = Reader { builder, classes: self.classes, entry, name, tileset: Tileset::default() };
        reader.cut_picture()?;
        reader.read_tiles()?;
        let Reader { name, mut tileset, .. } = reader;

        let offset = entry.get("tileoffset").map_or(Vec2::ZERO, |offset| vector(offset, ["x", "y"], 0.0));
        let fills_cell = text(entry, "tilerendersize") == "grid";
        let keeps_aspect = text(entry, "fillmode") == "preserve-aspect-fit";
        for tile in &mut builder.map.tiles[first..] {
            let picture_size = tile.size;
            tile.sizes_its_animation = true;
            tile.aspect = keeps_aspect.then_some(picture_size);
            tile.size = if fills_cell { self.grid.cell_size } else { picture_size };
            tile.offset = offset * tile.size_in(tile.size) / picture_size;
        }
        let alignment = ALIGNMENTS.iter().position(|known| entry.optional("objectalignment") == Some(*known));
        tileset.pivot = alignment.map(|at| vec2((at % 3) as f32, (at / 3) as f32) / 2.0);
        let (class, properties) = self.classes.read(builder, entry, "tileset")?;
        builder.map.tilesets.push(map::Tileset { name, class, properties });
        Ok(tileset)
    }
}

pub(super) fn color_key(entry: &Value) -> Option<[u8; 3]> {
    entry.optional("transparentcolor").map(|Color { r, g, b, .. }| [r, g, b])
}

/// The picture that a tileset, a tile or an image layer names or embeds.
pub(super) fn picture(builder: &mut MapBuilder<'_>, entry: &Value) -> Result<Option<Rc<RgbaImage>>> {
    if let Some(name) = entry.optional::<&str>("image").filter(|name| !name.is_empty()) {
        return builder.picture(name);
    }
    let Some(data) = entry.optional::<&str>("imagedata") else { return Ok(None) };
    let bytes = STANDARD_PAD_INDIFFERENT.decode(data.split_whitespace().collect::<String>());
    let bytes = bytes.map_err(|error| Cause::corrupt(format!("a picture in it cannot be decoded: {error}")));
    let Some(bytes) = builder.forgive(bytes)? else { return Ok(None) };
    let embedded = InputFile::in_memory(&format!("{} (a picture in it)", builder.file.path.display()), &bytes);
    let picture = builder.within(embedded, MapBuilder::decode_picture);
    Ok(builder.job.forgive(picture)?.map(Rc::new))
}

/// Reads the tiles of one tileset.
struct Reader<'a, 'b> {
    builder: &'a mut MapBuilder<'b>,
    classes: &'a Classes,
    entry: &'a Value,
    name: Arc<str>,
    tileset: Tileset,
}

impl Reader<'_, '_> {
    /// Adds the tiles of a tileset that is one picture.
    fn cut_picture(&mut self) -> Result<()> {
        let Some(picture) = picture(self.builder, self.entry)? else { return Ok(()) };
        let size = vector(self.entry, ["tilewidth", "tileheight"], 0.0).as_uvec2();
        if size.min_element() == 0 {
            return Err(self.builder.corrupt(format!("the tileset {:?} has no tile size", self.name)));
        }
        let margin = UVec2::splat(self.entry.optional("margin").unwrap_or(0));
        let spacing = UVec2::splat(self.entry.optional("spacing").unwrap_or(0));
        let step = size.saturating_add(spacing);
        let count_in = |picture: UVec2| picture.saturating_sub(margin).saturating_add(spacing) / step;
        let count = count_in(picture.dimensions().into());

        // Ids count the columns that the picture had when the tileset was saved.
        let by_width = self.entry.hint("imagewidth").map(|width| count_in(uvec2(width, 0)).x);
        let stated = self.entry.optional::<u32>("columns").filter(|columns| *columns > 0);
        let columns = by_width.filter(|columns| *columns > 0).or(stated).unwrap_or(count.x);
        if columns > count.x || (columns != count.x && stated.is_some()) {
            let name = &self.name;
            self.builder.warn(format!("the tileset {name:?} has {columns} columns, but its picture has {}", count.x));
        }
        let key = color_key(self.entry);
        let first = self.builder.map.tiles.len();
        for y in 0..count.y {
            for x in 0..count.x.min(columns) {
                let id = y.saturating_mul(columns).saturating_add(x);
                let cut = Cut { picture: &picture, corner: margin + uvec2(x, y) * step, size, key };
                self.tileset.tiles.insert(id, self.builder.add_tile(&self.name, id, cut)?);
            }
        }
        self.builder.map.arrange_tiles(first, count.x.min(columns) as usize);
        Ok(())
    }

    /// Reads the entries for single tiles.
    fn read_tiles(&mut self) -> Result<()> {
        let listed = self.entry.hint::<&[Value]>("tiles").unwrap_or_default();
        let mut entries: Vec<_> = listed.iter().filter_map(|tile| Some((tile.optional("id")?, tile))).collect();
        entries.extend(by_id(self.entry, "tiles"));
        for &(id, entry) in &entries {
            self.add_own_picture(id, entry)?;
        }
        for (id, entry) in entries {
            self.describe(id, entry)?;
        }
        for (id, properties) in by_id(self.entry, "tileproperties") {
            let Some(&index) = self.tileset.tiles.get(&id) else { continue };
            let Property::Class(own) = values::untyped(properties) else { continue };
            self.builder.map.tiles[index].properties.0.extend_from_slice(&own.0);
            self.tileset.own_properties.insert(index, own);
        }
        Ok(())
    }

    /// Adds a tile of a collection.
    fn add_own_picture(&mut self, id: u32, entry: &Value) -> Result<()> {
        let Some(picture) = picture(self.builder, entry)? else { return Ok(()) };
        let width = entry.optional("width").unwrap_or(picture.width());
        let height = entry.optional("height").unwrap_or(picture.height());
        let corner = vector(entry, ["x", "y"], 0.0).as_uvec2();
        let cut = Cut { picture: &picture, corner, size: uvec2(width, height), key: color_key(entry) };
        let added = self.builder.add_tile(&self.name, id, cut);
        if let Some(index) = self.builder.job.forgive(added)? {
            self.tileset.tiles.insert(id, index);
        }
        Ok(())
    }

    fn describe(&mut self, id: u32, entry: &Value) -> Result<()> {
        let Some(&index) = self.tileset.tiles.get(&id) else { return Ok(()) };
        let animation = self.animation(id, entry);
        let collision = self.collision(id, entry, self.builder.picture_size(index).as_vec2())?;
        let class = properties::class_or_type(entry).unwrap_or_default();
        let own = self.classes.own(self.builder, entry)?;
        let properties = self.classes.resolve(self.builder, &class, &["tile"], &[&own])?;
        self.tileset.own_properties.insert(index, own);
        let tile = &mut self.builder.map.tiles[index];
        tile.animation = animation;
        tile.collision = collision;
        tile.class = class;
        tile.properties = properties;
        Ok(())
    }

    fn animation(&mut self, id: u32, entry: &Value) -> Vec<(usize, Duration)> {
        let mut animation = Vec::new();
        for frame in entry.list("animation") {
            match self.frame(frame) {
                // Tiled stays forever on a frame of zero duration, which is how an animation is made to play once.
                Ok((tile, Duration::ZERO)) => {
                    animation.push((tile, Duration::MAX));
                    break;
                }
                Ok(frame) => animation.push(frame),
                Err(cause) => self.warn_of_tile(id, &format!("a frame of its animation is left out, since {cause}")),
            }
        }
        animation
    }

    fn frame(&self, frame: &Value) -> Result<(usize, Duration), Cause> {
        let id = frame.required::<u32>("tileid")?;
        let tile = self.tileset.tiles.get(&id).ok_or_else(|| Cause::corrupt(format!("there is no tile {id}")))?;
        Ok((*tile, frame.required("duration")?))
    }

    fn collision(&mut self, id: u32, entry: &Value, picture_size: Vec2) -> Result<Vec<Object>> {
        let Some(group) = entry.get("objectgroup") else { return Ok(Vec::new()) };
        let grid = self.collision_grid(picture_size);
        let mut shapes = Vec::new();
        for shape in group.list("objects") {
            if shape.get("template").is_some() {
                self.warn_of_tile(id, "the template of one of its collision shapes is left out");
            }
            let shape = objects::read(self.builder, self.classes, shape, &Template::default(), None)?;
            shapes.push(grid::place(grid, shape));
        }
        Ok(shapes)
    }

    /// An isometric tileset measures its shapes along the axes of one cell, at the bottom of the tile's picture.
    fn collision_grid(&self, picture_size: Vec2) -> MapGrid {
        let grid = self.entry.get("grid").unwrap_or(&Value::Null);
        let cell_size = vector(grid, ["width", "height"], 0.0);
        if text(grid, "orientation") != "isometric" || cell_size.min_element() <= 0.0 {
            return MapGrid::new(Orientation::Orthogonal, picture_size);
        }
        MapGrid { origin: Vec2::Y * (picture_size.y - cell_size.y), ..MapGrid::new(Orientation::Isometric, cell_size) }
    }

    fn warn_of_tile(&mut self, id: u32, message: &str) {
        self.builder.warn(format!("the tile {id} of the tileset {:?}: {message}", self.name));
    }
}

/// Before Tiled 1.2, its JSON kept per-tile data in objects keyed by tile id.
fn by_id<'a>(tileset: &'a Value, key: &str) -> impl Iterator<Item = (u32, &'a Value)> + use<'a> {
    let members = tileset.get(key).map_or(&[][..], Value::members);
    members.iter().filter_map(|member| Some((member.key.parse().ok()?, &member.value)))
}
