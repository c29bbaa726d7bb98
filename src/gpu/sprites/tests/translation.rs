//! Translates every variant of every shader for Direct3D 12, Metal and GL ES, whichever of them this machine has.

use naga::back::pipeline_constants::process_overrides;
use naga::back::{PipelineConstants, glsl, hlsl, msl};
use naga::valid::{ModuleInfo, Validator};
use naga::{AddressSpace, EntryPoint, Module};

use super::modules::{all_modules, compile};

/// Calls `check` with each entry point of `module`, for each combination of its boolean constants.
fn for_each_variant(module: &Module, mut check: impl FnMut(&Module, &ModuleInfo, &EntryPoint)) {
    let info = Validator::new(Default::default(), Default::default()).validate(module).unwrap();
    for combination in 0..1_u32 << module.overrides.len() {
        let names = module.overrides.iter().map(|(_, constant)| constant.name.clone().unwrap());
        let constants: PipelineConstants =
            names.zip(0..).map(|(name, bit)| (name, f64::from(combination >> bit & 1))).collect();
        for entry in &module.entry_points {
            let (module, info) =
                process_overrides(module, &info, Some((entry.stage, &entry.name)), &constants).unwrap();
            check(&module, &info, entry);
        }
    }
}

fn to_hlsl(module: &Module, info: &ModuleInfo) -> String {
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &Default::default(), &Default::default()).write(module, info, None).unwrap();
    text
}

/// naga's HLSL loses an assignment to a struct's `mat2x2` member, since its `SetMat` helper takes the struct by value.
fn assigns_to_a_matrix_member(hlsl: &str) -> bool {
    hlsl.lines().any(|line| line.trim_start().starts_with("SetMat"))
}

#[test]
fn every_variant_translates_to_hlsl_without_the_assignment_that_naga_loses() {
    let faulty = compile(
        "struct Placement { axes: mat2x2f }
        @fragment fn fragment(@location(0) axis: vec2f) -> @location(0) vec4f {
            var placement = Placement();
            placement.axes = mat2x2f(axis, axis);
            return placement.axes[0].xyxy;
        }",
    );
    for_each_variant(&faulty, |module, info, _| assert!(assigns_to_a_matrix_member(&to_hlsl(module, info))));
    for module in all_modules() {
        for_each_variant(&module, |module, info, _| {
            let hlsl = to_hlsl(module, info);
            assert!(!assigns_to_a_matrix_member(&hlsl), "{hlsl}");
        });
    }
}

#[test]
fn every_variant_translates_to_msl() {
    let options = msl::Options { lang_version: (2, 1), ..Default::default() };
    for module in all_modules() {
        for_each_variant(&module, |module, info, entry| {
            let (_, translated) = msl::write_string(module, info, &options, &Default::default()).unwrap();
            assert!(matches!(translated.entry_point_names[..], [Ok(_)]), "{}", entry.name);
        });
    }
}

#[test]
fn every_variant_translates_to_the_glsl_of_webgl2_unless_it_reads_a_storage_buffer() {
    for module in all_modules() {
        let has_storage =
            module.global_variables.iter().any(|(_, variable)| matches!(variable.space, AddressSpace::Storage { .. }));
        let version = glsl::Version::Embedded { version: if has_storage { 310 } else { 300 }, is_webgl: !has_storage };
        let options = glsl::Options { version, ..Default::default() };
        for_each_variant(&module, |module, info, entry| {
            let stage =
                glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
            glsl::Writer::new(String::new(), module, info, &options, &stage, Default::default())
                .unwrap()
                .write()
                .unwrap();
        });
        // WebGL2 binds only uniforms whose size is a multiple of 16.
        for (_, uniform) in
            module.global_variables.iter().filter(|(_, variable)| variable.space == AddressSpace::Uniform)
        {
            assert_eq!(module.types[uniform.ty].inner.size(module.to_ctx()) % 16, 0, "{:?}", uniform.name);
        }
    }
}
