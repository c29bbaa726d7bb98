//! Particles as the GPU reads them. A particle's birth fixes its whole life, so nothing else is uploaded.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

/// A particle. Twin: `Particle` in `shaders/sprite/particles.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Particle {
    /// The position and velocity are those at spawn time, unless the CPU moves the particle step by step.
    pub position: Vec2,
    pub velocity: Vec2,
    /// The emitter's clock when it spawned, in microseconds, which wrap.
    pub spawned_at: u32,
    /// 1 divided by its lifetime in microseconds.
    pub inverse_lifetime: f32,
    /// In turns per microsecond.
    pub spin: f32,
    /// Its first angle in 65,536ths of a turn, and the index of its first frame.
    pub angle_and_frame: [u16; 2],
}

/// What all of an emitter's particles share at one moment. Twin: `ParticleUniforms` in `shaders/sprite/particles.wgsl`,
/// which explains the fields.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ParticleUniforms {
    pub gravity: Vec2,
    pub phase_rate: UVec2,
    pub drag: f32,
    pub now: u32,
    pub clip_ends: u32,
    pub first_step: u32,
    pub step_count: u32,
    pub unused: u32,
    pub padding: UVec2,
}

/// The number of samples of scale and colour over a lifetime.
pub(crate) const LIFETIME_SAMPLES: usize = 1024;

/// A ring buffer of births. Each has a number, which counts up for ever, and whose low bits are its slot.
///
/// An emitter adds to it while batches still refer to older births. Atomics allow that without a lock.
#[derive(Debug)]
pub(crate) struct BirthRing {
    slots: Box<[[AtomicU32; 8]]>,
    /// For each batch that uses this ring, its oldest particle. Those and newer ones must not be overwritten.
    pins: Mutex<Vec<u64>>,
}

impl BirthRing {
    /// Room for at least `capacity` births.
    pub fn new(capacity: usize) -> Self {
        Self { slots: (0..capacity.next_power_of_two()).map(|_| Default::default()).collect(), pins: Mutex::default() }
    }

    /// A power of two.
    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn slot(&self, number: u64) -> usize {
        number as usize & (self.slots.len() - 1)
    }

    #[inline]
    pub fn get(&self, number: u64) -> Particle {
        bytemuck::cast(self.slots[self.slot(number)].each_ref().map(|word| word.load(Ordering::Relaxed)))
    }

    #[inline]
    pub fn set(&self, number: u64, birth: Particle) {
        for (word, value) in self.slots[self.slot(number)].iter().zip(bytemuck::cast::<_, [u32; 8]>(birth)) {
            word.store(value, Ordering::Relaxed);
        }
    }

    /// The oldest birth that a batch refers to.
    pub fn oldest_pinned(&self) -> Option<u64> {
        self.pins().iter().copied().min()
    }

    fn pins(&self) -> MutexGuard<'_, Vec<u64>> {
        self.pins.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A range of births, which stay in their ring for as long as this exists.
#[derive(Debug)]
pub(crate) struct PinnedBirths {
    ring: Arc<BirthRing>,
    numbers: Range<u64>,
}

impl PinnedBirths {
    pub fn new(ring: &Arc<BirthRing>, numbers: Range<u64>) -> Self {
        ring.pins().push(numbers.start);
        Self { ring: Arc::clone(ring), numbers }
    }

    pub fn ring(&self) -> &BirthRing {
        &self.ring
    }

    pub fn numbers(&self) -> Range<u64> {
        self.numbers.clone()
    }

    /// Identifies the ring without keeping its births alive.
    pub fn identity(&self) -> Weak<BirthRing> {
        Arc::downgrade(&self.ring)
    }
}

impl Clone for PinnedBirths {
    fn clone(&self) -> Self {
        Self::new(&self.ring, self.numbers())
    }
}

impl Drop for PinnedBirths {
    fn drop(&mut self) {
        let mut pins = self.ring.pins();
        if let Some(index) = pins.iter().position(|&pin| pin == self.numbers.start) {
            pins.swap_remove(index);
        }
    }
}

/// An emitter as it was when it was drawn.
#[derive(Clone, Debug)]
pub(crate) struct ParticleDraw {
    /// Starts at the oldest live particle. The shader skips the dead particles in the range.
    pub births: PinnedBirths,
    pub alive: usize,
    /// The table that `particles.wgsl` describes. It is the same for all draws of one ring buffer.
    pub appearance: Arc<[[u32; 4]]>,
    pub uniforms: ParticleUniforms,
    pub mipmaps: bool,
}
