//! An image sequence of any length, which is decoded while it plays.

use std::time::Duration;

use kineograph::glam::{UVec2, Vec2};
use kineograph::sheet::LazySheet;
use kineograph::stream::FrameStream;
use kineograph::{Camera, Canvas, Clip, Context, Player, Result, Scene, Sprite, Stepping, Timing};

use crate::scenes::shared::Demo;
use crate::scenes::shared::palette::BACKGROUND;

pub struct Film {
    stream: FrameStream,
    player: Player<usize>,
    time: Duration,
    /// The size that holds every frame.
    size: Vec2,
    /// Whether to wait for each frame, as a capture must, instead of skipping those that are late.
    waits: bool,
    /// How many times a new frame has reached the screen.
    frames_shown: u64,
    last_shown: Option<usize>,
}

impl Film {
    /// Loops the frames of `sheet`. One loop takes `period`.
    pub fn new(sheet: LazySheet, period: Duration, waits: bool) -> Result<Self> {
        let sizes = sheet.frames().iter().map(|frame| UVec2::from(frame.image.dimensions()).as_vec2());
        Ok(Self {
            size: sizes.fold(Vec2::ONE, Vec2::max),
            player: Player::new(Clip::new(0..sheet.frames().len(), Timing::Period(period))?),
            stream: FrameStream::new(&sheet.with_mipmaps()),
            time: Duration::ZERO,
            waits,
            frames_shown: 0,
            last_shown: None,
        })
    }

    /// The error of a frame that could not be decoded, and was skipped.
    pub fn take_error(&self) -> Option<kineograph::Error> {
        self.stream.take_error()
    }
}

impl Scene for Film {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.time = cx.time;
        self.player.seek(cx.time);
        if self.waits {
            self.stream.wait(&self.player, &mut cx.atlas)
        } else {
            self.stream.update(&self.player, &mut cx.atlas)
        }
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(BACKGROUND);
        let area = canvas.screen().rect().fit(self.size);
        if let Some((_, frame)) = self.stream.shown() {
            let sprite = Sprite::new(frame).center(frame.size() / 2.0).at(area.center());
            canvas.view(&Camera::default()).draw(sprite.scale(area.size().x / self.size.x));
        }
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }

    fn shown(&mut self, _: &Context) -> Result<()> {
        let frame = self.stream.shown().map(|(index, _)| index);
        if frame != self.last_shown {
            self.frames_shown += 1;
            self.last_shown = frame;
        }
        Ok(())
    }
}

impl Demo for Film {
    fn frame(&self) -> usize {
        self.stream.shown().map_or(0, |(index, _)| index)
    }

    fn skipped(&self) -> Option<u64> {
        Some(self.player.clip().changes_by(self.time).saturating_sub(self.frames_shown))
    }
}
