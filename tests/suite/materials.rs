//! Custom fragment shaders.

use kineograph::glam::vec2;
use kineograph::{Camera, Color, Renderer, Sprite};

use crate::support::*;

const SWAP: &str = "
@group(2) @binding(0) var<uniform> palette: array<vec4f, 2>;
fn shade(fragment: Fragment) -> vec4f {
    return vec4f(palette[u32(fragment.color.g > 0.5)].rgb, fragment.color.a);
}";

#[test]
fn each_material_has_its_own_uniform_and_plain_sprites_are_left_alone() {
    let seen = render(9, 1, |cx| {
        let frame = add(&mut cx.atlas, image(3, &[RED, GREEN, CLEAR]));
        let [first, second] = [[BLUE, WHITE], [WHITE, RED]].map(|palette| {
            let material = cx.renderer.add_material("swap", SWAP).unwrap();
            cx.renderer
                .set_uniforms(material, &palette.map(|color| color.map(|channel| f32::from(channel) / 255.0)))
                .unwrap();
            material
        });
        move |canvas| {
            let mut painter = canvas.view(&Camera::default());
            painter.draw(Sprite::new(frame).material(first));
            painter.draw(Sprite::new(frame).at(vec2(3.0, 0.0)));
            painter.draw(Sprite::new(frame).at(vec2(6.0, 0.0)).material(second).color(Color::hex(0xff0000)));
        }
    });
    assert_eq!(letters(&seen), ["BW.RG.RR."]);
}

#[test]
fn a_material_can_read_and_colour_the_whole_frame() {
    let shifted = "fn shade(fragment: Fragment) -> vec4f {
        if fragment.point.x > fragment.size.x - 1.0 && fragment.screen.x > 7.0 { return vec4f(1.0); }
        return frame_color(fragment.point + vec2f(3.0, 0.0));
    }";
    let seen = render(8, 1, |cx| {
        let frame = add(&mut cx.atlas, image(7, &[CLEAR, CLEAR, CLEAR, GREEN, CLEAR, CLEAR, CLEAR]));
        let material = cx.renderer.add_material("shifted", shifted).unwrap();
        move |canvas| canvas.view(&Camera::default()).draw(Sprite::new(frame).at(vec2(1.0, 0.0)).material(material))
    });
    assert_eq!(letters(&seen), [".G.....W"]);
}

#[test]
fn a_compile_error_comes_back_with_its_line() {
    let shade = "fn shade(fragment: Fragment) -> vec4f {";
    for (source, expected_line, word) in [
        (format!("// é\r\n{shade}\r\n    return colour;\r\n}}"), 3, "colour"),
        (format!("\u{feff}{shade}\n\n    let x = ;\n}}"), 3, "expression"),
        (
            format!("{shade}\n    let y = 1.0;\n    return fragment.point;\n}}"),
            3,
            "expression does not match the declared return type",
        ),
        (format!("\n@group(0) @binding(7) var<uniform> a: f32;\n{shade} return vec4f(a); }}"), 2, "@group(2)"),
        (format!("{shade} return vec4f(); }}\nfn frame_color() {{}}"), 2, "frame_color"),
        ("fn other() {}".to_owned(), 1, "fn shade"),
        ("fn shade() {}".to_owned(), 1, "shade"),
    ] {
        let error = Renderer::new().add_material("glow.wgsl", &source).unwrap_err();
        assert_eq!(error.line(), Some(expected_line), "{source}: {error}");
        assert_refused::<()>(Err(error), &[&format!("glow.wgsl:{expected_line}: "), word]);
    }
}

#[test]
fn a_wrong_uniform_or_a_removed_material_is_an_error() {
    let mut renderer = Renderer::new();
    let material = renderer.add_material("swap", SWAP).unwrap();
    assert_refused(renderer.set_uniforms(material, &[0.0_f32; 4]), &["swap", "32 bytes", "16"]);
    renderer.remove_material(material);
    assert_refused(renderer.set_uniforms(material, &[0.0_f32; 8]), &["swap", "removed"]);
}

