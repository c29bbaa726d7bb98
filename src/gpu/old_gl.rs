//! Desktop GL before 4.3, where wgpu counts on extensions that the GLSL it writes cannot use.

use crate::error::Result;
use crate::gpu::error::gpu_error;

/// Refuses an adapter or a device on which wgpu would leave every binding at slot 0, and so draw a wrong picture.
///
/// wgpu takes compute shaders as a sign that the GLSL names its bindings, but names them only from 4.2 on. NVIDIA's
/// driver on Linux is such a case: wgpu asks it for 3.3, and gets that version with all the later extensions.
pub(super) fn check(info: &wgpu::AdapterInfo, limits: &wgpu::Limits) -> Result<()> {
    let has_compute = limits.max_compute_workgroups_per_dimension > 0;
    if !has_compute || !is_before(info, [4, 2]) {
        return Ok(());
    }
    Err(gpu_error(format!(
        "cannot use the adapter {}: wgpu draws wrongly on its GL {}; to use Vulkan, unset WGPU_BACKEND or install \
         the card's Vulkan driver and libvulkan1",
        info.name, info.driver_info
    )))
}

/// Whether storage buffers are at most an extension. wgpu then accepts their layout, and may refuse the shader.
pub(super) fn lacks_storage_buffers(device: &wgpu::Device) -> bool {
    is_before(&device.adapter_info(), [4, 3])
}

fn is_before(info: &wgpu::AdapterInfo, version: [u8; 2]) -> bool {
    // This keeps the code that depends on it out of a page's download.
    if cfg!(target_arch = "wasm32") {
        return false;
    }
    // `GL_VERSION` starts with the number on the desktop, and with a name in OpenGL ES and WebGL.
    match (info.backend, info.driver_info.as_bytes()) {
        (wgpu::Backend::Gl, [major @ b'0'..=b'9', b'.', minor @ b'0'..=b'9', ..]) => {
            [major - b'0', minor - b'0'] < version
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use wgpu::Backend::{Gl, Vulkan};

    use super::*;

    #[test]
    fn only_desktop_gl_has_a_version_to_compare() {
        for (backend, driver, expected) in [
            (Gl, "3.3.0 NVIDIA 580.178.04", true),
            (Gl, "4.1 (Core Profile) Mesa 22.3.6", true),
            (Gl, "4.2 (Core Profile) Mesa 22.3.6", false),
            (Gl, "4.6.0 NVIDIA 580.178.04", false),
            (Gl, "OpenGL ES 3.1 Mesa 22.3.6", false),
            (Gl, "WebGL 2.0", false),
            (Vulkan, "2.0.279", false),
        ] {
            let blank = wgpu::AdapterInfo::new(wgpu::DeviceType::Other, backend);
            let info = wgpu::AdapterInfo { driver_info: driver.into(), ..blank };
            assert_eq!(is_before(&info, [4, 2]), expected, "{driver}");
        }
    }
}
