//! Offers a screenshot as a download. The browser encodes it, off the page's thread.

use std::path::PathBuf;

use image::RgbaImage;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{Clamped, JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, CanvasRenderingContext2d, HtmlAnchorElement, HtmlCanvasElement, ImageData, Url};

use crate::error::{Error, Result};
use crate::web::describe;

/// The browser reads the image some time after the click, and says nothing when it has.
const KEEP_MILLISECONDS: i32 = 60_000;

pub(super) fn save(path: PathBuf, image: &RgbaImage, complete: impl FnOnce(Result<PathBuf>) + 'static) {
    let pixels = ImageData::new_with_u8_clamped_array(Clamped(image.as_raw()), image.width());
    let canvas = pixels.and_then(|pixels| canvas_of(&pixels));
    wasm_bindgen_futures::spawn_local(async move {
        let name = PathBuf::from(path.file_name().unwrap_or_default());
        let outcome = async { download(&canvas?, &name.to_string_lossy()).await }.await;
        complete(outcome.map(|()| name).map_err(|cause| Error::file(path, describe(&cause))));
    });
}

fn element<T: JsCast>(tag: &str) -> Result<T, JsValue> {
    let document = web_sys::window().and_then(|window| window.document()).ok_or("this is not a page")?;
    Ok(document.create_element(tag)?.unchecked_into())
}

fn canvas_of(pixels: &ImageData) -> Result<HtmlCanvasElement, JsValue> {
    let canvas: HtmlCanvasElement = element("canvas")?;
    canvas.set_width(pixels.width());
    canvas.set_height(pixels.height());
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or("there is no 2D canvas")?.unchecked_into();
    context.put_image_data(pixels, 0.0, 0.0)?;
    Ok(canvas)
}

async fn download(canvas: &HtmlCanvasElement, name: &str) -> Result<(), JsValue> {
    let encoded = js_sys::Promise::new(&mut |resolve, reject| {
        if let Err(cause) = canvas.to_blob(&resolve) {
            let _ = reject.call1(&JsValue::NULL, &cause);
        }
    });
    let blob: Blob = JsFuture::from(encoded).await?.dyn_into().map_err(|_| "the browser could not encode it")?;
    let url = Url::create_object_url_with_blob(&blob)?;
    let link: HtmlAnchorElement = element("a")?;
    link.set_href(&url);
    link.set_download(name);
    link.click();
    let revoke = Closure::once_into_js(move || _ = Url::revoke_object_url(&url));
    let window = web_sys::window().ok_or("this is not a page")?;
    window.set_timeout_with_callback_and_timeout_and_arguments_0(revoke.unchecked_ref(), KEEP_MILLISECONDS)?;
    Ok(())
}
