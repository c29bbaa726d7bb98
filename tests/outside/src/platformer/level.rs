//! What the game needs from the map: its objects, and its solid cells.

use kineograph::glam::{Vec2, ivec2};
use kineograph::map::{Map, Object};
use kineograph::{Color, Error, Rect, Result};

use super::lights::Light;

pub struct Talker {
    pub feet: Vec2,
    pub line: String,
}

pub struct Level {
    pub map: Map,
    pub bounds: Rect,
    pub spawn: Vec2,
    pub coins: Vec<Vec2>,
    pub torches: Vec<Light>,
    pub talker: Talker,
}

impl Level {
    pub fn new(map: Map) -> Result<Self> {
        let talker = first(&map, "talker")?;
        Ok(Self {
            bounds: map.bounds(),
            spawn: first(&map, "spawn")?.position,
            coins: objects(&map, "coin").map(|coin| coin.position).collect(),
            torches: objects(&map, "torch").map(light).collect(),
            talker: Talker { feet: talker.position, line: talker.properties.text("line").unwrap_or("...").to_owned() },
            map,
        })
    }

    /// The rectangle of a solid cell that overlaps `area`.
    pub fn solid_in(&self, area: Rect) -> Option<Rect> {
        let ground = self.map.layer("ground").ok()?.tiles()?;
        let grid = ground.grid();
        let first = grid.cell_at(area.min);
        let last = grid.cell_at(area.max);
        (first.y..=last.y)
            .flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y)))
            .filter(|&cell| ground.get(cell).iter().any(|it| self.map.tiles()[it.tile].properties.bool("solid")))
            .map(|cell| grid.cell_rect(cell))
            .find(|rect| rect.intersection(area).is_some())
    }
}

fn objects<'a>(map: &'a Map, class: &'a str) -> impl Iterator<Item = &'a Object> {
    map.layers.iter().flat_map(|layer| layer.objects()).filter(move |object| object.class == class)
}

fn first<'a>(map: &'a Map, class: &'a str) -> Result<&'a Object> {
    objects(map, class).next().ok_or_else(|| Error::file("level.tmx", format_args!("it has no {class}")))
}

fn light(torch: &Object) -> Light {
    Light {
        position: torch.rect().center(),
        radius: torch.properties.number("radius").unwrap_or(64.0) as f32,
        color: torch.properties.color("color").unwrap_or(Color::WHITE),
    }
}
