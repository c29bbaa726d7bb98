//! What renderers and editors write: EXR, TIFF and video.

use std::io::Cursor;
use std::process::Command;

use kineograph::image::{ImageFormat, Rgba32FImage};
use kineograph::{Export, Import, Timing, decode, open};

use crate::files::{Tree, assert_warns, encoded, milliseconds, pictures};
use crate::program::{assert_fails, kineograph, succeed};
use crate::projects::drawn;
use crate::support::*;

pub fn exr(values: &[[f32; 4]]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    Rgba32FImage::from_raw(values.len() as u32, 1, values.concat())
        .unwrap()
        .write_to(&mut bytes, ImageFormat::OpenExr)
        .unwrap();
    bytes.into_inner()
}

#[test]
fn exr_becomes_srgb_with_straight_alpha() {
    // By sRGB's formula, a linear 0.5 is 187.5, 0.214 is 127.5, and 0.002 is 6.6.
    let values =
        [[0.5, 0.215, 0.002, 1.0], [0.25, 0.5, 0.0, 0.5], [9.0, -1.0, f32::NAN, 1.0], [0.0; 4], [0.25, 0.0, 0.0, 0.0]];
    let sheet = decode(&[("a.exr", &exr(&values))]).unwrap();
    assert_eq!(pixels(&sheet.frames()[0].image), [[188, 128, 7, 255], [188, 255, 0, 128], RED, CLEAR, [255, 0, 0, 64]]);
}

