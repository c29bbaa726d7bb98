//! The real window, on display servers of the tests' own. `scripts/test` installs those and runs these.
//!
//! Nothing here asserts a speed: tests wait for what should happen, and give up only after long.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use kineograph::image::RgbaImage;
use tempfile::{TempDir, tempdir};

use crate::program::{kineograph, succeed, text, trace};
use crate::support::*;
use crate::waiting::eventually;

/// A child process that does not outlive its test.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(
            command
                .spawn()
                .unwrap_or_else(|error| panic!("cannot start {command:?}, which scripts/test installs: {error}")),
        )
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Asked to end, a display server removes its socket. But openbox now and then misses that signal.
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = Command::new("sh").arg("-c").arg(format!("kill {}", self.0.id())).status();
        }
        let asked = Instant::now();
        while self.0.try_wait().is_ok_and(|status| status.is_none()) && asked.elapsed() < Duration::from_secs(5) {
            std::thread::sleep(MS * 10);
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// An X server of its own, and its name for `DISPLAY`.
pub fn x_server() -> (Process, String) {
    let arguments = "-displayfd 1 -screen 0 1000x800x24 -nolisten tcp -noreset".split(' ');
    let mut server = Process::start(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()));
    let display = format!(":{}", BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap());
    (server, display)
}

/// The program in a window on an X server with a window manager. Fields are dropped in this order.
pub struct Desktop {
    program: Process,
    _manager: Process,
    _server: Process,
    pub display: String,
    window: String,
    folder: TempDir,
}

impl Desktop {
    pub fn open(program: &mut Command) -> Self {
        let folder = tempdir().unwrap();
        let (server, display) = x_server();
        let ready = folder.path().join("ready");
        let mut manager = Command::new("openbox");
        manager
            .arg("--startup")
            .arg(format!("touch {}", ready.display()))
            .env("DISPLAY", &display)
            .env("HOME", folder.path());
        let manager = Process::start(manager.stdout(Stdio::null()).stderr(Stdio::null()));
        eventually("the window manager", || ready.exists().then_some(()));

        program.arg("--software").arg("--trace").arg(folder.path().join("trace.csv")).env("DISPLAY", &display);
        if !program.get_envs().any(|(name, _)| name == "HOME") {
            program.env("HOME", folder.path());
        }
        program.env_remove("XDG_STATE_HOME");
        let program = Process::start(program.stderr(std::fs::File::create(folder.path().join("messages")).unwrap()));
        let mut desktop = Self { program, _manager: manager, _server: server, display, window: String::new(), folder };
        desktop.await_frames(1);
        let search = format!("search --sync --onlyvisible --pid {}", desktop.program.0.id());
        desktop.window = desktop.xdotool(&search).trim().to_owned();
        desktop.xdotool("windowactivate WINDOW");
        desktop.await_focus(true);
        desktop
    }

    /// xdotool's own wait is for the window manager's word, which comes before the keyboard does.
    fn await_focus(&self, focused: bool) {
        eventually("the focus", || {
            ((self.xdotool("getwindowfocus -f").trim() == self.window) == focused).then_some(())
        });
    }

    /// Minimises the window, runs `meanwhile`, and brings the window back, ready for keys.
    pub fn minimise_and_restore(&mut self, meanwhile: impl FnOnce(&Self)) {
        self.xdotool("windowminimize --sync WINDOW");
        self.await_focus(false);
        meanwhile(self);
        self.xdotool("windowactivate WINDOW");
        self.await_focus(true);
        // winit drops keys until it has heard of the focus itself.
        self.await_frames(3);
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let mut command = Command::new("xdotool");
        command.args(arguments.replace("WINDOW", &self.window).split(' ')).env("DISPLAY", &self.display);
        text(&succeed(&mut command).stdout).to_owned()
    }

    pub fn rows(&self) -> Vec<(u64, u64, f64)> {
        trace(&self.folder.path().join("trace.csv"))
    }

