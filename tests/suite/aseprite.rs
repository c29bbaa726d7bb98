//! Opening Aseprite's own files.

use kineograph::anim::Direction;
use kineograph::glam::vec2;
use kineograph::{Import, Rect, Repeat, Result, Sheet, decode};

use crate::aseprite_file::*;
use crate::files::{assert_complains, assert_survives_damage, assert_warns, milliseconds, pictures};
use crate::support::*;

fn read(bytes: &[u8]) -> Result<Sheet> {
    decode(&[("a.ase", bytes)])
}

fn row(width: u16, depth: u16, flags: u32, frames: &[&[Chunk]]) -> Sheet {
    read(&file([width, 1], depth, flags, frames)).unwrap()
}

fn blended(mode: u16, under: Pixel, new: Pixel) -> Pixel {
    let chunks = [PLAIN.named("a"), Layer { mode, ..PLAIN }.named("b"), on(0, 0).row(&[under]), on(1, 0).row(&[new])];
    row(1, 32, LAYER_OPACITY, &[&chunks]).frames()[0].image[(0, 0)].0
}

/// The W3C's Compositing and Blending, in real numbers, and then addition, subtraction and division.
fn by_the_formula(mode: u16, b: [f64; 3], s: [f64; 3]) -> [f64; 3] {
    let min = |c: [f64; 3]| c[0].min(c[1]).min(c[2]);
    let max = |c: [f64; 3]| c[0].max(c[1]).max(c[2]);
    let lum = |c: [f64; 3]| 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2];
    let set_lum = |c: [f64; 3], l: f64| {
        let c = c.map(|value| value + l - lum(c));
        let c = if min(c) < 0.0 { c.map(|value| l + (value - l) * l / (l - min(c))) } else { c };
        if max(c) > 1.0 { c.map(|value| l + (value - l) * (1.0 - l) / (max(c) - l)) } else { c }
    };
    let set_sat = |c: [f64; 3], of| c.map(|value| (value - min(c)) * (max(of) - min(of)) / (max(c) - min(c)).max(1e-9));
    let hard = |b: f64, s: f64| if s <= 0.5 { 2.0 * b * s } else { 1.0 - 2.0 * (1.0 - b) * (1.0 - s) };
    let channel = |b: f64, s: f64| match mode {
        0 => s,
        1 => b * s,
        2 => b + s - b * s,
        3 => hard(s, b),
        4 => b.min(s),
        5 => b.max(s),
        6 => b / (1.0 - s).max(1e-9),
        7 => 1.0 - (1.0 - b) / s.max(1e-9),
        8 => hard(b, s),
        9 if s <= 0.5 => b - (1.0 - 2.0 * s) * b * (1.0 - b),
        9 => b + (2.0 * s - 1.0) * (if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() } - b),
        10 => (b - s).abs(),
        11 => b + s - 2.0 * b * s,
        16 => b + s,
        17 => b - s,
        _ => b / s.max(1e-9),
    };
    match mode {
        12 => set_lum(set_sat(s, b), lum(b)),
        13 => set_lum(set_sat(b, s), lum(b)),
        14 => set_lum(s, lum(b)),
        15 => set_lum(b, lum(s)),
        _ => [0, 1, 2].map(|at| channel(b[at], s[at]).clamp(0.0, 1.0)),
    }
}

#[test]
fn every_blend_mode_follows_its_formula() {
    let mut random = Random(5);
    for mode in 0..19 {
        for _ in 0..60 {
            let [under, new] = [(); 2].map(|()| {
                let mut channel = || (random.below(320) as i32 - 32).clamp(0, 255) as u8;
                [channel(), channel(), channel(), 255]
            });
            let unit = |[r, g, b, _]: Pixel| [r, g, b].map(|value| f64::from(value) / 255.0);
            let [r, g, b] = by_the_formula(mode, unit(under), unit(new)).map(|value| (value * 255.0).round() as u8);
            let seen = blended(mode, under, new);
            assert!(distance(seen, [r, g, b, 255]) <= 1, "mode {mode}: {new:?} on {under:?} gave {seen:?}");
        }
        assert_eq!(blended(mode, CLEAR, [9, 99, 199, 77]), [9, 99, 199, 77], "mode {mode} on nothing");
    }
}

#[test]
fn cels_are_placed_cropped_linked_and_faded() {
    let first = [Layer { opacity: 128, ..PLAIN }.named("a"), PLAIN.named("b"), on(1, -1).row(&[BLUE, RED, GREEN])];
    let second = [Cel { opacity: 128, ..on(0, 2) }.raw([2, 1], &[WHITE, RED].concat()), on(1, -1).link(0)];
    let sheet = row(3, 32, LAYER_OPACITY, &[&first, &second, &[]]);
    assert_eq!(pictures(&sheet), ["RG ", "RG?", "   "]);
    assert_eq!(sheet.frames()[1].image[(2, 0)].0, [255, 255, 255, 64]);
    assert_eq!(milliseconds(&sheet, "all"), [100, 101, 102]);
    assert_eq!(row(3, 32, 0, &[&first, &second]).frames()[1].image[(2, 0)][3], 128, "old files have no layer opacity");
}

