//! A Tiled map's grid and its layers.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{BVec2, IVec2, Mat2, UVec2, Vec2, uvec2, vec2};

use super::tilesets::{GlobalIds, Tilesets, color_key, image_name};
use super::{data, objects, properties, tree};
use crate::error::{Cause, Result};
use crate::formats::read::maps::builder::MapBuilder;
use crate::formats::read::maps::values::{text, vector};
use crate::formats::read::text::Value;
use crate::geom::Color;
use crate::map::{Content, Layer, MapGrid, Object, ObjectShape, Orientation, Properties, Stagger};

struct Reader<'a, 'b> {
    builder: &'a mut MapBuilder<'b>,
    grid: MapGrid,
    size: UVec2,
    reversed: BVec2,
    tilesets: Tilesets,
    ids: Rc<GlobalIds>,
    /// By the names that the map has for them.
    templates: HashMap<String, Rc<Object>>,
}

pub(in crate::formats::read::maps) fn read(builder: &mut MapBuilder<'_>, map: &Value) -> Result<()> {
    let file = builder.file;
    if builder.job.import.level.is_some() {
        return Err(file.error(Cause::invalid_input("a level was chosen, but only an LDtk project has levels")));
    }
    let size = vector(map, ["width", "height"], 0.0).as_uvec2();
    let grid = read_grid(map, size).map_err(|cause| file.error(cause))?;
    builder.map.properties = properties::read(builder, map, &Properties::default())?;
    (builder.map.background, builder.map.parallax_origin) =
        (map.optional("backgroundcolor"), vector(map, ["parallaxoriginx", "parallaxoriginy"], 0.0));
    let mut tilesets = Tilesets::new(grid);
    let ids = Rc::new(tilesets.read(builder, file, map.list("tilesets"))?);
    let order = if grid.orientation == Orientation::Orthogonal { text(map, "renderorder") } else { String::new() };
    let reversed = BVec2::new(order.starts_with("left"), order.ends_with("up"));
    let mut reader = Reader { builder, grid, size, reversed, tilesets, ids, templates: HashMap::new() };
    reader.read_group(map, None, Vec2::ZERO)?;
    match builder.job.warnings.first_loss() {
        Some(error) if builder.map.layers.is_empty() => Err(error),
        _ => Ok(()),
    }
}

fn read_grid(map: &Value, size: UVec2) -> Result<MapGrid, Cause> {
    let cell = uvec2(map.required("tilewidth")?, map.required("tileheight")?).as_vec2();
    let is_columns = text(map, "staggeraxis") == "x";
    let stagger = match (is_columns, text(map, "staggerindex") == "even") {
        (false, false) => Stagger::OddRows,
        (false, true) => Stagger::EvenRows,
        (true, false) => Stagger::OddColumns,
        (true, true) => Stagger::EvenColumns,
    };
    // Tiled keeps these cells on whole pixels. Version 1.8 rounds a hexagon with an odd side another way.
    let evened =
        |side: f32| cell - (cell - side * if is_columns { Vec2::X } else { Vec2::Y }).rem_euclid(Vec2::splat(2.0));
    let side = map.optional::<u32>("hexsidelength").unwrap_or(0) as f32;
    Ok(match map.optional("orientation").unwrap_or("orthogonal") {
        "orthogonal" => MapGrid::new(Orientation::Orthogonal, cell),
        "isometric" => MapGrid {
            origin: Vec2::X * (size.y as f32 - 1.0) * cell.x / 2.0,
            ..MapGrid::new(Orientation::Isometric, cell)
        },
        "staggered" => MapGrid::new(Orientation::Staggered(stagger), evened(0.0)),
        "hexagonal" => MapGrid::new(Orientation::Hexagonal(stagger, side), evened(side)),
        other => return Err(Cause::unsupported(format!("the orientation {other:?} is not supported"))),
    })
}

