//! The current frame on its background: zoom, pan, onion skins and guides.

use kineograph::glam::Vec2;
use kineograph::image::RgbaImage;
use kineograph::stream::FrameStream;
use kineograph::{Atlas, Camera, Canvas, Color, Context, Filter, Frame, FrameId, Key, Result, Screen, Sheet, Sprite};

use super::content::PosedSkeleton;
use super::document::Document;
use super::playback::{Playback, Step};
use super::settings::{FilterChoice, Settings, ZOOM_RANGE};
use super::ui::guides;

const CHECKER_SIZE: u32 = 16;
const BACKGROUNDS: [Color; 4] = [Color::BLACK, Color::hex(0x808080), Color::WHITE, Color::hex(0xff00ff)];
const EARLIER_TINT: Color = Color::hex(0xff5050);
const LATER_TINT: Color = Color::hex(0x40a0ff);
/// The zoom levels of the keys and the wheel, in physical pixels per texel.
const ZOOM_LEVELS: [f32; 20] =
    [0.03125, 0.0625, 0.125, 0.25, 0.5, 0.75, 1., 2., 3., 4., 5., 6., 8., 12., 16., 24., 32., 48., 64., 128.];

pub struct Viewport {
    /// The skeleton that is shown in place of a frame.
    pub skeleton: Option<PosedSkeleton>,
    /// `None` fits the window.
    chosen_zoom: Option<f32>,
    fitted_zoom: f32,
    scale_factor: f32,
    /// From the centre of the window to the centre of the frame.
    pan: Vec2,
    /// The fraction of a wheel notch that a touchpad has scrolled so far.
    wheel_remainder: f32,
    filter: FilterChoice,
    checkerboard: FrameId,
    /// The first is shown, and `None` is the checkerboard.
    backgrounds: Vec<Option<Color>>,
    onion_skins: bool,
    /// The index and the id of each onion skin's frame, if it is decoded.
    onion_skin_frames: Vec<Option<(usize, FrameId)>>,
    guides: bool,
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
        let first = settings.background;
        let others = BACKGROUNDS.into_iter().filter(|color| Some(*color) != first).map(Some);
        Ok(Self {
            skeleton: None,
            chosen_zoom: settings.zoom,
            fitted_zoom: 1.0,
            scale_factor: 1.0,
            pan: Vec2::ZERO,
            wheel_remainder: 0.0,
            filter: settings.filter,
            checkerboard: cx.atlas.add(Sheet::new([Frame::new("checkerboard", board)])?)?.frames()[0],
            backgrounds: first.map(Some).into_iter().chain([None]).chain(others).collect(),
            onion_skins: false,
            onion_skin_frames: Vec::new(),
            guides: settings.guides,
        })
    }

    pub fn zoom(&self) -> f32 {
        self.chosen_zoom.unwrap_or(self.fitted_zoom)
    }

    pub fn filter(&self) -> Filter {
        match self.filter {
            // The parts of a skeleton are rotated and scaled, so no zoom keeps their pixels square.
            FilterChoice::Auto if self.skeleton.is_some() => Filter::Linear,
            chosen => chosen.at(self.zoom() * self.scale_factor),
        }
    }

    pub fn fit(&mut self) {
        (self.chosen_zoom, self.pan) = (None, Vec2::ZERO);
    }

    /// Finds the zoom at which `size` fits, leaving `margin` free on each side.
    pub fn layout(&mut self, screen: Screen, margin: Vec2, size: Vec2) {
        let window = screen.pixels.as_vec2();
        let fit = ((window - 2.0 * margin * screen.scale_factor).max(window / 3.0) / size).min_element();
        self.fitted_zoom = if fit >= 1.0 { fit.floor() } else { fit } / screen.scale_factor;
        self.scale_factor = screen.scale_factor;
        let (corner, zoom) = (self.corner(screen, size), self.zoom());
        self.skeleton.iter_mut().for_each(|skeleton| skeleton.place(corner, zoom));
    }

    pub fn handle_key(&mut self, key: Key) {
        match key {
            Key::Equal => self.zoom_by(1.0, Vec2::ZERO),
            Key::Minus => self.zoom_by(-1.0, Vec2::ZERO),
            Key::Digit0 => self.fit(),
            Key::Digit1 => (self.chosen_zoom, self.pan) = (Some(1.0), Vec2::ZERO),
            Key::B => self.backgrounds.rotate_left(1),
            Key::F => self.filter = self.filter.next(),
            Key::N => self.onion_skins = !self.onion_skins,
            Key::P => self.guides = !self.guides,
            _ => {}
        }
    }

    pub fn pan(&mut self, by: Vec2) {
        self.pan += by;
    }

    /// Zooms by one level for each notch, around `anchor`, which is relative to the window's centre.
    pub fn zoom_by(&mut self, notches: f32, anchor: Vec2) {
        let (old, total) = (self.zoom(), self.wheel_remainder + notches);
        self.wheel_remainder = total.fract();
        let levels = ZOOM_LEVELS.into_iter().map(|level| level / self.scale_factor);
        let new = match total as isize {
            0 => return,
            steps @ 1.. => levels.filter(|level| *level > old * 1.001).take(steps.unsigned_abs()).last(),
            steps => levels.rev().filter(|level| *level < old / 1.001).take(steps.unsigned_abs()).last(),
        };
        let new = new.unwrap_or(old).clamp(*ZOOM_RANGE.start(), *ZOOM_RANGE.end());
        (self.chosen_zoom, self.pan) = (Some(new), anchor + (self.pan - anchor) * new / old);
    }

    /// The position of a frame's top-left corner, snapped to a physical pixel so that the frame stays sharp.
    fn corner(&self, screen: Screen, size: Vec2) -> Vec2 {
        let corner = screen.rect().center() + self.pan - size * self.zoom() / 2.0;
        (corner * screen.scale_factor + 0.01).floor() / screen.scale_factor
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, document: &Document, playback: &Playback) {
        let screen = canvas.screen();
        match self.backgrounds[0] {
            Some(color) => canvas.background(color),
            None => {
                let board = Sprite::new(self.checkerboard).tiled(screen.rect().size());
                canvas.view(&Camera::default()).filter(Filter::Nearest).draw(board);
            }
        }
        if let Some(skeleton) = &self.skeleton {
            return self.draw_skeleton(canvas, skeleton, playback);
        }
        let corner = |index: usize, frame: FrameId| {
            let (size, offset) = playback.stage.place(index, frame.size());
            self.corner(screen, size) + offset * self.zoom()
        };
        let sprite = |index, frame| Sprite::new(frame).center(Vec2::ZERO).at(corner(index, frame)).scale(self.zoom());
        let Some((index, frame)) = document.stream.shown() else { return };
        let mut painter = canvas.view(&Camera::default()).filter(self.filter());
        for ((_, flash, color), skin) in self.onion_skin_steps(playback).zip(&self.onion_skin_frames) {
            skin.iter().for_each(|&(index, frame)| painter.draw(sprite(index, frame).flash(flash).color(color)));
        }
        painter.draw(sprite(index, frame));
        drop(painter);
        if let Some(described) = document.sheet.frames().get(index).filter(|_| self.guides) {
            let painter = &mut canvas.view(&Camera::default());
            guides::draw_for_frame(painter, corner(index, frame), self.zoom(), frame, &described.rects);
        }
    }

    /// Takes those of the onion skins that are decoded.
    pub fn fetch_onion_skins(&mut self, stream: &mut FrameStream, playback: &Playback, atlas: &mut Atlas) {
        let indices = self.onion_skin_steps(playback).map(|(step, ..)| playback.player.clip().frames()[step.index]);
        self.onion_skin_frames = indices.map(|index| Some((index, stream.get(index, atlas)?))).collect();
    }

    fn draw_skeleton(&self, canvas: &mut Canvas<'_>, skeleton: &PosedSkeleton, playback: &Playback) {
        let mut painter = canvas.view(&Camera::default()).filter(self.filter());
        for (step, flash, color) in self.onion_skin_steps(playback) {
            let mut onion_skin = skeleton.puppet.clone();
            onion_skin.player_mut().seek(step.time.start);
            (onion_skin.flash, onion_skin.color) = (flash, color);
            painter.draw(&onion_skin);
        }
        painter.draw(&skeleton.puppet);
        drop(painter);
        if self.guides {
            guides::draw_for_puppet(&mut canvas.view(&Camera::default()), &skeleton.puppet);
        }
    }

    /// The onion skins, each with its flash and its tint.
    fn onion_skin_steps<'t>(&self, playback: &'t Playback) -> impl Iterator<Item = (&'t Step, Color, Color)> {
        let skins = [(-2, EARLIER_TINT, 0.2), (2, LATER_TINT, 0.2), (-1, EARLIER_TINT, 0.45), (1, LATER_TINT, 0.45)];
        self.onion_skins.then_some(skins).into_iter().flatten().map(|(distance, tint, opacity)| {
            (playback.neighbour(distance), tint.with_alpha(0.7), Color::WHITE.with_alpha(opacity))
        })
    }
}
