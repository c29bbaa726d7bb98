//! What `info` says of a map.

use kineograph::glam::{UVec2, Vec2};
use kineograph::map::{
    Content, Layer, Level, Map, Object, ObjectShape, Orientation, Properties, Property, Tile, TileLayer, Tileset,
};
use serde_json::{Value, json};

use crate::content::map::bounds;
use crate::text::count_of;

pub fn summary(name: &str, format: &str, map: &Map) -> Vec<String> {
    let Vec2 { x, y } = bounds(map).size();
    let tiles = count_of(map.tiles().len(), "tile");
    let animated = map.tiles().iter().filter(|tile| !tile.animation.is_empty()).count();
    let mut lines = vec![format!("{name} ({format}): a map of {x}x{y} pixels; {tiles}, {animated} animated")];
    let level =
        |level: &Level| if level.is_current { format!("{} (this one)", level.name) } else { level.name.clone() };
    if !map.levels.is_empty() {
        let levels: Vec<String> = map.levels.iter().map(level).collect();
        lines.push(format!("levels: {}", levels.join(", ")));
    }
    lines.push("layers, from the bottom:".to_owned());
    lines.extend(map.layers.iter().map(|layer| {
        let content = match &layer.content {
            Content::Tiles(tiles) => {
                let UVec2 { x, y } = tiles.size();
                let cell = tiles.grid().cell_size;
                format!("{x}x{y} {} cells of {}x{}", orientation(tiles), cell.x, cell.y)
            }
            Content::Objects(objects) => count_of(objects.len(), "object"),
            _ => kind(layer).to_owned(),
        };
        format!("  {}: {content}{}", layer.name, if layer.visible { "" } else { ", hidden" })
    }));
    lines
}

pub fn to_json(map: &Map) -> Value {
    let tileset =
        |set: &Tileset| json!({"name": *set.name, "class": set.class, "properties": properties(&set.properties)});
    json!({
        "size": bounds(map).size().to_array(),
        "class": map.class,
        "levels": map.levels.iter().map(level).collect::<Value>(),
        "layers": map.layers.iter().map(layer).collect::<Value>(),
        "tilesets": map.tilesets.iter().map(tileset).collect::<Value>(),
        "tiles": map.tiles().iter().enumerate().filter_map(|(index, entry)| tile(index, entry)).collect::<Value>(),
        "properties": properties(&map.properties),
    })
}

fn level(level: &Level) -> Value {
    let neighbours = level.neighbours.iter().map(|other| json!({"id": other.id, "direction": other.direction}));
    json!({
        "id": level.id,
        "name": level.name,
        "current": level.is_current,
        "world": level.world,
        "position": level.rect.min.to_array(),
        "size": level.rect.size().to_array(),
        "depth": level.depth,
        "neighbours": neighbours.collect::<Value>(),
    })
}

fn layer(layer: &Layer) -> Value {
    let mut all = json!({
        "name": layer.name,
        "kind": kind(layer),
        "class": layer.class,
        "visible": layer.visible,
        "blend": format!("{:?}", layer.blend).to_lowercase(),
        "properties": properties(&layer.properties),
    });
    if let Some(tiles) = layer.tiles() {
        let cell_size = tiles.grid().cell_size.to_array();
        all["cells"] =
            json!({"orientation": orientation(tiles), "size": tiles.size().to_array(), "cell_size": cell_size});
    } else if let Content::Objects(objects) = &layer.content {
        all["objects"] = objects.iter().map(object).collect();
    }
    all
}

/// Returns `None` for a tile with no class, properties, collision shapes or animation.
fn tile(index: usize, tile: &Tile) -> Option<Value> {
    if tile.class.is_empty() && tile.properties.0.is_empty() && tile.collision.is_empty() && tile.animation.is_empty() {
        return None;
    }
    Some(json!({
        "frame": index,
        "tileset": *tile.tileset,
        "id": tile.id,
        "class": tile.class,
        "animated": !tile.animation.is_empty(),
        "collision": tile.collision.iter().map(object).collect::<Value>(),
        "properties": properties(&tile.properties),
    }))
}

fn object(object: &Object) -> Value {
    let shape = match object.shape {
        _ if object.tile.is_some() => "tile",
        ObjectShape::Ellipse => "ellipse",
        ObjectShape::Capsule => "capsule",
        ObjectShape::Point => "point",
        ObjectShape::Polygon(_) => "polygon",
        ObjectShape::Polyline(_) => "polyline",
        ObjectShape::Text(_) => "text",
        _ => "rectangle",
    };
    json!({
        "id": object.id,
        "name": object.name,
        "class": object.class,
        "shape": shape,
        "position": object.position.to_array(),
        "size": object.size.to_array(),
        "opacity": object.opacity,
        "tags": object.tags,
        "properties": properties(&object.properties),
    })
}

fn kind(layer: &Layer) -> &'static str {
    match layer.content {
        Content::Tiles(_) => "tiles",
        Content::Objects(_) => "objects",
        Content::Image { .. } => "image",
        _ => "group",
    }
}

fn orientation(layer: &TileLayer) -> &'static str {
    match layer.grid().orientation {
        Orientation::Isometric => "isometric",
        Orientation::Staggered(_) => "staggered",
        Orientation::Hexagonal(..) => "hexagonal",
        Orientation::Oblique(_) => "oblique",
        _ => "orthogonal",
    }
}

fn properties(all: &Properties) -> Value {
    all.0.iter().map(|(name, value)| (name, property(value))).collect()
}

fn property(value: &Property) -> Value {
    match value {
        Property::Bool(flag) => json!(flag),
        Property::Int(number) => json!(number),
        Property::Float(number) => json!(number),
        Property::Text(text) | Property::File(text) | Property::Object(text) => json!(text),
        Property::Color(color) => json!([color.r, color.g, color.b, color.a]),
        Property::Point(point) => json!(point.to_array()),
        Property::List(items) => items.iter().map(property).collect(),
        Property::Class(members) => properties(members),
        _ => Value::Null,
    }
}
