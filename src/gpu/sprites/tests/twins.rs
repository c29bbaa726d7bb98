//! Checks each struct and constant that the CPU shares with the shaders against its WGSL twin, through naga.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::offset_of;

use glam::{UVec2, Vec2, Vec4};
use wgpu::naga::{self, Expression, Literal, TypeInner};

use super::modules::all_modules;
use crate::atlas::{self, COMPANION_SHIFT, Region};
use crate::draw::births::{self, Particle, ParticleUniforms};
use crate::draw::map::tile_draw::TileUniforms;
use crate::draw::path::stroke::{LAST_POINT, PointKind, StrokePoint};
use crate::draw::record::{
    self, Address, Affine, Detail, Kind, Layout, PathPiece, Pose, Record, RoundedBox, SourceRect, Triangle,
    UniformRecord, UprightRecord,
};
use crate::draw::resident::PaintUniforms;
use crate::draw::retained::ease;
use crate::draw::retained::layer_draw::LayerUniforms;
use crate::draw::retained::store::{ANIMATED, Modifiers};
use crate::draw::retained::tracks::{TrackClock, TrackStep};
use crate::draw::retained::tween::{self, Property, Repetition, TweenRecord};
use crate::draw::style::StyleRecord;
use crate::draw::{CHUNK_UNITS, EaseCurve};
use crate::geom::Color;
use crate::gpu::flipbook::Uniforms;
use crate::gpu::sprites::inputs::InputUniforms;
use crate::gpu::sprites::mixed_runs::MATERIAL_SHIFT;
use crate::gpu::sprites::table;
use crate::gpu::sprites::view_buffers::{LISTED, ViewUniforms};
use crate::id::SERIAL_MASK;
use crate::map::cells::{TileLook, TileStep};

/// A field's name, offset and WGSL type.
type Field = (String, usize, String);

trait WgslType {
    const NAME: &str;
}

macro_rules! wgsl_types {
    ($($rust:ty => $name:literal),+) => { $(impl WgslType for $rust { const NAME: &str = $name; })+ };
}

wgsl_types! {
    StyleRecord => "StyleRecord", i32 => "i32", glam::IVec2 => "vec2<i32>",
    u32 => "u32", f32 => "f32", Color => "u32", [u16; 2] => "u32", Vec2 => "vec2<f32>", UVec2 => "vec2<u32>",
    Vec4 => "vec4<f32>", [Vec4; 4] => "array<vec4<f32>, 4>", glam::Mat4 => "mat4x4<f32>", [Vec2; 2] => "array<vec2<f32>, 2>", [Vec2; 3] => "array<vec2<f32>, 3>"
}

fn type_of<S, T: WgslType>(_: fn(&S) -> &T) -> String {
    T::NAME.to_owned()
}

/// Each struct's size and fields, by its name. Trailing padding is not listed.
fn rust_structs() -> BTreeMap<&'static str, (usize, Vec<Field>)> {
    macro_rules! structs {
        ($($name:ident { $($field:ident),+ })+) => {
            BTreeMap::from([$((stringify!($name), (size_of::<$name>(), vec![$(
                (stringify!($field).to_owned(), offset_of!($name, $field), type_of(|value: &$name| &value.$field))
            ),+]))),+])
        };
    }
    structs! {
        Record { header, color, payload }
        UniformRecord { header, color, payload }
        UprightRecord { header, scale, origin }
        Detail { kind, flash, payload }
        Affine { origin, x_axis, y_axis }
        TileUniforms { origin, x_axis, y_axis, start, direction, to_x, to_y, first_cell, size, columns, depth, phase, mask, time, scale }
        TileLook { first_step, cycle, color, step_count }
        TileStep { origin, x_axis, y_axis, serial, end }
        Pose { position, angle, scale, anchor }
        LayerUniforms { offset, time, modifier_count, unused, padding }
        PaintUniforms { color, flash, kept_bits, added_bits, style }
        Modifiers { tween_start, tween_set, flash }
        TweenRecord { rate, start_and_flags, start_value, end_value }
        Particle { position, velocity, spawned_at, inverse_lifetime, spin, angle_and_frame }
        ParticleUniforms { gravity, phase_rate, drag, now, clip_ends, first_step, step_count, unused, padding }
        Triangle { a, b, c }
        PathPiece { min, max, header_pair, entry }
        StrokePoint { position, half_width, color, direction, kind, rivals }
        SourceRect { min, max }
        RoundedBox { size, corner_radius, stroke }
        ViewUniforms { camera_x_axis, camera_y_axis, camera_origin, clip_per_pixel, slot_mask, snap_to_pixels, pixel_art, first_style }
        StyleRecord { parameters, gradient_start, gradient_slope, start_color, end_color, margin, padding }
        InputUniforms { to_uv, bounds, size_and_layer, mask, page_size }
        Region { quad, to_texels, bounds, serial, page_and_companion, next_level_and_page, size }
        TrackClock { now, first_step, step_count }
        TrackStep { scale, offset, start, serial }
        Uniforms { clip_from_quad, layer }
    }
}

