//! The first window: the showcase, with keys that step through the other demos.

use std::time::Duration;

use kineograph::{Atlas, Audio, Canvas, Context, Key, Result, Scene, Stepping};

use crate::scenes;
use crate::scenes::shared::Demo;

pub struct Tour {
    names: Vec<String>,
    index: usize,
    demo: Box<dyn Demo>,
    caption: String,
    /// The demo's time zero. It is set after the demo has loaded, so that the loading time does not count.
    start: Option<Duration>,
    seed: u64,
    is_muted: bool,
}

impl Tour {
    /// Begins with the first of the demos that are named.
    pub fn new(cx: &mut Context, names: Vec<String>, seed: u64, is_muted: bool) -> Result<Self> {
        let demo = scenes::create(&names[0], cx, seed)?;
        Ok(Self { caption: caption(&names, 0), names, index: 0, demo, start: Some(Duration::ZERO), seed, is_muted })
    }

    fn go_to(&mut self, index: usize, cx: &mut Context) -> Result<()> {
        // Otherwise the last demo's sheets would stay in memory, and its music would play on.
        cx.atlas = Atlas::new();
        cx.audio = if self.is_muted { Audio::silent() } else { Audio::device() };
        cx.title = format!("kineograph: {}", self.names[index]);
        self.demo = scenes::create(&self.names[index], cx, self.seed)?;
        self.index = index;
        self.caption = caption(&self.names, index);
        self.start = None;
        Ok(())
    }
}

fn caption(names: &[String], index: usize) -> String {
    format!("Demo {} of {}: {}  N next demo  P previous demo", index + 1, names.len(), names[index])
}

impl Scene for Tour {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        let count = self.names.len();
        let mut wanted = self.index;
        for key in cx.input.presses() {
            match key {
                Key::N => wanted = (wanted + 1) % count,
                Key::P => wanted = (wanted + count - 1) % count,
                _ => {}
            }
        }
        let time = cx.time;
        let dt = cx.dt;
        if wanted != self.index {
            self.go_to(wanted, cx)?;
            cx.time = Duration::ZERO;
            cx.dt = Duration::ZERO;
        } else {
            cx.time -= *self.start.get_or_insert(time);
            cx.dt = dt.min(cx.time);
        }
        let outcome = self.demo.update(cx);
        cx.time = time;
        cx.dt = dt;
        outcome
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.demo.draw(canvas);
    }

    fn stepping(&self) -> Stepping {
        self.demo.stepping()
    }

    fn release_device(&mut self) {
        self.demo.release_device();
    }

    fn shown(&mut self, cx: &Context) -> Result<()> {
        self.demo.shown(cx)
    }
}

impl Demo for Tour {
    fn frame(&self) -> usize {
        self.demo.frame()
    }

    fn skipped(&self) -> Option<u64> {
        self.demo.skipped()
    }

    fn keys(&self) -> &'static str {
        self.demo.keys()
    }

    fn caption(&self) -> &str {
        &self.caption
    }
}

#[cfg(test)]
mod tests {
    use kineograph::{Headless, Options};

    use super::*;

    #[test]
    fn a_demo_that_is_stepped_to_draws_what_it_does_alone() {
        let options = || Options::default().in_software();
        let names = || ["showcase", "sequence", "batch"].map(String::from).to_vec();
        let mut tour = Headless::new(options(), |cx| Tour::new(cx, names(), 1, true)).unwrap();
        tour.render().unwrap();
        for (key, name, place) in [(Key::P, "batch", 3), (Key::N, "showcase", 1), (Key::N, "sequence", 2)] {
            let second = Duration::from_secs(1);
            tour.input_mut().press(key);
            tour.input_mut().release(key);
            tour.advance(Duration::ZERO).unwrap();
            assert!(tour.scene().caption.starts_with(&format!("Demo {place} of 3: {name} ")));
            // The demo's clock starts at the update after the one that loads it.
            tour.advance(Duration::ZERO).unwrap();
            tour.advance(second).unwrap();
            let mut alone = Headless::new(options(), |cx| scenes::create(name, cx, 1)).unwrap();
            alone.advance(second).unwrap();
            assert!(tour.render().unwrap() == alone.render().unwrap(), "{name}");
        }
    }
}
