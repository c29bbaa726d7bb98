//! Shaped text: in small fonts of our own, and in Debian's Noto fonts against HarfBuzz.

use std::process::Command;

use kineograph::glam::{Vec2, vec2};
use kineograph::image::{ImageFormat, RgbaImage};
use kineograph::{Align, Camera, Color, Font, Text};

use crate::font_file::{self, Table};
use crate::support::*;

const NOTO: &str = "/usr/share/fonts/truetype/noto";
const CJK: &str = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc";

fn boxes(more: impl IntoIterator<Item = Table>) -> Font {
    Font::decode(&[("boxes.ttf", &font_file::file(more))]).unwrap()
}

fn noto(name: &str) -> Font {
    Font::open(format!("{NOTO}/Noto{name}.ttf")).unwrap()
}

fn written<T: std::fmt::Display + Copy>(width: u32, height: u32, text: Text<'_, T>) -> RgbaImage {
    render(width, height, |_| move |canvas| canvas.view(&Camera::default()).draw(text))
}

/// The first character of each glyph's cluster, from left to right.
fn seen_order(text: &str, font: &Font) -> String {
    Text::new(text).font(font).glyphs().iter().filter_map(|glyph| text[glyph.cluster..].chars().next()).collect()
}

#[test]
fn ligatures_and_kerning_apply_within_a_line_and_not_across_a_break() {
    let font = boxes(font_file::ligature_and_kerning());
    let placed = |text: Text<'_, &str>| -> Vec<_> {
        text.font(&font)
            .size(20.0)
            .glyphs()
            .iter()
            .map(|glyph| (glyph.id, glyph.cluster, glyph.line, glyph.position.x))
            .collect()
    };
    assert_eq!(placed(Text::new("abba")), [(3, 0, 0, 0.0), (2, 2, 0, 20.0), (1, 3, 0, 35.0)]);
    assert_eq!(Text::new("abba").font(&font).size(20.0).measure(), vec2(55.0, 20.0));
    // The ligature stays whole, and the `b` before the break has its full width again.
    assert_eq!(placed(Text::new("abba").wrap(1.0)), [(3, 0, 0, 0.0), (2, 2, 1, 0.0), (1, 3, 2, 0.0)]);
    assert_eq!(placed(Text::new("ba").wrap(20.0).align(Align::Right)), [(2, 0, 0, -20.0), (1, 1, 1, -20.0)]);
}

#[test]
fn mixed_lines_are_in_visual_order_with_mirrored_brackets_in_any_font() {
    for font in [Font::default(), boxes([])] {
        assert_eq!(seen_order("ab אבג 12 דה cd", &font), "ab הד 12 גבא cd");
        assert_eq!(seen_order("אב abc, גד!", &font), "!דג ,abc בא");
    }
    let ids = |text| Text::new(text).glyphs().iter().map(|glyph| glyph.id).collect::<Vec<_>>();
    assert_eq!(ids("א(ב]"), ids("[世)世"));
    // A paragraph that is read from the right is flush with the right end of the longest line.
    let glyphs = Text::new("abcd\nאב\nx").size(2048.0 / 1233.0).glyphs();
    assert_eq!(glyphs[4..].iter().map(|glyph| glyph.position.x.round()).collect::<Vec<_>>(), [2.0, 3.0, 0.0]);
}

#[test]
fn colours_and_revealing_follow_clusters_in_reading_order() {
    let font = boxes([]).with_fallback(&Font::default());
    // The override turns the boxes round. The joiner belongs to the `a`, though it is in the next piece.
    let runs = [("\u{202e}a", Color::hex(0xff0000)), ("\u{200d}b", Color::hex(0x00ff00)), ("c", Color::hex(0x0000ff))];
    let text = Text::from_runs(&runs).font(&font).size(10.0);
    let row = |count| letters(&written(30, 8, text.reveal(count)))[6].clone();
    assert_eq!(row(usize::MAX), ".....BBBBBGGGGG.....RRRRRRRRRR");
    assert_eq!(row(3), "..........GGGGG.....RRRRRRRRRR");
    assert_eq!(row(2), "....................RRRRRRRRRR");

    let accented = Text::new("e\u{301}x").size(20.0);
    assert_eq!(accented.measure(), Text::new("ex").size(20.0).measure());
    assert_eq!(written(30, 24, accented.reveal(1)), written(30, 24, Text::new("e\u{301}").size(20.0)));
}

#[test]
fn a_letter_and_its_accent_come_from_one_font() {
    let font = boxes([]).with_fallback(&Font::default());
    let fonts: Vec<usize> = Text::new("ab\u{301}bz").font(&font).glyphs().iter().map(|glyph| glyph.font).collect();
    assert_eq!(fonts, [0, 1, 1, 0, 1]);
    // The built-in font has this letter, but not its accent alone.
    let ids =
        |text| Text::new(text).font(&font).glyphs().iter().map(|glyph| (glyph.font, glyph.id)).collect::<Vec<_>>();
    assert_eq!(ids("a\u{308}"), ids("ä"));
}

