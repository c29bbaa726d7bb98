//! The application menu of macOS.
//!
//! It replaces winit's, whose Quit ends the process without an event that could be refused.

use muda::{Menu, MenuEvent, MenuItem, PredefinedMenuItem, Submenu};

pub(super) struct AppMenu {
    _menu: Menu,
    quit: MenuItem,
}

impl AppMenu {
    /// Call it on the main thread, once the application has launched.
    pub fn install() -> muda::Result<Self> {
        let quit = MenuItem::new("Quit", true, "Cmd+Q".parse().ok());
        let items = Submenu::with_items(
            "Application",
            true,
            &[
                &PredefinedMenuItem::about(None, None),
                &PredefinedMenuItem::separator(),
                &PredefinedMenuItem::services(None),
                &PredefinedMenuItem::hide(None),
                &PredefinedMenuItem::hide_others(None),
                &PredefinedMenuItem::show_all(None),
                &PredefinedMenuItem::separator(),
                &quit,
            ],
        )?;
        let menu = Menu::with_items(&[&items])?;
        menu.init_for_nsapp();
        Ok(Self { _menu: menu, quit })
    }

    /// Whether Quit was chosen, or Cmd+Q pressed, since the last call.
    pub fn take_quit(&self) -> bool {
        MenuEvent::receiver().try_iter().any(|event| event.id() == self.quit.id())
    }
}
