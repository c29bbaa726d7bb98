//! The frame on its backdrop: zoom, pan, onion skins and guides.

use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{
    Camera, Canvas, Color, Context, Filter, Frame, FrameId, Key, Painter, Rect, Result, Screen, Shape, Sheet, Sprite,
};

use super::args::{FilterChoice, PlayArgs};
use super::document::{Details, Document};
use super::panels::{ACCENT, label};
use super::transport::Transport;
use crate::console::printable;
use crate::values::ZOOMS;

const SQUARE: u32 = 16;
const BACKDROPS: [Color; 4] = [Color::BLACK, Color::hex(0x808080), Color::WHITE, Color::hex(0xff00ff)];
const EARLIER: Color = Color::hex(0xff5050);
const LATER: Color = Color::hex(0x40a0ff);
const AREAS: [Color; 4] = [Color::hex(0x5cf08a), Color::hex(0xff7ad9), Color::hex(0x5cd6ff), Color::hex(0xff9a4d)];
/// The zooms that the keys and the wheel stop at, in physical pixels.
const STOPS: [f32; 20] =
    [0.03125, 0.0625, 0.125, 0.25, 0.5, 0.75, 1., 2., 3., 4., 5., 6., 8., 12., 16., 24., 32., 48., 64., 128.];

pub struct Picture {
    /// `None` fits the window.
    chosen_zoom: Option<f32>,
    fitted_zoom: f32,
    scale_factor: f32,
    /// From the middle of the window to the middle of the frame.
    pan: Vec2,
    /// The part of a notch that a touchpad has turned so far.
    wheel: f32,
    filter: FilterChoice,
    checkerboard: FrameId,
    /// The first is shown, and `None` is the checkerboard.
    backdrops: Vec<Option<Color>>,
    onion_skins: bool,
    guides: bool,
}

impl Picture {
    pub fn new(args: &PlayArgs, cx: &mut Context) -> Result<Self> {
        let board = RgbaImage::from_fn(8 * SQUARE, 8 * SQUARE, |x, y| {
            if (x / SQUARE + y / SQUARE).is_multiple_of(2) { [0x58, 0x5d, 0x66, 255] } else { [0x4a, 0x4f, 0x58, 255] }
                .into()
        });
        // A bare capture is of the frame alone, so it keeps the frame's transparency.
        let bare = (args.flags.capture.is_some() && args.flags.no_overlay).then_some(Color::TRANSPARENT);
        let first = args.background.or(bare);
        let others = BACKDROPS.into_iter().filter(|color| Some(*color) != first).map(Some);
        Ok(Self {
            chosen_zoom: args.zoom,
            fitted_zoom: 1.0,
            scale_factor: 1.0,
            pan: Vec2::ZERO,
            wheel: 0.0,
            filter: args.filter,
            checkerboard: cx.atlas.add(Sheet::new([Frame::new("checkerboard", board)])?)?.frames()[0],
            backdrops: first.map(Some).into_iter().chain([None]).chain(others).collect(),
            onion_skins: false,
            guides: false,
        })
    }

    pub fn zoom(&self) -> f32 {
        self.chosen_zoom.unwrap_or(self.fitted_zoom)
    }

    pub fn filter(&self) -> Filter {
        self.filter.at(self.zoom() * self.scale_factor)
    }

    pub fn fit(&mut self) {
        (self.chosen_zoom, self.pan) = (None, Vec2::ZERO);
    }

    /// Finds the zoom at which `size` fits, with `margin` clear on each side.
    pub fn lay_out(&mut self, screen: Screen, margin: Vec2, size: Vec2) {
        let whole = screen.pixels.as_vec2();
        let fit = ((whole - 2.0 * margin * screen.scale_factor).max(whole / 3.0) / size).min_element();
        self.fitted_zoom = if fit >= 1.0 { fit.floor() } else { fit } / screen.scale_factor;
        self.scale_factor = screen.scale_factor;
    }

