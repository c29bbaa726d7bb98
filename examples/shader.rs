//! A palette swap, as a fragment shader of your own: `cargo run --example shader`.

use kineograph::glam::{Vec4, vec2, vec4};
use kineograph::{Camera, Canvas, Color, Context, MaterialId, Options, Player, Result, Scene, Sprite};

/// A colour near a swap's `before` is shifted by `after - before`, so the shading is kept.
const PALETTE_SWAP: &str = "
struct Swap { before: vec4f, after: vec4f }
@group(2) @binding(0) var<uniform> swaps: array<Swap, 2>;

fn shade(fragment: Fragment) -> vec4f {
    var color = fragment.color.rgb;
    for (var index = 0; index < 2; index++) {
        let swap = swaps[index];
        let nearness = 1.0 - smoothstep(0.15, 0.55, distance(fragment.color.rgb, swap.before.rgb));
        color += (swap.after.rgb - swap.before.rgb) * nearness;
    }
    return vec4f(color, fragment.color.a);
}";

const COAT: Vec4 = vec4(0.94, 0.44, 0.16, 1.0);
const RUFF: Vec4 = vec4(1.0, 0.96, 0.9, 1.0);

struct Foxes {
    player: Player,
    palettes: Vec<MaterialId>,
}

impl Foxes {
    fn new(cx: &mut Context) -> Result<Self> {
        let mut palettes = Vec::new();
        for [coat, ruff] in
            [[COAT, RUFF], [vec4(0.5, 0.6, 0.8, 1.0), RUFF], [vec4(0.3, 0.2, 0.4, 1.0), vec4(1.0, 0.8, 0.3, 1.0)]]
        {
            let material = cx.renderer.add_material("palette swap", PALETTE_SWAP)?;
            cx.renderer.set_uniforms(material, &[COAT, coat, RUFF, ruff])?;
            palettes.push(material);
        }
        Ok(Self { player: Player::new(cx.atlas.add(kineograph::open("assets/fox")?)?.clip("all")?), palettes })
    }
}

impl Scene for Foxes {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.player.advance(cx.dt);
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.background(Color::hex(0xb5e0f2));
        let mut painter = canvas.view(&Camera::default());
        for (row, palette) in self.palettes.iter().enumerate() {
            painter.draw(
                Sprite::new(self.player.frame()).at(vec2(200.0, 180.0) * row as f32).scale(0.65).material(*palette),
            );
        }
    }
}

fn main() -> Result<()> {
    kineograph::window::run(Options::default(), Foxes::new)
}
