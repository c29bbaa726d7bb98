//! The time that the device itself spends on a render pass, from timestamp queries.

use std::time::Duration;

use kineograph::error::ErrorKind;
use kineograph::{Error, Gpu, Result, bytemuck, wgpu};

/// Only this many frames are timed, since a set of queries is limited.
const MAX_FRAMES: u32 = wgpu::QUERY_SET_MAX_QUERIES / 2;
const PAIR_BYTES: u64 = 16;

/// A pair of queries for each frame. They are read at the end, so that no frame waits for them.
pub struct DeviceTimer {
    queries: wgpu::QuerySet,
    frames: u32,
}

impl DeviceTimer {
    /// `None` if the device has no timestamps.
    pub fn new(gpu: &Gpu) -> Option<Self> {
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return None;
        }
        let queries = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 * MAX_FRAMES };
        Some(Self { queries: gpu.device.create_query_set(&queries), frames: 0 })
    }

    /// The queries for the next frame's render pass, if any are left.
    pub fn next_pair(&mut self) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        if self.frames == MAX_FRAMES {
            return None;
        }
        let first = 2 * self.frames;
        self.frames += 1;
        Some(wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    /// Each frame's time. It is zero if the driver's timestamps are constant.
    pub fn read(self, gpu: &Gpu) -> Result<Vec<Duration>> {
        use wgpu::BufferUsages as Usage;
        gpu.wait()?;
        let size = PAIR_BYTES * u64::from(self.frames);
        let buffer = |usage| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        };
        let resolved = buffer(Usage::QUERY_RESOLVE | Usage::COPY_SRC);
        let readback = buffer(Usage::COPY_DST | Usage::MAP_READ);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(&self.queries, 0..2 * self.frames, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readback, 0, size);
        gpu.queue.submit([encoder.finish()]);
        readback.map_async(wgpu::MapMode::Read, .., drop);
        gpu.wait()?;
        let bytes = (readback.get_mapped_range(..))
            .map_err(|cause| Error::new(ErrorKind::Gpu, format!("cannot read the timestamps: {cause}")))?;
        let elapsed = |pair: &[u8; PAIR_BYTES as usize]| {
            let [start, end]: [u64; 2] = bytemuck::cast(*pair);
            Duration::from_nanos(
                (end.saturating_sub(start) as f64 * f64::from(gpu.queue.get_timestamp_period())) as u64,
            )
        };
        Ok(bytes.as_chunks().0.iter().map(elapsed).collect())
    }
}
