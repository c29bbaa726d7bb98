//! What `info` says of a map.

use kineograph::glam::{UVec2, Vec2};
use kineograph::map::{Content, Layer, Level, Map, Object, Orientation, Properties, Property, TileLayer};
use serde_json::{Value, json};

use crate::viewer::content::map::bounds;
use crate::viewer::text::count_of;

pub fn summary(name: &str, format: &str, map: &Map) -> Vec<String> {
    let (Vec2 { x, y }, tiles) = (bounds(map).size(), count_of(map.tiles().len(), "tile"));
    let animated = map.tiles().iter().filter(|tile| !tile.animation.is_empty()).count();
    let mut lines = vec![format!("{name} ({format}): a map of {x}x{y} pixels; {tiles}, {animated} animated")];
    let level =
        |level: &Level| if level.is_current { format!("{} (this one)", level.name) } else { level.name.clone() };
    lines.extend(
        (!map.levels.is_empty())
            .then(|| format!("levels: {}", Vec::from_iter(map.levels.iter().map(level)).join(", "))),
    );
    lines.push("layers, from the bottom:".to_owned());
    lines.extend(map.layers.iter().map(|layer| {
        let content = match &layer.content {
            Content::Tiles(tiles) => {
                let (UVec2 { x, y }, cell) = (tiles.size(), tiles.grid().cell_size);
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
    let object = |it: &Object| {
        let (position, size) = (it.position.to_array(), it.size.to_array());
        json!({"id": it.id, "name": it.name, "class": it.class, "position": position, "size": size, "properties": properties(&it.properties)})
    };
    let layer = |it: &Layer| {
        let mut all =
            json!({"name": it.name, "kind": kind(it), "visible": it.visible, "properties": properties(&it.properties)});
        if let Some(tiles) = it.tiles() {
            let (size, cell) = (tiles.size().to_array(), tiles.grid().cell_size.to_array());
            all["cells"] = json!({"orientation": orientation(tiles), "size": size, "cell_size": cell});
        } else if let Content::Objects(objects) = &it.content {
            all["objects"] = objects.iter().map(object).collect();
        }
        all
    };
    json!({
        "size": bounds(map).size().to_array(),
        "levels": map.levels.iter().map(|level| json!({"name": level.name, "current": level.is_current})).collect::<Value>(),
        "layers": map.layers.iter().map(layer).collect::<Value>(),
        "properties": properties(&map.properties),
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
