//! Every scene, captured by the program and compared with `tests/snapshots/`.

use kineograph::Snapshot;
use kineograph::image::{RgbaImage, imageops};

use crate::program::{capture, kineograph};

fn check(name: &str, picture: &RgbaImage) {
    // Versions of Mesa round a few pixels on edges differently.
    let snapshot = Snapshot::new(format!("{}/../../tests/snapshots/{name}.png", env!("CARGO_MANIFEST_DIR")))
        .tolerance(3)
        .outliers(10);
    snapshot.check(picture).unwrap_or_else(|error| panic!("{error}"));
}

macro_rules! scenes {
    ($($name:ident: $arguments:literal,)+) => {
        $(#[test]
        fn $name() {
            check(stringify!($name), &capture(&mut kineograph(concat!("demo ", $arguments, " --no-overlay"))));
        })+
    };
}

scenes! {
    showcase: "showcase --size 320x240 --at 0.5",
    sequence: "sequence --size 200x200 --at 1",
    batch_source: "batch --size 400x300 --at 3.4 --sprites 40",
    batch_rotation: "batch --size 400x300 --at 21.75 --sprites 40",
    lag: "lag --size 400x300 --at 5 --lag 200",
    shooter: "shooter --size 400x300 --at 4.2",
    rainbow: "rainbow --size 400x300 --at 6.2",
    walker: "walker --size 320x240 --at 1.4",
    puppet: "puppet --size 400x300 --at 3.25",
    dungeon: "dungeon --size 800x600 --at 2.5",
}

#[test]
fn overlay() {
    // Only the status panel, since the other one names the adapter.
    let picture = capture(&mut kineograph("demo lag --at 3 --lag 200 --fps-cap 30 --scale-factor 1.5"));
    check("overlay", &imageops::crop_imm(&picture, 0, 0, 440, 90).to_image());
}

#[test]
fn viewer() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy("../../assets/walker/hero.png", folder.path().join("hero.png")).unwrap();
    std::fs::copy("../../tests/snapshots/hero.kine.toml", folder.path().join("hero.kine.toml")).unwrap();
    let mut command = kineograph("play hero.png --clip walk --guides --at 0.3 --size 1000x640");
    check("viewer", &capture(command.current_dir(&folder)));
}
