//! `game`: what a top-down game draws, in a world of 5x5 screens.

use std::time::Duration;

use kineograph::glam::{Affine2, IVec2, Vec2, ivec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::map::{Content, Layer, Map, MapGrid, Orientation, TileLayer};
use kineograph::{
    Align, Atlas, Blend, Camera, Clip, Color, Effect, Emitter, Frame, FrameId, MaterialId, Painter, Puppet, Rect,
    Result, Shape, Sheet, Sort, Sprite, TargetFormat, TargetId, TargetSize, Text, Timing,
};
use kineograph_demos::scenes::puppet;
use kineograph_demos::scenes::shared::Rng;

use super::runner::Runner;
use super::workload::{CELL_COUNT, CELL_SIZE, Member, SCREEN, Workload, spawn, time_of};

const WORLD: Vec2 = vec2(5.0 * SCREEN.pixels.x as f32, 5.0 * SCREEN.pixels.y as f32);
const LABELS: usize = 200;
const SKELETONS: usize = 50;
const EMITTERS: usize = 10;
const PARTICLES: f64 = 1000.0;
const SECOND: Duration = Duration::from_secs(1);
const AMBIENT_LIGHT: Color = Color::hex(0x8088b0);
/// From an actor's feet to the middle of its frame.
const BODY: Vec2 = vec2(0.0, CELL_SIZE as f32 / -2.0);

const SWAPPED: &str = "fn shade(fragment: Fragment) -> vec4f { return fragment.color.bgra; }";
const GREY: &str = "fn shade(fragment: Fragment) -> vec4f {
    return vec4f(vec3f(dot(fragment.color.rgb, vec3f(0.3, 0.6, 0.1))), fragment.color.a);
}";

pub struct Game {
    map: Map,
    cells: [FrameId; CELL_COUNT],
    actors: Vec<Member>,
    materials: [Option<MaterialId>; 3],
    skeletons: Vec<Puppet>,
    emitters: Vec<(Vec2, Emitter)>,
    glow: FrameId,
    light_map: TargetId,
}

impl Game {
    pub fn new(actors: usize, cells: &[FrameId], runner: &mut Runner) -> Result<Self> {
        let Runner { atlas, renderer, .. } = runner;
        let mut rng = Rng::seeded(1);
        let glow = glow(atlas)?;
        let materials = [renderer.add_material("swapped", SWAPPED)?, renderer.add_material("grey", GREY)?];
        Ok(Self {
            map: map(atlas, &mut rng)?,
            cells: std::array::from_fn(|index| cells[index]),
            actors: spawn(actors, WORLD).collect(),
            materials: [None, Some(materials[0]), Some(materials[1])],
            skeletons: skeletons(atlas, &mut rng)?,
            emitters: emitters(glow)?,
            glow,
            light_map: atlas.add_target(TargetSize::Fixed(SCREEN.pixels.x, SCREEN.pixels.y), TargetFormat::Rgba8)?,
        })
    }
}

/// A white spot that fades towards its edge.
fn glow(atlas: &mut Atlas) -> Result<FrameId> {
    let alpha = |x: u32, y: u32| 255.0 - 8.0 * vec2(x as f32, y as f32).distance(Vec2::splat(31.5));
    let image = RgbaImage::from_fn(64, 64, |x, y| [255, 255, 255, alpha(x, y) as u8].into());
    Ok(atlas.add(Sheet::new([Frame::new("glow", image)])?)?.frames()[0])
}

/// Ground in every cell, props in 1 of 20, and roofs in 1 of 50.
fn map(atlas: &mut Atlas, rng: &mut Rng) -> Result<Map> {
    let grid = MapGrid::new(Orientation::Orthogonal, Vec2::splat(CELL_SIZE as f32));
    let size = (WORLD / CELL_SIZE as f32).ceil().as_uvec2();
    let mut map = Map::default();
    for (name, share, color) in
        [("ground", 1.0, [60, 110, 60, 255]), ("props", 0.05, [130, 100, 60, 255]), ("roofs", 0.02, [150, 60, 50, 200])]
    {
        let image = RgbaImage::from_pixel(CELL_SIZE, CELL_SIZE, color.into());
        let tile = map.add_tile(atlas.add(Sheet::new([Frame::new(name, image)])?)?.frames()[0]);
        let mut layer = TileLayer::new(grid, IVec2::ZERO, size)?;
        for y in 0..size.y as i32 {
            for x in 0..size.x as i32 {
                if rng.range(0.0, 1.0) <= share {
                    layer.set(ivec2(x, y), &[tile.into()])?;
                }
            }
        }
        map.layers.push(Layer::new(name, Content::Tiles(layer)));
    }
    Ok(map)
}