impl Reader<'_, '_> {
    fn read_group(&mut self, group: &Value, parent: Option<usize>, offset: Vec2) -> Result<()> {
        for entry in group.list("layers") {
            let (name, offset) = (text(entry, "name"), offset + vector(entry, ["offsetx", "offsety"], 0.0));
            let content = match &*text(entry, "type") {
                "tilelayer" => self.read_cells(entry, offset),
                "objectgroup" => self.read_objects(entry, offset),
                "imagelayer" => self.read_image(entry, offset),
                "group" => Ok(Content::Group),
                other => Err(self
                    .builder
                    .file
                    .error(Cause::unsupported(format!("the layer {name:?} has the unknown type {other:?}")))),
            };
            let Some(content) = self.builder.job.forgive(content)? else { continue };
            if let Some(mode) = entry.optional::<&str>("mode").filter(|mode| *mode != "normal") {
                self.builder.warn(format!(
                    "the layer {name:?} has the blend mode {mode:?}, which is not supported; it is drawn as usual"
                ));
            }
            let above = parent.map(|parent| &self.builder.map.layers[parent]);
            let (tint, parallax) = above.map_or((Color::WHITE, Vec2::ONE), |group| (group.color, group.parallax));
            let opacity = Vec2::ONE.extend(1.0).extend(entry.optional("opacity").unwrap_or(1.0));
            let layer = Layer {
                visible: entry.optional("visible").unwrap_or(true),
                color: Color::from_channels(
                    tint.channels() * entry.optional("tintcolor").unwrap_or(Color::WHITE).channels() * opacity,
                ),
                parallax: parallax * vector(entry, ["parallaxx", "parallaxy"], 1.0),
                class: text(entry, "class"),
                properties: properties::read(self.builder, entry, &Properties::default())?,
                ..Layer::new(name, content)
            };
            let index = self.builder.add_layer(layer, parent);
            self.read_group(entry, Some(index), offset)?;
        }
        Ok(())
    }

    fn read_cells(&mut self, entry: &Value, offset: Vec2) -> Result<Content> {
        let (file, name) = (self.builder.file, text(entry, "name"));
        let block = |part: &Value, first: IVec2| {
            (
                first,
                uvec2(part.optional("width").unwrap_or(self.size.x), part.optional("height").unwrap_or(self.size.y)),
            )
        };
        let chunks =
            entry.list("chunks").iter().map(|chunk| (chunk, block(chunk, vector(chunk, ["x", "y"], 0.0).as_ivec2())));
        let whole = entry.get("chunks").is_none().then(|| (entry, block(entry, IVec2::ZERO)));
        let parts = Vec::from_iter(chunks.chain(whole).filter(|(_, (_, size))| size.min_element() > 0));
        let first = parts.iter().map(|(_, (first, _))| *first).reduce(IVec2::min).unwrap_or_default();
        let ends = parts.iter().map(|(_, (own, size))| own.wrapping_sub(first).as_uvec2().saturating_add(*size));
        let grid = MapGrid { origin: self.grid.origin + offset, ..self.grid };
        let mut layer = self.builder.tile_layer(grid, first, ends.fold(UVec2::ONE, UVec2::max))?;
        layer.reversed = self.reversed;

        let (shared, mut known, mut last) = (layer.cells.clone(), HashMap::new(), (0, 0));
        let mut room = u64::from(layer.size().element_product());
        for (part, (corner, size)) in parts {
            // An infinite map's empty layer has no data.
            let Some(data) = part.get("data") else { continue };
            room = room
                .checked_sub(size.element_product().into())
                .ok_or_else(|| self.builder.corrupt(format!("the chunks of the layer {name:?} overlap")))?;
            let (ids, fault) = data::decode(entry, data, size.element_product() as usize);
            if let Some(cause) = fault {
                self.builder
                    .job
                    .warnings
                    .lose(file.error(cause.prefixed(format!("the layer {name:?}: "))), "the rest of it is read");
            }
            let mut cells = shared.lock();
            for (row, y) in ids.chunks(size.x as usize).zip(corner.y..) {
                let start = layer.position(corner.with_y(y)).expect("the layer was made to hold every part");
                for (index, &id) in cells.indices[start..].iter_mut().zip(row) {
                    if id != last.0 && !known.contains_key(&id) {
                        let tiles = Vec::from_iter(self.ids.resolve(self.builder, id).map(|(tile, _)| tile));
                        known
                            .insert(id, layer.intern(&tiles, 0).map_err(|cause| file.error(Cause::past_limit(cause)))?);
                    }
                    last = if id == last.0 { last } else { (id, known[&id]) };
                    *index = last.1;
                }
            }
        }
        Ok(Content::Tiles(layer))
    }

