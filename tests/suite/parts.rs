//! Characters that are drawn from parts.

use kineograph::glam::{Vec2, vec2};
use kineograph::{Atlas, Camera, Import, Part, PassFormat, Pick, Player, Sheet, SheetHandle, Sprite};

use crate::aseprite_file::Cel;
use crate::aseprite_file::{Layer, PLAIN, REFERENCE, VISIBLE, file, on, slice};
use crate::embedding::Host;
use crate::files::assert_warns;
use crate::layers::frame;
use crate::support::*;

/// Four pixels in a row. In the second frame the sword is behind the body. The helmet is hidden.
fn knight(crown: Pixel) -> Vec<u8> {
    let member = Layer { level: 1, ..PLAIN };
    let first = [
        PLAIN.named("body"),
        Layer { kind: 1, ..PLAIN }.named("hats"),
        member.named("crown"),
        Layer { flags: 0, ..member }.named("helmet"),
        PLAIN.named("sword"),
        Layer { flags: VISIBLE | REFERENCE, ..PLAIN }.named("sketch"),
        on(0, 0).row(&[RED; 3]),
        on(2, 0).row(&[crown]),
        on(3, 0).row(&[BLUE; 2]),
        on(4, 2).row(&[WHITE; 2]),
        slice("pivot", 0, &[&[0, 0, 0, 2, 2]]),
    ];
    let second = [on(0, 0).link(0), on(2, 1).row(&[crown]), Cel { z: -5, ..on(4, 2) }.row(&[WHITE; 2])];
    file([4, 1], 32, 0, &[&first, &second])
}

fn read(bytes: &[u8]) -> Sheet {
    Import::default().with_parts().decode(&[("knight.aseprite", bytes)]).unwrap()
}

fn row(host: &mut Host, sprite: Sprite, parts: &[Part]) -> String {
    let (picture, _) =
        frame(&gpu(), host, &Camera::default(), |mut painter| painter.draw(sprite.at(Vec2::ONE).parts(parts)));
    letters(&picture)[0][..4].to_owned()
}

fn parts<const N: usize>(sheet: &SheetHandle, names: [&str; N]) -> [Part; N] {
    names.map(|name| sheet.part(name).unwrap())
}

#[test]
fn layers_are_swapped_in_the_files_order_while_one_player_drives_them() {
    let sheet = read(&knight(GREEN));
    assert_eq!(sheet.parts().collect::<Vec<_>>(), ["body", "hats", "hats/crown", "hats/helmet", "sword"]);
    assert_eq!(sheet.clip("all").unwrap().frames(), [0, 1]);
    assert_eq!(letters(&sheet.frames()[0].image), ["GRWW"]);
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut sheet = host.atlas.add(sheet).unwrap();
    let mut player = Player::new(sheet.clip("all").unwrap());
    let crowned = parts(&sheet, ["sword", "crown", "body"]);
    let sprite = Sprite::new(player.frame());
    assert_eq!(row(&mut host, sprite, &crowned), "GRWW");
    assert_eq!(row(&mut host, sprite, &parts(&sheet, ["body", "helmet"])), "BBR.");
    assert_eq!(row(&mut host, sprite, &parts(&sheet, ["hats"])), "G...");
    player.advance(MS * 100);
    let sprite = sprite.with_frame(player.frame());
    assert_eq!(row(&mut host, sprite, &crowned), "RGRW");
    let is_at = |x| sprite.at(Vec2::ONE).parts(&crowned[1..2]).is_at(&host.atlas, vec2(x, 0.5));
    assert_eq!([0.5, 1.5, 2.5].map(is_at), [false, true, false]);

    host.atlas.replace(&mut sheet, read(&knight(BLUE))).unwrap();
    assert_eq!(row(&mut host, sprite, &crowned), "RBRW");
    let bare = Import::default().with_parts().with_hidden_layers(["hats"]).decode(&[("knight.aseprite", &knight(RED))]);
    host.atlas.replace(&mut sheet, bare.unwrap()).unwrap();
    assert_eq!(row(&mut host, sprite, &crowned), "RRRW");
    assert_refused(sheet.part("crown"), &["no part \"crown\"", "body, sword"]);
    let stranger = Sprite::new(add(&mut host.atlas, solid(9, 9, WHITE)));
    assert_eq!(row(&mut host, stranger, &crowned), "....");
}

#[test]
fn a_part_blends_as_its_layer_does_or_says_that_it_cannot() {
    let layers =
        [PLAIN.named("body"), Layer { mode: 1, ..PLAIN }.named("shade"), Layer { mode: 3, ..PLAIN }.named("odd")];
    let cels = [on(0, 0).row(&[WHITE, RED]), on(1, 0).row(&[GREEN; 2])];
    let sheet = read(&file([4, 1], 32, 0, &[&[&layers[..], &cels].concat()]));
    assert_warns(&sheet, &["\"odd\"", "Overlay"]);
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let sheet = host.atlas.add(sheet).unwrap();
    assert_eq!(row(&mut host, Sprite::new(sheet.frames()[0]).center(Vec2::ONE), &sheet.parts()), "G...");
}

#[test]
fn separate_sheets_become_parts_if_they_line_up() {
    let mut body = sheet([solid(2, 2, RED), solid(2, 2, GREEN)]);
    body.add_part("hat", sheet([solid(2, 2, BLUE), solid(2, 2, WHITE)])).unwrap();
    assert_refused(body.add_part("hat", sheet([solid(2, 2, RED)])), &["\"hat\"", "already"]);
    assert_refused(body.add_part("cape", sheet([solid(2, 2, RED)])), &["\"cape\"", "2, not 1"]);
    assert_refused(body.add_part("cape", sheet([solid(2, 2, RED), solid(3, 2, RED)])), &["frame 1", "[3, 2]"]);
    body.set_pivot(1..2, Vec2::ONE).unwrap();
    let body = Atlas::new().add(body).unwrap();
    let hat = body.part("hat").unwrap().frame(body.frames()[1]);
    assert_eq!((hat, hat.pivot()), (body.frames()[3], Some(Vec2::ONE)));
    assert_refused(Import::default().with_parts().open(&["../../assets/fox"]), &["parts", ".aseprite"]);
}

#[test]
fn a_sheets_own_frames_are_a_part_behind_the_others() {
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let sheet = host.atlas.add(read(&knight(GREEN))).unwrap();
    let sprite = Sprite::new(sheet.frames()[0]);
    assert_eq!(row(&mut host, sprite, &[sheet.whole()]), "GRWW");
    assert_eq!(row(&mut host, sprite, &[sheet.part("helmet").unwrap(), sheet.whole()]), "BBWW");
    assert_eq!(row(&mut host, sprite, &[]), "....");
    assert_refused(read(&knight(GREEN)).set_pivot(.., Vec2::NAN), &["finite"]);
}
