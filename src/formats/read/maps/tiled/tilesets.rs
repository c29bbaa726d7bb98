//! Tiled's tilesets, and the global ids by which a map or a template refers to their tiles.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use glam::{UVec2, Vec2, uvec2, vec2};

use super::{objects, properties, tree};
use crate::error::{Cause, Result};
use crate::formats::files::InputFile;
use crate::formats::read::maps::builder::MapBuilder;
use crate::formats::read::maps::values::{text, vector};
use crate::formats::read::text::Value;
use crate::geom::Color;
use crate::map::{MapGrid, Object, Orientation, PlacedTile, Properties};

/// The bits of a global id that are not flags.
const ID_MASK: u32 = (1 << 28) - 1;

#[derive(Default)]
pub(super) struct Tileset {
    /// Each tile's index in the map, by its id.
    tiles: HashMap<u32, usize>,
    /// The pivot of objects that show them, unless that is left to the orientation.
    pivot: Option<Vec2>,
}

/// The tilesets of one file, each with its first global id.
pub(super) struct GlobalIds {
    tilesets: Vec<(u32, Rc<Tileset>)>,
    orientation: Orientation,
}

/// Reads each external tileset once.
pub(super) struct Tilesets {
    pub grid: MapGrid,
    known: HashMap<PathBuf, Rc<Tileset>>,
}

impl GlobalIds {
    /// A tile, and the pivot of an object that shows it. An id that is not known is a warning.
    pub fn resolve(&self, builder: &mut MapBuilder<'_>, id: u32) -> Option<(PlacedTile, Vec2)> {
        let number = Some(id & ID_MASK).filter(|number| *number != 0)?;
        let owner =
            self.tilesets.partition_point(|(first, _)| *first <= number).checked_sub(1).map(|at| &self.tilesets[at]);
        let Some((tile, pivot)) =
            owner.and_then(|(first, tileset)| Some((*tileset.tiles.get(&(number - first))?, tileset.pivot)))
        else {
            // If the whole tileset is missing, that has been said.
            if owner.is_none_or(|(_, tileset)| !tileset.tiles.is_empty()) {
                builder.warn(format!("no tileset has the tile {number}; it is left out"));
            }
            return None;
        };
        let [flip_x, flip_y, diagonal, third] = [31, 30, 29, 28].map(|bit| id >> bit & 1 != 0);
        let is_hexagonal = matches!(self.orientation, Orientation::Hexagonal(..));
        let sixths = if is_hexagonal { u8::from(diagonal) + 2 * u8::from(third) } else { 0 };
        let usual_pivot = vec2(if self.orientation == Orientation::Isometric { 0.5 } else { 0.0 }, 1.0);
        Some((
            PlacedTile { flip_x, flip_y, transpose: diagonal && !is_hexagonal, sixths, ..tile.into() },
            pivot.unwrap_or(usual_pivot),
        ))
    }
}

impl Tilesets {
    pub fn new(grid: MapGrid) -> Self {
        Self { grid, known: HashMap::new() }
    }

    /// Reads the tilesets that `file` embeds or refers to.
    pub fn read<'a>(
        &mut self,
        builder: &mut MapBuilder<'_>,
        file: &InputFile,
        entries: impl IntoIterator<Item = &'a Value>,
    ) -> Result<GlobalIds> {
        let mut tilesets = Vec::new();
        for entry in entries {
            let tileset = match entry.optional("source") {
                Some(name) => builder.referred(file, name, |builder, own| self.read_external(builder, own))?,
                None => {
                    let embedded = read_tileset(builder, file, entry, self.grid);
                    builder.job.forgive(embedded)?.map(Rc::new)
                }
            };
            tilesets.push((entry.optional("firstgid").unwrap_or(1), tileset.unwrap_or_default()));
        }
        tilesets.sort_by_key(|(first, _)| *first);
        Ok(GlobalIds { tilesets, orientation: self.grid.orientation })
    }

    fn read_external(&mut self, builder: &mut MapBuilder<'_>, file: &InputFile) -> Result<Rc<Tileset>> {
        // A template may reach the same file by another path.
        let path = std::fs::canonicalize(&file.path).unwrap_or_else(|_| file.path.clone());
        if !self.known.contains_key(&path) {
            let tree = tree::parse(builder.job, file)?;
            self.known.insert(path.clone(), Rc::new(read_tileset(builder, file, &tree, self.grid)?));
            builder.job.warn_of_mistyped(file, &tree);
        }
        Ok(Rc::clone(&self.known[&path]))
    }
}

pub(super) fn color_key(entry: &Value) -> Option<[u8; 3]> {
    entry.optional("transparentcolor").map(|Color { r, g, b, .. }| [r, g, b])
}

/// The name of an entry's picture.
pub(super) fn image_name<'a>(builder: &mut MapBuilder<'_>, entry: &'a Value) -> Option<&'a str> {
    if entry.optional("embedded") == Some(true) {
        builder.warn("a picture that is embedded in the file is not supported; it is left out");
    }
    entry.optional("image").filter(|name: &&str| !name.is_empty())
}

