//! The command line, with no display.

use kineograph::image::ImageFormat;
use tempfile::tempdir;

use crate::files::{encoded, folder};
use crate::program::{assert_fails, capture, kineograph, succeed, text, trace};
use crate::support::*;

#[test]
fn a_usage_error_is_one_line_that_names_the_flag_and_the_value() {
    for (arguments, words) in [
        ("--fps-cap -1", ["--fps-cap", "'-1'"]),
        ("--fps-cap NaN", ["--fps-cap", "NaN"]),
        ("demo lag --fps-cap inf", ["--fps-cap", "inf"]),
        ("--size 0x0", ["--size", "0x0"]),
        ("--size 800", ["--size", "WIDTHxHEIGHT"]),
        ("--size 99999x1", ["--size", "16384"]),
        ("--lag -5", ["--lag", "-5"]),
        ("--vsync maybe", ["--vsync", "maybe"]),
        ("--capture a.png --at 1e99", ["--at", "1e99"]),
        ("--capture a.tiff", ["a.tiff", ".gif"]),
        ("--at 1", ["required", "--capture"]),
        ("demo sequence --period 0", ["--period", "0.000001"]),
        ("demo batch --sprites -3", ["--sprites", "-3"]),
        ("demo batch --frames here", ["--frames", "demo sequence"]),
        ("demo bacth", ["bacth", "batch"]),
        ("--software demo batch", ["--software", "after the command"]),
        ("bench crowd --frames 0", ["--frames", "'0'"]),
    ] {
        assert_fails(&mut kineograph(arguments), 2, &words);
    }
}

#[test]
fn bad_frames_are_named_before_any_window_or_adapter_is_needed() {
    let folder = folder(&[]);
    let refused = |name: &str, cause| {
        assert_fails(kineograph("demo sequence --frames").arg(folder.path().join(name)), 1, &[name, cause]);
    };
    refused("", "has no");
    refused("absent", "");
    std::fs::write(folder.path().join("7.png"), &encoded(solid(9, 9, RED), ImageFormat::Png)[..45]).unwrap();
    refused("7.png", "cut short");
}

#[test]
fn frames_play_by_the_clock_centred_and_with_a_gap_mentioned() {
    let folder = tempdir().unwrap();
    for (name, color) in [("f9.png", RED), ("f10.png", GREEN), ("f12.png", BLUE)] {
        solid(2, 2, color).save(folder.path().join(name)).unwrap();
    }
    let play = |at: &str| {
        let mut command = kineograph(&format!("demo sequence --size 8x4 --no-overlay --period 3 --at {at} --frames"));
        command.arg(folder.path());
        command
    };
    for (at, row) in [("0.999", "??RRRR??"), ("1", "??GGGG??"), ("2.5", "??BBBB??"), ("315360001", "??GGGG??")] {
        assert_eq!(letters(&capture(&mut play(at))), [row; 4], "at {at}");
    }
    let output = succeed(play("0").arg("--capture").arg(folder.path().join("out.apng")));
    assert!(text(&output.stderr).starts_with("warning: ") && text(&output.stderr).contains("f12.png"));
}

#[test]
fn the_same_flags_give_the_same_pixels_and_the_seed_changes_them() {
    let seeded = |seed| capture(&mut kineograph(&format!("demo batch --size 200x150 --at 1.5 --seed {seed}")));
    assert!(seeded(7) == seeded(7) && seeded(7) != seeded(8));
}

#[test]
fn a_million_sprites_fill_the_crowds_area() {
    let seen = capture(&mut kineograph("demo batch --sprites 1000000 --no-overlay"));
    let empty = (0..800).filter(|&x| seen[(x, 440)] == seen[(0, 0)]).count();
    assert!(empty < 80, "{empty} pixels of the row are empty");
}

