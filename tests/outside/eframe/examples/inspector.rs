//! Opens the inspector on the fox.

use outside_eframe::Inspector;

const FOX: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../assets/fox");

fn main() -> eframe::Result {
    eframe::run_native(
        "Animation inspector",
        eframe::NativeOptions::default(),
        Box::new(|cc| {
            let format = cc.wgpu_render_state.as_ref().ok_or("eframe is not drawing with wgpu")?.target_format;
            Ok(Box::new(Inspector::new(kineograph::open(FOX)?.with_mipmaps(), format)?))
        }),
    )
}
