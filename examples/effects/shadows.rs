//! Soft shadows from the walls of a map.
//!
//! The light has a shadow map: a render target, centred on it, of how much of it is hidden from each point.

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::glam::{IVec2, Vec2, Vec3, ivec2, uvec2, vec2};
use kineograph::map::{Content, Layer, MapGrid, Orientation, TileLayer};
use kineograph::{
    Blend, Camera, Canvas, Color, Context, Map, MaterialId, Rect, Result, Scaling, Scene, Shape, Style, TargetId,
};

use super::lights::add_relief;

const PLAN: [&str; 10] = [
    "####################",
    "#..................#",
    "#..##.........#....#",
    "#..##.........#....#",
    "#.............#..#.#",
    "#.....#............#",
    "#..................#",
    "#........####...#..#",
    "#..................#",
    "####################",
];
const CELL: f32 = 24.0;
const REACH: f32 = 320.0;

/// The share of the light's disc that one edge hides from a point. The light is at the origin, and the parameters are the
/// edge's ends. The shares of a wall's edges add up to the wall's.
const SHADOW: &str = "
const RADIUS = 8.0;

fn angle_between(first: vec2f, second: vec2f) -> f32 {
    return atan2(first.x * second.y - first.y * second.x, dot(first, second));
}

fn shade(fragment: Fragment) -> vec4f {
    let point = fragment.world;
    let start = angle_between(-point, fragment.parameters.xy - point);
    let end = angle_between(-point, fragment.parameters.zw - point);
    let half_light = atan2(RADIUS, length(point));
    let hidden = (clamp(start, -half_light, half_light) - clamp(end, -half_light, half_light)) / (2.0 * half_light);
    // It is negative on the light's side of the edge.
    return vec4f(vec3f(select(0.0, hidden, start - end < radians(180.0))), 1.0);
}";

/// The light of the example `lights`, less its shadow.
const LIT: &str = "
struct Light { position: vec3f, reach: f32 }
@group(2) @binding(0) var<uniform> light: Light;

fn shade(fragment: Fragment) -> vec4f {
    let normal = normalize((companion_color(fragment.point).xyz * 2.0 - 1.0) * vec3f(1.0, -1.0, 1.0));
    let to_light = light.position - vec3f(fragment.world, 0.0);
    let hidden = texture_color(0u, 0.5 - to_light.xy / (2.0 * light.reach)).r;
    let falloff = saturate(1.0 - length(to_light) / light.reach);
    let strength = falloff * saturate(dot(normal, normalize(to_light))) * (1.0 - hidden);
    return vec4f(fragment.color.rgb * (vec3f(0.14, 0.15, 0.22) + vec3f(1.5, 1.25, 0.9) * strength), 1.0);
}";

pub struct Shadows {
    map: Map,
    pub edges: Vec<[Vec2; 2]>,
    shadow_map: TargetId,
    shadow: MaterialId,
    lit: MaterialId,
    light: Vec2,
}

/// The outline of a layer's filled cells, clockwise around each wall.
fn edges_of(walls: &TileLayer) -> Vec<[Vec2; 2]> {
    let mut edges = Vec::new();
    for cell in (0..walls.size().y).flat_map(|y| (0..walls.size().x).map(move |x| uvec2(x, y).as_ivec2())) {
        let middle = walls.grid().cell_rect(cell).center();
        for outward in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            if !walls.get(cell).is_empty() && walls.get(cell + outward).is_empty() {
                let half = outward.as_vec2() * CELL / 2.0;
                edges.push([middle + half - half.perp(), middle + half + half.perp()]);
            }
        }
    }
    edges
}

impl Shadows {
    pub fn new(cx: &mut Context) -> Result<Self> {
        let mut map = Map::default();
        let bevel = |inner: f32| move |at: Vec2| (at - at.clamp(-Vec2::splat(inner), Vec2::splat(inner))).extend(9.0);
        let floor = map.add_tile(add_relief(cx, 64, [190, 180, 165, 255], |at| bevel(29.0)(at).try_normalize())?);
        let wall = map.add_tile(add_relief(cx, 64, [150, 80, 70, 255], |at| bevel(22.0)(at).try_normalize())?);
        for tile in map.tiles_mut() {
            tile.size = Vec2::splat(CELL);
        }
        let grid = MapGrid::new(Orientation::Orthogonal, Vec2::splat(CELL));
        let mut ground = TileLayer::new(grid, IVec2::ZERO, uvec2(20, 10))?;
        let mut walls = ground.clone();
        for (row, y) in PLAN.into_iter().zip(0..) {
            for (letter, x) in row.chars().zip(0..) {
                let (layer, tile) = if letter == '#' { (&mut walls, wall) } else { (&mut ground, floor) };
                layer.set(ivec2(x, y), &[tile.into()])?;
            }
        }
        let edges = edges_of(&walls);
        map.layers = vec![Layer::new("ground", Content::Tiles(ground)), Layer::new("walls", Content::Tiles(walls))];

        let shadow_map = cx.atlas.add_target(TargetSize::Fixed(640, 640), TargetFormat::Rgba8)?;
        let lit = cx.renderer.add_material("lit", LIT)?;
        cx.renderer.set_texture(lit, 0, shadow_map.frame())?;
        Ok(Self { map, edges, shadow_map, shadow: cx.renderer.add_material("shadow", SHADOW)?, lit, light: Vec2::ZERO })
    }
}

impl Scene for Shadows {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        let swing = Vec2::from_angle(cx.time.as_secs_f32()) * vec2(50.0, 30.0);
        self.light = cx.input.pointer().unwrap_or(vec2(235.0, 95.0) + swing);
        cx.renderer.set_uniforms(self.lit, &Vec3::from((self.light, 60.0)).extend(REACH))
    }

    fn draw(&self, canvas: &mut Canvas) {
        let around_light =
            Camera::default().looking_at(Vec2::ZERO).with_scaling(Scaling::Stretch(Vec2::splat(2.0 * REACH)));
        let mut painter = canvas.view_into(self.shadow_map, Some(Color::BLACK), &around_light);
        for [start, end] in self.edges.iter().map(|edge| edge.map(|end| end - self.light)) {
            // Only an edge that faces away from the light casts a shadow, so the tops of the walls are lit.
            if start.perp_dot(end) > 0.0 {
                let shape = Shape::rect(behind(start, end)).material(self.shadow).blend(Blend::Add);
                painter.draw_styled(shape, Style::new().parameters((start, end)));
            }
        }
        drop(painter);

        let mut painter = canvas.view(&Camera::default());
        painter.draw(self.map.at_time(Default::default()).material(self.lit));
        painter.draw(Shape::circle(self.light, 4.0).color(Color::WHITE));
    }
}

/// A rectangle that holds the shadow of an edge, with its soft sides.
fn behind(start: Vec2, end: Vec2) -> Rect {
    let mut bounds = Rect { min: start.min(end), max: start.max(end) };
    for corner in [start, end] {
        for side in [-8.0, 8.0] {
            let far = corner + (corner + corner.normalize_or_zero().perp() * side) * 1000.0;
            bounds = Rect { min: bounds.min.min(far), max: bounds.max.max(far) };
        }
    }
    Rect { min: bounds.min.max(Vec2::splat(-REACH)), max: bounds.max.min(Vec2::splat(REACH)) }.grown(2.0)
}
