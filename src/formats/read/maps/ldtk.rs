//! Reads one level of an LDtk project.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{BVec2, IVec2, UVec2, Vec2, ivec2, uvec2};

use super::builder::MapBuilder;
use super::values::{self, text, vector};
use crate::error::{Cause, Result};
use crate::formats::names::fold_case;
use crate::formats::read::text::{Value, json};
use crate::geom::{Color, Rect};
use crate::map::{Content, Layer, Level, MapGrid, Object, Orientation, PlacedTile, Properties, Property};

/// A tileset's tiles, by their top-left corners in its picture.
type Tileset = HashMap<IVec2, usize>;

pub(super) fn read(builder: &mut MapBuilder<'_>, project: &Value) -> Result<()> {
    let file = builder.file;
    let defs = project
        .get("defs")
        .ok_or_else(|| file.error(Cause::unsupported("it is one level of an LDtk project; open the .ldtk file")))?;
    let mut level = choose_level(builder, project)?;
    let external;
    if let Some(path) = level.optional::<&str>("externalRelPath").filter(|_| level.get("layerInstances").is_none()) {
        let job = &mut *builder.job;
        let missing = || file.error(Cause::not_found(format!("the level's file {path:?} is missing")));
        let own = job.locator.named(file, path, &mut job.warnings)?.ok_or_else(missing)?;
        external = json::parse(&job.read_text(&own)?).map_err(|cause| own.error(cause))?;
        level = &external;
    }
    builder.map.properties = fields(builder, level)?;
    (builder.map.background, builder.map.parallax_origin) =
        (level.optional("__bgColor"), vector(level, ["pxWid", "pxHei"], 0.0) / 2.0);
    let background = read_background(builder, level);
    builder.job.forgive(background)?;
    let mut tilesets = HashMap::new();
    // The file has the top layer first.
    for instance in level.list("layerInstances").iter().rev() {
        let layer = read_layer(builder, defs, instance, &mut tilesets);
        builder.job.forgive(layer)?.into_iter().for_each(|layer| _ = builder.add_layer(layer, None));
    }
    Ok(())
}

fn choose_level<'a>(builder: &mut MapBuilder<'_>, project: &'a Value) -> Result<&'a Value> {
    let worlds = [project].into_iter().chain(project.list("worlds"));
    let all = Vec::from_iter(worlds.flat_map(|world| world.list("levels").iter().map(move |level| (world, level))));
    let describe = |(world, level): &(&Value, &Value)| Level {
        name: text(level, "identifier"),
        world: text(world, "identifier"),
        rect: Rect::at(vector(level, ["worldX", "worldY"], 0.0), vector(level, ["pxWid", "pxHei"], 0.0)),
        is_current: false,
    };
    let mut levels = Vec::from_iter(all.iter().map(describe));
    let index = match &builder.job.import.level {
        _ if levels.is_empty() => return Err(builder.corrupt("it has no levels")),
        None => 0,
        Some(wanted) => {
            let is_wanted = |it: &Level| {
                [&it.name, &format!("{}/{}", it.world, it.name)].iter().any(|name| fold_case(name) == fold_case(wanted))
            };
            levels.iter().position(is_wanted).ok_or_else(|| {
                let names = Vec::from_iter(levels.iter().map(|level| &*level.name)).join(", ");
                builder
                    .file
                    .error(Cause::invalid_input(format!("there is no level {wanted:?}; the project has: {names}")))
            })?
        }
    };
    levels[index].is_current = true;
    builder.map.levels = levels;
    Ok(all[index].1)
}

fn read_background(builder: &mut MapBuilder<'_>, level: &Value) -> Result<()> {
    let Some((path, placing)) = level.optional::<&str>("bgRelPath").zip(level.get("__bgPos")) else { return Ok(()) };
    let Some(image) = builder.image(builder.file, path)? else { return Ok(()) };
    let crop = Vec::from_iter(placing.list("cropRect").iter().filter_map(|number| number.read::<f32>("").ok()));
    let whole = UVec2::from(image.dimensions());
    let (corner, size) = if let [x, y, width, height] = crop[..] {
        (Vec2::new(x, y), Vec2::new(width, height))
    } else {
        (Vec2::ZERO, whole.as_vec2())
    };
    let corner = corner.round().as_uvec2();
    let tile = builder.add_tile(
        (&path.into(), 0),
        &image,
        [corner, size.round().as_uvec2().min(whole.saturating_sub(corner))],
        None,
    )?;
    builder.map.tiles[tile].size = size * placing.optional("scale").unwrap_or(Vec2::ONE);
    let content =
        Content::Image { tile, position: placing.optional("topLeftPx").unwrap_or_default(), repeat: BVec2::FALSE };
    builder.add_layer(Layer::new("Background image", content), None);
    Ok(())
}