#[test]
fn colour_layers_gradients_and_bitmaps_keep_their_colours_and_take_the_texts_alpha() {
    let layered = boxes(font_file::color_layers());
    let green = Color::hex(0x00ff00);
    let seen = written(60, 16, Text::new("abc").font(&layered).size(20.0).color(green));
    assert_eq!([(15, 4), (4, 12), (24, 12)].map(|place| seen[place].0), [RED, BLUE, GREEN]);
    assert!(distance(seen[(52, 8)].0, [191, 0, 64, 255]) <= 2, "{:?}", seen[(52, 8)]);
    let faint = written(20, 16, Text::new("a").font(&layered).size(20.0).color(green.with_alpha(0.5)));
    assert_near(faint[(15, 4)].0, [128, 0, 0, 255]);

    let mut png = std::io::Cursor::new(Vec::new());
    image(2, &[RED, BLUE, WHITE, GREEN]).write_to(&mut png, ImageFormat::Png).unwrap();
    let pictured = boxes([font_file::apple_bitmap(png.get_ref())]);
    let seen = written(4, 11, Text::new("a").font(&pictured).size(10.0).color(green));
    assert_eq!(letters(&seen)[7..], ["....", ".RB.", ".WG.", "...."]);
}

#[test]
fn svg_glyphs_are_drawn_as_outlines_with_a_notice() {
    let notices = crate::notices::collect();
    let font = boxes([(*b"SVG ", font_file::words(&[0, 0, 10, 0, 0, 1, 1, 2, 0, 14, 0, 0]))]);
    assert_eq!(written(10, 8, Text::new("a").font(&font).size(10.0))[(5, 5)].0, WHITE);
    assert_eq!(notices.count("boxes.ttf: its SVG glyphs"), 1);
}

#[test]
fn a_collection_gives_each_of_its_faces() {
    let bytes = font_file::collection(font_file::tables("Narrow", 500), font_file::tables("Wide", 900));
    let first = Font::decode(&[("pair.ttc", &bytes)]).unwrap();
    assert_eq!(first.face_names(), ["Narrow", "Wide"]);
    let widths = [&first, &first.face(1).unwrap()].map(|font| Text::new("a").font(font).size(10.0).measure().x);
    assert_eq!(widths, [5.0, 9.0]);
    assert_refused(first.face(2), &["pair.ttc", "no face 2"]);
    assert_refused(Font::default().face(1), &["no face 1"]);
}

#[test]
fn a_damaged_font_is_an_error_that_names_it() {
    let decode = |bytes: &[u8]| Font::decode(&[("my.ttf", bytes)]);
    let whole = font_file::file(font_file::ligature_and_kerning());
    // Only the last table, which has the name, may be lost.
    for length in 0..whole.len() - 30 {
        assert_refused(decode(&whole[..length]), &["my.ttf", "not a usable font"]);
    }
    assert_refused(
        decode(&font_file::file([(*b"GSUB", font_file::words(&[1, 0, 999, 999, 999]))])),
        &["my.ttf", "GSUB"],
    );
    assert_refused(decode(b"wOF2\0\x01\0\0"), &["my.ttf", "WOFF"]);
}

#[test]
fn a_bitmap_font_draws_no_letters_that_it_would_have_to_join() {
    let notices = crate::notices::collect();
    let description = String::from_utf8(crate::fonts::samples().remove(1)).unwrap().replace("id=19990", "id=1576");
    let (name, page) = crate::fonts::page();
    let font = Font::decode(&[("my.fnt", description.as_bytes()), (name, &page)]).unwrap();
    assert!(font.has_glyph('a') && !font.has_glyph('ب'));
    assert_eq!(notices.count("a bitmap font cannot join"), 1);
}

const SAMPLES: [(&str, &str); 20] = [
    ("Sans", "AVATAR Tokyo: office waffle, fjord. Tiếng Việt x\u{323}\u{302} e\u{301}"),
    ("Serif", "Ταξίδι στο Αιγαίο"),
    ("SansArabic", "السَّلَامُ عَلَيْكُمْ وَرَحْمَةُ ٱللَّٰهِ لا إله"),
    ("NaskhArabic", "می\u{200c}خواهم به مدرسه بروم"),
    ("NastaliqUrdu", "یہ ایک خوبصورت تحریر ہے"),
    ("SansHebrew", "בְּרֵאשִׁית בָּרָא אֱלֹהִים שָׁלוֹם"),
    ("SansDevanagari", "हिन्दी किताब क्षत्रिय श्री कर्म द्वार क्\u{200d}ष"),
    ("SansTamil", "தமிழ் கொடு கௌரவம் ஸ்ரீ பூக்கள்"),
    ("SansThai", "น้ำที่ป่า ผู้ใหญ่ สวัสดีครับ กตัญญู"),
    ("SansBengali", "বাংলা কোর্ট বিজ্ঞান"),
    ("SansTelugu", "తెలుగు స్త్రీ"),
    ("SansKannada", "ಕನ್ನಡ ಸೂರ್ಯ"),
    ("SansMalayalam", "മലയാളം കൊച്ചി"),
    ("SansGujarati", "ગુજરાતી શિક્ષણ"),
    ("SansSinhala", "සිංහල ශ්\u{200d}රී"),
    ("SansKhmer", "ភាសាខ្មែរ"),
    ("SansMyanmar", "မြန်မာဘာသာ ကျောင်း"),
    ("SerifTibetan", "བོད་སྐད་བསྒྲུབས"),
    ("SansSyriac", "ܫܠܡܐ ܥܠܡܐ"),
    ("SansMongolian", "ᠮᠣᠩᠭᠣᠯ"),
];

