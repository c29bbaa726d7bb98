//! Music as it plays. kira decodes it on a thread; a web page has no threads, so there it is decoded as it is mixed.

#[cfg(any(target_arch = "wasm32", test))]
mod inline;
#[cfg(not(target_arch = "wasm32"))]
mod threaded;

#[cfg(target_arch = "wasm32")]
pub(super) use inline::{Stream, StreamHandle};
#[cfg(not(target_arch = "wasm32"))]
pub(super) use threaded::{Stream, StreamHandle};
