//! Screenshots, which arrive some frames after they are asked for, so that no frame waits for one.

mod capture;
#[cfg_attr(target_arch = "wasm32", path = "download.rs")]
mod save;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use capture::Screenshots;
use image::RgbaImage;

use super::Context;
use crate::error::{Error, Result, notice};

/// A screenshot that is on its way: an image, or the path that it was saved under. Dropping it does not stop the saving.
#[derive(Debug)]
pub struct Screenshot<T = RgbaImage>(Arc<Mutex<Option<Result<T>>>>);

impl<T> Screenshot<T> {
    /// The result, once: in the first call after it is ready. It never blocks.
    pub fn poll(&self) -> Option<Result<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// A screenshot, and the function that completes it.
    fn pending() -> (Self, impl FnOnce(Result<T>)) {
        let slot = Arc::new(Mutex::new(None));
        let complete = {
            let slot = Arc::clone(&slot);
            move |result| *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(result)
        };
        (Self(slot), complete)
    }
}

impl Context {
    /// Asks for the next frame as an image, in physical pixels and with straight alpha. It is ready some frames later.
    #[must_use]
    #[doc(alias = "capture", alias = "readback")]
    pub fn screenshot(&mut self) -> Screenshot {
        let (screenshot, complete) = Screenshot::pending();
        self.screenshots.request(Box::new(complete));
        screenshot
    }

    /// Saves the next frame as a PNG, on another thread. A page offers it as a download.
    ///
    /// It replaces no file: if `shot.png` exists, it saves `shot-2.png`, and so on. Missing folders are created. A failure
    /// is [logged](crate::error), so the result may be dropped. A run that ends waits for the file.
    pub fn save_screenshot(&mut self, path: impl AsRef<Path>) -> Screenshot<PathBuf> {
        let (screenshot, complete) = Screenshot::pending();
        let complete = move |result: Result<PathBuf>| {
            complete(result.inspect_err(|cause| notice(format_args!("a screenshot was not saved: {cause}"))));
        };
        let path = path.as_ref().to_owned();
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            complete(Err(Error::invalid("its name must end in .png").with_path(path)));
            return screenshot;
        }
        self.screenshots.request(Box::new(move |image| match image {
            Ok(image) => save::save(path, &image, complete),
            Err(cause) => complete(Err(cause.with_path(path))),
        }));
        screenshot
    }
}