    pub fn messages(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("messages")).unwrap()
    }

    /// Waits for so many more frames, and returns the nanoseconds that they took.
    pub fn await_frames(&mut self, count: usize) -> u64 {
        let before = self.rows().len();
        let rows = eventually("frames", || {
            assert!(self.program.0.try_wait().unwrap().is_none(), "the program ended: {}", self.messages());
            Some(self.rows()).filter(|rows| rows.len() >= before + count)
        });
        rows[before + count - 1].0 - rows[before.saturating_sub(1)].0
    }

    /// Waits until the window's picture is as `wanted`.
    #[track_caller]
    pub fn await_picture(&self, what: &str, wanted: impl Fn(&RgbaImage) -> bool) -> RgbaImage {
        eventually(what, || self.screenshot().filter(&wanted))
    }

    /// `None` if the window changed while it was read.
    fn screenshot(&self) -> Option<RgbaImage> {
        let dump = Command::new("xwd")
            .args(["-silent", "-nobdrs", "-display", &self.display, "-id", &self.window])
            .output()
            .unwrap()
            .stdout;
        let field = |index: usize| Some(u32::from_be_bytes(dump.get(index * 4..index * 4 + 4)?.try_into().ok()?));
        let start = field(0)? + field(19)? * 12;
        let bytes_per_pixel = field(11)? / 8;
        let bytes_per_row = field(12)?;
        Some(RgbaImage::from_fn(field(4)?, field(5)?, |x, y| {
            let at = (start + y * bytes_per_row + x * bytes_per_pixel) as usize;
            [dump[at + 2], dump[at + 1], dump[at], 255].into()
        }))
    }

    pub fn await_title(&self, title: &str) {
        eventually(title, || (self.xdotool("getwindowname WINDOW").trim() == title).then_some(()));
    }

    /// Ends the program as a crash would.
    pub fn kill(mut self) {
        self.program.0.kill().unwrap();
    }

    pub fn await_exit(&mut self) {
        let status = self.await_status();
        assert!(status.success(), "{status}: {}", self.messages());
    }

    pub fn await_status(&mut self) -> std::process::ExitStatus {
        eventually("the program to end", || self.program.0.try_wait().unwrap())
    }

    fn assert_frames_follow_the_clock(&self) {
        assert!(
            self.rows().iter().all(|(time, frame, _)| *frame == time * 11 / 1_000_000_000 % 22),
            "{:?}",
            self.rows()
        );
    }
}

/// A red square as the only frame.
fn red_square() -> (TempDir, Command) {
    let folder = tempdir().unwrap();
    solid(8, 8, RED).save(folder.path().join("1.png")).unwrap();
    let mut command = kineograph("demo sequence --size 200x100 --fps-cap 30 --no-overlay --frames");
    command.arg(folder.path());
    (folder, command)
}