#[track_caller]
fn assert_agrees_with_harfbuzz(path: &str, face: u32, units_per_em: f32, text: &str) {
    let face_index = format!("--face-index={face}");
    let output = Command::new("hb-shape")
        .args([path, text, &face_index, "--no-glyph-names", "--output-format=json"])
        .env("LC_ALL", "C.UTF-8")
        .output();
    let theirs: Vec<serde_json::Value> = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    let mut pen = 0;
    let placed = theirs.iter().map(|glyph| {
        let [id, advance, x, y] = ["g", "ax", "dx", "dy"].map(|key| glyph[key].as_i64().unwrap());
        pen += advance;
        [id, advance, pen - advance + x, -y]
    });
    let expected: Vec<[i64; 4]> = placed.collect();

    let font = Font::open(path).unwrap().face(face).unwrap();
    let glyphs = Text::new(text).font(&font).size(units_per_em).on_baseline().glyphs();
    let ours = glyphs.iter().map(|glyph| {
        [glyph.id as f32, glyph.advance, glyph.position.x, glyph.position.y].map(|value| value.round() as i64)
    });
    assert_eq!(ours.collect::<Vec<_>>(), expected, "{path}: {text}");
    assert!(expected.iter().all(|[id, ..]| *id != 0), "{path} lacks some of {text}");
}

#[test]
#[ignore = "needs Noto's fonts and hb-shape; scripts/test runs it"]
fn glyphs_advances_and_offsets_agree_with_harfbuzz() {
    for (name, text) in SAMPLES {
        assert_agrees_with_harfbuzz(&format!("{NOTO}/Noto{name}-Regular.ttf"), 0, 1000.0, text);
    }
    for face in 0..3 {
        assert_agrees_with_harfbuzz(CJK, face, 1000.0, "「今日は」、直ぐにコーヒーを飲む。か\u{3099}葛\u{e0100}");
        assert_agrees_with_harfbuzz(CJK, face, 1000.0, "한국어\u{1112}\u{1161}\u{11ab}");
    }
    assert_agrees_with_harfbuzz(&format!("{NOTO}/NotoColorEmoji.ttf"), 0, 2048.0, "👩\u{200d}👩\u{200d}👧👍🏽🇯🇵");
}

#[test]
#[ignore = "needs Noto's fonts; scripts/test runs it"]
fn emoji_come_whole_and_in_colour_from_a_fallback() {
    let font = noto("Sans-Regular").with_fallback(&noto("SansSymbols2-Regular")).with_fallback(&noto("ColorEmoji"));
    let fonts = |text| {
        let glyphs = Text::new(text).font(&font).glyphs();
        glyphs.iter().filter(|glyph| glyph.advance > 0.0).map(|glyph| glyph.font).collect::<Vec<_>>()
    };
    assert_eq!(fonts("1 👩\u{200d}👩\u{200d}👧🇯🇵1\u{fe0f}\u{20e3}"), [0, 0, 2, 2, 2]);
    assert_eq!(fonts("❤❤\u{fe0f}"), [1, 2]);
    let seen = written(48, 48, Text::new("🟩").font(&font).size(32.0).color(Color::hex(0xff0000)));
    let [red, green, blue, _] = seen[(20, 24)].0;
    assert!(green > 150 && green > red && green > blue, "{red} {green} {blue}");
}

#[test]
#[ignore = "needs Noto's fonts; scripts/test runs it"]
fn arabic_joins_across_colours_and_has_no_gap_at_any_size() {
    let font = noto("SansArabic-Regular");
    let runs = [("سس", Color::WHITE), ("سسس", Color::WHITE)];
    for size in [14.0, 19.0, 23.5, 37.0, 71.0] {
        let text = Text::from_runs(&runs).font(&font).size(size).at(Vec2::ONE);
        let seen = written(400, 160, text);
        let ink = |x| (0..160).map(|y| u32::from(seen[(x, y)][0])).sum::<u32>();
        let thinnest = (size as u32 / 2..(text.measure().x - size / 2.0) as u32).map(ink).min().unwrap();
        assert!(thinnest as f32 / 255.0 > 0.055 * size, "{size}: {thinnest}");
    }
}

#[test]
#[ignore = "needs Noto's fonts; scripts/test runs it"]
fn opening_a_font_takes_about_the_memory_of_its_file() {
    let counted = allocation_counter::measure(|| {
        let font = Font::open(CJK).unwrap().face(2).unwrap();
        assert!(Text::new("汉字").font(&font).measure().x > 0.0);
    });
    assert!(counted.bytes_max < std::fs::metadata(CJK).unwrap().len() * 11 / 10, "{counted:?}");
}