    fn read_image(&mut self, entry: &Value, offset: Vec2) -> Result<Content> {
        let Some(path) = image_name(self.builder, entry) else { return Ok(Content::Group) };
        let Some(image) = self.builder.image(self.builder.file, path)? else { return Ok(Content::Group) };
        let tile = self.builder.add_tile(
            (&path.into(), 0),
            &image,
            [UVec2::ZERO, image.dimensions().into()],
            color_key(entry),
        )?;
        let repeat = ["repeatx", "repeaty"].map(|key| entry.optional(key).unwrap_or(false)).into();
        Ok(Content::Image { tile, position: offset + vector(entry, ["x", "y"], 0.0), repeat })
    }

    fn read_objects(&mut self, entry: &Value, offset: Vec2) -> Result<Content> {
        let mut objects = Vec::new();
        for object in entry.list("objects") {
            let template = object.optional("template").map(|name| self.template(name)).transpose()?.unwrap_or_default();
            let object = read_object(self.builder, object, &template, &self.ids)?;
            objects.push(self.place(object, offset));
        }
        if text(entry, "draworder") != "index" {
            objects.sort_by(|one, other| one.position.y.total_cmp(&other.position.y));
        }
        Ok(Content::Objects(objects))
    }

    fn template(&mut self, name: &str) -> Result<Rc<Object>> {
        if !self.templates.contains_key(name) {
            let template = self.builder.referred(self.builder.file, name, |builder, file| {
                let tree = tree::parse(builder.job, file)?;
                let ids = self.tilesets.read(builder, file, tree.get("tileset"))?;
                read_object(
                    builder,
                    tree.required("object").map_err(|cause| file.error(cause))?,
                    &Object::default(),
                    &ids,
                )
            })?;
            self.templates.insert(name.to_owned(), Rc::new(template.unwrap_or_default()));
        }
        Ok(Rc::clone(&self.templates[name]))
    }

    /// On an isometric map, objects are measured along its slanted axes, in which a cell is as wide as it is high.
    fn place(&self, mut object: Object, offset: Vec2) -> Object {
        let MapGrid { orientation, cell_size, origin } = self.grid;
        if orientation == Orientation::Isometric {
            let slant = Mat2::from_cols(cell_size, cell_size * vec2(-1.0, 1.0)) / (2.0 * cell_size.y);
            let flat = Object { position: Vec2::ZERO, angle: 0.0, ..object.clone() }.outline();
            let points = flat.into_iter().map(|point| slant * point).collect();
            object.position = origin + Vec2::X * cell_size.x / 2.0 + slant * object.position;
            object.shape = match object.shape {
                ObjectShape::Polyline(_) => ObjectShape::Polyline(points),
                ObjectShape::Rectangle | ObjectShape::Ellipse | ObjectShape::Polygon(_) if object.tile.is_none() => {
                    ObjectShape::Polygon(points)
                }
                upright => upright,
            };
        }
        Object { position: object.position + offset, ..object }
    }
}

/// An object inherits from its template, and that from its tile.
fn read_object(builder: &mut MapBuilder<'_>, entry: &Value, template: &Object, ids: &GlobalIds) -> Result<Object> {
    let Some((placed, pivot)) = entry.optional("gid").and_then(|id| ids.resolve(builder, id)) else {
        return objects::read(builder, entry, template);
    };
    let (tile, mut base) = (&builder.map.tiles[placed.tile], Object { tile: Some(placed), pivot, ..template.clone() });
    if template.tile.is_none() {
        (base.size, base.class, base.properties) = (tile.size, tile.class.clone(), tile.properties.clone());
    }
    let (usual_size, object) = (tile.size, objects::read(builder, entry, &base)?);
    Ok(if object.size == Vec2::ZERO { Object { size: usual_size, ..object } } else { object })
}
