//! Each limit from both sides, where that is cheap, and small files that ask for much.

use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::image::RgbaImage;
use kineograph::{Clip, Export, Frame, Grid, Import, Repeat, Result, Sheet, Timing, decode, open};
use tempfile::tempdir;

use crate::aseprite_file::*;
use crate::atlases::{page, read};
use crate::files::pictures;
use crate::support::*;

const MAX_FRAMES: usize = 1 << 20;
const FRAME: &str = r#"{"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}"#;
const SUBTEXTURE: &str = r#"<SubTexture width="1" height="1"/>"#;

fn starling(content: &str) -> String {
    format!(r#"<TextureAtlas imagePath="page.png">{content}</TextureAtlas>"#)
}

fn within_a_mebibyte(files: &[(&str, &[u8])]) -> Result<Sheet> {
    let mut import = Import::default();
    import.max_bytes = 1 << 20;
    import.decode(files)
}

#[test]
fn nesting_is_read_up_to_its_limit() {
    let json = |depth: usize| {
        let lists = "[".repeat(depth - 1) + &"]".repeat(depth - 1);
        read(format!(r#"{{"frames": [{FRAME}], "meta": {{"image": "page.png"}}, "deep": {lists}}}"#))
    };
    assert_eq!(pictures(&json(127).unwrap()), ["R"]);
    assert_refused(json(128), &["a.txt", "limit of 127"]);
    // No declaration counts as a level, nor hides one behind a quote.
    for before in ["", "<!DOCTYPE a [<!-- ' -->]>", "<!DOCTYPE a [<!ELEMENT a '>]>", "<!DOCTYPE a SYSTEM '><!--'>"] {
        let nested = |depth: usize| "<a>".repeat(depth - 1) + SUBTEXTURE + &"</a>".repeat(depth - 1);
        assert_eq!(pictures(&read(before.to_owned() + &starling(&nested(128))).unwrap()), ["R"]);
        assert_refused(read(before.to_owned() + &starling(&nested(129))), &["a.txt", "limit of 128"]);
    }
    let mut groups: Vec<Chunk> = (0..128).map(|level| Layer { kind: 1, level, ..PLAIN }.named("g")).collect();
    groups.extend([Layer { level: 128, ..PLAIN }.named("a"), on(128, 0).row(&[RED])]);
    assert_eq!(pictures(&decode(&[("a.ase", &file([1, 1], 32, GROUP_OPACITY, &[&groups]))]).unwrap()), ["R"]);
}

#[test]
fn the_frames_of_an_atlas_are_counted_before_they_are_parsed() {
    // Parsing would fail on the first frame, for its missing size.
    for (before, frame) in
        [("{\"frames\": [", "{\"Frame\" :{}},"), ("<TextureAtlas>", "<SubTexture/>"), ("a.png\n", "f\nxy:0\n")]
    {
        assert_refused(read(before.to_owned() + &frame.repeat(MAX_FRAMES + 1)), &["a.txt", "over 1048576 frames"]);
    }
}

#[test]
fn the_text_of_an_atlas_is_measured_before_it_is_read() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.json");
    std::fs::write(&path, r#"{"frames": []}"#).unwrap();
    std::fs::File::options().write(true).open(&path).unwrap().set_len((256 << 20) + 1).unwrap();
    assert_refused(open(path), &["a.json", "257 MiB", "256 MiB"]);
}

#[test]
fn a_multipack_has_4096_files_at_most() {
    let chain = |count: usize| {
        let pack = |index| {
            let next = if index < count { format!("\"{}.json\"", index + 1) } else { String::new() };
            let meta = format!(r#"{{"image": "page.png", "related_multi_packs": [{next}]}}"#);
            (format!("{index}.json"), format!(r#"{{"frames": [{FRAME}], "meta": {meta}}}"#).into_bytes())
        };
        let files: Vec<_> = (1..=count).map(pack).chain([("page.png".into(), page())]).collect();
        decode(&files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect::<Vec<_>>())
    };
    assert_eq!(chain(4096).unwrap().frames().len(), 4096);
    assert_refused(chain(4097), &["1.json", "over 4096 files"]);
}

#[test]
fn a_sheet_a_grid_and_a_list_of_cells_share_the_limit_on_frames() {
    let frames = std::iter::repeat_n(Frame::new("", RgbaImage::new(0, 0)), MAX_FRAMES + 1);
    assert_refused(Sheet::new(frames), &["over 1048576 frames"]);
    let picture = sheet([RgbaImage::new(1025, 1024)]);
    assert_refused(picture.cut(Grid::new(1, 1).count(MAX_FRAMES + 1)), &["1048577 cells", "1048576"]);
    let cut = picture.cut(Grid::new(32, 32)).unwrap();
    let all = ["1-32,1-32"; 1024].join(",");
    assert_eq!(cut.cells(&all).unwrap().len(), MAX_FRAMES);
    assert_refused(cut.cells(&format!("{all},1,1")), &["over 1048576 frames"]);
}

#[test]
fn a_clip_may_last_a_century() {
    let century = Duration::from_secs(100 * 8766 * 3600);
    assert_eq!(Clip::new(0..2, Timing::Period(century)).unwrap().frame_at(century / 2), 1);
    assert_refused(Clip::new(0..2, Timing::Period(century + Duration::from_nanos(1))), &["century"]);
}

#[test]
fn very_many_markers_keep_their_order() {
    let cels: Vec<String> = (0..100_000).map(|n| format!(r#"{{"frame": {}, "data": "{n}"}}"#, 1 - n % 2)).collect();
    let meta = format!(r#"{{"image": "page.png", "frameTags": [], "layers": [{{"cels": [{}]}}]}}"#, cels.join(","));
    let mut sheet = read(format!(r#"{{"frames": [{FRAME}, {FRAME}], "meta": {meta}}}"#)).unwrap();
    sheet.set_timing(Timing::Each(MS)).unwrap();
    let clip = sheet.clip("all").unwrap();
    let expected = (1..100_000).step_by(2).map(|n| (0, n)).chain((0..100_000).step_by(2).map(|n| (1, n)));
    assert!(clip.markers().iter().map(|(frame, name)| (*frame, name.parse::<u32>().unwrap())).eq(expected));
}

#[test]
fn what_a_file_repeats_for_free_counts_against_the_memory() {
    let marked = vec![PLAIN.named("a"), on(0, 0).row(&[RED]), user_text(&"x".repeat(60_000))];
    let tagged = |tags| file([1, 1], 32, 0, &[&[marked.clone(), vec![tag("t", 0, 0, 0, 0); tags]].concat()]);
    assert_eq!(within_a_mebibyte(&[("a.ase", &tagged(10))]).unwrap().clips().count(), 11);
    assert_refused(within_a_mebibyte(&[("a.ase", &tagged(20))]), &["a.ase", "limit of 1 MiB"]);
    let linked = file([1, 1], 32, 0, &[&marked, &vec![on(0, 0).link(0); 20]]);
    assert_refused(within_a_mebibyte(&[("a.ase", &linked)]), &["a.ase", "limit of 1 MiB"]);
}

#[test]
fn the_work_that_a_small_atlas_can_ask_for_is_limited() {
    let large = crate::files::encoded(RgbaImage::new(2048, 2048), kineograph::image::ImageFormat::Png);
    let open = |text: String| decode(&[("a", text.as_bytes()), ("page.png", &large)]);
    let overhanging = "page.png\n".to_owned() + &"f\nbounds:0,0,2048,2048\noffsets:0,0,1,1\n".repeat(40);
    assert_refused(open(overhanging), &["past their frames", "limit"]);
    let area = r#"{"x": 0, "y": 0, "w": 1, "h": 2048}"#;
    let triangles = vec!["[0, 1, 2]"; 65_537].join(",");
    let polygon =
        format!(r#"{{"frame": {area}, "vertices": [[0, 0], [1, 0], [0, 2048]], "triangles": [{triangles}]}}"#);
    assert_refused(open(format!(r#"{{"frames": [{polygon}], "image": "page.png"}}"#)), &["triangles", "limit"]);
}

#[test]
fn a_colour_profile_is_not_inflated_past_the_limit() {
    let warnings = |mebibytes: usize| {
        let mut info = png::Info::with_size(1, 1);
        let mut bytes = Vec::new();
        info.icc_profile = Some(vec![0; mebibytes << 20].into());
        let mut writer = png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
        writer.write_image_data(&[0]).unwrap();
        writer.finish().unwrap();
        decode(&[("a.png", &bytes)]).unwrap().warnings().len()
    };
    // A profile that has been read is warned of.
    assert_eq!([1, 129].map(warnings), [1, 0]);
}

#[test]
fn a_piece_of_no_width_is_clear_however_tall() {
    let sheet = read("page.png\n".to_owned() + &"f\nbounds:0,0,0,100000000\noffsets:0,0,1,1\n".repeat(1000)).unwrap();
    assert_eq!(pictures(&sheet), [" "; 1000]);
}

#[test]
fn an_export_holds_what_its_format_can_and_no_more() {
    let written = |name: &str, each: Duration, direction, passes| {
        let mut sheet = sheet([solid(1, 1, RED), solid(1, 1, GREEN)]);
        let clip = Clip::new(0..2, Timing::Each(each))?.with_direction(direction).with_repeat(Repeat::Times(passes));
        sheet.set_clip("all", clip)?;
        let folder = tempdir().unwrap();
        Export::default().write(&sheet, folder.path().join(name))?;
        open(folder.path().join(name))?.clip("all").map(|clip| (clip.durations()[0], clip.repeat()))
    };
    let forward = |name, ms: u32, passes| written(name, MS * ms, Direction::Forward, passes);
    // GIF has 16 bits for hundredths and for the plays after the first; APNG has 16 bits for seconds.
    assert_eq!(forward("x.gif", 655_350, 65_536).unwrap(), (MS * 655_350, Repeat::Times(65_536)));
    assert_refused(forward("x.gif", 655_360, 1), &["x.gif", "655.36 s", "655.35 s"]);
    assert_refused(forward("x.gif", 100, 65_537), &["x.gif", "65537", "65536"]);
    assert_eq!(forward("x.apng", 65_535_000, 65_537).unwrap(), (MS * 65_535_000, Repeat::Times(65_537)));
    assert_refused(forward("x.apng", 65_536_000, 1), &["x.apng", "65536 s", "65535 s"]);
    assert_refused(written("x.gif", MS * 100, Direction::PingPong, 1 << 20), &["x.gif", "over 1048576 frames"]);

    let folder = tempdir().unwrap();
    let packed = |sizes: &[(u32, u32)]| {
        let sheet = sheet(sizes.iter().map(|&(width, height)| solid(width, height, RED)));
        Export::default().write(&sheet, folder.path().join(format!("{}.json", sizes.len())))
    };
    packed(&[(16_384, 1)]).unwrap();
    assert_eq!(open(folder.path().join("1.json")).unwrap().frames()[0].image.dimensions(), (16_384, 1));
    packed(&[(16_384, 1), (1, 16_384)]).unwrap();
    assert!(folder.path().join("2.2.png").exists());
    let mut export = Export::default();
    export.max_size = 1;
    let dots = sheet((0..=1024_u32).map(|index| solid(1, 1, (index << 8 | 255).to_be_bytes())));
    assert_refused(export.write(&dots, folder.path().join("dots.json")), &["dots.json", "1024 pages"]);
}

#[test]
fn a_flag_takes_the_ends_of_its_range_and_nothing_past_them() {
    use crate::program::{assert_fails, kineograph};
    for (call, ends, past) in [
        ("play absent --strict --size", ["1x1", "16384x16384"], ["0x1", "1x16385"]),
        ("play absent --strict --lag", ["0", "60000"], ["-0.1", "60000.1"]),
        ("play absent --strict --zoom", ["0.01", "256"], ["0.0099", "256.1"]),
        ("play absent --strict --speed", ["-1000", "1000"], ["-1000.1", "1000.1"]),
        ("play absent --capture a.gif --at", ["0", "32000000000"], ["-0.1", "32000000001"]),
        ("play absent --capture a.gif --capture-fps", ["0.01", "50"], ["0.0099", "50.1"]),
        ("play absent --capture a.gif --scale-factor", ["0.25", "8"], ["0.24", "8.1"]),
        ("info absent --fps", ["0.001", "1000000"], ["0.0009", "1000001"]),
        ("info absent --period", ["0.000001", "3000000000"], ["0.0000009", "3000000001"]),
        ("info absent --grid 1x1 --margin", ["0", "16384"], ["-1", "16385"]),
        ("info absent --grid 1x1 --count", ["1", "1000000"], ["0", "1000001"]),
        ("info absent --max-memory", ["1", "1073741824"], ["0", "1073741825"]),
        ("export absent -o a.gif --scale", ["1", "16384"], ["0", "16385"]),
        ("bench crowd --sheet absent --sprites", ["0", "20000000"], ["-1", "20000001"]),
    ] {
        let flag = call.rsplit(' ').next().unwrap();
        let highest = ends[1].split('x').next().unwrap();
        // A value that is taken gets as far as the missing file.
        for value in &ends {
            assert_fails(kineograph(call).arg(value), 1, &["absent"]);
        }
        for value in &past {
            assert_fails(kineograph(call).arg(value), 2, &[flag, value, highest]);
        }
    }
}