fn definition<'a>(defs: &'a Value, kind: &str, uid: u64) -> Option<&'a Value> {
    defs.list(kind).iter().find(|def| def.hint("uid") == Some(uid))
}

fn read_layer(
    builder: &mut MapBuilder<'_>,
    defs: &Value,
    instance: &Value,
    tilesets: &mut HashMap<u64, Tileset>,
) -> Result<Layer> {
    let (name, class) = (text(instance, "__identifier"), text(instance, "__type"));
    let offset = vector(instance, ["__pxTotalOffsetX", "__pxTotalOffsetY"], 0.0);
    let content = match &*class {
        "Entities" => Content::Objects(
            instance
                .list("entityInstances")
                .iter()
                .map(|it| read_entity(builder, it, offset))
                .collect::<Result<_>>()?,
        ),
        "Tiles" | "AutoLayer" | "IntGrid" => {
            let uid = instance.optional("overrideTilesetUid").or(instance.optional("__tilesetDefUid"));
            if let Some((uid, def)) = uid
                .filter(|uid| !tilesets.contains_key(uid))
                .and_then(|uid| Some((uid, definition(defs, "tilesets", uid)?)))
            {
                let tileset = read_tileset(builder, def);
                tilesets.insert(uid, builder.job.forgive(tileset)?.unwrap_or_default());
            }
            read_cells(builder, instance, offset, uid.and_then(|uid| tilesets.get(&uid)))?
        }
        _ => {
            return Err(builder
                .file
                .error(Cause::unsupported(format!("the layer {name:?} has the unknown type {class:?}"))));
        }
    };
    let def = instance.optional("layerDefUid").and_then(|uid| definition(defs, "layers", uid)).unwrap_or(&Value::Null);
    let parallax = 1.0 - vector(def, ["parallaxFactorX", "parallaxFactorY"], 0.0);
    if parallax != Vec2::ONE && def.optional("parallaxScaling") == Some(true) {
        builder.warn(format!("the layer {name:?} is scaled by its parallax, which is not supported; it only moves"));
    }
    let (visible, color) = (
        instance.optional("visible").unwrap_or(true),
        Color::WHITE.with_alpha(instance.optional("__opacity").unwrap_or(1.0)),
    );
    Ok(Layer { visible, color, parallax, class, ..Layer::new(name, content) })
}

fn read_tileset(builder: &mut MapBuilder<'_>, def: &Value) -> Result<Tileset> {
    let (file, name) = (builder.file, Arc::from(text(def, "identifier")));
    let path = def
        .optional("relPath")
        .ok_or_else(|| file.error(Cause::unsupported(format!("the tileset {name:?} has no picture of its own"))))?;
    let Some(image) = builder.image(file, path)? else { return Ok(Tileset::new()) };
    let side = def
        .optional::<u32>("tileGridSize")
        .filter(|side| *side > 0)
        .ok_or_else(|| builder.corrupt(format!("the tileset {name:?} has no tile size")))?;
    let [padding, spacing] = ["padding", "spacing"].map(|key| def.optional::<u32>(key).unwrap_or(0));
    // A tile at the right or the bottom edge may be a part of one.
    let [xs, ys] = [image.width(), image.height()]
        .map(|length| (padding..length.saturating_sub(padding)).step_by(side.saturating_add(spacing) as usize));
    let (mut tileset, first) = (Tileset::new(), builder.map.tiles.len());
    for (corner, id) in ys.flat_map(|y| xs.clone().map(move |x| uvec2(x, y))).zip(0..) {
        let size = (UVec2::from(image.dimensions()) - corner).min(UVec2::splat(side));
        tileset.insert(corner.as_ivec2(), builder.add_tile((&name, id), &image, [corner, size], None)?);
    }
    let tiles = &mut builder.map.tiles[first..];
    let mut set = |id: Option<usize>, name: String, value| {
        id.and_then(|id| tiles.get_mut(id)).map(|tile| tile.properties.0.push((name, value)))
    };
    for custom in def.list("customData") {
        set(custom.optional("tileId"), "data".to_owned(), Property::Text(text(custom, "data")));
    }
    for (tag, id) in def.list("enumTags").iter().flat_map(|tag| tag.list("tileIds").iter().map(move |id| (tag, id))) {
        set(id.read("").ok(), format!("{:.256}", text(tag, "enumValueId")), Property::Bool(true));
    }
    Ok(tileset)
}