/// One uncompressed pixel, on this many pages. `extra` is 1 for premultiplied alpha, and 2 for straight.
pub fn tiff(pixel: Pixel, extra: u32, pages: u32) -> Vec<u8> {
    let tags: [(u16, u32); 10] =
        [(256, 1), (257, 1), (258, 8), (259, 1), (262, 2), (273, 8), (277, 4), (278, 1), (279, 4), (338, extra)];
    let mut bytes = [&b"II*\0\x0c\0\0\0"[..], &pixel].concat();
    for page in 1..=pages {
        bytes.extend([tags.len() as u8, 0]);
        for (tag, value) in tags {
            bytes.extend([&tag.to_le_bytes()[..], &[3, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat());
        }
        bytes.extend(if page < pages { bytes.len() as u32 + 4 } else { 0 }.to_le_bytes());
    }
    bytes
}

#[test]
fn tiff_frames_are_read_with_either_kind_of_alpha() {
    let tree = Tree::new();
    tree.write("1.tif", encoded(drawn("RG"), ImageFormat::Tiff));
    tree.write("2.TIFF", tiff([100, 50, 0, 128], 2, 1));
    tree.write("3.tif", tiff([100, 50, 0, 128], 1, 2));
    let sheet = open(&tree).unwrap();
    assert_eq!(pictures(&sheet)[0], "RG");
    assert_eq!([1, 2].map(|frame| sheet.frames()[frame].image[(0, 0)].0), [[100, 50, 0, 128], [199, 100, 0, 128]]);
    assert_warns(&sheet, &["3.tif", "several pages"]);
}

/// Frames whose grey tells their number.
fn greys(count: u8) -> kineograph::Sheet {
    sheet((0..count).map(|number| solid(16, 8, [2 * number + 20, 2 * number + 20, 2 * number + 20, 255])))
}

fn ffmpeg(tree: &Tree, arguments: &str) {
    succeed(Command::new("ffmpeg").current_dir(tree).args(["-loglevel", "error"]).args(arguments.split(' ')));
}

#[test]
#[ignore = "needs ffmpeg; scripts/test runs it"]
fn any_frame_of_a_video_is_reached_in_any_order() {
    let tree = Tree::new();
    Export::default().write(&greys(100), tree.path("frames")).unwrap();
    let ways = [
        ("b.mp4", "-c:v h264 -crf 1 -g 30 -bf 2 -pix_fmt yuv420p"),
        ("b.mkv", "-c:v h264 -crf 1 -g 30 -bf 2 -pix_fmt yuv420p -output_ts_offset 5"),
        ("b.avi", "-c:v mpeg4 -q:v 1 -g 12"),
        ("b.mov", "-c:v png"),
    ];
    for (name, options) in ways {
        ffmpeg(&tree, &format!("-framerate 25 -i frames/%04d.png {options} {name}"));
        // A small cache, so that it has to seek.
        let video = Import::default().with_max_bytes(16 << 10).open_lazy(&[tree.path(name)]).unwrap();
        assert_eq!(video.clip("all").unwrap().durations(), [MS * 40; 100], "{name}");
        let first = i32::from(video.frames()[0].image.decode().unwrap()[(4, 4)][1]);
        for number in [99, 98, 40, 41, 75, 3, 30, 29, 60] {
            let grey = i32::from(video.frames()[number].image.decode().unwrap()[(4, 4)][1]);
            assert!(
                (grey - first - 2 * number as i32).abs() <= 1 && (first - 20).abs() <= 2,
                "{name}: {number} is {grey}"
            );
        }
    }
    // Trimming without encoding keeps hidden frames from the keyframe on, and a phone stores a turn.
    ffmpeg(&tree, "-ss 0.4 -i b.mp4 -c copy trimmed.mp4");
    let trimmed = open(tree.path("trimmed.mp4")).unwrap();
    assert_eq!((trimmed.frames().len(), trimmed.warnings()), (90, &[][..]));
    assert!(trimmed.frames()[0].image[(4, 4)][1].abs_diff(40) <= 1);
    ffmpeg(&tree, "-i b.mp4 -vf setsar=2 wide.mp4");
    assert_eq!(open(tree.path("wide.mp4")).unwrap().frames()[0].image.dimensions(), (32, 8));
}

#[test]
#[ignore = "needs ffmpeg; scripts/test runs it"]
fn a_video_keeps_its_timing_its_colours_and_its_alpha() {
    let tree = Tree::new();
    let colors = [[200, 40, 90, 255], [30, 180, 60, 128], [0, 0, 250, 255]];
    let mut frames = sheet(colors.map(|color| solid(16, 16, color)));
    frames.set_timing(Timing::PerFrame([37, 501, 113].map(|ms| MS * ms).into())).unwrap();
    let name = if cfg!(windows) { "-y a.webm" } else { "-y concat:$(a)|%d.webm" };
    Export::default().write(&frames, tree.path(name)).unwrap();
    let video = open(tree.path(name)).unwrap();
    assert_eq!(milliseconds(&video, "all"), [37, 501, 113]);
    for (frame, color) in video.frames().iter().zip(colors) {
        assert!(distance(frame.image[(8, 8)].0, color) <= 3, "{:?}", frame.image[(8, 8)]);
    }
    assert_refused(
        open(tree.write("bad.mp4", b"\0\0\0\x14ftypisom\0\0\0\0isom")),
        &["bad.mp4", "ffmpeg cannot read it"],
    );
}

#[test]
fn without_ffmpeg_a_video_says_what_to_install() {
    let tree = Tree::new();
    let path = tree.write("a.mp4", b"\0\0\0\x14ftypisom\0\0\0\0isom");
    assert_fails(kineograph("info").arg(path).env("PATH", tree.as_ref()), 1, &["a.mp4", "ffmpeg", "PATH"]);
}

#[test]
#[ignore = "needs ffmpeg; scripts/test runs it"]
fn a_video_in_hdr_gets_the_colours_of_srgb() {
    // sRGB's 128 is 21.6% of white, so 43.8 nits. These are its signals by the formulas of ITU-R BT.2100.
    for (transfer, signal) in [("smpte2084", 0.4278), ("arib-std-b67", 0.4705)] {
        let tree = Tree::new();
        tree.write("grey.raw", ((signal * 65535.0) as u16).to_le_bytes().repeat(3 * 16 * 16));
        let input = "-f rawvideo -pix_fmt rgb48le -s 16x16 -i grey.raw -vf scale=out_color_matrix=bt2020";
        let colors = format!("-pix_fmt yuv420p10le -color_trc {transfer} -color_primaries bt2020 -colorspace bt2020nc");
        ffmpeg(&tree, &format!("{input} {colors} -c:v libvpx-vp9 -lossless 1 a.webm"));
        let seen = open(tree.path("a.webm")).unwrap().frames()[0].image[(8, 8)].0;
        assert!(distance(seen, [128, 128, 128, 255]) <= 2, "{transfer}: {seen:?}");
    }
}
