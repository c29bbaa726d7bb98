//! Three methods of picking the frame, side by side. Only the one that reads the clock keeps its speed under lag.

use std::time::Duration;

use kineograph::glam::vec2;
use kineograph::timing::Pacing;
use kineograph::{Align, Camera, Canvas, Color, Context, Flipbook, Painter, Rect, Result, Scaling, Scene, Shape, Text};

use crate::scenes::shared::assets::{self, FOX_PERIOD};
use crate::scenes::shared::palette::{ACCENT, BACKGROUND, DIM_TEXT};
use crate::scenes::shared::{Demo, FrameClock};

const FRAMES: u64 = 22;
/// 2 s over 22 frames is 90.9 ms each, which a simple timer would round to this.
const TIMER: Duration = Duration::from_millis(90);
const CAPTIONS: [&str; 3] =
    ["Next frame on\nevery render", "Next frame once\n90 ms have passed", "Frame from\nthe clock"];
const CLOCK_METHOD: usize = 2;
const ON_TIME: Color = Color::hex(0x7bd88f);

pub struct Lag {
    fox: Flipbook,
    /// The first method: advance one frame on every render.
    renders: u64,
    /// The second method: advance when a timer expires. The timer resets to zero, so the overshoot is lost and the
    /// animation runs slow.
    timeouts: u64,
    timer_started: Duration,
    /// The third method: work out the frame from the elapsed time.
    frame_clock: FrameClock,
    /// How many times each method's frame has changed.
    changes: [u64; 3],
    stopwatches: [Stopwatch; 3],
    pacing: Pacing,
    time: Duration,
}

/// Measures how long a method takes to play 22 frames, from the frames that are shown.
#[derive(Clone, Copy, Default)]
struct Stopwatch {
    /// When the lap began, and the number of frame changes at that time.
    lap: Option<(Duration, u64)>,
    loop_length: Option<Duration>,
}

impl Stopwatch {
    fn observe(&mut self, time: Duration, changes: u64) {
        let (start, start_changes) = *self.lap.get_or_insert((time, changes));
        let played = changes - start_changes;
        if played >= FRAMES {
            self.loop_length = Some((time - start).mul_f64(FRAMES as f64 / played as f64));
            self.lap = Some((time, changes));
        }
    }
}

impl Lag {
    pub fn new() -> Result<Self> {
        Ok(Self {
            fox: Flipbook::new(assets::fox()?)?,
            renders: 0,
            timeouts: 0,
            timer_started: Duration::ZERO,
            frame_clock: FrameClock::new(FRAMES as usize, FOX_PERIOD)?,
            changes: [0; 3],
            stopwatches: Default::default(),
            pacing: Pacing::default(),
            time: Duration::ZERO,
        })
    }

    fn draw_labels(&self, painter: &mut Painter<'_>, method: usize) {
        let x = fox_area(method).center().x;
        painter.draw(Text::new(CAPTIONS[method]).size(18.25).align(Align::Center).at(vec2(x, 170.0)));
        for frame in 0..FRAMES {
            let color = if frame == self.changes[method] % FRAMES { Color::WHITE } else { DIM_TEXT.with_alpha(0.3) };
            painter.draw(Shape::rect(Rect::new(x.round() - 109.0 + 10.0 * frame as f32, 396.0, 8.0, 8.0)).color(color));
        }
        let at = vec2(x, 420.0);
        match self.stopwatches[method].loop_length {
            Some(length) => {
                // At some lags a wrong method is on time by chance, which must not make it look right.
                let color = if method == CLOCK_METHOD { ON_TIME } else { ACCENT };
                let reading = format_args!("{:.2} s a loop", length.as_secs_f64());
                painter.draw(Text::new(reading).size(21.5).align(Align::Center).at(at).color(color));
            }
            None => painter.draw(Text::new("measuring").size(21.5).align(Align::Center).at(at).color(DIM_TEXT)),
        }
    }
}

/// Where a method's fox is drawn.
fn fox_area(method: usize) -> Rect {
    Rect::new(10.0 + 260.0 * method as f32, 226.0, 260.0, 156.0)
}

impl Scene for Lag {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.time = cx.time;
        self.frame_clock.set_time(cx.time);
        let timed_out = cx.time - self.timer_started >= TIMER;
        self.changes = [self.renders, self.timeouts + u64::from(timed_out), self.frame_clock.changes()];
        if self.pacing != cx.pacing {
            self.pacing = cx.pacing;
            self.stopwatches = Default::default();
        }
        Ok(())
    }

    fn shown(&mut self, _: &Context) -> Result<()> {
        for (stopwatch, changes) in self.stopwatches.iter_mut().zip(self.changes) {
            stopwatch.observe(self.time, changes);
        }
        self.renders += 1;
        if self.changes[1] > self.timeouts {
            self.timeouts = self.changes[1];
            self.timer_started = self.time;
        }
        self.frame_clock.shown();
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let camera = Camera::default().with_scaling(Scaling::Letterbox(vec2(800.0, 600.0)));
        canvas.background(BACKGROUND);
        for (method, changes) in self.changes.into_iter().enumerate() {
            let area = fox_area(method);
            let min = camera.to_screen(canvas.screen(), area.min);
            let max = camera.to_screen(canvas.screen(), area.max);
            canvas.flipbook(&self.fox, (changes % FRAMES) as usize, Rect { min, max });
        }
        let mut painter = canvas.view(&camera);
        painter
            .draw(Text::new("22 frames should take 2 seconds").size(25.0).align(Align::Center).at(vec2(400.0, 90.0)));
        for method in 0..3 {
            self.draw_labels(&mut painter, method);
        }
        let hint = format_args!("Lag: {} ms a frame. L adds more, K takes some away.", self.pacing.lag.as_millis());
        painter.draw(Text::new(hint).align(Align::Center).at(vec2(400.0, 490.0)).color(DIM_TEXT));
    }
}

impl Demo for Lag {
    fn frame(&self) -> usize {
        self.frame_clock.frame()
    }

    fn skipped(&self) -> Option<u64> {
        Some(self.frame_clock.skipped())
    }
}

#[cfg(test)]
mod tests {
    use kineograph::{Headless, Options};

    use super::*;

    fn loop_lengths_ms(lag_ms: u64) -> [u128; 3] {
        let mut options = Options::default();
        options.pacing.lag = Duration::from_millis(lag_ms);
        let mut run = Headless::new(options, |_| Lag::new()).unwrap();
        run.advance(Duration::from_secs(20)).unwrap();
        run.scene().stopwatches.map(|stopwatch| (stopwatch.loop_length.unwrap().as_micros() + 500) / 1000)
    }

    #[test]
    fn only_the_clock_keeps_time() {
        // At 60 frames a second the timer runs out every sixth render, after 100 ms.
        assert_eq!(loop_lengths_ms(0), [367, 2200, 2000]);
        assert_eq!(loop_lengths_ms(200), [4400, 4400, 2000]);
    }
}
