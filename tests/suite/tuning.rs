//! `KINEOGRAPH_TUNING`, and the drawing tests on the path that it does not choose.

use std::process::Command;

const VARIABLE: &str = "KINEOGRAPH_TUNING";

/// The modules whose tests look at pixels.
const DRAWING_TESTS: [&str; 24] = [
    "batches",
    "blending",
    "cameras",
    "custom_passes",
    "dragonbones",
    "effects",
    "embedded_scenes",
    "embedding",
    "filters",
    "fonts",
    "layers",
    "maps",
    "materials",
    "meshes",
    "particles",
    "particles_in_shader",
    "precompiling",
    "puppets",
    "shapes",
    "snapshots",
    "sprites",
    "styles",
    "text",
    "tweens",
];

/// A software adapter takes its own path unless told otherwise, so this runs those tests again on the one for GPUs.
#[test]
fn the_drawing_tests_pass_on_the_other_path_too() {
    let other = if std::env::var(VARIABLE).is_ok_and(|value| value == "card") { "software" } else { "card" };
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.args(DRAWING_TESTS.map(|module| format!("{module}::"))).env(VARIABLE, other).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "with {VARIABLE}={other}:\n{report}");
    for module in DRAWING_TESTS.into_iter().filter(|module| cfg!(feature = "cli") || *module != "snapshots") {
        assert!(report.contains(&format!("test {module}::")), "{module} has no tests");
    }
}

#[test]
#[cfg(feature = "cli")]
fn the_variable_chooses_the_path_and_a_wrong_value_is_named() {
    use crate::program::{assert_fails, kineograph, succeed};
    let bench = |value| {
        let mut command = kineograph("bench crowd --sprites 100 --frames 2 --json --software");
        command.env(VARIABLE, value);
        command
    };
    // A GPU gets upright records of 16 bytes; culled ones take 32.
    let is_cpu = crate::support::gpu().adapter.get_info().device_type == kineograph::wgpu::DeviceType::Cpu;
    let by_default = if is_cpu { 3200 } else { 1600 };
    for (value, bytes) in [("card", 1600), (" Card", 1600), ("software", 3200), ("", by_default)] {
        let report: serde_json::Value = serde_json::from_slice(&succeed(&mut bench(value)).stdout).unwrap();
        assert_eq!(report["uploaded_bytes"], bytes, "{value:?}");
    }
    assert_fails(&mut bench("gpu"), 1, &[VARIABLE, "\"gpu\"", "card or software"]);
}
