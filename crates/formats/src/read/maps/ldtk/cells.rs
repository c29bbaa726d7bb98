//! The cells of LDtk's tile, auto and IntGrid layers.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::sync::Arc;

use glam::{BVec2, IVec2, Vec2, ivec2, uvec2};
use image::{Rgba, RgbaImage};

use super::definitions::{Definitions, Tileset};
use crate::error::{Cause, Result};
use crate::geom::Color;
use crate::map::{MapGrid, Orientation, PlacedTile, Properties, Property, TileLayer};
use crate::read::maps::builder::{Cut, MapBuilder};
use crate::read::maps::values::{text, vector};
use crate::read::text::Value;

struct Reader<'a, 'b> {
    builder: &'a mut MapBuilder<'b>,
    instance: &'a Value,
    def: &'a Value,
    name: Arc<str>,
    layer: TileLayer,
}

pub(super) fn read(
    builder: &mut MapBuilder<'_>,
    definitions: &mut Definitions<'_>,
    instance: &Value,
    origin: Vec2,
) -> Result<TileLayer> {
    let name = Arc::<str>::from(text(instance, "__identifier"));
    let number = |key| instance.required::<u32>(key).map_err(|cause| builder.error(in_layer(&name, cause)));
    let side = number("__gridSize")? as f32;
    let size = uvec2(number("__cWid")?, number("__cHei")?);
    let grid = MapGrid { origin, ..MapGrid::new(Orientation::Orthogonal, Vec2::splat(side)) };
    let layer = builder.tile_layer(grid, IVec2::ZERO, size)?;
    let uid = instance.optional("overrideTilesetUid").or(instance.optional("__tilesetDefUid"));
    let tileset = match uid {
        Some(uid) => definitions.tileset(builder, uid)?,
        None => None,
    };

    let mut reader = Reader { builder, instance, def: definitions.layer(instance), name, layer };
    // The editor shows an IntGrid's values unless it has tiles to show in their place.
    let swatches = if uid.is_none() { reader.add_swatches()? } else { HashMap::new() };
    reader.read_values(&swatches)?;
    // If the tileset's picture is missing, a warning was already given.
    if tileset.as_ref().is_none_or(|tileset| !tileset.tiles.is_empty()) {
        reader.read_tiles(&tileset.unwrap_or_default())?;
    }
    Ok(reader.layer)
}

/// The number of each of an IntGrid's values that has a name.
pub(super) fn value_names(builder: &mut MapBuilder<'_>, def: &Value) -> Result<Properties> {
    let mut names = Properties::default();
    for entry in def.list("intGridValues") {
        let Some(name) = entry.optional::<String>("identifier") else { continue };
        let Some(value) = entry.optional::<i32>("value") else { continue };
        builder.reserve_copy(name.len() + size_of::<(String, Property)>()).map_err(|cause| builder.error(cause))?;
        names.0.push((name, Property::Int(value.into())));
    }
    Ok(names)
}

fn in_layer(name: &str, cause: impl Display) -> Cause {
    Cause::corrupt(format!("the layer {name:?}: {cause}"))
}

impl Reader<'_, '_> {
    /// Adds a tile of each value's colour, and returns their indices by value.
    fn add_swatches(&mut self) -> Result<HashMap<i32, usize>> {
        let mut swatches = HashMap::new();
        for entry in self.def.list("intGridValues") {
            let Some(value) = entry.optional::<i32>("value") else { continue };
            let Some(Color { r, g, b, a }) = entry.optional("color") else { continue };
            let pixel = RgbaImage::from_pixel(1, 1, Rgba([r, g, b, a]));
            let index = self.builder.add_tile(&self.name, value.unsigned_abs(), Cut::whole(&pixel))?;
            self.builder.map.tiles[index].size = self.layer.grid().cell_size;
            swatches.insert(value, index);
        }
        Ok(swatches)
    }

    fn read_values(&mut self, swatches: &HashMap<i32, usize>) -> Result<()> {
        let size = self.layer.size();
        let count = size.element_product();
        let values = self.instance.list("intGridCsv");
        if values.is_empty() && !self.instance.list("intGrid").is_empty() {
            self.builder.warn(in_layer(&self.name, "its values are left out; save the project with LDtk 1.0 or later"));
        } else if !values.is_empty() && values.len() != count as usize {
            self.builder.warn(in_layer(&self.name, format!("it has {count} cells, but {} values", values.len())));
        }
        for (value, index) in values.iter().zip(0..count) {
            let cell = uvec2(index % size.x, index / size.x).as_ivec2();
            let outcome = self.set_value(cell, value, swatches).map_err(|cause| in_layer(&self.name, cause));
            self.builder.forgive(outcome)?;
        }
        Ok(())
    }