fn read_cells(
    builder: &mut MapBuilder<'_>,
    instance: &Value,
    origin: Vec2,
    tileset: Option<&Tileset>,
) -> Result<Content> {
    let (file, name) = (builder.file, text(instance, "__identifier"));
    let fault = |cause: &dyn std::fmt::Display| file.error(Cause::corrupt(format!("the layer {name:?}: {cause}")));
    let number = |key| instance.required::<u32>(key).map_err(|cause| fault(&cause));
    let (side, size) = (number("__gridSize")? as f32, uvec2(number("__cWid")?, number("__cHei")?));
    let grid = MapGrid { origin, ..MapGrid::new(Orientation::Orthogonal, Vec2::splat(side)) };
    let mut layer = builder.tile_layer(grid, IVec2::ZERO, size)?;

    let mut stacks = BTreeMap::<[i32; 2], (Vec<PlacedTile>, i32)>::new();
    for (value, index) in instance.list("intGridCsv").iter().zip(0..size.element_product()) {
        let value = builder.job.forgive(value.read::<i32>("a cell").map_err(|cause| fault(&cause)))?;
        let cell = uvec2(index % size.x, index / size.x).as_ivec2();
        stacks.extend(value.filter(|value| *value != 0).map(|value| (cell.into(), (Vec::new(), value))));
    }
    let tiles = [instance.list("autoLayerTiles"), instance.list("gridTiles")].into_iter().flatten();
    // If the tileset is missing, that has been said.
    for tile in tiles.filter(|_| tileset.is_none_or(|tileset| !tileset.is_empty())) {
        let index = tile.optional::<Vec2>("src").and_then(|corner| tileset?.get(&corner.as_ivec2()));
        let Some((&index, at)) = index.zip(tile.optional::<Vec2>("px")) else {
            builder.job.forgive(Err::<(), _>(fault(&"a tile has no place, or is not in its tileset")))?;
            continue;
        };
        let cell = (at / side).round().as_ivec2().clamp(IVec2::ZERO, size.as_ivec2() - 1);
        // LDtk places a tile by its top, and we by its bottom.
        let offset = (at - cell.as_vec2() * side + Vec2::Y * (builder.map.tiles[index].size.y - side)).as_ivec2();
        let (flips, alpha) =
            (tile.optional::<u32>("f").unwrap_or(0), Color::WHITE.with_alpha(tile.optional("a").unwrap_or(1.0)).a);
        let placed = PlacedTile { flip_x: flips & 1 != 0, flip_y: flips & 2 != 0, offset, alpha, ..index.into() };
        stacks.entry(cell.into()).or_default().0.push(placed);
    }
    for ([x, y], (tiles, value)) in stacks {
        builder.job.forgive(layer.put(ivec2(x, y), &tiles, Some(value)).map_err(|cause| fault(&cause)))?;
    }
    Ok(Content::Tiles(layer))
}

fn read_entity(builder: &mut MapBuilder<'_>, entity: &Value, offset: Vec2) -> Result<Object> {
    Ok(Object {
        id: text(entity, "iid"),
        name: text(entity, "__identifier"),
        class: text(entity, "__identifier"),
        position: entity.optional::<Vec2>("px").unwrap_or_default() + offset,
        size: vector(entity, ["width", "height"], 0.0),
        pivot: entity.optional("__pivot").unwrap_or_default(),
        properties: fields(builder, entity)?,
        ..Object::default()
    })
}

fn fields(builder: &mut MapBuilder<'_>, owner: &Value) -> Result<Properties> {
    let mut properties = Properties::default();
    for field in owner.list("fieldInstances") {
        let (name, Some(value)) = (text(field, "__identifier"), field.get("__value")) else { continue };
        let value = typed(&text(field, "__type"), value)
            .map_err(|cause| builder.file.error(cause.prefixed(format!("the field {name:?}: "))));
        properties.0.extend(builder.job.forgive(value)?.flatten().map(|value| (name, value)));
    }
    Ok(properties)
}

fn typed(kind: &str, value: &Value) -> Result<Option<Property>, Cause> {
    Ok(Some(match (kind, value) {
        (_, Value::List(items)) => {
            let kind = kind.trim_start_matches("Array<").trim_end_matches('>');
            Property::List(items.iter().filter_map(|item| typed(kind, item).transpose()).collect::<Result<_, _>>()?)
        }
        (_, Value::Null) => return Ok(None),
        ("Int", _) => values::integer(value)?,
        ("Float", _) => Property::Float(value.read("it")?),
        ("Color", _) => Property::Color(value.read("it")?),
        ("FilePath", _) => Property::File(value.read("it")?),
        ("EntityRef", _) => Property::Object(value.required("entityIid")?),
        ("Point", _) => Property::Point(vector(value, ["cx", "cy"], 0.0)),
        _ => return Ok(values::untyped(value)),
    }))
}
