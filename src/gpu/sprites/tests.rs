//! Checks each struct and constant that the CPU shares with the shaders against its WGSL twin, through naga.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::offset_of;

use glam::{UVec2, Vec2, Vec4};
use wgpu::naga::{self, Expression, Literal, TypeInner};

use super::layouts::Layouts;
use super::material::Material;
use super::pipelines::{PipelineKey, Pipelines, Records};
use super::shaders::{self, RecordSource};
use super::table::{self, StorageKind};
use super::view_buffers::ViewUniforms;
use crate::atlas::Region;
use crate::draw::ShaderTier;
use crate::draw::record::{self, Affine, CompactRecord, Detail, Kind, Record, RoundedBox, SourceRect, Triangle};
use crate::draw::retained::tracks::{TrackClock, TrackStep};
use crate::geom::{Blend, Color};
use crate::gpu::flipbook::{self, Uniforms};
use crate::gpu::software::record::{CulledKind, CulledRecord, KIND_SHIFT};
use crate::gpu::{Gpu, PassFormat, software};
use crate::id::{MaterialId, SERIAL_MASK, next_serial};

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

fn modules() -> Vec<naga::Module> {
    let sources =
        [RecordSource::Batch(StorageKind::Buffer), RecordSource::Batch(StorageKind::Texture), RecordSource::Retained];
    let vertex_modules =
        sources.into_iter().flat_map(|records| [shaders::basic(records), shaders::detailed_vertex(records)]);
    let all = vertex_modules.chain([software::wgsl(), flipbook::SHADER.to_owned()]);
    all.map(|wgsl| compile(&wgsl)).collect()
}

/// wgpu's own error does not say what is wrong with a shader, or where.
fn compile(wgsl: &str) -> naga::Module {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let mut validator = naga::valid::Validator::new(Default::default(), Default::default());
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    module
}

#[test]
fn every_wgsl_struct_has_the_layout_of_its_rust_twin() {
    use naga::common::wgsl::TypeContext;
    let (rust, mut seen) = (rust_structs(), BTreeSet::new());
    for module in modules() {
        for (_, ty) in module.types.iter() {
            let TypeInner::Struct { members, span } = &ty.inner else { continue };
            // Varyings never reach the CPU.
            if members.iter().any(|member| member.binding.is_some()) {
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
    for module in modules() {
        for (_, constant) in module.constants.iter() {
            let Expression::Literal(Literal::U32(value)) = module.global_expressions[constant.init] else {
                panic!("{constant:?}")
            };
            wgsl.insert(constant.name.clone().unwrap(), value);
        }
    }
    assert_eq!(wgsl, rust.map(|(name, value)| (name.to_owned(), value)).into());
}

#[test]
fn the_names_that_share_a_module_with_a_material_have_the_prefix() {
    let module = compile(&shaders::detailed_fragment(None));
    let names = (module.types.iter().map(|(_, ty)| ty.name.clone()))
        .chain(module.constants.iter().map(|(_, constant)| constant.name.clone()))
        .chain(module.overrides.iter().map(|(_, constant)| constant.name.clone()))
        .chain(module.global_variables.iter().map(|(_, variable)| variable.name.clone()))
        .chain(module.functions.iter().map(|(_, function)| function.name.clone()))
        .chain(module.entry_points.iter().map(|entry| Some(entry.name.clone())));
    let unprefixed: BTreeSet<String> = names.flatten().filter(|name| !name.starts_with("kineograph_")).collect();
    assert_eq!(Vec::from_iter(unprefixed), ["Fragment", "frame_color", "shade"]);
}

#[test]
fn every_pipeline_can_be_built_before_there_is_anything_to_draw() {
    use ShaderTier::{Basic, Detailed, Mipmapped};
    let gpu = Gpu::new(true).unwrap();
    let wgsl = "fn shade(fragment: Fragment) -> vec4f { return fragment.color.bgra; }";
    let (id, material) = (MaterialId(next_serial().unwrap()), Material::compile("swap", wgsl).unwrap());
    let mut keys = Vec::new();
    let mut add = |records, blend, shaders: &[ShaderTier], material| {
        let format = PassFormat::OFFSCREEN;
        keys.extend(shaders.iter().map(|&shader| PipelineKey { format, records, shader, blend, material }));
    };
    add(Records::Compact, Blend::Alpha, &[Basic, Detailed], None);
    add(Records::Retained, Blend::Alpha, &[Basic, Detailed, Mipmapped], None);
    for blend in [Blend::Alpha, Blend::Multiply, Blend::Screen, Blend::Opaque] {
        add(Records::Whole, blend, &[Basic, Detailed, Mipmapped][usize::from(blend == Blend::Opaque)..], None);
        add(Records::Whole, blend, &[Detailed, Mipmapped], Some(id));
    }
    for storage in [StorageKind::Buffer, StorageKind::Texture] {
        let (layouts, mut pipelines) = (Layouts::new(&gpu.device, storage).unwrap(), Pipelines::default());
        for &key in &keys {
            let built = pipelines.get(&gpu.device, &layouts, key, key.material.map(|_| &material));
            assert!(built.is_ok(), "{key:?}: {built:?}");
        }
    }
}