fn skeletons(atlas: &mut Atlas, rng: &mut Rng) -> Result<Vec<Puppet>> {
    let mut puppets = vec![Puppet::new(puppet::skeleton(atlas)?); SKELETONS];
    for puppet in &mut puppets {
        let position = vec2(rng.range(0.0, WORLD.x), rng.range(0.0, WORLD.y));
        puppet.transform = Affine2::from_scale_angle_translation(Vec2::splat(0.25), 0.0, position);
        puppet.advance(SECOND.mul_f32(rng.range(0.0, 1.0)));
    }
    Ok(puppets)
}

/// They stand along the camera's path, so about two are in view.
fn emitters(glow: FrameId) -> Result<Vec<(Vec2, Emitter)>> {
    let effect = Effect::new(Clip::new([glow], Timing::Period(SECOND))?)
        .rate(PARTICLES)
        .speed(10.0..=80.0)
        .gravity(vec2(0.0, -60.0))
        .scale_over_life(&[0.15, 0.05])
        .color_over_life(&[Color::hex(0xffc060), Color::hex(0xff2000).with_alpha(0.0)])
        .blend(Blend::Add);
    let mut emitters = Vec::new();
    for index in 0..EMITTERS {
        let position = WORLD * (index as f32 + 0.5) / EMITTERS as f32;
        let mut emitter = Emitter::new(effect.clone(), index as u64)?;
        emitter.jump_to(position);
        emitter.advance(SECOND);
        emitters.push((position, emitter));
    }
    Ok(emitters)
}

fn frame_time(frame: usize) -> Duration {
    time_of(frame + 1) - time_of(frame)
}

impl Workload for Game {
    /// It pans from corner to corner and back, in 1,000 frames each way.
    fn camera(&self, frame: usize) -> Camera {
        let along = (frame % 2000).abs_diff(1000) as f32 / 1000.0;
        let mut camera = Camera::default();
        camera.position = (WORLD - SCREEN.rect().size()) * along;
        camera
    }

    fn sort(&self) -> Sort {
        Sort::LayerThenY
    }

    fn draw_behind(&mut self, painter: &mut Painter<'_>, frame: usize) {
        painter.draw(self.map.at_time(time_of(frame)).only("ground"));
    }

    fn draw(&mut self, painter: &mut Painter<'_>, frame: usize) {
        painter.draw(self.map.at_time(time_of(frame)).only("props"));
        let played = (11 * frame % (60 * CELL_COUNT)) as f32 / 60.0;
        for (index, actor) in self.actors.iter_mut().enumerate() {
            actor.step(WORLD);
            let cell = self.cells[(actor.phase + played) as u32 as usize % CELL_COUNT];
            let mut sprite = Sprite::new(cell).center(cell.size() / 2.0 - BODY).at(actor.position);
            if let Some(material) = self.materials[index % 3] {
                sprite = sprite.material(material);
            }
            if index % 20 == 0 {
                sprite = sprite.flash(Color::WHITE.with_alpha(0.7));
            }
            painter.draw(sprite.flip_x(actor.velocity.x < 0.0));
        }
        for puppet in &mut self.skeletons {
            puppet.advance(frame_time(frame));
            painter.draw(&*puppet);
        }
    }

    fn draw_in_front(&mut self, painter: &mut Painter<'_>, frame: usize) {
        painter.draw(self.map.at_time(time_of(frame)).only("roofs"));
        for (_, emitter) in &mut self.emitters {
            emitter.advance(frame_time(frame));
            painter.draw(&*emitter);
        }
        let visible = painter.visible();
        painter.draw(Sprite::new(self.light_map.frame()).at(visible.min).blend(Blend::Multiply));
        for actor in self.actors.iter().filter(|actor| visible.contains(actor.position)) {
            let corner = actor.position + 2.0 * BODY - vec2(12.0, 4.0);
            let health = actor.phase / CELL_COUNT as f32;
            painter.draw(Shape::rect(Rect::at(corner, vec2(24.0, 3.0))).color(Color::BLACK));
            painter.draw(Shape::rect(Rect::at(corner, vec2(24.0 * health, 3.0))).color(Color::hex(0x40e060)));
        }
        for (index, actor) in self.actors.iter().take(LABELS).enumerate() {
            painter.draw(Text::new(format_args!("Actor {index}")).at(actor.position).size(12.0).align(Align::Center));
        }
    }

    fn target(&self) -> Option<(TargetId, Color)> {
        Some((self.light_map, AMBIENT_LIGHT))
    }

    /// A light at each emitter, and at each actor that has a label.
    fn draw_target(&mut self, painter: &mut Painter<'_>, _: usize) {
        let light = Sprite::new(self.glow).centered().blend(Blend::Add);
        painter.extend(self.emitters.iter().map(|(position, _)| light.at(*position).scale(8.0)));
        painter.extend(self.actors.iter().take(LABELS).map(|actor| light.at(actor.position + BODY).scale(3.0)));
    }
}
