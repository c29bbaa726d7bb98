//! The flags that every scene takes, and those of single demos.

use std::fs;

use kineograph::image::{self, ImageFormat};

use super::case::Case;
use crate::program::{assert_fails, succeed};
use crate::support::{BLUE, CLEAR, RED, pixels, solid};

pub fn size_and_scale_factor(case: &Case) {
    succeed(&mut case.scene("--size 20x10 --scale-factor 1.5 --capture a.png"));
    assert_eq!(case.load("a.png").dimensions(), (30, 15));
}

pub fn capture_format(case: &Case) {
    for (name, format, is_apng) in
        [("a.png", ImageFormat::Png, false), ("a.apng", ImageFormat::Png, true), ("a.gif", ImageFormat::Gif, false)]
    {
        succeed(&mut case.scene(&format!("--capture {name} --capture-fps 1")));
        let bytes = fs::read(case.path(name)).unwrap();
        assert_eq!(image::guess_format(&bytes).unwrap(), format, "{name}");
        assert_eq!(bytes.windows(4).any(|chunk| chunk == b"acTL"), is_apng, "{name}");
    }
}

pub fn force(case: &Case) {
    let command = |flags: &str| match case.name {
        "bench" => case.command(&format!("crowd --sprites 1 --frames 1 --software {flags}")),
        _ => case.scene(flags),
    };
    fs::write(case.path("old.png"), "old").unwrap();
    assert_fails(&mut command("--capture old.png"), 1, &["old.png", "--force"]);
    if case.name != "bench" {
        assert_fails(&mut command("--capture new.png --trace old.png"), 1, &["old.png", "--force"]);
    }
    assert!(fs::read(case.path("old.png")).unwrap() == b"old" && !case.path("new.png").exists());
    succeed(&mut command("--capture old.png --force"));
    assert!(case.load("old.png").width() >= 16);
}

pub fn at_and_trace(case: &Case) {
    assert_eq!(case.traced("--capture a.png --at 1.5"), [(1500, 16)]);
}

pub fn recording_times(case: &Case) {
    for (flags, expected) in [
        ("--seconds 0.1", &[0, 40, 80][..]),
        ("--seconds 0.5 --capture-fps 5", &[0, 200, 400]),
        ("--seconds 0.5 --fps-cap 4", &[0, 250]),
        ("--seconds 0.5 --lag 400", &[0, 400]),
    ] {
        let rows = case.traced(&format!("--capture a.gif {flags}"));
        assert_eq!(Vec::from_iter(rows.iter().map(|(time, _)| *time)), expected, "{flags}");
    }
}

pub fn no_overlay(case: &Case) {
    // A demo's status panel starts 8 pixels from the top and the left. Without its menu, the viewer is transparent.
    let has_panel = |flag: &str| {
        succeed(&mut case.scene(&format!("--size 320x240 --capture a.png --force {flag}")));
        let picture = case.load("a.png");
        if case.name == "play" { picture[(4, 10)].0 != CLEAR } else { picture[(10, 10)] != picture[(4, 10)] }
    };
    assert_eq!(["", "--no-overlay"].map(has_panel), [true, false]);
}

/// A test machine may have only a software adapter. But where there is none, the error says which kind was asked for.
pub fn software(case: &Case) {
    let absent_backend = if cfg!(target_os = "macos") { "dx12" } else { "metal" };
    let operand = match case.name {
        "play" => "grid.png",
        "bench" => "crowd",
        _ => "",
    };
    for (flag, message) in [("", "no graphics adapter"), ("--software", "no software adapter")] {
        let mut command = case.command(&format!("{operand} --capture a.png {flag}"));
        assert_fails(command.env("WGPU_BACKEND", absent_backend), 1, &[message]);
    }
}

pub fn seed(case: &Case) {
    let scenes: &[&str] =
        if case.name == "demo" { &["showcase", "batch", "walker", "shooter", "rainbow"] } else { &[""] };
    for scene in scenes {
        let seeded = |seed| case.picture(&format!("{scene} --size 120x90 --at 1.5 --seed {seed}"));
        let first = seeded(7);
        assert!(first == seeded(7) && first != seeded(8), "{scene}");
    }
}

/// Runs each command in a window until it exits by itself, and returns what each printed on standard error.
#[cfg(target_os = "linux")]
fn messages_in_a_window<const N: usize>(case: &Case, commands: [std::process::Command; N]) -> [String; N] {
    use crate::window::{Desktop, Process};

    // These commands exit too soon for `Desktop` to find their windows, so an idle viewer holds the display open.
    let desktop = Desktop::open(crate::program::kineograph("play --size 16x16").arg(case.path("grid.png")));
    commands.map(|mut command| {
        command.env("DISPLAY", &desktop.display).stderr(fs::File::create(case.path("messages")).unwrap());
        let mut program = Process::start(&mut command);
        let status = crate::waiting::eventually("--exit-after", || program.0.try_wait().unwrap());
        let messages = fs::read_to_string(case.path("messages")).unwrap();
        assert!(status.success(), "{command:?}: {messages}");
        messages
    })
}

/// A GL surface on Xvfb cannot turn vsync off, and the program says so only if it was asked to.
#[cfg(target_os = "linux")]
pub fn vsync_and_exit_after(case: &Case) {
    let commands = ["--no-vsync --vsync on", "--vsync off", "--no-vsync"].map(|flags| {
        let mut command = case.scene(&format!("{flags} --fps-cap 20 --exit-after 0.2"));
        command.env("WGPU_BACKEND", "gl");
        command
    });
    let asked_for_no_vsync = messages_in_a_window(case, commands).map(|said| said.contains("cannot turn vsync off"));
    assert_eq!(asked_for_no_vsync, [false, true, true]);
}

/// With no sound device, a game reports that only if it tried to open one.
#[cfg(target_os = "linux")]
pub fn mute(case: &Case) {
    fs::write(case.path("alsa.conf"), "").unwrap();
    let commands = ["", "--mute"].map(|flag| {
        let mut command = case.scene(&format!("rainbow {flag} --fps-cap 20 --exit-after 0.2"));
        command.env("ALSA_CONFIG_PATH", case.path("alsa.conf"));
        command.env("PULSE_SERVER", format!("unix:{}", case.path("no server").display()));
        command
    });
    assert_eq!(messages_in_a_window(case, commands).map(|said| said.contains("there is no sound")), [true, false]);
}

pub fn sequence_frames_and_period(case: &Case) {
    case.save("f1.png", solid(1, 1, RED));
    case.save("f2.png", solid(1, 1, BLUE));
    let shown = |flag| pixels(&case.picture(&format!("sequence --frames f%d.png --size 1x1 --at 1.5 {flag}")));
    assert_eq!(["", "--period 4"].map(shown), [[BLUE], [RED]]);
}

pub fn crowd_size(case: &Case) {
    // At this size the crowd fills rows 88 to 132.
    let covered = |sprites| {
        let picture = case.picture(&format!("batch --size 200x150 --sprites {sprites}"));
        (0..200).filter(|&x| picture[(x, 110)] != picture[(0, 0)]).count()
    };
    assert!(covered(0) == 0 && covered(2000) > 20);
}