fn read_tileset(builder: &mut MapBuilder<'_>, file: &InputFile, entry: &Value, grid: MapGrid) -> Result<Tileset> {
    let (name, first) = (Arc::from(text(entry, "name")), builder.map.tiles.len());
    let mut tiles = cut_image(builder, file, entry, &name)?;
    // Before Tiled 1.2, its JSON had them by their ids.
    let by_key = entry.get("tiles").map_or(&[][..], Value::members).iter().map(|it| (it.key.parse().ok(), &it.value));
    let listed = entry.hint::<&[Value]>("tiles").unwrap_or_default().iter().map(|tile| (tile.optional("id"), tile));
    let described = Vec::from_iter(listed.chain(by_key).filter_map(|(id, tile)| Some((id?, tile))));
    for &(id, tile) in &described {
        let Some(path) = image_name(builder, tile) else { continue };
        let Some(image) = builder.image(file, path)? else { continue };
        let corner = vector(tile, ["x", "y"], 0.0).as_uvec2();
        let size =
            uvec2(tile.optional("width").unwrap_or(image.width()), tile.optional("height").unwrap_or(image.height()));
        let added = builder.add_tile((&name, id), &image, [corner, size], color_key(tile));
        tiles.extend(builder.job.forgive(added)?.map(|index| (id, index)));
    }
    for (index, tile) in described.into_iter().filter_map(|(id, tile)| Some((*tiles.get(&id)?, tile))) {
        describe(builder, index, tile, &tiles)?;
    }
    let offset = entry.get("tileoffset").map_or(Vec2::ZERO, |offset| vector(offset, ["x", "y"], 0.0));
    let (fills_cell, keeps_aspect) =
        (text(entry, "tilerendersize") == "grid", text(entry, "fillmode") == "preserve-aspect-fit");
    for tile in &mut builder.map.tiles[first..] {
        let scale = if fills_cell { grid.cell_size / tile.size } else { Vec2::ONE };
        let scale = if keeps_aspect { Vec2::splat(scale.min_element()) } else { scale };
        (tile.size, tile.offset) = (tile.size * scale, offset * scale);
        tile.offset += if fills_cell { (grid.cell_size - tile.size) * vec2(0.5, -0.5) } else { Vec2::ZERO };
    }
    let alignments = ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
    let alignment = alignments.iter().position(|known| entry.optional("objectalignment") == Some(*known));
    Ok(Tileset { tiles, pivot: alignment.map(|at| vec2((at % 3) as f32, (at / 3) as f32) / 2.0) })
}

/// The tiles of a tileset that is one picture.
fn cut_image(
    builder: &mut MapBuilder<'_>,
    file: &InputFile,
    entry: &Value,
    name: &Arc<str>,
) -> Result<HashMap<u32, usize>> {
    let Some(path) = image_name(builder, entry) else { return Ok(HashMap::new()) };
    let Some(image) = builder.image(file, path)? else { return Ok(HashMap::new()) };
    let size = vector(entry, ["tilewidth", "tileheight"], 0.0).as_uvec2();
    if size.min_element() == 0 {
        return Err(file.error(Cause::corrupt(format!("the tileset {name:?} has no tile size"))));
    }
    let [margin, spacing] = ["margin", "spacing"].map(|key| UVec2::splat(entry.optional(key).unwrap_or(0)));
    let step = size.saturating_add(spacing);
    let count = UVec2::from(image.dimensions()).saturating_sub(margin).saturating_add(spacing) / step;
    let columns = entry.optional("columns").filter(|columns| *columns > 0).unwrap_or(count.x);
    if columns != count.x {
        builder.job.warn(file, format!("the tileset {name:?} has {columns} columns, but its picture has {}", count.x));
    }
    let mut tiles = HashMap::new();
    for cell in (0..count.y).flat_map(|y| (0..count.x.min(columns)).map(move |x| uvec2(x, y))) {
        let id = cell.y.saturating_mul(columns).saturating_add(cell.x);
        tiles.insert(id, builder.add_tile((name, id), &image, [margin + cell * step, size], color_key(entry))?);
    }
    Ok(tiles)
}

fn describe(builder: &mut MapBuilder<'_>, index: usize, entry: &Value, tiles: &HashMap<u32, usize>) -> Result<()> {
    let mut animation = Vec::new();
    for frame in entry.list("animation") {
        let step = frame.optional("tileid").and_then(|id| tiles.get(&id).copied()).zip(frame.optional("duration"));
        if step.is_none() {
            builder.warn("a frame of a tile's animation has no duration or no tile; it is left out");
        }
        animation.extend(step);
    }
    let shapes = entry.get("objectgroup").map_or(&[][..], |group| group.list("objects"));
    let collision =
        shapes.iter().map(|shape| objects::read(builder, shape, &Object::default())).collect::<Result<_>>()?;
    let (class, properties) =
        (properties::class(entry).unwrap_or_default(), properties::read(builder, entry, &Properties::default())?);
    let tile = &mut builder.map.tiles[index];
    (tile.animation, tile.collision, tile.class, tile.properties) = (animation, collision, class, properties);
    Ok(())
}
