//! Valid input for each parser. It is mutated here at random, and by `scripts/fuzz` with coverage.

use std::fs;
use std::path::Path;

use gif::DisposalMethod;
use kineograph::anim::Direction;
use kineograph::error::ErrorKind;
use kineograph::glam::vec2;
use kineograph::{Clip, Export, Font, Import, Rect, Repeat, Result, Timing};

use crate::aseprite_file::*;
use crate::map_files;
use crate::support::*;
use crate::{animations, aseprite, atlases, dragonbones_file as dragonbones, exercise, font_file, fonts, tga};
use crate::{engine_animations, engines, godot, renders};

struct Sample {
    /// What `scripts/fuzz` calls it.
    parser: &'static str,
    /// The name of the file that is mutated.
    name: &'static str,
    /// Contents for that file, each of which opens.
    seeds: Vec<Vec<u8>>,
    /// The files that it refers to, which stay as they are.
    beside: Vec<(&'static str, Vec<u8>)>,
}

fn samples() -> Vec<Sample> {
    let sample = |parser, name, seeds, beside| Sample { parser, name, seeds, beside };
    let page = || vec![("page.png", atlases::page())];
    let [aseprite_hash, packer, old_gdx, new_gdx, starling] = atlases::samples().map(String::into_bytes);
    let written = exported("x.json", "x.json");
    let written_page = ("x.png", exported("x.json", "x.png"));
    let compact = serde_json::from_slice::<serde_json::Value>(&written).unwrap().to_string().into();
    let rows = [DisposalMethod::Keep, DisposalMethod::Background, DisposalMethod::Previous];
    let gif = animations::gif(3, Some(gif::Repeat::Finite(2)), &rows.map(|disposal| (1, &[0, 3][..], 5, disposal)));
    let pack = ("b.json", PIXI.replace("b.json", "a.json").into());
    let [skeleton, textures, picture] =
        dragonbones::files(&dragonbones::skeleton(), &dragonbones::atlas()).try_into().unwrap();
    let meta = ("page.png.meta", engine_animations::meta("").into());
    let project = include_str!("../released/project-1.kine.toml").replace("project-1.png", "page.png");
    let project = project.replace("2x1", "1x1").replace("[1, 0]\nspacing", "[0, 0]\nspacing");
    vec![
        sample("tiled", "a.tmx", vec![map_files::TMX.into(), map_files::TMJ.into()], map_files::beside()[..3].into()),
        sample("ldtk", "a.ldtk", vec![map_files::LDTK.into()], map_files::beside()[..1].into()),
        sample(
            "aseprite",
            "a.ase",
            vec![aseprite::grouped(), aseprite::tiled(), aseprite::annotated(), indexed()],
            vec![],
        ),
        sample(
            "aseprite-json",
            "a.json",
            vec![aseprite_hash, compact, SPLIT_LAYERS.into()],
            [page(), vec![written_page]].concat(),
        ),
        sample("texturepacker", "a.json", vec![packer, PIXI.into(), PHASER.into()], [page(), vec![pack]].concat()),
        sample("libgdx-atlas", "a.atlas", vec![old_gdx, new_gdx, NINE_PATCH.into()], page()),
        sample("starling-xml", "a.xml", vec![starling], page()),
        sample(
            "cocos-plist",
            "a.plist",
            vec![engines::plist(engines::COCOS_3).into(), engines::plist(COCOS_0).into(), engines::binary_plist()],
            page(),
        ),
        sample("unity-meta", "page.png.meta", vec![engines::UNITY.into()], page()),
        sample("godot", "a.tres", godot::samples(), page()),
        sample("godot-player", "a.tscn", vec![engine_animations::godot_sample()], page()),
        sample(
            "unity-anim",
            "a.anim",
            vec![engine_animations::anim(["21300000", "21300002"]).into()],
            [page(), vec![meta]].concat(),
        ),
        sample("project", "a.kine.toml", vec![project.into()], page()),
        sample("still-tiff", "a.tif", vec![renders::tiff(RED, 1, 2)], vec![]),
        sample("still-exr", "a.exr", vec![renders::exr(&[[0.5; 4]; 2])], vec![]),
        sample("still", "a.tga", tga::samples(), vec![]),
        sample("gif", "a.gif", vec![gif, exported("x.gif", "x.gif")], vec![]),
        sample("apng", "a.apng", vec![animations::apng(), exported("x.apng", "x.apng")], vec![]),
        sample("webp", "a.webp", vec![animations::three_webp_frames(), LOSSY_WEBP.into()], vec![]),
        sample("dragonbones", "arm_ske.json", vec![skeleton.1.clone()], vec![textures.clone(), picture.clone()]),
        sample("dragonbones-atlas", "arm_tex.json", vec![textures.1], vec![skeleton, picture]),
        sample("bmfont", "my.fnt", fonts::samples(), vec![fonts::page()]),
        sample("opentype", "my.ttf", font_file::samples(), vec![]),
    ]
}

/// Cells, names of pictures and patterns. The fuzzer tries each text as all three.
const SPECS: [&str; 4] =
    ["1-8,1, 7-2,2-4", "Run (9).png\nrun (011).PNG\né_2.png\n2.png", "run_%03d.png", "50%%_%d.png"];

/// Two frames of 4x2, the first with separate alpha. Pillow wrote it, since no dependency of ours can.
const LOSSY_WEBP: &[u8] = include_bytes!("../pictures/lossy.webp");
const PIXI: &str = r#"{"frames": {"run_1.png": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "anchor": {"x": 0.5, "y": 1},
    "borders": {"left": 1, "top": 0, "right": 0, "bottom": 1}, "vertices": [[0, 0], [2, 0], [0, 2]], "triangles": [[0, 1, 2]]}},
    "animations": {"run": ["run_1", "run_1.png"]}, "meta": {"image": "page.png", "related_multi_packs": ["b.json"]}}"#;
