//! Soft shadows. A render target covers the room, and each of its colour channels says how much of one light is hidden.

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::glam::{Vec2, vec2};
use kineograph::{Blend, Camera, Canvas, Color, Context, MaterialId, Rect, Result, Scaling, Shape, Style, TargetId};

use super::lighting::Light;

/// The lighting's shader has it too.
const ROOM: Vec2 = vec2(800.0, 600.0);
/// The shadows are soft, so a coarse map does.
const MAP_SIZE: TargetSize = TargetSize::Fixed(120, 90);
/// One for each of the first lights. Any further light casts no shadow.
const CHANNELS: [Color; 3] = [Color::hex(0xff0000), Color::hex(0x00ff00), Color::hex(0x0000ff)];
/// The radius of a flame. `SHADOW` has it too.
const RADIUS: f32 = 14.0;

/// The share of the light's disc that one edge hides from a point. The light is at the origin, and the parameters are the
/// edge's ends. The shares of a wall's edges add up to the wall's.
const SHADOW: &str = "
const RADIUS = 14.0;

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
    return vec4f(fragment.color.rgb * select(0.0, hidden, start - end < radians(180.0)), 1.0);
}";

pub struct Shadows {
    material: MaterialId,
    map: TargetId,
}

impl Shadows {
    /// Makes the map the first texture of `lit`.
    pub fn new(cx: &mut Context, lit: MaterialId) -> Result<Self> {
        let map = cx.atlas.add_target(MAP_SIZE, TargetFormat::Rgba8)?;
        cx.renderer.set_texture(lit, 0, map.frame())?;
        Ok(Self { material: cx.renderer.add_material("shadow", SHADOW)?, map })
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, lights: &[Light], casters: impl Iterator<Item = Rect> + Clone) {
        let mut clear = Some(Color::BLACK);
        for (light, channel) in lights.iter().zip(CHANNELS) {
            // This view's world has the light at its origin.
            let room = Rect::at(-light.position, ROOM);
            let reach = Rect::around(Vec2::ZERO, Vec2::splat(2.0 * light.reach));
            let camera = Camera::default().looking_at(room.center()).with_scaling(Scaling::Stretch(ROOM));
            let mut painter = canvas.view_into(self.map, clear.take(), &camera);
            // A brazier does not hide its own flame.
            for caster in casters.clone().filter(|caster| !caster.grown(30.0).contains(light.position)) {
                let [min, max] = [caster.min, caster.max].map(|corner| corner - light.position);
                let clockwise = [min, vec2(max.x, min.y), max, vec2(min.x, max.y), min];
                for &[start, end] in clockwise.array_windows() {
                    if start.perp_dot(end) > 0.0
                        && let Some(area) = behind(start, end).intersection(reach)
                    {
                        let shape =
                            Shape::rect(area.grown(8.0)).color(channel).material(self.material).blend(Blend::Add);
                        painter.draw_styled(shape, Style::new().parameters((start, end)));
                    }
                }
            }
        }
    }
}

/// A rectangle that holds the shadow of an edge, with its soft sides.
fn behind(start: Vec2, end: Vec2) -> Rect {
    let mut bounds = Rect { min: start.min(end), max: start.max(end) };
    for corner in [start, end] {
        for side in [-RADIUS, RADIUS] {
            let far = corner + (corner + corner.normalize_or_zero().perp() * side) * 1000.0;
            bounds = Rect { min: bounds.min.min(far), max: bounds.max.max(far) };
        }
    }
    bounds
}
