//! A Tiled map and its layers.

mod cells;
mod data;

use std::collections::HashMap;
use std::rc::Rc;

use glam::{BVec2, IVec2, Vec2};

use self::cells::Layout;
use super::ids::GlobalIds;
use super::objects::{self, Template};
use super::properties::Classes;
use super::tilesets::{self, Tilesets};
use super::{grid, tree};
use crate::error::{Cause, Result};
use crate::geom::{Blend, Color};
use crate::map::{Content, Layer, Object, Orientation};
use crate::read::maps::builder::{Cut, MapBuilder};
use crate::read::maps::values::{text, vector};
use crate::read::text::Value;

struct Reader<'a, 'b> {
    builder: &'a mut MapBuilder<'b>,
    classes: &'a Classes,
    layout: Layout,
    /// Whether cells are drawn from the right, and from the bottom.
    reversed: BVec2,
    tilesets: Tilesets<'a>,
    ids: GlobalIds,
    /// Keyed by the paths that the map uses for them.
    templates: HashMap<String, Rc<Template>>,
    /// The tiles of image layers, by the picture's name and its colour key.
    images: HashMap<(String, Option<[u8; 3]>), usize>,
}

/// What a layer takes from the groups that it is in.
#[derive(Clone, Copy)]
struct Inherited {
    parent: Option<usize>,
    offset: Vec2,
    color: Color,
    parallax: Vec2,
    blend: Blend,
}

pub(in crate::read::maps) fn read(builder: &mut MapBuilder<'_>, map: &Value) -> Result<()> {
    if builder.job.import.level.is_some() {
        return Err(builder.error(Cause::invalid_input("a level was chosen, but only an LDtk project has levels")));
    }
    let size = vector(map, ["width", "height"], 0.0).as_uvec2();
    let grid = grid::read(map, size).map_err(|cause| builder.error(cause))?;
    let layout = Layout { grid, size, is_infinite: map.optional("infinite").unwrap_or(false) };
    let classes = &Classes::default();
    (builder.map.class, builder.map.properties) = classes.read(builder, map, "map")?;
    builder.map.background = map.optional("backgroundcolor");
    builder.map.parallax_origin = vector(map, ["parallaxoriginx", "parallaxoriginy"], 0.0);
    let mut tilesets = Tilesets::new(grid, classes);
    let ids = tilesets.read(builder, map.list("tilesets"))?;
    let has_order = matches!(grid.orientation, Orientation::Orthogonal | Orientation::Oblique(_));
    let order = if has_order { text(map, "renderorder") } else { String::new() };
    let reversed = BVec2::new(order.starts_with("left"), order.ends_with("up"));

    let mut reader =
        Reader { builder, classes, layout, reversed, tilesets, ids, templates: HashMap::new(), images: HashMap::new() };
    let top =
        Inherited { parent: None, offset: Vec2::ZERO, color: Color::WHITE, parallax: Vec2::ONE, blend: Blend::Alpha };
    reader.read_group(map, top)?;

    // A map that has tile layers gets its size from them instead.
    let has_cells = builder.map.layers.iter().any(|layer| layer.tiles().is_some());
    if !has_cells && !layout.is_infinite && builder.check_cells(grid, IVec2::ZERO, size).is_ok() {
        builder.map.area = Some(grid.bounds_of(IVec2::ZERO, size));
    }
    match builder.job.warnings.first_loss() {
        Some(error) if builder.map.layers.is_empty() => Err(error),
        _ => Ok(()),
    }
}

impl Reader<'_, '_> {
    fn read_group(&mut self, group: &Value, above: Inherited) -> Result<()> {
        for entry in group.list("layers") {
            let offset = above.offset + vector(entry, ["offsetx", "offsety"], 0.0);
            let content = self.read_content(entry, offset);
            let Some(content) = self.builder.job.forgive(content)? else { continue };
            let mut tint = above.color.channels() * entry.optional("tintcolor").unwrap_or(Color::WHITE).channels();
            tint.w *= entry.optional("opacity").unwrap_or(1.0);
            let color = Color::from_channels(tint);
            let parallax = above.parallax * vector(entry, ["parallaxx", "parallaxy"], 1.0);
            let blend = self.read_blend(entry).unwrap_or(above.blend);
            let (class, properties) = self.classes.read(self.builder, entry, "layer")?;
            let visible = entry.optional("visible").unwrap_or(true);
            let layer = Layer {
                visible,
                color,
                blend,
                parallax,
                class,
                properties,
                ..Layer::new(text(entry, "name"), content)
            };
            let parent = Some(self.builder.add_layer(layer, above.parent));
            self.read_group(entry, Inherited { parent, offset, color, parallax, blend })?;
        }
        Ok(())
    }