    fn set_value(&mut self, cell: IVec2, value: &Value, swatches: &HashMap<i32, usize>) -> Result<(), Cause> {
        let value = value.read::<i32>("a cell")?;
        if value == 0 {
            return Ok(());
        }
        self.layer.set_value(cell, value).map_err(Cause::corrupt)?;
        match swatches.get(&value) {
            Some(&swatch) => self.layer.set(cell, &[swatch.into()]).map_err(Cause::corrupt),
            None => Ok(()),
        }
    }

    fn read_tiles(&mut self, tileset: &Tileset) -> Result<()> {
        let mut tiles = Vec::new();
        for entry in self.instance.list("autoLayerTiles").iter().chain(self.instance.list("gridTiles")) {
            let fault = || in_layer(&self.name, "a tile has no place, or is not in its tileset");
            let tile = self.place(entry, tileset).ok_or_else(fault);
            tiles.extend(self.builder.forgive(tile)?);
        }
        let is_whole = self.fill_cells(&tiles);
        // LDtk draws rule by rule and not row by row. The order is visible where tiles overlap other cells.
        let is_by_rows = tiles.is_sorted_by_key(|(cell, _)| (cell.y, cell.x));
        if !is_whole || (!is_by_rows && tiles.iter().any(|(_, placed)| self.overhangs(*placed))) {
            self.layer.draw_order = Some(tiles);
        }
        Ok(())
    }

    /// A tile, and the cell that it belongs to.
    fn place(&self, entry: &Value, tileset: &Tileset) -> Option<(IVec2, PlacedTile)> {
        let index = *tileset.tiles.get(&entry.optional::<Vec2>("src")?.as_ivec2())?;
        let at = entry.optional::<Vec2>("px")?;
        let cell_size = self.layer.grid().cell_size;
        let cell = (at / cell_size).round().as_ivec2().clamp(IVec2::ZERO, self.layer.size().as_ivec2() - 1);
        let flips = entry.optional::<u32>("f").unwrap_or(0);
        let flipped = BVec2::new(flips & 1 != 0, flips & 2 != 0);

        let size = self.builder.map.tiles[index].size;
        let pivoted = vector(self.def, ["tilePivotX", "tilePivotY"], 0.0) * (cell_size - tileset.side as f32);
        // A flip mirrors it about the middle of its cell.
        let top_left = at - cell.as_vec2() * cell_size + Vec2::select(flipped, cell_size - pivoted - size, pivoted);
        let placed = PlacedTile {
            flip_x: flipped.x,
            flip_y: flipped.y,
            // LDtk places a tile by its top, and we by its bottom.
            offset: (top_left + Vec2::Y * (size.y - cell_size.y)).floor().as_ivec2(),
            alpha: Color::WHITE.with_alpha(entry.optional("a").unwrap_or(1.0)).a,
            ..index.into()
        };
        Some((cell, placed))
    }

    fn overhangs(&self, placed: PlacedTile) -> bool {
        let room = self.layer.grid().cell_size - self.builder.map.tiles[placed.tile].size;
        let offset = placed.offset.as_vec2();
        !(0.0..=room.x).contains(&offset.x) || !(-room.y..=0.0).contains(&offset.y)
    }

    /// Returns whether the cells could hold all of the tiles.
    fn fill_cells(&mut self, tiles: &[(IVec2, PlacedTile)]) -> bool {
        let mut stacks = BTreeMap::<(i32, i32), Vec<PlacedTile>>::new();
        for (cell, placed) in tiles {
            stacks.entry((cell.y, cell.x)).or_default().push(*placed);
        }
        let mut too_deep = 0;
        let mut too_varied = 0;
        for ((y, x), stack) in stacks {
            let surplus = stack.len().saturating_sub(TileLayer::MAX_STACK);
            too_deep += usize::from(surplus > 0);
            too_varied += usize::from(self.layer.set(ivec2(x, y), &stack[surplus..]).is_err());
        }
        if too_deep > 0 {
            let limit = TileLayer::MAX_STACK;
            let message = format!("{too_deep} of its cells list only their top {limit} tiles, though all are drawn");
            self.builder.warn(in_layer(&self.name, message));
        }
        if too_varied > 0 {
            let message = format!("{too_varied} of its cells list no tiles, though all are drawn: 65535 others differ");
            self.builder.warn(in_layer(&self.name, message));
        }
        too_deep + too_varied == 0
    }
}