#[test]
fn a_missing_material_costs_only_its_own_sprites() {
    let seen = render(6, 1, |cx| {
        let frame = add(&mut cx.atlas, solid(1, 1, RED));
        let removed = cx.renderer.add_material("swap", SWAP).unwrap();
        cx.renderer.remove_material(removed);
        let foreign = Renderer::new().add_material("swap", SWAP).unwrap();
        let at = move |x| Sprite::new(frame).at(vec2(x, 0.0));
        let mut layer = kineograph::RetainedLayer::new();
        layer.insert(at(4.0).material(removed), None).unwrap();
        layer.insert(at(5.0), None).unwrap();
        move |canvas| {
            let mut painter = canvas.view(&Camera::default());
            painter.extend([at(0.0), at(1.0).material(removed), at(2.0), at(3.0).material(foreign)]);
            painter.draw(layer.at_time(std::time::Duration::ZERO));
        }
    });
    assert_eq!(letters(&seen), ["R.R..R"]);
}

#[test]
fn a_material_may_use_the_names_that_our_shaders_do() {
    let wgsl = "struct Sprite { tint: vec4f }
        const SERIAL_MASK = 1.0;
        override MESHES = 1.0;
        var<private> view_uniforms: Sprite;
        fn table_entry() -> vec4f { return vec4f(0.0, SERIAL_MASK, 0.0, MESHES); }
        fn shade(fragment: Fragment) -> vec4f { return table_entry() + view_uniforms.tint; }";
    let seen = render(3, 1, |cx| {
        let frame = add(&mut cx.atlas, solid(1, 1, RED));
        let material = cx.renderer.add_material("m", wgsl).unwrap();
        let sprite = Sprite::new(frame).material(material).scale_xy(kineograph::glam::vec2(2.0, 1.0));
        move |canvas| canvas.view(&Camera::default()).draw(sprite)
    });
    assert_eq!(letters(&seen), ["GG."]);
}

#[test]
fn a_material_that_the_device_refuses_costs_only_its_own_effect() {
    // It is valid, but no pipeline can be made without a value for the constant.
    let wgsl = "override green: f32; fn shade(fragment: Fragment) -> vec4f { return vec4f(0.0, green, 0.0, 1.0); }";
    let blue = "fn shade(fragment: Fragment) -> vec4f { return vec4f(0.0, 0.0, 1.0, 1.0); }";
    let seen = render(3, 1, |cx| {
        let sprite = Sprite::new(add(&mut cx.atlas, solid(1, 1, RED)));
        let [refused, sound] = [wgsl, blue].map(|wgsl| sprite.material(cx.renderer.add_material("m", wgsl).unwrap()));
        move |canvas| {
            canvas.view(&Camera::default()).extend([refused, sound.at(vec2(1.0, 0.0)), sprite.at(vec2(2.0, 0.0))]);
        }
    });
    assert_eq!(letters(&seen), ["RBR"]);
}

/// Such a uniform is replaced by a padded one, for WebGL2.
#[test]
fn a_uniform_of_any_size_reaches_the_material() {
    let cases: [(&str, &str, &[f32]); 4] = [
        ("@group(2) @binding(0) var<uniform> u: f32; // The last line.", "u", &[1.0]),
        ("@binding(0) @group(2)\nvar<uniform>\n    u: vec3f;", "u.z", &[0.0, 0.0, 1.0]),
        ("struct U { a: vec2f, b: f32 } @group(2) @binding(0) var<uniform> u: U;", "u.b", &[0.0, 0.0, 1.0, 0.0]),
        ("alias A = vec2f; struct U { a: A } @group(2) @binding(0) var<uniform> u: U;", "u.a.y", &[0.0, 1.0]),
    ];
    for (declaration, green, values) in cases {
        let wgsl = format!("fn shade(fragment: Fragment) -> vec4f {{ return vec4f(0, {green}, 0, 1); }} {declaration}");
        let mut uniform = [0.0; 4];
        uniform[..values.len()].copy_from_slice(values);
        let seen = render(1, 1, |cx| {
            let frame = add(&mut cx.atlas, solid(1, 1, RED));
            let material = cx.renderer.add_material("m", &wgsl).unwrap();
            cx.renderer.set_uniforms(material, &uniform).unwrap();
            move |canvas| canvas.view(&Camera::default()).draw(Sprite::new(frame).material(material))
        });
        assert_eq!(letters(&seen), ["G"], "{declaration}");
    }
}

#[test]
fn a_material_can_discard_a_pixel() {
    let seen = render(2, 1, |cx| {
        let source =
            "fn shade(fragment: Fragment) -> vec4f { if fragment.point.x < 1.0 { discard; } return fragment.color; }";
        let sprite = Sprite::new(add(&mut cx.atlas, solid(2, 1, RED)));
        let sprite = sprite.material(cx.renderer.add_material("cut", source).unwrap());
        move |canvas| canvas.view(&Camera::default()).draw(sprite)
    });
    assert_eq!(letters(&seen), [".R"]);
}
