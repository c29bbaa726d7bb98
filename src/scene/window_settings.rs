//! What a scene asks of its window.

use std::sync::Arc;

use glam::UVec2;
use image::RgbaImage;

use crate::geom::Rect;

/// A scene has these as `cx.window_settings`, and may change them at any time. Where there is no window, they have
/// no effect. A setting that the system refuses is ignored, and [logged](crate::error) if the reason is known.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindowSettings {
    /// The icon in the title bar and the task bar. macOS, Wayland and a browser take theirs from elsewhere.
    pub icon: Option<Arc<RgbaImage>>,
    /// The pointer's look over the window.
    pub cursor: Cursor,
    /// The smallest size that the user can give the window, in logical pixels.
    pub min_size: Option<UVec2>,
    /// Whether the user can resize the window; `true` by default.
    pub resizable: bool,
    /// Where text is being typed, in logical pixels. This turns the user's input method (IME) on, as Chinese and
    /// Japanese need, and puts its candidates there. The IME consumes keys, so leave this `None` during play. A browser
    /// has no IME.
    #[doc(alias = "ime")]
    pub text_area: Option<Rect>,
    /// Whether closing is left to the scene. It sees [`Input::close_requested`](crate::Input::close_requested), and
    /// calls [`quit`](crate::Context::quit) if it agrees. Cmd+Q on macOS asks it too, but the Dock and logging out do
    /// not.
    ///
    /// Before a page is closed, reloaded or left, the scene gets one update with the request. Unless it quits in that
    /// update, the browser asks the user.
    pub confirms_close: bool,
    /// Whether the scene's clock runs on while the window is minimised or its tab is hidden, as a timer's should. The
    /// next update's `dt` then includes all that time.
    #[doc(alias = "background")]
    pub counts_hidden_time: bool,
    /// Whether the scene gets Tab in a browser, where it otherwise moves the focus. Shift+Tab always does that.
    pub takes_tab: bool,
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self {
            icon: None,
            cursor: Cursor::Arrow,
            min_size: None,
            resizable: true,
            text_area: None,
            confirms_close: false,
            counts_hidden_time: false,
            takes_tab: false,
        }
    }
}

/// The pointer's look.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cursor {
    /// The system's usual one.
    Arrow,
    /// None at all.
    Hidden,
    /// The hand for a link.
    Hand,
    /// The bar for text.
    Text,
    /// A cross, for aiming.
    Crosshair,
    /// An image with sides of up to 2,048 pixels, and its hotspot.
    Image(Arc<RgbaImage>, UVec2),
}