#[test]
fn grey_and_indexed_pixels_are_read_and_the_background_is_never_clear() {
    let grey = row(1, 16, 0, &[&[PLAIN.named("a"), on(0, 0).row(&[[70, 200]])]]);
    assert_eq!(grey.frames()[0].image[(0, 0)].0, [70, 70, 70, 200]);
    let back = Layer { flags: VISIBLE | BACKGROUND, ..PLAIN }.named("back");
    let front = PLAIN.named("front");
    let first =
        [palette(0, &[RED, GREEN, BLUE]), back, front, on(0, 0).row(&[[1], [0]]), on(1, 1).row(&[[1], [1], [2]])];
    assert_eq!(pictures(&row(4, 8, 0, &[&first, &[palette(2, &[WHITE]), on(1, 1).link(0)]])), ["GR B", "   W"]);
    let six_bits = chunk(0x0011, &[&words(&[1]), &[2, 1, 0, 63, 0]]);
    assert_eq!(pictures(&row(1, 8, 0, &[&[six_bits, PLAIN.named("a"), on(0, 0).row(&[[2]])]])), ["G"]);
}

#[test]
fn a_z_index_moves_a_cel_and_wins_a_tie() {
    let top = |z: [i16; 3]| {
        let mut chunks = ["a", "b", "c"].map(|name| PLAIN.named(name)).to_vec();
        chunks.extend(
            [RED, GREEN, BLUE]
                .into_iter()
                .zip(z)
                .zip(0..)
                .map(|((color, z), layer)| Cel { z, ..on(layer, 0) }.row(&[color])),
        );
        pictures(&row(1, 32, 0, &[&chunks])).concat()
    };
    assert_eq!([[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, -1]].map(top), ["B", "B", "R", "G"]);
}

pub fn grouped() -> Vec<u8> {
    let group = Layer { kind: 1, ..PLAIN };
    let hidden = Layer { flags: 0, ..PLAIN };
    let layers = [
        group.named("Body"),
        Layer { level: 1, ..PLAIN }.named("skin"),
        Layer { level: 1, ..hidden }.named("hat"),
        Layer { flags: 0, ..group }.named("Extras"),
        Layer { level: 1, ..PLAIN }.named("hat"),
        Layer { flags: VISIBLE | REFERENCE, ..PLAIN }.named("photo"),
    ];
    let cels = [on(1, 0).row(&[RED]), on(2, 1).row(&[GREEN]), on(4, 2).row(&[BLUE]), on(5, 3).row(&[WHITE])];
    file([4, 1], 32, 0, &[&[&layers[..], &cels].concat()])
}

#[test]
fn layers_are_shown_as_in_the_file_or_as_chosen() {
    let with = |layers: &[&str], hidden: &[&str]| {
        let mut import = Import::default();
        import.layers = layers.iter().map(ToString::to_string).collect();
        import.hidden_layers = hidden.iter().map(ToString::to_string).collect();
        import.decode(&[("a.ase", &grouped())]).map(|sheet| pictures(&sheet).concat())
    };
    assert_eq!(with(&[], &[]).unwrap(), "R   ");
    assert_eq!(with(&["/Body/hat"], &[]).unwrap(), " G  ");
    assert_refused(with(&["/hat"], &[]), &["no layer"]);
    let as_saved = kineograph::decode(&[("a.ase", &grouped())]).unwrap();
    assert_eq!(
        Vec::from_iter(as_saved.layers().iter().map(|layer| layer.is_shown)),
        [true, true, false, false, false, false]
    );
    assert_eq!(with(&["hat"], &[]).unwrap(), " GB ");
    assert_eq!(with(&["body", "extras/hat"], &[]).unwrap(), "R B ");
    assert_eq!(with(&["hat", "photo"], &["Body"]).unwrap(), "  BW");
    assert_refused(with(&["cape"], &[]), &["a.ase", "cape", "Body/skin, Body/hat, Extras"]);
}

#[test]
fn a_groups_opacity_counts_only_if_the_file_says_so_and_fades_it_as_one() {
    let inner = Layer { level: 1, ..PLAIN };
    let chunks = [
        Layer { kind: 1, opacity: 51, ..PLAIN }.named("g"),
        inner.named("a"),
        inner.named("b"),
        on(1, 0).row(&[RED]),
        on(2, 0).row(&[BLUE]),
    ];
    let pixel = |flags| row(1, 32, flags, &[&chunks]).frames()[0].image[(0, 0)].0;
    assert_eq!([LAYER_OPACITY, LAYER_OPACITY | GROUP_OPACITY].map(pixel), [BLUE, [0, 0, 255, 51]]);
}

