//! The state that an X11 window manager gives the window.
//!
//! winit knows only the full screen that it asked for itself, and sends no event when a window is minimised.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Waker;

use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt, EventMask, Window,
};
use x11rb::rust_connection::RustConnection;

x11rb::atom_manager! {
    Atoms: AtomsCookie { _NET_WM_STATE, _NET_WM_STATE_FULLSCREEN, _NET_WM_STATE_HIDDEN, }
}

/// Follows the property `_NET_WM_STATE`, on a connection and a thread of its own. They end with the window.
pub(super) struct WindowState {
    connection: RustConnection,
    root: Window,
    window: Window,
    atoms: Atoms,
    is_fullscreen: AtomicBool,
    is_minimised: AtomicBool,
}

impl WindowState {
    /// Wakes `waker` at each change. It is `None` unless the window is on X11.
    pub fn watch(window: &winit::window::Window, waker: Waker) -> Option<Arc<Self>> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
        let window = handle.window as Window;
        let (connection, screen) = x11rb::connect(None).ok()?;
        let events = EventMask::PROPERTY_CHANGE | EventMask::STRUCTURE_NOTIFY;
        let attributes = ChangeWindowAttributesAux::new().event_mask(events);
        connection.change_window_attributes(window, &attributes).ok()?.check().ok()?;
        let atoms = Atoms::new(&connection).ok()?.reply().ok()?;
        let state = Arc::new(Self {
            root: connection.setup().roots.get(screen)?.root,
            connection,
            window,
            atoms,
            is_fullscreen: AtomicBool::new(false),
            is_minimised: AtomicBool::new(false),
        });
        let shared = Arc::clone(&state);
        let thread = std::thread::Builder::new().name("kineograph window state".to_owned());
        thread.spawn(move || shared.follow(&waker)).ok()?;
        Some(state)
    }

    pub fn is_fullscreen(&self) -> bool {
        self.is_fullscreen.load(Ordering::SeqCst)
    }

    pub fn is_minimised(&self) -> bool {
        self.is_minimised.load(Ordering::SeqCst)
    }

    /// Asks the window manager, as the EWMH specification describes.
    pub fn set_fullscreen(&self, fullscreen: bool) {
        const FROM_APPLICATION: u32 = 1;
        let data = [fullscreen.into(), self.atoms._NET_WM_STATE_FULLSCREEN, 0, FROM_APPLICATION, 0];
        let message = ClientMessageEvent::new(32, self.window, self.atoms._NET_WM_STATE, data);
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        // If the server has gone, winit's own connection reports that.
        let _ = self.connection.send_event(false, self.root, mask, message);
        let _ = self.connection.flush();
    }

    fn follow(&self, waker: &Waker) -> Result<(), ReplyError> {
        self.read(waker)?;
        loop {
            match self.connection.wait_for_event()? {
                Event::PropertyNotify(event) if event.atom == self.atoms._NET_WM_STATE => self.read(waker)?,
                Event::DestroyNotify(_) => return Ok(()),
                _ => {}
            }
        }
    }

    fn read(&self, waker: &Waker) -> Result<(), ReplyError> {
        let property = self.atoms._NET_WM_STATE;
        let reply = self.connection.get_property(false, self.window, property, AtomEnum::ATOM, 0, 1024)?.reply()?;
        let states: Vec<Atom> = reply.value32().into_iter().flatten().collect();
        for (flag, atom) in [
            (&self.is_fullscreen, self.atoms._NET_WM_STATE_FULLSCREEN),
            (&self.is_minimised, self.atoms._NET_WM_STATE_HIDDEN),
        ] {
            let is_set = states.contains(&atom);
            if flag.swap(is_set, Ordering::SeqCst) != is_set {
                waker.wake_by_ref();
            }
        }
        Ok(())
    }
}
