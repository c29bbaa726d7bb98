//! Draws a pane on its background, with its onion skins.

use kineograph::glam::Vec2;
use kineograph::image::RgbaImage;
use kineograph::{Camera, Canvas, Color, Context, Filter, Frame, FrameId, Rect, Result, Sheet, Sprite};
use kineograph_demos::scenes::shared::draw_bones;

use super::pane::{ONION_SKINS, Pane};
use super::viewport::Viewport;
use crate::viewer::settings::{FilterChoice, Settings};

const CHECKER_SIZE: u32 = 16;
pub const BACKGROUNDS: [(&str, Option<Color>); 5] = [
    ("Checkerboard", None),
    ("Black", Some(Color::BLACK)),
    ("Grey", Some(Color::hex(0x808080))),
    ("White", Some(Color::WHITE)),
    ("Magenta", Some(Color::hex(0xff00ff))),
];
const EARLIER_TINT: Color = Color::hex(0xff5050);
const LATER_TINT: Color = Color::hex(0x40a0ff);

/// How the stage shows things. None of it reaches an export.
pub struct Look {
    /// `None` is the checkerboard.
    pub background: Option<Color>,
    pub filter: FilterChoice,
    pub onion_skins: bool,
    pub guides: bool,
    /// The initial background colour, if it is not one of `BACKGROUNDS`.
    own_background: Option<Color>,
    checkerboard: FrameId,
}

impl Look {
    pub fn new(settings: &Settings, cx: &mut Context) -> Result<Self> {
        let board = RgbaImage::from_fn(8 * CHECKER_SIZE, 8 * CHECKER_SIZE, |x, y| {
            let is_light = (x / CHECKER_SIZE + y / CHECKER_SIZE).is_multiple_of(2);
            if is_light { [0x58, 0x5d, 0x66, 255] } else { [0x4a, 0x4f, 0x58, 255] }.into()
        });
        Ok(Self {
            background: settings.background,
            filter: settings.filter,
            onion_skins: false,
            guides: settings.guides,
            own_background: settings.background.filter(|own| BACKGROUNDS.iter().all(|(_, usual)| *usual != Some(*own))),
            checkerboard: cx.atlas.add(Sheet::new([Frame::new("checkerboard", board)])?)?.frames()[0],
        })
    }

    pub fn next_background(&mut self) {
        let all = BACKGROUNDS.iter().map(|(_, color)| *color).chain(self.own_background.map(Some));
        self.background = all.skip_while(|color| *color != self.background).nth(1).flatten();
    }

    pub fn draw_background(&self, canvas: &mut Canvas<'_>) {
        match self.background {
            Some(color) => canvas.background(color),
            None => {
                let board = Sprite::new(self.checkerboard).tiled(canvas.screen().rect().size());
                canvas.view(&Camera::default()).filter(Filter::Nearest).draw(board);
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, pane: &Pane, view: &Viewport) {
        let area = pane.area.unwrap_or_default();
        let playback = &pane.playback;
        let zoom = view.zoom();
        let filter = match self.filter {
            // The parts of a skeleton are rotated and scaled, so no zoom keeps their pixels square.
            FilterChoice::Auto if pane.skeleton.is_some() => Filter::Linear,
            chosen => chosen.at(zoom * view.scale_factor),
        };
        if let Some(shown) = &pane.map {
            let corner = pane.corner(view);
            let edge = Rect::at(corner, pane.size() * zoom).intersection(area).unwrap_or_default();
            let map = shown.map.at_time(playback.player.time()).without_parallax();
            canvas.view(&shown.camera(corner, zoom)).filter(filter).scissor(edge).draw(map);
            return;
        }
        let mut painter = canvas.view(&Camera::default()).filter(filter).scissor(area);
        if let Some(skeleton) = &pane.skeleton {
            for (distance, flash, color) in self.onion_skin_looks() {
                let mut onion_skin = skeleton.puppet.clone();
                onion_skin.player_mut().seek(playback.neighbour(distance).time.start);
                onion_skin.flash = flash;
                onion_skin.color = color;
                painter.draw(&onion_skin);
            }
            painter.draw(&skeleton.puppet);
            if self.guides {
                draw_bones(&mut painter, &skeleton.puppet);
            }
            return;
        }
        let sprite = |(index, frame): (usize, FrameId)| {
            Sprite::new(frame).center(Vec2::ZERO).at(pane.corner_of(index, frame.size(), view)).scale(zoom)
        };
        for ((_, flash, color), skin) in self.onion_skin_looks().zip(&pane.onion_skins) {
            if let Some(skin) = *skin {
                painter.draw(sprite(skin).flash(flash).color(color));
            }
        }
        if let Some(shown) = pane.stream.shown() {
            painter.draw(sprite(shown));
        }
    }

    /// Each onion skin's distance from the current frame, its flash and its tint.
    fn onion_skin_looks(&self) -> impl Iterator<Item = (isize, Color, Color)> {
        ONION_SKINS.into_iter().filter(|_| self.onion_skins).map(|distance| {
            let tint = if distance < 0 { EARLIER_TINT } else { LATER_TINT };
            (distance, tint.with_alpha(0.7), Color::WHITE.with_alpha(if distance.abs() == 1 { 0.45 } else { 0.2 }))
        })
    }
}