#[test]
fn under_lag_frames_are_skipped_and_the_loop_is_as_long() {
    let folder = tempdir().unwrap();
    succeed(
        kineograph("demo sequence --size 8x8 --lag 400 --capture a.gif --seconds 2.4 --trace a.csv")
            .current_dir(&folder),
    );
    let rows: Vec<_> = trace(&folder.path().join("a.csv"))
        .into_iter()
        .map(|(time, frame, fps)| (time / 1_000_000, frame, fps))
        .collect();
    assert_eq!(rows, [(0, 0, 0.0), (400, 4, 0.0), (800, 8, 0.0), (1200, 13, 2.5), (1600, 17, 2.5), (2000, 0, 2.5)]);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_showcase_is_recorded_and_a_demo_says_what_to_do() {
    let folder = tempdir().unwrap();
    let output = succeed(kineograph("--size 160x120").env("TMPDIR", folder.path()).env_remove("XDG_RUNTIME_DIR"));
    let path = std::path::Path::new(text(&output.stdout).trim());
    let why = text(&output.stderr);
    assert!(
        path.starts_with(&folder) && why.contains("DISPLAY") && why.lines().all(|line| line.starts_with("note: ")),
        "{why}"
    );
    let reader = png::Decoder::new(std::io::BufReader::new(std::fs::File::open(path).unwrap())).read_info().unwrap();
    assert_eq!(reader.info().animation_control.unwrap().num_frames, 50);
    assert_fails(&mut kineograph("demo lag"), 1, &["DISPLAY", "--capture"]);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_the_error_names_a_package() {
    let folder = tempdir().unwrap();
    for arguments in ["--capture a.png", "--capture a.gif", "adapters", "bench crowd"] {
        assert_fails(
            kineograph(arguments).env("WGPU_BACKEND", "metal").current_dir(&folder),
            1,
            &["adapter", "mesa-vulkan-drivers"],
        );
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    assert_fails(kineograph("adapters").env("WGPU_BACKEND", "vulcan"), 1, &["WGPU_BACKEND", "vulcan"]);
}

#[test]
fn a_file_that_cannot_be_written_is_named() {
    assert_fails(&mut kineograph("--size 8x8 --capture absent/a.png"), 1, &["absent/a.png", "cannot write"]);
    assert_fails(&mut kineograph("--trace absent/a.csv"), 1, &["absent/a.csv", "cannot write"]);
}

#[test]
fn adapters_lists_the_software_adapter() {
    let info = gpu().adapter.get_info();
    assert!(
        text(&succeed(&mut kineograph("adapters")).stdout)
            .lines()
            .any(|line| line.contains(&format!("{:?}", info.device_type)) && line.contains(&info.name))
    );
}

#[test]
fn all_benchmarks_make_one_table() {
    let table = succeed(&mut kineograph("bench all --sprites 2000 --frames 1 --software")).stdout;
    let cells = |row: &str| row.split('|').map(|cell| cell.trim().to_owned()).collect::<Vec<_>>();
    let rows: Vec<_> = String::from_utf8(table).unwrap().lines().skip(4).map(cells).collect();
    let names = "crowd,crowd --extras,specks,busy,busy --threads 2,sorted,game,world,particles,drift,tiles,lines";
    assert_eq!(rows.iter().map(|row| &*row[1]).collect::<Vec<_>>().join(","), names);
    // Sorting adds an address to each record, and drift uploads only its uniforms.
    assert_eq!([0, 3, 5, 9].map(|row| &*rows[row][8]), ["32000", "48000", "56000", "32"]);
    let has_timestamps = crate::support::gpu().device.features().contains(kineograph::wgpu::Features::TIMESTAMP_QUERY);
    assert_eq!(rows[0][6].parse::<f64>().is_ok(), has_timestamps);
    assert_fails(&mut kineograph("bench all --capture a.png"), 1, &["--capture", "one workload"]);
}

#[test]
fn a_benchmark_reports_one_draw_and_the_bytes_of_its_records() {
    for workload in ["crowd", "specks"] {
        let output = succeed(&mut kineograph(&format!("bench {workload} --sprites 100 --frames 2 --json --software")));
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(["sprites", "draws", "uploaded_bytes"].map(|key| report[key].as_u64().unwrap()), [100, 1, 1600]);
        assert!(
            report["adapter"].is_string() && report["cpu_ms"].as_f64().unwrap() <= report["frame_ms"].as_f64().unwrap()
        );
    }
}

#[test]
fn a_benchmarks_sprite_is_where_the_definition_puts_it() {
    // The generator gives 0.0000078, 0.13154, 0.75561 and 0.45865, so the sprite starts at (0.01, 90.50)
    // and four frames later is at (4.10, 89.84).
    let seen = capture(&mut kineograph("bench crowd --sprites 1 --frames 1 --sheet ../../assets/bench/solid.png"));
    let lit: Vec<_> = seen.enumerate_pixels().filter(|(.., pixel)| pixel.0 != BLACK).map(|(x, y, _)| (x, y)).collect();
    assert_eq!((lit[0], lit[lit.len() - 1]), ((4, 90), (35, 121)));
}

#[test]
fn no_output_replaces_an_input_and_a_failed_run_keeps_the_old_trace() {
    let folder = folder(&["1.png"]);
    let before = std::fs::read(folder.path().join("1.png")).unwrap();
    for arguments in [
        "demo sequence --frames . --capture",
        "demo sequence --frames %d.png --trace",
        "bench crowd --sheet 1.png --capture",
    ] {
        assert_fails(kineograph(arguments).arg("1.png").current_dir(&folder), 1, &["1.png", "input"]);
    }
    std::fs::hard_link(folder.path().join("1.png"), folder.path().join("link.csv")).unwrap();
    // On Windows a hard link counts as another file. Replacing it would still leave the input whole.
    let cause = if cfg!(unix) { "input" } else { "exists" };
    assert_fails(
        kineograph("demo sequence --frames 1.png --trace link.csv").current_dir(&folder),
        1,
        &["link.csv", cause],
    );
    assert_fails(
        kineograph("--capture a.png --trace 1.png --force").env("WGPU_BACKEND", "none").current_dir(&folder),
        1,
        &["WGPU_BACKEND"],
    );
    assert_eq!(std::fs::read(folder.path().join("1.png")).unwrap(), before);
}

#[test]
fn a_trace_is_created_or_replaced_only_by_a_run_that_starts() {
    let folder = tempdir().unwrap();
    let new = folder.path().join("new.csv");
    let old = folder.path().join("old.csv");
    std::fs::write(&old, "old").unwrap();
    let run = |path: &std::path::Path| {
        let mut command = kineograph("demo sequence --size 8x8 --software --force --capture a.png --trace");
        command.arg(path).current_dir(&folder);
        command
    };
    for path in [&new, &old] {
        assert_fails(run(path).env("WGPU_BACKEND", "none"), 1, &["WGPU_BACKEND"]);
    }
    assert_eq!((new.exists(), std::fs::read_to_string(&old).unwrap().as_str()), (false, "old"));
    for path in [&new, &old] {
        succeed(&mut run(path));
        assert_eq!(trace(path), [(0, 0, 0.0)]);
    }
    succeed(&mut run(if cfg!(windows) { "NUL" } else { "/dev/null" }.as_ref()));
}

#[test]
fn a_recording_at_the_rate_of_the_frames_has_each_once() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("trace.csv");
    let recording = folder.path().join("fox.apng");
    for (arguments, first) in [
        ("play ../../assets/fox --fps 12 --capture-fps 12", 0),
        ("play ../../assets/fox --fps 24 --capture-fps 24 --at 1", 2),
        ("play ../../assets/fox --fps 30 --fps-cap 30 --capture-fps 50", 0),
        ("play ../../assets/fox --fps 22 --speed 0.5 --capture-fps 11", 0),
        ("play ../../assets/fox --period 2 --capture-fps 11", 0),
        ("demo sequence --capture-fps 11", 0),
    ] {
        let mut command = kineograph(&format!("{arguments} --size 16x16 --no-overlay --software --seconds 3 --force"));
        succeed(command.arg("--trace").arg(&log).arg("--capture").arg(&recording));
        let frames: Vec<u64> = trace(&log).into_iter().map(|(_, frame, _)| frame).collect();
        let expected: Vec<u64> = (first..).map(|frame| frame % 22).take(frames.len().max(33)).collect();
        assert_eq!(frames, expected, "{arguments}");
    }
}
