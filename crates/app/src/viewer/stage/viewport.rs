//! The current frame on its background: zoom, pan, onion skins and guides.

use kineograph::glam::Vec2;
use kineograph::image::RgbaImage;
use kineograph::{Camera, Canvas, Color, Context, Filter, Frame, FrameId, Key, Rect, Result, Screen, Sheet, Sprite};

use super::guides;
use super::pane::{ONION_SKINS, Pane};
use crate::viewer::settings::{FilterChoice, Settings, ZOOM_RANGE};
use crate::viewer::ui::Glyphs;

const CHECKER_SIZE: u32 = 16;
pub const BACKGROUNDS: [(&str, Option<Color>); 5] = [
    ("None", None),
    ("Black", Some(Color::BLACK)),
    ("Grey", Some(Color::hex(0x808080))),
    ("White", Some(Color::WHITE)),
    ("Magenta", Some(Color::hex(0xff00ff))),
];
const EARLIER_TINT: Color = Color::hex(0xff5050);
const LATER_TINT: Color = Color::hex(0x40a0ff);
/// The zoom levels of the keys and the wheel, in physical pixels per texel.
const ZOOM_LEVELS: [f32; 20] =
    [0.03125, 0.0625, 0.125, 0.25, 0.5, 0.75, 1., 2., 3., 4., 5., 6., 8., 12., 16., 24., 32., 48., 64., 128.];

pub struct Viewport {
    shows_skeleton: bool,
    /// `None` fits the window.
    chosen_zoom: Option<f32>,
    fitted_zoom: f32,
    scale_factor: f32,
    /// From the centre of a pane to the centre of the frame.
    pan: Vec2,
    /// The fraction of a wheel notch that a touchpad has scrolled so far.
    wheel_remainder: f32,
    filter: FilterChoice,
    checkerboard: FrameId,
    /// `None` is the checkerboard.
    pub background: Option<Color>,
    /// What is in the field for a background colour.
    pub typed_background: String,
    /// The initial background colour, if it is not one of `BACKGROUNDS`.
    own_background: Option<Color>,
    pub onion_skins: bool,
    pub guides: bool,
}

impl Viewport {
    pub fn new(settings: &Settings, cx: &mut Context) -> Result<Self> {
        let board = RgbaImage::from_fn(8 * CHECKER_SIZE, 8 * CHECKER_SIZE, |x, y| {
            if (x / CHECKER_SIZE + y / CHECKER_SIZE).is_multiple_of(2) {
                [0x58, 0x5d, 0x66, 255]
            } else {
                [0x4a, 0x4f, 0x58, 255]
            }
            .into()
        });
        Ok(Self {
            shows_skeleton: false,
            chosen_zoom: settings.zoom,
            fitted_zoom: 1.0,
            scale_factor: 1.0,
            pan: Vec2::ZERO,
            wheel_remainder: 0.0,
            filter: settings.filter,
            checkerboard: cx.atlas.add(Sheet::new([Frame::new("checkerboard", board)])?)?.frames()[0],
            background: settings.background,
            typed_background: String::new(),
            own_background: settings.background.filter(|own| BACKGROUNDS.iter().all(|(_, usual)| *usual != Some(*own))),
            onion_skins: false,
            guides: settings.guides,
        })
    }

    pub fn zoom(&self) -> f32 {
        self.chosen_zoom.unwrap_or(self.fitted_zoom)
    }

    pub fn filter(&self) -> Filter {
        match self.filter {
            // The parts of a skeleton are rotated and scaled, so no zoom keeps their pixels square.
            FilterChoice::Auto if self.shows_skeleton => Filter::Linear,
            chosen => chosen.at(self.zoom() * self.scale_factor),
        }
    }

    pub fn fit(&mut self) {
        self.chosen_zoom = None;
        self.pan = Vec2::ZERO;
    }

    /// Finds the zoom at which `size` fits in `room`.
    pub fn find_fit(&mut self, screen: Screen, room: Vec2, size: Vec2, is_skeleton: bool) {
        let fit = ((room * screen.scale_factor).round().max(Vec2::ONE) / size).min_element();
        self.fitted_zoom = if fit >= 1.0 { fit.floor() } else { fit } / screen.scale_factor;
        self.scale_factor = screen.scale_factor;
        self.shows_skeleton = is_skeleton;
    }