    fn read_content(&mut self, entry: &Value, offset: Vec2) -> Result<Content> {
        match &*text(entry, "type") {
            "tilelayer" => {
                let mut layout = self.layout;
                layout.grid.origin += offset;
                let mut layer = cells::read(self.builder, &self.ids, entry, layout)?;
                layer.reversed = self.reversed;
                Ok(Content::Tiles(layer))
            }
            "objectgroup" => self.read_objects(entry, offset).map(Content::Objects),
            "imagelayer" => self.read_image(entry, offset),
            "group" => Ok(Content::Group),
            other => {
                let message = format!("the layer {:?} has the unknown type {other:?}", text(entry, "name"));
                Err(self.builder.error(Cause::unsupported(message)))
            }
        }
    }

    /// It is `None` for a layer that is blended as usual.
    fn read_blend(&mut self, entry: &Value) -> Option<Blend> {
        match entry.optional("mode")? {
            "normal" => None,
            "add" => Some(Blend::Add),
            "multiply" => Some(Blend::Multiply),
            "screen" => Some(Blend::Screen),
            mode => {
                let name = text(entry, "name");
                self.builder.warn(format!(
                    "the layer {name:?} has the blend mode {mode:?}, which is not supported; it is drawn as usual"
                ));
                None
            }
        }
    }

    fn read_image(&mut self, entry: &Value, offset: Vec2) -> Result<Content> {
        let Some(tile) = self.image_tile(entry)? else { return Ok(Content::Group) };
        // Before Tiled 0.15 it had a position in place of an offset.
        let old_position = if entry.get("offsetx").is_none() { vector(entry, ["x", "y"], 0.0) } else { Vec2::ZERO };
        let repeat = ["repeatx", "repeaty"].map(|key| entry.optional(key).unwrap_or(false)).into();
        Ok(Content::Image { tile, position: offset + old_position, repeat })
    }

    /// Layers that name the same picture share a tile.
    fn image_tile(&mut self, entry: &Value) -> Result<Option<usize>> {
        let name = text(entry, "image");
        let key = tilesets::color_key(entry);
        if let Some(tile) = self.images.get(&(name.clone(), key)).filter(|_| !name.is_empty()) {
            return Ok(Some(*tile));
        }
        let Some(picture) = tilesets::picture(self.builder, entry)? else { return Ok(None) };
        let tile = self.builder.add_tile(&name.as_str().into(), 0, Cut { key, ..Cut::whole(&picture) })?;
        self.images.insert((name, key), tile);
        Ok(Some(tile))
    }

    fn read_objects(&mut self, layer: &Value, offset: Vec2) -> Result<Vec<Object>> {
        let mut objects = Vec::new();
        for entry in layer.list("objects") {
            self.builder.reserve(size_of::<Object>() as u64)?;
            let template = entry.optional("template").map(|name| self.template(name)).transpose()?.unwrap_or_default();
            let tile = entry.optional("gid").and_then(|id| self.ids.resolve(self.builder, id));
            let object = objects::read(self.builder, self.classes, entry, &template, tile)?;
            let mut object = grid::place(self.layout.grid, object);
            object.position += offset;
            objects.push(object);
        }
        if text(layer, "draworder") != "index" {
            objects.sort_by(|one, other| one.position.y.total_cmp(&other.position.y));
        }
        Ok(objects)
    }

    fn template(&mut self, name: &str) -> Result<Rc<Template>> {
        if !self.templates.contains_key(name) {
            let template = self.builder.referred(name, |builder| {
                let tree = tree::parse(builder)?;
                let ids = self.tilesets.read(builder, tree.get("tileset"))?;
                let entry = tree.required::<&Value>("object").map_err(|cause| builder.error(cause))?;
                let tile = entry.optional("gid").and_then(|id| ids.resolve(builder, id));
                let object = objects::read_stated(builder, self.classes, entry, &Object::default())?;
                builder.warn_of_mistyped(&tree);
                Ok(Template { object, tile })
            })?;
            self.templates.insert(name.to_owned(), Rc::new(template.unwrap_or_default()));
        }
        Ok(Rc::clone(&self.templates[name]))
    }
}
