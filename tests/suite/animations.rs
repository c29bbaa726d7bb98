//! Opening GIF, APNG and animated WebP.

use gif::DisposalMethod;
use kineograph::image::{ImageFormat, RgbaImage};
use kineograph::sheet::Format;
use kineograph::{Import, Repeat, Sheet, decode};

use crate::files::{assert_complains, assert_survives_damage, encoded, milliseconds, pictures};
use crate::support::*;

/// One row of a GIF: its x, its pixels as indices of red, green, blue and clear, its delay and disposal.
pub type GifRow<'a> = (u16, &'a [u8], u16, DisposalMethod);

pub fn gif(width: u16, repeat: Option<gif::Repeat>, rows: &[GifRow<'_>]) -> Vec<u8> {
    let mut encoder = gif::Encoder::new(Vec::new(), width, 1, &[255, 0, 0, 0, 255, 0, 0, 0, 255, 9, 9, 9]).unwrap();
    if let Some(repeat) = repeat {
        encoder.set_repeat(repeat).unwrap();
    }
    for &(left, indices, delay, dispose) in rows {
        let frame = gif::Frame::from_indexed_pixels(indices.len() as u16, 1, indices, Some(3));
        encoder.write_frame(&gif::Frame { left, delay, dispose, ..frame }).unwrap();
    }
    encoder.into_inner().unwrap()
}

fn read(bytes: &[u8]) -> Sheet {
    decode(&[("wrong.extension", bytes)]).unwrap()
}

#[test]
fn a_gif_delay_of_ten_milliseconds_or_less_is_a_hundred() {
    let rows = [0, 1, 2].map(|delay| (0, &[0][..], delay, DisposalMethod::Keep));
    assert_eq!(milliseconds(&read(&gif(1, None, &rows)), "all"), [100, 100, 20]);
}

#[test]
fn a_gif_is_disposed_of_as_in_a_browser() {
    use DisposalMethod::{Any, Background, Keep, Previous};
    assert_eq!(pictures(&read(&gif(2, None, &[(0, &[0, 0], 5, Any), (1, &[1], 5, Any)]))), ["RR", "RG"]);
    let rows: [GifRow<'_>; 5] = [
        (0, &[0, 0, 0], 5, Keep),
        (0, &[1, 3], 5, Background),
        (1, &[2], 5, Previous),
        (0, &[1], 5, Keep),
        (2, &[2, 2], 5, Keep),
    ];
    assert_eq!(pictures(&read(&gif(3, None, &rows))), ["RRR", "GRR", " BR", "G R", "G B"]);
}

#[test]
fn an_interlaced_gif_is_put_in_order() {
    let mut encoder = gif::Encoder::new(Vec::new(), 1, 5, &[255, 0, 0, 0, 255, 0, 0, 0, 255]).unwrap();
    // Rows 0, 4, 2, 1 and 3.
    let frame = gif::Frame::from_indexed_pixels(1, 5, [0, 1, 2, 0, 2], None);
    encoder.write_frame(&gif::Frame { interlaced: true, ..frame }).unwrap();
    assert_eq!(pictures(&read(&encoder.into_inner().unwrap())), ["R/R/B/B/G"]);
}

#[test]
fn a_gifs_count_is_of_the_plays_after_the_first() {
    let repeat = |stored| read(&gif(1, stored, &[(0, &[0], 5, DisposalMethod::Keep)])).clip("all").unwrap().repeat();
    let seen = [None, Some(gif::Repeat::Finite(2)), Some(gif::Repeat::Infinite)].map(repeat);
    assert_eq!(seen, [Repeat::ONCE, Repeat::Times(3), Repeat::Forever]);
}

#[test]
fn still_gifs_are_frames_of_a_sequence_and_two_animations_are_ambiguous() {
    let still = |color| gif(1, None, &[(0, &[color], 0, DisposalMethod::Keep)]);
    assert_eq!(pictures(&decode(&[("2.gif", &still(1)), ("1.gif", &still(0))]).unwrap()), ["R", "G"]);
    let moving = gif(1, None, &[(0, &[0][..], 5, DisposalMethod::Keep); 2]);
    assert_refused(decode(&[("a.gif", &moving), ("b.gif", &moving)]), &["a.gif", "b.gif", "just one"]);
}

/// Two pixels wide, at 16 bits: a hidden blue picture, then red, half green over the right, and white.
pub fn apng() -> Vec<u8> {
    use png::{BlendOp, DisposeOp};
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_animated(4, 2).unwrap();
    encoder.set_sep_def_img(true).unwrap();
    let mut writer = encoder.write_header().unwrap();
    let wide = |pixels: &[Pixel]| pixels.concat().into_iter().flat_map(|byte| [byte; 2]).collect::<Vec<u8>>();
    writer.write_image_data(&wide(&[BLUE; 2])).unwrap();
    for (x, pixels, delay, blend, dispose) in [
        (0, &[RED, RED][..], (1, 4), BlendOp::Source, DisposeOp::None),
        (1, &[[0, 255, 0, 128]], (7, 0), BlendOp::Over, DisposeOp::Background),
        (0, &[WHITE], (1, 100), BlendOp::Over, DisposeOp::Previous),
        (1, &[CLEAR], (11, 1000), BlendOp::Source, DisposeOp::None),
    ] {
        writer.reset_frame_position().unwrap();
        writer.set_frame_dimension(pixels.len() as u32, 1).unwrap();
        writer.set_frame_position(x, 0).unwrap();
        writer.set_frame_delay(delay.0, delay.1).unwrap();
        writer.set_blend_op(blend).unwrap();
        writer.set_dispose_op(dispose).unwrap();
        writer.write_image_data(&wide(pixels)).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

#[test]
fn a_sixteen_bit_apng_blends_and_disposes_by_its_specification() {
    let sheet = read(&apng());
    assert_eq!(pictures(&sheet), ["RR", "R?", "W ", "R "]);
    assert_eq!(sheet.frames()[1].image[(1, 0)].0, [127, 128, 0, 255]);
    assert_eq!(milliseconds(&sheet, "all"), [250, 70, 100, 11]);
    assert_eq!((sheet.format().name(), sheet.clip("all").unwrap().repeat()), ("apng", Repeat::Times(2)));
}

/// Four pixels wide, played three times. Flag 1 clears afterwards, and flag 2 replaces.
fn webp(frames: &[(u8, RgbaImage, u8, u8)]) -> Vec<u8> {
    let chunk =
        |kind: &[u8], data: &[u8]| [kind, &(data.len() as u32).to_le_bytes(), data, &[0][..data.len() % 2]].concat();
    let mut body = [b"WEBP".to_vec(), chunk(b"VP8X", &[0x12, 0, 0, 0, 3, 0, 0, 0, 0, 0])].concat();
    body.extend(chunk(b"ANIM", &[255, 255, 255, 255, 3, 0]));
    for (x, picture, delay, flags) in frames {
        let header = [x / 2, 0, 0, 0, 0, 0, picture.width() as u8 - 1, 0, 0, 0, 0, 0, *delay, 0, 0, *flags];
        body.extend(chunk(b"ANMF", &[&header, &encoded(picture.clone(), ImageFormat::WebP)[12..]].concat()));
    }
    chunk(b"RIFF", &body)
}

pub fn three_webp_frames() -> Vec<u8> {
    webp(&[
        (0, solid(4, 1, RED), 40, 2),
        (2, solid(1, 1, GREEN), 10, 1),
        (0, image(4, &[BLUE, CLEAR, CLEAR, CLEAR]), 90, 0),
    ])
}

#[test]
fn a_webp_clears_only_the_frame_that_asks_and_keeps_opaque_colours_exact() {
    let sheet = read(&three_webp_frames());
    assert_eq!(pictures(&sheet), ["RRRR", "RRGR", "BR R"]);
    assert_eq!(
        (milliseconds(&sheet, "all"), sheet.clip("all").unwrap().repeat()),
        (vec![40, 100, 90], Repeat::Times(3))
    );
    assert_refused(decode(&[("a.webp", &webp(&[(2, solid(3, 1, RED), 40, 0)]))]), &["a.webp", "outside"]);
}

#[test]
fn a_damaged_animation_is_reported_and_never_a_panic() {
    let gif = gif(3, Some(gif::Repeat::Infinite), &[(0, &[0, 1, 2][..], 5, DisposalMethod::Previous); 3]);
    for whole in [gif, apng(), three_webp_frames()] {
        let all = pictures(&read(&whole));
        for length in 0..whole.len() {
            // A GIF or an APNG that ends between two blocks cannot be told from one that lacks only its trailer.
            match decode(&[("cut", &whole[..length])]) {
                Ok(sheet) if sheet.warnings().is_empty() => {
                    assert!(all.starts_with(&pictures(&sheet)) || sheet.format() == Format::Still);
                }
                outcome => assert_complains(outcome, &["cut"]),
            }
        }
        assert_survives_damage(&whole, &[]);
    }
}

#[test]
fn the_frames_are_counted_against_the_limit_before_any_is_decoded() {
    let mut bytes = gif(16_000, None, &[(0, &[0][..], 5, DisposalMethod::Keep); 100]);
    bytes[8..10].copy_from_slice(&16_000_u16.to_le_bytes());
    // The frames and three canvases to composite on, less the 16 MiB that are not counted.
    let needed = format!("{} MiB", (103 * 16_000 * 16_000 * 4_u64).div_ceil(1 << 20) - 16);
    assert_refused(decode(&[("vast.gif", &bytes)]), &["vast.gif", &needed, "4096 MiB", "Import::max_bytes"]);
    let small = gif(2, None, &[(0, &[0][..], 5, DisposalMethod::Keep); 3]);
    let mut import = Import::default();
    import.max_bytes = 23;
    assert_refused(import.decode(&[("small.gif", &small)]), &["small.gif", "over the limit"]);
    import.max_bytes = 24;
    assert_eq!(import.decode(&[("small.gif", &small)]).unwrap().frames().len(), 3);
}
