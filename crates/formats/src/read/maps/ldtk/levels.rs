//! The levels of an LDtk project, and their places in its worlds.

use glam::Vec2;

use crate::error::{Cause, Result};
use crate::geom::Rect;
use crate::map::{Level, Neighbour};
use crate::names::fold_case;
use crate::read::maps::builder::MapBuilder;
use crate::read::maps::values::{text, vector};
use crate::read::text::Value;

/// Lists all the levels in the map, and returns the one to read.
pub(super) fn choose<'a>(builder: &mut MapBuilder<'_>, project: &'a Value) -> Result<&'a Value> {
    let mut entries = Vec::new();
    let mut levels = Vec::new();
    for world in [project].into_iter().chain(project.list("worlds")) {
        entries.extend(world.list("levels"));
        let copied = text(world, "identifier").len().saturating_mul(world.list("levels").len());
        builder.reserve_copy(copied).map_err(|cause| builder.error(cause))?;
        levels.extend(read_world(world));
    }
    if levels.is_empty() {
        return Err(builder.corrupt("it has no levels"));
    }
    let index = match &builder.job.import.level {
        None => 0,
        Some(wanted) => find(&levels, wanted).map_err(|cause| builder.error(cause))?,
    };
    levels[index].is_current = true;
    builder.map.levels = levels;
    Ok(entries[index])
}

fn read_world(world: &Value) -> Vec<Level> {
    // In a linear layout the file has no positions, and the levels follow each other.
    let direction = match world.optional("worldLayout") {
        Some("LinearHorizontal") => Some(Vec2::X),
        Some("LinearVertical") => Some(Vec2::Y),
        _ => None,
    };
    let mut next = Vec2::ZERO;
    let mut levels = Vec::new();
    for level in world.list("levels") {
        let size = vector(level, ["pxWid", "pxHei"], 0.0);
        let mut corner = vector(level, ["worldX", "worldY"], 0.0);
        if let Some(direction) = direction {
            corner = next;
            next += size * direction;
        }
        let neighbour = |entry: &Value| Neighbour { id: text(entry, "levelIid"), direction: text(entry, "dir") };
        levels.push(Level {
            id: text(level, "iid"),
            name: text(level, "identifier"),
            world: text(world, "identifier"),
            rect: Rect::at(corner, size),
            depth: level.optional("worldDepth").unwrap_or(0),
            neighbours: level.list("__neighbours").iter().map(neighbour).collect(),
            is_current: false,
        });
    }
    levels
}

fn find(levels: &[Level], wanted: &str) -> Result<usize, Cause> {
    let search = |spelling: fn(&str) -> String| {
        let wanted = spelling(wanted);
        let names =
            |level: &Level| [&level.name, &format!("{}/{}", level.world, level.name)].map(|name| spelling(name));
        levels.iter().position(|level| names(level).contains(&wanted))
    };
    // Two levels' names may differ only in their case.
    let by_id = || levels.iter().position(|level| level.id == wanted);
    search(str::to_owned).or_else(|| search(fold_case)).or_else(by_id).ok_or_else(|| {
        let names: Vec<&str> = levels.iter().map(|level| &*level.name).collect();
        let names = names.join(", ");
        Cause::invalid_input(format!("there is no level {wanted:?}; the project has: {names}"))
    })
}
