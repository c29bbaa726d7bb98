//! Three ways to pick the frame, side by side. Only the clock keeps time under lag.

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Align, Camera, Canvas, Color, Context, Flipbook, Pacing, Painter, Rect, Result, Scaling, Scene, Shape, Text,
};

use super::art::{self, STRIDE};
use super::selector::Selector;
use super::{ACCENT, BACKDROP, DIM_TEXT, Demo};

const FRAMES: u64 = 22;
/// What 2 s over 22 frames is tempting to round to.
const TIMER: Duration = Duration::from_millis(90);
const CAPTIONS: [&str; 3] =
    ["Next frame on\nevery render", "Next frame once\n90 ms have passed", "Frame from\nthe clock"];
const ON_TIME: Color = Color::hex(0x7bd88f);

pub struct Lag {
    fox: Flipbook,
    /// The first way: count the renders.
    renders: u64,
    /// The second way: count the times that a timer ran out, losing what it overran by.
    timeouts: u64,
    timer_started: Duration,
    /// The third way.
    selector: Selector,
    /// How often each copy's frame has changed.
    changes: [u64; 3],
    stopwatches: [Stopwatch; 3],
    pacing: Pacing,
}

/// Measures how long a copy takes over 22 frames, by watching what is shown.
#[derive(Clone, Copy, Default)]
struct Stopwatch {
    /// When the lap began, and the copy's changes then.
    lap: Option<(Duration, u64)>,
    loop_length: Option<Duration>,
}

impl Stopwatch {
    fn watch(&mut self, time: Duration, changes: u64) {
        let (began, changes_then) = *self.lap.get_or_insert((time, changes));
        let played = changes - changes_then;
        if played >= FRAMES {
            self.loop_length = Some((time - began).mul_f64(FRAMES as f64 / played as f64));
            self.lap = Some((time, changes));
        }
    }
}

impl Lag {
    pub fn new() -> Result<Self> {
        Ok(Self {
            fox: Flipbook::new(art::fox()?)?,
            renders: 0,
            timeouts: 0,
            timer_started: Duration::ZERO,
            selector: Selector::new(FRAMES as usize, STRIDE)?,
            changes: [0; 3],
            stopwatches: Default::default(),
            pacing: Pacing::default(),
        })
    }

    fn draw_labels(&self, painter: &mut Painter<'_>, copy: usize) {
        let x = column(copy).center().x;
        painter.draw(Text::new(CAPTIONS[copy]).size(18.25).align(Align::Center).at(vec2(x, 170.0)));
        for frame in 0..FRAMES {
            let color = if frame == self.changes[copy] % FRAMES { Color::WHITE } else { DIM_TEXT.with_alpha(0.3) };
            painter.draw(Shape::rect(Rect::new(x.round() - 109.0 + 10.0 * frame as f32, 396.0, 8.0, 8.0)).color(color));
        }
        let at = vec2(x, 420.0);
        match self.stopwatches[copy].loop_length {
            Some(length) => {
                let color = if length.abs_diff(STRIDE) < STRIDE / 22 { ON_TIME } else { ACCENT };
                let reading = format_args!("{:.2} s a loop", length.as_secs_f64());
                painter.draw(Text::new(reading).size(21.5).align(Align::Center).at(at).color(color));
            }
            None => painter.draw(Text::new("measuring").size(21.5).align(Align::Center).at(at).color(DIM_TEXT)),
        }
    }
}

/// Where a copy of the fox goes.
fn column(copy: usize) -> Rect {
    Rect::new(10.0 + 260.0 * copy as f32, 226.0, 260.0, 156.0)
}

impl Scene for Lag {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.selector.set_time(cx.time);
        let timed_out = cx.time - self.timer_started >= TIMER;
        self.changes = [self.renders, self.timeouts + u64::from(timed_out), self.selector.changes()];
        if std::mem::replace(&mut self.pacing, cx.pacing) != cx.pacing {
            self.stopwatches = Default::default();
        }
        Ok(())
    }

    fn shown(&mut self, cx: &Context) -> Result<()> {
        for (stopwatch, changes) in self.stopwatches.iter_mut().zip(self.changes) {
            stopwatch.watch(cx.time, changes);
        }
        self.renders += 1;
        if self.changes[1] > self.timeouts {
            (self.timeouts, self.timer_started) = (self.changes[1], cx.time);
        }
        self.selector.shown();
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let camera = Camera::default().with_scaling(Scaling::Letterbox(vec2(800.0, 600.0)));
        canvas.background(BACKDROP);
        for (copy, changes) in self.changes.into_iter().enumerate() {
            let [min, max]: [Vec2; 2] =
                [column(copy).min, column(copy).max].map(|corner| camera.to_screen(canvas.screen(), corner));
            canvas.flipbook(&self.fox, (changes % FRAMES) as usize, Rect { min, max });
        }
        let mut painter = canvas.view(&camera);
        painter
            .draw(Text::new("22 frames should take 2 seconds").size(25.0).align(Align::Center).at(vec2(400.0, 90.0)));
        (0..3).for_each(|copy| self.draw_labels(&mut painter, copy));
        let hint = format_args!("Lag: {} ms a frame. L adds more, K takes some away.", self.pacing.lag.as_millis());
        painter.draw(Text::new(hint).align(Align::Center).at(vec2(400.0, 490.0)).color(DIM_TEXT));
    }
}

impl Demo for Lag {
    fn frame(&self) -> usize {
        self.selector.frame()
    }

    fn skipped(&self) -> Option<u64> {
        Some(self.selector.skipped())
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
