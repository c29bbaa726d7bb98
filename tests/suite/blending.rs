//! Tints, flashes and blend modes.

use kineograph::{Blend, Camera, Color, Sprite};

use crate::support::*;

const UNDER: Color = Color::rgba(200, 100, 40, 255);

fn over(under: Color, texel: Pixel, style: impl Fn(Sprite) -> Sprite) -> Pixel {
    let seen = render(1, 1, |cx| {
        let frame = add(&mut cx.atlas, solid(1, 1, texel));
        move |canvas| {
            canvas.background(under);
            canvas.view(&Camera::default()).draw(style(Sprite::new(frame)));
        }
    });
    pixels(&seen)[0]
}

#[test]
fn each_mode_follows_its_formula_at_any_opacity() {
    type Formula = fn(f32, f32) -> f32;
    let modes: [(Blend, Formula); 4] = [
        (Blend::Alpha, |_, top| top),
        (Blend::Add, |under, top| under + top),
        (Blend::Multiply, |under, top| under * top),
        (Blend::Screen, |under, top| 1.0 - (1.0 - under) * (1.0 - top)),
    ];
    for (blend, formula) in modes {
        for alpha in [255, 128, 0] {
            let mixed = |under: u8, top: u8| {
                let under = f32::from(under) / 255.0;
                let top = f32::from(top) / 255.0;
                ((under + (formula(under, top) - under) * f32::from(alpha) / 255.0) * 255.0).round() as u8
            };
            let seen = over(UNDER, [100, 50, 250, alpha], |sprite| sprite.blend(blend));
            assert_near(seen, [mixed(200, 100), mixed(100, 50), mixed(40, 250), 255]);
        }
    }
}

#[test]
fn an_opaque_sprite_covers_even_its_clear_pixels() {
    assert_eq!(over(UNDER, [100, 50, 250, 51], |sprite| sprite.blend(Blend::Opaque)), [20, 10, 50, 255]);
    assert_eq!(over(UNDER, CLEAR, |sprite| sprite.blend(Blend::Opaque)), BLACK);
}

#[test]
fn alpha_comes_back_straight_from_a_clear_target() {
    assert_near(over(Color::TRANSPARENT, [200, 100, 0, 128], |sprite| sprite), [200, 100, 0, 128]);
    assert_near(over(UNDER.with_alpha(0.5), CLEAR, |sprite| sprite), [200, 100, 40, 128]);
}

#[test]
fn a_tint_multiplies_colour_and_opacity() {
    assert_near(
        over(Color::BLACK, [255, 100, 200, 255], |sprite| sprite.color(Color::rgba(51, 255, 102, 255))),
        [51, 100, 80, 255],
    );
    assert_near(over(UNDER, BLUE, |sprite| sprite.color(Color::WHITE.with_alpha(0.2))), [160, 80, 83, 255]);
}

#[test]
fn a_flash_brightens_what_a_tint_cannot_and_keeps_the_outline() {
    assert_eq!(over(UNDER, BLACK, |sprite| sprite.flash(Color::WHITE)), WHITE);
    assert_near(over(UNDER, BLUE, |sprite| sprite.flash(Color::rgba(255, 0, 0, 51))), [51, 0, 204, 255]);
    assert_near(over(Color::BLACK, [0, 0, 0, 51], |sprite| sprite.flash(Color::WHITE)), [51, 51, 51, 255]);
}
