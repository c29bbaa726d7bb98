//! Each flag of each command has its effect.
//!
//! The last test fails if the `cases!` table leaves out a flag that `--help` lists.

mod case;

use std::collections::BTreeSet;
use std::fs;

use kineograph::image::{self, ImageFormat};
use kineograph::open;
use serde_json::Value;

use self::case::Case;
use crate::files::{Tree, encoded, pictures};
use crate::map_files;
use crate::program::{assert_fails, kineograph, succeed, text};
use crate::support::{BLACK, BLUE, CLEAR, GREEN, RED, WHITE, image, letters, pixels, solid};

/// The commands that take each group of flags. The empty name is the program with no command.
const SCENES: &[&str] = &["", "demo", "play"];
const SOURCES: &[&str] = &["play", "info", "export"];
const ALL: &[&str] = &["", "demo", "play", "info", "export", "bench", "adapters"];

/// Each row becomes a test, which runs the named function once for each command.
macro_rules! cases {
    ($($(#[$attribute:meta])* $check:ident: $commands:expr, $flags:literal;)+) => {
        const CASES: &[(&[&str], &str)] = &[$(($commands, $flags)),+];

        mod effect_of {
            use super::{ALL, Case, SCENES, SOURCES};
            $(#[test]
            $(#[$attribute])*
            fn $check() {
                for command in $commands.iter() { Case::run(command, $flags, super::$check); }
            })+
        }
    };
}

cases! {
    help: ALL, "-h --help";
    version: &[""], "-V --version";
    size_and_scale_factor: SCENES, "--size --scale-factor";
    capture_format: SCENES, "--capture";
    force: &["", "demo", "play", "bench"], "--force";
    root: &["demo", "play", "info", "export"], "--root";
    at_and_trace: SCENES, "--at --trace";
    recording_times: SCENES, "--seconds --capture-fps --fps-cap --lag";
    no_overlay: SCENES, "--no-overlay";
    software: &["", "demo", "play", "bench"], "--software";
    seed: &["", "demo"], "--seed";
    #[cfg(target_os = "linux")] #[ignore = "needs Xvfb; scripts/test runs it"]
    vsync_and_exit_after: SCENES, "--vsync --no-vsync --exit-after";
    #[cfg(target_os = "linux")] #[ignore = "needs Xvfb; scripts/test runs it"]
    mute: &["demo"], "--mute";
    sequence_frames_and_period: &["demo"], "--frames --period";
    crowd_size: &["demo"], "--sprites";
    grid: SOURCES, "--grid --margin --spacing --count --cells";
    other_cuts: SOURCES, "--grid-count --islands";
    strict: SOURCES, "--strict";
    timing: SOURCES, "--fps --period";
    clip: SOURCES, "--clip";
    layers: SOURCES, "--layer --hide-layer";
    level: SOURCES, "--level";
    map_time: &["export"], "--at";
    atlas_image: SOURCES, "--image";
    max_memory: SOURCES, "--max-memory";
    color_key: &["play", "export"], "--color-key";
    zoom_and_background: &["play"], "--zoom --background";
    filter: &["play"], "--filter";
    speed: &["play"], "--speed";
    guides: &["play"], "--guides";
    compare: &["play"], "--compare";
    json: &["info", "bench"], "--json";
    export_output: &["export"], "-o --output --scale --force";
    export_picture: &["export"], "--frames --crop --background --dither";
    export_sheet: &["export"], "--columns --padding --extrude --max-size --format";
    export_packing: &["export"], "--power-of-two --bleed --trim-threshold --normal-map";
    max_bytes: &["export"], "--max-bytes";
    watch: &["export"], "--watch";
    each_clip: &["export"], "--each-clip";
    bench_picture: &["bench"], "--capture --sheet --sprites --frames";
    bench_area: &["bench"], "--area";
    bench_zoom: &["bench"], "--zoom";
    bench_extras: &["bench"], "--extras";
    bench_threads: &["bench"], "--threads";
}

/// Flags whose effect cannot be seen from outside the program, and why.
const UNOBSERVABLE: [(&str, &str, &str); 5] = [
    ("", "--mute", "the showcase has no sound; `window_flags_reach_the_options` tests the option"),
    ("play", "--mute", "the viewer has no sound; `window_flags_reach_the_options` tests the option"),
    ("play", "--seed", "the viewer uses no random numbers"),
    ("info", "--color-key", "`info` prints nothing that depends on pixels"),
    ("bench", "--overlap", "it changes only timings; `overlap_waits_for_the_previous_frame_only` tests it"),
];

fn help(case: &Case) {
    for flag in ["-h", "--help"] {
        assert!(
            case.stdout(flag).lines().any(|line| line.starts_with("Usage: kineograph") && line.contains(case.name))
        );
    }
}

fn export_packing(case: &Case) {
    case.save("faint.png", image(4, &[RED, CLEAR, RED, [9; 4]]));
    case.save("normals.png", solid(4, 1, BLUE));
    case.stdout("faint.png -o a.json --trim-threshold 9 --bleed on --normal-map normals.png");
    assert_eq!(pixels(&case.load("a.png")), [RED, [255, 0, 0, 0], RED]);
    assert_eq!(letters(&case.load("a_n.png")), ["BBB"]);
    case.stdout("22.png -o b.json --power-of-two");
    assert_eq!(case.load("b.png").dimensions(), (32, 1));
}

fn max_bytes(case: &Case) {
    case.save("noise.png", image::RgbaImage::from_fn(40, 40, |x, y| [(x * y) as u8, (x * 91) as u8, 0, 255].into()));
    assert!(case.stdout("noise.png -o a.gif --max-bytes 1kB").contains("RMS error"));
    assert!(fs::metadata(case.path("a.gif")).unwrap().len() <= 1000);
}

fn watch(case: &Case) {
    let mut child = case.command("22.png -o a.gif --watch").spawn().unwrap();
    for (color, letter) in [(GREEN, "G"), (BLUE, "B")] {
        case.save("22.png", solid(1, 1, color));
        crate::waiting::eventually(letter, || open(case.path("a.gif")).ok().filter(|gif| pictures(gif) == [letter]));
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

fn version(case: &Case) {
    for flag in ["-V", "--version"] {
        assert_eq!(case.stdout(flag), concat!("kineograph ", env!("CARGO_PKG_VERSION"), "\n"));
    }
}

fn size_and_scale_factor(case: &Case) {
    succeed(&mut case.scene("--size 20x10 --scale-factor 1.5 --capture a.png"));
    assert_eq!(case.load("a.png").dimensions(), (30, 15));
}

fn capture_format(case: &Case) {
    for (name, format, is_apng) in
        [("a.png", ImageFormat::Png, false), ("a.apng", ImageFormat::Png, true), ("a.gif", ImageFormat::Gif, false)]
    {
        succeed(&mut case.scene(&format!("--capture {name} --capture-fps 1")));
        let bytes = fs::read(case.path(name)).unwrap();
        assert_eq!(image::guess_format(&bytes).unwrap(), format, "{name}");
        assert_eq!(bytes.windows(4).any(|chunk| chunk == b"acTL"), is_apng, "{name}");
    }
}

fn force(case: &Case) {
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

fn root(case: &Case) {
    let elsewhere = Tree::new();
    let picture = elsewhere.write("far.png", encoded(solid(1, 1, BLUE), ImageFormat::Png));
    let frames = serde_json::json!({"a": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}});
    let atlas = serde_json::json!({"frames": frames, "meta": {"image": picture}});
    fs::write(case.path("a.json"), atlas.to_string()).unwrap();
    let arguments = match case.name {
        "demo" => "sequence --frames a.json --software --capture a.png",
        "play" => "a.json --software --size 4x4 --capture a.png",
        "export" => "a.json -o out.png",
        _ => "a.json",
    };
    assert_fails(&mut case.command(arguments), 1, &["far.png", "--root"]);
    succeed(case.command(&format!("{arguments} --root")).arg(elsewhere.as_ref()));
}

fn at_and_trace(case: &Case) {
    assert_eq!(case.traced("--capture a.png --at 1.5"), [(1500, 16)]);
}

fn recording_times(case: &Case) {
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

fn no_overlay(case: &Case) {
    // A demo's status panel starts 8 pixels from the top and the left. Without its menu, the viewer is transparent.
    let has_panel = |flag: &str| {
        succeed(&mut case.scene(&format!("--size 320x240 --capture a.png --force {flag}")));
        let picture = case.load("a.png");
        if case.name == "play" { picture[(4, 10)].0 != CLEAR } else { picture[(10, 10)] != picture[(4, 10)] }
    };
    assert_eq!(["", "--no-overlay"].map(has_panel), [true, false]);
}

/// A test machine may have only a software adapter. But where there is none, the error says which kind was asked for.
fn software(case: &Case) {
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

fn seed(case: &Case) {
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
    let desktop = Desktop::open(kineograph("play --size 16x16").arg(case.path("grid.png")));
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
fn vsync_and_exit_after(case: &Case) {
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
fn mute(case: &Case) {
    fs::write(case.path("alsa.conf"), "").unwrap();
    let commands = ["", "--mute"].map(|flag| {
        let mut command = case.scene(&format!("rainbow {flag} --fps-cap 20 --exit-after 0.2"));
        command.env("ALSA_CONFIG_PATH", case.path("alsa.conf"));
        command.env("PULSE_SERVER", format!("unix:{}", case.path("no server").display()));
        command
    });
    assert_eq!(messages_in_a_window(case, commands).map(|said| said.contains("there is no sound")), [true, false]);
}

fn sequence_frames_and_period(case: &Case) {
    case.save("f1.png", solid(1, 1, RED));
    case.save("f2.png", solid(1, 1, BLUE));
    let shown = |flag| pixels(&case.picture(&format!("sequence --frames f%d.png --size 1x1 --at 1.5 {flag}")));
    assert_eq!(["", "--period 4"].map(shown), [[BLUE], [RED]]);
}

fn crowd_size(case: &Case) {
    // At this size the crowd fills rows 88 to 132.
    let covered = |sprites| {
        let picture = case.picture(&format!("batch --size 200x150 --sprites {sprites}"));
        (0..200).filter(|&x| picture[(x, 110)] != picture[(0, 0)]).count()
    };
    assert!(covered(0) == 0 && covered(2000) > 20);
}

fn grid(case: &Case) {
    case.assert_plays("grid.png --grid 3x1", &["RGB", "GWB", "WRG"]);
    case.assert_plays("grid.png --grid 1x1 --margin 1", &["W", "B", "R", "G"]);
    case.assert_plays("grid.png --grid 1x1 --spacing 1", &["R", "B", "W", "G"]);
    case.assert_plays("grid.png --grid 1x1 --margin 2,0 --spacing 0,1", &["B", "G"]);
    case.assert_plays("grid.png --grid 1x1 --count 2", &["R", "G"]);
    case.assert_plays("grid.png --grid 1x1 --cells 2,3-1", &["R", "W", "G"]);
}

fn other_cuts(case: &Case) {
    case.save("sheet.png", solid(144, 192, RED));
    if case.name == "info" {
        let warnings = |flag| text(&succeed(&mut case.command(&format!("sheet.png {flag}"))).stderr).to_owned();
        assert!(warnings("--grid 3x4").contains("--grid-count 3x4"));
        assert_eq!(["--grid-count 3x4", "--grid 48x48", "--grid 8x8"].map(warnings), ["", "", ""]);
    }
    case.assert_plays("grid.png --grid-count 1x3", &["RGB", "GWB", "WRG"]);
    case.save("apart.png", image(12, &[&[RED; 2][..], &[CLEAR; 8], &[BLUE; 2]].concat()));
    case.assert_plays("apart.png --islands", &["RR", "BB"]);
    case.save("one.png", solid(2, 1, RED));
    case.assert_plays("one.png --grid auto", &["RR"]);
}

fn strict(case: &Case) {
    case.assert_plays("grid.png --grid 1x1 --count 1 --strict", &["R"]);
    let output = match case.name {
        "play" => "--software --capture out.png",
        "export" => "-o out.gif",
        _ => "",
    };
    for flawed in ["--grid 2x2", "--clip x --clip all"] {
        let status = |flag| case.command(&format!("grid.png {flawed} {output} {flag}")).output().unwrap();
        let strict = status("--strict");
        assert!(strict.status.code() == Some(1) && strict.stderr.starts_with(b"warning: "), "{strict:?}");
        assert!(!case.path("out.png").exists() && !case.path("out.gif").exists() && status("").status.success());
        for name in &["out.png", "out.gif"] {
            drop(fs::remove_file(case.path(name)));
        }
    }
}

fn timing(case: &Case) {
    case.assert_plays("grid.png --grid 1x1 --count 2 --fps 5", &["R", "R", "G", "G"]);
    case.assert_plays("grid.png --grid 1x1 --count 2 --period 0.6", &["R", "R", "R", "G", "G", "G"]);
}

fn clip(case: &Case) {
    case.save_sheet();
    case.assert_plays("sheet.json --clip back", &["B", "G"]);
    case.assert_refuses("sheet.json --clip absent", &["absent", "back"]);
}

fn layers(case: &Case) {
    fs::write(case.path("layers.ase"), crate::aseprite::grouped()).unwrap();
    case.assert_plays("layers.ase --fps 10 --layer hat --layer photo", &[" GBW"]);
    case.assert_plays("layers.ase --fps 10 --layer hat --hide-layer Body", &["  B "]);
    case.assert_refuses("layers.ase --layer cape", &["cape"]);
    case.assert_refuses("layers.ase --hide-layer cape", &["cape"]);
}

fn save_maps(case: &Case) {
    let maps = [("a.tmx", map_files::TMX.into()), ("a.ldtk", map_files::LDTK.into())];
    for (name, bytes) in map_files::beside().into_iter().chain(maps) {
        fs::write(case.path(name), bytes).unwrap();
    }
}

fn level(case: &Case) {
    save_maps(case);
    if case.name == "info" {
        assert_eq!(case.json("a.ldtk --level Second")["map"]["layers"][0]["name"], "Floor");
        assert!(case.stdout("a.ldtk").contains("Walls: 3x1 orthogonal cells of 1x1"));
    } else {
        case.assert_plays("a.ldtk --level Second", &["W"]);
        case.assert_plays("a.ldtk", &["G B"]);
    }
    case.assert_refuses("a.ldtk --level Third", &["Third", "Second"]);
}

fn map_time(case: &Case) {
    save_maps(case);
    for (seconds, top_row) in [(0.09, "RG  "), (0.11, "BG  ")] {
        case.stdout(&format!("a.tmx -o a.png --force --at {seconds}"));
        assert_eq!(letters(&case.load("a.png")), [top_row, "B   ", " GG "]);
    }
    case.assert_refuses("grid.png --at 1", &["--at", "map"]);
}

fn atlas_image(case: &Case) {
    case.save_sheet();
    let (width, height) = case.load("sheet.png").dimensions();
    case.save("white.png", solid(width, height, WHITE));
    case.assert_plays("sheet.json --clip back --image white.png", &["W", "W"]);
    case.assert_refuses("sheet.json --image absent.png", &["absent.png"]);
}

fn max_memory(case: &Case) {
    case.save("2MiB.png", solid(1024, 512, RED));
    case.assert_refuses("2MiB.png --max-memory 1", &["limit of 1 MiB", "--max-memory"]);
    case.assert_plays("2MiB.png --max-memory 16 --grid 1x1 --count 1", &["R"]);
}

fn color_key(case: &Case) {
    case.assert_plays("grid.png --grid 3x1 --color-key 00ff00", &["R B", " WB", "WR "]);
}

fn zoom_and_background(case: &Case) {
    let picture = case.picture("grid.png --grid 1x1 --size 4x4 --zoom 2 --background 0000ff");
    assert_eq!(letters(&picture), ["BBBB", "BRRB", "BRRB", "BBBB"]);
}

fn filter(case: &Case) {
    // Magnified 8.5 times, red meets green in the middle of a pixel. Pixel art blends only that one, and linear
    // blends all of those between the two texels' centres.
    case.save("two.png", image(2, &[RED, GREEN]));
    let blended = |filter| {
        let picture = case.picture(&format!("two.png --size 17x9 --zoom 8.5 --filter {filter}"));
        (0..17).map(|x| picture[(x, 4)].0).filter(|[red, green, ..]| *red > 0 && *green > 0).count()
    };
    assert_eq!(["nearest", "pixel-art", "auto", "linear"].map(blended), [0, 1, 1, 9]);
}

fn speed(case: &Case) {
    case.assert_plays("grid.png --grid 1x1 --count 2 --speed 0.5", &["R", "R", "G", "G"]);
    case.assert_plays("grid.png --grid 1x1 --count 3 --speed -1", &["B", "G", "R"]);
}

fn guides(case: &Case) {
    // The frame covers pixels 3 to 5, and its outline is just outside them.
    let is_outlined = |flag| case.picture(&format!("grid.png --size 9x9 --zoom 1 {flag}"))[(2, 4)].0 != CLEAR;
    assert_eq!(["", "--guides"].map(is_outlined), [false, true]);
}

fn compare(case: &Case) {
    case.save("a.png", solid(1, 1, RED));
    case.save("b.png", solid(1, 1, BLUE));
    assert_eq!(letters(&case.picture("a.png --compare b.png --size 6x1")), [" B  R "]);
}

fn json(case: &Case) {
    let (arguments, pointer) = match case.name {
        "info" => ("grid.png", "/frames/0/width"),
        _ => ("crowd --sprites 3 --frames 1 --software", "/sprites"),
    };
    assert_eq!(case.json(arguments).pointer(pointer), Some(&3.into()));
    assert!(serde_json::from_str::<Value>(&case.stdout(arguments)).is_err());
}

fn export_output(case: &Case) {
    let written = || pictures(&open(case.path("a.gif")).unwrap());
    case.stdout("grid.png --grid 2x1 --count 1 -o a.gif");
    let enlarge = "grid.png --grid 2x1 --count 1 --scale 2 --output a.gif";
    assert_fails(&mut case.command(enlarge), 1, &["a.gif", "--force"]);
    assert_eq!(written(), ["RG"]);
    case.stdout(&format!("{enlarge} --force"));
    assert_eq!(written(), ["RRGG/RRGG"]);
    case.stdout("a.gif --scale 0.5 -o half.png");
    assert_eq!(letters(&case.load("half.png")), ["RG"]);
}

fn export_picture(case: &Case) {
    let written = |arguments: &str| {
        case.stdout(&format!("{arguments} -o a.gif --force"));
        pictures(&open(case.path("a.gif")).unwrap())
    };
    case.save("dot.png", image(3, &[CLEAR, RED, CLEAR]));
    assert_eq!(written("grid.png --grid 1x1 --frames 2-3"), ["G", "B"]);
    assert_eq!(written("grid.png --grid 1x1 --frames 8-"), ["R", "G"]);
    assert_eq!([written("dot.png --crop"), written("dot.png --background 0000ff")], [["R"], ["BRB"]]);
    case.save("ramp.png", image::RgbaImage::from_fn(64, 64, |x, y| [4 * x as u8, 4 * y as u8, 0, 255].into()));
    let [plain, dithered] =
        ["", "--dither"].map(|flag| (written(&format!("ramp.png {flag}")), fs::read(case.path("a.gif")).unwrap()));
    assert!(plain.0.len() == 1 && plain != dithered);
}

fn export_sheet(case: &Case) {
    case.stdout("grid.png --grid 1x1 --count 3 -o a.png --columns 2 --padding 1");
    assert_eq!(letters(&case.load("a.png")), ["R G", "   ", "B  "]);
    case.stdout("grid.png --grid 1x1 --count 2 -o b.json --extrude 1 --max-size 3 --format texturepacker");
    assert_eq!(["b.png", "b.2.png"].map(|name| letters(&case.load(name))), [["RRR"; 3], ["GGG"; 3]]);
    assert_eq!(open(case.path("b.json")).unwrap().format().name(), "texturepacker");
}

fn each_clip(case: &Case) {
    case.save_sheet();
    case.stdout("sheet.json --each-clip -o out/{clip}.png");
    assert_eq!(letters(&case.load("out/back.png")), ["BG"]);
    assert_fails(&mut case.command("sheet.json --each-clip -o a.gif"), 1, &["a.gif", "{clip}"]);
}

/// Runs a benchmark with solid red sprites, and returns the position of each pixel that they cover.
fn red_pixels(case: &Case, arguments: &str) -> Vec<(u32, u32)> {
    case.save("red.png", solid(22 * 32, 32, RED));
    case.stdout(&format!("{arguments} --software --sheet red.png --capture a.png --force"));
    let picture = case.load("a.png");
    assert!(pixels(&picture).contains(&BLACK));
    picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == RED).map(|(x, y, _)| (x, y)).collect()
}

fn bench_picture(case: &Case) {
    // By the workload's definition the first sprite starts at (0.01, 90.50) and moves (1.022, -0.165) a frame. After
    // three frames to warm up and seven more it covers 32x32 pixels from (10.23, 88.85), the edges only in part.
    let red = red_pixels(case, "crowd --sprites 1 --frames 7");
    assert!(red.iter().all(|(x, y)| (10..43).contains(x) && (88..121).contains(y)) && red.len() >= 31 * 31);
}

fn bench_area(case: &Case) {
    // The screen shows about a 900th of the world, so 22 of these sprites, and one or two of them at 16 times the area.
    let covered = |area| red_pixels(case, &format!("world --sprites 20000 --frames 1 --area {area}")).len();
    assert!(covered(1) > 4 * covered(16));
}

fn bench_zoom(case: &Case) {
    let covered = |zoom| red_pixels(case, &format!("tiles --sprites 100 --frames 1 --zoom {zoom}")).len();
    assert_eq!([covered(1), covered(2)], [320 * 320, 640 * 640]);
}

fn bench_extras(case: &Case) {
    // The circle is blue, and the flash at its centre is white.
    red_pixels(case, "crowd --sprites 1 --frames 1 --extras");
    assert_eq!([(640, 360), (640, 390)].map(|place| case.load("a.png")[place].0), [WHITE, [0x20, 0x60, 0xff, 255]]);
}

fn bench_threads(case: &Case) {
    // A part of 3 sprites of 24 bytes is padded to a multiple of 16, and the padded parts are then listed.
    let run = |threads| {
        let mut command =
            case.command(&format!("busy --sprites 6 --frames 1 --json --capture a.png --force --threads {threads}"));
        let report: Value = serde_json::from_slice(&succeed(&mut command).stdout).unwrap();
        (report["uploaded_bytes"].as_u64().unwrap(), case.load("a.png"))
    };
    let one = run(1);
    let two = run(2);
    assert!((one.0, two.0) == (144, 2 * 80 + 32) && one.1 == two.1);
    assert_fails(&mut case.command("drift --threads 2"), 1, &["--threads", "busy"]);
}

#[test]
fn every_flag_that_help_lists_has_a_case() {
    let help = |command: &str| text(&succeed(&mut kineograph(&format!("{command} --help"))).stdout).to_owned();
    let overview = help("");
    let rows = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = rows.map_while(|row| row.split_whitespace().next()).filter(|command| *command != "help");
    let mut listed = BTreeSet::new();
    for command in commands.chain([""]) {
        // A flag's row starts with its names, as in `-o, --output <OUT>`.
        for row in help(command).lines() {
            let names = row.split_whitespace().take_while(|word| word.starts_with('-') && word.len() > 1);
            listed.extend(names.map(|name| (command, name.trim_end_matches(',').to_owned())));
        }
    }
    let mut covered = BTreeSet::from(UNOBSERVABLE.map(|(command, flag, _)| (command, flag.to_owned())));
    for (commands, flags) in CASES {
        covered.extend(commands.iter().flat_map(|command| flags.split(' ').map(|flag| (*command, flag.to_owned()))));
    }
    let without_case = &listed - &covered;
    let not_in_help = &covered - &listed;
    assert!(
        without_case.is_empty() && not_in_help.is_empty(),
        "no case: {without_case:?}; not in --help: {not_in_help:?}"
    );
}
