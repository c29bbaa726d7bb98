//! A map in the viewer.

use kineograph::Key;
use kineograph::image::RgbaImage;

use super::support::*;

const MAP: &str = r#"<map width="2" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="tile.png"/></tileset>
<layer name="sand"><data encoding="csv">1,0</data></layer>
<objectgroup name="marks"><object x="9" y="1" width="6" height="6"/></objectgroup></map>"#;

#[test]
fn a_map_is_reloaded_and_has_outlines_and_layer_switches() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("beach.tmx");
    RgbaImage::from_pixel(8, 8, YELLOW.into()).save(folder.path().join("tile.png")).unwrap();
    std::fs::write(&path, MAP).unwrap();
    let run = &mut open(&path, 640, 400);
    let one_tile = count_pixels(run, YELLOW);
    assert!(one_tile > 0 && shows(run, "16x8"));

    let outline = [0x5c, 0xf0, 0x8a, 255];
    assert_eq!(count_pixels(run, outline), 0);
    after(run, &[Key::P], 0);
    assert!(count_pixels(run, outline) > 100);
    after(run, &[Key::P], 0);

    std::fs::write(&path, MAP.replace("1,0", "1,1")).unwrap();
    eventually(run, |run| count_pixels(run, YELLOW) > one_tile * 3 / 2);
    click(run, "Layers");
    click(run, "■ sand");
    eventually(run, |run| shows(run, "□ sand") && count_pixels(run, YELLOW) == 0);
}
