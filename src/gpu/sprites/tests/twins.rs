//! Checks each struct and constant that the CPU shares with the shaders against its WGSL twin, through naga.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::offset_of;

use glam::{UVec2, Vec2, Vec4};
use wgpu::naga::{self, Expression, Literal, TypeInner};

use super::modules::all_modules;
use crate::atlas::Region;
use crate::draw::record::{self, Affine, CompactRecord, Detail, Kind, Record, RoundedBox, SourceRect, Triangle};
use crate::draw::retained::tracks::{TrackClock, TrackStep};
use crate::geom::Color;
use crate::gpu::flipbook::Uniforms;
use crate::gpu::software::record::{CulledKind, CulledRecord, KIND_SHIFT};
use crate::gpu::sprites::table;
use crate::gpu::sprites::view_buffers::ViewUniforms;
use crate::id::SERIAL_MASK;

/// A field's name, offset and WGSL type.
type Field = (String, usize, String);

trait WgslType {
    const NAME: &str;
}

macro_rules! wgsl_types {
    ($($rust:ty => $name:literal),+) => { $(impl WgslType for $rust { const NAME: &str = $name; })+ };
}

wgsl_types! {
    u32 => "u32", f32 => "f32", Color => "u32", [u16; 2] => "u32", Vec2 => "vec2<f32>", UVec2 => "vec2<u32>",
    Vec4 => "vec4<f32>", glam::Mat4 => "mat4x4<f32>", [Vec2; 3] => "array<vec2<f32>, 3>"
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
        Record { payload, header, color }
        CompactRecord { origin, scale, serial }
        Detail { payload, serial, flash }
        Affine { x_axis, y_axis, origin }
        Triangle { a, b, c }
        SourceRect { min, max }
        RoundedBox { size, corner_radius, stroke }
        ViewUniforms { camera_x_axis, camera_y_axis, camera_origin, clip_per_pixel, slot_mask, snap_to_pixels, pixel_art, padding }
        Region { quad, to_uv, bounds, serial, array_layer, next_level, size }
        TrackClock { now, first_step, step_count }
        TrackStep { scale, offset, start, serial }
        CulledRecord { scale, payload, origin, header, color }
        Uniforms { clip_from_quad, layer }
    }
}

#[test]
fn every_wgsl_struct_has_the_layout_of_its_rust_twin() {
    use naga::common::wgsl::TypeContext;
    let (rust, mut seen) = (rust_structs(), BTreeSet::new());
    for module in all_modules() {
        for (_, ty) in module.types.iter() {
            let TypeInner::Struct { members, span } = &ty.inner else { continue };
            // Varyings, and a material's input, never reach the CPU.
            if members.iter().any(|member| member.binding.is_some()) || ty.name.as_deref() == Some("Fragment") {
                continue;
            }
            let name = ty.name.as_deref().unwrap();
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
        ("INDEX_BITS", record::INDEX_BITS),
        ("KIND_FRAME", Kind::Frame as u32),
        ("KIND_ANIMATED", Kind::Animated as u32),
        ("KIND_FLASHED", Kind::Flashed as u32),
        ("KIND_SOURCE_RECT", Kind::SourceRect as u32),
        ("KIND_ROUNDED_BOX", Kind::RoundedBox as u32),
        ("KIND_TRIANGLE", Kind::Triangle as u32),
        ("TABLE_WIDTH", table::WIDTH as u32),
        ("CULLED_KIND_SHIFT", KIND_SHIFT),
        ("CULLED_TRANSFORMED", CulledKind::Transformed as u32),
        ("CULLED_CROPPED", CulledKind::Cropped as u32),
        ("CULLED_SPECK", CulledKind::Speck as u32),
    ];
    let mut wgsl = BTreeMap::new();
    for module in all_modules() {
        for (_, constant) in module.constants.iter() {
            let Expression::Literal(Literal::U32(value)) = module.global_expressions[constant.init] else {
                panic!("{constant:?}")
            };
            wgsl.insert(constant.name.clone().unwrap(), value);
        }
    }
    assert_eq!(wgsl, rust.map(|(name, value)| (name.to_owned(), value)).into());
}
