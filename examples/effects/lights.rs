//! Point lights on normal-mapped sprites.

use kineograph::glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};
use kineograph::image::RgbaImage;
use kineograph::{Camera, Canvas, Color, Context, Frame, FrameId, MaterialId, Result, Scene, Shape, Sheet, Sprite};

const LIT: &str = "
// A position's z is its height above the scene, and its w is how far the light reaches.
struct Light { position: vec4f, color: vec4f }
@group(2) @binding(0) var<uniform> lights: array<Light, 2>;

fn shade(fragment: Fragment) -> vec4f {
    // Green is up in the map, as most tools save it. The sprite's axes turn and flip the normal with the sprite.
    let stored = companion_color(fragment.point).xyz * 2.0 - 1.0;
    let normal = normalize(vec3f(stored.x * normalize(fragment.x_axis) - stored.y * normalize(fragment.y_axis), stored.z));
    var light = vec3f(0.15);
    for (var index = 0; index < 2; index++) {
        let to_light = lights[index].position.xyz - vec3f(fragment.world, 0.0);
        let falloff = saturate(1.0 - length(to_light) / lights[index].position.w);
        light += lights[index].color.rgb * falloff * saturate(dot(normal, normalize(to_light)));
    }
    return vec4f(fragment.color.rgb * light, fragment.color.a);
}";

pub struct Lights {
    brick: FrameId,
    ball: FrameId,
    material: MaterialId,
    /// Each light's position and colour.
    pub lights: [[Vec4; 2]; 2],
}

/// Adds a frame of one colour, with its normal map. It is transparent where it has no normal.
pub fn add_relief(
    cx: &mut Context,
    width: u32,
    color: [u8; 4],
    normal: impl Fn(Vec2) -> Option<Vec3>,
) -> Result<FrameId> {
    let mut add = |pixel: &dyn Fn(Vec3) -> [u8; 4]| {
        let from_middle = |x, y| vec2(x as f32 + 0.5 - width as f32 / 2.0, 31.5 - y as f32);
        let image = RgbaImage::from_fn(width, 64, |x, y| normal(from_middle(x, y)).map_or([0; 4], pixel).into());
        cx.atlas.add(Sheet::new([Frame::new("relief", image)])?)
    };
    let colors = add(&|_| color)?;
    let normals = add(&|normal| (normal * 127.5 + 128.0).extend(255.0).to_array().map(|channel| channel as u8))?;
    cx.atlas.set_companions(&colors, &normals)?;
    Ok(colors.frames()[0])
}

impl Lights {
    pub fn new(cx: &mut Context) -> Result<Self> {
        let bevel = |at: Vec2| (at - at.clamp(vec2(-54.0, -22.0), vec2(54.0, 22.0))).extend(5.0).try_normalize();
        let sphere = |at: Vec2| (at.length() < 30.0).then(|| at.extend((900.0 - at.length_squared()).sqrt()) / 30.0);
        Ok(Self {
            brick: add_relief(cx, 128, [170, 140, 125, 255], bevel)?,
            ball: add_relief(cx, 64, [230, 230, 230, 255], sphere)?,
            material: cx.renderer.add_material("lit", LIT)?,
            lights: Default::default(),
        })
    }
}

impl Scene for Lights {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        let swing = Vec2::from_angle(cx.time.as_secs_f32()) * vec2(150.0, 80.0);
        let light = |at: Vec2, color: Vec3| [vec4(240.0 + at.x, 120.0 + at.y, 45.0, 330.0), color.extend(1.0)];
        self.lights = [light(swing, vec3(1.5, 1.05, 0.5)), light(-swing, vec3(0.4, 0.8, 1.5))];
        cx.renderer.set_uniforms(self.material, &self.lights)
    }

    fn draw(&self, canvas: &mut Canvas) {
        let mut painter = canvas.view(&Camera::default());
        for (column, row) in (0..72).map(|index| (index % 9, index / 9)) {
            let corner = vec2((column * 64 - row % 2 * 32) as f32, (row * 32) as f32);
            painter.draw(Sprite::new(self.brick).at(corner).scale(0.5).material(self.material));
        }
        // However a ball is turned or flipped, its bright side faces the light.
        let ball = Sprite::new(self.ball).centered().material(self.material);
        painter.draw(ball.at(vec2(150.0, 120.0)));
        painter.draw(ball.at(vec2(240.0, 120.0)).angle(2.0));
        painter.draw(ball.at(vec2(330.0, 120.0)).flip_x(true));
        painter.extend(self.lights.map(|[at, _]| Shape::circle(vec2(at.x, at.y), 3.0).color(Color::WHITE)));
    }
}
