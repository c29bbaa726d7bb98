//! Bitmap, pixel and fallback fonts, and layout that is easiest to see in them.

use kineograph::glam::{Vec2, vec2};
use kineograph::image::ImageFormat;
use kineograph::{Align, Camera, Color, Font, Result, Text};

use crate::support::*;

/// `a` is a red block of 2x2, `b` a green one of 1x3 with a gap before it, and `世` a white dot.
const TEXT: &str = "info face=\"My Font\" size=-4 padding=0,0,0,0
common lineHeight=4 base=3 scaleW=4 scaleH=3 pages=1 packed=0
page id=0 file=\"my font.png\"
chars count=4
char id=32    x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=1 page=0 chnl=15
char id=97    x=0 y=0 width=2 height=2 xoffset=0 yoffset=1 xadvance=3 page=0 chnl=15
char id=98    x=2 y=0 width=1 height=3 xoffset=1 yoffset=0 xadvance=3 page=0 chnl=15
char id=19990 x=3 y=0 width=1 height=1 xoffset=0 yoffset=2 xadvance=2 page=0 chnl=15
kernings count=1
kerning first=97 second=98 amount=-1
";

pub fn page() -> (&'static str, Vec<u8>) {
    let mut page = std::io::Cursor::new(Vec::new());
    let pixels = [RED, RED, GREEN, WHITE, RED, RED, GREEN, CLEAR, CLEAR, CLEAR, GREEN, CLEAR];
    image(4, &pixels).write_to(&mut page, ImageFormat::Png).unwrap();
    ("my font.png", page.into_inner())
}

pub fn samples() -> Vec<Vec<u8>> {
    vec![as_binary(), TEXT.into(), as_xml().into()]
}

fn decode(description: &[u8]) -> Result<Font> {
    let (name, page) = page();
    Font::decode(&[("my.fnt", description), (name, &page)])
}

fn as_xml() -> String {
    let element = |line: &str| {
        let (tag, rest) = line.split_once(' ').unwrap();
        let rest = rest.replace("My Font", "Mine").replace("my font", "my&#32;font").replace('"', "");
        let attributes = rest.split_whitespace().map(|pair| format!(" {}\"", pair.replace('=', "=\"")));
        format!("<{tag}{}/>\n", String::from_iter(attributes))
    };
    format!("<?xml version=\"1.0\"?>\n<font>\n{}</font>", String::from_iter(TEXT.lines().map(element)))
}

/// As AngelCode's description of version 3 has it.
fn as_binary() -> Vec<u8> {
    let words = |words: &[i16]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let block = |kind: u8, body: Vec<u8>| [&[kind], &(body.len() as u32).to_le_bytes()[..], &body].concat();
    let chars = [
        [32, 0, 0, 0, 0, 0, 0, 0, 1],
        [97, 0, 0, 0, 2, 2, 0, 1, 3],
        [98, 0, 2, 0, 1, 3, 1, 0, 3],
        [19990, 0, 3, 0, 1, 1, 0, 2, 2],
    ];
    let blocks = [
        b"BMF\x03".to_vec(),
        block(1, [words(&[-4, 0, 100, 0, 0, 0, 0]), b"My Font\0".to_vec()].concat()),
        block(2, [words(&[4, 3, 4, 3, 1]), vec![0; 5]].concat()),
        block(3, b"my font.png\0".to_vec()),
        block(4, chars.iter().flat_map(|fields| [words(fields), vec![0, 15]].concat()).collect()),
        block(5, words(&[97, 0, 98, 0, -1])),
    ];
    blocks.concat()
}

fn written<T: std::fmt::Display + Copy>(width: u32, height: u32, text: Text<'_, T>) -> Vec<String> {
    letters(&render(width, height, |_| move |canvas| canvas.view(&Camera::default()).draw(text)))
}