const PHASER: &str = r#"{"textures": [{"image": "./page.png", "size": {"w": 2, "h": 2}, "premultipliedAlpha": true, "frames": [
    {"filename": "a1", "frame": {"x": 0, "y": 0, "w": 1, "h": 2}, "scale9Borders": {"x": 0, "y": 0, "w": 1, "h": 1}},
    {"filename": "a2", "frame": {"x": 1, "y": 1, "w": 1, "h": 1}, "trimmed": false}]}]}"#;
const COCOS_0: &str =
    "x=0;y=0;width=2;height=1;offsetX=1;originalWidth=2;originalHeight=3;vertices=0 0 2 0 0 2;triangles=0 1 2";
const SPLIT_LAYERS: &str = r#"{"frames": {"h (a) 0.ase": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}},
    "h (a) 2.ase": {"frame": {"x": 1, "y": 0, "w": 1, "h": 1}}, "h (b) #run 1.ase": {"frame": {"x": 0, "y": 1, "w": 1, "h": 1}}},
    "meta": {"image": "page.png", "frameTags": [{"name": "run", "from": 0, "to": 2}], "layers": [{"name": "a"}]}}"#;
const NINE_PATCH: &str = "page.png\npma: true\nbox\nbounds: 0,0,2,2\nsplit: 1,0,1,0\npad: 0,1,0,1\nrotate: 180\n";

/// Palettes old and new, a group that fades, a blend mode, and raw and linked cels.
fn indexed() -> Vec<u8> {
    let first = [
        chunk(0x0004, &[&words(&[1]), &[2, 1, 0, 63, 0]]),
        palette(0, &[RED, GREEN, [9, 99, 199, 77]]),
        Layer { flags: VISIBLE | BACKGROUND, ..PLAIN }.named("back"),
        Layer { kind: 1, opacity: 99, mode: 12, ..PLAIN }.named("group"),
        Layer { level: 1, mode: 3, ..PLAIN }.named("front"),
        on(0, 0).raw([2, 2], &[0, 1, 2, 0]),
        Cel { z: -1, ..on(2, 1) }.raw([2, 1], &[2, 0]),
    ];
    file([3, 2], 8, LAYER_OPACITY | GROUP_OPACITY, &[&first, &[on(2, 0).link(0)]])
}

