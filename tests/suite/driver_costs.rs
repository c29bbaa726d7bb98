//! What frames cost a driver, counted by the Vulkan loader in `tests/mock`. The counts hold on any graphics card.

use std::fs;
use std::process::Command;

use kineograph::image::{ImageFormat, RgbaImage};

use crate::drivers::with_faults;
use crate::files::{Tree, encoded};
use crate::program::{succeed, text};
use crate::waiting::eventually;
use crate::window::{Process, x_server};

/// What was created for one submission.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Created {
    buffers: u32,
    allocations: u32,
}

fn submissions(messages: &str) -> Vec<Created> {
    let lines = messages.split_inclusive('\n').filter_map(|line| line.strip_prefix("submission: ")?.strip_suffix('\n'));
    let parse = |line: &str| {
        let (buffers, allocations) = line.split_once(' ').unwrap();
        Created { buffers: buffers.parse().unwrap(), allocations: allocations.parse().unwrap() }
    };
    lines.map(parse).collect()
}

fn run(command: &mut Command) -> Vec<Created> {
    submissions(text(&succeed(command).stderr))
}

#[test]
#[ignore = "needs Vulkan and cc; scripts/test runs it"]
fn a_steady_frame_of_any_workload_creates_nothing() {
    let small = ["crowd", "specks", "sorted", "world", "particles", "drift", "tiles", "lines"]
        .map(|name| format!("{name} --sprites 3000"));
    // The first of these fills several chunks of staging memory in each frame. In the other, things come into view.
    for workload in
        small.iter().map(|name| (&**name, 9)).chain([("busy --sprites 300000", 4), ("game --sprites 500", 90)])
    {
        let all = run(&mut with_faults(&format!("bench {} --frames {}", workload.0, workload.1), "COUNT=1"));
        // A frame has two submissions or more. The last of all reads the timestamps.
        let steady = &all[all.len() - 1 - 2 * workload.1..all.len() - 1];
        assert!(
            all[0].buffers > 0 && steady.iter().all(|created| *created == Created::default()),
            "{workload:?}: {all:?}"
        );
    }
}

#[test]
#[ignore = "needs Xvfb, Vulkan and cc; scripts/test runs it"]
fn every_demo_settles_into_frames_that_create_nothing() {
    let (_server, display) = x_server();
    let folder = Tree::new();
    for demo in ["showcase", "sequence", "batch", "lag", "walker", "shooter", "rainbow", "puppet", "dungeon"] {
        let path = folder.as_ref().join(demo);
        let mut command = with_faults(&format!("demo {demo} --size 160x120 --no-vsync"), "COUNT=1");
        let _process = Process::start(command.env("DISPLAY", &display).stderr(fs::File::create(&path).unwrap()));
        eventually(demo, || {
            let all = submissions(&fs::read_to_string(&path).unwrap());
            all.split(|created| *created != Created::default()).any(|steady| steady.len() >= 200).then_some(())
        });
    }
}

#[test]
#[ignore = "needs Vulkan and cc; scripts/test runs it"]
fn a_whole_tileset_is_uploaded_through_a_few_buffers() {
    let folder = Tree::new();
    let distinct = RgbaImage::from_fn(1024, 1024, |x, y| [(x / 16) as u8, (y / 16) as u8, (x * y) as u8, 255].into());
    folder.write("tiles.png", encoded(distinct, ImageFormat::Png));
    let cells: Vec<String> = (1..=4096).map(|tile| tile.to_string()).collect();
    folder.write(
        "a.tmx",
        format!(
            r#"<map orientation="orthogonal" width="64" height="64" tilewidth="16" tileheight="16">
            <tileset firstgid="1" name="a" tilewidth="16" tileheight="16" tilecount="4096" columns="64">
            <image source="tiles.png" width="1024" height="1024"/></tileset>
            <layer name="a" width="64" height="64"><data encoding="csv">{}</data></layer></map>"#,
            cells.join(",")
        ),
    );
    // Most of them are the viewer's own, whatever it shows. A buffer for each tile would be thousands.
    let all = run(with_faults("play a.tmx --no-overlay --capture a.png", "COUNT=1").current_dir(&folder));
    assert!((1..=64).contains(&all.iter().map(|created| created.buffers).sum::<u32>()), "{all:?}");
}