#[test]
fn every_form_of_bmfont_gives_the_same_letters() {
    let utf_16 = Vec::from_iter(format!("\u{feff}{TEXT}").encode_utf16().flat_map(u16::to_le_bytes));
    let texts =
        [TEXT.to_owned(), format!("\u{feff}\n{}", TEXT.replace('\n', "\r\n")), TEXT.replace(" x", "\tx"), as_xml()];
    for description in texts.map(String::into_bytes).into_iter().chain([utf_16, as_binary()]) {
        let font = decode(&description).unwrap();
        assert_eq!((font.native_size(), font.ascent(8.0), font.line_height(8.0)), (Some(4.0), 6.0, 8.0));
        let seen = written(11, 4, Text::new("aba世").font(&font).size(4.0));
        assert_eq!(seen, ["...G.......", "RR.G.RR....", "RR.G.RR.W..", "..........."]);
    }
}

#[test]
fn a_flawed_bmfont_is_refused_or_loses_only_its_bad_character() {
    assert_refused(Font::decode(&[("my.fnt", TEXT.as_bytes())]), &["my.fnt", "my font.png", "missing"]);
    assert_refused(decode(TEXT.replace("lineHeight=4", "").as_bytes()), &["my.fnt", "lineHeight"]);
    assert_refused(decode(b"BMF\x02"), &["my.fnt", "version 3"]);
    assert_refused(decode(b"neither"), &["my.fnt", "not a usable font"]);
    for flawed in ["x=9 y=0 width=1", "x=2 y=0 width=wide", "x=2 y=0 width=4000000000"] {
        let font = decode(TEXT.replace("x=2 y=0 width=1", flawed).as_bytes()).unwrap();
        assert_eq!(['a', 'b'].map(|letter| font.has_glyph(letter)), [true, false], "{flawed}");
    }
    for whole in samples() {
        let opened = (0..=whole.len()).filter(|length| decode(&whole[..*length]).is_ok()).count();
        assert!((1..whole.len()).contains(&opened));
    }
}

#[test]
fn pixel_fonts_stay_hard_at_any_size() {
    let bitmap = decode(TEXT.as_bytes()).unwrap();
    assert_eq!(
        written(7, 9, Text::new('a').font(&bitmap).size(12.0)),
        [[["......."; 3], ["RRRRRR."; 3], ["RRRRRR."; 3]]].concat().concat()
    );
    let outlines = Font::default().pixelated(10.0);
    for (font, size) in [(&bitmap, 9.3), (&outlines, 10.0), (&outlines, 23.7)] {
        let seen = written(60, 30, Text::new("ab").font(font).size(size).at(Vec2::splat(0.3))).concat();
        assert!(!seen.contains('?') && seen.contains(['R', 'W']), "{size}");
    }
}

#[test]
fn a_fallback_supplies_what_the_font_lacks() {
    let bitmap = decode(TEXT.as_bytes()).unwrap();
    let both = Font::default().with_fallback(&bitmap);
    assert_eq!([&Font::default(), &both, &bitmap].map(|font| font.has_glyph('世')), [false, true, true]);
    let width = |content: &str| Text::new(content).font(&both).size(40.0).measure().x;
    assert!((width("a世") - (40.0 * 1233.0 / 2048.0 + 20.0)).abs() < 1e-3);
    let on_baseline = Text::new('世').font(&both).size(4.0).on_baseline().at(Vec2::Y * 2.0);
    assert_eq!(written(2, 3, on_baseline), ["..", "W.", ".."]);
    assert_eq!(written(3, 4, Text::new('z').font(&bitmap).size(4.0)), ["..."; 4]);
}

#[test]
fn wrapped_text_is_aligned_spaced_coloured_and_revealed_without_reflowing() {
    let font = decode(TEXT.as_bytes()).unwrap();
    let runs = [("世 世", Color::hex(0x0000ff)), ("世 世世世", Color::hex(0x00ff00))];
    let text = Text::from_runs(&runs).font(&font).size(4.0).wrap(7.0).line_spacing(0.25).on_baseline().at(Vec2::Y);
    assert_eq!(written(8, 2, text), ["B..B.G..", "G.G.G..."]);
    assert_eq!(text.measure(), vec2(7.0, 5.0));
    let right = text.align(Align::Right).at(vec2(8.0, 1.0));
    assert_eq!(written(8, 2, right.reveal(6)), [".B..B.G.", "..G....."]);
    assert_eq!(written(8, 2, right.reveal(0)), ["........"; 2]);
    assert_eq!(text.line_spacing(f32::NAN).wrap(f32::NAN).measure(), vec2(14.0, 4.0));
}
