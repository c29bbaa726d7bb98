//! The time that the device itself spends on a render pass, from timestamp queries.

use std::time::Duration;

use kineograph::error::ErrorKind;
use kineograph::{Error, Gpu, Result, bytemuck, wgpu};

/// One more than the number of frames in flight. Each slot has a pair of queries.
const SLOTS: usize = 3;
const PAIR_BYTES: u64 = 16;

pub struct DeviceTimer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    /// A pair of timestamps for each frame. It is read at the end, so that no frame waits for it.
    readback: wgpu::Buffer,
}

impl DeviceTimer {
    /// `None` if the device has no timestamps.
    pub fn new(gpu: &Gpu, frames: usize) -> Option<Self> {
        use wgpu::BufferUsages as Usage;
        let buffer = |size, usage| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        };
        let queries = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 * SLOTS as u32 };
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return None;
        }
        Some(Self {
            queries: gpu.device.create_query_set(&queries),
            resolved: buffer(PAIR_BYTES, Usage::QUERY_RESOLVE | Usage::COPY_SRC),
            readback: buffer(PAIR_BYTES * frames as u64, Usage::COPY_DST | Usage::MAP_READ),
        })
    }

    fn first_query(frame: usize) -> u32 {
        2 * (frame % SLOTS) as u32
    }

    pub fn writes(&self, frame: usize) -> wgpu::RenderPassTimestampWrites<'_> {
        wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(Self::first_query(frame)),
            end_of_pass_write_index: Some(Self::first_query(frame) + 1),
        }
    }

    /// Copies a finished frame's timestamps to the readback buffer.
    pub fn keep(&self, gpu: &Gpu, frame: usize) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let first = Self::first_query(frame);
        encoder.resolve_query_set(&self.queries, first..first + 2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readback, PAIR_BYTES * frame as u64, PAIR_BYTES);
        gpu.queue.submit([encoder.finish()]);
    }

    /// Each frame's time. It is zero if `keep` skipped the frame, or if the driver's timestamps are constant.
    pub fn read(self, gpu: &Gpu) -> Result<Vec<Duration>> {
        self.readback.map_async(wgpu::MapMode::Read, .., drop);
        gpu.wait()?;
        let bytes = (self.readback.get_mapped_range(..))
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
