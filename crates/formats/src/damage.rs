//! Decodes frames on any thread, and turns those that are corrupt into warnings.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use super::warnings::Warnings;
use crate::error::{Cause, Error, Result, Warning};
use crate::sheet::{FrameImage, Trimmed};

#[derive(Default)]
pub(crate) struct DamageLog {
    /// Each error and what became of its frame. They are keyed by frame, so that the warnings do not depend on the
    /// threads' timing.
    faults: Mutex<BTreeMap<usize, (Error, &'static str)>>,
    has_decoded_any: AtomicBool,
}

impl DamageLog {
    /// The pixels of the frame at `index`, or `None` if it is corrupt.
    pub fn decode<'a>(&self, index: usize, image: &'a (impl FrameImage + ?Sized)) -> Result<Option<Trimmed<'a>>> {
        let (trimmed, fault) = match image.trimmed() {
            Ok(mut trimmed) => {
                self.has_decoded_any.store(true, Ordering::Relaxed);
                let error = trimmed.damage.take().map(|damage| Error::in_file(image.path(), Cause::corrupt(damage)));
                (Some(trimmed), error.map(|error| (error, "the rest is shown")))
            }
            Err(error) if error.kind().is_forgivable() => (None, Some((error, "the frame is left transparent"))),
            Err(error) => return Err(error),
        };
        if let Some(fault) = fault {
            self.faults.lock().unwrap_or_else(PoisonError::into_inner).insert(index, fault);
        }
        Ok(trimmed)
    }

    /// The warnings, or the first frame's error if none could be decoded.
    pub fn finish(self) -> Result<Vec<Warning>> {
        let mut warnings = Warnings::default();
        for (error, outcome) in self.faults.into_inner().unwrap_or_else(PoisonError::into_inner).into_values() {
            warnings.lose(error, outcome);
        }
        let has_decoded_any = self.has_decoded_any.into_inner();
        match warnings.first_loss() {
            Some(error) if !has_decoded_any => Err(error),
            _ => Ok(warnings.take()),
        }
    }
}
