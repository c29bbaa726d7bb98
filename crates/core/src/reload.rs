//! How clips, skeletons and maps follow a sheet that is replaced while they are in use.
//!
//! Nothing is pushed to them, so a sheet keeps no list of its users. Each has an [`Origin`], which it asks whether there
//! is a later edition. Frame ids are too small for that, so whatever draws them looks them up in [`Replacements`].
//!
//! An *edition* is one state of a sheet, between two replacements.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::id::FrameId;

/// One state of a sheet, between two replacements.
#[derive(Clone, Debug, Default)]
pub struct Edition {
    number: u64,
    latest: Arc<AtomicU64>,
}

impl Edition {
    #[inline]
    pub fn is_stale(&self) -> bool {
        self.number != self.latest.load(Ordering::Acquire)
    }

    /// The edition after the latest. It counts as stale until it is published.
    pub fn next(&self) -> Self {
        Self { number: self.latest.load(Ordering::Acquire) + 1, latest: Arc::clone(&self.latest) }
    }

    pub fn publish(&self) {
        self.latest.store(self.number, Ordering::Release);
    }
}

type Find<T> = dyn Fn() -> Option<T> + Send + Sync + RefUnwindSafe;

/// The sheet that a value came from, if any. It has no part in comparisons.
pub struct Origin<T>(Option<(Edition, Arc<Find<T>>)>);

impl<T> Origin<T> {
    /// `find` gives the value as the latest edition has it.
    pub fn new(edition: &Edition, find: impl Fn() -> Option<T> + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self(Some((edition.clone(), Arc::new(find))))
    }

    pub fn is_known(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn is_stale(&self) -> bool {
        self.0.as_ref().is_some_and(|(edition, _)| edition.is_stale())
    }

    /// The value in the latest edition, unless that lacks it.
    pub fn latest(&self) -> Option<T> {
        let (_, find) = self.0.as_ref()?;
        find()
    }

    /// Stops being stale until the next edition, which may have the value again.
    pub fn skip_edition(&mut self) {
        if let Some((edition, _)) = &mut self.0 {
            edition.number = edition.latest.load(Ordering::Acquire);
        }
    }
}

impl<T> Default for Origin<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Clone for Origin<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Origin<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> fmt::Debug for Origin<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Origin")
    }
}

/// A cached result that is filled in through a shared reference. A clone starts empty.
pub struct Memo<T>(Mutex<Option<T>>);

impl<T> Memo<T> {
    pub fn lock(&self) -> MutexGuard<'_, Option<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Clone for Memo<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> fmt::Debug for Memo<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Memo")
    }
}

/// The current ids of the frames whose older ids are wrong: in their size, pivot or mipmaps, or because they were
/// deleted. It is empty until such a frame is replaced, and cheap to clone and to compare.
#[derive(Clone, Debug, Default)]
pub struct Replacements(Option<Arc<[(u32, FrameId)]>>);

impl Replacements {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The id to draw in place of `frame`.
    #[inline(always)]
    pub fn current(&self, frame: FrameId) -> FrameId {
        if self.is_empty() { frame } else { self.find(frame.serial()).unwrap_or(frame) }
    }

    #[cold]
    #[inline(never)]
    fn find(&self, serial: u32) -> Option<FrameId> {
        let table = self.0.as_deref()?;
        table.binary_search_by_key(&serial, |(serial, _)| *serial).ok().map(|index| table[index].1)
    }

    /// Each serial number with its current id.
    pub fn entries(&self) -> &[(u32, FrameId)] {
        self.0.as_deref().unwrap_or_default()
    }

    /// Replaces the entries, which must be sorted. If they are the same, this stays equal to its clones.
    pub fn set(&mut self, entries: Vec<(u32, FrameId)>) {
        let is_same = |(old, new): (&(u32, FrameId), &(u32, FrameId))| old.0 == new.0 && old.1.is_identical(new.1);
        if entries.len() != self.entries().len() || !self.entries().iter().zip(&entries).all(is_same) {
            self.0 = (!entries.is_empty()).then(|| entries.into());
        }
    }
}

impl PartialEq for Replacements {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}
