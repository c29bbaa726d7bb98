//! Every command, flag and value that has been released. Add to this file, and change nothing in it.

use std::fs;

use crate::program::{kineograph, succeed};

const FLAGS: &str = "--vsync on --vsync off --no-vsync --fps-cap 29.97 --lag 1 --size 64x48 --software --mute --seed 7 \
    --no-overlay --exit-after 1 --trace trace.csv --force";
const RECORDING: &str = "--at 0.1 --seconds 0.1 --capture-fps 20 --scale-factor 1.5";
const GRID: &str = "strip.png --grid 62x64 --margin 0 --spacing 2 --count 8 --color-key ff00ff --max-memory 64";

fn run_all(calls: &[String]) {
    let folder = tempfile::tempdir().unwrap();
    fs::copy("assets/critters/bird.png", folder.path().join("strip.png")).unwrap();
    fs::copy("assets/bench/solid.png", folder.path().join("cells.png")).unwrap();
    fs::write(folder.path().join("layers.ase"), crate::aseprite::grouped()).unwrap();
    for call in calls {
        succeed(kineograph(call).current_dir(folder.path()));
    }
}

#[test]
fn scenes() {
    let demos = ["showcase", "sequence --frames strip.png --period 1", "batch --sprites 5", "lag", "walker", "shooter"];
    let demos =
        demos.into_iter().chain(["rainbow", "puppet"]).map(|demo| format!("demo {demo} {FLAGS} --capture a.png"));
    let recordings = ["gif", "apng"].map(|kind| format!("{FLAGS} {RECORDING} --capture a.{kind}"));
    run_all(&demos.chain(recordings).collect::<Vec<_>>());
}

#[test]
fn the_viewer() {
    let view = "--zoom 2 --background 102030 --speed -0.5 --guides --capture a.png";
    run_all(
        &["auto", "nearest", "linear", "pixel-art"]
            .map(|filter| format!("play {GRID} {FLAGS} {view} --filter {filter}")),
    );
}

#[test]
fn files_and_the_rest() {
    run_all(&[
        format!("info {GRID} --cells 1-4,1 --fps 12 --json"),
        format!("export {GRID} --clip all --period 2 --scale 2 -o frames/"),
        format!("export {GRID} --output a.gif"),
        format!("export {GRID} -o a.apng --force"),
        format!("export {GRID} -o a.json"),
        "info a.json --image a.png".into(),
        "info frames/%04d.png".into(),
        "info layers.ase --layer Body --hide-layer skin".into(),
        "bench crowd --sprites 5 --frames 1 --software --json --capture b.png --overlap --untuned".into(),
        "bench specks --sprites 5 --frames 1 --software".into(),
        "bench world --sprites 5 --frames 1 --software --area 2 --sheet cells.png".into(),
        "adapters".into(),
        "--help".into(),
        "--version".into(),
    ]);
}
