//! The flags that say how a file is read.

use std::fs;

use kineograph::image::ImageFormat;

use super::case::Case;
use crate::files::{Tree, encoded};
use crate::map_files;
use crate::program::{assert_fails, succeed, text};
use crate::support::{BLUE, CLEAR, RED, WHITE, image, letters, solid};

pub fn root(case: &Case) {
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

pub fn grid(case: &Case) {
    case.assert_plays("grid.png --grid 3x1", &["RGB", "GWB", "WRG"]);
    case.assert_plays("grid.png --grid 1x1 --margin 1", &["W", "B", "R", "G"]);
    case.assert_plays("grid.png --grid 1x1 --spacing 1", &["R", "B", "W", "G"]);
    case.assert_plays("grid.png --grid 1x1 --margin 2,0 --spacing 0,1", &["B", "G"]);
    case.assert_plays("grid.png --grid 1x1 --count 2", &["R", "G"]);
    case.assert_plays("grid.png --grid 1x1 --cells 2,3-1", &["R", "W", "G"]);
}

pub fn other_cuts(case: &Case) {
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

pub fn strict(case: &Case) {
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

pub fn timing(case: &Case) {
    case.assert_plays("grid.png --grid 1x1 --count 2 --fps 5", &["R", "R", "G", "G"]);
    case.assert_plays("grid.png --grid 1x1 --count 2 --period 0.6", &["R", "R", "R", "G", "G", "G"]);
}

pub fn clip(case: &Case) {
    case.save_sheet();
    case.assert_plays("sheet.json --clip back", &["B", "G"]);
    case.assert_refuses("sheet.json --clip absent", &["absent", "back"]);
}

pub fn layers(case: &Case) {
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

pub fn level(case: &Case) {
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

pub fn map_time(case: &Case) {
    save_maps(case);
    for (seconds, top_row) in [(0.09, "RG  "), (0.11, "BG  ")] {
        case.stdout(&format!("a.tmx -o a.png --force --at {seconds}"));
        assert_eq!(letters(&case.load("a.png")), [top_row, "B   ", " GG "]);
    }
    case.assert_refuses("grid.png --at 1", &["--at", "map"]);
}

pub fn atlas_image(case: &Case) {
    case.save_sheet();
    let (width, height) = case.load("sheet.png").dimensions();
    case.save("white.png", solid(width, height, WHITE));
    case.assert_plays("sheet.json --clip back --image white.png", &["W", "W"]);
    case.assert_refuses("sheet.json --image absent.png", &["absent.png"]);
}

pub fn max_memory(case: &Case) {
    case.save("2MiB.png", solid(1024, 512, RED));
    case.assert_refuses("2MiB.png --max-memory 1", &["limit of 1 MiB", "--max-memory"]);
    case.assert_plays("2MiB.png --max-memory 16 --grid 1x1 --count 1", &["R"]);
}

pub fn color_key(case: &Case) {
    case.assert_plays("grid.png --grid 3x1 --color-key 00ff00", &["R B", " WB", "WR "]);
}
