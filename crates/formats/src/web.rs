//! Files in a browser. This module exists only for the target `wasm32-unknown-unknown`.
//!
//! A web page has no disk. [`open`](crate::open), `Sound::open` and `Music::open` read the files that were put here, by
//! `Options::preload` or by these functions.

use std::path::Path;

use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

use crate::error::{Cause, Error, ErrorKind, Result};
use crate::fs::memory;

/// Downloads a file, from a path that is relative to the page, and adds it under that path. The request is sent at
/// once, so files download together if you call this for each before you await any.
///
/// # Errors
/// If the server cannot be reached, or does not have the file.
pub fn fetch(path: &str) -> impl Future<Output = Result<()>> + use<> {
    let path = path.to_owned();
    // A file's name may hold characters that mean something else in a URL, such as `#`.
    let segments: Vec<String> = path.split('/').map(|segment| js_sys::encode_uri_component(segment).into()).collect();
    let request = web_sys::window().map(|window| JsFuture::from(window.fetch_with_str(&segments.join("/"))));
    async move {
        let refuse = |kind, reason| Error::in_file(&path, Cause::new(kind, format!("cannot fetch it: {reason}")));
        let failed = |error| refuse(ErrorKind::Other, describe(&error));
        let request = request.ok_or_else(|| refuse(ErrorKind::Unsupported, "this is not a page".to_owned()))?;
        let response: Response = request.await.map_err(failed)?.unchecked_into();
        if !response.ok() {
            let kind = if response.status() == 404 { ErrorKind::NotFound } else { ErrorKind::Other };
            return Err(refuse(kind, format!("the server answered {}", response.status())));
        }
        let body = JsFuture::from(response.array_buffer().map_err(failed)?).await.map_err(failed)?;
        add_file(&path, &js_sys::Uint8Array::new(&body).to_vec());
        Ok(())
    }
}

/// Adds a file, such as one that the user dropped on the page. It replaces any that has this path.
pub fn add_file(path: impl AsRef<Path>, bytes: &[u8]) {
    memory::add(path.as_ref(), bytes.into());
}

/// Frees a file, or all the files in a folder. Sheets and sounds that were read from them are not affected.
pub fn remove_files(path: impl AsRef<Path>) {
    memory::remove(path.as_ref());
}

/// The message of a JavaScript exception.
#[doc(hidden)]
pub fn describe(exception: &JsValue) -> String {
    exception.dyn_ref::<js_sys::Error>().map_or_else(|| format!("{exception:?}"), |error| error.message().into())
}