pub fn tiled() -> Vec<u8> {
    let tiles = [1, 0, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29];
    let chunks = [
        tileset(&[[CLEAR; 4], [RED, GREEN, BLUE, WHITE]]),
        Layer { kind: 2, ..PLAIN }.named("map"),
        on(0, 0).tiles(&tiles),
    ];
    file([10, 2], 32, 0, &[&chunks])
}

#[test]
fn tiles_are_laid_and_flipped() {
    assert_eq!(pictures(&read(&tiled()).unwrap()), ["RG  GRBWRB/BW  WBRGGW"]);
    let without = file([2, 2], 32, 0, &[&[Layer { kind: 2, ..PLAIN }.named("map"), on(0, 0).tiles(&[1])]]);
    assert_refused(read(&without), &["a.ase", "map", "not in the file"]);
}

pub fn annotated() -> Vec<u8> {
    let first = [
        PLAIN.named("a"),
        user_text("about the layer"),
        tag("swing", 1, 2, 3, 5),
        tag("swing", 0, 0, 1, 0),
        slice("hit", 2, &[&[1, 2, 3, 4, 5, 1, 1], &[2, 0, 0, 0, 0, 0, 0]]),
        slice("panel", 1, &[&[0, 1, 1, 6, 6, 2, 2, 2, 2]]),
    ];
    file([8, 8], 32, 0, &[&first, &[], &[on(0, 0).row(&[RED]), chunk(0x2006, &[&[0; 36]]), user_text("strike")]])
}

#[test]
fn tags_user_data_and_slices_become_clips_markers_and_areas() {
    let sheet = read(&annotated()).unwrap();
    assert_eq!(sheet.clips().map(|(name, _)| name).collect::<Vec<_>>(), ["all", "swing", "swing#2"]);
    let swing = sheet.clip("swing").unwrap();
    assert_eq!(
        (swing.frames(), swing.direction(), swing.repeat()),
        (&[1, 2][..], Direction::PingPongReverse, Repeat::Times(5))
    );
    let markers =
        |clip| sheet.clip(clip).unwrap().markers().iter().map(|(at, name)| format!("{name} {at}")).collect::<Vec<_>>();
    assert_eq!([markers("all"), markers("swing")], [["strike 2"], ["strike 1"]]);
    assert_eq!(sheet.frames().iter().map(|frame| frame.pivot).collect::<Vec<_>>(), [None, Some(vec2(3.0, 4.0)), None]);
    let areas = [
        ("hit", Rect::new(2.0, 3.0, 4.0, 5.0)),
        ("panel", Rect::new(1.0, 1.0, 6.0, 6.0)),
        ("panel.center", Rect::new(3.0, 3.0, 2.0, 2.0)),
    ];
    let areas = areas.map(|(name, rect)| (name.to_owned(), rect));
    assert_eq!((&sheet.frames()[1].rects[..], &sheet.frames()[2].rects[..]), (&areas[..], &areas[1..]));
}

#[test]
fn what_is_not_supported_is_said() {
    let with = |chunks: &[Chunk]| read(&file([1, 1], 32, 0, &[chunks]));
    assert_warns(&with(&[Layer { mode: 19, ..PLAIN }.named("new")]).unwrap(), &["a.ase", "new", "blend mode 19"]);
    assert_warns(&with(&[tag("long", 0, 1, 0, 0)]).unwrap(), &["a.ase", "long"]);
    assert!(with(&[chunk(0x3000, &[])]).unwrap().warnings()[0].contains("0x3000"));
    let mut wide = file([1, 1], 32, 0, &[&[]]);
    wide[34..36].copy_from_slice(&[2, 1]);
    assert!(read(&wide).unwrap().warnings()[0].contains("2:1"));
}

#[test]
fn limits_and_damage_are_refused() {
    let nested: Vec<Chunk> = (0..129).map(|level| Layer { kind: 1, level, ..PLAIN }.named("g")).collect();
    assert_refused(read(&file([1, 1], 32, 0, &[&nested])), &["a.ase", "128"]);
    assert_refused(read(&file([16_384; 2], 32, 0, &[&[][..]; 5])), &["a.ase", "5120 MiB"]);
    assert_refused(
        read(&file([1, 1], 32, 0, &[&[PLAIN.named("a"), on(0, 0).raw([65_535; 2], &[])]])),
        &["a.ase", "MiB"],
    );
    for whole in [grouped(), tiled(), annotated()] {
        for length in 0..whole.len() {
            assert_complains(read(&whole[..length]), &["a.ase"]);
        }
        assert_survives_damage(&whole, &[]);
    }
}
