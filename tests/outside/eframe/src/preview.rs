//! The scene in the central panel. It knows nothing of egui.

use kineograph::glam::{Vec2, vec2};
use kineograph::map::Map;
use kineograph::{Camera, Canvas, Color, Context, Key, Player, Result, Scene, Sheet, Sprite, Text};

use crate::{Controls, backdrop};

const BACKGROUND: Color = Color::rgb(20, 30, 50);
const COPY_SCALE: f32 = 0.25;

pub struct Preview {
    pub controls: Controls,
    player: Player,
    backdrop: Map,
    /// Where the user has clicked, in the world.
    copies: Vec<Vec2>,
}

impl Preview {
    pub fn new(cx: &mut Context, sheet: Sheet) -> Result<Self> {
        let player = Player::new(cx.atlas.add(sheet)?.clip("all")?);
        let backdrop = backdrop::build(&mut cx.atlas)?;
        Ok(Self { controls: Controls::default(), player, backdrop, copies: Vec::new() })
    }

    fn camera(&self) -> Camera {
        Camera::default().looking_at(Vec2::ZERO).with_zoom(self.controls.zoom)
    }
}

impl Scene for Preview {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        // The time passed under the old controls, so resuming skips nothing.
        self.player.advance(cx.dt);
        self.player.set_speed(self.controls.speed);
        if self.controls.playing {
            self.player.resume();
        } else {
            self.player.pause();
            cx.rest();
        }
        if cx.input.pressed(Key::MouseLeft) {
            self.copies.extend(cx.pointer_in(&self.camera()));
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.background(BACKGROUND);
        let backdrop = self.backdrop.at_time(canvas.time());
        let [red, green, blue] = self.controls.tint;
        let sprite = Sprite::new(self.player.frame()).centered().color(Color::rgb(red, green, blue));

        let mut world = canvas.view(&self.camera());
        world.draw(backdrop);
        world.draw(sprite);
        for &position in &self.copies {
            world.draw(sprite.scale(COPY_SCALE).at(position));
        }
        drop(world);

        let (number, count) = (self.player.index() + 1, self.player.clip().frames().len());
        canvas.view(&Camera::default()).draw(Text::new(format_args!("Frame {number} of {count}")).at(vec2(8.0, 8.0)));
    }
}
