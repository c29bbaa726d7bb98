//! A user's game, as `docs/web.md` has it, that shows the browser tests what it sees.

#[path = "game/extras.rs"]
mod extras;
#[path = "game/twins.rs"]
mod twins;
#[path = "game/vectors.rs"]
mod vectors;

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::glam::vec2;
use kineograph::window::winit::event::WindowEvent;
use kineograph::{
    Camera, Canvas, Color, Context, Error, Flipbook, Font, FrameId, Key, Load, Loader, MaterialId, Music, Options,
    Rect, Result, Scene, Sprite, TargetId, window,
};

const FILES: [&str; 3] = ["files/solid #1.png", "files/tone.ogg", vectors::FONT];
const LEVEL_FILES: usize = 8;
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
    /// Shown in place of the rest, after the key R.
    extras: Option<extras::Extras>,
    clicks: usize,
    typed: String,
    /// The same through `Input::text`, with Backspace applied.
    line: String,
    close_requests: usize,
    /// Shown in place of the rest, after the key G.
    stripes: Option<TargetId>,
    /// After the key V, paths and text are shown in place of the rest.
    font: Option<Font>,
    /// Started by the key L. Its last frame then takes the place of `solid`.
    loader: Option<Loader>,
    /// The updates in which the loader's progress rose.
    loading_steps: usize,
}

impl Game {
    fn new(cx: &mut Context) -> Result<Self> {
        let material = cx.renderer.add_material("material", MATERIAL)?;
        cx.renderer.set_uniforms(material, &0.6_f32)?;
        cx.audio.play_music(&Music::open(FILES[1])?)?;
        Ok(Self {
            solid: cx.atlas.add(kineograph::open(FILES[0])?)?.frames()[0],
            material,
            book: Flipbook::new(kineograph::Import::default().open(&[FILES[0]; 300])?)?,
            twins: None,
            extras: None,
            clicks: 0,
            typed: String::new(),
            line: String::new(),
            close_requests: 0,
            stripes: None,
            font: None,
            loader: None,
            loading_steps: 0,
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
        if cx.input.pressed(Key::R) {
            self.extras = Some(extras::Extras::new(cx, FILES[0])?);
        }
        if let Some(extras) = &mut self.extras {
            extras.update(cx)?;
        }
        if cx.input.pressed(Key::G) {
            self.stripes = Some(cx.atlas.add_target(TargetSize::Fixed(8, 8), TargetFormat::Rgba8)?);
        }
        if cx.input.pressed(Key::V) {
            self.font = Some(Font::open(vectors::FONT)?);
        }
        if cx.input.pressed(Key::L) {
            let files = (0..LEVEL_FILES).map(|number| format!("level/{number}.png"));
            self.loader = Some(Loader::start([Load::open("level").with_preload(files)])?);
        }
        if let Some(loader) = &mut self.loader {
            let before = loader.progress();
            let sheets = loader.update(&mut cx.atlas)?;
            self.loading_steps += usize::from(loader.progress() > before);
            if let Some(sheets) = sheets {
                self.solid = sheets[0].frames()[LEVEL_FILES - 1];
                self.loader = None;
            }
        }
        if cx.input.pressed(Key::M) {
            cx.renderer.remove_material(self.material);
        }
        for letter in cx.input.text().chars() {
            match letter {
                '\u{8}' => drop(self.line.pop()),
                letter => self.line.push(letter),
            }
        }
        // It agrees to close at the third request.
        self.close_requests += usize::from(cx.input.close_requested());
        if cx.input.close_requested() && self.close_requests == 3 {
            cx.quit();
        }
        cx.window_settings.confirms_close ^= cx.input.pressed(Key::Digit1);
        cx.window_settings.takes_tab ^= cx.input.pressed(Key::Digit2);
        cx.window_settings.counts_hidden_time ^= cx.input.pressed(Key::Digit3);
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
        let screen = cx.screen();
        let pointer = cx.input.pointer().unwrap_or_default();
        cx.title = format!(
            r#"{{"pixels":{},"scale":{},"pointer":{pointer},"clicks":{},"held":{},"typed":{:?},"fullscreen":{},
                "line":{:?},"closeRequests":{},"time":{},"loadingSteps":{},"captured":{:?},"hovered":{}}}"#,
            screen.pixels,
            screen.scale_factor,
            self.clicks,
            cx.input.held(Key::MouseLeft) || cx.input.held(Key::A),
            self.typed,
            cx.fullscreen,
            self.line,
            self.close_requests,
            cx.time.as_millis(),
            self.loading_steps,
            self.extras.as_ref().map_or([0; 4], |extras| extras.captured),
            self.extras.as_ref().is_some_and(|extras| extras.is_hovered),
        );
        if self.loader.is_none() {
            cx.rest();
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(Color::hex(0x204060));
        if let Some(twins) = &self.twins {
            return twins.draw(canvas);
        }
        if let Some(extras) = &self.extras {
            return extras.draw(canvas);
        }
        if let Some(font) = &self.font {
            return vectors::draw(canvas, font);
        }
        let sprite = Sprite::new(self.solid);
        if let Some(target) = self.stripes {
            return draw_stripes(canvas, sprite, target);
        }
        canvas.view(&Camera::default()).extend([sprite, sprite.material(self.material).at(vec2(20.0, 0.0))]);
        canvas.flipbook(&self.book, 299, Rect::new(40.0, 0.0, 16.0, 16.0));
    }
}

/// Tiled fills at 64 offsets within a pixel, and below them a target of which only the right half is cleared to blue.
fn draw_stripes(canvas: &mut Canvas<'_>, sprite: Sprite, target: TargetId) {
    let whole = Camera::default();
    canvas.view_into(target, Some(Color::WHITE), &whole);
    canvas.view_into(target, Some(Color::hex(0x0000ff)), &whole.with_viewport(Rect::new(4.0, 0.0, 4.0, 8.0)));
    let mut painter = canvas.view(&whole);
    for row in 0..64 {
        let corner = vec2(row as f32 / 64.0, row as f32 * 8.0);
        painter.draw(sprite.at(corner).scale_xy(vec2(1.0, 0.5)).tiled(vec2(320.0, 16.0)));
    }
    painter.draw(Sprite::new(target.frame()).at(vec2(0.0, 550.0)));
}

fn main() -> Result<()> {
    kineograph_site::log_to_console();
    window::run(Options::default().with_preload(FILES), Game::new)
}
