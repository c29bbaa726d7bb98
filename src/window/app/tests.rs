//! What only a scene of the test's own can show of a real window. The suite tests the rest through the demos.

use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use crate::{Canvas, Color, Context, Key, Options, Result, Scene};

/// It is set in the copy of the test that has a display.
const SCREENSHOT: &str = "KINEOGRAPH_TEST_SCREENSHOT";

/// It rests until A is held, and then takes a screenshot and quits.
struct Sleeper {
    screenshot: PathBuf,
    time_held: Sender<Duration>,
}

impl Scene for Sleeper {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        if cx.input.pressed(Key::A) {
            self.time_held.send(cx.dt).unwrap();
        } else if cx.input.held(Key::A) {
            cx.save_screenshot(&self.screenshot);
            cx.quit();
        } else {
            cx.rest();
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(Color::hex(0x102030));
    }
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn a_key_is_not_held_during_the_rest_that_it_ends_and_the_last_screenshot_is_saved() {
    let Some(screenshot) = std::env::var_os(SCREENSHOT) else {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("last.png");
        let mut copy = Command::new("xvfb-run");
        copy.arg("--auto-servernum").arg(std::env::current_exe().unwrap());
        copy.args(["--ignored", "--exact", std::thread::current().name().unwrap()]);
        assert!(copy.env(SCREENSHOT, &path).env_remove("WAYLAND_DISPLAY").status().unwrap().success());
        return assert_eq!(crate::open(path).unwrap().frames()[0].image[(0, 0)].0, [0x10, 0x20, 0x30, 255]);
    };
    let keys = "search --sync --onlyvisible --name sleeper windowfocus --sync sleep 2 keydown a";
    let mut typist = Command::new("xdotool").args(keys.split(' ')).spawn().unwrap();
    let (time_held, first_time_held) = channel();
    let mut options = Options::default().with_size(32, 32).in_software();
    options.title = "sleeper".to_owned();
    options.exit_after = Some(Duration::from_secs(60));
    crate::window::run(options, |_| Ok(Sleeper { screenshot: screenshot.into(), time_held })).unwrap();
    typist.wait().unwrap();
    assert_eq!(first_time_held.try_recv(), Ok(Duration::ZERO));
}
