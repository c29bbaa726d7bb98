//! A user's game, as `docs/web.md` has it, that shows the browser tests what it sees.

#[path = "game/twins.rs"]
mod twins;

use kineograph::glam::vec2;
use kineograph::window::winit::event::WindowEvent;
use kineograph::{
    Camera, Canvas, Color, Context, Error, Flipbook, FrameId, Key, MaterialId, Music, Options, Rect, Result, Scene,
    Sprite, window,
};

const FILES: [&str; 2] = ["files/solid #1.png", "files/tone.ogg"];
/// WebGL2 would refuse its uniform's size, and WebGPU its derivative in a branch.
const MATERIAL: &str = "@group(2) @binding(0) var<uniform> green: f32;
    fn shade(fragment: Fragment) -> vec4f {
        var blue = 0.0;
        if fragment.color.a > 0.5 { blue = fwidth(fragment.screen.x); }
        return vec4f(0.0, green, blue, 1.0);
    }";

struct Game {
    solid: FrameId,
    material: MaterialId,
    /// It has more frames than one texture array holds.
    book: Flipbook,
    /// Shown in place of the rest, after the key T.
    twins: Option<twins::Twins>,
    clicks: usize,
    typed: String,
}

impl Game {
    fn new(cx: &mut Context) -> Result<Self> {
        // The demos are tested on the path that a software adapter takes, so this takes the other.
        cx.renderer.set_tuning(kineograph::Tuning::GraphicsCard);
        let material = cx.renderer.add_material("material", MATERIAL)?;
        cx.renderer.set_uniforms(material, &0.6_f32)?;
        cx.audio.play_music(&Music::open(FILES[1])?)?;
        Ok(Self {
            solid: cx.atlas.add(kineograph::open(FILES[0])?)?.frames()[0],
            material,
            book: Flipbook::new(kineograph::Import::default().open(&[FILES[0]; 300])?)?,
            twins: None,
            clicks: 0,
            typed: String::new(),
        })
    }
}

impl Scene for Game {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        assert!(!cx.input.pressed(Key::P), "<b>on purpose</b>");
        if cx.input.pressed(Key::E) {
            return Err(Error::file("<i>level</i>.json", "it is wrong"));
        }
        if cx.input.pressed(Key::T) {
            self.twins = Some(twins::Twins::new(cx, self.solid)?);
        }
        cx.fullscreen ^= cx.input.pressed(Key::F);
        self.clicks += usize::from(cx.input.pressed(Key::MouseLeft));
        for event in cx.input.window_events() {
            if let WindowEvent::KeyboardInput { event, .. } = event
                && event.state.is_pressed()
            {
                self.typed.extend(event.text.as_deref());
            }
        }
        // winit puts the title in the canvas's attribute `alt`.
        let (screen, pointer) = (cx.screen(), cx.input.pointer().unwrap_or_default());
        cx.title = format!(
            r#"{{"pixels":{},"scale":{},"pointer":{pointer},"clicks":{},"held":{},"typed":{:?},"fullscreen":{}}}"#,
            screen.pixels,
            screen.scale_factor,
            self.clicks,
            cx.input.held(Key::MouseLeft) || cx.input.held(Key::A),
            self.typed,
            cx.fullscreen,
        );
        cx.rest();
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(Color::hex(0x204060));
        if let Some(twins) = &self.twins {
            return twins.draw(canvas);
        }
        let sprite = Sprite::new(self.solid);
        canvas.view(&Camera::default()).extend([sprite, sprite.material(self.material).at(vec2(20.0, 0.0))]);
        canvas.flipbook(&self.book, 299, Rect::new(40.0, 0.0, 16.0, 16.0));
    }
}

fn main() -> Result<()> {
    window::run(Options::default().with_preload(FILES), Game::new)
}
