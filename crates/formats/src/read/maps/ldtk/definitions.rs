//! An LDtk project's definitions of layers and tilesets.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use glam::{IVec2, UVec2, uvec2};

use crate::error::{Cause, Result};
use crate::map::{self, Properties, Property};
use crate::read::maps::builder::{Cut, MapBuilder};
use crate::read::maps::values::text;
use crate::read::text::Value;

#[derive(Default)]
pub(super) struct Tileset {
    /// Each tile's index in the map, by its top-left corner in the picture. It is empty if the picture is missing.
    pub tiles: HashMap<IVec2, usize>,
    /// The side of a whole tile.
    pub side: u32,
}

pub(super) struct Definitions<'a> {
    layers: HashMap<u64, &'a Value>,
    tilesets: HashMap<u64, &'a Value>,
    /// The tilesets that a layer has used so far.
    read: HashMap<u64, Rc<Tileset>>,
}

impl<'a> Definitions<'a> {
    pub fn new(defs: &'a Value) -> Self {
        let by_uid = |kind| defs.list(kind).iter().filter_map(|def| Some((def.hint("uid")?, def))).collect();
        Self { layers: by_uid("layers"), tilesets: by_uid("tilesets"), read: HashMap::new() }
    }

    /// The definition of a layer's instance. It is null if there is none.
    pub fn layer(&self, instance: &Value) -> &'a Value {
        instance.optional("layerDefUid").and_then(|uid| self.layers.get(&uid).copied()).unwrap_or(&Value::Null)
    }

    pub fn tileset_name(&self, uid: u64) -> Option<String> {
        self.tilesets.get(&uid).map(|def| text(def, "identifier"))
    }

    /// Reads a tileset the first time that it is needed.
    pub fn tileset(&mut self, builder: &mut MapBuilder<'_>, uid: u64) -> Result<Option<Rc<Tileset>>> {
        let Some(def) = self.tilesets.get(&uid) else { return Ok(None) };
        if let Entry::Vacant(entry) = self.read.entry(uid) {
            let tileset = read_tileset(builder, def);
            entry.insert(Rc::new(builder.job.forgive(tileset)?.unwrap_or_default()));
        }
        Ok(self.read.get(&uid).cloned())
    }
}

fn read_tileset(builder: &mut MapBuilder<'_>, def: &Value) -> Result<Tileset> {
    let name = Arc::<str>::from(text(def, "identifier"));
    let Some(path) = def.optional("relPath") else {
        return Err(builder.error(Cause::unsupported(format!("the tileset {name:?} has no picture of its own"))));
    };
    let Some(picture) = builder.picture(path)? else { return Ok(Tileset::default()) };
    let Some(side) = def.optional::<u32>("tileGridSize").filter(|side| *side > 0) else {
        return Err(builder.corrupt(format!("the tileset {name:?} has no tile size")));
    };
    let padding = def.optional::<u32>("padding").unwrap_or(0);
    let step = side.saturating_add(def.optional("spacing").unwrap_or(0)) as usize;
    let whole = Cut::whole(&picture);
    // A tile at the right or the bottom edge may be cut short.
    let starts = |length: u32| (padding..length.saturating_sub(padding)).step_by(step);
    // Ids count the columns that the picture had when the project was saved.
    let columns = def.optional("__cWid").filter(|columns| *columns > 0).unwrap_or(starts(whole.size.x).len() as u32);

    let first = builder.map.tiles.len();
    let mut tiles = HashMap::new();
    let mut by_id = HashMap::new();
    for (y, row) in starts(whole.size.y).zip(0_u32..) {
        for (x, column) in starts(whole.size.x).zip(0..) {
            let corner = uvec2(x, y);
            let size = (whole.size - corner).min(UVec2::splat(side));
            let id = row.saturating_mul(columns).saturating_add(column);
            let index = builder.add_tile(&name, id, Cut { corner, size, ..whole })?;
            tiles.insert(corner.as_ivec2(), index);
            if column < columns {
                by_id.insert(id, index);
            }
        }
    }
    builder.map.arrange_tiles(first, starts(whole.size.x).len());
    describe_tiles(builder, def, &by_id)?;
    let tags = def.list("tags").iter().filter_map(|tag| Some((tag.read("").ok()?, Property::Bool(true))));
    builder.map.tilesets.push(map::Tileset { name, class: String::new(), properties: Properties(tags.collect()) });
    Ok(Tileset { tiles, side })
}

/// Gives the tiles their custom data and their enum tags.
fn describe_tiles(builder: &mut MapBuilder<'_>, def: &Value, by_id: &HashMap<u32, usize>) -> Result<()> {
    for custom in def.list("customData") {
        if let Some(&index) = custom.optional("tileId").and_then(|id| by_id.get(&id)) {
            builder.map.tiles[index].properties.0.push(("data".to_owned(), Property::Text(text(custom, "data"))));
        }
    }
    for tag in def.list("enumTags") {
        let name = text(tag, "enumValueId");
        for &index in tag.list("tileIds").iter().filter_map(|id| by_id.get(&id.read("").ok()?)) {
            builder.reserve_copy(name.len()).map_err(|cause| builder.error(cause))?;
            builder.map.tiles[index].properties.0.push((name.clone(), Property::Bool(true)));
        }
    }
    Ok(())
}
