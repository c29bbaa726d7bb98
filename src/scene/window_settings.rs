//! What a scene asks of its window.

use std::sync::Arc;

use glam::UVec2;
use image::RgbaImage;

use crate::geom::Rect;

/// A scene has these as `cx.window_settings`, and may change them at any time. Where there is no window, they are
/// only kept. One that the system refuses is left out, and [logged](crate::error) if the reason is known.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindowSettings {
    /// The icon in the title bar and the task bar. macOS, Wayland and a browser take theirs from elsewhere.
    pub icon: Option<Arc<RgbaImage>>,
    /// The pointer's look over the window.
    pub cursor: Cursor,
    /// The least size that the user can give it, in logical pixels.
    pub min_size: Option<UVec2>,
    /// Whether the user can resize it; `true` by default.
    pub resizable: bool,
    /// Where text is being typed, in logical pixels. This turns the user's input method (IME) on, as Chinese and Japanese
    /// need, and puts its candidates there. That takes keys for itself, so leave it `None` in play. A browser has none.
    #[doc(alias = "ime")]
    pub text_area: Option<Rect>,
    /// Whether closing is left to the scene. It sees [`Input::close_requested`](crate::Input::close_requested), and
    /// calls [`quit`](crate::Context::quit) if it agrees. Quitting from macOS's menu, or closing a tab, cannot be refused.
    pub confirms_close: bool,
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
    /// An image with sides of up to 2,048 pixels, and the pixel of it that points.
    Image(Arc<RgbaImage>, UVec2),
}