    pub fn handle_key(&mut self, key: Key) {
        match key {
            Key::Equal => self.zoom_by(1.0, Vec2::ZERO),
            Key::Minus => self.zoom_by(-1.0, Vec2::ZERO),
            Key::Digit0 => self.fit(),
            Key::Digit1 => {
                self.chosen_zoom = Some(1.0);
                self.pan = Vec2::ZERO;
            }
            Key::B => {
                let all = BACKGROUNDS.iter().map(|(_, color)| *color).chain(self.own_background.map(Some));
                self.background = all.skip_while(|color| *color != self.background).nth(1).flatten();
            }
            Key::F => self.filter = self.filter.next(),
            Key::N => self.onion_skins = !self.onion_skins,
            Key::P => self.guides = !self.guides,
            _ => {}
        }
    }

    pub fn pan(&mut self, by: Vec2) {
        self.pan += by;
    }

    /// Zooms by one level for each notch, around `anchor`, which is relative to the pane's centre.
    pub fn zoom_by(&mut self, notches: f32, anchor: Vec2) {
        let old = self.zoom();
        let total = self.wheel_remainder + notches;
        self.wheel_remainder = total.fract();
        let levels = ZOOM_LEVELS.into_iter().map(|level| level / self.scale_factor);
        let new = match total as isize {
            0 => return,
            steps @ 1.. => levels.filter(|level| *level > old * 1.001).take(steps.unsigned_abs()).last(),
            steps => levels.rev().filter(|level| *level < old / 1.001).take(steps.unsigned_abs()).last(),
        };
        let new = new.unwrap_or(old).clamp(*ZOOM_RANGE.start(), *ZOOM_RANGE.end());
        self.chosen_zoom = Some(new);
        self.pan = anchor + (self.pan - anchor) * new / old;
    }

    /// The position of a frame's top-left corner, snapped to a physical pixel so that the frame stays sharp.
    pub fn corner(&self, area: Rect, size: Vec2) -> Vec2 {
        let corner = area.center() + self.pan - size * self.zoom() / 2.0;
        (corner * self.scale_factor + 0.01).floor() / self.scale_factor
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

    pub fn draw(&self, canvas: &mut Canvas<'_>, pane: &Pane, glyphs: &Glyphs) {
        let Pane { document, playback, area, .. } = pane;
        let camera = &Camera::default();
        if let Some(shown) = &pane.map {
            let corner = self.corner(*area, pane.size());
            let screen = canvas.screen();
            let in_map = shown.camera(corner, self.zoom());
            let edge = Rect::at(corner, pane.size() * self.zoom()).intersection(*area).unwrap_or_default();
            canvas
                .view(&in_map)
                .filter(self.filter())
                .scissor(edge)
                .draw(shown.map.at_time(playback.player.time()).without_parallax());
            if self.guides {
                guides::draw_for_map(&mut canvas.view(camera).scissor(*area), glyphs, &shown.map, |point| {
                    in_map.to_screen(screen, point)
                });
            }
            return;
        }
        let mut painter = canvas.view(camera).filter(self.filter()).scissor(*area);
        if let Some(skeleton) = &pane.skeleton {
            for (distance, flash, color) in self.onion_skin_looks() {
                let mut onion_skin = skeleton.puppet.clone();
                onion_skin.player_mut().seek(playback.neighbour(distance).time.start);
                onion_skin.flash = flash;
                onion_skin.color = color;
                painter.draw(&onion_skin);
            }
            painter.draw(&skeleton.puppet);
            drop(painter);
            if self.guides {
                guides::draw_for_puppet(&mut canvas.view(camera).scissor(*area), &skeleton.puppet);
            }
            return;
        }
        let corner = |index: usize, frame: FrameId| {
            let (size, offset) = playback.alignment.place(index, frame.size());
            self.corner(*area, size) + offset * self.zoom()
        };
        let sprite = |index, frame| Sprite::new(frame).center(Vec2::ZERO).at(corner(index, frame)).scale(self.zoom());
        let Some((index, frame)) = document.stream.shown() else { return };
        for ((_, flash, color), skin) in self.onion_skin_looks().zip(&pane.onion_skins) {
            if let Some((index, frame)) = *skin {
                painter.draw(sprite(index, frame).flash(flash).color(color));
            }
        }
        painter.draw(sprite(index, frame));
        drop(painter);
        if let Some(described) = document.sheet.frames().get(index).filter(|_| self.guides) {
            let painter = &mut canvas.view(camera).scissor(*area);
            guides::draw_for_frame(painter, glyphs, corner(index, frame), self.zoom(), frame, &described.rects);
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
