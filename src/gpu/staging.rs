//! Staging memory: mapped buffers that uploads are written to, and that are used again once the device has read them.
//!
//! `Queue::write_buffer` and `write_texture` create a buffer for every call. wgpu's `StagingBelt` reuses its buffers,
//! but it never frees one, and it panics on a lost device.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

use super::resources;

/// A chunk holds a row of the widest texture at least. A larger upload is spread over several chunks.
const MIN_CHUNK_BYTES: u64 = 64 << 10;
const MAX_CHUNK_BYTES: u64 = 4 << 20;
/// Direct3D 12 copies to a texture only from offsets that are multiples of this.
const ALIGNMENT: u64 = 512;
/// A chunk that has not been used for this long is freed.
const IDLE_TIME: Duration = Duration::from_secs(5);
/// A submission keeps more than this only if such large ones recur, since a scene may rest after it has loaded.
const USUAL_BYTES: u64 = 32 << 20;

struct Chunk {
    buffer: wgpu::Buffer,
    /// Set when the device has finished with the buffer, and it is mapped again.
    is_mapped: Arc<AtomicBool>,
    last_used: Instant,
}

/// Room in a chunk, to fill and then to copy from.
pub(super) struct Room<'a> {
    pub bytes: wgpu::BufferViewMut,
    pub buffer: &'a wgpu::Buffer,
    pub offset: u64,
    pub encoder: &'a mut wgpu::CommandEncoder,
}

#[derive(Default)]
pub(crate) struct Staging {
    /// The chunks that the next submission reads. Only the last has room left.
    filled: Vec<Chunk>,
    /// The bytes of the last of those that are taken.
    taken: u64,
    /// Chunks that are free, or that will be when the device has read them.
    submitted: Vec<Chunk>,
    /// The copies for the next submission.
    encoder: Option<wgpu::CommandEncoder>,
    last_large_submission: Option<Instant>,
}

impl Staging {
    /// Room for as many as fit of `count` items, and at least one. It is `None` if the device has no memory to give.
    pub(super) fn reserve(&mut self, device: &wgpu::Device, item_bytes: u64, count: u64) -> Option<Room<'_>> {
        if self.filled.last().is_none_or(|chunk| chunk.buffer.size() - self.taken < item_bytes) {
            let chunk = self.find_chunk(device, item_bytes, item_bytes * count)?;
            self.filled.push(chunk);
            self.taken = 0;
        }
        let buffer = &self.filled.last()?.buffer;
        let offset = self.taken;
        let end = offset + item_bytes * count.min((buffer.size() - offset) / item_bytes);
        let bytes = buffer.get_mapped_range_mut(offset..end).ok()?;
        self.taken = end.next_multiple_of(ALIGNMENT);
        let encoder = self.encoder.get_or_insert_with(|| device.create_command_encoder(&Default::default()));
        Some(Room { bytes, buffer, offset, encoder })
    }

    /// The free chunk that is nearest in size to what is `wanted`, or else a new one.
    fn find_chunk(&mut self, device: &wgpu::Device, least: u64, wanted: u64) -> Option<Chunk> {
        // Chunks double in size within a submission, so that many small uploads need few of them.
        let size = wanted.max(self.filled_bytes()).next_power_of_two().clamp(MIN_CHUNK_BYTES, MAX_CHUNK_BYTES);
        let is_free = |chunk: &Chunk| chunk.is_mapped.load(Ordering::Acquire) && chunk.buffer.size() >= least;
        let free = self.submitted.iter().enumerate().filter(|(_, chunk)| is_free(chunk));
        let nearest = free.min_by_key(|(_, chunk)| chunk.buffer.size().ilog2().abs_diff(size.ilog2()));
        if let Some((index, _)) = nearest {
            return Some(self.submitted.swap_remove(index));
        }
        let descriptor = wgpu::BufferDescriptor {
            label: Some("staging"),
            size: size.max(least.next_power_of_two()),
            usage: wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: true,
        };
        let buffer = resources::checked(device, "staging memory", || device.create_buffer(&descriptor)).ok()?;
        Some(Chunk { buffer, is_mapped: Arc::default(), last_used: Instant::now() })
    }

    /// The size of the chunks that wait to be submitted.
    pub(super) fn filled_bytes(&self) -> u64 {
        self.filled.iter().map(|chunk| chunk.buffer.size()).sum()
    }

    /// Submits the copies, if there are any.
    pub(super) fn submit(&mut self, queue: &wgpu::Queue) {
        if self.filled.is_empty() && self.submitted.is_empty() {
            return;
        }
        let now = Instant::now();
        self.submitted.retain(|chunk| now - chunk.last_used < IDLE_TIME);
        let Some(encoder) = self.encoder.take() else { return };
        for chunk in &self.filled {
            chunk.buffer.unmap();
        }
        queue.submit([encoder.finish()]);

        if self.filled_bytes() > USUAL_BYTES {
            let previous = self.last_large_submission.replace(now);
            if previous.is_none_or(|time| now - time >= IDLE_TIME) {
                self.filled.truncate((USUAL_BYTES / MAX_CHUNK_BYTES) as usize);
            }
        }
        for mut chunk in self.filled.drain(..) {
            chunk.last_used = now;
            chunk.is_mapped.store(false, Ordering::Release);
            let is_mapped = Arc::clone(&chunk.is_mapped);
            let on_mapped = move |outcome: Result<(), _>| is_mapped.store(outcome.is_ok(), Ordering::Release);
            chunk.buffer.map_async(wgpu::MapMode::Write, .., on_mapped);
            self.submitted.push(chunk);
        }
    }
}