/// One of the files that an export to `target` writes.
fn exported(target: &str, name: &str) -> Vec<u8> {
    let mut sheet = sheet([image(2, &[RED, CLEAR, GREEN, BLUE]), solid(2, 2, WHITE)]);
    let clip = Clip::new([1, 0, 1], Timing::Rate(30.0)).unwrap().with_marker(1, "step").unwrap();
    sheet.set_clip("back", clip.with_direction(Direction::PingPong).with_repeat(Repeat::Times(3))).unwrap();
    sheet.set_pivot(1.., vec2(1.0, 2.0)).unwrap();
    sheet.set_rect(..1, "hit", Rect::new(0.0, 0.0, 1.0, 2.0)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    Export::default().write(&sheet, folder.path().join(target)).unwrap();
    fs::read(folder.path().join(name)).unwrap()
}

impl Sample {
    /// Opens it, uses all that it holds, and returns the name of its format.
    fn exercise(&self, bytes: &[u8]) -> Result<&'static str> {
        let beside = self.beside.iter().map(|(name, bytes)| (*name, bytes.as_slice()));
        let files: Vec<_> = [(self.name, bytes)].into_iter().chain(beside).collect();
        if matches!(self.parser, "bmfont" | "opentype") {
            exercise::write(&Font::decode(&files)?);
            return Ok(self.parser);
        }
        let mut import = Import::default();
        import.max_bytes = 1 << 20;
        let sheet = import.decode(&files)?;
        let format = sheet.format().name();
        exercise::play(sheet);
        Ok(format)
    }

    /// Lays it out as `fuzz/src/main.rs` expects.
    fn write(&self, folder: &Path) {
        let folder = folder.join(self.parser);
        for name in &["seeds", "beside"] {
            fs::create_dir_all(folder.join(name)).unwrap();
        }
        fs::write(folder.join("name"), self.name).unwrap();
        for (index, seed) in self.seeds.iter().enumerate() {
            fs::write(folder.join(format!("seeds/{index}")), seed).unwrap();
        }
        for (name, bytes) in &self.beside {
            fs::write(folder.join("beside").join(name), bytes).unwrap();
        }
    }
}

#[test]
fn every_seed_opens() {
    let samples = samples();
    for sample in &samples {
        for seed in &sample.seeds {
            let format = sample.exercise(seed).unwrap();
            assert!(sample.parser.starts_with(format), "a seed of {} opens as {format}", sample.parser);
        }
    }
    if let Some(folder) = std::env::var_os("KINEOGRAPH_WRITE_SAMPLES") {
        let beside = ["run_007.png", "run_1000.png", "50%_3.png"].map(|name| (name, atlases::page())).into();
        let specs = Sample { parser: "specs", name: "", seeds: SPECS.map(Vec::from).into(), beside };
        for sample in samples.iter().chain([&specs]) {
            sample.write(folder.as_ref());
        }
    }
}

/// Makes one to three changes: a byte, an extreme number, or a stretch that is removed or repeated.
fn mutated(seed: &[u8], random: &mut Random) -> Vec<u8> {
    let extremes: [&[u8]; 8] =
        [b"\0\0", b"\xff\xff", b"\xff\xff\xff\x7f", b"-1", b"1e38", b"16384", b"4294967296", b"\\u001b"];
    let mut bytes = seed.to_vec();
    for _ in 0..=random.below(3) {
        let at = random.below(bytes.len() as u64 + 1) as usize;
        let extreme = random.pick(&extremes);
        let stretch = random.below(24) as usize;
        let (removed, new) = match random.below(5) {
            0 => (1, vec![random.below(256) as u8]),
            1 => (extreme.len(), extreme.to_vec()),
            2 => (0, extreme.to_vec()),
            3 => (stretch, Vec::new()),
            _ => (0, bytes[at.saturating_sub(stretch)..at].to_vec()),
        };
        bytes.splice(at..bytes.len().min(at + removed), new);
    }
    bytes
}

#[test]
fn a_mutated_file_can_be_used_or_is_an_error_that_names_a_file() {
    for sample in samples() {
        let mut random = Random(1);
        for seed in sample.seeds.iter().cycle().take(4000) {
            let bytes = mutated(seed, &mut random);
            let is_sound = std::panic::catch_unwind(|| match sample.exercise(&bytes) {
                Ok(_) => true,
                Err(error) => {
                    let message = error.to_string();
                    let mut others = sample.beside.iter();
                    !message.contains(char::is_control)
                        && !matches!(error.kind(), ErrorKind::Other | ErrorKind::Io)
                        && (message.starts_with(sample.name) || others.any(|(name, _)| message.starts_with(name)))
                }
            });
            assert!(matches!(is_sound, Ok(true)), "{}: {}", sample.parser, bytes.escape_ascii());
        }
    }
}

#[test]
fn mutated_cells_are_cells_of_the_sheet_or_an_error_that_quotes_them() {
    let sheet = sheet([solid(12, 5, RED)]).cut(kineograph::Grid::new(1, 1).count(55)).unwrap();
    let mut random = Random(1);
    for _ in 0..4000 {
        let spec = String::from_utf8_lossy(&mutated(SPECS[0].as_bytes(), &mut random)).into_owned();
        match sheet.cells(&spec) {
            Ok(cells) => assert!(cells.iter().all(|&cell| cell < 55), "{spec}"),
            refusal => assert_refused(refusal, &["cells \""]),
        }
    }
}
