//! A room's map, and what the game reads from it.

use kineograph::glam::{Vec2, vec2};
use kineograph::map::{Map, Object};
use kineograph::{Atlas, Color, Error, Rect, Result, Sheet};

use super::lighting::Light;
use crate::scenes::shared::assets::{Asset, asset};

/// The first is where the game starts. A door's property `to` is one of these names.
const ROOMS: [(&str, Asset); 2] = [("hall", asset!("dungeon/hall.tmx")), ("cistern", asset!("dungeon/cistern.tmx"))];
const TILESETS: [Asset; 2] = [asset!("dungeon/tiles.tsx"), asset!("dungeon/props.tsx")];
const IMAGES: [Asset; 2] = [asset!("dungeon/tiles.png"), asset!("dungeon/props.png")];
const NORMAL_MAPS: [Asset; 2] = [asset!("dungeon/tiles_normals.png"), asset!("dungeon/props_normals.png")];

/// The hero's collision box.
pub const FEET: Vec2 = vec2(28.0, 12.0);
const READING_DISTANCE: f32 = 45.0;

pub struct Room {
    pub map: Map,
    /// Where the hero arrives from the other room.
    pub entrance: Vec2,
    /// The autopilot's waypoints, which end in a door.
    pub route: Vec<Vec2>,
    pub lights: Vec<Light>,
    pub doors: Vec<Door>,
    signs: Vec<Sign>,
    pub obstacles: Vec<Rect>,
}

pub struct Door {
    pub area: Rect,
    /// The index of a room.
    pub to: usize,
}

/// Any object with the property `text`.
pub struct Sign {
    pub position: Vec2,
    pub text: String,
}

pub fn load_all(atlas: &mut Atlas) -> Result<Vec<Room>> {
    let mut rooms = Vec::new();
    for (_, file) in ROOMS {
        let (name, _) = file;
        let colors = atlas.add(decode_map(file, IMAGES)?)?;
        let normals = atlas.add(decode_map(file, NORMAL_MAPS)?)?;
        atlas.set_companions(&colors, &normals)?;
        rooms.push(Room::new(name, colors.map()?)?);
    }
    Ok(rooms)
}

/// Decodes a map with `images` in place of its tilesets' images. This cuts normal maps into the same frames as colours.
fn decode_map(map: Asset, images: [Asset; 2]) -> Result<Sheet> {
    let mut files = vec![map];
    files.extend(TILESETS);
    for ((name, _), (_, bytes)) in IMAGES.into_iter().zip(images) {
        files.push((name, bytes));
    }
    kineograph::formats::decode_map(&files)
}

impl Room {
    fn new(name: &str, map: Map) -> Result<Self> {
        let things = map.layer("things")?.objects();
        let markers = map.layer("markers")?.objects();
        let all = |class: &'static str| markers.iter().filter(move |marker| marker.class == class);
        let one = |class| all(class).next().ok_or_else(|| Error::file(name, format!("has no {class} marker")));
        let door = |door: &Object| {
            let to = ROOMS.iter().position(|(room, _)| door.properties.text("to") == Some(room));
            Ok(Door { area: door.rect(), to: to.ok_or_else(|| Error::file(name, "has a door to no room"))? })
        };
        let sign = |thing: &Object| {
            let text = thing.properties.text("text")?;
            Some(Sign { position: thing.position, text: text.to_owned() })
        };
        let mut obstacles = Vec::new();
        for thing in things {
            let Some(placed) = thing.tile else { continue };
            for shape in &map.tiles()[placed.tile].collision {
                obstacles.push(Rect::at(thing.rect().min + shape.rect().min, shape.size));
            }
        }
        let mut lights: Vec<Light> = all("light").map(light).collect();
        // Only the first few cast shadows, and those on the far wall would cast the least.
        lights.sort_by(|one, other| other.position.y.total_cmp(&one.position.y));
        Ok(Self {
            entrance: one("entrance")?.position,
            route: one("route")?.outline(),
            lights,
            doors: all("door").map(door).collect::<Result<_>>()?,
            signs: things.iter().filter_map(sign).collect(),
            obstacles,
            map,
        })
    }

    pub fn sign_near(&self, position: Vec2) -> Option<&Sign> {
        self.signs.iter().find(|sign| sign.position.distance(position) < READING_DISTANCE)
    }

    /// Moves along each axis in turn, so that the hero slides along a wall.
    pub fn walk(&self, mut position: Vec2, movement: Vec2) -> Vec2 {
        for axis in [Vec2::X, Vec2::Y] {
            let moved = position + movement * axis;
            if self.is_free(moved) {
                position = moved;
            }
        }
        position
    }

    fn is_free(&self, position: Vec2) -> bool {
        let feet = Rect::around(position, FEET);
        let layers = self.map.layers.iter().filter_map(|layer| layer.tiles());
        let mut touched = layers.flat_map(|layer| layer.grid().cells_in(feet).flat_map(|cell| layer.get(cell)));
        !touched.any(|placed| self.map.tiles()[placed.tile].properties.bool("solid"))
            && self.obstacles.iter().all(|obstacle| obstacle.intersection(feet).is_none())
    }
}

fn light(marker: &Object) -> Light {
    let number = |name| marker.properties.number(name).unwrap_or_default() as f32;
    let color = marker.properties.color("color").unwrap_or(Color::WHITE).channels().truncate();
    Light { position: marker.position, color, reach: number("reach").max(1.0), flicker: number("flicker") }
}