    pub fn answer(&mut self, key: Key) {
        match key {
            Key::Equal => self.turn_wheel(1.0, Vec2::ZERO),
            Key::Minus => self.turn_wheel(-1.0, Vec2::ZERO),
            Key::Digit0 => self.fit(),
            Key::Digit1 => (self.chosen_zoom, self.pan) = (Some(1.0), Vec2::ZERO),
            Key::B => self.backdrops.rotate_left(1),
            Key::F => self.filter = self.filter.next(),
            Key::N => self.onion_skins = !self.onion_skins,
            Key::P => self.guides = !self.guides,
            _ => {}
        }
    }

    pub fn pan(&mut self, by: Vec2) {
        self.pan += by;
    }

    /// Zooms, keeping in place what is `about` so far from the middle of the window.
    pub fn turn_wheel(&mut self, notches: f32, about: Vec2) {
        let (old, turned) = (self.zoom(), self.wheel + notches);
        self.wheel = turned.fract();
        let stops = STOPS.into_iter().map(|stop| stop / self.scale_factor);
        let new = match turned as isize {
            0 => return,
            steps @ 1.. => stops.filter(|stop| *stop > old * 1.001).take(steps.unsigned_abs()).last(),
            steps => stops.rev().filter(|stop| *stop < old / 1.001).take(steps.unsigned_abs()).last(),
        };
        let new = new.unwrap_or(old).clamp(*ZOOMS.start(), *ZOOMS.end());
        (self.chosen_zoom, self.pan) = (Some(new), about + (self.pan - about) * new / old);
    }

    /// Where a frame's corner goes: on a whole physical pixel, so that its own pixels stay sharp.
    fn corner(&self, screen: Screen, frame: FrameId) -> Vec2 {
        let corner = screen.rect().center() + self.pan - frame.size() * self.zoom() / 2.0;
        (corner * screen.scale_factor + 0.01).floor() / screen.scale_factor
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, document: &Document, transport: &Transport) {
        let screen = canvas.screen();
        match self.backdrops[0] {
            Some(color) => canvas.background(color),
            None => {
                let board = Sprite::new(self.checkerboard).tiled(screen.rect().size());
                canvas.view(&Camera::default()).filter(Filter::Nearest).draw(board);
            }
        }
        let frame_of = |index: usize| document.sheet.frames()[transport.player.clip().frames()[index]];
        let sprite = |frame| Sprite::new(frame).center(Vec2::ZERO).at(self.corner(screen, frame)).scale(self.zoom());
        let mut painter = canvas.view(&Camera::default()).filter(self.filter());
        if self.onion_skins {
            for (distance, tint, opacity) in
                [(-2, EARLIER, 0.2), (2, LATER, 0.2), (-1, EARLIER, 0.45), (1, LATER, 0.45)]
            {
                let ghost = sprite(frame_of(transport.neighbour(distance).index));
                painter.draw(ghost.flash(tint.with_alpha(0.7)).color(Color::WHITE.with_alpha(opacity)));
            }
        }
        let frame = frame_of(transport.player.index());
        painter.draw(sprite(frame));
        drop(painter);
        if self.guides {
            let details = &document.frames[transport.player.frame()];
            self.draw_guides(&mut canvas.view(&Camera::default()), self.corner(screen, frame), frame, details);
        }
    }

    fn draw_guides(&self, painter: &mut Painter<'_>, corner: Vec2, frame: FrameId, details: &Details) {
        let on_screen = |point: Vec2| corner + point * self.zoom();
        let edge = Rect { min: corner, max: on_screen(frame.size()) }.grown(1.0);
        painter.draw(Shape::rect(edge).stroke(1.0).color(Color::WHITE.with_alpha(0.5)));
        for ((name, rect), color) in details.rects.iter().zip(AREAS.into_iter().cycle()) {
            let area = Rect { min: on_screen(rect.min), max: on_screen(rect.max) };
            painter.draw(Shape::rect(area).color(color.with_alpha(0.15)));
            painter.draw(Shape::rect(area).stroke(1.0).color(color));
            painter.draw(label(printable(name), area.min + vec2(3.0, 1.0)).color(color));
        }
        if let Some(pivot) = frame.pivot().map(on_screen) {
            for (color, width) in [(Color::BLACK, 4.0), (ACCENT, 2.0)] {
                for arm in [vec2(9.0, 0.0), vec2(0.0, 9.0)] {
                    painter.draw(Shape::line(pivot - arm, pivot + arm, width).color(color));
                }
            }
        }
    }
}
