//! A Tiled map's grid, and how that places objects.

use glam::{Affine2, Mat2, UVec2, Vec2, uvec2, vec2};

use crate::error::Cause;
use crate::map::{MapGrid, Object, ObjectShape, Orientation, Stagger};
use crate::read::maps::values::{text, vector};
use crate::read::text::Value;

/// The grid of a map of `size` cells.
pub(super) fn read(map: &Value, size: UVec2) -> Result<MapGrid, Cause> {
    let cell = uvec2(map.required("tilewidth")?, map.required("tileheight")?).as_vec2();
    let is_columns = text(map, "staggeraxis") == "x";
    let stagger = match (is_columns, text(map, "staggerindex") == "even") {
        (false, false) => Stagger::OddRows,
        (false, true) => Stagger::EvenRows,
        (true, false) => Stagger::OddColumns,
        (true, true) => Stagger::EvenColumns,
    };
    // Tiled keeps these cells on whole pixels. Version 1.8 rounds a hexagon with an odd side another way.
    let axis = if is_columns { Vec2::X } else { Vec2::Y };
    let evened = |side: f32| cell - (cell - side * axis).rem_euclid(Vec2::splat(2.0));
    let side = map.optional::<u32>("hexsidelength").unwrap_or(0) as f32;
    Ok(match map.optional("orientation").unwrap_or("orthogonal") {
        "orthogonal" => MapGrid::new(Orientation::Orthogonal, cell),
        "isometric" => MapGrid {
            origin: Vec2::X * (size.y as f32 - 1.0) * cell.x / 2.0,
            ..MapGrid::new(Orientation::Isometric, cell)
        },
        "staggered" => MapGrid::new(Orientation::Staggered(stagger), evened(0.0)),
        "hexagonal" => MapGrid::new(Orientation::Hexagonal(stagger, side), evened(side)),
        "oblique" => {
            let skew = vector(map, ["skewx", "skewy"], 0.0);
            // A tile stands on its cell's bottom-left corner, which is one row down.
            MapGrid { origin: Vec2::X * skew.x, ..MapGrid::new(Orientation::Oblique(skew), cell) }
        }
        other => return Err(Cause::unsupported(format!("the orientation {other:?} is not supported"))),
    })
}

/// Takes an object from the file's coordinates to the world. Flat shapes slant with the grid; tiles and text stand
/// upright.
pub(super) fn place(grid: MapGrid, mut object: Object) -> Object {
    let MapGrid { orientation, cell_size, origin } = grid;
    let world_from_file = match orientation {
        Orientation::Isometric => {
            // Along the slanted axes, a cell is as wide as it is high.
            let slant = Mat2::from_cols(cell_size, cell_size * vec2(-1.0, 1.0)) / (2.0 * cell_size.y);
            Affine2::from_mat2_translation(slant, origin + Vec2::X * cell_size.x / 2.0)
        }
        Orientation::Oblique(skew) if skew != Vec2::ZERO => Affine2::from_mat2(grid.shear()),
        _ => return object,
    };
    let position = std::mem::take(&mut object.position);
    let angle = std::mem::take(&mut object.angle);
    let points = object.outline().into_iter().map(|point| world_from_file.transform_vector2(point)).collect();
    let shape = match object.shape {
        ObjectShape::Polyline(_) => ObjectShape::Polyline(points),
        upright @ (ObjectShape::Point | ObjectShape::Text(_)) => upright,
        upright if object.tile.is_some() => upright,
        _ => ObjectShape::Polygon(points),
    };
    Object { position: world_from_file.transform_point2(position), angle, shape, ..object }
}
