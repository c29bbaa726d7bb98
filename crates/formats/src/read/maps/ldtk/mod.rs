//! Reads one level of an LDtk project.
//!
//! | Of | Read, in LDtk 1.x |
//! |---|---|
//! | Projects | Several worlds, levels in their own files, and Aseprite files as tilesets |
//! | Levels | Fields, and background images, repeating ones included. Those of a linear world lie side by side |
//! | Layers | Offsets, opacity, and parallax with its scaling. An IntGrid with no tileset shows its values' colours |
//! | Tiles | Stacks, flips, opacity, custom data and enum tags |
//! | Entities | Fields, tags and icons. A null in an array is `Property::Null` |
//!
//! A tile of another size than the grid follows the layer's pivot, and a flip mirrors it in its cell. A layer whose
//! rules put tiles across other cells is drawn as sprites, to keep the editor's order. The editor's built-in icons are
//! not in the project, so a layer that uses them gets a warning.

mod background;
mod cells;
mod definitions;
mod entities;
mod levels;

use glam::Vec2;

use self::definitions::Definitions;
use super::builder::MapBuilder;
use super::values::{text, vector};
use crate::error::{Cause, Result};
use crate::geom::{Color, Rect};
use crate::map::{Content, Layer};
use crate::read::text::{Value, json};

/// The least that the editor scales a layer to.
const MIN_SCALE: f32 = 0.01;

pub(super) fn read(builder: &mut MapBuilder<'_>, project: &Value) -> Result<()> {
    let Some(defs) = project.get("defs") else {
        return Err(builder.error(Cause::unsupported("it is one level of an LDtk project; open the .ldtk file")));
    };
    let listed = levels::choose(builder, project)?;
    let external = match listed.optional("externalRelPath") {
        Some(path) if listed.get("layerInstances").is_none() => {
            let file = builder.find(path)?;
            let tree = json::parse(&builder.job.read_text(&file)?).map_err(|cause| file.error(cause))?;
            Some((file, tree))
        }
        _ => None,
    };
    let level = external.as_ref().map_or(listed, |(_, tree)| tree);
    let size = vector(listed, ["pxWid", "pxHei"], 0.0);
    builder.map.properties = entities::fields(builder, level)?;
    builder.map.background = level.optional("__bgColor");
    builder.map.parallax_origin = size / 2.0;
    builder.map.area = Some(Rect::at(Vec2::ZERO, size));
    let background = background::read(builder, level, size);
    builder.job.forgive(background)?;

    let mut definitions = Definitions::new(defs);
    // The file has the top layer first.
    for instance in level.list("layerInstances").iter().rev() {
        let layer = read_layer(builder, &mut definitions, instance);
        if let Some(layer) = builder.job.forgive(layer)? {
            builder.add_layer(layer, None);
        }
    }
    if let Some((file, tree)) = &external {
        builder.job.warn_of_mistyped(file, tree);
    }
    Ok(())
}

fn read_layer(builder: &mut MapBuilder<'_>, definitions: &mut Definitions<'_>, instance: &Value) -> Result<Layer> {
    let name = text(instance, "__identifier");
    let class = text(instance, "__type");
    let def = definitions.layer(instance);
    let offset = vector(instance, ["__pxTotalOffsetX", "__pxTotalOffsetY"], 0.0);
    let content = match &*class {
        "Entities" => {
            let listed = instance.list("entityInstances").iter();
            let objects = listed.map(|entity| entities::read(builder, definitions, entity, offset));
            Content::Objects(objects.collect::<Result<_>>()?)
        }
        "Tiles" | "AutoLayer" | "IntGrid" => Content::Tiles(cells::read(builder, definitions, instance, offset)?),
        _ => {
            let message = format!("the layer {name:?} has the unknown type {class:?}");
            return Err(builder.error(Cause::unsupported(message)));
        }
    };
    let mut layer = Layer::new(name, content);
    layer.class = class;
    layer.visible = instance.optional("visible").unwrap_or(true);
    layer.color = Color::WHITE.with_alpha(instance.optional("__opacity").unwrap_or(1.0));
    layer.properties = cells::value_names(builder, def)?;
    layer.parallax = 1.0 - vector(def, ["parallaxFactorX", "parallaxFactorY"], 0.0);
    if layer.parallax != Vec2::ONE && def.optional("parallaxScaling").unwrap_or(true) {
        // The layer shrinks towards the camera's centre, and is unshifted when that centre is at the level's corner.
        layer.scale = layer.parallax.x.max(MIN_SCALE);
        layer.parallax_origin = Some(Vec2::ZERO);
    }
    Ok(layer)
}