/// Whether the picture has this size, with a red square as high as it in the middle.
fn shows_square(width: u32, height: u32) -> impl Fn(&RgbaImage) -> bool {
    let side = (width - height) / 2..(width + height) / 2;
    move |seen| {
        seen.dimensions() == (width, height)
            && seen.enumerate_pixels().all(|(x, _, pixel)| (pixel.0 == RED) == side.contains(&x))
    }
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn the_picture_survives_resizing_minimising_and_full_screen() {
    let (_frames, mut command) = red_square();
    let mut desktop = Desktop::open(&mut command);
    desktop.await_picture("the square", shows_square(200, 100));
    desktop.xdotool("windowsize WINDOW 1 1 windowsize WINDOW 500 300");
    desktop.await_picture("the larger square", shows_square(500, 300));
    desktop.minimise_and_restore(|_| ());
    desktop.xdotool("key F11");
    desktop.await_picture("full screen", shows_square(1000, 800));
    desktop.xdotool("key F11");
    desktop.await_picture("the window again", shows_square(500, 300));
    desktop.xdotool("key alt+F4");
    desktop.await_exit();
    assert_eq!(desktop.messages(), "");
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn the_scene_follows_the_window_manager_into_and_out_of_full_screen() {
    let (_frames, mut command) = red_square();
    let mut desktop = Desktop::open(&mut command);
    let by_manager = |desktop: &mut Desktop, change: &str, size: (u32, u32)| {
        let mut wmctrl = Command::new("wmctrl");
        succeed(wmctrl.args(["-i", "-r", &desktop.window, "-b", change]).env("DISPLAY", &desktop.display));
        desktop.await_picture(change, shows_square(size.0, size.1));
        desktop.await_frames(3);
    };
    // Each F11 toggles `cx.fullscreen`, so it works only if that has followed.
    by_manager(&mut desktop, "add,fullscreen", (1000, 800));
    desktop.xdotool("key F11");
    desktop.await_picture("the window", shows_square(200, 100));
    desktop.xdotool("key F11");
    desktop.await_picture("full screen", shows_square(1000, 800));
    by_manager(&mut desktop, "remove,fullscreen", (200, 100));
    desktop.xdotool("key F11");
    desktop.await_picture("full screen again", shows_square(1000, 800));
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn time_spent_minimised_is_not_the_scenes() {
    let (_frames, mut command) = red_square();
    let mut desktop = Desktop::open(&mut command);
    let scene_time = |desktop: &Desktop| Duration::from_nanos(desktop.rows().last().unwrap().0);
    let began = Instant::now();
    desktop.await_frames(3);
    let before = scene_time(&desktop);
    let hidden = MS * 2000;
    desktop.minimise_and_restore(|desktop| {
        eventually("the frames to stop", || {
            let count = desktop.rows().len();
            std::thread::sleep(hidden);
            (desktop.rows().len() == count).then_some(())
        });
    });
    // A slow machine only adds to the real time.
    let played = scene_time(&desktop) - before;
    assert!(played + hidden <= began.elapsed(), "{played:?} of {:?}", began.elapsed());
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn the_size_is_in_logical_pixels_and_a_key_shows_the_overlay() {
    let (_frames, mut command) = red_square();
    let desktop = Desktop::open(command.env("WINIT_X11_SCALE_FACTOR", "2"));
    desktop.await_picture("the square at twice the size", shows_square(400, 200));
    desktop.xdotool("key o");
    desktop.await_picture("white text", |seen| pixels(seen).contains(&WHITE));
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn keys_change_the_cap_and_the_lag_and_the_clock_is_kept() {
    let mut desktop = Desktop::open(&mut kineograph("demo sequence --size 200x100 --fps-cap 30"));
    // A slow machine can only make frames longer. A late frame may shorten the next, by under a slot.
    desktop.xdotool("key c c");
    desktop.await_frames(3);
    assert!(desktop.await_frames(3) >= 1_000_000_000, "the cap is not 2");
    desktop.xdotool("key c l l l l l l");
    desktop.await_frames(3);
    assert!(desktop.await_frames(3) >= 1_200_000_000, "the lag is not 400 ms");
    desktop.xdotool("key Escape");
    desktop.await_exit();
    desktop.assert_frames_follow_the_clock();
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn a_key_is_answered_without_waiting_for_a_frame() {
    let mut desktop = Desktop::open(&mut kineograph("demo sequence --size 200x100 --fps-cap 0.0001"));
    desktop.xdotool("key Escape");
    desktop.await_exit();
    assert_eq!(desktop.rows().len(), 1);
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn a_lost_device_is_replaced_and_the_animation_goes_on() {
    let mut desktop = Desktop::open(&mut kineograph("--size 400x300 --fps-cap 30 --no-overlay"));
    for losses in 1..=5 {
        desktop.xdotool("key F9");
        eventually("the notice", || (desktop.messages().matches("device was lost").count() == losses).then_some(()));
        desktop.await_frames(2);
    }
    desktop.xdotool("windowsize WINDOW 420 300");
    desktop.await_picture("the fox on the grass", |seen| {
        let has = |wanted: fn(Pixel) -> bool| pixels(seen).into_iter().filter(|pixel| wanted(*pixel)).count() > 1000;
        seen.width() == 420
            && has(|[r, g, b, _]| r > 220 && g < 140 && b < 70)
            && has(|[r, g, b, _]| r < 170 && g > 190 && b < 120)
    });
    desktop.assert_frames_follow_the_clock();
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn keys_step_through_the_demos_from_the_first_window() {
    let mut desktop = Desktop::open(&mut kineograph("--size 200x150 --fps-cap 30 --mute"));
    for (keys, name) in [("n", "sequence"), ("p p", "dungeon"), ("p", "puppet"), ("n n", "showcase")] {
        desktop.xdotool(&format!("key {keys}"));
        let title = format!("kineograph: {name}\n");
        eventually(&title, || (desktop.xdotool("getwindowname WINDOW") == title).then_some(()));
        desktop.await_frames(2);
    }
    assert_eq!(desktop.messages(), "");
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn keys_change_the_size_of_the_crowd() {
    let desktop = Desktop::open(&mut kineograph("demo batch --sprites 1 --fps-cap 30 --no-overlay"));
    let lit =
        |seen: &RgbaImage| seen.enumerate_pixels().filter(|(_, y, pixel)| *y > 360 && **pixel != seen[(0, 0)]).count();
    desktop.xdotool("key Down");
    desktop.await_picture("no crowd", |seen| lit(seen) == 0);
    desktop.xdotool("key --repeat 10 Up");
    desktop.await_picture("a crowd", |seen| lit(seen) > 10_000);
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn a_held_key_walks_until_the_focus_is_lost() {
    let mut desktop = Desktop::open(&mut kineograph("demo walker --size 200x150 --fps-cap 30"));
    // Only the walk has more than six frames, and a repeating key must not start it again.
    let strides = |rows: &[(u64, u64, f64)]| rows.iter().filter(|(_, frame, _)| *frame >= 6).count();
    desktop.xdotool("keydown a");
    let before = desktop.rows().len();
    eventually("walking", || (strides(&desktop.rows()[before..]) > 8).then_some(()));
    desktop.minimise_and_restore(|desktop| drop(desktop.xdotool("keyup a")));
    desktop.await_frames(40);
    assert_eq!(strides(desktop.rows().rchunks(30).next().unwrap()), 0);
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn the_window_closes_by_itself_and_a_surface_that_is_stuck_on_vsync_says_so() {
    let mut desktop = Desktop::open(
        kineograph("demo sequence --size 200x100 --no-vsync --fps-cap 20 --exit-after 4").env("WGPU_BACKEND", "gl"),
    );
    desktop.await_exit();
    assert_eq!(desktop.messages().matches("cannot turn vsync off").count(), 1);
    assert!(desktop.rows().len() <= 81 && desktop.rows().iter().all(|(time, ..)| *time < 4_100_000_000));
}

/// The share of the pixels in an area that are as `wanted`.
fn share(seen: &RgbaImage, [left, top, width, height]: [u32; 4], wanted: fn(Pixel) -> bool) -> f32 {
    let area = kineograph::image::imageops::crop_imm(seen, left, top, width, height).to_image();
    pixels(&area).into_iter().filter(|pixel| wanted(*pixel)).count() as f32 / (width * height) as f32
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn the_plane_follows_the_pointer_and_fires_the_chosen_weapon() {
    let desktop = Desktop::open(&mut kineograph("demo shooter --size 400x300 --fps-cap 30 --no-overlay --mute"));
    // Only the spread weapon's pellets are cyan, and the plane starts far from this corner.
    let pellet = |[r, g, b, _]: Pixel| r < 130 && g > 225 && b > 235;
    desktop.xdotool("mousemove --window WINDOW 2 298 mousedown 1 key 2");
    desktop.await_picture("pellets in the pointer's corner", |seen| {
        // In case the plane has been shot down meanwhile.
        desktop.xdotool("key Return");
        share(seen, [0, 250, 50, 50], pellet) > 0.0
    });
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn the_rainbow_goes_where_the_keys_steer() {
    let desktop = Desktop::open(&mut kineograph("demo rainbow --size 400x300 --fps-cap 30 --no-overlay --mute"));
    let bright = |[r, g, b, _]: Pixel| r.max(g).max(b) > 200;
    for (keys, top) in [("keydown Up", 8), ("keyup Up keydown Down", 246)] {
        desktop.xdotool(keys);
        desktop.await_picture("a level trail", |seen| {
            // In case it has met a storm meanwhile.
            desktop.xdotool("key Return");
            share(seen, [30, top, 80, 14], bright) > 0.8
        });
    }
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn a_key_shows_the_bones_of_the_puppet() {
    let desktop = Desktop::open(&mut kineograph("demo puppet --fps-cap 30 --no-overlay"));
    let bones = |seen: &RgbaImage| share(seen, [0, 0, 800, 600], |pixel| pixel == [0x5c, 0xd6, 0xff, 255]);
    desktop.await_picture("no bones", |seen| bones(seen) == 0.0);
    desktop.xdotool("key b");
    desktop.await_picture("bones", |seen| bones(seen) > 0.0005);
}

/// Runs a game with ALSA's default device defined as `device`, and returns what it said.
fn play_a_game(arguments: &str, device: &str) -> String {
    let folder = tempdir().unwrap();
    let configuration = folder.path().join("alsa.conf");
    std::fs::write(&configuration, device).unwrap();
    let no_server = format!("unix:{}", folder.path().join("nothing").display());
    let mut desktop = Desktop::open(
        kineograph(arguments)
            .args(["--size", "200x150", "--fps-cap", "30"])
            .env("ALSA_CONFIG_PATH", configuration)
            .env("PULSE_SERVER", no_server),
    );
    desktop.xdotool("mousemove --window WINDOW 20 20 mousedown 1");
    desktop.await_frames(20);
    desktop.xdotool("mouseup 1 key Escape");
    desktop.await_exit();
    desktop.messages()
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn with_no_sound_device_a_game_says_so_once_and_runs_on() {
    let said = play_a_game("demo shooter", "");
    assert_eq!(said.matches("there is no sound").count(), 1, "{said}");
    assert_eq!(said.contains("feature `alsa`"), !cfg!(feature = "alsa"), "{said}");
    assert_eq!(play_a_game("demo shooter --mute", ""), "");
}

#[test]
#[cfg(feature = "alsa")]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn music_reaches_the_device() {
    use std::io::Read;
    // The null device takes samples as fast as they come, so they go to a pipe and not to the disk.
    let folder = tempdir().unwrap();
    let pipe = folder.path().join("speaker");
    succeed(Command::new("mkfifo").arg(&pipe));
    let device = format!("pcm.default {{ type file slave.pcm {{ type null }} format raw file {pipe:?} }}");
    let listener = std::thread::spawn(move || {
        let mut speaker = std::fs::File::open(pipe).unwrap();
        let mut second = [0; 48_000];
        let mut loudest = 0.0_f32;
        while speaker.read_exact(&mut second).is_ok() {
            loudest = second.as_chunks().0.iter().map(|sample| f32::from_le_bytes(*sample)).fold(loudest, f32::max);
            std::thread::sleep(MS * 20);
        }
        loudest
    });
    assert_eq!(play_a_game("demo rainbow", &device), "");
    assert!((0.05..=1.0).contains(&listener.join().unwrap()));
}

/// Xvfb never holds a frame back, so this needs a compositor, and Vulkan, which alone can present there.
#[test]
#[ignore = "needs Weston; scripts/test runs it"]
fn only_with_vsync_does_each_frame_wait_for_the_compositor() {
    let folder = tempdir().unwrap();
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--use-pixman", "--socket=test", "--idle-time=0", "--no-config"]);
    let _weston =
        Process::start(weston.env("XDG_RUNTIME_DIR", folder.path()).stdout(Stdio::null()).stderr(Stdio::null()));
    eventually("the compositor", || folder.path().join("test").exists().then_some(()));

    // The frames that were shown, and those that the program asked the compositor to call back after.
    let run = |vsync: &str| {
        let log: PathBuf = folder.path().join("trace.csv");
        let mut command = kineograph(&format!(
            "demo sequence --software --size 64x64 --no-overlay --exit-after 2 --vsync {vsync} --force --trace"
        ));
        command.arg(&log).envs([("WAYLAND_DISPLAY", "test"), ("WGPU_BACKEND", "vulkan"), ("WAYLAND_DEBUG", "client")]);
        let output = succeed(command.env("XDG_RUNTIME_DIR", folder.path()));
        (trace(&log).len(), String::from_utf8_lossy(&output.stderr).matches(".frame(").count())
    };
    let (synced, callbacks) = run("on");
    let (free, free_callbacks) = run("off");
    assert!(synced > 1 && synced <= 125 && callbacks >= synced, "{synced} frames and {callbacks} callbacks at 60 Hz");
    assert!(free > 1 && free_callbacks == 0, "{free} frames and {free_callbacks} callbacks");
}
