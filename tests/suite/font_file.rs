//! Writes small OpenType fonts, by the specification, for what no font that is always at hand has.

pub type Table = ([u8; 4], Vec<u8>);

/// The glyphs of the characters `a`, `b` and `c` are 1, 2 and 3.
pub const RECTANGLES: [[i32; 4]; 3] = [[0, 0, 1000, 800], [0, 0, 500, 400], [500, 0, 1000, 800]];

/// Big-endian 16-bit numbers.
pub fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_be_bytes()).collect()
}

fn long(value: usize) -> Vec<u8> {
    (value as u32).to_be_bytes().into()
}

/// A font of [`RECTANGLES`], with 1000 units to the em, an ascent of 800, and this advance for every glyph.
pub fn tables(name: &str, advance: i32) -> Vec<Table> {
    let outline = |[left, bottom, right, top]: [i32; 4]| {
        let xs = [left, 0, right - left, 0];
        let ys = [bottom, top - bottom, 0, bottom - top];
        [words(&[1, left, bottom, right, top, 3, 0]), vec![1; 4], words(&xs), words(&ys)].concat()
    };
    let head = [1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 1000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1000, 800, 0, 8, 2, 0, 0];
    let letters: Vec<i32> = name.encode_utf16().map(i32::from).collect();
    vec![
        (*b"cmap", words(&[0, 1, 3, 1, 0, 12, 6, 16, 0, 0x61, 3, 1, 2, 3])),
        (*b"glyf", RECTANGLES.map(outline).concat()),
        (*b"head", words(&head)),
        (*b"hhea", words(&[1, 0, 800, -200, 0, advance, 0, 0, 1000, 1, 0, 0, 0, 0, 0, 0, 0, 1])),
        (*b"hmtx", words(&[advance, 0, 0, 0, 500])),
        (*b"loca", words(&[0, 0, 17, 34, 51])),
        (*b"maxp", words(&[1, 0, 4, 4, 1, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0])),
        (*b"name", [words(&[0, 1, 18, 3, 1, 0x409, 4, 2 * letters.len() as i32, 0]), words(&letters)].concat()),
    ]
}

/// A `GSUB` or `GPOS` table whose one feature has one lookup, of this type and subtable.
fn layout_table(feature: &[u8; 4], kind: i32, subtable: &[i32]) -> Vec<u8> {
    let scripts = [words(&[1]), b"DFLT".into(), words(&[8, 4, 0, 0, -1, 1, 0])].concat();
    let features = [words(&[1]), feature.into(), words(&[8, 0, 1, 0])].concat();
    [words(&[1, 0, 10, 30, 44]), scripts, features, words(&[1, 4, kind, 0, 1, 8]), words(subtable)].concat()
}

/// `ab` is a ligature with the glyph of `c`, and `ba` is kerned by -250.
pub fn ligature_and_kerning() -> [Table; 2] {
    [
        (*b"GSUB", layout_table(b"liga", 4, &[1, 8, 1, 14, 1, 1, 1, 1, 4, 3, 2, 2])),
        (*b"GPOS", layout_table(b"kern", 2, &[1, 12, 4, 0, 1, 18, 1, 1, 2, 1, 1, -250])),
    ]
}

/// `a` is its rectangle in red, under that of `b` in blue. `c` goes from red at its left to blue at its right.
pub fn color_layers() -> [Table; 2] {
    let header = [words(&[1, 1]), long(34), long(40), words(&[2]), long(48), vec![0; 16]].concat();
    let layers = words(&[1, 0, 2, 1, 0, 2, 1]);
    let list = [long(1), words(&[3]), long(10)].concat();
    let glyph = [vec![10, 0, 0, 6], words(&[3])].concat();
    let gradient = [vec![4, 0, 0, 16], words(&[500, 0, 1000, 0, 500, 100])].concat();
    let stops = [vec![0], words(&[2, 0, 0, 0x4000, 0x4000, 1, 0x4000])].concat();
    let palette = [words(&[0, 2, 1, 2]), long(14), words(&[0]), vec![0, 0, 255, 255, 255, 0, 0, 255]].concat();
    [(*b"COLR", [header, layers, list, glyph, gradient, stops].concat()), (*b"CPAL", palette)]
}

/// `a` is this PNG, at 10 pixels to the em, with its bottom-left corner at (1, -2).
pub fn apple_bitmap(png: &[u8]) -> Table {
    let end = 24 + 8 + png.len();
    let strike =
        [words(&[10, 72]), [24, 24, end, end, end].map(long).concat(), words(&[1, -2]), b"png ".into(), png.into()];
    (*b"sbix", [words(&[1, 1]), long(1), long(12), strike.concat()].concat())
}

/// One face, for the place `offset` in a file.
fn face_at(offset: usize, mut tables: Vec<Table>) -> Vec<u8> {
    tables.sort();
    let mut directory = words(&[1, 0, tables.len() as i32, 0, 0, 0]);
    let mut body = Vec::new();
    for (tag, table) in &tables {
        directory.extend(
            [tag.into(), long(0), long(offset + 12 + 16 * tables.len() + body.len()), long(table.len())].concat(),
        );
        body.extend(table);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    [directory, body].concat()
}

pub fn file(more: impl IntoIterator<Item = Table>) -> Vec<u8> {
    face_at(0, tables("Boxes", 1000).into_iter().chain(more).collect())
}

pub fn collection(first: Vec<Table>, second: Vec<Table>) -> Vec<u8> {
    let first = face_at(20, first);
    let offset = 20 + first.len();
    [b"ttcf".into(), words(&[1, 0]), long(2), long(20), long(offset), first, face_at(offset, second)].concat()
}

/// Seeds for the fuzzer.
pub fn samples() -> Vec<Vec<u8>> {
    let png = crate::fonts::page().1;
    let pair = collection(tables("A", 500), tables("B", 900));
    vec![file(ligature_and_kerning()), file(color_layers()), file([apple_bitmap(&png)]), pair]
}
