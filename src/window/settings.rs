//! Applies a scene's settings to its window.

use glam::UVec2;
use winit::dpi::{LogicalPosition, LogicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorIcon, CustomCursor, Icon, Window};

use crate::error::notice;
use crate::scene::{Cursor, WindowSettings};

pub(super) fn logical(size: UVec2) -> LogicalSize<u32> {
    LogicalSize::new(size.x, size.y)
}

/// Applies what differs from `old`.
pub(super) fn apply(event_loop: &ActiveEventLoop, window: &Window, old: &WindowSettings, new: &WindowSettings) {
    if new.icon != old.icon {
        let image = new.icon.as_ref().filter(|image| !image.is_empty());
        let icon = image.map(|image| Icon::from_rgba(image.to_vec(), image.width(), image.height())).transpose();
        match icon {
            Ok(icon) => window.set_window_icon(icon),
            Err(cause) => {
                notice(format_args!("cannot set the icon: {cause}"));
                window.set_window_icon(None);
            }
        }
    }
    if new.cursor != old.cursor {
        window.set_cursor_visible(new.cursor != Cursor::Hidden);
        window.set_cursor(cursor(event_loop, &new.cursor));
    }
    if new.min_size != old.min_size {
        window.set_min_inner_size(new.min_size.map(logical));
    }
    if new.resizable != old.resizable {
        window.set_resizable(new.resizable);
    }
    if new.text_area != old.text_area {
        window.set_ime_allowed(new.text_area.is_some());
        if let Some(area) = new.text_area.filter(|area| area.size().is_finite()) {
            let corner = area.min;
            let size = area.size().abs();
            window.set_ime_cursor_area(LogicalPosition::new(corner.x, corner.y), LogicalSize::new(size.x, size.y));
        }
    }
}

fn cursor(event_loop: &ActiveEventLoop, cursor: &Cursor) -> winit::window::Cursor {
    match cursor {
        Cursor::Arrow | Cursor::Hidden => CursorIcon::Default.into(),
        Cursor::Hand => CursorIcon::Pointer.into(),
        Cursor::Text => CursorIcon::Text.into(),
        Cursor::Crosshair => CursorIcon::Crosshair.into(),
        Cursor::Image(image, hotspot) => {
            let [width, height, x, y] =
                [image.width(), image.height(), hotspot.x, hotspot.y].map(|value| value.min(0xffff) as u16);
            match CustomCursor::from_rgba(image.to_vec(), width, height, x, y) {
                Ok(source) => event_loop.create_custom_cursor(source).into(),
                Err(cause) => {
                    notice(format_args!("cannot set the cursor: {cause}"));
                    CursorIcon::Default.into()
                }
            }
        }
    }
}
