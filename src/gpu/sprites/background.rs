//! Compiles one pipeline on another thread, so that frames go on meanwhile.

use std::thread::JoinHandle;

use super::layouts::Layouts;
use super::material::Material;
use super::pipelines::{PipelineKey, Pipelines};

pub(super) struct BackgroundCompile {
    pub key: PipelineKey,
    /// `None` once it has been joined.
    thread: Option<JoinHandle<Pipelines>>,
}

impl BackgroundCompile {
    /// `None` where no thread can compile: in a page, and on GL, whose one context would hold up the frames.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn start(
        device: &wgpu::Device,
        layouts: &Layouts,
        pipelines: &Pipelines,
        key: PipelineKey,
        material: Option<&Material>,
    ) -> Option<Self> {
        if device.adapter_info().backend == wgpu::Backend::Gl {
            return None;
        }
        let device = device.clone();
        let layouts = layouts.clone();
        let material = material.cloned();
        let mut pipelines = pipelines.clone();
        let compile = move || {
            // If it fails, the main thread tries again, and reports the cause.
            let _ = pipelines.get(&device, &layouts, key, material.as_ref());
            pipelines
        };
        let thread = std::thread::Builder::new().name("kineograph compiler".to_owned()).spawn(compile).ok()?;
        Some(Self { key, thread: Some(thread) })
    }

    #[cfg(target_arch = "wasm32")]
    pub fn start(_: &wgpu::Device, _: &Layouts, _: &Pipelines, _: PipelineKey, _: Option<&Material>) -> Option<Self> {
        None
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the thread, and returns its copy of the pipelines.
    pub fn join(&mut self) -> Option<Pipelines> {
        self.thread.take()?.join().ok()
    }
}

impl Drop for BackgroundCompile {
    /// The thread holds the device, and Direct3D 12 creates no new one until a lost one is released.
    fn drop(&mut self) {
        self.join();
    }
}