#[test]
fn every_wgsl_struct_has_the_layout_of_its_rust_twin() {
    use naga::common::wgsl::TypeContext;
    let rust = rust_structs();
    let mut seen = BTreeSet::new();
    for module in all_modules() {
        for (_, ty) in module.types.iter() {
            let TypeInner::Struct { members, span } = &ty.inner else { continue };
            // Varyings, a material's input, a decoded sprite and a path's coverage never reach the CPU.
            if members.iter().any(|member| member.binding.is_some())
                || matches!(ty.name.as_deref(), Some("Fragment" | "Sprite" | "kineograph_Coverage"))
            {
                continue;
            }
            let name = ty.name.as_deref().unwrap().trim_start_matches("kineograph_");
            let (&name, (size, fields)) = rust.get_key_value(name).unwrap_or_else(|| panic!("{name} has no twin"));
            let field = |member: &naga::StructMember| {
                (member.name.clone().unwrap(), member.offset as usize, module.to_ctx().type_to_string(member.ty))
            };
            assert_eq!(&members.iter().map(field).collect::<Vec<_>>(), fields, "{name}");
            // A table's stride is whole entries of 16 bytes.
            assert!([*span, span.next_multiple_of(16)].contains(&(*size as u32)), "{name} is {size} bytes, not {span}");
            seen.insert(name);
        }
    }
    assert_eq!(seen, rust.into_keys().collect());
}

#[test]
fn every_wgsl_constant_has_the_value_of_its_rust_twin() {
    let rust = [
        ("ADDITIVE", record::ADDITIVE),
        ("SERIAL_MASK", SERIAL_MASK),
        ("STYLE_SHIFT", record::STYLE_SHIFT),
        ("COMPANION_SHIFT", COMPANION_SHIFT),
        ("PAGE_SHIFT", atlas::PAGE_SHIFT),
        ("kineograph_MAX_PAGES", atlas::MAX_PAGES),
        ("kineograph_PIECE_STEP", atlas::PIECE_STEP),
        ("kineograph_PIECES_PER_ROW", atlas::PIECES_PER_ROW),
        ("MIRRORED", record::MIRRORED),
        ("POSED", record::POSED),
        ("WATERTIGHT", record::WATERTIGHT),
        ("ANIMATED", ANIMATED),
        ("LAYOUT_UPRIGHT", Layout::Upright as u32),
        ("LAYOUT_FULL", Layout::Full as u32),
        ("LAYOUT_DETAILED", Layout::Detailed as u32),
        ("OFFSET_SHIFT", Address::OFFSET_SHIFT),
        ("CHUNK_UNITS", CHUNK_UNITS as u32),
        ("LISTED", LISTED),
        ("MATERIAL_SHIFT", MATERIAL_SHIFT),
        ("LIFETIME_SAMPLES", births::LIFETIME_SAMPLES as u32),
        ("PROPERTY_SHIFT", tween::PROPERTY_SHIFT),
        ("PROPERTY_OFFSET", Property::Offset as u32),
        ("PROPERTY_ANGLE", Property::Angle as u32),
        ("PROPERTY_SCALE", Property::Scale as u32),
        ("PROPERTY_COLOR", Property::Color as u32),
        ("PROPERTY_ALPHA", Property::Alpha as u32),
        ("REPETITION_SHIFT", tween::REPETITION_SHIFT),
        ("REPETITION_ONCE", Repetition::Once as u32),
        ("REPETITION_PING_PONG", Repetition::PingPong as u32),
        ("EASE_IN", ease::EASE_IN),
        ("EASE_OUT", ease::EASE_OUT),
        ("CURVE_QUAD", EaseCurve::Quad as u32),
        ("CURVE_CUBIC", EaseCurve::Cubic as u32),
        ("CURVE_QUART", EaseCurve::Quart as u32),
        ("CURVE_QUINT", EaseCurve::Quint as u32),
        ("CURVE_SINE", EaseCurve::Sine as u32),
        ("CURVE_EXPO", EaseCurve::Expo as u32),
        ("CURVE_CIRC", EaseCurve::Circ as u32),
        ("CURVE_BACK", EaseCurve::Back as u32),
        ("CURVE_ELASTIC", EaseCurve::Elastic as u32),
        ("CURVE_BOUNCE", EaseCurve::Bounce as u32),
        ("KIND_FRAME", Kind::Frame as u32),
        ("KIND_SOURCE_RECT", Kind::SourceRect as u32),
        ("KIND_WINDOW", Kind::Window as u32),
        ("KIND_REPEATED", Kind::Repeated as u32),
        ("KIND_ROUNDED_BOX", Kind::RoundedBox as u32),
        ("KIND_TRIANGLE", Kind::Triangle as u32),
        ("kineograph_KIND_PATH_CELL", Kind::PathCell as u32),
        ("kineograph_KIND_PATH_SEGMENT", Kind::PathSegment as u32),
        ("kineograph_JOIN_MITER", PointKind::Miter as u32),
        ("kineograph_JOIN_ROUND", PointKind::RoundJoin as u32),
        ("kineograph_JOIN_BEVEL", PointKind::Bevel as u32),
        ("kineograph_CAP_BUTT", PointKind::Butt as u32),
        ("kineograph_CAP_ROUND", PointKind::RoundCap as u32),
        ("kineograph_CAP_SQUARE", PointKind::Square as u32),
        ("kineograph_LAST_POINT", LAST_POINT),
        ("TABLE_WIDTH", table::WIDTH as u32),
    ];
    let mut wgsl = BTreeMap::new();
    for module in all_modules() {
        for (_, constant) in module.constants.iter() {
            match module.global_expressions[constant.init] {
                Expression::Literal(Literal::U32(value)) => {
                    wgsl.insert(constant.name.clone().unwrap(), value);
                }
                _ => assert_eq!(constant.name.as_deref(), Some("TWO_TO_32")),
            }
        }
    }
    assert_eq!(wgsl, rust.map(|(name, value)| (name.to_owned(), value)).into());
}
